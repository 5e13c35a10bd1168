"""Starts a user's command with the mock's URL and token in its environment."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from mockplatform.errors import UserError

_URL_VARIABLES = ("MOCKPLATFORM_URL", "SAM_WEBUI_URL")
_TOKEN_VARIABLES = ("SAM_AUTH_TOKEN", "SAM_PLATFORM_TOKEN")
_BATCH_SUFFIXES = (".bat", ".cmd")
_CMD_METACHARACTER = re.compile(r'["%!^&|<>\r\n]')


def launch_command(
    command: Sequence[str], url: str, tokens: Sequence[str], variables: Mapping[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """Start `command` with `url` and the first of `tokens`. It never inherits a real token. `options` go to Popen."""
    environment = {name: value for name, value in os.environ.items() if name not in _TOKEN_VARIABLES}
    environment |= dict.fromkeys(_URL_VARIABLES, url) | dict(variables or {})
    if tokens:
        environment |= dict.fromkeys(_TOKEN_VARIABLES, tokens[0])
    arguments = _resolve_command([argument.replace("{url}", url) for argument in command])
    try:
        return subprocess.Popen(arguments, env=environment, **options)
    except OSError as error:
        raise UserError(f"Cannot run '{command[0]}': {error.strerror}.") from None


def _resolve_command(command: Sequence[str]) -> list[str]:
    """Replace the program's name with its path. On Windows, Popen ignores PATHEXT, and so would not find `npx.cmd`."""
    program = shutil.which(command[0]) or command[0]
    arguments = [program, *command[1:]]
    if sys.platform == "win32" and program.lower().endswith(_BATCH_SUFFIXES):
        # Windows runs a batch file through cmd.exe, and Popen does not escape arguments for it.
        for argument in arguments:
            if match := _CMD_METACHARACTER.search(argument):
                raise UserError(
                    f"Cannot run the batch file '{program}': cmd.exe would interpret {match[0]!r} in {argument!r}. "
                    "Move the argument into a script, or run an .exe file such as node."
                )
    return arguments
