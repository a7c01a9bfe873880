"""What a chart shows. How it looks is decided in static/charts.js."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from tilefall_kit.jsons import Json


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[str | float]
    y: Sequence[float | None]
    kind: Literal["line", "area", "dashed", "bars", "dots"] = "line"
    color: str | None = None  # a colour of console.css, such as "good"; or the next in turn
    low: Sequence[float | None] | None = None  # with `high`, a band around a line
    high: Sequence[float | None] | None = None
    labels: Sequence[str] | None = None  # shown on hover
    links: Sequence[str] | None = None  # followed on a click


@dataclass(frozen=True)
class Mark:
    """A labelled vertical line."""

    x: str | float
    label: str
    detail: str = ""


@dataclass(frozen=True)
class Chart:
    series: Sequence[Series]
    x_axis: Literal["days", "whole", "names", "percent"] = "days"
    y_axis: Literal["count", "percent", "dollars"] = "count"
    x_title: str = ""
    y_title: str = ""
    marks: Sequence[Mark] = ()
    stacked: bool = False

    def as_json(self) -> Json:
        return asdict(self)
