// Small textures that hold the costly sums, so that a pixel of the picture need only look them up.

// Smooth noise in 0..1, which repeats after `cells` cells.
fn noise(place: vec2f, cells: f32) -> vec4f {
    let cell = floor(place * cells);
    let within = place * cells - cell;
    let blend = within * within * (3.0 - 2.0 * within);
    let next = floor((cell + 1.5) % cells);
    let low = mix(dice(cell.x + cell.y * 512.0), dice(next.x + cell.y * 512.0), blend.x);
    let high = mix(dice(cell.x + next.y * 512.0), dice(next.x + next.y * 512.0), blend.x);
    return mix(low, high, blend.y);
}

// A net of rounded cells that repeats: 1 on a thread, and more where threads meet.
fn net(place: vec2f, cells: f32) -> f32 {
    var nearest = 0.0;
    var total = 0.0;
    for (var index = 0; index < 25; index++) {
        let cell = floor(place * cells) + vec2f(f32(index % 5), f32(index / 5)) - 2.0;
        let home = floor((cell + cells + 0.5) % cells);
        let seed = cell + 0.1 + 0.8 * dice(home.x + home.y * 512.0).xy;
        let pull = exp(-7.0 * distance(seed, place * cells));
        nearest = max(nearest, pull);
        total += pull;
    }
    return total / nearest - 1.0;
}

// Made once: the ripples in the sand, blotches, fine grit, and the net of the caustics.
@fragment
fn grain_fragment(in: Quad) -> @location(0) vec4f {
    let broad = noise(in.place, 4.0);
    let middle = noise(in.place, 9.0);
    let fine = noise(in.place, 27.0);
    let grit = noise(in.place, 128.0);
    let phase = TAU * dot(in.place, vec2f(17.0, 8.0)) + broad.x * 13.0 + middle.x * 5.0;
    let ridges = sin(phase + 0.6 * sin(phase)) * (0.25 + 0.75 * middle.z);
    let blotches = broad.y * 0.25 + middle.y * 0.38 + fine.y * 0.25 + grit.y * 0.12;
    return vec4f(0.5 + 0.5 * ridges, blotches, grit.x, net(in.place, 7.0) * 0.6);
}

// Made for each frame: sharp caustics, soft caustics, the sand, and the height of the waves.
@fragment
fn ripples_fragment(in: Quad) -> @location(0) vec4f {
    let angle = in.place * TAU;
    let swell = sin(angle.yx * vec2f(3.0, 2.0) + angle + vec2f(swing(5.3), swing(6.7)));
    let chop = sin(angle.yx * vec2f(7.0, 8.0) - angle * 3.0 - vec2f(swing(3.1), swing(3.7)));
    let bent = in.place + swell * 0.017 + chop * 0.006;
    let one = textureSampleLevel(picture, tiled, bent + vec2f(cycle(75.0), 0.0), 0.0);
    let crossed = vec2f(bent.x + bent.y, bent.x - bent.y) - swell.yx * 0.02;
    let other = textureSampleLevel(picture, tiled, crossed + vec2f(0.3, cycle(48.0)), 0.0);
    let soft = one.a * 0.75 + other.a * 0.45;
    let sharp = one.a * one.a * (0.8 + 1.9 * other.a) + other.a * other.a * 0.3;
    let still = textureSampleLevel(picture, tiled, in.place, 0.0);
    let waves = 0.2 + dot(swell, vec2f(0.06)) + dot(chop, vec2f(0.05)) + 0.3 * (one.g + other.g);
    return vec4f(sharp, soft, still.r * 0.75 + still.b * 0.25, waves);
}

// The light of the shafts that a line of sight passes through.
fn shafts(toward: vec3f) -> f32 {
    var total = 0.0;
    for (var metres = 6.0; metres < 30.0; metres *= 1.45) {
        let point = scene.eye + toward * metres;
        let at = entry(point);
        let one = sin(at.x * 1.1 + at.y * 0.5 + swing(19.0)) + sin(at.y * 1.3 - swing(27.0));
        let other = sin(at.x * 2.9 - at.y * 2.1 + swing(8.0));
        let beam = saturate(one * 0.42 + other * 0.2 - 0.15);
        let high = saturate(1.0 + point.y / (scene.depth * 1.15));
        total += beam * beam * high * ease(0.5, -2.5, point.y);
    }
    return total;
}

// Made for each frame: the colour of the distance, and the shafts before it.
@fragment
fn haze_fragment(in: Quad) -> @location(0) vec4f {
    let toward = sight(in.place);
    if scene.wet == 0.0 {
        let sky = mix(vec3f(0.86, 0.88, 0.9), vec3f(0.56, 0.68, 0.82), ease(0.0, 0.6, toward.y));
        return vec4f(mix(sky, vec3f(0.5, 0.54, 0.6), ease(0.0, -0.7, toward.y)), 0.0);
    }
    let sunk = saturate(-scene.eye.y / scene.depth);
    let rise = toward.y - 0.1 * sunk;
    let sunward = saturate(dot(toward, SUN) * 0.75 + 0.3);
    let water = mix(scene.deep.rgb, scene.shallow.rgb, ease(-0.8, 0.22, rise));
    let glow = vec3f(0.3, 0.42, 0.3) * sunward * sunward;
    return vec4f(water + glow, shafts(toward) * (0.24 + 0.24 * sunward));
}
