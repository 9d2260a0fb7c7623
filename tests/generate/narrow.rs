//! Random labs whose instructions have every mark, and what each must print.
//!
//!     v3 = u8 a / 3
//!     v4 = i16 v3 >> b
use super::Random;

/// Each mark, how many bits it has, and whether it is signed.
type Mark = (&'static str, u32, bool);

const MARKS: [Mark; 6] = [
    ("i8", 8, true),
    ("u8", 8, false),
    ("i16", 16, true),
    ("u16", 16, false),
    ("i32", 32, true),
    ("u32", 32, false),
];
const ARITHMETIC: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub struct Lab {
    pub code: String,
    /// Arguments such as `v00=3`.
    pub inputs: Vec<String>,
    pub printed: String,
}

pub fn lab(seed: u64) -> Lab {
    let mut writer = Writer { random: Random(seed), values: Vec::new(), code: String::new() };
    let mut inputs = Vec::new();
    for number in 0..4 {
        let value = writer.number() as i32;
        writer.values.push(value);
        writer.code += &format!("v{number:02} = v{number:02}\n");
        inputs.push(format!("v{number:02}={value}"));
    }
    while writer.values.len() < 60 {
        writer.statement();
    }
    let line = |(number, value)| format!("v{number:02} = {value}\n");
    let printed = writer.values.iter().enumerate().map(line).collect();
    Lab { code: writer.code, inputs, printed }
}

struct Writer {
    random: Random,
    /// What each variable holds.
    values: Vec<i32>,
    code: String,
}

impl Writer {
    /// Gives the next variable its value, unless the dice ask for a division that would trap.
    fn statement(&mut self) {
        let mark = self.random.pick(&MARKS);
        let (name, bits, _) = mark;
        let (left, a) = self.operand(mark);
        let (right, b) = self.operand(mark);
        let new = format!("v{:02}", self.values.len());
        let comparison = self.random.pick(&COMPARISONS);
        let (code, value) = match self.random.below(8) {
            0 => (format!("{new} = convert({name} {left})"), a),
            1 => (format!("{new} = {name} {left} {comparison} {right}"), apply(comparison, a, b)),
            2 => {
                let test = format!("if {name} {left} {comparison} {right} goto L{new}");
                (format!("{new} = 1\n{test}\n{new} = 0\nL{new}:"), apply(comparison, a, b))
            }
            3 => {
                let code = format!("t1 = {name} {left}\nt1 = {name} -t1\nt1 = {name} ~t1");
                (format!("{code}\n{new} = convert({name} t1)"), wrapped(!-a, mark))
            }
            _ => {
                let op = self.random.pick(&ARITHMETIC);
                if "/%".contains(op) && (b == 0 || b == -1 && a == i32::MIN.into()) {
                    return;
                }
                let value = wrapped(apply(op, a, b), (name, bits, true));
                (format!("{new} = {name} {left} {op} {right}"), value)
            }
        };
        self.code += &format!("{code}\n");
        self.values.push(value as i32);
    }

    /// Its text, and its value under `mark`.
    fn operand(&mut self, mark: Mark) -> (String, i64) {
        if self.random.one_in(3) {
            let value = wrapped(self.number(), mark);
            return (value.to_string(), value);
        }
        let number = self.random.below(self.values.len());
        (format!("v{number:02}"), wrapped(self.values[number].into(), mark))
    }

    /// Small, or at the edge of a narrow type, or anything.
    fn number(&mut self) -> i64 {
        match self.random.below(4) {
            0 => self.random.below(20) as i64 - 2,
            1 => self.random.pick(&[-1, 127, 128, 255, 256, 32767, 32768, 65535]),
            _ => self.random.bits() as i64,
        }
    }
}

fn wrapped(value: i64, (_, bits, signed): Mark) -> i64 {
    let low = value & ((1 << bits) - 1);
    if signed && low >> (bits - 1) == 1 { low - (1 << bits) } else { low }
}

fn apply(op: &str, a: i64, b: i64) -> i64 {
    match op {
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a / b,
        "%" => a % b,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a << (b & 31),
        ">>" => a >> (b & 31),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        _ => (a >= b).into(),
    }
}
