// Lays out the page, from the figures that are written into it.

import { aimBands } from "./aims.js";
import { character } from "./character.js";
import { comparison } from "./comparison.js";
import { LETTERS, pooled, sum } from "./figures.js";
import { findingList, findings, lineText } from "./findings.js";
import { bar } from "./plots.js";
import { chooser, code, counted, duration, folded, html, note, number } from "./words.js";
import { percent, place, table } from "./words.js";

const report = JSON.parse(document.getElementById("figures").textContent);

function attention(play) {
  const all = findings(play);
  const [grave, mild] = [false, true].map((isMild) =>
    all.filter((finding) => Boolean(finding.isMild) === isMild));
  return [
    grave.length > 0 ? folded(grave, 8, findingList)
      : html("p.clear", "No errors came up, and no goal starves or flip-flops."),
    findingList(mild),
  ];
}

function characters(play) {
  const span = { start: report.start, length: play.runs[0].length };
  const { runs, groups } = play;
  return [
    runs.some((run) => run.has_more_groups) && html("p.clear",
      "The cast has more names than a report holds. Those who came in last are left out."),
    runs.length > 1 && note(`Figures are of all ${runs.length} seeds, and a whisker runs from `,
      `the least seed’s to the greatest’s. Plots over time are of seed ${runs[0].seed}.`),
    groups.length > 0 ? chooser(groups, (group) => group.label, (group) => character(group, span))
      : note("No character was awake."),
  ];
}

function bonds(play) {
  const feeling = play.groups.filter((group) => group.bonds.length > 0);
  const strongest = Math.max(...feeling.map((group) => group.bonds[0].mean));
  const row = (bond) => [
    [code(bond.emotion), " toward ", html("strong", bond.other)],
    html("div.measured", bar(bond, strongest), html("span", number(bond.mean))),
    number(bond.peak),
    number(bond.onsets),
  ];
  const heads = ["Feels", "Mean strength", "Peak", "Times"];
  return feeling.length === 0 ? note("Nobody felt anything toward anyone.")
    : html("div.pairs", feeling.map((group) => html("div", html("h3", group.label),
      folded(group.bonds, 6, (some) => table("bonds", heads, some.map(row))))));
}

function sensors(play) {
  const row = ({ who, sort, what, share, chance, delay }) => [
    [html("strong", who), ` ${sort} `, code(what)],
    html("div.measured", bar({ mean: share }), html("span", percent(share))),
    percent(chance),
    delay < 50 ? "at once" : duration(Math.round(delay / 100) * 100),
  ];
  const heads = ["Response", "Of presses", "By chance", "After"];
  const heard = (line) => [lineText(line), " ", place(line.place), " fired ",
    counted(line.count, "time"), "."];
  const quiet = (fired) => (fired.length === 0 ? note("Nothing stands out from chance.") : [
    note("It is heard, though no goal, action or new emotion stands out from chance."),
    folded(fired, 3, (some) => some.map((line) => html("p.heard", heard(line)))),
  ]);
  const one = ({ name, presses, responses, listeners }) => html("div",
    html("h3", code(name), " ", html("span.quiet", counted(presses, "press", "presses"))),
    responses.length > 0 ? folded(responses, 6, (some) => table("responses", heads, some.map(row)))
      : presses > 0 && quiet(listeners.filter((line) => line.count > 0)));
  if (play.sensors.length === 0) return note("The play has no sensors.");
  if (play.sensors.every(({ presses }) => presses === 0)) {
    return note("No sensor was pressed. Rehearse with ", code("--visitors 2/min"), ".");
  }
  return [
    note(`What begins within ${duration(report.window)} of a press clearly more often than it `,
      `does in any ${duration(report.window)} of the story. `,
      play.isMobbed && "These presses come so close together that their answers overlap: "
        + "a lower rate will show more."),
    html("div.pairs", play.sensors.map(one)),
  ];
}

