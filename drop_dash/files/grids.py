"""Finds the table in a grid of cells (CSV or a worksheet) and names its columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from drop_dash.files.sheet import Row
from drop_dash.model.problems import MALFORMED, Log, Place

Cells = tuple[Place, Sequence[Any]]
IsKnown = Callable[[str], bool]
SEARCHED_ROWS = 30


def table_in(grid: Iterator[Cells], is_known: IsKnown, log: Log) -> tuple[tuple[str, ...], Iterator[Row]]:
    grid = (row for row in grid if any(map(_is_filled, row[1])))
    top = list(islice(grid, SEARCHED_ROWS))
    if not top:
        return (), iter(())
    position = _header_position([cells for _, cells in top], is_known)
    if position is None:
        names = tuple(str(number) for number in range(1, len(top[0][1]) + 1))
        return names, _rows(chain(top, grid), names, log)
    place, header = top[position]
    if position:
        log.note(f"The header is at {place}; the {position} filled row(s) above it were taken as a title.")
    names = _column_names(header)
    return names, _rows(chain(top[position + 1 :], grid), names, log)


def known_names(cells: Sequence[Any], is_known: IsKnown) -> int:
    # Single letters head option columns, but are also what the rows of such a table hold.
    return len({cell for cell in cells if isinstance(cell, str) and len(cell.strip()) > 1 and is_known(cell)})


def _is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())


def _header_position(top: list[Sequence[Any]], is_known: IsKnown) -> int | None:
    """The row with the most usual column names, else the first full one. None if that is data."""
    known = [known_names(cells, is_known) for cells in top]
    if max(known) > 1:
        return known.index(max(known))
    filled = [sum(map(_is_filled, cells)) for cells in top]
    usual = Counter(filled).most_common(1)[0][0]
    position = next(index for index, count in enumerate(filled) if count >= usual - (usual > 3))
    if pandas_header := [at for at in range(position) if known[at] and len(top[at]) > 1 and not _is_filled(top[at][0])]:
        return pandas_header[0]  # an index without a name leaves the first cell empty
    is_data = not known[position] and any(str(cell).strip().isdigit() for cell in top[position])
    return None if is_data else position


def _column_names(header: Sequence[Any]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() if _is_filled(cell) else f"Unnamed: {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    while names and names[-1] == f"Unnamed: {len(names)}":
        names.pop()
    return tuple(names)


def _rows(grid: Iterator[Cells], names: tuple[str, ...], log: Log) -> Iterator[Row]:
    width = len(names)
    for place, cells in grid:
        if len(cells) < width or any(map(_is_filled, cells[width:])):
            detail = f"{len(cells)} cells where the header has {width}; is it cut short, or a quote missing?"
            log.report(MALFORMED, place, detail)
        elif tuple(cells[:width]) == names:
            log.report(MALFORMED, place, "it repeats the header")
        else:
            yield Row(place, dict(zip(names, cells, strict=False)))
