//! `pathema town`: houses and families alone, with no story.

mod json;
mod order;

use std::path::PathBuf;

use clap::{Args, value_parser};
use pathema_grammar::play::census::{Census, MOST_HOUSES};
use pathema_host::{Failure, Output, check_paths, is_standard, is_stopped, load};
use pathema_protocol::Fault;
use pathema_town::{Drawing, House, metres};

/// How many houses are made, unless it is told.
const USUAL_COUNT: u64 = 12;
/// The most houses in one drawing.
const MOST_DRAWN: u64 = 10_000;

#[derive(Args)]
pub(super) struct Options {
    /// A .play file or a folder with a main.play, which declares a town
    #[arg(default_value = "street")]
    play: PathBuf,
    /// How many houses [default: 12, or 1 with --house or a plan to order]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MOST_HOUSES))]
    houses: Option<u64>,
    /// The number of the first house [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_HOUSES))]
    house: Option<u64>,
    /// The same seed gives the same town, here and in `run`
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Print JSON Lines, a house a line
    #[arg(long)]
    json: bool,
    /// Draw the floor plans (- is standard output)
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    order: order::Order,
}

pub(super) fn perform(options: Options) -> Result<(), Failure> {
    check_paths([&options.svg])?;
    let play = load(&options.play)?;
    let Some(census) = play.checked().town.as_ref().map(|town| &town.census) else {
        let play = options.play.display();
        return Err(Failure::usage(format!(
            "`{play}` declares no `town`; the built-in `street` does"
        )));
    };
    let layout = options.order.layout(census)?;
    let usual = if options.house.is_some() || layout.is_some() {
        1
    } else {
        USUAL_COUNT.min(census.houses)
    };
    let (first, count) = (options.house.unwrap_or(1), options.houses.unwrap_or(usual));
    if options.svg.is_some() && count > MOST_DRAWN {
        return Err(Failure::usage(format!(
            "--svg: too many houses: the limit is {MOST_DRAWN} in one drawing"
        )));
    } else if options.json && options.svg.as_deref().is_some_and(is_standard) {
        return Err(Failure::usage("--json and --svg are both to go to standard output"));
    }
    let (mut out, mut drawn) = (Output::standard(), Vec::new());
    for number in (first..first + count).take_while(|_| !is_stopped()) {
        let house = match &layout {
            Some(layout) => pathema_town::Generator(census).house_to_order(
                options.seed,
                layout,
                number,
                options.order.at,
            ),
            None => pathema_town::Generator(census).house(options.seed, number),
        };
        let house =
            house.map_err(|why| Failure::usage(format!("{}_{number}: {why}", census.name)))?;
        if options.json {
            out.json(&json::Home::of(&house, census))?;
        } else if options.svg.is_none() {
            describe(&mut out, &house, census)?;
        }
        drawn.extend(options.svg.is_some().then_some(house));
    }
    out.flush()?;
    if let Some(path) = &options.svg {
        let mut file = Output::replace(path)?;
        file.write(|writer| write!(writer, "{}", Drawing { census, houses: &drawn }))?;
        file.finish()?;
    }
    Ok(())
}

fn describe(out: &mut Output, house: &House, census: &Census) -> Result<(), Fault> {
    let [width, depth] = house.plan.outline.to.map(metres);
    let rooms =
        Vec::from_iter((0..house.plan.rooms.len()).map(|room| house.room_in_words(census, room)));
    out.line(format!("{}, {width} × {depth} m: {}", house.name(census), rooms.join(", ")))?;
    (0..house.family.members.len()).try_for_each(|member| {
        out.line(format!("  resident {}: {}", member + 1, house.member_in_words(census, member)))
    })
}
