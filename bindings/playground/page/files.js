// What a play's files may be.

/** @import { Files } from "./parts.js" */

export const MAIN = "main.play";

/** @param {string} path */
export const isPath = (path) =>
  /^([\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]*\/)*[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]*\.(play|po)$/u
    .test(path) && path.length <= 100;

/** For what comes from a link or from storage. @param {any} it @returns {it is Files} */
export const areFiles = (it) => typeof it?.[MAIN] === "string" &&
  Object.entries(it).every(([path, text]) => isPath(path) && typeof text === "string");

/** The entry, then those that it uses in that order, then the rest. @param {Files} files */
export function pathsOf(files) {
  const used = Array.from(files[MAIN].matchAll(/^use "(.*?)"/gm), (it) => it[1]);
  const all = new Set([MAIN, ...used, ...Object.keys(files)]);
  return [...all].filter((path) => Object.hasOwn(files, path));
}

/** Its title, or else its first character, even if it has mistakes. @param {Files} files */
export function nameOf(files) {
  const found = /^play "(.+?)"/m.exec(files[MAIN]) ?? /^character +([^\s{]+)/m.exec(files[MAIN]);
  return found?.[1].slice(0, 40) ?? "Untitled";
}
