//! The clocks of `time.h`.
//!
//!     time(0)        the seconds since 1970

use super::{Family, errno::EINVAL};
use crate::toolbox::base::host::system::{self, calendar_time, running_time};
use crate::toolbox::machines::process::{Process, stop::Result};
use std::time::Duration;

const CLOCK_REALTIME: i32 = 0;
const TIME_UTC: i32 = 1;

pub const FUNCTIONS: Family = &[
    ("time", time),
    ("difftime", |m| {
        let seconds = m.word(0) as f64 - m.word(1) as f64;
        Ok(seconds.to_bits() as i64)
    }),
    ("clock", |m| Ok(running_time().saturating_sub(m.library.slept).as_micros() as i64)),
    ("sleep", |m| sleep(m, Duration::from_secs((m.int(0) as u32).into()))),
    ("usleep", |m| sleep(m, Duration::from_micros((m.int(0) as u32).into()))),
    ("nanosleep", nanosleep),
    ("clock_gettime", |m| {
        let now = if m.int(0) == CLOCK_REALTIME { calendar_time() } else { running_time() };
        put_time(m, m.word(1), now, 0)
    }),
    ("gettimeofday", gettimeofday),
    ("timespec_get", |m| match m.int(1) {
        TIME_UTC => put_time(m, m.word(0), calendar_time(), TIME_UTC.into()),
        _ => Ok(0),
    }),
];

fn time(m: &mut Process) -> Result<i64> {
    let now = calendar_time().as_secs() as i64;
    if m.word(0) != 0 {
        m.memory.store_word(m.word(0), now)?;
    }
    Ok(now)
}

fn gettimeofday(m: &mut Process) -> Result<i64> {
    let now = calendar_time();
    if m.word(0) != 0 {
        m.memory.store_word(m.word(0), now.as_secs() as i64)?;
        m.memory.store_word(m.word(0) + 8, now.subsec_micros().into())?;
    }
    Ok(0)
}

fn nanosleep(m: &mut Process) -> Result<i64> {
    let seconds = m.memory.load_word(m.word(0))?;
    let nanoseconds = m.memory.load_word(m.word(0) + 8)?;
    if seconds < 0 || !(0..1_000_000_000).contains(&nanoseconds) {
        return m.fail(EINVAL, -1);
    }
    sleep(m, Duration::new(seconds as u64, nanoseconds as u32))
}

/// `clock` counts only the time in which the program works.
fn sleep(m: &mut Process, time: Duration) -> Result<i64> {
    let before = running_time();
    system::sleep(time);
    m.library.slept += running_time() - before;
    Ok(0)
}

/// Fills a `struct timespec`, and returns `result`.
fn put_time(m: &mut Process, address: i64, time: Duration, result: i64) -> Result<i64> {
    let timespec = [time.as_secs(), time.subsec_nanos().into()];
    m.memory.put(address, timespec.map(u64::to_le_bytes).as_flattened())?;
    Ok(result)
}
