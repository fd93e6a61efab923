// The water, the seabed, and the scenery that belongs to the stage alone.

import * as THREE from "three";
import { colour } from "./shapes.js";

/** The waves' phase, in radians. It is wrapped, so that it stays smooth after months. */
export const phase = { value: 0 };

// A bright net of lines that shifts as the phase goes round.
const RIPPLES = `
  uniform float phase;
  varying vec3 place;
  float ripples(vec2 at) {
    at += 0.6 * sin(at.yx * 1.3 + phase * 2.0) + 0.3 * sin(at.yx * 2.9 - phase * 3.0);
    float net = sin(at.x * 1.9 + phase) + sin(at.y * 2.2 - phase) + sin((at.x + at.y) * 1.4);
    return 1.0 / (1.0 + 9.0 * net * net);
  }
`;

/** Lets the ripples' light play on whatever of a material is under water and faces up. */
export function sunlit(material) {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.phase = phase;
    shader.vertexShader = "varying vec3 place;\n" + shader.vertexShader.replace(
      "#include <fog_vertex>",
      "$&\nplace = cameraPosition + mvPosition.xyz * mat3(viewMatrix);",
    );
    shader.fragmentShader = RIPPLES + shader.fragmentShader.replace(
      "#include <opaque_fragment>",
      `float up = max((normal * mat3(viewMatrix)).y, 0.0) * step(place.y, -0.01);
      outgoingLight += (outgoingLight * 0.5 + 0.04) * up * ripples(place.xz * 1.8);\n$&`,
    );
  };
  return material;
}

/** The distance all round: haze at the horizon, and above it the surface and its shafts. */
function backdrop(haze, bright) {
  const material = new THREE.ShaderMaterial({
    side: THREE.BackSide,
    depthWrite: false,
    uniforms: { phase, haze: { value: haze }, bright: { value: bright } },
    vertexShader: `varying vec3 place;
      void main() {
        place = position;
        gl_Position = projectionMatrix * viewMatrix * vec4(cameraPosition + position, 1.0);
      }`,
    fragmentShader: `${RIPPLES}
      uniform vec3 haze, bright;
      void main() {
        vec3 ray = normalize(place);
        float far = max(-cameraPosition.y, 0.5) / max(ray.y, 0.001);
        float surface = ripples((cameraPosition + ray * far).xz * 1.3) * exp(-far / 9.0);
        surface *= step(cameraPosition.y, 0.0);
        float around = atan(ray.x, ray.z) + ray.y * 0.3;
        float shafts = max(sin(around * 17.0 + phase) * sin(around * 7.0 - phase), 0.0);
        float high = smoothstep(0.0, 0.45, ray.y);
        gl_FragColor = vec4(mix(haze, bright, high * (1.0 + 0.5 * shafts)) + 0.4 * surface, 1.0);
        #include <colorspace_fragment>
      }`,
  });
  const dome = new THREE.Mesh(new THREE.SphereGeometry(100), material);
  return Object.assign(dome, { frustumCulled: false, renderOrder: -1 });
}

/** A patch of seagrass or of stones. Schools of small fish are left out. */
function patch({ kind, count, size, spread, at, colour: tint }, floor) {
  const isGrass = kind === "seagrass";
  const shape = isGrass
    ? new THREE.ConeGeometry(0.035, 1, 3, 1, true).translate(0, 0.5, 0)
    : new THREE.DodecahedronGeometry(0.5).scale(1, 0.6, 0.8);
  const material = sunlit(new THREE.MeshLambertMaterial({ color: colour(tint) }));
  const pieces = new THREE.InstancedMesh(shape, material, isGrass ? count * 4 : count);
  const [piece, dice] = [new THREE.Object3D(), THREE.MathUtils.seededRandom];
  for (let index = 0; index < pieces.count; index++) {
    piece.position.setFromCylindricalCoords(spread * Math.sqrt(dice()), 7 * dice(), floor);
    piece.position.add(new THREE.Vector3(at[0], 0, at[2]));
    piece.rotation.set(0.5 * dice() - 0.25, 7 * dice(), 0.5 * dice() - 0.25);
    piece.scale.setScalar(size * (0.5 + 0.7 * dice()));
    piece.updateMatrix();
    pieces.setMatrixAt(index, piece.matrix);
  }
  return pieces;
}

/** What a play with no water is given. */
const DRY = {
  depth: 0, visibility: 80, colour: [170, 200, 225], deep: [170, 200, 225], sand: [150, 150, 140],
};

/** A scene with a programme's water and scenery, and no one in it yet. */
export function sea(programme) {
  const water = programme.water ?? DRY;
  const [scene, bright] = [new THREE.Scene(), colour(water.colour)];
  const haze = bright.clone().lerp(colour(water.deep), 0.6);
  scene.fog = new THREE.FogExp2(haze, 2 / water.visibility);
  const sun = new THREE.DirectionalLight("#fff6e0", 1.7);
  sun.position.set(0.3, 1, 0.2);
  const sky = new THREE.HemisphereLight("#c4ecff", "#c8dcd4", 2);
  const sand = new THREE.MeshLambertMaterial({ color: colour(water.sand).lerp(haze, 0.55) });
  const bed = new THREE.Mesh(new THREE.CircleGeometry(150).rotateX(-Math.PI / 2), sunlit(sand));
  bed.position.y = -water.depth;
  // The same seed lays the scenery out the same way after a reload.
  THREE.MathUtils.seededRandom(1);
  const patches = programme.scenery.filter(({ kind }) => kind !== "school");
  return scene.add(backdrop(haze, bright), sun, sky, bed,
    ...patches.map((scenery) => patch(scenery, -water.depth)));
}
