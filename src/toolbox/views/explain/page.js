// @ts-check
// Fills in the page that `minic explain` writes, and lights up whatever belongs together.
//
// Each thing on the page has a link: its source line, its row of the final IR, or its value.
// Pointing at `sum += i;` lights everything whose link has the same source line.
// The program's text only ever becomes text nodes.
"use strict";

/**
 * @typedef {{source?: number, row?: number, value?: number}} Link
 * @typedef {"added" | "removed"} Change
 * @typedef {Link & {text: string, number?: number, bytes?: string, change?: Change}} Line
 * @typedef {Line & {values: number[], isCall: boolean}} Row
 * @typedef {{pass: string, about: string, pane: "ir" | "asm", lines: Line[]}} Step
 * @typedef {object} Value
 * @property {string} name
 * @property {string} type
 * @property {string} home
 * @property {string} why
 * @property {string} [lane] its register or its spill slot
 * @property {boolean} [isSpilled]
 * @property {[number, number][]} [spans] where it is live, in half rows
 * @property {number[]} [rivals] the values to which it lost a register
 * @typedef {object} Func
 * @property {string} name
 * @property {number} source the line on which it starts
 * @property {Step[]} steps
 * @property {Row[]} rows
 * @property {Line[]} asm
 * @property {Value[]} values
 * @property {string} summary
 * @typedef {{file: string, source: Line[], registers: string[], functions: Func[]}} Data
 * @typedef {{node: HTMLElement, link: Link}} Item
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (byId("function"));

/** @type {Map<HTMLElement, Item[]>} What each pane holds. */
const panes = new Map();
/** @type {WeakMap<Element, Link>} */
const links = new WeakMap();
let func = data.functions[0];
/** An index into `func.steps`. One past the end stands for the result. */
let step = 0;

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, children = []) {
  const node = document.createElement(tag);
  node.className = className;
  children.forEach((child) => node.append(child));
  return node;
}

/**
 * Gives a pane new contents. Tab stops once in each pane, and the arrows move within it.
 * @param {string} id @param {Item[]} items @param {HTMLElement[]} children
 */
function fill(id, items, children = items.map((item) => item.node)) {
  const pane = byId(id);
  const focused = links.get(document.activeElement ?? pane);
  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren();
  children.forEach((child) => pane.append(child));
  items.forEach(({ node, link }, index) => {
    links.set(node, link);
    node.tabIndex = index === 0 ? 0 : -1;
  });
  panes.set(pane, items);
  const heir = items.find(({ link }) => link.source === focused?.source) ?? items[0];
  if (hadFocus) heir?.node.focus({ preventScroll: true });
}

// ---- Listings

const BATCH = 100;

/** @param {RegExp[]} parts */
const anyOf = (...parts) => new RegExp(parts.map((part) => part.source).join("|"), "gm");

/** Each group's name is the class of what it matches. */
const SYNTAX = {
  source: anyOf(
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b\d[\w.]*)/,
    /(?<keyword>\b(?:if|else|for|while|do|switch|case|default|break|continue|goto|return)\b)/,
  ),
  ir: anyOf(
    /(?<label>^\S+:$)/,
    /(?<keyword>\b(?:function|if|ifnot|goto|switch|call|return)\b)/,
    /(?<comment>\b[iuf](?:8|16|32|64|80)\b)/,
  ),
  asm: anyOf(
    /(?<label>^\S+:$)/,
    /(?<comment>^\..*)/,
    /(?<register>\b(?:[re]?[ds]il?|r1[0-5][dwb]?|xmm(?:[89]|1\d))\b)/,
  ),
};

/**
 * Gives `node` the colour of a register, at any width.
 * @param {HTMLElement} node @param {string} name
 */
function tint(node, name) {
  const stem = (/** @type {string} */ register) => register.match(/[ds]i|(?:r|xmm)\d+/)?.[0];
  const index = data.registers.findIndex((register) => stem(register) === stem(name));
  node.style.setProperty("--hue", String([215, 150, 275, 28, 185, 325, 85, 245][index % 8]));
}

/**
 * A comment may span lines, so all are coloured as one text.
 * @param {"source" | "ir" | "asm"} id @param {Line[]} lines
 */
function list(id, lines) {
  const items = lines.map((line) => {
    const node = make("div", `line ${line.change ?? ""}`);
    node.dataset.number = String(line.number ?? "");
    if (line.bytes) node.dataset.bytes = line.bytes;
    return { node, link: line };
  });
  const text = lines.map((line) => line.text).join("\n");
  let [done, current] = [0, 0];
  /** @param {number} end @param {string} className */
  const writeUpTo = (end, className) => {
    text.slice(done, end).split("\n").forEach((piece, index) => {
      if (index > 0) current++;
      if (piece === "") return;
      const span = make("span", className, [piece]);
      if (className === "register") tint(span, piece);
      items[current].node.append(span);
    });
    done = end;
  };
  for (const match of text.matchAll(SYNTAX[id])) {
    const [className] = Object.entries(match.groups ?? {}).find(([, part]) => part) ?? [""];
    writeUpTo(match.index, "");
    writeUpTo(match.index + match[0].length, className);
  }
  writeUpTo(text.length, "");
  // A browser can skip a batch that is out of sight, which keeps a long listing quick.
  const batches = [];
  for (let start = 0; start < items.length; start += BATCH) {
    const nodes = items.slice(start, start + BATCH).map((item) => item.node);
    batches.push(make("div", items.length > 5 * BATCH ? "batch" : "", nodes));
  }
  fill(id, items, batches);
}

