//! What a function's registers, slots and labels are called in a listing.
//!
//! A variable keeps its C name, and a namesake gets a number. Temporaries are numbered as they
//! appear, but one that only ever holds one constant is shown as that constant.
//!
//!     int x = 1; { int x = 2 * y; }        x = 1
//!                                          x.2 = 2 * y

use crate::ir::{Function, Label, Op, Reg};
use crate::names::EMPTY;
use crate::toolbox::ir::program::Program;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default)]
pub struct Naming {
    /// Empty for a register that has not appeared yet.
    regs: Vec<String>,
    constants: Vec<Option<i64>>,
    slots: Vec<String>,
    labels: Vec<String>,
    taken: HashSet<String>,
    /// For each stem, the last number that was put after it.
    numbers: HashMap<String, usize>,
    temporaries: usize,
}

impl Naming {
    pub fn new(program: &Program, f: &Function) -> Naming {
        let mut naming = Naming::default();
        naming.update(program, f);
        naming
    }

    /// Takes in a later form of the same function. Whatever has a name keeps it.
    pub fn update(&mut self, program: &Program, f: &Function) {
        let names = &program.unit.names;
        self.constants = constants(f);
        self.regs.resize(self.regs.len().max(f.regs.len()), String::new());
        for (index, info) in f.regs.iter().enumerate() {
            if info.name != EMPTY && self.regs[index].is_empty() {
                self.regs[index] = self.unique(&names.text(info.name));
            }
        }
        for slot in f.slots.iter().skip(self.slots.len()) {
            let stem = if slot.name == EMPTY { "slot".into() } else { names.text(slot.name) };
            let name = self.unique(&stem);
            self.slots.push(name);
        }
        match program.labels.get(&f.global) {
            Some(given) => self.name_labels(given, f.labels),
            None => self.name_labels(&[], f.labels),
        }
        let stem = if program.lab_of(f).is_some() { "t" } else { "t." };
        for mut op in f.insts.iter().map(|inst| inst.op) {
            op.visit(|reg, _| {
                if self.regs[reg.index()].is_empty() && self.constant(*reg).is_none() {
                    self.regs[reg.index()] = self.temporary(stem);
                }
            });
        }
    }

    /// Names the next register, which is a version of `original`.
    pub fn add_version(&mut self, original: Reg, suffix: &str) {
        self.regs.push(format!("{}{suffix}", self.reg(original)));
        self.constants.push(self.constant(original));
    }

    fn temporary(&mut self, stem: &str) -> String {
        loop {
            let name = format!("{stem}{}", self.temporaries);
            self.temporaries += 1;
            if !self.taken.contains(&name) {
                return name;
            }
        }
    }

    /// The first labels may have been `given` names, which the others must not take.
    fn name_labels(&mut self, given: &[String], count: u32) {
        let taken: HashSet<&String> = given.iter().collect();
        let free = (given.len()..).map(|n| format!("L{n}")).filter(|name| !taken.contains(name));
        self.labels = given.iter().cloned().chain(free).take(count as usize).collect();
    }

    /// `stem` itself if that is free, or else with a number.
    fn unique(&mut self, stem: &str) -> String {
        let mut name = stem.to_string();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.into()).or_insert(1);
            *number += 1;
            // `t.2` is a temporary.
            name = format!("{}.{number}", if stem == "t" { "t_" } else { stem });
        }
        name
    }

    /// The constant that is shown in place of `reg`, if any is.
    pub fn constant(&self, reg: Reg) -> Option<i64> {
        self.constants[reg.index()]
    }

    /// Empty for a temporary that is shown as a constant, or that no instruction mentions.
    pub fn reg(&self, reg: Reg) -> &str {
        &self.regs[reg.index()]
    }

    pub fn slot(&self, slot: u32) -> &str {
        &self.slots[slot as usize]
    }

    pub fn label(&self, label: Label) -> &str {
        &self.labels[label.0 as usize]
    }
}

/// For each temporary whose only write is an IMM, the constant.
pub fn constants(f: &Function) -> Vec<Option<i64>> {
    let mut constants = vec![None; f.regs.len()];
    let mut is_written = vec![false; f.regs.len()];
    for inst in &f.insts {
        let Some(dst) = inst.op.def().map(Reg::index) else { continue };
        let is_first = !is_written[dst];
        is_written[dst] = true;
        constants[dst] = match inst.op {
            Op::Imm { value, .. } if is_first && f.regs[dst].name == EMPTY => Some(value),
            _ => None,
        };
    }
    constants
}
