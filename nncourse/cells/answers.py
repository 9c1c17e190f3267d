"""Find the code that a learner wrote, and decide which of it answers each exercise."""

from dataclasses import dataclass

from nncourse.cells.code import Statement, checked_names, defined_names, statements, without
from nncourse.cells.matching import Match
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.stubs import answer_names, stub


@dataclass(frozen=True, eq=False)
class Code:
    """The part of one cell that the learner wrote."""

    match: Match
    source: str

    @property
    def parses(self) -> bool:
        return statements(self.source) is not None


def learners_code(matches: list[Match], lesson: Notebook) -> list[Code]:
    """The learner's code in their order, without what the lesson gave them or they left blank."""
    places = lesson.having(Role.ANSWER)
    exercises = {name for place in places for name in answer_names(place)}
    stubs = {part.shape for place in places for part in statements(stub(place)) or ()}

    def is_blank(part: Statement) -> bool:
        return bool(part.binds & exercises) and (part.is_placeholder or part.shape in stubs)

    found = []
    for match in matches:
        source = _written_part(match, exercises)
        source = without(source, [part for part in statements(source) or () if is_blank(part)])
        parsed = statements(source)
        if parsed is None or any(not (p.is_placeholder or p.shape in stubs) for p in parsed):
            found.append(Code(match, source))
    return found


def candidates(place: Cell, code: list[Code], matches: list[Match]) -> list[Code]:
    """Every piece of code that might be the answer to one exercise."""
    names = answer_names(place)
    if defining := [piece for piece in code if names & defined_names(piece.source)]:
        return defining
    # Unless the stub is still there, code under a wrong name, or none, is an attempt too.
    if any(m.origin is place and names & defined_names(m.cell.source) for m in matches):
        return []
    return [piece for piece in code if piece.match.origin is place]


def choose(place: Cell, rivals: list[Code], matches: list[Match]) -> Code:
    """The last copy of the answer cell, unless the last check would see a later definition.

    A definition below that check is an experiment, and a broken one never took effect.
    """
    copies = [piece for piece in rivals if piece.match.origin is place]
    working = [piece for piece in rivals if piece.parses and piece.match.cell.kind == "code"]
    if len(rivals) > 1:
        checks = [m.number for m in matches if place.name in checked_names(m.cell.source)]
        seen = [piece for piece in working if not checks or piece.match.number <= checks[-1]]
        working = seen if seen or copies else working
    return max(copies + working or rivals, key=lambda piece: piece.match.number)


def _written_part(match: Match, exercises: set[str]) -> str:
    source = match.cell.source
    if match.untouched or match.role is Role.EXPLAIN:
        return ""
    if match.role is Role.ANSWER:
        return source
    if match.cell.kind != "code":
        # With its id gone and its type changed, only the definition shows an answer.
        is_answer = not match.origin and statements(source) and defined_names(source) & exercises
        return source if is_answer else ""
    if match.origin is None or match.role is Role.TEXT:
        return source
    return _additions(source, match.origin)


def _additions(source: str, origin: Cell) -> str:
    """The statements that define something new in one of the lesson's own cells."""
    parsed = statements(source)
    if parsed is None:
        return ""
    given = defined_names(origin.source)
    return without(source, [part for part in parsed if part.binds <= given])
