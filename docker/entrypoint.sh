#!/bin/sh
# The image has no /seeds of its own, so a mistyped mount (an empty directory) is an error and never the demo in silence.
if [ -e /seeds ]; then
    export MOCKPLATFORM_SEED="${MOCKPLATFORM_SEED:-/seeds}"
fi
# With exec the server is PID 1, and gets the signal from `docker stop`.
exec mockplatform "$@"
