//! Puts a fault into the words of C. Memory knows only bytes, but the tree has the types.
//!
//!     read of 4 bytes at offset 20 of 'a'        read at index 5 of 5 in 'a'

use super::machine::{Frame, Machine};
use super::tidy::slot_register;
use crate::ast::{Ast, Kind, Local, LocalId};
use crate::names::EMPTY;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::process::library::answer;
use crate::toolbox::machines::process::library::bounds::{INDEX_HELP, accessed, member_name};
use crate::toolbox::machines::process::misuse;
use crate::toolbox::machines::process::stop::CALLS_SHOWN;
use crate::toolbox::machines::process::stop::{Finding, Outside};
use crate::toolbox::machines::process::value::Value;
use crate::types::Type;

impl Machine<'_> {
    pub fn reword(&self, mut finding: Finding) -> Finding {
        if let Some(message) = finding.outside.as_ref().and_then(|it| self.in_elements(it)) {
            finding.message = message;
            finding = finding.help(INDEX_HELP);
        }
        let count = self.frames.len();
        for depth in (0..count)
            .filter(|depth| !(CALLS_SHOWN + 1..count.saturating_sub(CALLS_SHOWN)).contains(depth))
        {
            let values = self.parameters(&self.frames[count - 1 - depth]);
            if !values.is_empty() {
                finding.arguments.insert(depth, format!(", with {}", values.join(", ")));
            }
        }
        finding
    }

    /// What each parameter that is a number or a pointer holds now, as a debugger would show it.
    fn parameters(&self, frame: &Frame) -> Vec<String> {
        let Program { ast, unit, .. } = &self.process.programs[frame.code.file as usize];
        let f = frame.code.function;
        let Some(definition) = ast.definitions.iter().find(|it| it.global == f.global) else {
            return Vec::new();
        };
        let show = |param: &LocalId| {
            let local @ &Local { name, ty, .. } = &definition.locals[param.index()];
            if name == EMPTY || !ast.types.is_scalar(ty) {
                return None;
            }
            let held = |register: usize| self.registers.get(frame.base + register);
            let value = match f
                .regs
                .iter()
                .position(|reg| reg.name == name)
                .filter(|_| !local.needs_memory)
            {
                Some(register) => held(frame.code.numbers[register]?.index()),
                None => {
                    let slot = f.slots.iter().position(|slot| slot.name == name)?;
                    self.process
                        .memory
                        .fetch(held(slot_register(slot).index()).bits as i64, ty.width())
                        .ok()?
                }
            };
            Some(format!(
                "{} = {}",
                unit.names.text(name),
                self.spell(value.within(ty.width()), ty, ast)
            ))
        };
        definition.params.iter().filter_map(show).collect()
    }

    fn spell(&self, value: Value, ty: Type, ast: &Ast) -> String {
        let address = value.bits as i64;
        match self.process.memory.object_near(address).filter(|it| it.was_at(address)) {
            _ if value.unset != 0 => "?".into(),
            _ if ast.types.pointee(ty).is_none() => answer::spell(value.bits, ty.plain()),
            _ if address == 0 => "NULL".into(),
            Some(object) if address == object.start => {
                format!("a pointer to {}", misuse::name(object))
            }
            Some(object) => format!("a pointer into {}", misuse::name(object)),
            None => format!("{address:#x}"),
        }
    }

    /// If the object is a whole number of the elements that the program is indexing.
    fn in_elements(&self, Outside { verb, name, offset, size }: &Outside) -> Option<String> {
        let site = self.here();
        let program = &self.process.programs[site.file as usize];
        let mut node = accessed(program, site.pos)?;
        let member = member_name(program, node).map_or(String::new(), |name| format!(" of {name}"));
        while let Kind::Member(whole, _) = program.ast[node].kind {
            node = whole;
        }
        // An index into a member or a row does not count from the start of the object.
        if let Kind::Deref(sum) = program.ast[node].kind
            && let Kind::Binary(_, base, _) = program.ast[sum].kind
            && let Kind::Address(array) = program.ast[base].kind
            && matches!(program.ast[array].kind, Kind::Member(..) | Kind::Deref(_))
        {
            return None;
        }
        let element = program.ast.types.size(program.ast[node].ty).filter(|&size| size > 0)? as i64;
        let index = offset.div_euclid(element);
        let count = size / element;
        let is_array = matches!(program.ast[node].kind, Kind::Deref(_)) && size % element == 0;
        (is_array && !(0..count).contains(&index))
            .then(|| format!("out-of-bounds {verb}{member} at index {index} of {count} in {name}"))
    }
}