/** @param {number} wanted */
function showStep(wanted) {
  step = Math.max(0, Math.min(wanted, func.steps.length));
  [...byId("steps").children].forEach((button, index) => {
    button.setAttribute("aria-current", String(index === step));
  });
  /** @type {Step | undefined} */
  const shown = func.steps[step];
  byId("about").textContent = shown ? `${shown.pass} ${shown.about}.` : "The code after all passes.";
  for (const pane of /** @type {const} */ (["ir", "asm"])) {
    const isChanged = shown?.pane === pane;
    list(pane, isChanged ? shown.lines : pane === "ir" ? func.rows : func.asm);
    byId(`${pane}-note`).textContent = isChanged ? describe(shown) : "final";
    reveal(byId(pane), [...byId(pane).querySelectorAll(".added, .removed")]);
  }
  light(document.activeElement);
}

/** @param {Step} shown */
function describe({ pass, lines }) {
  if (step === 0) return `as ${pass} wrote it`;
  /** @param {string} change */
  const count = (change) => lines.filter((line) => line.change === change).length;
  return `${pass} removed ${count("removed")}, added ${count("added")}`;
}

// ---- Live ranges

/** A browser takes too long over a wider chart, and nobody could read it. */
const MOST_ROWS = 2000;

function drawChart() {
  if (func.rows.length > MOST_ROWS) {
    byId("chart-note").textContent = `not drawn for more than ${MOST_ROWS} rows of IR`;
    return fill("chart", []);
  }
  /** @type {Item[]} */
  const items = [];
  /** @type {Map<string, HTMLElement>} */
  const tracks = new Map(data.registers.map((register) => [register, make("div", "track")]));
  const percent = (/** @type {number} */ halves) => `${(50 * halves) / func.rows.length}%`;
  func.values.forEach(({ name, home, lane, isSpilled, spans }, value) => {
    if (!lane) return;
    const track = tracks.get(lane) ?? make("div", "track");
    tracks.set(lane, track);
    for (const [start, end] of spans ?? []) {
      const node = make("div", isSpilled ? "bar spilled" : "bar", [name]);
      Object.assign(node.style, { left: percent(start), width: percent(end - start) });
      node.title = `${name}: ${home}`;
      if (!isSpilled) tint(node, lane);
      track.append(node);
      items.push({ node, link: { value } });
    }
  });
  const lanes = [...tracks].filter(([, track]) => track.firstChild).map(([name, track]) => {
    const isRegister = data.registers.includes(name);
    const heading = make("b", isRegister ? "register" : "", [name]);
    if (isRegister) tint(heading, name);
    return make("div", "lane", [heading, track]);
  });
  const columns = func.rows.map((row, number) => {
    const node = make("div", row.isCall ? "column call" : "column", [String(number)]);
    items.push({ node, link: row });
    return node;
  });
  const ruler = make("div", "lane", [make("b", "comment", ["IR row"])]);
  const chart = make("div", "lanes", [make("div", "columns", columns), ruler, ...lanes]);
  chart.style.setProperty("--rows", String(func.rows.length));
  fill("chart", items, [chart]);
  byId("chart-note").textContent = [
    "by register",
    func.rows.some((row) => row.isCall) && "a grey column is a call",
    func.values.some((value) => value.isSpilled) && "point at a spill to see its rivals",
  ].filter(Boolean).join(" \u00b7 ");
}

/** The spills come first, since they are what needs explaining. */
function listHomes() {
  const items = func.values.map(({ name, type, home, why, isSpilled }, value) => {
    const parts = [make("code", "", [`${name} : ${type} \u2192 ${home}`]), make("span", "", [why])];
    return { node: make("div", isSpilled ? "home spilled" : "home", parts), link: { value } };
  });
  const rank = (/** @type {number} */ value) => (func.values[value].isSpilled ? 0 : 1);
  fill("homes", items.sort((a, b) => rank(a.link.value) - rank(b.link.value)));
  byId("homes-note").textContent = func.summary;
}

// ---- Lighting up

/**
 * How close `other` is to what is pointed at, as a class.
 * @param {Link} pointed @param {Link} other
 */
