// @ts-check
// Steps through the program. Each move asks `explain --step` afresh, which runs it from its start.

/** @type {Machine | null} */
let machine = null;
/** The time of day for all the runs of one visit, so that each repeats the last. */
let frozenClock = 0;

/** @param {number} steps @param {string} [goal] */
async function ask(steps, goal) {
  const stages = openStages();
  const words = [...question(stages), "-w", `--step=${steps}`];
  if (goal) words.push(`--until=${goal}`);
  const transcript = new Transcript();
  const slow = setTimeout(() => showStatus("running\u2026"), 300);
  const outcome = await perform({ ...job(words, argumentWords()), frozenClock }, transcript);
  clearTimeout(slow);
  if (!outcome && machine) showStatus(`stopped, and still at step ${machine.step}`);
  const answer = outcome?.files.get(ANSWER);
  /** @type {(Data & {machine: Machine}) | undefined} */
  const found = answer && JSON.parse(answer);
  return { outcome, transcript, stages, found };
}

/** Runs so many steps, and then on to the goal. @param {number} steps @param {string} [goal] */
async function go(steps, goal) {
  live = null;
  const { outcome, transcript, stages, found } = await ask(steps, goal);
  if (!outcome) return;
  const ending = found?.machine.ending;
  // A program that has ended has no state, so the page shows the one before its last step.
  const shown = ending ? (await ask(found.machine.step)).found : found;
  transcript.draw();
  showMarks([...outcome.marks, ...compileMarks]);
  showStatus(shown ? (ending ?? `at step ${shown.machine.step}`) : "");
  if (shown) showState(shown, stages);
}

/** @param {Data & {machine: Machine}} shown @param {string[]} stages */
function showState(shown, stages) {
  machine = shown.machine;
  document.body.classList.add("stepping");
  takeData(shown);
  showStages(stages);
  const next = data.functions[machine.function ?? -1]?.asm[machine.instruction ?? -1];
  if (next) next.isCurrent = true;
  kept = null;
  showFunction(machine.function ?? 0);
  drawMachine(machine);
  const { source } = machine;
  sourceLines().forEach((node, index) => node.classList.toggle("current", index === source));
  for (const id of ["source", "asm"]) reveal(byId(id), [...byId(id).querySelectorAll(".current")]);
  idleSentence = `Next: ${(next ?? data.source[source]).says}`;
  byId("says").textContent = idleSentence;
}

/** @param {string} [goal] */
function startStepping(goal) {
  frozenClock = Date.now();
  lastValues.clear();
  return go(0, goal);
}

function leaveStepping() {
  if (!machine) return;
  machine = null;
  idleSentence = "";
  running.stop();
  document.body.classList.remove("stepping");
  drawMachine(null);
  showStatus("");
  drawText();
  follow();
}

button("step").onclick = () => (machine ? leaveStepping() : startStepping());
