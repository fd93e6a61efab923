//! What JavaScript needs besides: memory for what it passes, and a layout that it can rely on.

use std::mem::offset_of;

use crate::convert::{Order, Value};

// bindings/js/pathema.js reads these by their offsets.
const _: () = assert!(
    size_of::<Value>() == 24 && size_of::<Order>() == 96 && offset_of!(Order, character) == 88
);

/// Gives room for so many eights of bytes.
#[unsafe(no_mangle)]
extern "C" fn pathema_alloc(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

/// Takes it back.
#[unsafe(no_mangle)]
unsafe extern "C" fn pathema_dealloc(first: *mut u64, words: usize) {
    drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(first, words)));
}
