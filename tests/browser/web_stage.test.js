// examples/web_stage in Chromium, with the built-in mind and body.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openPage, pathema, repository, serve } from "./browser.js";

/** Starts `pathema` with a stage to listen for, and gives the run with its `host` address. */
async function listening(t, words, address = "0") {
  const run = pathema(t, [...words.split(" "), "--stage", `listen:${address}`]);
  [, run.host] = await run.says(/listening on (ws:\/\/\S+)/);
  return run;
}

async function visit(t, page, run) {
  await page.goto(`${await serve(t, repository("examples/web_stage"))}?host=${run.host}`);
}

const drawnAt = (page) => page.evaluate(() => document.querySelector("canvas").dataset.time);

async function drawsAfter(page, time) {
  await eventually(`a scene after ${time} is drawn`, async () => (await drawnAt(page)) > time);
  return Number(await drawnAt(page));
}

/** Each figure's name, with where it is and how its tail is bent. */
function figures(page) {
  return page.evaluate(async () => {
    const stage = await import("./stage.js");
    return Object.fromEntries([...stage.figures].map(([name, { position, skeleton }]) =>
      [name, { at: position.toArray(), tail: skeleton?.bones.at(-1).rotation.x }]));
  });
}

/** The share of the picture that changes when a figure is hidden. */
function shareOf(page, name) {
  return page.evaluate(async (who) => {
    const stage = await import("./stage.js");
    const pen = new OffscreenCanvas(120, 80).getContext("2d");
    const [without, shown] = [false, true].map((visible) => {
      stage.figures.get(who).visible = visible;
      stage.paint();
      pen.drawImage(document.querySelector("canvas"), 0, 0, 120, 80);
      return new Uint32Array(pen.getImageData(0, 0, 120, 80).data.buffer);
    });
    return shown.filter((pixel, at) => pixel !== without[at]).length / shown.length;
  }, name);
}

const count = (run, phrase) => run.stdout.split(phrase).length - 1;

test("the web stage", async (t) => {
  const { page, problems } = await openPage(t);
  let run = await listening(t, "run --trace -");
  await visit(t, page, run);
  await drawsAfter(page, 0);

  await t.test("shows the dolphins swimming", async () => {
    const before = await figures(page);
    for (const name of ["Isolda", "Tristão", "plane", "great_rock"]) assert.ok(before[name], name);
    await eventually("Isolda is in view", async () => (await shareOf(page, "Isolda")) > 0.002);
    await eventually("she swims on, beating her tail", async () => {
      const [{ at, tail }, then] = [(await figures(page)).Isolda, before.Isolda];
      return Math.hypot(...at.map((x, axis) => x - then.at[axis])) > 1 && tail !== then.tail;
    });
  });

  await t.test("sends each button, and a key, once", async () => {
    await page.getByRole("button", { name: "please", exact: true }).click();
    await eventually("she answers", () => run.stdout.includes("[Isolda] rejoice"));
    for (const name of ["displease", "passion", "frighten"]) {
      await page.getByRole("button", { name }).click();
    }
    await page.keyboard.press("3");
    await eventually("the key is heard", () => count(run, '"sensor":"passion"') === 2);
    const pressed = [...run.stdout.matchAll(/"sensor":"(\w+)"/g)].map(([, name]) => name);
    assert.deepEqual(pressed, ["please", "displease", "passion", "frighten", "passion"]);
  });

  await t.test("takes the show up where it is after a reload", async () => {
    const time = await drawsAfter(page, 0);
    await page.reload();
    assert.ok((await drawsAfter(page, 0)) > time);
    const names = Object.keys(await figures(page));
    assert.equal(names.filter((name) => name.startsWith("mullet")).length, 10);
    assert.equal(names.length, 17);
  });

  await t.test("holds nothing up while frozen, as a hidden tab is, and catches up", async () => {
    const session = await page.context().newCDPSession(page);
    const time = await drawsAfter(page, 0);
    await session.send("Debugger.enable");
    await session.send("Debugger.pause");
    const told = () => 1000 * Number([...run.stdout.matchAll(/"time":([\d.]+)/g)].at(-1)[1]);
    await eventually("the story has gone on for 5 s", () => told() > time + 5000);
    const reached = told();
    await session.send("Debugger.disable");
    await drawsAfter(page, reached);
    assert.equal(await page.locator("#status").textContent(), "");
  });

  assert.deepEqual(problems, []);

  await t.test("waits for a host that has gone, and joins the next", async () => {
    run.child.kill("SIGKILL");
    await run.ended;
    await page.getByText("Waiting for the show").waitFor();
    assert.ok(await page.getByRole("button", { name: "frighten" }).isDisabled());
    run = await listening(t, "run --start 120d --trace -", new URL(run.host).host);
    await drawsAfter(page, 120 * 86_400_000);
    await page.getByRole("button", { name: "frighten" }).click();
    await eventually("she answers", () => run.stdout.includes("[Isolda] flinch"));
    run.child.kill("SIGKILL");
  });

  await t.test("conforms", async () => {
    const check = await listening(t, "conform --patience 2min");
    await visit(t, page, check);
    assert.equal(await check.ended, 0, check.stdout + check.stderr);
    assert.match(check.stdout, /[1-9]\d* passed, 0 failed/);
  });

  // The browser logs each try at a host that is not there.
  assert.deepEqual(problems.filter((text) => !text.startsWith("WebSocket connection")), []);
});
