//! The `pathema` command.

fn main() -> std::process::ExitCode {
    pathema::command_line()
}
