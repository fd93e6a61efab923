// What every browser test needs: Chromium, a folder served on loopback, and the `pathema` command.
//
// tests/cli runs each `*.test.js` here. To run one alone, name the command:
//
//     PATHEMA=target/debug/pathema node tests/browser/web_stage.test.js
//
// `CHROMIUM` names the browser, if it is not on the PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Milliseconds to wait for anything. It is long, since the tests share two cores. */
const PATIENCE = 120_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** A path from the root of the repository. */
export function repository(name) {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}

/** Looks until something truthy is found, and gives it. */
export async function eventually(awaited, look) {
  for (const limit = Date.now() + PATIENCE; Date.now() < limit; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${awaited}`);
}

function executable() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find(existsSync);
  if (process.env.CHROMIUM ?? found) return process.env.CHROMIUM ?? found;
  throw new Error("Chromium is not on the PATH: run ./setup test, or set CHROMIUM");
}

/** A page in a headless browser that closes with its test. `problems` gathers what it throws. */
export async function openPage(test, viewport = { width: 480, height: 320 }) {
  const browser = await chromium.launch({
    executablePath: executable(),
    // WebGL is drawn in software, so that no graphics card is needed.
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    timeout: PATIENCE,
  });
  test.after(() => browser.close());
  const [page, problems] = [await browser.newPage({ viewport }), []];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  return { page, problems };
}

/** Serves a folder for as long as a test lasts, and gives its address. */
export async function serve(test, folder) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const contents = await readFile(path.join(folder, name)).catch(() => undefined);
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(contents ? 200 : 404, { "content-type": type }).end(contents);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

/**
 * Starts `pathema`, which does not outlive its test. `stdout` and `stderr` grow as it writes,
 * `ended` promises its exit code, and `says(pattern)` waits for a match on standard error.
 */
export function pathema(test, args) {
  if (!process.env.PATHEMA) throw new Error("set PATHEMA to the path of the pathema command");
  const child = spawn(process.env.PATHEMA, args, { env: { ...process.env, NO_COLOR: "1" } });
  test.after(() => child.kill("SIGKILL"));
  const run = {
    child,
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([code]) => code),
    says: (pattern) => eventually(`pathema says ${pattern}`, () => {
      const found = run.stderr.match(pattern);
      if (!found && child.stderr.closed) throw new Error(`pathema ended, saying: ${run.stderr}`);
      return found;
    }),
  };
  child.stdout.setEncoding("utf8").on("data", (text) => (run.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (run.stderr += text));
  return run;
}
