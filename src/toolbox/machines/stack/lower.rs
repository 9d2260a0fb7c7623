//! Turns a function's tree into bytecode: first the operands, then what works on them.
//!
//!     int x = 2; x * x        Push(2)  Store(0)  Load(0)  Load(0)  Mul  Return
//!
//! A node that is not `void` leaves exactly one value on the stack.

use super::builder::{Builder, Label};
use super::bytecode::{Chunk, Inst};
use crate::arith::{BinOp, Cond};
use crate::ast::{Ast, Definition, GlobalId, Kind, NodeId};
use crate::globals::State;
use crate::source::{Result, fail};
use crate::switches::Cases;
use crate::types::Type;

pub fn lower(ast: &Ast, definition: &Definition, folds: bool) -> Result<Chunk> {
    let mut lower = Lower {
        ast,
        out: Builder::new(definition.labels as usize, definition.end, folds),
        slots: definition.locals.len(),
        break_to: None,
        continue_to: None,
        waiting: 0,
        old: definition.body,
    };
    lower.effect(definition.body)?;
    lower.out.emit(Inst::Push(0));
    lower.out.emit(Inst::Return);
    let params = definition.params.len();
    Ok(Chunk { global: definition.global, code: lower.out.code, params, slots: lower.slots })
}

/// Where a `break` or a `continue` goes, and how many operands are waiting there.
#[derive(Clone, Copy)]
struct Exit {
    label: Label,
    waiting: usize,
}

/// The instructions that reach a variable.
struct Variable {
    load: Inst,
    store: Inst,
}

struct Lower<'a> {
    ast: &'a Ast,
    out: Builder,
    /// A local's slot is its own number. The slots after those hold what has no name.
    slots: usize,
    break_to: Option<Exit>,
    continue_to: Option<Exit>,
    /// How many operands are on the stack, waiting for their operators.
    waiting: usize,
    /// What `Kind::Old` stands for.
    old: NodeId,
}

