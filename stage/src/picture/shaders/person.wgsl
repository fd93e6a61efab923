// How a person is built, dressed and moved. The mesh is 1.72 m tall, and stands at rest.

struct Person {
    // The point between the feet, and the heading.
    @location(4) place: vec4f,
    // Stroke, sweep, sit and lie.
    @location(5) gait: vec4f,
    // Arch, bend, nod and turn.
    @location(6) spine: vec4f,
    // Left fin, right fin, left elbow and right elbow.
    @location(7) arms: vec4f,
    // Ess, jaw and eyes.
    @location(8) face: vec4f,
    // The colours of the shirt, the legs, the skin and the hair, 24 bits each.
    @location(9) colours: vec4f,
    // Its scale, its girth, and whether it is female.
    @location(10) build: vec4f,
    // Whether the forearms are bare, and the shins.
    @location(11) bare: vec4f,
}

// A corner's `spot` is its part, its side and its cloth. These are the parts in `person.rs`.
const LEG = 1.0;
const SKIRT = 2.0;
const ARM = 3.0;
const HEAD = 4.0;
const EYES = 5.0;
const BROW = 6.0;
const MOUTH = 7.0;

// The heights of the joints at rest, and of what is sat and lain on.
const KNEE = 0.47;
const HIP = 0.88;
const ELBOW = 1.1;
const SHOULDERS = 1.37;
const NECK = 1.46;
const SEAT = 0.46;
const BED = 0.5;

// Swings what hangs below a joint forward, and what stands above it back.
fn pitched(facet: Facet, joint: f32, angle: f32) -> Facet {
    let point = spin(vec2f(facet.point.z, facet.point.y - joint), angle);
    let normal = spin(facet.normal.zy, angle);
    return Facet(vec3f(facet.point.x, point.y + joint, point.x), vec3f(facet.normal.x, normal.yx));
}

// Swings what hangs below a joint to the left, and what stands above it to the right.
fn rolled(facet: Facet, joint: f32, angle: f32) -> Facet {
    let point = spin(vec2f(facet.point.x, facet.point.y - joint), angle);
    let normal = spin(facet.normal.xy, angle);
    return Facet(vec3f(point.x, point.y + joint, facet.point.z), vec3f(normal, facet.normal.z));
}

fn yawed(facet: Facet, angle: f32) -> Facet {
    return Facet(headed(facet.point, angle), headed(facet.normal, angle));
}

// The stride, of which the left leg is ahead when `ahead` is 1.
struct Stride {
    ahead: f32,
    // The rate at which that changes.
    swinging: f32,
    // From standing, 0, to walking, 1.
    walk: f32,
    // From walking, 0, to running, 1.
    run: f32,
}

fn stride(person: Person) -> Stride {
    let sweep = person.gait.y * (1.0 - max(person.gait.z, person.gait.w));
    let phase = TAU * person.gait.x;
    return Stride(sin(phase), cos(phase), saturate(sweep), saturate(sweep - 1.0));
}

fn leg(rest: Facet, person: Person, pace: Stride, side: f32, is_skirt: bool) -> Facet {
    let sit = person.gait.z * (1.0 - person.gait.w);
    // The knee bends while its leg swings through, most of all at the start.
    let lifted = saturate(side * (pace.swinging * 0.9 - pace.ahead * 0.35));
    let knee = pace.walk * (0.1 + 0.85 * lifted * lifted) + pace.run * (0.3 + 0.6 * lifted);
    let hip = side * pace.ahead * (0.42 * pace.walk + 0.26 * pace.run) + knee * 0.36;
    let y = rest.point.y;
    var facet = pitched(rest, KNEE, -(knee + 1.45 * sit) * saturate((KNEE - y) * 10.0 + 0.5));
    facet = pitched(facet, HIP, (hip + 1.5 * sit) * select(1.0, saturate((0.95 - y) * 6.0), is_skirt));
    facet.point.x += select(side * 0.088 * person.build.y, 0.0, is_skirt);
    return facet;
}

fn arm(rest: Facet, person: Person, pace: Stride, side: f32) -> Facet {
    let joints = select(person.arms.yw, person.arms.xz, side > 0.0);
    let raised = saturate(joints.x);
    let hugged = saturate(-joints.x);
    let tense = person.face.x;
    let sit = person.gait.z * (1.0 - person.gait.w);
    // An arm that has nothing else to do swings as one walks, and rests in the lap as one sits.
    let idle = saturate(1.0 - 2.0 * joints.y - 3.0 * raised - hugged);
    let swung = -side * pace.ahead * (0.4 * pace.walk + 0.3 * pace.run);
    let slack = 0.14 + 0.3 * saturate(swung) + 1.15 * pace.run + 0.5 * tense + 0.75 * sit;
    let elbow = 2.55 * joints.y + idle * slack + hugged * (1.0 - joints.y) * 1.3;
    // It hangs plumb from a chest that has slumped.
    let hanging = idle * (swung + 0.3 * sit) - person.spine.x * 0.9 * (1.0 - raised);
    let shoulder = 2.95 * raised + 0.6 * ease(0.6, 1.0, joints.y) * (1.0 - raised) + hanging;
    var facet = pitched(rest, ELBOW, elbow * saturate((ELBOW - rest.point.y) * 10.0 + 0.5));
    facet = yawed(facet, -side * (0.62 * ease(0.6, 0.85, joints.y) + 0.9 * hugged + 0.3 * idle * sit));
    let spread = 0.09 + 0.3 * tense + 0.32 * ease(0.5, 1.0, raised) - 0.12 * hugged;
    facet = pitched(rolled(facet, SHOULDERS, side * spread), SHOULDERS, shoulder);
    facet.point += vec3f(side * (0.212 - 0.025 * person.build.z) * person.build.y, 0.05 * tense, 0.0);
    return facet;
}

