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

/** A page cannot keep up with a message for each letter, so after so many they go in batches. */
const SINGLY = 2000;
const BATCH_MILLISECONDS = 50;

/** Gathers what a job prints. */
class Printer {
  /** @type {Printed[]} */
  waiting = [];
  sent = 0;
  due = 0;
  /** A character may come a byte at a time. */
  decoders = [new TextDecoder(), new TextDecoder()];

  /** @param {number} stream @param {Uint8Array} bytes */
  add(stream, bytes) {
    const text = this.decoders[stream - 1].decode(bytes, { stream: true });
    const last = this.waiting.at(-1);
    if (last?.stream === stream) last.text += text;
    else this.waiting.push({ stream, text });
    if (this.sent < SINGLY || performance.now() > this.due) this.flush();
  }

  flush() {
    postMessage({ printed: this.waiting });
    this.waiting = [];
    this.sent++;
    this.due = performance.now() + BATCH_MILLISECONDS;
  }
}

/** @param {Printer} printer */
function realClock(printer) {
  return {
    now: () => performance.timeOrigin + performance.now(),
    wait: (/** @type {number} */ time) => {
      printer.flush();
      // A worker cannot sleep in the midst of a call.
      for (const end = performance.now() + time; performance.now() < end; );
    },
  };
}

/** @param {number} time */
function pretendedClock(time) {
  return { now: () => time++, wait: (/** @type {number} */ more) => (time += more) };
}

/** @param {Job} job @param {WebAssembly.Module} compiler @param {Printer} printer */
function run(job, compiler, printer) {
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
    write: (stream, at, size) => printer.add(stream, bytes(at, size)),
    mark: (line, kind, length, at, size) => {
      outcome.marks.push({ line, severity: text(kind, length), text: text(at, size) });
    },
    keep: (name, length, at, size) => outcome.files.set(text(name, length), text(at, size)),
    ...(job.frozenClock ? pretendedClock(job.frozenClock) : realClock(printer)),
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
  const printer = new Printer();
  try {
    const outcome = run(job, compiler, printer);
    postMessage({ printed: printer.waiting, outcome });
  } catch (error) {
    const text = `minic: error: the browser has too little stack or memory for this (${error})\n`;
    postMessage({ printed: [...printer.waiting, { stream: 2, text }], outcome: failure() });
  }
};
