//! minic's own objects, held against those that GNU as makes of its assembly.
use crate::common::*;
use assert_cmd::Command;
use std::path::{Path, PathBuf};

fn said(tool: &str, args: &[&str]) -> String {
    let run = Command::new(tool).args(args).assert().success().stderr("");
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

/// What `objdump` says of each section, by name: two writers need not agree on their order.
fn by_section(args: &[&str], heading: &str) -> Vec<String> {
    let all = said("objdump", args);
    let mut sections: Vec<String> = all.split(heading).skip(1).map(|it| it.trim().into()).collect();
    // One table can be spelt in several ways, so these are compared by what they mean.
    let tables = [".eh_frame", ".debug_frame", ".debug_line"];
    sections.retain(|it| !tables.iter().any(|name| it.trim_start_matches('[').starts_with(name)));
    sections.sort();
    sections
}

/// The bytes, the relocations, the symbols, and the rules and lines that the tables add up to.
fn contents(object: &str) -> Vec<String> {
    let mut all = by_section(&["-s", object], "Contents of section ");
    for section in by_section(&["-r", object], "RELOCATION RECORDS FOR ") {
        // The assembler lists those of jumps last.
        let mut relocations: Vec<String> = section.lines().map(String::from).collect();
        relocations.sort();
        all.extend(relocations);
    }
    let symbols = said("objdump", &["-t", object]);
    let is_own = |line: &&str| line.contains(" F ") || line.contains(" O ");
    let mut symbols: Vec<String> = symbols.lines().filter(is_own).map(String::from).collect();
    symbols.sort();
    all.extend(symbols);
    let frames = said("readelf", &["-wF", object]);
    all.extend(frames.lines().filter(|line| line.contains('+')).map(String::from));
    let lines = said("readelf", &["-WwL", object]);
    all.extend(lines.lines().filter_map(row));
    all
}

/// The line and the address in a row of the line table. An end of a sequence has no line.
fn row(text: &str) -> Option<String> {
    let [_file, line, address, ..] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    line.parse::<u32>().ok().map(|line| format!("line {line} at {address}"))
}

#[track_caller]
fn compare(source: &Path, flags: &[&str]) {
    let dir = Scratch::new();
    let source = source.to_str().unwrap();
    let [ours, theirs] = ["ours.o", "theirs.o"].map(|name| dir.path(name));
    output(&[flags, &["-w", "-c", source, "-o", &ours]].concat());
    output(&[flags, &["-w", "-c", source, "-o", &theirs, "-Wa,--fatal-warnings"]].concat());
    let ours = contents(&ours).join("\n");
    let theirs = contents(&theirs).join("\n");
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        assert_eq!(ours, theirs, "{source} {flags:?}");
    }
    assert_eq!(ours.lines().count(), theirs.lines().count(), "{source} {flags:?}");
}

/// `SOURCES='a.c b.c'` names other files to try.
fn sources() -> Vec<PathBuf> {
    if let Ok(names) = std::env::var("SOURCES") {
        return names.split_whitespace().map(PathBuf::from).collect();
    }
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "c")).collect()
}

#[test]
fn an_object_is_what_the_assembler_would_make() {
    for source in sources() {
        compare(&source, &["-O0", "-g"]);
        compare(&source, &["-O2"]);
    }
}

const VARIED: &str = r#"#include <stdio.h>
__attribute__((weak)) int missing(void);
__attribute__((weak)) int replaceable = 1;
__attribute__((visibility("hidden"))) int hidden = 2;
__attribute__((visibility("protected"))) int kept(void) { return hidden; }
static const char *const words[] = {"zero", "one" + 1};
static long zeros[1000];
__attribute__((noinline)) static int pick(int n) {
  switch (n) { case 0: return puts("a"); case 1: return 7; case 2: return -kept();
               case 3: return zeros[n]++; case 4: return n * n; case 5: return hidden; }
  return 0;
}
int main(int count, char **args) {
  char room[5000];
  sprintf(room, "%s %d", words[count], pick(count) + replaceable + (missing ? missing() : 0));
  puts(room);
}
"#;

const FLAGS: [&[&str]; 4] = [
    &["-O2", "-fPIC"],
    &["-O2", "-gdwarf-2", "-ffunction-sections", "-fdata-sections"],
    &["-fstack-protector-all", "-fstack-clash-protection", "-fcf-protection"],
    &["-g", "-fno-asynchronous-unwind-tables"],
];

#[test]
fn so_it_is_with_each_option_that_bears_on_it() {
    let dir = Scratch::new();
    for flags in FLAGS {
        compare(Path::new(&dir.write("a.c", VARIED)), flags);
    }
}

#[test]
fn each_linker_takes_the_objects() {
    let dir = Scratch::new();
    let source = dir.write("a.c", VARIED);
    let program = dir.path("prog");
    for linker in ["bfd", "lld", "mold"].into_iter().filter(|it| !lacks(&format!("ld.{it}"))) {
        for flags in FLAGS {
            output(&[flags, &["-g", "-c", &source, "-o", &dir.path("a.o")]].concat());
            let choice = format!("-fuse-ld={linker}");
            said("gcc", &[&choice, "-Wl,--gc-sections", &dir.path("a.o"), "-o", &program]);
            assert_eq!(said(&program, &[]), "ne 8\n", "{linker} {flags:?}");
        }
    }
}

#[test]
fn no_other_program_is_needed() {
    let dir = Scratch::new();
    minic().env("PATH", &dir.0).args(["-g", "42", "-o", &dir.path("a.o")]).assert().success();
    assert_eq!(status(&[&dir.path("a.o")]), 42);
}
