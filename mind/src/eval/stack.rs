//! Room on the stack. Expressions nest as deeply as the checker allows, whatever thread calls.

/// Bytes that the deepest single expression needs.
const DEEPEST_EXPRESSION: usize = 1 << 20;
/// Bytes of stack for a thread that thinks.
pub(crate) const THINKING: usize = 16 << 20;
/// Bytes for compiling, which recurses over the deepest play.
const COMPILING: usize = 32 << 20;

/// Runs something that evaluates expressions.
#[inline]
pub(crate) fn to_think<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(DEEPEST_EXPRESSION, THINKING, run)
}

/// Runs something that compiles them.
pub(crate) fn to_compile<T>(run: impl FnOnce() -> T) -> T {
    stacker::grow(COMPILING, run)
}
