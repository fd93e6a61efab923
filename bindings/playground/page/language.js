// Colours a play's text, and indents it.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

import { parts } from "./parts.js";

const STYLES = {
  constants: "atom", pronouns: "atom", conditions: "keyword", keywords: "keyword",
  emotions: "labelName",
};
const styleOf = new Map(Object.entries(STYLES).flatMap(([sort, style]) =>
  parts.words[sort].map((word) => [word, style])));

const language = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^("(\\.|[^"\\])*"?|[“„”][^“”"]*[“”"]?)/)) return "string";
    if (stream.match(/^\d+([:.]\d+)*(\s*(%|°|(ms|min|deg|s|h|m|d)\b))?/)) return "number";
    if (stream.match(/^\?[\p{L}\p{M}\p{N}_]+/u)) return "variableName";
    if (stream.match(/^[\p{L}\p{M}\p{N}_]+/u)) {
      // Before a bracket or a colon, even a keyword is a name.
      if (stream.match(/^[(:]/, false)) return null;
      return styleOf.get(stream.current().toLowerCase()) ?? null;
    }
    const mark = stream.next();
    state.depth = Math.max(0, state.depth + Number(mark === "{") - Number(mark === "}"));
    return null;
  },
  indent: ({ depth }, rest, { unit }) => unit * Math.max(0, depth - Number(rest.startsWith("}"))),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ },
});

export const playLanguage = [language, syntaxHighlighting(classHighlighter)];
