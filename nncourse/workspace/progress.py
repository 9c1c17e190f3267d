"""`nncourse progress`: judge the saved answers as `check` would, and tabulate what is left."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from nncourse import exercises
from nncourse.cells import (
    Notebook,
    Role,
    Unreadable,
    Work,
    choose_submission,
    find_work,
    lesson_path,
    read_lessons,
    read_notebook,
)
from nncourse.checking.display import UnknownExercise
from nncourse.checking.judge import Judge
from nncourse.remote import Server


@dataclass
class Progress:
    lesson: str
    exercises: list[str]
    questions: list[str]  # those with a written answer
    passed: list[str] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    problem: str = ""  # why the notebook could not be read
    present: bool = True  # on a course server, a learner holds only the lessons fetched so far

    @property
    def left(self) -> list[str]:
        begun = {*self.passed, *self.failing, *self.written}
        return [name for name in self.exercises + self.questions if name not in begun]


def measure(released: Path, folder: Path) -> list[Progress]:
    lessons = read_lessons(released)
    rows = []
    with ExitStack() as stack:
        # The code is the learner's own, so it runs unconfined; apart, so that it cannot hang this.
        server = cache(lambda: stack.enter_context(Server(confined=False)))
        for name, lesson in lessons.items():
            checks = lesson.having(Role.CHECK)
            row = Progress(
                name,
                exercises=[cell.name.removeprefix("check-") for cell in checks],
                questions=[cell.name for cell in lesson.having(Role.EXPLAIN)],
            )
            rows.append(row)
            row.present = any(lesson_path(folder, name).parent.glob("*.ipynb"))
            if not row.present:
                continue
            try:
                work = _saved_work(folder, name, lessons)
                row.written = list(work.written)
                if work.answers:
                    _judge(row, work, server())
            except (Unreadable, UnknownExercise) as cause:
                row.problem = str(cause)
    return rows


def _saved_work(folder: Path, name: str, lessons: dict[str, Notebook]) -> Work:
    path = lesson_path(folder, name)
    if path.exists():
        return find_work(read_notebook(path), lessons[name])
    return choose_submission(path.parent.glob("*.ipynb"), name, lessons).work


def _judge(row: Progress, work: Work, server: Server) -> None:
    attempted = [name for name in row.exercises if name in work.answers]
    # An instructor's notebook may take its exercises from several lessons.
    for lesson, names in groupby(attempted, exercises.lesson_of):
        judge = Judge(lesson.exercises)
        with server.run(work.steps, lesson) as session:
            for name in names:
                status = judge.verdict(exercises.find(name), session.answer(name)).status
                if status != "not_attempted":
                    (row.passed if status == "correct" else row.failing).append(name)


def show(lessons: list[Progress]) -> None:
    rows = [row for row in lessons if row.present]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Lesson", no_wrap=True)
    table.add_column("Passed", justify="right", no_wrap=True)
    table.add_column("Written", justify="right", no_wrap=True)
    table.add_column("To do", overflow="fold")
    for row in rows:
        passed = _share(len(row.passed), len(row.exercises))
        written = _share(len(row.written), len(row.questions))
        counts = ("?", "?") if row.problem else (passed, written)
        style = "" if row.left or row.failing else "green"
        table.add_row(row.lesson, *counts, _to_do(row), style=style)
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table)
    passed_all, total = sum(len(r.passed) for r in rows), sum(len(r.exercises) for r in rows)
    console.print(f"{passed_all} of {total} exercises pass, as last saved.")
    if absent := [row.lesson.partition("_")[0] for row in lessons if not row.present]:
        console.print(f"Lessons not in this folder: {', '.join(absent)}.")


def _share(done: int, total: int) -> str:
    return f"{done}/{total}" if total else "-"


def _to_do(row: Progress) -> str:
    if row.problem:
        return row.problem
    if not (row.passed or row.failing or row.written):
        return "not started"
    groups = {"not right yet": row.failing, "left": row.left}
    lines = [f"{label}: {', '.join(names)}" for label, names in groups.items() if names]
    return "\n".join(lines) or "done"
