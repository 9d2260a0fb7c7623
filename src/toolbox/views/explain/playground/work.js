// @ts-check
// All that a draft or a link holds: the program, its options and the view.
//
// Users store this, so each later release must open it. A new field gets a default in `BLANK`. Any
// other change needs a new version, and a way here from the old one.

const VERSION = 1;

const BLANK = {
  text: "",
  language: "c",
  level: "-O0",
  /** @type {Record<string, boolean>} Those that are not as the level would have them. */
  passes: {},
  regs: "8",
  allocator: "priority",
  arguments: "",
  stdin: "",
  /** @type {[string, string][]} */
  files: [],
  views: ["asm"],
  analysis: "live",
  bytes: false,
  function: "",
  pass: "result",
};
/** @typedef {typeof BLANK} Work */

/** These have a control of the same name. */
const FIELDS = /** @type {const} */ ([
  "text", "language", "level", "regs", "allocator", "arguments", "stdin", "analysis",
]);

/** @returns {Work} */
function currentWork() {
  const work = {
    ...BLANK,
    ...(awaitedPlace ?? place()),
    passes: Object.fromEntries(unusualPasses().map(({ name, checked }) => [name, checked])),
    files: givenFiles(),
    views: [...Object.keys(VIEWS), "inputs"].filter((id) => !sectionOf(id).hidden),
    bytes: field("bytes").checked,
  };
  FIELDS.forEach((name) => (work[name] = field(name).value));
  return work;
}

/** @param {Work} work */
function showWork(work) {
  leaveStepping();
  running.stop();
  live = null;
  for (const name of FIELDS) {
    field(name).value = work[name];
    if (field(name).matches("select")) field(name).value ||= BLANK[name];
  }
  setPasses(work.passes);
  byId("files").replaceChildren();
  work.files.forEach(([name, text]) => addFile(name, text));
  [...Object.keys(VIEWS), "inputs"].forEach((id) => openView(id, work.views.includes(id)));
  field("bytes").checked = work.bytes;
  byId("output-pane").hidden = true;
  awaitedPlace = { function: work.function, pass: work.pass };
  // The last good result was another program's.
  takeData({ ...data, functions: [], stages: [] });
  showStages(openStages());
  showFunction(0);
  showOptions();
  editor.setSelectionRange(0, 0);
  drawText();
  byId("editor").scrollTo(0, 0);
  follow();
}

const encodeWork = (/** @type {Work} */ work) => JSON.stringify({ version: VERSION, ...work });

/** Throws an error that says what is wrong. @param {string} text @returns {Work} */
function decodeWork(text) {
  const { version, ...stored } = JSON.parse(text);
  if (version !== VERSION) throw new Error("it needs a newer playground");
  const work = { ...BLANK, ...stored };
  const kind = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);
  const isSound = Object.entries(BLANK).every(([name, usual]) => kind(work[name]) === kind(usual));
  if (!isSound || !work.files.every(Array.isArray)) throw new Error("it is damaged");
  return work;
}
