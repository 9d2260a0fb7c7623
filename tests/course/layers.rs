//! Each folder of the toolbox uses only those before it, so a reader can take them in order.

use std::fs;
use std::path::{Path, PathBuf};

const TOOLBOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/toolbox");
const LAYERS: [&str; 11] =
    ["base", "front", "ir", "reader", "report", "opt", "x86", "build", "machines", "views", "cli"];

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
    files
}

/// The word after each `root` in `code`, and the first word of each path in a `root{...}`.
fn names_after<'a>(root: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        let Some(group) = rest.strip_prefix('{') else {
            names.push(first_word(rest));
            continue;
        };
        names.push(first_word(group));
        let mut depth = 1;
        for (at, letter) in group.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                ',' if depth == 1 => names.push(first_word(&group[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric()).next().unwrap()
}

/// What a file takes from the toolbox's root, by that name or by a chain of `super`s.
fn used_by(file: &Path, code: &str) -> Vec<String> {
    let mut depth = file.strip_prefix(TOOLBOX).unwrap().components().count();
    if file.ends_with("mod.rs") {
        depth -= 1;
    }
    let mut names = names_after("toolbox::", code);
    names.extend(names_after(&"super::".repeat(depth), code));
    names.into_iter().map(String::from).collect()
}

#[test]
fn every_way_to_name_a_layer_is_seen() {
    let file = Path::new(TOOLBOX).join("ir/verify.rs");
    let code = "use crate::toolbox::{opt::{a, b}, x86}; super::runs::f(super::super::cli::g());";
    assert_eq!(used_by(&file, code), ["opt", "x86", "cli"]);
}

#[test]
fn no_layer_uses_a_later_one() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let later = &LAYERS[index + 1..];
        for file in rust_files(&Path::new(TOOLBOX).join(layer)) {
            let code = fs::read_to_string(&file).unwrap();
            for name in used_by(&file, &code) {
                assert!(!later.contains(&name.as_str()), "{} uses {name}", file.display());
            }
        }
    }
}

#[test]
fn the_root_holds_only_the_layers_and_their_map() {
    for path in entries(Path::new(TOOLBOX)) {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "mod.rs" || LAYERS.contains(&name), "{name} is in no layer");
    }
}

#[test]
fn only_the_host_module_reaches_the_host() {
    let modules = ["fs", "env", "process", "thread", "os", "net"];
    let others = [
        "Instant",
        "SystemTime",
        "io::stdin",
        "io::stdout",
        "io::stderr",
        "println!",
        ".exists()",
        ".metadata()",
        ".canonicalize()",
        ".read_dir()",
        ".is_file()",
        ".is_dir()",
    ];
    for file in rust_files(Path::new(TOOLBOX)) {
        let is_exempt = file.iter().any(|part| part == "host") || file.ends_with("tests.rs");
        let code = fs::read_to_string(&file).unwrap();
        let mut found = names_after("std::", &code);
        found.retain(|name| modules.contains(name));
        found.extend(others.iter().filter(|word| code.contains(**word)));
        assert!(is_exempt || found.is_empty(), "{} uses {found:?}", file.display());
    }
}
