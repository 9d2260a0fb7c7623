//! Small random changes to a text. Most keep a token's kind, so that many results still compile.
//!
//!     int x = a + 1;          long double x = a << 2147483648;

use super::{FLOATS, INTEGERS, Random};

const TYPES: &str = "void,_Bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,\
    long,unsigned long,long long,float,double,long double,void *,char *,int *,const int,\
    volatile int,volatile long double,static int,extern int,register int,typedef int,\
    _Alignas(64) int,struct {},struct { char c[3]; },union { float f; long l; },enum { E },\
    struct { long double l; },struct { int b : 3; },typeof(main),typeof(int[2])";
const KEYWORDS: &str = "if else while do for switch case default break continue return goto \
    sizeof _Alignof _Alignas _Generic _Static_assert _Noreturn typeof struct union enum typedef \
    static extern inline const volatile __attribute__((packed)) __attribute__((aligned(32))) \
    __attribute__((weak)) alloca __func__ __LINE__ __VA_ARGS__ defined define include pragma \
    label function data call slot i8 u8 i16 i64 u32 u64";
const OPERATORS: &str = "+ - * / % << >> & | ^ && || < <= > >= == != , = += -= *= /= %= <<= >>= |=";
const PUNCTUATION: &str = "( ) [ ] { } ; : ? . -> ... ++ -- ! ~ & * # ## @ \\ \" ' /* \n () [] {}";
const CONSTANTS: &str = "0 1 -1 2 3 7 8 31 32 63 64 127 128 255 256 65535 65536 2147483647 \
    2147483648 -2147483648 (-2147483647-1) 4294967295u 4294967296 0x7fffffffffffffff \
    0x8000000000000000 -9223372036854775808 18446744073709551615u 0L 1u 0.0 -0.0 0.5f 1e30 1e400 \
    1e-320 1.5L 1e4000L (0.0/0) 'a' L'\\xffff' \"\" \"text\" L\"wide\" (void*)0";
/// Names that mean something to the assembler, and names that are not ASCII.
const NAMES: &str = "rax al si xmm0 st rip byte ptr offset flat mod and not shl eq Cs main _ $ é";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Type,
    Keyword,
    Name,
    Constant,
    Operator,
    Other,
}

fn kind(token: &[u8]) -> Kind {
    let is_in = |list: &str, gap| list.split(gap).any(|word| word.as_bytes() == token);
    match token[0] {
        b'0'..=b'9' | b'"' | b'\'' => Kind::Constant,
        _ if is_in(TYPES, ',') => Kind::Type,
        _ if is_in(KEYWORDS, ' ') => Kind::Keyword,
        _ if is_in(OPERATORS, ' ') && token != b"," && token != b"=" => Kind::Operator,
        first if is_word(first) => Kind::Name,
        _ => Kind::Other,
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127
}

type Span = std::ops::Range<usize>;

/// Roughly where the tokens are. Comments are left out, since changing them shows little.
fn tokens(text: &[u8]) -> Vec<Span> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(&first) = text.get(at) {
        let rest = &text[at..];
        let run = |goes_on: &dyn Fn(u8) -> bool| {
            1 + rest[1..].iter().take_while(|&&b| goes_on(b)).count()
        };
        let is_comment = rest.starts_with(b"//") || rest.starts_with(b"# ");
        let length = match first {
            _ if is_comment => run(&|byte| byte != b'\n'),
            b'"' | b'\'' => rest.len().min(run(&|byte| byte != first && byte != b'\n') + 1),
            b'0'..=b'9' => run(&|byte| is_word(byte) || byte == b'.'),
            _ if is_word(first) => run(&|byte| is_word(byte)),
            _ if b"+-<>=!&|".contains(&first) => run(&|byte| b"+-<>=&|".contains(&byte)),
            _ => 1,
        };
        if !is_comment && !first.is_ascii_whitespace() {
            spans.push(at..at + length);
        }
        at += length;
    }
    spans
}

