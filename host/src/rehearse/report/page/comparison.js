// How two plays differ. Characters, goals and measures are matched by name.

import { wordsFor } from "./character.js";
import { most, ratio } from "./figures.js";
import { findingList, findings } from "./findings.js";
import { bar, ranged } from "./plots.js";
import { code, folded, html, listed, note, percent, table } from "./words.js";

export const LETTERS = ["A", "B"];
/** A difference is shown if it is this much of a goal's time, or of a measure's range. */
const NOTICEABLE = 0.02;
const NEVER = { mean: 0, low: 0, high: 0 };

/** Each name in either list, with its item from each. */
function matched(lists, key) {
  const names = new Set(lists.flat().map(key));
  return [...names].map((name) => lists.map((list) => list.find((item) => key(item) === name)));
}

function goalChange(who, pair) {
  const values = pair.map((goal) => goal?.share ?? NEVER);
  const what = ["time in ", code(pair.find(Boolean).name)];
  return { who, what, values, say: percent, range: 1 };
}

function measureChange(who, pair) {
  const both = pair.filter(Boolean);
  const range = Math.max(...both.map((one) => one.high))
    - Math.min(...both.map((one) => one.low), pair.includes(undefined) ? 0 : Infinity);
  const what = [`${both[0].sort} `, code(both[0].name)];
  const values = pair.map((measure) => measure?.value ?? NEVER);
  return { who, what, values, say: wordsFor(both[0]), range };
}

function changes(pair) {
  const who = pair[0].name;
  const numbers = pair.map((group) => group.measures.filter((measure) => measure.isNumber));
  const measures = matched(numbers, (measure) => `${measure.sort} ${measure.name}`)
    .filter((two) => two.every(Boolean) || two.find(Boolean).sort === "emotion");
  return [
    ...matched(pair.map((group) => group.goals), (goal) => goal.name)
      .map((two) => goalChange(who, two)),
    ...measures.map((two) => measureChange(who, two)),
  ];
}

const size = ({ values: [a, b], range }) => ratio(Math.abs(b.mean - a.mean), range);
const isClear = ({ values: [a, b] }) => a.high < b.low || b.high < a.low;

function changeTable(all) {
  const row = ({ who, what, values, say }) => {
    const ends = [0, ...values.flatMap(({ low, high }) => [low, high])];
    const [floor, whole] = [Math.min(...ends), Math.max(...ends)];
    const line = (value, at) => html("div.measured", html(`b.${LETTERS[at]}`, LETTERS[at]),
      bar(value, whole, `fill ${LETTERS[at]}`, floor), html("span", ranged(value, say)));
    return [[html("strong", who), " ", what], values.map(line)];
  };
  return table("changes", ["What", "Mean"], all.map(row));
}

/** The characters and the goals that only one of the plays has. */
function onlyIn(pairs, at) {
  const has = (pair) => pair[at] && !pair[1 - at];
  const goals = pairs.filter((pair) => pair.every(Boolean)).flatMap((pair) =>
    matched(pair.map((group) => group.goals), (goal) => goal.name).filter(has)
      .map((two) => [`${pair[at].name}’s `, code(two[at].name)]));
  const all = [...pairs.filter(has).map((pair) => pair[at].label), ...goals];
  return all.length > 0 && html("p", `Only ${LETTERS[at]} has `, listed(all), ".");
}

function findingsOnlyIn(plays, at) {
  const grave = plays.map((play) => findings(play).filter((finding) => !finding.isMild));
  const words = (finding) => html("p", finding.headline).textContent;
  const shared = new Set(grave[1 - at].map(words));
  const own = grave[at].filter((finding) => !shared.has(words(finding)));
  return own.length > 0
    && [html("h3", `Needs attention only in ${LETTERS[at]}`), folded(own, 4, findingList)];
}

export function comparison(plays) {
  const pairs = matched(plays.map((play) => play.groups), (group) => group.name);
  const all = pairs.filter((pair) => pair.every(Boolean)).flatMap(changes);
  const large = most(all.filter((change) => size(change) >= NOTICEABLE), size);
  const hasSpread = plays.every((play) => play.runs.length > 1);
  const [clear, unclear] = [large.filter(isClear), large.filter((change) => !isClear(change))];
  return [
    [0, 1].map((at) => onlyIn(pairs, at)),
    [1, 0].map((at) => findingsOnlyIn(plays, at)),
    html("h3", "Largest differences"),
    clear.length > 0 ? folded(clear, 8, changeTable)
      : html("p", "No goal, emotion, need or feature clearly differs."),
    hasSpread ? note("In each of these, every seed of one play is above every seed of the other.")
      : note("With one seed, a difference may be luck. Add ", code("--seeds 5"), " to tell."),
    unclear.length > 0 && html("details",
      html("summary", `${unclear.length} more that may be luck, since the seeds overlap`),
      changeTable(unclear)),
  ];
}