fn head(rest: Facet, person: Person, part: f32) -> Facet {
    var facet = rest;
    let cheer = clamp(person.spine.x * 5.0 - person.face.x, -1.0, 1.0);
    let across = abs(rest.point.x);
    if part == EYES {
        let open = max(1.0 + min(person.face.z, 0.4 * person.face.z) - person.gait.w, 0.15);
        facet.point.y = mix(1.6, rest.point.y, open);
    } else if part == BROW {
        facet.point.y += (across - 0.04) * (0.5 * person.face.x + 0.3 * min(cheer + person.face.x, 0.0));
    } else if part == MOUTH {
        let corner = step(0.02, across);
        let gape = person.face.y * step(rest.point.y, 1.525) * (1.0 - 0.6 * corner);
        facet.point.y += 0.013 * (cheer + 0.25) * (corner - 0.3) - 0.03 * gape;
    }
    // The smaller someone is, the larger their head is for their size.
    let neck = vec3f(0.0, NECK, 0.0);
    facet.point = neck + (facet.point - neck) * (1.08 + 0.8 * saturate(0.92 - person.build.x));
    facet = yawed(pitched(facet, NECK, person.spine.z), person.spine.w);
    facet.point += vec3f(0.0, -0.02, 0.04) * person.face.x;
    return facet;
}

// Moves a corner's own limb, and then the spine that carries it.
fn jointed(vertex: Vertex, person: Person, pace: Stride) -> Facet {
    let part = vertex.spot.x;
    let y = vertex.position.y;
    var facet = Facet(vertex.position, vertex.normal);
    if part < HEAD {
        let waisted = ease(0.9, 1.08, y) * (0.12 - 0.05 * ease(1.1, 1.3, y));
        let figure = vec3f(1.0 - person.build.z * waisted, 1.0, 1.0);
        facet.point *= figure * vec3f(person.build.y, 1.0, person.build.y);
    }
    if part == LEG || part == SKIRT {
        let side = select(clamp(vertex.position.x * 7.0, -1.0, 1.0), vertex.spot.y, part == LEG);
        return leg(facet, person, pace, side, part == SKIRT);
    }
    if part == ARM {
        facet = arm(facet, person, pace, vertex.spot.y);
    } else if part >= HEAD {
        facet = head(facet, person, part);
    }
    let share = select(1.0, saturate((y - 0.92) * 2.4), part == 0.0);
    let arch = (person.spine.x - 0.04 * pace.walk - 0.2 * pace.run) * (1.0 - person.gait.w);
    facet = yawed(facet, 0.12 * pace.ahead * pace.walk * share);
    return rolled(pitched(facet, 1.02, arch * share), 0.95, -person.spine.y * share);
}

// The colour of one of the cloths in `person.rs`.
fn dressed(cloth: f32, person: Person) -> vec3f {
    let limbs = select(person.colours.xy, person.colours.zz, person.bare.xy > vec2f(0.5));
    let is = vec4f(cloth) == vec4f(0.0, 1.0, 2.0, 3.0);
    let is_limb = vec2f(cloth) == vec2f(4.0, 5.0);
    let chosen = dot(vec4f(is), person.colours) + dot(vec2f(is_limb), limbs);
    let bits = u32(select(chosen, f32(0x30242a), cloth == 6.0));
    return vec3f((vec3u(bits) >> vec3u(16u, 8u, 0u)) & vec3u(255u)) / 255.0;
}

@vertex
fn person_vertex(vertex: Vertex, person: Person) -> Lit {
    let pace = stride(person);
    let scale = person.build.x;
    let lie = person.gait.w;
    let sit = person.gait.z * (1.0 - lie);
    let facet = pitched(jointed(vertex, person, pace), HIP, lie * TAU / 4.0);
    // A walker is lowest with the feet apart, and a runner highest.
    let bob = pace.ahead * pace.ahead * (0.085 * pace.run - 0.055 * pace.walk) - 0.07 * pace.run;
    let hips = mix(mix((HIP + bob) * scale, SEAT + 0.07 * scale, sit), BED + 0.09 * scale, lie);
    let local = (facet.point - vec3f(0.0, HIP, 0.0)) * scale + vec3f(0.0, hips, -0.06 * sit);
    let point = person.place.xyz + headed(local, person.place.w);
    let colour = dressed(vertex.spot.z, person) * 1.06;
    return lit(point, headed(facet.normal, person.place.w), colour, 1.0, vec4f(0.0));
}
