// The panel that says why a character did something, or why it does not.

import { call } from "./call.js";
import { clock, draw, h, place, quoted } from "./draw.js";

/** How many levels of causes are unfolded at first. */
const UNFOLDED = 5;

/** The last question, and its answer once that has come. */
let inquiry = {};
/** How many have been asked. It keys an answer, so that each is unfolded afresh. */
let count = 0;

/** The action that is being explained, if one is. */
export const explained = () => inquiry.deed;

/** Clears the panel, for another character. */
export function forgetReasons() {
  inquiry = {};
}

/** Asks why, of a `deed` or of the present, or why not, of a `verb`. */
export async function inquire({ deed, verb }, room) {
  const [who, asked] = [room.who(), { deed, verb, key: ++count, time: room.time() }];
  inquiry = asked;
  try {
    const answer = verb ? call("why_not", { who, verb }) : call("why", { who, deed });
    asked.reasons = (await answer).reasons;
  } catch (error) {
    asked.trouble = error.message;
  }
  room.redraw();
}

/** Draws the panel. */
export function drawReasons(parent, play, room) {
  const { deed, verb, key, time, reasons, trouble } = inquiry;
  const onchange = ({ target }) => target.value && inquire({ verb: target.value }, room);
  const options = [...play.verbs].sort().map((name) => h("option", { value: name }, name));
  draw(parent,
    h("div.row", {},
      h("button", { onclick: () => inquire({}, room) }, "Why, now?"),
      h("select", { "aria-label": "Why not", value: verb ?? "", onchange },
        h("option", { value: "" }, "Why not…"), options),
      verb && h("button", { onclick: () => inquire({ verb }, room) }, "Again")),
    !key && h("p.quiet", {}, "Click an action, to see the chain of causes that led to it."),
    trouble && h("p.trouble", {}, quoted(trouble)),
    reasons && deed === undefined && h("p.quiet", {}, `As things stood at ${clock(time)}:`),
    reasons && h("div.causes", { key }, reasons.map((reason) => cause(reason, 1))));
}

function cause({ text, place: at, because }, depth) {
  const words = [quoted(text), at && [" ", place(at)]];
  if (because.length === 0) return h("p", {}, words);
  return h("details", { open: depth < UNFOLDED },
    h("summary", {}, words),
    h("div", {}, because.map((reason) => cause(reason, depth + 1))));
}
