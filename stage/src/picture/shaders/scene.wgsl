// What every shader knows: the scene, its clock, and the way in which water colours light.
//
// The shaders are joined into one module, after a line that sets `FINE`. They work on sRGB values
// as a painter would, which spares a software renderer a conversion at every pixel.

// One instant of the show. `scene.rs` has the same fields, with their meanings.
struct Scene {
    projection: mat4x4f,
    sun_projection: mat4x4f,
    eye: vec3f,
    clock: f32,
    right: vec3f,
    wet: f32,
    up: vec3f,
    depth: f32,
    ahead: vec3f,
    visibility: f32,
    shallow: vec4f,
    deep: vec4f,
    sand: vec4f,
    tint: vec4f,
    screen: vec4f,
    swimmers: array<vec4f, 4>,
    // The rest are for a play on land, and are in `daylight.rs`.
    sun: vec3f,
    night: f32,
    sunlight: vec3f,
    disc: f32,
    skylight: vec3f,
    has_sky: f32,
    horizon: vec3f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var tiled: sampler;
@group(0) @binding(2) var edged: sampler;
@group(0) @binding(3) var nearer: sampler_comparison;
@group(0) @binding(4) var ripples: texture_2d<f32>;
@group(0) @binding(5) var haze: texture_2d<f32>;
@group(0) @binding(6) var shadows: texture_depth_2d;
// The grain, unless what is being drawn has a picture of its own.
@group(1) @binding(0) var picture: texture_2d<f32>;

// A corner of a mesh. `mesh.rs` has the same fields, with their meanings.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) spot: vec4f,
}

const TAU = 6.2831853;
// The seconds after which the clock returns to 0.
const WRAP = 1200.0;
// The direction of the sun, as seen from under water.
const SUN = vec3f(0.30, 0.9165, 0.2646);
const SUNLIGHT = vec3f(1.0, 0.97, 0.86);
// Metres from one side of the ripples to the other.
const RIPPLE_TILE = 8.0;

// Rises from 0 to 1 about once in `seconds`: a whole number of times in the wrap, so nothing pops.
fn cycle(seconds: f32) -> f32 {
    return fract(scene.clock * max(round(WRAP / seconds), 1.0));
}

// The same, as an angle.
fn swing(seconds: f32) -> f32 {
    return TAU * cycle(seconds);
}

// Eases from 0 at `start` to 1 at `end`, whichever is the greater.
fn ease(start: f32, end: f32, value: f32) -> f32 {
    let t = saturate((value - start) / (end - start));
    return t * t * (3.0 - 2.0 * t);
}

