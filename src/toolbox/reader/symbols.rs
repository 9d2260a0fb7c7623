//! The globals that a file of three-address code names. They are kept in an `Ast`, one with no
//! nodes, because that is where the later stages look for them.

use super::words::Words;
use crate::ast::{Ast, GlobalId};
use crate::globals::{Global, State};
use crate::ir::{Base, Callee, Function, Op};
use crate::source::{Pos, Result, fail};
use crate::toolbox::ir::runs::trailing_args;
use crate::types::{Length, Shape, Signature, Type, Types};
use std::collections::HashMap;

#[derive(Default)]
pub struct Symbols<'a> {
    pub ast: Ast,
    ids: HashMap<&'a str, GlobalId>,
}

impl<'a> Symbols<'a> {
    /// Until it is defined, a global is taken to be a function from elsewhere.
    pub fn mention(&mut self, name: &'a str, pos: Pos) -> GlobalId {
        *self.ids.entry(name).or_insert_with(|| {
            let ty = function_type(&mut self.ast.types, Vec::new());
            self.ast.new_global(Global { symbol: name.into(), ty, pos, ..Global::default() })
        })
    }

    pub fn read(&mut self, words: &mut Words<'a>) -> Result<GlobalId> {
        let (pos, name) = words.symbol()?;
        Ok(self.mention(name, pos))
    }

    /// The text has no types, so every object is an array of bytes.
    pub fn bytes(&mut self, size: u64, align: u64) -> Type {
        self.ast.types.intern(Shape::Array(Type::CHAR, Length::Fixed(size))).aligned(align)
    }

    pub fn define(&mut self, name: &'a str, pos: Pos, ty: Type) -> Result<GlobalId> {
        let id = self.mention(name, pos);
        let global = &mut self.ast.globals[id.index()];
        if global.state == State::Defined {
            return fail(pos, crate::fault::Fault::Redefined(format!("'{name}'")));
        }
        global.state = State::Defined;
        global.ty = ty;
        global.pos = pos;
        Ok(id)
    }

    /// Checks that `f` uses each global as it is defined, which may be further down.
    pub fn check(&self, f: &Function) -> Result<()> {
        for (at, inst) in f.insts.iter().enumerate() {
            if let Some(addr) = inst.op.address()
                && let Base::Global(id) = addr.base
                && let Global { symbol, state: State::Declared, .. } = &self.ast.globals[id.index()]
            {
                return fail(inst.pos, format!("there is no data or function '@{symbol}'"));
            }
            let Op::Call { callee: Callee::Direct(id), .. } = inst.op else { continue };
            let Global { symbol, ty, .. } = &self.ast.globals[id.index()];
            let Some(signature) = self.ast.types.signature(*ty) else {
                return fail(inst.pos, format!("'{symbol}' is not a function"));
            };
            let needed = signature.params.len();
            if trailing_args(&f.insts[..at]).len() < needed {
                return fail(inst.pos, format!("too few arguments: '{symbol}' takes {needed}"));
            }
        }
        Ok(())
    }
}

pub fn function_type(types: &mut Types, params: Vec<Type>) -> Type {
    let signature = Signature { result: Type::INT, params, is_variadic: false, is_prototype: true };
    types.intern(Shape::Function(signature.into()))
}
