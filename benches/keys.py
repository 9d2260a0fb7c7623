#!/usr/bin/env python3
"""Times how soon the playground's panes follow a key, in Chromium.

    benches/keys.py playground.html PROGRAM.c...
"""

import statistics
import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "page"))
from browser import Browser, find

KEYS = 15
# From the key to the end of the layout that shows its answer, in milliseconds.
TIME_A_KEY = """new Promise(done => {
    const start = performance.now();
    document.execCommand("insertText", false, " ");
    const watcher = new MutationObserver(() => {
        if (document.getElementById("editor").ariaBusy === "true") return;
        watcher.disconnect();
        document.body.getBoundingClientRect();
        done(performance.now() - start);
    });
    watcher.observe(document.getElementById("editor"), {attributes: true});
})"""

page, *programs = (Path(it).resolve() for it in sys.argv[1:])
with closing(Browser(find() or sys.exit("chromium is not installed"))) as browser:
    browser.resize(1280, 720)
    browser.open(page.as_uri())
    for program in programs:
        text = program.read_text()
        for level in ["-O0", "-O2"]:
            browser.ask(f"$('#level').value = '{level}', setPasses({{}}), $('#text').focus()")
            browser.press("Control+a")
            browser.insert(text)
            median = statistics.median(browser.ask(TIME_A_KEY) for _ in range(KEYS))
            print(f"{program.name:24} {len(text.splitlines()):5} lines  {level}  {median:5.0f} ms")
