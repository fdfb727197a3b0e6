"""Each method's time and peak memory at the paper's size and at ten times that, on synthetic input.

python -m benchmarks.scaling [NAME ...]
"""

import sys
import timeit
import tracemalloc

from benchmarks.cases import modules_with

ENOUGH = 1.0  # seconds: quicker work is repeated, and its best time taken


def measure(work):
    """Seconds, and the megabytes that the work allocates at its peak. Tracing is slow, so it has a run of its own."""
    once = timeit.timeit(work, number=1)
    seconds = min([once, *timeit.repeat(work, number=1, repeat=min(int(ENOUGH / once), 7))])
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


if __name__ == "__main__":
    print("| Method | Size | ms | ms at 10 times | MB | MB at 10 times |\n|---|---|---|---|---|---|")
    for name, module in modules_with("workload").items():
        if name in (sys.argv[1:] or [name]):
            (time, memory), (time_10, memory_10) = (measure(module.workload(scale)) for scale in (1, 10))
            figures = f"{1e3 * time:,.1f} | {1e3 * time_10:,.1f} | {memory:.1f} | {memory_10:.1f}"
            print(f"| {name} | {module.SIZE} | {figures} |", flush=True)
