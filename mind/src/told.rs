//! What the body has been told of the characters' feelings.

use std::collections::BTreeMap;

use pathema_protocol::Change;
use smallvec::SmallVec;

use crate::eval::Context;
use crate::state::{Id, Value};

/// Features and mood reach the body in steps of this size, so that slow fading is not sent each cycle.
const STEP: f64 = 0.05;

/// A character's features, and then its mood.
pub(crate) type Steps = SmallVec<[i64; 6]>;

/// By slot, whose they are and what they were.
#[derive(Default)]
pub(crate) struct Told(Vec<Option<(Id, Steps)>>);

impl Told {
    /// From its stored form.
    pub fn of(stored: BTreeMap<Id, Steps>) -> Self {
        let mut told = Self::default();
        stored.into_iter().for_each(|(id, steps)| *told.entry(id) = Some((id, steps)));
        told
    }

    pub fn by_id(&self) -> BTreeMap<Id, Steps> {
        self.0.iter().flatten().cloned().collect()
    }

    fn entry(&mut self, id: Id) -> &mut Option<(Id, Steps)> {
        self.0.resize(self.0.len().max(id.slot() + 1), None);
        &mut self.0[id.slot()]
    }

    pub fn forget(&mut self, id: Id) {
        self.entry(id).take_if(|told| told.0 == id);
    }

    /// A character's feelings, if those are news.
    pub fn update(&mut self, cx: &mut Context<'_>) -> Option<Change> {
        let (names, mut values) = (&cx.persona.features, SmallVec::<[Value; 8]>::new());
        if !names.is_empty() {
            cx.aside(|cx| {
                names.iter().for_each(|&name| values.push(cx.own(name).unwrap_or_default()))
            });
            cx.check_budget();
        }
        let [valence, activity] = cx.mood();
        let levels = values.iter().map(|value| value.float()).chain([valence, activity]);
        let new = Some((cx.id, levels.map(|level| (level / STEP).round() as i64).collect()));
        let told = Some(self.entry(cx.id)).filter(|told| **told != new)?;
        *told = new;
        let mut features = BTreeMap::new();
        for (&name, value) in names.iter().zip(values).filter(|(_, value)| value.is_number()) {
            features.insert(cx.compiled.play.attributes[name as usize].clone(), value.float());
        }
        Some(Change::Feel { who: cx.name().clone(), features, valence, activity })
    }
}
