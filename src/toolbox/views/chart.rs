//! Draws live ranges in the terminal: a line for each value, and a column for each row of code.
//!
//!                0  1  2  3
//!     calls         C
//!     t.0  r12    =====
//!     t.1  rdi       ==

use super::{alloc::column, study::Study, verdict::place};
use crate::{alloc_regs::Home, liveness::Range};

const COLUMNS: usize = 64;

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

/// Two lines of headings, and then one for each of the first so many values.
pub fn chart(study: &Study, most: usize) -> Vec<String> {
    let halves = 2 * study.rows.len().max(1);
    // Half a row gets up to two columns, or else shares one with its neighbours.
    let (wide, shared) = ((COLUMNS / halves).clamp(1, 2), halves.div_ceil(COLUMNS));
    let x = |half: usize| half * wide / shared;
    let blank = || vec![b' '; x(halves) + 1];
    let mut ruler = String::new();
    for row in (0..study.rows.len()).step_by(if wide > 1 { 1 } else { 5 * shared }) {
        ruler = format!("{ruler:0$}{row}", x(2 * row));
    }
    let mut calls = blank();
    for &(at, _) in &study.allocation.calls {
        calls[x(2 * study.row_of(at as usize))] = b'C';
    }
    let mut lines = vec![("", "row".into(), ruler.into_bytes()), ("", "calls".into(), calls)];
    for &reg in study.values.iter().take(most) {
        let is_spilled = study.allocation.homes[reg] == Home::Spilled;
        let mut bar = blank();
        for span in study.life(reg).map(|range| study.halves(range)) {
            let columns = x(span.start)..x(span.end).max(x(span.start) + 1);
            bar[columns].fill(if is_spilled { b'~' } else { b'=' });
        }
        lines.push((&study.names[reg], place(study.frame.homes[reg]), bar));
    }
    let names = column(lines.iter().map(|(name, ..)| name.len()));
    let homes = column(lines.iter().map(|(_, home, _)| home.len()));
    let line = |(name, home, bar): &(&str, String, Vec<u8>)| {
        format!("{name:names$} {home:homes$} |{}", bar.trim_ascii_end().escape_ascii())
    };
    lines.iter().map(line).collect()
}
