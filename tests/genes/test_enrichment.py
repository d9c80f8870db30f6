"""Over-representation, against SciPy and against lists whose biology is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mbcore
from mbcore import DataError, enrich
from mbcore.genes import read_gmt
from mbcore.genes.catalogue import catalogue
from mbcore.genes.organisms import HUMAN, ORGANISMS

NAMES = [f"g{number}" for number in range(300)]
TABLE = pd.DataFrame(columns=NAMES)
MITOSIS = ["CDK1", "CCNB1", "PLK1", "AURKA", "AURKB", "BUB1", "CDC20", "KIF11", "TTK", "NDC80"]


def genome(organism):
    return pd.DataFrame(columns=catalogue(organism).table["symbol"].to_pylist())


@pytest.mark.parametrize("length", [3, 40, 290])
def test_p_values_and_fdr_equal_scipys(length):
    random = np.random.default_rng(length)
    sets = {f"set {size}": [*random.choice(NAMES, size, False), "unmeasured"] for size in range(1, 300, 7)}
    sets["planted"] = NAMES[:20]
    hits = [len(set(genes) & set(NAMES[:length])) for genes in sets.values()]
    sizes = [len(set(genes) & set(NAMES)) for genes in sets.values()]
    p_values = stats.hypergeom.sf(np.array(hits) - 1, 300, sizes, length)
    expected = pd.DataFrame({"p_value": p_values, "fdr": stats.false_discovery_control(p_values)}, list(sets))
    table = enrich(NAMES[:length], TABLE, sets).unfolded.set_index("term")
    assert len(table) == np.count_nonzero(hits)
    assert table["p_value"].is_monotonic_increasing
    np.testing.assert_allclose(table[["p_value", "fdr"]], expected.loc[table.index], rtol=1e-9)
    assert table.loc["planted", "genes"] == NAMES[: min(length, 20)]


def test_terms_that_repeat_a_better_one_are_folded_into_it():
    sets = {"a": NAMES[:10], "nearly a": [*NAMES[:9], "g200"], "b": NAMES[10:18]}
    found = enrich(NAMES[:20], TABLE, sets)
    assert found.table[["term", "similar"]].to_numpy().tolist() == [["a", ["nearly a"]], ["b", []]]
    assert found.label == "a: 10 genes"


def test_the_background_is_what_was_measured():
    assert enrich(MITOSIS, genome(HUMAN)).table["fdr"][0] < 1e-8
    assert enrich(MITOSIS, pd.DataFrame(columns=MITOSIS)).table["p_value"].min() == pytest.approx(1)


def test_mouse_genes_borrow_from_their_orthologs():
    found = enrich([gene.capitalize() for gene in MITOSIS], genome(ORGANISMS[1]))
    assert "mitotic" in found.label
    assert "human ortholog" in found.notes[0]


def test_random_lists_seldom_show_a_pathway():
    data, random = mbcore.example("leukemia"), np.random.default_rng(0)
    assert sum(bool(enrich(random.choice(data.genes, 50, False), data).label) for _ in range(40)) <= 4


def test_probes_of_one_gene_count_once():
    symbols = {"p1": "A", "p2": "A", "p3": "B", "p4": "C", "p5": "D"}
    data = mbcore.Dataset(pd.DataFrame(columns=list(symbols)), list(symbols), symbols=symbols)
    found = enrich(["p1", "p2", "p3", "p4"], data, {"set": ["a", "b"]})
    assert (found.background, len(found.genes), found.table["hits"][0]) == (4, 3, 2)


def test_sets_may_name_genes_by_another_id():
    table = pd.DataFrame(columns=["TP53", "MYC", "ERBB2", "ACTB"])
    found = enrich(["TP53", "MYC", "ERBB2"], table, {"set": ["7157", "ENSG00000136997", "HER2"]})
    assert found.table["genes"][0] == ["TP53", "MYC", "ERBB2"]


@pytest.mark.parametrize("genes", [[], ["g1"], ["g1", "g2", "g2", "absent"]])
def test_a_short_list_is_not_tested_and_says_so(genes):
    found = enrich(genes, TABLE, {"set": NAMES[:5]})
    assert found.table.empty
    assert found.label == ""
    assert "too short to test" in found.notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\t\t\r\n", "\r"])
def test_a_gmt_file_as_people_save_it(tmp_path, encoding, ending):
    lines = ["TGF-β\thttp://x\tg1\tg2 \tg3", "", '"a, b"\t\tg3\tg4']
    (path := tmp_path / "sets.gmt").write_bytes(ending.join(lines).encode(encoding))
    assert read_gmt(path.read_bytes()) == {"TGF-β": ["g1", "g2", "g3"], "a, b": ["g3", "g4"]}
    assert enrich(NAMES[1:4], TABLE, path).label == "TGF-β: 3 genes"


def test_refusals_name_the_cause(tmp_path):
    (path := tmp_path / "list.txt").write_text("g1\ng2\n")
    for genes, sets, message in [
        (NAMES[:5], None, "not recognised as human"),
        (NAMES[:5], path, "not a GMT file"),
        (NAMES[:5], tmp_path / "absent.gmt", "cannot be read"),
        (NAMES[:5], {"set": ["x", "y"]}, "No gene of these sets"),
        (["x", "y", "z"], {"set": NAMES}, "None of the listed genes"),
    ]:
        with pytest.raises(DataError, match=message):
            enrich(genes, TABLE, sets)
