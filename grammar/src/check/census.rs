//! The lines in the braces of a `town`, which are its tables.

use std::ops::RangeInclusive;

use pathema_protocol::{Name, milliseconds};
use rustc_hash::FxHashMap;

use super::Checker;
use super::description::FRACTION;
use super::ground::Flooring;
use super::names::twice;
use crate::limits;
use crate::play::census::{
    Age, Bedrooms, Census, Couples, FamilySize, Furniture, Layout, MOST_FURNITURE, MOST_HOUSES,
    MOST_MEMBERS, MemberKind, Role, RoomKind, SIDES, Schedule, Sharing, Use,
};
use crate::play::{AREA, CHARACTER, PROP};
use crate::syntax::{Node, Rule};

/// A share that counts only by its ratio to others.
const WEIGHT: RangeInclusive<f64> = 0.0..=1e12;

/// The columns of a `member` line that are not schedules.
const MEMBER: [&str; 2] = ["share", "away"];

impl<'a> Checker<'a> {
    /// Reads a town's tables. `floors` has each persona's.
    pub(super) fn census(&mut self, town: &'a Node, floors: &[Option<Flooring>]) -> Census {
        let mut census = Census { name: self.text(&town[1]).into(), ..Census::default() };
        if let Some(line) = self.single(town.lines(Rule::houses), "houses") {
            census.houses = self.count(&line[1], "houses", MOST_HOUSES);
        }
        for line in self.distinct(town.lines(Rule::a_room), 1) {
            census.rooms.extend(self.room_kind(line, floors));
        }
        for line in self.distinct(town.lines(Rule::a_schedule), 1) {
            census.schedules.extend(self.schedule(line));
        }
        for line in self.distinct(town.lines(Rule::a_layout), 1) {
            census.layouts.push(self.layout(line, &census.rooms));
        }
        for line in self.distinct(town.lines(Rule::a_family), 1) {
            census.families.push(self.family_size(line));
        }
        census.families.sort_by_key(|size| size.members);
        let schedules =
            Vec::from_iter(town.lines(Rule::a_schedule).map(|line| self.text(&line[1])));
        for line in self.distinct(town.lines(Rule::a_member), 2) {
            census.members.extend(self.member_kind(line, &schedules));
        }
        if let Some(line) = self.single(town.lines(Rule::bedroom_rules), "bedrooms") {
            census.bedrooms = self.bedroom_rules(line);
        }
        census
    }

