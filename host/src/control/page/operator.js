// The operator's page. It asks how the show is once a second, and says so when there is no answer.

import { address, call, post, Refusal } from "./call.js";
import { draw, h, quoted } from "./draw.js";
import { drawDays, drawHours } from "./presses.js";
import { drawDevices, drawFigures, lapse } from "./vitals.js";

/** Milliseconds between askings, and after which one is given up. */
const [ROUND, PATIENCE] = [1000, 4000];
/** Milliseconds for which silence is put down to a restart, and for which a question stands. */
const [RESTART, QUESTION] = [20_000, 15_000];

/** What the charts show. With no `day` it is today. */
const period = { day: undefined, days: 30 };
/** The show's last answer, when that came, and the error if there has been none since. */
let [report, heardAt, lost] = [undefined, undefined, undefined];
/** When the operator was asked to confirm a restart. */
let askedAt;
/** How many numbers have been tuned in the control room, and not written back. */
let tuned = 0;
/** The restart that is under way: when it began, and how many there had been before. */
let restart;
/** Why the last restart did not happen. */
let restartTrouble;
/** Ends the wait for the next round, and whether that was wanted while none was under way. */
let [wake, isWanted] = [() => {}, false];

const part = (id) => document.getElementById(id);
/** Milliseconds since a time. It does not go by the wall clock, which may be set. */
const since = (time) => performance.now() - time;

/** What the charts may ask of the page. */
const page = {
  period,
  redraw,
  choose(changes) {
    Object.assign(period, changes);
    isWanted = true;
    wake();
  },
};

/** The one thing to know: a tone, a headline, and the particulars. */
function verdict() {
  if (restart) return ["waiting", "Restarting…", ["This page will find the show again by itself."]];
  if (lost instanceof Refusal) return ["trouble", "The show refuses this page", [lost.message]];
  if (lost) {
    return ["trouble", "The show cannot be reached", [
      report && `It last answered ${lapse(since(heardAt) / 1000)} ago. What is below is from then.`,
      "It may be restarting or stopped, or the network may be down. This page keeps trying.",
    ]];
  }
  const { troubles, open } = report.status;
  if (troubles.length === 0) return ["well", open ? "All is well" : "Closed, and all is well", []];
  const things = troubles.length === 1 ? "1 thing needs" : `${troubles.length} things need`;
  return ["trouble", `${things} attention`, troubles];
}

function drawTop() {
  const [[tone, headline, lines], title] = [verdict(), report?.status.title || "Pathema"];
  document.title = `${tone === "trouble" ? "⚠ " : ""}${headline} · ${title}`;
  draw(part("heading"),
    h("h1", {}, title),
    report?.has_room && h("a", { href: address("./") }, "Control room"));
  part("verdict").className = tone;
  draw(part("verdict"),
    h("p", { role: "status" }, headline),
    lines.length > 0 && h("ul", {}, lines.map((line) => line && h("li", {}, quoted(line)))));
}

/** Finds what a restart would lose. A show with no control room, or none that answers, has none. */
async function countTuned() {
  const play = report.has_room && await call("play", {}, PATIENCE).catch(() => undefined);
  tuned = play?.tuned ?? 0;
}

function ask(isAsked) {
  [askedAt, restartTrouble] = [isAsked ? performance.now() : undefined, undefined];
  page.choose({});
  redraw();
  // The harmless answer has the focus, so that a second press of Enter restarts nothing.
  part("restart").querySelector("button").focus();
}

async function restartNow() {
  [askedAt, restart] = [undefined, { at: performance.now(), after: report.status.restarts }];
  redraw();
  try {
    await post("restart", {}, PATIENCE);
  } catch (error) {
    // Silence proves nothing, as the show may have gone before its answer did.
    if (error instanceof Refusal) [restart, restartTrouble] = [undefined, error.message];
  }
}

function drawRestart() {
  const isExhibit = report.status.restarts !== null;
  const disabled = !isExhibit || Boolean(lost || restart);
  const button = (selector, words, onclick) =>
    h(selector, { key: words, disabled, onclick }, words);
  const words = isExhibit
    ? "It saves, goes dark for a few seconds, and carries on. The characters keep their memories."
    : "Only `pathema exhibit` can restart. This is `pathema run`: nothing would start it again.";
  const isAsking = since(askedAt) < QUESTION && !disabled;
  const loss = tuned === 1
    ? "1 number was tuned in the control room and not written back. It will be lost."
    : `${tuned} numbers were tuned in the control room and not written back. They will be lost.`;
  draw(part("restart"),
    h("h2", {}, "Restart"),
    isAsking ? h("p.question", {}, "Restart the show now?") : h("p.quiet", {}, quoted(words)),
    h("div.row", {}, isAsking
      ? [button("button", "Cancel", () => ask(false)),
        button("button.grave", "Yes, restart", restartNow)]
      : button("button", "Restart the show…", () => ask(true))),
    isAsking && tuned > 0 && h("p.trouble", { role: "alert" }, loss),
    restartTrouble && h("p.trouble", {}, quoted(restartTrouble)));
}

function redraw() {
  drawTop();
  if (!report) return;
  part("report").hidden = false;
  part("report").classList.toggle("stale", Boolean(lost));
  drawFigures(part("figures"), report);
  drawDevices(part("devices"), report.status.devices);
  drawRestart();
  drawHours(part("hours"), report, page);
  drawDays(part("days"), report, page);
}

/** Follows a restart to its end, whoever asked for it. */
function followRestart() {
  const { status: { restarts }, is_restarting: isRestarting } = report;
  if (restart && restarts !== restart.after) restart = undefined;
  else if (since(restart?.at) > RESTART) {
    [restart, restartTrouble] = [undefined, lost ? undefined : "The show has not restarted."];
  } else if (isRestarting && !lost && !restartTrouble) {
    restart ??= { at: performance.now(), after: restarts };
  }
}

for (;;) {
  isWanted = false;
  try {
    const answer = await (await post("api/operator", period, PATIENCE)).json();
    if (answer.status.restarts !== report?.status.restarts) restartTrouble = undefined;
    [report, heardAt, lost] = [answer, performance.now(), undefined];
  } catch (error) {
    lost = error;
  }
  if (!lost && report.status.restarts !== null) await countTuned();
  if (report) followRestart();
  redraw();
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, isWanted ? 0 : ROUND);
  });
}
