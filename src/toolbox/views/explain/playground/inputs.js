// @ts-check
// What a program is given besides its text: arguments, standard input and files.

/** Of a longer file that a program has written, only the start is shown. */
const MOST_SHOWN = 10_000;

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** Blanks part them, and quotes join. A lab takes values such as `a=3` in their place. */
function argumentWords() {
  const quoted = field("arguments").value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const words = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return language() === "lab" || words.length === 0 ? words : ["--", ...words];
}

/** @param {Element} row */
function fieldsOf(row) {
  return /** @type {HTMLInputElement[]} */ ([...row.querySelectorAll("input, textarea")]);
}

/** @returns {[string, string][]} */
function givenFiles() {
  return [...byId("files").children].map(fieldsOf).map(([name, text]) => [name.value, text.value]);
}

/** @param {string} name @param {string} text */
function addFile(name, text) {
  byId("files").append(/** @type {HTMLTemplateElement} */ (byId("a-file")).content.cloneNode(true));
  const row = /** @type {Element} */ (byId("files").lastElementChild);
  const [nameField, textField] = fieldsOf(row);
  nameField.value = name;
  textField.value = text;
  row.querySelector("button")?.addEventListener("click", () => {
    row.remove();
    byId("inputs").dispatchEvent(new Event("input"));
  });
  return textField;
}

/** Each run starts from the given files, so what it writes is only shown. */
function showWritten(/** @type {Job} */ work, /** @type {Outcome | null} */ outcome) {
  const given = new Map(work.files);
  const all = [...(outcome?.files ?? [])];
  const written = all.filter(([name, text]) => name !== ANSWER && given.get(name) !== text);
  const show = (/** @type {[string, string]} */ [name, text]) => {
    const start = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}\u2026` : text;
    return make("details", "", [make("summary", "", [`wrote ${name}`]), make("pre", "", [start])]);
  };
  byId("written").replaceChildren(...written.slice(0, 100).map(show));
}

byId("add-file").onclick = () => addFile(`data${givenFiles().length || ""}.txt`, "").focus();
byId("view-inputs").onclick = () => openView("inputs", sectionOf("inputs").hidden === true);
