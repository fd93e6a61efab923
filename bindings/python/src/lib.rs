//! Pathema's mind, for Python. Each method is the Rust method of the same name.

mod convert;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use convert::{Value, numbers, to_python, to_rust};
use pathema_mind as rust;
use pyo3::prelude::*;

pyo3::create_exception!(
    pathema,
    Error,
    pyo3::exceptions::PyException,
    "A play or an input was refused."
);

fn raise(why: rust::Error) -> PyErr {
    Error::new_err(why.to_string())
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn loads<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (json,))
}

/// One link in a chain of causes. `str` gives the whole chain.
#[pyclass(frozen, module = "pathema")]
struct Reason(rust::Reason);

fn reasons(all: Vec<rust::Reason>) -> Vec<Reason> {
    all.into_iter().map(Reason).collect()
}

#[pymethods]
impl Reason {
    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    #[getter]
    fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    #[getter]
    fn because(&self) -> Vec<Self> {
        reasons(self.0.because.clone())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// A play that has been checked and compiled.
#[pyclass(frozen, module = "pathema")]
struct Play(rust::Play);

#[pymethods]
impl Play {
    /// Loads a `.play` file, a folder with a `main.play`, or a built-in play.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        rust::Play::load(path).map(Self).map_err(raise)
    }

    /// Loads a play that is all in one text.
    #[staticmethod]
    fn from_text(text: &str) -> PyResult<Self> {
        rust::Play::from_text(text).map(Self).map_err(raise)
    }

    /// Loads a play from the texts of its files, by path. It starts from `main.play`.
    #[staticmethod]
    fn from_files(files: BTreeMap<String, String>) -> PyResult<Self> {
        let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
        rust::Play::from_files(&files).map(Self).map_err(raise)
    }

    /// Every error and warning in such files, each with its place.
    #[staticmethod]
    fn check(py: Python<'_>, files: BTreeMap<String, String>) -> PyResult<Bound<'_, PyAny>> {
        let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
        loads(py, &serde_json::json!(rust::Play::check(&files)).to_string())
    }

    /// Runs its tests, and gives the name and any failure of each.
    fn test<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        loads(py, &serde_json::json!(py.detach(|| self.0.test())).to_string())
    }

    /// Its title, and the names that it declares.
    fn outline<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        loads(py, &serde_json::json!(self.0.outline()).to_string())
    }

    /// The checker's warnings. Empty if there are none.
    fn warnings(&self) -> &str {
        self.0.warnings()
    }

    /// Plays it for some milliseconds with the stand-in body. Gives a dict for each line of the story.
    fn rehearse<'py>(
        &self,
        py: Python<'py>,
        seed: u64,
        length: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let story = py.detach(|| self.0.rehearse(seed, length)).map_err(raise)?;
        loads(py, &format!("[{}]", story.trim_end().replace('\n', ",")))
    }
}

/// The minds of all a play's characters.
// Python may share it among threads, and lets only one borrow it, so the lock is never taken.
#[pyclass(module = "pathema")]
struct Mind(Mutex<rust::Mind>);

