// The operator's page in Chromium, against a real exhibit.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { openPage, pathema } from "./browser.js";

const [DESKTOP, PHONE] = [{ width: 1280, height: 800 }, { width: 320, height: 640 }];
const HTML = "<img src=x onerror=alert(1)><b id=smuggled>";
const PLAY = `play "${HTML}"\narea HALL\nsensor bell\nsensor knock
character Ann in HALL { emotion joy threshold 2 }`;
const OPTIONS = "--stage none --body stand-in --control 0 --token a&b".split(" ");

/** Some presses at ten o'clock, and twice as many at two. */
const hours = (count) =>
  Array.from({ length: 24 }, (_, hour) => count * ({ 10: 1, 14: 2 }[hour] ?? 0));
/** Two days of a past month. A sensor that has left the play has a name that no play could give. */
const MAY = {
  "2026-05-21": { bell: hours(1) },
  "2026-05-22": { bell: hours(500), [HTML]: hours(2) },
};

test("the operator's page", async (t) => {
  const folder = await mkdtemp(path.join(tmpdir(), "operator-"));
  const [play, venue, state] = ["main.play", "venue.toml", "state"].map((name) =>
    path.join(folder, name));
  await writeFile(play, PLAY);
  const board = `[[serial]]\nport = '${path.join(folder, HTML)}'\nbuttons = { b = "bell" }`;
  await writeFile(venue, `version = 1\n${board}`);
  await mkdir(path.join(state, "presses"), { recursive: true });
  const tally = JSON.stringify({ version: 1, days: MAY });
  await writeFile(path.join(state, "presses", "2026-05.json"), tally);
  const exhibit = pathema(t, ["exhibit", play, "--state", state, "--venue", venue, ...OPTIONS]);
  t.after(() => rm(folder, { recursive: true, maxRetries: 5 }));

  const { page, problems } = await openPage(t, DESKTOP);
  page.on("dialog", (dialog) => problems.push(`a dialog opened: ${dialog.message()}`));
  const visit = async (run, where) => {
    const [, address] = await run.says(/control room is at (http:\/\/[^/]+)/);
    await page.goto(`${address}${where}?token=a%26b`);
  };
  const button = (name) => page.getByRole("button", { name, exact: true });
  const link = (name) => page.getByRole("link", { name });
  const shows = (selector, words) => page.locator(selector, { hasText: words }).first().waitFor();

  await t.test("is linked with the control room, and counts its presses", async () => {
    await visit(exhibit, "/");
    await button("knock").click();
    await link("Operator’s page").click();
    await shows("#days .strip", /^knock1$/);
    await shows("#days .strip", /^bell/);
    await shows("#figures", /Last save\d+ s ago/);
    await link("Control room").click();
    await shows("h1", "Ann");
    await page.goBack();
  });

  await t.test("puts a missing device first", async () => {
    await shows("#verdict.trouble", /1 thing needs attention.*serial/);
    await shows("#devices li:first-child", /^Missing.*serial/);
    assert.match(await page.title(), /^⚠/);
  });

  await t.test("charts a past day, and gives CSV to one who has the token", async () => {
    await page.getByLabel("Day", { exact: true }).fill("2026-05-22");
    await shows("#hours .caption", /22 May 2026\s*1,506$/);
    await shows("#hours", "The tallest bar is 1,000.");
    const strip = page.locator("#hours svg").first();
    const { width } = await strip.boundingBox();
    await strip.hover({ position: { x: (width * 10.5) / 24, y: 9 } });
    await shows("#hours .caption", /^10:00 to 11:00502$/);
    await button("The day before").click();
    await shows("#hours .caption", /21 May 2026\s*3$/);
    for (const [by, line] of [["hour", "2026-05-22,14,bell,1000"], ["day", "2026-05-21,bell,3"]]) {
      const clicked = link(`Presses by the ${by}, as CSV`).click();
      const [file] = await Promise.all([page.waitForEvent("download"), clicked]);
      assert.equal(file.suggestedFilename(), `presses-by-${by}.csv`);
      assert.ok((await readFile(await file.path(), "utf8")).split("\n").includes(line));
    }
  });

  await t.test("shows HTML as text, and fits a phone", async () => {
    await page.setViewportSize(PHONE);
    for (const part of ["h1", "#verdict", "#devices", "#hours", "#days"]) await shows(part, HTML);
    assert.equal(await page.locator("img, #smuggled").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    assert.deepEqual(problems, []);
  });

  await t.test("says that a restart would lose what was tuned", async () => {
    await button("Restart the show…").click();
    await shows("#restart", "Restart the show now?");
    assert.doesNotMatch(await page.locator("#restart").textContent(), /lost/);
    await link("Control room").click();
    await page.getByRole("tab", { name: "Tune" }).click();
    await page.getByRole("slider", { name: /emotion joy threshold/ }).fill("3");
    await shows("#tabs .count", "1");
    await link("Operator’s page").click();
    await button("Restart the show…").click();
    await shows("#restart", /1 number was tuned .* will be lost/);
    await button("Cancel").click();
  });

  await t.test("restarts only when that is confirmed, and finds the show again", async () => {
    const restarts = [];
    page.on("request", (request) => request.url().includes("/restart") && restarts.push(request));
    await button("Restart the show…").dblclick();
    await button("Restart the show…").click();
    await shows("#restart", "Restart the show now?");
    assert.equal(restarts.length, 0);
    await writeFile(venue, "version = 1");
    await button("Yes, restart").click();
    await shows("#verdict.well", "All is well");
    await shows("#figures", /Restarts1The last was .* ago: .*operator/);
    assert.equal(restarts.length, 1);
  });

  await t.test("says when the show cannot be reached", async () => {
    await page.context().setOffline(true);
    await shows("#verdict.trouble", /cannot be reached.*last answered/);
    assert.ok(await button("Restart the show…").isDisabled());
    await page.locator("#days").scrollIntoViewIfNeeded();
    assert.equal((await page.locator("#verdict").boundingBox()).y, 0, "it stays in sight");
    await page.context().setOffline(false);
    await shows("#verdict.well", "All is well");
    exhibit.child.kill("SIGINT");
    assert.equal(await exhibit.ended, 0);
    await shows("#verdict.trouble", "cannot be reached");
  });

  await t.test("says why `run` has no restart", async () => {
    await visit(pathema(t, ["run", play, ...OPTIONS]), "/operator");
    await shows("#restart", "nothing would start it again");
    await shows("#hours", "Nothing was pressed");
    assert.ok(await button("Restart the show…").isDisabled());
    assert.deepEqual(problems.filter((problem) => !problem.includes("net::ERR_")), []);
  });
});
