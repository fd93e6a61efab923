// Bubbles, rings and hearts. Each is placed by its age alone, so a skipped scene leaves no mark.

import * as THREE from "three";

/** Milliseconds for which an effect is shown. */
const LIFE = 2500;
const MOST = 400;
/** For each kind: how many sprites, their size, how far they scatter, and their picture. */
const KINDS = {
  bubbles: [3, 0.07, 0.2, "ring"],
  burst: [12, 0.12, 0.7, "ring"],
  splash: [24, 0.1, 1.2, "ring"],
  ring: [1, 0.5, 0, "ring"],
  heart: [1, 0.55, 0, "heart"],
};
const OUTLINES = {
  ring: ["M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0", "#eaffff"],
  heart: ["M12 21C-5 10 5-1 12 7c7-8 17 3 0 14", "#ffb3d6"],
};

function picture([outline, tint]) {
  const pen = Object.assign(document.createElement("canvas"), { width: 96, height: 96 })
    .getContext("2d");
  Object.assign(pen, { strokeStyle: tint, fillStyle: `${tint}30`, lineWidth: 1.6 }).scale(4, 4);
  pen.fill(new Path2D(outline));
  pen.stroke(new Path2D(outline));
  return Object.assign(new THREE.CanvasTexture(pen.canvas), { colorSpace: THREE.SRGBColorSpace });
}

export class Effects extends THREE.Group {
  #pictures = { ring: picture(OUTLINES.ring), heart: picture(OUTLINES.heart) };

  /** Adds the sprites of an effect that has begun. */
  begin({ kind, time, at, toward }) {
    const [count = 0, size, scatter, outline] = KINDS[kind] ?? [];
    const map = this.#pictures[outline];
    for (let made = 0; made < count && this.children.length < MOST; made++) {
      const material = new THREE.SpriteMaterial({ map, depthWrite: false });
      const drift = new THREE.Vector3().randomDirection().multiplyScalar(scatter * Math.random());
      drift.addScaledVector(new THREE.Vector3(...toward), 0.4);
      this.add(Object.assign(new THREE.Sprite(material), { userData: { time, at, drift, size } }));
    }
  }

  /** Moves every sprite to where it is at a story time, and drops those that are over. */
  age(now) {
    for (const sprite of [...this.children]) {
      const { time, at, drift, size } = sprite.userData;
      const share = (now - time) / LIFE;
      if (Math.abs(share) >= 1) {
        sprite.removeFromParent().material.dispose();
        continue;
      }
      sprite.position.fromArray(at).addScaledVector(drift, Math.sqrt(Math.max(share, 0)));
      sprite.position.y += 1.3 * share;
      sprite.scale.setScalar(size * (0.5 + share));
      sprite.material.opacity = 1 - share * share;
    }
  }
}
