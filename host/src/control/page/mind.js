// The cards that show one character's mind at one time.

import { clock, datum, draw, h, number, place, span } from "./draw.js";

const PLEASANT = [
  "love", "joy", "happy_for", "gloating", "pride", "admiration", "gratification", "gratitude",
  "hope", "satisfaction", "relief",
];
/** The intensity at which an emotion's bar is full. */
const STRONGEST = 10;
/** How many of the latest actions are listed. */
const DEEDS = 60;

let onlyMistakes = false;

/** Draws the cards. `room` explains an action, and draws the page again. */
export function drawMind(parent, { mind: seen, deeds, pulse, present }, { at }, room) {
  if (!seen) return draw(parent);
  const isGone = !present && (at === undefined || at > pulse.at(-1)[0]);
  const mind = isGone ? departed(seen) : seen;
  parent.classList.toggle("gone", isGone);
  const past = deeds.filter(({ time }) => isGone || time <= mind.time).slice(-DEEDS).reverse();
  draw(parent,
    h("div.column", {},
      card("Emotions", emotions(mind), mind.emotions.length),
      card("Mood", mood(mind)),
      mind.needs.length > 0 && card("Needs", mind.needs.map(need)),
      card("Features", values(mind.features)),
      card("Attributes", values(mind.attributes))),
    h("div.column", {},
      card("Actions", actions(mind, past, room)),
      (mind.choices.length > 0 || past.some(({ words }) => words)) &&
        card("Speech", speech(mind, past, room)),
      card("Goals", goals(mind))),
    h("div.column.wide", {},
      card("Beliefs", beliefs(mind, room)),
      chips("Doubts", mind.doubts),
      chips("Other minds", mind.minds),
      chips("Episodes", mind.episodes)));
}

/** The last that was seen of one who has left, less all that it was in the middle of. */
function departed(mind) {
  return {
    ...mind,
    isGone: true,
    doing: [],
    choices: [],
    resources: mind.resources.map(([name]) => [name]),
    goals: mind.goals.map((goal) => ({ ...goal, active: false, step: null })),
    known: mind.known.map((known) => ({ ...known, seen: false })),
  };
}

function card(title, contents, count) {
  const settings = { key: title, id: title.toLowerCase() };
  return h("section.card", settings, h("h2", {}, title, count > 0 && ` · ${count}`), contents);
}

const chips = (title, texts) => texts.length > 0 &&
  card(title, h("div.chips", {}, texts.map((text) => h("code.chip", {}, text))), texts.length);

const nothing = (words) => h("p.quiet", {}, words);

function meter(key, label, share, value, tone) {
  return h("div.meter", { key, class: tone },
    h("span.label", {}, label),
    h("span.bar", { "--share": Math.min(Math.max(share, 0), 1) }),
    h("span.figure", {}, value));
}

function emotions(mind) {
  const rows = mind.emotions.map(({ emotion, toward, intensity }) => meter(
    `${emotion} ${toward}`,
    [emotion.replace("_", " "), toward && h("span.quiet", {}, ` → ${toward}`)],
    intensity / STRONGEST,
    intensity.toFixed(1),
    PLEASANT.includes(emotion) ? "pleasant" : "unpleasant"));
  return h("div.feelings", {}, rows.length > 0 ? rows : nothing("It feels nothing."));
}

function mood({ mood: [valence, activity] }) {
  const scale = (low, high, value, name) => h("div.scale", { title: name },
    h("span.quiet", {}, low),
    h("span.track", { "--share": (value + 1) / 2 }),
    h("span.quiet", {}, high),
    h("span.figure", {}, value.toFixed(2)));
  return [
    scale("miserable", "happy", valence, "valence"),
    scale("listless", "excited", activity, "activity"),
  ];
}

function need({ name, value, range: [low, high] }) {
  return meter(name, name, (value - low) / (high - low || 1), value.toFixed(2));
}

function values(pairs) {
  const rows = pairs.map(([name, value]) =>
    h("div", { key: name }, h("dt", {}, name), h("dd", {}, datum(value))));
  return rows.length > 0 ? h("dl", {}, rows) : nothing("It has none.");
}

