//! Reads a file of three-address code into IR. `docs/ir.md` gives the grammar.
//!
//!     t1 = a + 2          ADD t1, a, 2
//!     x = t1              MOV x, t1

use super::body::Body;
use super::statement::Statement;
use super::symbols::{Symbols, function_type};
use super::words::{Words, is_name};
use crate::arith::Width::{I32, I64};
use crate::ir::{Op, Operand};
use crate::source::{File, Pos, Result, Sources, fail};
use crate::toolbox::front::saved;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::lab::Lab;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Tac,
    Risc,
}

/// Fills an empty `program`. Even after an error it has its source, for the message.
pub fn read(
    program: &mut Program,
    name: &str,
    text: &[u8],
    syntax: Syntax,
    results: Option<&[String]>,
) -> Result<()> {
    let mut sources = Sources::default();
    let file = sources.add(name, without_splices(text));
    let reader =
        Reader { program, results, symbols: Symbols::default(), body: None, in_function: false };
    let file = &sources.files[file];
    // A backslash means nothing here, so only a file that is no text at all is looked into.
    let mut outcome = Ok(());
    if file.text.contains(&0) {
        outcome = saved::check(file);
    }
    if outcome.is_ok() {
        outcome = reader.file(file, syntax);
    }
    program.unit.sources = sources;
    outcome
}

/// `Sources` joins a line that ends in a backslash to the next, which is right only for C. Here
/// such a backslash can only be part of a comment, so a `#` after it changes nothing else.
fn without_splices(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut follows_backslash = false;
    for &byte in text {
        if follows_backslash && b"\r\n".contains(&byte) {
            out.push(b'#');
        }
        if !b" \t\x0b\x0c".contains(&byte) {
            follows_backslash = byte == b'\\';
        }
        out.push(byte);
    }
    out
}

struct Reader<'a> {
    program: &'a mut Program,
    /// The names that are live at a lab's end, unless all are.
    results: Option<&'a [String]>,
    symbols: Symbols<'a>,
    body: Option<Body<'a>>,
    /// False up to the first heading.
    in_function: bool,
}

impl<'a> Reader<'a> {
    fn file(mut self, file: &'a File, syntax: Syntax) -> Result<()> {
        let mut start = file.start;
        for line in file.text.split(|&byte| byte == b'\n') {
            let words = Words::new(line, start)?;
            let mut instructions = words.instructions();
            match syntax {
                Syntax::Tac => instructions.try_for_each(|words| self.line(words))?,
                // In assembly, a semicolon starts a comment.
                Syntax::Risc => instructions.take(1).try_for_each(|words| self.risc_line(words))?,
            }
            start += line.len() as u32 + 1;
        }
        if !self.in_function {
            self.open_lab(Pos(file.start))?;
        }
        self.close()?;
        for f in &self.program.functions {
            self.symbols.check(f)?;
        }
        self.program.ast = self.symbols.ast;
        Ok(())
    }

    fn line(&mut self, words: Words<'a>) -> Result<()> {
        match words.peek(0) {
            "" => Ok(()),
            "data" if words.peek(1) == "@" => super::data::read(words, &mut self.symbols),
            "function" if is_name(words.peek(1)) => self.heading(words),
            _ => {
                self.open_lab(words.pos())?;
                self.statement(words).line()
            }
        }
    }

    fn risc_line(&mut self, words: Words<'a>) -> Result<()> {
        self.open_lab(words.pos())?;
        self.statement(words).risc_line()
    }

    fn statement(&mut self, words: Words<'a>) -> Statement<'_, 'a> {
        let body = self.body.as_mut().expect("a function or the lab is open");
        Statement { words, body, names: &mut self.program.unit.names, symbols: &mut self.symbols }
    }

    /// heading = "function" name parameters
    fn heading(&mut self, mut words: Words<'a>) -> Result<()> {
        self.close()?;
        words.take();
        let pos = words.pos();
        let name = words.take();
        if name == "main" && self.program.lab.is_some() {
            return fail(pos, "the code above the first function is already 'main'");
        }
        self.in_function = true;
        let mut body = Body::new(self.symbols.mention(name, pos));
        body.pos = pos;
        self.body = Some(body);
        let params = self.statement(words).parameters()?;
        let ty = function_type(&mut self.symbols.ast.types, params);
        self.symbols.define(name, pos, ty)?;
        Ok(())
    }

    /// Code that is in no function becomes `main`.
    fn open_lab(&mut self, pos: Pos) -> Result<()> {
        if self.body.is_none() {
            let ty = function_type(&mut self.symbols.ast.types, Vec::new());
            self.body = Some(Body::new(self.symbols.define("main", pos, ty)?));
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some(mut body) = self.body.take() else { return Ok(()) };
        if let Some(argument) = body.waiting.first() {
            return fail(argument.pos, "no call takes this 'param', as 'call f, 1' would");
        }
        body.check_arrays(!self.in_function)?;
        body.finish_numbering()?;
        self.program.labels.insert(body.f.global, body.label_names()?);
        if body.f.insts.last().is_none_or(|last| last.op.falls_through()) {
            body.emit(I32, Op::Return(self.in_function.then_some(Operand::Imm(0))));
        }
        for inst in body.f.insts.iter().filter(|inst| inst.width == I64) {
            if let Some(dst) = inst.op.def()
                && inst.op != Op::Undef(dst)
            {
                body.f.regs[dst.index()].ty = Type::LONG;
            }
        }
        if self.in_function {
            body.declare_variables()?;
        } else {
            let lab = Lab::new(&mut body, &mut self.program.unit.names, self.results)?;
            for reg in &lab.variables {
                body.f.regs[reg.index()].ty = Type::INT;
            }
            self.program.lab = Some(lab);
        }
        self.program.functions.push(body.f);
        Ok(())
    }
}
