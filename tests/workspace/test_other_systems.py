"""The learner's commands under staged conditions of Windows and macOS."""

import errno
import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from nncourse.cells import lesson_path
from nncourse.cli import app

ROOT = Path(__file__).parents[2]
LESSON = "00_start_here"
NOT_LINUX = """
import os, socket, sys, sysconfig
import numpy, psutil
sysconfig.get_config_vars()  # read from a file that is named after the real platform
sys.platform = "darwin"
sys.modules.update(dict.fromkeys(["fcntl", "landlockpy", "pwd", "resource", "seccompy"]))
vars(os).pop("fork", None), vars(socket).pop("send_fds", None)
from nncourse.cli import app
app()
"""


def output_of(*arguments, encoding="utf-8"):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.check_output([sys.executable, *arguments], env=environment, encoding=encoding)


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    """On Windows, output to a pipe or a file is in the local code page."""
    start = ("-m", "nncourse", "start", tmp_path / "Zoë 学", "--no-launch")
    assert r"Zoë \u5b66" in output_of(*start, encoding="cp1252")


def test_progress_needs_nothing_of_linux_and_reads_windows_line_ends(tmp_path):
    mine = lesson_path(tmp_path, LESSON)
    mine.parent.mkdir()
    mine.write_bytes(lesson_path(ROOT / "solutions", LESSON).read_bytes().replace(b"\n", b"\r\n"))
    lines = output_of("-c", NOT_LINUX, "progress", tmp_path, encoding="cp1252").splitlines()
    assert "done" in next(line for line in lines if LESSON in line).split()


def test_a_notebook_that_another_program_holds_open_is_named_and_kept(tmp_path, monkeypatch):
    mine = lesson_path(tmp_path, LESSON)
    mine.parent.mkdir()
    mine.write_bytes(b"mine")
    replace = Path.replace

    def replace_as_on_windows(source, target):
        if target == mine:
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    result = CliRunner().invoke(app, ["update", LESSON, "--reset", "--dir", str(tmp_path)])
    assert (result.exit_code, result.output) == (1, f"Access is denied: {mine}.\n")
    assert [path.read_bytes() for path in mine.parent.iterdir()] == [b"mine"]
