// What the figures are built from.

import * as THREE from "three";

export const { clamp, lerp, smoothstep } = THREE.MathUtils;

/** One of the protocol's colours. */
export function colour([red, green, blue]) {
  return new THREE.Color().setRGB(red / 255, green / 255, blue / 255, THREE.SRGBColorSpace);
}

/**
 * A smooth tube along z, through sections of [z, top, bottom, half width] from the front back.
 * `paint(z, high)` gives a colour, with `high` from -1 underneath to 1 on top.
 */
export function tube(sections, paint, [rings, sides] = [90, 64]) {
  const spline = (a, b) =>
    new THREE.CatmullRomCurve3(sections.map((row) => new THREE.Vector3(row[0], row[a], row[b])));
  const [heights, widths] = [spline(1, 2), spline(3, 3)];
  heights.curveType = widths.curveType = "catmullrom";
  const [points, colours, faces] = [[], [], []];
  for (let ring = 0; ring <= rings; ring++) {
    const [z, top, bottom] = heights.getPoint(ring / rings);
    const width = widths.getPoint(ring / rings).y;
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      const high = Math.sin(angle);
      points.push(width * Math.cos(angle), lerp(bottom, top, (high + 1) / 2), z);
      colours.push(...paint(z, high));
      const [here, next] = [side, (side + 1) % sides].map((at) => ring * sides + at);
      if (ring < rings) faces.push(here, here + sides, next, next, here + sides, next + sides);
    }
  }
  const geometry = new THREE.BufferGeometry().setIndex(faces);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** A fin or a wing along +x, through sections of [x, front z, back z, half thickness]. */
export function blade(sections, tint) {
  const upright = sections.map(([x, front, back, thick]) => [-x, front, back, thick]);
  // The tube's -z becomes x, its y becomes z, and its x becomes -y.
  const turn = new THREE.Matrix4().set(0, 0, -1, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);
  return tube(upright, () => tint, [16, 12]).applyMatrix4(turn);
}