function lines(play) {
  const fired = play.lines.filter((line) => line.count > 0).length;
  const row = (line) => [place(line.place), lineText(line)];
  return [
    html("p", "Goals, rules, reactions and ", code("do"), " lines that fired: ",
      `${number(fired)} of ${number(play.lines.length)}.`),
    play.silent.length > 0 && [
      folded(play.silent, 15, (some) => table("lines", ["Where", "Line"], some.map(row))),
      note("A goal that never started stands for its ", code("do"), " lines too. To learn what ",
        "stands in an action’s way, ask ",
        code("pathema why PLAY WHO --at TIME --not ACTION"), "."),
    ],
  ];
}

function speech({ sayings }) {
  const unsaid = sayings.filter((line) => line.count === 0);
  const repeated = sayings.filter((line) => line.count > 1).sort((a, b) => b.count - a.count);
  const row = (line) => [place(line.place), html("bdi", line.text)];
  const tallied = (line) => [...row(line), number(line.count)];
  return [
    html("p", `Said at least once: ${number(sayings.length - unsaid.length)} of `,
      `${counted(sayings.length, "line")}.`),
    repeated.length > 0 && [html("h3", "Repeated most"), folded(repeated.slice(0, 100), 10,
      (some) => table("repeated", ["Where", "Line", "Times"], some.map(tallied)))],
    unsaid.length > 0 && [html("h3", "Never said"),
      folded(unsaid, 15, (some) => table("lines", ["Where", "Line"], some.map(row)))],
  ];
}

const SECTIONS = [
  ["attention", "What needs attention", attention],
  ["characters", "Characters", characters],
  ["feelings", "Who feels what about whom", bonds],
  ["sensors", "Responses to sensors", sensors],
  ["lines", "Lines that never fired", lines],
  ...(report.plays.some((play) => play.sayings.length > 0) ? [["speech", "Speech", speech]] : []),
];

function section(id, heading, contents) {
  return Object.assign(html("section", html("h2", heading), contents), { id });
}

function facts({ path, runs }) {
  const mean = (of) => sum(runs, of) / runs.length;
  const seeds = runs.length > 1 ? `each of seeds ${runs[0].seed} to ${runs.at(-1).seed}`
    : `seed ${runs[0].seed}`;
  const cycles = counted(Math.round(mean((run) => run.cycles)), "cycle");
  return [code(path), `: ${duration(mean((run) => run.length))} of story in ${cycles}, `,
    `with ${seeds}.`,
    report.visitors && ` Visitors press about every ${duration(1000 / report.visitors)}.`];
}

function page(plays) {
  const isPair = plays.length > 1;
  const letter = (play) => LETTERS[plays.indexOf(play)];
  const hasAims = plays.some((play) => play.aims.length > 0);
  // One play's aims follow its findings. Two plays' are shown together, with their comparison.
  const aims = hasAims ? [["aims", "Aims", () => aimBands(plays)]] : [];
  const shared = isPair ? [["comparison", "Comparison", comparison], ...aims] : [];
  const own = isPair ? SECTIONS : SECTIONS.toSpliced(1, 0, ...aims);
  const drawn = (sections, of) =>
    sections.map(([id, heading, draw]) => section(id, heading, draw(of)));
  const links = [...shared, ...own]
    .map(([id, heading]) => Object.assign(html("a", heading), { href: `#${id}` }));
  const title = [...new Set(plays.map((play) => play.title || play.path))].join(" and ");
  document.title = `${title}: rehearsal report`;
  return html("main",
    html("header", html("p.quiet", "Rehearsal report"), html("h1", title),
      plays.map((play) =>
        html("p", isPair && [html(`b.${letter(play)}`, letter(play)), " "], facts(play))),
      report.is_cut_short && html("p.flag", "Interrupted: these figures are of what was played."),
      html("nav", links)),
    drawn(shared, plays),
    chooser(plays, (play) => `Show ${letter(play)}: ${play.path}`, (play) => drawn(own, play)));
}

document.body.append(page(report.plays.map((play) => pooled(play, report.window))));
