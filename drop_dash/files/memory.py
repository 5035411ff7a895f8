"""Data that is already in memory, opened like a file."""

from typing import Any, NamedTuple

from drop_dash.files.json_files import rows_of
from drop_dash.files.sheet import Sheet
from drop_dash.model.problems import Log


class InMemory(NamedTuple):
    name: str
    data: Any


def open_in_memory(given: InMemory) -> Sheet:
    log = Log()
    if isinstance(given.data, dict):
        return Sheet(given.name, log, document=dict(given.data))
    return Sheet(given.name, log, stream=rows_of(given.data, given.name, log))
