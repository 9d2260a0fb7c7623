//! Warns of slips that show in the tree itself: code that is legal, and says something else than
//! its author meant.
//!
//!     if (x = 5)        assigns, and does not compare
//!
//! A function's nodes lie side by side, so one loop sees them all, and nothing walks the tree.

use super::formats::Call;
use super::suspect::warning;
use crate::arith::{BinOp, Cond};
use crate::ast::{Ast, Definition, Kind, Local, Node, NodeId};
use crate::names::{EMPTY, FastMap};
use crate::source::{Error, Pos};
use crate::toolbox::front::unit::Unit;
use crate::types::Type;
use std::sync::OnceLock;

pub struct Slips<'a> {
    pub unit: &'a Unit,
    pub ast: &'a Ast,
    /// For each node. Parentheses are how a programmer says "I mean it".
    pub is_parenthesized: Vec<bool>,
    /// The index of each token, if a warning has needed one.
    pub token_at: OnceLock<FastMap<Pos, usize>>,
}

impl<'a> Slips<'a> {
    pub fn new(unit: &'a Unit, ast: &'a Ast) -> Slips<'a> {
        let mut is_parenthesized = vec![false; ast.nodes.len()];
        for node in &ast.notes.parenthesized {
            is_parenthesized[node.index()] = true;
        }
        Slips { unit, ast, is_parenthesized, token_at: OnceLock::new() }
    }

    pub fn find(&self, definition: &Definition, found: &mut Vec<Error>) {
        for node in &self.ast.nodes[definition.first_node.index()..definition.body.index()] {
            match node.kind {
                Kind::If(cond, then, otherwise) => {
                    self.assignment_as_condition(cond, found);
                    self.empty_body(node, then, otherwise, found);
                }
                Kind::Loop { cond, body, .. } => {
                    self.assignment_as_condition(cond, found);
                    self.empty_loop(node, &self.ast[body], found);
                }
                Kind::DoWhile { cond, .. } => self.assignment_as_condition(cond, found),
                Kind::Binary(BinOp::Compare(cond), lhs, rhs) if !self.is_implied(node) => {
                    self.compared_string(node, lhs, rhs, found);
                    self.chained_comparison(node, cond, lhs, found);
                }
                Kind::Call(callee, args) => {
                    if let Some(call) = Call::of(self.unit, self.ast, callee, self.ast.list(args)) {
                        call.check(found);
                    }
                }
                Kind::Return(Some(value)) => self.returned_local(definition, value, found),
                _ => {}
            }
        }
        let measured = &self.ast.notes.measured;
        let first = measured.partition_point(|node| node.0 < definition.first_node.0);
        for &operand in measured[first..].iter().take_while(|node| node.0 < definition.body.0) {
            self.measured_parameter(definition, operand, found);
        }
    }

    /// `sizeof a`, after `int f(int a[10])`
    fn measured_parameter(&self, definition: &Definition, node: NodeId, found: &mut Vec<Error>) {
        let Kind::Local(local) = self.ast[node].kind else { return };
        if let Some(&Local { name, looks_like_array: true, .. }) =
            definition.locals.get(local.index())
        {
            let name = self.unit.names.text(name);
            let message = format!(
                "'{name}' is a parameter, so this is the size of a pointer and not of the array; \
                pass the length as another parameter"
            );
            found.push(warning("sizeof-array-argument", self.ast[node].pos, message));
        }
    }

    /// `return &x;`, or a pointer into a local array or struct.
    fn returned_local(&self, definition: &Definition, value: NodeId, found: &mut Vec<Error>) {
        let mut node = value;
        // Whether `node` is the object that is pointed into, or still a pointer to it.
        let mut is_object = false;
        let local = loop {
            if !is_object && self.ast.types.pointee(self.ast.ty(node)).is_none() {
                return;
            }
            (node, is_object) = match (self.ast[node].kind, is_object) {
                (Kind::Local(local), true) => break local,
                (Kind::Address(object), false) | (Kind::Member(object, _), true) => (object, true),
                (Kind::Cast(pointer) | Kind::Binary(_, pointer, _), false) => (pointer, false),
                (Kind::Deref(pointer), true) => (pointer, false),
                _ => return,
            };
        };
        let what = match definition.locals[local.index()].name {
            EMPTY => "this object".into(),
            name => format!("'{}'", self.unit.names.text(name)),
        };
        let message = format!(
            "{what} is gone when the function returns, so its address is of no use; \
            let the caller pass the room, or get it from 'malloc'"
        );
        found.push(warning("return-local-addr", self.ast[value].pos, message));
    }

    /// `!x`, and a float as a condition, are comparisons with zero that nobody wrote. They have
    /// no operator whose place they could take.
    pub fn is_implied(&self, node: &Node) -> bool {
        let Kind::Binary(BinOp::Compare(_), lhs, _) = node.kind else { return false };
        self.ast[lhs].pos == node.pos
    }

    /// `if (x = 5)`
    fn assignment_as_condition(&self, mut cond: NodeId, found: &mut Vec<Error>) {
        if let Kind::Binary(_, tested, _) = self.ast[cond].kind
            && self.is_implied(&self.ast[cond])
        {
            cond = tested;
        }
        if matches!(self.ast[cond].kind, Kind::Assign(..)) && !self.is_parenthesized[cond.index()] {
            let message = "this condition assigns; write '==' to compare, \
                or put the assignment in parentheses of its own if you mean it";
            found.push(warning("parentheses", self.ast[cond].pos, message.into()));
        }
    }

    /// `0 < n < 2`, and `a == b == c`. But `a < b == c` asks whether two truths agree.
    fn chained_comparison(&self, node: &Node, cond: Cond, lhs: NodeId, found: &mut Vec<Error>) {
        let first = self.ast.before_cast(lhs);
        let Kind::Binary(BinOp::Compare(first_cond), ..) = self.ast[first].kind else { return };
        let is_equality = |cond| matches!(cond, Cond::Eq | Cond::Ne);
        if is_equality(cond) == is_equality(first_cond)
            && !self.is_implied(&self.ast[first])
            && !self.is_parenthesized[first.index()]
        {
            let message = "this compares the 0 or 1 that the comparison before it gives; \
                join two comparisons with '&&', as in 'a < b && b < c'";
            found.push(warning("parentheses", node.pos, message.into()));
        }
    }

    /// `s == "yes"`
    fn compared_string(&self, node: &Node, lhs: NodeId, rhs: NodeId, found: &mut Vec<Error>) {
        let is_slip =
            |one, other| self.ast.string(one).is_some() && self.ast.known(other).is_none();
        if is_slip(lhs, rhs) || is_slip(rhs, lhs) {
            let message = "this compares where two strings are, not what they say; \
                use 'strcmp' from <string.h>, which gives 0 if they are equal";
            found.push(warning("address", node.pos, message.into()));
        }
    }

    /// `if (x);` and `else;`. A semicolon on a line of its own is meant, and so is one after a
    /// macro that came to nothing. Only the text shows either.
    fn empty_body(&self, node: &Node, then: NodeId, otherwise: NodeId, found: &mut Vec<Error>) {
        // Where there is no `else`, the parser puts an empty block at the `if`.
        let has_else = self.ast[otherwise].pos != node.pos;
        let body = &self.ast[if has_else { otherwise } else { then }];
        if !matches!(body.kind, Kind::Block(list) if self.ast.list(list).is_empty()) {
            return;
        }
        let Some([before @ .., b';']) = self.text(node.pos, body.pos) else { return };
        let blanks = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let before = &before[..before.len() - blanks];
        let is_slip = if has_else { before.ends_with(b"else") } else { ends_at_its_close(before) };
        if is_slip {
            let word = if has_else { "else" } else { "if" };
            let message = format!(
                "this ';' is the whole body of the '{word}', so what follows always runs; \
                remove it, or write '{{}}' if you mean it"
            );
            found.push(warning("empty-body", body.pos, message));
        }
    }

    /// `for (...);` on a line of its own. That is often meant, but not if a body seems to follow.
    fn empty_loop(&self, node: &Node, body: &Node, found: &mut Vec<Error>) {
        if !matches!(body.kind, Kind::Block(list) if self.ast.list(list).is_empty()) {
            return;
        }
        let Some(written @ [header @ .., b';']) = self.text(node.pos, body.pos) else { return };
        if written.contains(&b'\n') || !ends_at_its_close(header.trim_ascii_end()) {
            return;
        }
        let file = &self.unit.sources.files[self.unit.sources.file_at(node.pos)];
        let (before, rest) = file.text.split_at((node.pos.0 - file.start) as usize);
        let indent = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        if indent.trim_ascii().is_empty() && looks_like_a_body(&rest[written.len()..], indent) {
            let message = "this ';' is the whole body of the loop, so what follows runs just once, \
            after it; remove the ';'";
            found.push(warning("misleading-indentation", body.pos, message.into()));
        }
    }

    /// The source from `first` to `last` inclusive, if they are in one file and in no macro.
    pub fn text(&self, first: Pos, last: Pos) -> Option<&[u8]> {
        let Unit { sources, origins, .. } = self.unit;
        let file = &sources.files[sources.file_at(origins.site(first))];
        let start = first.0.checked_sub(file.start)?;
        let end = last.0.checked_sub(file.start)?;
        file.text.get(start as usize..=end as usize)
    }
}

