//! What the town gives to those who live in a house, and to what stands in it: attributes and looks.

use std::sync::Arc;

use pathema_catalog::Details;
use pathema_grammar::play;
use pathema_grammar::play::census::Gender;
use pathema_grammar::play::town::House;
use pathema_grammar::play::{Given, Index};
use pathema_protocol::{Change, Dice, Entrance, Look, Role, seconds};

use super::Engine;
use super::starting_values::take_starting_values;
use crate::eval::{Outgoing, Slot};
use crate::state::{Household, Value};

impl Engine {
    /// Gives each of a house's parts its starting values.
    pub(super) fn start_parts(
        &mut self,
        town: &play::Town,
        house: &House,
        household: &mut Household,
    ) {
        for (position, &id) in household.parts.iter().enumerate() {
            let member = position.checked_sub(household.residents);
            let given = member.map(|member| self.givens(town, house, household, member));
            // A resident's dice are keyed by the agent seed. Other things make the usual, if they draw.
            let dice = |visit: u64| {
                let seed = house.family.members[member?].seed ^ visit;
                Some(Box::new(Dice::new(seed, "mind", &house.parts[position].name)))
            };
            self.state.characters[id.slot()].dice = dice(0);
            take_starting_values(&mut self.truth(id), &[], &given.unwrap_or_default());
            self.work_out_cone(id);
            let born_in = self.state.world.entities[id.slot()].area;
            household.born_in.push(born_in);
            // Its choices do not follow from its starting values.
            let character = &mut self.state.characters[id.slot()];
            character.dice = dice(!character.last_cycle);
            household.born.push(character.values.clone());
        }
    }

    /// The values of the attributes that the town fills in for a member of a family.
    fn givens(
        &self,
        town: &play::Town,
        house: &House,
        household: &Household,
        position: usize,
    ) -> Vec<(Index, Value)> {
        let (world, member) = (&self.state.world, &house.family.members[position]);
        let persona =
            self.compiled.persona(world.entities[household.residents()[position].slot()].persona);
        let text = |text: &str| world.texts().intern(text).unwrap_or_default();
        let hour = |end: usize| {
            member.away.map_or(Value::NONE, |hours| Value::number(seconds(hours[end])))
        };
        let value = |name: &str| {
            Some(match Given::named(name) {
                Some(Given::Age) => text(member.age.name()),
                Some(Given::Gender) => text(member.gender.name()),
                Some(Given::Role) => text(member.role.name()),
                Some(Given::Schedule) => text(&town.census.schedules[member.schedule].name),
                Some(Given::Leaves) => hour(0),
                Some(Given::Returns) => hour(1),
                Some(Given::Partner) => (house.family.couple && position < 2)
                    .then(|| household.residents()[1 - position])
                    .into(),
                None => household.parts[house.own(position, name)?].into(),
            })
        };
        let names = persona.attributes.iter().map(|attribute| attribute.name);
        let names = names.filter(|&name| matches!(persona.slots.get(name), Slot::Has { .. }));
        names
            .filter_map(|name| Some((name, value(&self.compiled.play.attributes[name as usize])?)))
            .collect()
    }

    /// Tells the body of a house and of all that is in it.
    pub(super) fn stage_house(&mut self, house: House, household: &Household) {
        let House { site, mut parts, family } = house;
        let (first, rooms) = (household.parts[0], site.areas.len());
        self.out().orders.push((first, Outgoing::Change(Box::new(Change::Build(site)))));
        for (position, &id) in household.parts.iter().enumerate().skip(rooms) {
            let Some(entity) = self.state.world.present(id) else { continue };
            let mut entrance: Entrance = self.entrance(entity);
            let mut role = Role::clone(&entrance.role);
            let piece = &mut parts[position];
            if let Some(look) = piece.look.take() {
                role.look = look;
                // One that has been put in another room is found a place there.
                let is_unmoved =
                    household.born_in.get(position).is_none_or(|&it| it == entity.area);
                entrance.at = is_unmoved.then(|| entity.position.as_vec3());
                if !piece.sleepers.is_empty() {
                    role.seats = Some(piece.sleepers.len() as u32);
                }
            } else {
                let member = &family.members[position - household.residents];
                let town = self.compiled.play.town.as_ref();
                if let Some(name) =
                    town.and_then(|it| it.first_name(&family, position - household.residents))
                {
                    role.called = [("".into(), name.to_string())].into();
                    self.state.world.first_names.insert(id, name.clone());
                }
                let mut details = Details::of(&role.look);
                details.costume.get_or_insert_default().female =
                    Some(member.gender == Gender::Female);
                role.look = details.on(Look { height: member.height as f32, ..role.look });
            }
            entrance.role = Arc::new(role);
            self.pin(&mut entrance);
            self.out().orders.push((id, Outgoing::Change(Box::new(Change::Enter(entrance)))));
        }
    }
}
