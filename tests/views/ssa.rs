//! `minic ir --ssa`: what it prints, and that this means the same as the function.
use crate::common::*;
use crate::model::{meaning, random_lab, start};
use std::collections::HashSet;

#[test]
fn a_loop_has_a_phi_for_each_live_variable_that_it_changes() {
    let text = "int f(int n, int k) { int half; while (n > k) n = half = n / 2; return n; }";
    let listing = output(&["ir", "--ssa", text]);
    assert!(listing.starts_with("function f(n₀, k):\n# B0\n"), "{listing}");
    assert!(listing.contains("# B1\nL0:\nn₁ = φ(B0: n₀, B3: n₂)\nif n₁ <= k goto"), "{listing}");
    assert_eq!(listing.matches('φ').count(), 1, "{listing}");
}

#[test]
fn a_variable_whose_declaration_is_jumped_past_starts_undefined() {
    let text = "int f(int c) { if (c) goto on; int x = 1; on: return x; }";
    let listing = output(&["ir", "--ssa", text]);
    assert!(listing.contains("# B0\nundef x₀\n") && listing.contains("return x₂"), "{listing}");
}

#[test]
fn a_lab_says_which_versions_are_its_results() {
    let dir = Scratch::new();
    let lab = dir.write("lab.tac", "x = a\nx = x + 1\n");
    assert_eq!(output(&["ir", "--ssa", &lab]), "# B0\nx₀ = a\nx₁ = x₀ + 1\n# results: a, x₁\n");
}

#[test]
fn a_labs_arrays_keep_their_spelling() {
    let dir = Scratch::new();
    let lab = dir.write("lab.tac", "x = a[i]\ni = i + 4\na[i] = x\nb[8] = x\n");
    let listing = output(&["ir", "--ssa", &lab]);
    assert!(listing.contains("x = a[i₀]\ni₁ = i₀ + 4\na[i₁] = x\nb[8] = x\n"), "{listing}");
}

fn is_subscript(letter: char) -> bool {
    ('₀'..='₉').contains(&letter)
}

/// Turns the φ-functions of one function into moves. Each has a name of its own, which every
/// predecessor writes as it ends; so those of a block act at once, and no edge needs splitting.
fn without_phis(listing: &str, mark: &str) -> String {
    let mut blocks: Vec<Vec<String>> = vec![Vec::new()];
    let mut moves = Vec::new();
    let mut written = HashSet::new();
    for (number, line) in listing.lines().enumerate() {
        let mut text = line.to_owned();
        if line.starts_with("# B") {
            blocks.push(Vec::new());
        } else if let Some((dst, value)) = line.split_once(" = ") {
            assert!(dst.contains('[') || written.insert(dst), "{dst} is written twice");
            let sources = value.strip_prefix("φ(").map(|list| list.trim_end_matches(')'));
            for source in sources.iter().flat_map(|list| list.split(", ")) {
                let (pred, src) = source.split_once(": ").unwrap();
                moves.push((format!("# {pred}"), format!("_phi{number} = {mark}{src}")));
                text = format!("{dst} = {mark}_phi{number}");
            }
        }
        blocks.last_mut().unwrap().push(text);
    }
    for (heading, text) in moves {
        let block = blocks.iter_mut().find(|block| block.first() == Some(&heading)).unwrap();
        let first_word = block[block.len() - 1].split(' ').next().unwrap();
        let ends_in_a_jump = ["if", "goto", "switch"].contains(&first_word);
        block.insert(block.len() - usize::from(ends_in_a_jump), text);
    }
    blocks.concat().join("\n") + "\n"
}

/// A lab whose first versions take the inputs, and whose last ones give the results.
fn as_lab(listing: &str) -> String {
    let mut lines: Vec<String> = start().keys().map(|name| format!("{name}₀ = {name}")).collect();
    for line in without_phis(listing, "").lines() {
        if let Some(results) = line.strip_prefix("# results: ") {
            let exit = lines.pop_if(|last| last.starts_with("return"));
            for version in results.split(", ") {
                lines.push(format!("{} = {version}", version.trim_end_matches(is_subscript)));
            }
            lines.extend(exit);
        } else if !line.is_empty() && !line.starts_with('#') {
            lines.push(line.into());
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn random_labs_mean_the_same_in_ssa_form() {
    let dir = Scratch::new();
    for seed in 0..60 {
        let lab = random_lab(seed);
        let level = ["-O0", "-O"][seed as usize % 2];
        let listing = output(&["ir", "--ssa", level, &dir.write("lab.tac", &lab)]);
        let mut memory = meaning(&as_lab(&listing));
        memory.retain(|name, _| !name.ends_with(is_subscript));
        assert_eq!(memory, meaning(&lab), "seed {seed}:\n{lab}\n{listing}");
    }
}

/// `t.3₁` becomes `t_3_v1`, which minic can read.
fn in_ascii(text: &str) -> String {
    let mut ascii = String::new();
    for word in text.split_inclusive([' ', '\n']) {
        if !word.contains(is_subscript) {
            ascii += word;
            continue;
        }
        for letter in word.replace('.', "_").chars() {
            if is_subscript(letter) {
                ascii += &format!("_v{}", letter as u32 - '₀' as u32);
            } else {
                ascii.push(letter);
            }
        }
    }
    ascii
}

#[test]
fn programs_pass_their_checks_in_ssa_form() {
    let dir = Scratch::new();
    for name in ["integers", "pointers", "switch", "bit_fields"] {
        for level in ["-O0", "-O2"] {
            let listing = output(&["ir", "--ssa", level, &format!("tests/c/{name}.c")]);
            let functions = listing.split("\n\n").map(|part| without_phis(part, "i64 "));
            let file = dir.write("a.tac", in_ascii(&functions.collect::<String>()));
            assert_eq!(status(&[&file]), 0, "{name} {level}");
        }
    }
}
