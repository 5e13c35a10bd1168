"""What the drill needs from the operating system."""

import sys
from tempfile import TemporaryDirectory

from mockplatform.errors import UserError


def check_prerequisites() -> None:
    """Raise UserError on Windows, or if there is no usable temporary directory."""
    if sys.platform == "win32":
        raise UserError("The drill does not support Windows. Run it on Linux or macOS, in WSL or in a container.")
    create_temporary_directory().cleanup()


def create_temporary_directory() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix="mockplatform-drill-", ignore_cleanup_errors=True)
    except OSError as error:
        raise UserError(
            f"Cannot create the drill's temporary directory: {error}. Set TMPDIR to a writable directory."
        ) from None
