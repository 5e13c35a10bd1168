"""The image's health check: exit 0 once the container's server answers.

It runs every few seconds, so it imports nothing of the package. It uses http.client, which ignores the HTTP_PROXY that
Docker may put in a container's environment.
"""

import http.client
import os
import re
import ssl
import sys
from pathlib import Path


def get_option(name: str) -> str:
    """Return an option of `serve` as the server saw it: from the container's command, else from the environment."""
    values = re.findall(rf"--{name}[=\0 ]([^\0 ]+)", Path("/proc/1/cmdline").read_text(errors="replace"))
    return values[-1] if values else os.environ.get("MOCKPLATFORM_" + name.upper().replace("-", "_"), "")


# Kubernetes sets MOCKPLATFORM_PORT=tcp://… for a Service of that name, and the server then keeps its default.
port = int(get_option("port")) if get_option("port").isdecimal() else 8700
host = "127.0.0.1" if get_option("host") in ("", "0.0.0.0", "::") else get_option("host")
if get_option("tls-cert"):
    # The certificate names the server as its clients know it, not as `host`.
    connection = http.client.HTTPSConnection(host, port, context=ssl._create_unverified_context())
else:
    connection = http.client.HTTPConnection(host, port)

try:
    connection.request("GET", "/_mock/health")
    status = connection.getresponse().status
except (OSError, http.client.HTTPException) as error:
    sys.exit(f"No response from {host} on port {port}: {error}")
if status != 200:
    sys.exit(f"/_mock/health answered {status}")
