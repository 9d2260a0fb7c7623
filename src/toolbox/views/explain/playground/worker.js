// @ts-check
// Runs one of minic's commands at a time, away from the page, which can end it at any moment.
//
// This is the other side of `host/browser/page.rs`. A fresh instance stands for a fresh process.
"use strict";

const encoder = new TextEncoder();
const decoder = new TextDecoder();
/** Is thrown to leave the instance. */
const EXIT = Symbol("exit");

const failure = () => ({ status: 1, files: new Map(), marks: [] });

/** @param {Job} job @param {WebAssembly.Module} compiler */
function run(job, compiler) {
  /** @type {Outcome} */
  const outcome = failure();
  const parts = [job.words.join("\0"), ...job.files.flat()].map((text) => encoder.encode(text));
  /** @type {(at: number, size: number) => Uint8Array} An address has no sign. */
  const bytes = (at, size) => new Uint8Array(memory.buffer, at >>> 0, size);
  /** @type {(at: number, size: number) => string} */
  const text = (at, size) => decoder.decode(bytes(at, size));
  /** @type {Record<string, (...numbers: number[]) => unknown>} */
  const page = {
    part_count: () => parts.length,
    part_size: (index) => parts[index].length,
    copy_part: (index, to) => bytes(to, parts[index].length).set(parts[index]),
    write: (stream, at, size) => postMessage({ printed: [{ stream, text: text(at, size) }] }),
    mark: (line, kind, length, at, size) => {
      outcome.marks.push({ line, severity: text(kind, length), text: text(at, size) });
    },
    keep: (name, length, at, size) => outcome.files.set(text(name, length), text(at, size)),
    now: () => performance.timeOrigin + performance.now(),
    wait: (time) => {
      for (const end = performance.now() + time; performance.now() < end; );
    },
    exit: (status) => {
      outcome.status = status;
      throw EXIT;
    },
  };
  const { exports } = new WebAssembly.Instance(compiler, { page });
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  try {
    /** @type {Function} */ (exports.main)();
  } catch (thrown) {
    if (thrown !== EXIT) throw thrown;
  }
  return outcome;
}

onmessage = ({ data: { job, compiler } }) => {
  try {
    postMessage({ outcome: run(job, compiler) });
  } catch (error) {
    const text = `minic: error: the browser has too little stack or memory for this (${error})\n`;
    postMessage({ printed: [{ stream: 2, text }], outcome: failure() });
  }
};
