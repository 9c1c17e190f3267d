"""What is known of each filed submission. It is kept beside the files, in `.receipt.json`."""

import json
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


def everyone(course: Course) -> dict[str, Owner]:
    """Over all lessons. What an LMS says of a student goes before what a folder's name does."""
    found = [pair for lesson in course.lessons() for pair in owners(course, lesson).items()]
    return dict(sorted(found, key=lambda pair: pair[1].system != "folder"))


def has_lasting_id(owner: Owner | None) -> bool:
    """Moodle numbers its students anew for each assignment."""
    return owner is None or owner.system != "Moodle"


def student_called(course: Course, lesson: str, text: str) -> str | None:
    """The one student whom `text` means: by id, by the LMS's id, or by whole name."""
    if text in course.students(lesson):
        return text
    lasting = {s: owner for s, owner in everyone(course).items() if has_lasting_id(owner)}
    found = [
        student
        for student, owner in (owners(course, lesson) | lasting).items()
        if text in (student, owner.lms_id) or (text and text.casefold() == owner.name.casefold())
    ]
    if len(found) > 1:
        raise CourseError(f"{text!r} could be {' or '.join(found)}; give one of these ids.")
    return found[0] if found else None
