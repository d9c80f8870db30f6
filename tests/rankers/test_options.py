from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from mbcore import Cancelled, DataError, Progress, Quantity, rank
from mbcore.core.methods.rankers import EPSILON, RANKERS
from mbcore.rankers import epsilon_path
from tests.rankers.definitions import (
    centred_kernel,
    defined_scores,
    squared_distances,
    table,
    target_kernel,
    width,
)

every_ranker = pytest.mark.parametrize("method", RANKERS)
each_kernel = pytest.mark.parametrize("kernel", ["rbf", "linear"])


@each_kernel
@pytest.mark.parametrize("keep", [0.5, 0.99])
def test_elimination_follows_the_definition(kernel, keep):
    frame = left = table(40, 9)
    dropped = []
    while left.shape[1] > 1:
        scores = defined_scores(left, "exccd", kernel)
        dropped.insert(0, scores[int(len(scores) * keep) :])
        left = left.drop(columns=dropped[0].index)
    expected, ours = pd.concat(dropped), rank(frame, "y", "elimination", kernel=kernel, keep=keep).table
    assert ours.gene.tolist() == expected.index.tolist()
    np.testing.assert_allclose(ours.score, expected, rtol=1e-8)


@each_kernel
@pytest.mark.parametrize("noise", [0, 3])
def test_cross_validation_picks_the_epsilon_that_best_predicts_left_out_samples(kernel, noise):
    frame = table(30, 4).assign(y=lambda frame: frame.y + noise * table(30, 1, seed=5).g0)
    squared = sum(squared_distances(frame[gene]) for gene in frame.columns[:-1])
    genes, target = centred_kernel(squared, kernel, width(squared)), target_kernel(frame.y, kernel)

    def error(epsilon):
        system = np.block([[genes + 30 * epsilon * np.eye(30), np.ones((30, 1))], [np.ones(30), 0]])
        misses = np.eye(30, 31)
        for out in range(30):
            rest = np.delete(np.arange(31), out)
            misses[out, rest] = -np.linalg.solve(system[np.ix_(rest, rest)], system[rest, out])
        return np.trace(misses[:, :30] @ target @ misses[:, :30].T)

    ranking = rank(frame, "y", epsilon="cv", kernel=kernel)
    assert ranking.parameters["epsilon"] == min(EPSILON.steps, key=error)
    assert f"chose ε = {ranking.parameters['epsilon']:g}" in ranking.notes[-1]


@each_kernel
@pytest.mark.parametrize("samples", [6, 40])
def test_epsilon_path_equals_a_ranking_at_each_epsilon(kernel, samples):
    frame = table(samples, 12)
    path = epsilon_path(frame, "y", kernel=kernel)
    assert tuple(path.epsilon.unique()) == EPSILON.steps
    for epsilon, rows in path.groupby("epsilon"):
        alone = rank(frame, "y", epsilon=epsilon, kernel=kernel).table
        assert rows[["gene", "rank"]].to_numpy().tolist() == alone[["gene", "rank"]].to_numpy().tolist()


@every_ranker
@pytest.mark.parametrize("samples", [6, 30])
def test_parameters_reproduce_the_result(method, samples):
    frame = table(samples, 5, classes=3)
    first = rank(frame, Quantity("y"), method, epsilon="cv")
    again = rank(frame, target=first.outcome, method=first.method, **first.parameters)
    pd.testing.assert_frame_equal(first.table, again.table, check_exact=True)


@pytest.mark.parametrize(
    "options", [{"method": "exc"}, {"epsilon": 0}, {"epsilon": "auto"}, {"kernel": "poly"}, {"epsilom": 1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(DataError, match=next(iter(options))):
        rank(table(20, 3), "y", **options)


@pytest.mark.parametrize("epsilons", [[], ["cv"], [-1]])
def test_bad_paths_are_refused(epsilons):
    with pytest.raises(DataError, match="epsilon"):
        epsilon_path(table(20, 3), "y", epsilons)


@every_ranker
def test_cancelling_midway_stops_the_work(method):
    class Impatient(Progress):
        def report(self, fraction, message):
            if fraction > 0.3:
                self.cancel()
            super().report(fraction, message)

    with pytest.raises(Cancelled):
        rank(table(60, 5000), "y", method, progress=Impatient())


def test_threads_do_not_disturb_each_other():
    frames = [table(40, 60, seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda frame: rank(frame, "y").table, frames))
    for frame, found in zip(frames, together, strict=True):
        pd.testing.assert_frame_equal(found, rank(frame, "y").table)
