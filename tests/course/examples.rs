//! The programs in `examples/`. Each says what it prints, and which command to try on it.
use crate::common::*;
use assert_cmd::Command;

fn examples() -> Vec<String> {
    let paths = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.map(|path| path.to_str().unwrap().to_owned());
    let mut paths: Vec<String> = paths.filter(|path| path.ends_with(".c")).collect();
    paths.sort();
    paths
}

/// The rest of the example's line that starts with `label`.
fn says(example: &str, label: &str) -> String {
    let text = std::fs::read_to_string(example).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix(label));
    line.unwrap_or_else(|| panic!("{example} has no '{label}'")).into()
}

#[test]
fn every_example_prints_what_it_says() {
    let program = &Scratch::new();
    for example in examples() {
        for level in ["-O0", "-O2"] {
            minic().args([level, &example, "-o", &program.path("prog")]).assert().success();
            let expected = says(&example, "// Prints: ") + "\n";
            Command::new(program.path("prog")).assert().success().stdout(expected);
        }
    }
}

#[test]
fn every_example_goes_through_every_view() {
    let views = [
        ("tokens", "main"),
        ("ast", "Function main"),
        ("ast --dot", "Function main"),
        ("ir", "function main"),
        ("ir --raw", "RETURN"),
        ("ir --dot -O", "function main"),
        ("opt --trace", "== main: after =="),
        ("alloc", "spill-count="),
        ("alloc --dot -O", "label=\"main\""),
        ("-O -fverbose-asm", "printf(\""),
        ("explain", "\"name\":\"main\""),
    ];
    // The example of a pass is traced by its own command, so it takes just one more view.
    for (turn, example) in examples().into_iter().enumerate() {
        let is_for_pass = pass_names().iter().any(|name| example == format!("examples/{name}.c"));
        let own = &views[turn % views.len()..][..1];
        for &(view, expected) in if is_for_pass { own } else { &views } {
            let args: Vec<&str> = view.split(' ').chain([&*example]).collect();
            assert!(output(&args).contains(expected), "{args:?}");
        }
    }
}

/// What the example's own command prints, short of any pipe or output file.
fn tried(example: &str) -> String {
    let command = says(example, "// Try: minic ");
    output(&command.split(' ').take_while(|word| !["|", "-o"].contains(word)).collect::<Vec<_>>())
}

#[test]
fn every_command_to_try_shows_what_it_is_meant_to() {
    for example in examples() {
        let (name, shown) =
            (&example["examples/".len()..example.len() - ".c".len()], tried(&example));
        let expected = match name {
            "spill" => "spill slot".into(),
            "peephole" => "  add ".into(),
            _ if pass_names().contains(&name) => format!(": {name} =="),
            _ => name.into(),
        };
        assert!(shown.contains(&expected), "{example}: no '{expected}' in {shown}");
    }
    let polished = output(&["-O", "examples/peephole.c"]);
    assert!(!polished[..polished.find("ret").unwrap()].contains("  add "), "{polished}");
}

#[test]
fn every_pass_has_an_example() {
    for name in pass_names() {
        assert!(examples().contains(&format!("examples/{name}.c")), "{name}");
    }
}
