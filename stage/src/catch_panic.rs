//! Calls libraries that report failure by panicking.

use std::cell::Cell;
use std::panic;
use std::panic::AssertUnwindSafe;
use std::sync::Once;

thread_local! {
    /// Whether this thread is inside [`catch_panic`].
    static QUIET: Cell<bool> = const { Cell::new(false) };
    /// What the last panic in there would have printed.
    static UNSAID: Cell<String> = const { Cell::new(String::new()) };
}

/// Makes a call, and if it panics gives the message and its place without printing them.
pub(crate) fn catch_panic<Value>(call: impl FnOnce() -> Value) -> Result<Value, String> {
    // The hook belongs to the whole process, so it is set once and other threads are still heard.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match QUIET.get() {
            true => UNSAID.set(panic.to_string().replacen('\n', " ", 1)),
            false => usual(panic),
        }));
    });
    let before = QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    QUIET.set(before);
    result.map_err(|_| UNSAID.take())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quiet_panic_becomes_its_message_and_its_place() {
        assert_eq!(catch_panic(|| 1), Ok(1));
        let said = catch_panic::<()>(|| panic!("no adapter")).unwrap_err();
        assert!(said.contains("catch_panic.rs:") && said.ends_with(": no adapter"), "{said}");
    }
}
