//! Which IR instruction each line of assembly came from, and what each pass did to the lines.

use super::study::Study;
use crate::asm::Asm;
use crate::machine::Item;
use crate::toolbox::base::diff::{Edit, diff};
use crate::toolbox::build::emit;
use crate::toolbox::opt::{MachinePass, Pass};
use crate::toolbox::x86::encode::encode;

/// A function's assembly, and what lies behind each line.
#[derive(Default)]
pub struct Assembly {
    pub lines: Vec<String>,
    /// The IR instruction.
    pub owners: Vec<Option<usize>>,
    /// The machine code. It is empty for a line that is not an instruction.
    pub bytes: Vec<Vec<u8>>,
    /// Whether `fuse` has run. The first instruction of each fused run owns the lines of all.
    pub is_fused: bool,
    parts: Vec<Part>,
}

/// Which line of what. A table takes several lines, and so does the heading.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Heading(usize),
    Item(Item, usize),
    Ending(usize),
}

/// The assembly as `gen_x86` prints it, and then after each pass that changes it.
pub fn history(study: &Study, passes: &[&Pass]) -> Vec<(&'static str, Assembly)> {
    let mut steps = vec![("gen_x86", assembly(study, &[]))];
    for (at, pass) in passes.iter().enumerate().filter(|(_, pass)| pass.works_on_assembly()) {
        steps.push((pass.name, assembly(study, &passes[..=at])));
    }
    steps.dedup_by(|(_, new), (_, old)| new.parts == old.parts);
    steps
}

fn assembly(study: &Study, passes: &[&Pass]) -> Assembly {
    let code = emit::lower(&study.f, &study.allocation, passes, None);
    let mut asm = Asm::new(&study.program.ast.globals);
    let is_fused = passes.iter().any(|pass| pass.is(MachinePass::Fuse));
    let mut listing = Assembly { is_fused, ..Assembly::default() };
    asm.start_function(code.global);
    asm.entry(code.global);
    listing.take(&mut asm, None, &[], Part::Heading);
    let encoded = encode(&code);
    for (index, line) in code.lines.iter().enumerate() {
        asm.item(&code, &line.item);
        let bytes = encoded.bytes_of(index);
        listing.take(&mut asm, line.origin, bytes, |number| Part::Item(line.item, number));
    }
    asm.ending(code.global);
    listing.take(&mut asm, None, &[], Part::Ending);
    listing
}

impl Assembly {
    pub fn texts(&self) -> Vec<&str> {
        self.lines.iter().map(String::as_str).collect()
    }

    /// Moves what has just been printed to the end of the listing.
    fn take(
        &mut self,
        asm: &mut Asm,
        origin: Option<u32>,
        bytes: &[u8],
        part: impl Fn(usize) -> Part,
    ) {
        for (number, line) in String::from_utf8_lossy(&asm.out).lines().enumerate() {
            self.lines.push(line.into());
            self.owners.push(origin.map(|at| at as usize));
            self.bytes.push(bytes.into());
            self.parts.push(part(number));
        }
        asm.out.clear();
    }

    /// What became of each line on the way to `new`.
    pub fn edits(&self, new: &Assembly) -> Vec<Edit> {
        diff(&self.parts, &new.parts)
    }
}
