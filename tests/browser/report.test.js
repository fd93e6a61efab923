// The page of `rehearse --report` in Chromium. tests/cli/report.rs checks the figures behind it.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openPage, pathema, repository } from "./browser.js";

const KNOWN = repository("tests/cli/plays/known.play");
const [DESKTOP, PHONE] = [{ width: 1280, height: 800 }, { width: 360, height: 700 }];

test("the report", async (t) => {
  const { page, problems } = await openPage(t, DESKTOP);
  const folder = await mkdtemp(path.join(tmpdir(), "report-"));
  t.after(() => rm(folder, { recursive: true }));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  const texts = (selector) => page.locator(selector).allTextContents();

  async function open(play, options, ...more) {
    const file = path.join(folder, "report.html");
    const words = [...options.split(" "), ...more, "--quiet", "--report", file];
    const run = pathema(t, ["rehearse", play, ...words]);
    assert.equal(await run.ended, 0, run.stderr);
    await page.goto(pathToFileURL(file).href);
    assert.deepEqual(problems, []);
  }

  /** A copy of the known play, with some of its text replaced. */
  async function edited(...changes) {
    const [file, known] = [path.join(folder, "edited.play"), await readFile(KNOWN, "utf8")];
    await writeFile(file, changes.reduce((text, change) => text.replace(...change), known));
    return file;
  }

  await t.test("leads with what is wrong, and where", async () => {
    await open(KNOWN, "--for 30min --visitors 2/min");
    assert.deepEqual(await texts("#attention strong"), [
      "Ann’s goal doodle hardly gets a turn.",
      "Ann keeps dropping squint and taking it up again.",
      "Nobody clearly answers dud.",
      "1 goal never started, for anyone.",
      "3 other lines never fired.",
    ]);
    const lines = async (id) => (await texts(`${id} .place`)).map((at) => at.split(":").at(-1));
    assert.deepEqual(await lines("#attention"), ["23", "28", "26", "20", "23", "24"]);
    assert.deepEqual(await lines("#lines"), ["20", "23", "24", "26"]);
    const responses = await texts("#sensors td:first-child");
    assert.ok(responses.includes("Ann does shout") && !responses.includes("Ann does work"));
    assert.deepEqual(await texts("#feelings td:first-child"),
      ["love toward Bob", "anger toward Bob"]);
    assert.deepEqual(await texts(".graph .written title"), ["daydream activates answer_back"]);
  });

  await t.test("compares two plays", async () => {
    const other = await edited(["time < 25s", "time < 40s"], ["priority 1 do draw }", "}"]);
    await open(KNOWN, "--for 1min --seeds 2 --compare", other);
    assert.deepEqual(await texts(".changes tbody tr"), ["Ann time in daydreamA25%B50%"]);
    assert.deepEqual(await texts("#comparison h3"),
      ["Needs attention only in A", "Largest differences"]);
    await page.getByRole("button", { name: "Show B" }).click();
    assert.match(await page.locator(".goals tr", { hasText: "daydream" }).textContent(), /50%/);
  });

  await t.test("leaves a play's text as text", async () => {
    const markup = "</script><!--<img src=x onerror=alert(1)><script> &amp; $&";
    await open(await edited(["\"Known\"", () => `"${markup}"`],
      ["set shut = true", (line) => `${line} # ${markup}`],
      ["  likes", (line) => `  feature motto = "${markup}"\n${line}`]), "--for 10s");
    assert.deepEqual(await texts("h1"), [markup]);
    for (const id of ["#lines", "#characters"]) assert.ok((await texts(id))[0].includes(markup));
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.test("draws every character, and fits a desktop and a phone", async () => {
    const plays = [["dolphins", "--for 10min --visitors 4/min --seeds 2"], ["casino", "--for 2min"],
      ["street", "--for 12h"], [KNOWN, "--for 0s"], [KNOWN, "--cycles 1"]];
    for (const [play, options] of plays) {
      await open(play, options);
      for (const size of [PHONE, DESKTOP]) {
        await page.setViewportSize(size);
        const faults = await page.evaluate(() => {
          const buttons = [undefined, ...document.querySelectorAll("#characters button")];
          return buttons.flatMap((button) => {
            button?.click();
            const isWide = document.documentElement.scrollWidth > innerWidth;
            const wrong = document.querySelector("main").innerHTML.match(/NaN|undefined|Infinity/);
            return isWide || wrong ? [`${button?.textContent}: ${wrong ?? "too wide"}`] : [];
          });
        });
        assert.deepEqual([...faults, ...problems], [], `${play} ${options} at ${size.width}`);
      }
    }
  });
});
