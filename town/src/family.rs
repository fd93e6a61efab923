//! Families and their members, from the seed of their house.

use pathema_grammar::play::census::{
    Age, Couples, Family, FamilySize, Gender, Member, Role, Sharing,
};

use crate::generator::Generator;
use crate::seed::{Draws, at_quantile, seed};

impl Generator<'_> {
    /// The family of a house. `bedrooms` are the positions of those rooms, the largest first.
    pub(crate) fn family(&self, environment: u64, bedrooms: &[usize]) -> Family {
        let mut draws = Draws::new(environment, "family");
        // A house's rank by bedrooms is uniform over the town, and stays so when it is blurred and
        // folded back at the ends. So size goes with bedrooms, and the shares of the sizes are kept.
        let [low, high] = self.ranks(bedrooms.len());
        let blur = 1.0 - self.bedrooms.fit;
        let rank = (draws.between(low, high) + draws.between(-blur, blur)).abs();
        let size = self.size_at(rank.min(2.0 - rank));
        let couple = size.members > 1 && draws.chance(size.couple);
        let seed = seed([environment, size.members as u64, couple.into()]);
        let heads = 1 + usize::from(couple);
        let members = (0..size.members).map(|at| self.member(seed, at, at < heads, size));
        let mut family = Family { seed, couple, members: members.collect() };
        self.share_bedrooms(&mut family, bedrooms);
        family
    }

    /// The most that one bedroom can be asked to hold, in a house that has so many.
    pub(crate) fn most_sleepers(&self, bedrooms: usize) -> usize {
        let most = self.size_at(self.ranks(bedrooms)[1] + 1.0 - self.bedrooms.fit).members;
        let beside_couple = most.saturating_sub(2).div_ceil(bedrooms.saturating_sub(1).max(1));
        match self.bedrooms.others {
            Sharing::Evenly => most.div_ceil(bedrooms).max(beside_couple).max(2).min(most),
            _ => most,
        }
    }

    fn size_at(&self, rank: f64) -> FamilySize {
        let position = at_quantile(self.families.iter().map(|size| size.share), rank);
        self.families.get(position).copied().unwrap_or_default()
    }

    /// The shares of the houses that have fewer bedrooms, and that have no more.
    fn ranks(&self, bedrooms: usize) -> [f64; 2] {
        let below = |limit: usize| {
            let fewer = self.layouts.iter().filter(|layout| self.bedrooms_of(layout) < limit);
            fewer.map(|layout| layout.share).sum::<f64>()
        };
        [bedrooms, bedrooms + 1].map(|limit| below(limit) / below(usize::MAX))
    }

    fn member(&self, family: u64, position: usize, is_head: bool, size: FamilySize) -> Member {
        let mut draws = Draws::new(seed([family, position as u64]), "member");
        let gender = if draws.chance(size.male) { Gender::Male } else { Gender::Female };
        let age = if !is_head && draws.chance(size.child) { Age::Child } else { Age::Adult };
        let shares = self.members.iter().map(|kind| match is_head {
            _ if kind.age != age => 0.0,
            true => f64::from(kind.role == Role::Responsible),
            false => kind.share,
        });
        let kind = &self.members[draws.pick(shares)];
        let role = kind.role;
        let schedule = draws.pick(kind.schedules.iter().copied());
        let fields = [position, age as usize, gender as usize, role as usize, schedule];
        let seed = seed([family].into_iter().chain(fields.map(|field| field as u64)));
        let mut draws = Draws::new(seed, "agent");
        let hours = &self.schedules[schedule].hours;
        let away = hours.get(draws.below(hours.len())).copied().filter(|_| draws.chance(kind.away));
        let (short, tall) = match (age, gender) {
            (Age::Child, _) => (105.0, 140.0),
            (_, Gender::Female) => (155.0, 174.0),
            (_, Gender::Male) => (167.0, 188.0),
        };
        let height = draws.between(short, tall).round() / 100.0;
        Member { seed, age, gender, role, schedule, away, bedroom: 0, height }
    }

    fn share_bedrooms(&self, family: &mut Family, bedrooms: &[usize]) {
        let is_paired = family.couple && self.bedrooms.couples != Couples::Apart;
        let is_private = is_paired && self.bedrooms.couples == Couples::Alone && bedrooms.len() > 1;
        for position in 0..family.members.len() {
            let earlier = &family.members[..position];
            let member = &family.members[position];
            let is_unlike = |other: &Member| match self.bedrooms.others {
                Sharing::Evenly => false,
                Sharing::ByGender => other.gender != member.gender,
                Sharing::ByAge => other.age != member.age,
            };
            let crowding = |room: &&usize| {
                let mates = earlier.iter().filter(|other| other.bedroom == **room);
                (mates.clone().any(is_unlike), mates.count())
            };
            let open = match is_paired && position < 2 {
                true => &bedrooms[..1],
                false => &bedrooms[usize::from(is_private)..],
            };
            family.members[position].bedroom =
                open.iter().min_by_key(crowding).map_or(0, |room| *room);
        }
    }
}
