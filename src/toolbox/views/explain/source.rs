//! The source lines of the page: the input, and then any other lines that code comes from.
//!
//!     let index = source.index(inst.pos);        the line that lights up with that instruction

use super::json::Json;
use crate::source::{File, Pos};
use crate::toolbox::front::unit::Unit;
use std::collections::HashMap;
use std::ops::Range;

/// Of a longer file, a browser would spend many seconds on lines that have no code on the page.
const MOST_BYTES: usize = 500_000;

pub struct Source<'a> {
    unit: &'a Unit,
    /// Lines go by where they start, since `#line` can give two of them one number.
    indices: HashMap<u32, usize>,
    lines: Vec<Line>,
}

struct Line {
    text: String,
    number: usize,
    /// For a line of assembly: what it does.
    says: Option<String>,
}

impl<'a> Source<'a> {
    /// `code` has the place of each instruction on the page.
    pub fn new(unit: &'a Unit, code: impl Iterator<Item = Pos>) -> Source<'a> {
        let mut source = Source { unit, indices: HashMap::new(), lines: Vec::new() };
        let file = &unit.sources.files[unit.main_file];
        let shown =
            if file.text.len() > MOST_BYTES { span(unit, code) } else { 0..file.text.len() };
        let mut at = shown.start;
        let mut is_continued = at > 0 && joins_at(file, at) > 0;
        while at < shown.end {
            let pos = file.pos(at);
            let place = unit.sources.locate(pos);
            // Any further join at this place was a line of nothing but a backslash.
            let bare_lines = joins_at(file, at) - usize::from(is_continued);
            for before in (1..=bare_lines).rev() {
                source.add("\\".into(), place.line.saturating_sub(before));
            }
            source.index(pos);
            is_continued = had_backslash(file, at, place.text);
            // A line that was continued has lost its newline too.
            at += place.text.len() + usize::from(!is_continued);
        }
        source
    }

    /// The index of the line that holds `pos`, which is added if it is new.
    pub fn index(&mut self, pos: Pos) -> usize {
        let site = self.unit.origins.site(pos);
        let place = self.unit.sources.locate(site);
        let line_start = site.0 + 1 - place.column as u32;
        if let Some(&index) = self.indices.get(&line_start) {
            return index;
        }
        let mut text = String::from_utf8_lossy(place.text).into_owned();
        let file_index = self.unit.sources.file_at(site);
        let file = &self.unit.sources.files[file_index];
        if had_backslash(file, (line_start - file.start) as usize, place.text) {
            text.push('\\');
        }
        if file_index != self.unit.main_file {
            text += &format!("  // in {}", place.file);
        }
        let index = self.lines.len();
        self.add(text, place.line);
        self.indices.insert(line_start, index);
        index
    }

    fn add(&mut self, text: String, number: usize) {
        self.lines.push(Line { text, number, says: None });
    }

    pub fn explain(&mut self, pos: Pos, says: Option<String>) {
        let index = self.index(pos);
        self.lines[index].says = says;
    }

    pub fn finish(self) -> Json {
        Json::array(self.lines.into_iter().map(|Line { text, number, says }| {
            Json::object([("text", text.into()), ("number", number.into()), ("says", says.into())])
        }))
    }
}

/// The offsets in the input from the start of the first line with `code` to the last such code.
fn span(unit: &Unit, code: impl Iterator<Item = Pos>) -> Range<usize> {
    let mut sites: Vec<Pos> = code.map(|pos| unit.origins.site(pos)).collect();
    sites.retain(|&site| unit.sources.file_at(site) == unit.main_file);
    let Some(&first) = sites.iter().min() else { return 0..0 };
    let last = sites.into_iter().fold(first, Pos::max);
    let offset = |pos: Pos| (pos.0 - unit.sources.files[unit.main_file].start) as usize;
    offset(first) + 1 - unit.sources.locate(first).column..offset(last) + 1
}

/// Whether the `line` that starts at this offset was joined to the next when the file was read.
fn had_backslash(file: &File, start: usize, line: &[u8]) -> bool {
    !line.is_empty() && joins_at(file, start + line.len()) > 0
}

fn joins_at(file: &File, offset: usize) -> usize {
    let before = file.joins.partition_point(|&join| (join as usize) < offset);
    file.joins[before..].partition_point(|&join| join as usize == offset)
}
