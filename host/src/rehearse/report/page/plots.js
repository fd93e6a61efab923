// Small plots. They stretch to their place, so their labels are HTML and stay one size.

import { ratio, sum, triple } from "./figures.js";
import { duration, html, number, percent, svg } from "./words.js";

function plot(name, label, ...shapes) {
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return svg("svg", { ...frame, class: name, role: "img", "aria-label": label }, shapes);
}

const box = (name, x, y, width, height, tip) =>
  svg("rect", { class: name, x, y, width, height }, tip && svg("title", {}, tip));

/** The start and the end of a run, under a timeline. */
export function axis({ start, length }) {
  return html("div.axis", html("span", duration(start)), html("span", duration(start + length)));
}

/** A value on a scale from `floor` to `whole`, with a whisker across the seeds' values. */
export function bar({ mean, low = mean, high = mean }, whole = 1, name = "fill", floor = 0) {
  const x = (value) => 100 * Math.min(1, ratio(value - floor, whole - floor));
  const whisker = `M${x(low)},15V85M${x(low)},50H${x(high)}M${x(high)},15V85`;
  return plot("bar", number(mean),
    box(name, x(Math.min(0, mean)), 0, Math.abs(x(mean) - x(0)), 100),
    high > low && svg("path", { class: "whisker", d: whisker }));
}

/** A wanted range as a band, with the mean and its interval on it. */
export function wantedBand({ low, high, mean, interval }, floor, ceiling) {
  const x = (value) => 100 * ratio(value - floor, ceiling - floor);
  const [from, to] = interval ?? [mean, mean];
  return plot("bar", "the mean, beside the wanted range",
    box("wanted", x(low) - 0.25, 0, x(high) - x(low) + 0.5, 100),
    mean !== null && [
      svg("path", { class: "whisker", d: `M${x(from)},25V75V50H${x(to)}V25V75` }),
      svg("path", { class: "mark", d: `M${x(mean)},0V100` }),
    ]);
}

/** A mean, with the seeds' range under it if they differ. */
export function ranged({ mean, low, high }, words) {
  const range = `${words(low)}${low < 0 ? " to " : "–"}${words(high)}`;
  return [words(mean), words(low) !== words(high) && html("small", range)];
}

/** A goal's share of each stretch of the run, out of its greatest. */
export function strip(timeline, presence, { start, length }) {
  if (!timeline || !presence) return "";
  const shares = timeline.bins.map((time, at) => ratio(time, presence.bins[at]));
  const [peak, width] = [Math.max(...shares), 100 * ratio(timeline.width, length)];
  return plot("strip", "when it was active", shares.map((share, at) => share > 0 && box(
    "fill", at * width, 100 - 100 * share / peak, width, 100 * share / peak,
    `${percent(share)} from ${duration(start + at * timeline.width)}`)));
}

/** The mean as a line, in a band of the usual values. It breaks where nobody was. */
function course({ width, bins }, length, y) {
  const stretches = [[]];
  bins.forEach((bin, at) => {
    if (bin === null) stretches.push([]);
    else stretches.at(-1).push([at, triple(bin)]);
  });
  const x = (at) => Math.min(100, 100 * at * width / length).toFixed(2);
  const steps = (stretch, part) => stretch.flatMap(([at, values]) =>
    [at, at + 1].map((edge) => `${x(edge)},${y(values[part]).toFixed(1)}`));
  return stretches.filter((stretch) => stretch.length > 0).map((stretch) => [
    svg("polygon", { class: "band", points: [steps(stretch, 2), steps(stretch, 0).reverse()] }),
    svg("polyline", { class: "line", points: steps(stretch, 1) }),
  ]);
}

/** Bars that lie along the timeline's own scale. */
function distribution({ width, bars }, y) {
  const times = Object.values(bars);
  const [longest, all] = [Math.max(...times), sum(times)];
  return Object.entries(bars).map(([at, time]) => {
    const [from, to] = [at * width, (Number(at) + 1) * width];
    const tip = `${number(from)} to ${number(to)}: ${percent(time / all)} of the time`;
    return box("fill", 0, y(to), Math.max(1, 100 * time / longest), y(from) - y(to), tip);
  });
}

/** A measure's timeline, with its distribution beside it. */
export function history(measure, span) {
  const { width, bars } = measure.distribution;
  const [low, , high] = measure.plotted;
  const starts = Object.keys(bars).map((at) => at * width);
  const [bottom, top] = [Math.min(...starts), Math.max(...starts) + width];
  const y = (value) => 99 - 98 * ratio(value - bottom, top - bottom);
  const label = (end) => number(Math.abs(end) < (high - low) / 200 ? 0 : end);
  const ends = measure.isTruth ? ["true", "false"] : [high, low].map(label);
  return html("div.history",
    html("div.scale", ends.map((end) => html("span", end))),
    plot("course", `${measure.name} over time`, course(measure.timeline, span.length, y)),
    plot("spread", `distribution of ${measure.name}`, distribution(measure.distribution, y)),
    axis(span));
}
