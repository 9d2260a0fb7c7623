// @ts-check
// Indentation, by Enter, Tab and a closing brace. After Escape, Tab leaves the editor instead.

const INDENT = "    ";
let isEscaped = false;

/** Only this way of changing the text can be undone. @param {string} text */
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

const lineStart = () => editor.value.slice(0, editor.selectionStart).lastIndexOf("\n") + 1;
const beforeCaret = () => editor.value.slice(lineStart(), editor.selectionStart);

/** @param {string} text */
const outdented = (text) => text.replace(/^( {1,4}|\t)/gm, "");

/** Changes all the lines that the selection touches. @param {(text: string) => string} change */
function changeLines(change) {
  const start = lineStart();
  const wasRange = editor.selectionStart !== editor.selectionEnd;
  const old = editor.value.slice(start, editor.selectionEnd);
  const changed = change(old);
  if (changed === old) return;
  editor.selectionStart = start;
  type(changed);
  if (wasRange) editor.selectionStart = start;
}

/** Otherwise the writer has already gone back by hand. @param {string} blanks */
function isAsDeepAsTheBlock(blanks) {
  const above = editor.value.slice(0, lineStart()).trimEnd().split("\n").pop() ?? "";
  return blanks.length >= above.search(/\S|$/) + Number(above.endsWith("{"));
}

/** @param {KeyboardEvent} event */
function indent(event) {
  // While an input method is at work, Enter and Tab are its own.
  if (event.isComposing || event.keyCode === 229 || event.key === "Shift") return;
  const leaves = isEscaped;
  isEscaped = event.key === "Escape";
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const before = beforeCaret();
  if (event.key === "Enter") {
    type(`\n${before.match(/^\s*/)?.[0]}${before.trimEnd().endsWith("{") ? INDENT : ""}`);
  } else if (event.key === "}" && before.trim() === "") {
    if (isAsDeepAsTheBlock(before)) changeLines(outdented);
    type("}");
  } else if (event.key !== "Tab" || leaves) {
    return;
  } else if (event.shiftKey) {
    changeLines(outdented);
  } else if (editor.selectionStart === editor.selectionEnd) {
    type(INDENT.slice(before.length % INDENT.length));
  } else {
    changeLines((text) => text.replace(/^(?=.)/gm, INDENT));
  }
  event.preventDefault();
}

editor.addEventListener("keydown", indent);
