"""What the words of a column's title say about it."""

import re
from enum import IntEnum
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: Words for the two ends of an edge.
TAILS = _set(
    "source src from origin orig originator sender payer caller follower citing tail ego bait parent buyer debtor "
    "lender exporter subject rater winner calling regulator quelle von fuente origen origine"
)
HEADS = _set(
    "target tgt trg dst dest destination to sink receiver recipient payee beneficiary callee followee followed "
    "following cited head alter prey child seller creditor borrower importer object ratee loser "
    "called ziel nach destino cible"
)
#: Titles of further heads, beside the column of the first.
COPIES = _set("cc bcc")
#: Words that tell two like columns apart, whatever they hold. pandas adds a 1 to a title that repeats.
_TWINS = {
    _set(words)
    for words in (
        "1 2",
        "0 1",
        "a b",
        "u v",
        "v w",
        "i j",
        "x y",
        "start end",
        "left right",
        "first second",
        "row col",
        "row column",
        "one two",
        "one other",
        "1",
        "",
    )
}
#: Words that say that a column names something, but not what.
GENERIC = _set("id ids name label key no number code node vertex var col column entity symbol other list")
#: What an account is registered or reached with. Accounts that share such details are linked through them.
DETAILS = _set("ip address addr email mail phone telephone tel mobile msisdn device imei cookie card iban ssn passport")
#: Words that say which of an account's details is meant, as in `billing_address`.
_QUALIFIERS = _set("e home work billing shipping delivery postal street contact credit fingerprint hash")
#: Those who have such details. `screen` is the first word of `screen_name`.
ACCOUNTS = _set("user person people customer client member account acct applicant handle screen uid")
#: Things that vertices stand for.
NOUNS = DETAILS | ACCOUNTS
NOUNS |= _set(
    "author actor student employee patient doctor player "
    "reviewer voter donor director character wallet item product sku asin "
    "movie film book song track artist paper article page document word term tag hashtag post video game app course "
    "event group club team project company firm business merchant store shop restaurant gene protein interactor drug "
    "disease compound species plant pollinator host airport station order invoice basket isbn stock iid "
    "tweet content object url auction tender lot bidder supplier vendor"
)
#: Words that make a column the same kind of thing as another: a user's friend is a user.
RELATIONS = _set(
    "friend manager boss supervisor mentor partner spouse contact neighbor neighbour peer colleague coauthor "
    "collaborator opponent counterparty related similar linked referrer reference mentioned reply parent "
    "follower followee followed following cited mention retweeted replied quoted"
)
#: Titles of weights, and words in the titles of numbers that serve as weights.
WEIGHTS = _set("weight weights wt strength sign gewicht poids peso")
AMOUNTS = WEIGHTS | _set(
    "value val amount amt score rating stars count counts n freq frequency correlation corr cor r similarity "
    "confidence probability prob quantity qty volume bid"
)
TIMES = _set("time timestamp ts date datetime year month day hour step since until created updated")
#: Words for what a row is, so that `transaction_id` names rows and not vertices.
ROWS = _set("edge row line index idx unnamed record transaction txn tx trans interaction payment order call message")
#: Words for what describes an edge, and is neither one of its ends nor its weight.
TRAITS = _set(
    "type kind category class status relation relationship interaction role currency note notes comment text "
    "description is has flag flagged fraud directed port layer cluster community color colour lat lon lng "
    "proto protocol"
)
KNOWN = GENERIC | NOUNS | RELATIONS | TRAITS | ROWS | COPIES

#: A longer title is a text, and its end says nothing of the column.
_LONGEST_TITLE = 200
#: Words that are written as one, such as `fromnodeid`.
_GLUED = re.compile(f"({'|'.join(TAILS | HEADS)})?({'|'.join(NOUNS | RELATIONS | ROWS)}|node|vertex)?(id|name)?")


@lru_cache(4096)
def words_of(title: str) -> frozenset[str]:
    """A title's words in lower case: `FromNodeId`, `from_node_id` and `fromnodeid` have the same three."""
    words: set[str] = set()
    for written in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+", title[:_LONGEST_TITLE]):
        word = written.lower()
        if word.removesuffix("s") in KNOWN | TAILS | HEADS:
            word = word.removesuffix("s")
        elif word.endswith("sses"):
            word = word.removesuffix("es")
        if glued := _GLUED.fullmatch(word):
            words.update(part for part in glued.groups() if part)
        else:
            words.add(word)
    return frozenset(words)


def is_weight(title: str) -> bool:
    """Whether a title says plainly that its column holds the weights."""
    words = words_of(title) - {"edge", "int", "float", "double"}
    return bool(words) and words <= WEIGHTS


def is_detail(title: str) -> bool:
    """Whether a title names one of an account's details and nothing else, as `home_phone` does and `ip_country` not."""
    words = {word for word in words_of(title) if not word.isdigit()}
    return bool(words & DETAILS) and words <= NOUNS | GENERIC | _QUALIFIERS


class Titling(IntEnum):
    """What two titles say of their columns, from the least to the most."""

    NONE = 0
    #: They are a pair of something: start and end, or source_port and target_port.
    TWINS = 1
    #: They name different kinds of vertices: user and item.
    UNLIKE = 2
    #: They name one kind of vertex: gene_a and gene_b, or user and friend.
    ALIKE = 3
    #: They name nothing but the ends of an edge: source and target.
    ENDS = 4


def titling(first: str, second: str) -> Titling:
    """What two titles say of their columns."""
    a, b = words_of(first), words_of(second)
    either = a | b
    both = a & b
    differing = a ^ b
    tails, heads = TAILS, HEADS
    if "id" in both:
        # Start and end are mostly times, but not in start_id and end_id.
        tails, heads = tails | {"start"}, heads | {"end"}
    directed = (a & tails and b & heads) or (a & heads and b & tails)
    twins = a and b and (differing in _TWINS or (directed and differing <= tails | heads))
    # The words that are left say what the columns hold.
    rest = (both if twins else either) - tails - heads
    if rest <= GENERIC | NOUNS | RELATIONS:
        if directed and rest <= {"id"}:
            return Titling.ENDS
        related = a and b and either & RELATIONS and either & (NOUNS | {"id"})
        if a & NOUNS and b & NOUNS and not both & NOUNS and not related:
            return Titling.UNLIKE
        if directed or related or (twins and both) or (both & NOUNS and "other" in differing):
            return Titling.ALIKE
    return Titling.TWINS if twins else Titling.NONE


def is_series(titles: list[str]) -> bool:
    """Whether titles merely count their columns, as `V1, V2, V3` and `0, 1` do."""
    stems = {re.sub(r"\d+$", "#", title) for title in titles if title}
    return len(stems) == 1 and stems.pop().endswith("#") and (len(titles) > 2 or titles[-1].isdigit())
