// The control room in Chromium, at the size of a desktop and of a phone.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { eventually, openPage, pathema } from "./browser.js";

const SIZES = { desktop: { width: 1400, height: 900 }, phone: { width: 360, height: 740 } };
const HTML = "<img src=x onerror=alert(1)></script><b id=smuggled>";

/** HTML stands wherever a play can put it: a title, a value, a fact, a directive and a comment. */
const PLAY = `play "${HTML}"
area HALL
area YARD
path HALL <-> YARD
sensor bell
sensor knock
fact heard(text)
action say(?words:text) uses voice takes 1h
action leave takes 100ms goes to YARD
action sulk takes 1s

character Zoë in HALL {
  resources voice
  has motto = "${HTML}"
  need thirst = 0.25 grows 0 per h
  emotion joy threshold 2 fades 1000h  # ${HTML}
  feature pleased = joy
  feature hatted = Bob.hat
  on sensor bell -> desirability 8, believe heard("${HTML}")
  goal greet {
    priority 3
    start when pleased > 1 and motto == "${HTML}"
    plan {
      do leave
      do say("${HTML}")
    }
  }
  goal brood {
    start when pleased > 50
    do sulk
  }
}
character Bob in HALL {
  has hat = red among red, blue
  on sensor knock -> set hat = blue
}
area STREET
cast 300 extra in STREET
`;

/** He barks for as long as he is cross, which is too long for the aim. */
const DOG = `area YARD
sensor bell
sensor gate
action bark uses voice takes 1s
action wait_about uses legs takes 1h
action go takes 100ms { remove self }
character Rex in YARD {
  resources voice, legs
  emotion anger threshold 0 fades 100s
  feature cross = anger
  on sensor bell -> feel anger 5
  goal guard { do bark when cross > 1 }
  goal loiter { do wait_about }
  goal quit { start on sensor gate plan { do go } }
}
`;
const AIM = `aim "he barks <b>, but not all day" {
  run 20min
  press bell every 2min
  want Rex: share(does bark) in 5%..10%
}
`;

/** Runs a play from a folder of its own, and opens its control room. */
async function visit(t, size, play = PLAY) {
  const folder = await mkdtemp(path.join(tmpdir(), "control-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = path.join(folder, "main.play");
  await writeFile(file, play);
  const options = "--stage none --body stand-in --control 0 --token a&b".split(" ");
  const run = pathema(t, ["run", file, ...options]);
  const [, address] = await run.says(/control room is at (http:\/\/[^/]+)/);
  const { page, problems } = await openPage(t, size);
  page.on("dialog", (dialog) => problems.push(`a dialog opened: ${dialog.message()}`));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== address) problems.push(`it fetched ${request.url()}`);
  });
  await page.goto(`${address}/?token=a%26b`);
  return { page, problems, run, file };
}

for (const [name, size] of Object.entries(SIZES)) {
  test(`the control room on a ${name}`, async (t) => {
    const { page, problems, run, file } = await visit(t, size);
    const click = (words) => page.getByRole("button", { name: words, exact: true }).click();
    const text = (selector) => page.locator(selector).innerText();
    const shows = (selector, words) => page.locator(selector, { hasText: words }).first().waitFor();
    const fits = async () => {
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= size.width, `the page is ${width} pixels wide`);
    };

    await t.test("shows a mind, live", async () => {
      await shows("h1", "Zoë");
      await shows("#emotions", "It feels nothing");
      await shows("#needs", /thirst\s*0.25/);
      await click("bell");
      await shows("#emotions", /joy\s*6.0/);
      await shows("#goals .active", /greet\s*3/);
      await shows("#goals .step", "do say(");
      await shows("#resources", "voice say");
      await click("knock");
      await shows("#beliefs .mistaken", /hat\s*red\s*blue/);
      await fits();
    });

    await t.test("says why, and why not", async () => {
      await page.locator(".deed.running").click();
      await shows(".causes", "bell was pressed");
      await shows(".causes", "main.play:");
      assert.ok((await text(".causes")).includes(HTML));
      await fits();
      await page.getByLabel("Why not").selectOption("sulk");
      await shows(".causes", "pleased > 50");
    });

    await t.test("pauses, steps and scrolls back", async () => {
      await click("Pause");
      await shows(".clock.paused", ":");
      const stillAt = () => eventually("the clock is still", () => page.evaluate(async () => {
        const { still, time } = await (await import("./call.js")).call("state");
        return still && time;
      }));
      const paused = await stillAt();
      await click("Step");
      await eventually("a tick is played", async () => (await stillAt()) === paused + 20);
      await page.getByLabel("Scroll back").fill("0");
      await shows("#emotions", "It feels nothing");
      await shows(".heading", "in HALL");
      await page.getByRole("button", { name: "back to now" }).click();
      await shows("#emotions", "joy");
      await page.getByLabel("Speed").selectOption("60");
      await click("Play");
      await shows(".clock", /^0:0[2-9]|^0:[1-5]/);
      await page.getByLabel("Speed").selectOption("1");
    });

    await t.test("tunes a threshold, and writes it back", async () => {
      await page.getByRole("tab", { name: "Tune" }).click();
      const slider = page.getByRole("slider", { name: /^emotion joy threshold …/ });
      for (const value of ["1", "0.8", "0.5"]) await slider.fill(value);
      await shows(".dial.tuned", "threshold 0.5");
      await click("bell");
      await shows("#emotions", /joy\s*7.5/);
      await fits();
      assert.equal(await readFile(file, "utf8"), PLAY);
      const [diff] = await Promise.all([page.waitForEvent("download"), click("Download")]);
      assert.match(await readFile(await diff.path(), "utf8"), /^\+ {2}emotion joy threshold 0.5/m);
      await click("Write back");
      await shows(".notice", "Written to");
      assert.equal(await readFile(file, "utf8"), PLAY.replace("threshold 2", "threshold 0.5"));
    });

    await t.test("shows HTML as text, even in an error", async () => {
      await writeFile(file, `${PLAY}\n${HTML}`);
      await shows(".notice.trouble", HTML);
      for (const part of [".title", "#attributes", "#beliefs", "#actions", "#goals", "#tuning"]) {
        assert.ok((await page.locator(part).textContent()).includes(HTML), part);
      }
      assert.equal(await page.locator("img, #smuggled, body script").count(), 0);
      await fits();
      await writeFile(file, PLAY);
      await shows(".notice", "reloaded");
    });

    await t.test("finds one in a crowd", async () => {
      await page.getByLabel("Find a character").fill("_287");
      await click("extra_287");
      await shows("h1", "extra_287");
      await page.reload();
      await shows("h1", "extra_287");
    });

    await t.test("says when the run is over", async () => {
      assert.deepEqual(problems, []);
      run.child.kill("SIGINT");
      assert.equal(await run.ended, 0);
      await shows(".notice.trouble", "does not answer");
    });
  });
}

