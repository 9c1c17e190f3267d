"""A cell to run, and what came of it."""

from dataclasses import dataclass

STOPPED = "Stopped"  # the name of the error when a limit, an exit or a crash ended the worker


@dataclass(frozen=True)
class Cell:
    source: str
    answer: str | None = None  # the exercise whose answer it should define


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
