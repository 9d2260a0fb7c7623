//! The syntax tree, laid out as a list of labels and depths, for `minic ast` to print or draw.
//!
//!     c + 1        0 Add : int
//!                  1 Cast : int
//!                  2 Local c : char
//!                  1 Number 1 : int

use crate::arith::Cond;
use crate::arith::{BinOp, Width};
use crate::ast::{Ast, Definition, GlobalId, Kind, Local, LocalId, Node, NodeId};
use crate::globals::{Data, Global};
use crate::names::{EMPTY, FastMap, Name};
use crate::real::Real;
use crate::source::Pos;
use crate::switches::Cases;
use crate::toolbox::ir::program::Program;
use crate::types::{Bits, Type};

/// How much of a string or of a global's value is shown.
const MOST_BYTES: usize = 40;
/// How many of a union's members are named.
const MOST_MEMBERS: usize = 8;

pub struct Entry {
    pub depth: usize,
    /// What it is to its parent, such as `cond`, where the order alone would not tell.
    pub role: &'static str,
    pub label: String,
    pub pos: Option<Pos>,
}

impl Entry {
    pub fn new(depth: usize, label: String, pos: Option<Pos>) -> Entry {
        Entry { depth, role: "", label, pos }
    }
}

pub fn global(program: &Program, global: &Global) -> Entry {
    let Data { bytes, pointers } = &global.data;
    let value = match pointers.get(&0) {
        _ if bytes.is_empty() && pointers.is_empty() => String::new(),
        Some(&id) if program.ast.types.is_scalar(global.ty) => {
            format!(" = an address in {}", reference(program, id))
        }
        _ if global.ty.is_integer() => {
            let mut word = 0;
            for &byte in bytes.iter().rev() {
                word = (word << 8) | i64::from(byte);
            }
            let value = global.ty.width().extend(word, global.ty.is_signed());
            format!(" = {}", integer(value, global.ty))
        }
        _ if pointers.is_empty() => format!(" = bytes {}", quoted(bytes)),
        _ => format!(" = bytes {} and addresses", quoted(bytes)),
    };
    let label = format!("Global {} : {}{value}", global.symbol, program.ast.types.spell(global.ty));
    Entry::new(0, label, Some(global.pos))
}

/// Parents come before their children. A long sum is too deep a tree for recursion.
pub fn function(program: &Program, definition: &Definition) -> Vec<Entry> {
    let ast = &program.ast;
    let mut counts: FastMap<Name, usize> = FastMap::default();
    let count = |local: &Local| *counts.entry(local.name).and_modify(|it| *it += 1).or_insert(1);
    let labels =
        Labels { program, definition, turns: definition.locals.iter().map(count).collect() };
    let Global { symbol, ty, pos, .. } = &ast.globals[definition.global.index()];
    let label = format!("Function {symbol} : {}", ast.types.spell(*ty));
    let mut entries = vec![Entry::new(0, label, Some(*pos))];
    for &param in &definition.params {
        let pos = definition.locals[param.index()].pos;
        entries.push(Entry::new(1, format!("Param {}", labels.local(param)), Some(pos)));
    }
    let mut work = vec![(1, "", definition.body)];
    while let Some((depth, role, node)) = work.pop() {
        entries.push(Entry {
            depth,
            role,
            label: labels.node(ast[node]),
            pos: Some(ast[node].pos),
        });
        for (role, child) in children(ast, ast[node].kind).into_iter().rev() {
            let is_absent =
                matches!(ast[child].kind, Kind::Block(list) if ast.list(list).is_empty());
            if !is_absent {
                work.push((depth + 1, role, child));
            }
        }
    }
    entries
}

/// What a node is called, in whichever function it is.
pub fn label(program: &Program, node: NodeId) -> String {
    let definitions = &program.ast.definitions;
    let around = definitions.get(definitions.partition_point(|it| it.body.0 < node.0));
    let none = Definition::default();
    let definition = around.filter(|it| it.first_node.0 <= node.0).unwrap_or(&none);
    let labels = Labels { program, definition, turns: Vec::new() };
    program.ast.nodes.get(node.index()).map_or("a constant".into(), |&node| labels.node(node))
}

/// Each child, after its role.
fn children(ast: &Ast, kind: Kind) -> Vec<(&'static str, NodeId)> {
    match kind {
        Kind::Number(_) | Kind::Real(..) | Kind::Local(_) | Kind::Global(_) | Kind::Old => vec![],
        Kind::Declare(_) | Kind::Label(_) | Kind::Goto(_) => vec![],
        Kind::Break | Kind::Continue | Kind::Return(None) => vec![],
        Kind::Unary(_, only)
        | Kind::Cast(only)
        | Kind::Address(only)
        | Kind::Deref(only)
        | Kind::Member(only, _)
        | Kind::BitField(only, _)
        | Kind::VaStart(only)
        | Kind::VaArg(only)
        | Kind::Clear(only)
        | Kind::Return(Some(only)) => vec![("", only)],
        Kind::Binary(_, lhs, rhs)
        | Kind::And(lhs, rhs)
        | Kind::Or(lhs, rhs)
        | Kind::Comma(lhs, rhs)
        | Kind::Assign(lhs, rhs) => vec![("", lhs), ("", rhs)],
        Kind::Call(callee, args) => {
            let mut children = vec![("", callee)];
            children.extend(ast.list(args).iter().map(|&arg| ("arg", arg)));
            children
        }
        Kind::Block(items) => ast.list(items).iter().map(|&item| ("", item)).collect(),
        Kind::Update { target, value, .. } => vec![("target", target), ("value", value)],
        Kind::Allocate(size) => vec![("size", size)],
        Kind::If(cond, then, otherwise) => {
            vec![("cond", cond), ("then", then), ("else", otherwise)]
        }
        Kind::Loop { cond, body, step } => vec![("cond", cond), ("body", body), ("step", step)],
        Kind::DoWhile { body, cond } => vec![("body", body), ("cond", cond)],
        Kind::Switch { value, body, .. } => vec![("value", value), ("body", body)],
    }
}