/// Whether `text`, which follows a loop that has this indent, starts with a brace or with a
/// statement that is indented further.
fn looks_like_a_body(text: &[u8], indent: &[u8]) -> bool {
    let next = text.trim_ascii_start();
    let blanks = &text[..text.len() - next.len()];
    let Some(line_end) = blanks.iter().rposition(|&byte| byte == b'\n') else {
        return next.starts_with(b"{");
    };
    let Some(further) = blanks[line_end + 1..].strip_prefix(indent) else { return false };
    match next.first() {
        Some(b'{') => true,
        Some(b'*' | b'a'..=b'z') => !further.is_empty() && !next.starts_with(b"else"),
        _ => false,
    }
}

/// Whether the first parenthesis in `text` is closed by its last byte.
pub fn ends_at_its_close(text: &[u8]) -> bool {
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return at + 1 == text.len(),
            b')' => depth -= 1,
            _ => {}
        }
    }
    false
}

impl Ast {
    /// The bytes of the string literal that `node` points to, with their final zero.
    pub(super) fn string(&self, node: NodeId) -> Option<&[u8]> {
        let Kind::Address(array) = self[self.before_cast(node)].kind else { return None };
        let Kind::Global(id) = self[array].kind else { return None };
        let is_text = self[id].is_literal
            && self.types.element(self[id].ty) == Some(Type::CHAR)
            && self.types.pointee(self.ty(node))?.plain() == Type::CHAR;
        is_text.then_some(&self[id].data.bytes)
    }

    /// What `node` converts, or else `node` itself.
    pub(super) fn before_cast(&self, node: NodeId) -> NodeId {
        if let Kind::Cast(operand) = self[node].kind { operand } else { node }
    }
}
