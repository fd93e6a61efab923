//! A real editor, set up as the manual says. This needs `nvim`.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::harness::{Folder, PATHEMA, Process, read_file};

#[test]
fn neovim_shows_errors_completes_jumps_renames_and_formats() {
    let folder = Folder::empty();
    let manual = read_file("docs/editor.md");
    let (settings, _) = manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap();
    folder.write("init.lua", settings);
    folder.write("session.lua", include_str!("neovim.lua"));
    folder.write("o mar é/main.play", "area 海\nuse \"cast.play\"\nuse \"𠮷 fã.play\"\n");
    folder
        .write("o mar é/cast.play", "\u{FEFF}# The shy one.\r\ncharacter Trista\u{303}o in 海\r\n");
    folder.write("o mar é/𠮷 fã.play", "character 𠮷e\u{301} in 海 {   likes Tristão 5 }\n");

    let program = Path::new(PATHEMA).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([program].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut nvim = Command::new("nvim");
    nvim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "luafile session.lua"]);
    for home in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        nvim.env(home, folder.path("home"));
    }
    nvim.env("PATH", path).current_dir(folder.path("")).stdin(Stdio::null()).stderr(Stdio::null());
    let code = Process::start(&mut nvim).exit_code();

    assert_eq!((folder.read("verdict").trim(), code), ("done", Some(0)));
    assert_eq!(
        folder.read("o mar é/cast.play"),
        "\u{FEFF}# The shy one.\r\ncharacter 海豚 in 海\r\n"
    );
    assert_eq!(folder.read("o mar é/𠮷 fã.play"), "character 𠮷e\u{301} in 海 { likes 海豚 5 }\n");
}
