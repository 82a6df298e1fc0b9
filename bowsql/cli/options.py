"""Groups of options that several commands take."""

import click

from bowsql.cli.command import flag, option
from bowsql.settings import OPTIONS, Analysis


def _setting(name: str) -> click.Option:
    """The default is shown but not passed, so that a setting that is not given stays as stored."""
    declared, typed = OPTIONS[name], name.replace("_", "-")
    shown = typed if declared.default is True else declared.default
    help = f"{declared.help} [default: {shown}]" if shown else declared.help
    if declared.metavar is None:
        return flag(f"--{typed}/--no-{typed}", help=help)
    return option(f"--{typed}", metavar=declared.metavar, help=help, multiple=declared.repeatable)


SEED = option("--seed", metavar="N", help="The same seed gives the same result. [default: 0]")
SETTINGS = [_setting(name) for name in OPTIONS]
# What decides the terms of one typed text, which has no fields.
ANALYSIS = [_setting(name) for name in OPTIONS if name == "preset" or (hasattr(Analysis, name) and name != "weight")]
BOUNDS = [_setting("min_df"), _setting("max_df")]
METHOD = _setting("method")
