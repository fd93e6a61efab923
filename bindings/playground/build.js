// Writes dist/index.html, which holds the page, its worker, the engine and the examples.

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");
const read = (/** @type {string[]} */ ...path) => readFileSync(join(...path), "utf8");

/** The files of a play that comes with Pathema. @param {string} name */
function builtIn(name) {
  const folder = join(root, "scripts", name);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const texts = paths.filter((path) => /\.(play|po)$/.test(path));
  return Object.fromEntries(texts.map((it) => [it.replaceAll(sep, "/"), read(folder, it)]));
}

function examples() {
  const first = /^```play\r?\n(.*?)^```/ms.exec(read(root, "README.md"));
  if (!first) throw new Error("README.md has no play");
  return {
    "A first play": { "main.play": first[1] },
    "The dolphins": builtIn("dolphins"),
    "The inn": builtIn("inn"),
  };
}

/** The lists of words that VS Code colours, by the names that its grammar gives them. */
function words() {
  const { repository } = JSON.parse(read(root, "editor/vscode/play.tmLanguage.json"));
  const sorts = ["constants", "pronouns", "conditions", "keywords", "emotions"];
  return Object.fromEntries(sorts.map((sort) => {
    const list = /\\b\(([\w|]+)\)\\b$/.exec(repository[sort].match);
    if (!list) throw new Error(`play.tmLanguage.json has no list of ${sort}`);
    return [sort, list[1].split("|")];
  }));
}

function engine() {
  const path = join(root, "bindings/js/pathema.wasm");
  if (!existsSync(path)) throw new Error("There is no pathema.wasm: run bindings/js/build first");
  return gzipSync(readFileSync(path), { level: 9 }).toString("base64");
}

/** The licences of the packages in the page, which must go with every copy. */
function licences() {
  const paths = Object.keys(JSON.parse(read(here, "package-lock.json")).packages);
  const used = paths.filter((path) => path && !path.includes("esbuild"));
  const texts = [read(root, "LICENSE-MIT"), ...used.map((path) => read(here, path, "LICENSE"))];
  return [...new Set(texts)].join("\n");
}

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
async function bundle(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: here, entryPoints: [entry], bundle: true, minify: true, format: "esm",
    ...options, write: false,
  });
  return outputFiles[0].text;
}

// A page that is opened from disk cannot start a module as a worker, so this is a plain script.
const worker = await bundle("worker/main.js", {
  banner: { js: '"use strict"; (async () => {' },
  footer: { js: "})().catch(reportError)" },
  define: { "import.meta.url": '"pathema:/"' },
  inject: ["worker/fetch.js"],
});
const parts = { examples: examples(), words: words(), worker, engine: engine() };

/** @type {Record<string, string>} */
const slots = {
  licences: `<!--\n${licences()}-->`,
  style: `<style>${await bundle("page/style.css")}</style>`,
  parts: `<script id="parts" type="application/json">${
    JSON.stringify(parts).replaceAll("<", "\\u003c")}</script>`,
  script: `<script type="module">${await bundle("page/main.js")}</script>`,
};
const page = read(here, "page/index.html").replace(/<!-- (\w+) -->/g, (_, name) => slots[name]);
mkdirSync(join(here, "dist"), { recursive: true });
writeFileSync(join(here, "dist/index.html"), page);
console.log(`dist/index.html, ${(page.length / 1e6).toFixed(1)} MB`);
