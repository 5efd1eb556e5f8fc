"""Check that the LaTeX from `almanac export` and `almanac cite` compiles.

It compiles every table of the newest run and of its figures, some awkward text, and a citation. No
table may be wider than the page. It needs pdflatex, lualatex, bibtex, pdftotext and a browser.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from token_almanac import open_run
from token_almanac.report.export import every_figure, figure, grid, latex
from token_almanac.runs import citation
from token_almanac.runs.selection import Selection

CLONE = Path(__file__).resolve().parents[1]
TOOLS = ("pdflatex", "lualatex", "bibtex", "pdftotext")
MAX_ROWS = 200  # of a run's table; some have tens of thousands
# Each must come back from the PDF as typed.
LITERAL = [r"\input{nothing}", "[1pt] x", "*y", "50% & $5 #1 a_b", "a--b <c> |d| ~^", '"q" ^^41']
# These only have to compile.
OTHER = ["Tiếng Việt, Éwé, ą þ", "ภาษาไทย 日本語 😀", "a\n\n\tb\x00\u202e", "x" * 5000, " " * 200]


def call(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-1500:]}")
    return done.stdout


def typeset(folder, name, body, engine="pdflatex", preamble=""):
    (folder / f"{name}.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{booktabs}}{preamble}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n",
        encoding="utf-8",
    )
    call(folder, engine, "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", name)


def check_text(folder):
    table = latex.table(grid.Grid(["text"], [[text] for text in LITERAL + OTHER], [False]))
    typeset(folder, "plain", table)
    # In the default encoding an underscore is a drawn rule, which can't be read back.
    t1 = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
    for engine, preamble in (("pdflatex", t1), ("lualatex", "")):
        typeset(folder, "text", table, engine, preamble)
        extracted = call(folder, "pdftotext", "-layout", "text.pdf", "-").replace(" ", "")
        if lost := [text for text in LITERAL if text.replace(" ", "") not in extracted]:
            sys.exit(f"{engine} did not typeset these as typed: {lost}")


def check_citation(folder, run):
    authors = ["Doe, Jane", "Roe, Jr., Richard", "{R&D, Inc.}", "Salt and Pepper Lab"]
    settings = {"authors": authors, "title": "100% of a_b {c", "base_url": None}
    citation.write(folder, run.manifest, settings)
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{citation}"
    typeset(folder, "cited", body)
    call(folder, "bibtex", "cited")
    typeset(folder, "cited", body)
    extracted = " ".join(call(folder, "pdftotext", "cited.pdf", "-").split())
    if "Jane Doe, Richard Roe, Jr., R&D, Inc., and Salt and Pepper Lab. 100% of" not in extracted:
        sys.exit(f"the citation reads: {extracted}")


def check_tables(folder, name, tables):
    """Compile some tables into one document, and fail if a line runs into the margin."""
    for table, text in tables.items():
        (folder / f"{name}-{table}.tex").write_text(text, encoding="utf-8")
    typeset(folder, name, "".join(f"\\input{{{name}-{table}}}\\clearpage\n" for table in tables))
    log = (folder / f"{name}.log").read_text(errors="replace")
    if overfull := re.findall(r"Overfull \\hbox.*\n.*", log):
        sys.exit(f"{len(overfull)} parts of the {name} are too wide. The first:\n{overfull[0]}")


def tables_of_run(run):
    grids = {table: grid.of_table(run, table, Selection()) for table in run.tables}
    return {
        table: latex.table(replace(cells, rows=cells.rows[:MAX_ROWS]))
        for table, cells in grids.items()
    }


def tables_of_figures(folder, run):
    paths = every_figure.write(run, folder / "export", "tex", {}, figure.DEFAULT_WIDTH, notes=True)
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def main():
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"{', '.join(missing)} not found. docs/report.md names the packages to install.")
    run = open_run("latest", CLONE / "reports")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_text(folder)
        check_citation(folder, run)
        check_tables(folder, "tables", tables_of_run(run))
        check_tables(folder, "figures", tables_of_figures(folder, run))
    print(f"awkward text, a citation, and the tables and figures of {run.id} compile and fit")


if __name__ == "__main__":
    main()
