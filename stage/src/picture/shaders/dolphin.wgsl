// A dolphin's joints and markings.
//
// Its mesh gives each corner a `spot`: the part, the height round the body from -1 under the belly
// to 1 along the back, how much it follows the jaw, and how much it follows a flipper.

const PART_FIN = 1.0;
const PART_MOUTH = 2.0;
// The corner of the mouth, as z and y.
const HINGE = vec2f(0.382, -0.021);
// Where the left flipper joins the body.
const SHOULDER = vec3f(0.058, -0.046, 0.25);
// The middle of an eye, as z and y.
const EYE = vec2f(0.366, -0.005);
// The z at which the beak leaves the melon.
const BEAK_ROOT = 0.44;

// Lowers the jaw.
fn gaping(facet: Facet, angle: f32) -> Facet {
    let point = HINGE + spin(facet.point.zy - HINGE, -angle);
    let normal = spin(facet.normal.zy, -angle);
    return Facet(vec3f(facet.point.x, point.yx), vec3f(facet.normal.x, normal.yx));
}

// Raises a vector of the left flipper, or folds it back along the body. Past 1, it goes on over the eye.
fn flapped(vector: vec3f, asked: f32) -> vec3f {
    let covering = saturate(asked - 1.0);
    let spread = min(asked, 1.0);
    let swept = spin(vector.xz, min(spread, 0.0) * 0.6 + max(spread, 0.0) * 0.3);
    let raised = vec3f(spin(vec2f(swept.x, vector.y), spread * select(0.5, 0.95, spread > 0.0)), swept.y);
    // Its own axes are outward along it, through its thickness, and forward.
    let own = vec3f(spin(vector.xy, 0.6), vector.z);
    let over = mat3x3f(vec3f(0.15, -0.08, 1.15), vec3f(1.0, 0.0, 0.0), vec3f(0.1, -1.3, 0.0)) * own;
    return mix(raised, over, covering);
}

@vertex
fn dolphin_vertex(vertex: Vertex, figure: Figure) -> Skin {
    let side = vec3f(select(-1.0, 1.0, vertex.position.x > 0.0), 1.0, 1.0);
    let spread = select(figure.limbs.z, figure.limbs.y, side.x > 0.0) * vertex.spot.w;
    var facet = Facet(
        (SHOULDER + flapped(vertex.position * side - SHOULDER, spread)) * side,
        flapped(vertex.normal * side, spread) * side,
    );
    facet.point.z += max(facet.point.z - BEAK_ROOT, 0.0) * (figure.belly.w - 1.0);
    facet = gaping(facet, figure.head.w * 0.6 * vertex.spot.z);
    // The head and the flukes take less of the girth than the trunk does.
    let girth = mix(figure.back.w, 1.0, 0.7 * ease(0.2, 0.5, abs(vertex.position.z)));
    facet.point *= vec3f(girth, girth, 1.0);
    var skin = placed(vertex, figure, bent(figure, facet, vec2f(0.0, 1.0)));
    // The jaw and the flippers have been moved, so their places can say how much it frowns and blushes.
    skin.spot = vec4f(skin.spot.xy, figure.head.x, saturate(figure.limbs.y - 1.0));
    return skin;
}

// A dark cape, paler flanks and a pale belly, at `along` from the nose and `high` round the body.
fn countershaded(in: Skin, along: f32, high: f32) -> vec3f {
    let cape = 0.42 - 0.25 * ease(0.2, 0.5, along) * ease(0.8, 0.55, along);
    let flank = mix(in.colour, in.belly.rgb, 0.3);
    let upper = mix(flank, in.colour, ease(-0.2, 0.25, high - cape));
    let line = -0.02 - 0.4 * ease(0.08, 0.32, along) - 0.9 * ease(0.62, 0.88, along);
    return mix(in.belly.rgb, upper, ease(-0.2, 0.16, high - line));
}

