"""Large single-cell tables, with the limit lowered so that small ones count as large."""

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.sparse import csr_array

import mbcore
from mbcore.data import sparse
from mbcore.data.preparation import reduction

CELLS, GENES, ROOM = 3000, 300, 60_000


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(sparse, "MOST_DENSE", ROOM)
    monkeypatch.setattr(reduction, "FEWEST_GENES", 60)


@pytest.fixture(scope="module")
def cells():
    random = np.random.default_rng(0)
    sizes, levels = random.lognormal(0, 0.4, (CELLS, 1)), random.lognormal(-1, 1, GENES)
    levels[:2], levels[-5:] = 0.15, 0.001
    counts = random.poisson(sizes * levels).astype(np.float32)
    facts = pd.DataFrame(index=[f"cell{cell}" for cell in range(CELLS)])
    facts["response"] = np.log2(counts[:, :2] / sizes + 1).sum(axis=1) + random.normal(0, 0.5, CELLS)
    facts["noise"], facts["donor"] = random.normal(size=CELLS), random.choice(list("abcdef"), CELLS)
    return anndata.AnnData(
        csr_array(counts), facts, pd.DataFrame(index=[f"g{gene}" for gene in range(GENES)])
    )


def read(cells, folder):
    with anndata.settings.override(allow_write_nullable_strings=True):  # which all text is in pandas 3
        cells.write(folder / "cells.h5ad")
    return mbcore.read(folder / "cells.h5ad")


@pytest.fixture
def data(cells, tmp_path):
    return read(cells.copy(), tmp_path)


def test_a_large_file_stays_sparse_with_every_value(cells, data):
    assert sparse.sparse_names(data.frame) == data.genes
    assert np.array_equal(data.frame[data.genes].to_numpy(), cells.X.toarray())
    rows = [7, 2, 2, *range(100, 900)]
    pd.testing.assert_frame_equal(data.take(rows).frame, data.frame.iloc[rows], check_dtype=False)


def test_10x_files_give_the_same_values(cells, tmp_path):
    scipy.io.mmwrite(tmp_path / "matrix.mtx", cells.X.T.astype(int))
    (tmp_path / "barcodes.tsv").write_text("\n".join(cells.obs_names))
    (tmp_path / "features.tsv").write_text("\n".join(cells.var_names))
    frame = mbcore.read(tmp_path).frame
    assert sparse.sparse_names(frame) and np.array_equal(frame.to_numpy(), cells.X.toarray())


def test_the_reduction_fits_and_is_stated_once(data):
    prepared = mbcore.prepare(data)
    assert prepared.steps["reduce"].counts == {"genes": 60, "cells": 1000}
    assert "Kept 1,000 of the 3,000 cells" in prepared.notes[0]
    assert not any(isinstance(dtype, pd.SparseDtype) for dtype in prepared.frame.dtypes)
    pd.testing.assert_frame_equal(mbcore.prepare(prepared).frame, prepared.frame)
    with pytest.raises(mbcore.DataError, match="name it in prepare"):
        mbcore.blanket(prepared, "g0")


def test_listed_genes_keep_all_cells_and_match_the_dense_table(data, monkeypatch):
    reduced = mbcore.prepare(data, "g0", genes="G3, g4 g5, unknown")
    monkeypatch.setattr(sparse, "MOST_DENSE", np.inf)
    whole = mbcore.prepare(data, "g0", genes="G3, g4 g5, unknown")
    assert reduced.genes == whole.genes == ["g0", "g3", "g4", "g5"]
    assert reduced.steps["genes"] == whole.steps["genes"]
    np.testing.assert_allclose(reduced.frame[whole.genes], whole.frame[whole.genes], rtol=1e-6)


def test_weak_causes_are_kept_and_found(data):
    assert not {"g0", "g1"} & set(mbcore.prepare(data).genes)
    assert sorted(mbcore.blanket(mbcore.prepare(data, "response"), "response").members[:2]) == ["g0", "g1"]


def test_the_cells_that_are_analysed_have_no_say_in_which_genes_are_tied(cells, data, tmp_path):
    prepared, changed = mbcore.prepare(data, "noise"), cells.copy()
    changed.obs.loc[prepared.frame.index, "noise"] = cells.obs["response"]
    assert mbcore.prepare(read(changed, tmp_path), "noise").genes == prepared.genes


def test_the_order_of_the_file_does_not_matter(cells, data, tmp_path):
    one, other = (mbcore.prepare(each, "donor") for each in (data, read(cells[::-1, ::-1].copy(), tmp_path)))
    pd.testing.assert_frame_equal(one.frame, other.frame, check_like=True)


def test_subsets_and_designs_apply(data):
    prepared = mbcore.prepare(data, "response", subset={"donor": ["a", "b", "c"]}, adjust=["donor"], top=30)
    assert len(prepared.frame) == data.frame["donor"].isin(["a", "b", "c"]).sum() == prepared.design.samples
    means = prepared.frame.groupby("donor", observed=True)[prepared.genes].mean()
    assert means.shape == (3, 30) and means.std().max() < 1e-9


def test_a_list_that_matches_nothing_is_refused(data):
    with pytest.raises(mbcore.DataError, match="None of the listed genes"):
        mbcore.prepare(data, genes=["TP53"])


def test_a_panel_predicts_a_cohort_that_is_still_sparse(data):
    found = mbcore.panel(mbcore.prepare(data, "response"), "response", size=2)
    predicted = found.predict(data)
    assert sorted(found.genes) == ["g0", "g1"] and sorted(predicted.index) == sorted(data.frame.index)
    assert predicted.corr(data.frame["response"]) > 0.6
