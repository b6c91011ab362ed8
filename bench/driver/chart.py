"""Draws each kernel's ratio as a bar on a log scale, in SVG."""
import math
from collections.abc import Sequence
from xml.etree import ElementTree

from .measure import Result
from .report import split, times_text

ROW, LABEL, PLOT, VALUE, TOP = 15, 150, 230, 70, 84  # pixels
ROWS_A_COLUMN = 120
FASTER, SLOWER, LEVEL, INK, GRID = "#2166ac", "#d6402b", "#9a9a9a", "#222222", "#dddddd"
NOISE = 1.05

Group = dict[str, list[Result]]  # each kernel's results, by rising thread count


def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> None:
    names = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    ElementTree.SubElement(parent, tag, names).text = text


def canvas(width: int, height: int) -> ElementTree.Element:
    svg = ElementTree.Element("svg", {
        "xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}",
        "width": str(width), "height": str(height),
        "font-family": "sans-serif", "font-size": "11", "fill": INK})
    add(svg, "rect", width=width, height=height, fill="white")
    return svg


def fill_columns(groups: dict[str, Group]) -> list[dict[str, Group]]:
    """Deals whole groups into columns of about the same height."""
    total = sum(len(group) + 2 for group in groups.values())
    count = math.ceil(total / ROWS_A_COLUMN)
    columns: list[dict[str, Group]] = [{} for _ in range(count)]
    row = 0
    for name, group in groups.items():
        columns[int((row + len(group) / 2) * count / total)][name] = group
        row += len(group) + 2
    return [column for column in columns if column]


class Column:
    def __init__(self, svg: ElementTree.Element, left: int, powers: range) -> None:
        self.svg, self.left, self.powers = svg, left + LABEL, powers
        self.y = TOP

    def x(self, ratio: float) -> float:
        share = (math.log2(ratio) - self.powers[0]) / (len(self.powers) - 1)
        return round(self.left + PLOT * share, 1)

    def draw_group(self, name: str, group: Group) -> None:
        add(self.svg, "text", name, x=self.left - 8, y=self.y, text_anchor="end",
            font_weight="bold")
        for power in self.powers:
            x = self.x(2.0 ** power)
            add(self.svg, "line", x1=x, x2=x, y1=self.y + 4, y2=self.y + 4 + ROW * len(group),
                stroke=GRID if power else INK)
            if power % math.ceil(len(self.powers) / 9) == 0:
                add(self.svg, "text", str(2 ** power) if power >= 0 else f"1/{2 ** -power}",
                    x=x, y=self.y, text_anchor="middle", font_size=9)
        for kernel, results in group.items():
            self.y += ROW
            self.draw_kernel(kernel.partition("/")[2], results)
        self.y += 2 * ROW

    def draw_kernel(self, name: str, results: Sequence[Result]) -> None:
        add(self.svg, "text", name, x=self.left - 8, y=self.y, text_anchor="end")
        ratio = results[-1].ratio()
        if ratio:
            start, end = sorted([self.x(1), self.x(ratio)])
            add(self.svg, "rect", x=start, y=self.y - 9, width=round(end - start, 1), height=10,
                fill=FASTER if ratio > NOISE else SLOWER if ratio < 1 / NOISE else LEVEL)
        for fewer in filter(None, (result.ratio() for result in results[:-1])):
            add(self.svg, "circle", cx=self.x(fewer), cy=self.y - 4, r=2.5,
                fill="white", stroke=INK)
        add(self.svg, "text", "failed" if results[-1].is_wrong() else times_text(ratio),
            x=self.left + PLOT + VALUE - 20, y=self.y, text_anchor="end")


def draw(results: Sequence[Result]) -> str:
    columns = fill_columns({name: split(members, lambda r: r.kernel.name)
                            for name, members in split(results, lambda r: r.kernel.group).items()})
    logs = [-1, 2, *(math.log2(ratio) for result in results if (ratio := result.ratio()))]
    powers = range(math.floor(min(logs)), math.ceil(max(logs)) + 1)
    width = max(len(columns) * (LABEL + PLOT + VALUE), 600)
    height = TOP + ROW * max(sum(len(group) + 2 for group in c.values()) for c in columns)
    svg = canvas(width, height)
    *fewer, most = sorted({result.threads for result in results})
    legend = f"Log scale; right of 1, libfj is faster. Bars: a team of {most}."
    if fewer:
        legend += f" Dots: teams of {', '.join(map(str, fewer))}."
    add(svg, "text", "The faster peer's time over libfj's", x=16, y=28, font_size=18)
    add(svg, "text", legend, x=16, y=48, font_size=12)
    for index, groups in enumerate(columns):
        column = Column(svg, index * (LABEL + PLOT + VALUE), powers)
        for name, group in groups.items():
            column.draw_group(name, group)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
