"""Makes the pictures of these pages again: `python docs/how-it-works/make_pictures.py`."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

import wayout
from wayout import rules
from wayout.grid import access
from wayout.grid.cells import unpack_cells
from wayout.lab.canvas import COLOURS, Canvas
from wayout.lab.pictures import captioned
from wayout.lab.summary import caption
from wayout.lab.trace import Trace, TraceRecorder
from wayout.search.budget import Budget

HERE = Path(__file__).parent
POND = HERE.parent.parent / "examples/mazes/pond.txt"
SIDE = 640
GREY, BLUE, PURPLE = (150, 155, 165), COLOURS["frontier"], COLOURS["link"]


def search(grid: wayout.Grid, **options: Any) -> tuple[Canvas, str]:
    recorder = TraceRecorder()
    result = wayout.solve(grid, observers=[recorder], **options)
    return Canvas(recorder.trace, SIDE), caption(result)


def drawn(canvas: Canvas, words: str) -> Image.Image:
    return captioned(canvas.picture(), words, canvas.legend())


def dots(image: Image.Image, points: Any, radius: float, colour: tuple[int, ...]) -> None:
    draw = ImageDraw.Draw(image)
    for x, y in points:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)


def tiled(images: Sequence[Image.Image], across: int = 1, gap: int = 10) -> Image.Image:
    width, height = (max(image.size[axis] for image in images) + gap for axis in (0, 1))
    down = -(-len(images) // across)
    sheet = Image.new("RGB", (across * width - gap, down * height - gap), "white")
    for number, image in enumerate(images):
        sheet.paste(image, (number % across * width, number // across * height))
    return sheet


def on_the_pond(algorithm: str, **ends: Any) -> Callable[[], Image.Image]:
    return lambda: drawn(*search(wayout.load(POND), algorithm=algorithm, **ends))


def jps() -> Image.Image:
    walls = np.zeros((13, 32), bool)
    walls[3:, 9] = walls[:9, 20] = walls[8, 20:27] = True
    grid = wayout.Grid.from_walls(walls, moves=8, start=(10, 2), goals=[(2, 29)])
    recorder = TraceRecorder()
    result = wayout.solve(grid, algorithm="jps", observers=[recorder])
    canvas = Canvas(recorder.trace, SIDE)
    picture = canvas.picture()
    jump_points = np.argwhere(recorder.trace.expanded_at < result.expanded)
    dots(picture, canvas.points(jump_points), 4, BLUE)
    legend = canvas.legend() | {"jump point": BLUE}
    del legend["explored"]
    return tiled(
        [drawn(*search(grid, algorithm="astar")), captioned(picture, caption(result), legend)]
    )


def landmarks() -> Image.Image:
    grid = wayout.generate("backtracker", (21, 53), seed=2, loops=0.3)
    grid.start, grid.goals = (11, 17), [goal := (9, 41)]
    corners = [(1, 1), (1, 51), (19, 1), (19, 51)]
    tables = [wayout.distances(grid, corner) for corner in corners]
    canvas, words = search(
        grid,
        algorithm="astar",
        heuristic=lambda cell: max(abs(table[goal] - table[cell]) for table in tables),
    )
    picture = canvas.picture()
    dots(picture, canvas.points(corners), 7, PURPLE)
    words = words.replace(":", " with four landmarks:")
    guided = captioned(picture, words, canvas.legend() | {"landmark": PURPLE})
    canvas, words = search(grid, algorithm="astar")
    return tiled([drawn(canvas, words.replace(":", " with Manhattan distance:")), guided])


def hierarchies() -> Image.Image:
    """The index that `prepare` builds, and the part of it that lies above the two ends."""
    grid = wayout.generate("caves", (64, 128), seed=1)
    grid.prepare()
    method = access.index_of(grid).method_for(1, Budget())
    hierarchy, upward = method.hierarchy, method.hierarchy.upward
    cells = unpack_cells(method.subgoals.packed_cells)  # In order of rank.
    low = cells[: hierarchy.first_core // 2].sum(axis=1)
    ends = int(low.argmin()), int(low.argmax())
    start, goal = (tuple(cells[end].tolist()) for end in ends)
    result, plain = (wayout.solve(grid, start, goal, algorithm=name) for name in ("auto", "astar"))

    def above(*subgoals: int) -> Iterator[int]:
        waiting = list(subgoals)
        while waiting:
            yield (subgoal := waiting.pop())
            if subgoal < hierarchy.first_core:
                waiting += upward.heads[slice(*upward.first_arc[subgoal : subgoal + 2])].tolist()

    canvas = Canvas(Trace.of_path(grid, result.path), 768)
    picture = canvas.picture()
    dots(picture, canvas.points(cells), 1.5, GREY)
    dots(picture, canvas.points(cells[hierarchy.first_core :]), 2.5, PURPLE)
    dots(picture, canvas.points(cells[list(above(*ends))]), 4, BLUE)
    legend = canvas.legend() | {"corner": GREY, "core": PURPLE, "upwards from an end": BLUE}
    words = (
        f"Cost {result.cost}: {result.expanded} nodes reached, where A* expands {plain.expanded}"
    )
    return captioned(picture, words, legend)


def lacam() -> Image.Image:
    siding = wayout.Grid([[1, 1, 1, 1], [0, 1, 0, 0]])
    pairs = [((0, 0), (0, 3)), ((0, 3), (0, 0))]
    plan = wayout.solve_together(siding, pairs)
    canvas, font = Canvas(Trace(siding, None, ()), SIDE), ImageFont.load_default(16)
    frames = []
    for time, cells in enumerate(np.asarray(plan)):
        frame = canvas.picture()
        draw, points = ImageDraw.Draw(frame), canvas.points(cells).tolist()
        for point, name, colour in zip(points, "AB", (BLUE, COLOURS["path"]), strict=True):
            dots(frame, [point], 15, colour)
            draw.text(point, name, "white", font, anchor="mm")
        left, top = canvas.margin, canvas.margin
        draw.rectangle((left, top, left + canvas.size[0], top + canvas.size[1]), outline=GREY)
        draw.text((left, 0), f"time {time}", COLOURS["wall"], font)
        frames.append(frame)
    return tiled(frames, across=3, gap=0)


def automaton() -> Image.Image:
    """Two prefixes lead to the same state if the same endings make them valid."""
    policy = rules.Policy("1ab", length=3, rules=[rules.AtLeast(1, "1"), rules.MaxRepeat(1)])
    strings, marked = list(policy), policy.unrank(5)

    def state(prefix: str) -> frozenset[str]:
        return frozenset(text[len(prefix) :] for text in strings if text.startswith(prefix))

    prefixes = sorted({text[:length] for text in strings for length in range(4)})
    places = {}
    for length in range(4):
        level = dict.fromkeys(state(prefix) for prefix in prefixes if len(prefix) == length)
        places |= {key: (length, (len(level) - 1) / 2 - row) for row, key in enumerate(level)}
    arcs = {(state(prefix[:-1]), prefix[-1]): state(prefix) for prefix in prefixes[1:]}
    route = {(state(marked[:at]), marked[at]) for at in range(3)}
    symbols: dict[tuple[Any, Any], list[str]] = {}
    for (tail, symbol), head in arcs.items():
        symbols.setdefault((tail, head), []).append(symbol)

    figure = Figure((6.4, 3.4), dpi=100, layout="constrained")
    axes = figure.subplots()
    for (tail, head), letters in symbols.items():
        is_marked = any((tail, letter) in route for letter in letters)
        colour = np.divide(COLOURS["path"] if is_marked else GREY, 255)
        style = {"arrowstyle": "->", "color": colour, "lw": 1 + is_marked, "shrinkB": 14}
        axes.annotate("", places[head], places[tail], arrowprops=style, zorder=1)
        step = np.subtract(places[head], places[tail])
        x, y = places[tail] + 0.24 * step / np.hypot(step[0], 0.35 * step[1])
        box = {"fc": "white", "ec": "none", "pad": 0.5}
        axes.text(x, y, " ".join(letters), ha="center", va="center", bbox=box, family="monospace")
    for endings, (x, y) in places.items():
        axes.scatter(x, y, 620, color="#cfe8f7", edgecolors="#005aa0", zorder=4)
        axes.text(x, y, str(len(endings)), ha="center", va="center", weight="bold", zorder=5)
    axes.set_title(f'Each state shows its count of valid endings. In orange: "{marked}".', size=11)
    axes.margins(0.06, 0.1)
    axes.set_axis_off()
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return Image.open(file).convert("RGB")


PICTURES = {
    **{name: on_the_pond(name) for name in ("bfs", "dijkstra", "astar")},
    "dfs": on_the_pond("dfs", start=(8, 25), goal=(8, 9)),
    **{draw.__name__: draw for draw in (jps, landmarks, hierarchies, lacam, automaton)},
}


def main(folder: Path = HERE / "pictures") -> None:
    for name, draw in PICTURES.items():
        draw().save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
