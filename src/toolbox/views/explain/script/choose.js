// @ts-check
// Choosing a function, a pass and a line, by mouse or by keyboard. The page starts here.

/** @param {number} index */
function showFunction(index) {
  func = data.functions[index];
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
  ["ir", "graph", "asm", "chart", "homes"].forEach((id) => byId(id).scrollTo(0, 0));
}

/** Shows a function, and goes to it in the source. @param {number} index */
function choose(index) {
  showFunction(index);
  const lines = panes.get(byId("source")) ?? [];
  lines.forEach(({ node }, source) => (node.tabIndex = source === func.source ? 0 : -1));
  const own = [func.source, ...func.rows.map((row) => row.source ?? 0).slice(-1)];
  reveal(byId("source"), own.map((source) => lines[source].node));
}

/** @param {number} wanted */
function goToStep(wanted) {
  showStep(wanted);
  history.replaceState(null, "", address());
}

/**
 * The arrows mean the same everywhere, even on the closed menu. The space bar opens that.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // The legend may be too long for the window, and then the arrows must scroll it.
  if (byId("legend").matches(":popover-open")) return;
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
  } else if ((event.key === "n" || event.key === "p") && event.target !== chooser) {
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
  history.pushState(null, "", address());
  light(target);
}

/** A button takes the focus, but not the light. @param {Element} target */
function keep(target) {
  if (links.has(target)) kept = target;
  light(kept, target === kept);
}

/** @type {Element | null} */
let underMouse = null;

/** Away from any line, the light goes back to the one last clicked. @param {Element} target */
function onMove(target) {
  if (target === underMouse) return;
  underMouse = target;
  const pointed = target.closest("[tabindex]");
  light(pointed ?? kept, pointed !== null);
  define(target);
}

document.title = `${data.file} \u2013 minic explain`;
byId("file").textContent = data.file;
data.functions.forEach(({ name }) => chooser.add(new Option(`${name}()`)));
list("source", data.source.map((line, source) => ({ ...line, source })));
showAddress();

window.onhashchange = showAddress;
chooser.onchange = () => {
  choose(chooser.selectedIndex);
  history.pushState(null, "", address());
};
document.addEventListener("keydown", onKey);
document.addEventListener("focusin", (event) => keep(/** @type {Element} */ (event.target)));
document.addEventListener("click", (event) => enter(/** @type {Element} */ (event.target)));
// Not `mouseover`, which also comes when a pass puts new lines under a mouse that is at rest.
document.addEventListener("mousemove", (event) => onMove(/** @type {Element} */ (event.target)));