function actions(mind, past, room) {
  const running = new Map(mind.doing);
  const row = ({ id, time, text }) => h("button.deed", {
    key: id,
    class: running.has(id) && "running",
    "aria-pressed": String(room.explained() === id),
    onclick: () => room.explain(id),
  },
  h("span.figure", {}, running.has(id) ? "now" : clock(time)),
  h("span.label", {}, running.get(id) ?? text.replace(`[${mind.who}] `, "")),
  h("span.why", {}, "why?"));
  const rows = [
    ...mind.doing.map(([id]) => ({ id })),
    ...past.filter(({ id, words }) => !words && !running.has(id)),
  ].map(row);
  const resource = ([name, verb]) =>
    h("span.chip", { key: name, class: verb && "busy" }, name, verb && h("b", {}, ` ${verb}`));
  const idle = mind.isGone ? `It has gone, and was last seen at ${clock(mind.time)}.`
    : "It is doing nothing.";
  return [
    h("div.deeds", {}, mind.doing.length === 0 && nothing(idle), rows),
    h("h3", {}, "Resources"),
    h("div.chips", { id: "resources" }, mind.resources.map(resource)),
  ];
}

function speech(mind, past, room) {
  const row = ({ id, time, text }) => h("button.deed", {
    key: id,
    "aria-pressed": String(room.explained() === id),
    onclick: () => room.explain(id),
  }, h("span.figure", {}, clock(time)), h("bdi.label", { title: text }, text),
  h("span.why", {}, "why?"));
  return [
    h("div.deeds", {}, past.filter(({ words }) => words).map(row)),
    mind.choices.length > 0 && [h("h3", {}, "Choices"),
      h("div.chips", {}, mind.choices.map((text) => h("bdi.chip", { key: text }, text)))],
  ];
}

function goals(mind) {
  const rank = ({ priority }) => priority ?? -Number.MAX_VALUE;
  const sorted = [...mind.goals].sort((a, b) => b.active - a.active || rank(b) - rank(a));
  const highest = Math.max(1, ...sorted.map(rank));
  const row = ({ name, place: at, active, since, priority, likelihood, doing, step }) =>
    h("div.goal", { key: name, class: active && "active", title: at },
      meter(name, name, priority / highest, priority === null ? "–" : number(priority, 1)),
      active && h("p.quiet", {}, [
        `for ${span(mind.time - since)}`,
        likelihood !== null && `${Math.round(likelihood * 100)}% likely`,
        doing.length > 0 && `doing ${doing.join(", ")}`,
      ].filter(Boolean).join(" · ")),
      step && h("p.step", {}, h("code", {}, step[0]), " ", place(step[1])));
  return sorted.length > 0 ? sorted.map(row) : nothing("It has none.");
}

function beliefs(mind, room) {
  const isMistaken = ([, believed, truth]) => truth !== null && datum(believed) !== datum(truth);
  const rows = (known) => {
    const when = known.seen ? "in sight" : `${span(mind.time - known.time)} ago`;
    const shown = known.beliefs.filter((belief) =>
      (onlyMistakes ? isMistaken(belief) : belief[0] !== "impact" || belief[1] !== 0));
    const whom = h("th", { rowspan: shown.length || 1 },
      known.who, " ", h("span.quiet", {}, when));
    const row = (belief, at) => h("tr", { class: isMistaken(belief) && "mistaken" },
      at === 0 && whom,
      h("td", {}, belief[0]),
      h("td", {}, datum(belief[1])),
      h("td", {}, belief[2] === null ? "" : datum(belief[2])));
    const bare = !onlyMistakes && h("tr", {}, whom, h("td", { colspan: 3 }));
    return h("tbody", { key: known.who }, shown.length > 0 ? shown.map(row) : bare);
  };
  const onchange = ({ target }) => {
    onlyMistakes = target.checked;
    room.redraw();
  };
  const known = [...mind.known].sort((a, b) => a.who.localeCompare(b.who, "en", { numeric: true }));
  const headings = ["Of", "Its", "Believes", "Truth"].map((word) => h("th", {}, word));
  return [
    h("div.chips", {}, mind.facts.map((fact) => h("code.chip", {}, fact))),
    known.length === 0 ? nothing("It keeps no picture of anyone.") : [
      h("label.option", {}, h("input", { type: "checkbox", checked: onlyMistakes, onchange }),
        "Only where it is mistaken"),
      h("div.ledger", { tabindex: 0 },
        h("table", {}, h("thead", {}, h("tr", {}, headings)), known.map(rows))),
    ],
  ];
}
