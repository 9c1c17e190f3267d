"""How Canvas, Moodle and Blackboard name the files in a download. Sources: docs/teaching.md."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from itertools import takewhile

from nncourse.cells.submission import is_notebook
from nncourse.grading import times
from nncourse.grading.collect.archive import Entry, is_zip
from nncourse.grading.collect.receipts import Owner

# Hours ahead of UTC, for the zones that Blackboard's receipts most often name.
_OFFSETS = {"UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "AEST": 10, "AEDT": 11}
_OFFSETS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


@dataclass(frozen=True)
class Claim:
    """One file of a download, and whose it is."""

    entry: Entry
    owner: Owner
    name: str  # as the student named it
    attempt: int = 0  # the same for the files of one submission
    number: int = 0  # larger for a later upload
    handed_in: datetime | None = None
    late: bool = False
    prefix: str = ""
    is_receipt: bool = False  # Blackboard's record of the attempt


Matches = list[tuple[Entry, re.Match[str]]]


def canvas(matches: Matches, zone: times.Zone) -> list[Claim]:
    claims = []
    for entry, found in matches:
        user = found["user"] or found["anonymous"]
        claims.append(
            Claim(
                entry,
                Owner("Canvas", user, user, found["name"] or ""),
                name=_own_name(entry, found),
                number=int(found["number"] or 0),
                late=bool(found["late"] or found["late_anonymous"]),
                prefix=found.string[: found.start("file")],
            )
        )
    # Names such as hw_2_1_ann.ipynb and ann/hw_2_1_final.ipynb fit the pattern too.
    folders = [entry.parts[: entry.parts.index(found.string)] for entry, found in matches]
    users = [claim.owner.key for claim in claims]
    one_user_a_folder = 1 < len(set(folders)) == len(set(zip(folders, users, strict=True)))
    uploads = len({claim.number for claim in claims})
    one_number = len(set(users)) == 1 and uploads < len({found.string for _, found in matches})
    return [] if one_user_a_folder or one_number else claims


def moodle(matches: Matches, zone: times.Zone) -> list[Claim]:
    return [
        Claim(
            entry,
            Owner("Moodle", found["user"], found["user"], found["name"]),
            name=_own_name(entry, found),
            prefix=f"{found['name']}_{found['user']}_assignsubmission_file_",
        )
        for entry, found in matches
    ]


def blackboard(matches: Matches, zone: times.Zone) -> list[Claim]:
    receipts = {
        found["stem"] + found["time"]: _head(entry) for entry, found in matches if found["receipt"]
    }
    owners = _blackboard_owners(matches)
    claims = []
    for entry, found in matches:
        try:
            clock = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        receipt = receipts.get(found["stem"] + found["time"], [])
        claims.append(
            Claim(
                entry,
                owners[found["stem"]],
                name=_own_name(entry, found),
                is_receipt=bool(found["receipt"]),
                attempt=int(found["time"].replace("-", "")),
                handed_in=_in_utc(clock, "".join(receipt[2:3]), zone),
            )
        )
    return claims


SYSTEMS: dict[str, Callable[[Matches, times.Zone], list[Claim]]] = {
    r"(?P<stem>.+?_.+?)_attempt_(?P<time>2\d{3}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt)|_(?P<file>.+))": blackboard,
    r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?": moodle,
    r"(?:(?P<late_anonymous>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^ ]*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*))"
    r"_(?:(?P<number>[1-9]\d{0,18})_|(?=(?:text|link)\.html$))(?P<file>.+)": canvas,
}


def recognise(entries: list[Entry], zone: times.Zone) -> list[Claim]:
    """The files that an LMS has named, or none if this is not an LMS's download.

    One system and one depth hold for the whole download, the outermost that fits. So what a
    student calls a file, or packs into a zip, cannot make it someone else's.
    """
    for depth in range(max((len(entry.parts) for entry in entries), default=0)):
        level = [entry for entry in entries if len(entry.parts) > depth]
        fits = [
            read([(e, m) for e in level if (m := re.fullmatch(pattern, e.parts[depth]))], zone)
            for pattern, read in SYSTEMS.items()
        ]
        fits = [found if _one_name_each(found) else [] for found in fits]
        claims = max(fits, key=lambda found: len({claim.entry.parts[depth] for claim in found}))
        claimed = {claim.entry for claim in claims}
        others = [e for e in entries if e not in claimed and holds_work(e)]
        named = {entry.parts[: depth + 1] for entry in claimed}
        folders = {parts[:-1] for parts in named}
        if (
            named
            and len(named) >= len({entry.parts[: depth + 1] for entry in others})
            and all(entry.parts[:depth] in folders or len(entry.parts) <= depth for entry in others)
        ):
            return claims
    return []


def holds_work(entry: Entry) -> bool:
    return is_notebook(entry.parts[-1]) or is_zip(entry.parts[-1])


def _one_name_each(claims: list[Claim]) -> bool:
    """If ann_2027_10_x and bob_2027_10_x share a number, that number is nobody's id."""
    return len({c.owner.key for c in claims}) == len({(c.owner.key, c.owner.name) for c in claims})


def _own_name(entry: Entry, found: re.Match[str]) -> str:
    return found["file"] if found["file"] and found.string == entry.parts[-1] else entry.parts[-1]


def _head(receipt: Entry) -> list[str]:
    """The lines that Blackboard itself wrote: name, assignment and date. The student's follow."""
    with receipt.path.open(encoding="utf-8-sig", errors="replace") as file:
        return [line.strip() for line in file.read(2000).splitlines() if line.strip()][:3]


def _blackboard_owners(matches: Matches) -> dict[str, Owner]:
    """By "<assignment>_<username>". Either may hold underscores; the receipt says which."""
    owners, titles = {}, set()
    for entry, found in matches:
        line = "".join(_head(entry)[:1]) if found["receipt"] else ""
        named = re.fullmatch(r"[^:：]*[:：]\s*(.*?)\s*\(([^()]+)\)", line)
        if named and found["stem"].endswith(f"_{named[2]}"):
            owners[found["stem"]] = Owner("Blackboard", named[2], named[2], named[1])
            titles.add(found["stem"].removesuffix(named[2]))
    stems = {found["stem"] for _, found in matches}
    columns = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    shared = "".join(f"{words[0]}_" for words in takewhile(lambda w: len(set(w)) == 1, columns))
    for stem in stems - owners.keys():
        title = max((title for title in titles if stem.startswith(title)), key=len, default="")
        is_sure = title or stem.count("_") == 1
        username = stem.removeprefix(title or shared) if is_sure or len(stems) > 1 else stem
        owners[stem] = Owner("Blackboard", username if is_sure else stem, username, "")
    return owners


def _in_utc(clock: datetime, date_line: str, zone: times.Zone) -> datetime | None:
    """The file's name gives the time on the server's clock, and the receipt that clock's zone."""
    named = re.search(r" (?![AP]M$)([A-Z]{3,5})$", date_line)
    for fold in (0, 1):
        local = clock.replace(tzinfo=zone, fold=fold)
        if not named or named[1] == local.astimezone(zone).tzname():
            return times.in_utc(local, zone)
    if named and named[1] in _OFFSETS:
        return times.in_utc(clock, timezone(timedelta(hours=_OFFSETS[named[1]])))
    return times.in_utc(clock, zone) if zone else None
