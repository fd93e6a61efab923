//! The names that mean something by their spelling alone, with no look-up to show it.

use crate::check::Checker;
use crate::check::personas::Who;
use crate::play::Given;
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// The sounds that the stage plays with no line of the play to ask for them.
const STAGE_SOUNDS: [&str; 4] = ["ambience", "click", "clap", "splash"];

impl Checker<'_> {
    pub(super) fn note_implied(&mut self) {
        for (name, _, first) in self.sounds_declared() {
            if STAGE_SOUNDS.contains(&name.as_str()) {
                self.pin(first, "the stage plays it by that name");
            }
        }
        for town in self.declarations(Rule::town) {
            self.note_tables(town);
        }
        self.note_givens();
        let lines = self.declarations(Rule::test).flat_map(Node::block);
        let stimuli = self.declarations(Rule::aim).flat_map(|it| it.lines(Rule::stimulus));
        let lines = lines.chain(stimuli.map(|it| &it[0]));
        for watched in lines.flat_map(|line| line.all(Rule::watched)) {
            self.note(watched[0].span, "house", Span::default());
        }
    }

    fn pin(&mut self, name: Span, why: &'static str) {
        if let Some(notes) = &mut self.notes {
            notes.pins.push((name, why));
        }
    }

    /// A schedule's name is also a column of the `member` lines, and a symbol for its residents.
    fn note_tables(&mut self, town: &Node) {
        for name in town.lines(Rule::first_names).flat_map(|line| &line[2].children) {
            self.note_declared(name.span, "first name");
        }
        for line in town.lines(Rule::a_layout) {
            self.note_declared(line[1].span, "layout");
        }
        for name in town.lines(Rule::a_schedule).map(|line| &line[1]) {
            let (text, symbols) = (self.text(name), &self.members.symbols);
            let symbol = symbols.get(text).map(|symbol| symbols.span(symbol));
            self.note_declared(name.span, "schedule");
            self.link(name.span, symbol.unwrap_or(name.span));
            for column in town.lines(Rule::a_member).flat_map(|line| line.list(Rule::factors)) {
                if self.text(&column[0]) == text {
                    self.link(column[0].span, name.span);
                }
            }
        }
    }

    fn note_givens(&mut self) {
        let Some(town) = &self.play.town else { return };
        let is_given = |&(node, owner): &(&Node, Who)| {
            let mut kinds = town.personas.values().map(|&persona| Who::Persona(persona));
            let name = self.text(node.children.get(1).filter(|_| node.rule == Rule::has)?);
            let is_known = Given::named(name).is_some() || town.personas.contains_key(name);
            (is_known && kinds.any(|kind| self.personas.overlap(owner, kind))).then(|| node[1].span)
        };
        for name in Vec::from_iter(self.personas.traits.iter().filter_map(is_given)) {
            self.pin(name, "the town fills it in by that name");
        }
    }
}
