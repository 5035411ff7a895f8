"""The user's choices about how files are read and scored."""

import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    rule: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # (field, column) pairs, from --map
    alternatives: str | None = None
    infer_offsets: bool = False
    filter: str | None = None
    prompt: str | None = None
    encoding: str | None = None

    def as_flags(self) -> str:
        """The command-line flags that reproduce these choices, the rule apart."""
        flags = [word for field, column in self.columns for word in ("--map", f"{field}={column}")]
        for name in ("alternatives", "filter", "prompt", "encoding"):
            if value := getattr(self, name):
                flags += [f"--{name}", value]
        return shlex.join(flags + ["--infer-offsets"] * self.infer_offsets)
