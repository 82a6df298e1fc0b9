"""The layout shows the design."""

import ast
import re
from pathlib import Path

from bowsql.engines.dialect import DIALECTS

ROOT = Path(__file__).parents[1]
MODULES = sorted((ROOT / "bowsql").rglob("*.py"))
SCRIPTS = sorted((ROOT / "sql").rglob("*.sql"))
LAYERS = """
    __main__ cli dbt __init__ api report mining questions pipeline sources engines kernel text output settings errors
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
    assert used <= {"cli", "__init__", "settings", "output"}


def test_only_engines_ask_which_engine_it_is():
    asking = re.compile(r"dialect\s*(==|!=)|isinstance\([^)]*Engine")
    others = [path for path in MODULES if layer(path) not in ("engines", "scripts")] + SCRIPTS
    assert [path.name for path in others if asking.search(path.read_text(encoding="utf-8"))] == []


def test_every_dialect_has_the_same_macros():
    macros = [re.findall(r"macro (\w+\(.*?\))", (ROOT / f"sql/dialects/{name}.sql").read_text()) for name in DIALECTS]
    assert macros[0] == macros[1] == macros[2]


def test_every_script_says_what_it_gives_and_is_used():
    code = "".join(path.read_text(encoding="utf-8") for path in MODULES)
    for script in SCRIPTS:
        assert script.read_text(encoding="utf-8").startswith(("--", "{#")), script
        # These prefixes are filled in at run time.
        name = re.sub("^(duckdb|postgres|spark|classify|predict|learning(_show)?)_", "", script.stem)
        assert script.parent.name in ("migrations", "dialects") or name in code, script
