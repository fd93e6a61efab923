//! Pathema's mind, for C and whatever can call C. Each function is the Rust method of the same name.

#![expect(
    clippy::missing_safety_doc,
    reason = "README.md has the rules, which are the same for all"
)]
#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "each function is no more than a reading of its pointers"
)]

mod convert;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod wasm;

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bumpalo::Bump;
use convert::{Order, Text, Value, array, files, lend, text, texts};
use pathema_mind as rust;
use serde_json::json;

/// Why a call failed. Free it with `pathema_error_free`.
pub struct Error(CString);

/// A play that has been checked and compiled.
pub struct Play(rust::Play, CString);

/// An answer about a play. Free it with `pathema_json_free`.
pub struct Json(CString);

impl Json {
    fn of(value: serde_json::Value) -> Self {
        Self(owned(&value.to_string()))
    }
}

/// The minds of all a play's characters.
pub struct Mind {
    mind: rust::Mind,
    /// What the last step lent, and what the last question did.
    orders: Bump,
    answer: Bump,
}

type Outcome = Result<(), rust::Error>;

fn owned(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Turns an error into a value, and so too a panic, which must not unwind into C.
fn attempt(call: impl FnOnce() -> Outcome) -> *mut Error {
    let why = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return std::ptr::null_mut(),
        Ok(Err(why)) => why.to_string(),
        Err(_) => "a fault in Pathema itself; free this mind, and restore another".into(),
    };
    Box::into_raw(Error(owned(&why)).into())
}

fn given<T>(pointer: Option<T>) -> Result<T, rust::Error> {
    pointer.ok_or_else(|| rust::Error::new("a pointer is NULL"))
}

unsafe fn with(mind: *mut Mind, call: impl FnOnce(&mut rust::Mind) -> Outcome) -> *mut Error {
    attempt(|| call(&mut given(mind.as_mut())?.mind))
}

/// Asks something whose answer lasts until the next question.
unsafe fn ask<T>(
    mind: *mut Mind,
    out: *mut T,
    question: impl FnOnce(&mut rust::Mind, &Bump) -> Result<T, rust::Error>,
) -> *mut Error {
    attempt(|| {
        let (it, out) = (given(mind.as_mut())?, given(std::ptr::NonNull::new(out))?);
        // The question may have been put in the words of the last answer.
        let answer = Bump::new();
        out.write(question(&mut it.mind, &answer)?);
        it.answer = answer;
        Ok(())
    })
}

unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T, rust::Error>) -> *mut Error {
    attempt(|| {
        let out = given(std::ptr::NonNull::new(out))?;
        out.write(std::ptr::null_mut());
        out.write(Box::into_raw(make()?.into()));
        Ok(())
    })
}

unsafe fn free<T>(it: *mut T) {
    if !it.is_null() {
        drop(Box::from_raw(it));
    }
}

impl From<rust::Play> for Play {
    fn from(play: rust::Play) -> Self {
        let warnings = owned(play.warnings());
        Self(play, warnings)
    }
}

impl From<rust::Mind> for Mind {
    fn from(mind: rust::Mind) -> Self {
        Self { mind, orders: Bump::new(), answer: Bump::new() }
    }
}

/// Its words, for a person to read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_error_message(error: *const Error) -> Text {
    error.as_ref().map_or(c"", |it| &it.0).as_ptr()
}

/// Frees an error, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_error_free(error: *mut Error) {
    free(error);
}

/// Loads a `.play` file, a folder with a `main.play`, or a built-in play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_load(path: Text, play: *mut *mut Play) -> *mut Error {
    create(play, || Ok(rust::Play::load(text(path)?)?.into()))
}

/// Loads a play that is all in one text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_from_text(source: Text, play: *mut *mut Play) -> *mut Error {
    create(play, || Ok(rust::Play::from_text(text(source)?)?.into()))
}

/// Loads a play from the paths and the texts of its files. It starts from `main.play`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_from_files(
    paths: *const Text,
    sources: *const Text,
    count: usize,
    play: *mut *mut Play,
) -> *mut Error {
    create(play, || Ok(rust::Play::from_files(&files(paths, sources, count)?)?.into()))
}

/// Every error and warning in such files, each with its place, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_check(
    paths: *const Text,
    sources: *const Text,
    count: usize,
    json: *mut *mut Json,
) -> *mut Error {
    create(json, || Ok(Json::of(json!(rust::Play::check(&files(paths, sources, count)?)))))
}

/// Runs a play's tests, and gives the name and any failure of each, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_test(play: *const Play, json: *mut *mut Json) -> *mut Error {
    create(json, || Ok(Json::of(json!(given(play.as_ref())?.0.test()))))
}

/// A play's title, and the names of its characters, areas, sensors, actions and locales, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_outline(
    play: *const Play,
    json: *mut *mut Json,
) -> *mut Error {
    create(json, || Ok(Json::of(json!(given(play.as_ref())?.0.outline()))))
}

/// Its text, which lasts as long as it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_json_text(json: *const Json) -> Text {
    json.as_ref().map_or(c"", |it| &it.0).as_ptr()
}

