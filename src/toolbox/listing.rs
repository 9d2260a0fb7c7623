//! Which IR instruction each line of assembly came from, and `-fverbose-asm`, which says so.
//!
//!     # line 3: sum += i;
//!       add rdi, rsi
//!
//! The lines are traced after the peephole has run, so that asking never changes the code.

use super::{emit, opt, opt::Pass, pipeline::Unit, views::study::Study};
use crate::{asm::Asm, ir::*, machine::Line, source::Pos};

/// A longer source line is cut short, since it may be shown many times.
const MOST_BYTES: usize = 200;
/// How many lines in a row the peephole is taken to change at most.
const MOST_CHANGED: usize = 32;

/// For each instruction that was printed: where in the output it starts, and its index.
#[derive(Default)]
pub struct Marks(Vec<(usize, usize)>);

impl Marks {
    /// To be called just before `line` is printed.
    pub fn note(&mut self, asm: &Asm, line: &Line) {
        self.0.extend(line.origin.map(|at| (asm.out.len(), at as usize)));
    }

    /// The instruction behind each line of `draft`, which was printed from the offset `start` on.
    /// The heading and the prologue have none.
    pub fn owners(&self, draft: &[u8], mut start: usize) -> Vec<Option<usize>> {
        let owner = |line: &[u8]| {
            let begun = self.0.partition_point(|&(offset, _)| offset <= start);
            start += line.len();
            self.0[..begun].last().map(|&(_, at)| at)
        };
        lines(draft).into_iter().map(owner).collect()
    }
}

/// A function's assembly, and the instruction behind each line.
pub struct Assembly {
    pub lines: Vec<String>,
    pub owners: Vec<Option<usize>>,
}

/// The assembly as `gen_x86` prints it, and then after each pass that changes it.
pub fn history(study: &Study, passes: &[&Pass]) -> Vec<(&'static str, Assembly)> {
    let mut steps = vec![("gen_x86", assembly(study, &[]))];
    for (at, pass) in passes.iter().enumerate().filter(|(_, pass)| pass.works_on_assembly()) {
        steps.push((pass.name, assembly(study, &passes[..=at])));
    }
    steps.dedup_by(|(_, new), (_, old)| new.lines == old.lines);
    steps
}

fn assembly(Study { program, f, allocation, .. }: &Study, passes: &[&Pass]) -> Assembly {
    let (mut asm, mut marks) = (Asm::new(&program.ast.globals), Marks::default());
    let code = emit::lower(f, allocation, passes, None);
    asm.start_function(f.global);
    for line in &code.lines {
        marks.note(&asm, line);
        asm.item(&code, &line.item);
    }
    asm.ending(f.global);
    let draft = asm.out.clone();
    opt::polish(&mut asm.out, 0, passes);
    Assembly {
        lines: String::from_utf8_lossy(&asm.out).lines().map(String::from).collect(),
        owners: follow(&draft, &marks.owners(&draft, 0), &asm.out),
    }
}

impl Assembly {
    pub fn texts(&self) -> Vec<&str> {
        self.lines.iter().map(String::as_str).collect()
    }
}

pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Carries the owners of the lines of `draft` over to `polished`, what the peephole made of it.
pub fn follow(draft: &[u8], owners: &[Option<usize>], polished: &[u8]) -> Vec<Option<usize>> {
    let (old, new) = (lines(draft), lines(polished));
    let (mut from, mut followed) = (0, Vec::new());
    while followed.len() < new.len() {
        let to = followed.len();
        // The nearest point at which the two agree again. No rule makes more lines than it takes.
        let (taken, made) = (0..MOST_CHANGED)
            .flat_map(|taken| (0..=taken).rev().map(move |made| (taken, made)))
            .find(|&(taken, made)| old.get(from + taken) == new.get(to + made))
            .filter(|&(taken, _)| taken > 0)
            .unwrap_or((1, 1));
        followed.extend((from..from + made).map(|line| owners.get(line).copied().flatten()));
        from += taken;
    }
    followed.truncate(new.len());
    followed
}

/// `text`, with a comment wherever its instructions start to come from another source line.
pub fn with_source(unit: &Unit, f: &Function, text: &[u8], owners: &[Option<usize>]) -> Vec<u8> {
    let (mut out, mut last) = (Vec::new(), None);
    for (line, owner) in lines(text).into_iter().zip(owners) {
        if let Some(at) = owner.filter(|_| line.starts_with(b"  ")) {
            let comment = Some(comment(unit, f.insts[at].pos));
            if comment != last {
                out.extend(comment.iter().flat_map(|comment| comment.bytes()));
                last = comment;
            }
        }
        out.extend(line);
    }
    out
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

#[test]
fn a_merged_line_keeps_the_owner_of_its_first_part() {
    let followed = follow(b"a\nb\nc\na\nd\n", &[0, 1, 2, 3, 4].map(Some), b"ab\nc\na\nD\n");
    assert_eq!(followed, [0, 2, 3, 4].map(Some));
}
