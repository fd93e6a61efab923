// A stage in a web page: it draws the latest scene, and sends presses.
//
// It keeps nothing that the host does not say again, so a reload or a hidden tab loses nothing.

import * as THREE from "three";
import { Effects } from "./effects.js";
import { link } from "./link.js";
import { prop } from "./props.js";
import { phase, sea } from "./sea.js";
import { swimmer } from "./swimmer.js";

const address = new URLSearchParams(location.search).get("host") ?? "ws://127.0.0.1:8080";
const [canvas, tint, notice, captions, buttons] =
  ["canvas", "#tint", "#status", "#captions", "nav"].map((it) => document.querySelector(it));
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera();
const effects = new Effects();

/** What has been built for the programme, and the newest scene that has not been drawn. */
let cast, world, latest;
/** The figure of each entity that is present, by name. */
export const figures = new Map();

function open(programme) {
  effects.removeFromParent();
  if (world) discard(world);
  figures.clear();
  [cast, world, latest] = [programme.cast, sea(programme).add(effects), undefined];
  buttons.replaceChildren(...programme.sensors.map(button));
  document.title = programme.title || "Pathema";
  notice.textContent = "";
}

function button({ name, key, icon, colour }) {
  const made = Object.assign(document.createElement("button"), { title: name });
  made.style.background = `color-mix(in srgb, rgb(${colour}) 80%, black)`;
  made.dataset.key = key === "SPACE" ? " " : key;
  made.onclick = () => send({ type: "press", sensor: name });
  if (icon) {
    made.innerHTML = "<svg><use/></svg>";
    made.querySelector("use").setAttribute("href", `#${icon}`);
  } else {
    made.textContent = name;
  }
  return made;
}

/** Takes an object out of the picture, and frees what the graphics card holds for it. */
function discard(object) {
  object.removeFromParent().traverse((part) => {
    [part.geometry, part.material, part.skeleton].forEach((it) => it?.dispose());
    if (part.isInstancedMesh) part.dispose();
  });
}

function figureOf(name, scene) {
  const entrance = () => [...(scene.entered ?? []), ...cast].find((it) => it.name === name);
  const look = figures.has(name) ? undefined : entrance()?.role.look;
  if (look) {
    const figure = ["dolphin", "fish"].includes(look.shape) ? swimmer(look) : prop(look);
    figure.scale.multiplyScalar(look.length);
    figures.set(name, figure);
    world.add(figure);
  }
  return figures.get(name);
}

function draw(scene) {
  const absent = new Set(figures.keys());
  for (const { who, position, heading = 0, pitch = 0, roll = 0, posture = {} } of scene.poses) {
    const figure = figureOf(who, scene);
    figure?.position.fromArray(position);
    figure?.rotation.set(-pitch, heading, roll, "YXZ");
    figure?.hold?.(posture);
    absent.delete(who);
  }
  for (const name of absent) {
    discard(figures.get(name));
    figures.delete(name);
  }
  camera.position.fromArray(scene.camera.eye);
  camera.lookAt(...scene.camera.target);
  camera.fov = THREE.MathUtils.radToDeg(scene.camera.field);
  camera.updateProjectionMatrix();
  phase.value = ((scene.time % 12_000) / 12_000) * 2 * Math.PI;
  Object.assign(tint.style, { background: `rgb(${scene.tint})`, opacity: 0.8 * scene.tinted });
  captions.textContent = (scene.captions ?? []).join("\n");
  canvas.dataset.time = scene.time;
  paint();
}

/** Paints the figures as they stand. */
export function paint() {
  if (world) renderer.render(world, camera);
}

const send = link(address, {
  programme: open,
  scene(scene) {
    latest = scene;
    scene.effects?.forEach((effect) => effects.begin(effect));
    effects.age(scene.time);
  },
  lost(reason) {
    notice.textContent = reason;
    for (const made of buttons.children) made.disabled = true;
  },
});

// A hidden tab is given no animation frames, and so skips to the latest scene when it is shown.
renderer.setAnimationLoop(() => {
  if (latest) draw(latest);
  latest = undefined;
});

new ResizeObserver(() => {
  renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
  paint();
}).observe(canvas);

addEventListener("keydown", (event) => {
  const pressed = [...buttons.children].find((it) => it.dataset.key === event.key.toUpperCase());
  if (!pressed || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) pressed.click();
});
