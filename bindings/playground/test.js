// Drives dist/index.html in Chromium, as a writer would. It needs `npm run build` to have been run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

const FILE = new URL("dist/index.html", import.meta.url).href;
const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
const REX = readme.split("```play\n")[1].split("```")[0];

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/**
 * Tests the page in a profile of its own. It must throw nothing, and fetch nothing but itself.
 * @param {string} name @param {(page: Page) => Promise<void>} act
 */
const scene = (name, act, fragment = "") => test(name, async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (it) => faults.push(it.error().message));
  context.on("request", (it) => {
    if (!it.isNavigationRequest() && !it.url().startsWith("blob:")) faults.push(it.url());
  });
  const page = await context.newPage();
  await page.goto(FILE + fragment);
  await act(page);
  assert.deepEqual(faults, []);
});

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** @param {Page} page @param {string} name */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Replaces the text of the open file. @param {Page} page @param {string} text */
async function write(page, text) {
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** @param {unknown} files */
const linkTo = (files) => `#play=1.${deflateSync(JSON.stringify(files)).toString("base64url")}`;

scene("mistakes are underlined as they are typed, and lead to their place", async (page) => {
  await sees(page, "#verdict", "No mistakes");
  await sees(page, ".tok-keyword", "sensor");
  await write(page, REX.replace(/goal.*bark/, 'called "🐕 Re\u0301x"  goal g { do brak'));
  await sees(page, "#problems", /main.play, line 8.*brak/);
  assert.equal(await page.textContent(".cm-lintRange-error"), "brak");
  await click(page, "main.play, line 8");
  for (const key of ["Delete", "Delete", "Delete", "b", "a", "r"]) await page.keyboard.press(key);
  await sees(page, "#verdict", "No mistakes");
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

scene("tests pass, fail, and can be stopped", async (page) => {
  await click(page, "Run the tests");
  await sees(page, "#answer", /1 test passed.*the bell annoys him/s);
  await write(page, REX.replace("== 6", "== 7"));
  await click(page, "Run the tests");
  await sees(page, "#answer", /1 of 1 test failed.*distress/s);
  await write(page, REX.replace("  cycle", "  run 100000d"));
  await click(page, "Run the tests");
  await write(page, "area");
  await sees(page, "#verdict", "1 mistake");
  await click(page, "Stop");
  await write(page, REX);
  await click(page, "Run the tests");
  await sees(page, "#answer", "1 test passed");
});

scene("a sensor stirs a feeling, which outlasts an edit but not a restart", async (page) => {
  await sees(page, "#emotions", "nothing just now");
  await click(page, "Pause");
  await click(page, "bell");
  await sees(page, "#emotions", "distress6.0");
  await sees(page, "#story", "Rex does bark");
  await write(page, REX.replace("negative", "negative  feature very = 2 * cross"));
  await sees(page, "#values", "very12");
  await click(page, "Restart");
  await sees(page, "#values", "very0");
});

scene("why and why not", async (page) => {
  await click(page, "Why not…");
  await sees(page, "#answer", /Why does Rex not bark.*cross > 3 does not hold/s);
  await click(page, "bell");
  await sees(page, "#story", "Rex does bark");
  await click(page, "Why this?");
  await sees(page, "#answer", "bell was pressed");
  await click(page, "main.play, line 6");
  await sees(page, ".cm-activeLine", "on sensor bell");
});

scene("the inn is played by its choices, in either language", async (page) => {
  await page.selectOption("#plays", "The inn");
  await page.selectOption("#speed", "60");
  await sees(page, "#choices", "Go to the kitchen");
  await page.selectOption("#speed", "10");
  await click(page, "Go to the kitchen");
  await sees(page, "#story", "Go to the kitchen");
  await click(page, "Talk to Marta");
  await sees(page, "#story .line", /Marta:/);
  await page.selectOption("#locale", "pt");
  await click(page, "Restart");
  await sees(page, "#story", "Ladrões!");
});

scene("the dolphins answer a button, and catch a fish", async (page) => {
  await page.selectOption("#plays", "The dolphins");
  await click(page, "frighten");
  await sees(page, "#cast button", /Isolda\s*fear/);
  await page.selectOption("#speed", "60");
  await sees(page, "#cast", "mullet_11");
});

scene("a locked door stops a walk, which then goes round", async (page) => {
  await sees(page, "#mind", "in STUDY");
  await sees(page, "#values", "knows_of_locktrue");
}, linkTo({ "main.play": `area HALL  area STUDY  area YARD
  prop gate in STUDY { has locked = true }
  path HALL <-> STUDY through gate  path HALL <-> YARD <-> STUDY
  action go(?to:area) takes 200ms goes to ?to
  character Ana in HALL {
    feature knows_of_lock = gate.locked == true
    goal read { do go(STUDY) when self.area != STUDY }
  }` }));

scene("a rule that runs away holds up neither typing nor the next play", async (page) => {
  await sees(page, "#mind", "Rex");
  await write(page, `area A  fact n(number)
    character Ann in A { believes n(0)  rule up when believes n(?x) and count(believes n(?y)) > 0
      -> believe n(?x + 1) }`);
  await page.locator("#slow:visible, #story .error").first().waitFor();
  await write(page, REX);
  await sees(page, "#verdict", "No mistakes");
  await click(page, "Restart");
  await click(page, "bell");
  await sees(page, "#emotions", "distress");
});

scene("a link from a web server reopens the same files", async (page) => {
  const server = createServer((_, response) => {
    response.setHeader("content-type", "text/html").end(readFileSync(new URL(FILE)));
  }).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await page.goto(`http://127.0.0.1:${port}/`);
  await write(page, 'use "cão.play"');
  page.once("dialog", (it) => it.accept("cão"));
  await click(page, "New file");
  await write(page, REX.replaceAll("Rex", "Tejo"));
  await click(page, "Share");
  await page.locator("#link").waitFor();
  const link = await page.inputValue("#link");

  const other = await browser.newPage();
  await other.goto(link);
  await sees(other, "#cast", "Tejo");
  const tabs = await other.locator("#tabs button").allTextContents();
  assert.deepEqual(tabs, ["main.play", "cão.play"]);
  await click(other, "Share");
  await other.locator("#link").waitFor();
  assert.equal(await other.inputValue("#link"), link);
  await other.close();
});

scene("a link that cannot be opened or made says why", async (page) => {
  await sees(page, "#notice", "damaged");
  await sees(page, "#cast", "Rex");
  for (const [fragment, message] of [
    [linkTo({ "main.play": " ".repeat(3e6) }), "too large to open"],
    [linkTo({ "main.play": 1 }), "damaged"],
    ["#play=2.AAAA", "later playground"],
    ["#play=%%", "damaged"],
  ]) {
    await page.goto(FILE + fragment);
    await sees(page, "#notice", message);
  }
  await write(page, `# ${randomBytes(90_000).toString("base64")}`);
  await click(page, "Share");
  await sees(page, "#notice", "too large to share");
}, linkTo({ "main.play": REX }).slice(0, -9));

scene("an edit outlasts an example, a link, another window and a reload", async (page) => {
  await write(page, REX.replaceAll("Rex", "Fido"));
  await page.selectOption("#plays", "The dolphins");
  await page.goto(FILE + linkTo({ "main.play": REX.replaceAll("Rex", "Lassie") }));
  await sees(page, "#cast", "Lassie");
  await page.goto(FILE);
  await sees(page, "#cast", "Fido");

  const other = await page.context().newPage();
  await other.goto(FILE);
  await sees(other, "#cast", "Fido");
  await write(other, REX.replaceAll("Rex", "Spot"));
  await page.locator("#plays option", { hasText: "Spot" }).waitFor({ state: "attached" });
  await write(page, REX.replaceAll("Rex", "Rover"));
  await page.reload();
  await sees(page, "#plays", /Rover \(yours.*Spot \(yours/);
  page.once("dialog", (it) => it.accept());
  await click(page, "Delete");
  await sees(page, "#cast", "Spot");
});

const MARKUP = "<img src=x onerror=alert(1)>";
scene("a writer's text stays text", async (page) => {
  await sees(page, "#story .line", `${MARKUP}: ${MARKUP}`);
  await sees(page, "#story .caption", MARKUP);
  await sees(page, "#choices", MARKUP);
  await sees(page, "#values", MARKUP);
  await click(page, "Why this?");
  await sees(page, "#answer", MARKUP);
  await click(page, "Run the tests");
  await sees(page, "#answer pre", MARKUP);
  await write(page, `play "${MARKUP}"  use "${MARKUP}"`);
  await sees(page, "#problems", MARKUP);
  await sees(page, "#plays", MARKUP);
  assert.equal(await page.locator("img[onerror]").count(), 0);
}, linkTo({ "main.play": `area A  action hum takes 1h { caption "${MARKUP}" }
  character Ann in A {
    called "${MARKUP}"  has word = "${MARKUP}"  says hum "${MARKUP}"  offers hum "${MARKUP}"
    goal g { do hum when word == "${MARKUP}" }
  }
  test "${MARKUP}" { cycle  expect Ann: word != "${MARKUP}" }` }));
