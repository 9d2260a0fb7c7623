// @ts-check
// Runs the program, and shows what it prints. That only ever becomes text nodes.

/** Of more output, only the end is kept. */
const MOST_LETTERS = 30_000;
const MOST_PIECES = 1000;

const running = new Runner();
const button = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (byId(id));

/** What a program has printed. */
class Transcript {
  /** @type {Printed[]} */
  pieces = [];
  size = 0;
  isCut = false;

  /** @param {Printed[]} printed */
  add(printed) {
    for (const piece of printed) {
      const last = this.pieces.at(-1);
      if (last?.stream === piece.stream) last.text += piece.text;
      else this.pieces.push(piece);
      this.size += piece.text.length;
      while (this.size > MOST_LETTERS || this.pieces.length > MOST_PIECES) this.cut();
    }
  }

  cut() {
    const first = this.pieces[0];
    const excess = this.size > MOST_LETTERS ? this.size - MOST_LETTERS : Infinity;
    this.size -= Math.min(excess, first.text.length);
    first.text = first.text.slice(excess);
    if (first.text === "") this.pieces.shift();
    this.isCut = true;
  }

  draw() {
    const spans = this.pieces.map(({ stream, text }) => make("span", `stream-${stream}`, [text]));
    if (this.isCut) spans.unshift(make("span", "comment", ["(earlier output is left out)\n"]));
    byId("output").replaceChildren(...spans);
    byId("console").scrollTop = byId("console").scrollHeight;
  }
}

/**
 * Does a job that Stop can end.
 * @param {Job} work @param {Transcript} transcript
 */
async function perform(work, transcript) {
  const pending = running.run(work, (printed) => transcript.add(printed));
  showWritten(work, null);
  showBusy();
  const outcome = await pending;
  showWritten(work, outcome);
  showBusy();
  return outcome;
}

function showBusy() {
  byId("console").ariaBusy = String(running.finish !== null);
  button("stop").disabled = running.finish === null;
}

/** @param {string} status */
function showStatus(status) {
  byId("output-pane").hidden = false;
  byId("status").textContent = status;
  byId("to-fault").hidden = true;
}

/** @type {Transcript | null} Of the latest run, as long as nothing has taken its place. */
let live = null;

/** The checks need the program as it was written, so this takes no options. */
async function run() {
  leaveStepping();
  const transcript = (live = new Transcript());
  transcript.draw();
  showStatus("running\u2026");
  // In a small window, the page may have to scroll to it.
  byId("output-pane").scrollIntoView({ block: "nearest" });
  showMarks(compileMarks);
  const text = editor.value;
  const timer = setInterval(() => live === transcript && transcript.draw(), 100);
  const outcome = await perform(job(["run", "-w"], argumentWords()), transcript);
  clearInterval(timer);
  if (live !== transcript) return;
  transcript.draw();
  showStatus(outcome ? `exit status ${outcome.status & 255}` : "stopped");
  if (editor.value !== text) return;
  showMarks([...(outcome?.marks ?? []), ...compileMarks]);
  // The checks of C are made on the IR, which has no steps to go to.
  const isFault = outcome?.marks.some(({ severity }) => severity === "error");
  const canStep = language() === "assembly" && !document.body.matches(".stale");
  byId("to-fault").hidden = !(isFault && canStep);
}

button("run").onclick = run;
/** How often Stop has been pressed. What was waiting for its turn then is dropped too. */
let stops = 0;
button("stop").onclick = () => {
  stops++;
  running.stop();
};
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) button("run").click();
});
