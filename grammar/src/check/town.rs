//! A `town` as a whole: its kinds, and whether its houses can be built. Also `dormant`.

use std::collections::BTreeSet;

use pathema_protocol::Name;

use super::Checker;
use super::declare::Thing;
use super::ground::Flooring;
use super::members::declared_type;
use super::personas::Who;
use super::typing::Type;
use crate::play::census::{Age, Census, Gender, Layout, Role, Use};
use crate::play::{AREA, CHARACTER, Given, Index, PROP, Town};
use crate::source::Span;
use crate::syntax::{Node, Rule};

impl<'a> Checker<'a> {
    /// The words that name the kinds of the town's rooms, furniture and residents.
    pub(super) fn town_kinds(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.declarations(Rule::town).flat_map(Node::block).flat_map(|line| {
            let furniture = line.list_after(Rule::WITH).iter().chain(line.list_after(Rule::MAYBE));
            match line.rule {
                Rule::a_room => Vec::from_iter(furniture.chain([&line[1]])),
                Rule::a_schedule => vec![&line[3]],
                _ => Vec::new(),
            }
        })
    }

    /// `floors` has each persona's.
    pub(super) fn check_town(&mut self, floors: &[Option<Flooring>]) {
        let Some(node) = self.single(self.declarations(Rule::town), "town") else { return };
        let errors = self.diagnostics.errors();
        if self.builder.is_none() {
            let help = "turn on the feature `town` of `pathema-mind`";
            self.error(node[0].span, "this program cannot build a town", help);
        }
        let (place, builder) = (node.whole_span(), self.builder);
        self.play.town = Some(Town { place, builder, ..Town::default() });
        let census = self.census(node, floors);
        self.reserve_names(&census);
        // A line that could not be read or checked may be just the one that is missing.
        let is_sound = |checker: &Self| {
            checker.diagnostics.errors() == errors
                && !checker.diagnostics.is_full()
                && checker.syntax.unread.is_empty()
        };
        if is_sound(self) {
            self.require_tables(node, &census);
            self.check_givens(&census);
        }
        if is_sound(self) {
            for (line, layout) in node.lines(Rule::a_layout).zip(&census.layouts) {
                self.try_layout(line, layout, &census);
            }
        }
        // With no houses, the tests' names for them are neither looked up nor reported.
        let houses = if is_sound(self) { census.houses } else { 0 };
        let mut first_names = [Vec::new(), Vec::new()];
        for line in node.lines(Rule::first_names) {
            if let Some(gender) = self.one_of(&line[1], "gender", &["female", "male"]) {
                first_names[gender].extend(line[2].children.iter().map(|it| self.text(it).into()));
            }
        }
        if let Some(town) = &mut self.play.town {
            town.first_names = first_names;
            town.census = Census { houses, ..census };
        }
    }

    /// The name and the persona of a kind, which must be a kind of `nature`.
    pub(super) fn town_kind(&mut self, word: &Node, nature: Index) -> Option<(Name, usize)> {
        let kind = self.kind(word)?;
        let name = self.play.kinds[kind as usize].name.clone();
        let persona = self.play.kinds[kind as usize].persona;
        if !self.play.personas[persona as usize].is(nature) {
            let nature = self.play.kinds[nature as usize].name.clone();
            let title = format!("`{name}` must be a kind of {nature} to stand here");
            self.error(word.span, title, format!("declare it as `kind {name} is {nature}`"));
            return None;
        }
        self.play.town.as_mut()?.personas.insert(name.clone(), persona);
        Some((name, persona as usize))
    }

