//! Which IR instruction each line of assembly came from, and what each pass did to the lines.

use super::study::Study;
use crate::asm::Asm;
use crate::machine::{Code, Instruction, Item};
use crate::toolbox::base::diff::{Edit, diff};
use crate::toolbox::build::emit;
use crate::toolbox::opt::{MachinePass, Pass};
use crate::toolbox::x86::encode::{Encoded, encode};
use crate::toolbox::x86::preludes;

/// A function's assembly, and what lies behind each line.
pub struct Assembly {
    pub code: Code,
    pub lines: Vec<String>,
    /// Which of the code's lines it shows.
    pub indices: Vec<Option<usize>>,
    /// The IR instruction.
    pub owners: Vec<Option<usize>>,
    pub encoded: Encoded,
    /// For each of the code's lines that the vectoriser has added, what it is for.
    pub preludes: Vec<Option<&'static str>>,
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

pub fn assembly(study: &Study, passes: &[&Pass]) -> Assembly {
    let code = emit::lower(&study.f, &study.allocation, passes, None, &study.program.ast.globals);
    let mut asm = Asm::new(&study.program.ast.globals);
    let is_fused = passes.iter().any(|pass| pass.is(MachinePass::Fuse));
    let mut listing = Assembly {
        code: code.clone(),
        lines: Vec::new(),
        indices: Vec::new(),
        owners: Vec::new(),
        encoded: encode(&code),
        preludes: preludes::purposes(&study.f, &code),
        is_fused,
        parts: Vec::new(),
    };
    asm.start_function(code.global);
    asm.entry(code.global);
    listing.take(&mut asm, None, Part::Heading);
    for (index, line) in code.lines.iter().enumerate() {
        asm.item(&code, &line.item);
        listing.take(&mut asm, Some(index), |number| Part::Item(line.item, number));
    }
    asm.ending(code.global);
    listing.take(&mut asm, None, Part::Ending);
    listing
}

impl Assembly {
    pub fn texts(&self) -> Vec<&str> {
        self.lines.iter().map(String::as_str).collect()
    }

    /// If a line shows an instruction: that, and its index in the code.
    pub fn instruction(&self, line: usize) -> Option<(usize, Instruction)> {
        let index = self.indices[line]?;
        let Item::Instruction(instruction) = self.code.lines[index].item else { return None };
        Some((index, instruction))
    }

    /// Moves what has just been printed to the end of the listing.
    fn take(&mut self, asm: &mut Asm, index: Option<usize>, part: impl Fn(usize) -> Part) {
        let origin = index.and_then(|index| self.code.lines[index].origin);
        for (number, line) in String::from_utf8_lossy(&asm.out).lines().enumerate() {
            self.lines.push(line.into());
            self.indices.push(index);
            self.owners.push(origin.map(|at| at as usize));
            self.parts.push(part(number));
        }
        asm.out.clear();
    }

    /// What became of each line on the way to `new`.
    pub fn edits(&self, new: &Assembly) -> Vec<Edit> {
        diff(&self.parts, &new.parts)
    }
}
