//! Makes a [`Model`] of a glTF document.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine2, Affine3A, Mat4, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::animation::{Interpolation, Property};
use gltf::buffer::Data;
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::accessor::{numbers, vectors};
use super::{Alpha, Clip, Corner, Local, Model, Moves, Node, Part, Shape, Track, file};

/// The most vertices in a model, counting a mesh each time that it is used.
const MOST_CORNERS: usize = 5_000_000;

struct Reader<'a> {
    path: &'a Path,
    buffers: &'a [Data],
    model: Model,
    /// By the file's number for it, each node's position, and the range of its morph targets.
    nodes: BTreeMap<usize, (usize, std::ops::Range<usize>)>,
    /// Likewise for images.
    images: BTreeMap<usize, usize>,
}

pub(super) fn read(path: &Path) -> Result<Model, String> {
    let (document, buffers) = file::open(path)?;
    let scene =
        document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let mut reader = Reader {
        path,
        buffers: &buffers,
        model: Model::default(),
        nodes: BTreeMap::new(),
        images: BTreeMap::new(),
    };
    let (mut waiting, mut found) =
        (Vec::from_iter(scene.nodes().map(|node| (node, None))), Vec::new());
    while let Some((node, parent)) = waiting.pop() {
        waiting.extend(node.children().map(|child| (child, Some(found.len()))));
        reader.node(&node, parent)?;
        found.push(node);
    }
    found.iter().try_for_each(|node| reader.mesh(node))?;
    document.animations().try_for_each(|it| reader.clip(&it))?;
    fitted(reader.model)
}

