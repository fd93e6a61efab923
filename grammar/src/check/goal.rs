//! Goals and their clauses.

use rustc_hash::FxHashMap;

use super::Checker;
use super::action::all;
use super::expression::negated;
use super::graph::Edges;
use super::scope::{Binding, Context, keep_common};
use super::typing::constant;
use crate::play::{Act, Choice, Constant, Expr, Goal, Index, Link, Start, Trait};
use crate::syntax::{Node, Rule};

impl<'a> Checker<'a> {
    /// Checks every goal, each after those that activate it, since it sees their variables.
    pub(super) fn check_goals(&mut self) {
        let mut activators = self.activators();
        let mut kept: FxHashMap<Index, Vec<Binding<'a>>> = FxHashMap::default();
        let mut slots = FxHashMap::default();
        for index in self.dependencies_first(&mut activators, "subgoals", Self::trait_name) {
            let (node, owner) = self.personas.traits[index as usize];
            if node.rule != Rule::goal {
                continue;
            }
            self.enter(Context::Goal, owner);
            let mut offers =
                activators[index as usize].iter().filter_map(|(activator, _)| kept.get(activator));
            let mut bound = offers.next().cloned().unwrap_or_default();
            for offer in offers.clone() {
                keep_common(&mut bound, offer);
            }
            for offer in offers {
                self.note_joined(&bound, offer);
            }
            self.scope.bound = bound;
            self.scope.slots = slots;
            self.resources.user = index;
            if let Some(word) = node.child(Rule::EXTENDED)
                && !self.personas.extended.contains_key(&index)
            {
                let title = format!("no goal `{}` is inherited here", self.text(&node[1]));
                self.error(
                    word.span,
                    title,
                    "remove `extended`, or give this a kind that has the goal",
                );
            }
            let whole = self.whole_goal(index);
            self.play.traits[index as usize] = Trait::Goal(Box::new(self.goal(&whole)));
            slots = std::mem::take(&mut self.scope.slots);
            kept.insert(index, std::mem::take(&mut self.scope.bound));
        }
    }

    /// For each goal, the goals that activate it in some persona.
    fn activators(&mut self) -> Edges {
        let traits = self.personas.traits.clone();
        let activated: Edges = Vec::from_iter((0..).zip(&traits).map(|(index, &(_, owner))| {
            self.scope.me = owner;
            let node = self.whole_goal(index);
            let clauses = node.lines(Rule::children).filter(|it| !it.has(Rule::DEACTIVATES));
            let names = clauses.flat_map(|clause| &clause[1].children);
            names.filter_map(|name| Some((self.goal_name(name)?, name.span))).collect()
        }));
        let name_of = |index: Index| match traits[index as usize].0.rule {
            Rule::goal => self.members.goals.get(self.trait_name(index)),
            _ => None,
        };
        let mut edges = vec![Vec::new(); traits.len()];
        for (activator, goal, span) in self.references(&activated, name_of) {
            edges[goal as usize].push((activator, span));
        }
        edges
    }

    fn goal(&mut self, node: &Node) -> Goal {
        let mut goal = Goal {
            name: self.members.goals.get(self.text(&node[1])).unwrap_or(0),
            ..Goal::default()
        };
        let starts = Vec::from_iter(node.lines(Rule::start).map(Some));
        let whiles = Vec::from_iter(node.lines(Rule::lasts_while));
        goal.unconditional = starts.is_empty() && whiles.is_empty();
        let starts = if starts.is_empty() { vec![None] } else { starts };
        goal.starts =
            self.alternatives(starts, "by only one of the `start` lines", |checker, start| {
                checker.start(start, &whiles)
            });
        goal.variables = self.variables_since(0);
        goal.bound_at_start = goal.variables.len();
        goal.lasts = self.scoped("only in this line", |checker| {
            all(whiles.iter().map(|clause| checker.polled(&clause[1])).collect())
        });

        self.goal_measures(node, &mut goal);
        for clause in node.block() {
            self.scope.searches = 0;
            self.scoped("only in this line", |checker| checker.clause(clause, &mut goal));
        }
        if let Some(plan) = self.single(node.lines(Rule::plan), "plan") {
            if let Some(act) = node.lines(Rule::act).next() {
                let later = if act.span > plan.span { act } else { plan };
                self.error(
                    later[0].span,
                    "a goal has one plan or `do` lines, not both",
                    "move the `do` lines into the plan, or into another goal",
                );
            }
            goal.plan = Some(self.steps(plan.block(), &mut goal.variables));
        }
        if let Some(clause) = self.single(node.lines(Rule::restarts), "restarts") {
            let margin = clause.after(Rule::BY).map(|margin| self.amount(margin));
            goal.restarts = margin.or(Some(constant(Constant::Number(0.0), clause.span)));
            let mut choices = goal
                .starts
                .iter()
                .map(|it| &it.choice)
                .chain(goal.acts.iter().map(|it| &it.choice));
            if goal.starts.iter().all(|it| it.trigger.on.is_none())
                && !choices.any(|it| matches!(it, Choice::Lowest(_)))
            {
                let help = "give it a `start on`, or a `prefer lowest` or `highest` in a `start` or a `do` line";
                self.warn(clause.span, "nothing can restart this goal", help);
            }
        }
        goal
    }

