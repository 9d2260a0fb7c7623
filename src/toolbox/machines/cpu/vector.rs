//! The xmm registers, and the instructions that move their bits about.

use super::guards::Way;
use super::instruction::{Kind, Operand, Row, Step, UPPER, row};
use super::state::Cpu;
use super::word::Word;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

const ALIGN_HELP: &str =
    "put '.balign 16' before a constant, and keep frames a multiple of 16 bytes";

/// The lower half comes first.
pub type Vector = [Word; 2];

/// Both operands are whole, and the second may be in memory.
pub const PACKED: &str = "x,xm16";

pub const ROWS: &[Row] = &[
    row("movaps movapd movdqa", "x,xm16 m16,x", &[], |cpu, step| copy(cpu, step, true)),
    row("movups movupd movdqu", "x,xm16 m16,x", &[], |cpu, step| copy(cpu, step, false)),
    row("movss", "x,xm4 m4,x", &[], |cpu, step| move_scalar(cpu, step, 4)),
    row("movsd", "x,xm8 m8,x", &[], |cpu, step| move_scalar(cpu, step, 8)),
    row("movlps movlpd", "x,m8 m8,x", &[], |cpu, step| move_low(cpu, step, 8)),
    row("movmskpd", "r,x16", &[4, 8], signs),
    row("movd", "x,r x,m4 r,x m4,x", &[4, 8], move_alone),
    row("movq", "x,xrm8 rm8,x", &[], move_alone),
    row("andps andpd pand", PACKED, &[], |cpu, step| halves(cpu, step, Word::and)),
    row("orps orpd por", PACKED, &[], |cpu, step| halves(cpu, step, Word::or)),
    row("andnps andnpd pandn", PACKED, &[], |cpu, step| {
        halves(cpu, step, |a, b| a.inverted().and(b))
    }),
    row("xorps xorpd pxor", PACKED, &[], |cpu, step| {
        cpu.cancel_vector(step);
        halves(cpu, step, Word::xor)
    }),
];

impl Cpu<'_> {
    /// Most instructions take 16 bytes only from an address that is aligned.
    pub fn read_vector(&mut self, from: Operand, is_aligned: bool) -> Result<Vector> {
        if from.kind == Kind::Vector {
            return Ok([self.get(from.register, 8), self.get(from.register + UPPER, 8)]);
        }
        let address = self.vector_pointer(from, is_aligned)?;
        Ok([self.load(address, 8, Way::of(from))?, self.load(address + 8, 8, Way::of(from))?])
    }

    pub fn write_vector(
        &mut self,
        to: Operand,
        [low, high]: Vector,
        is_aligned: bool,
    ) -> Result<()> {
        if to.kind == Kind::Vector {
            self.set(to.register, 8, low);
            self.set(to.register + UPPER, 8, high);
            return Ok(());
        }
        let address = self.vector_pointer(to, is_aligned)?;
        self.store(address, 8, low, Way::of(to))?;
        self.store(address + 8, 8, high, Way::of(to))
    }

    fn vector_pointer(&mut self, operand: Operand, is_aligned: bool) -> Result<i64> {
        let address = self.pointer(operand)?;
        if is_aligned && address % 16 != 0 {
            return fault(Finding::from("this address must be a multiple of 16").help(ALIGN_HELP));
        }
        Ok(address)
    }

    /// For an operation whose result is the same for whatever register meets itself.
    pub fn cancel_vector(&mut self, step: &Step) {
        let [to, from, _] = step.operands;
        if from.kind == Kind::Vector && to.register == from.register {
            _ = self.write_vector(to, Vector::default(), false);
        }
    }
}

fn copy(cpu: &mut Cpu, step: &Step, is_aligned: bool) -> Result<()> {
    let value = cpu.read_vector(step.operands[1], is_aligned)?;
    cpu.write_vector(step.operands[0], value, is_aligned)
}

/// From another register, the rest of the destination is left as it is.
fn move_scalar(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    match step.operands[1].kind {
        Kind::Memory => move_alone(cpu, step),
        _ => move_low(cpu, step, size),
    }
}

fn move_low(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    let [to, from, _] = step.operands;
    let value = cpu.read(Operand { size, ..from })?;
    cpu.write(Operand { size, ..to }, value)
}

/// Gathers the sign bit of each half.
fn signs(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [low, high] = cpu.read_vector(step.operands[1], false)?;
    let both = low.map(|bits| bits >> 63).or(high.map(|bits| bits >> 63 << 1));
    cpu.write(step.operands[0], both)
}

/// The rest of an xmm register becomes 0.
fn move_alone(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let size = to.size.min(from.size).min(8);
    let value = cpu.read(Operand { size, ..from })?;
    if to.kind == Kind::Vector {
        cpu.write_vector(to, [value, Word::default()], false)
    } else {
        cpu.write(to, value)
    }
}

/// Does an operation on two whole registers.
pub fn combine(
    cpu: &mut Cpu,
    step: &Step,
    operate: impl Fn(Vector, Vector) -> Vector,
) -> Result<()> {
    let [to, from, _] = step.operands;
    let result = operate(cpu.read_vector(to, true)?, cpu.read_vector(from, true)?);
    cpu.write_vector(to, result, true)
}

pub fn halves(cpu: &mut Cpu, step: &Step, operate: impl Fn(Word, Word) -> Word) -> Result<()> {
    combine(cpu, step, |a, b| [operate(a[0], b[0]), operate(a[1], b[1])])
}
