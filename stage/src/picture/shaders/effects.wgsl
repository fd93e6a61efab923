// Bubbles, spray, silt and specks: squares that face the camera, each placed by its age alone.

// An effect. Its mesh is a heap of squares, whose `position` is the corner and the square's number.
struct Mark {
    // Where it began, and its age in seconds.
    @location(4) origin: vec4f,
    // The direction in which it was sent, and its strength.
    @location(5) toward: vec4f,
    // Its kind, in the order of `EffectKind`, and its seed.
    @location(6) kind: vec4f,
}

// What is drawn on a square.
const BUBBLE = 0.0;
const MIST = 1.0;
const DUST = 2.0;
const HOOP = 3.0;
const HEART = 4.0;
const ECHO = 5.0;

struct Particle {
    centre: vec3f,
    radius: f32,
    opacity: f32,
    form: f32,
}

struct Square {
    @builtin(position) clip: vec4f,
    @location(0) off: vec2f,
    @location(1) @interpolate(flat, either) colour: vec4f,
    // The form, the age, and a number that sets this square apart.
    @location(2) @interpolate(flat, either) form: vec3f,
}

const UPWARD = vec3f(0.0, 1.0, 0.0);
const AIR = vec3f(0.9, 0.98, 1.0);

// The share of its way that a thing has gone, when the water slows it at this rate.
fn slowed(age: f32, rate: f32) -> f32 {
    return 1.0 - exp(-age * rate);
}

// A bubble that has been thrown from `start`, and wobbles up until it reaches the surface.
fn bubble(start: vec3f, thrown: vec3f, radius: f32, age: f32, random: vec4f) -> Particle {
    let wobble = spin(vec2f(0.035 * min(age, 1.0), 0.0), age * (5.0 + 4.0 * random.x) + TAU * random.y);
    let rise = (0.3 + 2.0 * sqrt(radius) * random.z) * (age - slowed(age, 2.0) / 2.0);
    let centre = start + thrown * slowed(age, 4.0) + vec3f(wobble.x, rise, wobble.y);
    let life = 2.2 + 1.6 * random.w;
    let burst_out = ease(-0.15, 0.0, centre.y) * scene.wet;
    let opacity = ease(life, life - 0.8, age) * (1.0 - burst_out);
    return Particle(centre, radius * ease(-0.02, 0.14, age), opacity, BUBBLE);
}

fn splash(mark: Mark, number: f32, random: vec4f, more: vec4f) -> Particle {
    let age = mark.origin.w;
    let power = 0.45 + 0.75 * mark.toward.w;
    let start = vec3f(mark.origin.x, 0.0, mark.origin.z);
    let outward = direction(random.xy) * vec3f(1.0, 0.0, 1.0) * power;
    let down = -UPWARD * (0.25 + 1.7 * random.z) * power;
    if number < 8.0 {
        let centre = start + (outward * 0.5 + down * 0.6) * slowed(age, 5.0);
        let radius = power * (0.25 + 0.5 * slowed(age, 4.0));
        return Particle(centre, radius, 0.55 * ease(1.7, 0.1, age), MIST);
    }
    if number < 44.0 {
        let height = (2.0 + 3.5 * random.z) * power * age - 4.9 * age * age;
        let centre = start + outward * (0.3 + 1.7 * age) + UPWARD * height;
        return Particle(centre, 0.04 + 0.07 * random.w, ease(-0.1, 0.1, height), MIST);
    }
    let radius = 0.015 + 0.05 * random.w * random.w;
    return bubble(start + outward * 0.3, outward * 0.7 + down, radius, age, more);
}

fn spout(mark: Mark, random: vec4f) -> Particle {
    let age = mark.origin.w;
    let blown = (UPWARD * 1.7 + direction(random.xy) * 0.4) * random.z * (0.5 + mark.toward.w);
    let centre = mark.origin.xyz + blown * slowed(age, 4.0);
    let radius = 0.1 + 0.35 * random.z * slowed(age, 2.0);
    return Particle(centre, radius, 0.6 * ease(1.8, 0.2, age), MIST);
}

fn burst(mark: Mark, number: f32, random: vec4f, more: vec4f) -> Particle {
    let age = mark.origin.w;
    let power = 0.2 + 0.95 * mark.toward.w;
    let thrown = (direction(random.xy) * sqrt(random.z) * 0.85 + mark.toward.xyz * 0.6) * power;
    if number < 4.0 {
        let centre = mark.origin.xyz + thrown * 0.6 * slowed(age, 5.0);
        return Particle(centre, 0.6 * power * slowed(age, 8.0), 0.35 * ease(1.0, 0.1, age), MIST);
    }
    let radius = (0.022 + 0.13 * random.w * random.w * random.w) * power;
    return bubble(mark.origin.xyz, thrown, radius, age, more);
}

