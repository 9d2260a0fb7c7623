//! A function as the interpreter wants it: tidied, linked, and with each label turned into an
//! index.
//!
//!     L0:                     labels = [0]
//!       JUMP L0               insts = [JUMP L0]

use super::decode::Decoder;
use super::link::Symbols;
use super::machine::Machine;
use super::marks::Marks;
use super::quick::Operation;
use super::scopes::Scopes;
use super::tidy::{Tidied, tidy};
use crate::arith::BinOp;
use crate::ir::{Address, Base, Callee, Function, Inst, Label, Op, Operand, Reg, Switch};

pub struct Code<'a> {
    pub function: &'a Function,
    pub name: &'a str,
    pub file: u32,
    pub marks: Option<&'a Marks>,
    pub insts: Vec<Inst>,
    /// The quick way to do each of them.
    pub operations: Vec<Operation>,
    labels: Vec<usize>,
    pub scopes: Scopes<'a>,
    /// How many a call needs.
    pub registers: usize,
    /// What each of the function's own registers is called here.
    pub numbers: Vec<Option<Reg>>,
}

/// The code of each global that is a function with a body. `marks` has each file's, or is empty.
pub fn prepare<'a>(machine: &Machine<'a>, marks: &'a [Vec<Marks>]) -> Vec<Option<Code<'a>>> {
    let symbols = &machine.symbols;
    let mut all: Vec<_> = symbols.all.iter().map(|_| None).collect();
    for (file, program) in machine.process.programs.iter().enumerate() {
        for (index, function) in program.functions.iter().enumerate() {
            let marks = marks.get(file).map(|all| &all[index]);
            let code = Code::new(machine, file, function, marks);
            all[symbols.number(file, function.global)] = Some(code);
        }
    }
    all
}

/// With any global in it numbered as in the whole program.
fn linked(mut inst: Inst, symbols: &Symbols, file: usize) -> Inst {
    if let Op::Call { callee: Callee::Direct(id), .. } = &mut inst.op {
        *id = symbols.meaning(file, *id);
    }
    if let Some(Address { base: Base::Global(id) | Base::Got(id), .. }) = inst.op.address_mut() {
        *id = symbols.meaning(file, *id);
    }
    inst
}

impl<'a> Code<'a> {
    fn new(
        machine: &Machine<'a>,
        file: usize,
        function: &'a Function,
        marks: Option<&'a Marks>,
    ) -> Code<'a> {
        let Tidied { insts: tidied, is_fleeting, numbers } = tidy(function);
        let mut insts = Vec::new();
        let mut labels = vec![0; function.labels as usize];
        let scopes = Scopes::new(function, &tidied, marks);
        for inst in tidied {
            if let Op::Label(Label(label)) = inst.op {
                labels[label as usize] = insts.len();
                if !scopes.is_border[label as usize] {
                    continue;
                }
            }
            insts.push(linked(inst, &machine.symbols, file));
        }
        let name = machine.process.programs[file].symbol(function.global);
        let registers = is_fleeting.len();
        let file = file as u32;
        let mut code = Code {
            function,
            name,
            file,
            marks,
            insts,
            operations: Vec::new(),
            labels,
            scopes,
            registers,
            numbers,
        };
        code.operations = Decoder { machine, code: &code, is_fleeting: &is_fleeting }.operations();
        code
    }
    pub fn at(&self, label: Label) -> usize {
        self.labels[label.0 as usize]
    }

    /// Where a switch goes.
    pub fn case(&self, table: u32, value: i64) -> usize {
        let Switch { ranges, targets, .. } = &self.function.switches[table as usize];
        // Cases often count up one by one, and then there is no need to search.
        let guess = value.wrapping_sub(ranges.first().map_or(0, |&(low, _)| low)) as usize;
        if ranges.get(guess).is_some_and(|&(low, _)| low == value) {
            return self.at(targets[guess]);
        }
        let case = ranges.partition_point(|&(_, high)| high < value);
        let is_hit = ranges.get(case).is_some_and(|&(low, _)| low <= value);
        self.at(targets[if is_hit { case } else { ranges.len() }])
    }

    /// The ARGs of the call that is at `at`.
    pub fn arguments(&self, at: usize) -> &[Inst] {
        let before = &self.insts[..at];
        let other = before.iter().rposition(|inst| !matches!(inst.op, Op::Arg { .. }));
        &before[other.map_or(0, |index| index + 1)..]
    }

    /// Whether the instruction at `at` ends the function without the value that it owes.
    pub fn falls_off(&self, at: usize) -> bool {
        let bad_end = self.marks.and_then(|marks| marks.bad_end);
        at + 1 == self.insts.len() && bad_end == Some(self.insts[at].pos)
    }

    /// If the stack pointer that is set at `at` is plainly `(top - size) & mask`: `top` and `size`.
    pub fn array_bounds(&self, at: usize) -> Option<(Reg, Operand)> {
        let [sub, and, set] = self.insts[..=at].last_chunk()?.map(|inst| inst.op);
        let Op::Binary { op: BinOp::Sub, dst: low, lhs: top, rhs: size } = sub else { return None };
        let Op::Binary { op: BinOp::And, dst: start, lhs, .. } = and else { return None };
        let is_intact = [low, start].iter().all(|&reg| reg != top && Operand::Reg(reg) != size);
        let is_chain = lhs == low && set == Op::SetStack(start);
        if is_chain && is_intact { Some((top, size)) } else { None }
    }
}
