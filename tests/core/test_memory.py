import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.core import memory

MB = 10**6
# In each, 60 MB are allowed and 50 used, of which 10 are cached files.
SECOND = {"memory.max": 60 * MB, "memory.current": 50 * MB, "memory.stat": f"anon 5\ninactive_file {10 * MB}"}
FIRST = {
    "memory.limit_in_bytes": 60 * MB,
    "memory.usage_in_bytes": 50 * MB,
    "memory.stat": f"inactive_file 1\ntotal_inactive_file {10 * MB}",
}


@pytest.fixture
def contain(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)

    def write(membership, folder, files):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        memory.MEMBERSHIP.write_text(membership, encoding="utf-8")
        for name, content in files.items():
            (tmp_path / folder / name).write_text(f"{content}\n", encoding="utf-8")

    return write


@pytest.mark.parametrize(
    "layout",
    [
        ("0::/", "", SECOND),
        ("0::/job/step", "job", SECOND),
        ("5:cpu:/\n4:memory:/docker/abc\n0::/", "memory", FIRST),
        ("4:memory:/slurm/job", "memory/slurm/job", FIRST),
    ],
)
def test_the_limit_of_the_group_or_of_one_above_it_counts(contain, layout):
    contain(*layout)
    assert memory.free_memory() == 20 * MB


def test_without_a_limit_the_machine_counts(contain):
    assert memory.free_memory() > 60 * MB
    contain("0::/", "", SECOND | {"memory.max": "max"})
    assert memory.free_memory() > 60 * MB


def test_methods_refuse_what_a_container_could_not_hold(contain):
    contain("0::/", "", SECOND)
    values = np.random.default_rng(0).normal(size=(20, 4000))
    with pytest.raises(mbcore.DataError, match=r"4,000 variables .* 0\.02 GB is free"):
        mbcore.pc(pd.DataFrame(values))
    with pytest.raises(mbcore.DataError, match=r"exactly .* 0\.02 GB is free"):
        mbcore.rank(pd.DataFrame(values.T[:2000]), "0", exact=True)
