// The rounded plates on which a panel is written.

struct Plate {
    // Its top left corner and its size, in pixels.
    @location(4) place: vec4f,
    @location(5) colour: vec4f,
    // The radius of its corners.
    @location(6) radius: vec4f,
}

struct Rounded {
    @builtin(position) clip: vec4f,
    // From the middle, in pixels.
    @location(0) off: vec2f,
    @location(1) @interpolate(flat, either) colour: vec4f,
    // Half the size, and the radius.
    @location(2) @interpolate(flat, either) shape: vec3f,
}

@vertex
fn plate_vertex(vertex: Vertex, plate: Plate) -> Rounded {
    let half = plate.place.zw / 2.0;
    let off = (vertex.position.xy * 2.0 - 1.0) * half;
    let clip = from_pixels(plate.place.xy + half + off);
    return Rounded(clip, off, plate.colour, vec3f(half, plate.radius.x));
}

@fragment
fn plate_fragment(in: Rounded) -> @location(0) vec4f {
    return in.colour * saturate(0.5 - outside_box(in.off, in.shape.xy, in.shape.z));
}

struct Tapered {
    @builtin(position) clip: vec4f,
    // The pixels from the tail's middle line, and half its width there.
    @location(0) across: vec2f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

// A bubble's tail. Its place is its root and its tip, and its radius is half its width at the root.
@vertex
fn tail_vertex(vertex: Vertex, tail: Plate) -> Tapered {
    let along = tail.place.zw - tail.place.xy;
    let side = vec2f(along.y, -along.x) / max(length(along), 1.0);
    let off = (vertex.position.x * 2.0 - 1.0) * tail.radius.x;
    let clip = from_pixels(tail.place.xy + along * vertex.position.y + side * off);
    return Tapered(clip, vec2f(off, tail.radius.x * (1.0 - vertex.position.y)), tail.colour);
}

@fragment
fn tail_fragment(in: Tapered) -> @location(0) vec4f {
    return in.colour * saturate(in.across.y - abs(in.across.x));
}
