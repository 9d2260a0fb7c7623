// @ts-check
// Keeps the panes in step with the editor.

const ANSWER = "/dev/answer";
/** A job that takes longer is given up, once the text has moved on. */
const PATIENCE = 1000;

const compiling = new Runner();
let isBehind = false;
let began = 0;
/** @type {Place | null} Where a program that has just been opened is to be shown. */
let awaitedPlace = null;
/** @type {Mark[]} */
let compileMarks = [];

/** @param {string[]} words @param {string[]} after what follows the input @returns {Job} */
function job(words, after = []) {
  const name = FILE_NAMES[language()];
  // The newline keeps a snippet from looking like the name of a file.
  const input = name ?? `${editor.value}\n`;
  const files = givenFiles();
  files.push(["/dev/stdin", field("stdin").value]);
  if (name) files.push([name, editor.value]);
  return { words: ["minic", ...words, input, ...after], files };
}

/** @param {string[]} stages */
function question(stages) {
  return ["explain", "--json", `--stages=${stages.map(stageName)}`, ...optionWords(), "-o", ANSWER];
}

/** Keys may come faster than answers. Only the latest text is asked about. */
async function follow() {
  if (compiling.finish) {
    isBehind = true;
    if (performance.now() - began > PATIENCE) compiling.stop();
    return;
  }
  byId("editor").ariaBusy = "true";
  do {
    isBehind = false;
    began = performance.now();
    let said = "";
    const listen = (/** @type {Printed[]} */ all) => all.forEach(({ text }) => (said += text));
    const stages = openStages();
    const outcome = await compiling.run(job(question(stages)), listen);
    if (!outcome) continue;
    showMessages(said);
    compileMarks = outcome.marks;
    showMarks(compileMarks);
    showAnswer(outcome, stages);
  } while (isBehind);
  byId("editor").ariaBusy = "false";
}

/** @param {string} said */
function showMessages(said) {
  byId("messages").textContent = said;
  byId("messages-pane").hidden = said === "";
}

/**
 * After an error, the panes keep the last good result.
 * @param {Outcome} outcome @param {string[]} stages
 */
function showAnswer({ files }, stages) {
  const answer = files.get(ANSWER);
  document.body.classList.toggle("stale", !answer);
  if (!answer) return;
  const wanted = awaitedPlace ?? place();
  if (!isBehind) awaitedPlace = null;
  takeData(JSON.parse(answer));
  takeSentences();
  showStages(stages);
  showPlace(wanted);
  followCaret();
}
