// How a figure is placed and bent, and the skins of all but the dolphin.

// An entity. Its mesh is one unit long.
struct Figure {
    // Its centre and its length.
    @location(4) place: vec4f,
    // Its rotation.
    @location(5) turn: vec4f,
    // Stroke, sweep, bend and arch.
    @location(6) swim: vec4f,
    // Ess, nod, turn and jaw.
    @location(7) head: vec4f,
    // Eyes, left fin, right fin and tail.
    @location(8) limbs: vec4f,
    // The colour of its back, and its girth.
    @location(9) back: vec4f,
    // The colour of its belly, and a dolphin's beak or a rock's seed.
    @location(10) belly: vec4f,
    // The colour of its hourglass, and 1 if it has one.
    @location(11) flank: vec4f,
}

// A point of a surface, and the way that it faces.
struct Facet {
    point: vec3f,
    normal: vec3f,
}

struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    // Where it is on the mesh at rest.
    @location(2) rest: vec3f,
    @location(3) spot: vec4f,
    @location(4) colour: vec3f,
    // The colour of the belly, and how open the eyes are.
    @location(5) @interpolate(flat, either) belly: vec4f,
    @location(6) @interpolate(flat, either) flank: vec4f,
}

// The spine's slope at `z`, to the left and upward. `plane` says in which of those the tail beats.
fn slope(figure: Figure, z: f32, plane: vec2f) -> vec2f {
    let head = ease(0.17, 0.36, z);
    let rear = saturate((0.1 - z) / 0.6);
    let phase = TAU * figure.swim.x;
    // The wave runs back along the body, the flukes trail it, and the head nods against it.
    let wave = 0.62 * rear * rear * sin(phase + 3.0 * z - 0.9 * ease(-0.34, -0.48, z));
    let beat = figure.swim.y * (wave - 0.05 * ease(-0.05, 0.3, z) * sin(phase - 0.6));
    let ess = 0.85 * head - 0.42 * ease(-0.04, 0.14, z) + 0.7 * ease(0.02, -0.3, z);
    let raised = figure.head.y * head + figure.head.x * ess - figure.limbs.w * ease(-0.06, -0.3, z);
    return figure.swim.zw * z + vec2f(figure.head.z * head, raised) + plane * beat;
}

// Turns a vector from the spine's own space at a place with this slope.
fn inclined(vector: vec3f, angles: vec2f) -> vec3f {
    let pitched = spin(vector.zy, angles.y);
    let turned = spin(vec2f(pitched.x, vector.x), angles.x);
    return vec3f(turned.y, pitched.y, turned.x);
}

// Bends a body by walking along its spine from the centre, so that it never stretches.
fn bent(figure: Figure, facet: Facet, plane: vec2f) -> Facet {
    let stride = facet.point.z / 6.0;
    var spine = vec3f(0.0);
    for (var pace = 0.5; pace < 6.0; pace += 1.0) {
        spine += inclined(vec3f(0.0, 0.0, stride), slope(figure, pace * stride, plane));
    }
    let angles = slope(figure, facet.point.z, plane);
    let point = spine + inclined(vec3f(facet.point.xy, 0.0), angles);
    return Facet(point, inclined(facet.normal, angles));
}

// Puts a point of a figure into the world.
fn placed(vertex: Vertex, figure: Figure, facet: Facet) -> Skin {
    var point = figure.place.xyz + rotate(figure.turn, facet.point) * figure.place.w;
    // The waves distort whatever is seen through them.
    let waver = sin(point.zx * 4.0 + point.y * 7.0 + swing(1.1)) * 0.035;
    point += vec3f(waver.x, 0.0, waver.y) * saturate(point.y * 3.0) * scene.wet;
    let normal = rotate(figure.turn, facet.normal);
    let colour = mix(figure.back.rgb, vertex.colour.rgb, vertex.colour.a);
    let belly = vec4f(figure.belly.rgb, figure.limbs.x);
    let rest = vertex.position;
    // On land, what is under water is drawn just over its surface, with the shallowest on top.
    var seen = point;
    if point.y < 0.0 && scene.horizon.b > 0.0 && figure.place.y <= 0.0 {
        seen.y = 0.012 / (1.0 - point.y);
    }
    return Skin(project(seen), point, normal, rest, vertex.spot, colour, belly, figure.flank);
}

