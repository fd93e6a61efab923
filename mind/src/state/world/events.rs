//! The events that someone may not have perceived yet.

use pathema_grammar::play::Index;
use pathema_protocol::Time;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::state::{Id, Value};

/// With more events in an area than this, it is worth listing them by their facets.
const MANY: usize = 64;

/// Events are numbered from 1.
pub(crate) const NO_EVENT: u64 = 0;

/// Something that happened.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    /// See `compile::topic`.
    pub topic: u32,
    /// How many of the arguments are objects.
    pub objects: u32,
    pub subject: Value,
    /// The subject's kinds, or all if there is none.
    pub kinds: u64,
    /// The first of its arguments, or `none`.
    pub first: Value,
    /// The objects, and then the options.
    pub arguments: SmallVec<[Value; 2]>,
    /// Where it began and ended. A sensor or a happening is everywhere.
    pub areas: Option<[Index; 2]>,
    /// The number of the one before with the same subject.
    pub previous: u64,
}

/// Recent events, in order.
#[derive(Debug, Default)]
pub(crate) struct Log {
    /// How many have been dropped from the front.
    pub dropped: u64,
    pub events: Vec<Event>,
    /// Each time at which there were events, with the number of the first.
    pub times: Vec<(Time, u64)>,
    /// The numbers of those in each area.
    pub by_area: Vec<Vec<u64>>,
    /// The areas that have any.
    pub stirred: Vec<Index>,
    pub everywhere: Vec<u64>,
    /// It only saves work, so a snapshot leaves it out.
    pub filed: Filed,
}

/// Something that an event can be looked up by, beside its topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Facet {
    Any,
    Subject(Id),
    Object(Id),
    /// Of its subject.
    Kind(Index),
}

/// The numbers of some events, by topic and facet.
pub(crate) type ByFacet = FxHashMap<(u32, Facet), SmallVec<[u64; 2]>>;

/// The events of the areas that have many.
#[derive(Debug, Default)]
pub(crate) struct Filed {
    /// With the number of the first event that is not there.
    pub by_area: FxHashMap<Index, (u64, ByFacet)>,
    /// The areas that have more to be filed.
    pub waiting: Vec<Index>,
}

impl Log {
    pub fn new(areas: usize) -> Self {
        Self { by_area: vec![Vec::new(); areas], ..Self::default() }
    }

    /// Makes room for the events of more areas.
    pub fn cover(&mut self, areas: usize) {
        self.by_area.resize(areas, Vec::new());
    }

    /// The number that the next event will have.
    #[inline]
    pub fn end(&self) -> u64 {
        self.dropped + self.events.len() as u64 + 1
    }

    #[inline]
    pub fn get(&self, number: u64) -> Option<&Event> {
        self.events.get(number.wrapping_sub(self.dropped + 1) as usize)
    }

    /// The events that are held, and the number of the first.
    #[inline(always)]
    pub fn held(&self) -> (&[Event], u64) {
        (&self.events, self.dropped + 1)
    }

    /// Adds an event, and gives its number.
    #[inline(always)]
    pub fn push(&mut self, event: Event, time: Time) -> u64 {
        let number = self.end();
        match event.areas {
            Some([began, ended]) => {
                self.list(began, number);
                if ended != began {
                    self.list(ended, number);
                }
            }
            None => self.everywhere.push(number),
        }
        self.push_unlisted(event, time)
    }

    /// Adds one that reaches only those who are given its number.
    #[inline(always)]
    pub fn push_unlisted(&mut self, event: Event, time: Time) -> u64 {
        let number = self.end();
        if self.times.last().is_none_or(|last| last.0 < time) {
            self.times.push((time, number));
        }
        self.events.push(event);
        number
    }

    fn list(&mut self, area: Index, number: u64) {
        let list = &mut self.by_area[area as usize];
        if list.is_empty() {
            self.stirred.push(area);
        }
        list.push(number);
        if list.len() > MANY && self.filed.waiting.last() != Some(&area) {
            self.filed.waiting.push(area);
        }
    }

    /// An area's events by their facets, if they are all filed.
    pub fn by_facet(&self, area: Index) -> Option<&ByFacet> {
        let (end, lists) = self.filed.by_area.get(&area)?;
        (self.by_area[area as usize].last() < Some(end)).then_some(lists)
    }

    /// The numbers of the events in an area, or else of those everywhere, from one on.
    #[inline]
    pub fn since(&self, area: Option<Index>, from: u64) -> &[u64] {
        let list = area.map_or(&self.everywhere, |area| &self.by_area[area as usize]);
        if list.first().is_none_or(|&first| first >= from) {
            list
        } else {
            &list[list.partition_point(|&number| number < from)..]
        }
    }

    /// One subject's events, from its last back to a number.
    pub fn chain(&self, last: u64, from: u64) -> impl Iterator<Item = (u64, &Event)> {
        let find = move |number: u64| {
            (number >= from).then(|| Some((number, self.get(number)?))).flatten()
        };
        std::iter::successors(find(last), move |(_, event)| find(event.previous))
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.events.iter().flat_map(|event| event.arguments.iter().copied())
    }

    /// Drops the events from before a time, which everyone has perceived.
    pub fn drop_before(&mut self, time: Time) {
        let instants = self.times.partition_point(|&(instant, _)| instant < time);
        let first = self.times.get(instants).map_or(self.end(), |&(_, number)| number);
        let count = (first - self.dropped - 1) as usize;
        // Waiting until half can go keeps the cost of each event constant.
        if count == 0 || count * 2 < self.events.len() {
            return;
        }
        let trim = |list: &mut Vec<u64>| {
            list.drain(..list.partition_point(|&number| number < first));
            !list.is_empty()
        };
        self.stirred.retain(|&area| trim(&mut self.by_area[area as usize]));
        self.filed.by_area.clear();
        self.filed
            .waiting
            .extend(self.stirred.iter().filter(|&&it| self.by_area[it as usize].len() > MANY));
        trim(&mut self.everywhere);
        self.times.drain(..instants);
        self.events.drain(..count);
        self.dropped = first - 1;
    }
}
