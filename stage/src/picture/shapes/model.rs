//! Reads a user's glTF model.

use std::path::Path;

use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::image::Format;
use pathema_protocol::Fault;

use crate::picture::catch_panic::catch_panic;
use crate::picture::mesh::{Mesh, Picture, Vertex};

/// The most nodes that are visited. A file whose nodes form a loop would otherwise never end.
const MOST_NODES: usize = 100_000;

/// The longest side that a texture keeps. With no smaller copies, a larger one would only sparkle.
const LONGEST_SIDE: u32 = 1024;

/// The parts of a model at rest, centred, and scaled so that its longest side is one unit.
pub fn model(path: &Path) -> Result<Vec<Mesh>, Fault> {
    // The reader panics on some kinds of damage.
    let read = catch_panic(|| read(path)).unwrap_or_else(|_| Err("it is damaged".to_owned()));
    read.map_err(|why| Fault::new(format!("cannot use the model {}: {why}", path.display())))
}

/// The same, or why not.
fn read(path: &Path) -> Result<Vec<Mesh>, String> {
    let (document, buffers, images) = gltf::import(path).map_err(|why| why.to_string())?;
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let roots = scene.ok_or("it has no scene")?.nodes();
    let mut waiting: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    let mut parts = Vec::new();
    for _ in 0..MOST_NODES {
        let Some((node, parent)) = waiting.pop() else { return normalised(parts) };
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        waiting.extend(node.children().map(|child| (child, place)));
        let Some(mesh) = node.mesh() else { continue };
        for primitive in mesh.primitives() {
            if primitive.mode() == gltf::mesh::Mode::Triangles {
                parts.push(part(&primitive, place, &buffers, &images)?);
            }
        }
    }
    Err("it has too many nodes, or they form a loop".to_owned())
}

/// One primitive, in its base colours. A vertex's `spot` is its place in the picture.
fn part(
    primitive: &gltf::Primitive<'_>,
    place: Mat4,
    buffers: &[gltf::buffer::Data],
    images: &[gltf::image::Data],
) -> Result<Mesh, String> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data.0[..]));
    let material = primitive.material().pbr_metallic_roughness();
    let base = Vec4::from(material.base_color_factor()).truncate();
    let texture = material.base_color_texture();
    let set = texture.as_ref().map_or(0, |texture| texture.tex_coord());

    let mut normals = reader.read_normals().into_iter().flatten();
    let mut colours = reader.read_colors(0).into_iter().flat_map(|all| all.into_rgb_f32());
    let mut spots = reader.read_tex_coords(set).into_iter().flat_map(|all| all.into_f32());
    let turn = place.inverse().transpose();
    let vertex = |position: [f32; 3]| Vertex {
        position: place.transform_point3(position.into()),
        normal: turn.transform_vector3(normals.next().unwrap_or_default().into()),
        // glTF's colours are linear, and ours are sRGB.
        colour: (base * colours.next().map_or(Vec3::ONE, Vec3::from)).powf(1.0 / 2.2).extend(1.0),
        spot: Vec2::from(spots.next().unwrap_or_default()).extend(0.0).extend(0.0),
    };
    let positions = reader.read_positions().ok_or("a mesh has no positions")?;
    let vertices: Vec<_> = positions.map(vertex).collect();
    let indices: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    if indices.iter().any(|&index| index as usize >= vertices.len()) {
        return Err("a triangle uses a vertex that is not there".to_owned());
    }

    let image = texture.and_then(|texture| images.get(texture.texture().source().index()));
    let picture = image.and_then(picture).unwrap_or_else(Picture::white);
    let mut mesh = Mesh { vertices, indices, picture: Some(picture) };
    if reader.read_normals().is_none() {
        smooth(&mut mesh);
    }
    Ok(mesh)
}

/// Gives each vertex the sum of its triangles' normals.
fn smooth(mesh: &mut Mesh) {
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].position);
        for &index in triangle {
            mesh.vertices[index as usize].normal += (b - a).cross(c - a);
        }
    }
}

/// An image as a picture, unless it is empty or of a kind that glTF's base colours never are.
fn picture(image: &gltf::image::Data) -> Option<Picture> {
    let high = usize::from(cfg!(target_endian = "little"));
    // The bytes in a pixel, and which of them are its red, green and blue.
    let (bytes, channels) = match image.format {
        Format::R8 => (1, [0; 3]),
        Format::R8G8 => (2, [0; 3]),
        Format::R8G8B8 => (3, [0, 1, 2]),
        Format::R8G8B8A8 => (4, [0, 1, 2]),
        Format::R16G16B16 => (6, [high, 2 + high, 4 + high]),
        Format::R16G16B16A16 => (8, [high, 2 + high, 4 + high]),
        _ => return None,
    };
    let (width, height) = (image.width.min(LONGEST_SIDE), image.height.min(LONGEST_SIDE));
    let texel = |index: u32| {
        let x = (index % width) as usize * image.width as usize / width as usize;
        let y = (index / width) as usize * image.height as usize / height as usize;
        let start = (y * image.width as usize + x) * bytes;
        let pixel = image.pixels.get(start..start + bytes)?;
        Some([pixel[channels[0]], pixel[channels[1]], pixel[channels[2]], 255])
    };
    let texels: Vec<_> = (0..width * height).map(texel).collect::<Option<_>>()?;
    (!texels.is_empty()).then_some(Picture { size: (width, height), texels })
}

/// Centres and scales a model's parts.
fn normalised(mut parts: Vec<Mesh>) -> Result<Vec<Mesh>, String> {
    let points = || parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position);
    let least = points().fold(Vec3::INFINITY, Vec3::min);
    let most = points().fold(Vec3::NEG_INFINITY, Vec3::max);
    let longest = (most - least).max_element();
    if !longest.is_normal() || !points().all(Vec3::is_finite) {
        return Err("it has no triangles of any size".to_owned());
    }
    for vertex in parts.iter_mut().flat_map(|part| &mut part.vertices) {
        vertex.position = (vertex.position - (least + most) / 2.0) / longest;
        vertex.normal = vertex.normal.normalize_or(Vec3::Y);
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_missing_model_is_a_fault_that_names_it() {
        let fault = model(Path::new("no/such/whale.glb")).err().unwrap();
        assert!(fault.to_string().contains("no/such/whale.glb"), "{fault}");
    }

    #[test]
    fn a_model_is_centred_and_one_unit_long() {
        let vertices = [vec3(1.0, 2.0, 10.0), vec3(3.0, 2.0, 14.0)].map(Vertex::at).to_vec();
        let parts = normalised(vec![Mesh { vertices, ..Mesh::default() }]).unwrap();
        assert_eq!(parts[0].vertices[1].position, vec3(0.25, 0.0, 0.5));
        assert!(normalised(Vec::new()).is_err());
    }
}
