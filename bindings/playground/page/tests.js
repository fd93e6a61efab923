// Runs a play's tests, in an engine of their own.

import { showAnswer, showTests } from "./answers.js";
import { make, messageOf } from "./dom.js";
import { Engine, Interrupted } from "./engine.js";

const engine = new Engine();

export const stopTests = () => engine.interrupt();

/** @param {import("./parts.js").Files} files */
export async function runTests(files) {
  stopTests();
  const onclick = () => {
    stopTests();
    showAnswer("The tests were stopped");
  };
  showAnswer("Running the tests…", make("button", { onclick }, "Stop"));
  try {
    showTests(await engine.call("test", files));
  } catch (error) {
    if (error instanceof Interrupted) return;
    showAnswer("The tests could not run", make("pre", {}, messageOf(error)));
  }
}
