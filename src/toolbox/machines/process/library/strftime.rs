//! `strftime`, in the "C" locale. Each conversion reads only the members that it shows, so the
//! others may be unset.
//!
//!     "%d %b %Y"        "01 Jan 1971"

use super::Family;
use super::calendar::{DAY_OF_MONTH, FIRST_YEAR, HOUR_OF_DAY, MINUTE, MONTH, OFFSET, SECOND};
use super::calendar::{WEEKDAY, YEAR, YEAR_DAY, ZONE_NAME, member};
use super::date::{HOUR, is_leap};
use super::varargs::{take_while, unknown};
use crate::toolbox::machines::process::{Process, stop::Result};

const DAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const MONTHS: &str =
    "January February March April May June July August September October November December";

pub const FUNCTIONS: Family = &[("strftime", |m| {
    let text = expand(m, m.string(2)?, m.word(3))?;
    if text.len() >= m.size(1) {
        return Ok(0);
    }
    m.put_text(m.word(0), &text)?;
    Ok(text.len() as i64)
})];

pub fn expand(m: &Process, mut format: &[u8], tm: i64) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    loop {
        out.extend(take_while(&mut format, |byte| byte != b'%'));
        if format.split_off_first().is_none() {
            return Ok(out);
        }
        // `E` and `O` ask for a locale's other forms. glibc's `-` asks for no padding.
        let flags = take_while(&mut format, |byte| b"EO-".contains(&byte));
        let letter = format.split_off_first().copied().unwrap_or(b'%');
        if let Some(parts) = compound(letter) {
            out.extend(expand(m, parts.as_bytes(), tm)?);
        } else if let Some((number, digits)) = number(m, letter, tm)? {
            let digits = if flags.contains(&b'-') { 0 } else { digits };
            let text = match letter {
                b'e' | b'k' | b'l' => format!("{number:digits$}"),
                _ => format!("{number:0digits$}"),
            };
            out.extend(text.bytes());
        } else {
            out.extend(word(m, letter, tm)?.bytes());
        }
    }
}

fn compound(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'c' => "%a %b %e %T %Y",
        b'D' | b'x' => "%m/%d/%y",
        b'F' => "%Y-%m-%d",
        b'r' => "%I:%M:%S %p",
        b'R' => "%H:%M",
        b'T' | b'X' => "%H:%M:%S",
        _ => return None,
    })
}

/// The number that a letter stands for, and how many digits it gets.
fn number(m: &Process, letter: u8, tm: i64) -> Result<Option<(i64, usize)>> {
    let get = |offset| member(m, tm, offset);
    Ok(Some(match letter {
        b'S' => (get(SECOND)?, 2),
        b'M' => (get(MINUTE)?, 2),
        b'H' | b'k' => (get(HOUR_OF_DAY)?, 2),
        b'I' | b'l' => ((get(HOUR_OF_DAY)? + 11) % 12 + 1, 2),
        b'd' | b'e' => (get(DAY_OF_MONTH)?, 2),
        b'm' => (get(MONTH)? + 1, 2),
        b'Y' => (get(YEAR)? + FIRST_YEAR, 1),
        b'y' => (get(YEAR)?.rem_euclid(100), 2),
        b'C' => ((get(YEAR)? + FIRST_YEAR).div_euclid(100), 2),
        b'j' => (get(YEAR_DAY)? + 1, 3),
        b'w' => (get(WEEKDAY)?, 1),
        b'u' => ((get(WEEKDAY)? + 6) % 7 + 1, 1),
        b'U' => ((get(YEAR_DAY)? + 7 - get(WEEKDAY)?) / 7, 2),
        b'W' => ((get(YEAR_DAY)? + 7 - (get(WEEKDAY)? + 6) % 7) / 7, 2),
        b'G' => (iso_week(m, tm)?.0, 1),
        b'g' => (iso_week(m, tm)?.0.rem_euclid(100), 2),
        b'V' => (iso_week(m, tm)?.1, 2),
        _ => return Ok(None),
    }))
}

/// The year and the week by ISO 8601, where a week belongs to the year of its Thursday.
fn iso_week(m: &Process, tm: i64) -> Result<(i64, i64)> {
    let length = |year| 365 + i64::from(is_leap(year));
    let mut year = member(m, tm, YEAR)? + FIRST_YEAR;
    let mut thursday = member(m, tm, YEAR_DAY)? + 3 - (member(m, tm, WEEKDAY)? + 6) % 7;
    if thursday < 0 {
        year -= 1;
        thursday += length(year);
    } else if thursday >= length(year) {
        thursday -= length(year);
        year += 1;
    }
    Ok((year, thursday / 7 + 1))
}

fn word(m: &Process, letter: u8, tm: i64) -> Result<String> {
    let name = |names: &'static str, offset| -> Result<&str> {
        Ok(names.split(' ').nth(member(m, tm, offset)? as usize).unwrap_or("?"))
    };
    Ok(match letter {
        b'A' => name(DAYS, WEEKDAY)?.into(),
        b'a' => format!("{:.3}", name(DAYS, WEEKDAY)?),
        b'B' => name(MONTHS, MONTH)?.into(),
        b'b' | b'h' => format!("{:.3}", name(MONTHS, MONTH)?),
        b'p' => if member(m, tm, HOUR_OF_DAY)? < 12 { "AM" } else { "PM" }.into(),
        b'z' => {
            let offset = m.memory.load_word(tm.wrapping_add(OFFSET))?;
            format!("{:+05}", offset / HOUR * 100 + offset / 60 % 60)
        }
        b'Z' => match m.memory.load_word(tm.wrapping_add(ZONE_NAME))? {
            0 => String::new(),
            name => String::from_utf8_lossy(m.text(name, usize::MAX)?).into(),
        },
        b'n' => "\n".into(),
        b't' => "\t".into(),
        b'%' => "%".into(),
        _ => return unknown(letter),
    })
}
