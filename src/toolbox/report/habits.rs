//! The way out of the mistakes that beginners make most, many of them habits from other languages.
//!
//!     if x > 1 {        put the condition in parentheses: if (...)

use super::scene::Scene;
use crate::fault::{Construct, Described, Fault, Wanted};
use crate::names::{
    CASE, COMMA, EQ, FOR, IF, LBRACE, LPAREN, NE, Name, PERCENT, PERCENT_ASSIGN, PLUS, RBRACE,
    RETURN, RPAREN, SEMICOLON, SWITCH, WHILE,
};
use crate::tokenize::TokenKind;
use crate::toolbox::base::host::files;
use crate::types::Type;
use std::path::Path;

pub fn hint(scene: &Scene) -> Option<String> {
    types(scene).or(usual(&scene.error.fault)).map(String::from)
}

/// For the faults that have one usual cause.
fn usual(fault: &Fault) -> Option<&'static str> {
    Some(match fault {
        Fault::ReadOnly(_) => "give it its value where it is declared, or drop the 'const'",
        Fault::BreakOutsideLoop => {
            "'break' leaves a loop or a switch; to leave a function, write 'return'"
        }
        Fault::DuplicateCase => "give each case a value of its own",
        Fault::Redeclared(_) => {
            "to give it a new value, leave out the type; for a new variable, pick another name"
        }
        Fault::Redefined(_) => "remove one of the two, or rename it",
        Fault::Conflicting { .. } => "make the two agree",
        Fault::InvalidDigit { radix: 8, .. } => "a leading 0 makes a number octal; leave it out",
        Fault::ReturnsFromVoid => {
            "write 'return;', or give the function a result type in place of 'void'"
        }
        Fault::ReturnsNothing(_) => "put the value after 'return', or declare the function 'void'",
        Fault::ArgumentCount { .. } => "give one argument for each parameter in its declaration",
        Fault::NotAType(_) => {
            "a declaration starts with a type, such as 'int', and statements belong in a function"
        }
        Fault::NotDeclared(_) => "declare it, with its type, before it is used",
        _ => return None,
    })
}

/// An argument with no known ending is C text, even if there is a file of that name.
pub fn path_as_text(scene: &Scene) -> Option<String> {
    let file = scene.unit.sources.files.get(scene.unit.main_file)?;
    if file.name != "<text>" {
        return None;
    }
    let path = str::from_utf8(&file.text).ok()?;
    if files::about(Path::new(path))?.is_folder {
        return Some(format!("'{path}' is a directory; name the .c files in it"));
    }
    let cure = "end the file's name in .c, or put '-x c' before it";
    Some(format!("'{path}' was taken for C text; {cure}"))
}

pub fn grammar(scene: &Scene) -> Option<String> {
    let word = scene.text(0);
    let fault = &scene.error.fault;
    let wanted = fault.wanted();
    let wants_semicolon =
        matches!(wanted, Some(Wanted::Token(SEMICOLON) | Wanted::SemicolonAfter(_)));
    Some(match scene.name(0) {
        IF | WHILE | SWITCH | FOR if *fault == Fault::Missing(Wanted::Token(LPAREN)) => {
            format!("put what follows in parentheses: {word} (...)")
        }
        name if name.is_keyword() && wanted == Some(Wanted::Name) => {
            format!("'{word}' is a keyword of C; pick another name")
        }
        RPAREN
            if wanted == Some(Wanted::SemicolonAfter(Construct::Declaration))
                && scene.name(1) == RETURN =>
        {
            "if a function's body starts here, put it in braces".into()
        }
        _ if matches!(fault, Fault::NotAType(_))
            && scene.name(-1) == COMMA
            && matches!(scene.name(1), COMMA | RPAREN) =>
        {
            "each parameter needs a type of its own, as in (int a, int b)".into()
        }
        _ if (wants_semicolon || matches!(fault, Fault::Redeclared(_)))
            && is_in_for_header(scene) =>
        {
            "a 'for' has three parts, with ';' between them: for (i = 0; i < n; i++)".into()
        }
        _ if word == "elif" => "write 'else if'".into(),
        _ if word == "string" => {
            "C has no type 'string'; write 'char *', or an array of 'char'".into()
        }
        _ => return None,
    })
}

fn is_in_for_header(scene: &Scene) -> bool {
    let Some(at) = scene.at else { return false };
    let mut depth = 0;
    for [before, token] in scene.unit.tokens[..=at].array_windows().rev() {
        match token.name {
            RPAREN => depth += 1,
            LPAREN if depth == 0 => return before.name == FOR,
            LPAREN => depth -= 1,
            LBRACE | RBRACE => break,
            _ => {}
        }
    }
    false
}

fn types(scene: &Scene) -> Option<&'static str> {
    match &scene.error.fault {
        Fault::CannotConvert { from, to } => conversion(scene, from, to),
        Fault::BadOperands(lhs, rhs) => operands(scene.name(0), lhs, rhs),
        Fault::AssignsArray if scene.token(1)?.kind == TokenKind::Str => {
            Some("to copy a string, use strcpy from <string.h>")
        }
        Fault::NotConstant if scene.name(-1) == CASE => {
            Some("to compare with a variable, use 'if' and 'else if'")
        }
        _ => None,
    }
}

fn conversion(scene: &Scene, from: &Described, to: &Described) -> Option<&'static str> {
    Some(match scene.token(0)?.kind {
        TokenKind::Str if to.ty == Type::CHAR => {
            "double quotes make a string; one character goes in single quotes, as in 'A'"
        }
        TokenKind::Char if is_string(to) => {
            "single quotes make one character; a string goes in double quotes"
        }
        _ if to.pointee == Some(from.ty) => "to give its address, put '&' before it",
        _ if from.pointee == Some(to.ty) => {
            "to give the value that it points to, put '*' before it"
        }
        _ if from.pointee.is_some() && to.pointee.is_some() => {
            "make the two types agree, or cast if the same bytes are meant to be read another way"
        }
        _ => return None,
    })
}

fn operands(operator: Name, lhs: &Described, rhs: &Described) -> Option<&'static str> {
    Some(match operator {
        EQ | NE if lhs.record.is_some() => "compare the members one by one",
        PLUS if is_string(lhs) && is_string(rhs) => "to join strings, use strcat or snprintf",
        PERCENT | PERCENT_ASSIGN if lhs.ty.is_float() || rhs.ty.is_float() => {
            "'%' is for integers; use fmod from <math.h>"
        }
        _ => return None,
    })
}

fn is_string(ty: &Described) -> bool {
    ty.pointee.map(Type::plain) == Some(Type::CHAR)
}

impl Fault {
    /// What the parser was looking for, if that is what went wrong.
    pub fn wanted(&self) -> Option<Wanted> {
        match self {
            Fault::Missing(wanted) | Fault::Unexpected(wanted, _) => Some(*wanted),
            Fault::NoName => Some(Wanted::Name),
            _ => None,
        }
    }
}
