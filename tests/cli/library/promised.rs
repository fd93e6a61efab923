//! A user's program, which names every item that the library promises, with its type. Add to it,
//! and never change what is in it: if it stops compiling, then so does someone's game.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;

use pathema::module::{
    Area, Camera, Entrance, Event, Feeling, Frame, Message, Module, Pose, Programme, Report, Scene,
    Script, Verb, connect, listen, serve,
};
use pathema::{Directive, Error, Mind, Order, Play, Value};

type Point = [f32; 3];
type Done = Result<(), Error>;

fn is_message<T: Message + Clone + Debug + Send + Sync + 'static>() {}

fn is_plain<T: Clone + Debug + PartialEq + Send + Sync + 'static>() {}

fn traits() {
    fn is_shared<T: Clone + Send + Sync + 'static>() {}
    fn is_error<T: std::error::Error + Clone + Eq + Send + Sync + 'static>() {}
    fn is_sent<T: Send + 'static>() {}
    let _ = [is_shared::<Play>, is_shared::<Programme>, is_error::<Error>, is_sent::<Mind>];
    let _ = [is_message::<Report>, is_message::<Script>, is_message::<Frame>, is_message::<Scene>];
    let _ = [is_plain::<Value>, is_plain::<Order>, is_plain::<Directive>, is_plain::<Event>];
    let _ = [is_plain::<Area>, is_plain::<Entrance>, is_plain::<Verb>, is_plain::<Camera>];
    let _ = [is_plain::<Pose>, is_plain::<Feeling>];
}

