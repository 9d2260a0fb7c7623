//! Under a cap on memory, starts minic again, set up to be frugal.
//!
//! Two things cannot be done from inside a process in safe Rust. One is to stop glibc's `malloc`
//! from reserving 64 MiB of addresses for each thread: it reads that setting when it starts. The
//! other is to outlive an allocation that fails. A parent can do both.
//!
//! But a parent cannot tell a program's `abort` from minic's, nor pass on the signal that kills it.
//! So `minic run` has none: the new minic takes this one's place.

use super::os;
use crate::toolbox::base::message::{MIB, complaint};
use std::process::Command;

/// A variable of the environment that tells the second minic not to start a third.
const IS_CHILD: &str = "MINIC_CAPPED";
const SIGABRT: i32 = 6;
/// A shell reports a death by a signal as this plus the signal's number.
const SIGNALLED: i32 = 128;

/// Returns `Ok` only if this process is to do the work itself.
pub fn delegate() -> Result<(), String> {
    if std::env::var_os(IS_CHILD).is_some() {
        return Ok(());
    }
    let Some(cap) = crate::limits::memory_cap() else { return Ok(()) };
    let cannot_start = |error| complaint(format!("cannot start: {error}"));
    let mut again = frugal_command().map_err(cannot_start)?;
    if std::env::args_os().nth(1).is_some_and(|command| command == "run") {
        return Err(cannot_start(os::turn_into(&mut again)));
    }
    let status = again.status().map_err(cannot_start)?;
    match os::signal(status) {
        Some(SIGABRT) => {
            let allowed = cap / MIB;
            Err(complaint(format!("cannot finish in the {allowed} MiB that 'ulimit' allows")))
        }
        Some(signal) => std::process::exit(SIGNALLED + signal),
        None => std::process::exit(status.code().unwrap_or(1)),
    }
}

fn frugal_command() -> std::io::Result<Command> {
    let mut args = std::env::args_os();
    let mut command = Command::new(std::env::current_exe()?);
    os::rename(&mut command, &args.next().unwrap_or_default());
    command.args(args);
    command.env(IS_CHILD, "1");
    command.env("MALLOC_ARENA_MAX", "1");
    // If more room brought more threads, their stacks could leave less for the heap than before.
    command.env("MINIC_THREADS", "1");
    Ok(command)
}
