//! minic: a C compiler for x86-64 Linux, in one file.

use source::{Error, Result};
use std::io::Write;
use std::process::ExitCode;
use tokenize::TokenKind;

/// Turns C text into assembly.
fn compile(text: &[u8]) -> Result<String> {
    let tokens = tokenize::tokenize(text)?;
    let number = |at: usize| match tokens[at].kind {
        TokenKind::Number(value) => Ok(value),
        _ => Err(Error::new(tokens[at].pos, "expected a number")),
    };
    let mut out = String::from(".intel_syntax noprefix\n.global main\nmain:\n");
    out += &format!("  mov rax, {}\n", number(0)?);
    for at in (1..tokens.len()).step_by(2) {
        let name = match tokens[at].kind {
            TokenKind::Punct(b'+') => "add",
            TokenKind::Punct(b'-') => "sub",
            TokenKind::End => break,
            _ => return Err(Error::new(tokens[at].pos, "expected '+' or '-'")),
        };
        out += &format!("  {name} rax, {}\n", number(at + 1)?);
    }
    // Without this note the linker warns and makes the stack executable.
    Ok(out + "  ret\n.section .note.GNU-stack,\"\",@progbits\n")
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// Compiles the one argument to standard output. Nothing is printed unless all went well.
fn run() -> Result<(), String> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [input] = &args[..] else { return Err("usage: minic 'C text'".into()) };
    let text = input.as_encoded_bytes();
    let assembly = compile(text).map_err(|error| error.render(text))?;
    std::io::stdout().write_all(assembly.as_ref()).map_err(|error| format!("minic: {error}"))
}

/// Places in the source text, and errors that point at them.
///
/// A place is one number. Its line and column are worked out only when a message needs them.
pub mod source {
    /// A byte offset into the source text.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Pos(pub u32);

    pub type Result<T, E = Box<Error>> = std::result::Result<T, E>;

    #[derive(Debug)]
    pub struct Error {
        pub pos: Pos,
        pub message: String,
    }

    impl Error {
        /// Boxed, so that the `Result` of every parser function stays small.
        #[cold]
        pub fn new(pos: Pos, message: impl Into<String>) -> Box<Error> {
            Box::new(Error { pos, message: message.into() })
        }

        /// The message, then the source line with a caret under the place.
        pub fn render(&self, text: &[u8]) -> String {
            let before = &text[..self.pos.0 as usize];
            let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            let column = before.len() - start + 1;
            let rest = String::from_utf8_lossy(&text[start..]);
            let shown = rest.lines().next().unwrap_or("");
            let heading = format!("<text>:{line}:{column}: error: {}", self.message);
            format!("{heading}\n{line:5} | {shown}\n      | {:>column$}", "^")
        }
    }
}

/// Stage 1: cuts the text into tokens, so that no later stage thinks about spaces.
///
///     12 + 34        Number(12)  Punct(+)  Number(34)  End
pub mod tokenize {
    use crate::source::*;

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum TokenKind {
        Number(i32),
        Punct(u8),
        End,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Token {
        pub kind: TokenKind,
        pub pos: Pos,
    }

    pub fn tokenize(text: &[u8]) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut rest = text.trim_ascii_start();
        while let Some(&first) = rest.first() {
            let pos = Pos((text.len() - rest.len()) as u32);
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let kind = if digits > 0 {
                let value = String::from_utf8_lossy(&rest[..digits]).parse();
                TokenKind::Number(value.map_err(|_| Error::new(pos, "this number is too large"))?)
            } else {
                TokenKind::Punct(first)
            };
            tokens.push(Token { kind, pos });
            rest = rest[digits.max(1)..].trim_ascii_start();
        }
        tokens.push(Token { kind: TokenKind::End, pos: Pos(text.len() as u32) });
        Ok(tokens)
    }
}
