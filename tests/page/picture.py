#!/usr/bin/env python3
"""Takes the docs' pictures of the two pages. `make picture` runs this from the root."""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from browser import Browser, find
from reader import line

FACTORIAL = """#include <stdio.h>

int factorial(int n) {
    if (n <= 1)
        return 1;
    return n * factorial(n - 1);
}

int main(void) {
    int table[3];
    for (int i = 0; i < 3; i++) {
        table[i] = factorial(i + 1);
        printf("%d\\n", table[i]);
    }
}
"""


def explain(browser: Browser, page: Path) -> None:
    subprocess.run(["./minic", "explain", "examples/sieve.c", "-o", page], check=True)
    browser.resize(1600, 900)
    browser.open(page.as_uri())
    browser.point(line("source", "crossed[m] = 1"))
    Path("docs/explain.png").write_bytes(browser.screenshot())


def playground(browser: Browser) -> None:
    browser.resize(1400, 760)
    browser.open(Path("playground.html").resolve().as_uri())
    browser.ask("$('#text').select()")
    browser.insert(FACTORIAL)
    browser.ask("$('#text').blur(), startStepping('5')")
    browser.ask("go(machine.step, '5')")
    browser.ask("go(machine.step, '6')")
    browser.ask("go(machine.step, '6')")
    browser.ask("go(machine.step + 3)")
    Path("docs/playground.png").write_bytes(browser.screenshot())


program = find() or sys.exit("chromium is not installed")
with tempfile.TemporaryDirectory() as folder, closing(Browser(program)) as chromium:
    explain(chromium, Path(folder) / "page.html")
    playground(chromium)
