//! Hints for a name that is not known.
//!
//!     retrun x;        did you mean 'return'?

use super::{library::header_of, nearest::nearest, scene::Scene};
use crate::fault::{Fault, Unknown};
use crate::{names::*, tokenize::*};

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
    let are_few = (1..=8).contains(&members.len());
    are_few.then(|| format!("its members are '{}'", members.join("', '")))
}

pub fn did_you_mean(word: impl std::fmt::Display) -> String {
    format!("did you mean '{word}'?")
}

fn undeclared(scene: &Scene, known: &[String]) -> Option<String> {
    let guess = || misspelt(scene, known).map(did_you_mean);
    let in_file = tag(scene).or_else(|| defined_later(scene)).or_else(|| out_of_scope(scene));
    in_file.or_else(|| header_of(&scene.text(0))).or_else(guess)
}

fn misspelt(scene: &Scene, known: &[String]) -> Option<String> {
    let spell = |name: Name| scene.unit.names.text(name).into_owned();
    let keywords = (IF.0..=DOUBLE.0).map(Name).map(spell);
    let names = known.iter().cloned();
    let macros = scene.unit.macros.iter().copied().map(spell);
    // Only a keyword or a type stands right before another word, as in `itn x`.
    let leads = scene.token(1).is_some_and(|next| next.kind != TokenKind::Punct);
    let words: Vec<String> = match leads {
        true => keywords.chain(names).chain(macros).collect(),
        false => names.chain(keywords).chain(macros).collect(),
    };
    nearest(&scene.text(0), words)
}

/// `point p;`, where there is a `struct point`.
fn tag(scene: &Scene) -> Option<String> {
    let is_tag = |pair: &&[Token]| {
        matches!(pair[0].name, STRUCT | UNION | ENUM) && pair[1].name == scene.name(0)
    };
    let keyword = scene.unit.tokens[..scene.at?].windows(2).find(is_tag)?[0].name;
    Some(format!(
        "write '{} {}', or give it a name of its own with 'typedef'",
        scene.unit.names.text(keyword),
        scene.text(0)
    ))
}

/// `struct pont p;` names a new struct, which has no members yet.
fn incomplete(scene: &Scene, [keyword, tag]: [Name; 2]) -> Option<String> {
    let names = &scene.unit.names;
    let is_definition = |three: &&[Token]| three[0].name == keyword && three[2].name == LBRACE;
    let definitions = scene.unit.tokens.windows(3).filter(is_definition);
    let meant = nearest(&names.text(tag), definitions.map(|three| names.text(three[1].name)))?;
    Some(did_you_mean(format!("{} {meant}", names.text(keyword))))
}

fn defined_later(scene: &Scene) -> Option<String> {
    let is_function = |three: &&[Token]| declares(scene, three) && three[2].name == LPAREN;
    let name = scene.unit.tokens[scene.at?..].windows(3).find(is_function)?[1];
    Some(format!(
        "'{}' comes only later, at {}; move it up, or declare it above by its first line and a ';'",
        scene.text(0),
        scene.place(name)
    ))
}

/// A variable of an earlier block or loop in the same function.
fn out_of_scope(scene: &Scene) -> Option<String> {
    let before = &scene.unit.tokens[..scene.at?];
    let (mut depth, mut body) = (0, 0);
    for (at, token) in before.iter().enumerate() {
        match token.name {
            LBRACE => depth += 1,
            RBRACE => depth -= 1,
            _ if depth == 0 && scene.unit.text_from.is_none() => body = at,
            _ => {}
        }
    }
    let name = before[body..].windows(2).rfind(|pair| declares(scene, pair))?[1];
    Some(format!(
        "the '{}' at {} ends with its block or loop; declare it before that",
        scene.text(0),
        scene.place(name)
    ))
}

/// Whether the tokens start with the end of a type and then the unknown name.
fn declares(scene: &Scene, tokens: &[Token]) -> bool {
    let is_type = (SIGNED..=DOUBLE).contains(&tokens[0].name) || tokens[0].is_identifier();
    // A star may as well multiply, but not on a line that is not indented.
    tokens[1].name == scene.name(0)
        && (is_type || tokens[0].name == STAR && scene.indent(tokens[0]) == 0)
}
