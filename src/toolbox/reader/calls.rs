//! Reads both sides of a call. The text lists values in order, and the ABI gives them places.
//!
//!     x = call f(a, 1)        ARG a, rdi;  ARG 1, rsi;  CALL f;  PARAM x, rax
//!
//! Textbooks give each argument a line: `param a`, `param 1`, and then `x = call f, 2`.

use super::statement::Statement;
use super::words::is_name;
use crate::abi::{Place, Places};
use crate::arith::Width::{self, I64};
use crate::ir::{Callee, Op, Operand};
use crate::names::{SETJMP, VFORK};
use crate::source::{Pos, Result, fail};
use crate::toolbox::ir::tac::spelling::Mark;
use crate::types::Type;

/// A value that is waiting for its call.
pub struct Argument {
    width: Width,
    src: Operand,
    pub pos: Pos,
}

impl Statement<'_, '_> {
    /// parameters = "(" list of ("?" | mark? name) ")" ":"
    ///
    /// Returns their types.
    pub fn parameters(&mut self) -> Result<Vec<Type>> {
        let mut places = Places::default();
        let types = self.list(|this| {
            let place = this.next_place(&mut places);
            if this.words.eat("?") {
                return Ok(Type::INT);
            }
            let width = this.mark()?.width;
            let earlier_regs = this.body.f.regs.len();
            let pos = this.words.pos();
            let dst = this.reg()?;
            if dst.index() < earlier_regs {
                return fail(pos, "there is already a parameter with this name");
            }
            this.body.emit(width, Op::Param { dst, place });
            Ok(if width == I64 { Type::LONG } else { Type::INT })
        })?;
        self.words.expect(":")?;
        self.end()?;
        Ok(types)
    }

    /// Whether a call comes next, and not a variable named `call`.
    pub fn is_call(&self) -> bool {
        let words = &self.words;
        words.peek(0) == "call" && (is_name(words.peek(1)) || words.peek(3) == "(")
    }

    /// param = "param" mark? operand
    pub fn param(&mut self) -> Result<()> {
        let mut argument = self.argument()?;
        // The variable may change before the call.
        if let Operand::Reg(src) = argument.src {
            let dst = self.body.nameless("param", argument.pos);
            self.body.emit(argument.width, Op::Mov { dst, src });
            argument.src = Operand::Reg(dst);
        }
        self.body.waiting.push(argument);
        Ok(())
    }

    fn argument(&mut self) -> Result<Argument> {
        let pos = self.words.pos();
        let mark = self.mark()?;
        Ok(Argument { width: mark.width, src: self.operand(mark)?, pos })
    }

    /// Takes as many of the last `param`s as the call says, or else all.
    fn waiting_arguments(&mut self) -> Result<Vec<Argument>> {
        let waiting = self.body.waiting.len();
        let mut count = waiting;
        if self.words.eat(",") {
            let pos = self.words.pos();
            count = self.words.number(0..=i32::MAX.into())? as usize;
            if count > waiting {
                return fail(pos, format!("this needs {count} of 'param x' above, not {waiting}"));
            }
        }
        let mut arguments = self.body.waiting.split_off(waiting - count);
        // The copies that come straight before the call were not needed.
        for argument in arguments.iter_mut().rev() {
            if let Some(last) = self.body.f.insts.last()
                && let Op::Mov { dst, src } = last.op
                && argument.src == Operand::Reg(dst)
            {
                argument.src = Operand::Reg(src);
                self.body.f.insts.pop();
            }
        }
        Ok(arguments)
    }

    /// call = "call" (name | "*" operand) ("(" list of (mark? operand) ")" | ("," number)?)
    pub fn call(&mut self) -> Result<()> {
        self.words.expect("call")?;
        let callee = if self.words.eat("*") {
            Callee::Indirect(self.in_reg(Mark::of(I64))?)
        } else {
            let pos = self.words.pos();
            let name = self.words.name("a function's name")?;
            let returns_twice = (SETJMP..=VFORK).contains(&self.names.intern(name.as_bytes()));
            self.body.f.calls_setjmp |= returns_twice;
            Callee::Direct(self.symbols.mention(name, pos))
        };
        let arguments = match self.words.peek(0) {
            "(" => self.list(Self::argument)?,
            _ => self.waiting_arguments()?,
        };
        let mut places = Places::default();
        for Argument { width, src, .. } in arguments {
            let place = self.next_place(&mut places);
            self.body.emit(width, Op::Arg { src, place });
        }
        // Nothing says whether the callee is variadic, so it is told that there are no floats.
        self.body.emit(I64, Op::Call { callee, stack: places.stack, floats: Some(0) });
        Ok(())
    }

    fn next_place(&self, places: &mut Places) -> Place {
        places.argument(&self.symbols.ast.types, Type::LONG)[0].expect("an integer has a place")
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.words.expect("(")?;
        while !self.words.eat(")") {
            if !items.is_empty() && !self.words.eat(",") {
                return self.words.expected("',' or ')'");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
