//! The last step when an object is wanted: from machine instructions to bytes, with no text between.

use super::emit::Emitter;
use crate::ast::Ast;
use crate::gen_data::variables;
use crate::ir::Function;
use crate::machine::{Code, Item};
use crate::toolbox::x86::debug::locals::Layout;
use crate::toolbox::x86::debug::{Files, Rows, lines};
use crate::toolbox::x86::encode::{Encoded, encode};
use crate::toolbox::x86::frames;
use crate::toolbox::x86::object::{Fragment, Object};

/// All that an object needs of one function. The thread that compiled it makes this too.
pub struct Encoding {
    fragment: Fragment,
    /// Its steps in the unwind table and in the line table, if those are wanted.
    frame_steps: Vec<u8>,
    line_steps: Vec<u8>,
    layout: Layout,
}

impl Emitter<'_> {
    pub fn encode(&self, f: &mut Function) -> Encoding {
        let (code, mut layout) = self.machine_code(f);
        let encoded = encode(&code);
        if self.plans.is_some() {
            layout.starts = encoded.starts.clone();
        }
        let mut frame_steps = Vec::new();
        if self.frames_reader.is_some() {
            frame_steps = frames::steps(&code, &encoded);
        }
        let mut line_steps = Vec::new();
        if let Some(files) = &self.files {
            line_steps = self.line_steps(files, f, &code, &encoded);
        }
        Encoding { fragment: Fragment::new(&code, encoded), frame_steps, line_steps, layout }
    }

    fn line_steps(&self, files: &Files, f: &Function, code: &Code, encoded: &Encoded) -> Vec<u8> {
        let mut places = vec![(0, self.ast[f.global].pos)];
        for (line, &start) in code.lines.iter().zip(&encoded.starts) {
            if let (Item::Instruction(_), Some(origin)) = (line.item, line.origin) {
                places.push((start, f.insts[origin as usize].pos));
            }
        }
        let mut rows = Rows::new(self.ast[f.global].pos);
        let row = |(start, pos)| Some((start, files.new_line(pos, &mut rows)?));
        lines::steps(places.into_iter().filter_map(row), encoded.bytes.len() as u32)
    }

    /// Puts the functions together, with the variables and the tables.
    pub fn gather<'a>(&self, ast: &'a Ast, all: impl Iterator<Item = Encoding>) -> Object<'a> {
        let mut object = Object::new(&ast.globals);
        let mut of_frames = Vec::new();
        let mut of_lines = Vec::new();
        let mut layouts = Vec::new();
        for Encoding { fragment, frame_steps, line_steps, layout } in all {
            layouts.push(layout);
            of_frames.push((fragment.global, frame_steps));
            of_lines.push((fragment.global, line_steps));
            object.add_function(fragment);
        }
        for variable in variables(ast) {
            object.add_variable(variable);
        }
        object.settle();
        if let Some(reader) = self.frames_reader
            && !of_frames.is_empty()
        {
            frames::table(reader, &object, &of_frames).add_to(&mut object);
        }
        if let Some(files) = &self.files {
            lines::table(&files.names, &of_lines).add_to(&mut object);
        }
        for blob in self.blobs(&layouts) {
            blob.add_to(&mut object);
        }
        object
    }
}
