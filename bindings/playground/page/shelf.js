// Which play is open: an example, a link's or the writer's own. An edit makes it the writer's own.

import { byId, make, menuById, messageOf, notify, redraw } from "./dom.js";
import { allDrafts, deleteDraft, loadDraft, saveDraft } from "./drafts.js";
import { nameOf } from "./files.js";
import { hasPlay, unpack } from "./link.js";
import { parts } from "./parts.js";

/** @import { Draft } from "./drafts.js" */
/** @import { Files } from "./parts.js" */

const LINKED = "The play in the link";
const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export class Shelf {
  /** A name in `#given`, or a draft's key. */
  #current = "";
  /** @type {Draft | undefined} */
  #draft;
  /** The plays that are not the writer's own. */
  #given = { ...parts.examples };
  #onOpen;

  /** @param {(files: Files) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    menuById("plays").onchange = () => {
      notify();
      forgetLink();
      this.#open(menuById("plays").value);
    };
    byId("delete").onclick = () => {
      if (!this.#draft || !confirm(`Delete “${nameOf(this.#draft.files)}” for good?`)) return;
      deleteDraft(this.#draft);
      this.#open();
    };
    addEventListener("hashchange", () => this.start());
    addEventListener("storage", () => this.#draw());
  }

  /** Opens the link's play, or else the last that was edited, or else the first example. */
  async start() {
    if (hasPlay(location.hash)) {
      try {
        this.#given[LINKED] = await unpack(location.hash);
        notify();
        return this.#open(LINKED);
      } catch (error) {
        notify(messageOf(error));
      }
    }
    if (!this.#current) this.#open();
  }

  /** @param {Files} files */
  keep(files) {
    forgetLink();
    this.#draft = saveDraft(files, this.#draft);
    this.#current = this.#draft.key;
    this.#draw();
  }

  #open(name = allDrafts().at(0)?.key ?? "") {
    this.#draft = loadDraft(name);
    this.#current = this.#draft || name in this.#given ? name : Object.keys(this.#given)[0];
    this.#draw();
    this.#onOpen(this.#draft?.files ?? this.#given[this.#current]);
  }

  #draw() {
    const groups = Object.entries({
      "To start from": Object.keys(this.#given).map((name) => [name, name]),
      "Yours, kept in this browser": allDrafts().map(({ key, files, edited }) =>
        [`${nameOf(files)} (yours, ${WHEN.format(edited)})`, key]),
    }).filter(([, plays]) => plays.length);
    redraw(byId("plays"), groups, () => groups.map(([label, plays]) =>
      make("optgroup", { label }, ...plays.map(([text, value]) => new Option(text, value)))));
    menuById("plays").value = this.#current;
    byId("delete").hidden = !this.#draft;
  }
}

/** The address must not hold a play other than the one that is open. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
}
