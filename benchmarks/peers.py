"""Each method beside its peer: in one process, on one input and one thread, taking turns. Needs the `peers` extra.

    python benchmarks/peers.py [NAME ...] [--json]

The results must agree, or nothing is timed. Inputs are real if MINICOMM_DATA names the folder of real data.
"""

import argparse
import json
import os
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from benchmarks.cases import modules_with  # noqa: E402


def use_one_thread():
    import cv2
    import threadpoolctl
    import torch

    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    threadpoolctl.threadpool_limits(1)


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def compare(name, case):
    """Our median time over that of the quickest peer."""
    case.verify()
    works = [case.ours, *case.peers.values()]
    rounds = [[seconds(work) for work in works] for _ in range(case.repeats)]
    ours, *theirs = map(statistics.median, zip(*rounds))
    quickest, peer = min(zip(theirs, case.peers))
    return {"name": name, "peer": peer, "ratio": round(ours / quickest, 4), "seconds": ours, "peer_seconds": quickest}


def main():
    cases = modules_with("beside_peer")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(cases))
    parser.add_argument("--json", action="store_true", help="print one JSON object for each method")
    options = parser.parse_args()
    if unknown := set(options.names) - set(cases):
        parser.error(f"no method is named {', '.join(unknown)}")
    data = Path(os.environ["MINICOMM_DATA"]) if os.environ.get("MINICOMM_DATA") else None
    use_one_thread()
    for name in options.names or cases:
        row = compare(name, cases[name].beside_peer(data))
        times = f"{1e3 * row['seconds']:10.2f} ms {1e3 * row['peer_seconds']:10.2f} ms"
        print(json.dumps(row) if options.json else f"{name:8}{times}  {row['ratio']:6.3f} of {row['peer']}", flush=True)


if __name__ == "__main__":
    main()
