"""Converts Tk canvas items to the engine's primitives. On a canvas, y points down."""

import math
from itertools import pairwise
from typing import Any

from .protocol import to_json

Point = tuple[float, float]

# On Windows and Linux, a point is 4/3 of a pixel.
PIXELS_PER_POINT = 4 / 3
# Replaces an image, which the grader cannot analyze.
IMAGE_PLACEHOLDER = "▣"


class Canvas:
    def __init__(self, widget: Any) -> None:
        self.widget = widget
        self.tk = widget.tk
        self.item_cache: dict[str, list[str]] = {}
        self.color_cache: dict[str, str] = {}

    def list_items(self) -> list[str]:
        """Returns the Tcl description of each item."""
        listed = self.tk.call("headless::list_items", self.widget)
        return [str(item) for item in self.tk.splitlist(listed)]

    def convert_items(self, items: list[str]) -> list[list[str]]:
        """Items that were present at the last capture come from the cache."""
        self.item_cache = {
            item: self.item_cache[item] if item in self.item_cache else self.convert_item(item)
            for item in items
        }
        return list(self.item_cache.values())

    def convert_item(self, item: str) -> list[str]:
        _, kind, coordinates, *options = self.tk.splitlist(item)
        numbers = [float(number) for number in coordinates.split()]
        points = [(x, 0.0 - y) for x, y in zip(numbers[::2], numbers[1::2])]
        if not points or not all(map(math.isfinite, numbers)):
            return []
        if kind == "text":
            return self.convert_text(points[0], *options)
        if kind == "image":
            return self.convert_image(points[0], *options)
        if kind == "line":
            return self.encode_lines(points, *options)
        fill, width, outline, *angles = options
        if kind == "rectangle":
            (left, top), (right, bottom) = points
            points = [(left, top), (right, top), (right, bottom), (left, bottom)]
        elif kind != "polygon":
            points = sample_arc(points, *map(float, angles))
        edge = points if kind == "arc" else [*points, points[0]]
        # Turtle collapses an unused polygon to three equal points.
        if len(set(points)) == 1:
            return []
        return self.encode_fill(points, fill) + self.encode_lines(edge, outline, width)

    def to_hex_color(self, name: str) -> str:
        if name not in self.color_cache:
            red, green, blue = (channel >> 8 for channel in self.widget.winfo_rgb(name))
            self.color_cache[name] = f"#{red:02x}{green:02x}{blue:02x}"
        return self.color_cache[name]

    def encode_lines(self, points: list[Point], color: str, width: str) -> list[str]:
        if not color:
            return []
        pixels = max(1.0, self.widget.winfo_fpixels(width))
        style = f'"width":{pixels},"color":"{self.to_hex_color(color)}"'
        return [
            f'{{"Line":{{"from":[{x1},{y1}],"to":[{x2},{y2}],{style}}}}}'
            for (x1, y1), (x2, y2) in pairwise(points)
        ]

    def encode_fill(self, corners: list[Point], color: str) -> list[str]:
        if not color:
            return []
        return [to_json({"Fill": {"corners": corners, "color": self.to_hex_color(color)}})]

    def convert_text(
        self, position: Point, color: str, content: str, anchor: str, font: str
    ) -> list[str]:
        if not color or not content:
            return []
        size = self.get_font_size(font)
        anchor = anchor.replace("center", "")
        align = 0.0 if "w" in anchor else 1.0 if "e" in anchor else 0.5
        vertical_align = 0.0 if "s" in anchor else 1.0 if "n" in anchor else 0.5
        height = 1.15 * size * (1 + content.count("\n"))
        # Turtle writes one pixel to the left of where it stands.
        position = (position[0] + 1, position[1] - vertical_align * height)
        return [
            encode_text(content, position, align, size, self.to_hex_color(color), "bold" in font)
        ]

    def get_font_size(self, font: str) -> float:
        """Returns the requested size in pixels. The rendered size depends on the fonts."""
        if font in self.tk.splitlist(self.tk.call("font", "names")):
            font = str(self.tk.call("font", "configure", font, "-size"))
        parts = self.tk.splitlist(font)
        sizes = [int(channel) for channel in parts if channel.lstrip("-").isdecimal()]
        size = sizes[0] if sizes and sizes[0] else 10
        return -size if size < 0 else size * PIXELS_PER_POINT

    def convert_image(self, position: Point, name: str) -> list[str]:
        # Turtle's blank shape is an image of one pixel.
        if name not in self.widget.image_names():
            return []
        if int(self.tk.call("image", "width", name)) < 2:
            return []
        return [
            encode_text(
                IMAGE_PLACEHOLDER,
                (position[0], position[1] - 23),
                0.5,
                40,
                "#808080",
                False,
            )
        ]


def encode_text(
    content: str, position: Point, align: float, size: float, color: str, is_bold: bool
) -> str:
    layout = {"position": position, "align": align, "size": size, "max_width": None}
    style = {"content": content[:1000], "color": color, "is_bold": is_bold}
    return to_json({"Text": layout | style})


def sample_arc(box: list[Point], start: float = 0, extent: float = 360) -> list[Point]:
    (left, top), (right, bottom) = box
    x, y = (left + right) / 2, (top + bottom) / 2
    angles = [math.radians(start + extent * step / 36) for step in range(37)]
    return [(x + (right - x) * math.cos(a), y + (top - y) * math.sin(a)) for a in angles]
