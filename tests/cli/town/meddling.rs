//! Whatever the outside does to a town, the body is told a story that holds together, and a snapshot
//! loses nothing.

use pathema_mind::Play;
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Change, Datum, Dice, Input, Module, Name, News, Report, Script};
use std::collections::BTreeMap;

const PLAY: &str = concat!(
    include_str!("../../plays/conformance/towns.play"),
    "
    area CRYPT { dormant }
    character Ghost is tenant in CRYPT
    action drop takes 1s { spawn crumb in self }
    action grab(?it:prop) takes 1s { put ?it in self }
    action vanish takes 1s { remove self }
    kind busy {
      goal fuss {
        do grab(?it) when sees ?it:prop and chance 30%
        do smash(?it) when sees ?it:prop and chance 10%
        do quarrel when chance 30%
        do vanish when partner != none and chance 2%
        do drop
      }
    }"
);
const THINGS: [&str; 6] = ["resident_1", "resident_2", "vase", "cot", "parlour", "cell"];
const OTHERS: [&str; 4] = ["Caller", "Ghost", "SQUARE", "CRYPT"];

fn minds(seed: u64) -> impl Fn() -> MindModule {
    let text = PLAY
        .replace("kind tenant is character", "kind tenant is character, busy")
        .replace("{ look plant }", "{ look plant  has flowers = 3 }");
    let play = Play::from_text(&text).unwrap();
    move || MindModule::new(&play, seed, 0, true)
}

fn input(dice: &mut Dice) -> Input {
    let mut pick = |count: usize| (dice.unit() * count as f64) as usize;
    let sort = pick(4);
    let mut name = || -> Name {
        match pick(4) {
            0 => OTHERS[pick(OTHERS.len())].into(),
            _ => format!("flat_{}_{}", 1 + pick(4), THINGS[pick(THINGS.len())]).into(),
        }
    };
    match sort {
        0 => Input::Watch { names: vec![name(), name(), name()] },
        1 => Input::Set {
            who: name(),
            attribute: "favourite".into(),
            value: Datum::Entity { name: name() },
        },
        _ => Input::Put { who: name(), into: name() },
    }
}

/// What a body would know: each area's site, and where or with whom each entity is.
#[derive(Default)]
struct Ledger {
    areas: BTreeMap<Name, Name>,
    entities: BTreeMap<Name, Name>,
}

impl Ledger {
    /// Takes a script, and gives the news that each of its directives is done.
    fn follow(&mut self, script: &Script) -> Vec<News> {
        let mut news = Vec::new();
        for change in &script.changes {
            let is_sound = match change.clone() {
                Change::Build(site) => site
                    .areas
                    .into_iter()
                    .all(|area| self.areas.insert(area.name, site.name.clone()).is_none()),
                Change::Strike { site } => {
                    let areas = BTreeMap::from_iter(self.areas.extract_if(.., |_, of| *of == site));
                    !areas.is_empty() && self.entities.values().all(|at| !areas.contains_key(at))
                }
                Change::Enter(one) => {
                    self.areas.contains_key(&one.area)
                        && self.entities.insert(one.name, one.area).is_none()
                }
                Change::Leave { who } => self.entities.remove(&who).is_some(),
                Change::Lead { who, .. } => self.entities.contains_key(&who),
                Change::Put { who, into } => {
                    (self.areas.contains_key(&into) || self.entities.contains_key(&into))
                        && self.entities.insert(who, into).is_some()
                }
                Change::Direct(directive) => {
                    news.push(News::Done { id: directive.id });
                    self.entities.contains_key(directive.text[1..].split(']').next().unwrap())
                }
                Change::Feel { who, .. } => self.entities.contains_key(&who),
                Change::Status(status) => self.entities.contains_key(&status.who),
                Change::Cancel { .. } | Change::Caption { .. } => true,
                Change::Line(_) | Change::Offer(_) => false,
            };
            assert!(is_sound, "at {}: {change:?}", script.time);
        }
        news
    }
}

#[test]
fn a_town_that_is_meddled_with_stays_whole_and_survives_a_snapshot() {
    let mut built = 0;
    for seed in 0..12 {
        let (new_mind, mut dice) = (minds(seed), Dice::new(seed, "test", "meddler"));
        let (mut mind, mut ledger, mut news) = (new_mind(), Ledger::default(), Vec::new());
        let programme = mind.programme();
        ledger.areas.extend(programme.areas.into_iter().map(|area| (area.name, Name::default())));
        ledger.entities.extend(programme.cast.into_iter().map(|one| (one.name, one.area)));
        for time in (0..150).map(|step| step * 700) {
            let report = Report {
                time,
                news,
                inputs: vec![input(&mut dice), input(&mut dice)],
                viewpoint: None,
            };
            let mut twin = new_mind();
            twin.restore(&mind.snapshot().unwrap()).unwrap();
            let (mut script, mut twins) =
                (mind.write(time, report.clone()), twin.write(time, report));
            // What has been reported once is not a part of the state.
            (script.errors, twins.errors) = (Vec::new(), Vec::new());
            assert_eq!(script, twins);
            built +=
                script.changes.iter().filter(|change| matches!(change, Change::Build(_))).count();
            news = ledger.follow(&script);
        }
    }
    assert!(built > 500, "{built}");
}
