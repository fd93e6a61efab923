// The floors of a play on land. Each surface has a shader of its own, since a software renderer
// would pay at every pixel for all the branches of one.
//
// A pattern begins at its floor's least corner, and repeats in a length that divides `TILE` in
// `scene.rs`.

struct Slab {
    // Its least and its greatest corner.
    @location(4) corners: vec4f,
    @location(5) colour: vec4f,
    // Its layer, whether it is indoors, and its level.
    @location(6) lie: vec4f,
}

struct Floor {
    @builtin(position) clip: vec4f,
    // Metres from the least corner.
    @location(0) at: vec2f,
    // The least corner, and the size.
    @location(1) @interpolate(flat, either) extent: vec4f,
    @location(2) @interpolate(flat, either) colour: vec3f,
    @location(5) @interpolate(flat, either) level: f32,
    // The light on it, and how much of that a shadow takes away.
    @location(3) @interpolate(flat, either) light: vec3f,
    @location(4) @interpolate(flat, either) sun: vec3f,
}

@vertex
fn floor_vertex(vertex: Vertex, slab: Slab) -> Floor {
    let size = slab.corners.zw - slab.corners.xy;
    let at = vertex.position.xy * size;
    var clip = project(vec3f(slab.corners.x + at.x, slab.lie.z, slab.corners.y + at.y));
    // All floors are level. A lower layer is given a greater depth, by a share that does not
    // shrink with distance, so that none ever flickers through another.
    clip.z = mix(clip.z, clip.w, 0.003 * (slab.lie.x + 1.0));
    let light = daylight(vec3f(0.0, 1.0, 0.0), slab.lie.y);
    let extent = vec4f(slab.corners.xy, size);
    return Floor(clip, at, extent, slab.colour.rgb, slab.lie.z, light.shade + light.sun, light.sun);
}

fn laid(in: Floor, colour: vec3f) -> vec4f {
    let point = in.extent.xy + in.at;
    let light = in.light - in.sun * (1.0 - sunlit(vec3f(point.x, in.level, point.y)));
    return vec4f(mix(colour * light, scene.horizon, lost(1.0 / in.clip.w)), 1.0);
}

// How much of a pixel is on lines of some width at every whole number, given the pixel's own width.
fn lines(at: vec2f, width: vec2f, pixel: vec2f) -> vec2f {
    let sharp = saturate((width / 2.0 - abs(fract(at + 0.5) - 0.5)) / pixel + 0.5);
    return mix(sharp * saturate(width / pixel), width, saturate(pixel * 3.0 - 0.5));
}

// The metres across a pixel.
fn footprint(in: Floor) -> vec2f {
    return fwidth(in.at) + 1e-5;
}

// How much of a detail of this size can be shown without sparkling.
fn visible(metres: f32, pixel: vec2f) -> f32 {
    return saturate(1.5 - max(pixel.x, pixel.y) * 2.0 / metres);
}

// A number from -0.5 to 0.5 for a cell.
fn variety(cell: vec2f) -> f32 {
    let mixed = fract(cell * vec2f(0.35, 0.6125) + cell.yx * vec2f(0.225, 0.4375));
    return fract(dot(mixed, mixed.yx + vec2f(3.3, 7.1)) * 5.0) - 0.5;
}

// Blotches and grit, each from about -0.5 to 0.5, which repeat after so many metres.
fn mottle(in: Floor, metres: f32) -> vec2f {
    let grain = textureSampleLevel(picture, tiled, in.at / metres, 0.0).gb - 0.5;
    return grain * vec2f(visible(metres / 16.0, footprint(in)), visible(metres / 100.0, footprint(in)));
}

// Metres to the nearest edge.
fn margin(in: Floor) -> f32 {
    let edges = min(in.at, in.extent.zw - in.at);
    return min(edges.x, edges.y);
}

// Swaps the axes if need be, so that x runs along the longer side.
fn lengthwise(in: Floor, pair: vec2f) -> vec2f {
    return select(pair.yx, pair, in.extent.z >= in.extent.w);
}

// It is ruled in metres, which is what a trial wants.
@fragment
fn bare_fragment(in: Floor) -> @location(0) vec4f {
    let ruled = lines(in.at, vec2f(0.03), footprint(in));
    return laid(in, in.colour * (1.0 - 0.12 * max(ruled.x, ruled.y)));
}

@fragment
fn carpet_fragment(in: Floor) -> @location(0) vec4f {
    let pixel = footprint(in);
    let slant = vec2f(in.at.x + in.at.y, in.at.x - in.at.y) / 1.2;
    let trellis = lines(slant, vec2f(0.07), vec2f(pixel.x + pixel.y) / 1.8);
    let pattern = 0.1 * max(trellis.x, trellis.y) + 0.2 * trellis.x * trellis.y;
    return laid(in, mix(in.colour, in.colour * 1.5 + vec3f(0.22, 0.16, 0.04), pattern));
}

