//! Runs a program on the x86 interpreter as far as one step, and tells the page what it finds there.
//!
//! Nothing is kept from one question to the next. Each runs the program from its start, so going
//! back is only stopping sooner, and there is no log of changes to undo.

use super::json::Json;
use super::source::Source;
use crate::toolbox::base::message::say;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::cpu::listing::Listing;
use crate::toolbox::machines::cpu::{self, Cpu};
use std::slice;

pub struct Walk<'a> {
    /// How many instructions to run.
    pub steps: usize,
    pub arguments: &'a [Vec<u8>],
}

pub fn walk(
    program: &Program,
    listing: &Listing,
    source: &mut Source,
    walk: &Walk,
) -> Result<Json, String> {
    let lines: Vec<usize> = listing.instructions().map(|it| source.index(it.pos)).collect();
    let mut count = 0;
    let mut found = None;
    let watcher = |cpu: &Cpu| {
        if count == walk.steps {
            let line = lines[cpu.upcoming().ordinal];
            found = Some(Json::object([("step", count.into()), ("source", line.into())]));
        }
        count += 1;
        found.is_none()
    };
    let settings = cpu::Settings { watcher: Some(Box::new(watcher)), ..cpu::Settings::default() };
    let outcome = cpu::interpret(
        slice::from_ref(program),
        slice::from_ref(listing),
        settings,
        walk.arguments,
    );
    found.map_or_else(|| ending(outcome, count), Ok)
}

/// The program has ended by itself, in the last of `count` steps.
fn ending(outcome: Result<i32, String>, count: usize) -> Result<Json, String> {
    let ending = match outcome {
        Ok(status) => format!("After this instruction, the program ends with status {status}."),
        Err(message) if count == 0 => return Err(message),
        Err(message) => {
            say(message);
            "This instruction is at fault.".into()
        }
    };
    Ok(Json::object([("step", (count - 1).into()), ("ending", ending.into())]))
}