fn play_and_mind() {
    let _: fn(PathBuf) -> Result<Play, Error> = Play::load;
    let _: fn(&'static str) -> Result<Play, Error> = Play::load;
    let _: fn(&str) -> Result<Play, Error> = Play::from_text;
    let _: fn(&Play) -> &str = Play::warnings;
    let _: fn(std::io::Error) -> Error = Error::new;
    let _: fn(&Play, u64) -> Mind = Mind::new;
    let _: fn(&mut Mind, u64) -> Vec<Order> = Mind::step;
    let _: fn(&Mind) -> &[String] = Mind::errors;
    let _: fn(&mut Mind, u64) = Mind::done;
    let _: fn(&mut Mind, u64, &str) = Mind::failed;
    let _: fn(&mut Mind, &str, Point) -> Done = Mind::moved;
    let _: fn(&mut Mind, &str, &str) -> Done = Mind::crossed;
    let _: fn(&mut Mind, &str) -> Done = Mind::press;
    let _: fn(&mut Mind, &str, &str, &[Value]) -> Done = Mind::make;
    let _: fn(&mut Mind, &str, &str) -> Done = Mind::put;
    let _: fn(&mut Mind, &str, &str, &Value) -> Done = Mind::set;
    let _: fn(&mut Mind, &[&str]) -> Done = Mind::watch;
    let _: fn(&mut Mind, &str, &str) -> Result<Value, Error> = Mind::read;
    let _: [fn(String) -> Value; 2] = [Value::Text, Value::Entity];
    let _ = [Value::None, Value::Truth(true), Value::Number(1_f64)];
}

fn order(order: Order) {
    match order {
        Order::Direct(it) => {
            let _: (u64, u64, bool) = (it.id, it.takes, it.under_way);
            let _: (String, String, String) = (it.text, it.who, it.verb);
            let _: (Vec<Value>, BTreeMap<String, Value>) = (it.objects, it.options);
            let _: (Option<String>, Option<String>) = (it.goes_to, it.caption);
        }
        Order::Cancel(id) => _ = u64::to_string(&id),
        Order::Enter { who, character, area, at, .. } => {
            let _: (String, bool, String, Option<Point>) = (who, character, area, at);
        }
        Order::Leave(who) => drop::<String>(who),
        Order::Put { who, into, .. } => drop::<[String; 2]>([who, into]),
        _ => {}
    }
}

fn event(event: Event) {
    match event {
        Event::Done { id, .. } => _ = u64::to_string(&id),
        Event::Failed { id, reason, .. } => drop::<(u64, String)>((id, reason)),
        Event::Crossed { who, area, .. } => drop::<[String; 2]>([who, area]),
        Event::Moved { who, at, .. } => drop::<(String, Point)>((who, at)),
        Event::Press { sensor, .. } => drop::<String>(sensor),
        Event::Make { who, verb, objects, .. } => {
            drop::<(String, String, Vec<Value>)>((who, verb, objects));
        }
        Event::Put { who, into, .. } => drop::<[String; 2]>([who, into]),
        Event::Set { who, attribute, value, .. } => {
            drop::<(String, String, Value)>((who, attribute, value));
        }
        Event::Watch { names, .. } => drop::<Vec<String>>(names),
        _ => {}
    }
}

fn programme(area: Area, entrance: Entrance, verb: Verb) {
    let _: fn(&Programme) -> &str = Programme::title;
    let _: [fn(&Programme) -> u64; 3] = [Programme::seed, Programme::start, Programme::tick];
    let _: fn(&Programme) -> Vec<Area> = Programme::areas;
    let _: fn(&Programme) -> Vec<Entrance> = Programme::cast;
    let _: fn(&Programme) -> Vec<Verb> = Programme::verbs;
    let _: fn(&Programme) -> Vec<String> = Programme::sensors;
    let _: fn(&Programme) -> String = Programme::json;
    let _: fn(&str) -> Result<Programme, Error> = Programme::from_json;
    let _: (Point, Point, Point, String) = (area.centre(), area.from, area.to, area.name);
    let Entrance { who, character, area, at, .. } = entrance;
    let _: (String, bool, String, Option<Point>) = (who, character, area, at);
    let _: (String, usize) = (verb.name, verb.objects);
}

fn report() {
    let _: fn() -> Report = Report::default;
    let _: fn(&Report) -> u64 = Report::time;
    let _: fn(&Report) -> Vec<Event> = Report::events;
    let _: fn(&mut Report, &str) = Report::press;
    let _: fn(&mut Report, &str, &str, &[Value]) = Report::make;
    let _: fn(&mut Report, &str, &str) = Report::put;
    let _: fn(&mut Report, &str, &str, &Value) = Report::set;
    let _: fn(&mut Report, &[&str]) = Report::watch;
    let _: fn(&Report) -> String = Report::json;
    let _: fn(&str) -> Result<Report, Error> = Report::from_json;
}

fn script(feeling: Feeling) {
    let _: fn() -> Script = Script::default;
    let _: fn(&Script) -> u64 = Script::time;
    let _: fn(&Script) -> Vec<Order> = Script::orders;
    let _: fn(&Script) -> Vec<Feeling> = Script::feelings;
    let _: fn(&mut Script, u64, &str, u64, Option<&str>) = Script::direct;
    let _: fn(&mut Script, u64) = Script::cancel;
    let _: fn(&mut Script, &str, &str) = Script::put;
    let _: fn(&mut Script, &Feeling) = Script::feel;
    let _: fn(&Script) -> String = Script::json;
    let _: fn(&str) -> Result<Script, Error> = Script::from_json;
    let _: fn(&str) -> Feeling = Feeling::new;
    let Feeling { who, features, valence, activity, .. } = feeling;
    let _: (String, BTreeMap<String, f64>, f64, f64) = (who, features, valence, activity);
}

fn frame(pose: Pose) {
    let _: fn() -> Frame = Frame::default;
    let _: fn(&mut Frame, &Pose) = Frame::pose;
    let _: fn(&mut Frame, u64) = Frame::done;
    let _: fn(&mut Frame, u64, &str) = Frame::failed;
    let _: [fn(&mut Frame, &str, &str); 2] = [Frame::crossed, Frame::caption];
    let _: fn(&mut Frame, &str, Point) = Frame::moved;
    let _: fn(&Frame) -> String = Frame::json;
    let _: fn(&str) -> Result<Frame, Error> = Frame::from_json;
    let _: fn(&str, Point) -> Pose = Pose::new;
    let _: (String, Point) = (pose.who, pose.position);
    let _: [f32; 3] = [pose.heading, pose.pitch, pose.roll];
}

fn scene(camera: Camera) {
    let _: fn(&Scene) -> u64 = Scene::time;
    let _: fn(&Scene) -> Camera = Scene::camera;
    let _: fn(&Scene) -> Vec<Pose> = Scene::poses;
    let _: fn(&Scene) -> Vec<Entrance> = Scene::entered;
    let _: fn(&Scene) -> Vec<String> = Scene::captions;
    let _: fn(&Scene) -> String = Scene::json;
    let _: fn(&str) -> Result<Scene, Error> = Scene::from_json;
    let _: (Point, Point, f32) = (camera.eye, camera.target, camera.field);
}

/// The least that a module must have.
struct Least;

impl Module for Least {
    type Input = Scene;
    type Output = Report;

    fn open(&mut self, _: &Programme) -> Done {
        Ok(())
    }

    fn step(&mut self, _: &Scene) -> Result<Report, Error> {
        Ok(Report::default())
    }
}

fn serving() {
    let _: fn(&Least) -> Option<String> = Least::snapshot;
    let _: fn(&mut Least, &str) -> Done = Least::restore;
    let _: fn(Least) -> Done = serve;
    let _: fn(&str, Least) -> Done = connect;
    let _: fn(&str, fn() -> Least) -> Done = listen;
}
