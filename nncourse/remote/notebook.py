"""Inside a worker: runs cells as Jupyter would, with nobody watching."""

import ast
import builtins
import codeop
import contextlib
import inspect
import io
import linecache
import sys
import time
import traceback
import types
from collections.abc import Callable
from typing import Any

from nncourse.checking.calling import LONGEST_TEXT
from nncourse.remote.cells import CellError, CellResult
from nncourse.remote.inert import TEST_CELL, Inert

QUICK_STATEMENTS = (ast.FunctionDef, ast.Import, ast.ImportFrom)


class Notebook:
    """One namespace. `reached(line)` hears of each statement that might never return."""

    def __init__(self, output_characters: int, reached: Callable[[int], None]) -> None:
        sys.modules["__main__"] = types.ModuleType("__main__")
        self.namespace: dict[str, Any] = vars(sys.modules["__main__"])
        self._output_characters = output_characters
        self._reached = reached
        self._compile: Any = codeop.Compile()  # remembers `from __future__` imports
        vars(builtins).update(
            display=Inert("display"),
            help=Inert("help"),
            breakpoint=Inert("breakpoint"),
            get_ipython=lambda: _Shell("IPython"),
            exit=sys.exit,
            quit=sys.exit,
            input=_no_input,
        )
        vars(time).update(sleep=lambda seconds: None)  # a pause is for a viewer

    def run(self, name: str, source: str, before_line: int | None) -> CellResult:
        """Run a cell, or only its statements that start before a line."""
        stdout, stderr, shown = (_Capped(self._output_characters) for _ in range(3))
        errors: list[CellError] = []
        lines = io.StringIO(source, newline=None).readlines()
        linecache.cache[name] = (len(source), None, lines, name)
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            try:
                value = self._execute(name, source, before_line, errors)
                if not (value is None or isinstance(value, Inert) or source.rstrip()[-1] == ";"):
                    shown.write(repr(value))
            except MemoryError:
                raise
            except BaseException as error:
                errors.append(_describe(error, name))
        first_error = errors[0] if errors else None
        return CellResult(stdout.text(), stderr.text(), shown.text() or None, first_error)

    def _execute(
        self, name: str, source: str, before_line: int | None, errors: list[CellError]
    ) -> Any:
        statements = ast.parse(source, name).body
        for statement in statements:
            if before_line is not None and statement.lineno >= before_line:
                break
            if statement is not statements[0] and not isinstance(statement, QUICK_STATEMENTS):
                self._reached(statement.lineno)
            try:
                if statement is statements[-1] and isinstance(statement, ast.Expr):
                    expression = ast.Expression(statement.value)
                    return eval(self._compile(expression, name, "eval"), self.namespace)
                exec(self._compile(ast.Module([statement], []), name, "exec"), self.namespace)
            except Exception as error:
                if name.startswith(TEST_CELL) or isinstance(error, EOFError | MemoryError):
                    raise
                # Unlike Jupyter, go on. The line may have worked for the learner, who had the
                # data, the figure cells' variables and their own files.
                errors.append(_describe(error, name))
        return None


class _Shell(Inert):
    """What IPython turns magics into. Only `%time` matters: its code is the learner's."""

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic != "time":
            return self
        frame: Any = inspect.currentframe()
        scopes = frame.f_back.f_globals, frame.f_back.f_locals
        try:
            code = compile(line, "<timed>", "eval")
        except SyntaxError:
            code = compile(line, "<timed>", "exec")
        return eval(code, *scopes)


class _Capped(io.TextIOBase):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept = io.StringIO()
        self._written = 0

    def write(self, text: str) -> int:
        self._kept.write(text[: max(0, self._limit - self._written)])
        self._written += len(text)
        return len(text)

    def text(self) -> str:
        note = f"\n[Output cut: {self._written:,} characters, and the limit is {self._limit:,}.]"
        return self._kept.getvalue() + (note if self._written > self._limit else "")


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() was called, and there is nobody to answer it")


def _describe(error: BaseException, cell_name: str) -> CellError:
    if isinstance(error, SyntaxError) and error.filename == cell_name:
        return CellError(type(error).__name__, error.msg, error.lineno)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == cell_name]
    text = "exit() was called" if isinstance(error, SystemExit) else str(error)[:LONGEST_TEXT]
    return CellError(type(error).__name__, text, lines[-1] if lines else None)
