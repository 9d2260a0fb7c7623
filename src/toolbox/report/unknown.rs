//! Hints for a name that is not known.
//!
//!     retrun x;        did you mean 'return'?

use super::library::header_of;
use super::nearest::nearest;
use super::scene::Scene;
use crate::fault::{Fault, Unknown};
use crate::names::{DOUBLE, ENUM, IF, LBRACE, LPAREN, Name, RBRACE, SIGNED, STAR, STRUCT, UNION};
use crate::tokenize::{Token, TokenKind};

/// A struct with more members than this does not have them listed.
const MOST_MEMBERS: usize = 8;

const DIRECTIVES: &str =
    "include define undef if ifdef ifndef elif else endif pragma error warning line";

pub fn hint(scene: &Scene) -> Option<String> {
    match &scene.error.fault {
        Fault::NotDeclared(it) | Fault::NotAType(it) => undeclared(scene, &known(scene, it)),
        Fault::NoLabel(it) => nearest(&it.name, known(scene, it)).map(did_you_mean),
        Fault::NoMember { member, .. } => no_member(&member.name, &known(scene, member)),
        Fault::UnknownDirective(word) => {
            let meant = nearest(word, DIRECTIVES.split(' '))?;
            Some(did_you_mean(format!("#{meant}")))
        }
        Fault::SizeUnknown(ty) => incomplete(scene, ty.record?),
        _ => None,
    }
}

/// The names that would have meant something, in order.
fn known(scene: &Scene, unknown: &Unknown) -> Vec<String> {
    let spell = |&name: &Name| scene.unit.names.text(name).into_owned();
    let mut names: Vec<String> = unknown.known.iter().map(spell).collect();
    names.sort();
    names
}

fn no_member(name: &str, members: &[String]) -> Option<String> {
    if let Some(meant) = nearest(name, members) {
        return Some(did_you_mean(meant));
    }
    if members.is_empty() || members.len() > MOST_MEMBERS {
        return None;
    }
    Some(format!("its members are '{}'", members.join("', '")))
}

pub fn did_you_mean(word: impl std::fmt::Display) -> String {
    format!("did you mean '{word}'?")
}

/// The surest explanation comes first, and a guess last.
fn undeclared(scene: &Scene, known: &[String]) -> Option<String> {
    tag(scene)
        .or_else(|| defined_later(scene))
        .or_else(|| out_of_scope(scene))
        .or_else(|| header_of(&scene.text(0)))
        .or_else(|| misspelt(scene, known).map(did_you_mean))
}

fn misspelt(scene: &Scene, known: &[String]) -> Option<String> {
    let spell = |name: Name| scene.unit.names.text(name).into_owned();
    let keywords = (IF.0..=DOUBLE.0).map(Name).map(spell);
    let names = known.iter().cloned();
    let macros = scene.unit.macros.iter().copied().map(spell);
    // Only a keyword or a type stands right before another word, as in `itn x`.
    let leads = scene.token(1).is_some_and(|next| next.kind != TokenKind::Punct);
    let words: Vec<String> = if leads {
        keywords.chain(names).chain(macros).collect()
    } else {
        names.chain(keywords).chain(macros).collect()
    };
    nearest(&scene.text(0), words)
}

/// `point p;`, where there is a `struct point`.
fn tag(scene: &Scene) -> Option<String> {
    let before = &scene.unit.tokens[..scene.at?];
    let is_tag = |[keyword, tag]: &&[Token; 2]| {
        matches!(keyword.name, STRUCT | UNION | ENUM) && tag.name == scene.name(0)
    };
    let [keyword, _] = before.array_windows().find(is_tag)?;
    let keyword = scene.unit.names.text(keyword.name);
    let tag = scene.text(0);
    Some(format!("write '{keyword} {tag}', or give it a name of its own with 'typedef'"))
}

/// `struct pont p;` names a new struct, which has no members yet.
fn incomplete(scene: &Scene, [keyword, tag]: [Name; 2]) -> Option<String> {
    let names = &scene.unit.names;
    let mut defined = Vec::new();
    for [first, name, brace] in scene.unit.tokens.array_windows() {
        if first.name == keyword && brace.name == LBRACE {
            defined.push(names.text(name.name));
        }
    }
    let meant = nearest(&names.text(tag), defined)?;
    Some(did_you_mean(format!("{} {meant}", names.text(keyword))))
}

fn defined_later(scene: &Scene) -> Option<String> {
    let after = &scene.unit.tokens[scene.at?..];
    let is_function =
        |&&[ty, name, paren]: &&[Token; 3]| declares(scene, ty, name) && paren.name == LPAREN;
    let &[_, name, _] = after.array_windows().find(is_function)?;
    Some(format!(
        "'{}' comes only later, at {}; move it up, or declare it above by its first line and a ';'",
        scene.text(0),
        scene.place(name)
    ))
}

/// A variable of an earlier block or loop in the same function.
fn out_of_scope(scene: &Scene) -> Option<String> {
    let before = &scene.unit.tokens[..scene.at?];
    let mut depth = 0;
    // Where the body of the function starts.
    let mut body = 0;
    for (at, token) in before.iter().enumerate() {
        match token.name {
            LBRACE => depth += 1,
            RBRACE => depth -= 1,
            _ if depth == 0 && scene.unit.text_from.is_none() => body = at,
            _ => {}
        }
    }
    let mut pairs = before[body..].array_windows();
    let &[_, name] = pairs.rfind(|&&[ty, name]| declares(scene, ty, name))?;
    Some(format!(
        "the '{}' at {} ends with its block or loop; declare it before that",
        scene.text(0),
        scene.place(name)
    ))
}

/// Whether `ty` can end a type, and `name` is the unknown name.
fn declares(scene: &Scene, ty: Token, name: Token) -> bool {
    if name.name != scene.name(0) {
        return false;
    }
    // A star may as well multiply, but not on a line that is not indented.
    if ty.name == STAR {
        return scene.indent(ty) == 0;
    }
    (SIGNED..=DOUBLE).contains(&ty.name) || ty.is_identifier()
}
