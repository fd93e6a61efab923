//! A body that is outside the host. While it is away, the built-in one stands in.

use std::collections::VecDeque;
use std::time::Duration;

use pathema_body::Body;
use pathema_protocol::{
    Change, Control, Cue, Fault, Frame, Message, Module, News, Programme, Script, Snapshot, Time,
    Wire, excerpt,
};

use super::connection::{Connection, Session};
use super::stored::StoredBody;
use crate::link::{Cause, Peer, spell_out};
use crate::ring::hosted::Hosted;
use crate::ring::{Ledger, Source, check_frame};

/// The ring's body, when that is somewhere else.
pub(crate) struct RemoteBody {
    connection: Connection,
    session: BodySession,
    fallback: Option<Body>,
    /// Whether it has had a programme, so that another is that of an edited play.
    has_opened: bool,
}

#[derive(Default)]
struct BodySession {
    ledger: Ledger,
    /// What the body has yet to be sent.
    held: Option<Script>,
    /// The programme that the body last opened with.
    told: Programme,
    /// Whether it knows no more than that, and so must be brought up to date.
    is_behind: bool,
    /// The state that it is to be returned to, until it has had a script.
    restored: Option<String>,
    /// What it has answered in this tick.
    heard: Option<Frame>,
}

impl RemoteBody {
    pub fn new(source: Source) -> Self {
        Self {
            connection: Connection::new(source),
            session: BodySession::default(),
            fallback: None,
            has_opened: false,
        }
    }

    /// Plays a tick with the built-in body, which takes up from how things stand.
    fn stand_in(&mut self, time: Time) -> Result<Frame, Fault> {
        // The show is about to move on from the state that the body was to be returned to.
        if self.session.restored.take().is_some() {
            self.connection.reopen(&mut self.session);
        }
        let (mut script, ledger) =
            (self.session.held.take().unwrap_or_default(), &self.session.ledger);
        let fallback = match &mut self.fallback {
            Some(fallback) => fallback,
            None => {
                let (mut fallback, programme) = (Body::default(), ledger.programme());
                fallback.open(&programme)?;
                script.changes = ledger.changes_since(&programme);
                self.fallback.insert(fallback)
            }
        };
        let frame = fallback.step(time, script)?;
        self.session.note(&frame);
        Ok(frame)
    }
}

impl Module for RemoteBody {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        self.session = BodySession { ledger: Ledger::new(programme), ..BodySession::default() };
        if !std::mem::replace(&mut self.has_opened, true) {
            return self.connection.open(&mut self.session);
        }
        self.fallback = None;
        self.connection.reopen(&mut self.session);
        Ok(())
    }

    fn step(&mut self, time: Time, mut script: Script) -> Result<Frame, Fault> {
        // The stage learns who comes, goes and speaks from the script itself, so a body need not pass it
        // on, and none of it is lost with a body or told twice by the next.
        let mut frame = Frame { time, ..Frame::default() };
        for change in &mut script.changes {
            frame.cues.extend(change.words());
            match change {
                Change::Direct(directive) => _ = spell_out(directive),
                Change::Enter(entrance) => frame.entered.push(entrance.clone()),
                Change::Leave { who } => frame.leave(who.clone()),
                Change::Build(site) => frame.built.push(site.clone()),
                Change::Strike { site } => frame.strike(site.clone()),
                _ => {}
            }
            self.session.ledger.change(change);
        }
        self.session.held.get_or_insert_default().merge(Script { time, ..script });
        let tick = Duration::from_millis(self.session.ledger.first.tick);
        self.connection.converse(&mut self.session, tick)?;
        let mut played = self.session.heard.take();
        if self.connection.is_connected() {
            self.fallback = None;
            self.connection.late +=
                u64::from(played.as_ref().is_none_or(|played| played.time < time));
        } else if self.connection.is_live() {
            played.get_or_insert_default().merge(self.stand_in(time)?);
        }
        self.session.ledger.now = time;
        let (Frame { left, struck, built, entered, cues, .. }, mut played) =
            (frame, played.unwrap_or_default());
        played.cues.retain(|cue| !matches!(cue, Cue::Line(_) | Cue::Offer(_)));
        played.cues.extend(cues);
        Ok(Frame { time, left, struck, built, entered, ..played })
    }
}

impl Hosted for RemoteBody {
    fn save(&mut self) -> Result<Snapshot, Fault> {
        let state =
            if self.session.is_behind { None } else { self.connection.state(&mut self.session)? };
        let BodySession { ledger, held, heard, told, .. } = &self.session;
        let own = state.map(|state| (state, told.clone()));
        Snapshot::of(&StoredBody {
            ledger: ledger.clone(),
            held: held.clone(),
            heard: heard.clone(),
            own,
        })
    }

    fn resume(&mut self, _: &Programme, snapshot: &Snapshot) -> Result<(), Fault> {
        let StoredBody { ledger, held, heard, own } = snapshot.state()?;
        let (restored, told) = own.unzip();
        self.session = BodySession {
            ledger,
            held,
            heard,
            restored,
            told: told.unwrap_or_default(),
            ..BodySession::default()
        };
        self.has_opened = true;
        self.connection.open(&mut self.session)
    }
}

impl BodySession {
    /// Enters a frame in the ledger. Gives the name of anyone that it places who is not present.
    fn note<'a>(&mut self, frame: &'a Frame) -> Option<&'a str> {
        let mut stranger = None;
        for news in &frame.news {
            match news {
                News::Crossed { who, .. } | News::Moved { who, .. }
                    if self.ledger.find(who).is_none() =>
                {
                    stranger = Some(&**who)
                }
                News::Done { id } | News::Failed { id, .. } => _ = self.ledger.running.remove(id),
                news => self.ledger.news(news),
            }
        }
        for pose in &frame.poses {
            if !self.ledger.pose(pose) {
                stranger = Some(&*pose.who);
            }
        }
        stranger
    }
}

impl Session for BodySession {
    fn greeting(&mut self) -> VecDeque<Wire> {
        self.is_behind = self.restored.is_none();
        if self.is_behind {
            self.told = self.ledger.programme();
        }
        let restore = self.restored.clone().map(|state| Wire::Control(Control::Restore { state }));
        [Wire::Programme(self.told.clone().into())].into_iter().chain(restore).collect()
    }

    fn forget_state(&mut self) {
        self.restored = None;
    }

    fn question(&mut self, _: bool) -> Option<Wire> {
        let mut script = self.held.take()?;
        self.restored = None;
        if std::mem::take(&mut self.is_behind) {
            script.changes = self.ledger.changes_since(&self.told);
        }
        Some(script.into())
    }

    fn hear(&mut self, answer: Wire, peer: &mut Peer) -> Result<(), Cause> {
        let Wire::Frame(mut frame) = answer else { return Ok(()) };
        check_frame(&mut frame)?;
        // A late frame may well pose someone who has since left.
        if let Some(stranger) = self.note(&frame).filter(|_| self.held.is_none()) {
            peer.warn(format!("gave the place of an unknown actor, `{}`", excerpt(stranger)));
        }
        match &mut self.heard {
            Some(earlier) => earlier.merge(frame),
            None => self.heard = Some(frame),
        }
        Ok(())
    }
}
