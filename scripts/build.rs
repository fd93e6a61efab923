//! Lists the plays in this folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let root = Path::new(".");
    let mut entries = Vec::new();
    for folder in fs::read_dir(root)? {
        let folder = folder?.path();
        for file in [folder.join("locales"), folder].iter().flat_map(fs::read_dir).flatten() {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "play" || extension == "po") {
                let name = path.strip_prefix(root).unwrap_or(&path);
                // No whole path is written, since two checkouts may share one build folder.
                let whole = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
                entries.push(format!("({name:?}, include_str!({whole}))"));
            }
        }
    }
    entries.sort();
    let list = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("scripts.rs");
    fs::write(list, format!("[{}]", entries.join(",\n")))
}
