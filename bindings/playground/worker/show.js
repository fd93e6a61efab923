// A play that is running: its mind, its body, and what the page is to be told of them.

import { Mind, PathemaError } from "../../js/pathema.js";
import { Body } from "./body.js";

/** @import { Inspection, Order, Play } from "../../js/pathema.js" */
/**
 * One thing in the story.
 * @typedef {{ sort: "line" | "caption" | "action" | "input" | "error" | "note", time: number,
 *   who: string, text: string }} Entry
 */

/** Milliseconds: of the story in the longest step, and of work before the page is answered. */
const [STEP, WORK] = [100, 80];
/** How many characters can be watched, and how many entries an answer may have. */
const [MOST_WATCHED, MOST_ENTRIES] = [50, 500];

const isOfACast = (/** @type {string} */ name) => Number(/_\d+$/.test(name));

export class Show {
  /** @type {Entry[]} */
  #story = [];
  /** Each player's choices. @type {Map<string, string[]>} */
  #offers = new Map();
  /** @type {Set<string>} */
  #characters = new Set();
  /** @type {string[]} */
  #watched = [];

  /** @param {Play} play */
  constructor(play) {
    this.mind = new Mind(play, 0);
    this.body = new Body(this.mind);
    this.#meet(play);
  }

  /** @param {Play} play */
  reload(play) {
    this.mind.reload(play);
    this.#meet(play);
    this.#tell("note", "", "The story goes on with your edit.");
  }

  /** @param {string} sensor */
  press(sensor) {
    this.mind.press(sensor);
    this.#tell("input", "", `You press ${sensor}.`);
  }

  /** @param {string} who @param {string} text */
  choose(who, text) {
    this.mind.choose(who, text);
    this.#tell("input", who, text);
  }

  /** Plays on for up to so many milliseconds, and says how things stand. @param {number} length */
  advance(length) {
    const [end, deadline] = [this.mind.time() + length, performance.now() + WORK];
    do this.#step(Math.min(end, this.mind.time() + STEP, this.body.nextEnd()));
    while (this.mind.time() < end && performance.now() < deadline);
    return {
      time: this.mind.time(),
      story: this.#story.splice(0).slice(-MOST_ENTRIES),
      offers: [...this.#offers].filter(([who, it]) => it.length && this.#characters.has(who)),
      minds: new Map(this.#watched.flatMap((who) => this.#inspect(who))),
      unwatched: this.#characters.size - this.#watched.length,
    };
  }

  /** @param {number} time */
  #step(time) {
    this.body.finish(time);
    const orders = this.mind.step(time);
    orders.forEach((order, index) => this.#take(order, orders[index + 1]));
    if (orders.some(({ type }) => type === "enter" || type === "leave")) this.#watch();
    if (this.mind.errors()) this.#tell("error", "", this.mind.errors().trimEnd());
  }

  /** @param {Order} order @param {Order | undefined} next */
  #take(order, next) {
    this.body.take(order);
    switch (order.type) {
      case "direct": {
        const isSpoken = next?.type === "say" && next.who === order.who;
        const isWatched = this.#watched.includes(order.who);
        if (order.caption) this.#tell("caption", order.who, order.caption);
        else if (isWatched && !isSpoken) this.#tell("action", order.who, callOf(order));
        break;
      }
      case "say": {
        // A choice that is then spoken is told once.
        const last = this.#story.at(-1);
        if (last?.sort === "input" && last.text === order.text) this.#story.pop();
        return this.#tell("line", order.called, order.text);
      }
      case "caption": return this.#tell("caption", order.who, order.text);
      case "offer": return void this.#offers.set(order.who, order.choices);
      case "enter": return void (order.character && this.#characters.add(order.who));
      case "leave": return void this.#characters.delete(order.who);
    }
  }

  /** Takes up a play's cast, with those who were spawned and are still there. @param {Play} play */
  #meet(play) {
    const { characters, areas } = play.outline();
    const names = new Set([...characters, ...this.#characters]);
    const isThere = (/** @type {string} */ who) => attempt(() => this.mind.read(who, "area"));
    this.#characters = new Set([...names].filter(isThere));
    this.body.areas = areas;
    this.#watch();
  }

  /** Those with names of their own come first. */
  #watch() {
    const all = [...this.#characters].sort((a, b) => isOfACast(a) - isOfACast(b));
    this.#watched = all.slice(0, MOST_WATCHED);
    attempt(() => this.mind.explain(this.#watched));
  }

  /** @param {string} who @returns {[string, Inspection][]} */
  #inspect(who) {
    const mind = attempt(() => this.mind.inspect(who));
    return mind ? [[who, mind]] : [];
  }

  /** @param {Entry["sort"]} sort @param {string} who @param {string} text */
  #tell(sort, who, text) {
    this.#story.push({ sort, time: this.mind.time(), who, text });
  }
}

/** A directive, as a play would write it. @param {import("./body.js").Directive} directive */
function callOf({ verb, objects }) {
  const names = objects.map((it) => it instanceof Object ? it.name : JSON.stringify(it));
  return names.length ? `${verb}(${names.join(", ")})` : verb;
}

/** Gives nothing if the mind refuses, as for one who has gone. @template T @param {() => T} ask */
function attempt(ask) {
  try {
    return ask();
  } catch (error) {
    if (!(error instanceof PathemaError)) throw error;
  }
}
