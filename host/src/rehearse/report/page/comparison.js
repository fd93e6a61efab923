// How two plays differ. Everything is matched by name. docs/reports.md states the tests for luck.

import { wordsFor } from "./character.js";
import { LETTERS, matched, most, ratio, spread, sum, triple } from "./figures.js";
import { findingList, findings, lineText } from "./findings.js";
import { bar, ranged } from "./plots.js";
import { code, counted, folded, html, listed, note, number, percent } from "./words.js";
import { place, table } from "./words.js";

/** A difference is shown if it is this much of a share or a range, or this much of a count. */
const [NOTICEABLE, NOTICEABLE_COUNT] = [0.02, 0.1];
/** Short of the seeds' proof, a count must change by this much of the greater. */
const GREAT = 1 / 3;
/** How many standard errors apart two counts must be. */
const CERTAIN = 4;
/** Never is not luck, if this many were to be expected of two plays that were alike. */
const EXPECTED = 6;
/** Into how many parts a timeline is cut, to see how much a difference wavers. */
const PARTS = 12;
/** Counts that are not well above this rank lower, however unlike they are. */
const FEW = 20;
const HOUR = 3_600_000;

const average = (values) => ratio(sum(values), values.length);
const gapOf = ([a, b]) => Math.abs(b.mean - a.mean);
const noneIn = (play) => spread(play.runs.map(() => 0));

/** The square of the standard error of some values' mean. */
function doubt(values) {
  const mean = average(values);
  return sum(values, (value) => (value - mean) ** 2) / (values.length - 1) / values.length;
}

/** The t that luck reaches about one time in 600, by the degrees of freedom. */
const luckyLimit = (freedom) => 3.2 * (1 + 2.5 / freedom + 14 / freedom ** 2);

/** Whether some differences are too far from nothing for luck. */
const areFarFromNone = (gaps) => gaps.length > 2
  && Math.abs(average(gaps)) > luckyLimit(gaps.length - 1) * Math.sqrt(doubt(gaps));

/** Both plays have the same seeds, so each seed's own difference tells most, if there is one. */
const bySeed = ([{ each: a }, { each: b }]) =>
  (a.length === b.length ? a.map((value, seed) => b[seed] - value) : []);

function seedsDiffer(values) {
  const [a, b] = values.map(({ each }) => each);
  return areFarFromNone(bySeed(values)) || (a.length > 1 && b.length > 1
    && gapOf(values) > luckyLimit(a.length + b.length - 2) * Math.sqrt(doubt(a) + doubt(b)));
}

/** Whether one timeline keeps above the other through the run. A gap in either is `null`. */
function coursesDiffer(courses) {
  const parts = Array.from({ length: PARTS }, (_, part) => courses.map((bins) => {
    const edges = [part, part + 1].map((edge) => Math.round(edge * bins.length / PARTS));
    return bins.slice(...edges).filter((bin) => bin !== null);
  }));
  const gaps = parts.filter((two) => two.every((bins) => bins.length > 0))
    .map(([a, b]) => average(b) - average(a));
  return areFarFromNone(gaps);
}

/** What is frequent comes in bouts, so its count wavers up to twice as far as chance would have. */
function countsDiffer([a, b], [timeA, timeB]) {
  const [part, all] = [ratio(timeA, timeA + timeB), a + b];
  const variance = all * part * (1 - part) * Math.min(4, 1 + all / 50);
  return Math.abs(a - all * part) > CERTAIN * Math.sqrt(variance)
    || (Math.min(a, b) === 0 && all * (a === 0 ? part : 1 - part) >= EXPECTED);
}

/** Each of two shares is a part and its whole. */
function sharesDiffer([[a, allA], [b, allB]]) {
  const share = ratio(a + b, allA + allB);
  return Math.abs(a / allA - b / allB)
    > CERTAIN * Math.sqrt(share * (1 - share) * (1 / allA + 1 / allB));
}

function seedsAgree(values) {
  const [[a, b], gaps] = [values, bySeed(values)];
  return a.high < b.low || b.high < a.low
    || (gaps.length > 0 && gaps.every((gap) => gap * gaps[0] > 0));
}

/** A difference is real if the seeds say so, or if the runs do and no seed says otherwise. */
const isBorneOut = (values, isSteady) => seedsDiffer(values) || (isSteady && seedsAgree(values));

/** A change in a mean. `courses` are the two timelines, with none for what never happened. */
function meanChange(what, values, say, range, courses) {
  const { length } = courses.find(Boolean) ?? [];
  const isSteady = coursesDiffer(courses.map((bins) => bins ?? Array(length ?? 0).fill(0)));
  const size = ratio(gapOf(values), range);
  return size >= NOTICEABLE && say(values[0].mean) !== say(values[1].mean)
    && { what, values, say, size, isReal: isBorneOut(values, isSteady) };
}

