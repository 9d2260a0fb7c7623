//! The local time zone. `TZ` names one of the system's files or gives a rule; a file lists the
//! changes of the past, and ends in a rule for the future.
//!
//!     CET-1CEST,M3.5.0,M10.5.0/3        UTC+1, and UTC+2 from March's last Sunday to October's

use super::date::{DAY, Date, HOUR, days_before, is_leap, weekday};
use super::varargs::{take_mark, take_number, take_while};
use crate::toolbox::base::host::{files, system};
use crate::toolbox::base::message::MIB;
use std::path::Path;

const HEADER_BYTES: usize = 44;
/// When a rule has a summer time and does not say when.
const USUAL_CHANGES: &[u8] = b",M3.2.0,M11.1.0";

/// How the clocks are set for a while.
#[derive(Clone)]
pub struct Setting {
    /// Seconds east of Greenwich.
    pub offset: i64,
    pub is_summer: bool,
    pub name: Vec<u8>,
}

#[derive(Default)]
pub struct Zone {
    /// When each setting begins. The first has always been.
    changes: Vec<(i64, Setting)>,
    rule: Vec<u8>,
}

impl Zone {
    pub fn local() -> Zone {
        let name = system::variable("TZ").unwrap_or_else(|| "/etc/localtime".into());
        let name = name.to_string_lossy();
        let name = name.trim_start_matches(':');
        let path = Path::new("/usr/share/zoneinfo").join(name);
        let file = files::read_at_most(&path, MIB as u64).unwrap_or_default();
        read_file(&file).unwrap_or_else(|| Zone { changes: Vec::new(), rule: name.into() })
    }

    pub fn setting(&self, time: i64) -> Setting {
        let begun = self.changes.partition_point(|&(start, _)| start <= time);
        let by_rule =
            if begun == self.changes.len() { follow_rule(&self.rule, time) } else { None };
        let listed = self.changes[..begun].last().map(|(_, setting)| setting.clone());
        by_rule.or(listed).unwrap_or(Setting { offset: 0, is_summer: false, name: b"UTC".into() })
    }
}

/// A TZif file has all its tables twice, first with times of 4 bytes and then with times of 8.
fn read_file(mut file: &[u8]) -> Option<Zone> {
    read_tables(&mut file, 4)?;
    let changes = read_tables(&mut file, 8)?;
    Some(Zone { changes, rule: file.trim_ascii().into() })
}

fn read_tables(file: &mut &[u8], time_bytes: usize) -> Option<Vec<(i64, Setting)>> {
    let header = file.split_off(..HEADER_BYTES).filter(|header| header.starts_with(b"TZif"))?;
    let count = |index: usize| big_endian(&header[20 + 4 * index..][..4]) as u32 as usize;
    let times = file.split_off(..count(3) * time_bytes)?;
    let choices = file.split_off(..count(3))?;
    let (settings, _) = file.split_off(..count(4) * 6)?.as_chunks::<6>();
    let names = file.split_off(..count(5))?;
    // Leap seconds, and two tables of flags.
    file.split_off(..count(2) * (time_bytes + 4) + count(1) + count(0))?;
    let setting = |choice: u8| {
        let entry = settings.get(usize::from(choice))?;
        let name = take_while(&mut names.get(entry[5].into()..)?, |byte| byte != 0).into();
        Some(Setting { offset: big_endian(&entry[..4]), is_summer: entry[4] != 0, name })
    };
    let mut changes = vec![(i64::MIN, setting(0)?)];
    for (time, &choice) in times.chunks(time_bytes).zip(choices) {
        changes.push((big_endian(time), setting(choice)?));
    }
    Some(changes)
}

fn big_endian(bytes: &[u8]) -> i64 {
    let sign = i64::from(bytes[0] as i8 >> 7);
    bytes.iter().fold(sign, |number, &byte| number << 8 | i64::from(byte))
}

/// rule = name offset (name offset? ("," change "," change)?)?
fn follow_rule(mut rule: &[u8], time: i64) -> Option<Setting> {
    let rule = &mut rule;
    let name = take_name(rule)?;
    let winter = Setting { offset: -take_time(rule)?, is_summer: false, name };
    let Some(name) = take_name(rule) else { return Some(winter) };
    let offset = take_time(rule).map_or(winter.offset + HOUR, |west| -west);
    let summer = Setting { offset, is_summer: true, name };
    if rule.is_empty() {
        *rule = USUAL_CHANGES;
    }
    let year = Date::at(time).year;
    let start = take_change(rule, year)? - winter.offset;
    let end = take_change(rule, year)? - summer.offset;
    // In the south, summer ends earlier in the year than it starts.
    let is_between = (start.min(end)..start.max(end)).contains(&time);
    Some(if is_between == (start < end) { summer } else { winter })
}

fn take_name(rule: &mut &[u8]) -> Option<Vec<u8>> {
    let is_quoted = take_mark(rule, b'<');
    let name = take_while(rule, |byte| byte.is_ascii_alphabetic() || is_quoted && byte != b'>');
    take_mark(rule, b'>');
    if name.is_empty() { None } else { Some(name.into()) }
}

/// time = sign? hours (":" minutes (":" seconds)?)?
fn take_time(rule: &mut &[u8]) -> Option<i64> {
    take_mark(rule, b'+');
    let sign = if take_mark(rule, b'-') { -1 } else { 1 };
    rule.first().filter(|byte| byte.is_ascii_digit())?;
    let mut seconds = 0;
    for unit in [HOUR, 60, 1] {
        seconds += unit * take_number(rule) as i64;
        take_mark(rule, b':');
    }
    Some(sign * seconds)
}

/// change = ("M" month "." week "." weekday | "J"? day) ("/" time)?
fn take_change(rule: &mut &[u8], year: i64) -> Option<i64> {
    take_mark(rule, b',');
    let style = take_while(rule, |byte| byte.is_ascii_alphabetic());
    let mut number = || {
        take_mark(rule, b'.');
        take_number(rule) as i64
    };
    let day = match (style, number()) {
        (b"M", month) => {
            let first = days_before(year, month - 1);
            let week = number();
            let day = first + 7 * (week - 1) + (number() - weekday(first)).rem_euclid(7);
            // Week 5 is the last, even if the month has only four.
            if day < days_before(year, month) { day } else { day - 7 }
        }
        // This count leaves out 29 February.
        (b"J", day) => days_before(year, 0) + day - i64::from(day < 60 || !is_leap(year)),
        (_, day) => days_before(year, 0) + day,
    };
    let time = if take_mark(rule, b'/') { take_time(rule)? } else { 2 * HOUR };
    Some((day * DAY).saturating_add(time))
}
