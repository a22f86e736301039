"""`make bench`. Each part also runs alone, as `python -m benchmarks.NAME`."""

import subprocess
import sys

for name in ("latency", "needle", "ticks", "commands", "viewers", "freight", "calibration", "games"):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
