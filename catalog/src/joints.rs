//! Each creature's joints, and the channel of a posture that carries each. All are 0 at rest.

macro_rules! joints {
    ($(#[$doc:meta])* $creature:ident { $($joint:ident, $channel:literal, $help:literal;)* }) => {
        $(#[$doc])*
        pub mod $creature {
            use pathema_protocol::Channel;

            $(#[doc = $help] pub const $joint: Channel = Channel::named($channel);)*
            pub(crate) const ALL: &[(&str, &str)] = &[$(($channel, $help)),*];
        }
    };
}

joints! {
    /// The joints of a dolphin or a fish.
    dolphin {
        STROKE, "stroke", "the phase of the tail's beat, 0..1.";
        SWEEP, "sweep", "the size of the beat. At 1 the tail's tip moves 0.2 lengths in all.";
        BEND, "bend", "the spine's curve, in radians: positive with both ends to the left.";
        ARCH, "arch", "the spine's curve, in radians: positive with both ends up.";
        S_POSTURE, "ess", "the S-posture, 0..1: head up, back humped, tail down.";
        NOD, "nod", "the head, up, in radians.";
        TURN, "turn", "the head, to the left, in radians.";
        JAW, "jaw", "the mouth, from shut, 0, to gaping, 1.";
        EYES, "eyes", "the eyes, from closed, -1, to staring, 1.";
        LEFT_FLIPPER, "left_fin", "the left flipper, from held to the body, -1, to spread high, 1, and on over the eye, 2.";
        RIGHT_FLIPPER, "right_fin", "the right flipper, likewise.";
        TAIL, "tail", "the rear third of the body, up, in radians.";
    }
}

joints! {
    /// Those that a bird has besides a dolphin's, whose `stroke` and `sweep` are its wings' while it flies.
    bird {
        ALOFT, "aloft", "from standing with the wings folded, 0, to flying, 1.";
    }
}

joints! {
    /// The joints of a person, and of an animal on four legs, which also has a dolphin's `tail`.
    person {
        STRIDE, "stroke", "the phase of the stride, 0..1.";
        SWING, "sweep", "the size of the stride: 1 for a walk, and 2 for a run.";
        LEAN, "bend", "the trunk, to the left, in radians.";
        CHEST, "arch", "the chest, lifted, in radians.";
        SHOULDERS, "ess", "the shoulders, from easy, 0, to hunched, 1.";
        NOD, "nod", "the head, up, in radians.";
        TURN, "turn", "the head, to the left, in radians.";
        JAW, "jaw", "the mouth, from shut, 0, to gaping, 1.";
        EYES, "eyes", "the eyes, from closed, -1, to staring, 1.";
        LEFT_ARM, "left_fin", "the left arm, from held to the body, -1, to raised, 1.";
        RIGHT_ARM, "right_fin", "the right arm, likewise.";
        LEFT_ELBOW, "left_elbow", "the left elbow, from straight, 0, to the hand at the face, 1.";
        RIGHT_ELBOW, "right_elbow", "the right elbow, likewise.";
        SIT, "sit", "from standing, 0, to seated, 1.";
        LIE, "lie", "from upright, 0, to lying on the back, 1.";
    }
}
