"""Small workbooks and Parquet files that describe huge tables are read, or refused with the cause, within 2 GB."""

import io
import json
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hiddenclique as hc
from hiddenclique.io.tables import confinement, decoding

LONG = "x" * 30_000
TRIANGLE = [(0, 0, 1), (0, 1, 2), (1, 0, 2), (1, 1, 3), (2, 0, 1), (2, 1, 3)]
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def office(extension, members):
    def link(kind, target):
        relation = f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}.{extension}"/>'
        return f"<Relationships>{relation}</Relationships>"

    links = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": link("officeDocument", "xl/workbook"),
        f"xl/_rels/workbook.{extension}.rels": link("worksheet", "worksheets/sheet1"),
    }
    return zipped(links | {f"xl/{name}.{extension}": content for name, content in members.items()})


def xlsx(more=""):
    rows = "".join(f'<row r="{r + 1}"><c r="{"AB"[c]}{r + 1}"><v>{v}</v></c></row>' for r, c, v in TRIANGLE)
    sheets = '<sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets>'
    members = {
        "workbook": f'<workbook xmlns:r="{RELATIONS}">{sheets}</workbook>',
        "sharedStrings": f"<sst><si><t>{LONG}</t></si></sst>",
        "worksheets/sheet1": f"<worksheet><sheetData>{rows}{more}</sheetData></worksheet>",
    }
    return office("xml", members)


def stray(address):
    return xlsx(f'<row><c r="{address}"><v>1</v></c></row>')


def xlsb(cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    book = record(0x9C, bytes(8) + text("r1") + text("S")) + record(0x90) + record(0x9D) + record(0x84)
    sheet = record(0x81) + record(0x94, bytes(16)) + record(0x91)
    for row, column, value in cells:
        sheet += record(0, struct.pack("<I", row) + bytes(13)) + record(5, struct.pack("<IId", column, 0, value))
    return office("bin", {"workbook": book, "worksheets/sheet1": sheet + record(0x92)})


def xls(cells):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def begin(kind):
        return record(0x809, struct.pack("<HH", 0x600, kind) + bytes(12))

    def book(offset):
        return begin(5) + record(0x85, struct.pack("<IHBB", offset, 0, 1, 0) + b"S") + record(0xA)

    def entry(name, kind, child, start, size):
        title = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", title, len(title), kind, 1, -1, -1, child, start, size)

    numbers = b"".join(record(0x203, struct.pack("<HHHd", row, column, 0, value)) for row, column, value in cells)
    stream = (book(len(book(0))) + begin(0x10) + numbers + record(0xA)).ljust(4096, b"\0")
    # A compound file: a header, a sector that chains the sectors, the directory, and eight sectors of the stream.
    magic = bytes.fromhex("d0cf11e0a1b11ae1")
    header = struct.pack("<8s16x5H6x10i", magic, 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    chain = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(stream))
    return header.ljust(512, b"\xff") + chain.ljust(512, b"\xff") + directory.ljust(512, b"\0") + stream


def ods(rows=0, columns=2, text="a", last=""):
    def row(cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'

    def cell(text, repeats=1):
        start = f'<table:table-cell table:number-columns-repeated="{repeats}"'
        return (
            f'{start} office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else f"{start}/>"
        )

    table = "".join(row(cell(a) + cell(b)) for a, b in ("12", "23", "13"))
    table += row(cell(text, columns), rows) if rows else ""
    table += row(cell("", columns) + cell(last)) if last else ""
    content = f'<office:document-content><table:table table:name="S">{table}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def parquet(column, groups=1, **options):
    table, out = pa.table({"source": column, "target": column}), io.BytesIO()
    with pq.ParquetWriter(out, table.schema, compression="zstd", **options) as writer:
        for _ in range(groups):
            writer.write_table(table)
    return out.getvalue()


def shared(value, rows, kind=None):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), pa.array([value], kind))


def one_list(values):
    return pa.ListArray.from_arrays([0, len(values)], values)


