"""A submission's `autograded/` folder: the released lesson, with answers and verdicts in it.

Formgrader and nbgrader's feedback show a notebook's Markdown and HTML unfiltered. So no output,
attachment or metadata of the student's is copied, and all their text is escaped here.
"""

import html
import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbgrader.utils import find_all_files

from nncourse.checking.display import message_html
from nncourse.files import write_atomically
from nncourse.grading.course import Course
from nncourse.grading.gradebook.register import KERNEL
from nncourse.grading.master import Master
from nncourse.grading.results import Mark, OwnCell, Result
from nncourse.grading.submitted import EXCHANGE_FILES
from nncourse.grading.written import to_html

Json = dict[str, Any]

_GREEN, _ORANGE, _GREY = "#009e73", "#d55e00", "#8a8a8a"
_HEADINGS = {
    "correct": ("Passed.", _GREEN),
    "wrong": ("Wrong.", _ORANGE),
    "error": ("Error.", _ORANGE),
    "not_attempted": ("Not attempted.", _GREY),
    "ungraded": ("Not graded.", _GREY),
}


def notebook_path(course: Course, lesson: str, student: str) -> Path:
    return course.autograded(student, lesson) / f"{lesson}.ipynb"


def publish(course: Course, master: Master, result: Result) -> None:
    """Leave the notebook, the lesson's support files and the exchange's two files, and no other."""
    path = notebook_path(course, master.name, result.student)
    source, submitted = course.source(master.name), course.submitted(result.student, master.name)
    copies = {
        path.parent / Path(name).relative_to(source): Path(name)
        for name in find_all_files(str(source), [*course.directory.ignore, "*.ipynb"])
        if Path(name).relative_to(source).as_posix() in master.release
    }
    for name in EXCHANGE_FILES:
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            copies[path.parent / name] = submitted / name
    for old in path.parent.glob("*"):
        if old.is_dir():
            shutil.rmtree(old)
        elif old != path:
            old.unlink()
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    write_atomically(path, json.dumps(_notebook(master, result)).encode())


def _notebook(master: Master, result: Result) -> Json:
    marks = {mark.cell: mark for mark in result.marks}
    own = defaultdict(list)
    for number, own_cell in enumerate(result.own_cells):
        own[own_cell.after].append(_own_cell(number, own_cell))
    cells = [_banner(result)] if result.reason or result.notes else []
    for cell in master.cells:
        metadata = cell["metadata"].get("nbgrader", {})
        name = metadata.get("grade_id", "")
        if metadata.get("solution"):
            cells += own.pop(None, [])
            cells += [_answer(cell, name, result), *own.pop(name, [])]
        elif name in marks and cell["cell_type"] == "code":
            cells.append(cell | {"outputs": _verdict(marks[name])})
        else:
            cells.append(cell)
    cells += [cell for left in own.values() for cell in left]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _answer(cell: Json, name: str, result: Result) -> Json:
    if name not in result.answers:
        return cell
    if cell["cell_type"] == "code":
        return cell | {"source": result.answers[name], "outputs": _text(result.outputs.get(name))}
    return cell | {"source": _block(to_html(result.answers[name], result.pictures.get(name, {})))}


def _own_cell(number: int, cell: OwnCell) -> Json:
    shared = {"id": f"nncourse-own-{number}", "cell_type": cell.cell_type, "metadata": {}}
    if cell.cell_type == "code":
        source = f"# Added by the student\n{cell.source}"
        return shared | {"source": source, "outputs": _text(cell.output), "execution_count": None}
    remark = f"<em>Added by the student</em>{to_html(cell.source, {})}"
    return shared | {"source": _block(_panel(remark, _GREY))}


def _banner(result: Result) -> Json:
    notes = "".join(f"<li>{html.escape(note)}</li>" for note in result.notes)
    heading = "Notes" if result.status == "graded" else result.status.capitalize()
    body = f"<strong>{heading}.</strong> {html.escape(result.reason)}"
    source = _block(_panel(f"{body}<ul>{notes}</ul>", _ORANGE if result.concerns else _GREY))
    return {"id": "nncourse-status", "cell_type": "markdown", "metadata": {}, "source": source}


def _verdict(mark: Mark) -> list[Json]:
    heading, colour = _HEADINGS[mark.status]
    if mark.mistake:
        heading = f"{heading.removesuffix('.')} ({mark.mistake})."
    body = message_html(mark.message, heading)
    if mark.typeset:
        body += f"<div>Read as: &ensp;${html.escape(mark.typeset)}$</div>"
    data = {"text/html": _panel(body, colour), "text/plain": f"{heading} {mark.message}"}
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data}, *_text(mark.printed)]
    if mark.credit == 0:  # to nbgrader, a cell without an error has passed
        outputs.append(
            {
                "output_type": "error",
                "ename": "NotPassed",
                "evalue": "",
                "traceback": ["No points."],
            }
        )
    return outputs


def _text(text: str | None) -> list[Json]:
    return [{"output_type": "stream", "name": "stdout", "text": text}] if text else []


def _panel(body: str, colour: str) -> str:
    style = f"border-left: 4px solid {colour}; background: {colour}14; padding: 6px 12px"
    return f'<div style="{style}">{body}</div>'


def _block(markup: str) -> str:
    """On one line in a `div`, HTML passes through Markdown without being parsed again."""
    return f"<div>{'&#10;'.join(markup.strip().splitlines())}</div>"