    fn reserve_names(&mut self, census: &Census) {
        let is_taken = |name: &str| {
            census.number_in(name).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with('_'))
        };
        let names = (0..).zip(self.declared.world.all());
        // A kind of the town's own name would give its names to whatever is spawned of it.
        let clashes = names.filter(|(_, name)| is_taken(name) || **name == *census.name);
        let clash = clashes.map(|(index, name)| (index, name.to_owned())).next();
        if let Some((index, name)) = clash {
            let span =
                Some(self.declared.world.span(index)).filter(|&span| span != Span::default());
            let town = self.declarations(Rule::town).next().map(|town| town[1].span);
            let help = format!(
                "its houses are `{0}_1`, `{0}_2` and so on: rename one or the other",
                census.name
            );
            self.error(
                span.or(town).unwrap_or_default(),
                format!("the town has the name `{name}`"),
                help,
            );
        }
    }

    fn require_tables(&mut self, town: &Node, census: &Census) {
        let has = |age: Age| census.members.iter().any(|kind| kind.age == age && kind.share > 0.0);
        let (mut heads, sizes) = (census.members.iter(), || census.families.iter());
        let needs_others =
            |share: &dyn Fn(f64) -> bool| sizes().any(|size| size.members > 1 && share(size.child));
        let needed = [
            (census.houses > 0, "no number of houses", "houses 1000"),
            (
                census.room_for(Use::Passage).is_some(),
                "no room for a passage",
                "room corridor as passage",
            ),
            (
                census.room_for(Use::Garden).is_some(),
                "no room for a garden",
                "room garden as garden",
            ),
            (
                census.room_for(Use::Away).is_some(),
                "nowhere for those who are away",
                "room elsewhere as away",
            ),
            (
                census.layouts.iter().any(|layout| layout.share > 0.0),
                "no layout with a share",
                "layout flat width 6m, depth 7m with living_room 20, bedroom 12",
            ),
            (sizes().any(|size| size.share > 0.0), "no family with a share", "family 2 share 100%"),
            (
                !census.schedules.is_empty(),
                "no schedule",
                "schedule morning as resident away 08:00..18:00",
            ),
            (
                heads.any(|kind| (kind.age, kind.role) == (Age::Adult, Role::Responsible)),
                "no one to head its families",
                "member adult responsible away 90%",
            ),
            (
                has(Age::Adult) || !needs_others(&|child| child < 1.0),
                "adults in its families, and no such member with a share",
                "member adult relative share 100%",
            ),
            (
                has(Age::Child) || !needs_others(&|child| child > 0.0),
                "children in its families, and no such member with a share",
                "member child student share 100%",
            ),
        ];
        for (_, lack, line) in needed.into_iter().filter(|needed| !needed.0) {
            self.error(
                town[1].span,
                format!("this town has {lack}"),
                format!("add a line such as `{line}`"),
            );
        }
    }

    fn try_layout(&mut self, line: &Node, layout: &Layout, census: &Census) {
        if let Some(Err(why)) = self.builder.map(|builder| (builder.try_layout)(census, layout)) {
            self.error(
                line[1].span,
                why.to_string(),
                "change the size, the rooms or their furniture",
            );
        }
    }

    /// Checks that each attribute that the town fills in can hold what it is given.
    fn check_givens(&mut self, census: &Census) {
        let Some(town) = &self.play.town else { return };
        let personas =
            census.schedules.iter().filter_map(|schedule| town.personas.get(&schedule.kind));
        let traits = personas.flat_map(|&persona| &self.play.personas[persona as usize].traits);
        for index in BTreeSet::from_iter(traits.copied()) {
            let (node, _) = self.personas.traits[index as usize];
            let Some(name) = node.children.get(1).filter(|_| node.rule == Rule::has) else {
                continue;
            };
            let Some((wanted, symbols)) = self.given_type(self.text(name), census) else {
                continue;
            };
            let attribute = self.members.attributes.get(self.text(name));
            self.texts.given.extend(attribute);
            let among =
                Vec::from_iter(node.list_after(Rule::AMONG).iter().map(|word| self.text(word)));
            let found = attribute.map_or(Type::Unknown, |name| self.attribute_type(name));
            if !self.fits(found, wanted)
                || !(among.is_empty() || symbols.iter().all(|symbol| among.contains(&&**symbol)))
            {
                let span = declared_type(node).unwrap_or(name).span;
                let name = self.text(name);
                let among = if symbols.is_empty() {
                    String::new()
                } else {
                    format!(" among {}", symbols.join(", "))
                };
                let title =
                    format!("the town fills in `{name}`, and this cannot hold what it gives");
                self.error(
                    span,
                    title,
                    format!("write `has {name} = none{among}`, or choose another name"),
                );
            }
        }
    }

    /// What the town gives an attribute of some name, and the symbols if that is text.
    fn given_type(&self, name: &str, census: &Census) -> Option<(Type, Vec<Name>)> {
        let symbols =
            |names: &[&str]| (Type::Text, names.iter().map(|&name| name.into()).collect());
        Some(match (Given::named(name), self.thing(name)) {
            (Some(Given::Age), _) => symbols(&Age::ALL.map(|age| age.0)),
            (Some(Given::Gender), _) => symbols(&Gender::ALL.map(|gender| gender.0)),
            (Some(Given::Role), _) => symbols(&Role::ALL.map(|role| role.0)),
            (Some(Given::Schedule), _) => {
                (Type::Text, census.schedules.iter().map(|one| one.name.clone()).collect())
            }
            (Some(Given::Leaves | Given::Returns), _) => (Type::Number, Vec::new()),
            (Some(Given::Partner), _) => (Type::Entity(Who::Kind(CHARACTER)), Vec::new()),
            (None, Some(Thing::Kind(kind)))
                if self.play.town.as_ref()?.personas.contains_key(name) =>
            {
                let is_part =
                    [AREA, PROP].iter().any(|&nature| self.personas.descends(kind, nature));
                is_part.then(|| (Type::Entity(Who::Kind(kind)), Vec::new()))?
            }
            _ => return None,
        })
    }

    /// Reports `dormant` on anything but an area.
    pub(super) fn check_dormancy(&mut self) {
        let mut misfits = BTreeSet::new();
        for persona in &mut self.play.personas {
            let is_dormant =
                |index: &&Index| self.personas.traits[**index as usize].0.rule == Rule::dormant;
            let line = persona.traits.iter().find(is_dormant).copied().filter(|_| persona.used);
            persona.is_dormant = line.is_some();
            misfits.extend(line.filter(|_| !persona.is(AREA)));
        }
        for index in misfits {
            let span = self.personas.traits[index as usize].0.span;
            self.error(
                span,
                "only an area can be dormant",
                "put it in the braces of the area that this is in",
            );
        }
    }
}
