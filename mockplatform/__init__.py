"""The evaluations API of Solace Agent Mesh, offline."""

# pytest imports this package in every run, to load the plugin.
lazy from mockplatform.app import create_app
lazy from mockplatform.errors import UserError
lazy from mockplatform.testing import MockPlatform, Trial

__all__ = ["MockPlatform", "Trial", "UserError", "create_app"]
