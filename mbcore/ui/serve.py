"""Starting the dashboard, from a checkout or from an installed wheel."""

import argparse
import os
from pathlib import Path

from mbcore.ui.runtime.streamlit_internals import forbid_address_look_up, run_streamlit

_THIS_MACHINE = (None, "localhost", "127.0.0.1", "::1")


def serve(options: list[str]) -> int:
    """Run the server until it is stopped. `options` are those of `streamlit run`."""
    package = Path(__file__).parents[1]
    installed, checkout = package / "dashboard" / "app.py", package.parent / "app.py"
    app = installed if installed.exists() else checkout
    forbid_address_look_up()
    return run_streamlit(["run", str(app), *host_options(options), *options])


def host_options(options: list[str]) -> list[str]:
    """A server that is opened to the network goes by names that only its owner knows, so it takes any."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--server.address", dest="address", default=os.getenv("STREAMLIT_SERVER_ADDRESS"))
    parser.add_argument(
        "--server.allowedHosts", dest="hosts", default=os.getenv("STREAMLIT_SERVER_ALLOWED_HOSTS")
    )
    given, _ = parser.parse_known_args(options)
    if given.hosts or given.address in _THIS_MACHINE:
        return []
    return ["--server.allowedHosts=*"]
