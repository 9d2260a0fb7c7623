// @ts-check
// A link holds what a draft does, deflated and in base64. It follows a `#`, so no server sees it.

const LINK = "#work=";
/** A short link can inflate to far more than anyone would share. */
const MOST_INFLATED = 4_000_000;

async function makeLink() {
  const plain = new Blob([encodeWork(currentWork())]).stream();
  const packed = plain.pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.split("#")[0] + LINK + safe;
}

/** @param {string} letters */
async function inflate(letters) {
  const packed = new Blob([fromBase64(letters.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size < MOST_INFLATED; ) {
    const { value } = await reader.read();
    if (!value) return new Blob(chunks).text();
    chunks.push(value);
    size += value.length;
  }
  throw new RangeError();
}

async function openLink() {
  if (!location.hash.startsWith(LINK)) return;
  byId("tools").ariaBusy = "true";
  try {
    const text = await inflate(location.hash.slice(LINK.length)).catch(() => {
      throw new Error("it has been cut short, or is too large");
    });
    if (openWork(decodeWork(text))) menu("programs").value = "link";
  } catch (error) {
    notify(`That link cannot be opened: ${/** @type {Error} */ (error).message}.`);
  }
  byId("tools").ariaBusy = "false";
}

/** Once something else is shown, a reload must not go back to the link. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
}

byId("share").onclick = async () => {
  byId("tools").ariaBusy = "true";
  field("link").value = await makeLink();
  byId("sharing").showPopover();
  field("link").select();
  byId("copied").hidden = !document.execCommand("copy");
  byId("tools").ariaBusy = "false";
};
