//! The stages that the page can show besides its usual panes, as the other commands print them.
//!
//!     "tokens": [{"text": "1:1     Word    int", "parts": [{"source": 0}]}, ...]

use super::{json::Json, source::Source};
use crate::journal::Event;
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::dataflow::ANALYSES;
use crate::toolbox::ir::program::Program;
use crate::toolbox::views::flow::rounds::{ROOM, Worked};
use crate::toolbox::views::flow::{self, Shape};
use crate::toolbox::views::placed::Placed;
use crate::toolbox::views::{ast, descent, scopes, ssa, tokens};

/// A browser would take seconds over more.
const MOST_LINES: usize = 20_000;

/// A stage's lines, or why there are none.
pub type Lines = Result<Vec<Placed>, String>;

/// If the stage is one of the front end's, which are seen before the passes.
pub fn early(name: &str, program: &Program, events: &[Event]) -> Option<Lines> {
    let lines = match name {
        "tokens" => Ok(tokens::lines(&program.unit)),
        "tree" => ast::entries(program, None).map(|entries| ast::lines(&entries)),
        "parser" => Ok(ast::lines(&descent::entries(program, events))),
        "scopes" => Ok(ast::lines(&scopes::entries(program, events))),
        _ => return None,
    };
    Some(lines)
}

/// One of the stages that show the IR after the passes.
pub fn late(name: &str, program: &Program) -> Lines {
    let analysis = ANALYSES.iter().find(|analysis| analysis.name == name);
    let mut room = ROOM;
    let mut lines = Vec::new();
    for f in program.shown(None)? {
        lines.extend(match (name, analysis) {
            (_, Some(it)) => Worked::new(&Shape::new(program, f)?, it, &mut room)?.report(),
            ("dominators", _) => flow::text::report(&Shape::new(program, f)?),
            ("ssa", _) => ssa::lines(program, f)?,
            _ => return Err(complaint(format!("there is no stage '{name}'"))),
        });
        lines.push(String::new().into());
    }
    Ok(lines)
}

pub fn describe(lines: Lines, source: &mut Source) -> Json {
    let mut lines = lines.unwrap_or_else(|why| vec![Placed::new(why, [])]);
    if lines.len() > MOST_LINES {
        let more = lines.len() - MOST_LINES;
        lines.truncate(MOST_LINES);
        lines.push(Placed::new(format!("... {more} more lines"), []));
    }
    Json::array(lines.into_iter().map(|Placed { text, places }| {
        let mut indices: Vec<usize> = places.into_iter().map(|pos| source.index(pos)).collect();
        indices.dedup();
        let parts = indices.into_iter().map(|index| Json::object([("source", index.into())]));
        Json::object([("text", text.into()), ("parts", Json::array(parts))])
    }))
}
