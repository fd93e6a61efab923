//! The main thread's part in a run: it draws the latest view, and queues what visitors press.

#[cfg(not(feature = "graphics"))]
pub(super) use blind::Audience;
#[cfg(feature = "graphics")]
pub(super) use seeing::Audience;

#[cfg(feature = "graphics")]
#[expect(clippy::disallowed_methods, reason = "the host owns the clock")]
mod seeing {
    use std::path::Path;
    use std::sync::atomic::Ordering;
    use std::time::{Duration, Instant};

    use crossbeam_channel::{Receiver, Sender};
    use pathema_protocol::{Fault, Input, Programme, Time};
    use pathema_stage::{Options, Quality, Screen, Touch, View};

    use crate::command::STOP;
    use crate::command::arguments::{self, Run, Venue};
    use crate::command::output::{Output, remark, scratch};
    use crate::command::video::{FRAME, Video};

    /// How long a fast run plays between the pictures in its window.
    const GLANCE: Duration = Duration::from_millis(30);

    /// The screen, and what is recorded from it.
    pub(in crate::command) struct Audience {
        screen: Screen,
        presses: Vec<Input>,
        touches: Sender<Input>,
        video: Option<Video>,
        screenshot: Option<Output>,
        is_window: bool,
        tick: Time,
        /// The last view of a fast run that is filmed, if its ticks are longer than the film's frames.
        filmed: Option<View>,
        /// When the last picture was finished.
        drawn: Instant,
    }

    /// What each of a programme's sensors sends.
    fn presses(programme: &Programme) -> Vec<Input> {
        programme.sensors.iter().map(|it| Input::Press { sensor: it.name.clone() }).collect()
    }

    impl Audience {
        pub fn open(
            options: &Run,
            programme: &Programme,
            touches: Sender<Input>,
        ) -> Result<Self, Fault> {
            let quality = options.quality.map(|quality| match quality {
                arguments::Quality::Low => Quality::Low,
                arguments::Quality::Medium => Quality::Medium,
                arguments::Quality::High => Quality::High,
            });
            let is_window = options.stage == Venue::Window;
            let screen = Screen::open(
                programme,
                &Options {
                    size: options.size,
                    window: is_window,
                    quality,
                    captions: options.captions,
                    buttons: !options.no_icons,
                },
            )?;
            let video = options
                .video
                .as_deref()
                .map(|path| Video::open(path, screen.size(), programme.start))
                .transpose()?;
            let screenshot = options.screenshot.as_deref().map(Output::create).transpose()?;
            Ok(Self {
                screen,
                presses: presses(programme),
                touches,
                video,
                screenshot,
                is_window,
                tick: programme.tick,
                filmed: None,
                drawn: Instant::now(),
            })
        }

        /// In a fast run, draws a view if anyone would see it.
        pub fn glance(&mut self, view: &View) -> Result<(), Fault> {
            self.film_between(view)?;
            let is_filmed = self.video.as_ref().is_some_and(|video| video.wants(view.time()));
            if is_filmed || (self.is_window && self.drawn.elapsed() > GLANCE) {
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
            let (mut due, earlier) =
                (video.due_before(view.time()), self.filmed.replace(view.clone()));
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

        /// In a live run, draws until the views stop coming. Gives the last.
        pub fn watch(&mut self, views: &Receiver<View>) -> Result<Option<View>, Fault> {
            let Ok(first) = views.recv() else { return Ok(None) };
            let (began, tick) = (Instant::now(), Duration::from_millis(self.tick));
            let (mut earlier, mut latest, mut arrived, mut frames) =
                (first.clone(), first, began, 0_u32);
            loop {
                // It waits a little, or a screen that never does would be drawn on flat out.
                match views.recv_deadline(self.drawn + Duration::from_millis(4)) {
                    Ok(view) => {
                        (earlier, arrived) = (std::mem::replace(&mut latest, view), Instant::now())
                    }
                    Err(why) if why.is_disconnected() => break,
                    Err(_) => {}
                }
                // A screen that keeps up is drawn between ticks, and one that does not is not delayed.
                let keeps_up = (1..=self.tick * Time::from(latest.pace()))
                    .contains(&(latest.time() - earlier.time()));
                self.draw(&latest.after(
                    &earlier,
                    if keeps_up { arrived.elapsed().div_duration_f32(tick).min(1.0) } else { 1.0 },
                ))?;
                frames = frames.saturating_add(1);
            }
            remark(format!(
                "{:.1} frames a second: {}",
                f64::from(frames) / began.elapsed().as_secs_f64(),
                self.screen.describe()
            ));
            Ok(Some(latest))
        }

        fn draw(&mut self, view: &View) -> Result<(), Fault> {
            if let Some(programme) = view.restaged() {
                (self.presses, self.tick) = (presses(programme), programme.tick);
            }
            for touch in self.screen.draw(view)? {
                match touch {
                    // If the stage is so far behind that this is full, one more press is not missed.
                    Touch::Press(sensor) => _ = self.touches.try_send(self.presses[sensor].clone()),
                    Touch::Ask(input) => _ = self.touches.try_send(input),
                    Touch::Close => STOP.store(true, Ordering::Relaxed),
                }
            }
            if let Some(video) = self.video.as_mut().filter(|video| video.wants(view.time())) {
                video.add(&self.screen.pixels(), self.screen.size(), view.time())?;
            }
            self.drawn = Instant::now();
            Ok(())
        }

        /// Saves the last picture, and closes the video with its sound.
        pub fn finish(mut self, last: Option<&View>, sound: Option<&Path>) -> Result<(), Fault> {
            if let Some((output, view)) = self.screenshot.take().zip(last) {
                let folder = scratch()?;
                let picture = folder.path().join("picture.png");
                self.screen.draw(view)?;
                self.screen.save(&picture)?;
                output.copy(&picture)?;
            }
            self.video.map_or(Ok(()), |video| video.finish(sound))
        }
    }
}

#[cfg(not(feature = "graphics"))]
mod blind {
    use crossbeam_channel::{Receiver, Sender};
    use pathema_protocol::{Fault, Input, Programme};
    use pathema_stage::View;

    /// There is none in a build with no graphics.
    pub(in crate::command) enum Audience {}

    impl Audience {
        pub fn open(
            _: &crate::command::arguments::Run,
            _: &Programme,
            _: Sender<Input>,
        ) -> Result<Self, Fault> {
            Err(Fault::new(
                "this build has no graphics: use `--stage none`, or build it with the default features",
            ))
        }

        pub fn glance(&mut self, _: &View) -> Result<(), Fault> {
            match *self {}
        }

        pub fn watch(&mut self, _: &Receiver<View>) -> Result<Option<View>, Fault> {
            match *self {}
        }

        pub fn finish(self, _: Option<&View>, _: Option<&std::path::Path>) -> Result<(), Fault> {
            match self {}
        }
    }
}
