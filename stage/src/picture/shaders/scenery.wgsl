// Seagrass and schools of fish. Both are ribbons, shaped and shaded at their corners.
//
// A ribbon's `position` is the side, 0 or 1, the share of the way along, and the ribbon's number.

// A tuft or a school.
struct Clump {
    // Its middle, and the size of each blade or fish.
    @location(4) place: vec4f,
    // Its colour, and its seed.
    @location(5) colour: vec4f,
    // The radius of a school, in x.
    @location(6) spread: vec4f,
}

fn painted(colour: vec3f, point: vec3f) -> Painted {
    let clip = project(point);
    return Painted(clip, finish(colour, point, on_screen(clip), 0.0));
}

@vertex
fn grass_vertex(vertex: Vertex, tuft: Clump) -> Painted {
    let random = dice(tuft.colour.w * 16.0 + vertex.position.z);
    let up = vertex.position.y;
    let height = tuft.place.w * (0.55 + 0.6 * random.x);
    let outward = spin(vec2f(1.0, 0.0), TAU * random.y);
    let root = tuft.place.xz + outward * tuft.place.w * 0.16 * random.z;
    // The swell crosses the meadow as a wave, and climbs each blade.
    let swell = sin(swing(5.5) - dot(root, vec2f(0.45, 0.25)) - up * 1.6);
    let flutter = sin(swing(2.9) + TAU * random.w - up * 4.0);
    let lean = outward * (0.3 * random.z + 0.05 * flutter) + vec2f(0.2, 0.1) * (swell + 0.5);
    let width = (0.012 + 0.022 * sqrt(tuft.place.w)) * (0.6 + 2.0 * up - 2.5 * up * up);
    let across = normalize(scene.right.xz) + outward * 0.5;
    let at = root + lean * up * up * height + across * width * (vertex.position.x * 2.0 - 1.0);
    let rise = up * height * (1.0 - 0.4 * dot(lean, lean) * up);
    let point = vec3f(at.x, seabed(root) - 0.05 + rise, at.y);
    let tip = tuft.colour.rgb * (1.05 + 0.4 * random.w + 0.12 * swell) + vec3f(0.16, 0.16, 0.02) * up;
    return painted(mix(tuft.colour.rgb * vec3f(0.35, 0.5, 0.6), tip, up), point);
}

// Moves a point away from something that it is within `room` metres of.
fn shying(point: vec3f, threat: vec3f, room: f32) -> vec3f {
    let away = point - threat;
    let gap = length(away) + 0.01;
    let near = saturate(1.0 - gap / max(room, 0.001));
    return point + away / gap * near * near * room * 0.42;
}

// Where a fish is when the head of its school is at `angle` round their wheel.
fn schooling(school: Clump, random: vec4f, angle: f32) -> vec3f {
    let radius = school.spread.x;
    let own = angle - random.x * (3.0 + 0.9 * sin(swing(41.0) + school.colour.w));
    let drift = swing(67.0) + school.colour.w;
    // The stream is thickest in its middle.
    let thick = sqrt(random.w) * (0.35 + 2.6 * random.x * (1.0 - random.x));
    let off = spin(vec2f(thick, 0.0), TAU * random.y + swing(23.0));
    let wheel = spin(vec2f(0.62 + 0.13 * sin(2.0 * own + drift) + 0.22 * off.x, 0.0), own);
    let height = 0.13 * sin(own + 2.0 * drift) + 0.06 * sin(3.0 * own - drift) + 0.17 * off.y;
    var point = school.place.xyz + vec3f(wheel.x, height, wheel.y) * radius;
    for (var index = 0; index < 4; index++) {
        point = shying(point, scene.swimmers[index].xyz, scene.swimmers[index].w * 2.2);
    }
    // They part for the camera too, or they would hide the actors.
    point = shying(point, scene.eye + scene.ahead * 2.0, 7.0);
    point.y = clamp(point.y, 0.5 + random.z * 0.4 - scene.depth, -0.3 - random.z * 0.4);
    return point;
}

// Each fish is two crossed ribbons, so that it has a body from any side.
@vertex
fn school_vertex(vertex: Vertex, school: Clump) -> Painted {
    let random = dice(school.colour.w * 64.0 + floor(vertex.position.z / 2.0));
    let way = select(-1.0, 1.0, school.colour.w % 2.0 == 0.0);
    let angle = swing(6.0 + school.spread.x * 4.0) * way;
    let centre = schooling(school, random, angle);
    let ahead = normalize(schooling(school, random, angle + 0.12 * way) - centre + 1e-5);
    let left = normalize(cross(vec3f(0.0, 1.0, 0.0), ahead));
    // From nose to tail: the place along the body, and its half height.
    var outline = array(
        vec2f(0.5, 0.01), vec2f(0.3, 0.115), vec2f(0.0, 0.12),
        vec2f(-0.32, 0.02), vec2f(-0.5, 0.12),
    );
    let station = outline[u32(round(vertex.position.y * 4.0))];
    let side = vertex.position.x * 2.0 - 1.0;
    let upright = vertex.position.z % 2.0;
    let tailward = vertex.position.y * vertex.position.y;
    let wag = 0.13 * tailward * sin(swing(0.33) + TAU * random.z + station.x * 4.0);
    let wide = (1.0 - upright) * side * station.y * 0.55 * (1.0 - tailward);
    let high = upright * side * station.y;
    let body = ahead * station.x + left * (wag + wide) + cross(ahead, left) * high;
    let point = centre + body * school.place.w * (0.75 + 0.5 * random.z);
    // A flank flashes as it turns through the light.
    let flash = pow(saturate(abs(dot(left, normalize(vec3f(0.8, 0.0, 0.6)))) + 0.02 * wag), 10.0);
    let shade = mix(0.8, 1.0 - 0.26 * side, upright) * (0.85 + 0.25 * random.y);
    return painted(school.colour.rgb * shade + 0.3 * flash * upright, point);
}
