// @ts-check
// Which panes are open. They stand in two rows, in the order of the pipeline.

/** Each pane that can be opened, with its title. Those that the page lacks are made here. */
const VIEWS = {
  tokens: "Tokens",
  parser: "Parser",
  tree: "Tree",
  scopes: "Scopes",
  ir: "IR",
  ssa: "SSA",
  graph: "Flow",
  rounds: "Data flow",
  asm: "Assembly",
  chart: "Live ranges",
  homes: "Homes",
};
const LOWER = ["chart", "homes"];

const analysis = /** @type {HTMLSelectElement} */ (byId("analysis"));
/** @param {string} id */
const sectionOf = (id) => /** @type {HTMLElement} */ (byId(id).closest("section"));
const openViews = () => Object.keys(VIEWS).filter((id) => !sectionOf(id).hidden);
/** Only these need to be asked for. */
const openStages = () =>
  openViews().filter((id) => byId(id).matches(".stage") && byId(id).checkVisibility());
const stageName = (/** @type {string} */ id) => (id === "rounds" ? analysis.value : id);

/** @param {string} id @param {string} title */
function makeStage(id, title) {
  const pane = Object.assign(make("div", "code stage"), { id });
  const heading = make("h2", "", [title, make("small", "")]);
  if (id === "rounds") heading.append(analysis);
  return make("section", "", [heading, pane]);
}

/** @param {() => void} onChange */
function arrangeViews(onChange) {
  const upper = make("div", "row upper", [sectionOf("source")]);
  const lower = make("div", "row lower", ["inputs", "messages", "output"].map(sectionOf));
  document.querySelector("main")?.append(upper, lower);
  document.querySelector("header")?.before(byId("views"));
  byId("views").append(chooser);
  for (const [id, title] of Object.entries(VIEWS)) {
    (LOWER.includes(id) ? lower : upper).append(byId(id) ? sectionOf(id) : makeStage(id, title));
    const button = Object.assign(make("button", "", [title]), { id: `view-${id}` });
    button.onclick = () => {
      openView(id, button.ariaPressed !== "true");
      onChange();
    };
    byId("views").append(button);
    openView(id, id === "asm");
  }
  upper.append(sectionOf("registers"), sectionOf("stack"));
  analysis.onchange = onChange;
}

/** @param {string} id @param {boolean} isOpen */
function openView(id, isOpen) {
  sectionOf(id).hidden = !isOpen;
  byId(`view-${id}`).ariaPressed = String(isOpen);
}

/** @param {string[]} asked the panes whose stages `data` has */
function showStages(asked) {
  asked.forEach((id, index) => list(id, data.stages[index] ?? [], "ir"));
  // With no pass to choose, the bar of passes would only be in the way.
  document.body.classList.toggle("passless", data.functions.every(({ steps }) => steps.length < 2));
  chooser.hidden = data.functions.length === 0;
}
