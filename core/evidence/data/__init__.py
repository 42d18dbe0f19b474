"""The shipped CSV files. docs/library-files.md describes their columns."""

import csv
from itertools import compress
from pathlib import Path

SHIPPED = Path(__file__).parent


def read_grid(name: str, folder: Path) -> tuple[list[str], list[list[str]]]:
    """One file's header and rows."""
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        header, *rows = filter(None, csv.reader(file))
    for number, row in enumerate(rows, 2):
        if len(row) > len(header):
            raise ValueError(f"{name}, row {number}: it has more cells than there are columns.")
    return header, rows


def filled(header: list[str], row: list[str]) -> dict[str, str]:
    """The cells that are not empty."""
    return dict(compress(zip(header, row, strict=False), row))


def read_data(name: str, folder: Path = SHIPPED) -> list[dict[str, str]]:
    header, rows = read_grid(name, folder)
    return [filled(header, row) for row in rows]


def listed(cell: str | None) -> tuple[str, ...]:
    return tuple(cell.split(";")) if cell else ()