HUGE = {
    "xlsx, a stray cell": lambda: stray("XFD1048576"),
    "xlsx, a nearer stray cell": lambda: stray("CZ1048576"),
    "xlsx, a shared string": lambda: xlsx(("<row>" + '<c t="s"><v>0</v></c>' * 2 + "</row>") * 100_000),
    "xlsb, a stray cell": lambda: xlsb([*TRIANGLE, (1_048_575, 16_383, 1)]),
    "xls, a stray cell": lambda: xls([*TRIANGLE, (65_535, 16_383, 1)]),
    "ods, repeated rows and columns": lambda: ods(1_000_000, 90),
    "ods, a repeated text": lambda: ods(1_000_000, text=LONG),
    "ods, a stray cell": lambda: ods(1_000_000, 90, text="", last="a"),
    "ods, repeated spaces": lambda: ods(1, text='<text:s text:c="2000000000"/>'),
    "parquet, a dictionary": lambda: parquet(shared(LONG, 200_000)),
    "parquet, a dictionary with no Arrow schema": lambda: parquet(shared(LONG, 200_000), store_schema=False),
    "parquet, a dictionary in a list": lambda: parquet(one_list(shared(LONG, 200_000))),
    "parquet, a dictionary of bytes": lambda: parquet(shared(bytes(30_000), 3000)),
    "parquet, bytes of one length": lambda: parquet(pa.repeat(pa.scalar(bytes(30_000), pa.binary(30_000)), 500), 80),
    "parquet, shared prefixes": lambda: parquet(
        pa.repeat(LONG, 500), 80, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "parquet, runs": lambda: parquet(pa.repeat(1, 1_000_000), 20),
    "parquet, runs of nulls": lambda: parquet(pa.nulls(1_000_000), 20),
    "parquet, runs in a list": lambda: parquet(one_list(pa.repeat(1000, 1_000_000)), 12),
}

READ_THREE_WAYS = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))
import hiddenclique as hc
from hiddenclique.io.vertex_weights import read_weights
for read in hc.read, hc.load_matrix, lambda path: read_weights(path, [1, 2, 3]):
    try:
        print(json.dumps(["read", getattr(read(sys.argv[1]), "m", None)]))
    except hc.InputError as error:
        print(json.dumps([type(error).__name__, str(error)]))
"""


def capped(tmp_path, content):
    """What comes of a file as a graph, as a matrix and as weights, in a process that has 2 GB."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap")
    (tmp_path / "file").write_bytes(content)
    command = [sys.executable, "-c", READ_THREE_WAYS, tmp_path / "file"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("name", HUGE)
def test_a_small_file_of_huge_cells_is_refused_with_the_cause(tmp_path, name):
    outcomes = capped(tmp_path, HUGE[name]())
    assert [kind for kind, _ in outcomes] == ["TooLargeError"] * 3, outcomes
    cause = "Repeated values" if name.startswith("parquet") else "stray cell"
    assert all(cause in message for _, message in outcomes)


def test_the_blank_rows_that_pad_a_sheet_cost_nothing(tmp_path):
    assert capped(tmp_path, ods(1_048_000, 16_384, text=""))[0] == ["read", 3]


@pytest.mark.parametrize("content", [xlsx(), xlsb(TRIANGLE), xls(TRIANGLE), ods()], ids=["xlsx", "xlsb", "xls", "ods"])
def test_each_kind_of_workbook_is_read(read, content):
    graph = read(content)
    assert (list(graph.labels), graph.m) == ([1, 2, 3], 3)


def test_parquet_is_read_alike_whether_or_not_its_footer_settles_the_size(read, monkeypatch):
    ends = np.random.default_rng(0).integers(300, size=(2, 500))
    sources, targets = (pa.array([f"v{end}" for end in column]) for column in ends)
    out = io.BytesIO()
    pq.write_table(pa.table({"source": sources.dictionary_encode(), "target": targets}), out, row_group_size=100)
    with monkeypatch.context() as patch:
        patch.delattr(confinement, "_decoded_apart")
        here = read(out.getvalue())
    monkeypatch.setattr(confinement, "_parquet_bounds", lambda file: confinement._SizeBounds(0, np.inf, np.inf))
    apart = read(out.getvalue())
    assert list(apart.labels) == list(here.labels)
    assert np.array_equal(apart.to_numpy(), here.to_numpy())


def test_a_shared_text_counts_once_for_each_cell():
    assert decoding.size_of(pa.chunked_array([shared("abc", 10), shared("abcde", 2)])) == 10 * (8 + 3) + 2 * (8 + 5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines the decoder")
def test_a_decoder_that_computes_without_end_is_ended(read, monkeypatch):
    endless = "from hiddenclique.io.tables import decoding as d; d._workbook_cells = lambda *_: any(iter(int, 1))"
    monkeypatch.setattr(confinement, "_START", f"{endless}; d.serve()")
    monkeypatch.setattr(confinement, "_BYTES_A_SECOND", 1 << 28)
    with pytest.raises(hc.TooLargeError, match="over 1 s to decode"):
        read(xlsx())


def test_a_decoder_that_dies_gives_an_error(read, monkeypatch):
    monkeypatch.setattr(confinement, "_START", "raise SystemExit(7)")
    with pytest.raises(hc.InputError, match="exit code 7"):
        read(xlsx())