// A ring or a heart.
fn hoop(mark: Mark) -> Particle {
    let age = mark.origin.w;
    let heart = mark.kind.x == 5.0;
    let radius = (0.56 + 0.22 * mark.toward.w) * (0.85 * slowed(age, 5.0) + 0.09 * age);
    let centre = mark.origin.xyz + mark.toward.xyz * 0.8 * slowed(age, 1.8) + UPWARD * 0.13 * age;
    let throb = 1.2 + select(0.0, 0.06, heart) * sin(age * 8.0);
    return Particle(centre, radius * throb, ease(3.3, 2.6, age), select(HOOP, HEART, heart));
}

// One of the bubbles that a ring or a heart sheds.
fn shedding(mark: Mark, random: vec4f) -> Particle {
    let age = mark.origin.w;
    let whole = hoop(mark);
    let rim = spin(vec2f(whole.radius * 0.7, 0.0), TAU * random.x);
    let centre = whole.centre + normalize(scene.right) * rim.x + normalize(scene.up) * rim.y;
    let shed = max(age - 0.2 - 2.6 * random.y, 0.0);
    var particle = bubble(centre, vec3f(0.0), 0.01 + 0.025 * random.z, shed, random.wzyx);
    particle.opacity *= ease(0.0, 0.1, shed) * ease(3.9, 3.2, age);
    return particle;
}

fn silt(mark: Mark, random: vec4f) -> Particle {
    let age = mark.origin.w;
    let power = 0.6 + 0.7 * mark.toward.w;
    let thrown = direction(random.xy) * vec3f(1.3, 0.4, 1.3) + UPWARD * random.z;
    let centre = mark.origin.xyz + (thrown + mark.toward.xyz * 0.4) * power * slowed(age, 2.4);
    let radius = power * (0.3 + 0.35 * random.w) * (0.25 + slowed(age, 2.2));
    return Particle(centre, radius, 0.9 * ease(0.0, 0.12, age) * ease(3.8, 0.9, age), DUST);
}

fn sonar(mark: Mark, number: f32) -> Particle {
    let age = max(mark.origin.w - number * 0.13, 0.0);
    let opacity = (0.2 + 0.25 * mark.toward.w) * ease(0.0, 0.08, age) * ease(0.9, 0.2, age);
    return Particle(mark.origin.xyz + mark.toward.xyz * age * 4.5, 0.08 + 0.6 * age, opacity, ECHO);
}

fn particle_of(mark: Mark, number: f32) -> Particle {
    let random = dice(mark.kind.y * 256.0 + number);
    let more = dice(mark.kind.y * 256.0 + number + 128.0);
    switch u32(mark.kind.x) {
        case 0u: { return splash(mark, number, random, more); }
        case 1u: { return spout(mark, random); }
        case 2u: {
            let thrown = direction(random.xy) * 0.16 + mark.toward.xyz * 0.3 * random.z;
            let radius = (0.012 + 0.035 * random.w * random.w) * (0.6 + 0.7 * mark.toward.w);
            return bubble(mark.origin.xyz, thrown, radius, mark.origin.w, more);
        }
        case 3u: { return burst(mark, number, random, more); }
        case 4u, 5u: { return shedding(mark, random); }
        case 6u: { return silt(mark, random); }
        default: { return sonar(mark, number); }
    }
}

// A corner of a particle's square, which shrinks to nothing when it cannot be seen.
fn squared(corner: vec3f, particle: Particle, colour: vec3f, age: f32) -> Square {
    let metres = distance(particle.centre, scene.eye);
    let clear = saturate(1.1 - metres / scene.visibility);
    let opacity = particle.opacity * clear * ease(0.6, 1.8, metres / max(particle.radius, 0.4));
    let off = corner.xy * 2.0 - 1.0;
    let across = normalize(scene.right) * off.x + normalize(scene.up) * off.y;
    let clip = project(particle.centre + across * particle.radius * step(0.01, opacity));
    let cued = graded(colour, vec2f(0.5), select(0.2, 0.6, particle.form == DUST));
    return Square(clip, off, vec4f(cued, opacity), vec3f(particle.form, age, corner.z * 0.37));
}

@vertex
fn effect_vertex(vertex: Vertex, mark: Mark) -> Square {
    let particle = particle_of(mark, vertex.position.z);
    let dust = scene.sand.rgb * vec3f(0.88, 0.97, 1.03) * (0.62 + 0.4 * dice(vertex.position.z).x);
    let colour = select(AIR, dust, particle.form == DUST);
    return squared(vertex.position, particle, colour, mark.origin.w);
}

