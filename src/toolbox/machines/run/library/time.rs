//! The clocks of `time.h`.
//!
//!     time(0)        the seconds since 1970

use super::Family;
use crate::toolbox::machines::run::{machine::Machine, stop::Result};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

const CLOCK_REALTIME: i32 = 0;

pub const FUNCTIONS: Family = &[
    ("time", time),
    ("difftime", |m| {
        let seconds = m.word(0) as f64 - m.word(1) as f64;
        Ok(seconds.to_bits() as i64)
    }),
    ("clock", |_| Ok(running_time().as_micros() as i64)),
    ("clock_gettime", clock_gettime),
];

fn time(m: &mut Machine) -> Result<i64> {
    let now = calendar_time().as_secs() as i64;
    if m.word(0) != 0 {
        m.memory.store_word(m.word(0), now)?;
    }
    Ok(now)
}

fn clock_gettime(m: &mut Machine) -> Result<i64> {
    let now = if m.int(0) == CLOCK_REALTIME { calendar_time() } else { running_time() };
    let timespec = [now.as_secs(), now.subsec_nanos().into()];
    m.memory.put(m.word(1), timespec.map(u64::to_le_bytes).as_flattened())?;
    Ok(0)
}

fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Since a clock was first read.
fn running_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
