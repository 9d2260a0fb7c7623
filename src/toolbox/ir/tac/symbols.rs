//! The globals that a file of three-address code names. They are kept in an `Ast`, one with no
//! nodes, because that is where the later stages look for them.

use super::words::Words;
use crate::ast::*;
use crate::globals::{Global, State};
use crate::ir::*;
use crate::source::*;
use crate::types::*;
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
        words.symbol().map(|(pos, name)| self.mention(name, pos))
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
        (global.state, global.ty, global.pos) = (State::Defined, ty, pos);
        Ok(id)
    }

    /// Checks that `f` uses each global as it is defined, which may be further down.
    pub fn check(&self, f: &Function) -> Result<()> {
        for (at, inst) in f.insts.iter().enumerate() {
            if let Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } = inst.op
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
            let args =
                f.insts[..at].iter().rev().take_while(|inst| matches!(inst.op, Op::Arg { .. }));
            let (given, needed) = (args.count(), signature.params.len());
            if given < needed {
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
