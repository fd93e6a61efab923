//! Draws users' models. Those at rest are instances of one mesh. Those that move are skinned here, into one mesh for
//! each picture, since a software renderer runs vertex shaders on one core, and slowly.

mod acting;
mod detail;
mod player;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3};
use pathema_protocol::{Fault, Look, Name, Pose, Posture, Way};

use super::batch::{Batches, Instance};
use super::cast::posed;
use super::gpu::{Buffers, Gpu};
use super::mesh::{Picture, Vertex};
use super::scene::Scene;
use super::technique::Technique;
use crate::model::{Alpha, Model, Shape, refusal};
use crate::view::{Figure, View};
use acting::Casting;
use detail::{LEVELS, coarser, level};
use player::Player;

/// The longest side that a texture keeps. With no smaller copies, a larger one would only sparkle.
const LONGEST_SIDE: u32 = 1024;

/// Vertices as the device has them, and their triangles.
type Skinned = (Vec<[f32; Vertex::FLOATS]>, Vec<u32>);

/// One part of a model.
struct Piece {
    alpha: Alpha,
    /// At each level of detail: its shape, and its mesh at rest.
    levels: Vec<(Shape, Buffers)>,
    /// All its copies that move in this picture.
    moving: Skinned,
    uploaded: Option<Buffers>,
}

struct Loaded {
    model: Model,
    player: Player,
    pieces: Vec<Piece>,
    castings: Vec<(Look, Casting)>,
    /// Its copies at rest in this picture, by their level of detail, and by whether a swimmer's spine bends them.
    still: BTreeMap<(usize, bool), Vec<Instance>>,
}

/// Every model that has been read.
#[derive(Default)]
pub(super) struct Models(BTreeMap<PathBuf, Loaded>);

/// A model and its pictures.
pub(super) fn load(path: &Path) -> Result<(Model, Vec<Picture>), Fault> {
    let mut model = Model::load(path)?;
    let decode = |(name, bytes): (String, Vec<u8>)| {
        let image = image::load_from_memory(&bytes)
            .map_err(|why| refusal(path, format!("{name} cannot be read: {why}")))?;
        let size = (image.width().min(LONGEST_SIDE), image.height().min(LONGEST_SIDE));
        let image = if size == (image.width(), image.height()) {
            image
        } else {
            image.thumbnail_exact(size.0, size.1)
        };
        Ok(Picture { size, texels: image.into_rgba8().pixels().map(|it| it.0).collect() })
    };
    let pictures = model.images.drain(..).map(decode).collect::<Result<_, Fault>>()?;
    Ok((model, pictures))
}

/// Adds a shape as some joints and morph targets have it.
fn skin(
    shape: &Shape,
    alpha: Alpha,
    (palette, weights): (&[Affine3A], &[f32]),
    (vertices, indices): &mut Skinned,
) {
    let mut shifts = Vec::new();
    for (morph, moves) in shape.morphs.iter().filter(|it| weights[it.0] != 0.0) {
        shifts.resize(shape.corners.len(), Vec3::ZERO);
        moves.iter().for_each(|&(at, shift)| shifts[at as usize] += shift * weights[*morph]);
    }
    let (first, cutoff) =
        (vertices.len() as u32, if let Alpha::Mask(cutoff) = alpha { cutoff } else { 0.0 });
    indices.extend(shape.indices.iter().map(|it| it + first));
    vertices.extend(shape.corners.iter().enumerate().map(|(at, corner)| {
        let (point, normal) = corner.skinned(palette, shifts.get(at).copied().unwrap_or_default());
        let ([red, green, blue, opacity], spot) = (corner.colour.to_array(), corner.spot);
        [
            point.x, point.y, point.z, normal.x, normal.y, normal.z, red, green, blue, 1.0, spot.x,
            spot.y, opacity, cutoff,
        ]
    }));
}

impl Loaded {
    fn new(gpu: &Gpu, path: &Path) -> Result<Self, Fault> {
        let (mut model, pictures) = load(path)?;
        let pictures = Vec::from_iter(
            pictures.iter().chain([&Picture::white()]).map(|it| gpu.upload_picture(it)),
        );
        let player = Player::new(&model);
        let rest = model.palette(&model.place(model.fit, &player.rest.nodes, |_, it| it));
        let pieces = model.parts.drain(..).map(|part| {
            let coarse = LEVELS.map(|it| coarser(&part.shape, &rest, it.1));
            let levels = [part.shape].into_iter().chain(coarse).map(|shape| {
                let mut still = Skinned::default();
                skin(&shape, part.alpha, (&rest, &player.rest.morphs), &mut still);
                let picture = pictures.get(part.image.unwrap_or(pictures.len() - 1)).cloned();
                (
                    shape,
                    Buffers {
                        picture,
                        ..Buffers::of(&gpu.context, still.0.as_flattened(), &still.1)
                    },
                )
            });
            Piece {
                alpha: part.alpha,
                levels: levels.collect(),
                moving: Skinned::default(),
                uploaded: None,
            }
        });
        let pieces = pieces.collect();
        Ok(Self { model, player, pieces, castings: Vec::new(), still: BTreeMap::new() })
    }

