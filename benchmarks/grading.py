"""The time to mark a class: python benchmarks/grading.py

30 invented students hand in every exercise. One file in three has a mistake from cases/mistakes.py, and five students
have an endless loop in one function.
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mutations import mistakes

from minicomm.exercises import EXERCISES, exercise_source

ENDLESS = "\ndef fill_trellis(unary, pairwise):\n    while True: pass\n"

if __name__ == "__main__":
    rng, wrong = random.Random(0), {name: [source for source, *_ in mistakes(name)] for name in EXERCISES}
    with tempfile.TemporaryDirectory() as folder:
        for student in range(30):
            (own := Path(folder, f"student{student:02}")).mkdir()
            for name in EXERCISES:
                source = rng.choice(wrong[name]) if rng.random() < 1 / 3 else exercise_source(name, solved=True)
                (own / f"{name}.py").write_text(source + ENDLESS * (student < 5 and name == "viterbi"), "utf-8")
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "minicomm", "exercise", "grade", folder, "--jobs", "2"], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{time.perf_counter() - started:.0f} s, of {used.ru_utime + used.ru_stime:.0f} CPU seconds")
