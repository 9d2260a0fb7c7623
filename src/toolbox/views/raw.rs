//! `minic ir --raw`: the flat array itself, as `alloc_regs` finds it and as it leaves it.
//!
//!     2  ADD v2, v0, v1           2  ADD rdi, rdi, rsi
//!     3  KILL v1                  3  NOP

use crate::abi::Place;
use crate::alloc_regs::Home;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Callee, Function, Inst, Label, Op, Operand, Reg};
use crate::liveness::{live_in, place_kills};
use crate::toolbox::ir::program::Program;
use crate::toolbox::x86::allocators::Allocator;
use crate::{flow::Cfg, names::EMPTY};

pub fn listing(program: &Program, f: &Function, allocator: Allocator) -> String {
    let mut before = f.clone();
    let mut after = f.clone();
    let mut cfg = Cfg::new(f);
    let live_in = live_in(f, &cfg);
    place_kills(&mut before, &mut cfg, &live_in);
    let (allocation, _) = allocator.allocate(&mut after);
    let virtual_name = |reg: Reg| match f.regs[reg.index()].name {
        EMPTY => format!("v{}", reg.0),
        name => format!("v{}({})", reg.0, program.unit.names.text(name)),
    };
    let machine_name = |reg: Reg| match allocation.homes[reg.index()] {
        Home::Register(register) => register.name(Width::I64).into(),
        Home::Spilled | Home::Unused => format!("spill(v{})", reg.0),
    };
    format!(
        "{}:\nbefore alloc_regs:\n{}after alloc_regs:\n{}",
        program.symbol(f.global),
        Array { program, f: &before, name: &virtual_name }.text(),
        Array { program, f: &after, name: &machine_name }.text()
    )
}

struct Array<'a> {
    program: &'a Program,
    f: &'a Function,
    name: &'a dyn Fn(Reg) -> String,
}

impl Array<'_> {
    fn text(&self) -> String {
        let mut out = String::new();
        for (at, inst) in self.f.insts.iter().enumerate() {
            let operands = self.operands(inst.op).join(", ");
            let line = format!("{at:4}  {}{} {operands}", opcode(inst.op), suffix(inst));
            out += line.trim_end();
            out.push('\n');
        }
        out
    }

    fn operands(&self, op: Op) -> Vec<String> {
        let reg = self.name;
        let label = |label: Label| format!("L{}", label.0);
        let operand = |operand: Operand| match operand {
            Operand::Reg(src) => reg(src),
            Operand::Imm(value) => value.to_string(),
        };
        let mut all = Vec::new();
        if let Some(dst) = op.def() {
            all.push(reg(dst));
        }
        match op {
            Op::Kill(dead) => all.push(reg(dead)),
            Op::Imm { value, .. } => all.push(value.to_string()),
            Op::Binary { lhs, rhs, .. } => all.extend([reg(lhs), operand(rhs)]),
            Op::Branch { lhs, rhs, .. } => all.extend([reg(lhs), operand(rhs)]),
            Op::Lea { addr, .. } | Op::Load { addr, .. } => all.push(self.address(addr)),
            Op::Store { addr, src, .. } => all.extend([self.address(addr), operand(src)]),
            Op::Copy { dst, src, size } => {
                all.extend([reg(dst), src.map_or("0".into(), reg), size.to_string()])
            }
            Op::Label(own) => all.push(label(own)),
            Op::Arg { src, place } => all.extend([operand(src), place_name(place)]),
            Op::Param { place, .. } => all.push(place_name(place)),
            Op::Call { callee: Callee::Direct(id), .. } => all.push(self.program.symbol(id).into()),
            Op::Return(Some(src)) => all.push(operand(src)),
            _ => op.uses(|src| all.push(reg(src))),
        }
        all.extend(self.f.targets(&op).iter().copied().map(label));
        all
    }

    fn address(&self, Address { base, index, offset }: Address) -> String {
        let mut sum = match base {
            Base::Reg(reg) => (self.name)(reg),
            Base::Slot(slot) => format!("slot{slot}"),
            Base::Global(id) => format!("@{}", self.program.symbol(id)),
            Base::Got(id) => format!("got @{}", self.program.symbol(id)),
        };
        if let Some((reg, scale)) = index {
            sum += &format!("+{}*{}", (self.name)(reg), scale.bytes());
        }
        if offset != 0 {
            sum += &format!("{offset:+}");
        }
        format!("[{sum}]")
    }
}

/// The name of the variant, which is the name that a reader of the source knows.
fn opcode(op: Op) -> String {
    let name = match op {
        Op::Binary { op: BinOp::Compare(cond), .. } => format!("{cond:?}"),
        Op::Binary { op, .. } => format!("{op:?}"),
        Op::Unary { op: UnOp::Convert { from, signed }, .. } => {
            format!("{}_{from:?}", if signed { "Convert" } else { "UConvert" })
        }
        Op::Unary { op, .. } => format!("{op:?}"),
        Op::Branch { cond, when, .. } => format!("{}_{cond:?}", if when { "If" } else { "Unless" }),
        _ => format!("{op:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    };
    name.to_uppercase()
}

/// The width, where it matters and is not that of `int`.
fn suffix(&Inst { op, width, .. }: &Inst) -> String {
    let has_width = matches!(
        op,
        Op::Unary { .. }
            | Op::Binary { .. }
            | Op::Branch { .. }
            | Op::Load { .. }
            | Op::Store { .. }
    );
    if has_width && width != Width::I32 { format!(".{width:?}") } else { String::new() }
}

fn place_name(place: Place) -> String {
    match place {
        Place::Register(register) => register.name(Width::I64).into(),
        Place::Stack(offset) => format!("stack+{offset}"),
        Place::Block { offset, size } => format!("stack+{offset}:{size}"),
        Place::X87 => "st0".into(),
    }
}
