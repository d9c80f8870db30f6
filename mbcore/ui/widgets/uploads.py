"""A box that hands its files over and empties itself, since Streamlit forgets them on a page switch."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st
from streamlit.typing import UploadedFile

from mbcore.ui.runtime.session import visit_state
from mbcore.ui.runtime.streamlit_internals import discard_upload


class Upload(NamedTuple):
    name: str
    content: bytes

    def open(self) -> io.BytesIO:
        file = io.BytesIO(self.content)
        file.name = self.name
        return file


@dataclass
class _Boxes:
    used: Counter[str] = field(default_factory=Counter)  # a box is emptied by giving it a new key


def upload_box(name: str, label: str, take: Callable[[list[Upload]], None], **looks: Any) -> None:
    used = visit_state(_Boxes).used
    key = f"uploader-{name}-{used[name]}"

    def hand_over() -> None:
        given = st.session_state[key] if looks.get("accept_multiple_files") else [st.session_state[key]]
        files = [file for file in given if isinstance(file, UploadedFile)]  # not those handed over already
        if files:
            take([Upload(file.name, file.getvalue()) for file in files])
        used[name] += 1
        for file in files:
            discard_upload(file)

    st.file_uploader(label, key=key, on_change=hand_over, **looks)
