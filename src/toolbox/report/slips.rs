//! Warns of slips that show in the tree itself: code that is legal, and says something else than
//! its author meant.
//!
//!     if (x = 5)        assigns, and does not compare
//!
//! A function's nodes lie side by side, so one loop sees them all, and nothing walks the tree.

use super::suspect::warning;
use crate::arith::{BinOp, Cond};
use crate::ast::{Ast, Definition, Kind, Node, NodeId};
use crate::source::Error;

pub struct Slips<'a> {
    ast: &'a Ast,
    /// For each node. Parentheses are how a programmer says "I mean it".
    is_parenthesized: Vec<bool>,
}

impl<'a> Slips<'a> {
    pub fn new(ast: &'a Ast) -> Slips<'a> {
        let mut is_parenthesized = vec![false; ast.nodes.len()];
        for node in &ast.parenthesized {
            is_parenthesized[node.index()] = true;
        }
        Slips { ast, is_parenthesized }
    }

    pub fn find(&self, definition: &Definition, found: &mut Vec<Error>) {
        for node in &self.ast.nodes[definition.first_node.index()..definition.body.index()] {
            match node.kind {
                Kind::If(cond, ..) | Kind::Loop { cond, .. } | Kind::DoWhile { cond, .. } => {
                    self.assignment_as_condition(cond, found);
                }
                Kind::Binary(BinOp::Compare(cond), lhs, _) if !self.is_implied(node) => {
                    self.chained_comparison(node, cond, lhs, found);
                }
                _ => {}
            }
        }
    }

    /// `!x`, and a float as a condition, are comparisons with zero that nobody wrote. They have
    /// no operator whose place they could take.
    fn is_implied(&self, node: &Node) -> bool {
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
}

impl Ast {
    /// What `node` converts, or else `node` itself.
    pub(super) fn before_cast(&self, node: NodeId) -> NodeId {
        if let Kind::Cast(operand) = self[node].kind { operand } else { node }
    }
}
