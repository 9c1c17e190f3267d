"""Pair each cell of a learner's notebook with the cell of the lesson that it came from."""

from dataclasses import dataclass

from nncourse.cells.notebook import Cell, Notebook, Role


@dataclass(frozen=True, eq=False)
class Match:
    number: int  # the cell's place in the learner's notebook, from 1
    cell: Cell
    origin: Cell | None  # None for the learner's own cells, and for those that the lesson dropped
    untouched: bool  # its text is the course's, of this release or an earlier one

    @property
    def role(self) -> Role:
        return self.origin.role if self.origin else Role.OWN

    @property
    def label(self) -> str:
        return f"cell {self.number}"


def match_cells(notebook: Notebook, lesson: Notebook) -> list[Match]:
    """Match by nbgrader's metadata, else by cell id, else by identical text."""
    by_name = {cell.name: cell for cell in lesson.cells if cell.name}
    by_id = {cell.id: cell for cell in lesson.cells if cell.id}
    # A master's answer cells hold solutions, so the same text there is work and not a match.
    fixed = [cell for cell in lesson.cells if cell.role not in (Role.ANSWER, Role.EXPLAIN)]
    by_digest = {cell.digest: cell for cell in fixed}
    released = notebook.as_released
    matches = []
    for number, cell in enumerate(notebook.cells, start=1):
        digest = cell.digest
        origin = by_name.get(cell.name) or by_id.get(cell.id) or by_digest.get(digest)
        untouched = digest in by_digest or released.get(cell.id) == digest
        matches.append(Match(number, cell, origin, untouched))
    return matches
