//! Leaving and looking around: `exit`, `assert`, `longjmp`, `getenv`, `system` and `setlocale`.
//!
//!     longjmp(buffer, 7)        pops frames down to the one that `buffer` names, and resumes it

use super::{Controlling, Family, call_back, signal::abort};
use crate::abi::RAX;
use crate::toolbox::machines::process::Processor;
use crate::toolbox::machines::process::{
    Process,
    stop::{Result, Stop, fault},
};

use crate::toolbox::base::host::{os, system};

pub const CONTROLLING: Family<Controlling> = &[
    ("exit", |cpu| {
        let status = cpu.process().int(0);
        Err(exit(cpu, status))
    }),
    ("abort", |cpu| abort(cpu, "the program called abort".into())),
    ("__assert_fail", |cpu| {
        let message =
            format!("assertion failed: {}", String::from_utf8_lossy(cpu.process().string(0)?));
        abort(cpu, message)
    }),
    ("__stack_chk_fail", |cpu| abort(cpu, "stack smashing detected".into())),
    ("setjmp _setjmp", |cpu| setjmp(cpu, false)),
    ("sigsetjmp __sigsetjmp", |cpu| {
        let saves_mask = cpu.process().int(1) != 0;
        setjmp(cpu, saves_mask)
    }),
    ("longjmp _longjmp siglongjmp", longjmp),
];

pub const FUNCTIONS: Family = &[
    ("_exit _Exit", |m| Err(Stop::Exit(m.int(0)).into())),
    ("atexit", |m| {
        let handler = m.function_at(m.word(0))?;
        m.library.at_exit.push(handler);
        Ok(0)
    }),
    ("getenv", getenv),
    ("getpid", |_| Ok(system::process_id().into())),
    ("system", run_command),
    ("setlocale", setlocale),
];

/// How many words a `jmp_buf` has.
const BUFFER_WORDS: i64 = 25;

/// Runs the handlers that `atexit` was given, the last first.
pub fn exit(cpu: &mut dyn Processor, status: i32) -> Box<Stop> {
    while let Some(handler) = cpu.process().library.at_exit.pop() {
        if let Err(stop) = call_back(cpu, handler, &[]) {
            return stop;
        }
    }
    cpu.process().library.has_exited = true;
    Stop::Exit(status).into()
}

/// Fills a `jmp_buf` with how many words follow, how deep the library is, which signals may still
/// be blocked after a jump, and where the caller is.
fn setjmp(cpu: &mut dyn Processor, saves_mask: bool) -> Result<i64> {
    let bookmark = cpu.bookmark();
    let m = cpu.process();
    let mask = if saves_mask { m.library.signals.blocked } else { u64::MAX };
    let head = [2 + bookmark.len() as i64, m.library.nesting as i64, mask as i64];
    let bytes: Vec<u8> = head.into_iter().chain(bookmark).flat_map(i64::to_le_bytes).collect();
    m.memory.put(m.word(0), &bytes)?;
    Ok(0)
}

fn longjmp(cpu: &mut dyn Processor) -> Result<i64> {
    let m = cpu.process();
    let buffer = m.word(0);
    // This is the second result of `setjmp`, which is never 0.
    let result = i64::from(if m.int(1) == 0 { 1 } else { m.int(1) });
    let last = m.memory.load_word(buffer)?.min(BUFFER_WORDS - 1);
    let words = (1..=last).map(|index| m.memory.load_word(buffer + 8 * index));
    if let [nesting, mask, bookmark @ ..] = &words.collect::<Result<Vec<i64>>>()?[..]
        && (0..=m.library.nesting as i64).contains(nesting)
        && cpu.resume(bookmark).is_some()
    {
        let m = cpu.process();
        m.library.nesting = *nesting as usize;
        m.library.signals.blocked &= *mask as u64;
        m.places[RAX.0 as usize] = result.into();
        return Err(Stop::Jumped.into());
    }
    fault("no function that is still running has called setjmp with this buffer")
}

fn run_command(m: &mut Process) -> Result<i64> {
    // A null pointer asks whether there is a shell.
    if m.word(0) == 0 {
        return Ok(1);
    }
    let files = [m.stdin(), m.stdout(), m.stderr()].map(|file| m.inherited(file));
    Ok(system::shell(os::name(m.string(0)?), files).map_or(-1, i64::from))
}

/// There is only the "C" locale, and it stands in for the user's own.
fn setlocale(m: &mut Process) -> Result<i64> {
    if m.word(1) != 0 && !matches!(m.string(1)?, b"" | b"C" | b"POSIX" | b"C.UTF-8") {
        return Ok(0);
    }
    m.keep("locale", |_| Ok(b"C\0".into()))
}

fn getenv(m: &mut Process) -> Result<i64> {
    let prefix = [m.string(0)?, b"="].concat();
    let mut at = m.library.environment;
    loop {
        let setting = m.memory.load_word(at)?;
        if setting == 0 {
            return Ok(0);
        }
        if m.memory.string(setting, prefix.len())? == prefix {
            return Ok(setting + prefix.len() as i64);
        }
        at += 8;
    }
}
