// The writer's own plays, each under its own key in localStorage.

import { notify } from "./dom.js";
import { areFiles } from "./files.js";

/** @import { Files } from "./parts.js" */
/** @typedef {{ key: string, edited: number, files: Files }} Draft */

const PREFIX = "pathema.draft.";

/** Those that the browser would not store. @type {Map<string, Draft>} */
const unstored = new Map();
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());

/** @template T @param {() => T} act Storage may be forbidden, full or damaged. */
function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** @param {string} key @returns {Draft | undefined} */
export function loadDraft(key) {
  const draft = unstored.get(key) ?? attempt(() => JSON.parse(localStorage[key]));
  return areFiles(draft?.files) ? draft : undefined;
}

/** The last edited comes first. */
export function allDrafts() {
  const keys = new Set([...attempt(() => Object.keys(localStorage)) ?? [], ...unstored.keys()]);
  const drafts = [...keys].flatMap((key) => key.startsWith(PREFIX) && loadDraft(key) || []);
  return drafts.sort((a, b) => b.edited - a.edited);
}

/**
 * Keeps files in place of a draft. If another window has changed that, they become a new one.
 * @param {Files} files @param {Draft} [former]
 */
export function saveDraft(files, former) {
  const key = former && loadDraft(former.key)?.edited === former.edited
    ? former.key
    : PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("");
  const draft = { key, edited: Date.now(), files };
  try {
    localStorage.setItem(key, JSON.stringify(draft));
    unstored.delete(key);
  } catch {
    unstored.set(key, draft);
    notify("This browser will not keep your play. Before you leave, Share it and keep the link.");
  }
  return draft;
}

/** @param {Draft} draft */
export function deleteDraft({ key }) {
  unstored.delete(key);
  attempt(() => localStorage.removeItem(key));
}
