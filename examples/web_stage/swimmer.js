// A dolphin or a fish, one unit long with its nose to +z, and how a posture bends it.

import * as THREE from "three";
import { sunlit } from "./sea.js";
import { blade, clamp, colour, smoothstep, tube } from "./shapes.js";

const DOLPHIN = [
  [0.5, -0.026, -0.027, 0], [0.494, -0.019, -0.03, 0.009], [0.47, -0.013, -0.031, 0.015],
  [0.445, -0.005, -0.032, 0.022], [0.432, 0.02, -0.033, 0.032], [0.405, 0.046, -0.038, 0.045],
  [0.36, 0.064, -0.062, 0.058], [0.28, 0.083, -0.082, 0.074], [0.13, 0.099, -0.094, 0.086],
  [-0.02, 0.09, -0.084, 0.076], [-0.17, 0.064, -0.056, 0.048], [-0.31, 0.036, -0.028, 0.021],
  [-0.41, 0.014, -0.011, 0.012], [-0.47, 0, 0, 0],
];
const FISH = [
  [0.5, 0, 0, 0], [0.45, 0.04, -0.04, 0.03], [0.2, 0.1, -0.11, 0.06], [-0.1, 0.08, -0.08, 0.04],
  [-0.35, 0.025, -0.025, 0.012], [-0.44, 0, 0, 0],
];
// From the hinge of the jaw.
const JAW = [
  [0.132, -0.005, -0.006, 0], [0.125, -0.002, -0.014, 0.009], [0.08, -0.002, -0.019, 0.019],
  [0.03, 0, -0.03, 0.039], [-0.02, 0.008, -0.043, 0.05], [-0.07, 0, -0.01, 0],
];
const DORSAL = [[0, 0.09, -0.11, 0.012], [0.03, 0.04, -0.08, 0.01], [0.075, -0.015, -0.08, 0.006],
  [0.108, -0.07, -0.1, 0.002], [0.115, -0.11, -0.112, 0]];
const FLIPPER = [[-0.01, 0.025, -0.025, 0.008], [0.04, 0.02, -0.036, 0.007],
  [0.1, -0.02, -0.06, 0.004], [0.14, -0.088, -0.09, 0]];
const FLUKE = [[0, 0.02, -0.07, 0.008], [0.03, 0.002, -0.086, 0.007], [0.09, -0.04, -0.092, 0.004],
  [0.14, -0.114, -0.116, 0]];
/** Where the spine's joints lie, from the head back. */
const JOINTS = [0.3, 0.15, 0, -0.1, -0.2, -0.3, -0.4];
const MIDDLE = JOINTS.indexOf(0);
const PINK = new THREE.Color("#a04a58");

/** A dark back and a pale belly, with the hourglass between them if the look has one. */
function markings(look) {
  const [back, belly] = [colour(look.colour), colour(look.belly)];
  const grey = back.clone().lerp(belly, 0.25);
  const panel = look.hourglass ? colour(look.hourglass) : grey;
  return (z, high) => {
    const cape = look.hourglass ? 0.65 * Math.abs(Math.sin(z * 6.3)) - 0.15 : 0.3;
    const flank = grey.clone().lerp(panel, smoothstep(z, -0.02, 0.02));
    const keel = -0.35 - 0.9 * smoothstep(-z, 0, 0.35);
    const tint = belly.clone().lerp(flank, smoothstep(high - keel, -0.15, 0.15));
    tint.lerp(back, smoothstep(high - cape, -0.14, 0.14));
    return tint.lerp(back, Math.max(smoothstep(z, 0.43, 0.45), smoothstep(-z, 0.3, 0.4)));
  };
}

/** A body whose skin follows a chain of bones. */
function jointed(geometry, material) {
  const bones = JOINTS.map(() => new THREE.Bone());
  bones.forEach((bone, at) => {
    const parent = at + Math.sign(MIDDLE - at);
    bone.position.z = JOINTS[at] - JOINTS[parent];
    if (at !== MIDDLE) bones[parent].add(bone);
  });
  const [indices, weights, { position }] = [[], [], geometry.attributes];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const z = position.getZ(vertex);
    const behind = JOINTS.findIndex((joint, at) => at > 0 && joint < z);
    const rear = behind < 0 ? JOINTS.length - 1 : behind;
    const share = clamp((z - JOINTS[rear]) / (JOINTS[rear - 1] - JOINTS[rear]), 0, 1);
    indices.push(rear - 1, rear, 0, 0);
    weights.push(share, 1 - share, 0, 0);
  }
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(indices, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  const body = new THREE.SkinnedMesh(geometry, material).add(bones[MIDDLE]);
  body.bind(new THREE.Skeleton(bones));
  return [body, bones];
}

