//! Decides when to draw, and what is kept of the pictures.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use pathema_protocol::{Fault, Input, Programme, Time};
use pathema_stage::{Options, Screen, View};

use super::screen_input::ScreenInput;
use crate::output::{Output, scratch};
use crate::present::video::{FRAME, Video};
use crate::process::remark;
use crate::settings::{Presentation, Showing};
use crate::venue::Wiring;
use crate::vitals::Vitals;

/// How long a fast run plays between the pictures in its window.
const POLL: Duration = Duration::from_millis(30);

/// The wait for a new view, without which a screen that never waits would be drawn on flat out.
const VIEW_WAIT: Duration = Duration::from_millis(4);

/// The time between black pictures.
const DARK_PERIOD: Duration = Duration::from_millis(250);

/// The screen, and what is recorded from it.
pub(crate) struct Display {
    screen: Screen,
    input: ScreenInput,
    vitals: Arc<Vitals>,
    video: Option<Video>,
    screenshot: Option<Output>,
    is_window: bool,
    tick: Time,
    /// The last view of a fast run that is filmed, if its ticks are longer than the film's frames.
    filmed: Option<View>,
    /// When the last picture was finished.
    drawn: Instant,
}

/// The last two views of a live run.
struct Latest {
    earlier: View,
    view: View,
    /// When the later one came.
    arrived: Instant,
}

impl Display {
    /// Opens the screen. Keys and fingers go to the wiring, and moves of the camera to `touches`.
    pub fn open(
        options: &Presentation,
        programme: &Programme,
        touches: Sender<Input>,
        wiring: Wiring,
        vitals: Arc<Vitals>,
    ) -> Result<Self, Fault> {
        let is_window = options.showing == Showing::Window;
        let wanted = Options {
            size: options.size(),
            window: is_window,
            full_screen: options.full_screen,
            quality: options.quality,
            captions: options.captions,
            buttons: !options.no_icons,
        };
        let screen = Screen::open(programme, &wanted)?;
        let video = options.video.as_deref();
        Ok(Self {
            video: video
                .map(|path| Video::open(path, screen.size(), programme.start))
                .transpose()?,
            screenshot: options.screenshot.as_deref().map(Output::replace).transpose()?,
            input: ScreenInput::new(options, touches, wiring, vitals.clone()),
            screen,
            vitals,
            is_window,
            tick: programme.tick,
            filmed: None,
            drawn: Instant::now(),
        })
    }

    /// The picture's width and height, which in a full screen are the monitor's.
    pub fn size(&self) -> (u32, u32) {
        self.screen.size()
    }

    /// In a fast run, draws a view if anyone would see it.
    pub fn draw_if_due(&mut self, view: &View) -> Result<(), Fault> {
        self.film_between(view)?;
        let is_filmed = self.video.as_ref().is_some_and(|video| video.wants(view.time()));
        if is_filmed || (self.is_window && self.drawn.elapsed() > POLL) {
            self.draw(view)
        } else {
            Ok(())
        }
    }

    /// Films the frames since the last tick, or walkers would move in jerks.
    fn film_between(&mut self, view: &View) -> Result<(), Fault> {
        let Some(video) = self.video.as_ref().filter(|_| self.tick > FRAME) else {
            return Ok(());
        };
        let (mut due, earlier) = (video.due_before(view.time()), self.filmed.replace(view.clone()));
        let Some(earlier) = earlier.filter(|earlier| earlier.time() + self.tick == view.time())
        else {
            return Ok(());
        };
        due.try_for_each(|time| {
            // Half a millisecond more, so that rounding cannot put it before its frame.
            let share = (time.saturating_sub(earlier.time()) as f32 + 0.5) / self.tick as f32;
            self.draw(&view.after(&earlier, share))
        })
    }

    /// In a live run, draws until the views stop coming.
    pub fn watch(&mut self, views: &Receiver<View>) -> Result<(), Fault> {
        let (began, before) = (Instant::now(), self.vitals.frames());
        // A panic would wait for the ring's threads, which only a fault tells to stop.
        let watched = catch_unwind(AssertUnwindSafe(|| self.keep_drawing(views)));
        let has_drawn = watched.unwrap_or_else(|_| Err(Fault::new("the screen has crashed")))?;
        if has_drawn {
            let rate = (self.vitals.frames() - before) as f64 / began.elapsed().as_secs_f64();
            remark(format!("{rate:.1} frames a second: {}", self.screen.describe()));
        }
        Ok(())
    }

    /// Draws the latest view, or black while it is dark or there has been none. Says whether there was one.
    fn keep_drawing(&mut self, views: &Receiver<View>) -> Result<bool, Fault> {
        let mut latest: Option<Latest> = None;
        loop {
            let is_lit = latest.is_some() && !self.vitals.is_dark();
            match views.recv_deadline(self.drawn + if is_lit { VIEW_WAIT } else { DARK_PERIOD }) {
                Ok(view) => {
                    let earlier = latest.map_or_else(|| view.clone(), |latest| latest.view);
                    latest = Some(Latest { earlier, view, arrived: Instant::now() });
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(latest.is_some()),
            }
            match latest.as_ref().filter(|_| !self.vitals.is_dark()) {
                Some(latest) => self.draw(&latest.now(self.tick))?,
                None if self.drawn.elapsed() >= DARK_PERIOD => {
                    self.screen.darken()?;
                    self.follow_up(None)?;
                }
                None => {}
            }
        }
    }

    fn draw(&mut self, view: &View) -> Result<(), Fault> {
        self.tick = view.restaged().map_or(self.tick, |programme| programme.tick);
        self.screen.draw(view)?;
        warn_of_boxes(&self.screen);
        if let Some(video) = self.video.as_mut().filter(|video| video.wants(view.time())) {
            video.add(&self.screen.film(view)?, self.screen.size(), view.time())?;
        }
        self.follow_up(Some(view))
    }

    /// Touches are read after a picture, so that one made during a slow one does not wait for two.
    fn follow_up(&mut self, shown: Option<&View>) -> Result<(), Fault> {
        self.vitals.count_frame();
        self.drawn = Instant::now();
        self.input.poll(&mut self.screen, shown, self.drawn)
    }

    /// Saves the last picture, and closes the video with its sound.
    pub fn finish(mut self, view: &View, sound: Option<&Path>) -> Result<(), Fault> {
        // What has been filmed is kept even if the screen has been lost.
        let filmed = self.video.map_or(Ok(()), |video| video.finish(sound));
        if let Some(output) = self.screenshot.take() {
            let folder = scratch()?;
            let picture = folder.path().join("picture.png");
            self.screen.save(view, &picture)?;
            warn_of_boxes(&self.screen);
            output.copy(&picture)?;
        }
        filmed
    }
}

/// Says once that a letter could not be drawn.
fn warn_of_boxes(screen: &Screen) {
    static WARNED: Once = Once::new();
    if let Some(letter) = screen.missing_letter() {
        WARNED.call_once(|| {
            remark(format!(
                "warning: no font on this machine has `{letter}`, so it is drawn as a box; install one that has, such as Noto's"
            ));
        });
    }
}

impl Latest {
    /// A screen that keeps up is drawn between ticks, and one that does not is not delayed.
    fn now(&self, tick: Time) -> View {
        let Self { earlier, view, arrived } = self;
        let step = view.time().saturating_sub(earlier.time());
        let keeps_up = (1..=tick).contains(&step);
        let share = arrived.elapsed().div_duration_f32(Duration::from_millis(tick) / view.pace());
        view.after(earlier, if keeps_up { share.min(1.0) } else { 1.0 })
    }
}
