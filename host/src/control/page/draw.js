// Turns descriptions into elements, and values into words.
//
// A play's text only ever becomes a text node or an attribute's value. Elements are kept from one
// drawing to the next, so that a click, a drag or the focus survives five drawings a second.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = ["value", "checked", "open"];

/** What each element was last drawn from. */
const drawn = new WeakMap();

/** Describes an element, such as `h("p.note", {}, "text")`. A `key` tells it from its siblings. */
export function h(selector, settings = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const own = [...classes, settings.class].filter(Boolean).join(" ");
  return { tag, settings: { ...settings, class: own || undefined }, children };
}

/** Makes an element hold what is described. `null`, `false` and `""` stand for nothing. */
export function draw(parent, ...children) {
  const wanted = children.flat(Infinity).filter((child) => child || child === 0);
  const spare = new Map();
  for (const node of parent.childNodes) {
    const sort = sortOf(drawn.get(node));
    if (!spare.get(sort)?.push(node)) spare.set(sort, [node]);
  }
  const nodes = wanted.map((child) => spare.get(sortOf(child))?.shift() ?? create(parent, child));
  [...spare.values()].flat().forEach((node) => node.remove());
  nodes.forEach((node, position) => {
    const there = parent.childNodes[position];
    if (there !== node) parent.insertBefore(node, there ?? null);
    update(node, wanted[position]);
  });
}

const sortOf = (child) => (child?.tag ? `${child.tag} ${child.settings.key}` : "text");

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const isPicture = tag === "svg" || parent.namespaceURI === SVG;
  return isPicture ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node)?.settings ?? {};
  drawn.set(node, child);
  draw(node, child.children);
  for (const name of Object.keys({ ...before, ...child.settings })) {
    const value = child.settings[name];
    if (value === before[name] || name === "key") continue;
    if (name.startsWith("on") || PROPERTIES.includes(name)) node[name] = value ?? "";
    else if (name.startsWith("--")) node.style.setProperty(name, value ?? "");
    else if (value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

/** A number, to as many places as are worth reading. */
export function number(value, places = 2) {
  return String(Number(value.toFixed(places)) + 0);
}

/** A value of the play language. */
export function datum(value) {
  if (value === null) return "none";
  return typeof value === "number" ? number(value) : String(value.name ?? value);
}

/** Story time, as `rehearse` prints it. */
export function clock(time, places = 1) {
  const two = (count) => String(Math.floor(count) % 60).padStart(2, "0");
  const part = String(time % 1000).padStart(3, "0").slice(0, places);
  const whole = `${Math.floor(time / 3_600_000)}:${two(time / 60_000)}:${two(time / 1000)}`;
  return part ? `${whole}.${part}` : whole;
}

/** A length of story time, roughly. */
export function span(time) {
  if (time < 90_000) return `${Math.round(time / 1000)} s`;
  return time < 5_400_000 ? `${Math.round(time / 60_000)} min` : `${number(time / 3_600_000, 1)} h`;
}

/** A `file:line:column` without its folders and its column. */
export function place(whole) {
  const short = whole.replace(/^.*[/\\]/, "").replace(/(:\d+):\d+$/, "$1");
  return h("span.place", { title: whole }, short);
}

/** A text in which backticks mark the play's own words. */
export function quoted(text) {
  return text.split("`").map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}