/** Bends the spine. A dolphin's tail beats up and down, and a fish's from side to side. */
function flex(bones, posture, sideways) {
  const { stroke = 0, sweep = 0, bend = 0, arch = 0, ess = 0, nod = 0, turn = 0 } = posture;
  bones.forEach((bone, at) => {
    if (at === MIDDLE) return;
    const z = JOINTS[at];
    const beat = z < 0 ? sweep * -z * 0.8 * Math.sin(2 * Math.PI * stroke + 5 * z) : 0;
    let [up, left] = [arch * bone.position.z, bend * bone.position.z];
    // The two joints ahead of the middle share the head's movement, so that the neck never kinks.
    if (z > 0) [up, left] = [up + nod / 2 + (at === 0 ? 0.35 : 0.05) * ess, left + turn / 2];
    else up += (0.9 * ess - (posture.tail ?? 0)) / 4;
    bone.rotation.set(-up - (sideways ? 0 : beat), left + (sideways ? beat : 0), 0);
  });
}

/** A swimmer with a look. Its `hold(posture)` moves its joints. */
export function swimmer(look) {
  const isFish = look.shape === "fish";
  const skin = sunlit(new THREE.MeshPhongMaterial({ vertexColors: true, shininess: 45 }));
  const snout = (z) => z + Math.max(z - 0.445, 0) * (look.beak - 1);
  const trunk = isFish ? FISH : DOLPHIN.map(([z, ...rest]) => [snout(z), ...rest]);
  const [body, bones] = jointed(tube(trunk, markings(look), isFish ? [20, 12] : undefined), skin);
  const attach = (joint, geometry, [x, y, z], material = skin) => {
    const part = new THREE.Mesh(geometry, material);
    part.position.set(x, y, z - JOINTS[joint]);
    bones[joint].add(part);
    return part;
  };
  const fin = (sections, size = isFish ? 0.6 : 1) =>
    blade(sections, colour(look.colour)).scale(size, size, size);
  const black = new THREE.MeshPhongMaterial({ color: "#07090c", specular: "#888", shininess: 80 });

  attach(MIDDLE, fin(DORSAL), [0, 0.075, 0.03]).rotation.z = Math.PI / 2;
  const sides = [1, -1].map((side) => {
    const fluke = attach(6, fin(FLUKE, 1), [0, 0, -0.4]);
    const flipper = attach(1, fin(FLIPPER), [0.058 * side, -0.046, 0.24]);
    [fluke.scale.x, flipper.scale.x, fluke.rotation.z] = [side, side, isFish ? Math.PI / 2 : 0];
    const eye = attach(0, new THREE.SphereGeometry(0.008, 10, 8), [0.052 * side, 0, 0.368], black);
    return { side, flipper, eye };
  });
  const lips = (z, high) => (high > 0.85 ? PINK : colour(look.belly).multiplyScalar(0.65));
  const chin = JAW.map(([z, ...rest]) => [snout(z + 0.37) - 0.37, ...rest]);
  const jaw = attach(0, tube(chin, lips, [20, 24]), [0, -0.027, 0.37]);
  jaw.visible = !isFish;

  body.scale.set(look.girth, look.girth, 1);
  body.hold = (posture) => {
    flex(bones, posture, isFish);
    jaw.rotation.x = 0.55 * (posture.jaw ?? 0);
    for (const { side, flipper, eye } of sides) {
      const spread = (side > 0 ? posture.left_fin : posture.right_fin) ?? 0;
      flipper.rotation.z = side * (0.8 * Math.min(spread, 1) - 0.6);
      eye.scale.y = 0.8 + 0.6 * (posture.eyes ?? 0);
    }
  };
  return body;
}
