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
