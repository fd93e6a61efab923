// The charts of presses. Each sensor has its own strip of bars, so a dead button shows as a gap.

import { address } from "./call.js";
import { draw, h } from "./draw.js";
import { dateInWords } from "./vitals.js";

/** The periods that can be chosen, in days. */
const PERIODS = [["30 days", 30], ["4 months", 122], ["Year", 366]];
/** The share of its place that a bar fills, and the least share of its strip's height. */
const [BAR, LEAST] = [0.8, 0.03];
/** Milliseconds in a day, and for which a bar stays pointed at after a finger has left it. */
const [DAY, LINGER] = [86_400_000, 4000];

/** The bar under the pointer in each chart, if any. */
const pointed = { hours: undefined, days: undefined };
/** The timers that end that. */
const leaving = { hours: undefined, days: undefined };

const sum = (counts) => counts.reduce((all, count) => all + count, 0);
const figure = (count) => count.toLocaleString("en-GB");
const hour = (at) => `${String(at).padStart(2, "0")}:00`;
const whole = (date) =>
  dateInWords(date, { weekday: "short", day: "numeric", month: "short", year: "numeric" });

/** Draws one day's hours. */
export function drawHours(parent, { presses: { day, sensors }, now }, page) {
  const today = now.split("T")[0];
  const pick = (date) => page.choose({ day: date === today ? undefined : date });
  const step = (days) => () =>
    pick(new Date(Date.parse(page.period.day ?? day) + days * DAY).toISOString().slice(0, 10));
  const onchange = ({ target }) => target.validity.valid && pick(target.value || today);
  const at = pointed.hours;
  draw(parent,
    heading("Presses by the hour", "presses-by-hour.csv"),
    h("div.row", {},
      h("button", { "aria-label": "The day before", onclick: step(-1) }, "‹"),
      // It shows what was asked for, so that an answer does not interrupt the typing of a date.
      h("input", {
        type: "date", "aria-label": "Day", max: "9999-12-31", onchange,
        value: page.period.day ?? today,
      }),
      h("button", { "aria-label": "The day after", onclick: step(1) }, "›"),
      h("button", { disabled: day === today, onclick: () => pick(today) }, "Today")),
    chart("hours", sensors, page, {
      caption: at === undefined ? whole(day) : `${hour(at)} to ${hour(at + 1)}`,
      labels: [0, 6, 12, 18].map((first) => [first, hour(first)]),
    }));
}

/** Draws a period's days. To click one shows its hours. */
export function drawDays(parent, { presses: { day, dates, sensors }, now }, page) {
  const choice = ([words, days]) => h("button", {
    "aria-pressed": String(days === page.period.days), onclick: () => page.choose({ days }),
  }, words);
  const brief = (date) => dateInWords(date, { day: "numeric", month: "short" });
  const [first, last] = [dates[0], dates.at(-1)].map((end) => `${brief(end)} ${end.slice(0, 4)}`);
  const quarters = [0, 1, 2, 3].map((quarter) => Math.floor((quarter * dates.length) / 4));
  const date = dates[pointed.days];
  draw(parent,
    heading("Presses by the day", "presses-by-day.csv"),
    h("div.row", {}, PERIODS.map(choice)),
    chart("days", sensors, page, {
      caption: date ? whole(date) : `${first} to ${last}`,
      labels: quarters.map((at) => [at, brief(dates[at])]),
      marked: dates.indexOf(day),
      pick: (at) => page.choose({ day: now.startsWith(dates[at]) ? undefined : dates[at] }),
    }));
}

function heading(title, file) {
  return h("div.heading", {},
    h("h2", {}, title),
    h("a", { href: address(file), download: file, "aria-label": `${title}, as CSV` }, "CSV ↓"));
}

/** A strip for each sensor, all to one scale. `name` says which of their counts it shows. */
function chart(name, sensors, page, { caption, labels, marked, pick }) {
  if (sensors.length === 0) return h("p.quiet", {}, "The play has no sensors.");
  const { length } = sensors[0][name];
  const at = pointed[name] < length ? pointed[name] : undefined;
  const peak = Math.max(...sensors.map((sensor) => Math.max(...sensor[name])));
  const shown = (sensor) => (at === undefined ? sum(sensor[name]) : sensor[name][at]);
  const row = (sensor) => h("div.strip", {
    key: sensor.name, "--colour": sensor.colour && `rgb(${sensor.colour})`,
  },
  h("p", {},
    h("span", {}, sensor.name, !sensor.colour && h("span.quiet", {}, " (not in the play)")),
    h("b", {}, figure(shown(sensor)))),
  strip(sensor[name], peak, at ?? marked));
  return [
    h("p.caption", {}, h("span", {}, caption), h("b", {}, figure(sum(sensors.map(shown))))),
    h("div.strips", pointing(name, length, page, pick), sensors.map(row)),
    h("div.axis.quiet", {},
      labels.map(([bar, words]) => h("span", { "--share": bar / length }, words))),
    h("p.quiet", {},
      peak > 0 ? `The tallest bar is ${figure(peak)}.` : "Nothing was pressed in this time."),
  ];
}

/** What has a chart of some bars follow a mouse or a finger. */
function pointing(name, bars, page, pick) {
  const under = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.min(Math.max(Math.floor(((clientX - left) / width) * bars), 0), bars - 1);
  };
  const point = (bar) => {
    clearTimeout(leaving[name]);
    if (pointed[name] === bar) return;
    pointed[name] = bar;
    page.redraw();
  };
  return {
    class: pick && "picks",
    onpointerdown: (event) => point(under(event)),
    onpointermove: (event) => point(under(event)),
    onpointerleave({ pointerType }) {
      leaving[name] = setTimeout(point, pointerType === "touch" ? LINGER : 0, undefined);
    },
    onclick: (event) => pick?.(under(event)),
  };
}

function strip(counts, peak, marked) {
  const bar = (count, at) =>
    (count > 0 ? `M${at + (1 - BAR) / 2} 1v${-Math.max(count / peak, LEAST)}h${BAR}V1Z` : "");
  const frame = { viewBox: `0 0 ${counts.length} 1`, preserveAspectRatio: "none" };
  return h("svg", { ...frame, "aria-hidden": "true" },
    marked >= 0 && h("rect", { x: marked, width: 1, height: 1 }),
    h("path", { d: counts.map(bar).join("") }));
}
