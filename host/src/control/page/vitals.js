// The operator's figures, and the list of devices.

import { clock, draw, h, quoted } from "./draw.js";

const UNITS = [["d", 86_400], ["h", 3600], ["min", 60], ["s", 1]];
/** Each health as a word, so that it is not told by colour alone. */
const HEALTHS = { well: "Working", ailing: "Check", away: "Missing" };

/** Some seconds, in their largest units. */
export function lapse(seconds, units = 2) {
  const first = UNITS.findIndex(([, size]) => size <= Math.max(seconds, 1));
  const count = ([unit, size], at) =>
    `${Math.floor((at === 0 ? seconds : seconds % UNITS[first][1]) / size)} ${unit}`;
  return UNITS.slice(first, first + units).map(count).join(" ");
}

/** A date such as `2026-05-22` in words. It is the venue's, so the browser's zone is kept out. */
export function dateInWords(date, parts) {
  return new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

function figure(name, value, note, isTrouble) {
  return h("section.card", { key: name, class: isTrouble && "trouble" },
    h("h2", {}, name), h("p.figure", {}, value), h("p.quiet", {}, note));
}

function openingHours({ status: { open }, now, next_change: next }) {
  const [today, time] = now.split("T");
  const [day, at] = next?.split("T") ?? [];
  const when = next && day !== today
    ? `on ${dateInWords(day, { weekday: "short", day: "numeric", month: "short" })} at ${at}`
    : `at ${at}`;
  const change = next ? ` It ${open ? "closes" : "opens"} ${when}.` : "";
  return figure("Now", open ? "Open" : "Closed", `The time there is ${time}.${change}`);
}

function restarts({ restarts: count, since_restart: seconds, restart_cause: cause }) {
  if (count === null) return figure("Restarts", "–", "It is not an exhibit.");
  const last = `The last was ${lapse(seconds)} ago${cause ? `: ${cause}` : ""}.`;
  return figure("Restarts", String(count), count > 0 ? quoted(last) : "It has needed none.");
}

function lastSave({ restarts: count, since_save: seconds, save_trouble: trouble }) {
  if (count === null) return figure("Last save", "–", "Only an exhibit saves as it goes.");
  const value = seconds === null ? "None yet" : `${lapse(seconds, 1)} ago`;
  const note = trouble ?? "After a power cut, it carries on from there.";
  return figure("Last save", value, quoted(note), trouble !== null);
}

/** Draws the row of figures. */
export function drawFigures(parent, report) {
  const { status } = report;
  const { frame_rate: rate, open, paused } = status;
  const unbroken = status.restarts > 0 && `${lapse(status.since_restart)} since the last restart.`;
  draw(parent,
    openingHours(report),
    figure("Uptime", lapse(status.uptime), unbroken || "Without a break."),
    restarts(status),
    rate === null
      ? figure("Frame rate", "–", "It has drawn no pictures.")
      : figure("Frame rate", rate.toFixed(rate < 10 ? 1 : 0), "Pictures a second.",
        rate === 0 && open && !paused),
    figure("Story time", lapse(status.story_time),
      `${paused ? "Paused at" : "Now at"} ${clock(Math.round(status.story_time * 1000), 0)}.`,
      paused && open),
    lastSave(status));
}

/** Draws the devices, which come with the worst first. */
export function drawDevices(parent, devices) {
  const row = ({ name, health, note, since }) => h("li", { key: name, class: health },
    h("b.badge", {}, HEALTHS[health]),
    h("p", {}, h("b", {}, quoted(name)), ": ", h("span.note", {}, quoted(note))),
    h("span.quiet", {}, `for ${lapse(since)}`));
  draw(parent,
    h("h2", {}, "Devices"),
    devices.length > 0
      ? h("ul", {}, devices.map(row))
      : h("p.quiet", {}, "There are none. A venue file names the buttons and lights."));
}
