//! Draws live ranges in the terminal: a line for each value, and a column for each row of code.
//!
//!                0  1  2  3
//!     calls         C
//!     t.0  r12    =====
//!     t.1  rdi       ==

use super::{alloc::column, study::Study, verdict::place};
use crate::{alloc_regs::Home, liveness::Range};

const COLUMNS: usize = 64;
/// The lines for the numbers of the rows, and for the calls.
pub const HEADINGS: usize = 2;

struct Line<'a> {
    name: &'a str,
    home: String,
    bar: Vec<u8>,
}

impl Study<'_> {
    /// A range in half rows: row `r` reads at `2r` and writes at `2r + 1`. The end is left out.
    pub fn halves(&self, Range { start, end }: Range) -> std::ops::Range<usize> {
        let half = |position: u32| {
            let row = self.row_of(position as usize / 2);
            let is_late = self.rows.get(row).is_some_and(|row| position as usize > 2 * row.at);
            if is_late { 2 * row + 1 } else { 2 * row }
        };
        half(start)..half(end - 1) + 1
    }
}

/// The headings, and then a line for each of the first so many values.
pub fn chart(study: &Study, most: usize) -> Vec<String> {
    let halves = 2 * study.rows.len().max(1);
    // Half a row gets up to two columns, or else shares one with its neighbours.
    let wide = (COLUMNS / halves).clamp(1, 2);
    let shared = halves.div_ceil(COLUMNS);
    let x = |half: usize| half * wide / shared;
    let blank = || vec![b' '; x(halves) + 1];
    let mut ruler = String::new();
    let rows_per_number = if wide > 1 { 1 } else { 5 * shared };
    for row in (0..study.rows.len()).step_by(rows_per_number) {
        let start = x(2 * row);
        ruler = format!("{ruler:start$}{row}");
    }
    let mut calls = blank();
    for at in study.allocation.calls.iter().map(|call| call.at) {
        calls[x(2 * study.row_of(at as usize))] = b'C';
    }
    let mut lines = vec![
        Line { name: "", home: "row".into(), bar: ruler.into_bytes() },
        Line { name: "", home: "calls".into(), bar: calls },
    ];
    for &reg in study.values.iter().take(most) {
        let is_spilled = study.allocation.homes[reg] == Home::Spilled;
        let mut bar = blank();
        for range in study.life(reg) {
            let span = study.halves(range);
            let start = x(span.start);
            let end = x(span.end).max(start + 1);
            bar[start..end].fill(if is_spilled { b'~' } else { b'=' });
        }
        lines.push(Line { name: &study.names[reg], home: place(study.frame.homes[reg]), bar });
    }
    let name_width = column(lines.iter().map(|line| line.name.len()));
    let home_width = column(lines.iter().map(|line| line.home.len()));
    let text = |line: &Line| {
        let bar = line.bar.trim_ascii_end().escape_ascii();
        format!("{:name_width$} {:home_width$} |{bar}", line.name, line.home)
    };
    lines.iter().map(text).collect()
}
