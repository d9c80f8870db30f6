"""The `mbcore` command."""

from mbcore.cli.options import main

__all__ = ["main"]
