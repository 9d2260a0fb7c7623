//! Hints for characters that look like C's own, as documents and input methods supply them.
//!
//!     puts(“hi”);        U+201C is a curly quote; type " instead

use super::scene::Scene;
use crate::fault::Fault;
use crate::source::{Error, Location, find};
use crate::tokenize::TokenKind;

/// How far the full-width forms lie above the ASCII characters that they look like.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// A stray character may cut a name in two, and then the parser blames the first half.
pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    for offset in [0, 1] {
        let token = scene.token(offset)?;
        if token.kind != TokenKind::Stray {
            continue;
        }
        let text = scene.text(offset);
        if text.is_ascii() {
            return None;
        }
        return Some(Error::new(token.pos, format!("stray '{text}' in the program")));
    }
    None
}

pub fn hint(scene: &Scene) -> Option<String> {
    let pos = scene.unit.origins.spelling(scene.error.pos);
    let Location { text, column, .. } = scene.unit.sources.locate(pos);
    let rest = text.get(column - 1..)?;
    let suspect = match scene.token(0) {
        Some(token) if token.kind == TokenKind::Word => scene.text(0),
        Some(token) if token.kind != TokenKind::Stray => return None,
        // A quote that is never closed may have been closed by a curly one.
        Some(_) if scene.text(0).ends_with(['"', '\'']) => return unclosed(rest),
        Some(_) => scene.text(0),
        // Of the preprocessor's errors, only those about a directive's form can have this cause.
        None if !text.trim_ascii().starts_with(b"#") || !is_about_form(&scene.error.fault) => {
            return None;
        }
        None => String::from_utf8_lossy(&rest[..find(rest, |byte| byte == b'/')]).into(),
    };
    suspect.chars().find_map(describe)
}

fn is_about_form(fault: &Fault) -> bool {
    matches!(fault, Fault::Malformed(_) | Fault::UnknownDirective(_))
}

/// The hint for a quote that is not closed in the `rest` of its line.
fn unclosed(rest: &[u8]) -> Option<String> {
    if let Ok(text) = str::from_utf8(rest) {
        if let Some(curly) = text.chars().find(|&c| "“”‘’＂".contains(c)) {
            return describe(curly);
        }
    } else if rest.contains(&b'\\') {
        let cause = "in Shift-JIS and GBK a character may end in a backslash";
        return Some(format!("{cause}, which hides the quote; save the file as UTF-8"));
    }
    let quote = *rest.iter().find(|&&byte| byte == b'"' || byte == b'\'')?;
    Some(format!("close it with another {} before the line ends", char::from(quote)))
}

fn describe(c: char) -> Option<String> {
    let instead = |plain: &str| format!("type {plain} instead");
    let (name, cure) = match c {
        '“' | '”' | '„' | '″' => ("a curly quote".into(), instead("\"")),
        '‘' | '’' | '′' => ("a curly quote".into(), instead("'")),
        '\u{a0}' | '\u{202f}' => ("a no-break space".into(), instead("a plain space")),
        '\u{3000}' => ("a full-width space".into(), instead("a plain space")),
        '\u{2000}'..='\u{200a}' => ("a typesetter's space".into(), instead("a plain space")),
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
            ("a zero-width space".into(), "delete it".into())
        }
        '\u{fffd}' => (
            "a byte that is not UTF-8".into(),
            "retype it in ASCII, or save the file as UTF-8".into(),
        ),
        '\0' => ("a zero byte".into(), "delete it".into()),
        '\u{ff01}'..='\u{ff5e}' => {
            let plain = format!("'{}'", char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET)?);
            (format!("a full-width {plain}"), instead(&plain))
        }
        _ => {
            let (_, name, plain) = SIGNS.iter().find(|(signs, ..)| signs.contains(c))?;
            (String::from(*name), instead(&format!("'{plain}'")))
        }
    };
    let shown = if c == '\u{fffd}' { "this".into() } else { format!("U+{:04X}", u32::from(c)) };
    Some(format!("{shown} is {name}; {cure}"))
}

/// Some characters, what they are, and what to type instead.
const SIGNS: &[(&str, &str, &str)] = &[
    ("−", "a minus sign", "-"),
    ("‐‑‒–—―", "a dash", "-"),
    ("×∗·", "a multiplication sign", "*"),
    ("÷", "a division sign", "/"),
    ("≤", "a mathematical sign", "<="),
    ("≥", "a mathematical sign", ">="),
    ("≠", "a mathematical sign", "!="),
    ("→", "an arrow", "->"),
    ("…", "an ellipsis", "..."),
    ("\u{37e}", "a Greek question mark", ";"),
    ("、", "an ideographic comma", ","),
    ("。", "an ideographic full stop", "."),
    ("【", "a full-width bracket", "["),
    ("】", "a full-width bracket", "]"),
];