struct Labels<'a> {
    program: &'a Program,
    definition: &'a Definition,
    /// For each local, which it is of those that have its name.
    turns: Vec<usize>,
}

impl Labels<'_> {
    fn node(&self, Node { kind, ty, pos }: Node) -> String {
        let ast = &self.program.ast;
        let label = match kind {
            Kind::Local(local) => return format!("Local {}", self.local(local)),
            Kind::Declare(local) => return format!("Declare {}", self.local(local)),
            Kind::Number(value) => format!("Number {}", integer(value, ty)),
            Kind::Real(low, high) => format!("Real {}", real(low, high, ty.width())),
            Kind::Global(id) => format!("Global {}", reference(self.program, id)),
            Kind::Unary(op, _) => variant(op),
            Kind::Binary(BinOp::Compare(Cond::Eq), lhs, _) if ast[lhs].pos == pos => {
                "Eq, for '!'".into()
            }
            Kind::Loop { .. } if self.starts_with(pos, "for") => "Loop, for 'for'".into(),
            Kind::Loop { .. } => "Loop, for 'while'".into(),
            Kind::Binary(BinOp::Compare(cond), ..) => variant(cond),
            Kind::Binary(op, ..) => variant(op),
            Kind::Member(whole, offset) => {
                format!("Member {}at byte {offset}", self.members(ast[whole].ty, offset, ty))
            }
            Kind::BitField(_, Bits { shift, width }) => {
                format!("BitField of {width} from bit {shift}")
            }
            Kind::Update { yields_old: true, .. } => "Update, giving the old value".into(),
            Kind::Label(label) | Kind::Goto(label) => format!("{} L{label}", variant(kind)),
            Kind::Switch { cases, .. } => switch(&ast.switches[cases as usize]),
            _ => variant(kind),
        };
        if ty == Type::VOID { label } else { format!("{label} : {}", ast.types.spell(ty)) }
    }

    fn starts_with(&self, pos: Pos, word: &str) -> bool {
        let unit = &self.program.unit;
        let pos = unit.origins.spelling(pos);
        let file = &unit.sources.files[unit.sources.file_at(pos)];
        file.text[(pos.0 - file.start) as usize..].starts_with(word.as_bytes())
    }

    fn local(&self, local: LocalId) -> String {
        // A prototype's parameters are gone with it.
        let Some(&Local { name, ty, .. }) = self.definition.locals.get(local.index()) else {
            return "of a prototype".into();
        };
        let name = match name {
            EMPTY => format!("(unnamed {})", local.0).into(),
            _ if let Some(turn @ 2..) = self.turns.get(local.index()) => {
                format!("{}.{turn}", self.program.unit.names.text(name)).into()
            }
            _ => self.program.unit.names.text(name),
        };
        format!("{name} : {}", self.program.ast.types.spell(ty))
    }

    /// The tree keeps only an offset and a type, which in a union may fit several names.
    fn members(&self, whole: Type, offset: u64, ty: Type) -> String {
        let Some(record) = self.program.ast.types.record(whole) else { return String::new() };
        let first = record.members.partition_point(|member| member.offset < offset);
        let names: Vec<_> = record.members[first..]
            .iter()
            .take_while(|member| member.offset == offset)
            .filter(|member| member.ty.plain() == ty.plain() && member.name != EMPTY)
            .map(|member| self.program.unit.names.text(member.name))
            .take(MOST_MEMBERS)
            .collect();
        if names.is_empty() { String::new() } else { names.join(" or ") + " " }
    }
}

/// The name of an enum's variant, without its fields.
pub fn variant(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

fn integer(value: i64, ty: Type) -> String {
    if ty.is_signed() { value.to_string() } else { (value as u64).to_string() }
}

/// Rust has no `long double`, so one is shown as the nearest `double`.
fn real(low: u64, high: u16, width: Width) -> String {
    if width == Width::F32 {
        return format!("{:?}", f32::from_bits(low as u32));
    }
    let bits = (u128::from(high) << 64) | u128::from(low);
    let double = Real::unpack(bits, width).pack(Width::F64);
    format!("{:?}", f64::from_bits(double as u64))
}

/// A global's name, or the string that it is.
fn reference(program: &Program, id: GlobalId) -> String {
    let Global { symbol, is_literal, data, .. } = &program.ast.globals[id.index()];
    let text = data.bytes.strip_suffix(&[0]).unwrap_or(&data.bytes);
    if *is_literal { quoted(text) } else { symbol.clone() }
}

fn quoted(bytes: &[u8]) -> String {
    let (shown, rest) = bytes.split_at(bytes.len().min(MOST_BYTES));
    format!("\"{}\"{}", shown.escape_ascii(), if rest.is_empty() { "" } else { "..." })
}

fn switch(cases: &Cases) -> String {
    let mut all = Vec::new();
    for (low, (high, label)) in &cases.ranges {
        if low == high {
            all.push(format!("{low}: L{label}"));
        } else {
            all.push(format!("{low} to {high}: L{label}"));
        }
    }
    if let Some(label) = cases.default {
        all.push(format!("default: L{label}"));
    }
    format!("Switch {{{}}}", all.join(", "))
}
