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
