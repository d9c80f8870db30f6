"""The kernels at the limits on classes, parents and depth. CI runs these again with every index checked."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import mbcore
from mbcore.blankets.auto.counts import Counts
from mbcore.blankets.auto.families import MOST_NODES, MOST_PARENTS, Families
from mbcore.blankets.auto.fitting import CURVES, RIDGE, extend
from mbcore.blankets.auto.orders import draw_networks
from mbcore.blankets.auto.search import MOST_LEVELS
from mbcore.core.methods.graphs import MAX_DEPTH
from mbcore.core.progress import Progress

DEEPEST = MAX_DEPTH.limits[1]
# Two classes, and either side of the sizes at which a kernel changes its way of counting.
CLASSES = st.sampled_from([2, 3, 24, 32, 33, MOST_LEVELS])
FAMILY = {"classes": st.lists(CLASSES, min_size=2, max_size=MOST_PARENTS + 1), "seed": st.integers(0, 99)}


def categories(classes, samples, seed):
    random = np.random.default_rng(seed)
    return np.array([random.permutation(samples) % each for each in classes])


def assert_order_of_parents_is_immaterial(score, size):
    """Variable 0 with all the others as parents, whichever of them comes last."""
    others = np.arange(1, size)
    first, second = score(0, others[None, :-1].copy())[0, -1], score(0, others[None, 1:].copy())[0, 1]
    assert np.isfinite(first) and first == pytest.approx(second)


@settings(max_examples=12)
@example(classes=[2, MOST_LEVELS, 2], seed=0)
@example(classes=[MOST_LEVELS] * 3, seed=0)
@example(classes=[2] * (MOST_PARENTS + 1), seed=0)
@given(**FAMILY)
def test_regressions_of_any_width(classes, seed):
    size, starts = len(classes), np.append(0, np.cumsum(np.array(classes) - 1))
    terms = starts[-1] + np.arange(size * (size + CURVES)).reshape(size, -1)
    terms[:, :size] = np.minimum(terms[:, :size], terms[:, :size].T)
    gram = np.corrcoef(np.random.default_rng(seed).normal(size=(terms.max() + 1, 2000)))
    gram += RIDGE * np.eye(len(gram))

    def score(child, parents):
        costs = 1.0, 1.0, -1.0, 3.5, 0.25  # every term is taken
        return extend(gram, starts, terms, costs, 2000, child, parents)

    assert_order_of_parents_is_immaterial(score, size)


@settings(max_examples=12)
@example(classes=[MOST_LEVELS] * (MOST_PARENTS + 1), seed=0)
@given(**FAMILY)
def test_counts_of_any_width(classes, seed):
    model = Counts(categories(classes, 200, seed).astype(float), np.array(classes))
    assert_order_of_parents_is_immaterial(model.within(np.arange(len(classes))), len(classes))


def test_the_largest_pool_with_the_most_parents():
    wanted = range(MOST_NODES - MOST_PARENTS, MOST_NODES)
    worth = np.full((MOST_NODES, MOST_NODES + 1), -20.0)  # of each parent to each child
    worth[0, wanted] = 20
    worth[:, -1] = worth[range(MOST_NODES), range(MOST_NODES)] = 0

    def score(child, parents):
        return worth[child, parents].sum(axis=1, keepdims=True) + worth[child, :-1]

    networks = draw_networks(Families(score, MOST_NODES, np.zeros(MOST_PARENTS), Progress()), 2, 2)
    assert set(networks[:, 0].tolist()) == {sum(1 << parent for parent in wanted)}


@settings(max_examples=12)
@example(classes=[MOST_LEVELS, 2, 2], samples=200, test="mixed")
@example(classes=[2] * 9, samples=2049, test="g2")
@example(classes=[2] * 9, samples=2049, test="mixed")
@given(
    classes=st.lists(CLASSES, min_size=3, max_size=5),
    samples=st.sampled_from([200, 256, 2049]),
    test=st.sampled_from(["g2", "mixed"]),
)
def test_the_deepest_search_ignores_the_order_of_the_samples(classes, samples, test):
    """At the largest α hardly a link goes, so every set is tried until the samples run out."""
    table = pd.DataFrame(categories(classes, samples, 0).T).add_prefix("v").astype("category")
    first, second = (
        mbcore.pc(each, 0.999, test=test, max_depth=DEEPEST).edges for each in (table, table.iloc[::-1])
    )
    assert len(first) >= len(classes) - 1
    pd.testing.assert_frame_equal(first, second)
