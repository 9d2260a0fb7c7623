//! The one input of a subcommand, taken as far as IR.
//!
//!     let program = Program::load(options)?;
//!     for f in program.shown(options)? { ... }

use super::pipeline;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::driver;
use crate::toolbox::cli::options::Options;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::crowd;
use crate::toolbox::ir::tac::{bind::bind, lab::Lab, read::read};
use crate::toolbox::opt;
use crate::toolbox::report;
use crate::{ast::*, ir::*};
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
    /// Reads the input, and runs the passes that the options ask for.
    pub fn load(options: &Options) -> Result<Program, String> {
        let mut program = Program::unoptimized(options)?;
        program.optimize(&program.passes(options, options.optimize), None);
        Ok(program)
    }

    /// As `load`, and ready to run: a lab has its inputs, and prints its variables at the end.
    pub fn runnable(options: &Options) -> Result<Program, String> {
        let mut program = Program::load(options)?;
        bind(&mut program, options)?;
        for f in &mut program.functions {
            crowd::disperse(f);
        }
        Ok(program)
    }

    pub fn unoptimized(options: &Options) -> Result<Program, String> {
        if let Some((name, text)) = driver::load_three_address(options)? {
            let mut program = read(&name, &text)?;
            options.linkage.apply(&mut program.ast);
            crate::toolbox::x86::canary::declare_alarm(&mut program.ast, options.protect);
            return Ok(program);
        }
        let mut unit = driver::load_only_input(options)?;
        let ast = pipeline::parse(&mut unit, options);
        let warned = report::warnings(&mut unit, &options.warnings);
        let ast = ast.map_err(|error| report::error(&unit, &error))?;
        warned.map(|()| Program {
            functions: pipeline::lower(&ast),
            unit,
            ast,
            ..Program::default()
        })
    }

    /// The passes to run. A lab and the teaching machine get the others only by asking for them.
    pub fn passes(&self, options: &Options, by_default: bool) -> Vec<&'static opt::Pass> {
        let mut passes = opt::chosen(by_default, &options.pass_switches);
        if self.lab.is_some() || options.risc {
            passes.retain(|pass| {
                pass.is_plain() || options.pass_switches.contains(&(pass.name, true))
            });
        }
        passes
    }

    pub fn optimize(&mut self, passes: &[&opt::Pass], watcher: Option<opt::Watcher>) {
        match &self.lab {
            Some(lab) => lab.optimize(&mut self.functions, &self.ast, passes, watcher),
            None => opt::optimize(&mut self.functions, &self.ast, passes, watcher),
        }
    }

    /// The lab, if `f` is its code.
    pub fn lab_of(&self, f: &Function) -> Option<&Lab> {
        self.lab.as_ref().filter(|lab| lab.global == f.global)
    }
    pub fn symbol(&self, id: GlobalId) -> &str {
        &self.ast.globals[id.index()].symbol
    }

    /// The function that `--function` names, or else all but those that a header defines in vain.
    pub fn shown(&self, options: &Options) -> Result<Vec<&Function>, String> {
        let is_own = |f: &&Function| {
            let (Unit { sources, origins, main_file, .. }, global) =
                (&self.unit, &self.ast.globals[f.global.index()]);
            !global.is_static || sources.file_at(origins.site(global.pos)) == *main_file
        };
        let reached = self.reached_from(self.functions.iter().filter(is_own));
        let all = self.functions.iter().filter(|f| reached[f.global.index()]);
        let Some(wanted) = options.value("--function") else { return Ok(all.collect()) };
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
