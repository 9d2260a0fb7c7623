// @ts-check
// Hands commands to the compiler, which is part of the page: gzipped, and then in base64.

/** @param {string} text */
function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

const compiler = (async () => {
  const packed = new Blob([fromBase64(byId("compiler").textContent ?? "")]).stream();
  const unpacked = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unpacked.arrayBuffer());
})();

const workerAddress = URL.createObjectURL(new Blob([byId("worker").textContent ?? ""]));

/** One worker, and the job that it is busy with. */
class Runner {
  worker = new Worker(workerAddress);
  /** @type {((outcome: Outcome | null) => void) | null} */
  finish = null;

  /**
   * Gives nothing if the job is stopped.
   * @param {Job} job @param {(printed: Printed[]) => void} show
   * @returns {Promise<Outcome | null>}
   */
  run(job, show) {
    this.stop();
    const worker = this.worker;
    worker.onmessage = ({ data: { printed, outcome } }) => {
      if (printed) show(printed);
      if (outcome) this.end(outcome);
    };
    compiler.then((compiler) => worker.postMessage({ job, compiler }));
    return new Promise((finish) => (this.finish = finish));
  }

  /** A program in an endless loop reads no messages, so its whole worker has to go. */
  stop() {
    if (!this.finish) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = new Worker(workerAddress);
    this.end(null);
  }

  /** @param {Outcome | null} outcome */
  end(outcome) {
    this.finish?.(outcome);
    this.finish = null;
  }
}
