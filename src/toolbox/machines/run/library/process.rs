//! Leaving and looking around: `exit`, `assert`, `longjmp`, `getenv`, `system` and `setlocale`.
//!
//!     longjmp(buffer, 7)        pops frames down to the one that `buffer` names, and resumes it

use super::{Family, signal::abort};
use crate::abi::RAX;
use crate::toolbox::machines::run::{
    machine::Machine,
    stop::{Result, Stop, fault},
};

use crate::toolbox::base::host::{os, system};

pub const FUNCTIONS: Family = &[
    ("exit", |m| Err(m.exit(m.int(0)))),
    ("_exit _Exit", |m| Err(Stop::Exit(m.int(0)).into())),
    ("atexit", |m| {
        let handler = m.function_at(m.word(0))?;
        m.library.at_exit.push(handler);
        Ok(0)
    }),
    ("abort", |m| abort(m, "the program called abort".into())),
    ("__assert_fail", |m| {
        let claim = String::from_utf8_lossy(m.string(0)?);
        abort(m, format!("assertion failed: {claim}"))
    }),
    ("setjmp _setjmp", |m| setjmp(m, false)),
    ("sigsetjmp __sigsetjmp", |m| setjmp(m, m.int(1) != 0)),
    ("longjmp _longjmp siglongjmp", longjmp),
    ("getenv", getenv),
    ("getpid", |_| Ok(system::process_id().into())),
    ("system", run_command),
    ("setlocale", setlocale),
];

impl Machine<'_> {
    /// Runs the handlers that `atexit` was given, the last first.
    pub fn exit(&mut self, status: i32) -> Box<Stop> {
        while let Some(handler) = self.library.at_exit.pop() {
            if let Err(stop) = self.call_back(handler, &[]) {
                return stop;
            }
        }
        self.library.has_exited = true;
        Stop::Exit(status).into()
    }
}

/// Fills a `jmp_buf` with five words, which say where the caller is, and which signals may still be
/// blocked after a jump.
fn setjmp(m: &mut Machine, saves_mask: bool) -> Result<i64> {
    let Some(frame) = m.frames.last() else { return Ok(0) };
    let words = [m.frames.len(), frame.serial, frame.next, m.library.nesting];
    let mask = if saves_mask { m.library.signals.blocked } else { u64::MAX };
    let mut bytes = words.map(usize::to_le_bytes).to_vec();
    bytes.push(mask.to_le_bytes());
    m.memory.put(m.word(0), bytes.as_flattened())?;
    Ok(0)
}

fn longjmp(m: &mut Machine) -> Result<i64> {
    let (words, _) = m.memory.read(m.word(0), 5 * 8)?.as_chunks();
    let depth = usize::from_le_bytes(words[0]);
    let serial = usize::from_le_bytes(words[1]);
    let next = usize::from_le_bytes(words[2]);
    let nesting = usize::from_le_bytes(words[3]);
    let mask = u64::from_le_bytes(words[4]);
    let frame = m.frames.get(depth.wrapping_sub(1));
    if !frame.is_some_and(|frame| frame.serial == serial && next < frame.code.insts.len()) {
        return fault("no function that is still running has called setjmp with this buffer");
    }
    while m.frames.len() > depth {
        m.leave();
    }
    m.frames[depth - 1].next = next;
    m.library.nesting = nesting;
    m.library.signals.blocked &= mask;
    // This is the second result of `setjmp`, which is never 0.
    m.places[RAX.0 as usize] = if m.int(1) == 0 { 1 } else { m.word(1) }.into();
    Err(Stop::Jumped.into())
}

fn run_command(m: &mut Machine) -> Result<i64> {
    // A null pointer asks whether there is a shell.
    if m.word(0) == 0 {
        return Ok(1);
    }
    let files = [m.stdin(), m.stdout(), m.stderr()].map(|file| m.inherited(file));
    Ok(system::shell(os::name(m.string(0)?), files).map_or(-1, i64::from))
}

/// There is only the "C" locale, and it stands in for the user's own.
fn setlocale(m: &mut Machine) -> Result<i64> {
    if m.word(1) != 0 && !matches!(m.string(1)?, b"" | b"C" | b"POSIX" | b"C.UTF-8") {
        return Ok(0);
    }
    m.keep("locale", |_| Ok(b"C\0".into()))
}

fn getenv(m: &mut Machine) -> Result<i64> {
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
