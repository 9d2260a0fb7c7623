// @ts-check
// Keeps the panes in step with the editor.

const ANSWER = "/dev/answer";
/** A job that takes longer is given up, once the text has moved on. */
const PATIENCE = 1000;

const compiling = new Runner();
let isBehind = false;
let began = 0;

/** @param {string[]} words @returns {Job} */
function job(words) {
  return { words: ["minic", ...words, "prog.c"], files: [["prog.c", editor.value]] };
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
    const outcome = await compiling.run(job(["explain", "--json", "-O0", "-o", ANSWER]), () => {});
    if (outcome) showAnswer(outcome);
  } while (isBehind);
  byId("editor").ariaBusy = "false";
}

/** @param {Outcome} outcome */
function showAnswer({ files }) {
  const answer = files.get(ANSWER);
  if (!answer) return;
  const wanted = place();
  takeData(JSON.parse(answer));
  showPlace(wanted);
  followCaret();
}
