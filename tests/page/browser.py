"""Drives headless Chromium as a reader would: with a window, a mouse and a keyboard.

Chromium reads commands of its DevTools protocol on descriptor 3 and answers on descriptor 4. Each
message is JSON that ends in a zero byte, so no library and no port is needed.
"""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from reader import Reader

NAMES = ["chromium", "chromium-browser", "google-chrome"]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
KEY_CODES = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    " ": 32,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}


def find() -> str | None:
    """The browser on PATH, if there is one."""
    return next(filter(None, map(shutil.which, NAMES)), None)


class Refused(Exception):
    """The browser could not carry out a command."""


class Browser(Reader):
    def __init__(self, program: str) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        command = [program, *FLAGS, f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # As root, Chromium does not start otherwise.
        self.log = Path(self.profile.name) / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self.unread = b""
        self.sent = 0
        self.session: dict[str, str] = {}
        # What the page's scripts have thrown.
        self.errors: list[object] = []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        """Chromium ends when its pipe is closed."""
        self.process.communicate()
        self.profile.cleanup()

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.sent:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"])
        if "error" in message:
            raise Refused(f"{method}: {message['error']}")
        return message["result"]

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            if not more:
                raise EOFError(f"the browser has ended:\n{self.log.read_text()}")
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def ask(self, script: str) -> Any:
        options = {"returnByValue": True, "awaitPromise": True, "includeCommandLineAPI": True}
        answer = self.call("Runtime.evaluate", expression=script, **options)
        if "exceptionDetails" in answer:
            raise Refused(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def travel(self, method: str, **params: object) -> None:
        """Gives a command that leads to another address or a fresh page, and waits for that."""
        place = "performance.timeOrigin + location.href"
        left = json.dumps(self.ask(place))
        self.call(method, **params)
        while True:
            try:
                if self.ask(f"{place} !== {left} && document.readyState === 'complete'"):
                    return self.settle()
            except Refused:
                pass  # Between two pages, there is none to ask.

    def open(self, url: str) -> None:
        self.travel("Page.navigate", url=url)

    def reload(self) -> None:
        self.travel("Page.reload")

    def back(self) -> None:
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.travel("Page.navigateToHistoryEntry", entryId=entry["id"])

    def resize(self, width: int, height: int, zoom: int = 1) -> None:
        """A window of so many pixels on the screen."""
        size = {"width": width // zoom, "height": height // zoom, "deviceScaleFactor": zoom}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def move(self, place: dict[str, float]) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        self.settle()

    def click(self, element: str, left: float = 0) -> None:
        """In its middle, or so far from its left edge."""
        place = self.point(element, left)
        for event in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **place)
        self.settle()

    def press(self, chord: str) -> None:
        """Presses a key of `KEY_CODES` or a letter, which may follow `Control+` or `Shift+`."""
        modifier, _, key = chord.rpartition("+") if len(chord) > 1 else ("", "", chord)
        text = "" if modifier == "Control" else key if len(key) == 1 else "\r" * (key == "Enter")
        code = KEY_CODES.get(key) or (ord(key.upper()) if key.isalnum() else 0)
        modifiers = {"": 0, "Control": 2, "Shift": 8}[modifier]
        fields = {"key": key, "windowsVirtualKeyCode": code, "text": text, "modifiers": modifiers}
        for event in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=event, **fields)
        self.settle()

    def insert(self, text: str) -> None:
        """As a paste does."""
        self.call("Input.insertText", text=text)

    def screenshot(self) -> bytes:
        """The window, as a PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
