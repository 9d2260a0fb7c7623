//! The last step when an object is wanted: from machine instructions to bytes, with no text between.

use super::emit::Emitter;
use crate::ast::Ast;
use crate::gen_data::variables;
use crate::ir::Function;
use crate::toolbox::x86::encode::encode;
use crate::toolbox::x86::frames;
use crate::toolbox::x86::object::{Fragment, Object};

/// All that an object needs of one function. The thread that compiled it makes this too.
pub struct Encoding {
    fragment: Fragment,
    /// Its steps in the unwind table, if that is wanted.
    frame_steps: Vec<u8>,
}

impl Emitter<'_> {
    pub fn encode(&self, f: &mut Function) -> Encoding {
        let code = self.machine_code(f);
        let encoded = encode(&code);
        let mut frame_steps = Vec::new();
        if self.frames_reader.is_some() {
            frame_steps = frames::steps(&code, &encoded);
        }
        Encoding { fragment: Fragment::new(&code, encoded), frame_steps }
    }

    /// Puts the functions together, with the variables and the tables.
    pub fn gather<'a>(&self, ast: &'a Ast, all: impl Iterator<Item = Encoding>) -> Object<'a> {
        let mut object = Object::new(&ast.globals);
        let mut of_frames = Vec::new();
        for Encoding { fragment, frame_steps } in all {
            of_frames.push((fragment.global, frame_steps));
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
        if let Some(note) = self.settings.checks.note() {
            note.add_to(&mut object);
        }
        object
    }
}
