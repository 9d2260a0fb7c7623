//! Puts a fault into the words of C. Memory knows only bytes, but the tree has the types.
//!
//!     read of 4 bytes at offset 20 of 'a'        read at index 5 of 5 in 'a'

use super::machine::Machine;
use crate::ast::Kind;
use crate::toolbox::machines::process::library::bounds::{INDEX_HELP, accessed, member_name};
use crate::toolbox::machines::process::stop::{Finding, Outside};

impl Machine<'_> {
    pub fn reword(&self, mut finding: Finding) -> Finding {
        if let Some(message) = finding.outside.as_ref().and_then(|it| self.in_elements(it)) {
            finding.message = message;
            finding = finding.help(INDEX_HELP);
        }
        finding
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
        let (index, count) = (offset.div_euclid(element), size / element);
        let is_array = matches!(program.ast[node].kind, Kind::Deref(_)) && size % element == 0;
        (is_array && !(0..count).contains(&index))
            .then(|| format!("out-of-bounds {verb}{member} at index {index} of {count} in {name}"))
    }
}