impl Mind {
    fn mind(&mut self) -> &mut rust::Mind {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Mind {
    #[new]
    #[pyo3(signature = (play, seed = 0))]
    fn new(play: &Play, seed: u64) -> Self {
        Self(rust::Mind::new(&play.0, seed).into())
    }

    /// Goes on from what `save` gave, even under a play that has been edited.
    #[staticmethod]
    fn restore(play: &Play, data: &[u8]) -> PyResult<Self> {
        rust::Mind::restore(&play.0, data).map(|it| Self(it.into())).map_err(raise)
    }

    /// Moves on to a time in milliseconds, lets whoever is due think, and gives the orders.
    fn step(&mut self, py: Python<'_>, time: u64) -> PyResult<Vec<Py<PyAny>>> {
        self.mind().step(time).into_iter().filter_map(|it| convert::order(py, it)).collect()
    }

    /// The time of the last step.
    fn time(&mut self) -> u64 {
        self.mind().time()
    }

    /// What went wrong in the last step. The play has gone on.
    fn errors(&mut self) -> Vec<String> {
        self.mind().errors().to_vec()
    }

    /// Its whole state.
    fn save(&mut self) -> PyResult<Vec<u8>> {
        self.mind().save().map_err(raise)
    }

    /// Goes on with another play, keeping all that the two share by name.
    fn reload(&mut self, play: &Play) -> PyResult<()> {
        self.mind().reload(&play.0).map_err(raise)
    }

    /// What the play had no place for at the last `restore` or `reload`.
    fn dropped(&mut self) -> Vec<String> {
        self.mind().dropped().to_vec()
    }

    /// A directive has been carried out.
    fn done(&mut self, directive: u64) {
        self.mind().done(directive);
    }

    /// A directive could not be carried out.
    fn failed(&mut self, directive: u64, reason: &str) {
        self.mind().failed(directive, reason);
    }

    /// An entity is now at a point, in metres with y up.
    fn moved(&mut self, who: &str, to: [f32; 3]) -> PyResult<()> {
        self.mind().moved(who, to).map_err(raise)
    }

    /// The same for many, by their handles. There are three numbers for each, in a list or in a buffer of float32.
    fn moved_all(&mut self, who: &Bound<'_, PyAny>, points: &Bound<'_, PyAny>) -> PyResult<()> {
        let (who, points): (Vec<u32>, Vec<f32>) = (numbers(who)?, numbers(points)?);
        if points.len() != 3 * who.len() {
            return Err(Error::new_err("each needs three numbers"));
        }
        let moves = who.into_iter().map(Into::into).zip(points.as_chunks().0.iter().copied());
        self.mind().moved_all(moves).map_err(raise)
    }

    /// A number that stands for the name of an entity, or of a feature, an attribute or a need.
    fn handle(&mut self, name: &str) -> u32 {
        self.mind().handle(name).into()
    }

    /// Adds an area at once, with the traits of one that the play declares.
    #[pyo3(signature = (name, like, centre = [0.0; 3]))]
    fn add_area(&mut self, name: &str, like: &str, centre: [f32; 3]) -> PyResult<()> {
        self.mind().add_area(name, like, centre).map_err(raise)
    }

    /// Adds a two-way path between two areas at once, or removes one.
    fn set_path(&mut self, start: &str, end: &str, open: bool) -> PyResult<()> {
        self.mind().set_path(start, end, open).map_err(raise)
    }

    /// Has characters that are over `beyond` metres from `near` think once in `every` milliseconds at most.
    fn throttle(&mut self, near: &str, beyond: f32, every: u64) -> PyResult<()> {
        self.mind().throttle(near, beyond, every).map_err(raise)
    }

    /// An entity has come into an area by itself.
    fn crossed(&mut self, who: &str, area: &str) -> PyResult<()> {
        self.mind().crossed(who, area).map_err(raise)
    }

    /// Some have come into the sight of a character that has `sight`, and some have gone out of it.
    #[pyo3(signature = (who, gained = Vec::new(), lost = Vec::new()))]
    fn saw(&mut self, who: &str, gained: Vec<String>, lost: Vec<String>) -> PyResult<()> {
        self.mind().saw(who, &borrowed(&gained), &borrowed(&lost)).map_err(raise)
    }

    /// Brings on one of a cast, under a name of the game's own.
    fn spawn(&mut self, who: &str, kind: &str, into: &str) -> PyResult<()> {
        self.mind().spawn(who, kind, into).map_err(raise)
    }

    /// Takes an entity away, or an area that was added, with all that is in it.
    fn remove(&mut self, who: &str) -> PyResult<()> {
        self.mind().remove(who).map_err(raise)
    }

    /// Lets at most so many characters think in a step, or all if it is 0.
    #[pyo3(signature = (cycles, near = None))]
    fn set_budget(&mut self, cycles: u32, near: Option<&str>) -> PyResult<()> {
        self.mind().set_budget(cycles, near).map_err(raise)
    }

    /// Fires a sensor.
    fn press(&mut self, sensor: &str) -> PyResult<()> {
        self.mind().press(sensor).map_err(raise)
    }

    /// Someone, such as the player, has just done an action.
    #[pyo3(signature = (who, verb, objects = Vec::new()))]
    fn make(&mut self, who: &str, verb: &str, objects: Vec<Option<Value>>) -> PyResult<()> {
        self.mind()
            .make(who, verb, &Vec::from_iter(objects.into_iter().map(to_rust)))
            .map_err(raise)
    }

    /// A player takes one of its choices.
    fn choose(&mut self, who: &str, text: &str) -> PyResult<()> {
        self.mind().choose(who, text).map_err(raise)
    }

    /// Gives lines, choices and captions in another of the play's languages.
    fn set_locale(&mut self, locale: &str) -> PyResult<()> {
        self.mind().set_locale(locale).map_err(raise)
    }

    /// Puts an entity in an area, or in the keeping of another.
    fn put(&mut self, who: &str, into: &str) -> PyResult<()> {
        self.mind().put(who, into).map_err(raise)
    }

    /// Sets an attribute or a need.
    fn set(&mut self, who: &str, attribute: &str, value: Option<Value>) -> PyResult<()> {
        self.mind().set(who, attribute, &to_rust(value)).map_err(raise)
    }

    /// Says all that the player is looking at, which wakes dormant areas and houses.
    fn watch(&mut self, names: Vec<String>) -> PyResult<()> {
        self.mind().watch(&borrowed(&names)).map_err(raise)
    }

    /// A feature, an attribute or a need, or an entity's `area` or `holder`.
    fn read(&mut self, who: &str, name: &str) -> PyResult<Option<Value>> {
        self.mind().read(who, name).map(to_python).map_err(raise)
    }

    /// The same, by handles.
    fn read_by_handle(&mut self, who: u32, name: u32) -> PyResult<Option<Value>> {
        self.mind().read_by_handle(who.into(), name.into()).map(to_python).map_err(raise)
    }

    /// A character's emotions, mood, values, goals, opinions, facts and episodes.
    fn inspect<'py>(&mut self, py: Python<'py>, who: &str) -> PyResult<Bound<'py, PyAny>> {
        loads(py, &serde_json::json!(self.mind().inspect(who).map_err(raise)?).to_string())
    }

    /// Keeps the causes of what these characters feel and do from now on, and no others'.
    fn explain(&mut self, names: Vec<String>) -> PyResult<()> {
        self.mind().explain(&borrowed(&names)).map_err(raise)
    }

    /// Why a character is doing each thing that it is, or why it is doing nothing.
    fn why(&mut self, who: &str) -> PyResult<Vec<Reason>> {
        self.mind().why(who).map(reasons).map_err(raise)
    }

    /// For each line that could have a character do an action, what stands in the way.
    fn why_not(&mut self, who: &str, verb: &str) -> PyResult<Vec<Reason>> {
        self.mind().why_not(who, verb).map(reasons).map_err(raise)
    }
}

/// Believable characters with goals, rules and emotions, written as plays.
#[pymodule]
mod pathema {
    #[pymodule_export]
    use super::convert::{Cancel, Caption, Direct, Enter, Entity, Leave, Offer, Put, Say};
    #[pymodule_export]
    use super::{Error, Mind, Play, Reason};
}
