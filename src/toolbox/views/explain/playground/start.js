// @ts-check
// Starts the playground.

/**
 * @typedef {object} Setup
 * @property {string} welcome
 * @property {{name: string, text: string}[]} examples
 * @property {number} registers how many each pool has
 * @property {{name: string, about: string, isPlain: boolean}[]} passes
 */

/** @type {Setup} */
const setup = JSON.parse(byId("setup").textContent ?? "");

/** A new view or option is kept only in what is a draft already. */
remember = () => draft && saveDraft();

function onChange() {
  leaveStepping();
  drawText();
  follow();
  remember(false);
}

let nextEdit = 0;

/** Inserting many lines gives an event for each, so all that come in one frame count as one. */
function onEdit() {
  byId("layers").ariaBusy = "true";
  cancelAnimationFrame(nextEdit);
  nextEdit = requestAnimationFrame(() => {
    byId("layers").ariaBusy = "false";
    onChange();
    saveDraft();
    forgetLink();
  });
}

function onView() {
  if (machine) move(({ step }) => go(step));
  else follow();
  remember(false);
}

document.title = "minic playground";
arrangeViews(onView);
placeEditor();
placeOptions();
placePrograms();
openExample("");
draftKeys().slice(0, 1).forEach(openDraft);
openLink();

window.onhashchange = openLink;
byId("programs").addEventListener("change", forgetLink);

editor.addEventListener("input", onEdit);
byId("inputs").addEventListener("input", onEdit);
for (const id of ["bytes", "view-inputs"]) {
  byId(id).addEventListener("click", () => remember(false));
}
for (const id of ["language", "level", "options"]) {
  byId(id).addEventListener("change", onOption);
  byId(id).addEventListener("change", onChange);
}
