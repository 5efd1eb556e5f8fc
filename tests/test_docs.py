import doctest
import re
import tomllib

import pytest
import yaml

from support.project import CLONE
from token_almanac import render_format
from token_almanac.cli.main import COMMANDS
from token_almanac.config.load import load
from token_almanac.config.schema import Config
from token_almanac.core.study_names import ALL_STUDIES, ON_REQUEST
from token_almanac.formats.registry import FORMATS
from token_almanac.runs.tables import reference

PAGES = [CLONE / "README.md", CLONE / "config/README.md", *sorted(CLONE.glob("docs/*.md"))]


def test_the_api_examples(monkeypatch):
    monkeypatch.chdir(CLONE)
    result = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CLONE)))
def test_links_lead_somewhere_and_configs_are_valid(page):
    text = page.read_text()
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    for block in re.findall(r"```yaml\n(.*?)```", text, re.DOTALL):
        if "jobs" not in (settings := yaml.safe_load(block)):  # that is GitHub's, not ours
            load(settings)


def test_the_config_reference_has_every_key():
    page = (CLONE / "config/README.md").read_text()
    schema = Config.model_json_schema()
    classes = [schema, *schema["$defs"].values()]
    keys = {key for each in classes for key in each.get("properties", ())}
    assert "cache_write" in keys
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_the_command_reference_has_the_commands_of_the_help(almanac):
    listed = re.findall(r"^  (\w+)  ", almanac("--help").out, re.M)
    page = (CLONE / "docs/commands.md").read_text()
    assert sorted(listed) == sorted(COMMANDS)
    assert set(re.findall(r"^\| \[?`almanac (\w+)", page, re.M)) == set(listed)


def test_the_formats_page_shows_what_is_written():
    text = (CLONE / "docs/formats.md").read_text()
    example = yaml.safe_load(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
    assert [
        name for name in FORMATS if f"```\n{render_format(example, name)}\n```" not in text
    ] == []


def test_the_tables_page_is_what_the_classes_say():
    page = (CLONE / "docs/tables.md").read_text()
    assert page == reference.updated(page), "run `make docs`"
    assert "| **corpus** | text |" in page and "| unknown_rate | 6 decimals | share |" in page


def test_the_rule_graph_has_every_study():
    graph = (CLONE / "docs/rules.svg").read_text()
    assert {name for name in ALL_STUDIES if f">{name}<" not in graph} <= {*ON_REQUEST}, (
        "run `make docs`"
    )


def test_the_conda_environment_has_the_packages_dependencies():
    listed = yaml.safe_load((CLONE / "environment.yml").read_text())["dependencies"][-1]["pip"]
    declared = tomllib.loads((CLONE / "pyproject.toml").read_text())["project"]["dependencies"]
    # Users may install newer prices, but `--sdm conda` must reproduce our own runs.
    assert listed == [each.replace("genai-prices>=", "genai-prices==") for each in declared]


def test_the_readme_names_the_committed_run(default_run):
    assert default_run.id in (CLONE / "README.md").read_text()
