import subprocess
import sys
import time
from collections.abc import Callable


def best_of(repeats: int, job: Callable[[], object]) -> float:
    """Seconds for the quickest call, after one to warm up."""
    job()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def report(what: str, value: float, unit: str) -> None:
    print(
        f"{what:64} {value:10,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}",
        flush=True,
    )


def command(*words: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a `banditlab` command. Reads Linux's /proc."""
    script = (
        "import sys; from banditlab.cli import main; status = main(); "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]); sys.exit(status)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, words)], check=True, capture_output=True
    )
    return time.perf_counter() - start, int(done.stdout.split()[-1]) * 1024 / 1e6
