//! Follows one rehearsal. What the trace tells is counted exactly, and the rest is sampled.

use std::collections::{BTreeMap, HashMap};

use pathema_mind::Play;
use pathema_mind::hosting::{Inspector, Rehearsal};
use pathema_protocol::{Dice, GoalChange, Happened, Line, Name, Outcome, Time};

use super::Run;
use super::group::{Group, group_name};
use super::measure::bin_width;
use super::response::Presses;

/// The most groups that are followed.
const GROUPS: usize = 40;
/// The most errors and warnings that are kept.
const PROBLEMS: usize = 50;
/// How many samples there are to a bin of a timeline.
const SAMPLES: Time = 32;
/// The least time for which a sample stands.
const FINEST: Time = 250;

/// A goal flips if it is dropped this soon after it starts, and is taken up as soon again.
pub(super) fn flip(play: &Play) -> Time {
    play.checked().every.saturating_mul(2).clamp(3000, 30_000)
}

/// Its times are since the run began.
pub(crate) struct Observer {
    in_town: bool,
    flip: Time,
    /// The story time at which the run began.
    start: Time,
    groups: Vec<Group>,
    has_more_groups: bool,
    /// Those who are awake. Only sums are taken from it, so its order does not matter.
    members: HashMap<Name, Member>,
    presses: Presses,
    problems: Vec<String>,
    /// A sample falls at random in its stretch of time, so as not to keep step with a habit.
    dice: Dice,
    /// When the next sample is, and the start and the end of the stretch that it stands for.
    sample: [Time; 3],
}

struct Member {
    group: usize,
    /// When it came in, or woke.
    since: Time,
    /// Those that it has started, by their positions in the group.
    goals: BTreeMap<usize, GoalState>,
    /// The position of the goal that it last started.
    latest: Option<usize>,
}

#[derive(Clone, Copy)]
enum GoalState {
    Idle,
    /// Since a time.
    Active(Time),
    /// It ended at a time, soon after starting and without success.
    Dropped(Time),
}

impl Observer {
    pub fn new(play: &Play, start: Time, rehearsal: &mut Rehearsal) -> Self {
        let checked = play.checked();
        let mut observer = Self {
            in_town: checked.town.is_some(),
            flip: flip(play),
            start,
            groups: Vec::new(),
            has_more_groups: false,
            members: HashMap::new(),
            presses: Presses::new(checked.sensors.iter().map(|sensor| sensor.name.clone())),
            problems: Vec::new(),
            dice: Dice::new(0, "report", ""),
            sample: [0; 3],
        };
        observer.plan_sample();
        let mut insight = rehearsal.insight();
        insight.tally();
        for who in Vec::from_iter(insight.awake().cloned()) {
            observer.admit(&who, 0, &mut insight);
        }
        observer
    }

    fn plan_sample(&mut self) {
        let from = self.sample[2];
        let length = (bin_width(from) / SAMPLES).max(FINEST);
        self.sample = [from + (self.dice.unit() * length as f64) as Time, from, from + length];
    }

    /// Takes the samples that fall before a story time, until which nothing happens.
    pub fn look_until(&mut self, time: Time, rehearsal: &mut Rehearsal) {
        while self.start + self.sample[0] < time {
            let [now, from, to] = self.sample;
            rehearsal.wait_until(self.start + now);
            let mut insight = rehearsal.insight();
            for group in &mut self.groups {
                let chosen = group.next_sampled();
                let weight = (to - from) as f64 * group.members.len() as f64 / chosen.len() as f64;
                for sample in chosen.iter().filter_map(|who| insight.sample(who).ok()) {
                    group.sample(now, weight.round(), &sample, self.in_town);
                }
            }
            self.plan_sample();
        }
    }

    /// Takes in what has happened at a story time.
    pub fn hear(&mut self, time: Time, lines: &[Line], rehearsal: &mut Rehearsal) {
        let now = time.saturating_sub(self.start);
        let mut insight = rehearsal.insight();
        self.presses.forget_old(now);
        for line in lines {
            self.hear_line(now, &line.what, &mut insight);
        }
        insight.departures().for_each(|who| self.dismiss(who, now));
    }

