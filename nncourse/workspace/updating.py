"""`nncourse update`: bring the learner's copies up to date, keeping a backup of each."""

import itertools
import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from nncourse.cells import (
    Notebook,
    Role,
    Unreadable,
    identify,
    lesson_named,
    read_lessons,
    read_notebook,
)
from nncourse.errors import CourseError
from nncourse.files import visible_files, write_atomically
from nncourse.workspace.merging import merge

BACKUPS = "backups"


def update(released: Path, folder: Path, lesson: str | None, reset: bool) -> Iterator[str]:
    """Update one lesson, or all, with a line of report for each file that changes."""
    if reset and lesson is None:
        raise CourseError("Name the lesson to start afresh, as in `nncourse update 02 --reset`.")
    lessons = read_lessons(released)
    names = visible_files(released)
    if lesson is not None:
        chosen = lesson_named(lesson, lessons)
        names = [name for name in names if name.parts[0] == chosen]
    refusals, changed = [], False
    for name in names:
        try:
            outcome = _update_file(released / name, folder, name, reset, lessons)
        except Unreadable as cause:
            refusals.append(f"{cause} It was left as it is; `--reset` starts a lesson afresh.")
            continue
        if outcome:
            changed = True
            yield f"{name.name}: {outcome}"
    if changed:
        yield "If one of these is open in JupyterLab, choose File > Reload Notebook from Disk."
    if refusals:
        raise CourseError("\n".join(refusals))
    if not changed:
        yield "Already up to date."


def _update_file(
    source: Path, folder: Path, name: Path, reset: bool, lessons: dict[str, Notebook]
) -> str | None:
    target, data = folder / name, source.read_bytes()
    if not target.exists():
        write_atomically(target, data)
        return "copied."
    if target.read_bytes() == data:
        return None
    outcome = "started afresh" if reset else "replaced"
    if source.suffix == ".ipynb" and not reset:
        copy, lesson = read_notebook(target), read_notebook(source)
        if (found := identify(copy, lessons)) not in (None, source.stem):
            raise Unreadable(f"{target.name} holds another lesson, {found}.")
        if _is_current(copy, lesson):
            return None
        merged = merge(copy, lesson)
        data = (json.dumps(merged.json, indent=1) + "\n").encode()
        outcome = f"updated (answers kept: {merged.answers}; own cells: {merged.own_cells})"
    backup = _back_up(target, folder / BACKUPS)
    write_atomically(target.resolve(), data)
    return f"{outcome}. The old file is {backup.relative_to(folder)}."


def _is_current(copy: Notebook, lesson: Notebook) -> bool:
    """It is of this release, has lost no cell, and its locked cells are as they were."""

    def essentials(notebook: Notebook) -> set[tuple[object, ...]]:
        locked = notebook.having(Role.SETUP, Role.CHECK, Role.TEST)
        return {
            (cell.id, cell.name, cell.role, cell.points, cell in locked and cell.digest)
            for cell in notebook.cells
        }

    return copy.as_released == lesson.as_released and essentials(lesson) <= essentials(copy)


def _back_up(path: Path, folder: Path) -> Path:
    stem = f"{path.stem}.{datetime.now():%Y-%m-%d-%H%M}"
    names = (folder / f"{stem}-{number}{path.suffix}" for number in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    write_atomically(backup, path.read_bytes())
    return backup
