//! The Gregorian calendar: from the seconds since 1970 to a date, and back.
//!
//!     86400 * 365        Friday 1 January 1971, 00:00:00

pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;
/// 1 January 1970 was a Thursday.
const FIRST_WEEKDAY: i64 = 4;
const DAYS_IN_400_YEARS: i64 = 146_097;
const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/// As a `struct tm`, but with the year in full. Months, weekdays and `year_day` count from 0.
#[derive(Clone, Copy)]
pub struct Date {
    pub second: i64,
    pub minute: i64,
    pub hour: i64,
    pub day: i64,
    pub month: i64,
    pub year: i64,
    pub weekday: i64,
    pub year_day: i64,
}

impl Date {
    pub fn at(seconds: i64) -> Date {
        let days = seconds.div_euclid(DAY);
        let time = seconds.rem_euclid(DAY);
        // The guess is at most two years too late.
        let mut year = 1971 + (400 * days).div_euclid(DAYS_IN_400_YEARS);
        while days_before(year, 0) > days {
            year -= 1;
        }
        let month = (0..12).rfind(|&month| days_before(year, month) <= days).unwrap_or(0);
        Date {
            second: time % 60,
            minute: time / 60 % 60,
            hour: time / HOUR,
            day: days - days_before(year, month) + 1,
            month,
            year,
            weekday: weekday(days),
            year_day: days - days_before(year, 0),
        }
    }

    /// Each part may be out of its range: 32 January is 1 February.
    pub fn seconds(self) -> i64 {
        let days = days_before(self.year, self.month) + self.day - 1;
        days * DAY + self.hour * HOUR + self.minute * 60 + self.second
    }
}

pub fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub fn weekday(days: i64) -> i64 {
    (days + FIRST_WEEKDAY).rem_euclid(7)
}

/// The days from the start of 1970 to the start of a month, which may lie outside its year.
pub fn days_before(year: i64, month: i64) -> i64 {
    let year = year + month.div_euclid(12);
    let month = month.rem_euclid(12);
    let leap_years = |last: i64| last.div_euclid(4) - last.div_euclid(100) + last.div_euclid(400);
    let leap_days = leap_years(if month < 2 { year - 1 } else { year }) - leap_years(1969);
    365 * (year - 1970) + leap_days + DAYS_BEFORE_MONTH[month as usize]
}
