"""Whatever the table, every method gives a valid result or a deserved refusal, from any thread."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.graphs import TEST
from mbcore.core.methods.rankers import RANKERS
from mbcore.data.dataset import as_dataset
from mbcore.export.answer import present


def awkward_table(seed):
    random = np.random.default_rng(seed)
    n = random.choice([3, 4, 6, 9, 12, 30, 80])
    x, y = random.normal(size=(2, n))
    kinds = [
        lambda: x + random.normal(size=n),
        lambda: x * random.choice([0.5, -3, 1e-12, 1e12]),
        lambda: 1 - x - y,
        lambda: y + 1e9,
        lambda: np.full(n, 7.0),
        lambda: np.full(n, np.nan),
        lambda: np.where(random.random(n) < 0.9, 0, random.poisson(50, n)),
        lambda: np.r_[1e9, random.normal(size=n - 1)],
        lambda: np.where(random.random(n) < 0.3, random.choice([np.nan, np.inf, -np.inf]), y),
        lambda: random.integers(0, 3, n),
        lambda: x > 0,
        lambda: random.choice(["a", "b", "c", None], n),
        lambda: ["rare"] + ["common"] * (n - 1),
        lambda: [f"id{row}" for row in range(n)],
        lambda: pd.Categorical(random.integers(0, 20, n), range(25)),
        lambda: pd.array(np.where(y > 1, None, random.poisson(9, n)), "Int64"),
    ]
    return pd.DataFrame({f"v{place}": random.choice(kinds)() for place in range(random.integers(1, 10))})


def check_ranking(data, method, kernel):
    result = mbcore.rank(data, "v0", method, kernel=kernel)
    assert result.table["rank"].tolist() == list(range(1, len(result.table) + 1))
    assert np.isfinite(result.table["score"]).all()
    assert 0 <= result.signal <= 1
    return result


def check_blanket(data, method):
    result = mbcore.blanket(data, "v0", method)
    assert len(set(result.members) - {"v0"}) == len(result.members)
    assert result.table["support"].dropna().between(0, 1).all()
    return result


def check_graph(data, test):
    result = mbcore.pc(data, 0.2, target="v0", test=test)
    arrows = result.edges[result.edges["kind"] == "directed"]
    assert nx.is_directed_acyclic_graph(nx.from_pandas_edgelist(arrows, create_using=nx.DiGraph))
    assert result.why(*result.nodes[:2])
    return result


CHECKS = [
    *((check_ranking, method, kernel) for method in RANKERS for kernel in ("rbf", "linear")),
    *((check_blanket, method) for method in BLANKETS),
    *((check_graph, test) for test in TEST.choices),
]


def usable(column, among):
    """By the documented rules: mostly known, not constant, and not a different label for each sample."""
    known = column[among].replace([np.inf, -np.inf], np.nan).dropna()
    labels = not pd.api.types.is_numeric_dtype(known)
    return 2 * len(known) >= among.sum() and known.nunique() > 1 and not (labels and known.is_unique)


def answerable(table):
    among = table["v0"].replace([np.inf, -np.inf], np.nan).notna().to_numpy()
    others = [usable(table[name], among) for name in table.columns[1:]]
    return among.sum() >= 4 and usable(table["v0"], among) and any(others)


def suited(table, test):
    """Fisher's z takes only numbers, and G² only categories."""
    if test == "fisher-z":
        labels = table.select_dtypes(exclude=["number", "bool"])
        numbers = table.assign(**{name: pd.factorize(labels[name])[0] + 2 for name in labels}).astype(float)
        return numbers.assign(v0=numbers["v0"] + 0.5)  # a few whole numbers would be classes
    return table.apply(lambda each: pd.Categorical(pd.factorize(each)[0] % 3)) if test == "g2" else table


@pytest.mark.parametrize("case", CHECKS, ids=lambda case: "-".join([case[0].__name__, *case[1:]]))
def test_a_table_is_refused_only_if_it_holds_no_question(case):
    check, *options = case
    answered = 0
    for seed in range(60):
        table = suited(awkward_table(seed), options[0])
        try:
            data = mbcore.prepare(table, "v0") if seed % 2 else as_dataset(table)
            answer = present(check(data, *options), data)
        except mbcore.DataError as refusal:
            assert not answerable(table), f"table {seed}: {refusal}"
            continue
        answered += 1
        if answered % 10 == 1:
            assert answer.figure().to_json()
    assert answered >= 30


def test_simultaneous_users_get_the_answers_they_would_get_alone():
    data = [mbcore.example("alarm", n=200), mbcore.example("random", n=100, p=300)]
    calls = [(method, each) for method in (mbcore.rank, mbcore.blanket, mbcore.pc) for each in data]

    def table(call):
        method, each = call
        return present(method(each, target=each.target), each).table

    alone = list(map(table, calls))
    with ThreadPoolExecutor(12) as pool:
        for found, expected in zip(pool.map(table, calls * 2), alone * 2, strict=True):
            pd.testing.assert_frame_equal(found, expected)
