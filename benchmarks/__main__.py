import argparse
import compileall
import tempfile
from importlib import import_module
from pathlib import Path

TIMED_PARTS = ("gate", "suite", "peers", "large_runs", "history", "drill", "features", "scenarios", "latency")
PARTS = (*TIMED_PARTS, "limits", "soak")

parser = argparse.ArgumentParser("python -m benchmarks", description="Prints Markdown tables. Needs Linux.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {', '.join(PARTS)}. Default: the timed ones.")
parser.add_argument("--quick", action="store_true", help="Shorter loads, for a rough figure.")
parser.add_argument("--soak-seconds", type=int, metavar="N", help="Default: 600, or 30 with --quick.")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"unknown part: {', '.join(unknown)}")
compileall.compile_dir(Path(__file__).parent.parent / "mockplatform", quiet=1)  # as pip does when it installs
for part in arguments.parts or TIMED_PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"\n## {part}\n", flush=True)
        import_module(f"benchmarks.{part}").run_benchmark(Path(scratch), arguments)
