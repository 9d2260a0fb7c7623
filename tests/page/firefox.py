"""Drives headless Firefox through Marionette, which is built into it.

Firefox listens on a free port of the loopback, and names that in its profile. Each message is JSON,
after its length and a colon.
"""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from reader import Reader

NAMES = ["firefox", "firefox-esr"]
# WebDriver's letters for the keys that have none.
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
FINDERS = """const $ = it => document.querySelector(it);
const $$ = it => [...document.querySelectorAll(it)];"""


class Firefox(Reader):
    def __init__(self, program: str) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.profile.name)
        (folder / "user.js").write_text('user_pref("marionette.port", 0);\n')
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(folder)]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = folder / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                raise EOFError("Firefox has ended")
            time.sleep(0.05)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self) -> Any:
        length = b""
        while (letter := self.stream.read(1)) not in b":":
            length += letter
        return json.loads(self.stream.read(int(length)))

    def call(self, method: str, **params: object) -> Any:
        message = json.dumps([0, 1, method, params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{method} {params!s:.200}: {error['message']}")
        return result

    def ask(self, script: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=f"{FINDERS}\nreturn {script}")["value"]

    def open(self, url: str) -> None:
        self.call("WebDriver:Navigate", url=url)
        self.settle()

    def reload(self) -> None:
        self.call("WebDriver:Refresh")

    def resize(self, width: int, height: int, zoom: int = 1) -> None:
        self.call("WebDriver:SetWindowRect", width=width // zoom, height=height // zoom)

    def act(self, kind: str, *actions: dict[str, object]) -> None:
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])
        self.settle()

    def move(self, place: dict[str, float]) -> None:
        self.act("pointer", {"type": "pointerMove", "x": round(place["x"]), "y": round(place["y"])})

    def click(self, element: str, left: float = 0) -> None:
        self.point(element, left)
        self.act("pointer", {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def press(self, chord: str) -> None:
        keys = [KEYS.get(key, key) for key in (chord.split("+") if len(chord) > 1 else [chord])]
        downs: list[dict[str, object]] = [{"type": "keyDown", "value": key} for key in keys]
        self.act("key", *downs, *({**down, "type": "keyUp"} for down in reversed(downs)))

    def insert(self, text: str) -> None:
        self.ask(f"document.execCommand('insertText', false, {json.dumps(text)})")
