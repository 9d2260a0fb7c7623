"""What a test asks of a page, in whichever browser."""

import json
from abc import ABC, abstractmethod
from typing import Any


def having(selector: str, text: str) -> str:
    """An expression for the first element of a kind that holds `text`."""
    return f"$$({json.dumps(selector)}).find(it => it.textContent.includes({json.dumps(text)}))"


def line(pane: str, text: str) -> str:
    return having(f"#{pane} .line", text)


class Reader(ABC):
    @abstractmethod
    def ask(self, script: str) -> Any:
        """The value of an expression. As in the console, `$` and `$$` find elements."""

    @abstractmethod
    def move(self, place: dict[str, float]) -> None:
        """Moves the mouse."""

    def point(self, element: str, left: float = 0) -> dict[str, float]:
        """Moves the mouse to what the expression `element` finds, and returns where that is."""
        self.ask(f"{element}.scrollIntoView({{block: 'nearest', inline: 'nearest'}})")
        box = self.ask(f"{element}.getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + (left or box["width"] / 2), "y": box["y"] + min(box["height"] / 2, 8)}
        self.move(place)
        return place

    def settle(self) -> None:
        """Waits until all that has happened so far is drawn."""
        self.ask("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def each(self, selector: str, value: str) -> Any:
        """The `value` of each element, which it calls `it`."""
        return self.ask(f"$$({json.dumps(selector)}).map(it => {value})")

    def texts(self, selector: str) -> list[str]:
        return list(self.each(selector, "it.textContent.trim()"))

    def lit(self, pane: str) -> list[str]:
        return self.texts(f"#{pane} :is(.lit, .exact)")

    def in_sight(self, selector: str) -> bool:
        """Whether the middle of the first such element can be seen, without any scrolling."""
        script = """(it => {
            const {x, y, width, height} = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })"""
        return bool(self.ask(f"{script}($({json.dumps(selector)}))"))