    /// The lines that differ in their first few words. The others are reported.
    fn distinct(&mut self, lines: impl Iterator<Item = &'a Node>, words: usize) -> Vec<&'a Node> {
        let (mut seen, mut kept) = (FxHashMap::default(), Vec::new());
        for line in lines {
            let key = Vec::from_iter(line.children[..=words].iter().map(|word| self.text(word)));
            let span = line[1].span.to(line[words].span);
            match seen.insert(key[1..].join(" "), span) {
                Some(first) => self.report(twice(&key.join(" "), span, first)),
                None if kept.len() < limits::TOWN_LINES => kept.push(line),
                None => {
                    let title =
                        format!("too many `{}` lines: the limit is {}", key[0], limits::TOWN_LINES);
                    self.error(span, title, "merge some of them");
                    break;
                }
            }
        }
        kept
    }

    /// The value in each of some columns, as `share 20%, male 48%` gives them.
    fn columns<'n>(&mut self, list: Option<&'n Node>, names: &[&str]) -> Vec<Option<&'n Node>> {
        let mut cells: Vec<Option<&Node>> = vec![None; names.len()];
        for cell in list.iter().flat_map(|list| &list.children) {
            let column = self.one_of(&cell[0], "column", names);
            if let Some(first) = column.and_then(|column| cells[column].replace(cell)) {
                self.report(twice(self.text(&cell[0]), cell[0].span, first[0].span));
            }
        }
        cells.into_iter().map(|cell| Some(&cell?[1])).collect()
    }

    fn figure(&mut self, cell: Option<&Node>, usual: f64, range: RangeInclusive<f64>) -> f64 {
        cell.and_then(|cell| self.number_within(cell, range)).unwrap_or(usual)
    }

    pub(super) fn count(&mut self, integer: &Node, what: &str, most: u64) -> u64 {
        let count = self.literal(integer) as u64;
        if !(1..=most).contains(&count) {
            let title = format!("there cannot be {} {what}", self.text(integer));
            self.error(integer.span, title, format!("there must be from 1 to {most}"));
        }
        count.clamp(1, most)
    }

    /// What a word stands for in a fixed table.
    pub(super) fn listed<T: Copy>(
        &mut self,
        word: &Node,
        what: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
        self.one_of(word, what, &names).map(|position| choices[position].1)
    }

    fn room_kind(&mut self, line: &Node, floors: &[Option<Flooring>]) -> Option<RoomKind> {
        let kind = self.town_kind(&line[1], AREA);
        let used_as = self.listed(&line[3], "use", &Use::ALL);
        let needed = line.list_after(Rule::WITH).iter().map(|name| (name, true));
        let wanted = needed.chain(line.list_after(Rule::MAYBE).iter().map(|name| (name, false)));
        let mut furniture: Vec<Furniture> = Vec::new();
        for (word, is_needed) in wanted {
            let Some((name, persona)) = self.town_kind(word, PROP) else { continue };
            let piece =
                Furniture { name, look: self.play.personas[persona].role.look.clone(), is_needed };
            let is_bed = |piece: &Furniture| used_as.is_some_and(|used_as| piece.is_bed(used_as));
            if used_as.is_some_and(|used_as| !used_as.is_listed()) {
                self.error(
                    word.span,
                    "only the rooms of a layout are furnished",
                    "remove the furniture",
                );
                break;
            } else if furniture.len() == MOST_FURNITURE {
                let title =
                    format!("too much furniture: the limit is {MOST_FURNITURE} pieces a room");
                self.error(word.span, title, "remove some");
                break;
            } else if is_bed(&piece) && furniture.iter().any(is_bed) {
                self.error(
                    word.span,
                    "a bedroom names one bed",
                    "it gets as many as its sleepers need",
                );
            }
            furniture.push(piece);
        }
        let ((name, persona), used_as) = kind.zip(used_as)?;
        Some(RoomKind { name, used_as, floor: floors[persona].map(|given| given.floor), furniture })
    }

    fn schedule(&mut self, line: &Node) -> Option<Schedule> {
        let name: Name = self.text(&line[1]).into();
        if MEMBER.contains(&&*name) {
            self.error(
                line[1].span,
                format!("`{name}` is a column of `member`"),
                "choose another name",
            );
        }
        let mut hours = Vec::new();
        for span in line.all(Rule::hours) {
            let [leaves, returns] = [0, 1].map(|end| milliseconds(self.literal(&span[end])));
            if leaves == returns {
                self.error(
                    span.span,
                    "these hours begin as they end",
                    "write them as `08:00..18:00`",
                );
            }
            hours.push([leaves, returns]);
        }
        Some(Schedule { name, kind: self.town_kind(&line[3], CHARACTER)?.0, hours })
    }

    fn layout(&mut self, line: &Node, kinds: &[RoomKind]) -> Layout {
        let cells = self.columns(Some(&line[2]), &["share", "width", "depth", "varies"]);
        if cells[1].and(cells[2]).is_none() {
            self.error(
                line[1].span,
                "a layout needs a width and a depth",
                "add `width 7m, depth 9m`",
            );
        }
        let names = Vec::from_iter(kinds.iter().map(|kind| &*kind.name));
        let mut rooms = Vec::new();
        for cell in line.list_after(Rule::WITH) {
            let share = self.figure(Some(&cell[1]), 1.0, 1e-3..=1e6);
            rooms.extend(self.listed_room(&cell[0], &names).map(|kind| (kind, share)));
        }
        Layout {
            name: self.text(&line[1]).into(),
            share: self.figure(cells[0], 1.0, WEIGHT),
            size: [1, 2].map(|side| self.figure(cells[side], SIDES[0], SIDES[0]..=SIDES[1])),
            varies: self.figure(cells[3], 0.0, FRACTION),
            rooms,
        }
    }

    /// The position of a room, unless its own line has been reported.
    fn listed_room(&mut self, word: &Node, names: &[&str]) -> Option<usize> {
        let name = self.text(word);
        let mut lines = self.declarations(Rule::town).flat_map(Node::block);
        match names.iter().position(|known| *known == name) {
            Some(position) => self.kind(word).map(|_| position),
            None if self.diagnostics.errors() > 0
                && lines.any(|line| line.rule == Rule::a_room && self.text(&line[1]) == name) =>
            {
                None
            }
            None => self.one_of(word, "room", names),
        }
    }

    fn family_size(&mut self, line: &Node) -> FamilySize {
        let members = self.count(&line[1], "in a family", MOST_MEMBERS as u64) as usize;
        let cells = self.columns(line.child(Rule::factors), &["share", "male", "couple", "child"]);
        let couple = self.figure(cells[2], 0.0, FRACTION);
        if let Some(cell) = cells[2].filter(|_| members == 1 && couple > 0.0) {
            self.error(
                cell.span,
                "one person cannot be a couple",
                "remove `couple` from this line",
            );
        }
        FamilySize {
            members,
            share: self.figure(cells[0], 1.0, WEIGHT),
            male: self.figure(cells[1], 0.5, FRACTION),
            couple,
            child: self.figure(cells[3], 0.0, FRACTION),
        }
    }

    fn member_kind(&mut self, line: &Node, schedules: &[&str]) -> Option<MemberKind> {
        let age = self.listed(&line[1], "age", &Age::ALL);
        let role = self.listed(&line[2], "role", &Role::ALL);
        let names = Vec::from_iter(MEMBER.iter().chain(schedules).copied());
        let cells = self.columns(line.child(Rule::factors), &names);
        // A line that names no schedule has them all alike.
        let usual = f64::from(cells[MEMBER.len()..].iter().all(Option::is_none));
        let shares = cells[MEMBER.len()..].iter().map(|&cell| self.figure(cell, usual, WEIGHT));
        let schedules = Vec::from_iter(shares);
        if !schedules.is_empty() && schedules.iter().all(|&share| share == 0.0) {
            self.error(line.span, "these members keep no schedule", "give one a share above 0");
        }
        let share = self.figure(cells[0], 1.0, WEIGHT);
        let away = self.figure(cells[1], 0.0, FRACTION);
        Some(MemberKind { age: age?, role: role?, share, away, schedules })
    }

    fn bedroom_rules(&mut self, line: &Node) -> Bedrooms {
        let usual = Bedrooms::default();
        let cells = self.columns(Some(&line[1]), &["fit", "couples", "others"]);
        let couples =
            [("alone", Couples::Alone), ("together", Couples::Together), ("apart", Couples::Apart)];
        let others = [
            ("evenly", Sharing::Evenly),
            ("by_gender", Sharing::ByGender),
            ("by_age", Sharing::ByAge),
        ];
        Bedrooms {
            fit: self.figure(cells[0], usual.fit, FRACTION),
            couples: cells[1]
                .and_then(|word| self.listed(word, "rule", &couples))
                .unwrap_or(usual.couples),
            others: cells[2]
                .and_then(|word| self.listed(word, "rule", &others))
                .unwrap_or(usual.others),
        }
    }
}
