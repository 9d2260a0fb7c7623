// @ts-check
// Puts a frame round each loop of the flow graph.
//
// The code of a loop need not be in one piece: a `return` may stand in its midst. So blocks keep
// the order of the code, except that the first block of a loop brings all the others with it.

const FRAME = { title: 18, margin: 6 };

/**
 * @typedef {object} Frame
 * @property {Loop} loop
 * @property {Block[]} blocks with those of the loops inside it
 * @property {Frame[]} inner
 * @property {number} top
 * @property {number} bottom
 * @property {{side: number, reach: number}[]} walls known once it is drawn
 */

/**
 * Works out how high everything stands. Each frame comes after those inside it.
 * @param {Graph} graph
 */
function stack({ blocks, loops }) {
  /** @type {Block[]} From top to bottom. */
  const column = [];
  /** @type {number[]} For each block's id, where its box starts. */
  const tops = [];
  /** @type {Frame[]} */
  const frames = [];
  let y = BOX.gap / 2;

  /** Places what is in a loop, or else everything. @param {number} [around] */
  function place(around) {
    /** @type {Frame[]} */
    const inner = [];
    for (const block of blocks) {
      if (block.id in tops) continue;
      if (block.loop === around) {
        column.push(block);
        tops[block.id] = y;
        y += BOX.height + BOX.gap;
        continue;
      }
      let child = block.loop;
      while (child !== undefined && loops[child].parent !== around) child = loops[child].parent;
      if (child !== undefined) inner.push(placeLoop(child));
    }
    return inner;
  }

  /** @param {number} id @returns {Frame} */
  function placeLoop(id) {
    const top = y - FRAME.margin;
    const first = column.length;
    y = top + FRAME.title;
    const inner = place(id);
    const bottom = y - BOX.gap + FRAME.margin;
    y += FRAME.margin;
    const frame = { loop: loops[id], blocks: column.slice(first), inner, top, bottom, walls: [] };
    frames.push(frame);
    return frame;
  }

  place();
  return { column, tops, frames, height: y };
}

/**
 * A frame is wide enough for the frames and the edges inside it.
 * @param {Frame} frame @param {Trunk[]} trunks @param {Line[]} lines @returns {Item}
 */
function drawLoop(frame, trunks, lines) {
  const { top, bottom } = frame;
  const edges = trunks.filter((trunk) => top < trunk.top && trunk.bottom < bottom);
  const inside = [...edges, ...frame.inner.flatMap((inner) => inner.walls)];
  frame.walls = [-1, 1].map((side) => ({ side, reach: reachOf(inside, side) + FRAME.margin }));
  const [left, right] = frame.walls.map((wall) => wall.reach);
  const node = shape("g", { class: "loop" }, [
    shape("rect", { x: -left, y: top, width: left + right, height: bottom - top, rx: 6 }),
    shape("text", { x: 3 - left, y: top + 13 }, [`loop B${frame.loop.header}`]),
  ]);
  return { node, link: { parts: frame.blocks.flatMap((block) => lines.slice(...block.lines)) } };
}
