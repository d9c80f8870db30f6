"""The recipe "Add a ranker" in docs/architecture.md, followed to the letter."""

import importlib.util
import sys

import numpy as np
import pytest

import mbcore
from mbcore.cli import main
from mbcore.core.methods import blankets
from mbcore.core.methods.declaration import Method, Parameter
from mbcore.core.methods.rankers import RANKERS
from mbcore.rankers.problem import Scores, pose


def scores(variables, progress, *, power):
    problem = pose(variables)
    gain = np.abs(problem.values**power @ (problem.target - problem.target.mean()))
    return Scores(gain, gain)


@pytest.fixture
def declared(monkeypatch):
    power = Parameter("power", "Power", "", 1, int, limits=(1, 3))
    monkeypatch.setitem(sys.modules, "moments", sys.modules[__name__])
    monkeypatch.setitem(RANKERS, "moment", Method("moment", "Moment", "", "moments:scores", (power,)))
    # What a fresh start would make of the declaration, put where this process already looks.
    afresh = importlib.util.module_from_spec(blankets.__spec__)
    blankets.__spec__.loader.exec_module(afresh)
    monkeypatch.setitem(blankets.BLANKETS, "moment", afresh.BLANKETS["moment"])


def test_a_new_ranker_and_its_parameter_reach_every_entry_point(declared, capsys):
    data = mbcore.example("ecoli70", n=200)
    first, second = (
        mbcore.rank(data, "lacZ", "moment", power=each).table["gene"][:3].tolist() for each in (1, 2)
    )
    assert first != second
    assert mbcore.blanket(data, "lacZ", "moment", power=2, size=3).members == second
    assert mbcore.batch(data, ["lacZ"], "moment", power=2, size=3).edges["gene"].tolist() == second
    assert main(["rank", "--example", "ecoli70", "--n", "200", "--method", "moment", "--power", "2"]) == 0
    assert "Moment ranks" in capsys.readouterr().out
