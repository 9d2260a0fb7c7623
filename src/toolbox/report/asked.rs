//! The warnings that have to be asked for, since much sound code would get them.
//!
//!     int spare;        a == 4;        if (a & 1 == 0)

use super::slips::Slips;
use super::suspect::warning;
use crate::arith::BinOp;
use crate::ast::{Definition, Kind, Node, NodeId};
use crate::names::{ATTRIBUTE, EMPTY, LBRACE, RBRACE, SEMICOLON};
use crate::source::{Error, Pos};
use crate::tokenize::Token;
use crate::types::Type;

/// In tokens. No attribute is looked for further from a name.
const LONGEST_DECLARATION: usize = 200;

impl Slips<'_> {
    pub fn find_asked(&self, definition: &Definition, found: &mut Vec<Error>) {
        let mut is_used = vec![false; definition.locals.len()];
        let mut declared = Vec::new();
        for node in &self.ast.nodes[definition.first_node.index()..=definition.body.index()] {
            match node.kind {
                Kind::Declare(local) => declared.push(local),
                Kind::Local(local) if let Some(it) = definition.locals.get(local.index()) => {
                    is_used[local.index()] |= it.pos != node.pos;
                }
                Kind::Block(items) => {
                    self.ast.list(items).iter().for_each(|&item| self.no_effect(item, found));
                }
                Kind::If(_, then, otherwise)
                    if node.ty == Type::VOID && self.is_word(node.pos, "if") =>
                {
                    self.no_effect(then, found);
                    self.no_effect(otherwise, found);
                    self.unguarded(node, then, found);
                }
                Kind::Binary(BinOp::And | BinOp::Or | BinOp::Xor, lhs, rhs) => {
                    self.bits_of_truth(node, [lhs, rhs], found);
                }
                Kind::Or(lhs, rhs) => self.constant_choice(lhs, rhs, found),
                Kind::Call(callee, args) => self.unsafe_format(callee, self.ast.list(args), found),
                _ => {}
            }
        }
        for local in declared.into_iter().filter(|local| !is_used[local.index()]) {
            let it = &definition.locals[local.index()];
            if it.name != EMPTY && self.is_written(it.pos) && !self.may_be_unused(it.pos) {
                let message = format!("'{}' is never used", self.unit.names.text(it.name));
                found.push(warning("unused-variable", it.pos, message));
            }
        }
    }

    /// Whether no macro has made the token. What a macro leaves over is not its user's slip.
    fn is_written(&self, pos: Pos) -> bool {
        self.unit.origins.expansion(pos).is_none()
    }

    fn is_word(&self, pos: Pos, word: &str) -> bool {
        self.text(pos, Pos(pos.0 + word.len() as u32 - 1)) == Some(word.as_bytes())
    }

    /// Whether the declaration of the name at `pos` has an attribute, such as `unused`.
    fn may_be_unused(&self, pos: Pos) -> bool {
        let tokens = &self.unit.tokens;
        let indices =
            self.token_at.get_or_init(|| tokens.iter().map(|it| it.pos).zip(0..).collect());
        let Some(&at) = indices.get(&pos) else { return true };
        let is_inside = |token: &&Token| !matches!(token.name, SEMICOLON | LBRACE | RBRACE);
        let before = tokens[..at].iter().rev().take(LONGEST_DECLARATION).take_while(is_inside);
        let after = tokens[at..].iter().take(LONGEST_DECLARATION).take_while(is_inside);
        before.chain(after).any(|token| token.in_standard_spelling().name == ATTRIBUTE)
    }

    /// `a == 4;` and `f;`. A statement within an expression may be the value of that.
    fn no_effect(&self, item: NodeId, found: &mut Vec<Error>) {
        let Node { kind, ty, pos } = self.ast[item];
        let is_idle = match kind {
            Kind::Binary(..) | Kind::Unary(..) | Kind::Number(_) | Kind::Address(_) => true,
            Kind::Local(_) | Kind::Global(_) | Kind::Deref(_) => {
                ty.qualifiers() & Type::WATCHED == 0
            }
            _ => false,
        };
        if is_idle && ty != Type::VOID && self.is_written(pos) && self.unit.text_from.is_none() {
            let message = match kind {
                Kind::Binary(BinOp::Compare(_), ..) => {
                    "this compares, and nothing uses the answer; write '=' to assign"
                }
                _ => "nothing uses this value",
            };
            found.push(warning("unused-value", pos, message.into()));
        }
    }

    /// Two lines are indented alike under an `if` that has no braces.
    fn unguarded(&self, node: &Node, then: NodeId, found: &mut Vec<Error>) {
        if matches!(self.ast[then].kind, Kind::Block(_) | Kind::If(..) | Kind::Loop { .. }) {
            return;
        }
        let file = &self.unit.sources.files[self.unit.sources.file_at(node.pos)];
        let column = self.unit.sources.locate(node.pos).column;
        let start = (node.pos.0 - file.start) as usize + 1 - column;
        let mut lines = file.text[start..].split(|&byte| byte == b'\n');
        let [Some(head), Some(body), Some(next)] = std::array::from_fn(|_| lines.next()) else {
            return;
        };
        let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
        let is_statement = matches!(next.trim_ascii_start(), [b'*' | b'a'..=b'z', ..])
            && !next.trim_ascii_start().starts_with(b"else");
        if super::slips::ends_at_its_close(head.trim_ascii_end())
            && indent(head) == column - 1
            && body.starts_with(&head[..column - 1])
            && indent(body) > indent(head)
            && body.trim_ascii_end().ends_with(b";")
            && next[..indent(next)] == body[..indent(body)]
            && is_statement
        {
            let pos = file.pos(start + head.len() + body.len() + 2 + indent(next));
            let message = "this is indented as if the 'if' above guarded it, but it always runs; put both lines in braces";
            found.push(warning("misleading-indentation", pos, message.into()));
        }
    }

    fn is_bare_comparison(&self, node: NodeId) -> bool {
        let node = self.ast.before_cast(node);
        matches!(self.ast[node].kind, Kind::Binary(BinOp::Compare(_), ..))
            && !self.is_implied(&self.ast[node])
            && !self.is_parenthesized[node.index()]
    }

    /// `a & 1 == 0`
    fn bits_of_truth(&self, node: &Node, operands: [NodeId; 2], found: &mut Vec<Error>) {
        let is_assignment = matches!(self.ast[self.ast.before_cast(operands[0])].kind, Kind::Old);
        if !is_assignment && operands.iter().any(|&operand| self.is_bare_comparison(operand)) {
            let message = "a comparison binds tighter than this, so 'a & b == c' is 'a & (b == c)'; add parentheses";
            found.push(warning("parentheses", node.pos, message.into()));
        }
    }

    /// `c == 'a' || 'e'`
    fn constant_choice(&self, lhs: NodeId, rhs: NodeId, found: &mut Vec<Error>) {
        let Node { kind: Kind::Number(..0 | 2..), pos, .. } = self.ast[rhs] else { return };
        if self.is_bare_comparison(lhs) && self.is_written(pos) {
            let message = "this is always true; repeat the comparison, as in 'c == 1 || c == 2'";
            found.push(warning("logical-op", pos, message.into()));
        }
    }

    fn unsafe_format(&self, callee: NodeId, args: &[NodeId], found: &mut Vec<Error>) {
        if let Some(call) = super::formats::Call::of(self.unit, self.ast, callee, args) {
            call.check_security(found);
        }
    }
}
