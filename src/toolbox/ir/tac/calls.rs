//! Reads both sides of a call. The text lists values in order, and the ABI gives them places.
//!
//!     x = call f(a, 1)        ARG a, rdi;  ARG 1, rsi;  CALL f;  PARAM x, rax

use super::spelling::Mark;
use super::statement::Statement;
use super::words::is_name;
use crate::abi::{Place, Places};
use crate::arith::Width::I64;
use crate::ir::{Callee, Op};
use crate::names::{SETJMP, VFORK};
use crate::source::{Result, fail};
use crate::types::Type;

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

    /// call = "call" (name | "*" operand) "(" list of (mark? operand) ")"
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
        let mut places = Places::default();
        let args = self.list(|this| {
            let mark = this.mark()?;
            let src = this.operand(mark)?;
            let place = this.next_place(&mut places);
            Ok((mark.width, Op::Arg { src, place }))
        })?;
        for (width, arg) in args {
            self.body.emit(width, arg);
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
