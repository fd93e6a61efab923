//! A small game, with a save and a reload in the middle.
//!
//! `cargo run --example gate -- ../game/gate.play SAVE` writes SAVE, or goes on from it if it is there.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_pathema::{
    Actor, Mind, MindError, Minds, Order, Ordered, PathemaPlugin, PathemaSystems, Play, StoryTime,
    Value,
};

/// The directive that an actor is carrying out.
#[derive(Component)]
struct Doing(u64);

fn obey(mut orders: MessageReader<Ordered>, time: Res<StoryTime>, mut commands: Commands) {
    let time = time.0;
    for Ordered { entity, order } in orders.read() {
        match (order, entity) {
            (Order::Direct(directive), &Some(entity)) => {
                println!("{time} {}", directive.text);
                commands.entity(entity).insert(Doing(directive.id));
            }
            (Order::Say(line), _) => println!("{time} {}: {}", line.who, line.text),
            (Order::Enter { who, .. }, _) => println!("{time} enter {who}"),
            (Order::Leave(who), _) => println!("{time} leave {who}"),
            _ => {}
        }
    }
}

/// Each action takes until the next whole second.
fn finish(
    actors: Query<(Entity, &Doing)>,
    time: Res<StoryTime>,
    mut minds: ResMut<Minds>,
    mut commands: Commands,
) {
    for (entity, doing) in actors.iter().filter(|_| time.0 % 1000 == 900) {
        minds.get().done(doing.0);
        commands.entity(entity).remove::<Doing>();
    }
}

fn complain(mut errors: MessageReader<MindError>) {
    errors.read().for_each(|error| println!("{}", error.0));
}

/// Runs frames of 100 ms up to a time.
fn run(app: &mut App, from: u64, to: u64) {
    for time in (from..to).step_by(100) {
        app.insert_resource(StoryTime(time)).update();
    }
}

fn mind(app: &mut App) -> &mut Mind {
    app.world_mut().resource_mut::<Minds>().into_inner().get()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, play, save] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a play, and a file to save in".into());
    };
    let text = std::fs::read_to_string(play)?;
    let play = Play::from_text(&text)?;
    let app = &mut App::new();
    app.add_plugins(PathemaPlugin { play: play.clone(), seed: 7 })
        .add_systems(Update, (obey, finish, complain).chain().after(PathemaSystems));

    let guard = app.world_mut().spawn(Actor::spawned("Inês", "guard", "GATE")).id();
    run(app, 0, 2000);
    mind(app).make("Player", "insult", &[Value::Entity("Inês".into())])?;
    run(app, 2000, 4000);
    if !std::fs::exists(save)? {
        std::fs::write(save, mind(app).save()?)?;
    }

    *mind(app) = Mind::restore(&play, &std::fs::read(save)?)?;
    app.world_mut().despawn(guard);
    let guard = app.world_mut().spawn(Actor::named("Inês")).id();
    run(app, 4000, 5000);
    mind(app).reload(&Play::from_text(&text.replace("Mind your tongue!", "Move along!"))?)?;
    run(app, 5000, 7000);
    if let Value::Number(cross) = mind(app).read("Inês", "cross")? {
        println!("cross {cross:.2}");
    }
    println!("{}", mind(app).why_not("Inês", "stand")?[0]);
    app.world_mut().despawn(guard);
    run(app, 7000, 8000);
    Ok(())
}
