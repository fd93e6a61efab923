//! Keeps the header true to the source.

#[test]
fn the_header_is_the_one_that_the_source_gives() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let header = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let has_changed = header.unwrap().write_to_file("include/pathema.h");
    assert!(!has_changed, "include/pathema.h was out of date, and has been written again");
}
