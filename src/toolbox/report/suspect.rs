//! Warns of code that is legal and almost surely wrong. In doubt, it says nothing.
//!
//!     int sign(int x) { if (x < 0) return -1; }        'sign' can reach its end

use super::paths::{Paths, SURELY_REACHED};
use crate::arith::BinOp;
use crate::ast::{Ast, Definition, Kind, Node};
use crate::globals::Global;
use crate::ir::{Function, Inst, Op, Reg};
use crate::names::Names;
use crate::source::{Error, Pos};
use crate::toolbox::front::unit::Unit;
use crate::types::Type;

pub struct Inspector<'a> {
    pub warnings: Vec<Error>,
    names: &'a Names,
    ast: &'a Ast,
    /// For each global, whether it may be a function that never returns and does not say so.
    /// Many programs say so only to gcc, and so a `void` function is doubted until its body is seen.
    doubted: Vec<bool>,
}

/// What the paths through one function come upon.
#[derive(Default)]
struct Findings {
    unassigned: Vec<(Reg, Pos)>,
    divisions: Vec<Pos>,
    returns: bool,
    falls_off: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(unit: &'a Unit, ast: &'a Ast) -> Inspector<'a> {
        let is_doubted = |global: &Global| {
            ast.types.signature(global.ty).is_some_and(|signature| signature.result == Type::VOID)
                && !unit.origins.is_system(&unit.sources, global.pos)
        };
        let doubted = ast.globals.iter().map(is_doubted).collect();
        Inspector { warnings: Vec::new(), names: &unit.names, ast, doubted }
    }

    /// Requires the IR as `gen_ir` made it, so that `-O` changes no warning.
    pub fn inspect(&mut self, definition: &Definition, f: &Function) {
        let Some(mut found) = self.follow(definition, f) else { return };
        if found.returns {
            self.doubted[f.global.index()] = false;
        }
        let by_zero = self.by_zero(definition, found.divisions);
        let mut warn = |name: &'static str, pos, message: String| {
            self.warnings.push(Error { warning: name, ..*Error::new(pos, message) });
        };
        found.unassigned.sort_by_key(|&(reg, _)| reg.0);
        found.unassigned.dedup_by_key(|&mut (reg, _)| reg);
        for (reg, pos) in found.unassigned {
            let name = self.names.text(f.regs[reg.index()].name);
            warn("uninitialized", pos, format!("'{name}' is read before it is given a value"));
        }
        for pos in by_zero {
            warn("div-by-zero", pos, "division by zero".into());
        }
        let name = &self.ast.globals[f.global.index()].symbol;
        let result = self.ast.result_of(f.global);
        if found.falls_off && result != Type::VOID && name != "main" {
            let ty = self.ast.types.spell(result);
            let message =
                format!("'{name}' can reach its end without returning a value of type '{ty}'");
            warn("return-type", definition.end, message);
        }
    }

    fn follow(&self, definition: &Definition, f: &Function) -> Option<Findings> {
        Paths::new(self.ast, f, &self.doubted).gather(|paths, found: &mut Findings, at, facts| {
            let Inst { op, pos, .. } = f.insts[at];
            if let Some(reg) = paths.unassigned(op, facts) {
                found.unassigned.push((reg, pos));
            }
            match op {
                Op::Binary { op, .. } if divides(op) => found.divisions.push(pos),
                Op::Return(_) if facts & SURELY_REACHED != 0 => {
                    found.returns = true;
                    if pos == definition.end {
                        found.falls_off = true;
                    }
                }
                _ => {}
            }
        })
    }

    /// Those of the divisions that are reached whose divisor is the integer constant 0.
    fn by_zero(&self, definition: &Definition, mut reached: Vec<Pos>) -> Vec<Pos> {
        if reached.is_empty() {
            return reached;
        }
        reached.sort();
        let is_by_zero = |node: &&Node| {
            matches!(node.kind, Kind::Binary(op, _, divisor)
                if divides(op) && node.ty.is_integer() && self.ast.known(divisor) == Some(0))
        };
        let nodes = &self.ast.nodes[definition.first_node.0 as usize..definition.body.0 as usize];
        let places = nodes.iter().filter(is_by_zero).map(|node| node.pos);
        places.filter(|pos| reached.binary_search(pos).is_ok()).collect()
    }
}

fn divides(op: BinOp) -> bool {
    matches!(op, BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem)
}