// Lights a dull surface.
fn matt(in: Skin, colour: vec3f) -> vec4f {
    let normal = normalize(in.normal);
    let grounded = 1.0 - 0.3 * scene.wet * saturate(1.0 - (in.point.y + scene.depth) * 1.2);
    let lit = light(in.point, normal, sunlit(in.point + normal * 0.12), RIPPLE_TILE) * grounded;
    return finish(colour * lit, in.point, in.clip.xy * scene.screen.zw, 0.0);
}

// Lights a wet skin, with a lamp at the camera and a rim to part it from the water.
fn sleek(in: Skin, colour: vec3f, gloss: f32, star: f32) -> vec4f {
    let normal = normalize(in.normal);
    let toward = normalize(scene.eye - in.point);
    let facing = saturate(dot(normal, toward));
    let open = mix(0.3, 1.0, sunlit(in.point + normal * 0.15));
    // Finer caustics than the sand has, so that a back shows a net and not one stripe.
    let lit = light(in.point, normal, open, RIPPLE_TILE * 0.4);
    let grazing = (1.0 - facing) * (1.0 - facing);
    let glow = mix(scene.shallow.rgb, vec3f(1.0), 0.55);
    let rim = glow * grazing * (0.1 + grazing * 0.3) * (1.0 + 0.6 * normal.y);
    let mirrored = saturate(dot(normal, normalize(toward + SUN)));
    let sheen = mirrored / (40.0 - 39.0 * mirrored) * gloss * open;
    // Even a black back shows the caustics, as a film of light.
    let film = max(lit - 0.85, vec3f(0.0)) * 0.17;
    let lamp = vec3f(0.36, 0.33, 0.32) * facing;
    let shaded = colour * (lit * 0.8 + lamp) + film + rim + glow * sheen;
    return finish(shaded, in.point, in.clip.xy * scene.screen.zw, star);
}

@vertex
fn rigid_vertex(vertex: Vertex, figure: Figure) -> Skin {
    return placed(vertex, figure, Facet(vertex.position, vertex.normal));
}

@fragment
fn plain_fragment(in: Skin) -> @location(0) vec4f {
    return matt(in, in.colour * 0.9);
}

@vertex
fn fish_vertex(vertex: Vertex, figure: Figure) -> Skin {
    let facet = Facet(vertex.position * vec3f(figure.back.ww, 1.0), vertex.normal);
    return placed(vertex, figure, bent(figure, facet, vec2f(1.4, 0.0)));
}

@fragment
fn fish_fragment(in: Skin) -> @location(0) vec4f {
    let body = 1.0 - in.spot.x;
    var colour = mix(in.colour, in.belly.rgb, ease(0.06, -0.03, in.rest.y) * body);
    let gill = abs(length(in.rest.zy - vec2f(0.42, 0.0)) - 0.15);
    colour *= 1.0 - 0.25 * ease(0.012, 0.0, gill);
    let eye = length(in.rest.zy - vec2f(0.39, 0.02));
    colour = mix(colour, vec3f(0.95), ease(0.032, 0.026, eye));
    colour = mix(colour, vec3f(0.02), ease(0.022, 0.016, eye));
    return sleek(in, colour, 0.5, 0.6);
}

// Ripples run down each blade, from the middle of the frond. `spot.x` sets the blade apart.
@vertex
fn frond_vertex(vertex: Vertex, figure: Figure) -> Skin {
    let along = -vertex.position.z;
    let phase = swing(1.1) - 9.0 * along + 2.1 * vertex.spot.x;
    let ripple = vec3f(0.06 * cos(phase), 0.1 * sin(phase), 0.0) * along;
    // The camera does not go round it, so it shrinks away rather than fill the picture.
    let size = ease(0.8, 1.6, distance(figure.place.xyz, scene.eye) / figure.place.w);
    return placed(vertex, figure, Facet((vertex.position + ripple) * size, vec3f(0.0, 1.0, 0.0)));
}