fn word(random: &mut Random, list: &'static str, gap: char) -> &'static str {
    random.pick(&list.split(gap).collect::<Vec<_>>())
}

/// A token of `text` of this kind, or else any token.
fn find(random: &mut Random, text: &[u8], wanted: Kind) -> Span {
    let all = tokens(text);
    let fit: Vec<_> = all.iter().filter(|&span| kind(&text[span.clone()]) == wanted).collect();
    if fit.is_empty() { any(random, &all) } else { random.pick(&fit).clone() }
}

fn any(random: &mut Random, spans: &[Span]) -> Span {
    if spans.is_empty() { 0..0 } else { random.pick(spans) }
}

/// The line or statement around a token.
fn statement(random: &mut Random, text: &[u8]) -> Span {
    let (token, ends) = (any(random, &tokens(text)), random.pick(&[&b"\n"[..], b"\n;{"]));
    let start = text[..token.start].iter().rposition(|byte| ends.contains(byte));
    let length = text[token.start..].iter().position(|byte| ends.contains(byte));
    start.map_or(0, |at| at + 1)..length.map_or(text.len(), |length| token.start + length + 1)
}

/// Something that could stand where `value` does.
fn around(random: &mut Random, value: &str, other: &str) -> String {
    let (ty, constant) = (word(random, TYPES, ','), word(random, CONSTANTS, ' '));
    match random.below(9) {
        0 | 1 => format!("(({ty}){value})"),
        2 => format!("({ty}){{{value}}}"),
        3 => format!("({} {value})", word(random, "- ~ ! * & *& ++ sizeof", ' ')),
        4 => format!("({value} {} {constant})", word(random, OPERATORS, ' ')),
        5 => format!("({value} {} {other})", word(random, OPERATORS, ' ')),
        6 => format!("({other} ? {value} : {constant})"),
        7 => format!("({{ {}; {value}; }})", word(random, "0,break,continue,return 0", ',')),
        _ => format!("{value}[{constant}]"),
    }
}

/// Gives a name another spelling, everywhere.
fn rename(random: &mut Random, text: &mut Vec<u8>) {
    let old = find(random, text, Kind::Name);
    let (old, new) = (text[old].to_vec(), word(random, NAMES, ' '));
    for span in tokens(text).into_iter().rev() {
        if text[span.clone()] == old {
            text.splice(span, new.bytes());
        }
    }
}

/// Makes one change, perhaps with a piece of `donor`. Half of them are of the gentlest kinds.
pub fn mutate(random: &mut Random, text: &mut Vec<u8>, donor: &[u8]) {
    let (token, line) = (any(random, &tokens(text)), statement(random, text));
    let (other_token, other_line) = (any(random, &tokens(text)), statement(random, text));
    let (name, byte) = (find(random, text, Kind::Name), random.below(text.len() + 1));
    let spell = |span: Span| String::from_utf8_lossy(&text[span]).into_owned();
    let kinds = random.pick(&[12, 32]);
    let (span, new): (Span, Vec<u8>) = match random.below(kinds) {
        0..=4 => (find(random, text, Kind::Constant), word(random, CONSTANTS, ' ').into()),
        5..=8 => {
            let types = [random.pick(&INTEGERS).0, random.pick(&FLOATS), word(random, TYPES, ',')];
            (find(random, text, Kind::Type), random.pick(&types).into())
        }
        9..=11 => (find(random, text, Kind::Operator), word(random, OPERATORS, ' ').into()),
        12 | 13 => (find(random, text, Kind::Name), text[name].into()),
        14 => (name, word(random, CONSTANTS, ' ').into()),
        15..=18 => {
            let wanted = random.pick(&[Kind::Name, Kind::Constant]);
            let span = find(random, text, wanted);
            (span.clone(), around(random, &spell(span), &spell(name)).into())
        }
        19 => return rename(random, text),
        20 | 21 => (line, vec![]),
        22 | 23 => (line.start..line.start, text[other_line].into()),
        24 => (line.start..line.start, donor[statement(random, donor)].into()),
        25 => (token.clone(), text[token].repeat(2 * random.below(2))),
        26 | 27 => {
            let list = random.pick(&[KEYWORDS, PUNCTUATION]);
            let end = random.pick(&[token.start, token.end]);
            (token.start..end, format!(" {} ", word(random, list, ' ')).into())
        }
        28 | 29 => return swap(text, random.pick(&[[token, other_token], [line, other_line]])),
        30 => (byte..text.len().min(byte + random.below(3)), vec![random.bits() as u8]),
        _ => (byte..text.len(), donor[random.below(donor.len() + 1)..].into()),
    };
    text.splice(span, new);
}

fn swap(text: &mut Vec<u8>, mut spans: [Span; 2]) {
    spans.sort_by_key(|span| span.start);
    let [first, second] = spans;
    if first.end <= second.start {
        let new = [&text[second.clone()], &text[first.end..second.start], &text[first.clone()]];
        text.splice(first.start..second.end, new.concat());
    }
}
