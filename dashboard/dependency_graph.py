"""Lays out the boxes and arrows of a project's dependency graph, from left to right."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

BOX_WIDTH, BOX_HEIGHT, GAP, ROW_GAP, LANE_HEIGHT, MARGIN = 184, 52, 44, 12, 4, 16
MOST_LANES = 2000  # past that, long arrows run behind the boxes
SWEEPS = 4

Edge = tuple[str, str]


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    corners: dict[str, tuple[int, int]]
    paths: dict[Edge, str]


def draw(nodes: Sequence[str], edges: Sequence[Edge]) -> Picture:
    """Lay out the graph. An edge runs from a prerequisite to its dependant, in a lane through columns that it skips."""
    column: dict[Hashable, int] = dict(_columns(nodes, edges).items())
    has_lanes = sum(column[end] - column[start] - 1 for start, end in edges) <= MOST_LANES
    routes: dict[Edge, list[Hashable]] = {}
    for start, end in edges:
        lanes = {(start, end, at): at for at in range(column[start] + 1, column[end]) if has_lanes}
        column.update(lanes.items())
        routes[start, end] = [start, *lanes, end]

    tops, height = _tops(_untangled(column, list(routes.values())))
    lefts = {item: MARGIN + at * (BOX_WIDTH + GAP) for item, at in column.items()}

    def path(route: list[Hashable]) -> str:
        points = [(lefts[item], tops[item] + _height(item) // 2) for item in route]
        curves = (
            f"C{x + BOX_WIDTH + GAP // 2} {y} {next_x - GAP // 2} {next_y} {next_x - 2} {next_y}"
            for (x, y), (next_x, next_y) in pairwise(points)
        )
        return f"M{points[0][0] + BOX_WIDTH} {points[0][1]}" + f"h{BOX_WIDTH + 2}".join(curves)

    width = max(lefts.values(), default=0) + BOX_WIDTH + MARGIN
    corners = {node: (lefts[node], tops[node]) for node in nodes}
    return Picture(width, height, corners, {edge: path(route) for edge, route in routes.items()})


def _columns(nodes: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    earlier: dict[str, list[str]] = {node: [] for node in nodes}
    for start, end in edges:
        earlier[end].append(start)
    column = dict.fromkeys(nodes, 0)
    for node in TopologicalSorter(earlier).static_order():
        column[node] = max((column[other] + 1 for other in earlier[node]), default=0)
    return column


def _untangled(column: dict[Hashable, int], routes: list[list[Hashable]]) -> list[list[Hashable]]:
    """Order each column by the mean position of its items' neighbours, in several sweeps, so that few arrows cross."""
    columns: list[list[Hashable]] = [[] for _ in range(max(column.values(), default=0) + 1)]
    for item, at in column.items():
        columns[at].append(item)
    before, after = defaultdict(list), defaultdict(list)
    for left, right in (step for route in routes for step in pairwise(route)):
        before[right].append(left)
        after[left].append(right)
    place = {item: float(row) for items in columns for row, item in enumerate(items)}
    for sweep in range(SWEEPS):
        neighbours, order = (before, columns) if sweep % 2 else (after, columns[::-1])
        for items in order:
            wanted = {item: fmean(place[other] for other in neighbours[item] or [item]) for item in items}
            items.sort(key=wanted.__getitem__)
            place |= {item: row for row, item in enumerate(items)}
    return columns


def _tops(columns: list[list[Hashable]]) -> tuple[dict[Hashable, int], int]:
    tops, tallest = {}, 0
    for items in columns:
        top = MARGIN
        for item in items:
            tops[item] = top
            top += _height(item) + ROW_GAP
        tallest = max(tallest, top - ROW_GAP)
    return tops, tallest + MARGIN


def _height(item: Hashable) -> int:
    return BOX_HEIGHT if isinstance(item, str) else LANE_HEIGHT
