// @ts-check
// Choosing a function, a pass and a line, by mouse or by keyboard.

/** @typedef {{function?: string, pass?: string}} Place */

const passNames = () => [...func.steps.map(({ pass }) => pass), "result"];

/** What a place calls each step. */
function stepNames() {
  return passNames().map((name, index, all) => {
    const earlier = all.slice(0, index).filter((other) => other === name).length;
    return earlier === 0 ? name : `${name}.${earlier + 1}`;
  });
}

const place = () => ({ function: func.name, pass: stepNames()[step] });

/** @param {Data} fresh */
function takeData(fresh) {
  data = fresh;
  linesOf = data.functions.map(({ steps }) => new Set(steps[0].lines.map((it) => it.source)));
  chooser.replaceChildren(...data.functions.map(({ name }) => new Option(`${name}()`)));
}

/** What a place does not name is the first function, and its result. @param {Place} wanted */
function showPlace(wanted) {
  const index = data.functions.findIndex(({ name }) => name === wanted.function);
  showFunction(Math.max(index, 0));
  const position = stepNames().indexOf(wanted.pass ?? "result");
  if (position >= 0 && position !== step) showStep(position);
}

/** @param {number} index */
function showFunction(index) {
  const before = func.name;
  func = data.functions[index] ?? NO_FUNCTION;
  // Rows and values are a function's own, but a source line means the same in any.
  if (!byId("source").contains(kept)) kept = null;
  chooser.selectedIndex = index;
  const buttons = passNames().map((name, position) => {
    const button = make("button", "", [name]);
    button.onclick = () => goToStep(position);
    return button;
  });
  byId("steps").replaceChildren(...buttons);
  drawChart();
  listHomes();
  showStep(func.steps.length);
  if (func.name === before) return;
  ["ir", "graph", "asm", "chart", "homes"].forEach((id) => byId(id).scrollTo(0, 0));
}

/** Brings the function that is shown into view in the source. */
function goToFunction() {
  const lines = panes.get(byId("source")) ?? [];
  lines.forEach(({ node }, source) => (node.tabIndex = source === func.source ? 0 : -1));
  const own = [func.source, ...func.rows.map((row) => row.source ?? 0).slice(-1)];
  reveal(byId("source"), own.flatMap((source) => lines[source]?.node ?? []));
}

/** @param {number} wanted */
function goToStep(wanted) {
  showStep(wanted);
  remember(false);
}

/**
 * The arrows mean the same everywhere, even on the closed menu. The space bar opens that.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const target = /** @type {Element} */ (event.target);
  if (target !== chooser && target.matches("textarea, select, [type=text]")) return;
  // The legend may be too long for the window, and then the arrows must scroll it.
  if (document.querySelector(":popover-open")) return;
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (across) {
    goToStep(step + across);
    const button = /** @type {HTMLElement} */ (byId("steps").children[step]);
    if (byId("steps").contains(document.activeElement)) button.focus();
  } else if (down) {
    const focused = document.activeElement;
    const pane = [...panes.keys()].find((each) => each.contains(focused));
    const items = panes.get(pane ?? byId("source")) ?? [];
    const at = items.findIndex(({ node }) => node === focused);
    const next = items[at < 0 ? (pane ? 0 : func.source) : at + down]?.node;
    next?.focus();
    if (next) enter(next);
  } else if ((event.key === "n" || event.key === "p") && target !== chooser) {
    goToChange(event.key === "n" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
}

/** Focuses the first line of the next run of changed ones, or of the last. @param {number} way */
function goToChange(way) {
  const items = panes.get(byId(func.steps[step]?.pane ?? "ir")) ?? [];
  const nodes = items.map(({ node }) => node);
  const isChanged = (/** @type {number} */ at) => nodes[at]?.matches(".added, .removed");
  const here = nodes.findIndex((node) => node === document.activeElement);
  const starts = [...nodes.keys()].filter((at) => isChanged(at) && !isChanged(at - 1));
  if (way < 0) starts.reverse();
  nodes[starts.find((at) => way * (at - here) > 0) ?? starts[0]]?.focus();
}

/** Going to a line of another function chooses that function. @param {Element} target */
function enter(target) {
  const owner = otherOwner(target.closest("[tabindex]"));
  if (owner < 0) return;
  showFunction(owner);
  remember(true);
  light(target);
}

/** A button takes the focus, but not the light. @param {Element} target */
function keep(target) {
  if (links.has(target)) kept = target;
  light(kept, target === kept);
}

/** @type {Element | null} */
let underMouse = null;

/** Away from any line, the light goes back to the one last clicked. @param {MouseEvent} event */
function onMove({ clientX, clientY }) {
  // The editor is transparent, and what it covers is meant.
  const target = document.elementsFromPoint(clientX, clientY).find(({ id }) => id !== "text");
  if (!target) return;
  if (target === underMouse) return;
  underMouse = target;
  const pointed = target.closest("[tabindex]");
  light(pointed ?? kept, pointed !== null);
  define(target);
}

chooser.onchange = () => {
  showFunction(chooser.selectedIndex);
  goToFunction();
  remember(true);
};
document.addEventListener("keydown", onKey);
document.addEventListener("focusin", (event) => keep(/** @type {Element} */ (event.target)));
document.addEventListener("click", (event) => enter(/** @type {Element} */ (event.target)));
// Not `mouseover`, which also comes when a pass puts new lines under a mouse that is at rest.
document.addEventListener("mousemove", onMove);
