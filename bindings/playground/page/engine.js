// The engine, in a worker that can be stopped whatever it is doing.

import { fromBase64 } from "./bytes.js";
import { parts } from "./parts.js";

/** @import { Calls } from "../worker/main.js" */

const script = URL.createObjectURL(new Blob([parts.worker], { type: "text/javascript" }));
const code = new Blob([fromBase64(parts.engine)]);

/** A call was given up, by `interrupt`. */
export class Interrupted extends Error {}
/** The worker has failed, and what it held is lost. */
export class Crashed extends Error {}

export class Engine {
  /** @type {Promise<Worker> | undefined} */
  #ready;
  /** @type {Worker | undefined} */
  #worker;
  /** Oldest first. @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /**
   * Makes one of the calls in worker/main.js.
   * @template {keyof Calls} Name
   * @param {Name} name @param {Parameters<Calls[Name]>} given
   * @returns {Promise<ReturnType<Calls[Name]>>}
   */
  call(name, ...given) {
    this.#ready ??= this.#start();
    this.#ready.then((worker) => worker.postMessage([name, ...given]), () => {});
    return this.#answer();
  }

  /** If any call is unanswered, gives them all up. The next has a new worker. */
  interrupt() {
    if (this.#waiting.length) this.#stop(new Interrupted());
  }

  async #start() {
    const worker = this.#worker = new Worker(script);
    worker.onmessage = ({ data }) => {
      const caller = this.#waiting.shift();
      if ("refusal" in data) caller?.reject(new Error(data.refusal));
      else caller?.resolve(data.answer);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(new Crashed(`The engine stopped (${event.message ?? "it could not start"}).`));
    };
    worker.postMessage(code);
    await this.#answer();
    return worker;
  }

  /** @returns {Promise<any>} */
  #answer() {
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {Error} cause */
  #stop(cause) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = this.#ready = undefined;
    this.#waiting.splice(0).forEach(({ reject }) => reject(cause));
  }
}
