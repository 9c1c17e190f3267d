"""A cell to run, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

STOPPED = "Stopped"  # the name of the error when a limit, an exit or a crash ended the worker


@dataclass(frozen=True)
class Cell:
    source: str
    answer: str | None = None  # the exercise whose answer it should define
    # By answer: the names that it will see as they are after this cell, whatever later cells do.
    kept: Mapping[str, list[str]] = field(default_factory=dict)


class Runnable(Protocol):
    """A `Cell`, or a step of a learner's work."""

    @property
    def source(self) -> str: ...
    @property
    def answer(self) -> str | None: ...
    @property
    def kept(self) -> Mapping[str, list[str]]: ...


@dataclass(frozen=True)
class CellError:
    name: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class CellResult:
    stdout: str = ""
    stderr: str = ""
    value: str | None = None  # the `repr` of the last expression, where Jupyter would show one
    error: CellError | None = None
