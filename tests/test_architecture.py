"""The layout shows the design."""

import ast
import graphlib
import re
from pathlib import Path

from bowsql.engines.dialect import DIALECTS
from bowsql.pipeline.registry import TABLES

ROOT = Path(__file__).parents[1]
MODULES = sorted((ROOT / "bowsql").rglob("*.py"))
SCRIPTS = sorted((ROOT / "sql").rglob("*.sql"))
LAYERS = """
    __main__ cli dbt __init__ api report export mining questions pipeline sources engines
    kernel text output settings errors
""".split()  # noqa: SIM905


def layer(module):
    return module.relative_to(ROOT / "bowsql").parts[0].removesuffix(".py")


def imported_layers(module):
    for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "bowsql":
            names = node.module.split(".")[1:2] or [alias.name for alias in node.names]
            yield from (name if name in LAYERS else "__init__" for name in names)


def test_imports_run_down_the_layers():
    upward = [
        f"{module.name} imports {name}"
        for module in MODULES
        for name in imported_layers(module)
        if LAYERS.index(name) < LAYERS.index(layer(module))
    ]
    assert upward == []


def test_the_command_line_calls_only_the_public_api():
    used = {name for module in MODULES if layer(module) == "cli" for name in imported_layers(module)}
    assert used <= {"cli", "__init__", "settings", "output", "errors"}


def test_only_engines_ask_which_engine_it_is():
    asking = re.compile(r"dialect\s*(==|!=)|isinstance\([^)]*Engine")
    others = [path for path in MODULES if layer(path) not in ("engines", "scripts")] + SCRIPTS
    assert [path.name for path in others if asking.search(path.read_text(encoding="utf-8"))] == []


def test_every_dialect_has_the_same_macros():
    macros = [re.findall(r"macro (\w+\(.*?\))", (ROOT / f"sql/dialects/{name}.sql").read_text()) for name in DIALECTS]
    assert macros[0] == macros[1] == macros[2]


def test_the_top_level_shows_the_design():
    assert {layer(module) for module in MODULES} == set(LAYERS)


def test_no_imports_run_in_a_circle():
    def name(module):
        return ".".join(module.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")

    def imports(module):
        for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                inner = [f"{node.module}.{alias.name}" for alias in node.names]
                yield from (each if each in names else node.module for each in inner)

    names = set(map(name, MODULES))
    graphlib.TopologicalSorter({name(module): set(imports(module)) & names for module in MODULES}).prepare()


def unused_scripts(sources):
    """A script is used if a string names it, or an f-string does with parts that are strings elsewhere."""
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    strings |= {table.view for table in TABLES.values()}
    patterns = {
        "".join(re.escape(part.value) if isinstance(part, ast.Constant) else r"(\w+)" for part in node.values)
        for node in nodes
        if isinstance(node, ast.JoinedStr) and re.match(r"\w+/", str(getattr(node.values[0], "value", "")))
    }
    names = (script.relative_to(ROOT / "sql").with_suffix("").as_posix() for script in SCRIPTS)
    return [
        name
        for name in names
        if name not in strings
        and not any((found := re.fullmatch(each, name)) and strings >= set(found.groups()) for each in patterns)
    ]


def test_every_script_says_what_it_gives_and_is_used():
    assert [script for script in SCRIPTS if not script.read_text(encoding="utf-8").startswith(("--", "{#"))] == []
    sources = [path.read_text(encoding="utf-8") for path in MODULES]
    assert unused_scripts(sources) == []
    assert unused_scripts(source.replace('"build/50_counts"', '""') for source in sources) == ["build/50_counts"]


def test_the_recipe_is_a_dozen_plain_files():
    texts = [script.read_text(encoding="utf-8") for script in (ROOT / "sql" / "build").iterdir()]
    assert len(texts) <= 12
    assert sum(len(re.findall(r"\{% (?:if|for)|\{\{[^}]* if ", text)) for text in texts) <= 4
