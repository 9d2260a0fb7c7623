#!/usr/bin/env python3
"""Builds Lua, SQLite, zlib and bzip2, unmodified, with minic and with other compilers.

    benches/bench.py check      at -O0 and -O2, each prints what gcc's build prints
    benches/bench.py run        how long the programs take
    benches/bench.py compile    how long compiling takes, and in how much memory
    benches/bench.py passes     how much slower each program gets without each pass

The small programs in kernels/ stand beside them. Each is of a kind that can make a compiler stumble.
A time is the least of several rounds, in which the compilers take turns.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "target" / "bench"
OURS = ["minic -O0", "minic -O2"]
REFERENCE = "gcc -O0"
PEERS = ["chibicc", "tcc", REFERENCE, "gcc -O1", "gcc -O2"]

# Each program's crate, its folder there, the files of its library, and the flags that it needs.
SOURCES = {
    "lua": ("lua-src", "lua-5.4.7", "*.c", ["-DLUA_USE_POSIX"]),
    "sqlite": ("libsqlite3-sys", "sqlite3", "sqlite3.c", []),
    "zlib": ("libz-sys", "src/zlib", "[!g]*.c", []),
    "bzip2": ("bzip2-sys", "bzip2-1.0.8", "blocksort.c bzlib.c *compress.c *table.c huffman.c", []),
}
KERNELS = {file.stem: str(file) for file in sorted((ROOT / "benches" / "kernels").glob("*.c"))}

Environment = dict[str, str]


class Program(NamedTuple):
    name: str
    files: list[str]
    flags: list[str]


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: bytes


def fetch(names: list[str]) -> list[Program]:
    manifest = ROOT / "benches" / "sources" / "Cargo.toml"
    listing = execute(["cargo", "metadata", "-q", "--format-version=1", f"--manifest-path={manifest}"])
    crates = {crate["name"]: crate["manifest_path"] for crate in json.loads(listing.output)["packages"]}
    programs = []
    for name in names:
        if name in KERNELS:
            programs.append(Program(name, [KERNELS[name]], []))
            continue
        crate, inner, patterns, flags = SOURCES[name]
        folder = Path(crates[crate]).parent / inner
        files = sorted(str(file) for pattern in patterns.split() for file in folder.glob(pattern))
        driver = ROOT / "benches" / "drivers" / f"{name}.c"
        programs.append(Program(name, [*files, str(driver)], [f"-I{folder}", *flags]))
    return programs


def progress(text: str) -> None:
    sys.stderr.write(f"  {text}\n")


def execute(command: list[str], settings: Environment | None = None) -> Run:
    environment = {**os.environ, **(settings or {})}
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        redirect = [(os.POSIX_SPAWN_DUP2, output.fileno(), 1)]
        child = os.posix_spawnp(command[0], command, environment, file_actions=redirect)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - began
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read())


def call_of(compiler: str) -> list[str]:
    name, *flags = compiler.split()
    return [str(ROOT / name) if name == "minic" else name, "-w", *flags]


def installed(compilers: list[str]) -> list[str]:
    return [compiler for compiler in compilers if shutil.which(call_of(compiler)[0])]


def build(program: Program, compilers: list[str]) -> dict[str, list[str]]:
    """The command that runs each compiler's build."""

    def by(compiler: str) -> list[str]:
        progress(f"building {program.name} with {compiler}")
        path = str(BUILT / f"{program.name}-{compiler.replace(' ', '')}")
        execute([*call_of(compiler), *program.flags, *program.files, "-lm", "-o", path])
        return [path]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(compilers, pool.map(by, compilers)))


def race(
    title: str, commands: dict[str, list[str]], rounds: int, settings: dict[str, Environment] | None = None
) -> dict[str, Run]:
    """The quickest run of each command. Every run must print what the first command does."""
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    first = next(iter(commands))
    for number in range(1, rounds + 1):
        progress(f"{title}, round {number} of {rounds}")
        for name, command in commands.items():
            runs[name].append(execute(command, (settings or {}).get(name)))
            if runs[name][-1].output != runs[first][0].output:
                sys.exit(f"{title}: the output with {name} differs from that with {first}")
    return {name: min(its_runs) for name, its_runs in runs.items()}


