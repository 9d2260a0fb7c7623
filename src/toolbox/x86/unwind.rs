//! Unwind tables: how to get from any instruction to the caller's frame and registers.
//!
//!       push rbp
//!     .cfi_def_cfa_offset 16      the caller's frame now starts 16 bytes above rsp
//!
//! A debugger reads them, and so does the running program: for `backtrace`, for `pthread_exit`,
//! and for a C++ exception that passes through C.

use super::frames::Reader;
use crate::arith::Width;
use crate::asm::Asm;
use crate::machine::FrameEvent;

/// What the command line says about the tables.
#[derive(Default)]
pub struct Settings {
    /// `-fasynchronous-unwind-tables` or its opposite, if either was given.
    pub asynchronous: Option<bool>,
    /// `-funwind-tables` and `-fexceptions`. As in gcc, each is a reason of its own to have them.
    pub plain: bool,
    pub exceptions: bool,
}

impl Settings {
    /// Who gets tables. A listing is for people, and has them on request or with `-g`.
    pub fn reader(&self, is_listing: bool, has_debug_info: bool) -> Option<Reader> {
        let by_default = !is_listing || has_debug_info;
        if self.plain || self.exceptions || self.asynchronous.unwrap_or(by_default) {
            Some(Reader::Program)
        } else if has_debug_info {
            Some(Reader::Debugger)
        } else {
            None
        }
    }
}

/// Tells the assembler what has happened to the frame.
pub fn print(event: FrameEvent, asm: &mut Asm) {
    match event {
        FrameEvent::Opened => asm.text(".cfi_def_cfa_offset 16\n.cfi_offset rbp, -16\n"),
        FrameEvent::Anchored => asm.text(".cfi_def_cfa_register rbp\n"),
        FrameEvent::Saved(register, depth) => {
            asm.text(".cfi_offset ").text(register.name(Width::I64));
            asm.text(", -").number(depth.into()).text("\n")
        }
        FrameEvent::Closed => asm.text(".cfi_remember_state\n.cfi_def_cfa rsp, 8\n"),
        FrameEvent::Resumed => asm.text(".cfi_restore_state\n"),
    };
}
