"""Draws efficiency against cores in SVG: a panel for each group, and a line for each runtime."""
import math
from xml.etree import ElementTree

from .chart import FASTER, GRID, INK, LEVEL, SLOWER, add, canvas

LEFT, TOP, WIDTH, HEIGHT, GAP, BOTTOM = 48, 92, 160, 180, 22, 44  # pixels
COLOURS = {"libgomp": LEVEL, "libomp": SLOWER, "libfj": FASTER}

Panel = dict[int, dict[str, float]]  # for each count of cores, each runtime's percentage


def y_of(percent: float) -> float:
    return round(TOP + HEIGHT * (1 - percent / 100), 1)


def draw_panel(svg: ElementTree.Element, left: int, name: str, panel: Panel) -> None:
    def x_of(cores: int) -> float:
        return round(left + WIDTH * math.log(cores / min(panel), max(panel) / min(panel)), 1)

    add(svg, "text", name, x=left + WIDTH / 2, y=TOP - 10, text_anchor="middle", font_weight="bold")
    for percent in range(0, 101, 25):
        add(svg, "line", x1=left, x2=left + WIDTH, y1=y_of(percent), y2=y_of(percent),
            stroke=GRID if percent else INK)
        if left == LEFT:
            add(svg, "text", f"{percent}%", x=left - 6, y=y_of(percent) + 4, text_anchor="end")
    for cores in panel:
        add(svg, "text", str(cores), x=x_of(cores), y=y_of(0) + 15, text_anchor="middle",
            font_size=9)
    add(svg, "text", "cores", x=left + WIDTH / 2, y=y_of(0) + 31, text_anchor="middle")
    for runtime, colour in COLOURS.items():
        points = [f"{x_of(cores)},{y_of(figures[runtime])}"
                  for cores, figures in panel.items() if runtime in figures]
        add(svg, "polyline", points=" ".join(points), fill="none", stroke=colour, stroke_width=2)


def draw(panels: dict[str, Panel], title: str) -> str:
    svg = canvas(max(LEFT + len(panels) * (WIDTH + GAP), 600), TOP + HEIGHT + BOTTOM)
    add(svg, "text", title, x=16, y=28, font_size=18)
    for index, (runtime, colour) in enumerate(COLOURS.items()):
        x = 16 + 100 * index
        add(svg, "line", x1=x, x2=x + 24, y1=48, y2=48, stroke=colour, stroke_width=3)
        add(svg, "text", runtime, x=x + 30, y=52, font_size=12)
    for index, (name, panel) in enumerate(panels.items()):
        draw_panel(svg, LEFT + index * (WIDTH + GAP), name, panel)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
