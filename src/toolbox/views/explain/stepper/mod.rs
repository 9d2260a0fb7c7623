//! Runs a program on the x86 interpreter as far as one step, and tells the page what it finds there.
//!
//! Nothing is kept from one question to the next. Each runs the program from its start, so going
//! back is only stopping sooner, and there is no log of changes to undo.

pub mod course;
mod locals;
pub mod own;
mod registers;
mod stack;

use super::json::Json;
use super::source::Source;
use crate::toolbox::base::message::say;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::cpu::listing::Listing;
use crate::toolbox::machines::cpu::{self, Cpu};
use course::{Course, Goal, Spot};
use own::Own;
use std::slice;

pub struct Walk<'a> {
    /// How many instructions to run.
    pub steps: usize,
    pub goal: Goal,
    pub arguments: &'a [Vec<u8>],
    /// A lab's inputs, such as `a=3`.
    pub values: &'a [String],
}

pub fn walk(
    program: &Program,
    listing: &Listing,
    own: &Own,
    source: &mut Source,
    walk: &Walk,
) -> Result<Json, String> {
    let lines: Vec<usize> = listing.instructions().map(|it| source.index(it.pos)).collect();
    let mut course = Course::default();
    let mut stores = stack::Stores::default();
    let mut first_depth = 0;
    let mut found = None;
    let watcher = |cpu: &Cpu| {
        stores.follow(cpu);
        let ordinal = cpu.upcoming().ordinal;
        let serial = cpu.frames.last().map_or(0, |frame| frame.serial);
        let spot = Spot { depth: cpu.frames.len(), serial, line: lines[ordinal], ordinal };
        if course.count == walk.steps {
            first_depth = spot.depth;
        }
        let least = walk.steps.saturating_add(usize::from(!matches!(walk.goal, Goal::Here)));
        if course.count >= least && course.reaches(walk.goal, first_depth, spot) {
            let site = own.site(ordinal);
            found = Some(Json::object([
                ("step", course.count.into()),
                ("source", spot.line.into()),
                ("function", site.map(|site| site.function).into()),
                ("instruction", site.map(|site| site.line).into()),
                ("back", course.ways_back(spot)),
                ("registers", registers::registers(cpu, site)),
                ("flags", registers::flags(cpu)),
                ("frames", stack::frames(cpu, &stores, own)),
            ]));
        }
        course.pass(spot);
        found.is_none()
    };
    let settings = cpu::Settings { watcher: Some(Box::new(watcher)), ..cpu::Settings::default() };
    let outcome = cpu::interpret(
        slice::from_ref(program),
        slice::from_ref(listing),
        settings,
        walk.arguments,
    );
    found.map_or_else(|| ending(outcome, course.count), Ok)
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
