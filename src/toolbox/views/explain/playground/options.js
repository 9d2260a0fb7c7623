// @ts-check
// The language, the level, the passes and the allocator, and the command line that they make.

const menu = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
const language = () => menu("language").value;
const switches = () => [...byId("switches").querySelectorAll("input")];

/** @type {Record<string, string>} A snippet is no file, but an argument, as in `minic '1+2'`. */
const FILE_NAMES = { c: "prog.c", lab: "prog.tac", assembly: "prog.s" };
/** @type {Record<string, string>} */
const SYNTAXES = { lab: "ir", assembly: "asm" };

function placeOptions() {
  document.body.prepend(byId("tools"), byId("moves"));
  for (let count = setup.registers; count > 0; count--) {
    menu("regs").add(new Option(`${count} of each kind`, String(count)));
  }
  for (const { name, about } of setup.passes) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", name });
    byId("switches").append(make("label", "", [box, make("b", "", [name]), about]));
  }
}

/** Whether the level alone turns a pass on. A lab gets only those that it can express. */
function isUsual(/** @type {string} */ pass) {
  const isPlain = setup.passes.some(({ name, isPlain }) => name === pass && isPlain);
  return menu("level").value !== "-O0" && (isPlain || language() !== "lab");
}

/** The passes that are not as the level would have them. */
const unusualPasses = () => switches().filter(({ name, checked }) => checked !== isUsual(name));

/** @param {Record<string, boolean>} unusual */
function setPasses(unusual) {
  switches().forEach((box) => (box.checked = unusual[box.name] ?? isUsual(box.name)));
}

function optionWords() {
  if (language() === "assembly") return [];
  const passes = unusualPasses().map(({ name, checked }) => `-f${checked ? "" : "no-"}${name}`);
  const allocation = ["--regs", menu("regs").value, "--allocator", menu("allocator").value];
  return [menu("level").value, ...passes, ...allocation];
}

/** Shows only what has a meaning for the language and the allocator. */
function showOptions() {
  document.body.dataset.language = language();
  for (const rules of byId("legend").querySelectorAll("div")) {
    rules.hidden = rules.className !== menu("allocator").value;
  }
}

/** @param {Event} event */
function onOption({ target }) {
  if (target === menu("level") || target === menu("language")) setPasses({});
  if (target === menu("language") && language() === "lab") openView("inputs", true);
  showOptions();
}
