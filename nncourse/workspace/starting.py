"""`nncourse start`: copy the lessons to the learner's folder, and open JupyterLab there."""

import os
import sysconfig
from pathlib import Path

from nncourse.cells import read_lessons
from nncourse.files import visible_files, write_atomically

COURSE_MAP = "course_map.ipynb"
IGNORE_EVERYTHING = b"# Keeps your answers out of git. Delete this file to commit them.\n*\n"


def copy_lessons(released: Path, folder: Path) -> list[str]:
    """Copy what the folder lacks, and touch nothing that it has. Returns lines of report."""
    if not folder.exists():
        write_atomically(folder / ".gitignore", IGNORE_EVERYTHING)
    missing = [name for name in visible_files(released) if not (folder / name).exists()]
    for name in missing:
        write_atomically(folder / name, (released / name).read_bytes())
    lessons = read_lessons(released)
    copied = sum(name.stem in lessons for name in missing)
    report = [f"Your lessons are in {folder}" + (f" ({copied} copied)." if copied else ".")]
    corrected = [
        name
        for name, copy in read_lessons(folder).items()
        if name in lessons and copy.as_released not in ({}, lessons[name].as_released)
    ]
    if corrected:
        report.append(f"The course has corrected {', '.join(corrected)}: run `nncourse update`.")
    return report


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab until it is shut down."""
    # Kernels and terminals must use this environment, also when it was never activated.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    from jupyterlab.labapp import LabApp

    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{COURSE_MAP}",
        "--allow-root",  # in a container, root is often the only user
    ]
    if port is not None:
        options.append(f"--port={port}")
    if not browser:
        options.append("--no-browser")
    LabApp.launch_instance(options)
