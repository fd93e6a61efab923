// How near each play came to its aims.

import { LETTERS, matched } from "./figures.js";
import { wantedBand } from "./plots.js";
import { code, counted, duration, html, note } from "./words.js";

/** To three figures, since a near miss must not look like the end of the range. */
const closely = (value) =>
  value.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 1000 ? 3 : 6 })
    .replace("-", "−");

function inUnits(value, unit) {
  if (unit === "share") return `${closely(value * 100)}%`;
  return unit === "seconds" ? duration(value * 1000) : closely(value);
}

const between = (low, high, unit) => `${inUnits(low, unit)} to ${inUnits(high, unit)}`;

const wanted = ({ low, high, unit, needed }) => between(low, high, unit)
  + (needed === null ? "" : ` in at least ${inUnits(needed, "share")} of runs`);

const holding = ({ held }, { runs }) =>
  `in range in ${inUnits(held, "share")} of ${counted(runs, "run")}`;

/** A finding for each want that is not met. */
export function missedWants({ aims }) {
  return aims.flatMap((aim) => aim.wants.filter((want) => !want.is_met).map((want) => ({
    sort: "Misses an aim",
    headline: [`“${aim.title}”: ${want.who}’s `, code(want.text), " is not as wanted."],
    detail: `Wanted: ${wanted(want)}. ` + (want.mean === null ? "It could never be measured."
      : `The mean was ${inUnits(want.mean, want.unit)}, and it was ${holding(want, aim)}.`),
  })));
}

/** One want, with a band for each play that has it. They share a scale. */
function wantRow(wants, aims) {
  const all = wants.filter(Boolean);
  const ends = all.flatMap(({ low, high, mean, interval }) =>
    [low, high, mean ?? low, ...(interval ?? [])]);
  const [least, greatest] = [Math.min(...ends), Math.max(...ends)];
  const margin = (greatest - least || Math.abs(greatest) || 1) / 8;
  const isAlike = all.every((want) => wanted(want) === wanted(all[0]));
  const line = (want, at) => want && html(`div.outcome.${want.is_met ? "met" : "missed"}`,
    html("span.verdict", wants.length > 1 && [html(`b.${LETTERS[at]}`, LETTERS[at]), " "],
      want.is_met ? "✓ Met" : "✗ Missed"),
    wantedBand(want, least - margin, greatest + margin),
    html("span", want.mean === null ? "Never measured" : html("b", inUnits(want.mean, want.unit)),
      want.interval?.[0] < want.interval?.[1] && ` (${between(...want.interval, want.unit)})`,
      html("small", want.mean !== null && holding(want, aims[at])),
      !isAlike && html("small", `wanted: ${wanted(want)}`)));
  return html("div.want",
    html("div", html("strong", all[0].who), " ", code(all[0].text),
      isAlike && html("small", `wanted: ${wanted(all[0])}`)),
    html("div", wants.map(line)));
}

export function aimBands(plays) {
  const one = (aims) => [
    html("h3", aims.find(Boolean).title),
    matched(aims.map((aim) => aim?.wants ?? []), (want) => `${want.who} ${want.text}`)
      .map((wants) => wantRow(wants, aims)),
  ];
  return [
    note("The band is the wanted range. The mark is the mean, on its 95% interval. ",
      "An aim is measured in runs of its own, apart from the rest of this report."),
    matched(plays.map((play) => play.aims), (aim) => aim.title).map(one),
  ];
}
