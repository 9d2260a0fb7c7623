#!/usr/bin/env python3
"""Checks that minic says the same in a browser as it does natively with its own headers.

    tests/page/parity.py playground.html ./minic FOLDER...
"""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from browser import Browser, find

COMMANDS = [["-O0"], ["-O2"], ["run"], ["run", "--x86", "-O2"]]
IN_BROWSER = """(async (job) => {
    const streams = ["", ""];
    const keep = printed => printed.forEach(it => streams[it.stream - 1] += it.text);
    const outcome = await (window.tester ??= new Runner()).run(job, keep);
    return [outcome.status % 256, ...streams];
})"""


def natively(minic: Path, words: list[str], program: Path) -> list[int | str]:
    with tempfile.TemporaryDirectory() as folder:
        for file in [program, *program.parent.glob("*.h")]:
            shutil.copy(file, folder)
        command = [str(minic), *words, "--own-headers", program.name]
        run = subprocess.run(command, cwd=folder, input=b"", capture_output=True, env={}, check=False)
    return [run.returncode, *(it.decode(errors="replace") for it in [run.stdout, run.stderr])]


def in_browser(browser: Browser, words: list[str], program: Path) -> list[int | str]:
    files = [[it.name, it.read_text()] for it in [program, *program.parent.glob("*.h")]]
    job = {"words": ["minic", *words, program.name], "files": [*files, ["/dev/stdin", ""]]}
    return list(browser.ask(f"{IN_BROWSER}({json.dumps(job)})"))


def main() -> None:
    page, minic, *folders = (Path(it).resolve() for it in sys.argv[1:])
    programs = sorted(program for folder in folders for program in folder.glob("*.c"))
    differences = 0
    with closing(Browser(find() or sys.exit("chromium is not installed"))) as browser:
        browser.open(page.as_uri())
        for program in programs:
            for words in COMMANDS:
                expected, found = natively(minic, words, program), in_browser(browser, words, program)
                if found != expected:
                    differences += 1
                    print(program, *words, f"\n  natively: {expected!s:.300}\n  browser:  {found!s:.300}")
    print(f"{differences} differences in {len(programs) * len(COMMANDS)} runs")
    sys.exit(differences > 0 or not programs)


if __name__ == "__main__":
    main()
