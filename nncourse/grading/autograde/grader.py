"""The one grading path, which `nncourse grade`, `nbgrader autograde` and Formgrader all take."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nbgrader.api import Gradebook
from traitlets import Bool, Dict, Integer
from traitlets.config import Configurable

import nncourse
from nncourse.errors import CourseError
from nncourse.grading import submitted
from nncourse.grading.autograde import autograded
from nncourse.grading.autograde.examiner import Examiner
from nncourse.grading.autograde.parallel import examine_all
from nncourse.grading.course import Course
from nncourse.grading.gradebook import scores, store
from nncourse.grading.gradebook.register import register
from nncourse.grading.lateness import late
from nncourse.grading.master import Master
from nncourse.grading.results import NO_WORK, Result
from nncourse.remote import Limits, require_confinement

# Results are committed in batches. A killed run leaves at most one batch to be graded again.
BATCH_SIZE, BATCH_SECONDS = 25, 1.0
DECIDING_PACKAGES = ("cells", "checking", "data", "exercises", "grading", "nn", "remote")


class Grader(Configurable):
    unconfined = Bool(
        False, help="Run students' code with this user's rights, where it cannot be confined."
    ).tag(config=True)
    limits = Dict(help="Other values for the fields of nncourse.remote.Limits.").tag(config=True)
    jobs = Integer(0, help="Submissions to grade at once. 0 is one for each core.").tag(config=True)

    def __init__(self, course: Course, lesson: str, unconfined: bool = False) -> None:
        super().__init__(config=course.config)
        self.course = course
        self.lesson = course.require_lesson(lesson)
        confined = not (unconfined or self.unconfined)
        if confined:
            require_confinement()
        try:
            limits = Limits(**self.limits)
        except TypeError as error:
            raise CourseError(f"c.Grader.limits is not valid: {error}.") from None
        self.master = Master.load(course, self.lesson)
        self._examiner = Examiner(self.master, course.secret(), limits, confined, course.root)
        self._rules = _digest_of_rules(self._examiner)
        with course.lock(), course.gradebook() as gradebook:
            register(gradebook, self.lesson, self.master.graded_cells)

    def grade(
        self,
        students: Sequence[str],
        force: bool = False,
        advance: Callable[[], None] = lambda: None,
    ) -> list[str]:
        """Bring these students' results up to date, and return the ids of those graded anew."""
        with self.course.lock(), self.course.gradebook() as gradebook:
            stored = store.fingerprints(gradebook, self.lesson)
            current = {student: self._fingerprint(student) for student in students}
            stale = {s: self._folder(s) for s in students if force or stored.get(s) != current[s]}
            if stale:
                self._examiner.try_solution()
            kept = [student for student in students if student not in stale]
            results = chain(
                self._to_restore(gradebook, kept, advance),
                examine_all(self._examiner, stale, self.jobs),
            )
            for batch in _batches(results, advance):
                self._record(gradebook, batch, current)
            late.assign_penalties(gradebook, self.lesson, self.course.config)
        return list(stale)

    def _to_restore(
        self, gradebook: Gradebook, students: list[str], advance: Callable[[], None]
    ) -> Iterator[Result]:
        """Results that still hold, but whose `autograded/` notebook is gone."""
        for student in students:
            if autograded.notebook_path(self.course, self.lesson, student).exists():
                advance()
            elif result := store.result(gradebook, self.lesson, student):
                yield result

    def _record(self, gradebook: Gradebook, batch: list[Result], current: dict[str, str]) -> None:
        found = (store.result(gradebook, self.lesson, result.student) for result in batch)
        earlier = {result.student: result for result in found if result}
        batch = [_in_view_of(earlier.get(result.student), result) for result in batch]
        scores.write(gradebook, self.lesson, batch, earlier)
        stamped = [(r, "" if r.status == "failed" else current[r.student]) for r in batch]
        store.put(gradebook, self.lesson, stamped)
        # The commit comes last: until then, the next run still sees these as work to do.
        for result in batch:
            autograded.publish(self.course, self.master, result)
        gradebook.db.commit()

    def _folder(self, student: str) -> Path:
        return self.course.submitted(student, self.lesson)

    def _fingerprint(self, student: str) -> str:
        """The work's version, then a digest of all else that the result depends on."""
        folder = self._folder(student)
        # Of several notebooks, the newest counts.
        files = [(path.name, path.stat().st_mtime_ns) for path in submitted.work_files(folder)]
        rest = hashlib.sha256(self._rules + ascii(files).encode())
        return submitted.version(folder) + rest.hexdigest()[:32]


def _digest_of_rules(examiner: Examiner) -> bytes:
    facts = (examiner.master.notebook.json["cells"], examiner.secret, examiner.limits)
    digest = hashlib.sha256(ascii(facts).encode())
    for package in DECIDING_PACKAGES:
        for path in sorted((Path(nncourse.__file__).parent / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()


def _batches(results: Iterable[Result], advance: Callable[[], None]) -> Iterator[list[Result]]:
    batch, started = [], time.monotonic()
    for result in results:
        batch.append(result)
        advance()
        if len(batch) >= BATCH_SIZE or time.monotonic() - started > BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch


def _in_view_of(earlier: Result | None, result: Result) -> Result:
    """A resubmission that holds no work must not pass silently over one that did."""
    if earlier is None or earlier == result:
        return result
    if result.status in NO_WORK and earlier.answers:
        note = "The latest submission cannot be graded; the results are those of the one before."
        return replace(
            earlier,
            status=result.status,
            reason=result.reason,
            notes=[note],
            flags=["broken-resubmission"],
        )
    if result.status == "blank" and (earlier.answers or "blank-resubmission" in earlier.flags):
        note = "This blank notebook replaces a submission that had answers."
        return replace(
            result, notes=[note, *result.notes], flags=[*result.flags, "blank-resubmission"]
        )
    return result
