"""Puts one student's submission in its place, without losing what was there."""

import hashlib
import itertools
import os
import re
import shutil
import unicodedata
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from pathvalidate import is_valid_filename, sanitize_filename

from nncourse.files import visible_files
from nncourse.grading import times
from nncourse.grading.collect import receipts
from nncourse.grading.collect.receipts import RECEIPT_FILE, Owner, Receipt
from nncourse.grading.collect.systems import Claim
from nncourse.grading.course import Course
from nncourse.grading.submitted import EXCHANGE_FILES, TIMESTAMP_FILE, digest, work_files

BLACKBOARD_RECEIPT = ".blackboard.txt"  # hidden, or the grader would take it for work
EARLIER = "earlier-submissions"
NEW, REPLACED, UNCHANGED, OLDER = "new", "resubmitted", "unchanged", "older"


class Register:
    """Gives each owner a student id: the one they have, or one that nobody else has."""

    def __init__(self, course: Course, lesson: str) -> None:
        self.owners = receipts.owners(course, lesson)
        # A student whose name has changed keeps their id.
        lasting = {s: o for s, o in receipts.everyone(course).items() if o.system == "Canvas"}
        self._ids = {(o.system, o.key): s for s, o in [*lasting.items(), *self.owners.items()]}
        self._taken = {student.casefold(): student for student in course.students(lesson)}

    def student(self, owner: Owner) -> str:
        identity = (owner.system, owner.key)
        if identity not in self._ids:
            student = _natural_id(owner)
            if not self._is_free(student, owner):
                student = f"{student}-{_short_hash(ascii(identity))}"
            self._ids[identity] = self._taken[student.casefold()] = student
        self.owners.setdefault(self._ids[identity], owner)
        return self._ids[identity]

    def _is_free(self, student: str, owner: Owner) -> bool:
        """A username, or an id that the instructor typed, may join the folder of that name."""
        if self._taken.get(student.casefold(), student) != student:
            return False  # to macOS and Windows they would be one folder
        holder = self.owners.get(student)
        return holder is None or ("folder" in (owner.system, holder.system))


def stage(folder: Path, handed: list[Claim], unzipped: list[Claim], archive_time: float) -> Receipt:
    """Lay out one submission as the grader will read it: its files, and those out of its zips."""
    claims, first = handed + unzipped, handed[0]
    folder.mkdir()
    taken = {name.casefold() for name in EXCHANGE_FILES}  # a student must not date their own work
    newest = max(claim.entry.modified for claim in claims)
    numbers = sorted({claim.number for claim in claims})
    for claim in claims:
        path = folder / (BLACKBOARD_RECEIPT if claim.is_receipt else _free_name(claim.name, taken))
        shutil.copyfile(claim.entry.path, path)
        # Of two notebooks the grader takes the newer, and upload numbers tell that best.
        modified = newest + numbers.index(claim.number) if numbers[1:] else claim.entry.modified
        os.utime(path, (modified, modified))
    receipt = Receipt(
        first.owner,
        digest=digest(work_files(folder)),
        sequence=first.attempt or numbers[-1],
        dated=(max(claim.entry.modified for claim in handed), archive_time),
        handed_in=first.handed_in.isoformat() if first.handed_in else None,
        late=any(claim.late for claim in claims),
        prefix=first.prefix,
    )
    _record(folder, receipt)
    return receipt


def file(staged: Path, new: Receipt, place: Path, force: bool) -> tuple[str, Path]:
    """Move a staged submission to `place`, or beside it if it is older. Says which, and where."""
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        return NEW, staged.rename(place)
    shelf = shelf_of(place)
    current = receipts.read(place) or _receipt_for(place, new.owner)
    if _is_same(new, current):
        # A due date or the course's time zone may have been corrected since.
        differs = (new.late, new.handed_in) != (current.late, current.handed_in)
        if differs and new.owner.system == current.owner.system and new.dated >= current.dated:
            _record(place, new)
        return UNCHANGED, place
    kept = {path: receipts.read(path) for path in sorted(shelf.glob("*/"))}
    seen = next((path for path, old in kept.items() if old and _is_same(new, old)), None)
    if seen and not force:
        return OLDER, seen
    free = _next_on(shelf)
    if _is_older(new, current) and not force:
        return OLDER, staged.rename(free)
    if new.owner.system == "folder":  # sent by other means, it is still that student's in the LMS
        receipts.write(staged, replace(new, owner=current.owner, prefix=current.prefix))
    if not (place / RECEIPT_FILE).exists():
        receipts.write(place, current)
    place.rename(free)
    staged.rename(place)
    return REPLACED, free


def shelf_of(place: Path) -> Path:
    """Where the submissions that no longer count are kept, each in a numbered folder."""
    return place.parent / EARLIER / place.name


def restore(earlier: Path, place: Path) -> Path:
    """Let an earlier submission count again, with its own time. Returns where the other went."""
    free = _next_on(shelf_of(place))
    if place.exists():
        place.rename(free)
    earlier.rename(place)
    return free


def _next_on(shelf: Path) -> Path:
    shelf.mkdir(parents=True, exist_ok=True)
    return next(path for n in itertools.count(1) if not (path := shelf / str(n)).exists())


def _is_same(new: Receipt, old: Receipt) -> bool:
    renumbered = new.sequence and old.sequence and new.sequence != old.sequence
    return new.digest == old.digest and not renumbered


def _is_older(new: Receipt, old: Receipt) -> bool:
    numbered = new.sequence and old.sequence and new.owner.system == old.owner.system
    if numbered and new.sequence != old.sequence:
        return new.sequence < old.sequence
    return new.dated < old.dated


def _receipt_for(folder: Path, owner: Owner) -> Receipt:
    """For work that came through the exchange, or was put there by hand."""
    modified = [(folder / name).stat().st_mtime for name in visible_files(folder)]
    return Receipt(owner, digest(work_files(folder)), dated=(max(modified, default=0.0),))


def _record(folder: Path, receipt: Receipt) -> None:
    if receipt.handed_in:
        times.write_timestamp(folder / TIMESTAMP_FILE, datetime.fromisoformat(receipt.handed_in))
    receipts.write(folder, receipt)


def _free_name(name: str, taken: set[str]) -> str:
    """A name that every system allows, that is not hidden, and that no other file here has."""
    whole = Path(sanitize_filename(name, "_", max_len=4000).lstrip("._ ") or "file")
    stem, suffix = whole.stem[:50], whole.suffix[:10]
    names = (f"{stem} ({number}){suffix}" for number in itertools.count(2))
    free = next(n for n in itertools.chain([stem + suffix], names) if n.casefold() not in taken)
    taken.add(free.casefold())
    return free


def _natural_id(owner: Owner) -> str:
    """Readable, safe in a path, a pattern or a URL, and the same in every lesson."""
    if owner.system in ("Canvas", "Moodle"):
        return f"{_slug(owner.name) or 'student'}-{owner.lms_id[:40]}"
    is_plain = re.fullmatch(r"[A-Za-z0-9][\w.@-]{0,60}", owner.lms_id, re.ASCII)
    if is_plain and is_valid_filename(owner.lms_id) and owner.key == owner.lms_id:
        return owner.lms_id
    return f"{_slug(owner.lms_id) or 'student'}-{_short_hash(owner.key)}"


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:40].rstrip("-")


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
