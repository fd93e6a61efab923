import { byId } from "./dom.js";

/** A play's texts, by path. @typedef {Record<string, string>} Files */

/**
 * What build.js put in the page. The engine is pathema.wasm, in gzip and base 64.
 * @type {{ examples: Record<string, Files>, words: Record<string, string[]>, worker: string,
 *   engine: string }}
 */
export const parts = JSON.parse(byId("parts").textContent);
