//! A replacement body: puppets that glide in straight lines to wherever they are sent.
//!
//! ```sh
//! cargo build --example puppet_body
//! pathema conform --body exec:target/debug/examples/puppet_body
//! pathema run --body exec:target/debug/examples/puppet_body
//! ```
//!
//! Given a port, it listens there instead, for `pathema run --body ws://127.0.0.1:PORT`.

use std::collections::BTreeMap;

use pathema::module::{Area, Frame, Module, Pose, Programme, Script, Verb, listen, serve};
use pathema::{Directive, Error, Order};

type Point = [f32; 3];

#[derive(Default)]
struct Puppets {
    now: u64,
    areas: Vec<Area>,
    verbs: Vec<Verb>,
    /// Each entity's pose, and its area.
    puppets: BTreeMap<String, (Pose, String)>,
    /// Each directive, with the time at which it ends.
    running: Vec<(Directive, u64)>,
}

impl Puppets {
    /// Where an entity or an area is: the point, and the area.
    fn place(&self, name: &str) -> Option<(Point, String)> {
        let entity = self.puppets.get(name).map(|(pose, area)| (pose.position, area.clone()));
        let area = self.areas.iter().find(|area| area.name == name);
        entity.or(area.map(|area| (area.centre(), area.name.clone())))
    }

    fn put(&mut self, who: &str, into: &str, at: Option<Point>) {
        if let Some((centre, area)) = self.place(into) {
            self.puppets.insert(who.into(), (Pose::new(who, at.unwrap_or(centre)), area));
        }
    }

    fn obey(&mut self, order: Order, time: u64, frame: &mut Frame) {
        match order {
            Order::Direct(directive) => {
                let is_known = self.puppets.contains_key(&directive.who)
                    && self.verbs.iter().any(|verb| verb.name == directive.verb);
                if is_known {
                    let ends = time + directive.takes;
                    self.running.push((directive, ends));
                } else {
                    frame.failed(directive.id, "there is no such actor or verb");
                }
            }
            Order::Cancel(id) => self.running.retain(|(directive, _)| directive.id != id),
            Order::Enter { who, area, at, .. } => self.put(&who, &area, at),
            Order::Put { who, into, .. } => self.put(&who, &into, None),
            Order::Leave(who) => _ = self.puppets.remove(&who),
            _ => {}
        }
    }

    /// Moves an actor a share of the way to where it is going.
    fn glide(&mut self, directive: &Directive, share: f32, frame: &mut Frame) -> Option<()> {
        let (goal, goal_area) = self.place(directive.goes_to.as_ref()?)?;
        let (pose, area) = self.puppets.get_mut(&directive.who)?;
        let [x, y, z] = [0, 1, 2].map(|axis| goal[axis] - pose.position[axis]);
        // It stops a metre short, so that two puppets are not in one place.
        let covered = share * (1.0 - 1.0 / x.hypot(y).hypot(z).max(1.0));
        pose.position = [0, 1, 2].map(|axis| pose.position[axis] + [x, y, z][axis] * covered);
        pose.heading = x.atan2(z);
        if share == 1.0 {
            *area = goal_area;
            frame.crossed(&directive.who, area);
            frame.moved(&directive.who, pose.position);
        }
        Some(())
    }
}

impl Module for Puppets {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Error> {
        let (now, areas, verbs) = (programme.start(), programme.areas(), programme.verbs());
        *self = Self { now, areas, verbs, ..Self::default() };
        for entity in programme.cast() {
            self.put(&entity.who, &entity.area, entity.at);
        }
        Ok(())
    }

    fn step(&mut self, script: &Script) -> Result<Frame, Error> {
        let (time, mut frame) = (script.time(), Frame::default());
        for order in script.orders() {
            self.obey(order, time, &mut frame);
        }
        for (directive, ends) in std::mem::take(&mut self.running) {
            if ends <= time {
                self.glide(&directive, 1.0, &mut frame);
                frame.done(directive.id);
            } else {
                let share = (time - self.now) as f32 / (ends - self.now) as f32;
                self.glide(&directive, share, &mut frame);
                self.running.push((directive, ends));
            }
        }
        self.now = time;
        self.puppets.values().for_each(|(pose, _)| frame.pose(pose));
        Ok(frame)
    }
}

fn main() -> Result<(), Error> {
    match std::env::args().nth(1) {
        Some(port) => listen(&port, Puppets::default),
        None => serve(Puppets::default()),
    }
}
