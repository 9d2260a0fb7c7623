//! A function that is being read: its instructions so far, and the names that they use.
//!
//!     x = 5 - y           IMM v2, 5
//!                         SUB v0, v2, v1       x is v0, and y is v1

use super::calls::Argument;
use super::words::is_number;
use crate::arith::Width;
use crate::ast::GlobalId;
use crate::ir::{Function, Inst, Label, Op, Reg};
use crate::names::{EMPTY, Names};
use crate::source::{Pos, Result, fail};
use crate::toolbox::ir::crossing::read_first;
use crate::toolbox::ir::runs::leading_params;
use crate::types::Type;
use std::collections::{BTreeMap, HashMap};

pub struct LabelState<'a> {
    /// A name, or a line's number.
    pub name: &'a str,
    /// Where it first appears.
    pub pos: Pos,
    pub is_placed: bool,
}

#[derive(Default)]
pub struct Body<'a> {
    pub f: Function,
    /// Where the line that is being read starts.
    pub pos: Pos,
    pub slots: HashMap<&'a str, u32>,
    /// The most bytes that the slots can take.
    pub frame: u64,
    regs: HashMap<&'a str, Reg>,
    /// The teaching machine's registers and spill slots. A variable may have the same name.
    scratch: HashMap<&'a str, Reg>,
    /// The name of each register that has one, and where it first appears.
    mentions: HashMap<Reg, (&'a str, Pos)>,
    labels: HashMap<&'a str, Label>,
    pub label_states: Vec<LabelState<'a>>,
    pub line_numbers: Vec<u32>,
    /// The register that points to each array, and where that first appears.
    pub arrays: BTreeMap<&'a str, (Reg, Pos)>,
    /// The `param`s that no call has taken yet.
    pub waiting: Vec<Argument>,
}

impl<'a> Body<'a> {
    pub fn new(global: GlobalId) -> Body<'a> {
        Body { f: Function { global, ..Function::default() }, ..Body::default() }
    }

    pub fn emit(&mut self, width: Width, op: Op) {
        self.f.insts.push(Inst { op, width, pos: self.pos });
    }

    /// Only `t.0` and its kind become nameless registers. So `t1` is still `t1` when printed.
    pub fn reg(&mut self, name: &'a str, pos: Pos, names: &mut Names) -> Reg {
        *self.regs.entry(name).or_insert_with(|| {
            let reg = self.f.new_reg(Type::INT);
            if !is_numbered(name, "t.") {
                self.f.regs[reg.index()].name = names.intern(name.as_bytes());
            }
            self.mentions.insert(reg, (name, pos));
            reg
        })
    }

    pub fn array(&mut self, name: &'a str, pos: Pos, names: &mut Names) -> Reg {
        let (reg, _) = *self.arrays.entry(name).or_insert_with(|| {
            (self.f.new_variable(Type::LONG, names.intern(name.as_bytes())), pos)
        });
        reg
    }

    /// Only a lab has arrays, and their names stand for nothing else.
    pub fn check_arrays(&self, is_lab: bool) -> Result<()> {
        for (name, &(_, pos)) in &self.arrays {
            if !is_lab {
                return fail(pos, "only code outside a function has arrays; use a 'slot' here");
            }
            if let Some(reg) = self.regs.get(name) {
                let (_, other) = self.mentions[reg];
                return fail(pos.max(other), format!("'{name}' is both an array and a number"));
            }
        }
        Ok(())
    }

    /// A new temporary, which only messages call by this `name`.
    pub fn nameless(&mut self, name: &'a str, pos: Pos) -> Reg {
        let reg = self.f.new_reg(Type::INT);
        self.mentions.insert(reg, (name, pos));
        reg
    }

    pub fn scratch(&mut self, name: &'a str, pos: Pos) -> Reg {
        if !self.scratch.contains_key(name) {
            let reg = self.nameless(name, pos);
            self.scratch.insert(name, reg);
        }
        self.scratch[name]
    }

    /// Each register that the text names, in no order.
    pub fn spellings(&self) -> Vec<(Reg, &'a str)> {
        self.regs.iter().map(|(&name, &reg)| (reg, name)).collect()
    }

    pub fn label(&mut self, name: &'a str, pos: Pos) -> Label {
        *self.labels.entry(name).or_insert_with(|| {
            self.label_states.push(LabelState { name, pos, is_placed: false });
            self.f.new_label()
        })
    }

    pub fn place_label(&mut self, name: &'a str, pos: Pos) -> Result<()> {
        let label = self.label(name, pos);
        let state = &mut self.label_states[label.0 as usize];
        if state.is_placed {
            return fail(pos, crate::fault::Fault::Redefined(format!("the label '{name}'")));
        }
        state.is_placed = true;
        self.emit(Width::I64, Op::Label(label));
        Ok(())
    }

    /// The names of the labels, if all have been placed.
    pub fn label_names(&self) -> Result<Vec<String>> {
        if let Some(missing) = self.label_states.iter().find(|label| !label.is_placed) {
            let LabelState { name, pos, .. } = *missing;
            if is_number(name) {
                return fail(
                    pos,
                    format!("no line starts with the number {name}, as in '{name}:'"),
                );
            }
            return fail(pos, format!("there is no label '{name}'"));
        }
        Ok(self.label_states.iter().map(|label| self.printable(label.name)).collect())
    }

    /// Line 3 is called `L3`, unless another label is.
    fn printable(&self, label: &str) -> String {
        if !is_number(label) {
            return label.into();
        }
        let mut name = format!("L{label}");
        while self.labels.contains_key(&*name) {
            name.push('_');
        }
        name
    }

    /// A function's variable may go unwritten on some path, as in C, but not on all.
    pub fn declare_variables(&mut self) -> Result<()> {
        let mut is_written = vec![false; self.f.regs.len()];
        for reg in self.f.insts.iter().filter_map(|inst| inst.op.def()) {
            is_written[reg.index()] = true;
        }
        let mut declarations = Vec::new();
        for reg in read_first(&self.f) {
            if !is_written[reg.index()] || self.f.regs[reg.index()].name == EMPTY {
                return self.unwritten(reg);
            }
            let (_, pos) = self.mentions[&reg];
            declarations.push(Inst { op: Op::Undef(reg), width: Width::I64, pos });
        }
        let entry = leading_params(&self.f.insts).len();
        self.f.insts.splice(entry..entry, declarations);
        Ok(())
    }

    /// The error for a register that may have no value, placed at its first read.
    pub fn unwritten<T>(&self, reg: Reg) -> Result<T> {
        let (name, first) = self.mentions[&reg];
        let reads = |inst: &&Inst| {
            let mut is_read = false;
            inst.op.uses(|used| is_read |= used == reg);
            is_read
        };
        let pos = self.f.insts.iter().find(reads).map_or(first, |inst| inst.pos.max(first));
        fail(pos, format!("'{name}' may be read before it is given a value"))
    }
}

/// Whether `name` is `stem` and then digits.
pub fn is_numbered(name: &str, stem: &str) -> bool {
    let digits = name.strip_prefix(stem).unwrap_or_default();
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