test("the control room on small screens", async (t) => {
  const { page, problems, file } = await visit(t, { width: 1280, height: 720 }, DOG);
  const click = (words) => page.getByRole("button", { name: words, exact: true }).click();
  const shows = (selector, words) => page.locator(selector, { hasText: words }).first().waitFor();
  /** Waits until nothing covers the middle of some elements, and no scrolling is needed. */
  const inView = (...selectors) => page.waitForFunction((all) => all.every((selector) => {
    const element = document.querySelector(selector);
    const { x, y, width, height } = element?.getBoundingClientRect() ?? {};
    return element?.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }), selectors);
  await page.getByRole("tab", { name: "Tune" }).click();

  await t.test("shows a slider together with its effect", async () => {
    await click("bell");
    await inView(".dial input", "#emotions .meter", ".deed.running", ".goal.active");
    await page.setViewportSize({ width: 640, height: 720 });
    await inView(".dial input", "#emotions .meter", ".deed.running");
    await click("Close the panel");
    await inView(".goal.active");
    await page.setViewportSize({ width: 1280, height: 720 });
  });

  await t.test("shows the checker's warnings when asked", async () => {
    assert.equal(await page.locator(".warnings").count(), 0);
    await writeFile(file, DOG.replace("on sensor bell", "on sensor Bell"));
    await click("1 warning");
    await shows(".notice", /^warning.*Bell/s);
    await writeFile(file, DOG);
    await page.locator(".warnings").waitFor({ state: "detached" });
    assert.equal(await page.locator(".notice", { hasText: /^warning/ }).count(), 0);
  });

  await t.test("keeps the aims in view, and tunes to them", async () => {
    assert.ok(await page.locator("#aims").isHidden());
    await writeFile(file, DOG + AIM);
    await shows("#aims", "he barks <b>, but not all day");
    await shows("#aims .want.missed", /share\(does bark\).*5% to 10%/);
    await click("Tune to aims");
    await shows(".notice.trouble", "tune");
    await eventually("the browser logs the refusal", () => problems.length > 0);
    assert.match(problems.shift(), /409/);
    await writeFile(file, DOG.replace("fades 100s", "fades tune 100s in 2s..2min") + AIM);
    await shows(".dial", "fades tune");
    await click("Tune to aims");
    await shows(".dial.tuned", "fades tune");
    await shows("#aims [role=status]", "1 of 1 met");
    await page.locator(".dial").last().scrollIntoViewIfNeeded();
    await inView("#aims .want.met");
    await click("Revert");
    await shows("#aims [role=status]", "0 of 1 met");
  });

  await t.test("does not show one who has left as acting", async () => {
    await shows(".deed.running", "wait_about");
    await click("gate");
    await shows("#actions", "It has gone");
    assert.equal(await page.locator(".deed.running, .goal.active, #resources .busy").count(), 0);
    await page.getByLabel("Scroll back").fill("500");
    await shows(".deed.running", "wait_about");
    assert.deepEqual(problems, []);
  });
});
