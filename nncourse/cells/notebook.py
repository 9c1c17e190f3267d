"""A notebook file as a list of cells, each with its role in a lesson.

This reads the JSON itself. nbformat would reject or rewrite what students really hand in, such
as repeated ids and foreign metadata, and its validation costs more than grading does.
"""

import hashlib
import json
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from nncourse.errors import CourseError

MAX_MEGABYTES = 100
MAX_CELLS = 2000

OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich text document",
    b"<": "a web page",
}


class Unreadable(CourseError):
    """A file that holds no usable notebook. The message gives the cause."""


class Role(Enum):
    SETUP = auto()
    ANSWER = auto()
    CHECK = auto()
    TEST = auto()  # an instructor's own graded cell, such as a plain assert
    EXPLAIN = auto()
    FIGURE = auto()  # any other code: a figure, an experiment or an explorer
    TEXT = auto()
    OWN = auto()  # added by the learner; only comparison with the lesson can tell


@dataclass(frozen=True, eq=False)
class Cell:
    id: str
    kind: str
    source: str
    name: str  # nbgrader's grade_id
    role: Role
    points: float
    json: dict[str, Any]

    @property
    def digest(self) -> str:
        """A fingerprint of the text, which ignores the spacing that editors change."""
        return hashlib.sha256("".join(self.source.split()).encode()).hexdigest()[:10]


@dataclass(frozen=True, eq=False)
class Notebook:
    cells: tuple[Cell, ...]
    json: dict[str, Any]

    def having(self, *roles: Role) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @property
    def as_released(self) -> dict[str, str]:
        """Each cell's digest on release, by id: it tells a learner's edit from an older text."""
        digests = _section(_section(_section(self.json, "metadata"), "nncourse"), "released")
        return {cell_id: _text(digest) for cell_id, digest in digests.items()}


def read_notebook(path: Path) -> Notebook:
    """The notebook in a file, or `Unreadable` with the file's name and the cause."""
    try:
        return parse_notebook(_load_json(path))
    except Unreadable as cause:
        raise Unreadable(f"{path.name} {cause}.") from None
    except OSError as error:
        raise Unreadable(f"{path.name} cannot be read: {error.strerror}.") from None


def parse_notebook(content: Any) -> Notebook:
    if isinstance(content, dict) and "worksheets" in content:
        raise Unreadable("is in notebook format 3: open it in JupyterLab and save it again")
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise Unreadable("is JSON, but not a notebook")
    if len(content["cells"]) > MAX_CELLS:
        raise Unreadable(f"has more than the limit of {MAX_CELLS} cells")
    cells = (_parse_cell(cell) for cell in content["cells"] if isinstance(cell, dict))
    return Notebook(tuple(cells), content)


def _load_json(path: Path) -> Any:
    size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("is not an ordinary file")
    if size > MAX_MEGABYTES * 10**6:
        raise Unreadable(f"is larger than the limit of {MAX_MEGABYTES} MB: clear its outputs")
    data = path.read_bytes()
    try:
        return json.loads(data)  # given bytes, json handles byte-order marks and UTF-16
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(data, error)) from None


def _why_not_json(data: bytes, error: Exception) -> str:
    data = data.removeprefix(b"\xef\xbb\xbf").strip()
    if not data:
        return "is empty"
    for signature, description in OTHER_FORMATS.items():
        if data.startswith(signature):
            return f"is {description}, not a notebook"
    if isinstance(error, UnicodeDecodeError) and error.reason != "unexpected end of data":
        return "is not UTF-8 text, as a notebook must be"
    if not data.startswith(b"{"):
        return "is plain text or a script, not a notebook"
    if b"\n<<<<<<< " in data:
        return "holds an unresolved merge conflict"
    where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
    return f"is truncated or damaged: its JSON breaks off{where}"


def _parse_cell(cell: dict[str, Any]) -> Cell:
    metadata = _section(cell, "metadata")
    marks = _section(metadata, "nbgrader")
    kind, name, points = _text(cell.get("cell_type")), _text(marks.get("grade_id")), 0.0
    if isinstance(marks.get("points"), int | float):
        points = marks["points"]
    # Colab moves a cell's id into its metadata.
    cell_id = _text(cell.get("id") or metadata.get("id"))
    source = _text(cell.get("source")).replace("\r\n", "\n")
    return Cell(cell_id, kind, source, name, _role(kind, name, marks), points, cell)


def _role(kind: str, name: str, marks: dict[str, Any]) -> Role:
    if marks.get("solution"):
        return Role.ANSWER if kind == "code" else Role.EXPLAIN
    if kind != "code":
        return Role.TEXT
    if marks.get("grade"):
        return Role.CHECK if name.startswith("check-") else Role.TEST
    return Role.SETUP if marks.get("locked") else Role.FIGURE


def _section(parent: dict[str, Any], key: str) -> dict[str, Any]:
    section = parent.get(key)
    return section if isinstance(section, dict) else {}


def _text(value: Any) -> str:
    """Notebook text is a string or a list of lines. JSON lets it hold lone surrogates."""
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.encode(errors="replace").decode()
