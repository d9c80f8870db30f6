"""The store of tabs. tests/browser/test_lasting.py has it in a real server."""

import gc
import weakref

import numpy as np
import pandas as pd

from mbcore.data.dataset import as_dataset
from mbcore.ui.runtime.job_board import ResultCache
from mbcore.ui.runtime.state import Session, Source, Tab
from mbcore.ui.runtime.tab_store import TabStore, tab_store

MEGABYTE = 10**6


def opened(store, visit, megabytes=1, example=None):
    data = as_dataset(pd.DataFrame({"gene": np.zeros(megabytes * MEGABYTE // 8)}))
    tab = Tab(Session(Source(data, visit, example)), visit=visit)
    store.add(tab)
    return tab


def put_away(store, visit, **options):
    tab = opened(store, visit, **options)
    store.put_away(visit)
    return tab.key, weakref.ref(tab)


def nobody(visit):
    return False


def test_only_its_key_opens_a_tab():
    store = TabStore(60, 10 * MEGABYTE)
    key, tab = put_away(store, "first")
    assert [store.claim(guess, "other", nobody) for guess in ("", "first", "None", key[:-1])] == [None] * 4
    assert store.claim(key, "second", nobody) is tab()


def test_the_longest_absent_are_released_to_stay_within_the_budget():
    store = TabStore(60, int(3.5 * MEGABYTE))
    tabs = [put_away(store, f"visit {number}")[1] for number in range(5)]
    tabs.append(put_away(store, "too large", megabytes=4)[1])
    for number in range(5):
        put_away(store, f"example {number}", example={"example": "asia"})
    gc.collect()
    assert [tab() is not None for tab in tabs] == [False, False, True, True, True, False]


def test_remembered_results_count_towards_the_budget():
    store = TabStore(60, 2 * MEGABYTE)
    tab = opened(store, "first")
    tab.states[ResultCache] = results = ResultCache()
    results.put("large", np.zeros(MEGABYTE))
    store.put_away("first")
    assert store.claim(tab.key, "second", nobody) is None


def test_a_tab_that_has_expired_is_released():
    store = TabStore(0, 10 * MEGABYTE)
    key, tab = put_away(store, "first")
    store.expire()
    assert (tab(), store.claim(key, "second", nobody)) == (None, None)


def test_the_owner_of_a_server_sets_the_time_and_the_budget(monkeypatch):
    monkeypatch.setenv("MBCORE_KEEP_HOURS", "0.5")
    monkeypatch.setenv("MBCORE_KEEP_MB", "1.5")
    store = tab_store.__wrapped__()
    tabs = [put_away(store, visit)[1] for visit in ("first", "second")]
    assert (store.seconds, [tab() is not None for tab in tabs]) == (1800, [False, True])


def test_a_reload_takes_the_tab_over_so_the_old_visit_ends_without_it():
    store = TabStore(0, 0)
    tab = opened(store, "first")
    assert store.claim(tab.key, "second", nobody) is tab
    store.put_away("first")
    assert store.claim(tab.key, "third", nobody) is tab


def test_a_duplicated_tab_goes_its_own_way():
    store = TabStore(60, 10 * MEGABYTE)
    tab = opened(store, "first")
    twin = store.claim(tab.key, "second", lambda visit: visit == "first")
    twin.session.controls["alpha"] = "0.1"
    assert twin.session.source is tab.session.source
    assert (tab.visit, tab.session.controls) == ("first", {})
    assert twin.key != tab.key
