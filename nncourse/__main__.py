"""Makes `python -m nncourse` the same as the `nncourse` command."""

from nncourse.cli import app

if __name__ == "__main__":
    app(prog_name="nncourse")
