// The light of a play on land, and what stands on its ground.
//
// Light is worked out at the corners. These shapes are flat-sided, so little is lost, and a software
// renderer has next to nothing to do at each pixel.

const LAMPLIGHT = vec3f(1.06, 0.96, 0.8);
// The height to which a tall wall is cut down.
const CUT = 0.85;

// The light on a surface when it is in shadow, and what the sun adds when it is not.
struct Light {
    shade: vec3f,
    sun: vec3f,
}

// The light on a surface that faces some way. `indoors` is 1 where lamps light it at night.
fn daylight(normal: vec3f, indoors: f32) -> Light {
    let lamps = scene.night * indoors;
    // A little comes from the camera, so that no side that can be seen is ever murky.
    let seen = 0.84 + 0.11 * normal.y + 0.14 * saturate(-dot(normal, scene.ahead));
    // What is upright takes light from the ground, which is warmer than the sky's.
    let open = seen * mix(vec3f(1.2, 1.1, 0.95), vec3f(1.0), saturate(normal.y));
    let shade = mix(scene.skylight, LAMPLIGHT * 0.8, lamps) * open;
    let sun = mix(scene.sunlight, LAMPLIGHT * 0.24, lamps) * saturate(dot(normal, scene.sun));
    return Light(shade, sun);
}

// How much of what is so many metres ahead is lost in the distance.
fn lost(metres: f32) -> f32 {
    return ease(0.4 * scene.visibility, scene.visibility, metres);
}

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
    // How much of that colour a shadow takes away.
    @location(1) sun: vec3f,
    // Just off the surface, so that it casts no shadow on itself.
    @location(2) point: vec3f,
}

// Lights a corner. `glow` is light of its own, and the share of its colour that this replaces.
fn lit(point: vec3f, normal: vec3f, colour: vec3f, indoors: f32, glow: vec4f) -> Lit {
    let clip = project(point);
    let light = daylight(normal, indoors);
    let far = lost(dot(point - scene.eye, scene.ahead));
    // Less light reaches the foot of anything.
    let dull = colour * (1.0 - glow.a) * mix(0.84, 1.0, saturate(point.y * 2.0 + normal.y));
    let seen = dull * (light.shade + light.sun) + glow.rgb * glow.a;
    let off = normal * 0.0012 * scene.visibility;
    return Lit(clip, mix(seen, scene.horizon, far), dull * light.sun * (1.0 - far), point + off);
}

@fragment
fn lit_fragment(in: Lit) -> @location(0) vec4f {
    return vec4f(in.colour - in.sun * (1.0 - sunlit(in.point)), 1.0);
}

// Turns a vector about y, as a heading does.
fn headed(vector: vec3f, heading: f32) -> vec3f {
    let level = spin(vector.zx, heading);
    return vec3f(level.y, vector.y, level.x);
}

// A rigid thing. `draw_list.rs` has the same fields, with their meanings.
struct Thing {
    // The middle of its base, and its heading.
    @location(4) place: vec4f,
    // Its own colour, and its scale.
    @location(5) colour: vec4f,
    // Whether it is indoors, and whether it is awake.
    @location(6) lamps: vec4f,
}

@vertex
fn thing_vertex(vertex: Vertex, thing: Thing) -> Lit {
    let point = thing.place.xyz + headed(vertex.position * thing.colour.w, thing.place.w);
    let colour = vertex.colour.rgb * mix(thing.colour.rgb, vec3f(1.0), vertex.colour.a);
    let lamp = vec4f(1.0, 0.86, 0.5, vertex.spot.y * thing.lamps.y * ease(0.2, 0.6, scene.night));
    let glow = mix(lamp, vec4f(colour, 1.0), vertex.spot.x);
    return lit(point, headed(vertex.normal, thing.place.w), colour, thing.lamps.x, glow);
}

// A corner's `spot` is the way to the outside of its wall, the height to which it is cut down, and
// the wall's own height. A wall rises when the camera looks at its inside, unless it would hide
// what is in the middle of the picture.
@vertex
fn wall_vertex(vertex: Vertex, thing: Thing) -> Lit {
    var point = thing.place.xyz + vertex.position;
    let middle = scene.eye + scene.ahead * (scene.eye.y - CUT) / max(-scene.ahead.y, 0.05);
    let facing = ease(0.2, 0.3, dot(vertex.spot.xy, normalize(scene.ahead.xz)));
    let risen = facing * ease(0.3, -0.3, dot(vertex.spot.xy, middle.xz - point.xz));
    point.y = min(point.y, thing.place.y + mix(vertex.spot.z, vertex.spot.w, risen));
    let indoors = 1.0 - saturate(dot(vertex.spot.xy, vertex.normal.xz)) * 0.75;
    return lit(point, vertex.normal, vertex.colour.rgb, indoors, vec4f(0.0));
}

