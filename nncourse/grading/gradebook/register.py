"""Makes the gradebook's record of a lesson agree with the lesson, also once work has been graded.

nbgrader's own `SaveCells` refuses to add or remove a cell when there are submissions.
"""

import json
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    GradeCell,
    MissingEntry,
    Notebook,
    SolutionCell,
    SourceCell,
    TaskCell,
)

from nncourse.errors import CourseError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def register(gradebook: Gradebook, lesson: str, cells: Sequence[NotebookNode]) -> None:
    """`cells` are the lesson's cells as released. All changes are made in one commit."""
    notebook = _notebook(gradebook, lesson)
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    stored = {(type(row), row.name): row for row in [*rows, *notebook.source_cells]}
    wanted = _describe(cells)
    for key in sorted(stored.keys() - wanted.keys(), key=str):
        _remove(gradebook, stored[key], lesson)
    for (table, name), columns in wanted.items():
        row = stored.get((table, name)) or _add(gradebook, table, name, columns, notebook)
        if getattr(row, "max_score", None) != columns.get("max_score"):
            for grade in row.grades:
                _rescale(grade, row.max_score, columns["max_score"])
        for column, value in columns.items():
            setattr(row, column, value)
    gradebook.db.commit()


def _notebook(gradebook: Gradebook, lesson: str) -> Notebook:
    try:
        return gradebook.find_notebook(lesson, lesson)
    except MissingEntry:
        gradebook.update_or_create_assignment(lesson)
        return gradebook.add_notebook(lesson, lesson, kernelspec=json.dumps(KERNEL))


def _describe(cells: Sequence[NotebookNode]) -> dict[tuple[Any, str], dict[str, Any]]:
    """The rows that nbgrader keeps for these cells, by table and grade_id."""
    rows: dict[tuple[Any, str], dict[str, Any]] = {}
    for cell in cells:
        metadata = cell.metadata.get("nbgrader", {})
        if not any(metadata.get(role) for role in ("grade", "solution", "task", "locked")):
            continue
        name = metadata["grade_id"]
        if utils.is_grade(cell) or utils.is_task(cell):
            columns = {"max_score": float(metadata["points"]), "cell_type": cell.cell_type}
            rows[TaskCell if utils.is_task(cell) else GradeCell, name] = columns
        if utils.is_solution(cell):
            rows[SolutionCell, name] = {}
        rows[SourceCell, name] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": utils.compute_checksum(cell),
        }
    return rows


def _add(
    gradebook: Gradebook, table: Any, name: str, columns: dict[str, Any], notebook: Notebook
) -> Any:
    submissions = list(notebook.submissions)
    row = table(name=name, notebook=notebook, **columns)
    gradebook.db.add(row)
    for submission in submissions:
        if table in (GradeCell, TaskCell):
            gradebook.db.add(Grade(cell=row, notebook_id=submission.id))
        if table in (SolutionCell, TaskCell):
            gradebook.db.add(Comment(cell=row, notebook_id=submission.id))
    return row


def _remove(gradebook: Gradebook, row: Any, lesson: str) -> None:
    grades = gradebook.db.query(Grade).filter_by(cell_id=row.id).all()
    comments = gradebook.db.query(Comment).filter_by(cell_id=row.id).all()
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if marked or any(comment.manual_comment for comment in comments):
        problem = (
            f'The cell "{row.name}" is no longer in {lesson}, but has scores or comments given by '
            "hand; put it back (with 0 points, if it should not count) or clear them in Formgrader."
        )
        gradebook.db.rollback()
        raise CourseError(problem)
    for each in (*grades, *comments, row):
        gradebook.db.delete(each)


def _rescale(grade: Grade, old: float, new: float) -> None:
    """An automatic score keeps its share. One given by hand stands, and is put up for review."""
    if grade.auto_score and old:
        grade.auto_score = grade.auto_score / old * new
    if grade.manual_score is not None:
        grade.needs_manual_grade = True
