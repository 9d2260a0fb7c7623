// @ts-check
// Draws the flow graph. The blocks stand in a column. An edge to the next block goes straight
// down, any other forward edge by the right, and a backward one by the left.
//
//         B0
//     +-> B1 --+
//     +-- B2   |
//         B3 <-+

/** Sizes are in fourteenths of the page's font size. */
const BOX = { reach: 42, height: 22, gap: 14, entry: 6, exit: 16 };
const LANE_WIDTH = 9;

/** The pane starts with an empty drawing, which knows the name of its language. */
const SVG = byId("graph").children[0].namespaceURI;

/**
 * @typedef {object} Trunk The edges that come to one block by one side, and share a line.
 * @property {number} to
 * @property {number[]} froms
 * @property {number} side -1 for the left, 1 for the right
 * @property {number} top
 * @property {number} bottom
 * @property {number} reach how far its line is from the middle of the column
 */

/** @param {string} tag @param {object} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, children = []) {
  const node = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return /** @type {SVGElement} */ (node);
}

/** @param {Graph | undefined} graph @param {Line[]} listing @param {string} note */
function drawGraph(graph, listing, note) {
  byId("graph-note").textContent = graph || listing.length === 0 ? note : "too large";
  if (!graph) return fill("graph", []);
  // The blocks hold the end of the listing. A heading and slots may come before that.
  const lines = listing.slice(listing.length - graph.blocks[graph.blocks.length - 1].lines[1]);
  const { column, tops, frames, height } = stack(graph);
  const { arrows, trunks } = drawEdges(column, tops, graph.loops);
  const loops = frames.map((frame) => drawLoop(frame, trunks, lines));
  const blocks = column.map((block) => drawBlock(block, tops[block.id], lines));
  const outline = [...trunks, ...frames.flatMap((frame) => frame.walls)];
  const [left, right] = [-1, 1].map((side) => reachOf(outline, side) + FRAME.margin);
  const width = left + right;
  const size = { viewBox: `${-left} 0 ${width} ${height}`, style: `--width: ${width / 14}em` };
  // What is drawn later lies on top, so outer loops go first.
  loops.reverse();
  const nodes = [...loops.map((it) => it.node), ...arrows, ...blocks.map((it) => it.node)];
  fill("graph", [...blocks, ...loops], [shape("svg", size, nodes)]);
}

/** @param {{side: number, reach: number}[]} things @param {number} side */
function reachOf(things, side) {
  return Math.max(BOX.reach, ...things.filter((it) => it.side === side).map((it) => it.reach));
}

/** @param {Block} block @param {number} top @param {Line[]} lines @returns {Item} */
function drawBlock(block, top, lines) {
  const parts = lines.slice(...block.lines);
  const label = parts[0]?.text.match(/^(\S+):$/)?.[1] ?? "";
  const name = label.length > 5 ? `${label.slice(0, 4)}\u2026` : label;
  const caption = [`B${block.id} `, shape("tspan", {}, [block.id === 0 ? "entry" : name])];
  let kind = block.isDead ? "block dead" : "block";
  if (parts.some((line) => line.change === "added")) kind += " changed";
  const node = shape("g", { class: kind, "data-block": block.id }, [
    shape("rect", { x: -BOX.reach, y: top, width: 2 * BOX.reach, height: BOX.height, rx: 4 }),
    shape("text", { y: top + 16 }, caption),
  ]);
  return { node, link: { parts } };
}

/** @param {Block[]} column @param {number[]} tops @param {Loop[]} loops */
function drawEdges(column, tops, loops) {
  /** @type {SVGElement[]} */
  const arrows = [];
  /** @param {number} from @param {number} to @param {string} d */
  const draw = (from, to, d) => {
    const isBack = loops.some(({ header, latches }) => header === to && latches.includes(from));
    const kind = isBack ? "edge back" : "edge";
    arrows.push(shape("path", { class: kind, "data-edge": `${from}-${to}`, d }));
  };
  /** @type {Map<string, Trunk>} */
  const byTarget = new Map();
  column.forEach(({ id: from, succs }, index) => {
    for (const to of succs) {
      if (to === column[index + 1]?.id) {
        draw(from, to, `M0 ${tops[from] + BOX.height} V${tops[to]} m-4 -6 l4 6 l4 -6`);
        continue;
      }
      const side = tops[to] > tops[from] ? 1 : -1;
      const entry = tops[to] + BOX.entry;
      const fresh = { to, side, froms: [], top: entry, bottom: entry, reach: 0 };
      /** @type {Trunk} */
      const trunk = byTarget.get(`${to} ${side}`) ?? fresh;
      byTarget.set(`${to} ${side}`, trunk);
      trunk.froms.push(from);
      trunk.top = Math.min(trunk.top, tops[from] + BOX.exit);
      trunk.bottom = Math.max(trunk.bottom, tops[from] + BOX.exit);
    }
  });
  const trunks = [...byTarget.values()];
  chooseLanes(trunks);
  for (const { to, froms, side, reach } of trunks) {
    const wall = side * BOX.reach;
    const tip = `m${6 * side} -4 l${-6 * side} 4 l${6 * side} 4`;
    const arrival = `V${tops[to] + BOX.entry} H${wall} ${tip}`;
    for (const from of froms) {
      draw(from, to, `M${wall} ${tops[from] + BOX.exit} H${side * reach} ${arrival}`);
    }
  }
  return { arrows, trunks };
}

/**
 * Each takes the nearest free lane. Short ones choose first, so that long ones go round them.
 * @param {Trunk[]} trunks
 */
function chooseLanes(trunks) {
  trunks.sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  for (const trunk of trunks) {
    const beside = trunks.filter(
      ({ side, top, bottom }) => side === trunk.side && top <= trunk.bottom && trunk.top <= bottom,
    );
    const taken = new Set(beside.map((other) => other.reach));
    trunk.reach = BOX.reach + 1.5 * LANE_WIDTH;
    while (taken.has(trunk.reach)) trunk.reach += LANE_WIDTH;
  }
}
