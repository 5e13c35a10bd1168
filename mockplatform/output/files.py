"""The policy for every report file: a missing directory is created, and an existing file is replaced."""

from pathlib import Path

from mockplatform.errors import UserError, escape_control_characters


def write_report_file(path: Path, text: str = "", *, append: bool = False) -> None:
    """Write `text` as UTF-8, or raise UserError.

    A command with a verdict first calls this without `text`, so that an unwritable `path` fails before the work, and
    a crash does not leave the previous report in place.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if append else "w", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UserError(escape_control_characters(f"Cannot write {path}: {error.strerror}.")) from None
