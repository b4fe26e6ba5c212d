"""Times gridcheck beside a shell loop, up to the first failure of each wrong solution.

Usage: run.py PATH_OF_GRIDCHECK. Both get one job, and neither pays for building or shrinking.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
SEEDS = range(1, 6)


def loop_seconds(problem: Path, built: Path, seed: int) -> float:
    started = time.perf_counter()
    subprocess.run([HERE / "loop.sh", problem.name, built, str(seed)], check=True)
    return time.perf_counter() - started


def gridcheck_seconds(gridcheck: Path, problem: Path, seed: int) -> float:
    programs = ["--reference", str(problem / "brute.py"), "--source", str(problem / "wrong.cpp")]
    flags = ["--seed", str(seed), "--jobs", "1", "--no-corpus", "--shrink-time", "0s", "--json"]
    command = [str(gridcheck), "check", str(problem / f"{problem.name}.puzzle"), *programs, *flags]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    if [failure["kind"] for failure in report["failures"]] != ["wrong-answer"]:
        sys.exit(f"gridcheck missed the wrong answer of {problem.name} on seed {seed}")
    return float(sum(stage["seconds"] for stage in report["stages"]))


def main() -> None:
    gridcheck = Path(sys.argv[1]).resolve()
    # A version manager's wrapper around Python would slow the loop unfairly.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    all_ours: list[float] = []
    all_loops: list[float] = []
    print(f"{'median of 5 seeds':<18}{'gridcheck':>10}{'loop':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for problem in sorted(path.parent for path in HERE.glob("*/brute.py")):
            built = Path(folder, problem.name)
            subprocess.run(["c++", "-O2", "-std=c++17", "-w", "-o", built, problem / "wrong.cpp"], check=True)
            ours = [gridcheck_seconds(gridcheck, problem, seed) for seed in SEEDS]
            loops = [loop_seconds(problem, built, seed) for seed in SEEDS]
            show(problem.name, ours, loops)
            all_ours += ours
            all_loops += loops
    show("all runs", all_ours, all_loops)


def show(name: str, ours: list[float], loops: list[float]) -> None:
    print(f"{name:<18}{median(ours):>8.3f} s{median(loops):>8.3f} s{median(ours) / median(loops):>8.2f}", flush=True)


main()
