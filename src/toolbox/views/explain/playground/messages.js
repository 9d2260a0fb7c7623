// @ts-check
// What passes between the page and a worker. This file is only for the type checker.

/**
 * @typedef {object} Job
 * @property {string[]} words the command line
 * @property {[string, string][]} files the name and the text of each
 * @property {number} [frozenClock] if given, time starts there, and passes only as it is asked for
 * @typedef {{stream: number, text: string}} Printed
 * @typedef {{line: number, severity: string, text: string}} Mark
 * @typedef {object} Outcome
 * @property {Mark[]} marks the line of each message
 * @property {number} status
 * @property {Map<string, string>} files as the command has left them
 */
