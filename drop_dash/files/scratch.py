"""Temporary folders that last as long as something uses them."""

import itertools
import shutil
import tempfile
import weakref
from pathlib import Path

_ALIVE: "weakref.WeakSet[Scratch]" = weakref.WeakSet()


class Scratch:
    """Hands out numbered files, so no name from an archive or an upload ever reaches the disk."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._numbers = itertools.count()

    def new_file(self) -> Path:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="drop-dash-"))
            self._finalizer = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
            _ALIVE.add(self)
        return self._folder / str(next(self._numbers))

    def remove(self) -> None:
        if self._folder is not None:
            self._finalizer()


def remove_all() -> None:
    """For a server that is stopped by a signal, when exit handlers do not run."""
    for scratch in list(_ALIVE):
        scratch.remove()
