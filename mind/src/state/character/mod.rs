//! What is private to one entity. Only its own thinking, and the outcomes of actions, change it.

pub(crate) mod facts;
pub(crate) mod feelings;
pub(crate) mod goals;
pub(crate) mod models;
pub(crate) mod notes;
mod prefetch;
pub(crate) mod pursuit;
pub(crate) mod recollection;
pub(crate) mod row_index;
pub(crate) mod rows;
pub(crate) mod speech;

use pathema_grammar::play::Index;
use pathema_protocol::{Dice, Time};
use smallvec::SmallVec;

use super::{Event, Id, Value, World};
pub(crate) use facts::Facts;
pub(crate) use goals::{Claim, GoalState, Running};
pub(crate) use models::Models;
pub(crate) use rows::{Indexes, Rows};

/// An entity's own state. For a prop or an area, all but `values` stay empty.
#[derive(Debug, Default)]
pub(crate) struct Character {
    /// Its directives, in the order issued.
    pub running: SmallVec<[Running; 3]>,
    /// How many directives have been issued from this slot, by it and by those before it.
    pub issued: u32,
    /// Its attributes and needs, laid out by its persona.
    pub values: Box<[Value]>,
    /// Whether a visible attribute has changed since others were shown them.
    pub changed_in_public: bool,
    /// Whom it knows, and what of them.
    pub models: models::Models,
    /// What its cone of vision shows it. Where no one supplies sight it has none, and sees its area.
    pub vision: Option<Box<Vision>>,
    /// Its emotions and its mood.
    pub feelings: feelings::Feelings,
    /// What it believes.
    pub facts: facts::Facts,
    /// For each rule, the bindings for which it has fired and still holds.
    pub fired: Box<[Rows]>,
    /// For each goal, where it stands.
    pub goals: Box<[GoalState]>,
    /// The variables that its goals keep.
    pub kept: Box<[Value]>,
    /// The topics of its goals' events, to be perceived in its next cycle.
    pub goal_events: Vec<u32>,
    /// Events that a `wait for` may yet match.
    pub heard: Vec<HeldEvent>,
    /// The seats that it holds.
    pub claims: Vec<Claim>,
    /// Made when first drawn from, since most of a large cast never draw.
    pub dice: Option<Box<Dice>>,
    /// How many cycles it has begun.
    pub cycles: u64,
    /// When it last finished one.
    pub last_cycle: Time,
    /// The number of the first event that no cycle of its has seen.
    pub perceived: u64,
    /// The events before this number, in this area, are known to be of no interest.
    pub screened: (u64, Index),
    /// How many removals it has taken account of.
    pub removals: u64,
    /// What it has missed by dozing, from when it dozes until its first cycle after that.
    pub backlog: Option<Box<Backlog>>,
    /// What it has said, and whom it is talking with.
    pub speaker: Option<Box<speech::Speaker>>,
    /// What it has seen in whose company.
    pub recollection: Option<Box<recollection::Recollection>>,
    pub steadiness: Steadiness,
    /// The crowd that it was in at its last cycle, which stands for the models that it has not made.
    pub company: Option<std::sync::Arc<super::Company>>,
}

/// What a character's last cycle depended on. It only saves work, so a snapshot leaves it out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steadiness {
    /// From this time on, another may come out differently.
    pub until: Time,
    /// How many changes the world had had.
    pub changes: u64,
    pub area: Index,
    pub has_looked: bool,
}

/// What a character has to catch up with when it wakes.
#[derive(Debug, Default)]
pub(crate) struct Backlog {
    /// While it dozes, its own actions that have ended.
    pub deeds: Vec<Event>,
    /// Once it has woken, the numbers that those and its neighbours' have been given in the log.
    pub events: Vec<u64>,
    /// Whether its goals may have run their course, so that they must move on before any may act.
    pub is_stale: bool,
}

impl Character {
    /// Takes out one of its directives. They are so few that swapping beats a call to move them.
    #[inline(always)]
    pub fn take_running(&mut self, position: usize) -> Running {
        self.disturb();
        for later in position + 1..self.running.len() {
            self.running.swap(later - 1, later);
        }
        self.running.swap_remove(self.running.len() - 1)
    }

    /// Something other than its own thinking has changed it.
    #[inline(always)]
    pub fn disturb(&mut self) {
        self.steadiness.until = 0;
    }

