// The control room. It asks how things stand five times a second, and draws the answer.

import { drawAims, refreshAims } from "./aims.js";
import { address, call, Refusal } from "./call.js";
import { clock, draw, h, quoted } from "./draw.js";
import { drawMind } from "./mind.js";
import { drawReasons, explained, forgetReasons, inquire } from "./reasons.js";
import { drawTimeline } from "./timeline.js";
import { drawTuning, refreshDials } from "./tuning.js";

/** Milliseconds between askings, between those for the cast, and for which a message stands. */
const [ROUND, ROLL_CALL, MESSAGE] = [200, 1000, 8000];
const SPEEDS = [1, 2, 5, 10, 60, 600, 3600];

/** What the viewer has chosen. On a narrow screen, the tabs' panel shows only if it `isRaised`. */
const view = {
  who: named(), at: undefined, find: "", tab: "Why", isRaised: false, showsWarnings: false,
};
/** What the play has last said. */
let [play, state, cast] = [undefined, {}, { names: [], more: 0, all: 0, asked: 0 }];
/** What has just happened, and why the play cannot be reached. */
let [message, lost] = [undefined, undefined];
/** Ends the wait for the next round, and whether that was wanted while none was under way. */
let [wake, isWanted] = [() => {}, false];

const part = (id) => document.getElementById(id);

/** What the page's parts may ask of it. */
const room = {
  who: () => view.who,
  time: () => state.time,
  redraw,
  explained,
  explain(deed) {
    choose({ tab: "Why", isRaised: true });
    inquire({ deed }, room);
  },
  scrollTo: (at) => choose({ at }),
  canFollow: () => play.on_foot && !play.houses && state.present,
  follow: () => room.order("watch", { names: [view.who] }),
  say(text, tone = "news") {
    message = { text, tone, until: Date.now() + MESSAGE };
  },
  /** Makes a call, and shows any refusal. */
  async order(name, details) {
    try {
      if (message?.tone === "trouble") message = undefined;
      return await call(name, details);
    } catch (error) {
      room.say(error.message, "trouble");
    } finally {
      choose({});
    }
  },
};

/** The character in the page's address. */
function named() {
  return new URLSearchParams(location.hash.slice(1)).get("who") ?? undefined;
}

function choose(changes) {
  Object.assign(view, changes);
  isWanted = true;
  wake();
}

function pick(who) {
  history.replaceState(null, "", `#${new URLSearchParams({ who })}`);
  forgetReasons();
  choose({ who, at: undefined });
}

function drawDesk() {
  const order = (name, details) => () => room.order(name, details);
  const speeds = [...new Set([...SPEEDS, state.speed])].sort((a, b) => a - b);
  const onchange = ({ target }) => room.order("speed", { speed: Number(target.value) });
  const sensor = ({ name, colour }) => h("button.sensor", {
    key: name, "--colour": `rgb(${colour})`, onclick: order("press", { sensor: name }),
  }, name);
  const warnings = play.warnings && (play.warnings.match(/^warning\b/gm)?.length ?? 1);
  draw(part("desk"),
    h("div.name", {},
      h("span.title", {}, play.title || "Pathema"),
      warnings && h("button.warnings", {
        "aria-expanded": String(view.showsWarnings),
        onclick: () => choose({ showsWarnings: !view.showsWarnings }),
      }, warnings === 1 ? "1 warning" : `${warnings} warnings`),
      play.has_clock && h("a", { href: address("operator") }, "Operator’s page")),
    h("div.row.transport", {},
      h("span.clock", { class: state.paused && "paused" }, clock(state.time, state.paused ? 2 : 1)),
      play.has_clock && [
        h("button.chief", { onclick: order(state.paused ? "resume" : "pause") },
          state.paused ? "Play" : "Pause"),
        h("button", { title: `One tick: ${play.tick} ms`, onclick: order("step", { ticks: 1 }) },
          "Step"),
        h("button", { onclick: order("step", { ticks: Math.ceil(1000 / play.tick) }) }, "+1 s"),
        h("select", { "aria-label": "Speed", value: state.speed, onchange },
          speeds.map((speed) => h("option", { key: speed, value: speed },
            speed === state.speed && state.reached
              ? `${speed}× (reaching ${state.reached}×)` : `${speed}×`))),
      ]),
    h("div.row.sensors", { role: "group", "aria-label": "Sensors" }, play.sensors.map(sensor)));
}

