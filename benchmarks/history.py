"""The gate, the lists and the home page over many earlier runs, and masking, each at two sizes."""

from benchmarks.harness import (
    MOCKPLATFORM,
    Http,
    build_serve_command,
    format_duration,
    measure_seconds,
    print_table,
    run_command,
    start_server,
)
from mockplatform.masking import mask_secrets

PROSE = "The run used 1,200 tokens, and the API key was not needed. Your token expires soon, so reset the password. "


def run_benchmark(scratch, options):
    run_counts = (2, 20) if options.quick else (10, 100)
    small, large = (_measure_history(scratch / str(count), count) for count in run_counts)
    print_table(
        ["Feature", *(f"{count} earlier runs of 20 × 3" for count in run_counts)],
        [[name, format_duration(small[name]), format_duration(large[name])] for name in small],
    )
    texts = [PROSE * (size // len(PROSE)) for size in (100_000, 1_000_000)]
    times = [measure_seconds(lambda text=text: mask_secrets(text), 5) for text in texts]
    print_table(["Feature", "100 KB", "1 MB"], [["Masking prose that mentions tokens", *map(format_duration, times)]])


def _measure_history(seed, earlier_run_count):
    def measure_command(*arguments):
        return measure_seconds(lambda: run_command(*MOCKPLATFORM, *arguments), 3)

    run_command(*MOCKPLATFORM, "generate", "--runs", earlier_run_count + 1, "-o", seed)
    gate = ("gate", "--last", "--baseline", "previous", "--max-drop", 100)
    with start_server(build_serve_command(seed, "--no-cache")) as server:
        http = Http(server.port)
        return {
            "`serve`, until its first response": server.start_seconds,
            "`gate --baseline previous --url`": measure_command(*gate, "--url", server.url),
            "`gate --baseline previous --seed`": measure_command(*gate, "--seed", seed),
            "`list --url`": measure_command("list", "--url", server.url),
            "`check`": measure_command("check", server.url),
            "Home page": measure_seconds(lambda: http.send_checked("GET", "/"), 5),
            "A dump": measure_seconds(lambda: http.send_checked("GET", "/_mock/dump"), 3),
        }
