// What the example does not use, in Node and in Chromium. It needs `build` to have been run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

async function exercise(address) {
  const { Mind, Play, PathemaError } = await import(address);
  const inn = new Mind(Play.load("inn"));
  inn.setLocale("pt");
  const line = Array.from({ length: 5 }, (_, time) => inn.step(time).map((order) => {
    if (order.type === "direct") inn.done(order.id);
    return order;
  })).flat().find((order) => order.type === "say");

  const mind = new Mind(Play.fromFiles({ "main.play": `area A  action hum(?to:character, pitch: 2)
    cast 0 bee in A
    character Ann in A {
      has friend:any = none  goal g { do hum(self) }  offers hum(self) "Hum"
    }` }));
  mind.spawn("b", "bee", "A");
  mind.moved("b", [1, 2, 3]);
  const orders = Object.fromEntries(mind.step(0.5).map((order) => [order.type, order]));
  const values = [true, 1.5, "é", { name: "Ann" }, null].map((value) => {
    mind.set("Ann", "friend", value);
    mind.step(1);
    return mind.read("Ann", "friend");
  });
  const deep = `${"(1+".repeat(999)}1${")".repeat(999)}`;
  const refusals = [() => Play.fromText(`area A { has x = ${deep} }`), () => {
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
  return [line.text.split(" ")[0], objects, options, at, choices, values, refusals];
}

const expected = ["Ladrões!", [{ name: "Ann" }], { pitch: 2 }, [1, 2, 3], ["Hum"],
  [true, 1.5, "é", { name: "Ann" }, null], [true, true]];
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
