// The cast, each with its strongest feeling, and the mind of the one who is chosen.

import { byId, make, redraw } from "./dom.js";

/** @import { Inspection, Value } from "../../js/pathema.js" */

const PLEASANT = new Set(["love", "joy", "happy_for", "gloating", "pride", "admiration",
  "gratification", "gratitude", "hope", "satisfaction", "relief"]);
const toneOf = (/** @type {string} */ emotion) => PLEASANT.has(emotion) ? "pleasant" : "painful";

export class Feelings {
  chosen = "";
  /** @type {Map<string, Inspection>} */
  #minds = new Map();

  /** @param {Map<string, Inspection>} minds @param {number} unwatched */
  show(minds, unwatched) {
    this.#minds = minds;
    const names = [...minds.keys()];
    if (!minds.has(this.chosen)) this.chosen = names[0] ?? "";
    redraw(byId("cast"), names, () => names.map((who) =>
      make("button", { onclick: () => this.#choose(who) }, make("b", {}, who), make("small", {}))));
    byId("unwatched").textContent = unwatched ? `and ${unwatched} more` : "";
    byId("minds").hidden = !names.length;
    this.#choose(this.chosen);
  }

  /** @param {string} chosen */
  #choose(chosen) {
    this.chosen = chosen;
    [...this.#minds].forEach(([who, { emotions }], index) => {
      const button = byId("cast").children[index];
      const name = emotions.at(0)?.name ?? "";
      button.ariaPressed = String(who === chosen);
      button.children[1].className = toneOf(name);
      redraw(button.children[1], name, () => [name]);
    });
    const mind = this.#minds.get(chosen);
    if (mind) redraw(byId("mind"), [chosen, mind], () => describe(chosen, mind));
  }
}

/** @param {string} who @param {Inspection} mind */
function describe(who, { area, emotions, valence, activity, values, goals }) {
  const felt = emotions.map(({ name, toward, intensity }) => bar(
    toward ? `${name} → ${toward}` : name, toneOf(name), 0, intensity / 10, intensity.toFixed(1)));
  const mood = (/** @type {string} */ name, /** @type {number} */ level) =>
    bar(name, "mood", 0.5, (level + 1) / 2, level.toFixed(2));
  const active = goals.filter((it) => it.active).map((it) => it.name);
  const all = Object.entries(values).map(([name, value]) =>
    make("div", { className: "row" }, make("span", {}, name), make("data", {}, wordFor(value))));
  return [
    make("div", {},
      ...part("emotions", `${who} feels`, felt, "nothing just now"),
      ...part("mood", "Mood", [mood("low – glad", valence), mood("calm – lively", activity)], "")),
    make("div", {},
      ...part("goals", `Goals, in ${area}`, active.length ? [active.join(", ")] : [], "none"),
      ...part("values", "Features and needs", all, "none")),
  ];
}

/** @param {string} id @param {string} title @param {(Node | string)[]} rows @param {string} none */
const part = (id, title, rows, none) => [
  make("h3", {}, title),
  make("div", { id }, ...rows.length ? rows : [make("small", {}, none)]),
];

/**
 * A bar that is filled between two shares of its length.
 * @param {string} name @param {string} tone @param {number} from @param {number} to
 * @param {string} figure
 */
function bar(name, tone, from, to, figure) {
  const fill = make("i", { className: tone });
  fill.style.marginLeft = `${100 * Math.min(from, to)}%`;
  fill.style.width = `${100 * Math.abs(to - from)}%`;
  return make("div", { className: "row" },
    make("span", {}, name), make("div", { className: "bar" }, fill), make("data", {}, figure));
}

/** @param {Value} value */
function wordFor(value) {
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  return value instanceof Object ? value.name : String(value ?? "none");
}
