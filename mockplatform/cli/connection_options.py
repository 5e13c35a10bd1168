"""The options of the commands that connect to a server."""

import click

token_option = click.option(
    "--token",
    envvar=["SAM_AUTH_TOKEN", "SAM_PLATFORM_TOKEN"],
    show_envvar=True,
    help="A bearer token. It is sent only to that server.",
)
insecure_option = click.option("--insecure", is_flag=True, help="Allow the token over HTTP to a non-loopback host.")
