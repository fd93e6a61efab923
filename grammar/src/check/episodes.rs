//! `remembers` and `recalls`.

use super::Checker;
use super::typing::Type;
use crate::play::{EPISODE, Form, Index, Pattern, Relation, Remembers, Topic, Trait};
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// The relation that holds episodes of a topic, and how many objects and options they have.
    fn episodes(&mut self, topic: Topic) -> (Index, usize, usize) {
        let play = &self.play;
        let (name, objects, options) = match topic {
            Topic::Did(it) | Topic::Failed(it) => {
                let action = &play.actions[it as usize];
                let fails = if topic == Topic::Failed(it) { "fails " } else { "" };
                (format!("{fails}{}", action.verb.name), action.objects.len(), action.options.len())
            }
            Topic::Sensor(it) => (format!("sensor {}", self.declared.sensors.names.name(it)), 0, 0),
            Topic::Happening(it) => {
                (format!("happening {}", self.declared.happenings.names.name(it)), 0, 0)
            }
            Topic::Goal(it, change) => {
                (format!("goal {} {change:?}", play.goals[it as usize]), 0, 0)
            }
        };
        let known = play
            .relations
            .iter()
            .position(|it| matches!(it, Relation::Episodes(it) if *it == topic));
        let (name, width) = (format!("episodes of {name}"), 1 + objects + options + EPISODE);
        let relation = known.map(|it| it as Index);
        (
            relation.unwrap_or_else(|| self.hidden_fact(name, width, Relation::Episodes(topic))),
            objects,
            options,
        )
    }

    pub(super) fn remembers(&mut self, node: &Node) -> Option<Trait> {
        let trigger = self.trigger(node);
        let lasts = self.number_after(node, Rule::FOR);
        let reminds = node.after(Rule::REMINDS).map(|share| self.amount(share));
        self.warn_of_a_large_share(
            node.after(Rule::REMINDS),
            reminds.as_ref().and_then(|it| it.number()),
        );
        let (relation, ..) = self.episodes(trigger.on.as_ref()?.topic);
        self.usage.believed.insert(relation);
        Some(Trait::Remembers(Box::new(Remembers { trigger, relation, lasts, reminds })))
    }

    pub(super) fn warn_of_a_large_share(&mut self, node: Option<&Node>, share: Option<f64>) {
        if let Some((node, share)) = node.zip(share).filter(|it| it.1 > 1.0) {
            self.warn(
                node.span,
                "this share is more than the whole",
                format!("did you mean `{share}%`?"),
            );
        }
    }

    pub(super) fn recalls(&mut self, node: &Node) -> Option<Form> {
        let event = self.event(&node[1]);
        let [time, feeling] = [Rule::AT, Rule::FEELING].map(|keyword| {
            node.after(keyword).map_or(Pattern::ANY, |it| self.pattern(it, Type::Number))
        });
        let event = event?;
        let (relation, objects, options) = self.episodes(event.topic);
        self.usage.sought_facts.push((relation, node[1].span));
        let mut patterns = [vec![event.subject], event.objects].concat();
        patterns.resize(1 + objects + options, Pattern::ANY);
        for (position, pattern) in event.options {
            patterns[1 + objects + position] = pattern;
        }
        patterns.extend([time, feeling]);
        patterns.resize(1 + objects + options + EPISODE, Pattern::ANY);
        Some(Form::Believes(relation, patterns))
    }
}