@vertex
fn hoop_vertex(vertex: Vertex, mark: Mark) -> Square {
    let particle = hoop(mark);
    let colour = select(AIR, vec3f(1.0, 0.16, 0.38), particle.form == HEART);
    return squared(vertex.position, particle, colour, mark.origin.w);
}

// A ring that is a prop. Its `origin` is its centre and its width.
@vertex
fn ring_vertex(vertex: Vertex, mark: Mark) -> Square {
    let particle = Particle(mark.origin.xyz, 0.75 * mark.origin.w, 0.85, HOOP);
    return squared(vertex.position, particle, AIR, swing(TAU));
}

// Specks drift through a box that repeats for ever, of which the camera sees the nearest copy.
@vertex
fn speck_vertex(vertex: Vertex) -> Square {
    let random = dice(vertex.position.z);
    let sway = sin(vec3f(swing(9.0), swing(13.0), swing(11.0)) + TAU * random.zxy) * 0.012;
    let drift = vec3f(cycle(150.0), -cycle(600.0), cycle(400.0));
    let off = fract(random.xyz + sway + drift - (scene.eye + scene.ahead * 5.0) / 14.0) - 0.5;
    let centre = scene.eye + scene.ahead * 5.0 + off * 14.0;
    let opacity = (0.25 + 0.5 * random.w) * ease(0.5, 0.35, length(off)) * ease(0.0, -0.5, centre.y);
    let radius = 0.008 + 0.012 * random.w + 0.0012 * distance(centre, scene.eye);
    let speck = Particle(centre, radius, opacity, MIST);
    return squared(vertex.position, speck, vec3f(0.85, 1.0, 0.95), 0.0);
}

// How far a point is outside a heart that fills most of the square from -1 to 1.
fn outside_heart(point: vec2f) -> f32 {
    // Folded in half, and turned so that x runs from the tip along the heart's straight side.
    let half = spin(vec2f(abs(point.x), point.y + 0.74), -TAU / 8.0);
    let lobe = half - vec2f(0.88, 0.44);
    if lobe.x > 0.0 {
        return length(lobe) - 0.44;
    }
    let cleft = distance(half, vec2f(0.88));
    return select(max(-half.y, -cleft), length(half), half.x < 0.0);
}

// A tube of air: bright at its skin, clear at its core, and with a glow about it.
@fragment
fn hoop_fragment(in: Square) -> @location(0) vec4f {
    let waver = sin(in.off.yx * 6.0 + in.form.y * vec2f(5.0, -4.0)) * 0.012;
    let off = (in.off + waver) * 1.2;
    let outside = select(length(off) - 0.8, outside_heart(off), in.form.x == HEART);
    let across = abs(outside) / (0.085 + waver.x);
    let tube = ease(1.0, 0.86, across);
    let streak = ease(0.4, 0.0, abs(outside * 12.0 - off.y * 0.5));
    let shine = max(ease(0.55, 0.95, across) * 0.75, streak);
    let filled = step(outside, 0.0) * select(0.03, 0.5, in.form.x == HEART);
    let glow = ease(3.2, 0.5, across) * 0.3 + filled;
    let cover = mix(glow, 0.62 + 0.38 * shine, tube) * in.colour.a;
    return vec4f(mix(in.colour.rgb, vec3f(1.0), shine * tube * 0.85), 0.9) * cover;
}

@fragment
fn effect_fragment(in: Square) -> @location(0) vec4f {
    let out = dot(in.off, in.off);
    let spark = in.off - vec2f(-0.3, 0.42);
    let glint = saturate(1.3 - dot(spark, spark) * 18.0);
    let film = 0.14 + out * out * (0.8 - 0.25 * in.off.y) + glint;
    let soft = saturate(1.0 - out);
    // Dust billows, and is lighter on top.
    let dusty = select(0.0, 1.0, in.form.x == DUST);
    let at = in.off * 0.17 + in.form.z + in.form.y * 0.03;
    let lumps = (textureSampleLevel(picture, tiled, at, 0.0).g - 0.5) * dusty;
    var cover = saturate(soft * (soft + 3.0 * lumps + 0.4 * dusty));
    cover = select(cover, saturate(film) * saturate(soft * 6.0), in.form.x == BUBBLE);
    cover = select(cover, saturate(1.0 - abs(out - 0.8) * 7.0), in.form.x == ECHO);
    let colour = in.colour.rgb * (1.0 + 0.2 * dusty * in.off.y + 0.4 * lumps);
    return vec4f(colour, 1.0) * cover * in.colour.a;
}
