//! The code that the page shows, made ready to run, so that each step is one of the page's lines.

use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::cpu::{self, listing::Listing};
use crate::toolbox::opt::Pass;
use crate::toolbox::report;
use crate::toolbox::views::assembly::{Assembly, assembly};
use crate::toolbox::views::study::Study;

/// For assembly that was read as text, this is empty.
#[derive(Default)]
pub struct Own<'a> {
    functions: Vec<(&'a Study<'a>, Assembly)>,
    /// For each instruction of the program: the index of its function, and of its line there.
    places: Vec<[usize; 2]>,
}

/// One of those instructions.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub study: &'a Study<'a>,
    assembly: &'a Assembly,
    pub function: usize,
    pub line: usize,
}

impl<'a> Own<'a> {
    pub fn new(studies: &'a [Study<'a>], passes: &[&Pass]) -> Own<'a> {
        let mut own = Own::default();
        for (index, study) in studies.iter().enumerate() {
            let assembly = assembly(study, passes);
            let lines =
                (0..assembly.lines.len()).filter(|&line| assembly.instruction(line).is_some());
            own.places.extend(lines.map(|line| [index, line]));
            own.functions.push((study, assembly));
        }
        own
    }

    pub fn listing(&self, program: &Program) -> Result<Listing, String> {
        let functions = self.functions.iter().map(|(study, assembly)| (&study.f, &assembly.code));
        let listing = cpu::own::list(&program.ast, functions);
        listing.map_err(|error| report::render(&program.unit, "error", &error))
    }

    pub fn site(&self, ordinal: usize) -> Option<Site<'_>> {
        let &[function, line] = self.places.get(ordinal)?;
        let (study, assembly) = &self.functions[function];
        Some(Site { study, assembly, function, line })
    }
}

impl Site<'_> {
    /// The IR instruction whose values hold at a line. In a vector loop, that is the loop's label.
    pub fn origin(self, line: usize) -> Option<usize> {
        let Assembly { code, preludes, indices, .. } = self.assembly;
        let index = indices[line]?;
        let first = (0..=index).rev().take_while(|&at| preludes[at].is_some()).last();
        code.lines[first.unwrap_or(index)].origin.map(|at| at as usize)
    }

    /// The line of the instruction before.
    pub fn previous(self) -> Option<usize> {
        (0..self.line).rfind(|&line| self.assembly.instruction(line).is_some())
    }
}
