"""The `drop-dash` command."""

from drop_dash.cli.commands import main

__all__ = ["main"]