    fn hear_line(&mut self, now: Time, what: &Happened, insight: &mut Inspector<'_>) -> Option<()> {
        match what {
            Happened::Sensor { sensor } => self.presses.press(sensor, now),
            Happened::Woke { who, .. } => _ = self.admit(who, now, insight),
            Happened::Dozed { who, .. } => self.dismiss(who, now),
            Happened::Goal { who, goal, change: GoalChange::Started } => {
                self.start_goal(who, goal, now, insight)?
            }
            Happened::Goal { who, goal, change } => self.end_goal(who, goal, *change, now)?,
            Happened::Directive { who, verb, .. } => {
                let group = self.admit(who, now, insight)?;
                let action = self.groups[group].actions.entry(verb.clone()).or_default();
                action.starts.add(now, &self.presses);
            }
            Happened::Outcome { result: Outcome::Done, .. }
            | Happened::Line { .. }
            | Happened::Caption { .. }
            | Happened::Conversation { .. } => {}
            Happened::Outcome { who, verb, result, reason } => {
                let action = self.groups[self.members.get(who)?.group].actions.get_mut(verb)?;
                action.failed += u64::from(*result == Outcome::Failed);
                action.cancelled += u64::from(*result == Outcome::Cancelled);
                action.reason = action.reason.take().or_else(|| reason.clone());
            }
            Happened::Emotion { who, emotion, intensity, toward } => {
                let group = self.admit(who, now, insight)?;
                let group = &mut self.groups[group];
                group.onsets.entry(emotion.clone()).or_default().add(now, &self.presses);
                let bond = group.bond(emotion, group_name(toward.as_ref()?, self.in_town))?;
                (bond.onsets, bond.peak) = (bond.onsets + 1, bond.peak.max(*intensity));
            }
        }
        Some(())
    }

    /// The group of a character, who is followed from now on, unless there is no room for that.
    fn admit(&mut self, who: &Name, now: Time, insight: &mut Inspector<'_>) -> Option<usize> {
        if let Some(member) = self.members.get(who) {
            return Some(member.group);
        }
        let name = group_name(who, self.in_town);
        let position = self.groups.iter().position(|group| *group.name == *name);
        let position = position.unwrap_or(self.groups.len());
        if position == GROUPS {
            self.has_more_groups = true;
            return None;
        } else if position == self.groups.len() {
            self.groups.push(Group::new(name));
            self.groups[position].learn(insight.goal_summaries(who).unwrap_or_default());
        }
        let group = &mut self.groups[position];
        group.members.insert(who.clone());
        group.most = group.most.max(group.members.len());
        let member = Member { group: position, since: now, goals: BTreeMap::new(), latest: None };
        self.members.insert(who.clone(), member);
        Some(position)
    }

    fn dismiss(&mut self, who: &Name, now: Time) {
        let Some(member) = self.members.remove(who) else { return };
        let group = &mut self.groups[member.group];
        group.members.remove(who);
        group.presence.add(member.since, now);
        for (position, state) in member.goals {
            if let GoalState::Active(since) = state {
                group.goals[position].active.add(since, now);
            }
        }
    }

    fn start_goal(
        &mut self,
        who: &Name,
        name: &Name,
        now: Time,
        insight: &mut Inspector<'_>,
    ) -> Option<()> {
        let group = self.admit(who, now, insight)?;
        let (group, member) = (&mut self.groups[group], self.members.get_mut(who)?);
        // It may have a goal that the first of its group has not.
        let position = group.position(name).or_else(|| {
            group.learn(insight.goal_summaries(who).ok()?);
            group.position(name)
        })?;
        let before = member.goals.insert(position, GoalState::Active(now));
        let goal = &mut group.goals[position];
        goal.starts.add(now, &self.presses);
        goal.flips +=
            u64::from(matches!(before, Some(GoalState::Dropped(then)) if now - then <= self.flip));
        if let Some(latest) = member.latest.replace(position) {
            *group.goals[latest].next.entry(name.clone()).or_default() += 1;
        }
        Some(())
    }

    fn end_goal(&mut self, who: &Name, name: &Name, change: GoalChange, now: Time) -> Option<()> {
        let member = self.members.get_mut(who)?;
        let group = &mut self.groups[member.group];
        let position = group.position(name)?;
        let (state, goal) = (member.goals.get_mut(&position)?, &mut group.goals[position]);
        let GoalState::Active(since) = *state else { return None };
        goal.active.add(since, now);
        goal.endings[change as usize - GoalChange::Succeeded as usize] += 1;
        let is_dropped = change != GoalChange::Succeeded && now - since <= self.flip;
        *state = if is_dropped { GoalState::Dropped(now) } else { GoalState::Idle };
        Some(())
    }

    pub fn note_problem(&mut self, words: String) {
        if self.problems.len() < PROBLEMS {
            self.problems.push(words);
        }
    }

    /// The figures of a run that is over at a story time.
    pub fn finish(mut self, seed: u64, time: Time, rehearsal: &mut Rehearsal) -> Run {
        let length = time.saturating_sub(self.start);
        for who in Vec::from_iter(self.members.keys().cloned()) {
            self.dismiss(&who, length);
        }
        self.groups.iter_mut().for_each(|group| group.close(length));
        Run {
            seed: seed.to_string(),
            length,
            cycles: rehearsal.cycles(),
            presses: self.presses.counts,
            troubles: self.problems,
            has_more_groups: self.has_more_groups,
            groups: self.groups,
            lines: rehearsal.insight().firings(),
            sayings: rehearsal.insight().sayings(),
        }
    }
}
