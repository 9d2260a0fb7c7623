//! The last two stages for one function, with what the toolbox adds around them.

use super::listing;
use super::settings::Settings;
use crate::alloc_regs::Allocation;
use crate::asm::{Asm, Section};
use crate::ast::{Ast, GlobalId};
use crate::frame::Frame;
use crate::gen_x86::X86;
use crate::globals::Global;
use crate::ir::{Function, Op};
use crate::machine::{Code, Item};
use crate::primitives;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::audit::audit;
use crate::toolbox::opt::{MachinePass, Pass};
use crate::toolbox::x86::blob::{self, Blob};
use crate::toolbox::x86::debug::info;
use crate::toolbox::x86::debug::locals::{Layout, labels_of};
use crate::toolbox::x86::debug::scopes::Plans;
use crate::toolbox::x86::frames::Reader;
use crate::toolbox::x86::vectorise::Vectoriser;
use crate::toolbox::x86::{
    aside, canary, debug, dispatch, extra, fuse, handover, landings, peephole, probes, unwind,
};

pub struct Emitter<'a> {
    pub unit: &'a Unit,
    pub ast: &'a Ast,
    pub settings: &'a Settings,
    passes: Vec<&'static Pass>,
    /// Present with `-g`, if there is C code to describe.
    pub files: Option<debug::Files<'a>>,
    /// Present if the tree was prepared for a debugger to show variables.
    pub plans: Option<&'a Plans>,
    /// Present if there are to be unwind tables.
    pub frames_reader: Option<Reader>,
    /// What a function with a canary calls if that has changed.
    alarm: Option<GlobalId>,
}

impl<'a> Emitter<'a> {
    pub fn new(unit: &'a Unit, ast: &'a Ast, settings: &'a Settings, is_listing: bool) -> Self {
        let mut files = None;
        if settings.debug.is_wanted {
            let found = debug::Files::of(unit, ast, &settings.debug.prefixes);
            files = Some(found).filter(|files| !files.names.is_empty());
        }
        Emitter {
            unit,
            ast,
            settings,
            passes: settings.passes(),
            files,
            plans: None,
            frames_reader: settings.unwind.reader(is_listing, settings.debug.is_wanted),
            alarm: canary::alarm_in(ast),
        }
    }

    /// Prints the directives that must come before the first function.
    pub fn open(&self, asm: &mut Asm) {
        if let Some(files) = &self.files {
            files.declare(asm);
            // The assembler fills this section. It is named here so that others can mention it.
            asm.text(".section .debug_line,\"\",@progbits\n");
        }
        if self.frames_reader == Some(Reader::Debugger) {
            asm.text(".cfi_sections .debug_frame\n");
        }
    }

    /// The sections that come after these `functions`, in assembly as in an object.
    pub fn blobs(&self, functions: &[Layout]) -> Vec<Blob> {
        let mut blobs = Vec::new();
        if self.files.is_some() {
            let debug = &self.settings.debug;
            blobs.extend(info::sections(self.unit, self.ast, functions, debug, self.plans));
        }
        blobs.extend(self.settings.checks.note());
        blobs
    }

    pub fn emit(&self, f: &mut Function, asm: &mut Asm) -> Layout {
        let (code, layout) = self.machine_code(f);
        self.print(f, &code, asm);
        layout
    }

    /// `alloc_regs` and `gen_x86`, with the defences that the settings ask for.
    pub fn machine_code(&self, f: &mut Function) -> (Code, Layout) {
        let mut alarm = None;
        if self.alarm.is_some() && self.settings.protect.covers(f) {
            alarm = self.alarm;
            canary::add_slot(f, &self.ast.types);
        }
        let labels = if self.plans.is_some() { labels_of(f) } else { Vec::new() };
        let (allocation, _) = self.settings.allocator().allocate(f);
        debug_assert_eq!(audit(f, &allocation.homes), Ok(()));
        let mut code = lower(f, &allocation, &self.passes, alarm, &self.ast.globals);
        if self.settings.checks.has_branches() {
            landings::add_landings(&mut code, f.calls_setjmp);
        }
        if self.settings.has_probes {
            probes::add_probes(&mut code);
        }
        let Some(plans) = self.plans else { return (code, Layout::empty(f.global)) };
        // A canary has taken the first slot.
        let slots = &Frame::new(f, &allocation).slots[usize::from(alarm.is_some())..];
        let layout = Layout::new(&plans[&f.global], slots, &labels, &code);
        (code, layout)
    }

    fn print(&self, f: &Function, code: &Code, asm: &mut Asm) {
        let has_unwind_tables = self.frames_reader.is_some();
        let mut last_comment = String::new();
        let mut rows = debug::Rows::new(self.ast[f.global].pos);
        if let Some(files) = &self.files {
            asm.section(Section::Code, f.global);
            files.mark(asm.globals[f.global.index()].pos, &mut rows, asm);
        }
        asm.start_function(f.global);
        if has_unwind_tables {
            asm.text(".cfi_startproc\n");
        }
        asm.entry(f.global);
        if self.files.is_some() {
            blob::label_start(f.global, asm);
        }
        for line in &code.lines {
            if let Some(origin) = line.origin
                && matches!(line.item, Item::Instruction(_))
            {
                let pos = f.insts[origin as usize].pos;
                if let Some(files) = &self.files {
                    files.mark(pos, &mut rows, asm);
                }
                if self.settings.verbose_asm {
                    listing::quote(self.unit, pos, &mut last_comment, asm);
                }
            }
            match line.item {
                Item::Frame(event) if has_unwind_tables => unwind::print(event, asm),
                _ => asm.item(code, &line.item),
            }
        }
        if has_unwind_tables {
            asm.text(".cfi_endproc\n");
        }
        if self.files.is_some() {
            blob::label_end(f.global, asm);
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
    globals: &[Global],
) -> Code {
    let is_on = |wanted: MachinePass| passes.iter().any(|pass| pass.is(wanted));
    let fuses = is_on(MachinePass::Fuse);
    let window = fuse::Window { f, allocation };
    let vectorises = is_on(MachinePass::Vectorise);
    let vectoriser = Vectoriser::new(f, allocation);
    let mut frame = Frame::new(f, allocation);
    if alarm.is_some() {
        canary::shelter_values(&mut frame, f, allocation);
    }
    let mut tail_calls = Vec::new();
    if is_on(MachinePass::TailCall) && alarm.is_none() {
        tail_calls = handover::tail_calls(f, allocation, globals);
        frame.is_needed = !frame.is_empty || tail_calls.len() < allocation.calls.len();
    }
    let mut x86 = X86::new(f, &frame);
    x86.prologue();
    if alarm.is_some() {
        canary::set(&mut x86);
    }
    x86.body(|x86, at| {
        let inst = &f.insts[at];
        if let Some(alarm) = alarm
            && matches!(inst.op, Op::Return(_))
        {
            canary::check(x86, alarm);
        }
        if vectorises {
            vectoriser.precede(x86, at);
        }
        if fuses && let Some(last) = window.fuse(x86, at) {
            return last + 1;
        }
        if matches!(inst.op, Op::Call { .. }) && tail_calls.binary_search(&at).is_ok() {
            return handover::hand_over(x86, at);
        }
        extra::print(x86, f, inst);
        at + 1
    });
    aside::move_aside(&mut x86.code, f);
    if is_on(MachinePass::Peephole) {
        peephole::tidy(&mut x86.code);
    }
    if is_on(MachinePass::Dispatch) {
        dispatch::copy_dispatch(&mut x86.code);
    }
    primitives::expand(&mut x86.code, globals);
    x86.code
}