// Cuts a ball with a dozen planes, which the seed chooses, and rounds the edges that they leave.
fn hewn(vertex: Vertex, figure: Figure) -> Facet {
    let outward = normalize(vertex.position);
    // The ball itself is the first cut, so that the rock never leaves its solid.
    var total = 1.0;
    var normal = outward;
    for (var cut = 0.0; cut < 12.0; cut += 1.0) {
        let random = dice(figure.belly.w * 12.0 + cut);
        let plane = direction(vec2f((cut + random.x) / 12.0, cut * 0.382 + random.y * 0.2));
        let face = plane / (0.56 + 0.34 * random.z);
        let reach = max(dot(outward, face), 1e-3);
        let weight = pow(reach, 19.0);
        total += weight * reach;
        normal += weight * face;
    }
    let squat = vec3f(1.0, clamp(0.85 * figure.back.w, 0.1, 1.0), 1.0);
    let point = outward * 0.5 * pow(total, -0.05) * squat;
    return Facet(point, normalize(normal / squat));
}

@vertex
fn rock_vertex(vertex: Vertex, figure: Figure) -> Skin {
    return placed(vertex, figure, hewn(vertex, figure));
}

// A stone's height is measured from the sand under it.
@vertex
fn stone_vertex(vertex: Vertex, figure: Figure) -> Skin {
    var settled = figure;
    settled.place.y += seabed(figure.place.xz);
    return placed(vertex, settled, hewn(vertex, figure));
}

const WEED = vec3f(0.38, 0.56, 0.26);

@fragment
fn rock_fragment(in: Skin) -> @location(0) vec4f {
    let at = in.point.xz + in.point.y * vec2f(0.8, -0.7);
    let grain = textureSampleLevel(picture, tiled, at * 0.19, 0.0);
    let stone = in.colour * (0.85 + 0.5 * grain.g + 0.08 * grain.b);
    let mossy = ease(0.78, 0.95, grain.g + in.normal.y * 0.36) * scene.wet;
    return matt(in, mix(stone, WEED * (0.9 + 0.4 * grain.b), mossy * 0.65));
}

// How far a point is outside a rounded box about the origin.
fn outside_box(point: vec2f, half: vec2f, radius: f32) -> f32 {
    let off = abs(point) - half + radius;
    return length(max(off, vec2f(0.0))) + min(max(off.x, off.y), 0.0) - radius;
}

// How far a point of the fuselage is outside the nearest window or door.
fn outside_openings(rest: vec3f) -> f32 {
    let seat = clamp(round(rest.z / 0.056), -3.0, 4.0) * 0.056;
    let cabin = outside_box(vec2f(rest.z - seat, rest.y - 0.018), vec2f(0.015, 0.011), 0.005);
    let door = outside_box(rest.zy - vec2f(-0.245, 0.006), vec2f(0.019, 0.03), 0.008);
    let band = max(max(0.027 - rest.y, rest.y - 0.051), 0.352 - rest.z);
    let posts = 0.0022 - min(abs(rest.x), abs(rest.z - 0.392 + rest.y * 0.1));
    return min(min(cabin, door), max(band, posts));
}

// The wreck's metal. `spot.x` is 1 on the fuselage.
@fragment
fn wreck_fragment(in: Skin) -> @location(0) vec4f {
    let at = in.rest.zx * 2.6 + in.rest.y * vec2f(0.3, 1.6);
    let grain = textureSampleLevel(picture, tiled, at, 0.0);
    let hull = in.spot.x;
    let panel = abs(fract(mix(in.rest.x, in.rest.z, hull) / 0.056) - 0.5);
    var colour = in.colour * (0.9 + 0.2 * grain.g - 0.16 * ease(0.04, 0.0, panel));
    let stripe = ease(0.006, 0.005, abs(in.rest.y + 0.004)) * hull;
    colour = mix(colour, vec3f(0.62, 0.2, 0.16), stripe * 0.7);
    let rust = vec3f(0.6, 0.33, 0.17) * (0.75 + 0.4 * grain.b);
    colour = mix(colour, rust, ease(0.53, 0.7, grain.g) * 0.8);
    colour = mix(colour, WEED, ease(0.44, 0.3, grain.g) * ease(0.2, 0.9, in.normal.y) * 0.85);
    let opening = outside_openings(in.rest) + 1.0 - hull;
    colour *= 1.0 + 0.25 * ease(0.0035, 0.002, opening);
    return matt(in, mix(colour, vec3f(0.03, 0.08, 0.12), ease(0.0008, -0.0008, opening)));
}
