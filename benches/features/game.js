// A minute of a play, ten steps to the second, from JavaScript: game.js PLAY.

import { readFileSync } from "node:fs";
import { Mind, Play } from "../../bindings/js/pathema.js";

const mind = new Mind(Play.fromText(readFileSync(process.argv[2], "utf8")), 0);
const due = new Map();
for (let time = 0; time < 60_000; time += 100) {
  due.get(time)?.forEach((id) => mind.done(id));
  for (const { id, takes } of mind.step(time).filter((order) => order.type === "direct")) {
    if (!due.has(time + takes)) due.set(time + takes, []);
    due.get(time + takes).push(id);
  }
}
