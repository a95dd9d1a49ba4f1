"""Matrices among lines that describe them, sparse ones, and tables of marks."""

import io
import re
import shlex
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse

import hiddenclique as hc

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.uniform(20, 400, (40, 1)), (40, 8))
GENES = [f"gene{i}" for i in range(40)]
SAMPLES = [f"s{i}" for i in range(8)]
TISSUES = ["liver", "brain", "heart", "lung", "skin", "bone", "blood", "gut"]
FRAME = pd.DataFrame(COUNTS, pd.Index(GENES, name="gene"), SAMPLES)
TSV = FRAME.to_csv(sep="\t")
LARGE = RNG.choice(10**6, 40, replace=False) + 1000
WORDS = [f"kinase of {gene}" for gene in GENES]


def before(frame=FRAME, **columns):
    return pd.concat([pd.DataFrame(columns, frame.index), frame], axis=1)


def under_header(*lines):
    return TSV.replace("\n", "\n" + "".join("\t".join(map(str, line)) + "\n" for line in lines), 1)


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "matrix").write_bytes(text if isinstance(text, bytes) else text.encode())
        return hc.load_matrix(tmp_path / "matrix", **options)

    return load


def assert_is_the_matrix(matrix, columns=SAMPLES):
    assert (list(matrix.rows), list(matrix.columns)) == (GENES, columns)
    assert np.array_equal(matrix.values, COUNTS)


DESCRIBED = {
    "Description": before(Description=WORDS),
    "Length": before(Length=LARGE % 300),
    "Start": before(Chr=[1, 2, "X", 4] * 10, Start=LARGE, End=LARGE + 9, Strand="+", Length=10),
    "Entrez_Gene_Id": before(Entrez_Gene_Id=LARGE),
    "taxonomy": FRAME.assign(taxonomy="k__Bacteria; p__Firmicutes"),
    "Rank2": FRAME.assign(Rank1="Bacteria", Rank2=WORDS),
    "padj": FRAME.assign(baseMean=COUNTS.mean(axis=1), log2FoldChange=RNG.normal(size=40), padj=RNG.random(40)),
    "charge": before(charge=LARGE % 3, formula=WORDS),
    "call": FRAME.assign(call="P")[[*SAMPLES[:3], "call", *SAMPLES[3:]]],
    "Total": FRAME.assign(Total=COUNTS.sum(axis=1), note=WORDS),
    "protein": before(protein=WORDS),
    "N_unmapped": pd.concat([FRAME[:1].rename({"gene0": "N_unmapped"}), FRAME]),
    "__no_feature": pd.concat([FRAME, FRAME[:1].rename({"gene0": "__no_feature"})]),
    "batch": pd.concat([FRAME[:2].rename({"gene0": "age", "gene1": "batch"}), FRAME]),
    "tissue": pd.concat([pd.DataFrame([TISSUES], pd.Index(["tissue"], name="gene"), SAMPLES), FRAME]),
}


@pytest.mark.parametrize("title", DESCRIBED)
@pytest.mark.parametrize("form", ["text", "workbook", "indexed", "pandas", "arrow"])
def test_lines_that_describe_are_left_out_and_named(load, tmp_path, title, form):
    frame = DESCRIBED[title]
    text = frame.to_csv()
    if form == "text":
        matrix = load(text)
    elif form == "workbook":
        frame.to_excel(tmp_path / "m.xlsx")
        matrix = hc.load_matrix(tmp_path / "m.xlsx")
    elif form == "indexed":
        matrix = hc.load_matrix(frame)
    else:
        flat = pd.read_csv(io.StringIO(text))
        matrix = hc.load_matrix(flat if form == "pandas" else pa.table(flat))
    assert_is_the_matrix(matrix)
    assert repr(title) in str(matrix)


SURROUNDED = {
    "GEO": '!Series_summary\t"a, b"\n' * 300 + "!series_matrix_table_begin\n" + TSV + "!series_matrix_table_end\n",
    "GCT 1.2": "#1.2\n40\t8\n" + before(Description=LARGE).to_csv(sep="\t"),
    "GCT 1.3": "#1.3\n40\t8\t0\t1\n" + under_header(["x1", *range(8)]),
    "commented header": "# Constructed from biom file\n#" + TSV,
    "settings": "Instrument\tPlate reader\nWavelength\t450\nRuns\t3\n\n" + TSV,
    "wide lines": "\t".join(["title", *TISSUES]) + "\ntaxid" + "\t9606" * 8 + "\n" + TSV,
    "groups above": "\till\t\t\t\twell\t\t\t\n" + TSV,
    "units": under_header(["unit", *["log2 ratio"] * 8]),
    "footnotes": TSV + "\nSource: our laboratory\nAll values are counts\t\t\t\t\t\t\t\t\n",
    "row numbers": FRAME.reset_index().to_csv(),
    "saved twice": pd.read_csv(io.StringIO(FRAME.reset_index().to_csv())).to_csv(),
    "places first": FRAME.reset_index()
    .assign(chrom="chr1", start=LARGE)[["chrom", "start", "gene", *SAMPLES]]
    .to_csv(index=False),
    "R": before(symbol=GENES).to_csv(sep=" ", index_label=False),
    "names last": FRAME.reset_index()[[*SAMPLES, "gene"]].to_csv(index=False),
    "two levels": FRAME.set_axis(pd.MultiIndex.from_arrays([["ill", "well"] * 4, SAMPLES]), axis=1).to_csv(),
    "fence": f"```\n{TSV}```\n",
    "spacer": FRAME.assign(**{"": ""})[[*SAMPLES[:4], "", *SAMPLES[4:]]].to_csv(),
}


