//! What the page knows about one function. `script/data.js` gives the shape of each part as a type.
//!
//!     {"text": "  add rdi, rsi", "source": 11, "row": 4}        a line of assembly, with its links

use super::{graph, json::Json, source::Source, words};
use crate::alloc_regs::Home;
use crate::ir::{Inst, Op, Reg};
use crate::machine::Instruction;
use crate::toolbox::base::diff::Edit;
use crate::toolbox::opt;
use crate::toolbox::opt::Pass;
use crate::toolbox::views::alloc::LIMITS;
use crate::toolbox::views::assembly;
use crate::toolbox::views::assembly::Assembly;
use crate::toolbox::views::bytes::hex;
use crate::toolbox::views::steps;
use crate::toolbox::views::study::{Row, Study};
use crate::toolbox::views::trace::Step;
use crate::toolbox::views::verdict::{self, Verdict};
use std::ops::RangeInclusive;

/// A value's rivals are found among all that are live with it, which may be all the others.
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
        for [(_, old), (pass, new)] in history.array_windows() {
            all_steps.push(self.asm_step(pass, old, new));
        }
        let (_, last) = &history[history.len() - 1];
        let asm = self.asm(last);

        let shown = &values[..values.len().min(MOST_VALUES)];
        let mut numbers = vec![None; f.regs.len()];
        for (number, &reg) in shown.iter().enumerate() {
            numbers[reg] = Some(number);
        }
        let mut homes = Vec::new();
        for &reg in shown {
            homes.push(Json::object(self.value(reg, &numbers)));
        }
        for verdict in verdict::of_the_rest(self.study) {
            homes.push(Json::object(words(verdict)));
        }
        let mut rows = Vec::new();
        for (number, row) in self.study.rows.iter().enumerate() {
            rows.push(self.row(number, row, &numbers));
        }

        let mut summary =
            format!("{} spilled, {}-byte frame", self.study.spill_count(), frame.size);
        if shown.len() < values.len() {
            summary += &format!("; the first {} of {} values", shown.len(), values.len());
        }
        Json::object([
            ("name", program.symbol(f.global).into()),
            ("source", self.source.index(program.ast.globals[f.global.index()].pos).into()),
            ("steps", Json::array(all_steps)),
            ("rows", Json::array(rows)),
            ("graph", graph::of_rows(self.study).into()),
            ("asm", asm),
            ("values", Json::array(homes)),
            ("allocation", self.allocation()),
            ("summary", summary.into()),
        ])
    }

    fn allocation(&self) -> Json {
        let mut lines = steps::lines(self.study, LIMITS.lines);
        let more = self.study.steps.len() - lines.len();
        if more > 0 {
            lines.push(format!("... {more} more, which `minic alloc --all` shows"));
        }
        Json::array(lines)
    }

    fn ir_steps(&mut self, steps: &[Step]) -> Vec<Json> {
        let mut line = |step: &Step, at: usize| {
            let (pos, text) = &step.lines[at];
            vec![("text", text.as_str().into()), ("source", self.source.index(*pos).into())]
        };
        let first =
            Json::array((0..steps[0].lines.len()).map(|at| Json::object(line(&steps[0], at))));
        let graph_of = |step: &Step| graph::of_listing(&step.f, &step.insts);
        let mut all = vec![step(steps[0].pass, "ir", first, graph_of(&steps[0]))];
        for [old, new] in steps.array_windows() {
            let lines = changes(&new.edits, old, new, &mut line);
            all.push(step(new.pass, "ir", lines, graph_of(new)));
        }
        all
    }

    fn asm(&mut self, assembly: &Assembly) -> Json {
        let mut lines = Vec::new();
        for at in 0..assembly.lines.len() {
            lines.push(Json::object(self.asm_line(assembly, at)));
        }
        Json::array(lines)
    }

    fn asm_step(&mut self, pass: &str, old: &Assembly, new: &Assembly) -> Json {
        let line = |asm: &Assembly, at: usize| self.asm_line(asm, at);
        step(pass, "asm", changes(&old.edits(new), old, new, line), None)
    }

    /// The prologue belongs to the function's heading, and a directive to nothing.
    fn asm_line(&mut self, assembly: &Assembly, line: usize) -> Fields {
        let text = assembly.lines[line].as_str();
        let Study { program, f, rows, .. } = self.study;
        if text.starts_with('.') && !text.ends_with(':') {
            return vec![("text", text.into())];
        }
        let mut pos = program.ast.globals[f.global.index()].pos;
        let mut row = None;
        let mut parts = None;
        if let Some(at) = assembly.owners[line] {
            pos = f.insts[at].pos;
            let nearest = self.study.row_of(at);
            if rows.get(nearest).is_some_and(|row| row.insts.contains(&at)) {
                row = Some(nearest);
            }
            if assembly.is_fused {
                parts = self.study.fused_with(at).map(|run| self.links(run));
            }
        }
        let mut fields = vec![
            ("text", text.into()),
            ("source", self.source.index(pos).into()),
            ("row", row.into()),
            ("parts", parts.into()),
        ];
        if let Some((index, instruction)) = assembly.instruction(line) {
            let arrival =
                assembly.owners[line].and_then(|at| self.parameter_set_by(instruction, at));
            let mut says = words::own(instruction, &assembly.code, &program.ast.globals);
            if let (Some(says), Some(purpose)) = (&mut says, assembly.preludes[index]) {
                *says += &format!(" {purpose}");
            }
            fields.extend([
                ("bytes", hex(assembly.encoded.bytes_of(index)).into()),
                ("offset", (assembly.encoded.starts[index] as usize).into()),
                ("says", says.into()),
                ("values", arrival.map(|value| Json::array([value])).into()),
            ]);
        }
        fields
    }

    /// The parameters have no row, and all go to their homes at once. So a move is known by its goal.
    fn parameter_set_by(&self, instruction: Instruction, at: usize) -> Option<usize> {
        let Study { f, frame, values, .. } = self.study;
        let is_at_entry = |inst: &&Inst| matches!(inst.op, Op::Param { .. } | Op::Nop);
        let params: Vec<_> = f.insts.iter().take_while(is_at_entry).collect();
        let mut regs = params.iter().filter_map(|inst| inst.op.def()).map(Reg::index);
        let reg = regs.find(|&reg| Some(frame.homes[reg]) == instruction.operands[0]);
        let reg = reg.filter(|_| at < params.len())?;
        values.iter().take(MOST_VALUES).position(|&value| value == reg)
    }

    /// The source line and the row of each instruction in a run.
    fn links(&mut self, run: RangeInclusive<usize>) -> Json {
        let mut links = Vec::new();
        for row in self.study.row_of(*run.start())..=self.study.row_of(*run.end()) {
            let pos = self.study.f.insts[self.study.rows[row].at].pos;
            let source = self.source.index(pos);
            links.push(Json::object([("source", source.into()), ("row", row.into())]));
        }
        Json::array(links)
    }

    /// `numbers` gives each virtual register's index among the page's values.
    fn row(&mut self, number: usize, row: &Row, numbers: &[Option<usize>]) -> Json {
        let insts = &self.study.f.insts;
        let mut values = Vec::new();
        for mut op in insts[row.insts.clone()].iter().map(|inst| inst.op) {
            op.visit(|reg, _| {
                if let Some(number) = numbers[reg.index()] {
                    values.push(number);
                }
            });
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
        let verdict = verdict::of_value(study, reg);
        if verdict::fused_away(study, reg).is_some() {
            return words(verdict);
        }
        let ranges = study.life(reg).filter(|&range| !study.is_swallowed(range));
        let spans = ranges.map(|range| study.halves(range));
        let rivals =
            verdict::rivals(study, reg).into_iter().filter_map(|(_, rival)| numbers[rival]);
        let mut fields = words(verdict);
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

fn step(pass: &str, pane: &str, lines: Json, graph: Option<Json>) -> Json {
    let about = opt::named(pass).map_or("turns the syntax tree into IR", |pass| pass.about);
    Json::object([
        ("pass", pass.into()),
        ("about", about.into()),
        ("pane", pane.into()),
        ("lines", lines),
        ("graph", graph.into()),
    ])
}

/// The new listing, with the lines that were removed from the old one in their places.
fn changes<T>(edits: &[Edit], old: &T, new: &T, mut line: impl FnMut(&T, usize) -> Fields) -> Json {
    let mut lines = Vec::new();
    for &edit in edits {
        let mut fields = match edit {
            Edit::Kept(_, at) | Edit::Added(at) => line(new, at),
            Edit::Removed(at) => line(old, at),
        };
        match edit {
            Edit::Kept(..) => {}
            Edit::Added(_) => fields.push(("change", "added".into())),
            Edit::Removed(_) => fields.push(("change", "removed".into())),
        }
        lines.push(Json::object(fields));
    }
    Json::array(lines)
}
