//! What there is for a camera to look at.

use glam::{Vec2, Vec3Swizzles};
use pathema_catalog::Shape;
use pathema_protocol::{Area, Programme};

use crate::framing::Subject;
use crate::lots::Lots;
use crate::name_index::NameIndex;
use crate::view::{Figure, View};

/// The length that an area counts as having when it is a camera's subject, in metres.
const AREA_LENGTH: f32 = 2.0;
/// The least share of the floor that a set's walls and props must span to be shown alone.
const LEAST_MAIN_PART: f32 = 0.4;
/// The metres that are shown round that.
const MAIN_PART_MARGIN: f32 = 0.5;

/// The least and the greatest corner of a rectangle on the ground.
pub(crate) type Bounds = [Vec2; 2];

/// What follows from a programme alone. It is worked out as the stage opens, and never saved.
#[derive(Default)]
pub(crate) struct Setting {
    /// The programme itself.
    pub programme: Programme,
    /// Its town, if there is one.
    pub lots: Option<Lots>,
    /// The part of the set that is worth showing, if that is less than all of it.
    pub main_part: Option<Bounds>,
}

impl Setting {
    /// That of a programme.
    pub fn of(programme: &Programme) -> Self {
        let lots = programme.town.as_ref().map(Lots::of);
        Self { programme: programme.clone(), lots, main_part: main_part(programme) }
    }
}

/// A setting, as it stands at one instant.
pub(crate) struct Subjects<'a> {
    /// The areas, the cameras and the town.
    pub setting: &'a Setting,
    /// The figures and the sites.
    pub view: &'a View,
    /// The figures' names.
    pub index: &'a NameIndex,
    /// The picture's width over its height.
    pub aspect: f32,
}

impl<'a> Subjects<'a> {
    /// The town, if there is one.
    pub fn lots(&self) -> Option<&'a Lots> {
        self.setting.lots.as_ref()
    }

    /// The figure with a name.
    pub fn figure(&self, name: &str) -> Option<&'a Figure> {
        self.view.figures.get(self.index.position(&self.view.figures, name)?)
    }

    /// The figure with a name, or else the middle of the programme's area with it.
    pub fn subject(&self, name: &str) -> Option<Subject> {
        if let Some(figure) = self.figure(name) {
            return Some(subject_of(figure));
        }
        let area = self.setting.programme.areas.iter().find(|area| *area.name == *name)?;
        Some(Subject::place(area.centre(), AREA_LENGTH))
    }

    /// The rectangle of an area, the programme's or a site's.
    pub fn area(&self, name: &str) -> Option<Bounds> {
        self.areas().find(|area| *area.name == *name).map(bounds_of)
    }

    /// The rectangle that holds the whole set.
    pub fn bounds(&self) -> Bounds {
        let town = self.lots().map(|lots| [Vec2::ZERO, lots.extent()]);
        around(self.areas().map(bounds_of).chain(town).flatten()).unwrap_or_default()
    }

    fn areas(&self) -> impl Iterator<Item = &Area> {
        let built = self.view.sites.iter().flat_map(|site| &site.areas);
        self.setting.programme.areas.iter().chain(built)
    }
}

/// A figure, as a camera sees it.
pub(crate) fn subject_of(Figure { pose, role, character, speed, .. }: &Figure) -> Subject {
    Subject {
        at: pose.position,
        heading: pose.heading,
        length: role.look.length,
        speed: *speed,
        is_character: *character,
    }
}

fn bounds_of(area: &Area) -> Bounds {
    [area.from.xz(), area.to.xz()]
}

/// The least rectangle that holds some points.
fn around(points: impl Iterator<Item = Vec2>) -> Option<Bounds> {
    points.map(|at| [at; 2]).reduce(|all, at| [all[0].min(at[0]), all[1].max(at[1])])
}

/// The rectangle of a play's walls and of all but the marks that it places, which leaves out the empty
/// pavement round a building. If that is a small part of the floor, walkers have the run of the rest.
fn main_part(programme: &Programme) -> Option<Bounds> {
    let size = |[least, most]: Bounds| (most - least).element_product();
    let whole = around(programme.areas.iter().flat_map(bounds_of))?;
    let visible =
        programme.cast.iter().filter(|entrance| Shape::of(&entrance.role.look) != Shape::Mark);
    let placed = visible.filter_map(|entrance| Some(entrance.at?.xz()));
    let walls = programme.walls.iter().flat_map(|wall| [wall.from, wall.to]);
    let [least, most] = around(walls.chain(placed))?;
    let is_most_of_it = size([least, most]) > LEAST_MAIN_PART * size(whole);
    is_most_of_it.then_some([least - MAIN_PART_MARGIN, most + MAIN_PART_MARGIN])
}
