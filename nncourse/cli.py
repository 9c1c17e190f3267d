"""The `nncourse` command. Each command imports what it needs when it runs, to start quickly."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nncourse.errors import CourseError

LEARNING = "Learning"
TEACHING = "Teaching (in the course folder)"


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
