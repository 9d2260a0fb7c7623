// @ts-check
// Keeps the function and the pass in the address, so that Back, a reload and a link all work.
//
//     prog.html#function=main&pass=fold.2        the second time that `fold` changes `main`
//
// Each function gets an entry in the browser's history. Passes do not, or Back would take ages.

const passNames = () => [...func.steps.map(({ pass }) => pass), "result"];

/** What the address calls each step. */
function stepNames() {
  return passNames().map((name, index, all) => {
    const earlier = all.slice(0, index).filter((other) => other === name).length;
    return earlier === 0 ? name : `${name}.${earlier + 1}`;
  });
}

function address() {
  return `#${new URLSearchParams({ function: func.name, pass: stepNames()[step] })}`;
}

/** What the address does not name is the first function, and its result. */
function showAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const index = data.functions.findIndex(({ name }) => name === wanted.get("function"));
  choose(Math.max(index, 0));
  const position = stepNames().indexOf(wanted.get("pass") ?? "");
  if (position >= 0) showStep(position);
}