/** A change in how often something happens. For each play there is a count for each seed. */
function countChange(what, counts, plays) {
  const times = plays.map((play) => play.runs.map((run) => run.length));
  const [lengths, each] = [times.map(average), counts.map(average)];
  const isHourly = Math.abs(lengths[0] - lengths[1]) > 0.05 * Math.max(...lengths);
  const values = counts.map((seeds, at) => spread(seeds.map((count, seed) =>
    (isHourly ? ratio(count * HOUR, times[at][seed] ?? lengths[at]) : count))));
  const part = Math.min(ratio(gapOf(values), Math.max(values[0].mean, values[1].mean)),
    ratio(Math.abs(each[0] - each[1]), Math.max(...each)));
  const totals = each.map((count, at) => count * times[at].length);
  const isSteady = part >= GREAT && countsDiffer(totals, times.map((all) => sum(all)));
  return part >= NOTICEABLE_COUNT && {
    what: [what, html("span.quiet", isHourly ? " (times an hour)" : " (times)")],
    values,
    say: number,
    size: part * Math.max(...each) / (Math.max(...each) + FEW),
    isReal: Math.abs(totals[0] - totals[1]) >= 5 && isBorneOut(values, isSteady),
  };
}

/** A change in a share of tries or presses. For each play there is a part and its whole. */
function shareChange(what, shares) {
  const values = shares.map(([part, whole]) => spread([ratio(part, whole)]));
  const [size, fewest] = [gapOf(values), Math.min(...shares.map(([, whole]) => whole))];
  return fewest > 0 && size >= NOTICEABLE_COUNT && {
    what, values, say: percent, size: size * fewest / (fewest + FEW), isReal: sharesDiffer(shares),
  };
}

function goalChange(two, groups, plays) {
  const course = (goal, at) => goal?.timeline && groups[at].presence?.bins
    .map((time, bin) => (time > 0 ? goal.timeline.bins[bin] / time : null));
  return meanChange(["time in ", code(two.find(Boolean).name)],
    two.map((goal, at) => goal?.share ?? noneIn(plays[at])), percent, 1, two.map(course));
}

function measureChanges(two, plays) {
  const both = two.filter(Boolean);
  const what = () => [`${both[0].sort} `, code(both[0].name)];
  if (both.length === 1 && both[0].sort !== "emotion") return [];
  const words = [...new Set(both.flatMap((one) => one.words.map(([word]) => word)))].map((word) => {
    const values = two.map((one) => spread(one.wordsBySeed.map((seed) => seed.get(word) ?? 0)));
    const change = meanChange([what(), " is ", code(word)], values, percent, 1, []);
    // Words have no timeline, so short of the seeds' proof only a great change will do.
    return change && { ...change, isReal: isBorneOut(values, change.size >= 0.5) };
  });
  if (!both.every((one) => one.isNumber)) return words;
  const range = Math.max(...both.map((one) => one.high))
    - Math.min(...both.map((one) => one.low), both.length === 1 ? 0 : Infinity);
  const course = (one) => one?.timeline?.bins.map((bin) => (bin === null ? null : triple(bin)[1]));
  const values = two.map((one, at) => one?.value ?? noneIn(plays[at]));
  return [meanChange(what(), values, wordsFor(both[0]), range, two.map(course)), ...words];
}

function actionChanges(two, plays) {
  const { verb } = two.find(Boolean);
  const counts = two.map((action, at) => action?.counts ?? noneIn(plays[at]).each);
  const ending = (how, words) => two.every(Boolean) && shareChange([words, code(verb)],
    two.map((action) => [action[how], action.count]));
  return [
    countChange(["does ", code(verb)], counts, plays),
    ending("failed", "fails to "),
    ending("cancelled", "breaks off "),
  ];
}

/** An emotion with only one object is told of by its mean. */
function bondChanges(groups, plays) {
  const all = matched(groups.map((group) => group.bonds), (it) => `${it.emotion} ${it.other}`);
  const emotions = all.map((two) => two.find(Boolean).emotion);
  return all.map((two) => {
    const { emotion, other } = two.find(Boolean);
    const counts = two.map((bond, at) => [ratio(bond?.onsets ?? 0, plays[at].runs.length)]);
    return emotions.indexOf(emotion) < emotions.lastIndexOf(emotion)
      && countChange(["feels ", code(emotion), ` toward ${other}`], counts, plays);
  });
}

function groupChanges(groups, plays) {
  const pairs = (part, key) => matched(groups.map((group) => group[part]), key);
  return [
    ...pairs("goals", (goal) => goal.name).map((two) => goalChange(two, groups, plays)),
    ...pairs("actions", (action) => action.verb).flatMap((two) => actionChanges(two, plays)),
    ...pairs("measures", (measure) => `${measure.sort} ${measure.name}`)
      .flatMap((two) => measureChanges(two, plays)),
    ...bondChanges(groups, plays),
  ].filter(Boolean).map((change) => ({ ...change, who: groups[0].name }));
}

/** How often each thing that answers a sensor, in either play, follows its presses. */
function responseChanges(two) {
  const answers = matched(two.map((sensor) => sensor.responses), (response) => response.key);
  return answers.map((pair) => {
    const { key, who, sort, what } = pair.find(Boolean);
    const change = shareChange(
      [`${sort} `, code(what), " after ", code(two[0].name), html("span.quiet", " (of presses)")],
      two.map((sensor) => [sensor.followed.get(key) ?? 0, sensor.presses]));
    return change && { ...change, who };
  });
}

