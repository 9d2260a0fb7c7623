//! The examples in the README and in `docs/`.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines below are what
//! it prints on both streams. A line of `...` stands for any number of lines.
use crate::common::*;
use assert_cmd::Command;
use std::{fs, os::unix::fs::symlink, path::PathBuf};

fn pages() -> Vec<PathBuf> {
    let docs = ["docs", "docs/course"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let docs = docs.map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    docs.chain(["README.md".into()]).collect()
}

/// The lines of each block that is fenced as `language`.
fn blocks<'a>(text: &'a str, language: &str) -> impl Iterator<Item = Vec<&'a str>> {
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| Some(block.strip_prefix(language)?.lines().skip(1).collect()))
}

/// A folder that looks like a checkout after `make`.
fn checkout() -> Scratch {
    let dir = Scratch::new();
    symlink(MINIC, dir.path("minic")).unwrap();
    symlink(fs::canonicalize("examples").unwrap(), dir.path("examples")).unwrap();
    dir
}

fn printed(dir: &Scratch, command: &str) -> String {
    let script = format!("exec 2>&1; {command}");
    let run = Command::new("bash").args(["-c", &script]).current_dir(&dir.0).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

fn fits(shown: &[&str], actual: &[&str]) -> bool {
    match shown {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skip| fits(rest, &actual[skip..])),
        [line, rest @ ..] => actual.first() == Some(line) && fits(rest, &actual[1..]),
    }
}

#[test]
fn a_gap_excuses_only_the_lines_that_it_stands_for() {
    assert!(fits(&["...", "b", "..."], &["a", "b"]));
    assert!(!fits(&["...", "a"], &["a", "b"]) && !fits(&["b", "..."], &["a", "b"]));
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let mut count = 0;
    for page in pages() {
        let dir = checkout();
        for block in blocks(&fs::read_to_string(&page).unwrap(), "console") {
            for example in block.chunk_by(|_, next| !next.starts_with("$ ")) {
                let actual = printed(&dir, example[0].strip_prefix("$ ").unwrap());
                let lines: Vec<_> = actual.lines().collect();
                assert!(fits(&example[1..], &lines), "{page:?}: {}\n{actual}", example[0]);
                count += 1;
            }
        }
    }
    assert!(count > 0);
}

#[test]
fn the_readmes_first_command_prints_six() {
    let first = blocks(include_str!("../../README.md"), "sh").next().unwrap()[0];
    assert_eq!(printed(&checkout(), first.strip_prefix("make && ").unwrap()), "6\n");
}

#[test]
fn every_pass_has_its_row() {
    let page = include_str!("../../docs/passes.md");
    for name in pass_names() {
        assert!(page.contains(&format!("| [`{name}`](../examples/{name}.c) |")), "{name}");
    }
}

/// A chapter says where its code stands today: as a file, or as `module::function` of `main.rs`.
#[test]
fn what_the_course_points_to_is_still_there() {
    let modules: Vec<&str> = include_str!("../../src/main.rs").split("\npub mod ").collect();
    let mut count = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for rest in text.split("Today:").skip(1) {
            let sentence = rest.split("\n-").next().unwrap().split("\n\n").next().unwrap();
            for place in sentence.split('`').skip(1).step_by(2) {
                let is_there = match place.split_once("::") {
                    Some((module, name)) => modules.iter().any(|code| {
                        let defines = |next| code.contains(&format!("fn {name}{next}"));
                        code.starts_with(&format!("{module} ")) && (defines('(') || defines('<'))
                    }),
                    None => !place.contains('/') || fs::exists(place).unwrap(),
                };
                assert!(is_there, "{page:?}: {place}");
                count += 1;
            }
        }
    }
    assert!(count > 0);
}
