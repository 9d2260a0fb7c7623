//! `printf` and its family. A conversion makes a prefix and a body, and then both are padded.
//!
//!     printf("%#06x", 255)        "0x" + "00" + "ff"

use super::varargs::{END, PERCENT_HELP, Varargs, is_number, is_stray, stray_percent};
use super::varargs::{take_conversion, take_mark, take_number, take_while};
use super::{Family, digits, errno::EINVAL, stdio::EOF};
use crate::arith::Width;
use crate::real::{Class, Real};
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

const LETTERS: &[u8] = b"%ndiuoxXbBcspaefgAEFG";
const DEFAULT_PRECISION: i64 = 6;
/// What glibc prints for a null string, if the precision lets it print all of it.
const NULL_TEXT: &str = "(null)";

const NULL_HELP: &str =
    "glibc prints \"(null)\", but elsewhere this crashes; test the pointer first";
const REAL_HELP: &str = "'%f' and '%g' take a double, and '%Lf' and '%Lg' a long double";
const STRING_HELP: &str = "print one character with '%c', and a number with '%d'";

pub const FUNCTIONS: Family = &[
    ("printf", |m| to_file(m, m.stdout(), 0, Varargs::after(m, 1))),
    ("vprintf", |m| to_file(m, m.stdout(), 0, Varargs::listed(m, 1)?)),
    ("fprintf", |m| to_file(m, m.word(0), 1, Varargs::after(m, 2))),
    ("vfprintf", |m| to_file(m, m.word(0), 1, Varargs::listed(m, 2)?)),
    ("sprintf", |m| to_string(m, usize::MAX, 1, Varargs::after(m, 2))),
    ("vsprintf", |m| to_string(m, usize::MAX, 1, Varargs::listed(m, 2)?)),
    ("snprintf", |m| to_string(m, m.size(1), 2, Varargs::after(m, 3))),
    ("vsnprintf", |m| to_string(m, m.size(1), 2, Varargs::listed(m, 3)?)),
];

/// `format` is the index of that argument.
fn to_file(m: &mut Process, file: i64, format: usize, rest: Varargs) -> Result<i64> {
    let mut text = Vec::new();
    let result = expand(m, format, rest, &mut text)?;
    let written = m.print(file, &text)?;
    Ok(if written == EOF { EOF } else { result })
}

fn to_string(m: &mut Process, room: usize, format: usize, rest: Varargs) -> Result<i64> {
    let mut text = Vec::new();
    let result = expand(m, format, rest, &mut text)?;
    if room > 0 {
        let kept = text.len().min(room - 1);
        m.put_text(m.word(0), &text[..kept])?;
    }
    Ok(result)
}

/// Returns the length, or `EOF` if the format breaks off. The text so far is printed even then.
fn expand(m: &mut Process, format: usize, mut rest: Varargs, out: &mut Vec<u8>) -> Result<i64> {
    let first = format + 1;
    let format = m.string(format)?.to_vec();
    let mut format = &format[..];
    loop {
        out.extend(take_while(&mut format, |byte| byte != b'%'));
        if format.split_off_first().is_none() {
            return Ok(out.len() as i64);
        }
        let spec = Spec::read(m, &mut format, &mut rest)?;
        match spec.letter {
            END => {
                m.warn(stray_percent());
                return m.fail(EINVAL, EOF);
            }
            letter if is_stray(letter, LETTERS)? => {
                m.warn(stray_percent());
                spec.echo(out);
            }
            b'%' => out.push(b'%'),
            b'n' => m.memory.store(rest.word(m)?, spec.width, out.len() as u128)?,
            _ => match spec.convert(m, &mut rest) {
                Ok(piece) => spec.pad(piece, out),
                // In "50% off", the percent sign starts the conversion `% o`.
                Err(stop) if spec.has(b' ') => return Err(stop.help(PERCENT_HELP)),
                Err(stop) => {
                    let number = first + rest.taken;
                    return Err(stop.add(&format!(
                        " (argument {number}, for '%{}')",
                        char::from(spec.letter)
                    )));
                }
            },
        }
    }
}

/// `%` flags field `.` precision size letter
struct Spec {
    flags: Vec<u8>,
    field: usize,
    precision: Option<usize>,
    width: Width,
    letter: u8,
}

struct Piece {
    prefix: String,
    body: Vec<u8>,
    takes_zeros: bool,
}

impl Piece {
    fn text(body: impl Into<Vec<u8>>) -> Piece {
        Piece { prefix: String::new(), body: body.into(), takes_zeros: false }
    }
}

/// A field or a precision: digits, or a `*` that stands for the next argument.
fn take_amount(m: &Process, format: &mut &[u8], rest: &mut Varargs) -> Result<i32> {
    if take_mark(format, b'*') {
        return Ok(rest.next(m, Width::I32)? as i32);
    }
    Ok(take_number(format) as i32)
}

