"""One submission from its folder to a `Result`: rebuild, run apart, judge outside."""

import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.utils import parse_utc

from nncourse.cells import Role, Step, Unreadable, Work, choose_submission, find_work
from nncourse.errors import CourseError
from nncourse.grading.autograde.given import local_copies
from nncourse.grading.autograde.marking import mark_all, output_text
from nncourse.grading.master import Master
from nncourse.grading.results import Flag, Mark, OwnCell, Result
from nncourse.grading.submitted import TIMESTAMP_FILE, work_files
from nncourse.grading.written import pictures_of
from nncourse.remote import CellResult, Limits, Server

MOST_NOTES = 20
LONGEST_SHOWN = 100_000  # characters of one cell, and of all the student's own cells together


@dataclass(frozen=True)
class Examiner:
    """All that a judging process needs. It touches neither the gradebook nor `autograded/`."""

    master: Master
    secret: str
    limits: Limits
    confined: bool
    root: Path

    def server(self) -> Server:
        return Server(confined=self.confined, private=[self.root], limits=self.limits)

    def examine(self, server: Server, student: str, folder: Path) -> Result:
        """Whatever the folder holds, the answer is a result: no student stops the batch."""
        try:
            result = self._examine(server, student, folder)
        except Unreadable as cause:
            result = Result(student, "unreadable", str(cause))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            reason = f"The grader itself failed, with {type(error).__name__} in {where}."
            result = Result(student, "failed", reason)
        return Result.from_json(_dated(result, folder / TIMESTAMP_FILE).to_json())

    def try_solution(self) -> None:
        """If the model solution loses a point here, so would right answers: refuse to grade."""
        work = find_work(self.master.notebook, self.master.notebook)
        with self.server() as server:
            marks = self._judge(server, "", work).marks
        for mark in marks:
            if mark.kind != "written" and not mark.credit:
                detail = " ".join(f"{mark.message} {mark.printed}".split())
                raise CourseError(
                    f"Nothing was graded, as the solution of {self.master.name} itself fails the "
                    f'cell "{mark.cell}" in the grader: {detail}'
                )

    def _examine(self, server: Server, student: str, folder: Path) -> Result:
        chosen = choose_submission(work_files(folder), self.master.name, self.master.lessons)
        result = self._judge(server, student, chosen.work)
        flags: list[Flag] = ["several-notebooks"] if chosen.flagged else []
        notes = (chosen.notes + result.notes)[:MOST_NOTES]
        return replace(result, file=str(chosen.path.relative_to(folder)), notes=notes, flags=flags)

    def _judge(self, server: Server, student: str, work: Work) -> Result:
        lesson = self.master.lesson
        # With no answer to judge, nothing of the student's is run, so nothing can earn a point.
        steps = [step for step in work.steps if not (work.blank and step.role is Role.OWN)]
        after_setup = sum(step.role is Role.SETUP for step in steps)
        steps.insert(after_setup, Step(local_copies(lesson.given), Role.SETUP, (), "the set-up"))
        with server.run(steps, lesson) as session:
            ran = list(zip(steps, session.results, strict=True))
            marks = mark_all(session, work, lesson, self.master.questions, self.secret)
        outputs = {step.label: output_text(result) for step, result in ran}
        notes = list(_errors(ran, marks))
        answers = work.answers | work.written
        return Result(
            student,
            "blank" if work.blank else "graded",
            reason="No exercise was attempted." if work.blank else "",
            notes=notes,
            marks=marks,
            answers={name: _shortened(source) for name, source in answers.items()},
            outputs={
                name: text
                for name in work.answers
                if (text := outputs.get(work.places[name][0].label))
            },
            pictures={name: found for name in work.written if (found := _pictures(work, name))},
            own_cells=_own_cells(work, outputs),
        )


def _errors(ran: list[tuple[Step, CellResult]], marks: list[Mark]) -> Iterator[str]:
    """An own cell often lacks a figure's variable here. That is of note if an answer fails too."""
    matters = any(mark.status == "error" for mark in marks)
    for step, result in ran:
        if not (error := result.error) or step.role not in (Role.ANSWER, Role.OWN):
            continue
        if matters or error.name != "NameError":
            message = error.message[:200].removesuffix(".")
            yield f"{step.label.capitalize()} ended with {error.name}: {message}."


def _pictures(work: Work, name: str) -> dict[str, str]:
    attachments = (match.cell.json.get("attachments") for match in work.places[name])
    return {key: url for each in attachments for key, url in pictures_of(each).items()}


def _own_cells(work: Work, outputs: dict[str, str]) -> list[OwnCell]:
    answered = {match: name for name, matches in work.places.items() for match in matches}
    run = {step.label: step.source for step in work.steps if step.role is Role.OWN}
    cells, after, room = [], None, LONGEST_SHOWN
    for match in work.matches:
        is_remark = match.role is Role.OWN and match.cell.kind != "code" and not match.untouched
        source = run.get(match.label, match.cell.source if is_remark else "")
        if match in answered:
            after = answered[match]
        elif source.strip() and room > 0:
            output = outputs.get(match.label, "")
            kind = "code" if match.label in run else "markdown"
            cells.append(OwnCell(_shortened(source), kind, after, output))
            room -= len(source) + len(output)
    return cells


def _shortened(text: str) -> str:
    if len(text) <= LONGEST_SHOWN:
        return text
    return f"{text[:LONGEST_SHOWN]}\n[cut here: the rest is in the submitted file]"


def _dated(result: Result, path: Path) -> Result:
    if not path.is_file():
        return result
    try:
        with path.open(encoding="utf-8-sig") as file:
            # Written as a word of its own, "+0200" means 200 seconds to nbgrader.
            text = re.sub(r" ([+-][\d:]+)$", r"\1", file.read(100).strip())
        return replace(result, timestamp=parse_utc(text).isoformat())
    except (OSError, ValueError, OverflowError):
        note = f"{path.name} holds no date, so lateness is not known."
        return replace(result, notes=[note, *result.notes], flags=[*result.flags, "bad-timestamp"])