impl Reader<'_> {
    fn node(&mut self, node: &gltf::Node<'_>, parent: Option<usize>) -> Result<(), String> {
        let Model { nodes, morphs, .. } = &mut self.model;
        let first = morphs.len();
        if let Some(mesh) = node.mesh() {
            let extras = mesh
                .extras()
                .as_ref()
                .and_then(|it| it.get().parse::<gltf::json::Value>().ok())
                .unwrap_or_default();
            let weights = node.weights().or(mesh.weights()).unwrap_or_default();
            let count = mesh.primitives().map(|it| it.morph_targets().len()).max().unwrap_or(0);
            let name = |at: usize| {
                extras["targetNames"][at].as_str().map_or(format!("target {at}").into(), Into::into)
            };
            morphs.extend((0..count).map(|at| (name(at), weights.get(at).copied().unwrap_or(0.0))));
        }
        if self.nodes.insert(node.index(), (nodes.len(), first..morphs.len())).is_some() {
            return Err("its nodes form a loop".into());
        }
        let (translation, rotation, scale) = node.transform().decomposed();
        let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        let rest = Local { translation: translation.into(), rotation, scale: scale.into() };
        nodes.push(Node { name: node.name().unwrap_or_default().into(), parent, rest });
        Ok(())
    }

    fn mesh(&mut self, node: &gltf::Node<'_>) -> Result<(), String> {
        let Some(mesh) = node.mesh() else { return Ok(()) };
        let (own, morphs) = self.nodes[&node.index()].clone();
        let first = self.model.joints.len() as u32;
        self.model.joints.push((own, Affine3A::IDENTITY));
        if let Some(skin) = node.skin() {
            let binds = skin
                .inverse_bind_matrices()
                .map_or(Ok(Vec::new()), |it| numbers(&it, self.buffers))?;
            let mut binds =
                binds.as_chunks().0.iter().map(|it| Affine3A::from_mat4(Mat4::from_cols_array(it)));
            for joint in skin.joints() {
                let node = self.nodes.get(&joint.index()).ok_or("a joint is not in its scene")?.0;
                self.model.joints.push((node, binds.next().unwrap_or_default()));
            }
        }
        for primitive in mesh.primitives() {
            let (image, alpha, shape) = self.primitive(&primitive, first, morphs.start)?;
            let parts = &mut self.model.parts;
            if parts.iter().map(|it| it.shape.corners.len()).sum::<usize>() + shape.corners.len()
                > MOST_CORNERS
            {
                return Err(format!("it has over {MOST_CORNERS} vertices; decimate it"));
            }
            match parts.iter_mut().find(|it| (it.image, it.alpha) == (image, alpha)) {
                Some(part) => append(&mut part.shape, shape),
                None => parts.push(Part { image, alpha, shape }),
            }
        }
        Ok(())
    }

    /// `joint` is that of its node, after which come those of its skin.
    fn primitive(
        &mut self,
        primitive: &Primitive<'_>,
        joint: u32,
        morph: usize,
    ) -> Result<(Option<usize>, Alpha, Shape), String> {
        let material = primitive.material();
        let (base, texture) =
            match (material.pbr_specular_glossiness(), material.pbr_metallic_roughness()) {
                (Some(glossy), _) => (glossy.diffuse_factor(), glossy.diffuse_texture()),
                (_, metallic) => (metallic.base_color_factor(), metallic.base_color_texture()),
            };
        let transform = texture.as_ref().and_then(|it| it.texture_transform());
        let set = transform
            .as_ref()
            .and_then(|it| it.tex_coord())
            .or(texture.as_ref().map(|it| it.tex_coord()))
            .unwrap_or(0);
        let onto = transform.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(
                it.scale().into(),
                -it.rotation(),
                it.offset().into(),
            )
        });

        let get = |semantic| {
            primitive.get(&semantic).map_or(Ok(Vec::new()), |it| vectors(&it, self.buffers))
        };
        let (normals, colours, spots) =
            (get(Semantic::Normals)?, get(Semantic::Colors(0))?, get(Semantic::TexCoords(set))?);
        let (joints, weights) = (get(Semantic::Joints(0))?, get(Semantic::Weights(0))?);
        let skin = self.model.joints.len() as u32 - joint - 1;
        let corner = |(at, position): (usize, Vec4)| {
            // glTF's colours are linear, and ours are sRGB.
            let colour = Vec4::from(base) * colours.get(at).unwrap_or(&Vec4::ONE);
            let mut own = [(joint, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
            if let Some((joints, weights)) = joints
                .get(at)
                .zip(weights.get(at))
                .filter(|it| skin > 0 && it.1.element_sum() > 0.0)
            {
                own = [0, 1, 2, 3].map(|it| {
                    (
                        joint + 1 + (joints[it] as u32).min(skin - 1),
                        weights[it] / weights.element_sum(),
                    )
                });
                own.sort_by(|one, other| other.1.total_cmp(&one.1));
            }
            Corner {
                position: position.xyz(),
                normal: normals.get(at).map_or(Vec3::ZERO, |it| it.xyz()),
                colour: colour.xyz().powf(1.0 / 2.2).extend(colour.w),
                spot: onto.transform_point2(spots.get(at).unwrap_or(&Vec4::ZERO).xy()),
                joints: own,
            }
        };
        let corners = Vec::from_iter(get(Semantic::Positions)?.into_iter().enumerate().map(corner));
        let mut indices = triangles(primitive, corners.len(), self.buffers)?;
        // Without normals, each triangle is flat, and so has corners of its own.
        let sources = if normals.is_empty() {
            std::mem::take(&mut indices)
        } else {
            (0..corners.len() as u32).collect()
        };
        let mut shape = Shape {
            corners: sources.iter().map(|&it| corners[it as usize]).collect(),
            indices,
            morphs: Vec::new(),
        };
        if normals.is_empty() {
            shape.indices = (0..sources.len() as u32).collect();
            for triangle in shape.corners.as_chunks_mut::<3>().0 {
                let [a, b, c] = triangle.map(|it| it.position);
                triangle
                    .iter_mut()
                    .for_each(|it| it.normal = (b - a).cross(c - a).normalize_or(Vec3::Y));
            }
        }
        for (target, morph) in primitive.morph_targets().zip(morph..) {
            let shifts =
                target.positions().map_or(Ok(Vec::new()), |it| vectors(&it, self.buffers))?;
            let shifts = (0..)
                .zip(&sources)
                .filter_map(|(at, &source)| Some((at, shifts.get(source as usize)?.xyz())));
            shape.morphs.push((morph, shifts.filter(|it| it.1 != Vec3::ZERO).collect()));
        }
        let alpha = match material.alpha_mode() {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => Alpha::Blend,
        };
        Ok((texture.map(|it| self.image(&it.texture().source())).transpose()?, alpha, shape))
    }

    fn image(&mut self, image: &gltf::Image<'_>) -> Result<usize, String> {
        if !self.images.contains_key(&image.index()) {
            self.images.insert(image.index(), self.model.images.len());
            self.model.images.push(file::image(self.path, image, self.buffers)?);
        }
        Ok(self.images[&image.index()])
    }

    fn clip(&mut self, animation: &gltf::Animation<'_>) -> Result<(), String> {
        let mut tracks = Vec::new();
        for channel in animation.channels() {
            let Some((node, morphs)) = self.nodes.get(&channel.target().node().index()).cloned()
            else {
                continue;
            };
            let (sampler, interpolation) = (channel.sampler(), channel.sampler().interpolation());
            let (times, values) = (
                numbers(&sampler.input(), self.buffers)?,
                vectors(&sampler.output(), self.buffers)?,
            );
            let targets = match channel.target().property() {
                Property::Translation => vec![Moves::Translation(node)],
                Property::Rotation => vec![Moves::Rotation(node)],
                Property::Scale => vec![Moves::Scale(node)],
                Property::MorphTargetWeights => morphs.map(Moves::Morph).collect(),
            };
            let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            if values.len() < times.len() * each * targets.len() {
                return Err("a clip has fewer values than times".into());
            }
            for (first, &moves) in targets.iter().enumerate() {
                let values = values.iter().copied().skip(first).step_by(targets.len()).collect();
                tracks.push(Track { moves, interpolation, times: times.clone(), values });
            }
        }
        let length = tracks.iter().filter_map(|it| it.times.last().copied()).fold(0.0, f32::max);
        let name = animation
            .name()
            .filter(|it| !it.is_empty())
            .map_or(format!("clip {}", animation.index()).into(), Into::into);
        self.model.clips.push(Clip { name, length, tracks });
        Ok(())
    }
}

