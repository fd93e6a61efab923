// From the checker's places to the editor's.

/** @typedef {{ line: number, column: number, length: number }} Place */

const BREAKS = /[\n\u0085\u2028\u2029]/g;

/**
 * The checker counts code points of the text in normal form C, and the editor UTF-16 units of the
 * text as typed.
 * @param {string} text @param {Place} place
 */
export function rangeOf(text, { line, column, length }) {
  const starts = [0, ...Array.from(text.matchAll(BREAKS), ({ index }) => index + 1)];
  const from = after(text, starts[Math.max(0, line - 1)] ?? text.length, column - 1);
  return { from, to: after(text, from, length) };
}

/** @param {string} text @param {number} start @param {number} points */
function after(text, start, points) {
  for (const { index, segment } of new Intl.Segmenter().segment(text.slice(start))) {
    if (points <= 0) return start + index;
    points -= [...segment.normalize()].length;
  }
  return text.length;
}
