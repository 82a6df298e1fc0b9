"""How settings are given, stored and compared."""

import json

from bowsql.settings import OPTIONS, SettingOptions, Settings


def test_type_checkers_know_every_option():
    assert SettingOptions.__annotations__.keys() == OPTIONS.keys()


def test_every_default_can_be_given_as_an_option():
    defaults = {name: option.default for name, option in OPTIONS.items() if hasattr(Settings, name)}
    assert Settings().changed_by({"preset": "default"} | defaults) == Settings()


def test_settings_that_were_not_stored_take_their_defaults():
    assert Settings.from_json(json.dumps({"keep_words": ["IT"]})) == Settings(keep_words=("IT",))


def test_when_to_reweigh_changes_no_weight():
    assert Settings().weighs_like(Settings(reweigh_after="5"))
    assert not Settings().weighs_like(Settings(min_df="5"))


def test_the_help_shows_defaults_and_opposites(cli):
    shown = " ".join(cli("build", "--help").out.split())
    assert "--numbers / --no-numbers Whether digits belong to words. [default: numbers]" in shown
    assert "--reweigh-after N|SHARE" in shown
