// One set of rules for all the JavaScript. A new page or program is added to one of the lists.

import js from "@eslint/js";
import globals from "globals";

const IN_A_BROWSER = ["host/src/**/page/**", "examples/web_stage/**"];
const IN_NODE = ["benches/**/*.js", "eslint.config.js", "editor/**"];
// These run in both, or in Node and hand functions to a page.
const IN_BOTH = ["tests/browser/**", "bindings/js/**", "bindings/playground/**"];

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 100 }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: [...IN_A_BROWSER, ...IN_BOTH], languageOptions: { globals: globals.browser } },
  { files: [...IN_NODE, ...IN_BOTH], languageOptions: { globals: globals.node } },
  // VS Code loads an extension with `require`.
  { files: ["editor/vscode/*.js"], languageOptions: { sourceType: "commonjs" } },
];
