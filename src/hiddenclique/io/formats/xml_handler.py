"""Reading a graph from the events of an XML parser.

NetworkX's XML readers need exact namespaces and declared attribute types, name no lines, and expand entities.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple
from xml.parsers import expat

from hiddenclique.core.errors import FormatError, InputError, TooLargeError
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source


class Element(NamedTuple):
    """An element's tag without its namespace, its attributes, and its line."""

    tag: str
    attributes: dict[str, str]
    line: int


def _refuse_entity(name: str, *_: object) -> None:
    raise TooLargeError(f"it declares the XML entity {shown(name)}, and the limit on those is none")


class XmlHandler(ABC):
    """Turns the elements of one XML format into declarations."""

    root: str

    def __init__(self, source: Source) -> None:
        self.source = source
        self.graphs: list[Declarations] = []
        #: The elements that enclose the current one, and the text since the last opening tag.
        self.open: list[Element] = []
        self.text: list[str] = []

    @abstractmethod
    def start(self, element: Element) -> None:
        """Take in an opening tag."""

    @abstractmethod
    def end(self, element: Element, owner: Element) -> None:
        """Take in a finished element, and the one around it."""

    def parse(self) -> Declarations:
        """The declarations of the graph that `--index` chooses."""
        source = self.source
        # XML names its own encoding, unless the caller does.
        parser = expat.ParserCreate("utf-8" if source.encoding else None)

        def start(name: str, attributes: dict[str, str]) -> None:
            element = Element(name.rpartition(":")[2], attributes, parser.CurrentLineNumber)
            if not self.open and element.tag != self.root:
                raise FormatError(f"XML whose root is {shown(element.tag)}, and not {self.root}")
            self.start(element)
            self.open.append(element)
            self.text.clear()

        def end(_: str) -> None:
            element = self.open.pop()
            self.end(element, self.open[-1] if self.open else element)

        parser.StartElementHandler = start
        parser.EndElementHandler = end
        parser.CharacterDataHandler = self.text.append
        parser.EntityDeclHandler = _refuse_entity
        try:
            parser.Parse((source.decoded if source.encoding else source.data).lstrip(), True)
        except expat.ExpatError as error:
            if expat.ErrorString(error.code).startswith(("no element", "unclosed", "partial")):
                raise FormatError(f"truncated XML: {error}") from None
            raise FormatError(
                f"damaged XML: {error}; if its text is not in the encoding that it declares, give --encoding"
            ) from None
        except InputError:
            raise
        except (LookupError, ValueError) as error:
            raise FormatError(f"cannot use the encoding that it declares, so give --encoding: {error}") from None
        return self.graphs[source.choose(len(self.graphs))]
