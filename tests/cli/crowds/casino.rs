//! An evening at the casino.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::story::{Deed, Spot, Story};

const PLAY: &str = "scripts/casino";
const SHOW: f64 = 420.0;
/// As far as the body lets two who are talking be from each other.
const EARSHOT: f64 = 2.5;
const TABLES: [(&str, (f64, f64)); 4] = [
    ("blackjack", (12.0, 17.3)),
    ("poker", (20.6, 17.3)),
    ("red_wheel", (15.4, 17.3)),
    ("black_wheel", (24.0, 17.3)),
];

/// Ten minutes on each of two seeds, and half an hour on a third.
static ON_FOOT: LazyLock<[Story; 3]> = LazyLock::new(|| {
    [(0, 600), (1, 600), (2, 1800)].map(|(seed, seconds)| Story::on_foot(PLAY, seed, seconds, ""))
});
static REHEARSED: LazyLock<Story> = LazyLock::new(|| Story::rehearsed(PLAY, 3, 5400));

fn stories() -> impl Iterator<Item = &'static Story> {
    ON_FOOT.iter().chain([&*REHEARSED])
}

pub fn is_inside(spot: Spot) -> bool {
    (0.0..=36.0).contains(&spot.x) && (0.0..=24.0).contains(&spot.z)
}

fn is_game(name: &str) -> bool {
    name.starts_with("slots") || TABLES.iter().any(|table| table.0 == name)
}

/// The last time before a deed that someone did an action to its actor.
fn served<'a>(story: &'a Story, deed: &Deed, verb: &str) -> &'a Deed {
    let is_it = |one: &&Deed| one.object == deed.who && one.to <= deed.from;
    story.done(verb).into_iter().rfind(is_it).unwrap_or_else(|| panic!("no {verb} for {deed:?}"))
}

#[test]
fn at_least_fifty_guests_are_always_inside_though_some_go_home() {
    for story in ON_FOOT.iter() {
        for tick in 0..10 * story.seconds as usize {
            let inside = story.tracks_of("guest").filter(|(_, track)| is_inside(track[tick]));
            assert!(inside.count() >= 50, "{} at tick {tick}", story.title);
        }
    }
    let story = &ON_FOOT[2];
    for trip in story.done("fetch_money").iter().filter(|trip| trip.to < story.seconds - 60.0) {
        assert!(!is_inside(story.spot(&trip.who, trip.to)), "{trip:?}");
        assert!(is_inside(story.spot(&trip.who, trip.to + 60.0)), "{trip:?}");
    }
    let trips = REHEARSED.done("fetch_money");
    assert!(trips.len() > 30 && trips.iter().any(|trip| trip.from > 4800.0));
}

#[test]
fn ten_minutes_show_a_wide_range_of_actions_and_emotions() {
    let actions = "use_toilet doze order_drink pour serve_drink drink line_up offer_table take_order \
        serve_meal eat deal bet win lose greet accept decline chat sing dance bow applaud";
    for story in stories() {
        for verb in actions.split_whitespace() {
            assert!(story.done(verb)[0].to < 600.0, "{}: {verb}", story.title);
        }
        let early = story.emotions.iter().filter(|felt| felt.0 < 600.0);
        let felt = early.filter(|felt| felt.1.starts_with("guest")).map(|felt| &felt.2);
        let felt = BTreeSet::from_iter(felt);
        assert!(felt.len() >= 16, "{}: {felt:?}", story.title);
    }
}

#[test]
fn no_one_goes_hungry_or_is_left_waiting() {
    for story in stories() {
        story.assert_no_one_is_stuck("guest", 120.0);
        story.assert_needs_are_met(&["relieve_oneself", "have_a_drink", "dine", "rest"], 600.0);
    }
    for life in REHEARSED.lives("guest").values() {
        for verb in ["eat", "drink", "use_toilet", "doze", "chat", "bet"] {
            assert!(life.iter().any(|deed| deed.verb == verb), "{} does no {verb}", life[0].who);
        }
    }
}