function drawNotices() {
  if (message?.until < Date.now()) message = undefined;
  const notice = (key, tone, title, text) =>
    h("div.notice", { key, class: tone }, title && h("b", {}, title), h("pre", {}, text));
  draw(part("notices"),
    lost && notice("lost", "trouble", "", lost),
    play?.errors && notice("errors", "trouble", "The last good play goes on.", play.errors),
    view.showsWarnings && play.warnings && notice("warnings", "pleasant", "", play.warnings),
    message && notice("message", message.tone, "", quoted(message.text)));
}

function drawCast() {
  const oninput = ({ target }) => choose({ find: target.value });
  const entry = (who) => h("button", {
    key: who, "aria-pressed": String(who === view.who), onclick: () => pick(who),
  }, who);
  // Only those in a watched house are awake, so a town's search offers to watch one.
  const house = play.houses && view.find.match(/\d+/) && `${play.houses}_${view.find.match(/\d+/)}`;
  const watch = () => room.order("watch", { names: [house] });
  const placeholder = play.houses ? "Name or house number" : `Find among ${cast.all}`;
  draw(part("cast"),
    h("input", { type: "search", placeholder, "aria-label": "Find a character", oninput }),
    h("div.names", {},
      house && h("button.chief", { key: "house", onclick: watch }, `Watch ${house}`),
      cast.names.map(entry),
      cast.more > 0 && h("p.quiet", {}, `and ${cast.more} more`)));
}

function drawSide() {
  const isTuning = view.tab === "Tune";
  const tab = (name) => h("button", {
    role: "tab",
    "aria-selected": String(name === view.tab),
    onclick: () => choose({ tab: name, isRaised: true }),
  }, name, name === "Tune" && play.tuned > 0 && h("span.count", {}, play.tuned));
  const lower = () => choose({ isRaised: false });
  draw(part("tabs"),
    h("div", { role: "tablist" }, ["Why", "Tune"].map(tab)),
    h("button.lower", { "aria-label": "Close the panel", onclick: lower }, "✕"));
  document.documentElement.classList.toggle("raised", view.isRaised);
  [part("reasons").hidden, part("tuning").hidden] = [isTuning, !isTuning];
  part("aims").hidden = !(isTuning && play.has_aims);
  if (!part("aims").hidden) drawAims(part("aims"), room);
  if (isTuning) drawTuning(part("tuning"), play, room);
  else drawReasons(part("reasons"), play, room);
}

function redraw() {
  drawNotices();
  if (!play) return;
  document.title = `${play.title || "Pathema"} · control room`;
  drawDesk();
  drawCast();
  drawTimeline(part("timeline"), state, view, room);
  drawMind(part("mind"), state, view, room);
  drawSide();
}

async function refresh() {
  if (Date.now() - cast.asked > ROLL_CALL || cast.find !== view.find) {
    const { find } = view;
    cast = { ...(await call("cast", { find })), find, asked: Date.now() };
  }
  view.who ??= cast.names[0];
  state = await call("state", { who: view.who, at: view.at });
  if (state.revision !== play?.revision || lost) {
    const known = play?.edition;
    play = await call("play");
    if (play.news && known !== undefined && known !== play.edition) room.say(play.news);
  }
  if (view.tab !== "Tune") return;
  await refreshDials(view.who, play.revision);
  if (play.has_aims && part("tuning").offsetParent) await refreshAims();
}

// The desk wraps if it is full, and what stays in view must stay below it.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--desk", `${part("desk").offsetHeight}px`);
}).observe(part("desk"));
addEventListener("hashchange", () => named() && pick(named()));
for (;;) {
  isWanted = false;
  try {
    if (!document.hidden) await refresh();
    lost = undefined;
  } catch (error) {
    const silence = "The play does not answer: the run may be over. This page keeps trying.";
    lost = error instanceof Refusal ? error.message : silence;
  }
  redraw();
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, lost ? ROLL_CALL : isWanted ? 0 : ROUND);
  });
}
