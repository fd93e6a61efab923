// Keeps the story going, and passes on what the audience does.

import { reasonTree, showAnswer } from "./answers.js";
import { byId, clock, fillMenu, make, menuById, messageOf, redraw } from "./dom.js";
import { Crashed, Engine, Interrupted } from "./engine.js";
import { Feelings } from "./feelings.js";
import { clearStory, tell } from "./story.js";

/** @import { Calls } from "../worker/main.js" */
/** @import { Files } from "./parts.js" */

/** Milliseconds: between two frames, and before a slow one is remarked on. */
const [FRAME, PATIENCE] = [100, 2000];
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export class Stage {
  #engine = new Engine();
  #feelings = new Feelings();
  /** The last version of the play that had no mistakes. @type {Files | undefined} */
  #files;
  #isOpen = false;
  #isPaused = false;
  /** How many calls are unanswered, and when one last was answered. */
  #work = { calls: 0, since: 0 };
  #time = 0;

  /** @param {import("./problems.js").Reveal} reveal */
  constructor(reveal) {
    byId("restart").onclick = () => this.#restart();
    byId("pause").onclick = () => this.#pause(!this.#isPaused);
    byId("locale").onchange = () => this.#send("setLocale", menuById("locale").value);
    byId("why").onclick = () => this.#why("", reveal);
    byId("why-not").onclick = () => this.#why(menuById("verb").value, reveal);
    setInterval(() => this.#frame(), FRAME);
  }

  /** Clears it for another play. */
  close() {
    this.#files = undefined;
    this.#feelings.chosen = "";
    this.#outline({ title: "", characters: [], areas: [], sensors: [], actions: [], locales: [] });
    this.#pause(false);
    this.#restart();
  }

  /** Takes up a play that has no mistakes, keeping the story so far. @param {Files} files */
  take(files) {
    this.#files = files;
    if (!this.#isOpen) return this.#restart();
    this.#attend(async () => {
      this.#outline(await this.#engine.call("reload", files));
      await this.#advance(0);
    });
  }

  #restart() {
    const files = this.#files;
    this.#engine.interrupt();
    this.#isOpen = Boolean(files);
    clearStory();
    this.#draw({ time: 0, story: [], offers: [], minds: new Map(), unwatched: 0 });
    if (!files) return;
    this.#attend(async () => {
      this.#outline(await this.#engine.call("open", files).catch((error) => {
        if (!(error instanceof Interrupted)) this.#isOpen = false;
        throw error;
      }));
      const locale = menuById("locale");
      if (locale.selectedIndex > 0) await this.#engine.call("setLocale", locale.value);
      await this.#advance(0);
    });
  }

  /** @param {boolean} isPaused */
  #pause(isPaused) {
    this.#isPaused = isPaused;
    byId("pause").textContent = isPaused ? "Go on" : "Pause";
  }

  #frame() {
    const { calls, since } = this.#work;
    byId("slow").hidden = !calls || performance.now() - since < PATIENCE;
    if (!this.#isOpen || this.#isPaused || calls || document.hidden) return;
    this.#attend(() => this.#advance(FRAME * Number(menuById("speed").value)));
  }

  /** @param {number} length */
  async #advance(length) {
    this.#draw(await this.#engine.call("advance", length));
  }

  /**
   * An input has its effect at once, even in a pause.
   * @template {"press" | "choose" | "setLocale"} Name
   * @param {Name} name @param {Parameters<Calls[Name]>} given
   */
  #send(name, ...given) {
    this.#attend(() => this.#engine.call(name, ...given).then(() => this.#advance(0)));
  }

  /** @param {string} verb @param {import("./problems.js").Reveal} reveal */
  #why(verb, reveal) {
    const who = this.#feelings.chosen;
    const question = verb ? `Why does ${who} not ${verb}` : `Why does ${who} act so`;
    this.#attend(async () => {
      const reasons = await this.#engine.call("why", who, verb);
      showAnswer(`${question}, at ${clock(this.#time)}?`, reasonTree(reasons, reveal));
    });
  }

  /** Does some work with the engine, and tells of any failure. @param {() => Promise<void>} act */
  async #attend(act) {
    if (!this.#isOpen) return;
    if (!this.#work.calls++) this.#work.since = performance.now();
    try {
      await act();
    } catch (error) {
      if (error instanceof Interrupted) return;
      if (error instanceof Crashed) this.#isOpen = false;
      tell([{ sort: "error", time: this.#time, who: "", text: messageOf(error) }], "");
    } finally {
      this.#work = { calls: this.#work.calls - 1, since: performance.now() };
    }
  }

  /** @param {ReturnType<Calls["open"]>} outline */
  #outline({ sensors, actions, locales }) {
    redraw(byId("sensors"), sensors, () => sensors.length ? [row("Press", sensors, (sensor) =>
      this.#send("press", sensor))] : []);
    fillMenu("verb", actions.toSorted());
    fillMenu("locale", locales, languageOf);
    byId("locale").hidden = locales.length < 2;
    byId("why-not").hidden = byId("verb").hidden = !actions.length;
  }

  /** @param {ReturnType<Calls["advance"]>} view */
  #draw({ time, story, offers, minds, unwatched }) {
    this.#time = time;
    byId("clock").textContent = clock(time);
    redraw(byId("choices"), offers, () => offers.map(([who, choices]) =>
      row(`${who} may`, choices, (text) => this.#send("choose", who, text))));
    this.#feelings.show(minds, unwatched);
    tell(story, this.#feelings.chosen);
  }
}

/** @param {string} title @param {string[]} texts @param {(text: string) => void} take */
const row = (title, texts, take) => make("div", { className: "inputs" }, make("h3", {}, title),
  ...texts.map((text) => make("button", { onclick: () => take(text) }, text)));

/** A play may call its languages anything. @param {string} code */
function languageOf(code) {
  try {
    return LANGUAGES.of(code) ?? code;
  } catch {
    return code;
  }
}
