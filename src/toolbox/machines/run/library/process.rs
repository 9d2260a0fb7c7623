//! Leaving and looking around: `exit`, `assert`, `longjmp`, `getenv` and the clocks.
//!
//!     longjmp(buffer, 7)        pops frames down to the one that `buffer` names, and resumes it

use super::Family;
use crate::abi::RAX;
use crate::arith::Width;
use crate::toolbox::machines::run::{
    machine::Machine,
    stop::{Result, Stop, fault},
};
use std::time::{Duration, Instant, SystemTime};

pub const FUNCTIONS: Family = &[
    ("exit", |m| Err(m.exit(m.int(0)))),
    ("_exit _Exit", |m| Err(Stop::Exit(m.int(0)).into())),
    ("atexit", |m| {
        m.library.at_exit.push(m.function_at(m.word(0))?);
        Ok(0)
    }),
    ("abort", |_| Err(Stop::Abort("the program called abort".into()).into())),
    ("__assert_fail", |m| {
        let claim = String::from_utf8_lossy(m.string(0)?);
        Err(Stop::Abort(format!("assertion failed: {claim}")).into())
    }),
    ("setjmp _setjmp sigsetjmp __sigsetjmp", setjmp),
    ("longjmp _longjmp siglongjmp", longjmp),
    ("getenv", getenv),
    ("time", |m| {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        if m.word(0) != 0 {
            m.memory.store(m.word(0), Width::I64, now.into())?;
        }
        Ok(now as i64)
    }),
    ("difftime", |m| Ok((m.word(0) as f64 - m.word(1) as f64).to_bits() as i64)),
    ("clock", |_| Ok(running_time().as_micros() as i64)),
    ("clock_gettime", |m| {
        let is_calendar = m.int(0) == 0;
        let now = if is_calendar {
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
        } else {
            running_time()
        };
        let both = u128::from(now.subsec_nanos()) << 64 | u128::from(now.as_secs());
        m.memory.put(m.word(1), &both.to_le_bytes()).map(|()| 0)
    }),
];

impl Machine<'_> {
    pub fn exit(&mut self, status: i32) -> Box<Stop> {
        while let Some(handler) = self.library.at_exit.pop() {
            if let Err(stop) = self.call_back(handler, &[]) {
                return stop;
            }
        }
        Stop::Exit(status).into()
    }
}

/// Since a clock was first read.
fn running_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

fn setjmp(m: &mut Machine) -> Result<i64> {
    let Some(frame) = m.frames.last() else { return Ok(0) };
    let state = [m.frames.len(), frame.serial, frame.next, m.library.nesting];
    m.memory.put(m.word(0), state.map(usize::to_le_bytes).as_flattened()).map(|()| 0)
}

fn longjmp(m: &mut Machine) -> Result<i64> {
    let words = m.memory.read(m.word(0), 32)?.as_chunks().0;
    let [depth, serial, next, nesting] = std::array::from_fn(|at| usize::from_le_bytes(words[at]));
    let frame = m.frames.get(depth.wrapping_sub(1));
    if !frame.is_some_and(|frame| frame.serial == serial && next < frame.code.insts.len()) {
        return fault("no function that is still running has called setjmp with this buffer");
    }
    while m.frames.len() > depth {
        m.leave();
    }
    (m.frames[depth - 1].next, m.library.nesting) = (next, nesting);
    m.places[RAX.0 as usize] = if m.int(1) == 0 { 1 } else { m.int(1) as u128 };
    Err(Stop::Jumped.into())
}

fn getenv(m: &mut Machine) -> Result<i64> {
    let (wanted, mut at) = ([m.string(0)?, b"="].concat(), m.library.environment);
    loop {
        match m.memory.load(at, Width::I64)? as i64 {
            0 => return Ok(0),
            setting if m.memory.string(setting, wanted.len())? == wanted => {
                return Ok(setting + wanted.len() as i64);
            }
            _ => at += 8,
        }
    }
}
