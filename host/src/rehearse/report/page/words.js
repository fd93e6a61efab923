// Elements, and numbers in words. All text goes in as text nodes, so a play's words stay words.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child || child === ""));
  return node;
}

/** An element, from such as `p.note`. A child that is false or missing is left out. */
export function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = classes.length > 0 ? { class: classes.join(" ") } : {};
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const code = (text) => html("code", text);
export const note = (...words) => html("p.note", words);

/** `file:line`, from `file:line:column`. */
export const place = (text) => html("span.place", text.replace(/:\d+$/, ""));

export function table(selector, heads, rows) {
  const row = (tag, cells) => html("tr", cells.map((cell) => html(tag, cell)));
  const body = html("tbody", rows.map((cells) => row("td", cells)));
  return html(`table.${selector}`, html("thead", row("th", heads)), body);
}

/** The first few of a list, drawn by `draw`, and the rest behind a fold. */
export function folded(items, shown, draw) {
  if (items.length <= shown + 2) return draw(items);
  const rest = html("details", html("summary", `${items.length - shown} more`));
  rest.append(draw(items.slice(shown)));
  return [draw(items.slice(0, shown)), rest];
}

/** A row of buttons, over what `draw` makes of the one that is chosen. */
export function chooser(items, label, draw) {
  const [shown, buttons] = [html("div"), items.map((item) => html("button", label(item)))];
  const choose = (chosen) => {
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === chosen));
    shown.replaceChildren(html("div", draw(items[chosen])));
  };
  buttons.forEach((button, at) => button.addEventListener("click", () => choose(at)));
  choose(0);
  return [items.length > 1 && html("div.chooser", buttons), shown];
}

export function number(value) {
  if (Math.abs(value) >= 1e12) return value.toExponential(1);
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 }
    : { maximumSignificantDigits: Math.abs(value) < 1 ? 2 : 3 };
  return Math.abs(value) < 1e-9 ? "0" : value.toLocaleString("en", digits).replace("-", "−");
}

/** Only none at all is 0%, and only the whole is 100%. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

export function duration(milliseconds) {
  const units = [[86_400_000, "days", 2], [3_600_000, "h", 2], [60_000, "min", 2], [1000, "s", 0]];
  const [size, unit] = units.find(([each, , least]) => milliseconds >= each * least) ?? units[3];
  return `${number(milliseconds / size)} ${unit}`;
}

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

/** Some things, with commas and an `and` between them. */
export function listed(items) {
  const before = (at) => (at === items.length - 1 ? " and " : ", ");
  return items.flatMap((item, at) => (at === 0 ? [item] : [before(at), item]));
}
