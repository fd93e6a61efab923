//! Smooth change.

/// An angle within half a turn of 0.
pub(crate) fn wrapped(angle: f32) -> f32 {
    angle - std::f32::consts::TAU * (angle / std::f32::consts::TAU).round()
}

/// Moves a value toward another, at a rate per second, without overshooting.
pub(crate) fn ease(value: &mut f32, toward: f32, rate: f32, seconds: f32) {
    let step = rate * seconds;
    *value += (toward - *value) * step / (1.0 + step);
    // Left alone it would shrink into the subnormal numbers, which are very slow.
    if value.abs() < 1e-12 {
        *value = 0.0;
    }
}
