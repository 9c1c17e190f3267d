"""Extensions. nbgrader keeps one on a submission, so those granted beforehand wait in a table."""

from datetime import datetime, timedelta

from nbgrader.api import Gradebook
from sqlalchemy import Column, DateTime, MetaData, String, Table, delete, insert, inspect, select

TABLE = Table(
    "nncourse_extension",
    MetaData(),
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("until", DateTime, nullable=False),  # UTC
)


def granted(gradebook: Gradebook, lesson: str) -> dict[str, datetime]:
    if not inspect(gradebook.db.connection()).has_table(TABLE.name):
        return {}
    query = select(TABLE.c.student, TABLE.c.until).where(TABLE.c.lesson == lesson)
    return dict(gradebook.db.execute(query).all())


def grant(gradebook: Gradebook, lesson: str, student: str, until: datetime | None) -> None:
    """Give a student a due date of their own, or with None withdraw it. The caller commits."""
    TABLE.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.execute(delete(TABLE).where(TABLE.c.lesson == lesson, TABLE.c.student == student))
    if until:
        gradebook.db.execute(insert(TABLE).values(lesson=lesson, student=student, until=until))
    for submission in gradebook.assignment_submissions(lesson):
        if submission.student_id == student:
            submission.extension = None


def apply(gradebook: Gradebook, lesson: str) -> None:
    """Put the extensions on the submissions that there are by now. The caller commits."""
    extended, due = granted(gradebook, lesson), gradebook.find_assignment(lesson).duedate
    if extended and due:
        for submission in gradebook.assignment_submissions(lesson):
            if submission.student_id in extended:
                submission.extension = max(extended[submission.student_id] - due, timedelta())
        gradebook.db.flush()
