//! A user's models: their sizes, and the names of their clips, morph targets and bones.

use std::path::Path;

use pathema_catalog::rig::{BONES, CLIPS, ModelInfo, Rig, find_name};
use pathema_protocol::{Look, Name};

use super::Checker;
use super::description::Description;
use crate::source::Span;

/// The most names that are listed.
const LISTED: usize = 30;

fn listing<'a>(what: &str, names: impl Iterator<Item = &'a Name>) -> String {
    let names = Vec::from_iter(names.take(LISTED).map(|it| format!("\"{it}\"")));
    if names.is_empty() {
        format!("it has no {what}")
    } else {
        format!("it has {}", names.join(", "))
    }
}

impl Checker<'_> {
    /// What a model's file holds, if that can be told. One that cannot be drawn can still be rehearsed.
    pub(super) fn model_info(&mut self, path: &Path, span: Span) -> Option<ModelInfo> {
        if !self.staged.models.contains_key(path) {
            let info = self.files.model(path).unwrap_or_else(|why| {
                self.warn(span, why.to_string(), "a run that draws it will stop here");
                None
            });
            self.staged.models.insert(path.into(), info);
        }
        self.staged.models[path].clone()
    }

    /// Gives a model's look its true size, and its rig.
    pub(super) fn model(
        &mut self,
        mut look: Look,
        given: &mut Description<'_>,
        span: Span,
    ) -> Look {
        let info = look.file.clone().and_then(|path| self.model_info(&path, span));
        let mut rig = Rig {
            faces: given.number(self, "faces", 0.0, -360.0..=360.0).to_radians(),
            ..Rig::default()
        };
        for (purpose, _) in CLIPS.into_iter().chain(BONES) {
            let Some((name, span)) = given.text(self, purpose) else { continue };
            let is_bone = BONES.iter().any(|it| it.0 == purpose);
            let names = info.as_ref().map(|it| {
                if is_bone { it.bones.clone() } else { it.clips.keys().cloned().collect() }
            });
            if let Some(names) = names.filter(|it| find_name(&name, it.iter()).is_none()) {
                let what = if is_bone { "bone" } else { "clip" };
                self.error(
                    span,
                    format!("the model has no {what} \"{name}\""),
                    listing(what, names.iter()),
                );
            }
            rig.named.insert(purpose.into(), name.into());
        }
        let [x, y, z] = info.as_ref().map_or([1.0; 3], |it| it.size);
        let height = given.number(self, "height", look.length * y, 0.01..=1000.0);
        if given.has(self, "height") && given.has(self, "length") {
            self.error(
                span,
                "a model keeps its proportions, so it has one size",
                "give `length` or `height`",
            );
        } else if given.has(self, "height") {
            look.length = height / y.max(1e-3);
        }
        let (x, z) = if rig.faces.sin().abs() > 0.7 { (z, x) } else { (x, z) };
        (look.width, look.height) = (look.length * x, height);
        if let Some(info) = info {
            look.details.insert("depth".into(), f64::from(look.length * z).into());
            rig.clips = info.clips;
        }
        rig.on(look)
    }

    /// Warns if none of some models has a clip or a morph target of a name.
    pub(super) fn check_blend(&mut self, name: &str, file: Option<&Path>, span: Span) {
        let models = self.staged.models.iter().filter(|it| file.is_none_or(|file| file == it.0));
        let Some(models) = models.map(|it| it.1.as_ref()).collect::<Option<Vec<_>>>() else {
            return;
        };
        let names = models.iter().flat_map(|it| it.clips.keys().chain(&it.morphs));
        if find_name(name, names.clone()).is_none() {
            let help = if models.is_empty() {
                "give the character `look model(\"file.glb\")`".into()
            } else {
                listing("clips", names)
            };
            self.warn(span, format!("no model here has a clip or a morph target \"{name}\""), help);
        }
    }
}