/** The lines of both plays in pairs: those that are the same, and then those that were edited. */
function matchedLines(plays) {
  let goal;
  let rest = plays.map((play) => [...play.lines, ...play.sayings].map((line) => {
    if (line.keyword === "goal") goal = line.text.match(/goal\s+([^\s{]+)/)?.[1];
    return { ...line, scope: [line.keyword, ["goal", "do"].includes(line.keyword) && goal] };
  }));
  const whole = ({ text }) => text.replace(/\s+/g, " ");
  const likenesses = [
    whole,
    (line) => whole(line).replace(/-?\d+(\.\d+)?/g, "0"),
    (line) => (line.keyword === "goal" ? "" : whole(line).split(/ when | ?->| #/)[0]),
  ];
  const pairs = likenesses.flatMap((likeness) => {
    const all = matched(rest, (line) => `${line.scope} ${likeness(line)}`);
    rest = [0, 1].map((at) => all.filter((two) => !two[1 - at]).map((two) => two[at]));
    return all.filter((two) => two.every(Boolean));
  });
  return [...pairs, ...rest[1].map((line) => [undefined, line])];
}

/** Lines that fire in one play alone, and reactions and rules that fire more or less often. */
function lineChanges(pairs, plays) {
  return pairs.filter((two) => two.every(Boolean)).map((two) => {
    const silent = two.findIndex((line) => line.count === 0);
    const line = two[silent] ?? two[1];
    // The rest show as actions, and as time in goals.
    if (silent < 0 && !["on", "rule"].includes(line.keyword)) return false;
    const isSaying = line.keyword === "says";
    const words = silent < 0 ? "fires "
      : `${isSaying ? "is never said" : "never fires"} in ${LETTERS[silent]}: `;
    const what = [words, isSaying ? html("bdi", line.text) : lineText(line)];
    const change = countChange(what,
      two.map(({ count }, at) => [count / plays[at].runs.length]), plays);
    return change && { ...change, who: "A line", place: line.place };
  });
}

function changeTable(all) {
  const row = (change) => {
    const { who, what, values, say } = change;
    const ends = [0, ...values.flatMap(({ low, high }) => [low, high])];
    const [floor, whole] = [Math.min(...ends), Math.max(...ends)];
    const line = (value, at) => html("div.measured", html(`b.${LETTERS[at]}`, LETTERS[at]),
      bar(value, whole, `fill ${LETTERS[at]}`, floor), html("span", ranged(value, say)));
    return [[html("strong", who), " ", what, change.place && place(change.place)],
      values.map(line)];
  };
  return table("changes", ["What", "Mean"], all.map(row));
}

/** The characters, the goals and the sensors that only one of the plays has. */
function onlyIn(pairs, sensors, at) {
  const has = (pair) => pair[at] && !pair[1 - at];
  const goals = pairs.filter((pair) => pair.every(Boolean)).flatMap((pair) =>
    matched(pair.map((group) => group.goals), (goal) => goal.name).filter(has)
      .map((two) => [`${pair[at].name}’s `, code(two[at].name)]));
  const all = [...pairs.filter(has).map((pair) => pair[at].label), ...goals,
    ...sensors.filter(has).map((pair) => ["the sensor ", code(pair[at].name)])];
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

/** The lines that B adds to no effect. */
function newAndSilent(pairs) {
  const lines = pairs.filter(([a, b]) => !a && b.count === 0 && b.keyword !== "says");
  const row = ([, line]) => [place(line.place), lineText(line)];
  return lines.length > 0 && [html("h3", "New in B, and never fired"),
    folded(lines, 4, (some) => table("lines", ["Where", "Line"], some.map(row)))];
}

export function comparison(plays) {
  const [pairs, sensors] = ["groups", "sensors"].map((part) =>
    matched(plays.map((play) => play[part]), (item) => item.name));
  const [lines, isInBoth] = [matchedLines(plays), (pair) => pair.every(Boolean)];
  const all = most([
    ...pairs.filter(isInBoth).flatMap((groups) => groupChanges(groups, plays)),
    ...sensors.filter(isInBoth).flatMap(responseChanges),
    ...lineChanges(lines, plays),
  ].filter(Boolean), (change) => change.size);
  const [real, unsure] = [true, false].map((isReal) => all.filter((it) => it.isReal === isReal));
  return [
    [0, 1].map((at) => onlyIn(pairs, sensors, at)),
    [1, 0].map((at) => findingsOnlyIn(plays, at)),
    html("h3", "Largest differences"),
    real.length > 0 ? folded(real, 10, changeTable) : html("p", "Nothing clearly differs."),
    unsure.length > 0 && Object.assign(html("details.luck",
      html("summary", `${counted(unsure.length, "difference")} that may be luck`),
      changeTable(unsure)), { open: real.length === 0 && unsure.length <= 4 }),
    all.length > 0 && plays.some((play) => play.runs.length < 5)
      && note("Few seeds cannot always tell a difference from luck. Add ", code("--seeds 5"), "."),
    newAndSilent(lines),
  ];
}
