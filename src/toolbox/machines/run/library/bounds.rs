//! The checks that `rows` puts into the program, and their words.
//!
//!     grid[0][3]        out-of-bounds index: 3 is outside a row of 'grid', whose length is 3

use super::Family;
use crate::ast::{Kind, NodeId};
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::run::machine::Machine;
use crate::toolbox::machines::run::rows::WITHIN;
use crate::toolbox::machines::run::stop::{Finding, Result, fault};

pub const FUNCTIONS: Family = &[(WITHIN, within)];

const INDEX_HELP: &str = "indices start at 0, so the last is one less than the length";

fn within(m: &mut Machine) -> Result<i64> {
    let index = m.word(0);
    let length = m.word(1);
    if (0..length).contains(&index) {
        return Ok(index);
    }
    let array = name(&m.programs[m.here().file as usize], NodeId(m.int(2) as u32));
    let message =
        format!("out-of-bounds index: {index} is outside {array}, whose length is {length}");
    fault(Finding::from(message).help(INDEX_HELP))
}

/// What to call the array that is this node.
fn name(program: &Program, array: NodeId) -> String {
    let whole = whole_name(program, array).unwrap_or_else(|| "an array".into());
    match program.ast[array].kind {
        Kind::Member(..) => whole,
        _ => format!("a row of {whole}"),
    }
}

/// The variable or the member from which subscripts have led to `node`.
fn whole_name(Program { unit, ast, .. }: &Program, mut node: NodeId) -> Option<String> {
    while let Kind::Deref(inner) | Kind::Address(inner) | Kind::Binary(_, inner, _) = ast[node].kind
    {
        node = inner;
    }
    match ast[node].kind {
        Kind::Member(whole, offset) => {
            let mut members = ast.types.record(ast[whole].ty)?.members.iter();
            let size = ast.types.size(ast[node].ty);
            let member = members.find(|it| it.offset == offset && ast.types.size(it.ty) == size)?;
            Some(format!("the member '{}'", unit.names.text(member.name)))
        }
        Kind::Local(local) => {
            let definition = ast.definitions.iter().find(|it| node.0 <= it.body.0)?;
            Some(format!("'{}'", unit.names.text(definition.locals.get(local.index())?.name)))
        }
        Kind::Global(id) => Some(format!("'{}'", ast[id].symbol.split('.').next()?)),
        _ => None,
    }
}