function closeness({ source, row, value }, other) {
  if (value !== undefined) {
    if (other.value === value) return "exact";
    if (func.values[value].rivals?.includes(other.value ?? -1)) return "rival";
    return other.row !== undefined && func.rows[other.row].values.includes(value) && "lit";
  }
  if (row !== undefined && other.row === row) return "exact";
  if (row !== undefined && other.value !== undefined) {
    return func.rows[row].values.includes(other.value) && "exact";
  }
  return source !== undefined && other.source === source && "lit";
}

/**
 * Lights what belongs with `target`, and brings it into view in the other panes.
 * @param {Element | null} target
 */
function light(target) {
  const origin = target?.closest("[tabindex]");
  const pointed = (origin && links.get(origin)) ?? {};
  const mentions = func.rows.filter((row) => row.values.includes(pointed.value ?? -1));
  const sources = new Set(mentions.map((row) => row.source));
  for (const [pane, items] of panes) {
    /** @type {Record<string, HTMLElement[]>} */
    const found = { exact: [], lit: [], rival: [] };
    for (const { node, link } of items) {
      const isMention = pane.id === "source" && sources.has(link.source);
      const level = isMention ? "lit" : closeness(pointed, link);
      for (const each in found) node.classList.toggle(each, each === level);
      if (level) found[level].push(node);
    }
    if (!pane.contains(origin ?? null)) reveal(pane, found.exact.length ? found.exact : found.lit);
  }
}

/**
 * Scrolls `pane` so that it shows as many of `nodes` as it can, unless it does already.
 * @param {HTMLElement} pane @param {Element[]} nodes
 */
function reveal(pane, nodes) {
  if (nodes.length === 0) return;
  const [box, last, view] = [nodes[0], nodes[nodes.length - 1], pane].map((node) =>
    node.getBoundingClientRect(),
  );
  if (box.height < view.height && (box.top < view.top || last.bottom > view.bottom)) {
    const spare = view.height - (last.bottom - box.top);
    pane.scrollTop += box.top - view.top - Math.max(spare / 2, 0);
  }
  if (box.right < view.left + view.width / 8 || box.left > view.right - view.width / 8) {
    pane.scrollLeft += box.left - view.left - view.width / 3;
  }
}

// ---- Choosing

/** @param {number} index */
function showFunction(index) {
  func = data.functions[index];
  chooser.selectedIndex = index;
  const buttons = [...func.steps.map(({ pass }) => pass), "result"].map((name, position) => {
    const button = make("button", "", [name]);
    button.onclick = () => showStep(position);
    return button;
  });
  byId("steps").replaceChildren(...buttons);
  drawChart();
  listHomes();
  showStep(func.steps.length);
  ["ir", "asm", "chart", "homes"].forEach((id) => byId(id).scrollTo(0, 0));
}

/** Shows a function, and goes to it in the source. @param {number} index */
function choose(index) {
  showFunction(index);
  const lines = panes.get(byId("source")) ?? [];
  lines.forEach(({ node }, source) => (node.tabIndex = source === func.source ? 0 : -1));
  const own = [func.source, ...func.rows.map((row) => row.source ?? 0).slice(-1)];
  reveal(byId("source"), own.map((source) => lines[source].node));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target === chooser || event.altKey || event.ctrlKey || event.metaKey) return;
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (across) {
    showStep(step + across);
    const button = /** @type {HTMLElement} */ (byId("steps").children[step]);
    if (byId("steps").contains(document.activeElement)) button.focus();
  } else if (down) {
    const focused = document.activeElement;
    const pane = [...panes.keys()].find((each) => each.contains(focused));
    const items = panes.get(pane ?? byId("source")) ?? [];
    const at = items.findIndex(({ node }) => node === focused);
    items[at < 0 ? (pane ? 0 : func.source) : at + down]?.node.focus();
  } else {
    return;
  }
  event.preventDefault();
}

/** Going to a line of another function chooses that function. @param {Element} target */
function onFocus(target) {
  const source = byId("source").contains(target) ? links.get(target)?.source : undefined;
  /** @param {Func} each */
  const has = (each) => each.steps[0].lines.some((line) => line.source === source);
  const owner = source === undefined || has(func) ? -1 : data.functions.findIndex(has);
  if (owner >= 0) showFunction(owner);
  light(target);
}

document.title = `${data.file} \u2013 minic explain`;
byId("file").textContent = data.file;
data.functions.forEach(({ name }) => chooser.add(new Option(`${name}()`)));
list("source", data.source.map((line, source) => ({ ...line, source })));
choose(0);

chooser.onchange = () => choose(chooser.selectedIndex);
document.addEventListener("keydown", onKey);
document.addEventListener("focusin", (event) => onFocus(/** @type {Element} */ (event.target)));
// Away from any line, the light goes back to the one that was last clicked.
document.addEventListener("mouseover", (event) => {
  light(/** @type {Element} */ (event.target).closest("[tabindex]") ?? document.activeElement);
});
