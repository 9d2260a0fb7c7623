//! Warns of code that is legal and almost surely wrong. In doubt, it says nothing.
//!
//!     int sign(int x) { if (x < 0) return -1; }        'sign' can reach its end

use super::paths::{Paths, SURELY_REACHED};
use super::policy::Policy;
use super::slips::Slips;
use crate::arith::BinOp;
use crate::ast::{Ast, Definition, Kind, Node};
use crate::gen_ir::gen_ir;
use crate::globals::Global;
use crate::ir::{Function, Inst, Op, Reg};
use crate::source::{Error, Pos};
use crate::toolbox::front::unit::Unit;
use crate::types::Type;
use std::sync::Mutex;

/// Is shown each function, by any thread and in any order, and then gives the warnings.
pub struct Inspector<'a> {
    unit: &'a Unit,
    ast: &'a Ast,
    slips: Slips<'a>,
    /// Those of `asked`'s warnings that the options ask for.
    asked: Vec<&'static str>,
    /// Only of the functions that have something suspect.
    found: Mutex<Vec<(&'a Definition, Findings)>>,
}

/// What the paths through one function come upon.
#[derive(Default)]
struct Findings {
    warnings: Vec<Error>,
    unassigned: Vec<(Reg, Pos)>,
    divisions: Vec<Pos>,
    returns: bool,
    falls_off: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(unit: &'a Unit, ast: &'a Ast, policy: &Policy) -> Inspector<'a> {
        Inspector {
            unit,
            ast,
            slips: Slips::new(unit, ast),
            asked: policy.asked(),
            found: Mutex::default(),
        }
    }

    /// Requires the IR as `gen_ir` made it, so that `-O` changes no warning.
    pub fn inspect(&self, definition: &'a Definition, f: &Function) {
        let mut found = self.follow(definition, f, &[]).unwrap_or_default();
        self.slips.find(definition, &mut found.warnings);
        if !self.asked.is_empty() {
            let mut more = Vec::new();
            self.slips.find_asked(definition, &mut more);
            more.sort_by_key(|it| it.pos);
            found.warnings.extend(more.into_iter().filter(|it| self.asked.contains(&it.warning)));
        }
        found.unassigned.sort_by_key(|&(reg, _)| reg.0);
        found.unassigned.dedup_by_key(|&mut (reg, _)| reg);
        for &(reg, pos) in &found.unassigned {
            let name = self.unit.names.text(f.regs[reg.index()].name);
            let message = format!("'{name}' is read before it is given a value");
            found.warnings.push(warning("uninitialized", pos, message));
        }
        for pos in self.by_zero(definition, &mut found.divisions) {
            found.warnings.push(warning("div-by-zero", pos, "division by zero".into()));
        }
        let needs_result =
            self.ast.result_of(f.global) != Type::VOID && self.ast[f.global].symbol != "main";
        found.falls_off &= needs_result;
        if (found.falls_off || !found.warnings.is_empty())
            && let Ok(mut all) = self.found.lock()
        {
            all.push((definition, found));
        }
    }

    /// The warnings, in the order of the functions.
    pub fn finish(mut self) -> Vec<Error> {
        let mut all = std::mem::take(&mut self.found).into_inner().unwrap_or_default();
        all.sort_by_key(|(definition, _)| definition.body.0);
        let mut doubts = None;
        let mut warnings = Vec::new();
        for (definition, found) in all {
            warnings.extend(found.warnings);
            if found.falls_off
                && self.surely_falls_off(definition, doubts.get_or_insert_with(|| self.doubts()))
            {
                let name = &self.ast[definition.global].symbol;
                let ty = self.ast.types.spell(self.ast.result_of(definition.global));
                let message =
                    format!("'{name}' can reach its end without returning a value of type '{ty}'");
                warnings.push(warning("return-type", definition.end, message));
            }
        }
        warnings
    }

    fn doubts(&self) -> Doubts {
        let is_doubted = |global: &Global| {
            self.ast
                .types
                .signature(global.ty)
                .is_some_and(|signature| signature.result == Type::VOID)
                && !self.unit.origins.is_system(&self.unit.sources, global.pos)
        };
        Doubts { doubted: self.ast.globals.iter().map(is_doubted).collect(), seen: 0 }
    }

    /// Looks again, now with doubts about the functions that it calls. This is seldom needed, so
    /// it makes the IR anew.
    fn surely_falls_off(&self, definition: &Definition, doubts: &mut Doubts) -> bool {
        while self.ast.definitions[doubts.seen].global != definition.global {
            let earlier = &self.ast.definitions[doubts.seen];
            let index = earlier.global.index();
            if doubts.doubted[index] {
                let found = self.follow(earlier, &gen_ir(self.ast, earlier), &doubts.doubted);
                doubts.doubted[index] = found.is_none_or(|found| !found.returns);
            }
            doubts.seen += 1;
        }
        let found = self.follow(definition, &gen_ir(self.ast, definition), &doubts.doubted);
        found.is_some_and(|found| found.falls_off)
    }

    fn follow(&self, definition: &Definition, f: &Function, doubted: &[bool]) -> Option<Findings> {
        Paths::new(self.ast, f, doubted).gather(|paths, found: &mut Findings, at, facts| {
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
    fn by_zero(&self, definition: &Definition, reached: &mut [Pos]) -> Vec<Pos> {
        if reached.is_empty() {
            return Vec::new();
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

/// Many programs say only to gcc that a function never returns. So a `void` function is doubted
/// until its body has been seen.
struct Doubts {
    /// For each global.
    doubted: Vec<bool>,
    /// How many of the definitions have been seen.
    seen: usize,
}

pub(super) fn warning(name: &'static str, pos: Pos, message: String) -> Error {
    Error { warning: name, ..*Error::new(pos, message) }
}

fn divides(op: BinOp) -> bool {
    matches!(op, BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem)
}
