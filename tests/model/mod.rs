//! A second opinion on what a lab means, and a source of random labs. It shares nothing with minic.
#![allow(dead_code)] // Each test file is a crate of its own and uses only part of this.

use std::collections::BTreeMap;

pub type Memory = BTreeMap<String, i32>;

const VARIABLES: [&str; 5] = ["a", "b", "c", "x", "y"];

/// The variables as a run starts.
pub fn start() -> Memory {
    let values = [7, -3, 100_000, 0, 12, 0];
    VARIABLES.iter().chain(&["n"]).map(|name| name.to_string()).zip(values).collect()
}

pub fn value(memory: &Memory, word: &str) -> i32 {
    word.parse().unwrap_or_else(|_| *memory.get(word).unwrap_or_else(|| panic!("{word} is unset")))
}

pub fn operate(a: i32, operator: &str, b: i32) -> i32 {
    match operator {
        "+" | "add" => a.wrapping_add(b),
        "-" | "sub" => a.wrapping_sub(b),
        "*" | "mul" => a.wrapping_mul(b),
        "/" | "div" => a / b,
        "%" => a % b,
        "==" | "beq" => (a == b).into(),
        "!=" | "bne" => (a != b).into(),
        "<" | "blt" => (a < b).into(),
        "<=" | "ble" => (a <= b).into(),
        ">" | "bgt" => (a > b).into(),
        ">=" | "bge" => (a >= b).into(),
        _ => panic!("'{operator}' is no operator"),
    }
}

/// Gives `step` the words of each line that runs. It returns the label to go to, if any.
pub fn follow(code: &str, mut step: impl FnMut(&[&str]) -> Option<String>) {
    let (lines, mut at) = (code.lines().collect::<Vec<_>>(), 0);
    while let Some(line) = lines.get(at) {
        at += 1;
        let words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        if !line.ends_with(':')
            && let Some(label) = step(&words)
        {
            at = lines.iter().position(|line| line.strip_suffix(':') == Some(&label)).unwrap();
        }
    }
}

/// The variables after `code` has run, with any result as `_result`.
pub fn meaning(code: &str) -> Memory {
    let mut memory = start();
    follow(&format!("{code}_end:"), |words| {
        let get = |word: &str| value(&memory, word);
        let (name, result) = match *words {
            ["goto", label] => return Some(label.into()),
            ["if", a, test, b, "goto", label] => {
                return (operate(get(a), test, get(b)) == 1).then(|| label.into());
            }
            ["return"] => return Some("_end".into()),
            ["return", a] => ("_result", get(a)),
            [x, "=", a] if a.starts_with('-') && a.parse::<i32>().is_err() => {
                (x, get(&a[1..]).wrapping_neg())
            }
            [x, "=", a] => (x, get(a)),
            [x, "=", a, operator, b] => (x, operate(get(a), operator, get(b))),
            _ => panic!("{words:?} is not in a lab's form"),
        };
        memory.insert(name.into(), result);
        (name == "_result").then(|| "_end".into())
    });
    visible(memory)
}

/// Without temporaries and spills.
pub fn visible(mut memory: Memory) -> Memory {
    memory.retain(|name, _| name == "_result" || !name.starts_with(['t', '_']));
    memory
}

struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % sides
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.roll(words.len())]
    }

    /// A variable, a constant, or one of the temporaries that are sure to have a value.
    fn operand(&mut self, temporaries: &[usize]) -> String {
        match self.roll(6) {
            0 => self.pick(&["0", "1", "2", "-1", "8", "2147483647"]).into(),
            1..=3 if !temporaries.is_empty() => {
                format!("t{}", temporaries[self.roll(temporaries.len())])
            }
            _ => self.pick(&VARIABLES).into(),
        }
    }

    /// Some instructions, with branches and loops `depth` deep.
    fn block(&mut self, depth: usize, mut temporaries: Vec<usize>, lines: &mut Vec<String>) {
        for _ in 0..3 + self.roll(8 * depth + 3) {
            let (id, [a, b]) = (lines.len(), [(); 2].map(|()| self.operand(&temporaries)));
            let test = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
            let value = match self.roll(16) {
                kind @ 0..3 if depth > 0 => {
                    let loops = kind == 0;
                    lines.push(format!("H{id}:\nif {a} {test} {b} goto L{id}"));
                    self.block(depth - 1, temporaries.clone(), lines);
                    if loops {
                        lines.push(format!("n = n + 1\nif n < 5 goto H{id}"));
                    } else if self.roll(6) == 0 {
                        lines.push(format!("return {a}"));
                    }
                    lines.push(format!("L{id}:"));
                    continue;
                }
                0..7 => a,
                7 => format!("{a} {test} {b}"),
                8 => format!("{a} {} {}", self.pick(&["/", "%"]), self.pick(&["1", "4", "-7"])),
                _ => format!("{a} {} {b}", self.pick(&["+", "-", "*"])),
            };
            if self.roll(2) == 0 {
                lines.push(format!("{} = {value}", self.pick(&VARIABLES)));
            } else {
                temporaries.push(self.roll(9));
                lines.push(format!("t{} = {value}", temporaries[temporaries.len() - 1]));
            }
        }
    }
}

/// A lab that ends, and never divides by zero.
pub fn random_lab(seed: u64) -> String {
    let mut lines = Vec::new();
    Dice(seed).block(2, Vec::new(), &mut lines);
    lines.join("\n") + "\n"
}
