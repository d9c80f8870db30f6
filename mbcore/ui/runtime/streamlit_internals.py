"""Every use of a name that Streamlit does not document. Each is tested, and its version is bounded."""

from typing import Any

from streamlit import net_util, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web import cli


def run_streamlit(arguments: list[str]) -> int:
    """The `streamlit` command, in this process."""
    return cli.main(arguments)


def forbid_address_look_up() -> None:
    """Streamlit would ask a public service for this machine's address, and no setting stops it.

    It does so when a foreign page tries to connect, and for the welcome message of a lab server.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def discard_upload(file: UploadedFile) -> None:
    """Streamlit would hold every upload until the tab closes."""
    if context := get_script_run_ctx():
        uploads: Any = context.uploaded_file_mgr
        uploads.remove_file(context.session_id, file.file_id)


def current_visit() -> AppSession | None:
    context = get_script_run_ctx()
    return runtime.get_instance().get_app_session(context.session_id) if context else None


def is_connected(visit: str) -> bool:
    return runtime.get_instance().is_active_session(visit)


def close_visit(visit: AppSession) -> None:
    """End the visit and drop its state."""
    runtime.get_instance().close_session(visit.id)
    # The server's loop holds on to the last visit that it served, and `clear` would leave the callbacks.
    visit.session_state.__init__()  # type: ignore[misc]
