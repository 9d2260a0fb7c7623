//! Gives values the four registers, and prints the code.
//!
//! No value lives past a label, so the future is a straight line and can be read off. When all
//! four are taken, the value to give up is the one that is needed furthest ahead. It is stored
//! first, unless it can be loaded again from where it already is.
//!
//!     store _spill0, r2       r2 is wanted for something else
//!     ...
//!     load r1, _spill0

use super::{Code, Value};
use std::collections::HashMap;
use std::fmt::Write;

pub fn assign(code: &[Code], values: usize, own: &str) -> String {
    let mut reads = vec![Vec::new(); values];
    for (at, each) in code.iter().enumerate().rev() {
        each.reads().iter().for_each(|&value| reads[value].push(at));
    }
    let (homes, out) = (vec![None; values], String::new());
    let mut machine = Machine { registers: [None; 4], reads, homes, spills: 0, own, out };
    for ((at, each), overwritten) in code.iter().enumerate().zip(next_stores(code)) {
        machine.step(at, each);
        if let Code::Load(value, name) | Code::Store(name, value) = each
            && machine.reads[*value].first().is_some_and(|&last| last <= overwritten)
        {
            machine.homes[*value] = Some(name.clone());
        }
    }
    machine.out
}

/// For each load and store, where the next store to the same name is.
fn next_stores(code: &[Code]) -> Vec<usize> {
    let (mut next, mut stores) = (vec![usize::MAX; code.len()], HashMap::new());
    for (at, each) in code.iter().enumerate().rev() {
        let found = match each {
            Code::Load(_, name) => stores.get(name).copied(),
            Code::Store(name, _) => stores.insert(name, at),
            _ => None,
        };
        next[at] = found.unwrap_or(usize::MAX);
    }
    next
}

struct Machine<'a> {
    registers: [Option<Value>; 4],
    /// For each value, the instructions that have yet to read it, with the last first.
    reads: Vec<Vec<usize>>,
    /// For each value, a place from which it can be loaded for as long as it is needed.
    homes: Vec<Option<String>>,
    spills: usize,
    own: &'a str,
    out: String,
}

impl Machine<'_> {
    fn step(&mut self, at: usize, code: &Code) {
        let operands: Vec<String> = code.reads().iter().map(|&value| self.fetch(value)).collect();
        let operands = operands.join(", ");
        code.reads().iter().for_each(|&value| _ = self.reads[value].pop());
        let line = match code {
            Code::Load(value, source) => format!("load {}, {source}", self.take(*value)),
            Code::Store(name, _) => format!("store {name}, {operands}"),
            Code::Compute(name, value, _) => format!("{name} {}, {operands}", self.take(*value)),
            Code::Test(name, value, _) => {
                let (register, own) = (self.take(*value), self.own);
                let (yes, done) = (format!("{own}true{at}"), format!("{own}done{at}"));
                let no = format!("load {register}, 0\njmp {done}");
                format!("{name} {operands}, {yes}\n{no}\n{yes}:\nload {register}, 1\n{done}:")
            }
            Code::Branch(name, _, label) => format!("{name} {operands}, {label}"),
            Code::Jump(label) => format!("jmp {label}"),
            Code::Label(label) => format!("{label}:"),
        };
        _ = writeln!(self.out, "{line}");
    }

    /// The register that holds `value`, after loading it again if it was given up.
    fn fetch(&mut self, value: Value) -> String {
        if let Some(index) = self.registers.iter().position(|&held| held == Some(value)) {
            return register(index);
        }
        let register = self.take(value);
        let home = self.homes[value].as_ref().expect("a value that was given up has a home");
        _ = writeln!(self.out, "load {register}, {home}");
        register
    }

    /// A register for `value`: the first that is free, or else the one that is needed last.
    fn take(&mut self, value: Value) -> String {
        let needed = |index: usize| self.reads[self.registers[index]?].last().copied();
        let index = (0..self.registers.len())
            .rev()
            .max_by_key(|&index| needed(index).unwrap_or(usize::MAX));
        let index = index.expect("there are registers");
        if let Some(old) = self.registers[index].replace(value)
            && !self.reads[old].is_empty()
            && self.homes[old].is_none()
        {
            let slot = self.homes[old].insert(format!("{}spill{}", self.own, self.spills));
            self.spills += 1;
            _ = writeln!(self.out, "store {slot}, {}", register(index));
        }
        register(index)
    }
}

fn register(index: usize) -> String {
    format!("r{}", index + 1)
}
