// How near the play is to its aims. It stays in view above the sliders.

import { call } from "./call.js";
import { draw, h, quoted } from "./draw.js";

/** What the play has last said of them. */
let standing = { aims: [], is_stale: true, progress: null, news: null };

/** Asks how they stand. */
export async function refreshAims() {
  standing = await call("aims");
}

const rounded = (value) => String(Number(value.toPrecision(Math.abs(value) < 1000 ? 3 : 6)));

function inUnits(value, unit) {
  if (unit === "share") return `${rounded(value * 100)}%`;
  if (unit !== "seconds") return rounded(value);
  const [size, name] = value >= 7200 ? [3600, "h"] : value >= 120 ? [60, "min"] : [1, "s"];
  return `${rounded(value / size)} ${name}`;
}

/** The wanted range as a band, with the mean and its interval on it. */
function band({ low, high, mean, interval }) {
  // The scale goes by the band alone, so that only the mark moves with a slider.
  const width = high - low || Math.abs(high) || 1;
  const offset = (value) => (value - (low + high) / 2) / (3 * width);
  const x = (value) => Math.min(Math.max(50 + 100 * offset(value), 1), 99);
  const [from, to] = interval ?? [mean, mean];
  return h("svg", { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": "true" },
    h("rect", { x: x(low) - 0.5, width: x(high) - x(low) + 1, height: 10 }),
    mean !== null && [
      h("path.interval", { d: `M${x(from)} 5H${x(to)}` }),
      h("path.mean", { d: `M${x(mean)} 0V10` }),
    ]);
}

function row(want) {
  const { who, text, unit, low, high, mean, held, needed, is_met: isMet } = want;
  const say = (value) => inUnits(value, unit);
  const runs = needed !== null
    && `Held in ${inUnits(held, "share")} of runs, and needs ${inUnits(needed, "share")}`;
  return h("div.want", { class: isMet ? "met" : "missed" },
    h("code", { title: `${who}: ${text}` }, `${who}: ${text}`),
    h("span.figure", {}, mean === null ? "no value" : say(mean), " ",
      h("span", { role: "img", "aria-label": isMet ? "met" : "missed" }, isMet ? "✓" : "✗")),
    band(want),
    h("span.figure.quiet", {}, `${say(low)} to ${say(high)}`),
    runs && h("p.quiet", {}, runs));
}

/** Draws the panel. */
export function drawAims(parent, room) {
  const { aims, is_stale: isStale, progress, news } = standing;
  const wants = aims.flatMap((aim) => aim.wants);
  const isTuning = progress !== null;
  const tally = `${wants.filter((want) => want.is_met).length} of ${wants.length} met`;
  const state = isStale ? "measuring…" : wants.length > 0 && tally;
  const button = (words, name) =>
    h("button", { key: words, onclick: () => room.order(name) }, words);
  draw(parent,
    h("div.row", {},
      h("h2", {}, "Aims"),
      isTuning ? h("progress", { value: progress, "aria-label": "Tuning" })
        : h("span.quiet", { role: "status" }, state),
      isTuning ? button("Stop, and keep the best", "stop_tuning")
        : button("Tune to aims", "tune_to_aims")),
    h("div.wants", { class: isStale && "stale", tabindex: 0 },
      news && h("p.news.quiet", {}, quoted(news)),
      aims.map((aim) => h("div", {}, h("p.aim", {}, aim.title), aim.wants.map(row)))));
}
