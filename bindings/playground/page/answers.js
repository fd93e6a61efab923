// The pane under the editor, which has the results of the tests or the answer to a why.

import { byId, counted, make, withCode } from "./dom.js";
import { placeLink } from "./problems.js";

/** @import { Reason } from "../../js/pathema.js" */
/** @import { Reveal } from "./problems.js" */

export function closeAnswer() {
  byId("answer").hidden = true;
}
byId("close-answer").onclick = closeAnswer;

/** @param {string} title @param {(Node | string)[]} body */
export function showAnswer(title, ...body) {
  byId("answer-title").textContent = title;
  byId("answer-body").replaceChildren(...body);
  Object.assign(byId("answer"), { hidden: false, className: "" });
  byId("answer-body").scrollTop = 0;
  byId("answer").scrollIntoView({ block: "nearest" });
}

/** Failures come first. @param {{ name: string, failure: string | null }[]} tests */
export function showTests(tests) {
  if (!tests.length) return showAnswer("This play has no tests", "“A first play” ends with one.");
  const failed = tests.filter((it) => it.failure !== null);
  const passed = tests.filter((it) => it.failure === null);
  const title = failed.length
    ? `${failed.length} of ${counted(tests.length, "test")} failed`
    : `${counted(tests.length, "test")} passed`;
  showAnswer(title, make("ul", {}, ...[...failed, ...passed].map(({ name, failure }) =>
    failure === null
      ? make("li", { className: "good" }, `✓ ${name}`)
      : make("li", { className: "error" }, `✗ ${name}`, make("pre", {}, failure)))));
}

/** @param {Reason[]} reasons @param {Reveal} reveal @returns {HTMLElement} */
export function reasonTree(reasons, reveal) {
  return make("ul", { className: "reasons" }, ...reasons.map(({ text, place, because }) => {
    const [, path, line, column] = /^(.*):(\d+):(\d+)$/.exec(place ?? "") ?? [];
    const link = path ? placeLink(path, { line: +line, column: +column, length: 0 }, reveal) : "";
    const causes = because.length ? reasonTree(because, reveal) : "";
    return make("li", {}, ...withCode(text), " ", link, causes);
  }));
}
