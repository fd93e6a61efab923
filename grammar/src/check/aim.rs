//! Aims, and the numbers that are marked `tune`.

use pathema_protocol::milliseconds;

use super::Checker;
use super::declare::Thing;
use super::description::FRACTION;
use super::personas::Who;
use super::scope::Context;
use crate::play::{Aim, Check, FreeNumber, Measure, Stimulus, Want};
use crate::source::Span;
use crate::syntax;
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    pub(super) fn check_aims(&mut self) {
        for node in self.declarations(Rule::aim) {
            self.enter(Context::World, Who::Anyone);
            let run = self.single(node.lines(Rule::length), "run");
            let length = run.map_or(1, |run| self.duration(&run[1], 1));
            let stimuli = node.lines(Rule::stimulus).filter_map(|it| self.stimulus(it)).collect();
            let wants = node.lines(Rule::want).filter_map(|it| self.want(it, length)).collect();
            for (rule, word, example) in [
                (Rule::length, "run", "run 1h"),
                (Rule::want, "want", "want Rex: share(does bark) in 5%..10%"),
            ] {
                if node.lines(rule).next().is_none() && !self.is_excused(word) {
                    let help = format!("add one, as in `{example}`");
                    self.error(node[1].span, format!("this aim has no `{word}`"), help);
                }
            }
            let title = syntax::plain_text(&node[1], self.sources);
            let is_performed = run.is_some_and(|run| run.has(Rule::PERFORM));
            self.play.aims.push(Aim { title, length, is_performed, stimuli, wants });
        }
    }

    fn stimulus(&mut self, node: &Node) -> Option<Stimulus> {
        self.enter(Context::World, Who::Anyone);
        let repeats = node.has(Rule::EVERY);
        let time = node.children.get(2).map_or(0, |it| self.duration(it, 10 * u64::from(repeats)));
        let check = match node[0].rule {
            Rule::choose_any => Check::ChooseAny(self.entity(&node[0][1], Some(Rule::character))?),
            _ => self.a_check(&node[0])?,
        };
        Some(Stimulus { span: node.span, check, time, repeats })
    }

    fn want(&mut self, node: &Node, length: u64) -> Option<Want> {
        self.enter(Context::World, Who::Anyone);
        let range = node.child(Rule::range)?;
        let [low, high] = [&range[1], &range[2]].map(|it| self.fixed_number(it));
        let needed = node.after(Rule::LEAST).and_then(|it| self.number_within(it, FRACTION));
        let (low, high) = low.zip(high)?;
        if low > high {
            self.error(range.span, "this range runs downward", "put the lesser number first");
        }
        let kind = match self.thing(self.text(&node[1])) {
            Some(Thing::Kind(_)) => self.kind(&node[1]),
            _ => self.viewpoint(&node[1], None).map(|_| None)?,
        };
        kind.inspect(|&kind| self.enter(Context::Test, Who::Kind(kind)));
        let (name, measured) = (node[1].span, &node[2]);
        if !measured.has(Rule::TIMES) {
            self.note(measured[0].span, "measure", Span::default());
        }
        let is = |word: &str| self.text(&measured[0]).eq_ignore_ascii_case(word);
        let measure = if is("share") {
            Measure::Share(self.condition(&measured[1]))
        } else if is("mean") {
            Measure::Mean(self.number(&measured[1]))
        } else if is("delay") {
            Measure::Delay(self.event(&measured[1])?, self.event(&measured[2])?)
        } else {
            let period = measured.child(Rule::unit_of_time);
            let period = period.map(|it| milliseconds(syntax::seconds_in(self.text(it))));
            let event = self.event(&measured[1])?;
            match period.filter(|_| measured.has(Rule::EACH)) {
                Some(period) if period > length => {
                    let title = "the run is shorter than one of these periods";
                    self.error(measured.span, title, "lengthen the `run`, or write `per`");
                    return None;
                }
                Some(period) => Measure::Each(event, period),
                None => Measure::Times(event, period),
            }
        };
        if matches!(measure, Measure::Share(_)) && high > 1.0 {
            self.error(range.span, "a share is at most 100%", "write it as in `5%..10%`");
        }
        Some(Want { name, kind, measure, span: measured.span, range: [low, high], needed })
    }

    /// The value of a number that is marked `tune`.
    pub(super) fn free_number(&mut self, node: &Node) -> f64 {
        let [value, low, high] = [1, 3, 4].map(|at| self.literal(&node[at]));
        if !(low <= value && value <= high && low < high) {
            let help = "give a value, and then a range that holds it, as in `tune 30s in 2s..2min`";
            self.error(node.span, "this number is not in its range", help);
        }
        let number = &node[1][node[1].children.len() - 1];
        let unit = number.child(Rule::unit).map_or("", |it| self.text(it));
        let range = [low, high].map(|end| match unit {
            "%" => end * 100.0,
            _ if unit.eq_ignore_ascii_case("ms") => end * 1000.0,
            _ => end / syntax::seconds_in(unit),
        });
        let digits = Span { start: node[1].span.start, end: number[0].span.end };
        self.play.free_numbers.insert(digits.start, FreeNumber { whole: node.span, digits, range });
        value
    }
}
