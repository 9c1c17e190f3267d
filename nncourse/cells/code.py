"""What a cell's code defines, found without running it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

MAX_PARSED_CHARACTERS = 100_000
MAGIC = re.compile(r"^([ \t]*)(?:[%!].*|[\w.]+\?\??[ \t]*)$", re.MULTILINE)
DEFINITION = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
CHECK_CALL = re.compile(r"""^[^#\n]{0,80}?\b(?:check|assess)\(\s*["'](\w+)["']""", re.MULTILINE)
NAMED_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Statement:
    """One top-level statement of a cell."""

    lines: range  # counted from 0
    shape: str  # equal for two statements that differ only in comments, docstring and layout
    binds: frozenset[str]
    reads: frozenset[str]  # as it runs; what a function reads when called is left out
    uses: frozenset[str]  # also what a function reads when called, unless it is its own
    is_function: bool
    is_placeholder: bool  # `name = ...`, or a function that does nothing yet


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...] | None:
    """A cell's statements, or None if it does not parse."""
    if len(source) > MAX_PARSED_CHARACTERS:
        return None
    for text in (source, MAGIC.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return tuple(_describe(node) for node in ast.parse(text).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def defined_names(source: str) -> set[str]:
    parsed = statements(source)
    if parsed is None:
        return apparent_names(source)
    return {name for statement in parsed for name in statement.binds}


def apparent_names(source: str) -> set[str]:
    """The names that a cell seems to define: quick, and works in spite of a syntax error."""
    return {function or variable for function, variable in DEFINITION.findall(source)}


def checked_names(source: str) -> set[str]:
    """The exercises that a cell asks `check` or `assess` about."""
    return set(CHECK_CALL.findall(source)) if "check(" in source or "assess(" in source else set()


def needed_by(users: Collection[int], sources: Sequence[str]) -> set[int]:
    """The positions of the cells whose names those at `users` use, directly or through others."""
    needed, wanted = set(), set[str]()
    for position, source in reversed(list(enumerate(sources))):
        if position in users or wanted & defined_names(source):
            needed.add(position)
            for statement in reversed(statements(source) or ()):
                wanted = wanted - statement.binds | statement.uses
    return needed


def without(source: str, unwanted: Collection[Statement]) -> str:
    """The source with some statements blanked out, so that line numbers still hold."""
    if not unwanted:
        return source
    gone = {line for statement in unwanted for line in statement.lines}
    gone -= {
        line for kept in statements(source) or () if kept not in unwanted for line in kept.lines
    }
    lines = source.split("\n")
    return "\n".join("" if number in gone else line for number, line in enumerate(lines)).rstrip()


def _describe(node: ast.stmt) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node, clean=False) is not None:
        del node.body[0]
    binds: set[str] = set()
    reads: set[str] = set()
    for part in _top_level_parts(node):
        if isinstance(part, NAMED_SCOPES):
            binds.add(part.name)
        elif isinstance(part, ast.alias):
            binds.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.Name):
            (reads if isinstance(part.ctx, ast.Load) else binds).add(part.id)
    return Statement(
        lines=range(first - 1, node.end_lineno or first),
        shape=ast.dump(node),
        binds=frozenset(binds),
        reads=frozenset(reads),
        uses=frozenset(reads | _outside_names(node)),
        is_function=isinstance(node, ast.FunctionDef),
        is_placeholder=_is_placeholder(node),
    )


def _outside_names(node: ast.stmt) -> set[str]:
    loaded, own = set[str](), set[str]()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            (loaded if isinstance(part.ctx, ast.Load) else own).add(part.id)
        elif isinstance(part, ast.arg):
            own.add(part.arg)
        elif isinstance(part, NAMED_SCOPES):
            own.add(part.name)
    return loaded - own


def _top_level_parts(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if isinstance(node, ast.Lambda):
        return
    if isinstance(node, COMPREHENSIONS):
        names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
        local = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
        yield from (name for name in names if name.id not in local)
        return
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, NAMED_SCOPES) and isinstance(child, ast.stmt)):
            yield from _top_level_parts(child)


def _is_placeholder(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(body=body):
            return all(_is_placeholder(line) for line in body)
        case ast.Assign(value=ast.Constant(value=value)) | ast.Expr(ast.Constant(value=value)):
            return value is ...
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return isinstance(node, ast.Pass)
