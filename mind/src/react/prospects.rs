//! Prospect reactions: the emotions of goals.

use pathema_grammar::play::Emotion;
use pathema_protocol::GoalChange;

use crate::character::Pursuit;
use crate::character::attributes::within;
use crate::compile::Code;
use crate::thought::Thought;
use crate::value::TOLERANCE;

impl Thought<'_> {
    /// Evaluates the likelihood of every active goal that has one.
    pub fn weigh_prospects(&mut self) {
        self.weigh_where(|_| true);
    }

    /// Lets the links of a plan that has just ended take effect at once.
    pub fn weigh_shifted(&mut self) {
        self.weigh_where(|goal| goal.shift != 0.0);
    }

    #[inline]
    fn weigh_where(&mut self, is_due: impl Fn(&Pursuit) -> bool) {
        for (position, role) in self.persona.goals.iter().enumerate() {
            let state = &self.me.goals[position];
            if state.active && role.goal.likelihood.is_some() && is_due(state) {
                self.attend_to(position);
                self.weigh(position, false);
            }
        }
    }

    /// Evaluates the present goal's likelihood, and replaces its hope and fear if that is news.
    pub(super) fn weigh(&mut self, position: usize, starts: bool) {
        let role = &self.persona.goals[position];
        let goal = &*role.goal;
        let Some(likelihood) = &goal.likelihood else {
            self.me.goals[position].was_likely = true;
            return;
        };
        let stated = likelihood.get(self).or(1.0);
        let state = &mut self.me.goals[position];
        let likelihood = within(within(stated, 0.0, 1.0) + state.shift, 0.0, 1.0);
        if !starts && (likelihood - state.likelihood).abs() <= TOLERANCE {
            return;
        }
        let is_likely = likelihood >= 0.5 - TOLERANCE;
        state.likelihood = likelihood;
        state.was_likely |= is_likely;
        state.was_unlikely |= !is_likely;
        let (emotion, importance, stated, usual) = if is_likely {
            (Emotion::Hope, &goal.success, &goal.hope, 10.0 * likelihood)
        } else {
            (Emotion::Fear, &goal.failure, &goal.fear, 10.0 * (1.0 - likelihood))
        };
        let potential = if self.or_zero(importance) > 0.0 {
            stated.as_ref().map_or(usual, |stated| stated.float(self))
        } else {
            0.0
        };
        let intensity = self.intensity(emotion, potential).unwrap_or(0.0);
        let prospect = if is_likely { intensity } else { -intensity };
        if self.replace_prospect(position, prospect) * prospect <= 0.0 && intensity > 0.0 {
            self.leave_marks(emotion, intensity, None, &self.causes(role));
        }
    }

    /// Gives the prospect that there was.
    fn replace_prospect(&mut self, position: usize, prospect: f64) -> f64 {
        let old = std::mem::replace(&mut self.me.goals[position].prospect, prospect);
        self.desk.totals[Emotion::Hope as usize] += prospect.max(0.0) - old.max(0.0);
        self.desk.totals[Emotion::Fear as usize] += old.min(0.0) - prospect.min(0.0);
        old
    }

    /// Removes the present goal's hope and fear, and launches what its ending brings.
    pub(super) fn launch_ending(&mut self, position: usize, change: GoalChange) {
        self.replace_prospect(position, 0.0);
        let role = &self.persona.goals[position];
        let state = &self.me.goals[position];
        let emotions = match change {
            GoalChange::Succeeded => [
                Some(if state.was_likely { Emotion::Satisfaction } else { Emotion::Joy }),
                state.was_unlikely.then_some(Emotion::Relief),
            ],
            GoalChange::Failed => [
                state.was_likely.then_some(Emotion::Disappointment),
                Some(if state.was_unlikely { Emotion::FearsConfirmed } else { Emotion::Distress }),
            ],
            _ => return,
        };
        for (emotion, importance) in
            emotions.into_iter().zip([&role.goal.success, &role.goal.failure])
        {
            let Some(emotion) = emotion else { continue };
            let potential = self.or_zero(importance);
            self.launch(emotion, potential, role.goal.source, None, &self.causes(role));
        }
    }

    fn or_zero(&mut self, code: &Option<Code>) -> f64 {
        code.as_ref().map_or(0.0, |code| code.get(self).or(0.0))
    }
}
