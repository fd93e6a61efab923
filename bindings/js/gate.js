// A small game, with a save and a reload in the middle.
//
//   node gate.js PLAY SAVE    writes SAVE, or goes on from it if it is there

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Mind, Play } from "pathema";

// Runs frames of 100 ms up to a time. Each action takes until the next whole second.
function run(mind, from, to) {
  const running = [];
  for (let time = from; time < to; time += 100) {
    for (const order of mind.step(time)) {
      if (order.type === "direct") {
        console.log(`${time} ${order.text}`);
        running.push(order.id);
      } else if (order.type === "say") {
        console.log(`${time} ${order.who}: ${order.text}`);
      } else if (order.type === "enter" || order.type === "leave") {
        console.log(`${time} ${order.type} ${order.who}`);
      }
    }
    if (time % 1000 === 900) running.splice(0).forEach((id) => mind.done(id));
  }
}

const [text, save] = [readFileSync(process.argv[2], "utf8"), process.argv[3]];
const play = Play.fromText(text);

const first = new Mind(play, 7);
first.spawn("Inês", "guard", "GATE");
run(first, 0, 2000);
first.make("Player", "insult", [{ name: "Inês" }]);
run(first, 2000, 4000);
if (!existsSync(save)) writeFileSync(save, first.save());

const second = Mind.restore(play, readFileSync(save));
run(second, 4000, 5000);
second.reload(Play.fromText(text.replace("Mind your tongue!", "Move along!")));
run(second, 5000, 7000);
console.log(`cross ${second.read("Inês", "cross").toFixed(2)}`);
console.log(second.whyAsText("Inês", "stand").trimEnd());
second.remove("Inês");
run(second, 7000, 8000);
