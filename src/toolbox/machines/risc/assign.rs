//! Gives values the registers, and prints the code.
//!
//! No value lives past a label, so the future is a straight line and can be read off. When all
//! are taken, the value to give up is the one that is needed furthest ahead. It is stored
//! first, unless it can be loaded again from where it already is.
//!
//!     store _spill0, r2       r2 is wanted for something else
//!     ...
//!     load r1, _spill0

use super::{Code, Value};
use std::collections::HashMap;
use std::fmt::Write;

/// The index of an instruction that never comes.
const NEVER: usize = usize::MAX;

/// The names that this makes up start with `own`.
pub fn assign(code: &[Code], values: usize, own: &str, registers: usize) -> String {
    let mut reads = vec![Vec::new(); values];
    for (at, each) in code.iter().enumerate().rev() {
        for &value in each.reads() {
            reads[value].push(at);
        }
    }
    let mut machine = Machine {
        registers: vec![None; registers],
        reads,
        homes: vec![None; values],
        spills: 0,
        own,
        out: String::new(),
    };
    let next_stores = next_stores(code);
    for (at, each) in code.iter().enumerate() {
        machine.step(at, each);
        // A name is a home for a value only if it keeps that value until the last read.
        if let Code::Load(value, name) | Code::Store(name, value) = each
            && let Some(&last_read) = machine.reads[*value].first()
            && last_read <= next_stores[at]
        {
            machine.homes[*value] = Some(name.clone());
        }
    }
    machine.out
}

/// For each load and store, where the next store to the same name is.
fn next_stores(code: &[Code]) -> Vec<usize> {
    let mut next = vec![NEVER; code.len()];
    let mut stores = HashMap::new();
    for (at, each) in code.iter().enumerate().rev() {
        if let Code::Load(_, name) | Code::Store(name, _) = each {
            next[at] = stores.get(name).copied().unwrap_or(NEVER);
        }
        if let Code::Store(name, _) = each {
            stores.insert(name, at);
        }
    }
    next
}

struct Machine<'a> {
    registers: Vec<Option<Value>>,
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
        for &value in code.reads() {
            self.reads[value].pop();
        }
        let line = match code {
            Code::Load(value, source) => format!("load {}, {source}", self.take(*value)),
            Code::Store(name, _) => format!("store {name}, {operands}"),
            Code::Compute(name, value, _) => format!("{name} {}, {operands}", self.take(*value)),
            Code::Test(name, value, _) => {
                let register = self.take(*value);
                let yes = format!("{}true{at}", self.own);
                let done = format!("{}done{at}", self.own);
                let lines = [
                    format!("{name} {operands}, {yes}"),
                    format!("load {register}, 0"),
                    format!("jmp {done}"),
                    format!("{yes}:"),
                    format!("load {register}, 1"),
                    format!("{done}:"),
                ];
                lines.join("\n")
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
        let mut index = 0;
        for other in 1..self.registers.len() {
            if self.next_read(other) > self.next_read(index) {
                index = other;
            }
        }
        if let Some(old) = self.registers[index]
            && !self.reads[old].is_empty()
            && self.homes[old].is_none()
        {
            let slot = format!("{}spill{}", self.own, self.spills);
            self.spills += 1;
            _ = writeln!(self.out, "store {slot}, {}", register(index));
            self.homes[old] = Some(slot);
        }
        self.registers[index] = Some(value);
        register(index)
    }

    /// When the value in the register with this index is needed next.
    fn next_read(&self, index: usize) -> usize {
        let Some(value) = self.registers[index] else { return NEVER };
        self.reads[value].last().copied().unwrap_or(NEVER)
    }
}

fn register(index: usize) -> String {
    format!("r{}", index + 1)
}
