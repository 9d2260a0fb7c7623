//! What the checks need to know of a function, and the IR no longer says.
//!
//!     int f(void) { int a[3]; }        slot 0 is declared at column 19; `f` ends at column 25
//!
//! The optimiser would not keep any of it true, and may compute what the program never asked for.
//! So optimised code has no marks, nor has three-address code, and only their accesses are checked.

use crate::arith::{BinOp, UnOp, Width};
use crate::ast::{Ast, Definition, Kind, Node};
use crate::gen_ir::{Context, Lower};
use crate::ir::Function;
use crate::names::FastMap;
use crate::source::Pos;
use crate::toolbox::ir::program::Program;
use crate::types::Type;

#[derive(Default)]
pub struct Marks {
    /// Where the variable in each slot is declared. The slots after these hold temporaries.
    pub declared: Vec<Pos>,
    /// The closing brace, if the function ought to have returned a value before it.
    pub bad_end: Option<Pos>,
    /// Whether each sum, difference and product is signed. The IR has one instruction for both.
    signed: FastMap<(Pos, BinOp, Width), bool>,
}

impl Marks {
    pub fn is_signed(&self, pos: Pos, op: BinOp, width: Width) -> bool {
        self.signed.get(&(pos, op, width)) == Some(&true)
    }

    fn note_sign(&mut self, Node { kind, ty, pos }: Node) {
        let op = match kind {
            Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), ..) => op,
            Kind::Unary(UnOp::Neg, _) => BinOp::Sub,
            _ => return,
        };
        // An index and its scaling have the same place.
        *self.signed.entry((pos, op, ty.width())).or_insert(true) &= ty.is_signed();
    }
}

/// The marks of each of the program's functions.
pub fn mark(program: &mut Program) -> Vec<Marks> {
    let ast = &program.ast;
    ast.definitions.iter().map(|definition| mark_function(ast, definition)).collect()
}

fn mark_function(ast: &Ast, definition: &Definition) -> Marks {
    let mut marks = Marks::default();
    for (local, slot) in definition.locals.iter().zip(slots(ast, definition)) {
        if slot.is_some() {
            marks.declared.push(local.pos);
        }
    }
    for &node in &ast.nodes[definition.first_node.index()..=definition.body.index()] {
        marks.note_sign(node);
    }
    if ast.result_of(definition.global) != Type::VOID && ast[definition.global].symbol != "main" {
        marks.bad_end = Some(definition.end);
    }
    marks
}

/// The slot that `gen_ir` gives to each local, if any.
fn slots(ast: &Ast, definition: &Definition) -> Vec<Option<u32>> {
    let f = Function { calls_setjmp: definition.calls_setjmp, ..Function::default() };
    let mut lower = Lower { ast, f, pos: definition.end, now: Context::default() };
    definition.locals.iter().map(|local| lower.house(local).slot()).collect()
}
