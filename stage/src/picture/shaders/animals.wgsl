// The bird and the quadruped. `animals.rs` says what a corner's `spot` is. A figure's `flank` is how
// far it is aloft, and how far it is seated.

// Turns a point up and then to the left about a pivot, as a head or a tail turns.
fn hinged(facet: Facet, pivot: vec3f, angles: vec2f) -> Facet {
    return Facet(pivot + inclined(facet.point - pivot, angles), inclined(facet.normal, angles));
}

fn coated(vertex: Vertex, figure: Figure, facet: Facet) -> Skin {
    var skin = placed(vertex, figure, facet);
    skin.colour = mix(skin.colour, figure.belly.rgb, vertex.spot.w);
    return skin;
}

// How far ahead of its hip a foot is, from -1 to 1, and how far it is lifted. While it is down it
// goes back at a steady rate.
fn footfall(phase: f32) -> vec2f {
    let round = fract(phase) * 2.0;
    if round < 1.0 {
        return vec2f(1.0 - 2.0 * round, 0.0);
    }
    return vec2f(2.0 * ease(1.0, 2.0, round) - 1.0, sin((round - 1.0) * TAU / 2.0));
}

@vertex
fn quadruped_vertex(vertex: Vertex, figure: Figure) -> Skin {
    var facet = Facet(vertex.position * vec3f(figure.back.w, 1.0, 1.0), vertex.normal);
    let part = vertex.spot.x;
    let size = figure.swim.y;
    let running = ease(1.2, 1.9, size);
    let phase = figure.swim.x;
    var carried = 1.0;
    if part == 1.0 {
        facet.point.z += max(facet.point.z - 0.37, 0.0) * (figure.belly.w - 1.0);
    }
    if part < 1.5 {
        let neck = max(ease(0.16, 0.3, vertex.position.z), part);
        let nod = 1.5 * figure.head.y - 0.3 * running + 0.4 * min(figure.swim.w, 0.0);
        facet = hinged(facet, vec3f(0.0, 0.07, 0.19), vec2f(figure.head.z, nod) * neck);
    } else if part == 2.0 {
        let out = ease(-0.12, -0.45, vertex.position.z);
        let wag = 0.22 * sin(swing(2.6) + 4.0 * vertex.position.z) - 0.5 * figure.swim.z;
        let droop = 0.4 - 0.35 * running - 0.9 * clamp(figure.limbs.w, -0.5, 1.0);
        facet = hinged(facet, vec3f(0.0, 0.06, -0.18), vec2f(wag, droop) * (0.5 + 0.5 * out));
    } else {
        // Diagonal legs go together in a trot, and those of one end in a gallop.
        let trot = 0.25 * vertex.spot.y * vertex.spot.z;
        let gallop = 0.25 * vertex.spot.y + 0.06 * vertex.spot.z;
        let foot = footfall(phase + mix(trot, gallop, running));
        let down = saturate((0.02 - vertex.position.y) / 0.28);
        facet.point.z += foot.x * min(0.175 * size, 0.19) * down;
        facet.point.y += (foot.y * 0.05 * min(size, 1.5) + 0.02 * foot.x * foot.x * running) * down * down;
        facet.point.z -= foot.y * 0.035 * size * sin(down * TAU / 2.0) * -vertex.spot.y;
        carried = 1.0 - down;
    }
    let crouch = 0.13 * min(figure.swim.w, 0.0) - 0.2 * figure.flank.y * ease(0.25, -0.15, facet.point.z);
    let bound = running * (0.02 + 0.12 * facet.point.z) * sin(TAU * phase);
    facet.point.y += (crouch + bound + 0.005 * size * sin(2.0 * TAU * phase)) * carried;
    facet.point.x += 0.6 * figure.swim.z * facet.point.z * facet.point.z;
    return coated(vertex, figure, facet);
}

@vertex
fn bird_vertex(vertex: Vertex, figure: Figure) -> Skin {
    var facet = Facet(vertex.position, vertex.normal);
    let part = vertex.spot.x;
    let aloft = figure.flank.x;
    let side = vertex.spot.z;
    if part == 1.0 {
        facet.point.z += max(facet.point.z - 0.39, 0.0) * (figure.belly.w - 1.0);
        facet = hinged(facet, vec3f(0.0, 0.08, 0.24), vec2f(figure.head.z * 2.0, figure.head.y * 2.0));
    } else if part == 2.0 {
        facet.point.x *= mix(0.5, 1.0, aloft);
    } else if part == 3.0 && vertex.spot.y == 1.0 {
        let down = saturate((-0.08 - facet.point.y) / 0.15);
        let step = footfall(figure.swim.x + 0.25 * side).x * 0.08 * min(figure.swim.y, 1.0);
        facet.point += down * mix(vec3f(0.0, 0.0, step), vec3f(0.0, 0.15, -0.12), aloft);
    } else if part == 3.0 {
        let out = abs(facet.point.x);
        let beat = figure.swim.y * 0.8 * sin(TAU * figure.swim.x - 1.1 * out) + 0.16 - 0.12 * out;
        let spread = spin(facet.point.xy - vec2f(0.0, 0.05), side * beat) + vec2f(0.0, 0.05);
        let folded = vec3f(
            side * (0.1 - 0.06 * out + facet.point.y - 0.04),
            0.02 + 0.4 * (facet.point.z - 0.05) * (1.0 - out),
            0.16 - 0.52 * out,
        );
        // A gesture opens the wings of one that stands.
        let open = max(aloft, saturate(figure.limbs.y - 0.2));
        facet.point = mix(folded, vec3f(spread, facet.point.z), open);
        facet.normal = mix(vec3f(side, 0.4, 0.0), vec3f(spin(facet.normal.xy, side * beat), facet.normal.z), open);
    }
    if part < 1.5 {
        facet.point.x *= figure.back.w;
    }
    if part != 3.0 || vertex.spot.y == 0.0 {
        facet = hinged(facet, vec3f(0.0, -0.05, 0.03), vec2f(0.0, 0.4 * (1.0 - aloft)));
    }
    return coated(vertex, figure, facet);
}

@fragment
fn coat_fragment(in: Skin) -> @location(0) vec4f {
    return matt(in, in.colour);
}
