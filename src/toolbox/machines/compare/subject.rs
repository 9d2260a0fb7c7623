//! One of the two programs, made ready to be run many times.

use crate::ast::GlobalId;
use crate::ir::{Callee, Function, Inst, Op, Operand, Reg};
use crate::source::Error;
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::program::Program;
use crate::toolbox::reader::lab::is_temporary;
use crate::toolbox::report;
use std::collections::HashMap;

pub struct Subject<'a> {
    pub program: &'a Program,
    pub file: &'a str,
    /// The lab, or else the only function.
    pub entry: &'a Function,
    pub routines: HashMap<GlobalId, Routine<'a>>,
}

pub struct Routine<'a> {
    pub f: &'a Function,
    /// Where each label is.
    pub labels: Vec<usize>,
    /// For each instruction of the IR, whether an instruction of the text starts there.
    pub is_counted: Vec<bool>,
}

impl<'a> Subject<'a> {
    pub fn new(program: &'a Program) -> Result<Subject<'a>, String> {
        let file = &program.unit.sources.files[0].name;
        let entry = match &program.functions[..] {
            [first, ..] if program.lab_of(first).is_some() => first,
            [only] => only,
            _ => return Err(complaint(format!("{file}: 'compare' takes a lab, or one function"))),
        };
        let mut routines = HashMap::new();
        for f in &program.functions {
            if let Some(inst) = f.insts.iter().find(|inst| needs_memory(program, f, inst.op)) {
                let message = "'compare' knows arrays such as 'a[i]', but no addresses";
                return Err(report::error(&program.unit, &Error::new(inst.pos, message)));
            }
            routines.insert(f.global, Routine::new(f));
        }
        Ok(Subject { program, file, entry, routines })
    }

    pub fn name(&self, reg: Reg) -> String {
        self.program.unit.names.text(self.entry.regs[reg.index()].name).into()
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        (0..self.entry.regs.len() as u32).map(|reg| self.name(Reg(reg)))
    }

    pub fn arrays(&self) -> &[Reg] {
        self.program.lab.as_ref().map_or(&[], |lab| &lab.arrays)
    }

    /// The names that are live at the end. A temporary that only came in is not among them.
    pub fn outputs(&self) -> Vec<String> {
        let Some(lab) = &self.program.lab else { return Vec::new() };
        let only_came_in = |reg: &Reg| {
            is_temporary(&self.entry.regs[reg.index()], &self.program.unit.names)
                && lab.inputs.contains(reg)
        };
        let names = lab.results.iter().filter(|reg| !only_came_in(reg)).map(|&it| self.name(it));
        names.filter(|name| !is_result(name)).collect()
    }

    pub fn variables(&self) -> Vec<String> {
        self.program.lab.iter().flat_map(|lab| &lab.variables).map(|&reg| self.name(reg)).collect()
    }

    pub fn instructions(&self) -> usize {
        let all = self.routines.values().flat_map(|routine| &routine.is_counted);
        all.filter(|&&is_counted| is_counted).count()
    }

    pub fn constants(&self) -> impl Iterator<Item = i32> {
        let insts = self.program.functions.iter().flat_map(|f| &f.insts);
        let cases = self.program.functions.iter().flat_map(|f| &f.switches);
        let cases = cases.flat_map(|switch| &switch.ranges).map(|&(low, _)| low as i32);
        cases.chain(insts.filter_map(|inst| match inst.op {
            Op::Imm { value, .. } => Some(value as i32),
            Op::Binary { rhs: Operand::Imm(value), .. } => Some(value),
            Op::Branch { rhs: Operand::Imm(value), .. } => Some(value),
            _ => None,
        }))
    }
}

/// The teaching machine returns a value by storing it under such a name.
pub fn is_result(name: &str) -> bool {
    name.starts_with('_') && name.trim_start_matches('_') == "result"
}

fn needs_memory(program: &Program, f: &Function, op: Op) -> bool {
    match op {
        Op::Load { addr, .. } | Op::Store { addr, .. } => {
            program.lab_of(f).and_then(|lab| lab.array_at(addr)).is_none()
        }
        Op::Lea { .. } | Op::Copy { .. } | Op::Call { callee: Callee::Indirect(_), .. } => true,
        _ => false,
    }
}

impl<'a> Routine<'a> {
    fn new(f: &'a Function) -> Routine<'a> {
        let mut labels = vec![0; f.labels as usize];
        let mut is_counted = vec![false; f.insts.len()];
        let mut last_counted = None;
        for (at, &Inst { op, pos, .. }) in f.insts.iter().enumerate() {
            match op {
                Op::Label(label) => labels[label.0 as usize] = at,
                Op::Param { .. } | Op::Arg { .. } | Op::Undef(_) => {}
                // This only stands for the end of the text.
                Op::Return(None) if at + 1 == f.insts.len() => {}
                _ => is_counted[at] = last_counted.replace(pos) != Some(pos),
            }
        }
        Routine { f, labels, is_counted }
    }
}
