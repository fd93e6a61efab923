// How a character has lately felt, as a picture in which to scroll back.

import { clock, draw, h, span } from "./draw.js";

/** The picture's own units. Pleasant emotions rise from the middle, and the others fall. */
const [WIDTH, MIDDLE] = [1000, 50];
/** The least intensity that reaches the picture's edge. */
const LEAST_PEAK = 10;

/** Draws it. `at` is the time that has been scrolled back to, if any. */
export function drawTimeline(parent, state, { who, at }, room) {
  const { mind, pulse, deeds, present, absent } = state;
  if (!mind) {
    const words = absent ?? (who ? "…" : "No character is on stage.");
    return draw(parent, h("div.heading", {}, h("h1", {}, who), h("span.quiet", {}, words)));
  }
  const [first, last] = [pulse[0][0], Math.max(state.time, pulse.at(-1)[0])];
  const x = (time) => ((time - first) / (last - first || 1)) * WIDTH;
  const peak = Math.max(LEAST_PEAK, ...pulse.flatMap((point) => point.slice(1)));
  const area = (side, sign) => {
    const y = (point) => (MIDDLE + (sign * MIDDLE * 0.9 * point[side]) / peak).toFixed(1);
    const points = pulse.map((point) => `L${x(point[0]).toFixed(1)} ${y(point)}`);
    return `M0 ${MIDDLE}${points.join("")}${present ? `H${WIDTH}` : ""}V${MIDDLE}Z`;
  };
  const marks = deeds.filter(({ time }) => time >= first).map(({ time }) => `M${x(time)} 92v8`);
  const oninput = ({ target }) => {
    const share = target.valueAsNumber / WIDTH;
    room.scrollTo(share < 1 ? Math.round(first + share * (last - first)) : undefined);
  };
  const isLive = at === undefined;
  draw(parent,
    h("div.heading", {},
      h("h1", {}, mind.who),
      h("span.quiet", {}, present ? `in ${mind.area}` : `has gone, from ${mind.area}`),
      room.canFollow() && h("button", { key: "follow", onclick: room.follow }, "Follow on stage"),
      !isLive && h("button.then", { key: "then", onclick: () => room.scrollTo(undefined) },
        `At ${clock(mind.time)} · back to now`)),
    h("div.pulse", {},
      h("svg", { viewBox: `0 0 ${WIDTH} 100`, preserveAspectRatio: "none", "aria-hidden": "true" },
        h("path.pleasant", { d: area(1, -1) }),
        h("path.unpleasant", { d: area(2, 1) }),
        h("path.marks", { d: `M0 ${MIDDLE}H${WIDTH}${marks.join("")}` })),
      h("input", {
        type: "range", min: 0, max: WIDTH, "aria-label": "Scroll back", oninput,
        value: isLive ? WIDTH : Math.min(Math.round(x(at)), WIDTH - 1),
      })),
    h("div.legend.quiet", {},
      h("span", {}, `${span(last - first)} ago`),
      h("span", {}, h("b.pleasant", {}, "pleasant"), " and ", h("b.unpleasant", {}, "unpleasant"),
        h("span.hint", {}, " · drag to scroll back")),
      h("span", {}, "now")));
}
