// The goal graph. Goals stand in a column and links are arcs, so no name ever covers another.

import { most, ratio, sum } from "./figures.js";
import { counted, html, note, percent, svg } from "./words.js";

const [WIDTH, ROW, NODE] = [380, 32, 176];
/** The most characters of a name that fit in a node. */
const FITS = 23;
/** A step from one goal to another is drawn if it is this share of the steps from the first. */
const USUAL = 0.2;
const DASHES = {
  "activates": "none",
  "deactivates": "5 3",
  "is necessary for": "1.5 2.5",
  "is sufficient for": "8 2 2 2",
  "facilitates or inhibits": "12 3",
};

/** An arrow from one row to another. It leaves just above a row's middle, and arrives below it. */
function arc(from, to, edge, room, rows, attributes, tip) {
  const [start, end] = [(from + 0.5) * ROW - 4, (to + 0.5) * ROW + 4];
  const side = Math.sign(room);
  const reach = edge + 1.3 * room * (0.25 + 0.72 * Math.abs(to - from) / rows);
  const d = `M${edge},${start}C${reach},${start} ${reach},${end} ${edge + 7 * side},${end}`;
  return svg("g", attributes, svg("title", {}, tip), svg("path", { d }),
    svg("polygon", { points: `${edge},${end} ${edge + 8 * side},${end - 4} `
      + `${edge + 8 * side},${end + 4}` }));
}

function node(goal, row, left) {
  const letters = [...goal.name];
  const name = letters.length > FITS ? `${letters.slice(0, FITS - 1).join("")}…` : goal.name;
  const shape = { x: left, y: row * ROW + 3, height: ROW - 6, rx: 4 };
  return svg("g", { class: goal.starts > 0 ? "node" : "node unused" },
    svg("title", {}, `${goal.name}: ${percent(goal.share.mean)} of the time`),
    svg("rect", { ...shape, width: NODE }),
    svg("rect", { ...shape, width: NODE * goal.share.mean, class: "share" }),
    svg("text", { x: left + NODE / 2, y: (row + 0.5) * ROW + 4 }, name));
}

/** A goal's commonest successors, each with its share. */
function usualSteps(goal) {
  const others = goal.next.filter(([name]) => name !== goal.name);
  const all = sum(others, ([, count]) => count);
  const steps = others.map(([name, count]) => ({ name, count, share: ratio(count, all) }));
  return steps.filter((step, at) => at === 0 || step.share >= USUAL);
}

function key(words) {
  const line = { x1: 0, y1: 5, x2: 28, y2: 5, "stroke-dasharray": DASHES[words] };
  return html("span.key", svg("svg", { viewBox: "0 0 28 10" }, svg("line", line)), words);
}

export function goalGraph(goals) {
  const rows = new Map(goals.map((goal, row) => [goal.name, row]));
  const links = goals.flatMap((goal, row) => goal.links.filter(([, other]) => rows.has(other))
    .map(([words, other]) => ({ row, words, other, tip: `${goal.name} ${words} ${other}` })));
  const left = links.length > 0 ? 76 : 1;
  const written = links.map(({ row, words, other, tip }) => arc(row, rows.get(other), left, -left,
    goals.length, { class: "written", "stroke-dasharray": DASHES[words] }, tip));
  const steps = goals.flatMap((goal, row) => usualSteps(goal).map((step) => ({ ...step, row })));
  const commonest = Math.max(...steps.map((step) => step.count));
  const seen = most(steps, (step) => step.count).map(({ row, name, count }) => arc(
    row, rows.get(name), left + NODE, WIDTH - left - NODE, goals.length,
    { class: "seen", "stroke-width": 0.7 + 3.3 * Math.sqrt(count / commonest) },
    `${goals[row].name}, then ${name}: ${counted(count, "time")}`));
  const frame = { viewBox: `0 0 ${WIDTH} ${goals.length * ROW}`, class: "graph", role: "img" };
  return [
    svg("svg", { ...frame, "aria-label": "goal graph" }, written, seen,
      goals.map((goal, row) => node(goal, row, left))),
    note("On the right: which goal is usually started next. Thicker is more often. ",
      links.length > 0 && ["On the left: the links written in the play. ",
        [...new Set(links.map((link) => link.words))].map(key)]),
  ];
}