// Four unrelated numbers in 0..1 for a whole number. Integers give the same on every adapter.
fn dice(key: f32) -> vec4f {
    var bits = (vec4u(u32(key)) * 4u + vec4u(1u, 2u, 3u, 4u)) * 0x9e3779b1u;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x85ebca6bu;
    bits = (bits ^ (bits >> vec4u(13u))) * 0xc2b2ae35u;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

// A unit vector for two numbers in 0..1.
fn direction(random: vec2f) -> vec3f {
    let y = random.x * 2.0 - 1.0;
    let across = sqrt(1.0 - y * y);
    return vec3f(across * cos(TAU * random.y), y, across * sin(TAU * random.y));
}

// Turns a vector by a quaternion.
fn rotate(turn: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

// Turns a flat vector anticlockwise.
fn spin(vector: vec2f, angle: f32) -> vec2f {
    return vector * cos(angle) + vec2f(-vector.y, vector.x) * sin(angle);
}

fn project(point: vec3f) -> vec4f {
    return scene.projection * vec4f(point, 1.0);
}

// Where a projected point is in the picture, from (0, 0) at the top left to (1, 1).
fn on_screen(clip: vec4f) -> vec2f {
    return clip.xy / max(clip.w, 0.01) * vec2f(0.5, -0.5) + 0.5;
}

// The unit direction in which a place in the picture looks.
fn sight(place: vec2f) -> vec3f {
    let off = place * 2.0 - 1.0;
    return normalize(scene.ahead + scene.right * off.x - scene.up * off.y);
}

// The y of the seabed. It keeps within the 0.3 m that `Water::DUNES` promises.
fn seabed(at: vec2f) -> f32 {
    let long = sin(at.x * 0.42 + at.y * 0.2 + 1.6 * sin(at.y * 0.21));
    let short = sin(at.y * 0.55 - at.x * 0.17 + 1.3 * sin(at.x * 0.27));
    return 0.26 * long + 0.14 * short - 0.1 - scene.depth;
}

// Where the sunbeam that reaches a point came through the surface.
fn entry(point: vec3f) -> vec2f {
    return point.xz - point.y * SUN.xz / SUN.y;
}

// How much of the sun reaches a point, 0..1.
fn sunlit(point: vec3f) -> f32 {
    if !FINE {
        return 1.0;
    }
    let seen = (scene.sun_projection * vec4f(point, 1.0)).xyz;
    let place = seen.xy * vec2f(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var tap = 0.5; tap < 12.0; tap += 1.0) {
        let off = spin(vec2f(sqrt(tap) * 0.0007, 0.0), tap * 2.4);
        lit += textureSampleCompareLevel(shadows, nearer, place + off, seen.z - 0.002);
    }
    return mix(lit / 12.0, 1.0, ease(0.8, 1.0, max(abs(seen.x), abs(seen.y))));
}

// The light that falls on a surface, of whose sun only the share `open` is not in shadow. Its
// caustics repeat every `tile` metres.
fn light(point: vec3f, normal: vec3f, open: f32, tile: f32) -> vec3f {
    let facing = dot(normal, SUN);
    let sky = mix(scene.shallow.rgb, vec3f(0.86), 0.66);
    let blued = 1.0 + vec3f(0.0, 0.22, 0.4) * scene.wet;
    let ground = mix(scene.deep.rgb, scene.sand.rgb, 0.5) * blued;
    let dapple = textureSampleLevel(ripples, tiled, entry(point) / tile, 0.0).r;
    let caustic = 0.7 * saturate(facing + 0.2) * dapple * scene.wet;
    let sun = 0.42 * saturate(facing * 0.8 + 0.2) + caustic;
    return mix(ground, sky, normal.y * 0.5 + 0.5) + SUNLIGHT * sun * open;
}

// A colour as it arrives through `metres` of water, which takes the red first.
fn hazed(colour: vec3f, metres: f32, place: vec2f) -> vec3f {
    let water = textureSampleLevel(haze, edged, place, 0.0);
    let far = saturate(metres / scene.visibility);
    let clear = (1.0 - far) * (1.0 - far * far) * (1.0 + 0.15 * far);
    let kept = vec3f(1.0) - vec3f(0.55, 0.04, -0.06) * (1.0 - clear) * scene.wet;
    let shafts = vec3f(0.5, 0.62, 0.55) * water.a * saturate(far * 2.6);
    return mix(water.rgb, colour * kept, clear) + shafts;
}

// Applies the light cue, of which a surface takes the share `taken`.
fn graded(colour: vec3f, place: vec2f, taken: f32) -> vec3f {
    let tint = scene.tint.rgb;
    let strength = max(tint.r, max(tint.g, tint.b));
    let gloom = 1.0 - saturate(strength * 2.2);
    let value = dot(colour, vec3f(0.3, 0.5, 0.2));
    // The lamp is overhead. What it misses stays dusky, or one hue would flatten the picture.
    let lamp = tint * mix(tint, vec3f(1.0), value * 1.2) * value * 1.5 + value * value * 0.3;
    let reached = saturate(value * 1.9 + 0.3 - 0.55 * place.y);
    let lit = mix(vec3f(0.45, 0.36, 0.85) * value, lamp, reached);
    let dimmed = mix(colour, vec3f(value), 0.45) * vec3f(0.33, 0.38, 0.5);
    // A warm light over blue water is muddy when half on, so the cue hurries through that.
    let amount = scene.tint.a * (2.0 - scene.tint.a) * taken;
    let cued = mix(colour, mix(lit, dimmed, gloom), amount);
    let off = place - 0.5;
    let closing = 0.26 + scene.tint.a * taken * (0.3 + 2.0 * gloom);
    return cued * saturate(1.0 - dot(off, off) * closing);
}

// The last step for a solid surface. A star of the show stays clearer, and takes less of a cue.
fn finish(colour: vec3f, point: vec3f, place: vec2f, star: f32) -> vec4f {
    // What is in the air is seen through the glare of the surface.
    let aloft = saturate(point.y * 12.0) * scene.wet;
    let seen = mix(colour, mix(scene.shallow.rgb, vec3f(1.0), 0.45), 0.3 * aloft);
    let metres = distance(point, scene.eye);
    let spared = star * 0.4 * saturate(1.5 - metres / scene.visibility);
    let arrived = hazed(seen, metres * (1.0 - spared), place);
    return vec4f(graded(arrived, place, 1.0 - 0.7 * star), 1.0);
}

// A corner whose colour is already known, for things too small to be worth shading by the pixel.
struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

@fragment
fn painted_fragment(in: Painted) -> @location(0) vec4f {
    return in.colour;
}

// A corner of a quad that covers the whole picture, behind everything else.
struct Quad {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

fn quad(place: vec2f) -> Quad {
    return Quad(vec4f(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 1.0, 1.0), place);
}

@vertex
fn quad_vertex(vertex: Vertex) -> Quad {
    return quad(vertex.position.xy);
}
