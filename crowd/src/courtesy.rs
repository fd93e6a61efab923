//! Making way.
//!
//! A walker who is held up claims the room in front of it. Whoever stands there with a lower rank
//! steps back or aside, and borrows the rank to claim room in turn. So the first in rank gets through
//! a jam, and no walker needs to know more than its neighbours.

use glam::Vec2;

use crate::RADIUS;
use crate::figure::{Claim, Figure, Gait, Neighbour, TOUCH};
use crate::limits::Limits;
use crate::map::Map;

/// The gap within which a claim is felt, in metres.
const EARSHOT: f32 = 0.25;
/// The most hands that a claim passes through, so that one which goes in a ring dies out.
const HANDS: u8 = 16;
/// The speed of making way, in metres a second.
const BACKING: f32 = 0.9;

/// The neighbour of highest rank who outranks a walker and wants the room that it is in.
pub(crate) fn claimant<'a>(me: &Figure, neighbours: &[Neighbour<'a>]) -> Option<Neighbour<'a>> {
    let mut best: Option<Neighbour> = None;
    for other in neighbours.iter().filter(|other| other.gap() < EARSHOT) {
        let claim = other.figure.claim;
        if claim.rank > best.map_or(me.rank, |best| best.figure.claim.rank)
            && other.bearing.dot(claim.way) < -0.02
            && other.bearing.perp_dot(claim.way).abs() * other.distance < TOUCH + 0.02
            && (claim.backing || !other.figure.comes_after(me))
        {
            best = Some(*other);
        }
    }
    best
}

/// A walker's answer to a claimant: the velocity at which it makes way, unless it is best to go on,
/// and the claim that it passes on.
pub(crate) fn answer(
    me: &Figure,
    claimant: &Neighbour,
    neighbours: &[Neighbour],
    map: &Map,
) -> (Option<Vec2>, Option<Claim>) {
    let claim = claimant.figure.claim;
    let backing = me.gait != Gait::Walking
        || me.heading.dot(claim.way) < -0.3
        || claim.backing && me.heading.dot(claimant.bearing) > -0.1;
    let way = if backing { retreat(me, claimant, neighbours, map) } else { me.heading };
    let haste = (1.0 - 0.7 * claimant.gap() / EARSHOT).min(1.0);
    let passed =
        Claim { way, rank: claim.rank - 0.01, hands: claim.hands.saturating_add(1), backing };
    (backing.then(|| way * me.top.min(BACKING) * haste), (claim.hands < HANDS).then_some(passed))
}

/// The direction in which to make way: aside if there is room, and otherwise whichever is open.
fn retreat(me: &Figure, claimant: &Neighbour, neighbours: &[Neighbour], map: &Map) -> Vec2 {
    let mut open = Limits::default();
    open.add(claimant.bearing, 0.0);
    map.solids_near(me.position, TOUCH, |solid| {
        let offset = solid.offset_from(me.position);
        open.add(offset.normalize_or_zero(), (offset.length() - RADIUS) * 5.0);
    });
    for other in neighbours.iter().filter(|other| other.figure.gait == Gait::Pinned) {
        open.add(other.bearing, other.gap() * 5.0);
    }
    let way = claimant.figure.claim.way;
    let aside = if way.perp_dot(claimant.bearing) < -0.05 { way.perp() } else { -way.perp() };
    let choices = [(aside - claimant.bearing).normalize_or_zero(), way, -aside, -way];
    let mut allowed = choices.into_iter().map(|choice| open.nearest(choice));
    allowed.find(|way| way.length() > 0.5).map_or(-claimant.bearing, Vec2::normalize)
}
