// @ts-check
// Lights up whatever belongs with the thing that is pointed at, and scrolls to it.

/** What the foot of the page says, unless something that is pointed at has a sentence. */
let idleSentence = "";

/** @param {Link} link */
const partsOf = (link) => link.parts ?? [link];

/**
 * Gives a function that tells how close a link is to what is `pointed` at, as a class.
 * @param {Link} pointed @param {boolean} isInGraph
 * @returns {(other: Link, pane: string) => string | false}
 */
function closenessTo(pointed, isInGraph) {
  if (pointed.value !== undefined) return closenessToValue(pointed.value);
  const parts = partsOf(pointed);
  // Before the last pass, a line has no row, and only itself to be known by.
  const own = new Set(parts);
  const sources = new Set(parts.flatMap((part) => part.source ?? []));
  const rows = new Set(parts.flatMap((part) => part.row ?? []));
  const lines = [pointed, ...[...rows].map((row) => func.rows[row])];
  const values = new Set(lines.flatMap((line) => line.values ?? []));
  return (other, pane) => {
    if (other.value !== undefined) return values.has(other.value) && "exact";
    if (partsOf(other).some((part) => rows.has(part.row ?? -1))) return "exact";
    if (pane !== "source" && partsOf(other).some((part) => own.has(part))) return "exact";
    // The line of a `for` has code in several blocks, and only one of them is meant.
    const needsSource = pane === "source" || (pane === "asm" && rows.size === 0);
    if (isInGraph && !needsSource) return false;
    return partsOf(other).some((part) => sources.has(part.source ?? -1)) && "lit";
  };
}

/** @param {number} value @returns {(other: Link, pane: string) => string | false} */
function closenessToValue(value) {
  const mentions = func.rows.filter((row) => row.values.includes(value));
  const sources = new Set(mentions.map((row) => row.source));
  const rows = new Set(mentions.map((row) => row.row));
  return (other, pane) => {
    if (other.value === value) return "exact";
    if (func.values[value].rivals?.includes(other.value ?? -1)) return "rival";
    if (pane === "source") return sources.has(other.source) && "lit";
    if (other.values?.includes(value)) return "lit";
    return partsOf(other).some((part) => rows.has(part.row)) && "lit";
  };
}

/**
 * Lights what belongs with `target`. If it `scrolls`, the other panes bring that into view.
 * @param {Element | null} target
 */
function light(target, scrolls = true) {
  const origin = target?.closest("[tabindex]");
  const pointed = (origin && links.get(origin)) ?? {};
  hintAtOwner(origin);
  byId("says").textContent = pointed.says ?? idleSentence;
  const closeness = closenessTo(pointed, byId("graph").contains(origin ?? null));
  for (const [pane, items] of panes) {
    /** @type {Record<string, Element[]>} */
    const found = { exact: [], lit: [], rival: [] };
    for (const { node, link } of items) {
      // A loop would light with any of its lines, and be scrolled to in place of the block.
      const level = !node.classList.contains("loop") && closeness(link, pane.id);
      for (const each in found) node.classList.toggle(each, each === level);
      if (level) found[level].push(node);
    }
    if (scrolls && !pane.contains(origin ?? null)) {
      reveal(pane, found.exact.length ? found.exact : found.lit);
    }
  }
}

/** A register's sentence goes before that of its line. @param {Element} target */
function define(target) {
  if (!target.matches(".register, .scratch")) return;
  const entry = data.glossary.find(([name]) => name === target.textContent);
  if (entry) byId("says").textContent = entry[1];
}

/** @type {Set<number | undefined>[]} For each function, the source lines that it has code from. */
let linesOf = [];

/**
 * If `node` is a source line of a function that is not shown, the index of that. Otherwise -1.
 * @param {Element | null | undefined} node
 */
function otherOwner(node) {
  if (!node || !byId("source").contains(node)) return -1;
  const source = links.get(node)?.source;
  if (linesOf[data.functions.indexOf(func)]?.has(source)) return -1;
  return linesOf.findIndex((lines) => lines.has(source));
}

/** Such a line may have nothing to light, so the page says why. @param {Element | null} [node] */
function hintAtOwner(node) {
  const owner = data.functions[otherOwner(node)];
  byId("source-note").textContent = owner ? `click to show ${owner.name}()` : "";
  node?.classList.toggle("elsewhere", owner !== undefined);
}

/**
 * Scrolls `pane` so that it shows as many of `nodes` as it can, unless it does already.
 * @param {HTMLElement} holder the pane, or a layer within it @param {Element[]} nodes
 */
function reveal(holder, nodes) {
  const pane = holder.closest("section > div");
  if (!pane || nodes.length === 0) return;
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
