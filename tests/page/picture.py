#!/usr/bin/env python3
"""Takes the README's picture of the explain page. `make picture` runs this from the root."""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from browser import Browser, find

program = find() or sys.exit("chromium is not installed")
with tempfile.TemporaryDirectory() as folder, closing(Browser(program)) as browser:
    page = Path(folder) / "page.html"
    subprocess.run(["./minic", "explain", "examples/sieve.c", "-o", page], check=True)
    browser.resize(1600, 900)
    browser.open(page.as_uri())
    browser.point("$$('#source .line').find(it => it.textContent.includes('crossed[m] = 1'))")
    Path("docs/explain.png").write_bytes(browser.screenshot())