/// Three indices for each triangle. Points and lines have none.
fn triangles(
    primitive: &Primitive<'_>,
    corners: usize,
    buffers: &[Data],
) -> Result<Vec<u32>, String> {
    let all: Vec<u32> = match primitive.indices() {
        Some(indices) => numbers(&indices, buffers)?.into_iter().map(|it| it as u32).collect(),
        None => (0..corners as u32).collect(),
    };
    if all.iter().any(|&index| index as usize >= corners) {
        return Err("a triangle uses a vertex that is not there".into());
    }
    Ok(match primitive.mode() {
        Mode::Triangles => all.as_chunks::<3>().0.concat(),
        Mode::TriangleStrip => {
            let turned = |(odd, &[a, b, c]): (usize, &[u32; 3])| {
                if odd % 2 == 1 { [b, a, c] } else { [a, b, c] }
            };
            all.array_windows().enumerate().flat_map(turned).collect()
        }
        Mode::TriangleFan => {
            all.array_windows().skip(1).flat_map(|&[b, c]| [all[0], b, c]).collect()
        }
        _ => Vec::new(),
    })
}

fn append(shape: &mut Shape, more: Shape) {
    let first = shape.corners.len() as u32;
    shape.corners.extend(more.corners);
    shape.indices.extend(more.indices.into_iter().map(|it| it + first));
    for (morph, shifts) in more.morphs {
        shape
            .morphs
            .push((morph, shifts.into_iter().map(|(at, shift)| (at + first, shift)).collect()));
    }
}

/// Finds a model's size at rest.
fn fitted(model: Model) -> Result<Model, String> {
    let palette = model.palette(&model.place(Affine3A::IDENTITY, &model.rest(), |_, place| place));
    let used = model
        .parts
        .iter()
        .flat_map(|part| part.shape.indices.iter().map(|&it| &part.shape.corners[it as usize]));
    let points = used.map(|it| it.skinned(&palette, Vec3::ZERO).0);
    let (least, most) =
        points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |all, it| (all.0.min(it), all.1.max(it)));
    let longest = (most - least).max_element();
    if !(longest.is_normal() && longest > 0.0) {
        return Err("it has no triangles of any size".into());
    }
    let fit = Affine3A::from_scale(Vec3::splat(longest.recip()))
        * Affine3A::from_translation(-least.midpoint(most));
    Ok(Model { fit, size: (most - least) / longest, ..model })
}
