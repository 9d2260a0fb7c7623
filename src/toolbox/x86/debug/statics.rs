//! Finds the block that each static local belongs to.
//!
//!     int f(void) { static int calls; ... }        `calls.7`, in the block that opens at this '{'
//!
//! To the tree it is a global like any other, since its declaration runs no code. But the tokens
//! still show which brace was open at its name.

use crate::ast::{Ast, GlobalId};
use crate::gen_data::variables;
use crate::names::{LBRACE, RBRACE};
use crate::source::Pos;
use crate::toolbox::front::unit::Unit;
use std::collections::HashMap;

/// By the place of the opening brace, and in order.
pub type Statics = HashMap<Pos, Vec<GlobalId>>;

/// What the source calls a static local. A literal's symbol starts with its dot.
pub fn name(symbol: &str) -> Option<&str> {
    let (name, _number) = symbol.split_once('.')?;
    (!name.is_empty()).then_some(name)
}

pub fn find(unit: &Unit, ast: &Ast) -> Statics {
    let ids = variables(ast).map(|variable| variable.id);
    let locals = ids.filter(|&id| name(&ast[id].symbol).is_some() && ast[id].finder.is_none());
    let mut by_place: HashMap<Pos, GlobalId> = locals.map(|id| (ast[id].pos, id)).collect();
    let mut statics = Statics::new();
    let mut braces = Vec::new();
    for token in &unit.tokens {
        match token.in_standard_spelling().name {
            LBRACE => braces.push(token.pos),
            RBRACE => _ = braces.pop(),
            _ if let Some(id) = by_place.remove(&token.pos)
                && let Some(&brace) = braces.last() =>
            {
                statics.entry(brace).or_default().push(id);
            }
            _ => {}
        }
    }
    statics
}
