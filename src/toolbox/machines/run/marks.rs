//! What the checks need to know of a function, and the IR no longer says.
//!
//!     int f(void) { int a[3]; }        slot 0 is declared at column 19; `f` ends at column 25
//!
//! The optimiser would not keep any of it true, and may compute what the program never asked for.
//! So optimised code has no marks, nor has three-address code, and only their accesses are checked.

use super::rows::Guard;
use crate::arith::{BinOp, UnOp, Width};
use crate::ast::{Ast, Definition, Kind, Node, NodeId};
use crate::gen_ir::{Context, Lower};
use crate::ir::Function;
use crate::names::{EMPTY, FastMap};
use crate::source::Pos;
use crate::toolbox::build::pipeline;
use crate::toolbox::ir::program::Program;
use crate::types::Type;

pub struct Variable {
    pub declared: Pos,
    /// A struct's slot is rounded up to whole words, and a stray write would go unseen there.
    pub exact_size: Option<u64>,
}

#[derive(Default)]
pub struct Marks {
    /// The variable in each slot. The slots after these hold temporaries.
    pub variables: Vec<Variable>,
    /// The closing brace, if the function ought to have returned a value before it.
    pub bad_end: Option<Pos>,
    pub is_variadic: bool,
    /// The labels that start a block, with the slots of its variables, and those that end one.
    pub borders: FastMap<u32, Option<Vec<u32>>>,
    /// Whether each sum, difference and product is signed. The IR has one instruction for both.
    signed: FastMap<(Pos, BinOp, Width), bool>,
}

impl Marks {
    pub fn is_signed(&self, pos: Pos, op: BinOp, width: Width) -> bool {
        self.signed.get(&(pos, op, width)) == Some(&true)
    }

    /// Puts a label at each end of a block that has variables in memory. A label is the one thing
    /// that `gen_ir` emits even where nothing falls through to it.
    fn enclose(&mut self, ast: &mut Ast, node: NodeId, slots: &[Option<u32>], labels: &mut u32) {
        let Node { kind: Kind::Block(list), pos, .. } = ast[node] else { return };
        let slot_of = |&item: &NodeId| match ast[item].kind {
            Kind::Declare(local) => slots[local.index()],
            _ => None,
        };
        let own: Vec<u32> = ast.list(list).iter().filter_map(slot_of).collect();
        if own.is_empty() {
            return;
        }
        let start = *labels;
        let end = start + 1;
        *labels += 2;
        self.borders.insert(start, Some(own));
        self.borders.insert(end, None);
        let mut items = vec![ast.stmt(Kind::Label(start), pos)];
        items.extend(ast.list(list));
        items.push(ast.stmt(Kind::Label(end), pos));
        ast[node].kind = Kind::Block(ast.add_list(&items));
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

/// The marks of each of the program's functions. Some go into the tree, so the IR is made again.
pub fn mark(program: &mut Program) -> Vec<Marks> {
    let ast = &mut program.ast;
    let mut definitions = std::mem::take(&mut ast.definitions);
    let marks = definitions.iter_mut().map(|definition| mark_function(ast, definition)).collect();
    let mut guard = Guard::new(ast);
    for definition in &definitions {
        guard.guard(definition);
    }
    ast.definitions = definitions;
    program.functions = pipeline::lower(ast);
    marks
}

fn mark_function(ast: &mut Ast, definition: &mut Definition) -> Marks {
    let mut marks = Marks::default();
    let slots = slots(ast, definition);
    let last_param = definition.params.last().map(|param| param.index());
    for (index, local) in definition.locals.iter().enumerate() {
        if slots[index].is_some() {
            // A parameter arrives in whole words, and what is aligned further moves within its slot.
            let needs_all = Some(index) <= last_param || ast.types.align(local.ty) > 16;
            let exact_size = ast.types.size(local.ty).filter(|_| !needs_all);
            marks.variables.push(Variable { declared: local.pos, exact_size });
        }
    }
    let watched = watched_slots(ast, definition, &slots);
    let mut skippable = Vec::new();
    for node in (definition.first_node.0..=definition.body.0).map(NodeId) {
        skippable.extend(declarations_before_labels(ast, node, &slots));
        marks.note_sign(ast[node]);
        // `longjmp` may come back into a block that has ended.
        if node != definition.body && !definition.calls_setjmp {
            marks.enclose(ast, node, &watched, &mut definition.labels);
        }
    }
    // A variable must start unset even if a jump passes its declaration.
    if !skippable.is_empty() {
        let Node { kind, ty, pos } = ast[definition.body];
        skippable.push(ast.add(kind, ty, pos));
        ast[definition.body].kind = Kind::Block(ast.add_list(&skippable));
    }
    if ast.result_of(definition.global) != Type::VOID && ast[definition.global].symbol != "main" {
        marks.bad_end = Some(definition.end);
    }
    let signature = ast.types.signature(ast[definition.global].ty);
    marks.is_variadic = signature.is_some_and(|signature| signature.is_variadic);
    marks
}

/// The slots that die with their block. A struct literal is mostly copied at once, and is worth two
/// steps each time its block runs only if the program takes its address.
fn watched_slots(ast: &Ast, definition: &Definition, slots: &[Option<u32>]) -> Vec<Option<u32>> {
    let mut watched = slots.to_vec();
    for (slot, local) in watched.iter_mut().zip(&definition.locals) {
        if local.name == EMPTY && ast.types.record(local.ty).is_some() {
            *slot = None;
        }
    }
    for node in (definition.first_node.0..=definition.body.0).map(NodeId) {
        if let Some(literal) = addressed_literal(ast, node) {
            watched[literal] = slots[literal];
        }
    }
    watched
}

/// The index of the compound literal that `node` points into. One is parsed as `*(fill, &local)`.
fn addressed_literal(ast: &Ast, node: NodeId) -> Option<usize> {
    let Kind::Address(mut object) = ast[node].kind else { return None };
    while let Kind::Member(whole, _) = ast[object].kind {
        object = whole;
    }
    let Kind::Deref(filled) = ast[object].kind else { return None };
    let Kind::Comma(_, address) = ast[filled].kind else { return None };
    let Kind::Address(variable) = ast[address].kind else { return None };
    let Kind::Local(local) = ast[variable].kind else { return None };
    Some(local.index())
}

/// If `node` is a block: its declarations of variables in registers that a label or a case follows.
fn declarations_before_labels(ast: &Ast, node: NodeId, slots: &[Option<u32>]) -> Vec<NodeId> {
    let Kind::Block(list) = ast[node].kind else { return Vec::new() };
    let items = ast.list(list);
    let last_label = items.iter().rposition(|&item| matches!(ast[item].kind, Kind::Label(_)));
    let is_in_register = |&item: &NodeId| matches!(ast[item].kind, Kind::Declare(local) if slots[local.index()].is_none());
    items[..last_label.unwrap_or(0)].iter().copied().filter(is_in_register).collect()
}

/// The slot that `gen_ir` gives to each local, if any.
fn slots(ast: &Ast, definition: &Definition) -> Vec<Option<u32>> {
    let f = Function { calls_setjmp: definition.calls_setjmp, ..Function::default() };
    let mut lower = Lower { ast, f, pos: definition.end, now: Context::default() };
    definition.locals.iter().map(|local| lower.house(local).slot()).collect()
}
