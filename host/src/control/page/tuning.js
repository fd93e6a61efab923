// The sliders. Each is a number in the play's text.

import { call } from "./call.js";
import { draw, h, place } from "./draw.js";

const GROUPS = [
  "Free numbers", "Thresholds and fades", "Appraisals", "Attitudes", "Personality", "Needs",
  "Goals", "Features and rules",
];
/** How many of those are unfolded at first. */
const UNFOLDED = 4;
/** The usual range of a number, by the keyword before it. */
const RANGES = new Map([
  ["threshold", [0, 10]], ["feel", [0, 10]], ["importance", [0, 10]], ["priority", [0, 20]],
  ["desirability", [-10, 10]], ["praiseworthiness", [-10, 10]],
  ["likes", [-10, 10]], ["dislikes", [-10, 10]],
  ["personality", [-1, 1]], ["temperament", [-1, 1]],
]);

/** The dials of one character, in one edition of the play. */
let board = { dials: [] };
/** The values that have yet to be sent. One call is made at a time, so a drag builds no backlog. */
const unsent = new Map();
let isSending = false;

/** Fetches the dials, unless they are of this character and this revision, or one is moving. */
export async function refreshDials(who, revision) {
  if (isSending || (board.who === who && board.revision === revision)) return;
  const fresh = who ? await call("dials", { who }) : { dials: [] };
  if (!isSending) board = { ...fresh, who, revision };
}

async function turn(dial, value, room) {
  if (!Number.isFinite(value)) return;
  dial.value = value;
  unsent.set(dial.dial, { edition: board.edition, dial: dial.dial, value });
  room.redraw();
  if (isSending) return;
  isSending = true;
  // What is added to a map while it is gone through is reached in its turn.
  for (const [key, details] of unsent) {
    unsent.delete(key);
    await room.order("tune", details);
  }
  // A value that was refused is put back by the next fetch.
  [isSending, board.revision] = [false, undefined];
}

async function download(room) {
  const answer = await room.order("patch");
  if (!answer) return;
  const href = URL.createObjectURL(new Blob([answer.patch], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "tuning.diff" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function writeBack(room) {
  const answer = await room.order("write_back");
  if (answer) room.say(`Written to ${answer.files.join(", ")}`);
}

/** Draws the panel. */
export function drawTuning(parent, { tuned, has_files: hasFiles }, room) {
  const button = (selector, words, onclick) =>
    h(selector, { key: words, disabled: tuned === 0, onclick }, words);
  const group = (name, position) => {
    const dials = board.dials.filter((dial) => dial.group === name);
    const changed = dials.filter(({ value, written }) => value !== written).length;
    return dials.length > 0 && h("details.group", { key: name, open: position < UNFOLDED },
      h("summary", {}, name, changed > 0 && h("span.count", {}, changed)),
      dials.map((dial) => slider(dial, room)));
  };
  draw(parent,
    h("div.row", {},
      hasFiles && button("button.chief", "Write back", () => writeBack(room)),
      button(hasFiles ? "button" : "button.chief", "Download", () => download(room)),
      button("button", "Revert", () => room.order("revert"))),
    h("p.quiet", {}, "A slider changes the running play at once, for everyone who has that line. ",
      hasFiles ? "No file changes until you write back." : "This play has no files to write to."),
    GROUPS.map(group));
}

function range({ keyword, written, value, after, free }) {
  const size = Math.abs(written) * (keyword === "fades" ? 4 : 2) || 1;
  const round = 10 ** Math.floor(Math.log10(size));
  const most = Math.ceil(size / round) * round;
  const usual = after.startsWith("%") ? [0, 100] : RANGES.get(keyword);
  const [low, high] = free ?? usual ?? [written < 0 ? -most : 0, most];
  const step = Number(`1e${Math.floor(Math.log10((high - low) / 40))}`);
  return { min: Math.min(low, written, value), max: Math.max(high, written, value), step };
}

function slider(dial, room) {
  const { before, after, written, value, file, line } = dial;
  const set = ({ target }) => turn(dial, target.valueAsNumber, room);
  const label = `${before.trim()} … ${after.trim()}`.trim();
  return h("div.dial", { key: dial.dial, class: value !== written && "tuned" },
    h("p", {}, h("code", {}, before.trimStart(), h("mark", {}, String(value)), after), " ",
      place(`${file}:${line}:1`)),
    h("input", { type: "range", ...range(dial), value, "aria-label": label, oninput: set }),
    h("input", { type: "number", step: "any", value, "aria-label": label, onchange: set }),
    h("button", {
      disabled: value === written, title: `Back to ${written}`, "aria-label": `Back to ${written}`,
      onclick: () => turn(dial, written, room),
    }, "↺"));
}