impl Spec {
    fn read(m: &Process, format: &mut &[u8], rest: &mut Varargs) -> Result<Spec> {
        let mut flags = take_while(format, |byte| b"-+ #0'".contains(&byte)).to_vec();
        let field = take_amount(m, format, rest)?;
        if field < 0 {
            flags.push(b'-');
        }
        let mut precision = None;
        if take_mark(format, b'.') {
            // A negative precision counts as none.
            precision = usize::try_from(take_amount(m, format, rest)?).ok();
        }
        let (width, letter) = take_conversion(format);
        Ok(Spec { flags, field: field.unsigned_abs() as usize, precision, width, letter })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// glibc prints a conversion that it does not know, with the flags that count in its own order.
    fn echo(&self, out: &mut Vec<u8>) {
        let is_overruled = |flag| flag == b' ' && self.has(b'+') || flag == b'0' && self.has(b'-');
        out.push(b'%');
        out.extend(b"#'+ -0".iter().filter(|&&flag| self.has(flag) && !is_overruled(flag)));
        if self.field > 0 {
            out.extend(self.field.to_string().bytes());
        }
        if let Some(precision) = self.precision {
            out.extend(format!(".{precision}").bytes());
        }
        out.push(self.letter);
    }

    fn convert(&self, m: &mut Process, rest: &mut Varargs) -> Result<Piece> {
        let limit = self.precision.unwrap_or(usize::MAX);
        let is_wide = self.width == Width::I64;
        let mut piece = match self.letter {
            b'c' | b's' if is_wide => return fault("wide characters are not supported"),
            b'c' => Piece::text([rest.next(m, Width::I32)? as u8]),
            b's' => match rest.word(m)? {
                0 => {
                    if limit > 0 {
                        m.warn(Finding::from("'%s' is given a null pointer").help(NULL_HELP));
                    }
                    Piece::text(if limit < NULL_TEXT.len() { "" } else { NULL_TEXT })
                }
                word if is_number(m, word) && limit > 0 => {
                    let message =
                        format!("'%s' needs a string, but is given the number {}", word as i32);
                    return fault(Finding::from(message).help(STRING_HELP));
                }
                text => Piece::text(m.text(text, limit)?),
            },
            b'p' => match rest.word(m)? {
                0 => Piece::text("(nil)"),
                pointer => Piece::text(format!("{pointer:#x}")),
            },
            _ if self.width.is_float() => {
                let width = self.width.max(Width::F64);
                let help = if self.has(b' ') { PERCENT_HELP } else { REAL_HELP };
                let bits = rest.next(m, width).map_err(|stop| stop.help(help))?;
                self.real(Real::unpack(bits, width))
            }
            _ => self.integer(rest.next(m, self.width.max(Width::I32))? as i64),
        };
        if self.letter.is_ascii_uppercase() {
            piece.prefix.make_ascii_uppercase();
            piece.body.make_ascii_uppercase();
        }
        Ok(piece)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            "-"
        } else if self.has(b'+') {
            "+"
        } else if self.has(b' ') {
            " "
        } else {
            ""
        }
    }

    fn integer(&self, word: i64) -> Piece {
        let is_signed = matches!(self.letter, b'd' | b'i');
        let value = self.width.extend(word, is_signed);
        let marked = |mark| if self.has(b'#') && value != 0 { mark } else { "" };
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(value < 0), value.unsigned_abs().to_string()),
            b'u' => ("", (value as u64).to_string()),
            b'o' => ("", format!("{value:o}")),
            b'b' | b'B' => (marked("0b"), format!("{value:b}")),
            _ => (marked("0x"), format!("{value:x}")),
        };
        let digits = digits.trim_start_matches('0');
        let mut zeros = self.precision.unwrap_or(1).saturating_sub(digits.len());
        if self.letter == b'o' && self.has(b'#') {
            zeros = zeros.max(1);
        }
        let body = ("0".repeat(zeros) + digits).into();
        Piece { prefix: prefix.into(), body, takes_zeros: self.precision.is_none() }
    }

    fn real(&self, real: Real) -> Piece {
        let style = self.letter.to_ascii_lowercase();
        let precision = self.precision.map(|count| count as i64);
        let keeps_point = self.has(b'#');
        let is_hex = style == b'a' && real.class == Class::Finite;
        let body = match real.class {
            Class::Infinite => "inf".into(),
            Class::NotANumber => "nan".into(),
            _ if is_hex => digits::hexadecimal(real, self.width, precision, keeps_point),
            _ => digits::decimal(real, style, precision.unwrap_or(DEFAULT_PRECISION), keeps_point),
        };
        let mark = if is_hex { "0x" } else { "" };
        let prefix = format!("{}{mark}", self.sign(real.negative));
        Piece { prefix, body: body.into(), takes_zeros: real.class == Class::Finite }
    }

    fn pad(&self, piece: Piece, out: &mut Vec<u8>) {
        let spare = self.field.saturating_sub(piece.prefix.len() + piece.body.len());
        let padding = |byte: u8| std::iter::repeat_n(byte, spare);
        if self.has(b'-') {
            out.extend(piece.prefix.as_bytes());
            out.extend(piece.body);
            out.extend(padding(b' '));
        } else if self.has(b'0') && piece.takes_zeros {
            out.extend(piece.prefix.as_bytes());
            out.extend(padding(b'0'));
            out.extend(piece.body);
        } else {
            out.extend(padding(b' '));
            out.extend(piece.prefix.as_bytes());
            out.extend(piece.body);
        }
    }
}
