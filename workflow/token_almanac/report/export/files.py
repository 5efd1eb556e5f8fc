"""Turn a rendered figure or a table into the contents of a file, and write a figure's caption."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from token_almanac.report.export import latex, latex_text, markdown
from token_almanac.report.export.figure import PICTURE_FORMATS, BrowserPage, RenderedFigure
from token_almanac.report.export.grid import Grid

TABLE_FORMATS = ("md", "tex")
FORMATS = (*PICTURE_FORMATS, *TABLE_FORMATS, "csv", "json")
# A cell of a figure's table that holds a number such as "≈$1.20", a sign for no value, or nothing.
_NUMERIC_CELL = re.compile(r"[≈$+−-]*\d|[–✕]|$")


def formats_of(figure: RenderedFigure) -> list[str]:
    """List the formats in which a figure can be written."""
    return [
        *PICTURE_FORMATS,
        *(TABLE_FORMATS if figure["table"] else ()),
        *(["csv"] if figure["csv"] else []),
        *(["json"] if figure["csv"] or figure["isPlot"] else []),
    ]


def figure_file(
    page: BrowserPage, figure: RenderedFigure, file_format: str, *, notes: bool
) -> bytes:
    """Write a figure in one of its `formats_of`. A table gets small print if `notes` is set."""
    if file_format in PICTURE_FORMATS:
        return page.convert(figure["svg"], file_format)
    if file_format == "csv":
        return figure["csv"].encode()
    if file_format == "json":
        content = plotly_json(figure, page.run_id) if figure["isPlot"] else _records(figure)
        return f"{json.dumps(content, indent=1)}\n".encode()

    table = figure["table"]
    assert table is not None
    numeric = [
        column > 0 and all(_NUMERIC_CELL.match(row[column]) for row in table["rows"])
        for column in range(len(table["header"]))
    ]
    small_print = [figure["showing"], figure["amounts"], *figure["warnings"], *figure["key"]]
    return table_file(
        Grid(table["header"], table["rows"], numeric),
        file_format,
        origin=f"Token Almanac, run {page.run_id}, {figure['id']}",
        remarks=[" ".join(line.split()) for line in small_print if notes and line],
        bold={(row, column) for row, column in table["bold"]},
    )


def table_file(
    grid: Grid,
    file_format: str,
    *,
    origin: str,
    remarks: Sequence[str],
    bold: Collection[tuple[int, int]] = (),
) -> bytes:
    """Write a table as Markdown or LaTeX, with its source and the remarks below it."""
    if file_format == "md":
        lines = [markdown.escape(line) for line in (*remarks, f"Source: {origin}")]
        return "\n".join([markdown.table(grid, bold), *(f"{line}\n" for line in lines)]).encode()
    below = "".join(
        f"\n{{\\footnotesize\\raggedright {latex_text.escape(line)}\\par}}\n" for line in remarks
    )
    table = latex.table(grid, below and f"\n\\smallskip{below}", bold)
    return f"% {origin}. Needs \\usepackage{{booktabs}}.\n{table}".encode()


def caption(figure: RenderedFigure, run_id: str, file_format: str) -> str:
    """Write a caption with all that a reader needs if the figure has no small print."""
    is_picture = file_format not in (*TABLE_FORMATS, "csv")
    sentences = [
        figure["title"],
        figure["showing"],
        figure["legend"] if is_picture else "",
        figure["amounts"],
        *figure["warnings"],
        *(figure["pictureKey"] if is_picture else figure["key"]),
        f"Token Almanac, run {run_id}",
        f"Source: {figure['source']}",
    ]
    trimmed = (" ".join(sentence.split()) for sentence in sentences)
    return " ".join(text if text[-1] in ".?!" else f"{text}." for text in trimmed if text)


def plotly_json(figure: RenderedFigure, run_id: str) -> dict[str, Any]:
    """Return a plot as Plotly's `data` and `layout`. The layout's `meta` says where it is from."""
    plot: dict[str, Any] = json.loads(figure["json"])
    plot["layout"]["meta"] = {"run": run_id, "caption": caption(figure, run_id, "json")}
    return plot


def _records(figure: RenderedFigure) -> list[dict[str, Any]]:
    return list(json.loads(figure["json"]))
