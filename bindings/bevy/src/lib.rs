//! Pathema's mind, as a Bevy plugin. Add [`PathemaPlugin`], give entities an [`Actor`], keep [`StoryTime`] up to
//! date, and read [`Ordered`]. All else is a method of [`Minds::get`].

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
pub use pathema_mind::*;

/// Steps a play's minds once in each `Update`, in [`PathemaSystems`].
pub struct PathemaPlugin {
    /// The play.
    pub play: Play,
    /// The seed of its dice.
    pub seed: u64,
}

/// Tell the mind things before this set, and read its orders after.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathemaSystems;

/// The story's time in milliseconds, which the game keeps.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct StoryTime(pub u64);

/// Ties an entity to one of the play's. When it is despawned, or loses this, the play's is removed.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Actor {
    name: String,
    spawn: Option<[String; 2]>,
}

impl Actor {
    /// One that the mind has already: from the play, from a save, or from an `Order::Enter`.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), spawn: None }
    }

    /// A newcomer, as for [`Mind::spawn`].
    pub fn spawned(name: &str, kind: &str, into: &str) -> Self {
        Self { name: name.into(), spawn: Some([kind.into(), into.into()]) }
    }

    /// Its name in the play.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Where an actor is, in metres with y up. The mind is told whenever it changes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Position(pub [f32; 3]);

/// One of the mind's orders.
#[derive(Message, Clone, Debug)]
pub struct Ordered {
    /// The actor that it is about, if there is one. A `Cancel` has only its directive's id.
    pub entity: Option<Entity>,
    /// What is to be done.
    pub order: Order,
}

/// Something that went wrong, ready to print. The play has gone on.
#[derive(Message, Clone, Debug)]
pub struct MindError(pub String);

/// The minds of the play's characters.
#[derive(Resource)]
pub struct Minds {
    // Only `get_mut` is used, so the lock is never taken.
    mind: Mutex<Mind>,
    entities: HashMap<String, Entity>,
    names: HashMap<Entity, String>,
}

impl Minds {
    /// The mind, to tell, to ask, to save, or to replace with one that has been restored.
    pub fn get(&mut self) -> &mut Mind {
        self.mind.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The entity that is the actor of a name.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.entities.get(name).copied()
    }
}

impl Plugin for PathemaPlugin {
    fn build(&self, app: &mut App) {
        let mind = Mind::new(&self.play, self.seed).into();
        app.insert_resource(Minds { mind, entities: HashMap::new(), names: HashMap::new() })
            .init_resource::<StoryTime>()
            .add_message::<Ordered>()
            .add_message::<MindError>()
            .add_systems(Update, (tell, step).chain().in_set(PathemaSystems));
    }
}

/// Tells the mind who has gone, who has come, and who has moved.
fn tell(
    mut minds: ResMut<Minds>,
    mut gone: RemovedComponents<Actor>,
    come: Query<(Entity, &Actor), Added<Actor>>,
    moved: Query<(&Actor, &Position), Changed<Position>>,
    mut errors: MessageWriter<MindError>,
) {
    let mut report = |result: Result<(), Error>| {
        errors.write_batch(result.err().map(|it| MindError(it.to_string())))
    };
    // An entity that takes over a name, as when a game is loaded, keeps the play's in the story.
    for (entity, actor) in come.iter().filter(|it| it.1.spawn.is_none()) {
        minds.entities.insert(actor.name.clone(), entity);
    }
    for entity in gone.read() {
        if let Some(name) =
            minds.names.remove(&entity).filter(|it| minds.entity(it) == Some(entity))
        {
            minds.entities.remove(&name);
            report(minds.get().remove(&name));
        }
    }
    for (entity, Actor { name, spawn }) in &come {
        minds.entities.insert(name.clone(), entity);
        minds.names.insert(entity, name.clone());
        report(spawn.as_ref().map_or(Ok(()), |[kind, into]| minds.get().spawn(name, kind, into)));
    }
    for (actor, position) in moved {
        if minds.entities.contains_key(&actor.name) {
            report(minds.get().moved(&actor.name, position.0));
        }
    }
}

fn step(
    mut minds: ResMut<Minds>,
    time: Res<StoryTime>,
    mut orders: MessageWriter<Ordered>,
    mut errors: MessageWriter<MindError>,
) {
    for order in minds.get().step(time.0) {
        let entity = match &order {
            Order::Leave(who) => minds.entities.remove(who),
            Order::Direct(Directive { who, .. })
            | Order::Say(Line { who, .. })
            | Order::Enter { who, .. }
            | Order::Put { who, .. }
            | Order::Offer { who, .. }
            | Order::Caption { who, .. } => minds.entity(who),
            _ => None,
        };
        orders.write(Ordered { entity, order });
    }
    errors.write_batch(minds.get().errors().iter().cloned().map(MindError));
}