def table(title: str, columns: list[str], rows: dict[str, list[float]]) -> None:
    print(f"\n{title:34}" + "".join(f"{column:>11}" for column in columns))
    for name, figures in rows.items():
        print(f"{name:34}" + "".join(f"{figure:11.2f}" for figure in figures), flush=True)


def check(programs: list[Program]) -> None:
    for program in programs:
        race(f"running {program.name}", build(program, [REFERENCE, *OURS]), 1)
        print(f"{program.name}: the same output as gcc's build, at -O0 and -O2", flush=True)


def time_programs(programs: list[Program], rounds: int) -> None:
    """A row for each program, and a column for each pair of compilers."""
    peers = installed(PEERS)
    pairs = [(OURS[1], peer) for peer in peers] + [(OURS[0], REFERENCE)]
    rows = {}
    for program in programs:
        runs = race(f"running {program.name}", build(program, peers + OURS), rounds)
        rows[program.name] = [runs[ours].seconds / runs[peer].seconds for ours, peer in pairs]
    rows["geometric mean"] = [statistics.geometric_mean(column) for column in zip(*rows.values())]
    table("run time of minic -O2 over", [*peers, "-O0 / -O0"], rows)


def time_passes(programs: list[Program], rounds: int) -> None:
    """Each pass's worth is what the whole pipeline loses without it."""
    passes = re.findall(r'name: "(\w+)"', (ROOT / "src/toolbox/opt/passes.rs").read_text())
    whole, compilers = OURS[1], {name: f"{OURS[1]} -fno-{name}" for name in passes}
    results = [race(f"running {it.name}", build(it, [whole, *compilers.values()]), rounds) for it in programs]
    rows = {
        name: [runs[compiler].seconds / runs[whole].seconds for runs in results]
        for name, compiler in compilers.items()
    }
    table("run time without a pass, over -O2", [program.name for program in programs], rows)


def time_compilers(rounds: int) -> None:
    """To the finished file or to the output, with warnings on, as users run it."""
    sqlite, lua = fetch(["sqlite", "lua"])
    hello = BUILT / "hello.c"
    hello.write_text('#include <stdio.h>\nint main(void) { puts("hello"); }\n')
    # Each job's words for minic, and for tcc.
    jobs = {
        "sqlite3.c, -O0": (["-c", sqlite.files[0]], ["-c", sqlite.files[0]]),
        "sqlite3.c, -O2": (["-O2", "-c", sqlite.files[0]], ["-c", sqlite.files[0]]),
        "Lua's files, -O0": (["-c", *lua.flags, *lua.files[:-1]], ["-c", *lua.flags, *lua.files[:-1]]),
        "hello.c, run --native": (["run", "--native", str(hello)], ["-run", str(hello)]),
    }
    minic = str(ROOT / "minic")
    has_tcc = bool(installed(["tcc"]))
    os.chdir(BUILT)
    rows = {}
    for title, (ours, theirs) in jobs.items():
        commands = {"minic": [minic, *ours], "one thread": [minic, *ours]}
        if has_tcc:
            commands["tcc"] = ["tcc", *theirs]
        runs = race(title, commands, 2 * rounds, {"one thread": {"MINIC_THREADS": "1"}})
        rows[title] = [1000 * runs["minic"].seconds, runs["minic"].mebibytes]
        if has_tcc:
            rows[title] += [runs[name].seconds / runs["tcc"].seconds for name in ("minic", "one thread")]
    table("compile time", ["ms", "MiB", *(["over tcc", "one thread"] if has_tcc else [])], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="+", choices=["check", "run", "compile", "passes"])
    names = [*SOURCES, *KERNELS]
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="these programs")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if len(installed([OURS[0], REFERENCE])) < 2:
        sys.exit("this needs gcc, and ./minic, which 'make' builds")
    BUILT.mkdir(parents=True, exist_ok=True)
    try:
        if "check" in args.tasks:
            check(fetch(args.only))
        if "run" in args.tasks:
            for group in SOURCES, KERNELS:
                if chosen := [name for name in args.only if name in group]:
                    time_programs(fetch(chosen), args.rounds)
        if "compile" in args.tasks:
            time_compilers(args.rounds)
        if "passes" in args.tasks:
            time_passes(fetch(args.only), args.rounds)
    except subprocess.CalledProcessError as error:
        sys.exit(f"exit status {error.returncode}: {' '.join(error.cmd)}")


if __name__ == "__main__":
    main()
