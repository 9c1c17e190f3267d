"""Files that hold someone's work: listing them, and writing them without risk."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever interrupts this, `path` holds either its old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex}")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def visible_files(folder: Path) -> list[Path]:
    """The files under a folder, relative to it, without hidden ones such as checkpoints."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(n for n in names if not any(part.startswith((".", "__")) for part in n.parts))
