//! What all of a process's threads share: standard error, the request to stop, and threads themselves.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pathema_protocol::Fault;

/// Room on a module's thread for the deepest expressions and plans that a play may have.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// Says something on standard error. Unlike `eprintln`, it does not panic if that is closed.
pub fn remark(text: impl std::fmt::Display) {
    // In one write, since modules in other processes share the stream.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{text}\n").as_bytes());
}

/// Starts a thread that no one waits for.
pub fn detach(name: &str, work: impl FnOnce() + Send + 'static) -> Result<(), Fault> {
    let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(work);
    thread.map(drop).map_err(|why| Fault::new(format!("cannot start the {name} thread: {why}")))
}

/// Takes a lock, even if a thread has crashed while holding it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a command in a process group of its own, where Ctrl-C does not reach it.
pub fn shield_from_interrupt(command: &mut std::process::Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

/// Set by Ctrl-C, a closed pipe or a closed window. Whatever is running then ends cleanly.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// Whether [`STOP`] is set.
pub fn is_stopped() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// From here on, Ctrl-C asks for a clean end. A second one does not wait for it.
pub fn stop_on_interrupt() {
    // Without a handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(|| {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        STOP.store(true, Ordering::Relaxed);
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

/// Whether standard error takes colours.
pub fn has_colour() -> bool {
    std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
