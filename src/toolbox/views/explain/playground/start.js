// @ts-check
// Starts the playground.

/**
 * @typedef {object} Setup
 * @property {string} welcome
 * @property {number} registers how many each pool has
 * @property {{name: string, about: string, isPlain: boolean}[]} passes
 */

/** @type {Setup} */
const setup = JSON.parse(byId("setup").textContent ?? "");

document.title = "minic playground";
arrangeViews(() => (machine ? go(machine.step) : follow()));
placeEditor();
placeOptions();
showOptions();
editor.value = setup.welcome;
drawText();
follow();

function onChange() {
  leaveStepping();
  drawText();
  follow();
}

editor.addEventListener("input", onChange);
byId("inputs").addEventListener("input", onChange);
for (const id of ["language", "level", "options"]) {
  byId(id).addEventListener("change", onOption);
  byId(id).addEventListener("change", onChange);
}
