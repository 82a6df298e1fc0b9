"""What `sync` tells the person who runs it."""

import time


def test_row_numbers_are_pointed_out(cli, tmp_path):
    (tmp_path / "d.csv").write_text("no,body\n7,red fox\n8,red hen\n")
    assert "These ids are row numbers" in cli("sync", "d.csv").err
    assert "row numbers" not in cli("sync", "d.csv", "--id", "no", "--db", "keyed.duckdb").err


def test_a_stop_between_turns_undoes_nothing(cli, tmp_path, monkeypatch):
    sleep = time.sleep

    def stop(seconds):
        if seconds > 60:
            raise KeyboardInterrupt
        sleep(seconds)

    (tmp_path / "d.csv").write_text("id,body\n7,red fox\n")
    monkeypatch.setattr(time, "sleep", stop)
    stopped = cli("sync", "d.csv", "--every", "1h")
    assert (stopped.code, "Any change is saved" in stopped.err) == (130, True)