    /// The position of a look's casting.
    fn casting(&mut self, look: &Look) -> usize {
        self.castings
            .iter()
            .position(|it| it.0.details.get("rig") == look.details.get("rig"))
            .unwrap_or_else(|| {
                self.castings
                    .push((look.clone(), Casting::new(&self.model, &mut self.player, look)));
                self.castings.len() - 1
            })
    }
}

impl Models {
    /// Reads a model, unless it has been read.
    pub fn admit(&mut self, gpu: &Gpu, path: &Path) -> Result<(), Fault> {
        if !self.0.contains_key(path) {
            self.0.insert(path.into(), Loaded::new(gpu, path)?);
        }
        Ok(())
    }

    /// Begins a picture with the figures that move. Gives where each has whatever it holds.
    pub fn pose(&mut self, gpu: &Gpu, view: &View, scene: &Scene) -> BTreeMap<Name, Vec3> {
        let mut grips = BTreeMap::new();
        for figure in
            view.figures.iter().filter(|it| it.role.look.file.is_some() && scene.shows(it))
        {
            let Some(loaded) = figure.role.look.file.as_ref().and_then(|it| self.0.get_mut(it))
            else {
                continue;
            };
            let casting = loaded.casting(&figure.role.look);
            let Loaded { model, player, pieces, castings, .. } = loaded;
            let casting = &castings[casting].1;
            if casting.moves(figure) {
                let (places, weights) = casting.pose(
                    model,
                    player,
                    figure,
                    (figure.pose.position - scene.origin, view.time),
                );
                grips.extend(casting.holds.map(|it| {
                    (figure.pose.who.clone(), scene.origin + Vec3::from(places[it].translation))
                }));
                let (palette, level) =
                    (model.palette(&places), detail(gpu, scene, &figure.pose, &figure.role.look));
                for piece in pieces {
                    skin(
                        &piece.levels[level].0,
                        piece.alpha,
                        (&palette, &weights),
                        &mut piece.moving,
                    );
                }
            }
        }
        for loaded in self.0.values_mut() {
            loaded.still.clear();
            for Piece { levels, moving: (vertices, indices), uploaded, .. } in &mut loaded.pieces {
                let upload = || Buffers {
                    picture: levels[0].1.picture.clone(),
                    ..Buffers::of(&gpu.context, vertices.as_flattened(), indices)
                };
                *uploaded = (!indices.is_empty()).then(upload);
                vertices.clear();
                indices.clear();
            }
        }
        grips
    }

    /// Puts a figure in the picture, if it is a model at rest.
    pub fn stand(&mut self, gpu: &Gpu, scene: &Scene, figure: &Figure) {
        let look = &figure.role.look;
        let Some(loaded) =
            look.file.as_ref().and_then(|it| self.0.get_mut(it)).filter(|_| scene.shows(figure))
        else {
            return;
        };
        let casting = loaded.casting(look);
        let casting = &loaded.castings[casting].1;
        if !casting.moves(figure) {
            let bends = figure.character
                && figure.role.gait.way == Way::Swimming
                && casting.facing.is_near_identity();
            let mut copy = posed(
                look,
                &Pose { position: figure.pose.position - scene.origin, ..figure.pose.clone() },
                figure.pose.posture,
            );
            copy[1] = (figure.pose.rotation() * casting.facing).into();
            loaded
                .still
                .entry((detail(gpu, scene, &figure.pose, look), bends))
                .or_default()
                .push(copy);
        }
    }

    /// Puts a piece of scenery in it, with its base at a point.
    pub fn plant(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        path: &Path,
        (base, heading, length): (Vec3, f32, f32),
    ) {
        let Some(loaded) = self.0.get_mut(path).filter(|_| scene.sees(base, 1.5 * length)) else {
            return;
        };
        let centre = base + Vec3::Y * loaded.model.size.y * length / 2.0;
        let copy = super::batch::instance([
            (centre - scene.origin).extend(length),
            glam::Quat::from_rotation_y(heading).into(),
        ]);
        loaded
            .still
            .entry((level(scene.scale(centre) * length * fineness(gpu)), false))
            .or_default()
            .push(copy);
    }

    /// Adds all that is solid, or else all that is blended.
    pub fn add<'a>(&'a self, batches: &mut Batches<'a>, scene: &Scene, blended: bool) {
        let unmoved = posed(&Look::default(), &Pose::default(), Posture::default());
        for loaded in self.0.values() {
            for piece in loaded.pieces.iter().filter(|it| (it.alpha == Alpha::Blend) == blended) {
                let technique =
                    |bends| Technique::model(piece.alpha, bends, scene.daylight.is_some());
                piece
                    .uploaded
                    .iter()
                    .for_each(|mesh| batches.add(technique(false), mesh, [unmoved]));
                for (&(level, bends), copies) in &loaded.still {
                    batches.add(technique(bends), &piece.levels[level].1, copies.iter().copied());
                }
            }
        }
    }
}

fn fineness(gpu: &Gpu) -> f32 {
    gpu.quality.pick(1.0, 2.0, 4.0)
}

/// A face is in its morph targets, which only the model itself has.
fn detail(gpu: &Gpu, scene: &Scene, pose: &Pose, look: &Look) -> usize {
    level(
        scene.scale(pose.position)
            * look.length
            * fineness(gpu)
            * if pose.blends.is_empty() { 1.0 } else { 3.0 },
    )
}
