// @ts-check
// The moves of the stepper, by button, by key and by a click on a line's number.

/** The last to have had the caret or the focus. */
let chosenLine = 0;
editor.addEventListener("focusout", () => (chosenLine = caretLine()));
byId("source").addEventListener("focusout", ({ target }) => {
  chosenLine = sourceLines().findIndex((node) => node === target);
});

/** @type {Record<string, (from: Machine) => Promise<void>>} A capital goes backwards. */
const MOVES = {
  S: () => go(0),
  i: ({ step }) => go(step + 1),
  I: ({ step }) => go(Math.max(step - 1, 0)),
  l: ({ step }) => go(step, "line"),
  L: ({ back }) => go(back.line),
  o: ({ step }) => go(step, "over"),
  O: ({ back }) => go(back.over),
  u: ({ step }) => go(step, "out"),
  U: ({ back }) => go(back.out),
  c: (from) => goToLine(from, chosenLine),
  C: (from) => goBackToLine(from, chosenLine),
  e: ({ step }) => go(step, "end"),
};

/** If the program does not come there again, the line's last visit is meant. */
async function goToLine(/** @type {Machine} */ from, /** @type {number} */ line) {
  const { outcome, found } = await ask(from.step, String(line + 1));
  if (!outcome) return;
  await (found && !found.machine.ending ? go(found.machine.step) : goBackToLine(from, line));
}

async function goBackToLine(/** @type {Machine} */ from, /** @type {number} */ line) {
  const visit = from.back.visits.find(([source]) => source === line);
  if (visit) await go(visit[1]);
  else showStatus(`no instruction of line ${line + 1} is reached that way`);
}

/** Each move starts where the last has ended, however quickly they are asked for. */
let lastMove = Promise.resolve();

/** @param {(from: Machine) => Promise<void>} how */
function move(how) {
  const stopsSoFar = stops;
  lastMove = lastMove.then(() => (machine && stops === stopsSoFar ? how(machine) : undefined));
}

for (const each of byId("moves").querySelectorAll("button")) {
  each.ariaLabel = each.title;
  each.onclick = () => move(MOVES[each.dataset.key ?? ""]);
}

document.addEventListener("keydown", (event) => {
  const isTyping = /** @type {Element} */ (event.target).matches("textarea, select, [type=text]");
  // The letters are the editor's as long as it has the focus.
  if (machine && event.key === "Escape") button("step").focus();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!machine || !(event.key in MOVES) || (event.repeat && running.finish)) return;
  if (byId("source").contains(document.activeElement)) button("step").focus();
  move(MOVES[event.key]);
});

// The editor covers all of a line but its number.
byId("source").addEventListener("click", ({ target, shiftKey }) => {
  const line = sourceLines().findIndex((node) => node === target);
  if (line >= 0) move((from) => (shiftKey ? goBackToLine : goToLine)(from, line));
});

button("to-fault").onclick = () => startStepping("end");
