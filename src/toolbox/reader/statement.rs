//! Reads one instruction of three-address code.
//!
//!     if a < 5 goto L         Branch { cond: Lt, lhs: a, rhs: Imm(5), target: L }
//!
//! No word is reserved: `goto` is a variable in `goto = 1`.

use super::body::Body;
use super::models::model;
use super::numbered::digits;
use super::symbols::Symbols;
use super::words::{Words, is_name, is_number};
use crate::abi::result_place;
use crate::arith::Width::I64;
use crate::arith::{BinOp, Cond, UnOp};
use crate::ir::{Label, Odds, Op, Operand, Reg, Switch};
use crate::names::Names;
use crate::source::{Result, fail};
use crate::toolbox::ir::tables;
use crate::toolbox::ir::tac::spelling::{Mark, OPERATORS};
use crate::types::Type;

pub struct Statement<'r, 'a> {
    pub words: Words<'a>,
    pub body: &'r mut Body<'a>,
    pub names: &'r mut Names,
    pub symbols: &'r mut Symbols<'a>,
}

impl Statement<'_, '_> {
    /// line = line-number? (name ":")* instruction?
    pub fn line(&mut self) -> Result<()> {
        self.labels()?;
        self.respell()?;
        self.words.model = model(self.words.rest());
        self.instruction()?;
        self.end()
    }

    /// Reads what may come before an instruction.
    pub fn labels(&mut self) -> Result<()> {
        self.body.pos = self.words.pos();
        self.line_number()?;
        while is_name(self.words.peek(0)) && self.words.peek(1) == ":" {
            self.place_label()?;
        }
        Ok(())
    }

    pub fn end(&self) -> Result<()> {
        if self.words.peek(0).is_empty() { Ok(()) } else { self.words.expected("the line to end") }
    }

    pub fn instruction(&mut self) -> Result<()> {
        match self.words.peek(0) {
            "" => Ok(()),
            _ if self.words.peek(1) == "=" => self.assignment(),
            _ if self.is_element() => self.store_element(),
            _ if self.words.eat("label") => self.place_label(),
            _ if self.words.eat("goto") => self.jump(),
            "if" | "ifFalse" => self.branch(),
            _ if self.words.eat("return") => self.leave(),
            _ if self.words.eat("switch") => self.switch(),
            _ if self.words.eat("undef") => self.undef(),
            _ if self.words.eat("param") => self.param(),
            "call" => self.call(),
            "copy" | "clear" => self.block(),
            _ if self.words.eat("slot") => self.slot(),
            _ if self.is_memory() => self.store(),
            _ => self.words.expected("an instruction"),
        }
    }

    /// jump = "goto" target
    fn jump(&mut self) -> Result<()> {
        let target = self.label()?;
        self.body.emit(I64, Op::Jump(target));
        Ok(())
    }

    /// undef = "undef" name
    fn undef(&mut self) -> Result<()> {
        let reg = self.reg()?;
        self.body.emit(I64, Op::Undef(reg));
        Ok(())
    }

    /// assignment = name "=" mark? value
    fn assignment(&mut self) -> Result<()> {
        if !is_name(self.words.peek(0)) {
            return self.words.expected("a name to assign to");
        }
        let dst = self.reg()?;
        self.words.expect("=")?;
        let mark = self.mark()?;
        let op = self.value(dst, mark)?;
        let mark = if let Op::Lea { .. } = op { Mark::of(I64) } else { mark };
        self.body.emit_widened(mark, op);
        Ok(())
    }

