//! `minic run --native`: the processor itself runs the program, and no other tool takes part.
//!
//!     a.c, b.c --compile--> objects --+
//!                           runtime --+--link--> bytes --launch--> this process

mod runtime;

use crate::source::Error;
use crate::toolbox::base::host::launch;
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::pipeline;
use crate::toolbox::build::settings::Settings;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::run::find_main;
use crate::toolbox::report;
use crate::toolbox::x86::link::{Name, Refusal, link};
use runtime::Runtime;

/// Returns only if the program cannot be started.
pub fn execute(
    mut programs: Vec<Program>,
    settings: &Settings,
    arguments: &[Vec<u8>],
) -> Result<(), String> {
    if !system::is_target() {
        return Err(complaint(format!("'--native' needs x86-64 Linux, not {}", system::name())));
    }
    let with_main = programs.iter().position(|program| find_main(&program.ast).is_ok());
    let Some(with_main) = with_main else {
        return Err(complaint("there is no function 'main' to run"));
    };
    let functions: Vec<_> =
        programs.iter_mut().map(|it| std::mem::take(&mut it.functions)).collect();
    let Program { unit, ast, .. } = &programs[with_main];
    let runtime = Runtime::new(ast.notes.answer.map(|answer| ast.ty(answer)));

    let mut objects = Vec::new();
    for (program, functions) in programs.iter().zip(functions) {
        objects.push(pipeline::object(&program.unit, &program.ast, functions, settings));
    }
    objects.push(runtime.object());
    let bytes = link(&objects, runtime::ENTRY).map_err(|refusal| describe(refusal, &programs))?;
    Err(launch::launch(&bytes, &unit.sources.files[unit.main_file].name, arguments))
}

fn describe(refusal: Refusal, programs: &[Program]) -> String {
    if let Some(Name { object, id }) = refusal.culprit
        && let Some(Program { unit, ast, .. }) = programs.get(object)
    {
        return report::error(unit, &Error::new(ast[id].pos, refusal.message));
    }
    complaint(refusal.message)
}
