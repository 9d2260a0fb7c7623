//! Reads the teaching machine's code. It is a lab in another spelling: the registers are
//! temporaries, and the names in memory are variables.
//!
//!     load r1, y              t0 = y
//!     add r1, r1, r1          t0 = t0 + t0
//!     store x, r1             x = t0

use super::body::is_numbered;
use super::statement::Statement;
use super::words::is_name;
use crate::arith::Width::I32;
use crate::arith::{BinOp, Cond};
use crate::ir::{Odds, Op, Operand, Reg};
use crate::source::{Result, fail};
use crate::toolbox::ir::tac::spelling::Mark;

pub const REGISTERS: [&str; 4] = ["r1", "r2", "r3", "r4"];

const ARITHMETIC: [(&str, BinOp); 4] =
    [("add", BinOp::Add), ("sub", BinOp::Sub), ("mul", BinOp::Mul), ("div", BinOp::Div)];

/// The machine compares only signed numbers.
pub const BRANCHES: [(&str, Cond); 6] = [
    ("beq", Cond::Eq),
    ("bne", Cond::Ne),
    ("blt", Cond::Lt),
    ("ble", Cond::Le),
    ("bgt", Cond::Gt),
    ("bge", Cond::Ge),
];

impl Statement<'_, '_> {
    /// risc-line = (name ":")* risc-instruction?
    pub fn risc_line(&mut self) -> Result<()> {
        self.labels()?;
        if self.words.peek(0).is_empty() {
            return Ok(());
        }
        let op = self.risc_instruction()?;
        self.body.emit(I32, op);
        self.end()
    }

    fn risc_instruction(&mut self) -> Result<Op> {
        let pos = self.words.pos();
        let word = self.words.take();
        let name = word.to_lowercase();
        if let Some(&(_, op)) = ARITHMETIC.iter().find(|(known, _)| *known == name) {
            self.words.model = "'add r1, r2, r3', and loads a number or a variable first";
            let dst = self.register_and_comma()?;
            let lhs = self.register_and_comma()?;
            return Ok(Op::Binary { op, dst, lhs, rhs: Operand::Reg(self.register()?) });
        }
        if let Some(&(_, cond)) = BRANCHES.iter().find(|(known, _)| *known == name) {
            self.words.model = "'blt r1, r2, L', and loads a number or a variable first";
            let lhs = self.register_and_comma()?;
            let rhs = Operand::Reg(self.register_and_comma()?);
            return Ok(Op::Branch {
                cond,
                when: true,
                lhs,
                rhs,
                target: self.label()?,
                odds: Odds::Even,
            });
        }
        match &*name {
            "load" => self.risc_load(),
            "store" => self.risc_store(),
            "jmp" => self.label().map(Op::Jump),
            _ => {
                let known = "load, store, add, sub, mul, div, jmp, beq, bne, blt, ble, bgt and bge";
                fail(
                    pos,
                    format!("there is no instruction '{}', only {known}", word.escape_debug()),
                )
            }
        }
    }

    fn risc_load(&mut self) -> Result<Op> {
        self.words.model = "'load r1, x' or 'load r1, 5'";
        let dst = self.register_and_comma()?;
        match self.constant(Mark::INT)? {
            Some(value) => Ok(Op::Imm { dst, value }),
            None => Ok(Op::Mov { dst, src: self.memory_word()? }),
        }
    }

    fn risc_store(&mut self) -> Result<Op> {
        self.words.model = "'store x, r1'";
        if !is_name(self.words.peek(0)) {
            return self.words.expected("a variable");
        }
        let dst = self.memory_word()?;
        self.words.expect(",")?;
        Ok(Op::Mov { dst, src: self.register()? })
    }

    /// A variable, or a spilled value, which nobody wants to see at the end.
    fn memory_word(&mut self) -> Result<Reg> {
        let name = self.words.peek(0);
        if !name.starts_with('_') || !is_numbered(name.trim_start_matches('_'), "spill") {
            return self.reg();
        }
        let pos = self.words.pos();
        Ok(self.body.scratch(self.words.take(), pos))
    }

    fn register(&mut self) -> Result<Reg> {
        let word = self.words.peek(0);
        let Some(name) = REGISTERS.iter().find(|name| name.eq_ignore_ascii_case(word)) else {
            return self.words.expected("a register from r1 to r4");
        };
        let reg = self.body.scratch(name, self.words.pos());
        self.words.take();
        Ok(reg)
    }

    fn register_and_comma(&mut self) -> Result<Reg> {
        let reg = self.register()?;
        self.words.expect(",")?;
        Ok(reg)
    }
}