    /// value = operand (operator operand)? | ("-" | "~") operand | "convert" "(" mark? operand ")"
    ///       | "mulhigh" "(" operand "," operand ")" | call | load | element | "&" address
    ///       | "rotate" "(" operand "," operand ")" | ("swap" | "log") "(" operand ")"
    ///       | operand "?" operand ":" operand
    fn value(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        if self.is_memory() {
            return self.load(dst, mark);
        }
        if self.is_element() {
            return self.load_element(dst, mark);
        }
        if self.words.peek(1) == "[" && self.words.eat("&") {
            return Ok(Op::Lea { dst, addr: self.address()? });
        }
        if self.is_call() {
            self.call()?;
            return Ok(Op::Param { dst, place: result_place(mark.width) });
        }
        if self.words.peek(1) == "(" && self.words.eat("convert") {
            self.words.take();
            let from = self.mark()?;
            let op = UnOp::Convert { from: from.width, signed: from.signed };
            let src = self.in_reg(from)?;
            self.words.expect(")")?;
            return Ok(Op::Unary { op, dst, src });
        }
        if self.words.peek(1) == "(" && self.words.peek(0) == "mulhigh" {
            return self.high_product(dst, mark);
        }
        if self.words.peek(1) == "(" && self.words.peek(0) == "rotate" {
            return self.rotation(dst, mark);
        }
        if self.words.peek(1) == "(" && matches!(self.words.peek(0), "swap" | "log") {
            return self.on_all_bits(dst, mark);
        }
        let unary = match self.words.peek(0) {
            "-" if !is_number(self.words.peek(1)) => Some(UnOp::Neg),
            "~" => Some(UnOp::Not),
            _ => None,
        };
        if let Some(op) = unary {
            self.words.take();
            return Ok(Op::Unary { op, dst, src: self.in_reg(mark)? });
        }
        let operand_words = if self.words.peek(0) == "-" { 2 } else { 1 };
        let is_alone = self.words.peek(operand_words).is_empty();
        if is_alone && let Some(value) = self.constant(mark)? {
            return Ok(Op::Imm { dst, value });
        }
        let lhs = self.in_reg(mark)?;
        if is_alone {
            return Ok(Op::Mov { dst, src: lhs });
        }
        if self.words.eat("?") {
            let then = self.in_reg(mark)?;
            self.words.expect(":")?;
            return Ok(Op::Select { dst, test: lhs, then, otherwise: self.in_reg(mark)? });
        }
        let Some(op) = self.operator(mark) else { return self.words.expected("an operator") };
        Ok(Op::Binary { op, dst, lhs, rhs: self.operand(mark)? })
    }

    fn rotation(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        if mark.width.bits() < 32 {
            return self.words.expected("a mark of 32 or 64 bits");
        }
        self.words.take();
        self.words.expect("(")?;
        let lhs = self.in_reg(mark)?;
        self.words.expect(",")?;
        let rhs = self.operand(mark)?;
        self.words.expect(")")?;
        Ok(Op::Binary { op: BinOp::Rotate, dst, lhs, rhs })
    }

    fn on_all_bits(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        if mark.width != I64 {
            return self.words.expected("a mark of 64 bits");
        }
        let op = if self.words.peek(0) == "swap" { UnOp::Swap } else { UnOp::Log };
        self.words.take();
        self.words.expect("(")?;
        let src = self.in_reg(mark)?;
        self.words.expect(")")?;
        Ok(Op::Unary { op, dst, src })
    }

    fn high_product(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        if mark.width != I64 || mark.signed {
            return self.words.expected("the mark 'u64'");
        }
        self.words.take();
        self.words.expect("(")?;
        let lhs = self.in_reg(mark)?;
        self.words.expect(",")?;
        let rhs = Operand::Reg(self.in_reg(mark)?);
        self.words.expect(")")?;
        Ok(Op::Binary { op: BinOp::MulHigh, dst, lhs, rhs })
    }

    /// branch = ("if" | "ifFalse") mark? operand (comparison operand)? "goto" target
    ///          ("mostly" | "hardly")? ("else" jump)?
    fn branch(&mut self) -> Result<()> {
        let when = self.words.take() == "if";
        let mark = self.mark()?;
        let lhs = self.in_reg(mark)?;
        let pos = self.words.pos();
        let (cond, rhs) = match self.operator(mark) {
            Some(BinOp::Compare(cond)) => (cond, self.operand(mark)?),
            None if self.words.peek(0) != "=" => (Cond::Ne, Operand::Imm(0)),
            _ => return fail(pos, "expected a comparison: ==, !=, <, <=, > or >="),
        };
        self.words.expect("goto")?;
        let target = self.label()?;
        let mut odds = Odds::Even;
        if self.words.eat("mostly") {
            odds = Odds::Mostly;
        } else if self.words.eat("hardly") {
            odds = Odds::Hardly;
        }
        self.body.emit(mark.width, Op::Branch { cond, when, odds, lhs, rhs, target });
        if self.words.eat("else") {
            self.words.expect("goto")?;
            self.jump()?;
        }
        Ok(())
    }

    /// switch = "switch" mark? operand ("," number ("to" number)? ":" name)* "," "default" ":" name
    ///          ("," table)?
    fn switch(&mut self) -> Result<()> {
        let mark = self.mark()?;
        let mut src = self.in_reg(mark)?;
        if mark.width < I64 {
            let dst = self.body.f.new_reg(Type::LONG);
            let op = UnOp::Convert { from: mark.width, signed: mark.signed };
            self.body.emit(I64, Op::Unary { op, dst, src });
            src = dst;
        }
        let mut switch = Switch::default();
        let most = i64::MAX.into();
        // The default comes last, and is the one target without a range.
        while switch.targets.len() == switch.ranges.len() {
            if !self.words.eat(",") {
                return self.words.expected("another case, or ', default: LABEL',");
            }
            if !self.words.eat("default") {
                let pos = self.words.pos();
                let low = self.words.number(i64::MIN.into()..=most)?;
                if switch.ranges.last().is_some_and(|&(_, high)| high >= low) {
                    return fail(pos, "the cases must be in rising order");
                }
                let high =
                    if self.words.eat("to") { self.words.number(low.into()..=most)? } else { low };
                switch.ranges.push((low, high));
            }
            self.words.expect(":")?;
            switch.targets.push(self.label()?);
        }
        if self.words.eat(",") {
            switch.dense = self.table(&switch.ranges)?;
        }
        self.body.f.switches.push(switch);
        self.body.emit(I64, Op::Switch { src, table: self.body.f.switches.len() as u32 - 1 });
        Ok(())
    }

