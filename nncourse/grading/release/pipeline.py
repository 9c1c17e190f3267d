"""From a master to its release, in memory."""

import logging
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbconvert import NotebookExporter
from nbgrader import preprocessors as stock
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError
from traitlets.config import Config

from nncourse.cells import Notebook, read_notebook
from nncourse.errors import CourseError
from nncourse.grading.release import preprocessors as ours

PREPROCESSORS = [
    ours.RefuseLeaks,
    ours.ClearMetadata,
    stock.LockCells,
    ours.InsertStubs,
    ours.LetRunAllContinue,
    stock.ClearOutput,
    stock.ComputeChecksums,
    ours.KeepGradedCells,
    stock.ClearHiddenTests,
    stock.ClearMarkScheme,
    stock.ComputeChecksums,  # again, now that the hidden tests are gone
    ours.RecordDigests,
]


@dataclass(frozen=True)
class Generated:
    text: str
    notebook: nbformat.NotebookNode
    graded_cells: list[nbformat.NotebookNode]  # with stubs, and with the hidden tests still in


def generate(path: Path) -> Generated:
    """The release of the master at `path`. The same master always gives the same text."""
    master = read_notebook(path)
    exporter = NotebookExporter(
        config=Config({"Exporter": {"default_preprocessors": [], "optimistic_validation": True}}),
        log=logging.getLogger(__name__),
    )
    for preprocessor in PREPROCESSORS:
        exporter.register_preprocessor(preprocessor, enabled=True)
    try:
        text, resources = exporter.from_notebook_node(_validated(master))
    except (CourseError, RuntimeError, nbformat.ValidationError, SchemaMismatchError) as error:
        cause = str(error).strip().split("\n")[0].rstrip(".")
        raise CourseError(f"{path.name} cannot be released: {cause}.") from None
    return Generated(text, nbformat.reads(text, as_version=4), resources["graded_cells"])


def _validated(master: Notebook) -> nbformat.NotebookNode:
    ids = [cell.id for cell in master.cells]
    if "" in ids or len(set(ids)) < len(ids):
        # nbformat would invent random ones, and updates follow cells by id.
        raise CourseError("every cell needs an id of its own; saving it in JupyterLab adds them")
    nbformat.validate(master.json)
    node = nbformat.v4.to_notebook(master.json)
    for cell, read in zip(node.cells, master.cells, strict=True):
        cell.source = read.source  # with plain line ends
    MetadataValidator().validate_nb(node)
    return node
