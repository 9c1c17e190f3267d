"""Measurements of three species of penguin from the Palmer Archipelago, Antarctica."""

import csv
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

SPECIES = ("Adelie", "Chinstrap", "Gentoo")
COLUMNS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


@dataclass(frozen=True, eq=False)
class Penguins:
    """One entry a bird in each array."""

    bill_length: np.ndarray  # mm
    bill_depth: np.ndarray  # mm
    flipper_length: np.ndarray  # mm
    mass: np.ndarray  # g
    species: np.ndarray  # 0, 1 or 2: a position in species_names
    species_names: tuple[str, ...] = SPECIES


def penguins() -> Penguins:
    """The 342 birds, of the file's 344, that have all four measurements."""
    text = (files("nncourse.data") / "files" / "penguins.csv").read_text(encoding="utf-8")
    rows = [row for row in csv.DictReader(text.splitlines()) if _is_complete(row)]
    bill_length, bill_depth, flipper_length, mass = (
        np.array([float(row[column]) for row in rows]) for column in COLUMNS
    )
    species = np.array([SPECIES.index(row["species"]) for row in rows])
    return Penguins(bill_length, bill_depth, flipper_length, mass, species)


def _is_complete(row: dict[str, str]) -> bool:
    return all(row[column] != "NA" for column in COLUMNS)