@pytest.mark.parametrize("name", SURROUNDED)
def test_what_lies_around_the_matrix_is_no_part_of_it(load, name):
    assert_is_the_matrix(load(SURROUNDED[name]))


def test_a_length_beside_a_place_describes_whatever_the_samples_are_called(load):
    frame = before(FRAME.set_axis(TISSUES, axis=1), Chr="chr1", Start=LARGE, Length=LARGE)
    assert_is_the_matrix(load(frame.to_csv()), TISSUES)


def test_a_first_row_that_ends_in_blanks_is_kept(load):
    assert load("1.5,,,\n2.5,1,7,3\n0.5,4,2,8\n").values.shape == (3, 4)


def test_titles_that_are_numbers_or_missing(load):
    years = list(range(2001, 2009))
    assert_is_the_matrix(load(before(FRAME.set_axis(years, axis=1), name=WORDS).to_csv()), years)
    assert_is_the_matrix(load(before(name=WORDS).to_csv(header=False)), list(range(8)))


@pytest.mark.parametrize(
    ("frame", "columns"),
    [
        (before(GenBank=LARGE), SAMPLES),
        (before(hg38=LARGE), SAMPLES),
        (FRAME.assign(score=RNG.random(40)), SAMPLES),
        (before(FRAME.set_axis(TISSUES, axis=1), Length=LARGE), TISSUES),
        (before(FRAME.set_axis(TISSUES, axis=1), charge=LARGE % 3, formula=WORDS), TISSUES),
    ],
)
def test_a_doubt_is_a_question_and_both_answers_work(load, frame, columns):
    with pytest.raises(hc.InputError, match="may describe") as refusal:
        load(frame.to_csv())
    without, within = (shlex.split(advice)[0] for advice in re.findall(r"give --columns (.*)", str(refusal.value)))
    assert_is_the_matrix(load(frame.to_csv(), columns=without), columns)
    assert load(frame.to_csv(), columns=within).values.shape == (40, 9)
    with pytest.raises(hc.InputError, match="may describe") as refusal:
        hc.load_matrix(frame)
    without = re.search(r"load_matrix\(\.\.\., columns='(.*?)'", str(refusal.value))[1]
    assert_is_the_matrix(hc.load_matrix(frame, columns=without), columns)


def test_several_descriptions_do_not_hide_each_other(load):
    rng = np.random.default_rng(1)
    levels = rng.uniform(0, 1, (3, 40))
    frame = before(Peptides=levels[0], AveExpr=COUNTS.mean(axis=1), t=-levels[1], B=levels[2], Intensity=LARGE)
    with pytest.raises(hc.FormatError, match="For a description, give --columns 7:14"):
        load(frame.to_csv())
    assert_is_the_matrix(load(frame.to_csv(), columns="7:14"))


def test_numbered_variables_beside_others_are_all_measurements(load):
    titles = ["IL2", "IL4", "IL6", "IL8", "IL10", "TNF", "IFNG"]
    values = np.random.default_rng(1).normal([10, 20, 30, 40, 50, 60, 35], 2, (40, 7))
    assert list(load(pd.DataFrame(values, GENES, titles).to_csv()).columns) == titles


def test_a_p_value_beside_each_of_many_samples_is_left_out(load):
    rng = np.random.default_rng(1)
    titles = [f"s{i}.{quantity}" for i in range(80) for quantity in ("AVG_Signal", "Detection Pval")]
    assert list(load(pd.DataFrame(rng.random((40, 160)), GENES, titles).to_csv()).columns) == titles[::2]


def test_a_row_unlike_the_others_is_a_question(load):
    text = under_header(["reads", *LARGE[:8]])
    with pytest.raises(hc.InputError, match=r"'reads'.*\n.*--rows 2:41"):
        load(text)
    assert_is_the_matrix(load(text, rows="2:41"))
    assert_is_the_matrix(load(text, rows="gene0:", columns="s0:s6,s7"))


