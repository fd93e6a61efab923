//! The motor skills that the built-in body offers to `perform`.

use pathema_protocol::{Argument, EffectKind, Verb};

/// What a skill's first argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// It has none.
    Nothing,
    /// An entity, an area, or [`AUDIENCE`].
    Target,
    /// A [`Gesture`].
    Gesture,
    /// One of [`EFFECTS`].
    Effect,
    /// A clip of the actor's model.
    Clip,
    /// A sound of the play's.
    Sound,
    /// A camera of the play's.
    Camera,
    /// A colour, as `"#rrggbb"`.
    Colour,
}

/// The target that stands for where the camera is.
pub const AUDIENCE: &str = "audience";

/// How a skill is called, and how it ends.
pub struct SkillRow {
    /// Its argument.
    pub takes: Takes,
    /// The names of its options.
    pub options: &'static [&'static str],
    /// When it is over.
    pub ends: Ends,
    /// Whether it leaves the actor with its target.
    joins: bool,
}

/// When a skill is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ends {
    /// When it has done what it is for.
    OnArrival,
    /// When its time is up, since it has no end of its own.
    OnTime,
}

const JOINS: bool = true;

type Options = &'static [&'static str];

const fn travel(takes: Takes, options: Options, ends: Ends, joins: bool) -> SkillRow {
    SkillRow { takes, options, ends, joins }
}

const fn signal(takes: Takes, options: Options) -> SkillRow {
    travel(takes, options, Ends::OnArrival, !JOINS)
}

table! {
    /// The skills that steer an actor. Each locomotion plays them in its own way.
    Travel: SkillRow {
        Approach, "approach", "Goes to a target, or into an area, and ends on arriving.",
            travel(Takes::Target, &["speed", "near", "lasts"], Ends::OnArrival, JOINS);
        Chase, "chase", "Heads a target off, and ends with its nose `near`.",
            travel(Takes::Target, &["speed", "near", "lasts"], Ends::OnArrival, JOINS);
        Follow, "follow", "Keeps `near` behind a target.",
            travel(Takes::Target, &["speed", "near", "lasts"], Ends::OnTime, JOINS);
        Escort, "escort", "Keeps beside a target.",
            travel(Takes::Target, &["speed", "near", "lasts"], Ends::OnTime, JOINS);
        Flee, "flee", "Goes away from a target.",
            travel(Takes::Target, &["speed", "lasts"], Ends::OnTime, !JOINS);
        Orbit, "orbit", "Circles a target.",
            travel(Takes::Target, &["speed", "radius", "lasts"], Ends::OnTime, JOINS);
        Face, "face", "Turns to a target, or `angle` aside. A swimmer may rear or sink, by `pitch`.",
            travel(Takes::Target, &["speed", "angle", "pitch", "lasts"], Ends::OnTime, !JOINS);
        Hide, "hide", "Gets the nearest prop between itself and a target.",
            travel(Takes::Target, &["speed", "lasts"], Ends::OnTime, !JOINS);
        Wander, "wander", "Roams its area.",
            travel(Takes::Nothing, &["speed", "lasts"], Ends::OnTime, !JOINS);
        Flock, "flock", "Sweeps about its area together with all who do the same.",
            travel(Takes::Nothing, &["spread", "lasts"], Ends::OnTime, !JOINS);
        Perch, "perch", "Lands on a prop, or in an area, and stays until it next sets out.",
            travel(Takes::Target, &["speed", "lasts"], Ends::OnArrival, JOINS);
        Hold, "hold", "Stays where it is.",
            travel(Takes::Nothing, &["lasts"], Ends::OnTime, !JOINS);
        Surface, "surface", "Rises until its back breaks the surface.",
            travel(Takes::Nothing, &["speed", "lasts"], Ends::OnArrival, !JOINS);
        Dive, "dive", "Goes down to a `depth`.",
            travel(Takes::Nothing, &["speed", "depth", "lasts"], Ends::OnArrival, !JOINS);
        Leap, "leap", "Takes a run-up and jumps out of the water.",
            travel(Takes::Nothing, &["height", "turns"], Ends::OnArrival, !JOINS);
        Loop, "loop", "Loops the loop once.",
            travel(Takes::Nothing, &["speed", "radius"], Ends::OnArrival, !JOINS);
        Spin, "spin", "Rolls; negative `turns` go the other way.",
            travel(Takes::Nothing, &["speed", "turns", "lasts"], Ends::OnArrival, !JOINS);
        Sit, "sit", "Goes to a seat, and sits on it.",
            travel(Takes::Target, &["speed"], Ends::OnArrival, JOINS);
        Queue, "queue", "Joins the queue for a target, and moves up with it.",
            travel(Takes::Target, &["speed"], Ends::OnArrival, JOINS);
        Attend, "attend", "Goes and stands at a target, facing it.",
            travel(Takes::Target, &["speed"], Ends::OnArrival, JOINS);
        Talk, "talk", "Stands `near` someone, and talks.",
            travel(Takes::Target, &["speed", "near", "lasts"], Ends::OnArrival, JOINS);
        Carry, "carry", "Takes a prop along.",
            travel(Takes::Target, &["speed"], Ends::OnArrival, JOINS);
    }
}

