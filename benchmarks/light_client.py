"""A visitor that speaks the dashboard's protocol but draws nothing, and so leaves the server its cores."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class LightVisitor:
    def __init__(self, socket: Any, page: str, query: str) -> None:
        self.socket, self.page, self.query = socket, page, query
        self.page_hash = ""  # without it, the rerun that ends a progress bar would open Home
        self.slider: Any = None
        self.stop = 0
        self.faults = 0
        self.received = bytearray()

    @classmethod
    async def open(cls, url: str, page: str, query: str) -> "LightVisitor":
        address = url.replace("http", "ws", 1).rstrip("/") + "/_stcore/stream"
        socket = await connect(
            address, subprotocols=["streamlit"], max_size=None, ping_interval=None, proxy=None
        )
        visitor = cls(socket, page, query)
        await visitor._ask()
        await visitor._answer()
        return visitor

    async def move(self, step: int) -> float:
        """Seconds from a move of the page's slider to the end of the run that draws its chart."""
        self.stop, began = self.stop + step, time.perf_counter()
        await self._ask()
        await self._answer()
        return time.perf_counter() - began

    async def _ask(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.page_script_hash, state.query_string = self.page, self.page_hash, self.query
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        if self.slider:
            widget = state.widget_states.widgets.add(id=self.slider.id)
            widget.string_array_value.data.append(self.slider.options[self.stop])
        await self.socket.send(message.SerializeToString())

    async def _answer(self) -> None:
        """Polls a progress bar as a browser does."""
        poll, drawn = None, set()
        while True:
            raw = None
            with suppress(TimeoutError):
                raw = await asyncio.wait_for(self.socket.recv(), poll.interval if poll else None)
            if raw is None:
                await self._ask(poll.fragment_id if poll else "")
                continue
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "auto_rerun":
                    poll = message.auto_rerun
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta":
                    self.received += raw
                    drawn.add(self._see(message.delta.new_element))
                case "script_finished":
                    if (
                        message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
                        and "progress" not in drawn
                    ):
                        self.faults += "plotly_chart" not in drawn
                        return
                    if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        poll = None
                    drawn.clear()

    def _see(self, element: Any) -> str | None:
        kind = element.WhichOneof("type")
        if kind == "slider" and element.slider.label[-1] in "αε":
            if not self.slider:  # only its first drawing says where it stands
                shown, stops = element.slider.raw_value, list(element.slider.options)
                self.stop = stops.index(shown[0]) if shown else int(element.slider.default[0])
            self.slider = element.slider
        return kind