def test_measurements_are_not_taken_for_descriptions(load):
    variables = ["age", "length", "income", "mean"]
    words = ["cat", "dog", "length", "name", "start", "bird", "fish", "tree"]
    frames = [
        pd.DataFrame(np.corrcoef(COUNTS[:4]), variables, variables),
        FRAME.set_axis(words, axis=1),
        FRAME.set_axis(TISSUES, axis=1) * [1000, 1, 30, 0.01, 5000, 2, 300, 0.1],
        FRAME.rename(columns={"s0": "control"}),
        FRAME.assign(s0=COUNTS[:, 0] * 50),
        FRAME.rename({"gene0": "GC", "gene39": "FC"}),
    ]
    for frame in frames:
        assert load(frame.to_csv()).values.shape == frame.shape
        assert hc.load_matrix(frame).values.shape == frame.shape


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (SURROUNDED["GEO"][:-200], {}, "truncated"),
        (SURROUNDED["GCT 1.2"].replace("40\t8", "41\t8", 1), {}, "truncated.*41 rows"),
        (FRAME.stack().to_frame("count").assign(share=0.5).to_csv(), {}, "pivot"),
        (TSV + TSV, {}, "line 42.*not a number"),
        (FRAME.assign(s3=["<LOD", "<LOD", "<LOD", 7] * 10).to_csv(), {}, "'<LOD' is not"),
        (TSV, {"columns": "s1:s99"}, "'s99' is no column"),
        (TSV, {"rows": "9:3"}, "backwards"),
        (b"\x89HDF\r\n\x1a\n" + bytes(99), {}, "HDF5.*read_h5ad"),
        ("%%MatrixMarket matrix coordinate real general\n9000000 9000000 1\n1 1 1\n", {}, "too large"),
    ],
    ids=["GEO", "GCT", "long form", "two tables", "a word", "no such title", "backwards", "HDF5", "huge"],
)
def test_refusals_name_the_cause(load, text, options, cause):
    with pytest.raises(hc.InputError, match=cause):
        load(text, **options)


@pytest.mark.parametrize("values", [COUNTS * (COUNTS % 3 == 0), COUNTS[:8] + COUNTS[:8].T], ids=["tall", "symmetric"])
def test_sparse_matrices(tmp_path, values):
    sparse = scipy.sparse.csr_array(values)
    scipy.io.mmwrite(tmp_path / "sparse.mtx", sparse)
    scipy.io.mmwrite(tmp_path / "full.mtx", values)
    scipy.sparse.save_npz(tmp_path / "m.npz", sparse)
    for source in sparse, tmp_path / "sparse.mtx", tmp_path / "full.mtx", tmp_path / "m.npz":
        assert np.array_equal(hc.load_matrix(source).values, values)
        assert np.array_equal(hc.load_matrix(source, columns="3:").values, values[:, 2:])


def test_anndata_is_known_by_its_attributes():
    for values in COUNTS, scipy.sparse.csr_matrix(COUNTS):
        assert_is_the_matrix(hc.load_matrix(SimpleNamespace(X=values, obs_names=FRAME.index, var_names=FRAME.columns)))


def test_repeated_sparse_entries_add_up():
    matrix = scipy.sparse.coo_array(([1, 1, 2, -2], ([0, 0, 1, 1], [1, 1, 2, 2])), (3, 3))
    graph = hc.as_graph(matrix, min_weight=2)
    assert graph.to_scipy().toarray().tolist() == [[0, 2, 0], [2, 0, 0], [0, 0, 0]]
    assert hc.as_graph(matrix).m == 1
    assert matrix.nnz == 4


@pytest.mark.parametrize(("mark", "blank"), [("x", ""), ("X", "-"), ("✓", ""), ("Yes", "No")])
def test_a_table_of_marks_is_an_incidence_matrix(read, mark, blank):
    members = COUNTS % 3 == 0
    frame = pd.DataFrame(np.where(members, mark, blank), FRAME.index, TISSUES)
    expected = hc.as_graph(members, two_sided=True).to_scipy().toarray()
    for table in frame, before(frame, about=WORDS).assign(total=members.sum(axis=1) + 1):
        for graph in read(table.to_csv(), two_sided=True), hc.as_graph(table, two_sided=True):
            assert list(graph.labels) == GENES + TISSUES
            assert np.array_equal(graph.to_scipy().toarray(), expected)
    with pytest.raises(hc.InputError, match="--two-sided"):
        read(frame.to_csv())
    frame.iloc[3, 3] = "maybe"
    with pytest.raises(hc.InputError, match="'maybe' is neither"):
        read(frame.to_csv(), two_sided=True)


def test_flags_beside_two_ends_are_no_marks(read):
    assert read("from,to,seen,paid\na,b,x,\nb,c,,x\nc,a,x,x\n").m == 3
    assert read("who,whom,seen,paid,late\na,b,x,,\nb,c,,x,\nc,a,x,x,x\n").m == 3


def test_a_triangle_of_missing_values_mirrors_the_other(read):
    assert read(",a,b,c\na,0,2,0\nb,NA,0,3\nc,NA,NA,0\n").to_scipy().toarray()[1].tolist() == [2, 0, 3]


@pytest.mark.parametrize("start", [b"RDX3\n", b"ARROW1", b"\x80\x04"], ids=["R", "Feather", "pickle"])
def test_a_format_that_we_do_not_read_gets_advice_about_matrices(load, start):
    with pytest.raises(hc.FormatError, match="save the matrix as CSV"):
        load(start + bytes(99))
