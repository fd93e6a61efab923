//! A linear model of each margin near a point, and the step that it suggests.
//!
//! It is fitted to all the trials so far, the nearer counting for more, so their noise averages out.

use cobyla::{Func, RhoBeg};

/// How far inside its range a want is aimed at, in widths of that range.
const INSIDE: f64 = 0.12;
/// What a slope must be worth to be believed, and a step to be taken.
const RIDGE: f64 = 0.002;
const RELUCTANCE: f64 = 0.02;

/// A point, and its margins, which are to be positive.
pub(super) type Sample = (Vec<f64>, Vec<f64>);

/// One margin's value at the centre, and then its slopes: ridge regression, a term at a time.
fn fit(terms: &[Vec<f64>], weights: &[f64], mut residuals: Vec<f64>) -> Vec<f64> {
    let mut found = vec![0.0; terms.len()];
    for at in (0..terms.len()).cycle().take(200 * terms.len()) {
        let ridge = if at == 0 { 0.0 } else { RIDGE };
        let sum = |other: &[f64]| {
            terms[at].iter().zip(weights).zip(other).map(|((a, w), b)| a * w * b).sum::<f64>()
        };
        let step = (sum(&residuals) - ridge * found[at]) / (sum(&terms[at]) + ridge);
        found[at] += step;
        residuals.iter_mut().zip(&terms[at]).for_each(|(it, term)| *it -= step * term);
    }
    found
}

/// The point within some reach of a centre at which the squares of the misses should be least.
pub(super) fn suggest(samples: &[Sample], centre: &[f64], reach: f64) -> Vec<f64> {
    let apart = |point: &[f64]| point.iter().zip(centre).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
    let weights = Vec::from_iter(samples.iter().map(|it| (1.0 + apart(&it.0) / 0.1).powi(-2)));
    let offsets =
        (0..centre.len()).map(|at| samples.iter().map(|it| it.0[at] - centre[at]).collect());
    let terms = Vec::from_iter([vec![1.0; samples.len()]].into_iter().chain(offsets));
    let of_margin = |at| fit(&terms, &weights, samples.iter().map(|it| it.1[at]).collect());
    let models = Vec::from_iter((0..samples[0].1.len()).map(of_margin));
    let cost = |point: &[f64], _: &mut ()| {
        let rise = |slopes: &[f64]| {
            slopes.iter().zip(point).zip(centre).map(|((k, a), b)| k * (a - b)).sum::<f64>()
        };
        let misses = models.iter().map(|it| (INSIDE - it[0] - rise(&it[1..])).max(0.0).powi(2));
        misses.sum::<f64>() + RELUCTANCE * apart(point)
    };
    let bounds =
        Vec::from_iter(centre.iter().map(|it| ((it - reach).max(0.0), (it + reach).min(1.0))));
    let free: &[&dyn Func<()>] = &[];
    let found = cobyla::minimize(
        cost,
        centre,
        &bounds,
        free,
        (),
        100 * centre.len(),
        RhoBeg::All(reach / 2.0),
        None,
    );
    found.map_or_else(|stuck| stuck.1, |best| best.1)
}
