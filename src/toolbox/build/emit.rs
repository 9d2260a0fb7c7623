//! The last two stages for one function, with what the toolbox adds around them.

use super::listing;
use crate::alloc_regs::{Allocation, alloc_regs};
use crate::asm::{Asm, Section};
use crate::ast::GlobalId;
use crate::frame::Frame;
use crate::gen_x86::X86;
use crate::ir::{Function, Op};
use crate::machine::{Code, Item};
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::audit::audit;
use crate::toolbox::opt::Pass;
use crate::toolbox::x86::{canary, debug, peephole, unwind};

pub struct Emitter<'a> {
    pub passes: &'a [&'a Pass],
    pub registers: usize,
    /// Present with `-g`.
    pub files: Option<debug::Files<'a>>,
    pub has_unwind_tables: bool,
    pub protect: canary::Protect,
    /// What a function with a canary calls if that has changed.
    pub alarm: Option<GlobalId>,
    pub has_probes: bool,
    pub checks: crate::toolbox::x86::landings::Checks,
    /// The source, with `-fverbose-asm`.
    pub quoted: Option<&'a Unit>,
}

impl Emitter<'_> {
    pub fn emit(&self, f: &mut Function, asm: &mut Asm) {
        let alarm = self.alarm.filter(|_| self.protect.covers(f));
        if alarm.is_some() {
            canary::add_slot(f);
        }
        let allocation = alloc_regs(f, self.registers);
        debug_assert_eq!(audit(f, &allocation.homes), Ok(()));
        let mut code = lower(f, &allocation, self.passes, alarm);
        if self.checks.has_branches() {
            crate::toolbox::x86::landings::add_landings(&mut code, f.calls_setjmp);
        }
        if self.has_probes {
            crate::toolbox::x86::probes::add_probes(&mut code);
        }
        self.print(f, &code, asm);
    }

    fn print(&self, f: &Function, code: &Code, asm: &mut Asm) {
        let mut last_comment = String::new();
        let mut last_line = (0, 0);
        if let Some(files) = &self.files {
            asm.section(Section::Code, f.global);
            files.mark(asm.globals[f.global.index()].pos, &mut last_line, asm);
        }
        asm.start_function(f.global);
        if self.has_unwind_tables {
            asm.text(".cfi_startproc\n");
        }
        asm.entry(f.global);
        for line in &code.lines {
            if let (Item::Instruction(_), Some(origin)) = (line.item, line.origin) {
                let pos = f.insts[origin as usize].pos;
                if let Some(files) = &self.files {
                    files.mark(pos, &mut last_line, asm);
                }
                if let Some(unit) = self.quoted {
                    listing::quote(unit, pos, &mut last_comment, asm);
                }
            }
            match line.item {
                Item::Frame(event) if self.has_unwind_tables => unwind::print(event, asm),
                _ => asm.item(code, &line.item),
            }
        }
        if self.has_unwind_tables {
            asm.text(".cfi_endproc\n");
        }
        asm.ending(f.global);
    }
}

/// `gen_x86`, with the passes that take part in it. With an `alarm`, the function has a canary.
pub fn lower(
    f: &Function,
    allocation: &Allocation,
    passes: &[&Pass],
    alarm: Option<GlobalId>,
) -> Code {
    let fuses = passes.iter().any(|pass| pass.fuses());
    let window = crate::toolbox::x86::fuse::Window { f, allocation };
    let frame = Frame::new(f, allocation);
    let mut x86 = X86::new(f, &frame);
    x86.prologue();
    if alarm.is_some() {
        canary::set(&mut x86);
    }
    let mut next = 0;
    while let Some(inst) = f.insts.get(next) {
        let at = next;
        next += 1;
        if matches!(inst.op, Op::Nop) {
            continue;
        }
        x86.begin(at);
        if let (Op::Return(_), Some(alarm)) = (inst.op, alarm) {
            canary::check(&mut x86, alarm);
        }
        if fuses && let Some(last) = window.fuse(&mut x86, at) {
            next = last + 1;
        } else {
            crate::toolbox::x86::extra::print(&mut x86, f, inst);
        }
    }
    for pass in passes {
        if pass.is_peephole() {
            peephole::tidy(&mut x86.code);
        }
    }
    x86.code
}
