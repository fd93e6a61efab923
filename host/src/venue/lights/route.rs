//! From Pathema's addresses and numbers to a desk's own.

use rosc::{OscMessage, OscType};

use super::pending::{Content, Signal};
use crate::venue::scale::Scale;

/// One thing that a desk is sent.
#[derive(Clone)]
pub(crate) struct Route {
    /// The default address of what it carries.
    pub source: String,
    /// The desk's address.
    pub address: String,
    pub treatment: Treatment,
}

/// What becomes of a signal on the way.
#[derive(Clone)]
pub(crate) enum Treatment {
    Level(Level),
    /// An event is sent with this value, if there is one, and not with its own particulars.
    Event(Option<OscType>),
}

/// How a level is sent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Level {
    pub scale: Option<Scale>,
    /// Whether it is rounded, and sent as an integer.
    pub is_whole: bool,
    /// What is sent while the venue is closed, in the desk's units.
    pub closed: f64,
}

/// What a desk with some routes is sent for a signal.
pub(super) fn messages(routes: &[Route], signal: &Signal) -> Vec<OscMessage> {
    let message = |address: &str, treatment: &Treatment| OscMessage {
        addr: address.into(),
        args: treatment.arguments(&signal.content),
    };
    if routes.is_empty() {
        return vec![message(&signal.address, &Treatment::Level(Level::default()))];
    }
    let routes = routes.iter().filter(|route| route.source == signal.address);
    routes.map(|route| message(&route.address, &route.treatment)).collect()
}

impl Treatment {
    fn arguments(&self, content: &Content) -> Vec<OscType> {
        match (self, content) {
            (Self::Event(Some(value)), _) => vec![value.clone()],
            (_, Content::Event(particulars)) => particulars.clone(),
            (Self::Level(level), Content::Level(number)) => {
                vec![level.argument(level.scale.map_or(*number, |scale| scale.apply(*number)))]
            }
            (Self::Level(level), Content::Closed) => vec![level.argument(level.closed)],
            (Self::Event(None), _) => Vec::new(),
        }
    }
}

impl Level {
    fn argument(self, number: f64) -> OscType {
        if self.is_whole {
            OscType::Int(number.round() as i32)
        } else {
            OscType::Float(number as f32)
        }
    }
}