    /// table = "table" number "to" number
    fn table(&mut self, ranges: &[(i64, i64)]) -> Result<std::ops::Range<usize>> {
        let pos = self.words.pos();
        let any = i64::MIN.into()..=i64::MAX.into();
        self.words.expect("table")?;
        let low = self.words.number(any.clone())?;
        self.words.expect("to")?;
        let high = self.words.number(any)?;
        let first = ranges.partition_point(|&(case_low, _)| case_low < low);
        let end = ranges.partition_point(|&(_, case_high)| case_high <= high);
        let dense = first..end;
        if !ranges.get(dense.clone()).is_some_and(tables::fit) {
            return fail(pos, "these cases are too few, too large or too far apart for a table");
        }
        Ok(dense)
    }

    /// leave = "return" (mark? operand)?
    fn leave(&mut self) -> Result<()> {
        let mark = self.mark()?;
        let result = if self.words.peek(0).is_empty() { None } else { Some(self.operand(mark)?) };
        self.body.emit(mark.width, Op::Return(result));
        Ok(())
    }

    fn place_label(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let name = self.words.name("a label")?;
        self.words.eat(":");
        self.body.place_label(name, pos)
    }

    /// target = name | digits | "(" (name | digits) ")"
    pub fn label(&mut self) -> Result<Label> {
        let is_enclosed = self.words.eat("(");
        let pos = self.words.pos();
        let name = match digits(self.words.peek(0)) {
            Some(digits) => {
                self.words.take();
                digits
            }
            None => self.words.name("a label")?,
        };
        if is_enclosed {
            self.words.expect(")")?;
        }
        Ok(self.body.label(name, pos))
    }

    fn operator(&mut self, mark: Mark) -> Option<BinOp> {
        let &(_, op) = OPERATORS.iter().find(|(text, _)| self.words.eat(text))?;
        Some(if mark.signed { op } else { op.unsigned() })
    }

    /// A word such as `i64` is a mark only if a value follows it. Otherwise it is a variable.
    pub fn mark(&mut self) -> Result<Mark> {
        match Mark::named(self.words.peek(0)).filter(|_| self.words.is_before_value()) {
            Some(mark) if mark.width.is_float() => {
                fail(self.words.pos(), "floating-point code cannot be read, only integer code")
            }
            Some(mark) => {
                self.words.take();
                Ok(mark)
            }
            None => Ok(Mark::INT),
        }
    }

    /// operand = name | number
    pub fn operand(&mut self, mark: Mark) -> Result<Operand> {
        let Some(value) = self.constant(mark)? else { return self.reg().map(Operand::Reg) };
        match i32::try_from(value) {
            Ok(small) => Ok(Operand::Imm(small)),
            Err(_) => Ok(Operand::Reg(self.hold(value, mark))),
        }
    }

    /// An operand, for a place in an instruction where only a register can be.
    pub fn in_reg(&mut self, mark: Mark) -> Result<Reg> {
        match self.constant(mark)? {
            Some(value) => Ok(self.hold(value, mark)),
            None => self.reg(),
        }
    }

    fn hold(&mut self, value: i64, mark: Mark) -> Reg {
        let dst = self.body.f.new_reg(if mark.width == I64 { Type::LONG } else { Type::INT });
        self.body.emit(mark.width, Op::Imm { dst, value });
        dst
    }

    pub fn constant(&mut self, mark: Mark) -> Result<Option<i64>> {
        if self.words.peek(0) != "-" && !is_number(self.words.peek(0)) {
            return Ok(None);
        }
        let half = 1i128 << (mark.width.bits() - 1);
        let range = if mark.signed { -half..=half - 1 } else { 0..=2 * half - 1 };
        Ok(Some(mark.width.extend(self.words.number(range)?, true)))
    }

    pub fn reg(&mut self) -> Result<Reg> {
        let pos = self.words.pos();
        let name = self.words.name("a name or a number")?;
        Ok(self.body.reg(name, pos, self.names))
    }
}