#[test]
fn a_barman_hands_each_drink_over_the_counter() {
    for story in ON_FOOT.iter() {
        for drink in story.done("drink") {
            let serving = served(story, drink, "serve_drink");
            let [barman, guest] = [&serving.who, &drink.who].map(|who| story.spot(who, serving.to));
            assert!(barman.x < 2.0 && (guest.x - 3.2).abs() < 0.1, "{barman:?} {guest:?}");
            assert!(barman.distance(guest.point()) < 3.0 && drink.from - serving.to < 2.0);
        }
    }
}

#[test]
fn waiters_seat_each_diner_and_come_to_the_table_for_the_order_and_with_the_meal() {
    for story in ON_FOOT.iter() {
        for meal in story.done("eat") {
            let visits = ["offer_table", "take_order", "serve_meal"];
            let visits = visits.map(|verb| served(story, meal, verb));
            assert!(visits.is_sorted_by_key(|visit| visit.to) && meal.from - visits[0].to < 240.0);
            for visit in visits {
                let [waiter, guest] = [&visit.who, &meal.who].map(|who| story.spot(who, visit.to));
                assert!(waiter.distance(guest.point()) < 2.0, "{visit:?}: {waiter:?} {guest:?}");
            }
            let [ordered, ate] = [visits[1].to, meal.to].map(|time| story.spot(&meal.who, time));
            assert!(ordered.distance(ate.point()) < 0.1, "{meal:?} is not where it was ordered");
        }
    }
}

#[test]
fn croupiers_come_for_players_and_leave_an_empty_table() {
    let mut breaks = 0;
    for story in ON_FOOT.iter() {
        for (table, at) in TABLES {
            let at_table = |verb| story.done(verb).into_iter().filter(|deed| deed.object == table);
            let (deals, bets) = (Vec::from_iter(at_table("deal")), Vec::from_iter(at_table("bet")));
            let first_player = at_table("take_seat").map(|seat| seat.to).fold(f64::MAX, f64::min);
            assert!(
                !bets.is_empty() && at_table("take_post").all(|post| post.from >= first_player)
            );
            for bet in bets {
                let deal = deals.iter().rfind(|deal| deal.to <= bet.from).unwrap();
                assert!(bet.from - deal.to < 10.0, "{bet:?} after {deal:?}");
                // He may have taken a step aside, to let someone by.
                let croupier = story.spot(&deal.who, deal.to);
                assert!(croupier.distance(at) < 2.0, "{deal:?}");
            }
        }
        let seats = story.done("take_seat");
        breaks +=
            seats.iter().filter(|seat| seat.object == "staff_bench" && seat.from > 60.0).count();
    }
    assert!(breaks > 0);
}

#[test]
fn a_winner_is_likelier_to_stay_than_a_loser() {
    for story in stories() {
        let lives = story.lives("guest");
        let share_who_stay = |verb: &str| {
            let pairs = lives.values().flat_map(|life| life.windows(2));
            let after = Vec::from_iter(pairs.filter(|pair| pair[0].verb == verb));
            after.iter().filter(|pair| pair[1].verb == "bet").count() as f64 / after.len() as f64
        };
        let (winners, losers) = (share_who_stay("win"), share_who_stay("lose"));
        assert!(winners > losers + 0.1, "{}: {winners} and {losers}", story.title);
    }
}

#[test]
fn a_guest_keeps_away_from_a_game_that_went_badly() {
    let (mut shunned, mut returns) = (0, 0);
    for life in stories().flat_map(|story| story.lives("guest").into_values()) {
        let sittings = life.chunk_by(|_, next| next.verb != "take_seat");
        let sittings = Vec::from_iter(sittings.filter(|sitting| is_game(&sitting[0].object)));
        for (index, sitting) in sittings.iter().enumerate() {
            let is_same = |other: &&&[&Deed]| other[0].object == sitting[0].object;
            let count = |verb| sitting.iter().filter(|deed| deed.verb == verb).count();
            let again = sittings[index + 1..].iter().find(is_same);
            let is_back = again.is_some_and(|again| again[0].from - sitting[0].from < 600.0);
            let is_first = !sittings[..index].iter().any(|other| is_same(&other));
            if is_first && count("lose") >= count("win") + 3 {
                assert!(!is_back, "{:?}", sitting[0]);
                shunned += 1;
            }
            returns += usize::from(is_back && count("win") > count("lose"));
        }
    }
    assert!(shunned > 100 && returns > 100, "{shunned} shunned, and {returns} returns");
}

