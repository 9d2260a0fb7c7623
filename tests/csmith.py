#!/usr/bin/env python3
"""Checks that Csmith's random programs print the same checksum under minic as under gcc.

    tests/csmith.py ./minic --count 1000 --first 1

A program that gcc's build cannot finish quickly is skipped, and the next seed takes its place.
Programs that fail are kept in target/csmith/. Needs Debian's csmith and libcsmith-dev.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KEPT = Path(__file__).resolve().parent.parent / "target" / "csmith"
INCLUDE = "-I" + os.environ.get("CSMITH_INCLUDE", "/usr/include/csmith")


def outcome(compiler: list[str], source: Path, seconds: int) -> tuple[bool, str]:
    """Whether the program builds and ends well, with its output or else what went wrong."""
    program = source.with_suffix("")
    command = [*compiler, "-w", INCLUDE, str(source), "-o", str(program)]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode:
        return False, built.stderr.partition("\n")[0]
    # The limit is on processor time, so a busy machine changes no verdict.
    ran = subprocess.run(
        ["prlimit", f"--cpu={seconds}", program], capture_output=True, text=True, check=False
    )
    if ran.returncode:
        return False, f"exit status {ran.returncode}"
    return True, ran.stdout.strip()


def try_seed(minic: str, seed: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{seed}.c"
        subprocess.run(["csmith", "--seed", str(seed), "-o", source], cwd=folder, check=True)
        finished, expected = outcome(["gcc"], source, 1)
        if not finished and not expected.startswith("exit status"):
            sys.exit(f"gcc cannot build seed {seed}:\n{expected}")
        if not finished:
            return "skipped"
        for level in "-O0", "-O2":
            _, got = outcome([minic, level], source, 20)
            if got != expected:
                KEPT.mkdir(parents=True, exist_ok=True)
                print(f"{shutil.copy(source, KEPT)} at {level}: {got} (gcc: {expected})")
                return "failed"
    return "passed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("minic")
    parser.add_argument("--count", type=int, default=1000, help="how many programs to compare")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    args = parser.parse_args()
    if not shutil.which("csmith"):
        sys.exit("csmith is not installed; try: apt-get install csmith libcsmith-dev")
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while (left := args.count - tally["passed"] - tally["failed"]) > 0:
            start = args.first + tally.total()
            seeds = range(start, start + min(left, 50))
            tally.update(pool.map(lambda seed: try_seed(args.minic, seed), seeds))
            counts = ", ".join(f"{tally[kind]} {kind}" for kind in ("passed", "failed", "skipped"))
            print(f"seeds {args.first} to {seeds[-1]}: {counts}", flush=True)
    sys.exit(1 if tally["failed"] else 0)


if __name__ == "__main__":
    main()
