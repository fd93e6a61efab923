// The things that do not swim, each one unit long. A shape that is not known here is a block.

import * as THREE from "three";
import { sunlit } from "./sea.js";
import { blade, colour, smoothstep, tube } from "./shapes.js";

const FUSELAGE = [
  [0.5, -0.015, -0.015, 0], [0.48, 0.015, -0.045, 0.035], [0.42, 0.04, -0.068, 0.06],
  [0.36, 0.074, -0.075, 0.07], [0.1, 0.078, -0.078, 0.074], [-0.2, 0.066, -0.045, 0.054],
  [-0.46, 0.04, 0.01, 0.016], [-0.5, 0.028, 0.028, 0],
];
const ENGINE = [[0.26, 0, 0, 0], [0.25, 0.03, -0.03, 0.03], [0.15, 0.034, -0.034, 0.034],
  [0.02, 0, 0, 0]];
const WING = [[0, 0.2, 0, 0.018], [0.2, 0.19, 0.02, 0.014], [0.55, 0.12, 0.03, 0.006],
  [0.6, 0.07, 0.06, 0]];
const STUMP = [[0, 0.2, 0, 0.018], [0.17, 0.19, 0.02, 0.015], [0.21, 0.15, 0.09, 0]];
const TAIL = [[0, -0.33, -0.49, 0.008], [0.15, -0.43, -0.49, 0.004], [0.18, -0.47, -0.48, 0]];
const [RUST, GLASS] = [new THREE.Color("#7a5230"), new THREE.Color("#0a1418")];

function plane(paint) {
  const weathered = (z, high) => {
    const cockpit = z > 0.37 && z < 0.415 && high > 0.3;
    const porthole = Math.abs(z) < 0.28 && Math.abs(high - 0.3) < 0.12 && Math.sin(z * 95) > 0.1;
    const rust = smoothstep(Math.sin(z * 31 + high * 4) * Math.sin(z * 13 - high * 7), 0.2, 0.9);
    return cockpit || porthole ? GLASS : paint.clone().lerp(RUST, 0.7 * rust);
  };
  return [
    tube(FUSELAGE, weathered, [200, 48]),
    blade(WING, paint).translate(0, -0.03, 0),
    blade(STUMP, paint).rotateZ(Math.PI).translate(0, -0.03, 0),
    ...[0, 1, 2].map((turns) =>
      blade(TAIL, paint).rotateZ((turns * Math.PI) / 2).translate(0, 0.025, 0)),
    ...[0.145, -0.145].map((x) => tube(ENGINE, () => paint, [10, 12]).translate(x, -0.026, 0)),
  ];
}

/** A prop with a look. */
export function prop(look) {
  const paint = colour(look.colour);
  const shapes = {
    plane: () => plane(paint),
    wing: () => [blade(WING, paint).translate(-0.3, 0, -0.1).rotateY(1.57).scale(1.7, 1.7, 1.7)],
    rock: () => [new THREE.DodecahedronGeometry(0.5, 1).scale(1, 0.75, 0.9)],
    ring: () => [new THREE.TorusGeometry(0.5, 0.04)],
    frond: () => [-0.3, 0.3].map((angle) => new THREE.SphereGeometry(0.5)
      .scale(0.02, 0.12, 1).translate(0, 0, -0.5).rotateY(angle)),
  };
  const parts = shapes[look.shape]?.() ?? [new THREE.BoxGeometry(0.5, 1, 0.5)];
  const finish = (part) => (part.attributes.color ? { vertexColors: true } : { color: paint });
  return new THREE.Group().add(...parts.map((part) => {
    const flatShading = look.shape === "rock";
    const material = new THREE.MeshLambertMaterial({ ...finish(part), flatShading });
    return new THREE.Mesh(part, sunlit(material));
  }));
}
