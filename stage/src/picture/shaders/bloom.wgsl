// The glow about bright things: picked out at a quarter of the size, blurred, and laid back on.

fn texel() -> vec2f {
    return 1.0 / vec2f(textureDimensions(picture));
}

@fragment
fn glare_fragment(in: Quad) -> @location(0) vec4f {
    var total = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let off = vec2f(f32(tap % 2), f32(tap / 2)) * 2.0 - 1.0;
        let colour = textureSampleLevel(picture, edged, in.place + off * texel(), 0.0).rgb;
        total += colour * ease(0.62, 1.0, dot(colour, vec3f(0.35, 0.45, 0.2)));
    }
    return vec4f(total / 4.0, 1.0);
}

// A blur along one axis. Its reach is a share of the picture, so it looks alike at every size.
fn blurred(place: vec2f, axis: vec2f) -> vec4f {
    let stride = axis * vec2f(scene.screen.y * scene.screen.z, 1.0) * 0.006;
    var total = vec4f(0.0);
    for (var tap = -8.0; tap <= 8.0; tap += 1.0) {
        let colour = textureSampleLevel(picture, edged, place + stride * tap, 0.0).rgb;
        total += vec4f(colour, 1.0) * exp(-tap * tap / 26.0);
    }
    return total / total.a;
}

@fragment
fn across_fragment(in: Quad) -> @location(0) vec4f {
    return blurred(in.place, vec2f(1.0, 0.0));
}

@fragment
fn down_fragment(in: Quad) -> @location(0) vec4f {
    return blurred(in.place, vec2f(0.0, 1.0));
}

@fragment
fn copy_fragment(in: Quad) -> @location(0) vec4f {
    return vec4f(textureSampleLevel(picture, edged, in.place, 0.0).rgb, 1.0);
}

@fragment
fn glow_fragment(in: Quad) -> @location(0) vec4f {
    let glow = textureSampleLevel(picture, edged, in.place, 0.0).rgb * 0.3;
    // It covers a little of what is under it, so that white keeps its detail.
    return vec4f(glow, glow.g * 0.85);
}
