// Answers the page's calls, in the order made. All that touches the engine runs here.

import { PathemaError, Play } from "../../js/pathema.js";
import { Show } from "./show.js";

/** @typedef {Record<string, string>} Files */
/** @typedef {typeof calls} Calls */

/** @type {Show} */
let show;

/** @template T @param {Files} files @param {(play: Play) => T} use */
function withPlay(files, use) {
  const play = Play.fromFiles(files);
  try {
    return use(play);
  } finally {
    play.free();
  }
}

const calls = {
  check: (/** @type {Files} */ files) => Play.check(files),
  test: (/** @type {Files} */ files) => withPlay(files, (play) => play.test()),
  open: (/** @type {Files} */ files) => withPlay(files, (play) => {
    show?.mind.free();
    show = new Show(play);
    return play.outline();
  }),
  reload: (/** @type {Files} */ files) => withPlay(files, (play) => {
    show.reload(play);
    return play.outline();
  }),
  advance: (/** @type {number} */ length) => show.advance(length),
  press: (/** @type {string} */ sensor) => show.press(sensor),
  /** @param {string} who @param {string} text */
  choose: (who, text) => show.choose(who, text),
  setLocale: (/** @type {string} */ locale) => show.mind.setLocale(locale),
  /** @param {string} who @param {string} verb Empty to ask why, and else why not. */
  why: (who, verb) => verb ? show.mind.whyNot(who, verb) : show.mind.why(who),
};

addEventListener("message", ({ data: [name, ...given] }) => {
  try {
    postMessage({ answer: Reflect.apply(Reflect.get(calls, name), null, given) });
  } catch (error) {
    // After any other error the engine cannot be trusted, and the page starts another.
    if (!(error instanceof PathemaError)) throw error;
    postMessage({ refusal: error.message });
  }
});
postMessage({ answer: "ready" });
