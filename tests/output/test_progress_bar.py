import sys

from mockplatform.output.progress import track_progress


def test_nothing_is_printed_if_stderr_is_not_a_terminal(capsys):
    assert list(track_progress("abc", "Runs")) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""


def test_a_terminal_shows_the_label_as_plain_text(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(track_progress("abc", "[/bold]\x1b[2J")) == ["a", "b", "c"]
    assert "[/bold]\\x1b[2J" in capsys.readouterr().err
