"""Time and peak memory at a usual size and at ten times that, on synthetic input.

python -m benchmarks.scaling [NAME ...]

Each module of benchmarks/cases that has a `workload` is a case. The exit status is 1 if one grows too fast.
"""

import sys
import time
import timeit
import tracemalloc

from benchmarks.cases import modules_with

ENOUGH = 1.0  # seconds: quicker work is repeated, and its best time taken
MOST = 12  # times as long, for ten times the size


def measure(work):
    """CPU seconds, and the megabytes that the work allocates at its peak. Tracing is slow, so it has its own run."""
    timer = timeit.Timer(work, timer=time.process_time)
    once = timer.timeit(1)
    seconds = min([once, *timer.repeat(min(int(ENOUGH / max(once, 1e-3)), 7), 1)])
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


if __name__ == "__main__":
    cases, too_slow = modules_with("workload"), []
    if unknown := set(sys.argv[1:]) - set(cases):
        sys.exit(f"no case named {', '.join(unknown)}; there are {', '.join(cases)}")
    print("| Case | Size | ms | ms at 10 times | Ratio | MB | MB at 10 times |\n|---|---|---|---|---|---|---|")
    for name in sys.argv[1:] or cases:
        (small, memory), (large, memory_10) = (measure(cases[name].workload(scale)) for scale in (1, 10))
        figures = f"{1e3 * small:,.1f} | {1e3 * large:,.1f} | {large / small:.1f} | {memory:.1f} | {memory_10:.1f}"
        print(f"| {name} | {cases[name].SIZE} | {figures} |", flush=True)
        too_slow += [name] * (large > MOST * small)
    if too_slow:
        sys.exit(f"more than {MOST} times as long: {', '.join(too_slow)}")
