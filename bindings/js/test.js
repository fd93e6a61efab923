// What the example does not use, in Node and in Chromium. It needs `build` to have been run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

async function exercise(address) {
  const { Mind, Play, PathemaError } = await import(address);
  const mind = new Mind(Play.fromFiles({
    "locales/pt.po": 'msgid "Hum"\nmsgstr "Cantarolar"\n',
    "main.play": `area A  action hum(?to:character, pitch: 2)
    cast 0 bee in A
    character Ann in A {
      has friend:any = none  goal g { do hum(self) }  offers hum(self) "Hum"
    }` }));
  mind.spawn("b", "bee", "A");
  mind.movedAll([mind.handle("b")], [1, 2, 3]);
  mind.setLocale("pt");
  mind.addArea("B", "A");
  mind.setPath("A", "B", true);
  mind.throttle("Ann", 50, 1000);
  const orders = Object.fromEntries(mind.step(0.5).map((order) => [order.type, order]));
  const values = [true, 1.5, "é", { name: "Ann" }, null].map((value) => {
    mind.set("Ann", "friend", value);
    mind.step(1);
    return mind.readByHandle(mind.handle("Ann"), mind.handle("friend"));
  });
  const deep = () => Play.fromText(`area A { has x = ${"(".repeat(99999)} }`);
  const refusals = [...Array(200).fill(deep), () => Play.fromText("area A\0 junk"), () => {
    mind.free();
    mind.step(2);
  }].map((mistake) => {
    try {
      return mistake();
    } catch (error) {
      return error instanceof PathemaError;
    }
  });
  const { direct: { objects, options }, enter: { at }, offer: { choices } } = orders;
  const [{ line }] = Play.check({ "main.play": "area A\nprop p in B" });
  return [line, objects, options, at, choices, values, [...new Set(refusals)]];
}

const expected = [2, [{ name: "Ann" }], { pitch: 2 }, [1, 2, 3], ["Cantarolar"],
  [true, 1.5, "é", { name: "Ann" }, null], [true]];
const read = (name) => readFileSync(new URL(name, import.meta.url));
assert.deepEqual(await exercise("./pathema.js"), expected);


const server = createServer(({ url }, response) => {
  response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
  response.end(["/pathema.js", "/pathema.wasm"].includes(url) ? read(`.${url}`) : "");
}).listen(0, "127.0.0.1").unref();
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  assert.deepEqual(await page.evaluate(exercise, "/pathema.js"), expected);
} finally {
  await browser.close();
}
