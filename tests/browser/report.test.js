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

/** A dog who barks if his boldness is above a limit, and otherwise dozes. */
const dog = (limit) => `area YARD
sensor bell
action bark takes 1s
action doze takes 1s
action wag uses tail takes 1s
character Rex in YARD {
  resources tail
  has boldness = 1
  goal live {
    do bark when boldness > ${limit}
    do doze
  }
  goal greet { start on sensor bell when boldness > ${limit} plan { do wag } }
}`;

/** Every sensor but `deaf` and `dud` works, in a way that hardly stands out from chance. */
const SUBTLE = `area YARD
${"counts usual late crowd again deaf dud".replace(/\w+/g, "sensor $&")}
action bark uses voice takes 1s
action wag uses tail takes 1s
action hop takes 1s
character Rex in YARD {
  resources voice, tail
  has heard = 0
  has due = 1000h
  emotion joy threshold 0 fades 1000h
  on sensor counts -> set heard += 1
  on sensor late -> set due = time + 20s
  on sensor again -> feel joy 5
  on sensor deaf when heard < 0 -> set heard = 0  # not sensor dud
  goal noise { do bark }
  goal more { start every 2s start on sensor usual plan { wait 1s } }
  goal slow { start when time > due plan { do wag set due = 1000h } }
}
cast 20 flea in YARD {
  has itch = 0
  on sensor crowd -> set itch = 1
  goal jump { do hop }
}`;

/** He barks for so many seconds of every two minutes. */
const aiming = (seconds) => `area YARD
sensor bell
action bark takes ${seconds}s
character Rex in YARD { goal greet { start on sensor bell plan { do bark } } }
aim "he barks <b>, but not all day" {
  run 1h
  press bell every 2min
  want Rex: share(does bark) in 5%..10%
}`;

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

  async function written(name, text) {
    await writeFile(path.join(folder, name), text);
    return path.join(folder, name);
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

  await t.test("compares actions, responses and lines, with the largest first", async () => {
    const [bold, shy] = [await written("a.play", dog(0)), await written("b.play", dog(9))];
    await open(bold, "--for 10min --visitors 4/min --compare", shy);
    const rows = await texts("#comparison > .changes tbody tr");
    const at = (pattern) => rows.findIndex((row) => pattern.test(row));
    const order = [
      /^Rex does bark \(times\)A6\d\dB0$/,
      /^A line never fires in B: do bark when boldness > 9/,
      /^Rex does wag after bell \(of presses\)A\d+%B0%$/,
      /^Rex time in greet/,
    ].map(at);
    assert.ok(order.every((row, next) => row > (order[next - 1] ?? -1)), rows.join("\n"));
  });

  await t.test("does not take luck for a difference", async () => {
    const fickle = (odds) => dog(0).replace("boldness > 0", `random(0, 1) < ${odds}`);
    const play = await written("a.play", fickle(0.3));
    await open(play, "--for 10min --visitors 4/min --compare", play);
    assert.deepEqual(await texts(".changes tbody tr"), []);
    // The odds are the same, and the dice fall otherwise.
    const other = await written("b.play", fickle(0.7).replace("1) <", "1) >"));
    await open(play, "--for 10min --seeds 3 --compare", other);
    assert.deepEqual(await texts("#comparison > .changes tbody tr"), []);
    await open(play, "--for 10min --seeds 3 --compare", await written("b.play", fickle(0.5)));
    assert.match((await texts("#comparison > .changes"))[0], /Rex does bark/);
  });

  await t.test("calls no sensor unanswered that works", async () => {
    const about = (sort) => page.locator("#attention li", { hasText: sort }).locator("strong code");
    await open(await written("a.play", SUBTLE), "--for 1h --visitors 4/min");
    assert.deepEqual(await about("Unanswered").allTextContents(), ["deaf", "dud"]);
    assert.match((await texts(".heard"))[0], /^on sensor counts .* fired \d+ times/);
    // The figures do not say what a plan waits for.
    const waiting = "{\nplan { while true { wait for sensor dud set heard += 1 } } }";
    const hidden = await written("a.play", SUBTLE.replace("{ do bark }", waiting));
    await open(hidden, "--for 1h --visitors 4/min");
    assert.deepEqual(await about("Unclear").allTextContents(), ["dud"]);
    assert.deepEqual(await about("Unanswered").allTextContents(), ["deaf"]);
  });

  await t.test("shows aims as bands, and finds those that are missed", async () => {
    const [met, missed] = [await written("a.play", aiming(9)), await written("b.play", aiming(60))];
    await open(missed, "--for 1min");
    assert.deepEqual(await texts("#aims h3"), ["he barks <b>, but not all day"]);
    const grave = await texts("#attention .grave");
    assert.match(grave.find((it) => it.startsWith("Misses an aim")), /Wanted: 5% to 10%/);
    await open(met, "--for 1min --compare", missed);
    assert.deepEqual(await texts("#aims .verdict"), ["A ✓ Met", "B ✗ Missed"]);
    assert.equal(await page.locator("#aims .wanted").count(), 2);
    assert.deepEqual(await texts("#comparison .sort"), ["Misses an aim"]);
    assert.ok(!(await texts("#attention .sort")).includes("Misses an aim"));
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