    /// Every value that it holds.
    pub fn each_value(&self, visit: &mut impl FnMut(Value)) {
        let rows =
            self.facts.relations().map(|(_, rows)| rows).chain(&self.fired).flat_map(Rows::iter);
        let running = self.running.iter().map(|running| &running.arguments[..]);
        let heard = self.heard.iter().map(|heard| &heard.arguments[..]);
        let deeds = self.deeds().map(|event| &event.arguments[..]);
        let lists = [&self.values[..], &self.kept].into_iter().chain(rows).chain(running);
        let speech = self.speaker.iter().flat_map(|it| it.values());
        let values = lists.chain(heard).chain(deeds).chain(speech).flatten().copied();
        let witnessed = self.scenes().flat_map(|it| &it.values).map(|it| it.2);
        let pursuits = self.goals.iter().filter_map(|it| it.plan.as_ref()?.pursuit.as_ref());
        let thoughts = witnessed.chain(pursuits.flat_map(|it| it.values()));
        values.chain(self.models.values()).chain(thoughts).for_each(visit);
    }

    /// Oldest first.
    pub fn scenes(&self) -> std::slice::Iter<'_, recollection::Scene> {
        self.recollection.as_ref().map_or(&[][..], |it| &it.scenes).iter()
    }

    /// The entities and areas that it refers to other than by a value. One may come twice.
    pub fn acquaintances(&self) -> impl Iterator<Item = Id> {
        let running =
            self.running.iter().flat_map(|it| [it.goes_to, Id::declared(it.began_in).into()]);
        let requests = self.speaker.iter().flat_map(|it| &it.requests).map(|it| &it.event);
        let subjects = self.heard.iter().chain(requests).map(|heard| heard.subject);
        let models = self.models.details.iter().map(|detail| detail.area);
        let values = running.chain(subjects).chain(models).filter_map(Value::entity);
        let areas = self.deeds().flat_map(|event| event.areas).flatten().map(Id::declared);
        // The serial number of whatever was not spawned is its slot.
        let felt = self.feelings.felt.iter().filter_map(|felt| felt.direction());
        let felt = felt.filter(|&serial| serial < Id::SLOTS).map(Id::declared);
        let known = self
            .models
            .iter()
            .map(|model| model.id)
            .chain(self.scenes().flat_map(|it| it.entities()));
        values.chain(areas).chain(felt).chain(known).chain(self.claims.iter().map(|it| it.seat))
    }

    fn deeds(&self) -> impl Iterator<Item = &Event> {
        self.backlog.iter().flat_map(|backlog| &backlog.deeds)
    }

    /// Drops some claims, and frees the seats on which it then has none.
    pub fn release(&mut self, me: Id, world: &World, mut is_over: impl FnMut(&Claim) -> bool) {
        while let Some(position) = self.claims.iter().position(&mut is_over) {
            let Claim { seat, .. } = self.claims.remove(position);
            let mut seats = world.seats();
            if let Some(holders) =
                seats.get_mut(&seat).filter(|_| self.claims.iter().all(|claim| claim.seat != seat))
            {
                holders.retain(|&holder| holder != me);
                world.waiters().release(seat);
                if holders.is_empty() {
                    seats.remove(&seat);
                }
            }
        }
    }
}

/// A kept event that no wait has used up.
#[derive(Clone, Debug)]
pub(crate) struct HeldEvent {
    pub topic: u32,
    /// The character's cycle in which it was kept.
    pub cycle: u64,
    pub subject: Value,
    pub kinds: u64,
    /// How many of the arguments are objects.
    pub objects: usize,
    pub arguments: SmallVec<[Value; 2]>,
}

/// What the body has told of one character's cone of vision.
#[derive(Debug, Default)]
pub(crate) struct Vision {
    /// Who is in sight, in cast order. Some may since have been removed.
    pub seen: Vec<Id>,
    /// The numbers of the events whose subjects it saw, of topics that it has an interest in.
    pub witnessed: Vec<u64>,
    /// Those who have come into sight since its last cycle.
    pub fresh: Vec<Id>,
    /// Those of them who have gone out of it again. Its next cycle sees them all the same.
    pub glimpsed: Vec<Id>,
}

impl Vision {
    /// The character has taken a cycle, and so has seen all that there was.
    pub fn clear_recent(&mut self) {
        self.fresh.clear();
        self.glimpsed.clear();
    }
}

/// The most actions of one who dozes that are told on its waking. Only the outside can make it do more.
const MOST_DEEDS: usize = 1024;

impl Backlog {
    pub fn note(&mut self, deed: &Event) {
        self.deeds.extend((self.deeds.len() < MOST_DEEDS).then(|| deed.clone()));
    }
}
