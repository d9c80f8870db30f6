"""See also test_serving.py for `run_streamlit`, and tests/browser/test_leaving.py for ending a visit."""

from types import SimpleNamespace
from unittest.mock import Mock

import requests
from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

from mbcore.ui.runtime import streamlit_internals


def test_a_foreign_origin_no_longer_reaches_the_address_look_up(monkeypatch):
    monkeypatch.setattr(requests, "get", Mock(side_effect=OSError))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", look_up := Mock())
    assert not is_url_from_allowed_origins("http://foreign.example")
    assert look_up.call_count == 1

    streamlit_internals.forbid_address_look_up()
    assert not is_url_from_allowed_origins("http://foreign.example")
    assert look_up.call_count == 1
    requests.get.assert_not_called()


def test_a_discarded_upload_leaves_the_store(monkeypatch):
    store, file = MemoryUploadedFileManager("/upload"), UploadedFileRec("id", "a.csv", "text/csv", b"1")
    store.add_file("visit", file)
    context = SimpleNamespace(session_id="visit", uploaded_file_mgr=store)
    monkeypatch.setattr(streamlit_internals, "get_script_run_ctx", lambda: context)
    assert store.get_files("visit", ["id"])
    streamlit_internals.discard_upload(file)
    assert not store.get_files("visit", ["id"])
