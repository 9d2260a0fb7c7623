// @ts-check
// Draws the machine's registers, flags and stack, with what has changed since the last look.

/**
 * @typedef {object} Cell
 * @property {string} [place] a register or an address, and perhaps another way to say that
 * @property {string} [name]
 * @property {string} [value]
 * @property {boolean} [isUnset]
 * @typedef {object} Machine
 * @property {number} step how many instructions have run
 * @property {string} [ending] how the program ends. Then there is only the last step's number
 * @property {number} source
 * @property {number} [function]
 * @property {number} [instruction] the index of the next one among that function's lines
 * @property {{line: number, over: number, out: number, visits: [number, number][]}} back
 * @property {Cell[]} registers
 * @property {Cell[]} flags
 * @property {{name: string, cells?: Cell[]}[]} frames
 */

/** @type {Map<string | undefined, string | undefined>} The value that each place had. */
let lastValues = new Map();
const keyOf = (place = "") => place.split(" ")[0];

/** @param {Cell} cell */
function drawCell({ place = "", name = "", value = "", isUnset }) {
  const parts = [make("b", "", [place]), make("span", "", [name]), make("code", "", [value])];
  const node = make("div", "cell", parts);
  node.classList.toggle("unset", isUnset === true);
  // At the first look nothing is news, and what has been forgotten never is.
  const mayBeNews = lastValues.size > 0 && !isUnset;
  node.classList.toggle("fresh", mayBeNews && lastValues.get(keyOf(place)) !== value);
  if (isUnset) node.title = "Nothing has set this.";
  if (data.glossary.some(([known]) => known === place)) parts[0].className = "scratch";
  if (data.registers.includes(place)) {
    parts[0].className = "register";
    tint(parts[0], place);
  }
  return node;
}

/** @param {Machine | null} shown */
function drawMachine(shown) {
  sectionOf("registers").hidden = sectionOf("stack").hidden = !shown;
  if (!shown) return lastValues.clear();
  const { registers, flags, frames } = shown;
  byId("registers").replaceChildren(make("div", "flags", flags.map(drawCell)));
  byId("registers").append(...registers.map(drawCell));
  const drawFrame = (/** @type {Machine["frames"][0]} */ { name, cells = [] }) =>
    make("div", "frame", [make("h3", "", [name]), ...cells.map(drawCell)]);
  byId("stack").replaceChildren(...frames.map(drawFrame));
  const cells = [...byId("stack").querySelectorAll(".cell")];
  const news = cells.filter((node) => node.matches(".fresh"));
  reveal(byId("stack"), news.length > 0 ? news.slice(-1) : cells.slice(-1));
  const all = [...registers, ...flags, ...frames.flatMap((frame) => frame.cells ?? [])];
  lastValues = new Map(all.map(({ place, value }) => [keyOf(place), value]));
}
