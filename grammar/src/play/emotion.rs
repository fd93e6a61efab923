//! The 22 emotions of Ortony, Clore and Collins.

/// A type of emotion. The eleven positive ones come first, each eleven places before its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names are the language's own")]
pub enum Emotion {
    Love,
    Joy,
    HappyFor,
    Gloating,
    Pride,
    Admiration,
    Gratification,
    Gratitude,
    Hope,
    Satisfaction,
    Relief,
    Hate,
    Distress,
    Pity,
    Resentment,
    Shame,
    Reproach,
    Remorse,
    Anger,
    Fear,
    FearsConfirmed,
    Disappointment,
}

/// A set of emotions, a bit for each.
pub type Emotions = u32;

impl Emotion {
    /// How many there are. The first half are positive, and the second their opposites.
    pub const COUNT: usize = 22;

    /// All of them, in order.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = {
        use Emotion::*;
        [
            Love, Joy, HappyFor, Gloating, Pride, Admiration, Gratification, Gratitude, Hope,
            Satisfaction, Relief, Hate, Distress, Pity, Resentment, Shame, Reproach, Remorse, Anger,
            Fear, FearsConfirmed, Disappointment,
        ]
    };

    /// Their names, in order.
    #[rustfmt::skip]
    pub const NAMES: [&str; Self::COUNT] = [
        "love", "joy", "happy_for", "gloating", "pride", "admiration", "gratification", "gratitude",
        "hope", "satisfaction", "relief", "hate", "distress", "pity", "resentment", "shame",
        "reproach", "remorse", "anger", "fear", "fears_confirmed", "disappointment",
    ];

    /// What `positive` sums.
    pub const POSITIVE: Emotions = (1 << 11) - 1;
    /// What `negative` sums.
    pub const NEGATIVE: Emotions = Self::POSITIVE << 11;

    /// Its name in a play.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The set of it alone.
    pub fn bit(self) -> Emotions {
        1 << self as u32
    }

    /// Whether it is pleasant.
    pub fn is_positive(self) -> bool {
        self < Self::Hate
    }

    /// This positive emotion for an appraisal above 0, and its opposite for one below.
    #[inline]
    pub fn signed(self, appraisal: f64) -> Self {
        Self::ALL[self as usize + Self::COUNT / 2 * usize::from(appraisal < 0.0)]
    }

    /// Its threshold for one who states none, from the Big Five.
    pub fn usual_threshold(self, factors: &[f64]) -> f64 {
        let (extraversion, neuroticism) = (factors[2], factors[4]);
        (-2.0 * if self.is_positive() { extraversion } else { neuroticism }).clamp(0.0, 2.0)
    }

    /// How much it stirs, or calms.
    pub fn arousal(self) -> f64 {
        match self {
            Self::Fear | Self::Anger | Self::Hate => 1.0,
            Self::Relief | Self::Satisfaction | Self::Disappointment | Self::Pity => -0.5,
            _ => 0.3,
        }
    }
}
