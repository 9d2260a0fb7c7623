// @ts-check
// The editor is a plain text area, so undo and input methods are the browser's own. The source pane
// lies beneath it, and draws the colours, the numbers and the light.

const editor = /** @type {HTMLTextAreaElement} */ (byId("text"));
const sourceLines = () => (panes.get(byId("source")) ?? []).map(({ node }) => node);
const caretLine = () => editor.value.slice(0, editor.selectionStart).split("\n").length - 1;

function placeEditor() {
  const scroller = Object.assign(make("div", ""), { id: "editor" });
  const layers = Object.assign(make("div", ""), { id: "layers" });
  const source = byId("source");
  source.replaceWith(scroller);
  layers.append(source, editor);
  scroller.append(layers);
}

function drawText() {
  const texts = editor.value.split("\n");
  const lines = texts.map((text, source) => ({ text, source, number: source + 1 }));
  list("source", lines, SYNTAXES[language()]);
  sourceLines()[0].tabIndex = -1;
  // The layers have only now grown to hold the text, and until then the text area had to scroll.
  byId("editor").scrollBy(editor.scrollLeft, editor.scrollTop);
  editor.scrollTo(0, 0);
}

/** Lines of assembly say what they do. */
function takeSentences() {
  panes.get(byId("source"))?.forEach(({ link }, index) => (link.says = data.source[index]?.says));
}

/** The gravest message of a line stands at its end. @param {Mark[]} marks */
function showMarks(marks) {
  const lines = sourceLines();
  lines.forEach((node) => delete node.dataset.severity);
  for (const severity of ["error", "warning", "note"]) {
    for (const { line, text } of marks.filter((mark) => mark.severity === severity)) {
      const node = lines[line];
      if (node && !node.dataset.severity) Object.assign(node.dataset, { severity, message: text });
    }
  }
}

/** The line with the caret counts as clicked. */
function followCaret() {
  const line = sourceLines()[caretLine()];
  // A new line is not drawn until the next frame.
  if (document.activeElement !== editor || !line) return;
  kept = line;
  // While the program is stepped, the function to show is the one that is running.
  if (!machine) enter(kept);
  light(kept);
}

document.addEventListener("selectionchange", followCaret);
editor.addEventListener("compositionstart", () => editor.classList.add("composing"));
editor.addEventListener("compositionend", () => editor.classList.remove("composing"));
