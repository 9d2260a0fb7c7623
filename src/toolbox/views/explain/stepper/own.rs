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
pub struct Site {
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

    pub fn site(&self, ordinal: usize) -> Option<Site> {
        let &[function, line] = self.places.get(ordinal)?;
        Some(Site { function, line })
    }
}