table! {
    /// The skills that leave an actor where it is, and are the same for all.
    Signal: SkillRow {
        Gesture, "gesture", "Plays a gesture, such as `nod` or `wave`.",
            signal(Takes::Gesture, &["strength", "lasts"]);
        Clip, "clip", "Plays a clip of the actor's model: once, or again for `lasts`.",
            signal(Takes::Clip, &["strength", "lasts"]);
        Emit, "emit", "Leaves an effect, such as `bubbles`.",
            signal(Takes::Effect, &["strength", "lasts"]);
        Sound, "sound", "Starts one of the play's sounds, and does not wait for it.",
            signal(Takes::Sound, &["strength"]);
        Sonar, "sonar", "Clicks, faster as the target nears.", signal(Takes::Target, &["lasts"]);
        Cut, "cut", "Cuts to one of the play's cameras.", signal(Takes::Camera, &["lasts"]);
        Focus, "focus", "Takes a target into the picture too.", signal(Takes::Target, &["lasts"]);
        CloseUp, "close_up", "Shows a target alone, and close.", signal(Takes::Target, &["lasts"]);
        Light, "light", "Tints the scene with a colour.", signal(Takes::Colour, &["lasts"]);
    }
}

table! {
    /// What `gesture` can do, each with the seconds that it lasts by itself.
    Gesture: f32 {
        Nod, "nod", "Nods.", 1.2;
        Shake, "shake", "Shakes the head.", 1.2;
        Scan, "scan", "Looks about.", 1.8;
        Gape, "gape", "Opens the mouth.", 1.2;
        Bite, "bite", "Snaps once.", 0.4;
        JawClap, "jaw_clap", "Snaps the jaws, again and again.", 1.2;
        SPosture, "s_posture", "Threatens, with the head up and the back humped.", 1.8;
        TailSlap, "tail_slap", "Strikes with the tail.", 1.8;
        Wave, "wave", "Waves one flipper or arm.", 1.8;
        Flap, "flap", "Flaps both.", 1.8;
        Rub, "rub", "Rubs a partner.", 1.8;
        Sway, "sway", "Sways from side to side.", 1.8;
        BellyUp, "belly_up", "Rolls over.", 1.8;
        Gaze, "gaze", "Gazes, with soft eyes.", 1.8;
        Stare, "stare", "Stares.", 1.8;
        Cower, "cower", "Cowers.", 1.8;
        Tremble, "tremble", "Trembles.", 1.8;
        Clap, "clap", "Claps the hands.", 1.8;
        Cheer, "cheer", "Cheers, with the arms up.", 1.8;
        Drink, "drink", "Lifts a glass.", 3.0;
        Eat, "eat", "Eats.", 3.0;
        Read, "read", "Reads.", 3.0;
        Deal, "deal", "Deals cards.", 1.8;
        Dance, "dance", "Dances on the spot.", 3.0;
        Shrug, "shrug", "Shrugs.", 1.2;
        Point, "point", "Points.", 1.8;
        HideFace, "hide_face", "Covers the eyes, as one who is bashful does.", 1.8;
        Slump, "slump", "Slumps.", 1.8;
    }
}

/// What `emit` can leave in the water.
pub const EFFECTS: [(&str, EffectKind); 7] = [
    ("bubbles", EffectKind::Bubbles),
    ("burst", EffectKind::Burst),
    ("ring", EffectKind::Ring),
    ("heart", EffectKind::Heart),
    ("silt", EffectKind::Silt),
    ("spout", EffectKind::Spout),
    ("splash", EffectKind::Splash),
];

impl Travel {
    /// Whether it leaves the actor with its target.
    pub fn joins(self) -> bool {
        self.row().joins
    }

    /// Whether it goes on until its time is up.
    pub fn is_sustained(self) -> bool {
        self.row().ends == Ends::OnTime
    }
}

/// The name of every skill.
pub fn names() -> impl Iterator<Item = &'static str> {
    Travel::NAMES.iter().chain(Signal::NAMES).copied()
}

/// The row and the description of the skill that has a name.
pub fn find(name: &str) -> Option<(&'static SkillRow, &'static str)> {
    let travel = Travel::named(name).map(|skill| (skill.row(), skill.help()));
    travel.or_else(|| Signal::named(name).map(|skill| (skill.row(), skill.help())))
}

/// What an action's `perform` lines leave the actor at, if they go anywhere.
pub fn destination(verb: &Verb) -> Option<&Argument> {
    let joins = |name: &str| Travel::named(name).is_some_and(|skill| skill.row().joins);
    verb.perform.iter().flatten().rfind(|skill| joins(&skill.name))?.objects.first()
}
