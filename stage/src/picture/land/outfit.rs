//! How a person is dressed and built: as the play says, and otherwise by their name.

use glam::{Vec3, vec4};
use pathema_catalog::joints::person::{
    CHEST, EYES, JAW, LEAN, LEFT_ARM, LEFT_ELBOW, LIE, NOD, RIGHT_ARM, RIGHT_ELBOW, SHOULDERS, SIT,
    STRIDE, SWING, TURN,
};
use pathema_catalog::{Details, Shape};
use pathema_protocol::{Colour, Look, Pose};

use super::name_hash::NameHash;
use super::person::{Build, Detail, Hair};
use crate::picture::batch::{Instance, instance};

/// The height of the mesh, in metres.
const USUAL_HEIGHT: f32 = 1.72;

const SHIRTS: [u32; 14] = [
    0xe0524a, 0xf08c3c, 0xf2c94c, 0x6fb85a, 0x2fa79a, 0x4aa3e0, 0x3b62c4, 0x9168cf, 0xe878a8,
    0xf3f0e8, 0xa9d6e8, 0xc9dc7a, 0xf2b8a0, 0x8794a6,
];
const LEGS: [u32; 8] =
    [0x2f4468, 0x41608f, 0x30323a, 0x5c6068, 0xb59f78, 0x6b4c38, 0x4d5e44, 0xd8d2c2];
const SKINS: [u32; 6] = [0xf8d5bb, 0xefc09c, 0xdba578, 0xbb8156, 0x92603e, 0x6b452e];
const HAIRS: [u32; 8] =
    [0x1f1a19, 0x2b211c, 0x43291b, 0x64401f, 0x64401f, 0xa3502a, 0xd9b565, 0xbdbab4];

/// A person's appearance.
pub(super) struct Outfit {
    /// The colours of the shirt, the legs, the skin and the hair, as on the web.
    colours: [u32; 4],
    /// How the hair is worn.
    hair: Hair,
    /// Whether the figure is a woman's or a girl's.
    is_female: bool,
    /// Whether there is a skirt.
    has_skirt: bool,
    /// Whether the forearms are bare, and the shins.
    bare: [bool; 2],
    /// How stout, as a multiple of the usual.
    girth: f32,
    /// How tall, in metres.
    pub height: f32,
}

impl Outfit {
    /// The appearance of someone with this name and look.
    pub fn of(name: &str, look: &Look) -> Self {
        let mut hash = NameHash::of(name);
        let Details { costume, girth, .. } = Details::of(look);
        let costume = costume.unwrap_or_default();
        let height = if Shape::of(look) == Shape::Person { look.height } else { USUAL_HEIGHT };
        let is_child = height < 1.45;
        let hex = |[red, green, blue]: Colour| u32::from_be_bytes([0, red, green, blue]);
        let shirt = costume.shirt.or((look.colour != Look::COLOUR).then_some(look.colour));
        // The last colour of hair is grey.
        let hairs = &HAIRS[..HAIRS.len() - usize::from(is_child)];
        let choices = [
            (shirt, &SHIRTS[..]),
            (costume.legs, &LEGS),
            (costume.skin, &SKINS),
            (costume.hair, hairs),
        ];
        let colours = choices.map(|(given, usual)| given.map_or(hash.pick(usual), hex));
        let is_female = costume.female.unwrap_or(hash.chance(0.5));
        let hair = hash.pick(match (is_female, is_child) {
            (true, _) => &[Hair::Long, Hair::Long, Hair::Bun][..],
            (false, false) => &[Hair::Short, Hair::Short, Hair::Short, Hair::Bearded],
            (false, true) => &[Hair::Short],
        });
        let has_skirt = hash.chance(0.5) && is_female;
        let bare = [hash.chance(0.5), hash.chance(if is_child { 0.6 } else { 0.1 }) || has_skirt];
        let girth = hash.between(0.92, 1.18) * girth.clamp(0.5, 2.0);
        // A cast shares one look, and would otherwise all be of a height.
        let height = height * hash.between(0.96, 1.04) * if is_female { 0.98 } else { 1.02 };
        Self { colours, hair, is_female, has_skirt, bare, girth, height }
    }

    /// The mesh that suits it when a metre covers so many pixels.
    pub fn build(&self, scale: f32) -> Build {
        match scale * self.height {
            64.0.. => Build { detail: Detail::Near, hair: self.hair, has_skirt: self.has_skirt },
            13.0.. => {
                let hair = if self.hair == Hair::Long { Hair::Long } else { Hair::Short };
                Build { detail: Detail::Middle, hair, has_skirt: self.has_skirt }
            }
            _ => Build { detail: Detail::Far, hair: Hair::Short, has_skirt: false },
        }
    }

    /// In a pose with its feet at a point, as `Person` in `person.wgsl`.
    pub fn posed(&self, pose: &Pose, feet: Vec3) -> Instance {
        let (joints, flag) = (pose.posture, f32::from);
        instance([
            feet.extend(pose.heading),
            vec4(joints[STRIDE], joints[SWING], joints[SIT], joints[LIE]),
            vec4(joints[CHEST], joints[LEAN], joints[NOD], joints[TURN]),
            vec4(joints[LEFT_ARM], joints[RIGHT_ARM], joints[LEFT_ELBOW], joints[RIGHT_ELBOW]),
            vec4(joints[SHOULDERS], joints[JAW], joints[EYES], 0.0),
            // An `f32` holds 24 bits exactly.
            self.colours.map(|colour| colour as f32).into(),
            vec4(self.height / USUAL_HEIGHT, self.girth, flag(self.is_female), 0.0),
            vec4(flag(self.bare[0]), flag(self.bare[1]), 0.0, 0.0),
        ])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use pathema_catalog::Costume;

    use super::super::person::person;
    use super::*;

    fn cast(costume: Costume) -> impl Iterator<Item = Outfit> {
        let look = Shape::Person.look();
        let look = Details { costume: Some(costume), ..Details::of(&look) }.on(look);
        (1..=100).map(move |number| Outfit::of(&format!("guest_{number}"), &look))
    }

    #[test]
    fn a_cast_is_varied_but_for_what_its_costume_says() {
        let waiters = Costume { shirt: Some([1, 2, 3]), female: Some(false), ..Costume::default() };
        assert!(cast(waiters).all(|outfit| outfit.colours[0] == 0x010203 && !outfit.has_skirt));
        let kinds = |costume| BTreeSet::from_iter(cast(costume).map(|outfit| outfit.colours)).len();
        assert!(kinds(waiters) > 60 && kinds(Costume::default()) > 90);
    }

    #[test]
    fn someone_in_a_crowd_has_about_a_hundred_triangles_and_fewer_far_away() {
        let most = |scale| {
            cast(Costume::default())
                .map(|outfit| person(outfit.build(scale)).indices.len() / 3)
                .max()
        };
        assert!(most(20.0) <= Some(110), "{:?}", most(20.0));
        assert!(most(5.0) <= Some(32), "{:?}", most(5.0));
    }
}
