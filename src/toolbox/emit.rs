//! The last two stages for one function, with what the toolbox adds around them.

use super::{audit::audit, debug, opt, opt::Pass};
use crate::{alloc_regs::*, asm::Asm, gen_x86::gen_x86_by, ir::*};

pub struct Emitter<'a> {
    pub passes: &'a [&'a Pass],
    pub registers: usize,
    /// Present with `-g`.
    pub files: Option<debug::Files<'a>>,
}

impl Emitter<'_> {
    pub fn emit(&self, f: &mut Function, asm: &mut Asm) {
        let allocation = alloc_regs(f, self.registers);
        debug_assert_eq!(audit(f, &allocation.homes), Ok(()));
        let (start, mut line) = (asm.out.len(), (0, 0));
        if let Some(files) = &self.files {
            files.mark(asm.globals[f.global.index()].pos, &mut line, asm.text(".text\n"));
        }
        gen_x86_by(f, &allocation, asm, |x86, at| {
            let inst = &f.insts[at];
            if let Some(files) = &self.files
                && !matches!(inst.op, Op::Label(_) | Op::Undef(_))
            {
                x86.settle(inst);
                files.mark(inst.pos, &mut line, x86.asm);
            }
            x86.inst(inst);
        });
        opt::polish(&mut asm.out, start, self.passes);
        if self.files.is_some() {
            let text = asm.out.split_off(start);
            asm.out.extend(debug::describe_frame(&text));
        }
    }
}
