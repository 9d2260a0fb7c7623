//! `-g`: what a debugger needs to show source lines and to walk the call stack.
//!
//!     .loc 1 7                    the code that follows is line 7 of file 1
//!       push rbp
//!     .cfi_def_cfa_offset 16      the caller's frame now starts 16 bytes above rsp
//!
//! The assembler turns these directives into DWARF tables. Variables are not described.

use super::pipeline::Unit;
use crate::{asm::Asm, ast::Ast, source::Pos};
use std::collections::HashMap;

/// The number of each source file that code comes from.
pub struct Files<'a> {
    unit: &'a Unit,
    numbers: HashMap<&'a str, i64>,
}

impl<'a> Files<'a> {
    pub fn declare(unit: &'a Unit, ast: &Ast, asm: &mut Asm) -> Files<'a> {
        let mut numbers = HashMap::new();
        let ends =
            ast.definitions.iter().rev().flat_map(|definition| {
                [definition.end, ast.globals[definition.global.index()].pos]
            });
        for pos in ends.chain(ast.nodes.iter().map(|node| node.pos)) {
            let (file, next) =
                (unit.sources.locate(unit.origins.site(pos)).file, numbers.len() as i64 + 1);
            numbers.entry(file).or_insert_with(|| {
                asm.text(".file ").number(next).text(" ").quoted(file.as_bytes()).text("\n");
                next
            });
        }
        Files { unit, numbers }
    }

    /// Says where the code that follows comes from, unless that is the line `last` again.
    pub fn mark(&self, pos: Pos, last: &mut (i64, usize), asm: &mut Asm) {
        let place = self.unit.sources.locate(self.unit.origins.site(pos));
        let Some(&file) = self.numbers.get(place.file) else { return };
        if std::mem::replace(last, (file, place.line)) != (file, place.line) {
            asm.text(".loc ").number(file).text(" ").number(place.line as i64).text("\n");
        }
    }
}

/// Adds to one function's assembly how to find the caller's frame and registers at each point.
pub fn describe_frame(text: &[u8]) -> Vec<u8> {
    let (mut out, mut pushed, mut is_leaving) = (Vec::new(), 8, false);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b".size ") {
            out.extend(b".cfi_endproc\n");
        }
        out.extend(line);
        let after = match line.trim_ascii() {
            _ if line.starts_with(b".type ") => ".cfi_startproc\n".into(),
            b"push rbp" => {
                pushed += 8;
                ".cfi_def_cfa_offset 16\n.cfi_offset rbp, -16\n".into()
            }
            b"mov rbp, rsp" => ".cfi_def_cfa_register rbp\n".into(),
            text if let Some(register) = text.strip_prefix(b"push ") => {
                pushed += 8;
                format!(".cfi_offset {}, -{pushed}\n", register.escape_ascii())
            }
            // More of the function may follow a `ret`, and there the frame is still in place.
            b"leave" => {
                is_leaving = true;
                ".cfi_remember_state\n.cfi_def_cfa rsp, 8\n".into()
            }
            b"ret" if std::mem::take(&mut is_leaving) => ".cfi_restore_state\n".into(),
            _ => String::new(),
        };
        out.extend(after.bytes());
    }
    out
}
