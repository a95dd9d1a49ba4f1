"""Certificates: each is accepted for its own graph and answer, and for nothing else."""

import ast
import gzip
import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import reference
from paths import TESTS

import hiddenclique as hc
from hiddenclique.solver.certificates import checker, writer

STORED = TESTS / "certificates" / "format-1"


def checked(path, matrix, weights=None):
    edges = [(str(u), str(v)) for u, v in np.argwhere(matrix).tolist()]
    return checker.check(path, edges, {str(v): 1 if weights is None else int(weights[v]) for v in range(len(matrix))})


@pytest.fixture
def proved(tmp_path):
    """A matrix, and the path and the content of its certificate."""
    matrix = reference.random_matrix(40, 0.6, 0)
    hc.find(matrix, certificate=tmp_path / "proof")
    return matrix, tmp_path / "proof", gzip.decompress((tmp_path / "proof").read_bytes())


def test_the_checker_confirms_the_optimum_of_random_graphs(tmp_path):
    rng = np.random.default_rng(0)
    for seed in range(200):
        matrix = reference.random_matrix(int(rng.integers(0, 80)), rng.uniform(0.05, 0.8), seed)
        weights = rng.integers(0, rng.choice([3, 10**12]), len(matrix)) if seed % 2 else None
        graph = reference.sparse(matrix) if seed % 3 else matrix
        search, sets = (hc.find, "cliques") if seed % 5 else (hc.find_independent_set, "independent sets")
        result = search(graph, weights=weights, certificate=tmp_path / "proof")
        assert result.trace["certificate"]
        assert checked(tmp_path / "proof", matrix, weights) == (sets, result.weight)


def test_a_cut_file_is_rejected(proved):
    matrix, path, content = proved
    packed = path.read_bytes()
    cuts = [packed[:length] for length in range(0, len(packed), 41)]
    cuts += [gzip.compress(content[:length]) for length in [*range(0, len(content), 53), len(content) - 1]]
    for cut in [*cuts, packed[:-1], gzip.compress(content + b"\0\0")]:
        path.write_bytes(cut)
        with pytest.raises(ValueError, match=r"."):
            checked(path, matrix)


def test_no_change_of_a_byte_proves_a_wrong_value(proved):
    matrix, path, content = proved
    right = checked(path, matrix)
    rng = np.random.default_rng(0)
    accepted = []
    for _ in range(600):
        changed = bytearray(content)
        changed[rng.integers(len(content))] ^= 1 << rng.integers(4)
        path.write_bytes(gzip.compress(changed, 1))
        try:
            accepted.append(checked(path, matrix))
        except ValueError:
            continue
    assert set(accepted) <= {right}
    assert len(accepted) < 30


def test_a_proof_does_not_hold_for_a_smaller_clique(tmp_path):
    for seed in range(40):
        matrix = reference.random_matrix(25, 0.5, seed)
        hc.find(matrix, certificate=tmp_path / "proof")
        first, header, proof = gzip.decompress((tmp_path / "proof").read_bytes()).split(b"\n", 2)
        header = json.loads(header)
        header["best"].pop()
        (tmp_path / "proof").write_bytes(gzip.compress(b"\n".join([first, json.dumps(header).encode(), proof])))
        with pytest.raises(ValueError, match=r"weigh too much|better clique"):
            checked(tmp_path / "proof", matrix)


def test_another_graph_or_other_weights_are_rejected(proved):
    matrix, path, _ = proved
    other = matrix.copy()
    other[0, 1] = other[1, 0] = not matrix[0, 1]
    for graph in other, np.pad(matrix, (0, 1)), matrix[:-1, :-1]:
        with pytest.raises(ValueError, match="another graph"):
            checked(path, graph)
    with pytest.raises(ValueError, match="other weights"):
        checked(path, matrix, np.arange(40))


def test_without_a_certificate_there_is_still_an_answer_and_an_early_warning(tmp_path, monkeypatch):
    path = tmp_path / "proof"
    with pytest.warns(UserWarning, match="without a proof"):
        assert hc.find(hc.plant(400, 0, 0.9, rng=0).graph, certificate=path, time_limit=0.02).size > 20
    monkeypatch.setattr(writer, "MOST_NODES", 10)
    with pytest.warns(UserWarning, match="would take over"):
        assert not hc.find(hc.plant(400, 0, 0.9, rng=0).graph, certificate=path, time_limit=0.3).optimal
    monkeypatch.undo()
    monkeypatch.setattr(writer, "MOST_BYTES", 5)
    with pytest.warns(UserWarning, match="would take over"):
        result = hc.find(nx.karate_club_graph(), certificate=path)
    assert (result.optimal, result.trace["certificate"], list(tmp_path.iterdir())) == (True, False, [])


def test_the_commands(command, tmp_path):
    hc.write(hc.plant(60, 0, 0.6, rng=0).graph, tmp_path / "g.clq")
    (tmp_path / "w.csv").write_text("vertex,weight\n" + "".join(f"{v},{v % 7 / 3}\n" for v in range(1, 61)))
    for options in [], ["--weights", "w.csv"]:
        answer = command("find", "g.clq", "--certificate", "proof", "--json", *options).stdout
        (tmp_path / "answer").write_text(answer)
        done = command("verify", "g.clq", "answer", "--certificate", "proof", *options)
        assert (done.returncode, "confirmed: optimal" in done.stdout) == (0, True)
    (tmp_path / "smaller").write_text(" ".join(json.loads(answer)["vertices"][:2]))
    done = command("verify", "g.clq", "smaller", "--certificate", "proof", *options)
    assert (done.returncode, "refuted: optimal" in done.stdout) == (1, True)
    done = command("verify", "g.clq", "smaller", "--certificate", "proof")
    assert (done.returncode, "it is for other weights" in done.stdout) == (1, True)


@pytest.mark.parametrize(("graph", "value"), [("plain", 8), ("weighted", 37)])
def test_the_checker_runs_by_itself_on_the_stored_files(graph, value):
    # These options hide every package but Python's own.
    arguments = [sys.executable, "-I", "-S", checker.__file__, STORED / f"{graph}.clq", STORED / f"{graph}.certificate"]
    assert subprocess.run(arguments, capture_output=True, text=True).stdout.split()[-1] == str(value)


def test_the_checker_is_short_and_shares_no_code():
    source = Path(checker.__file__).read_text()
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert not any("hiddenclique" in ast.unparse(node) for node in imports)
    assert len([line for line in source.splitlines() if line.strip()]) < 125
