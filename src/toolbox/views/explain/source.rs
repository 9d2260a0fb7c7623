//! The source lines of the page: all of the input, and then any from headers that code comes from.
//!
//!     let index = source.index(inst.pos);        the line that lights up with that instruction

use super::json::Json;
use crate::source::Pos;
use crate::toolbox::front::unit::Unit;
use std::collections::HashMap;

pub struct Source<'a> {
    unit: &'a Unit,
    /// Lines go by where they start, since `#line` can give two of them one number.
    indices: HashMap<u32, usize>,
    pub lines: Vec<Json>,
}

impl<'a> Source<'a> {
    pub fn new(unit: &'a Unit) -> Source<'a> {
        let mut source = Source { unit, indices: HashMap::new(), lines: Vec::new() };
        let file = &unit.sources.files[unit.main_file];
        let mut at = 0;
        while at < file.text.len() {
            let pos = Pos(file.start + at as u32);
            source.index(pos);
            at += unit.sources.locate(pos).text.len();
            // A line that was continued with a backslash has lost its newline.
            if file.text.get(at) == Some(&b'\n') {
                at += 1;
            }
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
        if self.unit.sources.file_at(site) != self.unit.main_file {
            text += &format!("  // in {}", place.file);
        }
        let index = self.lines.len();
        self.lines.push(Json::object([("text", text.into()), ("number", place.line.into())]));
        self.indices.insert(line_start, index);
        index
    }
}
