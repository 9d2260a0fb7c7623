// @ts-check
// The chart of live ranges, and the list of homes beside it.

/** A browser takes too long over a wider chart, and nobody could read it. */
const MOST_ROWS = 2000;

/** In letters. A name that does not fit even the widest ends in an ellipsis. */
const NARROWEST_COLUMN = 3.7;
const WIDEST_COLUMN = 14;

function drawChart() {
  if (func.rows.length > MOST_ROWS) {
    byId("chart-note").textContent = `not drawn for more than ${MOST_ROWS} rows of IR`;
    return fill("chart", []);
  }
  /** @type {Item[]} */
  const items = [];
  /** @type {Map<string, HTMLElement>} */
  const tracks = new Map(data.registers.map((register) => [register, make("div", "track")]));
  const percent = (/** @type {number} */ halves) => `${(50 * halves) / func.rows.length}%`;
  func.values.forEach(({ name, home, lane, isSpilled, spans }, value) => {
    if (!lane) return;
    const track = tracks.get(lane) ?? make("div", "track");
    tracks.set(lane, track);
    for (const [start, end] of spans ?? []) {
      const node = make("div", isSpilled ? "bar spilled" : "bar", [make("span", "", [name])]);
      Object.assign(node.style, { left: percent(start), width: percent(end - start) });
      node.title = `${name}: ${home}`;
      if (!isSpilled) tint(node, lane);
      track.append(node);
      items.push({ node, link: { value } });
    }
  });
  const lanes = [...tracks].filter(([, track]) => track.firstChild).map(([name, track]) => {
    const isRegister = data.registers.includes(name);
    const heading = make("b", isRegister ? "register" : "", [name]);
    if (isRegister) tint(heading, name);
    return make("div", "lane", [heading, track]);
  });
  const columns = func.rows.map((row, number) => {
    const node = make("div", row.isCall ? "column call" : "column");
    node.append(make("span", "", [String(number)]));
    items.push({ node, link: row });
    return node;
  });
  const ruler = make("div", "lane ruler", [make("b", "comment", ["IR row"])]);
  const chart = make("div", "lanes", [make("div", "columns", columns), ruler, ...lanes]);
  const longest = Math.max(...["IR row", ...tracks.keys()].map((name) => name.length));
  chart.style.setProperty("--heading", `${longest + 2}ch`);
  chart.style.setProperty("--rows", String(func.rows.length));
  chart.style.setProperty("--column", `${columnWidth()}ch`);
  fill("chart", items, [chart]);
  byId("chart-note").textContent = [
    "by register",
    func.rows.some((row) => row.isCall) && "a grey column is a call",
    func.values.some((value) => value.isSpilled) && "point at a spill to see its rivals",
  ].filter(Boolean).join(" \u00b7 ");
}

/** How many letters wide a row must be for each value's name to fit its longest bar. */
function columnWidth() {
  let width = NARROWEST_COLUMN;
  for (const { name, spans } of func.values) {
    if (!spans?.length) continue;
    const halves = Math.max(...spans.map(([start, end]) => end - start));
    width = Math.max(width, (2 * (name.length + 0.7)) / halves);
  }
  return Math.min(width, WIDEST_COLUMN);
}

/** The spills come first, since they are what needs explaining. */
function listHomes() {
  const items = func.values.map(({ name, type, home, why, isSpilled }, value) => {
    const parts = [make("code", "", [`${name} : ${type} \u2192 ${home}`]), make("span", "", [why])];
    return { node: make("div", isSpilled ? "home spilled" : "home", parts), link: { value } };
  });
  const rank = (/** @type {number} */ value) => (func.values[value].isSpilled ? 0 : 1);
  fill("homes", items.sort((a, b) => rank(a.link.value) - rank(b.link.value)));
  byId("homes-note").textContent = func.summary;
  byId("allocation").textContent = func.allocation.join("\n");
}
