//! Which IR instruction each line of assembly came from, and `-fverbose-asm`, which says so.
//!
//!     # line 3: sum += i;
//!       add rdi, rsi
//!
//! The comments are added as the instructions are printed, so asking never changes the code.

use super::emit;
use crate::machine::Item;
use crate::toolbox::base::diff::{Edit, diff};
use crate::toolbox::front::unit::Unit;
use crate::toolbox::opt::Pass;
use crate::toolbox::views::study::Study;
use crate::{asm::Asm, source::Pos};

/// A longer source line is cut short, since it may be shown many times.
const MOST_BYTES: usize = 200;

/// A function's assembly, and what lies behind each line.
#[derive(Default)]
pub struct Assembly {
    pub lines: Vec<String>,
    /// The IR instruction.
    pub owners: Vec<Option<usize>>,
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
    let mut listing = Assembly::default();
    asm.start_function(code.global);
    asm.entry(code.global);
    listing.take(&mut asm, None, Part::Heading);
    for line in &code.lines {
        asm.item(&code, &line.item);
        listing.take(&mut asm, line.origin, |number| Part::Item(line.item, number));
    }
    asm.ending(code.global);
    listing.take(&mut asm, None, Part::Ending);
    listing
}

impl Assembly {
    pub fn texts(&self) -> Vec<&str> {
        self.lines.iter().map(String::as_str).collect()
    }

    /// Moves what has just been printed to the end of the listing.
    fn take(&mut self, asm: &mut Asm, origin: Option<u32>, part: impl Fn(usize) -> Part) {
        for (number, line) in String::from_utf8_lossy(&asm.out).lines().enumerate() {
            self.lines.push(line.into());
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

/// Prints the source line of `pos` as a comment, unless that is what was printed `last`.
pub fn quote(unit: &Unit, pos: Pos, last: &mut String, asm: &mut Asm) {
    let comment = comment(unit, pos);
    if comment != *last {
        asm.text(&comment);
        *last = comment;
    }
}

/// It starts with a word, because the assembler takes `#` and a number for a directive.
fn comment(unit: &Unit, pos: Pos) -> String {
    let site = unit.origins.site(pos);
    let place = unit.sources.locate(site);
    let is_own = place.file == unit.sources.files[unit.main_file].name;
    let file = if is_own { String::new() } else { format!(" of {}", place.file) };
    let (shown, rest) = place.text.split_at(place.text.len().min(MOST_BYTES));
    let (text, more) = (String::from_utf8_lossy(shown), if rest.is_empty() { "" } else { " ..." });
    let comment = format!("# line {}{file}: {}{more}", place.line, text.trim());
    comment.replace(char::is_control, " ") + "\n"
}