@fragment
fn pane_fragment(in: Lit) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0) * 0.4;
}

// A shape from the sea, or a model, that has been put in a play on land.
fn beached(in: Skin, colour: vec3f) -> vec4f {
    let normal = normalize(in.normal);
    let light = daylight(normal, 1.0 - 0.6 * scene.has_sky);
    let drowned = mix(colour, vec3f(0.16, 0.36, 0.44), saturate(-in.point.y * 40.0) * saturate(0.3 - 0.3 * in.point.y));
    let seen = drowned * (light.shade + light.sun * sunlit(in.point + normal * 0.15));
    return vec4f(mix(seen, scene.horizon, lost(1.0 / in.clip.w)), 1.0);
}

@fragment
fn on_land_fragment(in: Skin) -> @location(0) vec4f {
    return beached(in, in.colour);
}

// A mark on the ground. `draw_list.rs` has the same fields, with their meanings.
struct Decal {
    // Its middle, and its heading.
    @location(4) place: vec4f,
    // Half its width and length, its fade, and whether it is a ring.
    @location(5) shape: vec4f,
    @location(6) colour: vec4f,
}

struct Decaled {
    @builtin(position) clip: vec4f,
    // From the middle, in fades.
    @location(0) off: vec2f,
    // Half its width and length in fades, and whether it is a ring.
    @location(1) @interpolate(flat, either) shape: vec3f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn decal_vertex(vertex: Vertex, decal: Decal) -> Decaled {
    let fade = decal.shape.z;
    let off = (vertex.position.xy * 2.0 - 1.0) * (decal.shape.xy + fade);
    let point = decal.place.xyz + headed(vec3f(off.x, 0.012, off.y), decal.place.w);
    let colour = decal.colour * (1.0 - lost(dot(decal.place.xyz - scene.eye, scene.ahead)));
    return Decaled(project(point), off / fade, vec3f(decal.shape.xy / fade, decal.shape.w), colour);
}

@fragment
fn decal_fragment(in: Decaled) -> @location(0) vec4f {
    let beyond = max(abs(in.off) - in.shape.xy, vec2f(0.0));
    let within = saturate(1.0 - dot(beyond, beyond));
    let ring = saturate((0.16 - abs(within - 0.18)) * 20.0);
    return in.colour * mix(within * within, ring, in.shape.z);
}

// The sky's colour in a unit direction.
fn sky(way: vec3f) -> vec3f {
    let height = saturate(way.y * 3.0);
    if scene.has_sky == 0.0 {
        return scene.horizon * mix(vec3f(1.0), vec3f(0.6, 0.78, 1.0), height);
    }
    let zenith = scene.skylight * mix(vec3f(0.55, 0.8, 1.2), vec3f(0.3, 0.36, 0.62), scene.night);
    let round = normalize(scene.sun.xz) * sqrt(1.0 - scene.disc * scene.disc);
    let gap = distance(way, vec3f(round.x, scene.disc, round.y));
    let risen = ease(-0.16, 0.0, scene.disc);
    let warm = mix(vec3f(1.0, 0.56, 0.25), vec3f(1.0, 0.97, 0.85), saturate(scene.disc * 2.5));
    let glow = 0.035 / (0.05 + gap * gap * 1.2) * risen * saturate(way.y * 14.0);
    let air = mix(mix(scene.horizon, zenith, height * (2.0 - height)), warm * 1.15, glow);
    return mix(air, warm * 0.4 + 0.75, ease(0.034, 0.028, gap) * saturate(way.y * 60.0));
}

@fragment
fn sky_fragment(in: Quad) -> @location(0) vec4f {
    let way = sight(in.place);
    var colour = sky(way);
    if scene.has_sky * scene.night > 0.9 {
        let cell = floor(way * 260.0) + 300.0;
        let star = dice(cell.x + 601.0 * cell.z + 7.0 * cell.y);
        colour += step(0.997, star.x) * star.y * saturate(way.y * 5.0) * (scene.night - 0.9) * 9.0;
    }
    return vec4f(colour, 1.0);
}
