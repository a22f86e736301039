"""`make bench`, or in ten minutes `python -m benchmarks --short`.

Each part also runs alone, as `python -m benchmarks.NAME [--short]`.
"""

import subprocess
import sys
import time

for name in (
    "latency",
    "ticks",
    "games",
    "commands",
    "needle",
    "viewers",
    "freight",
    "calibration",
    "loading",
):
    print(f"\n## {name}\n", flush=True)
    start_s = time.monotonic()
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *sys.argv[1:]], check=True)
    print(f"\nThis part took {time.monotonic() - start_s:.0f} s.", flush=True)
