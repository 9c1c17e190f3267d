"""What is known of each filed submission. It is kept beside the files, in `.receipt.json`."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from nncourse.errors import CourseError
from nncourse.files import write_atomically
from nncourse.grading.course import Course

RECEIPT_FILE = ".receipt.json"


@dataclass(frozen=True)
class Owner:
    """A student as a download names them."""

    system: str  # "Canvas", "Moodle", "Blackboard" or "folder"
    key: str  # what tells them from every other student of that system
    lms_id: str
    name: str


@dataclass(frozen=True)
class Receipt:
    owner: Owner
    digest: str = ""  # of the files
    sequence: int = 0  # grows with each submission, where the system gives such a number
    dated: tuple[float, ...] = ()  # otherwise the order: the newest file's time, then the archive's
    handed_in: str | None = None  # ISO 8601, UTC
    late: bool = False  # so marked by the system
    prefix: str = ""  # of a file's name, by which the system knows whose it is


def read(folder: Path) -> Receipt | None:
    path = folder / RECEIPT_FILE
    try:
        record = json.loads(path.read_bytes())
        record |= {"owner": Owner(**record["owner"]), "dated": tuple(record["dated"])}
        return Receipt(**record)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError):
        raise CourseError(f"{path} is damaged; delete it, and collect again.") from None


def write(folder: Path, receipt: Receipt) -> None:
    write_atomically(folder / RECEIPT_FILE, json.dumps(asdict(receipt), indent=1).encode())


def owners(course: Course, lesson: str) -> dict[str, Owner]:
    """By student id, for those whose work on this lesson came from a download."""
    found = {s: read(course.submitted(s, lesson)) for s in course.students(lesson)}
    return {student: receipt.owner for student, receipt in found.items() if receipt}


def regulars(course: Course, students: Iterable[str]) -> dict[str, Owner | None]:
    """Those whose id holds for every lesson. Moodle numbers its students anew each time."""
    known: dict[str, Owner] = {}
    for lesson in course.lessons():
        known |= owners(course, lesson)
    return {s: known.get(s) for s in students if s not in known or known[s].system != "Moodle"}
