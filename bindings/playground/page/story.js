// The story so far.

import { byId, clock, make } from "./dom.js";

/** @import { Entry } from "../worker/show.js" */

const MOST_SHOWN = 300;
const list = byId("story");
const everyone = /** @type {HTMLInputElement} */ (byId("everyone"));

/** The last entry, and how many times running it has come. */
let last = { key: "", times: 0 };

export function clearStory() {
  list.replaceChildren();
  last = { key: "", times: 0 };
}

/**
 * Adds to it. Bare actions are told only of one character, unless everyone's are asked for.
 * @param {Entry[]} entries @param {string} chosen
 */
export function tell(entries, chosen) {
  const told = entries.filter((it) =>
    it.sort !== "action" || it.who === chosen || everyone.checked);
  if (!told.length) return;
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
  for (const { sort, time, who, text } of told) {
    const key = [sort, who, text].join();
    last = { key, times: key === last.key ? last.times + 1 : 1 };
    if (last.times > 1) list.lastChild?.remove();
    const name = sort === "line" ? `${who}: ` : sort === "action" ? `${who} does ` : "";
    const times = last.times > 1 ? make("small", {}, ` ×${last.times}`) : "";
    list.append(make("li", { className: sort }, make("time", {}, clock(time)),
      make("p", {}, make("b", {}, name), make("span", {}, text), times)));
  }
  while (list.children.length > MOST_SHOWN) list.firstChild?.remove();
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}

// The pane shrinks when choices appear, and the newest line must stay in view.
new ResizeObserver(() => list.scrollTo(0, list.scrollHeight)).observe(list);
