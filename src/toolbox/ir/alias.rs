//! Alias analysis: which loads and stores may touch the same bytes.
//!
//! Types are never compared, so programs that break C's aliasing rules still work. Instead, each
//! register is followed back to the object that it points into, and different objects lie apart.
//!
//!     p = &[@a]               into a
//!     q = p + i*4             into a: no offset leads from one object to another
//!     r = [q]                 anywhere, except into an object whose address has not escaped
//!
//! That an offset stays in its object is C's promise for pointers, and integers make none. So it is
//! not believed of an object whose address is computed with here. In a file that casts an integer
//! to a pointer, it is believed only of those whose address nobody else can know.
//!
//! The answers hold throughout the function, whatever the order in which its instructions run.

use super::runs::leading_params;
use crate::arith::{BinOp, UnOp, Width};
use crate::ast::{Ast, GlobalId, Kind, Node};
use crate::globals::State;
use crate::ir::{Address, Base, Callee, Function, Inst, Op, Operand, Reg};
use std::collections::BTreeSet;

/// The library functions whose result points to memory that nothing else points to.
const ALLOCATORS: [&str; 4] = ["malloc", "calloc", "aligned_alloc", "strdup"];
/// A function whose pointers have not settled after this many rounds is given up on.
const MOST_ROUNDS: usize = 8;

/// The bytes that a load or a store covers.
#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub addr: Address,
    pub size: u64,
}

impl Access {
    /// What a load reads, or what a store or a copy writes.
    pub fn of(inst: &Inst) -> Option<Access> {
        match inst.op {
            Op::Load { addr, .. } | Op::Store { addr, .. } => {
                Some(Access { addr, size: inst.width.bytes() })
            }
            Op::Copy { dst, size, .. } => {
                Some(Access { addr: Address::of(Base::Reg(dst)), size: size.into() })
            }
            _ => None,
        }
    }

