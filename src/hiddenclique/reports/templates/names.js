// Finding the names that a reader types, and the findings that they are in.

// Latin letters that are no plain letter with an accent, as they are typed on a keyboard that lacks them.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
// A slip in a shorter word could have been meant for nearly anything.
const SHORTEST_MISTYPED = 4;

// Case, width, apostrophes and the kind of gap between words are ignored. So are the marks that writers often leave
// out: the accents of Latin and Greek, the dots of ё, and the vowel points of Hebrew and Arabic. In other scripts a
// mark makes another letter.
function fold(text) {
  if (/^[a-z0-9.@:]*$/.test(text)) return text;
  return text
    .replace(/['’‘ʼʻ`´\p{Cf}]/gu, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/([\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}\p{sc=Arabic}е])\p{Mn}+/gu, "$1")
    .replace(/[łøđðħıßæœþς]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[\s_\p{Pd}]+/gu, " ")
    .normalize("NFC");
}

// A function that does its work only when it is first called.
function once(compute) {
  let value;
  return () => (value ??= compute());
}

const foldedNames = once(() => page.names.map(fold));

const findingsByName = once(() => {
  const findings = new Array(page.names.length).fill(null);
  for (const finding of allFindings) {
    for (const name of finding.members) (findings[name] ??= []).push(finding);
  }
  return findings;
});

const findingsOf = (name) => findingsByName()[name] ?? [];

// Whether two texts differ by one letter that is added, dropped or changed, or by two that are swapped.
function differByOneSlip(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const [restA, restB] = [a.slice(start), b.slice(start)];
  const isSwap = restA[0] === restB[1] && restA[1] === restB[0] && restA.slice(2) === restB.slice(2);
  return isSwap || restA.slice(1) === restB || restA === restB.slice(1) || restA.slice(1) === restB.slice(1);
}

// Whether a folded name, or one of its words, may have been mistyped as `typed`.
function mayBeMeant(name, typed) {
  // One slip leaves the start or the end as it is, which rules out most names quickly.
  const kept = Math.floor((typed.length - 1) / 2);
  if (!name.includes(typed.slice(0, kept)) && !name.includes(typed.slice(-kept))) return false;
  return differByOneSlip(name, typed) || name.split(/[ .@:]/).some((word) => differByOneSlip(word, typed));
}

// The names that equal a query, those that contain it, and if there are none of either, those that it is close to.
// Within each, members come first, by the rank of their first finding.
function lookUp(query) {
  const typed = fold(query);
  const found = { exact: [], partial: [], close: [] };
  if (!typed) return found;
  foldedNames().forEach((text, name) => {
    if (text.includes(typed)) found[text === typed ? "exact" : "partial"].push(name);
  });
  if (!found.exact.length && !found.partial.length && typed.length >= SHORTEST_MISTYPED) {
    foldedNames().forEach((text, name) => {
      if (mayBeMeant(text, typed)) found.close.push(name);
    });
  }
  const firstRank = (name) => findingsOf(name)[0]?.rank ?? allFindings.length + 1;
  for (const names of Object.values(found)) names.sort((a, b) => firstRank(a) - firstRank(b));
  return found;
}

// What to say of a name that is in no finding.
const inNone = () => say(page.total > allFindings.length ? "in none here" : "in none");

// Some findings in a phrase, with links to those that can be opened.
function mentions(findings) {
  const mention = (finding) =>
    finding.isListed
      ? phrase("listed", { title: linkTo(finding), kind: finding.kind })
      : phrase("not listed", { title: titleOf(finding), kind: finding.kind });
  return joined(findings.map(mention));
}
