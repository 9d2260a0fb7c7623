// @ts-check
// What the page is given, and what its panes hold. The files of this folder make one script.
//
// Each thing on the page has a link: its source line, its row of the final IR, or its value.
// Pointing at `sum += i;` lights everything whose link has the same source line.
// The program's text only ever becomes text nodes.
"use strict";

/**
 * @typedef {object} Link
 * @property {number} [source]
 * @property {number} [row]
 * @property {number} [value]
 * @property {number[]} [values] those that it reads or writes
 * @property {string} [says] what it does, in a sentence
 * @property {Link[]} [parts] for what stands for several lines, such as a block
 * @typedef {"added" | "removed"} Change
 * @typedef {{bytes?: string, offset?: number}} Encoding
 * @typedef {{change?: Change, isCurrent?: boolean}} Marks
 * @typedef {Link & Encoding & Marks & {text: string, number?: number}} Line
 * @typedef {Line & {values: number[], isCall: boolean}} Row
 * @typedef {object} Block
 * @property {number} id
 * @property {[number, number]} lines where its instructions start and end
 * @property {number[]} succs
 * @property {number} [loop] the smallest that it is in
 * @property {boolean} [isDead]
 * @typedef {{header: number, latches: number[], parent?: number}} Loop
 * @typedef {{blocks: Block[], loops: Loop[]}} Graph
 * @typedef {{pass: string, about: string, pane: "ir" | "asm", lines: Line[], graph?: Graph}} Step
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
 * @property {Graph} [graph] of the rows, unless it is too large
 * @property {Line[]} asm
 * @property {Value[]} values
 * @property {string[]} allocation the steps of an allocator of the textbooks
 * @property {string} summary
 * @typedef {object} Data
 * @property {string} file
 * @property {Line[]} source
 * @property {string[]} registers those that the allocator hands out
 * @property {Func[]} functions
 * @property {Line[][]} stages the further ones that were asked for
 * @property {[string, string][]} glossary each name of a register, and what it is for
 * @typedef {{node: HTMLElement | SVGElement, link: Link}} Item
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
let data = JSON.parse(byId("data").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (byId("function"));

/** @type {Map<HTMLElement, Item[]>} What each pane holds. */
const panes = new Map();
/** @type {WeakMap<Element, Link>} */
const links = new WeakMap();
/** @type {Func} What is shown while there is no function. */
const NO_FUNCTION = {
  name: "", source: 0, steps: [], rows: [], asm: [], values: [], allocation: [], summary: "",
};
let func = NO_FUNCTION;
/** An index into `func.steps`. One past the end stands for the result. */
let step = 0;
/** @type {Element | null} What was last clicked or reached by a key. It stays lit. */
let kept = null;
/** @type {(isNewPlace: boolean) => void} Is told when the reader chooses a function or a pass. */
let remember = () => {};

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, children = []) {
  const node = document.createElement(tag);
  node.className = className;
  children.forEach((child) => node.append(child));
  return node;
}

/**
 * Gives a pane new contents. Tab stops once in each pane, and the arrows move within it.
 * @param {string} id @param {Item[]} items @param {Element[]} children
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
