//! What the page knows about one function. `page.js` gives the shape of each part as a type.
//!
//!     {"text": "  add rdi, rsi", "source": 11, "row": 4}        a line of assembly, with its links

use super::{json::Json, source::Source};
use crate::toolbox::base::diff::*;
use crate::toolbox::opt;
use crate::toolbox::opt::Pass;
use crate::toolbox::views::assembly;
use crate::toolbox::views::assembly::Assembly;
use crate::toolbox::views::trace::Step;
use crate::toolbox::views::{study::*, verdict, verdict::Verdict};
use crate::{alloc_regs::Home, ir::*};

/// Finding a value's rivals means looking at all the others.
const MOST_VALUES: usize = 2000;

type Fields = Vec<(&'static str, Json)>;

pub struct Describer<'a, 'b> {
    pub study: &'a Study<'a>,
    pub source: &'a mut Source<'b>,
}

impl Describer<'_, '_> {
    pub fn function(&mut self, steps: &[Step], passes: &[&Pass]) -> Json {
        let Study { program, f, values, frame, .. } = self.study;
        let mut all_steps = self.ir_steps(steps);
        let history = assembly::history(self.study, passes);
        all_steps.extend(
            history.array_windows().map(|[(_, old), (pass, new)]| self.asm_step(pass, old, new)),
        );
        let (_, Assembly { lines, owners, .. }) = &history[history.len() - 1];
        let asm = lines.iter().zip(owners).map(|(text, &owner)| self.asm_line(text, owner));
        let asm = Json::array(asm.map(Json::object));
        let shown = &values[..values.len().min(MOST_VALUES)];
        let mut numbers = vec![None; f.regs.len()];
        shown.iter().enumerate().for_each(|(number, &reg)| numbers[reg] = Some(number));
        let homes = shown.iter().map(|&reg| self.value(reg, &numbers));
        let homes = Json::array(
            homes.chain(verdict::of_the_rest(self.study).into_iter().map(words)).map(Json::object),
        );
        let rows = self.study.rows.iter().enumerate();
        let rows = Json::array(rows.map(|(number, row)| self.row(number, row, &numbers)));
        let mut summary =
            format!("{} spilled, {}-byte frame", self.study.spill_count(), frame.size);
        if shown.len() < values.len() {
            summary += &format!("; the first {} of {} values", shown.len(), values.len());
        }
        Json::object([
            ("name", program.symbol(f.global).into()),
            ("source", self.source.index(program.ast.globals[f.global.index()].pos).into()),
            ("steps", Json::array(all_steps)),
            ("rows", rows),
            ("asm", asm),
            ("values", homes),
            ("summary", summary.into()),
        ])
    }

    fn ir_steps(&mut self, steps: &[Step]) -> Vec<Json> {
        let mut line = |step: &Step, at: usize| {
            let (pos, text) = &step.lines[at];
            vec![("text", text.as_str().into()), ("source", self.source.index(*pos).into())]
        };
        let first =
            Json::array((0..steps[0].lines.len()).map(|at| Json::object(line(&steps[0], at))));
        let later = steps
            .array_windows()
            .map(|[old, new]| step(new.pass, "ir", changes(&new.edits, [old, new], &mut line)));
        [step(steps[0].pass, "ir", first)].into_iter().chain(later).collect()
    }

    fn asm_step(&mut self, pass: &str, old: &Assembly, new: &Assembly) -> Json {
        let line = |asm: &Assembly, at: usize| self.asm_line(&asm.lines[at], asm.owners[at]);
        step(pass, "asm", changes(&old.edits(new), [old, new], line))
    }

    /// The prologue belongs to the function's heading, and a directive to nothing.
    fn asm_line(&mut self, text: &str, owner: Option<usize>) -> Fields {
        let Study { program, f, rows, .. } = self.study;
        if text.starts_with('.') && !text.ends_with(':') {
            return vec![("text", text.into())];
        }
        let row = owner.map(|at| (at, self.study.row_of(at)));
        let row = row
            .filter(|(at, row)| rows.get(*row).is_some_and(|row| row.insts.contains(at)))
            .map(|(_, row)| row);
        let pos = owner.map_or(program.ast.globals[f.global.index()].pos, |at| f.insts[at].pos);
        vec![("text", text.into()), ("source", self.source.index(pos).into()), ("row", row.into())]
    }

    /// `numbers` gives each virtual register's index among the page's values.
    fn row(&mut self, number: usize, row: &Row, numbers: &[Option<usize>]) -> Json {
        let (insts, mut values) = (&self.study.f.insts, Vec::new());
        for mut op in insts[row.insts.clone()].iter().map(|inst| inst.op) {
            op.visit(|reg, _| values.extend(numbers[reg.index()]));
        }
        Json::object([
            ("text", row.text.as_str().into()),
            ("source", self.source.index(insts[row.at].pos).into()),
            ("row", number.into()),
            ("number", number.into()),
            ("values", Json::array(values)),
            ("isCall", matches!(insts[row.at].op, Op::Call { .. }).into()),
        ])
    }

    fn value(&self, reg: usize, numbers: &[Option<usize>]) -> Fields {
        let study = self.study;
        let spans = study.life(reg).map(|range| study.halves(range));
        let rivals =
            verdict::rivals(study, reg).into_iter().filter_map(|(_, rival)| numbers[rival]);
        let mut fields = words(verdict::of_value(study, reg));
        fields.extend([
            ("lane", verdict::place(study.frame.homes[reg]).into()),
            ("isSpilled", (study.allocation.homes[reg] == Home::Spilled).into()),
            ("spans", Json::array(spans.map(|span| Json::array([span.start, span.end])))),
            ("rivals", Json::array(rivals)),
        ]);
        fields
    }
}

fn words(Verdict { name, ty, home, why }: Verdict) -> Fields {
    vec![("name", name.into()), ("type", ty.into()), ("home", home.into()), ("why", why.into())]
}

fn step(pass: &str, pane: &str, lines: Json) -> Json {
    let about = opt::named(pass).map_or("turns the syntax tree into IR", |pass| pass.about);
    Json::object([
        ("pass", pass.into()),
        ("about", about.into()),
        ("pane", pane.into()),
        ("lines", lines),
    ])
}

/// The new listing, with the lines that were removed from the old one in their places.
fn changes<T>(
    edits: &[Edit],
    [old, new]: [&T; 2],
    mut line: impl FnMut(&T, usize) -> Fields,
) -> Json {
    Json::array(edits.iter().map(|edit| {
        let (fields, change) = match *edit {
            Edit::Kept(_, at) => (line(new, at), None),
            Edit::Added(at) => (line(new, at), Some("added")),
            Edit::Removed(at) => (line(old, at), Some("removed")),
        };
        Json::object(fields.into_iter().chain([("change", change.into())]))
    }))
}
