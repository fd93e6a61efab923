// All text reaches the page through these, as text and never as HTML.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const menuById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** One of the engine's messages, which has code between backticks. @param {string} text */
export const withCode = (text) =>
  text.split("`").map((it, index) => index % 2 ? make("code", {}, it) : it);

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element anew only if what it shows has changed, so that a click or the focus is kept.
 * @param {Element} element @param {unknown} data @param {() => (Node | string)[]} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) !== key) element.replaceChildren(...draw());
  drawn.set(element, key);
}

/** Keeps its value, if that is still there. @param {string} id @param {string[]} all */
export function fillMenu(id, all, label = (/** @type {string} */ value) => value) {
  const [menu, { value }] = [menuById(id), menuById(id)];
  redraw(menu, all, () => all.map((it) => new Option(label(it), it, false, it === value)));
}

/** Shows a message across the top of the page, or with none takes it away. */
export function notify(message = "") {
  byId("notice").hidden = !message;
  byId("notice-text").textContent = message;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Story time, as in `2:05`. @param {number} time */
export function clock(time) {
  const seconds = Math.floor(time / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {unknown} error */
export const messageOf = (error) => error instanceof Error ? error.message : String(error);
