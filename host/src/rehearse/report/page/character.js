// One character, or one group: its goals, its inner life and its actions.

import { ratio, sum } from "./figures.js";
import { flipFlops, starves } from "./findings.js";
import { goalGraph } from "./graph.js";
import { axis, bar, history, ranged, strip } from "./plots.js";
import { code, duration, folded, html, listed, note, number } from "./words.js";
import { percent, place, table } from "./words.js";

const SORTS = [
  ["emotion", "Emotions"], ["mood", "Mood"], ["need", "Needs"], ["feature", "Features"],
];
const GLOSSES = { valence: "sad to glad", activity: "calm to excited" };

function goalRow(goal, group, span) {
  const flags = [starves(goal) && "starves", flipFlops(goal) && "flip-flops"].filter(Boolean);
  const name = [code(goal.name), flags.map((flag) => html("span.flag", flag)), place(goal.place)];
  if (goal.starts === 0) return [name, html("span.quiet", "never started"), "", "", ""];
  const ended = sum(goal.endings);
  const facts = [
    goal.starts > 1 && `${duration(goal.time / goal.starts)} each`,
    goal.endings[1] > 0 && `${percent(goal.endings[1] / ended)} fail`,
  ];
  return [
    name,
    html("div.measured", bar(goal.share), html("span", ranged(goal.share, percent))),
    strip(goal.timeline, group.presence, span),
    goal.blocked > 0 ? percent(goal.blocked) : "",
    [number(goal.starts), html("small", facts.filter(Boolean).join(", "))],
  ];
}

function goalsOf(group, span) {
  if (group.goals.length === 0) return note("It has no goals.");
  const rows = group.goals.map((goal) => goalRow(goal, group, span));
  const heads = ["Goal", "Share of its time", ["When", axis(span)], "Kept waiting", "Starts"];
  return html("div.beside",
    html("div", html("h3", "Time in each goal"),
      table("goals", heads, rows),
      note("Several goals can be active at once. One is kept waiting for the part of its time ",
        "in which it has something to do and another has the resources.")),
    html("div", html("h3", "Goal graph"), goalGraph(group.goals)));
}

/** How a measure's mean is put in words. */
export const wordsFor = (measure) => (measure.isTruth ? percent : number);

function card(measure, span) {
  const { name, sort, value, words } = measure;
  const say = wordsFor(measure);
  const facts = measure.isNumber && [
    measure.isTruth ? `true ${percent(value.mean)} of the time` : `mean ${number(value.mean)}`,
    say(value.low) !== say(value.high) && ` (${say(value.low)} to ${say(value.high)} by seed)`,
    sort === "emotion" && `, felt ${percent(measure.on)} of the time`,
  ];
  return html(`figure.${sort}`,
    html("figcaption", code(name), sort === "mood" && ` ${GLOSSES[name]}`, html("small", facts)),
    measure.timeline && history(measure, span),
    words.slice(0, 5).map(([word, share]) => html("div.measured",
      html("span.word", word), bar({ mean: share }), html("span", percent(share)))));
}

/** What a measure always was, if it never changed. */
function constant({ isNumber, isTruth, low, high, words }) {
  if (!isNumber) return words.length === 1 ? words[0][0] : undefined;
  if (low !== high || words.length > 0) return undefined;
  return isTruth ? String(low === 1) : number(low);
}

function measuresOf(group, span, [sort, heading]) {
  const all = group.measures.filter((one) => one.sort === sort && (one.isNumber || one.words[0]));
  const still = all.filter((measure) => constant(measure) !== undefined);
  const moving = all.filter((measure) => !still.includes(measure));
  return all.length > 0 && [
    html("h3", heading),
    html("div.cards", moving.map((measure) => card(measure, span))),
    still.length > 0 && note("Never seen to change: ",
      listed(still.map((measure) => [code(measure.name), ` (${constant(measure)})`])), "."),
  ];
}

function actionsOf(group) {
  const share = (part, { count }) => (part > 0 ? percent(ratio(part, count)) : "");
  const row = (action) => [
    code(action.verb),
    html("div.measured", bar({ mean: action.count }, group.actions[0].count),
      html("span", number(action.count))),
    share(action.cancelled, action),
    share(action.failed, action),
  ];
  const heads = ["Action", "Times begun", "Broken off", "Failed"];
  return group.actions.length > 0 && [
    html("h3", "Actions"),
    folded(group.actions, 8, (some) => table("actions", heads, some.map(row))),
  ];
}

export function character(group, span) {
  return [
    group.count > 1 && note(`All who are called ${group.name} and a number, taken together: `,
      `up to ${number(group.count)} at once.`),
    goalsOf(group, span),
    note("In the plots below, the line is the mean and the band holds the usual ",
      "values. The bars to the right show how much of the time is spent at each level."),
    SORTS.map((sort) => measuresOf(group, span, sort)),
    actionsOf(group),
  ];
}
