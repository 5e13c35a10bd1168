"""Checks out the working tree as Git for Windows does by default."""

import subprocess

from tests.support import ROOT


def create_autocrlf_checkout(parent_directory):
    """Return a checkout with core.autocrlf=true, in `parent_directory`. It includes uncommitted changes."""
    repository, checkout = parent_directory / "repository", parent_directory / "checkout"
    checkout.mkdir()
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", f"--git-dir={repository}", "--work-tree=."]
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, "-c", "core.autocrlf=true", "checkout-index", "--all"], cwd=checkout, check=True)
    return checkout
