//! Turns a function's tree into bytecode: first the operands, then what works on them.
//!
//!     int x = 2; x * x        Push(2)  Store(0)  Load(0)  Load(0)  Mul  Return
//!
//! A node that is not `void` leaves exactly one value on the stack.

use super::builder::*;
use super::bytecode::*;
use crate::arith::*;
use crate::ast::*;
use crate::globals::State;
use crate::source::*;
use crate::switches::Cases;
use crate::types::Type;

pub fn lower(ast: &Ast, definition: &Definition) -> Result<Chunk> {
    let Definition { global, ref params, ref locals, labels, body, end, .. } = *definition;
    let out = Builder::new(labels as usize, end);
    let mut lower =
        Lower { ast, out, slots: locals.len(), exits: [None; 2], waiting: 0, old: body };
    lower.effect(body)?;
    lower.out.emit(Inst::Push(0));
    lower.out.emit(Inst::Return);
    Ok(Chunk { global, code: lower.out.code, params: params.len(), slots: lower.slots })
}

struct Lower<'a> {
    ast: &'a Ast,
    out: Builder,
    /// A local's slot is its own number. The slots after those hold what has no name.
    slots: usize,
    /// Where `break` and `continue` go, and how many operands are waiting there.
    exits: [Option<(Label, usize)>; 2],
    /// How many operands are on the stack, waiting for their operators.
    waiting: usize,
    /// What `Kind::Old` stands for.
    old: NodeId,
}

