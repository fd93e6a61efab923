//! The `pathema` command.

/// Every character's lists grow a little at a time. The system's allocator leaves holes as they do.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pathema::command_line()
}
