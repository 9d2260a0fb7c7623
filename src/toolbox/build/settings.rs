//! What the command line says about how to compile.

use crate::alloc_regs::WHOLE_POOL;
use crate::toolbox::front::linkage;
use crate::toolbox::opt::{self, Pass};
use crate::toolbox::report::policy::Policy;
use crate::toolbox::x86::allocators::{Allocator, Method};
use crate::toolbox::x86::{canary, debug, landings, unwind};

#[derive(Default)]
pub struct Settings {
    /// Whether `-std=` asks for ISO C, and not for GNU C.
    pub is_strict: bool,
    pub warnings: Policy,
    pub linkage: linkage::Settings,
    /// Whether the code must be fit for a shared library.
    pub pic: bool,
    pub optimize: bool,
    /// Each `-fNAME` and `-fno-NAME` that names a pass.
    pub pass_switches: Vec<(&'static str, bool)>,
    /// From `--regs`.
    pub register_limit: Option<usize>,
    /// From `--allocator`.
    pub method: Option<Method>,
    pub debug: debug::Settings,
    pub unwind: unwind::Settings,
    pub protect: canary::Protect,
    pub has_probes: bool,
    pub checks: landings::Checks,
    pub verbose_asm: bool,
}

impl Settings {
    pub fn allocator(&self) -> Allocator {
        let registers = self.register_limit.unwrap_or(WHOLE_POOL);
        Allocator { method: self.method.unwrap_or_default(), registers }
    }

    /// Whether `fold` is on. It is the one pass that the stack machine has too.
    pub fn folds(&self) -> bool {
        self.passes().iter().any(|pass| pass.name == "fold")
    }

    pub fn passes(&self) -> Vec<&'static Pass> {
        opt::chosen(self.optimize, &self.pass_switches)
    }
}