/// Frees an answer, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_json_free(json: *mut Json) {
    free(json);
}

/// The checker's warnings, which may be empty. They last as long as the play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_warnings(play: *const Play) -> Text {
    play.as_ref().map_or(c"", |it| &it.1).as_ptr()
}

/// Frees a play, or NULL. Its minds go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_play_free(play: *mut Play) {
    free(play);
}

/// Opens a play at time 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_new(
    play: *const Play,
    seed: u64,
    mind: *mut *mut Mind,
) -> *mut Error {
    create(mind, || Ok(rust::Mind::new(&given(play.as_ref())?.0, seed).into()))
}

/// Goes on from a save, even under a play that has been edited.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_restore(
    play: *const Play,
    data: *const u8,
    size: usize,
    mind: *mut *mut Mind,
) -> *mut Error {
    create(mind, || Ok(rust::Mind::restore(&given(play.as_ref())?.0, array(data, size)?)?.into()))
}

/// Frees a mind, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_free(mind: *mut Mind) {
    free(mind);
}

/// Moves on to a time in milliseconds, and gives the orders. They last until the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_step(
    mind: *mut Mind,
    time: u64,
    orders: *mut *const Order,
    count: *mut usize,
) -> *mut Error {
    attempt(|| {
        let (it, first, count) = (
            given(mind.as_mut())?,
            given(std::ptr::NonNull::new(orders))?,
            given(std::ptr::NonNull::new(count))?,
        );
        it.orders.reset();
        let (given, mut written) = (it.mind.step(time), 0);
        let all = it.orders.alloc_slice_fill_copy(given.len(), Order::BLANK);
        for order in given.into_iter().filter_map(|order| Order::of(&it.orders, &order)) {
            all[written] = order;
            written += 1;
        }
        first.write(all.as_ptr());
        count.write(written);
        Ok(())
    })
}

/// The time of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_time(mind: *const Mind) -> u64 {
    mind.as_ref().map_or(0, |it| it.mind.time())
}

/// What went wrong in the last step, a line or more for each. It is empty if nothing did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_errors(mind: *mut Mind, errors: *mut Text) -> *mut Error {
    ask(mind, errors, |it, arena| Ok(lend(arena, &it.errors().join("\n"))))
}

/// Its whole state, as text with no zero in it but the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_save(mind: *mut Mind, data: *mut Text) -> *mut Error {
    ask(mind, data, |it, arena| Ok(lend(arena, &String::from_utf8_lossy(&it.save()?))))
}

/// Goes on with another play, keeping all that the two share by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_reload(mind: *mut Mind, play: *const Play) -> *mut Error {
    with(mind, |it| it.reload(&given(play.as_ref())?.0))
}

/// What the play had no place for at the last restore or reload, a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_dropped(mind: *mut Mind, dropped: *mut Text) -> *mut Error {
    ask(mind, dropped, |it, arena| Ok(lend(arena, &it.dropped().join("\n"))))
}

/// A directive has been carried out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_done(mind: *mut Mind, directive: u64) -> *mut Error {
    with(mind, |it| {
        it.done(directive);
        Ok(())
    })
}

/// A directive could not be carried out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_failed(
    mind: *mut Mind,
    directive: u64,
    reason: Text,
) -> *mut Error {
    with(mind, |it| text(reason).map(|reason| it.failed(directive, reason)))
}

/// An entity is now at a point, in metres with y up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_moved(
    mind: *mut Mind,
    who: Text,
    x: f32,
    y: f32,
    z: f32,
) -> *mut Error {
    with(mind, |it| it.moved(text(who)?, [x, y, z]))
}

/// A number that stands for the name of an entity, or of a feature, an attribute or a need, as long as the mind lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_handle(
    mind: *mut Mind,
    name: Text,
    handle: *mut u32,
) -> *mut Error {
    with(mind, |it| {
        given(std::ptr::NonNull::new(handle))?.write(it.handle(text(name)?).into());
        Ok(())
    })
}

/// `pathema_mind_moved` for some entities, by their handles. There are three numbers for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_moved_all(
    mind: *mut Mind,
    who: *const u32,
    points: *const f32,
    count: usize,
) -> *mut Error {
    with(mind, |it| {
        let moves = array(who, count)?.iter().zip(array(points.cast::<[f32; 3]>(), count)?);
        it.moved_all(moves.map(|(&who, &to)| (who.into(), to)))
    })
}

/// `pathema_mind_read`, by handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_read_by_handle(
    mind: *mut Mind,
    who: u32,
    name: u32,
    value: *mut Value,
) -> *mut Error {
    ask(mind, value, |it, arena| Ok(Value::of(arena, &it.read_by_handle(who.into(), name.into())?)))
}

/// Adds an area at once, with the traits of one that the play declares, and its centre at a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_add_area(
    mind: *mut Mind,
    name: Text,
    like: Text,
    x: f32,
    y: f32,
    z: f32,
) -> *mut Error {
    with(mind, |it| it.add_area(text(name)?, text(like)?, [x, y, z]))
}

