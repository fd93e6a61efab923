// Joins the parts of the page: an edit is kept, then checked, and staged if it has no mistakes.

import { closeAnswer } from "./answers.js";
import { byId, messageOf, notify } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine, Interrupted } from "./engine.js";
import { showProblems } from "./problems.js";
import { share } from "./share.js";
import { Shelf } from "./shelf.js";
import { Stage } from "./stage.js";
import { runTests, stopTests } from "./tests.js";

/** @import { Problem, Reveal } from "./problems.js" */

/** How long after the last key a play is checked, in milliseconds. */
const LULL = 300;
let lull = 0;

const checker = new Engine();
/** @type {Reveal} */
const reveal = (path, place) => editor.reveal(path, place);
const stage = new Stage(reveal);

const editor = new Editor((files) => {
  shelf.keep(files);
  byId("answer").classList.add("stale");
  checkAfter(LULL);
});

const shelf = new Shelf((files) => {
  editor.open(files);
  stage.close();
  stopTests();
  closeAnswer();
  byId("problems").replaceChildren();
  byId("held").hidden = true;
  checkAfter(0);
});

/** @param {number} delay */
function checkAfter(delay) {
  Object.assign(byId("verdict"), { textContent: "Checking…", className: "" });
  clearTimeout(lull);
  lull = window.setTimeout(check, delay);
}

async function check() {
  const { files } = editor;
  checker.interrupt();
  /** @type {Problem[]} */
  let problems;
  try {
    problems = await checker.call("check", files);
  } catch (error) {
    if (error instanceof Interrupted) return;
    const message = `This play could not be checked. ${messageOf(error)}`;
    problems = [{ error: true, message, file: null, line: 0, column: 0, length: 0 }];
  }
  if (files !== editor.files) return;
  editor.mark(problems);
  showProblems(problems, reveal);
  const isSound = !problems.some((it) => it.error);
  byId("held").hidden = isSound;
  if (isSound) stage.take(files);
}

byId("test").onclick = () => runTests(editor.files);
byId("share").onclick = () => share(editor.files);
byId("close-notice").onclick = () => notify();
shelf.start();
