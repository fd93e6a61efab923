// A body with no geometry: each action takes just what it `takes`.

import { PathemaError } from "../../js/pathema.js";

/** @import { Mind, Order } from "../../js/pathema.js" */
/** @typedef {Extract<Order, { type: "direct" }>} Directive */

const METRES_BETWEEN_AREAS = 20;

export class Body {
  /** In the order issued. @type {Map<number, Directive & { ends: number }>} */
  #running = new Map();
  /** The play's areas. @type {string[]} */
  areas = [];

  /** @param {Mind} mind */
  constructor(mind) {
    this.mind = mind;
  }

  /** @param {Order} order */
  take(order) {
    if (order.type === "cancel") this.#running.delete(order.id);
    if (order.type !== "direct") return;
    this.#running.set(order.id, { ...order, ends: this.mind.time() + order.takes });
  }

  /** When the next directive ends. */
  nextEnd() {
    return [...this.#running.values()].reduce((time, it) => Math.min(time, it.ends), Infinity);
  }

  /** Ends the directives whose time is up. @param {number} time */
  finish(time) {
    for (const directive of this.#running.values()) {
      if (directive.ends > time) continue;
      this.#running.delete(directive.id);
      try {
        this.#travel(directive);
        this.mind.done(directive.id);
      } catch (error) {
        if (!(error instanceof PathemaError)) throw error;
        this.mind.failed(directive.id, "its object is gone");
      }
    }
  }

  /**
   * Leaves an actor with what it goes to. The mind does not say where that stands, so the two meet
   * at a point that stands for their area.
   * @param {Directive} directive
   */
  #travel({ who, goesTo, via }) {
    if (goesTo === null) return;
    const isArea = (/** @type {string} */ name) => this.areas.includes(name);
    const place = isArea(goesTo) ? { name: goesTo } : this.mind.read(goesTo, "area");
    if (!(place instanceof Object)) return;
    // If it is barred, `via` ends with the door, and `goesTo` is as far as it gets.
    for (const area of [...via.filter(isArea), place.name]) this.mind.crossed(who, area);
    const x = METRES_BETWEEN_AREAS * this.areas.indexOf(place.name);
    for (const it of isArea(goesTo) ? [who] : [who, goesTo]) this.mind.moved(it, [x, 0, 0]);
  }
}
