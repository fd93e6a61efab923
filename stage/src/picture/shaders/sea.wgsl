// The surface, the seabed, and the soft shadows that lie on it.

// A quad from an edge of the picture to the row at which the surface is lost in the haze. Open
// water is much cheaper to draw than the surface, so each has its own.
fn to_skyline(corner: vec2f, edge: f32) -> Quad {
    let rise = asin(saturate(-scene.eye.y * 0.8 / scene.visibility)) - asin(scene.ahead.y);
    let row = saturate(0.5 - 0.5 * tan(clamp(rise, -1.5, 1.5)) / length(scene.up)) * scene.wet;
    return quad(vec2f(corner.x, select(edge, row, corner.y > 0.5)));
}

@vertex
fn distance_vertex(vertex: Vertex) -> Quad {
    return to_skyline(vertex.position.xy, 1.0);
}

@fragment
fn distance_fragment(in: Quad) -> @location(0) vec4f {
    return vec4f(graded(hazed(vec3f(0.0), 1e6, in.place), in.place, 1.0), 1.0);
}

@vertex
fn surface_vertex(vertex: Vertex) -> Quad {
    return to_skyline(vertex.position.xy, 0.0);
}

// The surface from below: a mirror for the depths, but for Snell's window.
@fragment
fn surface_fragment(in: Quad) -> @location(0) vec4f {
    let toward = sight(in.place);
    let metres = max(-scene.eye.y, 0.3) / max(toward.y, 0.001);
    let at = scene.eye.xz + toward.xz * metres;
    let wave = textureSampleLevel(ripples, tiled, at / (RIPPLE_TILE * 1.25), 0.0);
    let tilt = (wave.a - 0.5) * 0.9 + (wave.g - 0.3) * 0.16;
    // The window is wider than nature's, so that a level camera sees its rim.
    let window = ease(0.52, 0.59, toward.y + tilt * 0.55);
    let glint = ease(0.1, 0.55, toward.y * 0.5 + tilt * 1.4);
    let mirror = scene.shallow.rgb * (1.0 + tilt * 0.7) + vec3f(0.5, 0.52, 0.4) * glint;
    let sun = saturate(dot(toward, SUN) + tilt * 0.06);
    let halo = sun * sun * sun * sun;
    let sky = mix(scene.shallow.rgb, vec3f(0.72, 0.94, 1.04), 0.48 + 0.3 * halo + tilt * 0.9);
    let dazzle = SUNLIGHT * (0.12 * halo * halo * halo + 0.8 * ease(0.98, 1.0, sun));
    let surface = mix(mirror, sky + dazzle, window) + wave.r * 0.1;
    let reach = metres * (0.85 - 0.5 * window);
    return vec4f(graded(hazed(surface, reach, in.place), in.place, 1.0), 1.0);
}

struct Sand {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) tile: vec2f,
    // The brightness of the dune, and that of the caustics on it.
    @location(2) lit: vec2f,
}

// The grid follows the camera by whole cells, so that the dunes stand still.
@vertex
fn seabed_vertex(vertex: Vertex) -> Sand {
    let cells = vertex.position.z;
    let cell = scene.visibility * 2.1 / cells;
    let at = (round(scene.eye.xz / cell) + round((vertex.position.xy - 0.5) * cells)) * cell;
    let point = vec3f(at.x, seabed(at), at.y);
    let slope = seabed(at - SUN.xz) - point.y;
    // A slow warp hides the repeats of the tile.
    let warp = sin(at.yx * 0.31 + sin(at * 0.23) * 1.5);
    let lit = vec2f(0.93 + slope * 1.5 + warp.x * warp.y * 0.05, 0.8 + 0.3 * warp.x);
    return Sand(project(point), point, (at + warp * 0.9) / RIPPLE_TILE, lit);
}

@fragment
fn seabed_fragment(in: Sand) -> @location(0) vec4f {
    let ripple = textureSampleLevel(ripples, tiled, in.tile, 0.0);
    let off = scene.eye - in.point;
    // Detail fades as a pixel comes to cover more sand than it could show without sparkling.
    let blur = saturate(dot(off, off) / max(off.y, 0.5) * scene.screen.w * 6.0);
    let caustic = mix(ripple.r, ripple.g * 0.5, blur) * in.lit.y;
    let open = sunlit(in.point);
    let ridges = (ripple.b - 0.5) * 0.2 * (1.0 - blur);
    let shade = mix(vec3f(0.56, 0.72, 0.82), vec3f(1.04, 1.1, 1.16), open);
    let dapple = vec3f(0.42, 0.42, 0.36) * caustic * open;
    let sand = scene.sand.rgb * shade * (in.lit.x + ridges) + dapple;
    return finish(sand, in.point, in.clip.xy * scene.screen.zw, 0.0);
}

// The shadow of a capsule.
struct Blob {
    // One end, and the radius.
    @location(4) start: vec4f,
    // The other end, and the darkness.
    @location(5) end: vec4f,
}

struct Shade {
    @builtin(position) clip: vec4f,
    @location(0) off: vec2f,
    @location(1) darkness: f32,
}

@vertex
fn blob_vertex(vertex: Vertex, blob: Blob) -> Shade {
    let middle = (blob.start.xyz + blob.end.xyz) / 2.0;
    let height = max(middle.y + scene.depth, 0.0);
    let half = (blob.end.xz - blob.start.xz) / 2.0 + vec2f(1e-4, 0.0);
    let along = normalize(half);
    let radius = blob.start.w * 1.8 + height * 0.06;
    let off = vertex.position.xy * 2.0 - 1.0;
    let spread = (half + along * radius) * off.x + vec2f(-along.y, along.x) * radius * off.y;
    let at = middle.xz - SUN.xz / SUN.y * height + spread;
    let point = vec3f(at.x, seabed(at) + 0.09, at.y);
    let clear = saturate(1.0 - distance(point, scene.eye) / scene.visibility);
    return Shade(project(point), off, blob.end.w * clear / (1.0 + height * 0.08));
}

@fragment
fn blob_fragment(in: Shade) -> @location(0) vec4f {
    let cover = ease(1.0, 0.0, dot(in.off, in.off)) * in.darkness;
    return vec4f(scene.deep.rgb * 0.7 * (1.0 - scene.tint.a), 1.0) * cover;
}
