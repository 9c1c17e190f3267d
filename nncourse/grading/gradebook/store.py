"""Results are kept in a table beside nbgrader's own, so one commit saves them with the scores."""

from collections.abc import Iterator, Sequence
from typing import Any

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, inspect, select

from nncourse.grading.results import Result

TABLE = Table(
    "nncourse_result",
    MetaData(),
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("fingerprint", String(64), nullable=False),  # of all that the result depends on
    Column("record", Text, nullable=False),
)


def results(gradebook: Gradebook, lesson: str) -> Iterator[Result]:
    """The results of a class, in the order of the students' ids."""
    for student in fingerprints(gradebook, lesson):
        if found := _record(gradebook, lesson, student):
            yield found


def result(gradebook: Gradebook, lesson: str, student: str) -> Result | None:
    return _record(gradebook, lesson, student) if _exists(gradebook) else None


def fingerprints(gradebook: Gradebook, lesson: str) -> dict[str, str]:
    if not _exists(gradebook):
        return {}
    query = _select(lesson, TABLE.c.student, TABLE.c.fingerprint).order_by(TABLE.c.student)
    return dict(gradebook.db.execute(query).all())


def put(gradebook: Gradebook, lesson: str, graded: Sequence[tuple[Result, str]]) -> None:
    """Store results with their fingerprints. The caller commits."""
    TABLE.create(gradebook.db.connection(), checkfirst=True)
    students = [result.student for result, _ in graded]
    gradebook.db.execute(
        delete(TABLE).where(TABLE.c.lesson == lesson, TABLE.c.student.in_(students))
    )
    rows = [
        {"lesson": lesson, "student": r.student, "fingerprint": fingerprint, "record": r.to_json()}
        for r, fingerprint in graded
    ]
    gradebook.db.execute(insert(TABLE), rows)


def _exists(gradebook: Gradebook) -> bool:
    return inspect(gradebook.db.connection()).has_table(TABLE.name)


def _record(gradebook: Gradebook, lesson: str, student: str) -> Result | None:
    record = gradebook.db.scalar(_select(lesson, TABLE.c.record).where(TABLE.c.student == student))
    return Result.from_json(record) if record else None


def _select(lesson: str, *columns: Column[Any]) -> Any:
    """A result counts only while nbgrader still holds its submission."""
    return select(*columns).where(
        TABLE.c.lesson == lesson,
        Assignment.name == lesson,
        SubmittedAssignment.assignment_id == Assignment.id,
        SubmittedAssignment.student_id == TABLE.c.student,
    )
