"""Write every figure of a run into a folder, each with its caption, from one browser."""

from collections.abc import Mapping
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.report.export import figure, files
from token_almanac.report.export.figure import BrowserPage, RenderedFigure
from token_almanac.runs.run import Run


def write(
    run: Run, folder: Path, file_format: str, choices: Mapping[str, str], width: int, *, notes: bool
) -> list[Path]:
    """Write NAME.FORMAT and NAME.txt for each figure, and return the paths of the former.

    A choice applies to each figure that offers it. A note names the figures that are left out.
    """
    paths = {name: folder / f"{name}.{file_format}" for name in figure.topics(run)}
    outputs.check([*paths.values(), *(path.with_suffix(".txt") for path in paths.values())])

    contents: dict[Path, str | bytes] = {}
    with figure.open_page(run) as page:
        previews = [page.render(name, choices, width, picture=False) for name in paths]
        _check_choices(previews, choices)
        for preview in _writable(previews, file_format):
            path = paths[preview["id"]]
            contents[path] = _file(page, preview, file_format, choices, width, notes=notes)
            contents[path.with_suffix(".txt")] = f"{files.caption(preview, run.id, file_format)}\n"
    outputs.write(contents)

    for warning in dict.fromkeys(text for preview in previews for text in preview["warnings"]):
        note(warning)
    left_out = next((preview["leftOut"] for preview in previews if preview["leftOut"]), [])
    if left_out and "models" not in choices:
        note(figure.left_out_note(left_out))
    return [path for path in paths.values() if path in contents]


def _check_choices(figures: list[RenderedFigure], choices: Mapping[str, str]) -> None:
    """Refuse a choice that no figure can take. One that only some refuse gets their warning."""
    controls = [control for each in figures for control in each["controls"]]
    for key, value in choices.items():
        problems = [figure.problem_with(each, value) for each in controls if each["key"] == key]
        if not problems:
            keys = {control["key"] for control in controls}
            raise UserError(f"no figure has the choice '{key}'. {suggest(key, keys)}")
        if all(problems):
            raise UserError(problems[0])


def _writable(figures: list[RenderedFigure], file_format: str) -> list[RenderedFigure]:
    """Keep the figures that can be written in a format, and name the others in a note."""
    writable, without_format = [], []
    for each in figures:
        if each["empty"]:
            note(f"{each['id']} is left out, since it has nothing to show: {each['title']}")
        elif file_format in files.formats_of(each):
            writable.append(each)
        else:
            without_format.append(each["id"])
    if without_format:
        note(f"left out, since they can't be {file_format}: {', '.join(without_format)}")
    if not writable:
        raise UserError(f"no figure of this run can be written as {file_format}.")
    return writable


def _file(
    page: BrowserPage,
    preview: RenderedFigure,
    file_format: str,
    choices: Mapping[str, str],
    width: int,
    *,
    notes: bool,
) -> bytes:
    needs_picture = file_format in figure.PICTURE_FORMATS
    rendered = page.render(preview["id"], choices, width, notes=notes) if needs_picture else preview
    return files.figure_file(page, rendered, file_format, notes=notes)
