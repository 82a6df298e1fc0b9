"""The manual's examples run, its links lead somewhere, and it names every command and option."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bowsql
from bowsql.cli.main import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def examples(page, language):
    """Each block with the output shown under it, if any."""
    pattern = rf"(?<!<!-- not run -->\n)^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if examples(p, language)], ids=lambda page: page.name)


@pages_with("sh")
def test_shell_examples_run(page, tmp_path):
    with bowsql.connect(tmp_path / "demo.duckdb") as corpus:
        corpus.demo()
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"BOWSQL_DB": "demo.duckdb", "PATH": path}
    for commands, shown in examples(page, "sh"):
        done = subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, commands + done.stderr
        assert shown in done.stdout


@pages_with("python")
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with bowsql.connect("demo.duckdb") as corpus:
        corpus.demo()
    names = {"bowsql": bowsql}
    for code, _ in examples(page, "python"):
        exec(code, names)


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_and_option_is_documented(name):
    assert f"`{name}`" in (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    flags = [flag for p in cli.commands[name].params for flag in (*p.opts, *p.secondary_opts) if flag.startswith("-")]
    assert [flag for flag in flags if not re.search(rf"(?<![\w-]){flag}(?![\w-])", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_recipe_page_shows_the_default_script(corpus):
    ((shown, _),) = examples(ROOT / "docs" / "recipe.md", "sql")
    moment = r"\d{4}-\d\d-\d\d [\d:]{8}"
    assert re.sub(moment, "", shown) == re.sub(moment, "", corpus.script()), "Paste the output of `bowsql script`."
