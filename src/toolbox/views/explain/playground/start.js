// @ts-check
// Starts the playground.

/** @type {{welcome: string}} */
const setup = JSON.parse(byId("setup").textContent ?? "");

document.title = "minic playground";
arrangeViews(follow);
placeEditor();
editor.value = setup.welcome;
drawText();
follow();

editor.addEventListener("input", () => {
  drawText();
  follow();
});
