//! One input, taken as far as IR.

use super::tac::lab::Lab;
use crate::ast::{Ast, GlobalId};
use crate::ir::{Base, Callee, Function, Inst, Op};
use crate::toolbox::base::message::complaint;
use crate::toolbox::front::unit::Unit;
use std::collections::HashMap;

#[derive(Default)]
pub struct Program {
    pub unit: Unit,
    /// For three-address input, this holds only globals and types.
    pub ast: Ast,
    pub functions: Vec<Function>,
    /// The names that three-address input gave to each function's labels.
    pub labels: HashMap<GlobalId, Vec<String>>,
    /// Present if three-address input has code outside any function.
    pub lab: Option<Lab>,
}

impl Program {
    /// The lab, if `f` is its code.
    pub fn lab_of(&self, f: &Function) -> Option<&Lab> {
        self.lab.as_ref().filter(|lab| lab.global == f.global)
    }

    pub fn symbol(&self, id: GlobalId) -> &str {
        &self.ast.globals[id.index()].symbol
    }

    /// The function that is `wanted`, or else all but those that a header defines in vain.
    pub fn shown(&self, wanted: Option<&str>) -> Result<Vec<&Function>, String> {
        let is_own = |f: &&Function| {
            let (Unit { sources, origins, main_file, .. }, global) =
                (&self.unit, &self.ast.globals[f.global.index()]);
            !global.is_static || sources.file_at(origins.site(global.pos)) == *main_file
        };
        let reached = self.reached_from(self.functions.iter().filter(is_own));
        let all = self.functions.iter().filter(|f| reached[f.global.index()]);
        let Some(wanted) = wanted else { return Ok(all.collect()) };
        if let Some(f) = self.functions.iter().find(|f| self.symbol(f.global) == wanted) {
            return Ok(vec![f]);
        }
        if self.ast.definitions.iter().any(|each| self.symbol(each.global) == wanted) {
            return Err(complaint(format!(
                "'{wanted}' is gone, since every call to it was inlined; -fno-inline keeps it"
            )));
        }
        let known: Vec<&str> = all.map(|f| self.symbol(f.global)).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        Err(complaint(format!("there is no function '{wanted}'; the input defines {known}")))
    }

    /// For each global, whether it is one of `roots` or is mentioned by one, however indirectly.
    pub fn reached_from<'a>(&self, roots: impl Iterator<Item = &'a Function>) -> Vec<bool> {
        let mut code: Vec<&[Inst]> = vec![&[]; self.ast.globals.len()];
        self.functions.iter().for_each(|f| code[f.global.index()] = &f.insts);
        let mut reached = vec![false; code.len()];
        let mut work: Vec<GlobalId> = roots.map(|f| f.global).collect();
        while let Some(id) = work.pop() {
            if !std::mem::replace(&mut reached[id.index()], true) {
                work.extend(code[id.index()].iter().filter_map(|inst| global_in(inst.op)));
                work.extend(self.ast.globals[id.index()].data.pointers.values());
            }
        }
        reached
    }
}

fn global_in(op: Op) -> Option<GlobalId> {
    match op {
        Op::Call { callee: Callee::Direct(id), .. } => Some(id),
        Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } => match addr.base {
            Base::Global(id) | Base::Got(id) => Some(id),
            Base::Reg(_) | Base::Slot(_) => None,
        },
        _ => None,
    }
}
