"""The `nncourse` command. Each command imports what it needs when it runs, to start quickly."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nncourse.errors import CourseError

LEARNING = "Learning"
TEACHING = "Teaching (in the course folder)"
FOLDER_HELP = "Your folder of lessons. By default, the one you are in, or else my-course."


class Commands(TyperGroup):
    """Reports what the user can put right as one sentence, with no traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except CourseError as error:
            typer.echo(str(error), err=True)
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            typer.echo(f"{error.strerror or error}{where}.", err=True)
        raise typer.Exit(1)


app = typer.Typer(
    cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


@app.callback()
def main() -> None:
    """Learn neural networks by building them, in JupyterLab."""


@app.command(rich_help_panel=LEARNING)
def start(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=FOLDER_HELP)] = None,
    launch: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
    browser: Annotated[bool, typer.Option(help="Open JupyterLab's page in a browser.")] = True,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="JupyterLab's port.")] = None,
) -> None:
    """Copy the lessons to your own folder, never over your work, and open JupyterLab."""
    from nncourse.workspace import folders, starting

    released = folders.released_folder()
    folder = folders.work_folder(folder, released)
    for line in starting.copy_lessons(released, folder):
        typer.echo(line)
    if launch:
        starting.open_lab(folder, port, browser)


@app.command(rich_help_panel=LEARNING)
def progress(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=FOLDER_HELP)] = None,
) -> None:
    """Check your saved answers, and list the exercises done and left."""
    from nncourse.workspace import folders
    from nncourse.workspace.progress import measure, show

    released = folders.released_folder()
    show(measure(released, folders.started_folder(folder, released)))


@app.command(rich_help_panel=LEARNING)
def update(
    lesson: Annotated[
        str | None, typer.Argument(help="A name or number. By default, every lesson.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Start the lesson afresh.")] = False,
    folder: Annotated[Path | None, typer.Option("--dir", metavar="DIR", help=FOLDER_HELP)] = None,
) -> None:
    """Carry your answers and cells into the corrected lessons, and keep a backup."""
    from nncourse.workspace import folders, updating

    released = folders.released_folder()
    for line in updating.update(released, folders.started_folder(folder, released), lesson, reset):
        typer.echo(line)


@app.command(rich_help_panel=TEACHING)
def release(
    lessons: Annotated[
        list[str] | None, typer.Argument(help="Names or numbers. By default, every lesson.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if notebooks/ is stale.")
    ] = False,
) -> None:
    """Generate notebooks/ from solutions/, and register the lessons in the gradebook."""
    from nncourse.grading.release import check_release, release

    for line in (check_release if check else release)(Path.cwd(), lessons or ()):
        typer.echo(line)


@app.command(rich_help_panel=TEACHING)
def grade(
    lesson: Annotated[str, typer.Argument(help="The lesson's name or number.")],
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. May be repeated.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Grade again what has not changed, too.")
    ] = False,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Run students' code with your own rights.")
    ] = False,
) -> None:
    """Grade submitted/*/LESSON into gradebook.db and autograded/, on all cores."""
    from nncourse.grading import command
    from nncourse.grading.course import Course

    command.grade(Course.open(), lesson, student or (), force, unconfined)
