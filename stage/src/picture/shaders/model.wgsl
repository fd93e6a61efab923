// A user's model. A corner's `spot` is its place in the picture, its opacity, and the opacity under
// which it is cut away.

@vertex
fn model_vertex(vertex: Vertex, figure: Figure) -> Skin {
    let facet = Facet(vertex.position, vertex.normal);
    return placed(vertex, figure, bent(figure, facet, vec2f(0.0, 1.0)));
}

// Its colour and its opacity, lit on whichever side is seen.
fn model_colour(skin: Skin, is_on_land: bool) -> vec4f {
    var in = skin;
    let flat = cross(dpdx(in.point), dpdy(in.point));
    in.normal *= select(-1.0, 1.0, dot(flat, in.normal) * dot(flat, scene.eye - in.point) >= 0.0);
    let texel = textureSampleLevel(picture, tiled, in.spot.xy, 0.0);
    let opacity = texel.a * in.spot.z;
    if is_on_land {
        return vec4f(beached(in, in.colour * texel.rgb).rgb, opacity);
    }
    return vec4f(matt(in, in.colour * texel.rgb * 0.9).rgb, opacity);
}

fn cut_out(in: Skin, colour: vec4f) -> vec4f {
    if colour.a < in.spot.w {
        discard;
    }
    return vec4f(colour.rgb, 1.0);
}

fn premultiplied(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb * colour.a, colour.a);
}

@fragment
fn solid_fragment(in: Skin) -> @location(0) vec4f {
    return vec4f(model_colour(in, false).rgb, 1.0);
}

@fragment
fn solid_on_land_fragment(in: Skin) -> @location(0) vec4f {
    return vec4f(model_colour(in, true).rgb, 1.0);
}

@fragment
fn masked_fragment(in: Skin) -> @location(0) vec4f {
    return cut_out(in, model_colour(in, false));
}

@fragment
fn masked_on_land_fragment(in: Skin) -> @location(0) vec4f {
    return cut_out(in, model_colour(in, true));
}

@fragment
fn sheer_fragment(in: Skin) -> @location(0) vec4f {
    return premultiplied(model_colour(in, false));
}

@fragment
fn sheer_on_land_fragment(in: Skin) -> @location(0) vec4f {
    return premultiplied(model_colour(in, true));
}
