"""From the answers running in a worker to a mark for each question."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from nbformat import from_dict
from nbgrader.utils import determine_grade

from nncourse.cells import Role, Work
from nncourse.checking.exercise import Lesson
from nncourse.checking.judge import Judge
from nncourse.checking.verdict import Verdict
from nncourse.grading.master import Question
from nncourse.grading.results import Mark
from nncourse.remote import CellResult, Session


def mark_all(
    session: Session, work: Work, lesson: Lesson, questions: list[Question], secret: str
) -> list[Mark]:
    """All text that feedback quotes is collected before the student's code meets a secret input.

    An answer could otherwise keep such an input, and print it while the next is being checked.
    """
    asked = [name for question in questions for name in question.exercises]
    visible = _visible_verdicts(session, lesson, asked)
    tests = _run_tests(session, questions)
    verdicts = _with_unseen_inputs(session, lesson, visible, secret)
    marks = []
    for question in questions:
        cell = question.cell.name
        parts = [_exercise_mark(cell, name, verdicts[name]) for name in question.exercises]
        parts += [tests[cell]] if question.has_tests else []
        parts = parts or [_written_mark(question, work)]
        marks.append(min(parts, key=lambda mark: mark.credit or 0.0))
    return marks


def output_text(result: CellResult) -> str:
    """What a cell printed, and the error that ended it."""
    error = f"{result.error.name}: {result.error.message}" if result.error else ""
    return "\n".join(filter(None, (result.stdout.rstrip(), result.stderr.rstrip(), error)))


def _visible_verdicts(
    session: Session, lesson: Lesson, asked: Collection[str]
) -> dict[str, Verdict]:
    judge = Judge(lesson.exercises)
    return {
        exercise.name: judge.verdict(exercise, session.answer(exercise.name))
        for exercise in lesson.exercises
        if exercise.name in asked
    }


def _with_unseen_inputs(
    session: Session, lesson: Lesson, visible: dict[str, Verdict], secret: str
) -> dict[str, Verdict]:
    judge = Judge(lesson.exercises, secret)
    verdicts, fallen = dict(visible), set[str]()
    for exercise in lesson.exercises:
        if exercise.name not in visible or not exercise.draws_inputs:
            continue
        passed = visible[exercise.name].status == "correct"
        if not passed and fallen.isdisjoint(exercise.uses):
            continue
        unseen = judge.verdict(exercise, session.answer(exercise.name))
        if passed != (unseen.status == "correct"):
            verdicts[exercise.name] = unseen
            fallen |= {exercise.name} if passed else set()
    return verdicts


def _exercise_mark(cell: str, name: str, verdict: Verdict) -> Mark:
    return Mark(
        cell=cell,
        kind="exercise",
        name=name,
        status=verdict.status,
        credit=float(verdict.status == "correct"),
        mistake=verdict.mistake,
        message=verdict.message,
        typeset=verdict.typeset,
        printed=verdict.printed,
    )


def _written_mark(question: Question, work: Work) -> Mark:
    name = question.cell.name
    is_answer = question.cell.role in (Role.ANSWER, Role.EXPLAIN)
    if is_answer and name not in work.written | work.answers:
        return Mark(name, "written", name, "not_attempted", 0.0)
    # With no points it is practice, and must not hold up the total.
    return Mark(name, "written", name, "ungraded", None if question.cell.points else 0.0)


def _run_tests(session: Session, questions: list[Question]) -> dict[str, Mark]:
    marks, prepared, quotable = {}, set(), True
    for question in (question for question in questions if question.has_tests):
        for cell in question.preparation:
            if cell not in prepared:
                prepared.add(cell)
                session.test(cell.source)
        quotable = quotable and not question.hidden
        result = session.test(question.cell.source)
        mark = _test_mark(question, result)
        marks[mark.cell] = replace(mark, printed=output_text(result)) if quotable else mark
    return marks


def _test_mark(question: Question, result: CellResult) -> Mark:
    """Scored by nbgrader's own rule, from the outputs that a kernel would have left."""
    outputs: list[dict[str, Any]] = []
    if result.stderr:
        outputs.append({"output_type": "stream", "name": "stderr"})
    if result.value:
        outputs.append({"output_type": "execute_result", "data": {"text/plain": result.value}})
    if result.error:
        outputs.append({"output_type": "error"})
    name = question.cell.name
    try:
        score, points = determine_grade(from_dict(question.cell.json | {"outputs": outputs}))
    except ValueError:
        return Mark(name, "test", name, "ungraded", None, message="It gave more than its points.")
    credit = (score or 0.0) / points if points else float(not result.error)
    if credit == 1:
        return Mark(name, "test", name, "correct", 1.0, message="The tests in this cell pass.")
    message = "Some tests in this cell pass." if credit else "A test in this cell fails."
    return Mark(name, "test", name, "wrong", credit, message=message)
