// @ts-check
// The panes of source, IR and assembly, and the pass whose changes they show.

const BATCH = 100;

/** @param {RegExp[]} parts */
const anyOf = (...parts) => new RegExp(parts.map((part) => part.source).join("|"), "gm");

/** @type {Record<string, RegExp>} Each group's name is the class of what it matches. */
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
    /(?<scratch>\b(?:[re]?[a-d]x|[a-d]l|[re]?[sb]p|r[89][dwb]?|xmm\d)\b)/,
  ),
};

/**
 * Gives `node` the colour of a register, at any width.
 * @param {HTMLElement} node @param {string} name
 */
function tint(node, name) {
  const stem = (/** @type {string} */ register) => register.match(/[ds]i|(?:r|xmm)\d+/)?.[0];
  const index = data.registers.findIndex((register) => stem(register) === stem(name));
  node.style.setProperty("--hue", String([255, 150, 310, 50, 205, 0, 105, 280][index % 8]));
}

/**
 * A comment may span lines, so all are coloured as one text.
 * @param {string} id @param {Line[]} lines @param {string} syntax
 */
function list(id, lines, syntax = id) {
  const items = lines.map((line) => {
    const node = make("div", `line ${line.change ?? ""}`);
    if (line.isCurrent) node.classList.add("current");
    node.dataset.number = String(line.number ?? "");
    node.style.setProperty("--indent", `${line.text.replaceAll("\t", "    ").search(/\S|$/)}ch`);
    if (line.bytes) node.dataset.bytes = `${line.offset?.toString(16)}: ${line.bytes}`;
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
  for (const match of text.matchAll(SYNTAX[syntax])) {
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
  // The result's button is always in sight.
  if (step < func.steps.length) {
    byId("steps").children[step].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  /** @type {Step | undefined} */
  const shown = func.steps[step];
  byId("about").textContent = shown ? `${shown.pass} ${shown.about}.` : "This is the final code.";
  byId("about").title = byId("about").textContent ?? "";
  for (const pane of /** @type {const} */ (["ir", "asm"])) {
    const isChanged = shown?.pane === pane;
    list(pane, isChanged ? shown.lines : pane === "ir" ? func.rows : func.asm);
    byId(`${pane}-note`).textContent = isChanged ? describe(shown) : "final";
  }
  if (shown?.pane === "ir") {
    const lines = shown.lines.filter((line) => line.change !== "removed");
    drawGraph(shown.graph, lines, `after ${shown.pass}`);
  } else {
    drawGraph(func.graph, func.rows, "final");
  }
  light(kept);
  // This comes last: what the pass did matters more than the line that was clicked.
  if (shown) reveal(byId(shown.pane), [...document.querySelectorAll(".added, .removed")]);
  reveal(byId("graph"), [...document.querySelectorAll(".changed")]);
}

/** @param {Step} shown */
function describe({ pass, lines }) {
  if (step === 0) return `as ${pass} wrote it`;
  /** @param {string} change */
  const count = (change) => lines.filter((line) => line.change === change).length;
  return `\u2212${count("removed")} +${count("added")}`;
}
