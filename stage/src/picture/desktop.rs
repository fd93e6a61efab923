//! winit's event loop, which we turn by hand between pictures.

use std::cell::RefCell;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowAttributes, WindowId};

thread_local! {
    /// A process can make only one. It is never dropped, for the display may have gone by then.
    static LOOP: RefCell<Option<&'static mut EventLoop<()>>> = const { RefCell::new(None) };
}

/// Opens a window, which is described once the monitors are known. None if there is no display.
pub(super) fn open(describe: impl Fn(&ActiveEventLoop) -> WindowAttributes) -> Option<Window> {
    // The very first turn goes round twice, and would lose the new window's first events.
    turn(&mut Handler::default(), Duration::ZERO)?;
    let mut handler = Handler { describe: Some(&describe), ..Handler::default() };
    turn(&mut handler, Duration::ZERO)?;
    handler.opened
}

/// What has happened to a window since this was last asked. If nothing has, it waits for some time.
/// None if the display has gone.
pub(super) fn events(window: &Window, wait: Duration) -> Option<Vec<WindowEvent>> {
    let mut handler = Handler { watched: Some(window.id()), ..Handler::default() };
    turn(&mut handler, wait).map(|()| handler.events)
}

/// Gives a handler all that is waiting, if there is a display.
fn turn(handler: &mut Handler<'_>, wait: Duration) -> Option<()> {
    LOOP.with_borrow_mut(|events| {
        if events.is_none() {
            let mut builder = EventLoop::builder();
            // Its Quit would end the process on the spot, with no save.
            #[cfg(target_os = "macos")]
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(
                &mut builder,
                false,
            );
            *events = Some(Box::leak(Box::new(builder.build().ok()?)));
        }
        let status = events.as_mut()?.pump_app_events(Some(wait), handler);
        matches!(status, PumpStatus::Continue).then_some(())
    })
}

/// Opens a window, or gathers the events of one.
#[derive(Default)]
struct Handler<'a> {
    /// Says what the window that is to be opened is like.
    describe: Option<&'a dyn Fn(&ActiveEventLoop) -> WindowAttributes>,
    /// That window, once it is open.
    opened: Option<Window>,
    /// The window whose events are gathered.
    watched: Option<WindowId>,
    /// Oldest first.
    events: Vec<WindowEvent>,
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.events.extend((Some(window) == self.watched).then_some(event));
    }

    /// A window opens at the end of a turn, so that none of its events comes before it is watched.
    fn about_to_wait(&mut self, desktop: &ActiveEventLoop) {
        if let (Some(describe), None) = (self.describe, &self.opened) {
            self.opened = desktop.create_window(describe(desktop)).ok();
        }
    }
}
