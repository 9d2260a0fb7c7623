//! `minic ast --trace`: the parser's own steps. A rule is left where its indentation ends.
//!
//!     binary(10)
//!       unary > primary: take 2, make Number 2 : int
//!       '*' binds at 10, which is at least 10: take it

use super::tree::{Entry, label};
use crate::journal::Event;
use crate::parse::expr::binding_power;
use crate::source::Pos;
use crate::tokenize::TokenKind;
use crate::toolbox::ir::program::Program;

/// A rule, and what has been done in it.
#[derive(Default)]
struct Visit {
    /// For `binary`: the least binding power that it takes.
    least: Option<u8>,
    /// The index of its own line.
    line: usize,
    /// How many rules it has called, and how many other steps it has taken.
    rules: usize,
    steps: usize,
}

struct Teller<'a> {
    program: &'a Program,
    /// Each with what joins it to the line before it, if anything does.
    lines: Vec<(Entry, &'static str)>,
    open: Vec<Visit>,
    /// The index of the next token.
    next: usize,
}

pub fn entries(program: &Program, events: &[Event]) -> Vec<Entry> {
    let mut teller = Teller { program, lines: Vec::new(), open: Vec::new(), next: 0 };
    for event in own_events(program, events) {
        teller.tell(event);
    }
    teller.joined()
}

impl Teller<'_> {
    fn tell(&mut self, event: Event) {
        match event {
            Event::Enter(name) => {
                if let Some(outer) = self.open.last_mut() {
                    outer.rules += 1;
                }
                let line = self.lines.len();
                self.add(name.into());
                self.open.push(Visit { line, ..Visit::default() });
            }
            Event::Least(least) if let Some(visit) = self.open.last_mut() => {
                visit.least = Some(least);
                self.lines[visit.line].0.label += &format!("({least})");
            }
            Event::Take(at) => {
                self.next = at;
                let text = self.decision("at least", "take it");
                self.step(text.unwrap_or_else(|| format!("take {}", self.spelling())));
                self.next = at + 1;
                self.place(self.program.unit.tokens[at].pos);
            }
            Event::Make(node) => {
                self.step(format!("make {}", label(self.program, node)));
                if let Some(made) = self.program.ast.nodes.get(node.index()) {
                    self.place(made.pos);
                }
            }
            Event::Leave => self.leave(),
            _ => {}
        }
    }

    /// Gives a place to the last line, and to the rules that have been waiting for a first token.
    fn place(&mut self, pos: Pos) {
        let entries = self.lines.iter_mut().rev().map(|(entry, _)| entry);
        for entry in entries.take_while(|entry| entry.pos.is_none()) {
            entry.pos = Some(pos);
        }
    }

    fn spelling(&self) -> String {
        let unit = &self.program.unit;
        let token = unit.tokens.get(self.next).filter(|token| token.kind != TokenKind::End);
        token.map_or("the end".into(), |token| unit.names.text(token.name).into())
    }

    /// What `binary` makes of the next token, if that is an operator.
    fn decision(&self, relation: &str, deed: &str) -> Option<String> {
        let least = self.open.last()?.least?;
        let power = binding_power(self.program.unit.tokens.get(self.next)?.name);
        (power > 0)
            .then(|| format!("'{}' binds at {power}, {relation} {least}: {deed}", self.spelling()))
    }

    fn add(&mut self, label: String) {
        self.lines.push((Entry::new(self.open.len(), label, None), ""));
    }

    fn step(&mut self, label: String) {
        if let Some(visit) = self.open.last_mut() {
            visit.steps += 1;
        }
        self.add(label);
    }

    /// A rule that only calls one other shares a line with it, and one that calls none has one line.
    fn leave(&mut self) {
        if let Some(text) = self.decision("less than", "leave it to the caller") {
            self.step(text);
        }
        let Some(Visit { line, rules, steps, .. }) = self.open.pop() else { return };
        match (rules, steps) {
            (0, 0) => {
                self.lines.pop();
                if let Some(outer) = self.open.last_mut() {
                    outer.rules -= 1;
                }
            }
            (1, 0) => self.lines[line + 1].1 = " > ",
            (0, ..=3) => {
                for (index, (_, glue)) in self.lines[line + 1..].iter_mut().enumerate() {
                    *glue = if index == 0 { ": " } else { ", " };
                }
            }
            _ => {}
        }
    }

    /// The lines of the input itself, each indented once for each line that it is under.
    fn joined(self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut above = Vec::new();
        for (entry, glue) in self.lines {
            match entries.last_mut() {
                Some(last) if !glue.is_empty() => last.label += &format!("{glue}{}", entry.label),
                _ => {
                    while above.pop_if(|depth| *depth >= entry.depth).is_some() {}
                    let depth = above.len();
                    above.push(entry.depth);
                    entries.push(Entry { depth, ..entry });
                }
            }
        }
        entries
    }
}

/// The events but for those of the declarations that headers hold.
fn own_events(program: &Program, events: &[Event]) -> Vec<Event> {
    let unit = &program.unit;
    let is_own = |event: &Event| matches!(*event, Event::Take(at) if unit.sources.file_at(unit.origins.site(unit.tokens[at].pos)) == unit.main_file);
    let mut depth = 0;
    let ends_item = |event: &Event| {
        depth +=
            i32::from(matches!(event, Event::Enter(_))) - i32::from(matches!(event, Event::Leave));
        depth == 0
    };
    let items = events.split_inclusive(ends_item);
    items.filter(|item| item.iter().any(is_own)).flatten().copied().collect()
}
