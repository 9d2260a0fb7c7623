//! Reads a file of three-address code into IR. `docs/ir.md` gives the grammar.
//!
//!     t1 = a + 2          ADD t1, a, 2
//!     x = t1              MOV x, t1

use super::{body::Body, lab::Lab, statement::Statement, symbols::*, words::Words};
use crate::toolbox::{program::Program, report};
use crate::{arith::Width::*, ir::*, source::*, types::*};

pub fn read(name: &str, text: &[u8]) -> Result<Program, String> {
    let (mut sources, mut program) = (Sources::default(), Program::default());
    let file = sources.add(name, without_splices(text));
    let reader = Reader { program: &mut program, symbols: Symbols::default(), body: None };
    let outcome = reader.file(&sources.files[file]);
    program.unit.sources = sources;
    outcome.map_err(|error| report::error(&program.unit, &error))?;
    Ok(program)
}

/// `Sources` joins a line that ends in a backslash to the next, which is right only for C.
fn without_splices(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for &byte in text {
        if b"\r\n".contains(&byte) && out.last() == Some(&b'\\') {
            out.push(b' ');
        }
        out.push(byte);
    }
    out
}

struct Reader<'a> {
    program: &'a mut Program,
    symbols: Symbols<'a>,
    body: Option<Body<'a>>,
}

impl<'a> Reader<'a> {
    fn file(mut self, file: &'a File) -> Result<()> {
        let mut start = file.start;
        for line in file.text.split(|&byte| byte == b'\n') {
            self.line(Words::new(line, start)?)?;
            start += line.len() as u32 + 1;
        }
        if self.program.functions.is_empty() {
            self.open_lab(Pos(file.start))?;
        }
        self.close()?;
        self.program.ast = self.symbols.ast;
        Ok(())
    }

    fn line(&mut self, words: Words<'a>) -> Result<()> {
        if words.peek(0).is_empty() {
            return Ok(());
        }
        self.open_lab(words.pos())?;
        let body = self.body.as_mut().expect("it has just been opened");
        Statement { words, body, names: &mut self.program.unit.names }.line()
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
        self.program.labels.insert(body.f.global, body.label_names()?);
        if body.f.insts.last().is_none_or(|last| last.op.falls_through()) {
            body.emit(I32, Op::Return(None));
        }

        for inst in body.f.insts.iter().filter(|inst| inst.width == I64) {
            inst.op.def().into_iter().for_each(|dst| body.f.regs[dst.index()].ty = Type::LONG);
        }
        let lab = Lab::new(&mut body, &self.program.unit.names)?;
        lab.variables.iter().for_each(|reg| body.f.regs[reg.index()].ty = Type::INT);
        self.program.lab = Some(lab);
        self.program.functions.push(body.f);
        Ok(())
    }
}
