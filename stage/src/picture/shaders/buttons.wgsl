// The sensors' buttons, and the ring of light that a press sends through the water.

struct Button {
    // Its centre and radius in pixels, and its icon: 0 for none, then in the order of `Icon`.
    @location(4) place: vec4f,
    // Its colour, and the seconds since it was pressed.
    @location(5) colour: vec4f,
}

struct Face {
    @builtin(position) clip: vec4f,
    // From the centre, in radii, with y up.
    @location(0) off: vec2f,
    // The colour, and how brightly the press still shows.
    @location(1) @interpolate(flat, either) colour: vec4f,
    // The icon, and the size of a pixel in radii.
    @location(2) @interpolate(flat, either) icon: vec2f,
}

fn from_pixels(pixels: vec2f) -> vec4f {
    return vec4f((pixels * scene.screen.zw - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
}

@vertex
fn button_vertex(vertex: Vertex, button: Button) -> Face {
    let pressed = ease(0.8, 0.1, button.colour.w);
    let radius = button.place.z * (1.0 + 0.14 * pressed);
    let off = (vertex.position.xy * 2.0 - 1.0) * 1.35;
    let clip = from_pixels(button.place.xy + off * vec2f(radius, -radius));
    return Face(clip, off, vec4f(button.colour.rgb, pressed), vec2f(button.place.w, 1.0 / radius));
}

// How far a point is from a line segment.
fn from_stroke(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / dot(along, along)));
}

fn outside_smile(point: vec2f) -> f32 {
    let half = vec2f(abs(point.x), point.y);
    let eye = from_stroke(half, vec2f(0.27, 0.2), vec2f(0.27, 0.34)) - 0.1;
    let grin = max(distance(half, vec2f(0.0, -0.06)) - 0.52, half.y + 0.12);
    return min(eye, grin);
}

fn outside_scowl(point: vec2f) -> f32 {
    let half = vec2f(abs(point.x), point.y);
    let eye = distance(half, vec2f(0.3, 0.1)) - 0.1;
    let brow = from_stroke(half, vec2f(0.13, 0.22), vec2f(0.5, 0.42)) - 0.07;
    let arc = abs(distance(half, vec2f(0.0, -0.72)) - 0.46);
    let frown = select(arc, distance(half, vec2f(0.345, -0.416)), half.y + 0.72 < half.x * 0.88);
    return min(min(eye, brow), frown - 0.075);
}

// Two wedges, of which each is the other turned half round.
fn outside_bolt(point: vec2f) -> f32 {
    let both = vec4f(point, -point);
    let slant = both.xz * -0.818 + both.yw * 0.575 - 0.27;
    let back = both.xz * 0.974 - both.yw * 0.225 - 0.02;
    let wedges = max(max(slant, back), -0.12 - both.yw);
    return min(wedges.x, wedges.y);
}

@fragment
fn button_fragment(in: Face) -> @location(0) vec4f {
    let pixel = in.icon.y;
    let pressed = in.colour.a;
    var outside = 1.0;
    switch u32(in.icon.x) {
        case 1u: { outside = outside_smile(in.off); }
        case 2u: { outside = outside_scowl(in.off); }
        case 3u: { outside = outside_heart(in.off / 0.8 + vec2f(0.0, 0.08)) * 0.8; }
        case 4u: { outside = outside_bolt(in.off); }
        default: {}
    }
    let out = length(in.off);
    let bright = mix(in.colour.rgb, vec3f(1.0), 0.3);
    // The glass is dark whatever its colour, so that the white icon always stands out.
    let glass = in.colour.rgb * (0.62 + 0.12 * in.off.y) + vec3f(0.0, 0.02, 0.05);
    let drawn = ease(pixel, -pixel, outside);
    var colour = mix(mix(glass, vec3f(1.0), drawn), mix(bright + 0.3, glass, drawn), pressed);
    colour = mix(colour, bright, ease(0.92 - pixel, 0.92 + pixel, out));
    let halo = ease(1.35, 0.95, out) * vec4f(bright * pressed * 0.8, 0.22);
    return mix(halo, vec4f(colour, 1.0) * 0.94, ease(1.0 + pixel, 1.0 - pixel, out));
}

// The ring is a mesh and not a square, so that the pixels inside it cost nothing.
@vertex
fn pulse_vertex(vertex: Vertex, button: Button) -> Painted {
    let age = button.colour.w;
    let angle = TAU * vertex.position.x;
    let band = vertex.position.y;
    let front = button.place.z * 1.2 + scene.screen.y * 1.1 * slowed(age, 1.5);
    let width = scene.screen.y * (0.015 + 0.09 * age);
    let radius = front * (1.0 + 0.008 * sin(angle * 11.0 + age * 9.0)) - width * (1.0 - band);
    let clip = from_pixels(button.place.xy + spin(vec2f(radius, 0.0), angle));
    let glow = band * band * step(band, 0.9) * 0.75 * ease(1.0, 0.0, age);
    return Painted(clip, vec4f(0.9, 0.97, 1.0, 0.5) * glow);
}
