// The list of mistakes and warnings.

import { byId, counted, make, withCode } from "./dom.js";

/** @typedef {import("../../js/pathema.js").Problem} Problem */
/** @typedef {(path: string, place: import("./places.js").Place) => void} Reveal */

/** @param {Problem[]} problems @param {Reveal} reveal */
export function showProblems(problems, reveal) {
  const errors = problems.filter((it) => it.error).length;
  const warnings = problems.length - errors;
  byId("verdict").className = errors ? "error" : warnings ? "warning" : "good";
  byId("verdict").textContent = (errors ? counted(errors, "mistake") : "No mistakes") +
    (warnings ? `, ${counted(warnings, "warning")}` : "");
  const sorted = problems.toSorted((a, b) => Number(b.error) - Number(a.error));
  byId("problems").replaceChildren(...sorted.map(({ error, message, file, ...place }) => make(
    "li", { className: error ? "error" : "warning" },
    file ? placeLink(file, place, reveal) : "", " ", ...withCode(message.replaceAll("\n", " — ")),
  )));
}

/** @param {string} path @param {import("./places.js").Place} place @param {Reveal} reveal */
export function placeLink(path, place, reveal) {
  const onclick = () => reveal(path, place);
  return make("button", { className: "link", onclick }, `${path}, line ${place.line}`);
}