@fragment
fn tiles_fragment(in: Floor) -> @location(0) vec4f {
    let at = in.at / 0.6;
    let pixel = footprint(in) / 0.6;
    let grout = lines(at, vec2f(0.04), pixel);
    let chequer = (fract(dot(floor(at), vec2f(0.5))) - 0.25) * visible(1.0, pixel);
    return laid(in, in.colour * (1.0 + 0.13 * chequer - 0.18 * max(grout.x, grout.y)));
}

// Rows of boards or slabs of some size, each row shifted along from the last.
fn coursed(in: Floor, size: vec2f, shift: f32, joint: f32, varied: f32) -> vec4f {
    let pixel = footprint(in) / size;
    var at = in.at / size;
    at.x += floor(at.y) * shift;
    let joints = lines(at, joint / size, pixel);
    let shade = varied * variety(floor(at)) * visible(1.5, pixel) - 0.22 * max(joints.x, joints.y);
    return laid(in, in.colour * (1.0 + shade));
}

@fragment
fn boards_fragment(in: Floor) -> @location(0) vec4f {
    return coursed(in, vec2f(2.0, 0.2), 0.37, 0.012, 0.15);
}

@fragment
fn paving_fragment(in: Floor) -> @location(0) vec4f {
    return coursed(in, vec2f(1.0, 0.75), 0.5, 0.025, 0.08);
}

@fragment
fn lawn_fragment(in: Floor) -> @location(0) vec4f {
    let grain = mottle(in, 30.0);
    return laid(in, in.colour * (1.0 + grain.x * vec3f(0.36, 0.22, 0.12) + grain.y * 0.05));
}

@fragment
fn gravel_fragment(in: Floor) -> @location(0) vec4f {
    let grain = mottle(in, 8.0);
    return laid(in, in.colour * (1.0 + grain.x * 0.12 + grain.y * 0.16));
}

@fragment
fn road_fragment(in: Floor) -> @location(0) vec4f {
    let at = lengthwise(in, in.at);
    let pixel = lengthwise(in, footprint(in));
    let width = lengthwise(in, in.extent.zw).y;
    // A road with room for two lanes has a broken line down the middle.
    let across = abs(at.y - width / 2.0);
    let line = saturate((0.06 - across) / pixel.y + 0.5) * saturate(0.12 / pixel.y);
    let dash = lines(at / 4.0, vec2f(0.5), pixel / 4.0).x * step(5.25, width);
    return laid(in, mix(in.colour, vec3f(0.88), 0.7 * line * dash));
}

// Its stripes lie across its longer side, which is the way that people walk.
@fragment
fn crossing_fragment(in: Floor) -> @location(0) vec4f {
    let length = lengthwise(in, in.extent.zw).x;
    let stripes = max(round(length), 1.0) / length;
    let at = lengthwise(in, in.at) * stripes + 0.5;
    let stripe = lines(at, vec2f(0.5), lengthwise(in, footprint(in)) * stripes).x;
    return laid(in, mix(in.colour, vec3f(0.92), stripe));
}

// Open water, with a ragged bank, which mirrors the sky.
@fragment
fn water_fragment(in: Floor) -> @location(0) vec4f {
    let half = in.extent.zw / 2.0;
    let sway = sin(in.at.yx * 1.3 + vec2f(swing(6.0), swing(7.3))) * 0.004;
    let grain = textureSampleLevel(picture, tiled, in.at / 12.0 + sway + cycle(300.0), 0.0);
    let ragged = 0.09 * (sin(in.at.x * 1.7 + 2.0 * sin(in.at.y * 1.3)) + 1.0);
    let shore = -outside_box(in.at - half, half, min(0.6 * min(half.x, half.y), 2.0)) - ragged;
    if shore < 0.0 {
        discard;
    }
    let bed = mix(vec3f(0.4, 0.35, 0.25), in.colour * (0.85 + 0.25 * grain.g), ease(0.12, 0.6, shore));
    let point = vec3f(in.extent.x + in.at.x, 0.0, in.extent.y + in.at.y);
    let way = normalize(point - scene.eye);
    let mirrored = normalize(vec3f(way.x, -way.y, way.z) + vec3f(grain.g - 0.5, grain.r - 0.5, 0.0) * 0.16);
    let sheen = (0.08 + 0.75 * pow(1.0 + way.y, 4.0)) * ease(0.15, 0.3, shore);
    return vec4f(mix(laid(in, bed).rgb, sky(mirrored), sheen), 1.0);
}

@fragment
fn pond_fragment(in: Floor) -> @location(0) vec4f {
    let pixel = footprint(in);
    let sway = sin(in.at.yx * 1.3 + vec2f(swing(6.0), swing(7.3))) * 0.004;
    let grain = textureSampleLevel(picture, tiled, in.at / 16.0 + sway + cycle(300.0), 0.0);
    let shore = margin(in);
    let depth = mix(in.colour * vec3f(1.25, 1.25, 1.05), in.colour * 0.9, saturate(shore / 2.5));
    let water = depth * (0.9 + 0.2 * grain.g) + ease(0.7, 0.95, grain.r) * 0.07 * visible(0.8, pixel);
    let kerb = saturate((0.25 - shore) / max(pixel.x, pixel.y) + 0.5);
    return laid(in, mix(water, vec3f(0.72, 0.69, 0.62), kerb));
}
