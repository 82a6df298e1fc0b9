"""Filling the template. The file needs nothing else, and its policy lets it load and run nothing else."""

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import minijinja

from bowsql.errors import require
from bowsql.output.result import counted

ASSETS = Path(__file__).parent / "assets"
# These run as one module, in this order.
SCRIPTS = ("shared", "colors", "search", "map", "gestures", "address", "panel", "pair", "charts", "main")


def render_page(values: Mapping[str, object]) -> bytes:
    """`values["data"]` is for the scripts, and the rest for the template."""
    plotly = require("plotly.offline", "mining").get_plotlyjs()
    script = "\n".join(_asset(f"{name}.js") for name in SCRIPTS)
    environment = minijinja.Environment(
        filters={"number": "{:,}".format, "score": "{:.3f}".format, "percent": "{:.1%}".format, "counted": counted},
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
        auto_escape_callback=lambda _: "html",
    )
    # Without a `<`, no text can end the script element that holds it.
    data_json = json.dumps(values["data"], ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    page = environment.render_str(
        _asset("page.html"),
        "page.html",
        **values,
        data_json=data_json.replace("<", "\\u003c"),
        style=_asset("page.css"),
        plotly=plotly,
        script=script,
        script_hashes=" ".join(map(_policy_hash, (plotly, script))),
    )
    return page.lstrip().encode()


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _policy_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