    /// The clauses that each give a goal one number.
    fn goal_measures(&mut self, node: &Node, goal: &mut Goal) {
        let mut measure = |keyword: Rule, what: &str| {
            let given = node
                .block()
                .iter()
                .filter(|clause| !matches!(clause.rule, Rule::start | Rule::ending | Rule::act));
            self.single(given.filter_map(|clause| clause.after(keyword)), what).map(|value| {
                match keyword {
                    Rule::COOLDOWN | Rule::LIKELIHOOD => self.amount(value),
                    _ => self.number(value),
                }
            })
        };
        goal.priority = measure(Rule::PRIORITY, "priority");
        goal.cooldown = measure(Rule::COOLDOWN, "cooldown");
        goal.likelihood = measure(Rule::LIKELIHOOD, "likelihood");
        goal.hope = measure(Rule::HOPE, "hope");
        goal.fear = measure(Rule::FEAR, "fear");
        goal.success = measure(Rule::SUCCESS, "importance success");
        goal.failure = measure(Rule::FAILURE, "importance failure");
        if let Some(likelihood) = &goal.likelihood
            && let Some(number) = likelihood.number().filter(|&number| number > 1.0)
        {
            self.warn(
                likelihood.span,
                "a likelihood is at most 1",
                format!("did you mean `{number}%`?"),
            );
        }
    }

    fn start(&mut self, start: Option<&Node>, whiles: &[&Node]) -> Start {
        self.scope.searches = 0;
        let mut trigger = start.map(|start| self.trigger(start)).unwrap_or_default();
        let conditions = trigger
            .when
            .take()
            .into_iter()
            .chain(whiles.iter().map(|clause| self.polled(&clause[1])));
        trigger.when = all(conditions.collect());
        let every = start.and_then(|start| self.number_after(start, Rule::EVERY));
        Start { trigger, every, choice: start.map(|start| self.choice(start)).unwrap_or_default() }
    }

    fn clause(&mut self, clause: &Node, goal: &mut Goal) {
        let links = match (clause.rule, clause[0].rule) {
            (_, Rule::SUBGOALS) => vec![Link::Activates, Link::Deactivates],
            (_, Rule::ACTIVATES) => vec![Link::Activates],
            (_, Rule::DEACTIVATES) => vec![Link::Deactivates],
            (_, Rule::NECESSARY) => vec![Link::Necessary],
            (_, Rule::SUFFICIENT) => vec![Link::Sufficient],
            (_, Rule::FACILITATES) => vec![Link::Shifts(self.number(&clause[3]))],
            (_, Rule::INHIBITS) => vec![Link::Shifts(negated(self.number(&clause[3])))],
            (Rule::uses, _) => return goal.uses |= self.uses(clause),
            (Rule::ending, Rule::SUCCEED) => return goal.succeed.push(self.trigger(clause)),
            (Rule::ending, _) => return goal.fail.push(self.trigger(clause)),
            (Rule::finally, _) => return goal.finally.extend(self.effects(clause)),
            (Rule::act, _) => {
                let (when, choice) = (self.when(clause), self.choice(clause));
                return goal.acts.push(Act { calls: self.calls(&clause[1]), when, choice });
            }
            _ => return,
        };
        for other in clause.list(Rule::names).iter().filter_map(|name| self.goal_name(name)) {
            goal.links.extend(links.iter().map(|link| (link.clone(), other)));
        }
    }

    /// The `prefer` of a statement.
    pub(super) fn choice(&mut self, statement: &Node) -> Choice {
        let Some(choice) = statement.child(Rule::choice) else { return Choice::First };
        let lowest: Option<Expr> = self.number_after(choice, Rule::LOWEST);
        lowest
            .or_else(|| self.number_after(choice, Rule::HIGHEST).map(negated))
            .map_or(Choice::Random, Choice::Lowest)
    }
}
