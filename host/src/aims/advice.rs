//! Says which numbers matter to which `want`, and what stands in the way of one that is missed.

use super::search::{Search, Trial};
use super::statistics::{Figure, estimate};

/// How far each number is moved either way, as a share of its range.
const NUDGE: f64 = 0.2;
/// The least effect that is told of, in widths of a want's range.
const LEAST: f64 = 0.1;

/// For each number, how far raising it moves each want, in widths; 0 where that could be luck.
fn effects(search: &Search<'_>, answer: &Trial) -> Option<Vec<Vec<f64>>> {
    let of_number = |at: usize| {
        let [down, up] = [-NUDGE, NUDGE].map(|by| {
            let mut shares = answer.shares.clone();
            shares[at] = (shares[at] + by).clamp(0.0, 1.0);
            search.attempt(&shares)
        });
        let effect = |(down, up): (&Figure, &Figure)| {
            let pairs = down.values.iter().zip(&up.values);
            let found = estimate(pairs.filter_map(|(down, up)| Some((*up)? - (*down)?)));
            let is_clear = |&(mean, noise): &(f64, Option<f64>)| {
                mean.abs() >= noise.unwrap_or(0.0).max(LEAST * up.width())
            };
            found.filter(is_clear).map_or(0.0, |it| it.0 / up.width())
        };
        Some(down?.figures().zip(up?.figures()).map(effect).collect())
    };
    (0..search.knobs.len()).map(of_number).collect()
}

/// Which way a want would have to go, if it is missed or near an end that it could pass.
fn pull(it: &Figure) -> f64 {
    let (mean, near) = (it.mean.unwrap_or(it.low), 0.25 * it.width());
    f64::from(mean < it.low + near && it.low > it.limits[0])
        - f64::from(mean > it.high - near && it.high < it.limits[1])
}

/// The lines of advice.
pub(super) fn advice(search: &Search<'_>, answer: &Trial) -> Option<Vec<String>> {
    let (effects, figures) = (effects(search, answer)?, Vec::from_iter(answer.figures()));
    let number = |at: usize| search.edition.dials()[search.knobs[at].dial].name();
    let mut lines = vec!["What matters to each, most first:".to_owned()];
    let mut conflicts = Vec::new();
    for (want, figure) in figures.iter().enumerate() {
        let mut matters = Vec::from_iter((0..effects.len()).filter(|&at| effects[at][want] != 0.0));
        matters.sort_by(|&a, &b| effects[b][want].abs().total_cmp(&effects[a][want].abs()));
        lines.push(format!(
            "  {}{}",
            figure.name(),
            if matters.is_empty() { ": no free number, clearly" } else { "" }
        ));
        for &at in matters.iter().take(3) {
            lines.push(format!(
                "    {} with {}",
                if effects[at][want] > 0.0 { "rises" } else { "falls" },
                number(at)
            ));
        }
        for &at in matters.iter().filter(|_| !figure.is_met) {
            let way = pull(figure) * effects[at][want].signum();
            let rivals = figures
                .iter()
                .enumerate()
                .filter(|(other, it)| pull(it) * effects[at][*other] * way < 0.0);
            for (_, rival) in rivals.filter(|it| it.0 > want || it.1.is_met) {
                conflicts.push(format!(
                    "`{}` conflicts with `{}`, over {}",
                    figure.name(),
                    rival.name(),
                    number(at)
                ));
            }
            if way != 0.0 && !(0.0..=1.0).contains(&(answer.shares[at] + 0.02 * way)) {
                conflicts.push(format!(
                    "`{}` needs a wider range for {}",
                    figure.name(),
                    number(at)
                ));
            }
        }
    }
    lines.extend(conflicts);
    Some(lines)
}