#[test]
fn a_conversation_needs_both_and_moves_both_the_same_way() {
    for story in stories() {
        let (accepts, mut outcomes) = (story.done("accept"), BTreeSet::new());
        let chats = story.done("chat");
        for chat in &chats {
            let pair = BTreeSet::from([&chat.who, &chat.object]);
            let agreed = accepts.iter().any(|accept| {
                BTreeSet::from([&accept.who, &accept.object]) == pair
                    && (0.0..2.0).contains(&(chat.from - accept.to))
            });
            assert!(agreed, "{}: {chat:?}", story.title);
            let is_reply = |other: &&&Deed| other.who == chat.object && other.object == chat.who;
            let reply =
                chats.iter().filter(is_reply).find(|other| (other.to - chat.to).abs() < 3.0);
            let Some(reply) = reply else { continue };
            let felt = |deed: &Deed| {
                let then = story.emotions.iter().filter(|felt| felt.0 == deed.to);
                let mut own = then.filter(|felt| felt.1 == deed.who).map(|felt| &*felt.2);
                own.find(|emotion| ["joy", "distress"].contains(emotion))
            };
            assert_eq!(felt(chat), felt(reply), "{}: {chat:?}", story.title);
            outcomes.insert(felt(chat));
            if !story.tracks.is_empty() {
                let [one, other] = [chat, reply].map(|deed| story.spot(&deed.who, chat.to - 3.0));
                assert!(one.distance(other.point()) <= EARSHOT, "{chat:?}");
            }
        }
        assert_eq!(outcomes, BTreeSet::from([Some("distress"), Some("joy")]), "{}", story.title);
    }
}

/// When each show of a story that is seen to its end begins.
fn shows(story: &Story) -> impl Iterator<Item = f64> {
    (1..).map(|count| SHOW * f64::from(count)).take_while(|time| time + 150.0 < story.seconds)
}

#[test]
fn about_half_the_gamblers_go_to_the_show() {
    let mut went = Vec::new();
    for (story, show) in stories().flat_map(|one| shows(one).map(move |time| (one, time))) {
        let at_once = story.pursuits.iter().filter(|one| (one.from - show).abs() < 1.0);
        let going = at_once.filter(|one| one.goal == "see_the_show").map(|one| &*one.who);
        let going = BTreeSet::from_iter(going);
        for (who, life) in story.lives("guest") {
            let latest = life.iter().rfind(|deed| deed.from < show).unwrap();
            if latest.verb == "bet" || latest.verb == "win" {
                went.push(going.contains(who));
            }
        }
    }
    let share = went.iter().filter(|&&went| went).count() as f64 / went.len() as f64;
    assert!(went.len() > 250 && (0.4..0.6).contains(&share), "{share} of {}", went.len());
}

#[test]
fn diners_finish_before_they_go_to_the_show() {
    let mut latecomers = 0;
    for story in stories() {
        let lives = story.lives("guest");
        for (show, life) in shows(story).flat_map(|show| lives.values().map(move |one| (show, one)))
        {
            let is_meal = |deed: &&Deed| deed.verb == "eat" && deed.from < show && deed.to >= show;
            let Some(meal) = life.iter().position(is_meal) else { continue };
            assert_eq!(life[meal].ending, "done", "{:?}", life[meal]);
            let mut after = life[meal..].iter().take_while(|deed| deed.from < show + 150.0);
            latecomers += usize::from(after.any(|deed| deed.object.starts_with("row")));
        }
    }
    assert!(latecomers >= 10, "{latecomers}");
}

#[test]
fn the_artists_perform_on_the_stage_to_a_seated_audience() {
    for story in ON_FOOT.iter() {
        for bow in story.done("bow") {
            let spot = story.spot(&bow.who, bow.from);
            assert!((3.0..10.0).contains(&spot.x) && spot.z < 3.2, "{bow:?} at {spot:?}");
            assert!(bow.from % SHOW < 150.0, "{bow:?}");
        }
        let claps = story.done("applaud").into_iter().filter(|clap| clap.from < 600.0);
        let audience = BTreeSet::from_iter(claps.map(|clap| &clap.who));
        assert!(audience.len() >= 30, "{}: {}", story.title, audience.len());
    }
}