/// Adds a two-way path between two areas at once, or removes one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_set_path(
    mind: *mut Mind,
    from: Text,
    to: Text,
    open: bool,
) -> *mut Error {
    with(mind, |it| it.set_path(text(from)?, text(to)?, open))
}

/// Has characters that are over `beyond` metres from `focus` think once in `every` milliseconds at most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_throttle(
    mind: *mut Mind,
    focus: Text,
    beyond: f32,
    every: u64,
) -> *mut Error {
    with(mind, |it| it.throttle(text(focus)?, beyond, every))
}

/// An entity has come into an area by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_crossed(
    mind: *mut Mind,
    who: Text,
    area: Text,
) -> *mut Error {
    with(mind, |it| it.crossed(text(who)?, text(area)?))
}

/// Some have come into the sight of a character that has `sight`, and some have gone out of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_saw(
    mind: *mut Mind,
    who: Text,
    gained: *const Text,
    gained_count: usize,
    lost: *const Text,
    lost_count: usize,
) -> *mut Error {
    with(mind, |it| it.saw(text(who)?, &texts(gained, gained_count)?, &texts(lost, lost_count)?))
}

/// Brings on one of a cast, under a name of the game's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_spawn(
    mind: *mut Mind,
    who: Text,
    kind: Text,
    into: Text,
) -> *mut Error {
    with(mind, |it| it.spawn(text(who)?, text(kind)?, text(into)?))
}

/// Takes an entity away, or an area that was added, with all that is in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_remove(mind: *mut Mind, who: Text) -> *mut Error {
    with(mind, |it| it.remove(text(who)?))
}

/// Lets at most so many characters think in a step, or all if it is 0. `focus` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_set_budget(
    mind: *mut Mind,
    cycles: u32,
    focus: Text,
) -> *mut Error {
    with(mind, |it| it.set_budget(cycles, (!focus.is_null()).then(|| text(focus)).transpose()?))
}

/// Fires a sensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_press(mind: *mut Mind, sensor: Text) -> *mut Error {
    with(mind, |it| it.press(text(sensor)?))
}

/// Someone, such as the player, has just done an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_make(
    mind: *mut Mind,
    who: Text,
    verb: Text,
    objects: *const Value,
    count: usize,
) -> *mut Error {
    with(mind, |it| {
        let objects: Result<Vec<_>, _> =
            array(objects, count)?.iter().map(|it| it.read()).collect();
        it.make(text(who)?, text(verb)?, &objects?)
    })
}

/// A player takes one of its choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_choose(
    mind: *mut Mind,
    who: Text,
    choice: Text,
) -> *mut Error {
    with(mind, |it| it.choose(text(who)?, text(choice)?))
}

/// Gives lines, choices and captions in another of the play's languages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_set_locale(mind: *mut Mind, locale: Text) -> *mut Error {
    with(mind, |it| it.set_locale(text(locale)?))
}

/// Puts an entity in an area, or in the keeping of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_put(mind: *mut Mind, who: Text, into: Text) -> *mut Error {
    with(mind, |it| it.put(text(who)?, text(into)?))
}

/// Sets an attribute or a need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_set(
    mind: *mut Mind,
    who: Text,
    attribute: Text,
    value: *const Value,
) -> *mut Error {
    with(mind, |it| it.set(text(who)?, text(attribute)?, &given(value.as_ref())?.read()?))
}

/// Says all that the player is looking at, which wakes dormant areas and houses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_watch(
    mind: *mut Mind,
    names: *const Text,
    count: usize,
) -> *mut Error {
    with(mind, |it| it.watch(&texts(names, count)?))
}

/// A feature, an attribute or a need, or an entity's `area` or `holder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_read(
    mind: *mut Mind,
    who: Text,
    name: Text,
    value: *mut Value,
) -> *mut Error {
    ask(mind, value, |it, arena| Ok(Value::of(arena, &it.read(text(who)?, text(name)?)?)))
}

/// A character's emotions, mood, values, goals, opinions, facts and episodes, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_inspect(
    mind: *mut Mind,
    who: Text,
    json: *mut Text,
) -> *mut Error {
    ask(mind, json, |it, arena| {
        Ok(lend(arena, &serde_json::json!(it.inspect(text(who)?)?).to_string()))
    })
}

/// Keeps the causes of what these characters feel and do from now on, and no others'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_explain(
    mind: *mut Mind,
    names: *const Text,
    count: usize,
) -> *mut Error {
    with(mind, |it| it.explain(&texts(names, count)?))
}

/// Why a character is doing what it is, or with a `verb`, why it is not doing that. It is text, or else JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathema_mind_why(
    mind: *mut Mind,
    who: Text,
    verb: Text,
    as_json: bool,
    answer: *mut Text,
) -> *mut Error {
    ask(mind, answer, |it, arena| {
        let reasons =
            if verb.is_null() { it.why(text(who)?)? } else { it.why_not(text(who)?, text(verb)?)? };
        Ok(lend(
            arena,
            &match as_json {
                true => serde_json::json!(reasons).to_string(),
                false => reasons.iter().map(|it| format!("{it}\n")).collect(),
            },
        ))
    })
}