impl Lower<'_> {
    /// Lowers a node whose value is not wanted.
    fn effect(&mut self, node: NodeId) -> Result<()> {
        self.node(node)?;
        if self.ast.ty(node) != Type::VOID {
            self.out.emit(Inst::Drop);
        }
        Ok(())
    }

    fn node(&mut self, node: NodeId) -> Result<()> {
        let outer = std::mem::replace(&mut self.out.pos, self.ast[node].pos);
        self.control(node)?;
        self.out.pos = outer;
        Ok(())
    }

    /// The nodes that jump. The others are passed on.
    fn control(&mut self, node: NodeId) -> Result<()> {
        let ast = self.ast;
        match ast[node].kind {
            Kind::Block(list) => {
                for &item in ast.list(list) {
                    self.effect(item)?;
                }
            }
            Kind::If(cond, then, otherwise) => self.choice(cond, then, otherwise, ast.ty(node))?,
            Kind::And(..) | Kind::Or(..) => self.truth(node)?,
            Kind::Loop { cond, body, step } => self.for_loop(cond, body, step)?,
            Kind::DoWhile { body, cond } => self.do_loop(body, cond)?,
            Kind::Switch { value, body, cases } => {
                self.switch(value, body, &ast.switches[cases as usize])?
            }
            Kind::Label(label) => self.out.place(Label(label as usize)),
            Kind::Goto(_) if self.waiting > 0 => return self.refuse("a goto inside an operand"),
            Kind::Goto(label) => self.out.jump(Inst::Jump, Label(label as usize)),
            Kind::Break => self.leave(self.break_to),
            Kind::Continue => self.leave(self.continue_to),
            Kind::Return(value) => {
                if let Some(value) = value {
                    self.node(value)?;
                }
                if value.is_none_or(|value| ast.ty(value) == Type::VOID) {
                    self.out.emit(Inst::Push(0));
                }
                self.out.emit(Inst::Return);
            }
            _ => self.operation(node)?,
        }
        Ok(())
    }

    /// An `if`, or a `?:` of type `ty`.
    fn choice(&mut self, cond: NodeId, then: NodeId, otherwise: NodeId, ty: Type) -> Result<()> {
        let ast = self.ast;
        let is_bare = matches!(ast[otherwise].kind, Kind::Block(list) if ast.list(list).is_empty());
        let skip = self.out.label();
        let end = self.out.label();
        self.test(cond, skip)?;
        self.arm(then, ty)?;
        if !is_bare {
            self.out.jump(Inst::Jump, end);
        }
        self.out.patch(skip);
        self.arm(otherwise, ty)?;
        self.out.patch(end);
        Ok(())
    }

    fn arm(&mut self, arm: NodeId, ty: Type) -> Result<()> {
        if ty == Type::VOID { self.effect(arm) } else { self.node(arm) }
    }

    /// Pushes 1 if `cond` holds, and otherwise 0.
    fn truth(&mut self, cond: NodeId) -> Result<()> {
        let no = self.out.label();
        let end = self.out.label();
        self.test(cond, no)?;
        self.out.emit(Inst::Push(1));
        self.out.jump(Inst::Jump, end);
        self.out.patch(no);
        self.out.emit(Inst::Push(0));
        self.out.patch(end);
        Ok(())
    }

    fn for_loop(&mut self, cond: NodeId, body: NodeId, step: NodeId) -> Result<()> {
        let top = self.out.label();
        let next = self.out.label();
        let end = self.out.label();
        self.out.place(top);
        self.test(cond, end)?;
        self.body(body, end, Some(next))?;
        self.out.patch(next);
        self.effect(step)?;
        self.out.jump(Inst::Jump, top);
        self.out.patch(end);
        Ok(())
    }

    fn do_loop(&mut self, body: NodeId, cond: NodeId) -> Result<()> {
        let top = self.out.label();
        let next = self.out.label();
        let end = self.out.label();
        self.out.place(top);
        self.body(body, end, Some(next))?;
        self.out.patch(next);
        self.test(cond, end)?;
        self.out.jump(Inst::Jump, top);
        self.out.patch(end);
        Ok(())
    }

    /// Goes on if `cond` holds, and otherwise jumps.
    fn test(&mut self, cond: NodeId, otherwise: Label) -> Result<()> {
        match self.ast[cond].kind {
            Kind::And(lhs, rhs) => {
                self.test(lhs, otherwise)?;
                self.test(rhs, otherwise)?;
            }
            Kind::Or(lhs, rhs) => {
                let second = self.out.label();
                let end = self.out.label();
                self.test(lhs, second)?;
                self.out.jump(Inst::Jump, end);
                self.out.patch(second);
                self.test(rhs, otherwise)?;
                self.out.patch(end);
            }
            _ => {
                self.node(cond)?;
                self.out.jump(Inst::JumpIfFalse, otherwise);
            }
        }
        Ok(())
    }

    /// The body of a loop, or that of a switch, which has no `next` round.
    fn body(&mut self, body: NodeId, end: Label, next: Option<Label>) -> Result<()> {
        let outer_break = self.break_to;
        let outer_continue = self.continue_to;
        self.break_to = Some(Exit { label: end, waiting: self.waiting });
        if let Some(next) = next {
            self.continue_to = Some(Exit { label: next, waiting: self.waiting });
        }
        self.effect(body)?;
        self.break_to = outer_break;
        self.continue_to = outer_continue;
        Ok(())
    }

    /// A jump out of a statement expression leaves operands behind that nothing will take.
    fn leave(&mut self, exit: Option<Exit>) {
        let Some(exit) = exit else { return };
        for _ in exit.waiting..self.waiting {
            self.out.emit(Inst::Drop);
        }
        self.out.jump(Inst::Jump, exit.label);
    }

    /// Keeps the value in a slot, and compares it with the cases in rising order.
    fn switch(&mut self, value: NodeId, body: NodeId, cases: &Cases) -> Result<()> {
        let slot = self.put_aside(value)?;
        let end = self.out.label();
        let ty = if self.ast.ty(value) == Type::INT { Type::INT } else { Type::LONG };
        let default = cases.default.map_or(end, |label| Label(label as usize));
        let mut jump_unless = |cond, limit, label| {
            self.out.emit(Inst::Load(slot));
            self.out.emit(Inst::Push(limit));
            self.out.emit(Inst::Binary(BinOp::Compare(cond), ty));
            self.out.jump(Inst::JumpIfFalse, label);
        };
        for (&low, &(high, label)) in &cases.ranges {
            let case = Label(label as usize);
            if low < high {
                jump_unless(Cond::Ge, low, default);
                jump_unless(Cond::Gt, high, case);
            } else {
                jump_unless(Cond::Ne, high, case);
            }
        }
        self.out.jump(Inst::Jump, default);
        self.body(body, end, None)?;
        self.out.patch(end);
        Ok(())
    }

    /// Stores a value in a new slot, and returns that.
    fn put_aside(&mut self, value: NodeId) -> Result<usize> {
        self.node(value)?;
        self.out.emit(Inst::Store(self.slots));
        self.slots += 1;
        Ok(self.slots - 1)
    }

    fn operation(&mut self, node: NodeId) -> Result<()> {
        let ast = self.ast;
        let ty = ast.ty(node);
        if ty != Type::VOID && !ty.is_integer() {
            return self.refuse(&format!("a value of type '{}'", ast.types.spell(ty)));
        }
        match ast[node].kind {
            Kind::Declare(_) => {}
            Kind::Number(value) => self.out.emit(Inst::Push(value)),
            Kind::Old => self.node(self.old)?,
            Kind::Unary(op, operand) => {
                self.node(operand)?;
                self.out.emit(Inst::Unary(op, ty));
            }
            Kind::Binary(op, lhs, rhs) => {
                self.operands(lhs, rhs)?;
                self.out.emit(Inst::Binary(op, ast.ty(lhs)));
            }
            Kind::Cast(operand) if ty == Type::VOID => self.effect(operand)?,
            Kind::Cast(operand) => {
                self.node(operand)?;
                if !holds_all(ty, ast.ty(operand)) {
                    self.out.emit(Inst::Convert(ty));
                }
            }
            Kind::Comma(lhs, rhs) => {
                self.effect(lhs)?;
                self.node(rhs)?;
            }
            Kind::Assign(target, value) | Kind::Update { target, value, .. } => {
                self.assign(node, target, value)?
            }
            Kind::Call(callee, args) => self.call(callee, ast.list(args), ty)?,
            _ => {
                let variable = self.variable(node)?;
                self.out.emit(variable.load);
            }
        }
        Ok(())
    }

    fn operands(&mut self, lhs: NodeId, rhs: NodeId) -> Result<()> {
        let is_harmless = matches!(self.ast[rhs].kind, Kind::Number(_) | Kind::Local(_));
        if self.is_old_global(lhs) && !is_harmless {
            // In `x += f()` the call comes first, for it may change a global `x`.
            let slot = self.put_aside(rhs)?;
            self.node(lhs)?;
            self.out.emit(Inst::Load(slot));
        } else {
            self.node(lhs)?;
            self.above(1, rhs)?;
        }
        Ok(())
    }

    /// Lowers `node` while `count` more operands wait below it.
    fn above(&mut self, count: usize, node: NodeId) -> Result<()> {
        self.waiting += count;
        self.node(node)?;
        self.waiting -= count;
        Ok(())
    }

    fn is_old_global(&self, node: NodeId) -> bool {
        match self.ast[node].kind {
            Kind::Cast(operand) => self.is_old_global(operand),
            Kind::Old => matches!(self.ast[self.old].kind, Kind::Global(_)),
            _ => false,
        }
    }

    fn variable(&self, node: NodeId) -> Result<Variable> {
        let ty = self.ast.ty(node);
        match self.ast[node].kind {
            Kind::Local(_) | Kind::Global(_) if !ty.is_integer() => {
                self.refuse(&format!("a variable of type '{}'", self.ast.types.spell(ty)))
            }
            Kind::Local(local) => {
                let slot = local.0 as usize;
                Ok(Variable { load: Inst::Load(slot), store: Inst::Store(slot) })
            }
            Kind::Global(id) => {
                Ok(Variable { load: Inst::LoadGlobal(id), store: Inst::StoreGlobal(id) })
            }
            Kind::VaStart(_) | Kind::VaArg(_) => self.refuse("a variable argument list"),
            _ => self.refuse("an access through a pointer, an array or a struct"),
        }
    }

    /// An initialiser is `void`; an assignment has a value, and `x++` has the old one.
    fn assign(&mut self, node: NodeId, target: NodeId, value: NodeId) -> Result<()> {
        let Variable { load, store } = self.variable(target)?;
        let outer = self.old;
        if let Kind::Update { .. } = self.ast[node].kind {
            self.old = target;
        }
        if let Kind::Update { yields_old: true, .. } = self.ast[node].kind {
            self.out.emit(load);
            self.above(1, value)?;
            self.out.emit(store);
        } else {
            self.node(value)?;
            self.out.emit(store);
            if self.ast.ty(node) != Type::VOID {
                self.out.emit(load);
            }
        }
        self.old = outer;
        Ok(())
    }

    fn call(&mut self, callee: NodeId, args: &[NodeId], ty: Type) -> Result<()> {
        let Some(id) = self.global_at(callee) else {
            return self.refuse("a call through a pointer");
        };
        let is_library = self.ast.globals[id.index()].state == State::Declared;
        for (count, &arg) in args.iter().enumerate() {
            match self.global_at(arg) {
                Some(text) if is_library && self.ast.globals[text.index()].is_literal => {
                    self.out.emit(Inst::PushText(text))
                }
                _ => self.above(count, arg)?,
            }
        }
        self.out.emit(Inst::Call(id, args.len()));
        if ty == Type::VOID {
            self.out.emit(Inst::Drop);
        }
        Ok(())
    }

    /// The global whose address `node` is.
    fn global_at(&self, node: NodeId) -> Option<GlobalId> {
        let (base, offset) = self.ast.constant(node)?;
        if offset == 0 { base } else { None }
    }

    fn refuse<T>(&self, what: &str) -> Result<T> {
        fail(
            self.out.pos,
            format!("stack bytecode covers only integers, control flow and functions, not {what}"),
        )
    }
}

/// Whether every value of type `from` is one of type `to` as well.
fn holds_all(to: Type, from: Type) -> bool {
    if to.is_signed() == from.is_signed() {
        to.width() >= from.width()
    } else {
        to.is_signed() && to.width() > from.width()
    }
}
