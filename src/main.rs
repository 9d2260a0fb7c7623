//! minic: a C compiler for x86-64 Linux, in one file.

use source::{Error, Pos, Result};
use std::io::Write;
use std::process::ExitCode;

/// Turns C text into assembly.
fn compile(text: &[u8]) -> Result<String> {
    let (value, mut at) = number(text, 0)?;
    let mut out = String::from(".intel_syntax noprefix\n.global main\nmain:\n");
    out += &format!("  mov rax, {value}\n");
    while at < text.len() {
        let name = match text[at] {
            b'+' => "add",
            b'-' => "sub",
            _ => return Err(Error::new(Pos(at as u32), "expected '+' or '-'")),
        };
        let (value, end) = number(text, at + 1)?;
        out += &format!("  {name} rax, {value}\n");
        at = end;
    }
    // Without this note the linker warns and makes the stack executable.
    Ok(out + "  ret\n.section .note.GNU-stack,\"\",@progbits\n")
}

/// Reads the number at `start`, and returns it with the place where it ends.
fn number(text: &[u8], start: usize) -> Result<(i32, usize)> {
    let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    match String::from_utf8_lossy(&text[start..end]).parse() {
        Ok(value) => Ok((value, end)),
        Err(_) => Err(Error::new(Pos(start as u32), "expected a number that fits in 'int'")),
    }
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
