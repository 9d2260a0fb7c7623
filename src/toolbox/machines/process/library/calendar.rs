//! The calendar of `time.h`: `struct tm`, and the ways to and from it.
//!
//!     gmtime(&t)        the address of a struct that the next call overwrites

use super::Family;
use super::date::{DAY, Date, HOUR};
use super::errno::EOVERFLOW;
use super::strftime::expand;
use super::zone::{Setting, Zone};
use crate::arith::Width;
use crate::toolbox::machines::process::{Process, object::Kind, stop::Result};
use std::sync::LazyLock;

// A `struct tm` starts with nine `int`s, which have these offsets.
pub const SECOND: i64 = 0;
pub const MINUTE: i64 = 4;
pub const HOUR_OF_DAY: i64 = 8;
pub const DAY_OF_MONTH: i64 = 12;
pub const MONTH: i64 = 16;
pub const YEAR: i64 = 20;
pub const WEEKDAY: i64 = 24;
pub const YEAR_DAY: i64 = 28;
const IS_SUMMER: i64 = 32;
// A `long` and a pointer follow them.
pub const OFFSET: i64 = 40;
pub const ZONE_NAME: i64 = 48;
const TM_BYTES: usize = 56;

pub const FIRST_YEAR: i64 = 1900;
/// No year that an `int` holds is this many seconds away.
const MOST_SECONDS: u64 = 1 << 56;

static ZONE: LazyLock<Zone> = LazyLock::new(Zone::local);

pub const FUNCTIONS: Family = &[
    ("gmtime", |m| break_down(m, universal, 0)),
    ("gmtime_r", |m| break_down(m, universal, m.word(1))),
    ("localtime", |m| break_down(m, local, 0)),
    ("localtime_r", |m| break_down(m, local, m.word(1))),
    ("mktime", mktime),
    ("asctime", |m| asctime(m, m.word(0))),
    ("ctime", |m| match break_down(m, local, 0)? {
        0 => Ok(0),
        tm => asctime(m, tm),
    }),
    ("tzset", |_| Ok(0)),
];

/// How the clocks are set at a time.
type Clocks = fn(i64) -> Setting;

fn universal(_: i64) -> Setting {
    Setting { offset: 0, is_summer: false, name: b"GMT".into() }
}

fn local(time: i64) -> Setting {
    ZONE.setting(time)
}

/// One of the `int`s of a `struct tm`.
pub fn member(m: &Process, tm: i64, offset: i64) -> Result<i64> {
    Ok((m.memory.load(tm.wrapping_add(offset), Width::I32)? as i32).into())
}

/// Fills the struct at `tm`, or else the library's own.
fn break_down(m: &mut Process, clocks: Clocks, mut tm: i64) -> Result<i64> {
    let time = m.memory.load_word(m.word(0))?;
    if tm == 0 {
        tm = m.keep("struct tm", |_| Ok(vec![0; TM_BYTES]))?;
    }
    if fill(m, tm, time, clocks)? { Ok(tm) } else { m.fail(EOVERFLOW, 0) }
}

/// Says whether the year fits.
fn fill(m: &mut Process, tm: i64, time: i64, clocks: Clocks) -> Result<bool> {
    if time.unsigned_abs() > MOST_SECONDS {
        return Ok(false);
    }
    let Setting { offset, is_summer, name } = clocks(time);
    let Date { second, minute, hour, day, month, year, weekday, year_day } =
        Date::at(time + offset);
    let year = year - FIRST_YEAR;
    if i32::try_from(year).is_err() {
        return Ok(false);
    }
    let members = [second, minute, hour, day, month, year, weekday, year_day, is_summer.into()];
    m.memory.put(tm, members.map(|member| (member as i32).to_le_bytes()).as_flattened())?;
    m.memory.store_word(tm + OFFSET, offset)?;
    let name = match m.library.zone_names.get(&name) {
        Some(&address) => address,
        None => {
            let address = m.memory.allocate_string(Kind::Constant, &name)?;
            *m.library.zone_names.entry(name).or_insert(address)
        }
    };
    m.memory.store_word(tm + ZONE_NAME, name)?;
    Ok(true)
}

/// Finds the time that a struct shows, and brings each of its members into range.
fn mktime(m: &mut Process) -> Result<i64> {
    let tm = m.word(0);
    let date = Date {
        second: member(m, tm, SECOND)?,
        minute: member(m, tm, MINUTE)?,
        hour: member(m, tm, HOUR_OF_DAY)?,
        day: member(m, tm, DAY_OF_MONTH)?,
        month: member(m, tm, MONTH)?,
        year: member(m, tm, YEAR)? + FIRST_YEAR,
        weekday: 0,
        year_day: 0,
    };
    let shown = date.seconds();
    let mut setting = local(shown - local(shown - DAY).offset);
    // In the hour that a change skips, the clocks are read as they were before it.
    if local(shown - setting.offset).offset != setting.offset {
        setting = local(shown - DAY);
    }
    let mut time = shown - setting.offset;
    // The struct may insist on summer time or on winter time, whatever the date.
    match member(m, tm, IS_SUMMER)? {
        0 if setting.is_summer => time += HOUR,
        1.. if !setting.is_summer => time -= HOUR,
        _ => {}
    }
    if fill(m, tm, time, local)? { Ok(time) } else { m.fail(EOVERFLOW, -1) }
}

fn asctime(m: &mut Process, tm: i64) -> Result<i64> {
    let text = expand(m, b"%c\n", tm)?;
    let buffer = m.keep("asctime", |_| Ok(vec![0; 128]))?;
    m.put_text(buffer, &text)?;
    Ok(buffer)
}
