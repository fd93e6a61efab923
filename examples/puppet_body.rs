//! A replacement body: puppets that glide in straight lines to wherever they are sent.
//!
//! ```sh
//! cargo build --example puppet_body
//! pathema conform --body exec:target/debug/examples/puppet_body
//! pathema run --body exec:target/debug/examples/puppet_body
//! ```

use std::collections::BTreeMap;

use pathema::module::{
    Area, Change, Directive, Entrance, Fault, Frame, Module, Name, News, Pose, Programme, Script,
    Time, Vec3, serve,
};

#[derive(Default)]
struct Puppets {
    now: Time,
    areas: Vec<Area>,
    verbs: Vec<Name>,
    /// Each entity's pose, and its area.
    puppets: BTreeMap<Name, (Pose, Name)>,
    /// Each directive, with the time at which it ends.
    running: Vec<(Directive, Time)>,
}

impl Puppets {
    /// Where an entity or an area is: the point, and the area.
    fn place(&self, name: &Name) -> Option<(Vec3, Name)> {
        let entity = self.puppets.get(name).map(|(pose, area)| (pose.position, area.clone()));
        let area = self.areas.iter().find(|area| area.name == *name);
        entity.or(area.map(|area| (area.centre(), name.clone())))
    }

    fn put(&mut self, who: &Name, into: &Name, at: Option<Vec3>) {
        if let Some((centre, area)) = self.place(into) {
            let pose = Pose { who: who.clone(), position: at.unwrap_or(centre), ..Pose::default() };
            self.puppets.insert(who.clone(), (pose, area));
        }
    }

    fn change(&mut self, change: Change, time: Time, news: &mut Vec<News>) {
        match change {
            Change::Direct(order)
                if self.puppets.contains_key(&order.who) && self.verbs.contains(&order.verb) =>
            {
                let ends = time + order.takes;
                self.running.push((order, ends));
            }
            Change::Direct(Directive { id, .. }) => {
                news.push(News::Failed { id, reason: "there is no such actor or verb".into() });
            }
            Change::Cancel { id } => self.running.retain(|(order, _)| order.id != id),
            Change::Enter(Entrance { name, area, at, .. }) => self.put(&name, &area, at),
            Change::Put { who, into } => self.put(&who, &into, None),
            Change::Leave { who } => _ = self.puppets.remove(&who),
            _ => {}
        }
    }

    /// Moves an actor a share of the way to where it is going.
    fn glide(&mut self, order: &Directive, share: f32, news: &mut Vec<News>) -> Option<()> {
        let (goal, goal_area) = self.place(order.goes_to.as_ref()?)?;
        let (pose, area) = self.puppets.get_mut(&order.who)?;
        let way = goal - pose.position;
        // It stops a metre short, so that two puppets are not in one place.
        pose.position += way.normalize_or_zero() * (way.length() - 1.0).max(0.0) * share;
        pose.heading = way.x.atan2(way.z);
        if share == 1.0 {
            *area = goal_area;
            news.push(News::Crossed { who: order.who.clone(), area: area.clone() });
            news.push(News::Moved { who: order.who.clone(), at: pose.position });
        }
        Some(())
    }
}

impl Module for Puppets {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let verbs = programme.verbs.iter().map(|verb| verb.name.clone()).collect();
        *self =
            Self { now: programme.start, areas: programme.areas.clone(), verbs, ..Self::default() };
        programme.cast.iter().for_each(|entity| self.put(&entity.name, &entity.area, entity.at));
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut news = Vec::new();
        script.changes.into_iter().for_each(|change| self.change(change, time, &mut news));
        for (order, ends) in std::mem::take(&mut self.running) {
            if ends <= time {
                self.glide(&order, 1.0, &mut news);
                news.push(News::Done { id: order.id });
            } else {
                self.glide(&order, (time - self.now) as f32 / (ends - self.now) as f32, &mut news);
                self.running.push((order, ends));
            }
        }
        self.now = time;
        let poses = self.puppets.values().map(|(pose, _)| pose.clone()).collect();
        Ok(Frame { poses, news, ..Frame::default() })
    }
}

fn main() -> Result<(), Fault> {
    serve(Puppets::default())
}