// The same for an hourglass: the cape dips to a point under the fin, between two pale panels.
fn hourglassed(in: Skin, along: f32, high: f32) -> vec3f {
    let front = ease(0.53, 0.5, along);
    let fore = (along - 0.25) / 0.27;
    let aft = (along - 0.76) / 0.24;
    let cape = -0.14 + mix(0.72 * (1.0 - aft * aft), 0.66 * (1.0 - fore * fore), step(along, 0.52));
    let grey = mix(in.colour, in.belly.rgb, 0.62 - 0.5 * ease(0.72, 0.92, along));
    let face = mix(in.belly.rgb, in.flank.rgb, ease(0.08, 0.2, along));
    let chest = 0.36 * ease(0.1, 0.26, along) - 0.3 * ease(0.34, 0.52, along);
    let line = -0.1 - chest - 1.3 * ease(0.5, 0.95, along);
    let side = mix(in.belly.rgb, mix(grey, face, front), ease(-0.12, 0.1, high - line));
    let caped = mix(side, in.colour, max(ease(-0.05, 0.05, high - cape), ease(0.84, 0.93, along)));
    // The beak is dark, and a stripe runs from it to the eye.
    let stripe = abs(in.rest.y - mix(-0.013, EYE.y, ease(0.45, EYE.x, in.rest.z)));
    let masked = ease(0.0042, 0.0012, stripe) * ease(EYE.x - 0.01, EYE.x, in.rest.z);
    let beak = ease(0.068, 0.045, along) * ease(-0.9, -0.3, high);
    return mix(caped, in.colour, max(masked * 0.8, beak));
}

// Paints an eye and its lids, and gives how much of the point is eyeball.
fn with_eye(in: Skin, colour: vec3f) -> vec4f {
    let open = in.belly.w;
    let off = (in.rest.zy - EYE) / (0.0135 * (1.0 + 0.55 * max(open, 0.0)));
    let frown = ease(0.4, 0.9, in.spot.z);
    let almond = 1.0 - off.x * off.x;
    // As the upper lid falls, it meets the lower in a contented curve.
    let lower = -almond * (0.62 + 0.3 * open);
    let upper = almond * mix(0.72 + 0.3 * open, -0.12, saturate(-open));
    // A frown brings the brow down over the front of the eye.
    let brow = off.y + 0.55 * off.x - mix(3.0, 0.3, frown);
    let ball = ease(-0.1, 0.1, min(min(upper - off.y, off.y - lower), -brow));
    let sunken = ease(1.7, 0.7, length(off * vec2f(0.85, 1.2)));
    let furrow = frown * ease(0.4, 0.25, abs(brow - 0.25)) * ease(1.9, 1.5, abs(off.x));
    let socket = mix(mix(colour, in.colour * 0.55, 0.6 * sunken), vec3f(0.02), furrow);
    let white = ease(0.46, 0.58, length(off)) * saturate(open * 1.5 - 0.3 + frown);
    let iris = mix(vec3f(0.02), vec3f(0.16, 0.09, 0.05), ease(0.3, 0.6, length(off)));
    let spark = ease(0.26, 0.14, length(off - vec2f(0.22, 0.26)));
    return vec4f(mix(socket, mix(iris, vec3f(1.0), max(white * 0.85, spark)), ball), ball);
}

@fragment
fn dolphin_fragment(in: Skin) -> @location(0) vec4f {
    let along = 0.5 - in.rest.z;
    let high = in.spot.y;
    var colour = mix(countershaded(in, along, high), hourglassed(in, along, high), in.flank.w);
    let lips = ease(0.07, 0.015, abs(high)) * ease(HINGE.x - 0.008, HINGE.x + 0.004, in.rest.z);
    let blowhole = length(vec2f(in.rest.x * 0.6, in.rest.z - 0.352 - in.rest.x * in.rest.x * 40.0));
    colour *= 1.0 - 0.65 * max(lips, ease(0.006, 0.003, blowhole) * step(0.0, high));
    let eyed = with_eye(in, colour);
    let cheek = ease(0.085, 0.03, distance(in.rest.zy, EYE + vec2f(0.01, -0.012)));
    let blushing = mix(eyed.rgb, vec3f(1.0, 0.45, 0.56), 0.8 * cheek * in.spot.w);
    colour = select(blushing, in.colour * (1.0 - 0.4 * in.spot.w * step(0.2, in.rest.z)), in.spot.x > PART_FIN - 0.5);
    let gloss = select(0.3 + 0.3 * eyed.a, 0.05, in.spot.x > PART_MOUTH - 0.5);
    return sleek(in, colour, gloss, 1.0);
}
