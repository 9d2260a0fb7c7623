// @ts-check
// Starts the page of `minic explain`. It keeps the function and the pass in the address, so that
// Back, a reload and a link all work.
//
//     prog.html#function=main&pass=fold.2        the second time that `fold` changes `main`
//
// Each function gets an entry in the browser's history. Passes do not, or Back would take ages.

function showAddress() {
  showPlace(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  goToFunction();
}

remember = (isNewPlace) => {
  const address = `#${new URLSearchParams(place())}`;
  if (isNewPlace) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
};

document.title = `${data.file} \u2013 minic explain`;
byId("file").textContent = data.file;
list("source", data.source.map((line, source) => ({ ...line, source })));
takeData(data);
showAddress();
window.onhashchange = showAddress;
