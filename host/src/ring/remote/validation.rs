//! Checks what an outside module says, before the others act on it.

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_protocol::{
    Change, Directive, Entrance, Frame, GREATEST_WHOLE, Input, Name, News, Programme, excerpt,
    shortened,
};

use super::Ledger;
use crate::link::{Cause, spell_out};

/// No length is greater, in metres. Beyond it, squares and sums would soon not be numbers.
const FURTHEST: f32 = 1e12;

/// Knows which directives can be carried out.
#[derive(Default)]
pub(crate) struct Validator {
    /// How many objects each verb takes.
    verbs: BTreeMap<Name, usize>,
}

impl Validator {
    pub fn new(programme: &Programme) -> Self {
        Self {
            verbs: programme.verbs.iter().map(|verb| (verb.name.clone(), verb.objects)).collect(),
        }
    }

    /// Spells out a directive, and adds the area if its text leaves that out; or says why it must
    /// fail. `find` gives an entity that is present.
    pub fn directive<'a>(
        &self,
        directive: &mut Directive,
        find: impl Fn(&str) -> Option<&'a Entrance>,
    ) -> Result<(), String> {
        let mut read = spell_out(directive);
        let wanted = |directive: &Directive| self.verbs.get(&directive.verb).copied();
        if read.is_err() || wanted(directive) > Some(directive.objects.len()) {
            let mut whole =
                Directive { text: format!("{} [_]", directive.text), ..directive.clone() };
            if spell_out(&mut whole).is_ok() {
                let area = find(&whole.who).map_or("_", |actor| &actor.area);
                whole.text = format!("{} [{area}]", directive.text.trim_end());
                (*directive, read) = (whole, Ok(()));
            }
        }
        read.map_err(|fault| fault.to_string())?;
        let (who, verb) = (|| excerpt(&directive.who), || excerpt(&directive.verb));
        match (find(&directive.who), wanted(directive)) {
            (None, _) => Err(format!("there is no actor `{}`", who())),
            (Some(it), _) if !it.character => Err(format!("`{}` is a prop, not an actor", who())),
            (_, None) => Err(format!("there is no verb `{}`", verb())),
            (_, Some(wanted)) if wanted != directive.objects.len() => {
                Err(format!("`{}` takes {wanted} objects, not {}", verb(), directive.objects.len()))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a change whose numbers the other modules could not work with.
    pub fn numbers(change: &Change) -> Result<(), Cause> {
        let (is_sound, what) = match change {
            Change::Direct(Directive { id, takes, .. }) => (
                *id.max(takes) <= GREATEST_WHOLE,
                "a directive whose `id` or `takes` needs over 53 bits",
            ),
            Change::Enter(Entrance { at, role, .. }) => {
                let (look, gait) = (&role.look, &role.gait);
                let sizes = [
                    look.length,
                    look.width,
                    look.height,
                    pathema_catalog::Details::of(look).girth,
                    gait.cruise,
                    gait.top,
                ];
                let is_sized = sizes.iter().all(|size| (0.0..FURTHEST).contains(size));
                (
                    is_sized && at.is_none_or(is_place),
                    "an `enter` whose position, size or speed is out of range",
                )
            }
            Change::Build(site) => {
                let mut areas = site.areas.iter();
                let is_sound = areas.all(|area| {
                    is_place(area.from) && is_place(area.to) && area.from.cmple(area.to).all()
                });
                (is_sound, "a `build` with an area whose corners are out of range or out of order")
            }
            _ => return Ok(()),
        };
        is_sound.then_some(()).ok_or_else(|| format!("sent {what}"))
    }
}

/// Refuses a frame with a position that is not a number, and mends what can be mended.
pub(crate) fn check_frame(frame: &mut Frame) -> Result<(), Cause> {
    let poses = frame.poses.iter().flat_map(|pose| {
        let angles = Vec3::new(pose.heading, pose.pitch, pose.roll);
        [("a position", &*pose.who, pose.position), ("an angle", &*pose.who, angles)]
    });
    let moves = frame.news.iter().filter_map(|news| match news {
        News::Moved { who, at } => Some(("a position", &**who, *at)),
        _ => None,
    });
    let sounds = frame.sounds.iter().map(|sound| ("a position", &*sound.sound, sound.at));
    let effects = frame.effects.iter().map(|effect| ("a position", "an effect", effect.at));
    let mut points = poses.chain(moves).chain(sounds).chain(effects);
    if let Some((what, whose, point)) = points.find(|point| !is_place(point.2)) {
        let (whose, point) = (excerpt(whose), shortened(&point.to_string(), 60));
        return Err(format!(
            "sent {what} for `{whose}` that is not a number within 10^12: {point}"
        ));
    }
    frame.effects.iter_mut().for_each(|effect| effect.time = effect.time.min(frame.time));
    Ok(())
}

fn is_place(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(FURTHEST)).all()
}

/// What is plainly wrong with a stage's input, if anything. The mind judges the rest.
pub(super) fn objection(ledger: &Ledger, input: &Input) -> Option<String> {
    let Programme { verbs, town, .. } = &ledger.first;
    let (what, name) = match input {
        Input::Press { sensor } if !ledger.has_sensor(sensor) => ("sensor", sensor),
        Input::Make { verb, .. } if verbs.iter().all(|known| known.name != *verb) => ("verb", verb),
        // Most of a town's people are on no stage.
        Input::Make { who, .. } | Input::Put { who, .. } | Input::Choose { who, .. }
            if town.is_none() && ledger.find(who).is_none() =>
        {
            ("actor", who)
        }
        Input::Locale { locale } if !ledger.first.locales.contains(locale) => ("locale", locale),
        Input::Steer { turn, pan, zoom } => {
            let is_sound = turn.iter().chain(pan).chain([zoom]).all(|number| number.abs() < 1e6);
            return (!is_sound).then(|| "it steers by a million or more".into());
        }
        _ => return None,
    };
    Some(format!("there is no {what} `{}`", excerpt(name)))
}
