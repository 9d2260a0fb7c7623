// @ts-check
// Keeps each program that has been edited as a draft, in the browser's own storage.
//
// An example or a link becomes a new draft at its first edit, so opening one replaces nothing.

const DRAFT = "minic-draft-";

/** @type {{key: string, stored: string} | null} The draft that is open, as this tab last saw it. */
let draft = null;
let isUnsaved = false;

/** The latest first, since a key ends in the time at which it was saved. */
function draftKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(DRAFT)).sort().reverse();
  } catch {
    return [];
  }
}

/** Each save has a new key. So if two tabs edit one draft, both their versions stay. */
function saveDraft() {
  const stored = encodeWork(currentWork());
  if (stored === draft?.stored) return;
  const key = `${DRAFT}${Date.now()}-${Math.random().toString(36).slice(2)}`;
  try {
    localStorage.setItem(key, stored);
    if (draft) localStorage.removeItem(draft.key);
    draft = { key, stored };
    isUnsaved = false;
  } catch {
    isUnsaved = true;
  }
  notify(isUnsaved ? "This browser will not keep the draft. Share makes a link that does." : "");
  listPrograms();
}

/** @param {string} text */
function notify(text) {
  byId("notice").textContent = text;
}

/** @param {string} stored */
function titleOf(stored) {
  try {
    const lines = decodeWork(stored).text.split("\n").filter((line) => /\w/.test(line));
    const title = lines.find((line) => !line.startsWith("#")) ?? lines[0] ?? "(empty)";
    return title.trim().slice(0, 40);
  } catch {
    return "(cannot be read)";
  }
}

function listPrograms() {
  const option = (/** @type {string} */ key) => new Option(titleOf(localStorage[key]), key);
  byId("drafts").replaceChildren(...draftKeys().map(option));
  if (draft) menu("programs").value = draft.key;
  byId("discard").hidden = !draft;
}

/** Returns whether it has been opened. @param {Work} work */
function openWork(work) {
  if (isUnsaved && !confirm("Your program is not saved. Leave it all the same?")) return false;
  draft = null;
  isUnsaved = false;
  notify("");
  showWork(work);
  byId("discard").hidden = true;
  return true;
}

/** @param {string} key */
function openDraft(key) {
  try {
    const stored = localStorage[key];
    if (openWork(decodeWork(stored))) draft = { key, stored };
  } catch (error) {
    notify(`That draft cannot be opened: ${/** @type {Error} */ (error).message}.`);
  }
  listPrograms();
}

/** @param {string} name */
function openExample(name) {
  const text = setup.examples.find((example) => example.name === name)?.text ?? setup.welcome;
  const fits = (/** @type {string} */ kind) => FILE_NAMES[kind] === `prog.${name.split(".").pop()}`;
  const language = Object.keys(FILE_NAMES).find(fits) ?? "c";
  const views = language === "lab" ? ["ir", "asm", "inputs"] : BLANK.views;
  // A lab's comment shows how to run it.
  const values = language === "lab" ? (text.match(/( \w+=\d+)+$/m)?.[0].trim() ?? "") : "";
  // Most are there to show a pass.
  openWork({ ...BLANK, text, language, views, arguments: values, level: name ? "-O2" : "-O0" });
}

function placePrograms() {
  byId("examples").append(...setup.examples.map(({ name }) => new Option(name)));
  menu("programs").onchange = () => {
    const { value } = menu("programs");
    if (value.startsWith(DRAFT)) openDraft(value);
    else openExample(value);
  };
  byId("discard").onclick = () => {
    if (!draft || !confirm("Delete this draft?")) return;
    localStorage.removeItem(draft.key);
    openExample("");
    listPrograms();
    menu("programs").value = "";
  };
  window.onstorage = listPrograms;
  window.onbeforeunload = (event) => (isUnsaved ? event.preventDefault() : undefined);
}