impl Lower<'_> {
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
            Kind::Block(list) => ast.list(list).iter().try_for_each(|&item| self.effect(item))?,
            Kind::If(cond, then, otherwise) => {
                let arm = if ast.ty(node) == Type::VOID { Self::effect } else { Self::node };
                let [skip, end] = self.out.labels();
                self.test(cond, skip)?;
                arm(self, then)?;
                if !matches!(ast[otherwise].kind, Kind::Block(list) if ast.list(list).is_empty()) {
                    self.out.jump(Inst::Jump, end);
                }
                self.out.patch(skip);
                arm(self, otherwise)?;
                self.out.patch(end);
            }
            Kind::And(..) | Kind::Or(..) => {
                let [no, end] = self.out.labels();
                self.test(node, no)?;
                self.out.emit(Inst::Push(1));
                self.out.jump(Inst::Jump, end);
                self.out.patch(no);
                self.out.emit(Inst::Push(0));
                self.out.patch(end);
            }
            Kind::Loop { cond, body, step } => {
                let [top, next, end] = self.out.labels();
                self.out.place(top);
                self.test(cond, end)?;
                self.body(body, end, Some(next))?;
                self.out.patch(next);
                self.effect(step)?;
                self.out.jump(Inst::Jump, top);
                self.out.patch(end);
            }
            Kind::DoWhile { body, cond } => {
                let [top, next, end] = self.out.labels();
                self.out.place(top);
                self.body(body, end, Some(next))?;
                self.out.patch(next);
                self.test(cond, end)?;
                self.out.jump(Inst::Jump, top);
                self.out.patch(end);
            }
            Kind::Switch { value, body, cases } => {
                self.switch(value, body, &ast.switches[cases as usize])?
            }
            Kind::Label(label) => self.out.place(Label(label as usize)),
            Kind::Goto(_) if self.waiting > 0 => return self.refuse("a goto inside an operand"),
            Kind::Goto(label) => self.out.jump(Inst::Jump, Label(label as usize)),
            Kind::Break => self.leave(self.exits[0]),
            Kind::Continue => self.leave(self.exits[1]),
            Kind::Return(value) => {
                value.map_or(Ok(()), |value| self.node(value))?;
                if value.is_none_or(|value| ast.ty(value) == Type::VOID) {
                    self.out.emit(Inst::Push(0));
                }
                self.out.emit(Inst::Return);
            }
            _ => self.operation(node)?,
        }
        Ok(())
    }

    /// Goes on if `cond` holds, and otherwise jumps.
    fn test(&mut self, cond: NodeId, otherwise: Label) -> Result<()> {
        match self.ast[cond].kind {
            Kind::And(lhs, rhs) => {
                [lhs, rhs].into_iter().try_for_each(|side| self.test(side, otherwise))?
            }
            Kind::Or(lhs, rhs) => {
                let [second, end] = self.out.labels();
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

    fn body(&mut self, body: NodeId, end: Label, next: Option<Label>) -> Result<()> {
        let outer = self.exits;
        self.exits =
            [Some((end, self.waiting)), next.map(|next| (next, self.waiting)).or(outer[1])];
        self.effect(body)?;
        self.exits = outer;
        Ok(())
    }

    /// A jump out of a statement expression leaves operands behind that nothing will take.
    fn leave(&mut self, exit: Option<(Label, usize)>) {
        if let Some((label, waiting)) = exit {
            (waiting..self.waiting).for_each(|_| self.out.emit(Inst::Drop));
            self.out.jump(Inst::Jump, label);
        }
    }

    /// Keeps the value in a slot, and compares it with the cases in rising order.
    fn switch(&mut self, value: NodeId, body: NodeId, cases: &Cases) -> Result<()> {
        let (slot, [end]) = (self.put_aside(value)?, self.out.labels());
        let ty = if self.ast.ty(value) == Type::INT { Type::INT } else { Type::LONG };
        let default = cases.default.map_or(end, |label| Label(label as usize));
        let mut jump_unless = |cond, limit, label| {
            let test =
                [Inst::Load(slot), Inst::Push(limit), Inst::Binary(BinOp::Compare(cond), ty)];
            test.into_iter().for_each(|inst| self.out.emit(inst));
            self.out.jump(Inst::JumpIfFalse, label);
        };
        for (&low, &(high, label)) in &cases.ranges {
            if low < high {
                jump_unless(Cond::Ge, low, default);
            }
            jump_unless(if low < high { Cond::Gt } else { Cond::Ne }, high, Label(label as usize));
        }
        self.out.jump(Inst::Jump, default);
        self.body(body, end, None)?;
        self.out.patch(end);
        Ok(())
    }

    fn put_aside(&mut self, value: NodeId) -> Result<usize> {
        self.node(value)?;
        self.out.emit(Inst::Store(self.slots));
        self.slots += 1;
        Ok(self.slots - 1)
    }

    fn operation(&mut self, node: NodeId) -> Result<()> {
        let (ast, ty) = (self.ast, self.ast.ty(node));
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
                // In `x += f()` the call comes first, for it may change a global `x`.
                let early = self.is_old_global(lhs)
                    && !matches!(ast[rhs].kind, Kind::Number(_) | Kind::Local(_));
                let slot = early.then(|| self.put_aside(rhs)).transpose()?;
                self.node(lhs)?;
                match slot {
                    Some(slot) => self.out.emit(Inst::Load(slot)),
                    None => self.above(1, rhs)?,
                }
                self.out.emit(Inst::Binary(op, ast.ty(lhs)));
            }
            Kind::Cast(operand) if ty == Type::VOID => self.effect(operand)?,
            Kind::Cast(operand) => {
                self.node(operand)?;
                if !holds_all(ty, ast.ty(operand)) {
                    self.out.emit(Inst::Convert(ty));
                }
            }
            Kind::Comma(lhs, rhs) => self.effect(lhs).and_then(|()| self.node(rhs))?,
            Kind::Assign(target, value) | Kind::Update { target, value, .. } => {
                self.assign(node, target, value)?
            }
            Kind::Call(callee, args) => self.call(callee, ast.list(args), ty)?,
            _ => self.variable(node).map(|[load, _]| self.out.emit(load))?,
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
            kind => matches!((kind, self.ast[self.old].kind), (Kind::Old, Kind::Global(_))),
        }
    }

    /// The instructions that load and store what `node` names.
    fn variable(&self, node: NodeId) -> Result<[Inst; 2]> {
        let ty = self.ast.ty(node);
        match self.ast[node].kind {
            Kind::Local(_) | Kind::Global(_) if !ty.is_integer() => {
                self.refuse(&format!("a variable of type '{}'", self.ast.types.spell(ty)))
            }
            Kind::Local(LocalId(slot)) => {
                Ok([Inst::Load(slot as usize), Inst::Store(slot as usize)])
            }
            Kind::Global(id) => Ok([Inst::LoadGlobal(id), Inst::StoreGlobal(id)]),

            Kind::VaStart(_) | Kind::VaArg(_) => self.refuse("a variable argument list"),
            _ => self.refuse("an access through a pointer, an array or a struct"),
        }
    }

    /// An initialiser is `void`; an assignment has a value, and `x++` has the old one.
    fn assign(&mut self, node: NodeId, target: NodeId, value: NodeId) -> Result<()> {
        let ([load, store], outer) = (self.variable(target)?, self.old);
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
            match self
                .global_at(arg)
                .filter(|text| is_library && self.ast.globals[text.index()].is_literal)
            {
                Some(text) => self.out.emit(Inst::PushText(text)),
                None => self.above(count, arg)?,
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
        self.ast.constant(node).and_then(|(base, offset)| base.filter(|_| offset == 0))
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
