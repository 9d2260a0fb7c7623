//! minic: a C compiler for x86-64 Linux, in one file.

use source::Result;
use std::io::Write;
use std::process::ExitCode;

/// Turns C text into assembly.
fn compile(text: &[u8]) -> Result<String> {
    let tokens = tokenize::tokenize(text)?;
    let ast = parse::parse(&tokens)?;
    let mut out = String::from(".intel_syntax noprefix\n.global main\nmain:\n");
    walk(&ast, ast.root, &mut out);
    // Without this note the linker warns and makes the stack executable.
    Ok(out + "  pop rax\n  ret\n.section .note.GNU-stack,\"\",@progbits\n")
}

/// Prints code that leaves the value of `node` on the machine's stack.
fn walk(ast: &ast::Ast, node: ast::NodeId, out: &mut String) {
    match ast[node].kind {
        ast::Kind::Number(value) => *out += &format!("  push {value}\n"),
        ast::Kind::Binary(op, lhs, rhs) => {
            walk(ast, lhs, out);
            walk(ast, rhs, out);
            let name = if op == arith::BinOp::Add { "add" } else { "sub" };
            *out += &format!("  pop rdi\n  pop rax\n  {name} rax, rdi\n  push rax\n");
        }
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

/// The machine's operators, which the tree and the IR share.
pub mod arith {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum BinOp {
        Add,
        Sub,
    }
}

/// The syntax tree.
///
/// Nodes lie side by side in one vector and name their children by index. Making one is a push,
/// and dropping a tree of any depth is one `free`.
pub mod ast {
    use crate::{arith::*, source::*};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NodeId(pub u32);

    #[derive(Clone, Copy, Debug)]
    pub struct Node {
        pub kind: Kind,
        pub pos: Pos,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Kind {
        Number(i64),
        Binary(BinOp, NodeId, NodeId),
    }

    #[derive(Default)]
    pub struct Ast {
        pub nodes: Vec<Node>,
        pub root: NodeId,
    }

    impl Ast {
        pub fn add(&mut self, kind: Kind, pos: Pos) -> NodeId {
            self.nodes.push(Node { kind, pos });
            NodeId(self.nodes.len() as u32 - 1)
        }
    }

    impl std::ops::Index<NodeId> for Ast {
        type Output = Node;
        fn index(&self, id: NodeId) -> &Node {
            &self.nodes[id.0 as usize]
        }
    }
}

/// Stage 2: builds the tree by recursive descent, one function for each rule of the grammar.
///
///     1 + 2 - 3        Sub(Add(1, 2), 3)
pub mod parse {
    use crate::{arith::*, ast::*, source::*, tokenize::*};

    pub fn parse(tokens: &[Token]) -> Result<Ast> {
        let mut parser = Parser { tokens, at: 0, ast: Ast::default() };
        parser.ast.root = parser.expr()?;
        match parser.next() {
            Token { kind: TokenKind::End, .. } => Ok(parser.ast),
            token => Err(Error::new(token.pos, "expected an operator")),
        }
    }

    struct Parser<'a> {
        tokens: &'a [Token],
        at: usize,
        ast: Ast,
    }

    impl Parser<'_> {
        fn peek(&self) -> Token {
            self.tokens[self.at]
        }

        fn next(&mut self) -> Token {
            let token = self.peek();
            self.at += usize::from(token.kind != TokenKind::End);
            token
        }

        /// expr = primary (("+" | "-") primary)*
        fn expr(&mut self) -> Result<NodeId> {
            let mut lhs = self.primary()?;
            loop {
                let op = match self.peek().kind {
                    TokenKind::Punct(b'+') => BinOp::Add,
                    TokenKind::Punct(b'-') => BinOp::Sub,
                    _ => return Ok(lhs),
                };
                let pos = self.next().pos;
                let rhs = self.primary()?;
                lhs = self.ast.add(Kind::Binary(op, lhs, rhs), pos);
            }
        }

        /// primary = number
        fn primary(&mut self) -> Result<NodeId> {
            let token = self.next();
            match token.kind {
                TokenKind::Number(value) => Ok(self.ast.add(Kind::Number(value.into()), token.pos)),
                _ => Err(Error::new(token.pos, "expected an expression")),
            }
        }
    }
}
