//! `pathema check` and `pathema test`.

use std::path::Path;

use pathema_host::{Failure, Output, Venue, has_colour, is_stopped, load, remark};
use pathema_mind::Play;
use pathema_mind::hosting::run_test;

pub(super) fn check(path: &Path, venue: Option<&Path>) -> Result<(), Failure> {
    let reading = pathema_host::read(path)?;
    let (errors, warnings) = (reading.diagnostics.errors(), reading.diagnostics.warnings());
    let count =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let tally = if errors + warnings == 0 {
        "ok".into()
    } else {
        format!("{}, {}", count(errors, "error"), count(warnings, "warning"))
    };
    let report = format!(
        "{}{}: {tally}",
        reading.diagnostics.render(&reading.sources, has_colour()),
        path.display()
    );
    if errors > 0 {
        return Err(Failure::Usage(report));
    }
    remark(report);
    if let Some(file) = venue {
        Venue::read(file, &Play::compile(reading, false)?, false)?;
        pathema_exhibit::check_time_zone().map_err(Failure::usage)?;
        remark(format!("{}: ok", file.display()));
    }
    Ok(())
}

pub(super) fn test(path: &Path, seeds: std::ops::Range<u64>) -> Result<(), Failure> {
    let (play, mut output) = (load(path)?, Output::standard());
    let (mut passed, mut failed) = (0, 0);
    pathema_host::stop_on_interrupt();
    let tests = &play.checked().tests;
    for test in tests.iter().take_while(|_| !is_stopped()) {
        let verdict = run_test(&play, test, seeds.clone(), &|| !is_stopped());
        *if verdict.failure.is_some() { &mut failed } else { &mut passed } += 1;
        let title = test.title.replace(char::is_control, " ");
        output.line(format!(
            "{} {title}",
            if verdict.failure.is_some() { "FAILED" } else { "ok    " }
        ))?;
        output.flush()?;
        for diagnostic in verdict.warnings.iter().chain(&verdict.failure) {
            remark(format!("{}\n", diagnostic.render(play.sources(), has_colour())));
        }
    }
    output.line(format!("{passed} passed, {failed} failed"))?;
    output.flush()?;
    if passed == tests.len() { Ok(()) } else { Err(Failure::Reported) }
}
