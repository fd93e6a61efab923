// What needs an author's attention. docs/reports.md states each of these tests.

import { missedWants } from "./aims.js";
import { most, sum } from "./figures.js";
import { code, counted, duration, folded, html, listed, percent, place } from "./words.js";

/** Nothing is judged on fewer samples, starts, presses or tries than this. */
const ENOUGH = 10;
/** A goal starves if it is kept from acting for this share of the time that it is active. */
const STARVED = 0.9;
/** One that is nearly always active is a last resort, and is expected to wait more. */
const [ALWAYS, SHUT_OUT] = [0.95, 0.99];
/** A goal flip-flops if this share of its starts are flips. */
const FLIPPING = 1 / 3;
/** An action keeps failing if this share of its tries fail. */
const FAILING = 0.5;

export const starves = (goal) => goal.samples >= ENOUGH
  && goal.blocked >= (goal.share.mean >= ALWAYS ? SHUT_OUT : STARVED);
export const flipFlops = (goal) => goal.flips >= ENOUGH && goal.flips >= goal.starts * FLIPPING;

function starving(group, goal) {
  return {
    sort: "Starves",
    headline: [`${group.name}’s goal `, code(goal.name), " hardly gets a turn."],
    place: goal.place,
    detail: [`For ${percent(goal.blocked)} of the time that this goal is active, what it needs is `,
      "taken by ", listed(goal.blockers.slice(0, 3).map(code)),
      ". Raise its ", code("priority"),
      ", or have the other let go sooner."],
  };
}

function flipping(group, goal, play) {
  return {
    sort: "Flip-flops",
    headline: [`${group.name} keeps dropping `, code(goal.name), " and taking it up again."],
    place: goal.place,
    detail: [`Of ${counted(goal.starts, "start")}, ${percent(goal.flips / goal.starts)} came `,
      `within ${duration(play.flip)} of an attempt that was given up as quickly. Give it a `,
      code("cooldown"), ", or make it harder to ", code("start"), " than to go on with."],
  };
}

function failing(group, action, play) {
  const calls = (line) => line.text.split(/[^\p{L}\p{M}\p{N}_]+/u).includes(action.verb);
  const lines = play.lines.filter((line) => line.keyword === "do" && line.count > 0 && calls(line));
  return {
    sort: "Fails",
    headline: [`${group.name} usually fails to `, code(action.verb), "."],
    place: lines.length === 1 && lines[0].place,
    detail: [`${percent(action.failed / action.count)} of ${counted(action.count, "try", "tries")}`,
      " failed.", action.reason && ` The first reason was: ${action.reason}`],
  };
}

function ofGroup(group, play) {
  const fails = (action) => action.failed >= ENOUGH && action.failed > action.count * FAILING;
  const goals = most(group.goals, (goal) => goal.time);
  return [
    ...goals.filter(starves).map((goal) => starving(group, goal)),
    ...goals.filter(flipFlops).map((goal) => flipping(group, goal, play)),
    ...group.actions.filter(fails).map((action) => failing(group, action, play)),
  ];
}

/** A line of the play, without the brace that opens its block. */
export const lineText = (line) => code(line.text.replace(/\s*\{$/, ""));

function unanswered({ name, presses, listeners }) {
  return {
    sort: "Unanswered",
    headline: ["Nobody clearly answers ", code(name), "."],
    detail: [`After ${counted(presses, "press", "presses")}, no goal, action or emotion followed `,
      "more often than it comes anyway.",
      listeners.length > 0 && [" These lines listen to it, and never fired:",
        lineList(listeners, lineText)]],
  };
}

function unproven(sensors) {
  return {
    sort: "Unclear",
    isMild: true,
    headline: ["No answer to ", listed(sensors.map(({ name }) => code(name))), " stands out."],
    detail: ["No ", code("on sensor"), " reaction fired. A plan, a happening or a conversation ",
      "may still answer, late or in a way that is common anyway."],
  };
}

function ofSensors(play) {
  const works = (sensor) =>
    sensor.hasFaintResponse || sensor.listeners.some((line) => line.count > 0);
  const quiet = play.sensors.filter((sensor) =>
    !play.isMobbed && sensor.presses >= ENOUGH && !works(sensor));
  const unsure = quiet.filter((sensor) => play.mayHideListeners && sensor.listeners.length === 0);
  return [
    ...quiet.filter((sensor) => !unsure.includes(sensor)).map(unanswered),
    ...(unsure.length > 0 ? [unproven(unsure)] : []),
  ];
}

function lineList(all, words) {
  const item = (line) => html("li", words(line), " ", place(line.place));
  return folded(all, 3, (some) => html("ul", some.map(item)));
}

/** What is not wrong in itself, but leaves a part of the play untried. */
function untried(play) {
  const unpressed = play.sensors.filter((sensor) => sensor.presses === 0);
  const goals = play.silent.filter((line) => line.keyword === "goal");
  const others = play.silent.filter((line) => line.keyword !== "goal");
  const name = (line) => code(line.text.match(/goal\s+([^\s{]+)/)?.[1] ?? line.text);
  return [
    unpressed.length > 0 && {
      sort: "Untried",
      headline: ["Nobody pressed ", listed(unpressed.map((sensor) => code(sensor.name))), "."],
      detail: ["Lines that wait for a press cannot fire. Rehearse with ", code("--visitors 2/min"),
        " to try them."],
    },
    goals.length > 0 && {
      sort: "Never starts",
      headline: `${counted(goals.length, "goal")} never started, for anyone.`,
      detail: lineList(goals, name),
    },
    others.length > 0 && {
      sort: "Never fires",
      headline: `${counted(others.length, goals[0] ? "other line" : "line")} never fired.`,
      detail: lineList(others, lineText),
    },
  ].filter(Boolean).map((finding) => ({ ...finding, isMild: true }));
}

function complaint(text) {
  const [first, ...rest] = text.trim().split("\n");
  return {
    sort: first.startsWith("error") ? "Error" : "Warning",
    headline: first.replace(/^\w+: /, "").split("`").map((part, at) => at % 2 ? code(part) : part),
    detail: rest.length > 0 && html("pre", rest.join("\n")),
  };
}

/** The gravest come first. */
export function findings(play) {
  const warnings = play.warnings.split(/^(?=warning: )/m).filter((text) => text.trim());
  const isIdle = sum(play.groups, (group) => group.actions.length) === 0;
  const idle = { sort: "Idle", headline: "Nobody did anything.", detail: "No action was begun." };
  return [
    ...[...play.troubles, ...warnings].map(complaint),
    ...(isIdle ? [idle] : []),
    ...missedWants(play),
    ...play.groups.flatMap((group) => ofGroup(group, play)),
    ...ofSensors(play),
    ...untried(play),
  ];
}

export function findingList(all) {
  return html("ul.findings", all.map((finding) => html(finding.isMild ? "li.mild" : "li.grave",
    html("span.sort", finding.sort),
    html("div", html("strong", finding.headline), " ", finding.place && place(finding.place),
      html("div.detail", finding.detail)))));
}