    /// Whether the two overlap, if they differ in no more than their offsets. The caller must know
    /// that the registers have the same values for both.
    pub fn overlaps_by_offset(self, other: Access) -> Option<bool> {
        if self.addr.base != other.addr.base || self.addr.index != other.addr.index {
            return None;
        }
        let distance = i64::from(other.addr.offset) - i64::from(self.addr.offset);
        Some(distance < self.size as i64 && -distance < other.size as i64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Object {
    Slot(u32),
    Global(u32),
    /// All that one call of an allocator returns, known by the register that takes it.
    Fresh(u32),
    /// What a `restrict` parameter points to. If that is written, nothing else may reach it.
    Restricted(u32),
}

/// What a register may hold.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// No write has been seen so far. To compute with, it is some number.
    Unset,
    /// It comes from constants and narrow values, which are too small to be pointers.
    Number,
    /// A product of 64 unknown bits: the offset of an element, or else a pointer that was rounded.
    Scaled,
    Into(Object),
    /// Even the distance between two objects.
    Anything,
}

impl Value {
    fn is_offset(self) -> bool {
        matches!(self, Value::Number | Value::Scaled)
    }

    fn or(self, other: Value) -> Value {
        match (self, other) {
            (Value::Unset, either) | (either, Value::Unset) => either,
            _ if self == other => self,
            _ if self.is_offset() && other.is_offset() => Value::Scaled,
            _ => Value::Anything,
        }
    }

    fn plus(self, other: Value) -> Value {
        match (self, other) {
            (Value::Number, either) | (either, Value::Number) => either,
            (Value::Scaled, either) | (either, Value::Scaled) => either,
            _ => Value::Anything,
        }
    }

    fn minus(self, other: Value) -> Value {
        match (self, other) {
            (_, Value::Number) => self,
            (Value::Into(_), _) if self == other => Value::Number,
            _ => Value::Anything,
        }
    }
}

/// What is true of all the functions of a file.
#[derive(Clone, Copy)]
pub struct FileFacts<'a> {
    pub ast: &'a Ast,
    /// Whether an integer is cast to a pointer. The IR does not show that, since it takes no code.
    makes_pointers: bool,
}

impl<'a> FileFacts<'a> {
    pub fn new(ast: &'a Ast) -> FileFacts<'a> {
        let makes_pointer = |node: &Node| match node.kind {
            Kind::Cast(from) => ast.types.pointee(node.ty).is_some() && ast.ty(from).is_integer(),
            _ => false,
        };
        FileFacts { ast, makes_pointers: ast.nodes.iter().any(makes_pointer) }
    }
}

pub struct Aliases<'a> {
    ast: &'a Ast,
    makes_pointers: bool,
    /// For each register. Of one that is not listed nothing is known, not even what it cannot reach.
    values: Vec<Value>,
    /// The objects whose address goes where it is not followed.
    escaped: BTreeSet<Object>,
    /// The escaped objects whose address is computed with. An offset may lead out of them.
    measured: BTreeSet<Object>,
    is_settled: bool,
}

impl<'a> Aliases<'a> {
    /// For a single function. Several should share their `FileFacts`, which take a look at all the code.
    pub fn new(f: &Function, ast: &'a Ast) -> Aliases<'a> {
        Aliases::within(f, FileFacts::new(ast))
    }

    pub fn within(f: &Function, FileFacts { ast, makes_pointers }: FileFacts<'a>) -> Aliases<'a> {
        let values = vec![Value::Unset; f.regs.len()];
        let escaped = BTreeSet::new();
        let measured = BTreeSet::new();
        let mut aliases =
            Aliases { ast, makes_pointers, values, escaped, measured, is_settled: false };
        aliases.is_settled = (0..MOST_ROUNDS).any(|_| !aliases.spread(f));
        for inst in &f.insts {
            aliases.note_escapes(inst);
            aliases.note_arithmetic(inst);
        }
        aliases
    }

    /// Whether a store to one of the addresses may change what is at the other.
    pub fn may_share_object(&self, first: Address, second: Address) -> bool {
        if self.is_read_only(first) || self.is_read_only(second) {
            return false;
        }
        if !self.is_followed(first) || !self.is_followed(second) {
            return true;
        }
        match (self.object_at(first), self.object_at(second)) {
            (Some(first), Some(second)) => first == second,
            (Some(object), None) | (None, Some(object)) => self.is_exposed(object),
            (None, None) => true,
        }
    }

    /// Whether another function, or another thread, may change what is at `addr`.
    pub fn may_change_elsewhere(&self, addr: Address) -> bool {
        if self.is_read_only(addr) {
            return false;
        }
        match self.object_at(addr) {
            None | Some(Object::Global(_)) => true,
            Some(object) => self.is_exposed(object),
        }
    }

    pub fn is_read_only(&self, addr: Address) -> bool {
        match self.object_at(addr) {
            _ if matches!(addr.base, Base::Got(_)) => true,
            Some(Object::Global(id)) => self.ast.is_read_only(&self.ast[GlobalId(id)]),
            _ => false,
        }
    }

    /// Whether a pointer of unknown origin may point into `object`.
    fn is_exposed(&self, object: Object) -> bool {
        if let Object::Global(id) = object {
            let global = &self.ast[GlobalId(id)];
            if !global.is_static || global.is_address_taken {
                return true;
            }
        }
        self.escaped.contains(&object)
    }

    /// A pass may have made new registers since the analysis.
    fn is_followed(&self, addr: Address) -> bool {
        let mut is_followed = self.is_settled;
        addr.uses(|reg| is_followed &= reg.index() < self.values.len());
        is_followed
    }

    fn object_at(&self, addr: Address) -> Option<Object> {
        let Value::Into(object) = self.is_followed(addr).then(|| self.value_at(addr))? else {
            return None;
        };
        let is_by_name = addr.index.is_none() && !matches!(addr.base, Base::Reg(_));
        (is_by_name || !self.may_be_left(object)).then_some(object)
    }

    /// Whether an offset from `object` may be the distance to another.
    fn may_be_left(&self, object: Object) -> bool {
        self.measured.contains(&object) || (self.makes_pointers && self.is_exposed(object))
    }

    /// Goes through the function once, and says whether that has taught it anything.
    fn spread(&mut self, f: &Function) -> bool {
        let mut has_changed = false;
        for (at, inst) in f.insts.iter().enumerate() {
            let Some(dst) = inst.op.def() else { continue };
            let old = self.value(dst);
            if old == Value::Anything {
                continue;
            }
            let written = match inst.op {
                Op::Param { .. } if inst.width == Width::I64 => self.received(f, at, dst),
                _ => self.result(inst),
            };
            self.values[dst.index()] = old.or(written);
            has_changed |= self.value(dst) != old;
        }
        has_changed
    }

    /// What the PARAM at `at` takes.
    fn received(&self, f: &Function, at: usize, dst: Reg) -> Value {
        if f.restricted.contains(&dst) && at < leading_params(&f.insts).len() {
            return Value::Into(Object::Restricted(dst.0));
        }
        if let Some(before) = f.insts[..at].last()
            && let Op::Call { callee: Callee::Direct(id), .. } = before.op
            && self.ast[id].state == State::Declared
            && !self.ast[id].is_no_builtin
            && ALLOCATORS.contains(&self.ast[id].symbol.as_str())
        {
            return Value::Into(Object::Fresh(dst.0));
        }
        Value::Anything
    }

    fn result(&self, inst: &Inst) -> Value {
        match inst.op {
            Op::Undef(_) => Value::Unset,
            Op::Mov { src, .. } => self.value(src),
            Op::Select { then, otherwise, .. } => self.value(then).or(self.value(otherwise)),
            Op::Lea { addr, .. } => self.value_at(addr),
            Op::Load { addr: Address { base: Base::Got(id), .. }, .. } => {
                Value::Into(Object::Global(id.0))
            }
            _ if inst.width != Width::I64 => Value::Number,
            Op::Imm { .. } | Op::Unary { op: UnOp::Convert { .. }, .. } => Value::Number,
            Op::Binary { op, lhs, rhs, .. } => self.operation(op, self.operand(lhs), rhs),
            _ => Value::Anything,
        }
    }

    fn operation(&self, op: BinOp, left: Value, rhs: Operand) -> Value {
        let right = match rhs {
            Operand::Reg(reg) => self.operand(reg),
            Operand::Imm(_) => Value::Number,
        };
        match (op, rhs) {
            _ if left == Value::Number && right == Value::Number => Value::Number,
            (BinOp::Add, _) => left.plus(right),
            (BinOp::Sub, _) => left.minus(right),
            (BinOp::Compare(_), _) | (BinOp::And, Operand::Imm(0..)) => Value::Number,
            (BinOp::Mul | BinOp::Shl, _) => Value::Scaled,
            _ => Value::Anything,
        }
    }

    fn value(&self, reg: Reg) -> Value {
        self.values[reg.index()]
    }

    /// Unset bits may be masked away, and what is then merged into them is as good as ever.
    fn operand(&self, reg: Reg) -> Value {
        match self.value(reg) {
            Value::Unset => Value::Number,
            value => value,
        }
    }

    fn base_value(&self, base: Base) -> Value {
        match base {
            Base::Reg(reg) => self.operand(reg),
            Base::Slot(slot) => Value::Into(Object::Slot(slot)),
            Base::Global(id) | Base::Got(id) => Value::Into(Object::Global(id.0)),
        }
    }

    /// An index that is scaled is a number, but one that is not may be the pointer.
    fn value_at(&self, addr: Address) -> Value {
        let base = self.base_value(addr.base);
        match addr.index {
            Some((index, Width::I8)) => base.plus(self.operand(index)),
            _ => base,
        }
    }

    /// An address escapes when an instruction takes it in, and it does not show in what comes out.
    fn note_escapes(&mut self, inst: &Inst) {
        let outcome = match inst.op {
            Op::Copy { .. } => return,
            // Comparing an address with enough numbers tells all of its bits.
            Op::Branch { lhs, rhs, .. } | Op::Binary { op: BinOp::Compare(_), lhs, rhs, .. } => {
                match rhs {
                    Operand::Reg(rhs) if self.value(lhs) != self.value(rhs) => Value::Anything,
                    _ => return,
                }
            }
            Op::Load { addr, .. } | Op::Store { addr, .. } => self.value_at(addr),
            op => op.def().map_or(Value::Anything, |dst| self.value(dst)),
        };
        inst.op.uses(|reg| self.escape_unless(self.value(reg), outcome));
        if let Some(addr) = inst.op.address() {
            self.escape_unless(self.base_value(addr.base), outcome);
        }
        if let Op::Store { src: Operand::Reg(src), .. } = inst.op {
            self.escape_unless(self.value(src), Value::Anything);
        }
    }

    /// Any arithmetic on an address, but for a step within its object, may be part of working out
    /// a distance. Once that is cut to an `int`, or scaled, it looks like any other offset.
    fn note_arithmetic(&mut self, inst: &Inst) {
        let dst = match inst.op {
            Op::Binary { op: BinOp::Compare(_), .. } => return,
            Op::Binary { op: BinOp::Sub, lhs, rhs: Operand::Reg(rhs), .. }
                if self.value(lhs) == self.value(rhs) =>
            {
                return;
            }
            Op::Binary { dst, .. } | Op::Unary { dst, .. } => dst,
            _ => return,
        };
        inst.op.uses(|reg| {
            if let Value::Into(object) = self.value(reg)
                && self.value(reg) != self.value(dst)
            {
                self.measured.insert(object);
            }
        });
    }

    fn escape_unless(&mut self, value: Value, outcome: Value) {
        if let Value::Into(object) = value
            && value != outcome
        {
            self.escaped.insert(object);
        }
    }
}
