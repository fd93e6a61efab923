//! Works out whom a character sees.

use pathema_grammar::play::Index;

use super::Context;

impl Context<'_> {
    /// Works out whom the character sees, unless that is known.
    #[inline]
    pub fn look(&mut self) {
        if !std::mem::replace(&mut self.has_seen, true) {
            self.look_around();
        }
    }

    #[inline(never)]
    fn look_around(&mut self) {
        let (me, here) = (self.id, &self.world.occupants[self.area() as usize]);
        self.scratch.seen.clear();
        match &self.me.vision {
            Some(vision) => {
                let seen = vision.seen.iter().chain(&vision.glimpsed);
                self.scratch.seen.extend(seen.filter(|&&id| self.world.is_present(id)));
                if !vision.glimpsed.is_empty() {
                    self.scratch.seen.sort_unstable();
                    self.scratch.seen.dedup();
                }
            }
            None => {
                self.scratch.seen.extend_from_slice(here);
                if let Ok(own) = here.binary_search(&me) {
                    self.scratch.seen.remove(own);
                }
            }
        }
        if !self.persona.senses.is_empty() {
            self.sense();
        }
        let entities = &self.world.entities;
        self.scratch.seen_kinds =
            self.scratch.seen.iter().fold(0, |kinds, id| kinds | entities[id.slot()].kinds);
    }

    fn sense(&mut self) {
        let world = self.world;
        let mut sensed = std::mem::take(&mut self.scratch.sensed);
        sensed.clear();
        for (whom, reach) in &self.persona.senses {
            let reached: Vec<Index> = match *reach {
                Some(reach) => {
                    let around = self.compiled.places.around(world, self.area());
                    around.take_while(|area| area.1 <= reach).map(|area| area.0).collect()
                }
                None => world.areas_around(self.area()).collect(),
            };
            let departed = world.departed.iter().map(|gone| &gone.1);
            let gone = departed.filter(|id| reached.contains(&world.entities[id.slot()].area));
            let candidates =
                reached.iter().flat_map(|&area| &world.occupants[area as usize]).chain(gone);
            sensed.extend(candidates.filter(|&&id| id != self.id && whom.matches(self, id.into())));
        }
        self.scratch.seen.extend(sensed.iter().filter(|&&id| world.is_present(id)));
        self.scratch.seen.sort_unstable();
        self.scratch.seen.dedup();
        self.scratch.sensed = sensed;
    }
}
