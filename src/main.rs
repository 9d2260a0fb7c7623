//! minic: a C compiler for x86-64 Linux, in one file.
//!
//! Part one is a compiler in the style of 9cc. Five stages turn C into assembly:
//!
//!     tokenize     text to tokens                                      1  +  2
//!     parse        tokens to a tree of typed Nodes                     Add(1, 2)
//!     gen_ir       the tree to a flat list over virtual registers      ADD v2, v0, v1
//!     alloc_regs   a real home for each of those                       v0, v2: rdi   v1: rsi
//!     gen_x86      that list to machine instructions                   add rdi, rsi
//!
//! Each is a module below, and the data and the analyses stand just before the stage that needs
//! them. Part one has integers, variables, `if`, `while` and calls. Read that far, and you have
//! seen how `fib` becomes assembly.
//!
//! Part two is the rest of C, and the supports. Look a module up when part one calls it:
//!
//!     types        derived type_names attributes tagged casts
//!     constants    constant literal leaves real margins oversized fenv init fill
//!     control      loops logic labels label_values switches
//!     objects      updates memory variable_arrays bit_fields aggregates globals linkage
//!     odd inputs   builtin bit_builtins bare_text old_c implicit unusable
//!     threads      primitives atomics atomic_builtins thread_locals
//!     calls        classes crossing varargs
//!     numbers      awkward conversions floats x87
//!     text         source directives lexemes names
//!     errors       fault complaints limits journal
//!     analysis     operands timetable
//!     output       slots parallel machine headings gen_data
//!
//! This file builds by itself. The preprocessor, the optimiser and the views are in `toolbox/`.

use names::Names;
use source::{Result, Sources};
use std::io::Write;
use std::process::ExitCode;

#[cfg(feature = "toolbox")]
mod toolbox;

/// The whole compiler. `text_from` says that the input is C text such as `1+2+3`, not a file.
fn compile(sources: &mut Sources, file: usize, text_from: Option<usize>) -> Result<Vec<u8>> {
    let mut names = Names::default();
    let tokens = tokenize::tokenize(sources, file, &mut names)?;
    let ast = parse::parse(&tokens, &names, text_from)?;
    let mut asm = asm::Asm::new(&ast.globals);
    gen_data::gen_header(&mut asm);
    for definition in &ast.definitions {
        let mut function = gen_ir::gen_ir(&ast, definition);
        let allocation = alloc_regs::alloc_regs(&mut function, alloc_regs::WHOLE_POOL);
        let mut code = gen_x86::gen_x86(&function, &allocation);
        primitives::expand(&mut code, &ast.globals);
        asm.code(&code);
    }
    gen_data::gen_data(&ast, &mut asm);
    Ok(asm.out)
}

/// The parser recurses, so the work is done on a thread with a large stack.
fn main() -> ExitCode {
    #[cfg(feature = "toolbox")]
    let run = toolbox::run;
    #[cfg(not(feature = "toolbox"))]
    let run = alone;
    let Err(message) = limits::on_large_stack(run) else { return ExitCode::SUCCESS };
    _ = writeln!(std::io::stderr(), "{message}");
    ExitCode::FAILURE
}

/// Compiles the one argument to standard output. Nothing is printed unless all went well.
pub fn alone() -> Result<(), String> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [input] = &args[..] else { return Err("usage: minic 'C text' | FILE.c".into()) };
    let mut sources = Sources::default();
    let mut text_from = None;
    let word = input.to_string_lossy();
    let file = if names_a_file(&word) {
        let bytes = std::fs::read(input).map_err(|error| format!("minic: {word}: {error}"))?;
        sources.add(&word, bytes)
    } else {
        text_from = Some(0);
        sources.add("<text>", input.as_encoded_bytes().to_vec())
    };
    match compile(&mut sources, file, text_from) {
        Ok(assembly) => std::io::stdout().write_all(&assembly).map_err(|it| format!("minic: {it}")),
        Err(error) => Err(error.render(&sources)),
    }
}

fn names_a_file(word: &str) -> bool {
    (word.ends_with(".c") || word.ends_with(".i")) && !word.contains(';')
}

// =================================================================================================
// Part one: from tokens to machine instructions
// =================================================================================================

/// Stage 1: cuts the text into tokens, so that no later stage thinks about spaces or comments.
///
///     x += 12; // why        Word(x)  Punct(+=)  Number(12)  Punct(;)  End
///
/// The lexer only finds where tokens end. What a number is worth, and whether a stray byte is an
/// error, is for the parser to say.
pub mod tokenize {
    use crate::directives::{Directives, Pragmas};
    use crate::lexemes::{comment_len, first_char, letter_len, quoted};
    use crate::names::*;
    use crate::source::{File, Pos, Result, Sources, fail, find};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum TokenKind {
        Word,
        Number,
        Char,
        Str,
        Punct,
        Stray,
        End,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Token {
        pub kind: TokenKind,
        /// A number for its spelling. Those such as `IF`, `LPAREN` and `EMPTY` are fixed.
        pub name: Name,
        pub pos: Pos,
        /// Whether it is the first on its line, and whether any blank precedes it.
        pub starts_line: bool,
        pub spaced: bool,
        pub pragmas: Pragmas,
    }

    /// The keywords are numbered in groups, so each question is one range.
    impl Name {
        pub fn is_keyword(self) -> bool {
            (IF..=GNU_COMPLEX).contains(&self)
        }

        pub fn is_storage_class(self) -> bool {
            (TYPEDEF..=REGISTER).contains(&self)
        }

        /// Whether it is `const`, `inline`, an attribute or the like.
        pub fn is_qualifier(self) -> bool {
            (ATTRIBUTE..=RESTRICT).contains(&self)
        }

        /// Whether it is one of the words that the basic types are made of.
        pub fn is_type_word(self) -> bool {
            (SIGNED..=DOUBLE).contains(&self)
        }
    }

    impl Token {
        pub fn is_identifier(self) -> bool {
            self.kind == TokenKind::Word && !self.name.is_keyword()
        }

        pub fn in_standard_spelling(self) -> Token {
            Token { name: self.name.standard(), ..self }
        }
    }

    /// Reads text that needs no preprocessing, or has had it.
    pub fn tokenize(sources: &mut Sources, file: usize, names: &mut Names) -> Result<Vec<Token>> {
        let mut lexer = Lexer { file, at: 0 };
        let mut directives = Directives::default();
        let mut tokens = Vec::new();
        loop {
            let token = lexer.next(sources, names)?;
            if token.name == HASH && token.starts_line {
                directives.obey(&mut lexer, token.pos, sources)?;
                continue;
            }
            tokens.push(Token { pragmas: directives.pragmas, ..token });
            if token.kind == TokenKind::End {
                return Ok(tokens);
            }
        }
    }

    pub struct Lexer {
        pub file: usize,
        pub at: usize,
    }

    impl Lexer {
        #[inline(always)]
        pub fn next(&mut self, sources: &Sources, names: &mut Names) -> Result<Token> {
            let file = &sources.files[self.file];
            let before = self.at;
            let line_ended = self.skip_blanks(file)?;
            let start = self.at;
            let (kind, len) = measure(&file.text[start..]);
            self.at += len;
            Ok(Token {
                kind,
                name: names.intern(&file.text[start..self.at]),
                pos: file.pos(start),
                starts_line: line_ended || before == 0,
                spaced: start > before,
                pragmas: Pragmas::default(),
            })
        }

        /// Returns whether a line ended. `find` gives the first index that fits, or the length.
        #[inline(always)]
        fn skip_blanks(&mut self, file: &File) -> Result<bool> {
            let mut line_ended = false;
            loop {
                let rest = &file.text[self.at..];
                self.at += match rest {
                    [b'\n', after @ ..] => {
                        line_ended = true;
                        1 + find(after, |byte| byte != b' ')
                    }
                    [b' ' | b'\t'..=b'\r', ..] => 1,
                    [b'/', b'/', ..] => find(rest, |byte| byte == b'\n'),
                    [b'/', b'*', ..] => match comment_len(rest) {
                        Some(len) => len,
                        None => return fail(file.pos(self.at), "this comment is never closed"),
                    },
                    _ => return Ok(line_ended),
                };
            }
        }
    }

    /// The kind and length of the token at the front of `text`. The longest one wins.
    #[inline(always)]
    pub fn measure(text: &[u8]) -> (TokenKind, usize) {
        use TokenKind::*;
        match text {
            [] => (End, 0),
            [b'(' | b')' | b',' | b';' | b'{' | b'}' | b'[' | b']', ..] => (Punct, 1),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number_len(text)),
            [b'"' | b'\'', ..] => quoted(text, 0),
            [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(text, 1),
            [b'u', b'8', b'"', ..] => quoted(text, 2),
            [first, ..] if is_word(*first) || letter_len(text) > 0 => (Word, word_len(text)),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => (Punct, 3),
            [b'-', b'>', ..] => (Punct, 2),
            [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => (Punct, 2),
            [first, second, ..] if first == second && b"+-&|<>#".contains(first) => (Punct, 2),
            [b'!'..=b'~', ..] if !b"@`\\".contains(&text[0]) => (Punct, 1),
            _ => (Stray, first_char(text).map_or(1, char::len_utf8)),
        }
    }

    /// A number runs on through letters and dots, and through the sign of an exponent.
    fn number_len(text: &[u8]) -> usize {
        let mut len = 1;
        while let Some(&byte) = text.get(len) {
            let is_sign = b"+-".contains(&byte) && b"eEpP".contains(&text[len - 1]);
            if !is_word(byte) && byte != b'.' && !is_sign {
                break;
            }
            len += 1;
        }
        len
    }

    #[inline]
    fn word_len(text: &[u8]) -> usize {
        let mut len = 0;
        loop {
            len += find(&text[len..], |byte| !is_word(byte));
            match letter_len(&text[len..]) {
                0 => return len,
                letter => len += letter,
            }
        }
    }

    fn is_word(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'$')
    }

    /// How many bytes at the front of `text` pass the test.
    pub fn span(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
        text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
    }
}

/// The machine's operators, which the tree and the IR share.
pub mod arith {

    /// What an operation works on: integers or floating-point numbers, of so many bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Width {
        I8,
        I16,
        I32,
        I64,
        F32,
        F64,
        /// The x87's own format, which is `long double`.
        F80,
    }

    impl Width {
        pub fn bits(self) -> u32 {
            8 * self.bytes() as u32
        }

        pub fn bytes(self) -> u64 {
            match self {
                Width::I8 => 1,
                Width::I16 => 2,
                Width::I32 | Width::F32 => 4,
                Width::I64 | Width::F64 => 8,
                Width::F80 => 16,
            }
        }

        pub fn is_float(self) -> bool {
            self >= Width::F32
        }

        /// The low bits of `value`, read as a signed or an unsigned number.
        pub fn extend(self, value: i64, signed: bool) -> i64 {
            let spare = 64 - self.bits();
            if signed { value << spare >> spare } else { ((value as u64) << spare >> spare) as i64 }
        }
    }

    /// Values have no sign of their own. Where it matters, the operator says: `U` is for unsigned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum BinOp {
        Add,
        Sub,
        Mul,
        /// The upper 64 bits of an unsigned 128-bit product.
        MulHigh,
        Div,
        UDiv,
        Rem,
        URem,
        And,
        Or,
        Xor,
        Shl,
        Shr,
        UShr,
        /// To the left: the bits that leave at the top come in at the bottom.
        Rotate,
        /// Gives 1 or 0.
        Compare(Cond),
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Cond {
        Eq,
        Ne,
        Lt,
        Le,
        Gt,
        Ge,
        ULt,
        ULe,
        UGt,
        UGe,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum UnOp {
        Neg,
        Not,
        // Reverses the order of all eight bytes.
        Swap,
        // The place of the highest of the 64 bits that is set. Of 0, it may be anything.
        Log,
        // The same bits, as a float if they were an integer, or the other way round.
        Bits,
        // Only for floats.
        Sqrt,
        // From one width to the instruction's. An integer is extended to all 64 bits.
        Convert { from: Width, signed: bool },
    }

    impl BinOp {
        pub fn commutes(self) -> bool {
            matches!(self, BinOp::Add | BinOp::Mul | BinOp::And | BinOp::Or | BinOp::Xor)
        }
    }
}

/// C's types.
///
/// Each distinct type is stored once and known by a number, so equal types are equal numbers.
pub mod types {
    use crate::arith::Width;
    pub use crate::derived::{Bits, INTEGERS, Length, Member, Record};
    use crate::names::FastMap;
    use std::sync::Arc;

    /// An index into `Types`, with its qualifiers in its three low bits, and in the top five
    /// any alignment that was asked for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Type(pub u32);

    /// Spelling, width and signedness. Integers go up by rank, with the unsigned after the signed.
    #[rustfmt::skip]
    pub const BASIC: [(&str, Width, bool); 16] = [
        ("void", Width::I8, false),
        ("_Bool", Width::I8, false),
        ("char", Width::I8, true),
        ("signed char", Width::I8, true), ("unsigned char", Width::I8, false),
        ("short", Width::I16, true),      ("unsigned short", Width::I16, false),
        ("int", Width::I32, true),        ("unsigned int", Width::I32, false),
        ("long", Width::I64, true),       ("unsigned long", Width::I64, false),
        ("long long", Width::I64, true),  ("unsigned long long", Width::I64, false),
        ("float", Width::F32, true),
        ("double", Width::F64, true),
        ("long double", Width::F80, true),
    ];

    impl Type {
        pub const VOID: Type = Type::at(0);
        pub const BOOL: Type = Type::at(1);
        pub const CHAR: Type = Type::at(2);
        pub const SIGNED_CHAR: Type = Type::at(3);
        pub const SHORT: Type = Type::at(5);
        pub const INT: Type = Type::at(7);
        pub const LONG: Type = Type::at(9);
        pub const LONG_LONG: Type = Type::at(11);
        pub const FLOAT: Type = Type::at(13);
        pub const DOUBLE: Type = Type::at(14);
        pub const LONG_DOUBLE: Type = Type::at(15);
        pub const SIZE: Type = Type::LONG.unsigned();

        pub const CONST: u32 = 1;
        pub const VOLATILE: u32 = 2;
        pub const ATOMIC: u32 = 4;
        /// Each access to what has either of these has to be made, as it is written.
        pub const WATCHED: u32 = Type::VOLATILE | Type::ATOMIC;
        pub const QUALIFIERS: u32 = Type::CONST | Type::WATCHED;
        const INDEX_SHIFT: u32 = 3;
        /// The field holds 1 more than the alignment's logarithm, or 0.
        pub const ALIGNMENT_SHIFT: u32 = 27;
        pub const ALIGNMENT: u32 = u32::MAX << Type::ALIGNMENT_SHIFT;

        pub const fn at(index: usize) -> Type {
            Type((index as u32) << Type::INDEX_SHIFT)
        }

        pub const fn index(self) -> usize {
            ((self.0 & !Type::ALIGNMENT) >> Type::INDEX_SHIFT) as usize
        }

        pub fn has(self, qualifier: u32) -> bool {
            self.0 & qualifier != 0
        }

        /// Without its qualifiers.
        pub fn plain(self) -> Type {
            Type::at(self.index())
        }

        pub fn is_integer(self) -> bool {
            (Type::BOOL..Type::FLOAT).contains(&self.plain())
        }

        pub fn is_float(self) -> bool {
            self.width().is_float()
        }

        pub fn is_arithmetic(self) -> bool {
            (Type::BOOL..=Type::LONG_DOUBLE).contains(&self.plain())
        }

        pub fn is_signed(self) -> bool {
            self.is_integer() && BASIC[self.index()].2
        }

        /// The width of the register that holds such a value, or else its address.
        pub fn width(self) -> Width {
            BASIC.get(self.index()).map_or(Width::I64, |basic| basic.1)
        }

        /// What becomes of `value` in this integer type.
        pub fn wrap(self, value: i64) -> i64 {
            self.width().extend(value, self.is_signed())
        }

        /// Arithmetic is never done in anything narrower than `int`.
        pub fn promoted(self) -> Type {
            if self.is_integer() { self.plain().max(Type::INT) } else { self.plain() }
        }

        /// The type in which two promoted operands meet: the "usual arithmetic conversions".
        pub fn common(self, other: Type) -> Type {
            let low = self.min(other);
            let high = self.max(other);
            if !low.is_signed() && low.width() == high.width() { high.unsigned() } else { high }
        }
    }

    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub enum Shape {
        Basic,
        Pointer(Type),
        Array(Type, Length),
        Function(Arc<Signature>),
        /// A struct or a union: an index into `Types::records`. No two are alike.
        Record(usize),
    }

    #[derive(Debug, PartialEq, Eq, Hash)]
    pub struct Signature {
        pub result: Type,
        pub params: Vec<Type>,
        pub is_variadic: bool,
        /// False for `int f()`, which says nothing about the parameters.
        pub is_prototype: bool,
    }

    #[derive(Default)]
    pub struct Types {
        pub records: Vec<Record>,
        /// The derived types, which are numbered after the basic ones.
        pub shapes: Vec<Shape>,
        /// For each, how much work it is to go through its parts. Sharing can make that enormous.
        pub weights: Vec<u64>,
        pub known: FastMap<Shape, Type>,
    }

    impl Types {
        pub fn shape(&self, ty: Type) -> &Shape {
            match ty.index().checked_sub(BASIC.len()) {
                Some(derived) => &self.shapes[derived],
                None => &Shape::Basic,
            }
        }

        pub fn intern(&mut self, shape: Shape) -> Type {
            if let Some(&ty) = self.known.get(&shape) {
                return ty;
            }
            let weight = match &shape {
                Shape::Pointer(inner) | Shape::Array(inner, _) => 20 + self.weight(*inner),
                Shape::Function(it) => {
                    it.params.iter().chain([&it.result]).map(|&ty| self.weight(ty)).sum()
                }
                _ => 1,
            };
            let ty = Type::at(BASIC.len() + self.shapes.len());
            self.weights.push(weight);
            self.shapes.push(shape.clone());
            self.known.insert(shape, ty);
            ty
        }

        pub fn pointer_to(&mut self, ty: Type) -> Type {
            self.intern(Shape::Pointer(ty))
        }

        pub fn pointee(&self, ty: Type) -> Option<Type> {
            if let Shape::Pointer(to) = *self.shape(ty) { Some(to) } else { None }
        }

        pub fn record(&self, ty: Type) -> Option<&Record> {
            if let Shape::Record(at) = *self.shape(ty) { Some(&self.records[at]) } else { None }
        }

        pub fn signature(&self, ty: Type) -> Option<&Arc<Signature>> {
            if let Shape::Function(signature) = self.shape(ty) { Some(signature) } else { None }
        }

        pub fn is_scalar(&self, ty: Type) -> bool {
            ty.is_arithmetic() || self.pointee(ty).is_some()
        }
    }
}

/// The syntax tree.
///
/// Nodes lie side by side in one vector and name their children by index. Making one is a push,
/// and dropping a tree of any depth is one `free`.
pub mod ast {
    use crate::arith::{BinOp, UnOp};
    use crate::globals::Global;
    use crate::margins::{Modes, Notes};
    use crate::names::Name;
    use crate::real::Real;
    use crate::source::Pos;
    use crate::switches::Cases;
    use crate::types::{Bits, Type, Types};

    /// Declares the index into one of the tree's vectors, so that `ast[id]` finds the item.
    macro_rules! index {
        ($id:ident, $item:ty, $vector:ident) => {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $id(pub u32);

            impl $id {
                pub fn index(self) -> usize {
                    self.0 as usize
                }
            }

            impl std::ops::Index<$id> for Ast {
                type Output = $item;
                fn index(&self, id: $id) -> &$item {
                    &self.$vector[id.index()]
                }
            }

            impl std::ops::IndexMut<$id> for Ast {
                fn index_mut(&mut self, id: $id) -> &mut $item {
                    &mut self.$vector[id.index()]
                }
            }
        };
    }

    index!(NodeId, Node, nodes);
    index!(LocalId, Local, locals);
    index!(GlobalId, Global, globals);

    /// A run of children in `Ast::lists`.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct List {
        start: u32,
        end: u32,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Node {
        pub kind: Kind,
        pub ty: Type,
        pub pos: Pos,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Kind {
        Number(i64),
        // The low 64 bits of a floating constant, and any above them.
        Real(u64, u16),
        Local(LocalId),
        Global(GlobalId),
        Unary(UnOp, NodeId),
        // To the node's own type. Every conversion that C implies is spelt out as one of these.
        Cast(NodeId),
        Address(NodeId),
        Deref(NodeId),
        // The part of a struct, a union or an array that lies at this offset, and some bits of it.
        Member(NodeId, u64),
        BitField(NodeId, Bits),
        Binary(BinOp, NodeId, NodeId),
        And(NodeId, NodeId),
        Or(NodeId, NodeId),
        Comma(NodeId, NodeId),
        // Condition, then, else: the statement, and the operator `?:`.
        If(NodeId, NodeId, NodeId),
        Assign(NodeId, NodeId),
        // `target op= x`, `++` and `--`. The target is found once; `value` reads it as `Old`.
        Update { target: NodeId, value: NodeId, yields_old: bool },
        Old,
        Call(NodeId, List),
        // Each takes the address of a `va_list`.
        VaStart(NodeId),
        VaArg(NodeId),
        // Takes so many bytes of the stack: for a variable-length array, or for `alloca`.
        Allocate(NodeId),

        // The rest are statements. A local comes into being with no value; an object is zeroed.
        Declare(LocalId),
        Clear(NodeId),
        Block(List),
        Return(Option<NodeId>),
        // `while` and `for`. The step runs after the body, and after a `continue`.
        Loop { cond: NodeId, body: NodeId, step: NodeId },
        DoWhile { body: NodeId, cond: NodeId },
        // `cases` is an index into `Ast::switches`.
        Switch { value: NodeId, body: NodeId, cases: u32 },
        Break,
        Continue,
        // Each function numbers its own labels.
        Label(u32),
        Goto(u32),
    }

    #[derive(Default)]
    pub struct Local {
        pub name: Name,
        pub ty: Type,
        pub pos: Pos,
        pub needs_memory: bool,
        /// Whether it is a parameter that is declared `restrict`.
        pub is_restrict: bool,
        /// Whether it is a parameter that is written as an array, and so is a pointer.
        pub looks_like_array: bool,
    }

    /// A function with its body.
    #[derive(Default)]
    pub struct Definition {
        pub global: GlobalId,
        pub params: Vec<LocalId>,
        pub locals: Vec<Local>,
        pub body: NodeId,
        /// The first of its nodes. The last is `body`.
        pub first_node: NodeId,
        pub labels: u32,
        /// Whether it takes more of the stack as it runs. Only arrays give their room back.
        pub has_arrays: bool,
        pub calls_alloca: bool,
        pub calls_setjmp: bool,
        /// Where its closing brace is.
        pub end: Pos,
    }

    #[derive(Default)]
    pub struct Ast {
        pub nodes: Vec<Node>,
        pub types: Types,
        lists: Vec<NodeId>,
        /// The locals of the function that is being parsed.
        pub locals: Vec<Local>,
        pub switches: Vec<Cases>,
        pub globals: Vec<Global>,
        pub definitions: Vec<Definition>,
        pub modes: Modes,
        pub notes: Notes,
    }

    impl Ast {
        pub fn add(&mut self, kind: Kind, ty: Type, pos: Pos) -> NodeId {
            crate::journal::note(crate::journal::Event::Make(NodeId(self.nodes.len() as u32)));
            self.nodes.push(Node { kind, ty, pos });
            NodeId(self.nodes.len() as u32 - 1)
        }

        pub fn stmt(&mut self, kind: Kind, pos: Pos) -> NodeId {
            self.add(kind, Type::VOID, pos)
        }

        /// The type of a node's value, which has no qualifiers.
        pub fn ty(&self, node: NodeId) -> Type {
            self[node].ty.plain()
        }

        pub fn number(&mut self, value: i64, ty: Type, pos: Pos) -> NodeId {
            if ty.is_float() {
                return self.real(Real::from_integer(value.into()), ty, pos);
            }
            self.add(Kind::Number(ty.wrap(value)), ty, pos)
        }

        pub fn local(&mut self, local: LocalId, pos: Pos) -> NodeId {
            self.add(Kind::Local(local), self[local].ty, pos)
        }

        pub fn global(&mut self, global: GlobalId, pos: Pos) -> NodeId {
            self.add(Kind::Global(global), self[global].ty, pos)
        }

        pub fn new_global(&mut self, global: Global) -> GlobalId {
            self.globals.push(global);
            GlobalId(self.globals.len() as u32 - 1)
        }

        pub fn result_of(&self, function: GlobalId) -> Type {
            self.types.signature(self[function].ty).map_or(Type::VOID, |it| it.result)
        }

        pub fn new_local(&mut self, name: Name, ty: Type, pos: Pos) -> LocalId {
            self.locals.push(Local { name, ty, pos, ..Local::default() });
            LocalId(self.locals.len() as u32 - 1)
        }

        pub fn add_list(&mut self, children: &[NodeId]) -> List {
            let start = self.lists.len() as u32;
            self.lists.extend(children);
            List { start, end: self.lists.len() as u32 }
        }

        pub fn list(&self, list: List) -> &[NodeId] {
            &self.lists[list.start as usize..list.end as usize]
        }

        pub fn block(&mut self, children: &[NodeId], pos: Pos) -> NodeId {
            let list = self.add_list(children);
            self.stmt(Kind::Block(list), pos)
        }
    }
}

/// What each name means at the current point of the program.
///
/// A vector indexed by name holds the innermost meaning, so looking one up is one load. Each
/// declaration logs what it hides, and leaving a scope plays the log back.
pub mod scope {
    use crate::names::{EMPTY, Name};
    use crate::source::Pos;

    /// A meaning, the depth of the scope that gave it, and where.
    type Binding<T> = Option<(T, u32, Pos)>;

    pub struct Scopes<T> {
        meanings: Vec<Binding<T>>,
        hidden: Vec<(Name, Binding<T>)>,
        depth: u32,
    }

    impl<T: Copy> Scopes<T> {
        pub const NONE: Self = Scopes { meanings: Vec::new(), hidden: Vec::new(), depth: 0 };

        pub fn get(&self, name: Name) -> Option<T> {
            Some(self.meanings.get(name.0 as usize)?.as_ref()?.0)
        }

        /// The meaning that the innermost scope itself gave, and where.
        pub fn get_here(&self, name: Name) -> Option<(T, Pos)> {
            let entry = *self.meanings.get(name.0 as usize)?;
            let (meaning, depth, pos) = entry?;
            (depth == self.depth).then_some((meaning, pos))
        }

        pub fn visible(&self) -> impl Iterator<Item = Name> {
            self.hidden.iter().map(|&(name, _)| name).filter(|&name| name != EMPTY)
        }

        /// A name that was left out means nothing.
        pub fn bind(&mut self, name: Name, meaning: T, pos: Pos) {
            self.meanings.resize(self.meanings.len().max(name.0 as usize + 1), None);
            let new = (name != EMPTY).then_some((meaning, self.depth, pos));
            let old = std::mem::replace(&mut self.meanings[name.0 as usize], new);
            self.hidden.push((name, old));
        }

        /// Returns the mark in the log that `leave` goes back to.
        pub fn enter(&mut self) -> usize {
            self.depth += 1;
            self.hidden.len()
        }

        pub fn leave(&mut self, mark: usize) {
            self.depth -= 1;
            for (name, old) in self.hidden.drain(mark..).rev() {
                self.meanings[name.0 as usize] = old;
            }
        }
    }
}

/// Stage 2: builds the tree by recursive descent, one function for each rule of the grammar.
///
///     1 + 2 - 3        Sub(Add(1, 2), 3)
///
/// C cannot be parsed without knowing what its names mean: `T * x;` declares a pointer if `T` is a
/// type, and multiplies if not. So names are resolved and types checked on the way, in one pass.
/// Each rule is a function of the `Parser`. They are grouped by what they read, expressions first.
///
/// The rules build nodes by methods such as `ast.binary`, which come next, in `check`.
///
/// In a message, `{}` stands for a token or a type. `nested`, `side_by_side` and `take_and_deepen`
/// read or take just what they are given, and also count how deep the tree gets.
pub mod parse {
    use self::decl::{declaration, declare_local};
    use self::declarator::{Declared, declarator, params, specifiers, starts_type};
    use self::expr::expr;
    use self::primary::primary;
    use self::stmt::block;
    use crate::arith::{BinOp, Cond};
    use crate::ast::{Ast, Definition, GlobalId, Kind, LocalId, NodeId};
    use crate::atomics::starts_atomic_type;
    use crate::attributes::{Extras, as_attributes_ask, attributes, stand_alone};
    use crate::bare_text::{defines_a_function, implicit_main};
    use crate::builtin::{block_value, builtin, generic, starts_builtin, static_assertion};
    use crate::fault::{Construct, Fault, Wanted};
    use crate::fill::initialize_local;
    use crate::globals::{Global, State};
    use crate::implicit::undeclared;
    use crate::journal::{self, Event, rule};
    use crate::label_values::label_address;
    use crate::labels::{Labels, close_labels, labels};
    use crate::leaves::{check_escapes, function_name, string};
    use crate::limits::{Depth, MOST_IN_REGISTERS, MOST_NESTING, TOO_DEEP};
    use crate::linkage::{
        add_extras, finish_globals, global, redeclare, settle_gnu_inline, static_local,
    };
    use crate::literal;
    use crate::logic::choice;
    use crate::loops::{do_stmt, for_stmt, jump_stmt};
    use crate::memory::subscript;
    use crate::names::*;
    use crate::old_c::{has_old_params, old_function, skip_old_params};
    use crate::scope::Scopes;
    use crate::source::{Error, Pos, Result, clash, fail};
    use crate::switches::switch_stmt;
    use crate::tagged::member;
    use crate::tokenize::TokenKind::{Char, Number, Str};
    use crate::tokenize::{Token, TokenKind};
    use crate::type_names::{array_type, length, named_type, qualifiers};
    use crate::types::{Length, Shape, Signature, Type};
    use crate::unusable::skip_if_unusable;
    use crate::updates::{assigning_operator, increment};
    use crate::varargs::declare_va_list;
    use crate::variable_arrays::{
        cast, place_lengths, size_or_alignment, variable_array, with_lengths_so_far,
    };
    use std::mem::take;

    /// `text_from` is for C text rather than a file: the token at which the text itself begins.
    pub fn parse(tokens: &[Token], names: &Names, text_from: Option<usize>) -> Result<Ast> {
        let mut p = Parser::new(tokens, names, Ast::default());
        file(&mut p, text_from)?;
        finish_globals(p.ast)
    }

    /// file = (declaration | ";")* main-body?
    pub fn file(p: &mut Parser, text_from: Option<usize>) -> Result<()> {
        let body_from = text_from.filter(|&from| !defines_a_function(&p.tokens[from..]));
        while !p.is_at_end() && p.at < body_from.unwrap_or(usize::MAX) {
            p.skip_extension();
            if !p.eat(SEMICOLON) {
                declaration(p, &mut Vec::new()).map_err(|error| p.blame(error))?;
            }
            p.now = Context::default();
        }
        if body_from.is_some() {
            implicit_main(p).map_err(|error| p.blame(error))?;
        }
        Ok(())
    }

    /// What an ordinary name stands for.
    #[derive(Clone, Copy, PartialEq)]
    pub enum Meaning {
        Local(LocalId),
        Global(GlobalId),
        Type(Type),
        Constant(i64, Type),
    }

    #[derive(Clone, Copy)]
    pub struct Tag {
        pub keyword: Name,
        pub ty: Type,
        pub has_body: bool,
    }

    /// What surrounds the next token. It starts afresh with each declaration at file scope.
    #[derive(Default)]
    pub struct Context {
        /// The function whose body this is: its name, its result type, and what else is known.
        pub name: Name,
        pub result: Option<Type>,
        pub is_variadic: bool,
        pub definition: Definition,
        /// The array that holds its name, once `__func__` has asked for it.
        pub func: Option<NodeId>,
        pub labels: Labels,
        pub loops: u32,
        /// Assignments of array lengths, which are to run before the construct that they are in.
        pub lengths: Vec<NodeId>,
        /// The variable-length arrays in scope.
        pub arrays: Vec<LocalId>,
        /// The declarations of compound literals, which live as long as the block around them.
        pub literals: Vec<NodeId>,
        /// How many parameter lists are open, not counting a definition's.
        pub prototypes: u32,
        pub locals_in_scope: u32,
        pub depth: Depth,
    }

    pub struct Parser<'a> {
        pub tokens: &'a [Token],
        /// The index of the next token, and that token in its standard spelling.
        pub at: usize,
        pub token: Token,
        pub names: &'a Names,
        pub ast: Ast,
        pub scopes: Scopes<Meaning>,
        /// What follows `struct`, `union` or `enum` is a name apart.
        pub tags: Scopes<Tag>,
        /// Globals by name, whether or not they are in scope.
        pub linked: FastMap<Name, GlobalId>,
        pub now: Context,
    }

    impl<'a> Parser<'a> {
        pub fn new(tokens: &'a [Token], names: &'a Names, ast: Ast) -> Parser<'a> {
            let mut p = Parser {
                tokens,
                at: 0,
                token: tokens[0].in_standard_spelling(),
                names,
                ast,
                scopes: Scopes::NONE,
                tags: Scopes::NONE,
                linked: FastMap::default(),
                now: Context::default(),
            };
            declare_va_list(&mut p);
            p
        }
    }

    /// Taking tokens, and the shapes that many rules share.
    impl Parser<'_> {
        pub fn peek(&self) -> Token {
            self.token
        }

        /// The token after the next.
        pub fn ahead(&self) -> Token {
            self.tokens.get(self.at + 1).unwrap_or(&self.token).in_standard_spelling()
        }

        pub fn is(&self, name: Name) -> bool {
            self.peek().name == name
        }

        pub fn is_at_end(&self) -> bool {
            self.token.kind == TokenKind::End
        }

        pub fn take(&mut self) -> Token {
            let token = self.peek();
            journal::note(Event::Take(self.at));
            self.go_to((self.at + 1).min(self.tokens.len() - 1));
            token
        }

        pub fn go_to(&mut self, at: usize) {
            self.at = at;
            self.token = self.tokens[at].in_standard_spelling();
        }

        /// `__extension__` only asks gcc not to warn of what follows.
        pub fn skip_extension(&mut self) {
            while self.eat(EXTENSION) {}
        }

        /// Takes the next token if it is `name`.
        pub fn eat(&mut self, name: Name) -> bool {
            // Not by `self.at += usize::from(found)`, which rustc 1.95 miscompiles when optimising.
            if !self.is(name) {
                return false;
            }
            self.take();
            true
        }

        pub fn expect(&mut self, name: Name) -> Result<()> {
            if self.eat(name) { Ok(()) } else { self.missing(Wanted::Token(name)) }
        }

        pub fn semicolon(&mut self, of: Construct) -> Result<()> {
            if self.eat(SEMICOLON) { Ok(()) } else { self.missing(Wanted::SemicolonAfter(of)) }
        }

        pub fn identifier(&mut self) -> Result<Token> {
            if self.peek().is_identifier() { Ok(self.take()) } else { self.expected(Wanted::Name) }
        }

        /// Takes the token `first`, and then what `rule` reads.
        pub fn after<T>(&mut self, first: Name, rule: impl Rule<T>) -> Result<T> {
            self.expect(first)?;
            self.nested(rule)
        }

        pub fn parenthesized<T>(&mut self, rule: impl Rule<T>) -> Result<T> {
            let inner = self.after(LPAREN, rule)?;
            self.expect(RPAREN)?;
            Ok(inner)
        }

        /// Calls `item` until the brace that is next has been closed.
        pub fn braced(&mut self, mut item: impl FnMut(&mut Parser) -> Result<()>) -> Result<()> {
            let open = self.peek().pos;
            self.expect(LBRACE)?;
            while !self.eat(RBRACE) {
                if self.is_at_end() {
                    return fail(open, Fault::UnclosedBrace);
                }
                self.side_by_side(|p| p.nested(&mut item))?;
            }
            Ok(())
        }

        /// Items with commas between them, up to and including `end`.
        pub fn list<T>(&mut self, end: Name, item: impl Rule<T> + Copy) -> Result<Vec<T>> {
            let mut items = Vec::new();
            let mut has_more = !self.is(end);
            while has_more {
                items.push(self.nested(item)?);
                has_more = self.eat(COMMA);
            }
            self.expect(end)?;
            Ok(items)
        }

        /// What `rule` declares is forgotten after it.
        pub fn scoped<T>(&mut self, rule: impl Rule<T>) -> Result<T> {
            let names = self.scopes.enter();
            let tags = self.tags.enter();
            let arrays = self.now.arrays.len();
            let locals = self.now.locals_in_scope;
            journal::note(Event::OpenScope);
            let result = rule(self)?;
            journal::note(Event::CloseScope);
            self.scopes.leave(names);
            self.tags.leave(tags);
            self.now.arrays.truncate(arrays);
            self.now.locals_in_scope = locals;
            Ok(result)
        }
    }

    /// A function that reads one rule of the grammar.
    pub trait Rule<T>: FnOnce(&mut Parser) -> Result<T> {}
    impl<T, F: FnOnce(&mut Parser) -> Result<T>> Rule<T> for F {}

    /// Expressions.
    pub mod expr {
        use super::*;
        use crate::casts::prefix;

        /// expr = assignment ("," assignment)*
        pub fn expr(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("expr");
            let mut node = assignment(p)?;
            while p.is(COMMA) {
                p.take_and_deepen()?;
                let last = rvalue(p)?;
                node = p.ast.sequence(node, last);
            }
            Ok(node)
        }

        /// An assignment-expression, used for its value.
        pub fn rvalue(p: &mut Parser) -> Result<NodeId> {
            let node = assignment(p)?;
            p.ast.rvalue(node)
        }

        /// An expression that must be an integer constant.
        pub fn integer(p: &mut Parser) -> Result<i64> {
            let node = conditional(p)?;
            p.ast.integer_constant(node)
        }

        /// assignment = conditional (("=" | "+=" | "-=" | ...) assignment)?
        pub fn assignment(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("assignment");
            let target = conditional(p)?;
            let Token { name, pos, .. } = p.peek();
            if name == ASSIGN {
                let value = p.after(ASSIGN, assignment)?;
                return p.ast.assign(target, value, pos);
            }
            let Some(op) = assigning_operator(name) else { return Ok(target) };
            let value = p.after(name, assignment)?;
            p.ast.update(op, target, value, false, pos)
        }

        /// conditional = binary ("?" expr ":" conditional)?
        pub fn conditional(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("conditional");
            let cond = binary(p, 1)?;
            if p.is(QUESTION) { choice(p, cond) } else { Ok(cond) }
        }

        /// binary = unary (operator unary)*
        ///
        /// Takes only operators that bind at least as tightly as `min`. A right operand takes only
        /// tighter ones, which groups `1 - 2 - 3` to the left and `1 + 2 * 3` to the right.
        fn binary(p: &mut Parser, min: u8) -> Result<NodeId> {
            let _rule = rule("binary");
            journal::note(Event::Least(min));
            let mut lhs = unary(p)?;
            while binding_power(p.peek().name) >= min {
                let Token { name, pos, .. } = p.take_and_deepen()?;
                let rhs = binary(p, binding_power(name) + 1)?;
                lhs = match infix(name) {
                    Some((_, op)) => p.ast.binary(op, lhs, rhs, pos)?,
                    None if name == OR_OR => p.ast.logical(Kind::Or, lhs, rhs, pos)?,
                    None => p.ast.logical(Kind::And, lhs, rhs, pos)?,
                };
            }
            Ok(lhs)
        }

        /// unary = ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--") unary
        ///       | "(" type-name ")" unary | size-of | postfix
        pub fn unary(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("unary");
            let token = p.peek();
            match token.name {
                PLUS | MINUS | TILDE | BANG | STAR | AMP | INCREMENT | DECREMENT => {
                    let operand = p.after(token.name, unary)?;
                    prefix(p, token, operand)
                }
                AND_AND if p.ahead().is_identifier() => label_address(p),
                EXTENSION => p.after(EXTENSION, unary),
                SIZEOF | ALIGNOF => size_or_alignment(p),
                LPAREN if starts_type(p, p.ahead().name) => cast(p),
                _ => {
                    let node = primary(p)?;
                    postfix(p, node)
                }
            }
        }

        /// postfix = primary ("(" arguments ")" | "[" expr "]" | ("." | "->") name
        ///         | "++" | "--")*
        pub fn postfix(p: &mut Parser, mut node: NodeId) -> Result<NodeId> {
            let _rule = rule("postfix");
            while let LPAREN | LBRACKET | DOT | ARROW | INCREMENT | DECREMENT = p.peek().name {
                let token = p.take_and_deepen()?;
                node = match token.name {
                    LPAREN => {
                        let args = p.list(RPAREN, assignment)?;
                        p.ast.call(node, args)?
                    }
                    LBRACKET => subscript(p, node, token.pos)?,
                    DOT | ARROW => member(p, node, token)?,
                    _ => increment(p, node, token, true)?,
                };
            }
            Ok(node)
        }

        pub fn binding_power(name: Name) -> u8 {
            match name {
                OR_OR => 1,
                AND_AND => 2,
                _ => infix(name).map_or(0, |(power, _)| power),
            }
        }
    }

    /// The leaves of an expression: constants, strings and names.
    pub mod primary {
        use super::*;
        use crate::literal::count_digits;

        /// primary = number | character | string+ | name | "(" expr ")"
        ///         | "(" block ")" | builtin
        pub fn primary(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("primary");
            let token = p.peek();
            match token.name {
                _ if matches!(token.kind, Number | Char) => constant(p),
                _ if token.kind == Str => string(p),
                LPAREN if p.ahead().name == LBRACE => p.parenthesized(block_value),
                LPAREN => {
                    p.parenthesized(expr).inspect(|&node| p.ast.notes.parenthesized.push(node))
                }
                GENERIC => generic(p),
                FUNC if p.now.result.is_some() => Ok(function_name(p)),
                _ if starts_builtin(p) => builtin(p),
                _ if token.is_identifier() => variable(p),
                _ => p.expected(Wanted::Expression),
            }
        }

        pub fn constant(p: &mut Parser) -> Result<NodeId> {
            let pos = p.peek().pos;
            number_or_character(p).map_err(|fault| Error::new(pos, fault))
        }

        fn number_or_character(p: &mut Parser) -> Result<NodeId, Fault> {
            let Token { kind, name, pos, .. } = p.take();
            let bytes = p.names.bytes(name);
            if kind == Char {
                check_escapes(p, bytes, pos);
                literal::character(bytes).map(|(value, ty)| p.ast.number(value, ty, pos))
            } else if literal::is_real(bytes) {
                let text = p.names.text(name);
                let real = literal::real(&text);
                let (value, ty) = real.ok_or_else(|| format!("'{text}' is not a valid number"))?;
                Ok(p.ast.real(value, ty, pos))
            } else {
                let (value, ty) = integer_literal(bytes)?;
                let Some(ty) = ty else { return Ok(p.ast.oversized_number(value, pos)) };
                Ok(p.ast.number(value, ty, pos))
            }
        }

        /// An integer constant, and the first type that its spelling allows and that can hold it.
        pub fn integer_literal(text: &[u8]) -> Result<(i64, Option<Type>), Fault> {
            let (radix, rest) = match text {
                [b'0', b'x' | b'X', rest @ ..] => (16, rest),
                [b'0', b'b' | b'B', rest @ ..] => (2, rest),
                [b'0', ..] => (8, text),
                _ => (10, text),
            };
            let (digits, suffix) = rest.split_at(count_digits(rest, radix.max(10)));
            let longs = match suffix {
                [b'u' | b'U', longs @ ..] | [longs @ .., b'u' | b'U'] => longs,
                _ => suffix,
            };
            if digits.is_empty() || !matches!(longs, b"" | b"l" | b"L" | b"ll" | b"LL") {
                return Err(
                    format!("'{}' is not a valid number", String::from_utf8_lossy(text)).into()
                );
            }
            let value = digits_value(digits, radix)?;
            let has_u = longs.len() < suffix.len();
            for ty in &[Type::INT, Type::LONG, Type::LONG_LONG][longs.len()..] {
                let most_unsigned = u64::MAX >> (64 - ty.width().bits());
                if !has_u && value <= most_unsigned / 2 {
                    return Ok((value as i64, Some(*ty)));
                }
                if (has_u || radix != 10) && value <= most_unsigned {
                    return Ok((value as i64, Some(ty.unsigned())));
                }
            }
            Ok((value as i64, None))
        }

        pub fn digits_value(digits: &[u8], radix: u32) -> Result<u64, Fault> {
            let mut value = Some(0u64);
            for &digit in digits {
                let digit = char::from(digit);
                let Some(worth) = digit.to_digit(radix) else {
                    return Err(Fault::InvalidDigit { digit, radix });
                };
                value = value
                    .and_then(|high| high.checked_mul(radix.into())?.checked_add(worth.into()));
            }
            value.ok_or_else(|| "this constant is too large for any integer type".into())
        }

        fn variable(p: &mut Parser) -> Result<NodeId> {
            let token = p.take();
            let pos = token.pos;
            p.now.definition.calls_setjmp |= token.name.returns_twice();
            match p.scopes.get(token.name) {
                Some(Meaning::Local(local)) => Ok(p.ast.local(local, pos)),
                Some(Meaning::Global(global)) => Ok(p.ast.global(global, pos)),
                Some(Meaning::Constant(value, ty)) => Ok(p.ast.number(value, ty, pos)),
                Some(Meaning::Type(_)) => p.about(token, "{} is a type, where a value is needed"),
                None => undeclared(p, token),
            }
        }
    }

    /// Statements. Each function appends to, or returns, nodes that have no value.
    pub mod stmt {
        use super::*;

        /// block = "{" item* "}"
        pub fn block(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("block");
            let pos = p.peek().pos;
            let outer_literals = p.now.literals.len();
            let mut items = Vec::new();
            p.braced(|p| item(p, &mut items))?;
            // Compound literals live for the whole block, so they are declared at its start.
            items.splice(..0, p.now.literals.drain(outer_literals..));
            Ok(p.ast.block(&items, pos))
        }

        /// item = label* (declaration | stmt)
        ///
        /// As in gcc and C23, a label may also stand before a declaration or a closing brace.
        pub fn item(p: &mut Parser, items: &mut Vec<NodeId>) -> Result<()> {
            let start = p.at;
            labels(p, items)?;
            p.skip_extension();
            if p.is(RBRACE) && p.at > start {
                return Ok(());
            }
            if starts_type(p, p.peek().name) {
                return declaration(p, items);
            }
            items.push(stmt(p)?);
            Ok(())
        }

        /// stmt = block | if-stmt | while-stmt | do-stmt | for-stmt | switch-stmt | return-stmt
        ///      | jump-stmt | expr-stmt | ";"
        fn stmt(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("stmt");
            match p.peek().name {
                LBRACE => p.scoped(block),
                IF => p.scoped(if_stmt),
                WHILE => p.scoped(while_stmt),
                DO => p.scoped(do_stmt),
                FOR => p.scoped(for_stmt),
                SWITCH => p.scoped(switch_stmt),
                RETURN => return_stmt(p),
                BREAK | CONTINUE | GOTO => jump_stmt(p),
                ATTRIBUTE => {
                    attributes(p, &mut Extras::default())?;
                    stmt(p)
                }
                SEMICOLON => {
                    let pos = p.take().pos;
                    Ok(p.ast.block(&[], pos))
                }
                _ => expr_stmt(p),
            }
        }

        /// expr-stmt = expr ";"
        fn expr_stmt(p: &mut Parser) -> Result<NodeId> {
            let node = expr(p)?;
            let node = p.ast.rvalue(node)?;
            // The last ";" of C text may be left out.
            if !p.is_at_end() {
                p.semicolon(Construct::Statement)?;
            }
            Ok(node)
        }

        /// if-stmt = "if" "(" expr ")" stmt ("else" stmt)?
        ///
        /// An `else if` continues the loop rather than nesting, so a chain may be very long.
        fn if_stmt(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("if_stmt");
            let mut arms = Vec::new();
            let mut node = loop {
                let pos = p.take_and_deepen()?.pos;
                let (cond, then) = p.side_by_side(|p| Ok((condition(p)?, body(p)?)))?;
                arms.push((cond, then, pos));
                if !p.eat(ELSE) {
                    break p.ast.block(&[], pos);
                }
                if !p.is(IF) {
                    break body(p)?;
                }
            };
            for (cond, then, pos) in arms.into_iter().rev() {
                node = p.ast.stmt(Kind::If(cond, then, node), pos);
            }
            Ok(node)
        }

        pub fn condition(p: &mut Parser) -> Result<NodeId> {
            let cond = p.parenthesized(expr)?;
            p.ast.truth(cond)
        }

        /// The statement that another one controls, with any labels before it.
        pub fn body(p: &mut Parser) -> Result<NodeId> {
            let pos = p.peek().pos;
            let mut items = Vec::new();
            labels(p, &mut items)?;
            let node = p.nested(|p| p.scoped(stmt))?;
            if items.is_empty() {
                return Ok(node);
            }
            items.push(node);
            Ok(p.ast.block(&items, pos))
        }

        pub fn loop_body(p: &mut Parser) -> Result<NodeId> {
            p.now.loops += 1;
            let node = body(p)?;
            p.now.loops -= 1;
            Ok(node)
        }

        /// while-stmt = "while" "(" expr ")" stmt
        fn while_stmt(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("while_stmt");
            let pos = p.take().pos;
            let cond = condition(p)?;
            let body = loop_body(p)?;
            let step = p.ast.block(&[], pos);
            Ok(p.ast.stmt(Kind::Loop { cond, body, step }, pos))
        }

        /// return-stmt = "return" expr? ";"
        fn return_stmt(p: &mut Parser) -> Result<NodeId> {
            let _rule = rule("return_stmt");
            let pos = p.take().pos;
            let value = if p.is(SEMICOLON) { None } else { Some(expr(p)?) };
            let value = p.ast.returned(value, p.now.definition.global, pos)?;
            p.semicolon(Construct::Expression)?;
            Ok(p.ast.stmt(Kind::Return(value), pos))
        }
    }

    /// Declarations: what they bring into scope.
    pub mod decl {
        use super::*;

        /// declaration = specifiers (init-declarator ("," init-declarator)*)? ";"
        ///             | specifiers declarator block | static-assertion
        ///
        /// Appends to `items` what has to run where the declaration stands.
        pub fn declaration(p: &mut Parser, items: &mut Vec<NodeId>) -> Result<()> {
            let _rule = rule("declaration");
            if p.is(STATIC_ASSERT) {
                return static_assertion(p);
            }
            if p.is(ATTRIBUTE) && stand_alone(p)? {
                return Ok(());
            }
            let specifiers = specifiers(p)?;
            let mut is_first = true;
            let mut has_more = !p.is(SEMICOLON);
            while has_more {
                let it = declarator(p, specifiers, true)?;
                if it.name.name == EMPTY {
                    return fail(it.name.pos, Fault::NoName);
                }
                place_lengths(p, items)?;
                if let Some(params_at) = it.params_at
                    && (p.is(LBRACE) || has_old_params(p, params_at))
                {
                    if !is_first || p.now.result.is_some() || it.storage == TYPEDEF {
                        return fail(it.name.pos, Fault::NestedFunction(p.spell(it.name)));
                    }
                    return definition(p, it, params_at);
                }
                declare(p, it, items)?;
                is_first = false;
                has_more = p.eat(COMMA);
            }
            p.semicolon(Construct::Declaration)
        }

        fn definition(p: &mut Parser, it: Declared, params_at: usize) -> Result<()> {
            if has_old_params(p, params_at) {
                old_function(p, it, params_at)?;
            } else if it.extras.is_inline && skip_if_unusable(p, it)? {
                return Ok(());
            } else {
                function(p, it, params_at)?;
            }
            if it.extras.is_inline {
                settle_gnu_inline(p, it);
            }
            Ok(())
        }

        fn declare(p: &mut Parser, it: Declared, items: &mut Vec<NodeId>) -> Result<()> {
            let is_function = p.ast.types.signature(it.ty).is_some();
            let is_inside = p.now.result.is_some();
            if it.extras.is_inline && !is_function {
                return p.about(it.name, "{} is not a function, so it cannot be 'inline'");
            }
            match it.storage {
                TYPEDEF => bind(p, it.name, Meaning::Type(it.ty)),
                _ if is_function => link(p, it).map(drop),
                EMPTY | AUTO | REGISTER if is_inside => local(p, it.name, it.ty, items),
                STATIC if is_inside => static_local(p, it),
                _ => global(p, it),
            }
        }

        /// Brings into scope the one global of this name, however often it has been declared.
        pub fn link(p: &mut Parser, it: Declared) -> Result<GlobalId> {
            let Declared { name, ty, storage, .. } = it;
            let is_static = storage == STATIC;
            let is_local =
                matches!(storage, AUTO | REGISTER) || is_static && p.now.result.is_some();
            p.check(!is_local, name, "{} cannot have this storage class here")?;
            let id = match p.linked.get(&name.name) {
                Some(&earlier) => redeclare(p, earlier, it)?,
                None => {
                    let symbol = p.spell(name);
                    let global =
                        Global { symbol, ty, pos: name.pos, is_static, ..Global::default() };
                    // It is inline until some declaration is not, which `add_extras` sees to.
                    p.ast.new_global(Global { is_inline: true, ..global })
                }
            };
            p.linked.insert(name.name, id);
            add_extras(p, id, it);
            bind(p, name, Meaning::Global(id))?;
            Ok(id)
        }

        /// Records that `name` is being given its body or its value, which happens only once.
        pub fn define(p: &mut Parser, id: GlobalId, name: Token) -> Result<()> {
            if p.ast[id].state == State::Defined {
                return clash(name.pos, p.ast[id].pos, Fault::Redefined(p.quote(name.name)));
            }
            p.ast[id].state = State::Defined;
            p.ast[id].pos = name.pos;
            Ok(())
        }

        /// A scope may repeat a declaration of the same global or the same type, and no other.
        pub fn bind(p: &mut Parser, name: Token, meaning: Meaning) -> Result<()> {
            if let Some((old, earlier)) = p.scopes.get_here(name.name)
                && (old != meaning || matches!(old, Meaning::Constant(..)))
            {
                return clash(name.pos, earlier, Fault::Redeclared(p.spell(name)));
            }
            journal::note(Event::Bind(name, meaning));
            p.scopes.bind(name.name, meaning, name.pos);
            Ok(())
        }

        pub fn declare_local(p: &mut Parser, name: Token, ty: Type) -> Result<LocalId> {
            let local = p.ast.new_local(name.name, ty, name.pos);
            p.now.locals_in_scope += 1;
            p.ast[local].needs_memory = p.now.locals_in_scope > MOST_IN_REGISTERS;
            bind(p, name, Meaning::Local(local))?;
            Ok(local)
        }

        fn local(p: &mut Parser, name: Token, ty: Type, items: &mut Vec<NodeId>) -> Result<()> {
            let local = declare_local(p, name, ty)?;
            if p.ast.types.is_variable(ty) {
                items.push(variable_array(p, local)?);
                return Ok(());
            }
            items.push(p.ast.stmt(Kind::Declare(local), name.pos));
            if p.eat(ASSIGN) {
                items.push(initialize_local(p, local)?);
            }
            p.ast.require_object(p.ast[local].ty, name.pos)
        }

        /// The parameters are read a second time, now that they are known to be those of a
        /// definition, so that they become locals in the scope of its body.
        fn function(p: &mut Parser, it: Declared, params_at: usize) -> Result<()> {
            function_body(p, it, |p| {
                let body_at = p.at;
                p.go_to(params_at);
                let (signature, params) = params(p)?;
                p.now.is_variadic = signature.is_variadic;
                p.now.definition.params = params;
                for param in &p.ast.locals {
                    p.ast.require_passable(param.ty, param.pos)?;
                }
                p.go_to(body_at);
                if p.now.lengths.is_empty() { block(p) } else { with_lengths_so_far(p, block) }
            })
        }

        /// Reads `body`, and adds the function to the tree.
        pub fn function_body(p: &mut Parser, it: Declared, body: impl Rule<NodeId>) -> Result<()> {
            let global = link(p, it)?;
            define(p, global, it.name)?;
            let result = p.ast.result_of(global);
            p.ast.require_returnable(result, it.name.pos)?;
            p.now.result = Some(result);
            p.now.name = it.name.name;
            p.now.definition.global = global;
            let first_node = NodeId(p.ast.nodes.len() as u32);
            let definition = Definition {
                first_node,
                body: p.scoped(body)?,
                labels: close_labels(p)?,
                locals: take(&mut p.ast.locals),
                end: p.tokens[p.at.saturating_sub(1)].pos,
                ..take(&mut p.now.definition)
            };
            p.ast.frame_fits(&definition, it.name.pos)?;
            p.ast.definitions.push(definition);
            Ok(())
        }
    }

    /// Type names: the specifiers on the left of a declaration, and the declarators on the right.
    ///
    ///     static int *f(int n)        f is a function of n, that returns a pointer, to int
    pub mod declarator {
        use super::*;

        /// What a declaration says of one name: first its specifiers, then its declarator.
        #[derive(Clone, Copy)]
        pub struct Declared {
            /// Where there is no name, the token that stands in its place, renamed to empty.
            pub name: Token,
            pub ty: Type,
            /// `static`, `extern`, `typedef` and so on, or empty.
            pub storage: Name,
            pub extras: Extras,
            /// For a function, the token at which its parameter list opens. The list has been read for
            /// its types; a definition reads it again from here, for its names.
            pub params_at: Option<usize>,
        }

        impl Declared {
            pub fn new(name: Token, ty: Type) -> Declared {
                Declared { name, ty, storage: EMPTY, extras: Extras::default(), params_at: None }
            }
        }

        /// One step from a name out to its specifiers: in `int *f()`, "function", then "pointer".
        pub enum Step {
            Pointer(u32),
            Array(Length),
            /// Its parameters, and the token at which they open.
            Function(Signature, usize),
        }

        pub fn starts_type(p: &Parser, name: Name) -> bool {
            let is_typedef = matches!(p.scopes.get(name), Some(Meaning::Type(_)));
            is_typedef || (STATIC_ASSERT..=DOUBLE).contains(&name)
        }

        /// specifiers = (storage | qualifier | type-word | record | enum | typeof | name)+
        pub fn specifiers(p: &mut Parser) -> Result<Declared> {
            let _rule = rule("specifiers");
            let mut all = Declared::new(nameless(p.peek()), Type::VOID);
            // The type is made of words such as `long` and `int`, or else it is named.
            let mut words = Vec::new();
            let mut named = None;
            let mut found_qualifiers = 0;
            loop {
                let name = p.peek().name;
                if named.is_none() && name.is_type_word() {
                    words.push(p.take().name);
                } else if name.is_storage_class() {
                    p.check(all.storage == EMPTY, p.peek(), "{} is one storage class too many")?;
                    all.storage = p.take().name;
                } else if name.is_qualifier() && !starts_atomic_type(p) {
                    found_qualifiers |= qualifiers(p, &mut all.extras)?;
                } else if named.is_none() && words.is_empty() {
                    named = Some(named_type(p, &mut all)?);
                } else {
                    break;
                }
            }
            let Some(ty) = named.or_else(|| basic_type(&mut words)) else {
                return p.about(all.name, "these words do not make a type");
            };
            Ok(Declared { ty: p.ast.types.qualify(ty, found_qualifiers), ..all })
        }

        /// The words may come in any order, so they are sorted first.
        fn basic_type(words: &mut [Name]) -> Option<Type> {
            words.sort();
            let signs = usize::from(matches!(words[0], SIGNED | UNSIGNED));
            let ty = match words.split_at(signs) {
                ([], [VOID]) => Type::VOID,
                ([], [BOOL]) => Type::BOOL,
                ([], [FLOAT]) => Type::FLOAT,
                ([], [DOUBLE]) => Type::DOUBLE,
                ([], [LONG, DOUBLE]) => Type::LONG_DOUBLE,
                ([], [CHAR]) => Type::CHAR,
                (_, [CHAR]) => Type::SIGNED_CHAR,
                (_, [SHORT] | [SHORT, INT]) => Type::SHORT,
                (_, [] | [INT]) => Type::INT,
                (_, [LONG] | [LONG, INT]) => Type::LONG,
                (_, [LONG, LONG] | [LONG, LONG, INT]) => Type::LONG_LONG,
                _ => return None,
            };
            Some(if words[0] == UNSIGNED { ty.unsigned() } else { ty })
        }

        /// Reads a declarator, and derives its type from that of the specifiers. If it
        /// `needs_name`, then in `int (T)` even a type's name is that name.
        pub fn declarator(p: &mut Parser, mut it: Declared, needs_name: bool) -> Result<Declared> {
            let _rule = rule("declarator");
            let steps = steps(p, &mut it, needs_name)?;
            p.check(steps.len() <= MOST_NESTING as usize, it.name, TOO_DEEP)?;
            for step in steps.into_iter().rev() {
                it.params_at = if let Step::Function(_, at) = step { Some(at) } else { None };
                it.ty = derive(p, it.ty, step, it.name.pos)?;
                p.check_weight(p.ast.types.weight(it.ty), it.name)?;
            }
            it.ty = as_attributes_ask(p, it)?;
            Ok(it)
        }

        /// declarator = ("*" qualifier*)* (name | "(" declarator ")")? (params | length)*
        fn steps(p: &mut Parser, it: &mut Declared, needs_name: bool) -> Result<Vec<Step>> {
            attributes(p, &mut it.extras)?;
            let mut pointers = Vec::new();
            while p.eat(STAR) {
                it.extras.is_restrict = false;
                pointers.push(Step::Pointer(qualifiers(p, &mut it.extras)?));
            }
            let mut found = Vec::new();
            if opens_a_declarator(p, needs_name) {
                found = p.parenthesized(|p| steps(p, it, needs_name))?;
            } else if p.peek().is_identifier() {
                it.name = p.take();
            } else {
                it.name = nameless(p.peek());
            }
            while p.is(LPAREN) || p.is(LBRACKET) {
                found.push(if p.is(LPAREN) { prototype(p)? } else { length(p)? });
            }
            found.extend(pointers.into_iter().rev());
            attributes(p, &mut it.extras)?;
            Ok(found)
        }

        /// Whether a "(" is next that groups, rather than opening a list of parameters.
        fn opens_a_declarator(p: &Parser, needs_name: bool) -> bool {
            let inner = p.ahead().name;
            p.is(LPAREN)
                && inner != RPAREN
                && (needs_name || inner == ATTRIBUTE || !starts_type(p, inner))
        }

        /// Stands in the place of a name that is left out.
        pub fn nameless(next: Token) -> Token {
            Token { name: EMPTY, ..next }
        }

        fn derive(p: &mut Parser, ty: Type, step: Step, pos: Pos) -> Result<Type> {
            let types = &p.ast.types;
            match step {
                Step::Pointer(qualifiers) => {
                    let pointer = p.ast.types.pointer_to(ty);
                    Ok(p.ast.types.qualify(pointer, qualifiers))
                }
                Step::Array(length) => array_type(p, ty, length, pos),
                Step::Function(signature, _) => {
                    let is_value = types.signature(ty).is_none() && types.element(ty).is_none();
                    p.ast.allow(is_value, pos, "a function cannot return {}", &[ty])?;
                    let signature = Signature { result: ty.plain(), ..signature };
                    Ok(p.ast.types.intern(Shape::Function(signature.into())))
                }
            }
        }

        /// Parameters that are only declared leave no locals behind.
        fn prototype(p: &mut Parser) -> Result<Step> {
            let at = p.at;
            let locals = p.ast.locals.len();
            let lengths = p.now.lengths.len();
            p.now.prototypes += 1;
            let (signature, _) = p.scoped(params)?;
            p.now.prototypes -= 1;
            p.ast.locals.truncate(locals);
            p.now.lengths.truncate(lengths);
            Ok(Step::Function(signature, at))
        }

        /// params = "(" ("void" | param ("," param)* ("," "...")?)? ")"
        ///
        /// Declares each parameter in the current scope.
        pub fn params(p: &mut Parser) -> Result<(Signature, Vec<LocalId>)> {
            let _rule = rule("params");
            p.expect(LPAREN)?;
            if p.peek().is_identifier() {
                skip_old_params(p);
            }
            let is_prototype = !p.is(RPAREN);
            let mut locals: Vec<LocalId> = Vec::new();
            let mut is_variadic = false;
            let mut has_more = is_prototype;
            while has_more && !is_variadic {
                if let Some(local) = p.nested(|p| param(p, locals.is_empty()))? {
                    locals.push(local);
                }
                has_more = p.eat(COMMA);
                is_variadic = has_more && p.eat(ELLIPSIS);
            }
            p.expect(RPAREN)?;
            let params = locals.iter().map(|&local| p.ast[local].ty.plain()).collect();
            // `derive` fills in the result.
            Ok((Signature { result: Type::VOID, params, is_variadic, is_prototype }, locals))
        }

        /// param = specifiers declarator; `None` for a lone `void`
        fn param(p: &mut Parser, is_first: bool) -> Result<Option<LocalId>> {
            let all = specifiers(p)?;
            let it = declarator(p, all, false)?;
            let is_bare = it.name.name == EMPTY && it.storage == EMPTY;
            if it.ty == Type::VOID && is_first && is_bare && p.is(RPAREN) {
                return Ok(None);
            }
            declare_param(p, it).map(Some)
        }

        /// An array or a function is passed as a pointer.
        pub fn declare_param(p: &mut Parser, it: Declared) -> Result<LocalId> {
            let Declared { name, ty, storage, extras, .. } = it;
            let is_restrict =
                extras.is_restrict && matches!(p.ast.types.shape(ty), Shape::Pointer(_));
            let message = "a parameter cannot have this storage class";
            p.check(matches!(storage, EMPTY | REGISTER), name, message)?;
            let looks_like_array = p.ast.types.element(ty).is_some();
            let ty = match *p.ast.types.shape(ty) {
                Shape::Array(element, _) => p.ast.types.pointer_to(element),
                Shape::Function(_) => p.ast.types.pointer_to(ty),
                _ => ty,
            };
            p.check(ty.plain() != Type::VOID, name, "a parameter cannot be 'void'")?;
            let local = declare_local(p, name, ty)?;
            p.ast[local].is_restrict = is_restrict;
            p.ast[local].looks_like_array = looks_like_array;
            Ok(local)
        }
    }

    /// How tightly a binary operator binds, and what it does.
    pub fn infix(name: Name) -> Option<(u8, BinOp)> {
        Some(match name {
            STAR => (10, BinOp::Mul),
            SLASH => (10, BinOp::Div),
            PERCENT => (10, BinOp::Rem),
            PLUS => (9, BinOp::Add),
            MINUS => (9, BinOp::Sub),
            SHL => (8, BinOp::Shl),
            SHR => (8, BinOp::Shr),
            LT => (7, BinOp::Compare(Cond::Lt)),
            LE => (7, BinOp::Compare(Cond::Le)),
            GT => (7, BinOp::Compare(Cond::Gt)),
            GE => (7, BinOp::Compare(Cond::Ge)),
            EQ => (6, BinOp::Compare(Cond::Eq)),
            NE => (6, BinOp::Compare(Cond::Ne)),
            AMP => (5, BinOp::And),
            CARET => (4, BinOp::Xor),
            PIPE => (3, BinOp::Or),
            _ => return None,
        })
    }
}

/// C's typing rules. The parser builds every expression through these functions, which check the
/// operands and make each implied conversion a node, so later stages need no rules of their own.
///
///     char c; long n;  c + n        Add:long(Cast:long(c), n)
///     fib(n - 1)                    Call(Address(fib), Sub(n, 1))
pub mod check {
    use crate::arith::{BinOp, Cond};
    use crate::ast::{Ast, GlobalId, Kind, Node, NodeId};
    use crate::fault::Fault;
    use crate::source::{Pos, Result, ensure, fail};
    use crate::types::{Bits, Shape, Signature, Type};

    /// The left and the right operand.
    pub type Pair = [NodeId; 2];

    /// Operators.
    impl Ast {
        pub fn binary(&mut self, op: BinOp, lhs: NodeId, rhs: NodeId, pos: Pos) -> Result<NodeId> {
            use BinOp::*;
            let lhs = self.rvalue(lhs)?;
            let rhs = self.rvalue(rhs)?;
            let a = self.promoted(lhs);
            let b = self.promoted(rhs);
            let takes_floats = matches!(op, Add | Sub | Mul | Div | Compare(_));
            let fits = |ty: Type| ty.is_integer() || ty.is_float() && takes_floats;
            if !fits(a) || !fits(b) {
                return self.pointer_operation(op, [lhs, rhs], pos);
            }
            let ty = if matches!(op, Shl | Shr) { a } else { a.common(b) };
            self.operate_in(ty, op, [lhs, rhs], pos)
        }

        /// Brings both operands to the type `ty`, which also says whether `op` is unsigned.
        pub fn operate_in(
            &mut self,
            ty: Type,
            op: BinOp,
            [lhs, rhs]: Pair,
            pos: Pos,
        ) -> Result<NodeId> {
            let op = if ty.is_signed() || ty.is_float() { op } else { op.unsigned() };
            let operands = [self.convert(lhs, ty), self.convert(rhs, ty)];
            let result_type = if matches!(op, BinOp::Compare(_)) { Type::INT } else { ty };
            let result = self.operation(op, operands, result_type, pos);
            if self.is_oversized(lhs) || self.is_oversized(rhs) {
                self.oversized_binary(op, [lhs, rhs], result)?;
            }
            Ok(result)
        }

        /// Makes the node for an operator whose operands have one type already.
        fn operation(&mut self, op: BinOp, [lhs, rhs]: Pair, ty: Type, pos: Pos) -> NodeId {
            if self.ty(lhs).is_float() {
                return self.real_operation(op, [lhs, rhs], ty, pos);
            }
            self.add(Kind::Binary(op, lhs, rhs), ty, pos)
        }

        /// `node` as the condition of a statement or an operator.
        pub fn truth(&mut self, node: NodeId) -> Result<NodeId> {
            let node = self.rvalue(node)?;
            let ty = self.ty(node);
            let message = "a number or a pointer is needed here, not {}";
            self.require(self.types.is_scalar(ty), node, message)?;
            self.require_whole(node)?;
            Ok(if ty.is_float() { self.against_zero(Cond::Ne, node, Type::INT) } else { node })
        }

        pub fn not(&mut self, node: NodeId) -> Result<NodeId> {
            let node = self.truth(node)?;
            Ok(self.against_zero(Cond::Eq, node, Type::INT))
        }

        fn against_zero(&mut self, cond: Cond, node: NodeId, ty: Type) -> NodeId {
            let zero = self.number(0, self.ty(node), self[node].pos);
            self.operation(BinOp::Compare(cond), [node, zero], ty, self[node].pos)
        }

        pub fn assign(&mut self, target: NodeId, value: NodeId, pos: Pos) -> Result<NodeId> {
            let ty = self.assignable(target, pos)?;
            let value = self.coerce(value, ty)?;
            Ok(self.add(Kind::Assign(target, value), ty, pos))
        }

        pub fn call(&mut self, callee: NodeId, mut args: Vec<NodeId>) -> Result<NodeId> {
            let pos = self[callee].pos;
            let callee = self.rvalue(callee)?;
            let message = "only a function can be called, not {}";
            let it = self.need(self.signature_of(callee), pos, message, self[callee].ty)?.clone();
            let wanted = it.params.len();
            let given = args.len();
            if given < wanted || given > wanted && it.is_prototype && !it.is_variadic {
                return fail(pos, Fault::ArgumentCount { wanted, given });
            }
            for (at, arg) in args.iter_mut().enumerate() {
                *arg = self.argument(*arg, it.params.get(at).copied())?;
            }
            self.check_sizes(it.result, &args, pos)?;
            let args = self.add_list(&args);
            let call = self.add(Kind::Call(callee, args), it.result, pos);
            Ok(if it.result.is_float() { self.in_its_turn(call) } else { call })
        }

        /// Other compilers count on a narrow argument arriving widened.
        fn argument(&mut self, arg: NodeId, param: Option<Type>) -> Result<NodeId> {
            let arg = self.rvalue(arg)?;
            let ty = param.unwrap_or(self.promoted(arg).as_argument());
            self.require_passable(ty, self[arg].pos)?;
            let arg = self.coerce(arg, ty)?;
            let arg = self.convert(arg, ty.promoted());
            Ok(if ty.is_float() { self.in_its_turn(arg) } else { arg })
        }

        pub fn signature_of(&self, callee: NodeId) -> Option<&std::sync::Arc<Signature>> {
            self.types.signature(self.types.pointee(self.ty(callee))?)
        }

        /// What `return` hands back from `function`.
        pub fn returned(
            &mut self,
            value: Option<NodeId>,
            function: GlobalId,
            pos: Pos,
        ) -> Result<Option<NodeId>> {
            let result = self.result_of(function);
            match (value, result) {
                (None, Type::VOID) => Ok(None),
                // Before C had `void`, leaving out the type was the way to say it.
                (None, Type::INT) if self[function].is_assumed => {
                    Ok(Some(self.number(0, result, pos)))
                }
                (Some(node), Type::VOID) if self.ty(node) == Type::VOID => Ok(value),
                (Some(_), Type::VOID) => fail(pos, Fault::ReturnsFromVoid),
                (None, _) => fail(pos, Fault::ReturnsNothing(self.describe(result))),
                (Some(node), _) => Ok(Some(self.coerce(node, result)?)),
            }
        }
    }

    /// Values and conversions.
    impl Ast {
        /// `node` used for its value: an array or a function stands for its address.
        pub fn rvalue(&mut self, node: NodeId) -> Result<NodeId> {
            let Node { ty, pos, .. } = self[node];
            match *self.types.shape(ty) {
                Shape::Array(element, _) => Ok(self.address_as(node, element, pos)),
                Shape::Function(_) => self.address(node, pos),
                Shape::Record(_) => self.known_size(ty, pos).map(|_| node),
                _ if self.modes.in_static_initializer => Ok(self.first_value(node).unwrap_or(node)),
                _ => Ok(node),
            }
        }

        pub fn is_lvalue(&self, node: NodeId) -> bool {
            match self[node].kind {
                Kind::Member(whole, _) | Kind::BitField(whole, _) => self.is_lvalue(whole),
                kind => matches!(kind, Kind::Local(_) | Kind::Global(_) | Kind::Deref(_)),
            }
        }

        pub fn address(&mut self, node: NodeId, pos: Pos) -> Result<NodeId> {
            let message = "only a variable, an element or a member has an address";
            ensure(self.is_lvalue(node), pos, message)?;
            match self[node].kind {
                Kind::Local(local) => self[local].needs_memory = true,
                Kind::BitField(..) => _ = self.whole_bytes(node)?,
                _ => {}
            }
            Ok(self.address_as(node, self[node].ty, pos))
        }

        fn address_as(&mut self, node: NodeId, pointee: Type, pos: Pos) -> NodeId {
            let mut object = node;
            while let Kind::Member(whole, _) = self[object].kind {
                object = whole;
            }
            if let Kind::Global(id) = self[object].kind {
                self[id].is_address_taken = true;
            }
            let ty = self.types.pointer_to(pointee);
            self.add(Kind::Address(node), ty, pos)
        }

        /// A bit-field that fits in an `int` is promoted to one, whatever its declared type.
        pub fn promoted(&self, node: NodeId) -> Type {
            match self[node].kind {
                Kind::BitField(_, Bits { width: ..32, .. }) => Type::INT,
                Kind::BitField(_, Bits { width: 32, .. }) if self.ty(node).is_signed() => Type::INT,
                Kind::BitField(_, Bits { width: 32, .. }) => Type::INT.unsigned(),
                Kind::Assign(inner, _) | Kind::Comma(_, inner) => self.promoted(inner),
                Kind::Update { target, .. } => self.promoted(target),
                _ => self.ty(node).promoted(),
            }
        }

        /// Converts as assignment does; so do initialisers, arguments and `return`.
        pub fn coerce(&mut self, node: NodeId, to: Type) -> Result<NodeId> {
            let node = self.rvalue(node)?;
            if !self.ty(node).is_integer() || !to.is_integer() || to.plain() == Type::BOOL {
                self.check_conversion(node, to.plain())?;
            }
            Ok(self.convert(node, to))
        }

        /// Converts, without asking whether that is allowed.
        pub fn convert(&mut self, node: NodeId, to: Type) -> NodeId {
            let Node { kind, ty, pos } = self[node];
            match to.plain() {
                to if to == ty.plain() => node,
                Type::BOOL => self.against_zero(Cond::Ne, node, Type::BOOL),
                to if to.is_float() || ty.is_float() => self.convert_real(node, to),
                Type::VOID => self.add(Kind::Cast(node), Type::VOID, pos),
                to if let Kind::Number(value) = kind => self.number(value, to, pos),
                to => self.add(Kind::Cast(node), to, pos),
            }
        }
    }
}

/// The intermediate representation: a flat list of instructions over virtual registers.
///
/// A temporary is written once, or once on each path; a variable as often as the program likes.
/// Labels are instructions too, so a function is one vector that a pass can simply walk.
pub mod ir {
    use crate::abi::Place;
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::ast::GlobalId;
    pub use crate::memory::{Address, Base};
    use crate::names::{EMPTY, Name};
    pub use crate::slots::Slot;
    use crate::source::Pos;
    pub use crate::switches::Switch;
    use crate::types::Type;

    /// A virtual register. There are as many as a function likes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Reg(pub u32);

    impl Reg {
        pub fn index(self) -> usize {
            self.0 as usize
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Label(pub u32);

    /// A register, or a constant small enough to be part of an x86 instruction.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Operand {
        Reg(Reg),
        Imm(i32),
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Callee {
        Direct(GlobalId),
        Indirect(Reg),
    }

    /// How often a branch is expected to jump, in eighths. Only a pass knows better than even.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Odds {
        Hardly = 0,
        Even = 4,
        Mostly = 7,
    }

    // Every pass keeps asking which kind an `Op` is, and `repr` gives the answer a byte of its own.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[repr(u8)]
    pub enum Op {
        // Does nothing. Writing one deletes an instruction without moving the others.
        Nop,
        // The register's value is not needed from here on.
        Kill(Reg),
        // Gives a variable some value, with no code. Its life starts here, not at the entry.
        Undef(Reg),
        Imm { dst: Reg, value: i64 },
        Mov { dst: Reg, src: Reg },
        Unary { op: UnOp, dst: Reg, src: Reg },
        Binary { op: BinOp, dst: Reg, lhs: Reg, rhs: Operand },
        // `then` if `test` is not zero, and else `otherwise`, with no jump.
        Select { dst: Reg, test: Reg, then: Reg, otherwise: Reg },
        // Takes the address itself.
        Lea { dst: Reg, addr: Address },
        // An integer is extended to all 64 bits. A volatile access is never removed or merged.
        Load { dst: Reg, addr: Address, signed: bool, volatile: bool },
        Store { volatile: bool, addr: Address, src: Operand },
        // Copies `size` bytes from where `src` points to where `dst` points; with no `src`, zeros.
        Copy { dst: Reg, src: Option<Reg>, size: u32 },
        // Reads rsp.
        GetStack(Reg),
        // Writes rsp.
        SetStack(Reg),
        Label(Label),
        Jump(Label),
        // Jumps if the comparison comes out as `when`; otherwise goes on. The opposite condition
        // would not do instead of `when`: with a NaN, `<` and `>=` both fail.
        Branch { cond: Cond, when: bool, odds: Odds, lhs: Reg, rhs: Operand, target: Label },
        // Jumps by all 64 bits of `src`, as entry `table` of `Function::switches` says.
        Switch { src: Reg, table: u32 },
        // Readies a value for the `Call` or `Return` that ends the run of these. Only KILLs may
        // come between them, or between a `Call` and the `Param`s that take its result. So nothing
        // is written there, and `gen_x86` can make all the moves at once.
        Arg { src: Operand, place: Place },
        // `stack` is how many bytes of arguments are on the stack. A function that may be variadic
        // has to be told how many xmm registers hold `floats`.
        Call { callee: Callee, stack: i32, floats: Option<u8> },
        // Takes a parameter on entry, or a result after a `Call`. A run of these happens at once.
        Param { dst: Reg, place: Place },
        Return(Option<Operand>),
    }

    impl Op {
        /// Whether the next instruction can run after this one.
        pub fn falls_through(self) -> bool {
            !matches!(self, Op::Jump(_) | Op::Switch { .. } | Op::Return(_))
        }

        pub fn ends_block(self) -> bool {
            !self.falls_through() || matches!(self, Op::Branch { .. })
        }
    }

    /// The bits of a register above an instruction's `width` may hold anything. So two `int`s
    /// are added in 64-bit registers, but compared in 32.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Inst {
        pub op: Op,
        pub width: Width,
        pub pos: Pos,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct RegInfo {
        pub ty: Type,
        /// The variable that it holds; empty for a temporary.
        pub name: Name,
    }

    #[derive(Clone, Default)]
    pub struct Function {
        pub global: GlobalId,
        pub insts: Vec<Inst>,
        pub regs: Vec<RegInfo>,
        pub slots: Vec<Slot>,
        /// Blocks and statements form a tree of scopes. This is the parent of scope 1, 2 and so on.
        /// One with no parent may lie within any that has one, and comes after them all.
        pub scopes: Vec<Option<u32>>,
        pub labels: u32,
        /// Whether control may come back to a call that has already returned.
        pub calls_setjmp: bool,
        pub switches: Vec<Switch>,
        /// The parameters that are declared `restrict`.
        pub restricted: Vec<Reg>,
    }

    impl Function {
        pub fn new_reg(&mut self, ty: Type) -> Reg {
            self.new_variable(ty, EMPTY)
        }

        pub fn new_variable(&mut self, ty: Type, name: Name) -> Reg {
            self.regs.push(RegInfo { ty, name });
            Reg(self.regs.len() as u32 - 1)
        }

        pub fn new_label(&mut self) -> Label {
            self.labels += 1;
            Label(self.labels - 1)
        }

        /// The labels that `op` may jump to.
        pub fn targets<'a>(&'a self, op: &'a Op) -> &'a [Label] {
            match op {
                Op::Jump(target) | Op::Branch { target, .. } => std::slice::from_ref(target),
                Op::Switch { table, .. } => &self.switches[*table as usize].targets,
                _ => &[],
            }
        }
    }
}

/// The System V calling convention: where arguments and results travel.
pub mod abi {
    use crate::arith::Width;

    /// A machine register, by the processor's own number for it; the xmm registers from 16 on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Register(pub u8);

    pub const RAX: Register = Register(0);
    pub const RCX: Register = Register(1);
    pub const RDX: Register = Register(2);
    pub const RBX: Register = Register(3);
    pub const RSP: Register = Register(4);
    pub const RBP: Register = Register(5);
    pub const RSI: Register = Register(6);
    pub const RDI: Register = Register(7);
    pub const R8: Register = Register(8);
    pub const R9: Register = Register(9);
    pub const R10: Register = Register(10);
    pub const R11: Register = Register(11);
    pub const R12: Register = Register(12);
    pub const R13: Register = Register(13);
    pub const R14: Register = Register(14);
    pub const R15: Register = Register(15);
    pub const XMM0: Register = Register(16);

    pub const fn xmm(number: u8) -> Register {
        Register(XMM0.0 + number)
    }

    /// How many there are, of both kinds.
    pub const REGISTERS: usize = 32;

    impl Register {
        /// Whether a called function must leave this register as it found it.
        pub fn survives_calls(self) -> bool {
            matches!(self, RBX | RSP | RBP | R12 | R13 | R14 | R15)
        }
    }

    pub const INTEGER_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];

    /// xmm0 to xmm7.
    pub const FLOAT_ARGUMENTS: usize = 8;

    /// Where a value is as it crosses a call.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Place {
        Register(Register),
        // This far above the first stack argument.
        Stack(i32),
        // As `Stack`, for a whole struct. The value itself is the address of the original.
        Block { offset: i32, size: u32 },
        // On top of the x87's own stack.
        X87,
    }

    /// Hands out the places of one call's arguments, in order.
    #[derive(Default)]
    pub struct Places {
        pub integers: usize,
        pub floats: usize,
        pub stack: i32,
    }

    impl Places {
        /// A number or a pointer takes the next register of its kind, or else the stack.
        pub fn scalar(&mut self, width: Width) -> Place {
            if !width.is_float() && self.integers < INTEGER_ARGUMENTS.len() {
                self.integers += 1;
                return Place::Register(INTEGER_ARGUMENTS[self.integers - 1]);
            }
            if matches!(width, Width::F32 | Width::F64) && self.floats < FLOAT_ARGUMENTS {
                self.floats += 1;
                return Place::Register(xmm(self.floats as u8 - 1));
            }
            Place::Stack(self.on_stack(width.bytes(), width.bytes()))
        }

        /// Returns the offset. Each argument takes a whole number of words.
        pub fn on_stack(&mut self, size: u64, align: u64) -> i32 {
            let offset = (self.stack as u64).next_multiple_of(align);
            self.stack = (offset + size.next_multiple_of(8)) as i32;
            offset as i32
        }
    }

    /// Where a function leaves a scalar result.
    pub fn result_place(width: Width) -> Place {
        match width {
            Width::F80 => Place::X87,
            _ => Place::Register(if width.is_float() { XMM0 } else { RAX }),
        }
    }
}

/// Stage 3: flattens the tree into instructions, with a fresh virtual register for each result.
///
///     1 + 2        IMM v0, 1
///                  IMM v1, 2
///                  ADD v2, v0, v1
///                  RETURN v2
///
/// A node is lowered in one of three ways: for its `value`, for its `effect` alone, or as a
/// `branch` on its truth. Nothing here asks how many registers there are, or tries to save one.
///
/// A method that is not below is for something that `fib` does without, and then emits nothing.
/// Most have to do with memory: pointers, structs, arrays and their room in the frame.
pub mod gen_ir {
    use crate::abi::{Places, result_place};
    use crate::arith::BinOp::Compare;
    use crate::arith::Width::{I32, I64};
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::ast::{Ast, Definition, Kind, List, Local, LocalId, Node, NodeId};
    use crate::crossing::Part;
    use crate::ir::Operand::Imm;
    use crate::ir::{Address, Base, Callee, Function, Inst, Label, Op, Operand, Reg};
    use crate::source::Pos;
    use crate::types::{Bits, Type};
    use crate::varargs::Unnamed;
    use crate::variable_arrays::Stack;

    pub fn gen_ir(ast: &Ast, definition: &Definition) -> Function {
        let Definition { global, labels, calls_setjmp, .. } = *definition;
        let mut f = Function { global, labels, calls_setjmp, ..Function::default() };
        // There are fewer of either than there are nodes, as a rule.
        let nodes = definition.body.index() - definition.first_node.index();
        f.insts.reserve(nodes);
        f.regs.reserve(nodes);
        let mut lower = Lower { ast, f, pos: ast[global].pos, now: Context::default() };
        lower.enter(definition);
        lower.effect(definition.body);
        // Falling off the end of `main` returns 0, and for other functions 0 is as good as any.
        let result = if ast.result_of(global).is_integer() { Some(Imm(0)) } else { None };
        lower.pos = definition.end;
        lower.emit(I32, Op::Return(result));
        lower.f
    }

    /// Where `break` and `continue` go.
    #[derive(Clone, Copy)]
    pub struct Exits {
        pub end: Label,
        pub next: Label,
    }

    /// Where something that can be assigned to is kept.
    #[derive(Clone, Copy)]
    pub enum Spot {
        Reg(Reg),
        Memory(Address),
        Bits(Address, Bits),
    }

    impl Spot {
        pub fn slot(self) -> Option<u32> {
            let Spot::Memory(Address { base: Base::Slot(slot), .. }) = self else { return None };
            Some(slot)
        }
    }

    pub struct Lower<'a> {
        pub ast: &'a Ast,
        pub f: Function,
        /// The place in the source that new instructions come from.
        pub pos: Pos,
        pub now: Context,
    }

    #[derive(Default)]
    pub struct Context {
        /// Where each local is kept.
        pub spots: Vec<Spot>,
        /// The slot of each local that has one.
        pub slots: Vec<Option<u32>>,
        /// The registers below this number are variables, and the rest temporaries.
        pub variables: usize,
        /// Those of the innermost loop or switch.
        pub exits: Option<Exits>,
        /// What `Kind::Old` stands for.
        pub old: Option<(Spot, Type)>,
        /// The address at which the caller wants a big struct to be returned.
        pub result_at: Option<Reg>,
        /// For a variadic function.
        pub unnamed: Option<Unnamed>,
        pub stack: Stack,
    }

    impl Lower<'_> {
        /// Appends an instruction, unless nothing can reach it.
        pub fn emit(&mut self, width: Width, op: Op) {
            let is_reached = self.f.insts.last().is_none_or(|last| last.op.falls_through());
            if is_reached || matches!(op, Op::Label(_)) {
                self.f.insts.push(Inst { op, width, pos: self.pos });
            }
        }

        /// Emits an instruction whose result goes to a fresh register.
        pub fn temp(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Reg {
            let dst = self.f.new_reg(ty);
            self.emit(ty.width(), op(dst));
            dst
        }

        pub fn constant(&mut self, value: i64, ty: Type) -> Reg {
            self.temp(ty, |dst| Op::Imm { dst, value })
        }

        /// Copies `src` to `dst`. A result that was only just computed is sent there directly.
        pub fn mov(&mut self, ty: Type, dst: Reg, src: Reg) -> Reg {
            let is_temporary = src.index() >= self.now.variables;
            let is_newest = is_temporary && src.index() + 1 == self.f.regs.len();
            match self.f.insts.last_mut().and_then(|last| last.op.def_mut()) {
                Some(def) if *def == src && is_newest => *def = dst,
                _ => self.emit(ty.width(), Op::Mov { dst, src }),
            }
            dst
        }

        pub fn label(&mut self, label: Label) {
            self.emit(I64, Op::Label(label));
        }

        pub fn jump(&mut self, label: Label) {
            self.emit(I64, Op::Jump(label));
        }
    }

    /// Statements and conditions: everything that jumps.
    pub mod control {
        use super::*;
        use crate::ir::Odds;

        impl Lower<'_> {
            /// Emits code for a statement, or for an expression whose value is not wanted.
            pub fn effect(&mut self, node: NodeId) {
                let Node { kind, ty, pos } = self.ast[node];
                let outer = std::mem::replace(&mut self.pos, pos);
                match kind {
                    Kind::Block(list) => self.block(self.ast.list(list)),
                    Kind::Declare(local) => self.declare(local),
                    Kind::Clear(object) => self.clear(object),
                    Kind::If(cond, yes, no) => self.choose(cond, yes, no, Self::effect),
                    Kind::Loop { cond, body, step } => self.repeat(cond, body, Some(step)),
                    Kind::DoWhile { body, cond } => self.repeat(cond, body, None),
                    Kind::Switch { value, body, cases } => self.switch(value, body, cases as usize),
                    Kind::Label(label) => {
                        self.label(Label(label));
                        self.free_dead_arrays();
                    }
                    Kind::Goto(label) => self.jump(Label(label)),
                    Kind::Break => self.jump(self.exits().end),
                    Kind::Continue => self.jump(self.exits().next),
                    Kind::Return(value) => self.leave(value),
                    Kind::VaStart(list) => self.va_start(list),
                    Kind::Cast(operand) => self.effect(operand),
                    Kind::Deref(pointer) if ty.plain() == Type::VOID => self.effect(pointer),
                    Kind::Comma(lhs, rhs) => {
                        self.effect(lhs);
                        self.effect(rhs);
                    }
                    Kind::Assign(target, value) => _ = self.assign(target, value),
                    Kind::Update { target, value, .. } => _ = self.update(target, value, false),
                    _ => _ = self.value(node),
                }
                self.pos = outer;
            }

            fn exits(&self) -> Exits {
                self.now.exits.expect("the parser allows these only in a loop or a switch")
            }

            /// Opening and closing only arrange room in the frame, which blocks may share.
            fn block(&mut self, items: &[NodeId]) {
                let outer = self.open_block();
                for &item in items {
                    self.open_statement();
                    self.effect(item);
                }
                self.close_block(outer);
            }

            /// A loop with a `step` tests first. `do` has none, and tests last.
            fn repeat(&mut self, cond: NodeId, body: NodeId, step: Option<NodeId>) {
                let top = self.f.new_label();
                let next = self.f.new_label();
                let end = self.f.new_label();
                self.label(top);
                if step.is_some() {
                    self.branch(cond, false, end);
                }
                self.body(body, Exits { end, next });
                self.place_exit_label(next);
                if let Some(step) = step {
                    self.effect(step);
                    self.jump(top);
                } else {
                    self.branch(cond, true, top);
                }
                self.place_exit_label(end);
            }

            pub fn body(&mut self, body: NodeId, exits: Exits) {
                let outer = self.now.exits.replace(exits);
                self.effect(body);
                self.now.exits = outer;
            }

            /// Emits `arm` for both arms, and jumps so that only one of them runs.
            pub fn choose(
                &mut self,
                cond: NodeId,
                yes: NodeId,
                no: NodeId,
                arm: impl Fn(&mut Self, NodeId),
            ) {
                let skip = self.f.new_label();
                let end = self.f.new_label();
                self.branch(cond, false, skip);
                arm(self, yes);
                if matches!(self.ast[no].kind, Kind::Block(list) if self.ast.list(list).is_empty())
                {
                    return self.label(skip);
                }
                self.jump(end);
                self.label(skip);
                arm(self, no);
                self.label(end);
            }

            /// Jumps to `target` if the truth of `node` is `when`. No 1 or 0 is ever computed.
            pub fn branch(&mut self, node: NodeId, when: bool, target: Label) {
                let ast = self.ast;
                let outer = std::mem::replace(&mut self.pos, ast[node].pos);
                match ast[node].kind {
                    Kind::And(lhs, rhs) => self.short_circuit(lhs, false, rhs, when, target),
                    Kind::Or(lhs, rhs) => self.short_circuit(lhs, true, rhs, when, target),
                    // Leaving out what a constant rules out lets `if (0)` call what is not there.
                    _ if let Some(truth) = ast.known_truth(node) => {
                        if truth == when {
                            self.jump(target);
                        }
                    }
                    // `x != 0` is true when the truth of `x` is true, and `x == 0` when it is false.
                    _ if let Some((inner, truth)) = ast.zero_test(node) => {
                        self.branch(inner, when == truth, target);
                    }
                    // A wider integer is zero just when the narrow one is.
                    Kind::Cast(inner)
                        if ast.ty(inner).is_integer()
                            && ast.ty(inner).width() <= ast.ty(node).width() =>
                    {
                        self.branch(inner, when, target);
                    }
                    Kind::Binary(Compare(cond), left, right) => {
                        let lhs = self.value(left);
                        let rhs = Operand::Reg(self.value(right));
                        self.emit(
                            ast.ty(left).width(),
                            Op::Branch { cond, when, lhs, rhs, target, odds: Odds::Even },
                        );
                    }
                    _ => {
                        let lhs = self.value(node);
                        let test = Op::Branch {
                            cond: Cond::Ne,
                            when,
                            lhs,
                            rhs: Imm(0),
                            target,
                            odds: Odds::Even,
                        };
                        self.emit(ast.ty(node).width(), test);
                    }
                }
                self.pos = outer;
            }
        }
    }

    /// Expressions, for their values.
    pub mod values {
        use super::*;

        impl Lower<'_> {
            /// Emits code that computes `node`, and returns the register that holds the result.
            pub fn value(&mut self, node: NodeId) -> Reg {
                let ast = self.ast;
                let ty = ast.ty(node);
                let outer = std::mem::replace(&mut self.pos, ast[node].pos);
                let result = match ast[node].kind {
                    Kind::Number(value) => self.constant(value, ty),
                    Kind::Real(..) if let Some(real) = ast.known_real(node) => self.real(real, ty),
                    Kind::Unary(op, operand) => {
                        let src = self.value(operand);
                        self.temp(ty, |dst| Op::Unary { op, dst, src })
                    }
                    Kind::Binary(op, left, right) => self.binary(op, left, right, ty),
                    Kind::Address(object) => {
                        let addr = self.address(object);
                        self.lea(addr)
                    }
                    Kind::Cast(operand) => self.value_as(operand, ty),
                    Kind::And(..) | Kind::Or(..) => self.one_or_zero(node),
                    Kind::If(cond, yes, no) => {
                        let dst = self.f.new_reg(ty);
                        self.choose(cond, yes, no, |lower, arm| {
                            let src = lower.value(arm);
                            lower.mov(ty, dst, src);
                        });
                        dst
                    }
                    Kind::Comma(lhs, rhs) => {
                        self.effect(lhs);
                        self.value(rhs)
                    }
                    Kind::Assign(target, value) => {
                        let assigned = self.assign(target, value);
                        self.kept_safe(assigned, ty)
                    }
                    Kind::Update { target, value, yields_old } => {
                        self.update(target, value, yields_old)
                    }
                    Kind::Old if let Some((spot, ty)) = self.now.old => self.read(spot, ty),
                    Kind::Call(callee, args) => self.call(callee, args, ty),
                    Kind::VaArg(list) => self.va_arg(list, ty),
                    Kind::Allocate(size) => self.allocate(size, ast[node].ty),
                    // A statement expression that has no value, as an arm of `?:`.
                    Kind::Block(_) => {
                        self.effect(node);
                        self.f.new_reg(ty)
                    }
                    // What is left names an object: a variable, `*p` or a member.
                    _ => {
                        let spot = self.spot(node);
                        self.read(spot, ast[node].ty)
                    }
                };
                self.pos = outer;
                result
            }

            pub fn value_as(&mut self, node: NodeId, ty: Type) -> Reg {
                let src = self.value(node);
                self.convert(src, self.ast.ty(node), ty)
            }

            /// The left side goes first, except in `x += f()`, for there the call may change `x`.
            fn binary(&mut self, op: BinOp, left: NodeId, right: NodeId, ty: Type) -> Reg {
                let lhs;
                let rhs;
                if self.is_old(left) {
                    rhs = self.value(right);
                    lhs = self.value(left);
                } else {
                    lhs = self.value(left);
                    rhs = self.value(right);
                }
                let dst = self.f.new_reg(ty);
                self.emit(
                    self.ast.ty(left).width(),
                    Op::Binary { op, dst, lhs, rhs: Operand::Reg(rhs) },
                );
                dst
            }

            pub fn assign(&mut self, target: NodeId, value: NodeId) -> Reg {
                let src = self.value(value);
                let spot = self.spot(target);
                self.write(spot, self.ast[target].ty, src)
            }

            /// Narrowing is free, since nothing looks at the upper bits.
            pub fn convert(&mut self, src: Reg, from: Type, to: Type) -> Reg {
                if from.is_float() || to.is_float() {
                    return self.convert_float(src, from, to);
                }
                if to.width() <= from.width() || self.was_just_loaded(src, from) {
                    return src;
                }
                let op = UnOp::Convert { from: from.width(), signed: from.is_signed() };
                self.temp(to, |dst| Op::Unary { op, dst, src })
            }
        }
    }

    /// Objects: where they are, and how they are read and written.
    pub mod objects {
        use super::*;

        impl Lower<'_> {
            /// A variable is simply a register that is written more than once, unless it needs an
            /// address. A variable-length array's register holds the address of its elements.
            pub fn house(&mut self, local: &Local) -> Spot {
                let Local { name, ty, needs_memory, .. } = *local;
                // `longjmp` comes back with old registers, by a path that liveness cannot see.
                let is_pinned = needs_memory || self.f.calls_setjmp || ty.has(Type::WATCHED);
                if self.ast.types.is_scalar(ty) && !is_pinned {
                    Spot::Reg(self.f.new_variable(ty, name))
                } else if self.ast.types.is_variable(ty) {
                    Spot::Reg(self.f.new_variable(Type::SIZE, name))
                } else {
                    Spot::Memory(self.raw_slot(ty, name))
                }
            }

            pub fn declare(&mut self, local: LocalId) {
                if let Spot::Reg(reg) = self.now.spots[local.index()] {
                    self.emit(I64, Op::Undef(reg));
                } else if let Some(slot) = self.now.slots[local.index()] {
                    self.f.slots[slot as usize].scope = self.now.stack.block;
                }
            }

            pub fn spot(&mut self, node: NodeId) -> Spot {
                match self.ast[node].kind {
                    Kind::Local(local) => self.now.spots[local.index()],
                    Kind::BitField(member, bits) => Spot::Bits(self.address(member), bits),
                    _ => Spot::Memory(self.address(node)),
                }
            }

            pub fn read(&mut self, spot: Spot, ty: Type) -> Reg {
                match spot {
                    Spot::Reg(reg) => reg,
                    Spot::Memory(addr) if self.needs_snapshot(ty) => self.snapshot(addr, ty),
                    Spot::Memory(addr) => self.load(addr, ty),
                    Spot::Bits(addr, bits) => {
                        let bytes = self.load_bytes(addr, bits.bytes(), ty);
                        self.extract(bytes, bits, ty)
                    }
                }
            }

            /// Returns the value that the object then has.
            pub fn write(&mut self, spot: Spot, ty: Type, src: Reg) -> Reg {
                match spot {
                    Spot::Reg(dst) => self.mov(ty, dst, src),
                    Spot::Memory(addr) => self.store(addr, ty, src),
                    Spot::Bits(addr, bits) => self.insert(addr, bits, ty, src),
                }
            }
        }
    }

    /// Both sides of a call.
    pub mod calls {
        use super::*;

        impl Lower<'_> {
            /// Starts a function: finds a spot for each local, and takes in the parameters.
            pub fn enter(&mut self, definition: &Definition) {
                for local in &definition.locals {
                    let spot = self.house(local);
                    self.now.spots.push(spot);
                    self.now.slots.push(spot.slot());
                }
                self.now.variables = self.f.regs.len();
                self.take_params(definition);
                self.align_locals(definition);
                if definition.has_arrays {
                    self.note_floor(definition);
                }
            }

            /// All the PARAMs come first, before anything can overwrite a register.
            fn take_params(&mut self, definition: &Definition) {
                let types = &self.ast.types;
                let mut places = Places::default();
                if types.record(self.ast.result_of(self.f.global)).is_some() {
                    self.take_result_address(&mut places);
                }
                let mut for_memory = Vec::new();
                for param in &definition.params {
                    let ty = definition.locals[param.index()].ty;
                    match self.now.spots[param.index()] {
                        Spot::Reg(dst) => {
                            let place = places.scalar(ty.width());
                            self.emit(ty.width(), Op::Param { dst, place });
                            if definition.locals[param.index()].is_restrict {
                                self.f.restricted.push(dst);
                            }
                        }
                        Spot::Memory(addr) | Spot::Bits(addr, _) => {
                            let route = places.argument(types, ty);
                            for_memory.push((addr, self.receive_param(addr, route, ty)));
                        }
                    }
                }
                if types.signature(self.ast[self.f.global].ty).is_some_and(|it| it.is_variadic) {
                    self.save_unnamed(places);
                }
                for (addr, parts) in for_memory {
                    self.assemble(addr, &parts);
                }
            }

            pub fn leave(&mut self, value: Option<NodeId>) {
                let Some(value) = value else { return self.emit(I64, Op::Return(None)) };
                let ty = self.ast.ty(value).promoted();
                if ty == Type::VOID {
                    self.effect(value);
                    self.emit(I64, Op::Return(None));
                } else if self.ast.types.is_scalar(ty) {
                    let result = self.value_as(value, ty);
                    self.emit(ty.width(), Op::Return(Some(Operand::Reg(result))));
                } else {
                    self.return_struct(value);
                }
            }

            /// All arguments are computed before any is placed, for one may take a call.
            pub fn call(&mut self, function: NodeId, args: List, ty: Type) -> Reg {
                let ast = self.ast;
                let mut places = Places::default();
                let room = ast.types.record(ty).map(|_| self.room_for_struct(ty, &mut places));
                let mut parts = Vec::with_capacity(ast.list(args).len());
                for &arg in ast.list(args) {
                    let reg = self.value(arg);
                    let ty = ast.ty(arg);
                    if ast.types.is_scalar(ty) {
                        parts.push(Part { place: places.scalar(ty.width()), ty, offset: 0, reg });
                    } else {
                        self.take_apart(places.argument(&ast.types, ty), ty, reg, &mut parts);
                    }
                }
                if let Some(room) = room {
                    self.pass_room(room, &mut parts);
                }
                let callee = match ast[function].kind {
                    Kind::Address(named) if let Kind::Global(id) = ast[named].kind => {
                        Callee::Direct(id)
                    }
                    _ => Callee::Indirect(self.value(function)),
                };
                let is_open =
                    ast.signature_of(function).is_some_and(|it| it.is_variadic || !it.is_prototype);
                let floats = if is_open { Some(places.floats as u8) } else { None };
                self.send(&parts);
                self.emit(I64, Op::Call { callee, stack: places.stack, floats });
                match room {
                    Some(room) => self.receive_struct(room, ty),
                    None if ty == Type::VOID => self.f.new_reg(ty),
                    None => self.temp(ty, |dst| Op::Param { dst, place: result_place(ty.width()) }),
                }
            }

            /// A scalar is one part, and a struct one or two.
            pub fn send(&mut self, parts: &[Part]) {
                for part in parts {
                    self.emit(
                        part.ty.width(),
                        Op::Arg { src: Operand::Reg(part.reg), place: part.place },
                    );
                }
            }
        }
    }
}

/// The control-flow graph: a function's instructions cut into blocks that run from top to bottom.
pub mod flow {
    use crate::ir::{Function, Op};

    /// Many short lists in one vector, which spares an allocation for each.
    pub struct Lists<T> {
        starts: Vec<u32>,
        items: Vec<T>,
    }

    impl<T: Copy> Lists<T> {
        /// Sorts `(list, item)` pairs into `count` lists, keeping their order.
        pub fn group(count: usize, pairs: &[(usize, T)]) -> Lists<T> {
            // A counting sort: count each list, sum the counts to get each end, and fill backwards.
            let mut starts = vec![0; count + 1];
            for &(list, _) in pairs {
                starts[list] += 1;
            }
            let mut total = 0;
            for start in &mut starts {
                total += *start;
                *start = total;
            }
            let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
            for &(list, item) in pairs.iter().rev() {
                starts[list] -= 1;
                items[starts[list] as usize] = item;
            }
            Lists { starts, items }
        }
    }

    impl<T> std::ops::Index<usize> for Lists<T> {
        type Output = [T];
        fn index(&self, list: usize) -> &[T] {
            &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
        }
    }

    /// Blocks are numbered in the order of the code. Nothing jumps to block 0, and a block that
    /// cannot be reached has no edges.
    pub struct Cfg {
        /// Each block's first instruction, and then the end of the code.
        pub starts: Vec<usize>,
        pub succs: Lists<usize>,
        pub preds: Lists<usize>,
        pub block_of_label: Vec<usize>,
    }

    impl Cfg {
        pub fn new(f: &Function) -> Cfg {
            let mut starts = Vec::with_capacity(f.insts.len() / 2 + 2);
            starts.push(0);
            let mut block_of_label = vec![0; f.labels as usize];
            let mut previous = &Op::Nop;
            for (at, inst) in f.insts.iter().enumerate() {
                let is_first_label =
                    matches!(inst.op, Op::Label(_)) && !matches!(previous, Op::Label(_));
                if previous.ends_block() || is_first_label {
                    starts.push(at);
                }
                if let Op::Label(label) = inst.op {
                    block_of_label[label.0 as usize] = starts.len() - 1;
                }
                previous = &inst.op;
            }
            let blocks = starts.len();
            starts.push(f.insts.len());
            let edges = edges(f, &starts, &block_of_label);
            let reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
            let succs = Lists::group(blocks, &edges);
            let preds = Lists::group(blocks, &reversed);
            Cfg { starts, succs, preds, block_of_label }
        }

        pub fn blocks(&self) -> std::ops::Range<usize> {
            0..self.starts.len() - 1
        }

        pub fn insts(&self, block: usize) -> std::ops::Range<usize> {
            self.starts[block]..self.starts[block + 1]
        }

        pub fn is_reachable(&self, block: usize) -> bool {
            block == 0 || !self.preds[block].is_empty()
        }
    }

    /// Each edge that can be reached from the entry, once.
    fn edges(f: &Function, starts: &[usize], block_of_label: &[usize]) -> Vec<(usize, usize)> {
        let blocks = starts.len() - 1;
        let mut edges = Vec::with_capacity(2 * blocks);
        let mut reached_from = vec![None; blocks];
        let mut work = Vec::with_capacity(blocks);
        work.push(0);
        while let Some(block) = work.pop() {
            let last = f.insts[starts[block]..starts[block + 1]].last().map_or(Op::Nop, |it| it.op);
            let next = (last.falls_through() && block + 1 < blocks).then_some(block + 1);
            let targets = f.targets(&last).iter().map(|label| block_of_label[label.0 as usize]);
            for succ in next.into_iter().chain(targets) {
                if reached_from[succ].is_none() {
                    work.push(succ);
                }
                if reached_from[succ] != Some(block) {
                    reached_from[succ] = Some(block);
                    edges.push((block, succ));
                }
            }
        }
        edges
    }
}

/// Finds where each value stops being needed, and says so with a KILL.
///
/// A register is live where some path leads to a read of it with no write on the way. So start at
/// each read and walk the graph backwards until a write ends the walk. The work is in step with
/// the answer; a set of all registers for each block would grow with the square of the function.
pub mod liveness {
    use crate::flow::{Cfg, Lists};
    use crate::ir::{Function, Inst, Op, Reg};

    /// The registers that are live at the head of each block.
    pub fn live_in(f: &Function, cfg: &Cfg) -> Lists<Reg> {
        let (reads, writes) = reads_and_writes(f, cfg);
        let mut live = Vec::with_capacity(f.insts.len());
        // A block is marked with the register whose turn it is, so that marks need no clearing.
        let mut visited = vec![NONE; cfg.blocks().len()];
        let mut written = vec![NONE; cfg.blocks().len()];
        let mut work: Vec<usize> = Vec::new();
        for reg in (0..f.regs.len()).filter(|&reg| !reads[reg].is_empty()) {
            for &block in &writes[reg] {
                written[block] = reg;
            }
            work.extend(&reads[reg]);
            while let Some(block) = work.pop() {
                if visited[block] != reg {
                    visited[block] = reg;
                    live.push((block, Reg(reg as u32)));
                    work.extend(cfg.preds[block].iter().filter(|&&pred| written[pred] != reg));
                }
            }
        }
        Lists::group(cfg.blocks().len(), &live)
    }

    /// For each register, the blocks that read it before writing it, and those that write it.
    pub fn reads_and_writes(f: &Function, cfg: &Cfg) -> (Lists<usize>, Lists<usize>) {
        let mut reads = Vec::with_capacity(f.insts.len());
        let mut writes = Vec::with_capacity(f.insts.len());
        let mut written_in = vec![NONE; f.regs.len()];
        for block in cfg.blocks().filter(|&block| cfg.is_reachable(block)) {
            for inst in &f.insts[cfg.insts(block)] {
                inst.op.uses(|reg| {
                    if written_in[reg.index()] != block {
                        reads.push((reg.index(), block));
                    }
                });
                if let Some(reg) = inst.op.def() {
                    written_in[reg.index()] = block;
                    writes.push((reg.index(), block));
                }
            }
        }
        // Most registers are temporaries that stay within a block, and their writes end no walk.
        let reads = Lists::group(f.regs.len(), &reads);
        writes.retain(|&(reg, _)| !reads[reg].is_empty());
        (reads, Lists::group(f.regs.len(), &writes))
    }

    /// Puts a KILL behind each last use and each unused result, and at the head of a block on whose
    /// way in a value dies. Code that cannot be reached is dropped, and `cfg` is kept in step.
    pub fn place_kills(f: &mut Function, cfg: &mut Cfg, live_in: &Lists<Reg>) {
        let reversed = Vec::with_capacity(2 * f.insts.len());
        let mut walk = Backwards { block: NONE, live: vec![NONE; f.regs.len()], reversed };
        let mut from_end = vec![0; cfg.starts.len()];
        for block in cfg.blocks().rev() {
            walk.block = block;
            if cfg.is_reachable(block) {
                walk.through_block(&f.insts[cfg.insts(block)], cfg, live_in);
            }
            from_end[block] = walk.reversed.len();
        }
        f.insts = walk.reversed;
        f.insts.reverse();
        cfg.starts = from_end.iter().map(|count| f.insts.len() - count).collect();
    }

    /// A walk from the end of the code to its start. The first read that it meets is the last one.
    struct Backwards {
        block: usize,
        /// A register is live at the point that the walk has reached if it is marked with `block`.
        live: Vec<usize>,
        reversed: Vec<Inst>,
    }

    impl Backwards {
        fn through_block(&mut self, insts: &[Inst], cfg: &Cfg, live_in: &Lists<Reg>) {
            let live_out = |block: usize| cfg.succs[block].iter().flat_map(|&succ| &live_in[succ]);
            for reg in live_out(self.block) {
                self.live[reg.index()] = self.block;
            }
            let labels = insts.iter().take_while(|inst| matches!(inst.op, Op::Label(_))).count();
            for inst in insts[labels..].iter().rev() {
                self.through_inst(inst);
            }
            // What only the other arm of a branch needs dies on the way in. A switch is left out,
            // for looking at all its arms from each arm would be quadratic.
            for &pred in cfg.preds[self.block].iter().filter(|&&pred| cfg.succs[pred].len() == 2) {
                for &reg in live_out(pred) {
                    self.kill_unless_live(reg, &insts[0]);
                }
            }
            self.reversed.extend(insts[..labels].iter().rev());
        }

        fn through_inst(&mut self, inst: &Inst) {
            let def = inst.op.def();
            if let Some(reg) = def {
                self.kill_unless_live(reg, inst);
            }
            let mut reads_its_result = false;
            inst.op.uses(|reg| {
                self.kill_unless_live(reg, inst);
                reads_its_result |= Some(reg) == def;
            });
            if let Some(reg) = def
                && !reads_its_result
            {
                self.live[reg.index()] = NONE;
            }
            self.reversed.push(*inst);
        }

        /// Above this point the register is live either way.
        fn kill_unless_live(&mut self, reg: Reg, after: &Inst) {
            if self.live[reg.index()] != self.block {
                self.live[reg.index()] = self.block;
                self.reversed.push(Inst { op: Op::Kill(reg), ..*after });
            }
        }
    }

    /// A stretch of code, without its `end`. Instruction `i` reads at position `2i` and writes at
    /// `2i + 1`, so a result may take the register of an operand that dies.
    #[derive(Clone, Copy, Debug)]
    pub struct Range {
        pub start: u32,
        pub end: u32,
    }

    /// Where each register is live: from a write or a block's head, to a KILL or the block's end.
    pub fn live_ranges(f: &Function, cfg: &Cfg, live_in: &Lists<Reg>) -> Lists<Range> {
        let all = Vec::with_capacity(f.regs.len());
        let mut ranges = Ranges { all, latest: vec![NONE; f.regs.len()], block_end: 0 };
        for block in cfg.blocks() {
            let head = 2 * cfg.starts[block] as u32;
            ranges.block_end = 2 * cfg.starts[block + 1] as u32;
            for &reg in &live_in[block] {
                ranges.open(reg, head);
            }
            // Where the last instruction that was no KILL writes, and what.
            let mut write = head;
            let mut written = None;
            for at in cfg.insts(block) {
                match f.insts[at].op {
                    // A result that nothing reads still needs a register for a moment.
                    Op::Kill(reg) if written == Some(reg) => ranges.close(reg, write + 1),
                    Op::Kill(reg) => ranges.close(reg, write),
                    op => {
                        write = 2 * at as u32 + 1;
                        written = op.def();
                        if let Some(reg) = written {
                            ranges.open(reg, write);
                        }
                    }
                }
            }
        }
        Lists::group(f.regs.len(), &ranges.all)
    }

    /// A range is taken to reach the end of its block until a KILL cuts it short.
    struct Ranges {
        all: Vec<(usize, Range)>,
        /// The index in `all` of each register's latest range. `NONE` is beyond any vector.
        latest: Vec<usize>,
        block_end: u32,
    }

    impl Ranges {
        /// Prolongs the register's latest range if that reaches `start`, and else begins a new one.
        fn open(&mut self, reg: Reg, start: u32) {
            match self.all.get_mut(self.latest[reg.index()]) {
                Some((_, range)) if range.end >= start => range.end = self.block_end,
                _ => {
                    self.latest[reg.index()] = self.all.len();
                    self.all.push((reg.index(), Range { start, end: self.block_end }));
                }
            }
        }

        fn close(&mut self, reg: Reg, end: u32) {
            if let Some((_, range)) = self.all.get_mut(self.latest[reg.index()])
                && range.end == self.block_end
            {
                range.end = end;
            }
        }
    }

    /// Stands in a table for "no block" or "no register".
    const NONE: usize = usize::MAX;
}

/// A guess at how often each block runs for one call of its function.
///
/// A jump backwards closes a loop, which is taken to go round four times, and a branch splits its
/// runs by its odds.
pub mod frequency {
    use crate::flow::Cfg;
    use crate::ir::{Function, Inst, Odds, Op};

    pub fn frequencies(f: &Function, cfg: &Cfg) -> Vec<f32> {
        let mut frequencies = Vec::with_capacity(cfg.blocks().len());
        // The share of the calls that reach each block at all.
        let mut shares = vec![0.0; cfg.blocks().len()];
        shares[0] = 1.0;
        // The last block of each open loop, and the share that entered it.
        let mut loops: Vec<(usize, f32)> = Vec::new();
        for block in cfg.blocks() {
            let mut share: f32 = shares[block];
            // Whatever enters a loop leaves it again.
            while let Some((_, entered)) = loops.pop_if(|(last, _)| *last < block) {
                share = share.max(entered);
            }
            let share = share.clamp(LEAST_SHARE, 1.0);
            let goes_round = |&&pred: &&usize| pred >= block && odds(f, cfg, pred) != Odds::Hardly;
            if let Some(&last) = cfg.preds[block].iter().filter(goes_round).max() {
                loops.push((last, share));
            }
            let onward = cfg.succs[block].iter().filter(|&&succ| succ > block);
            let ways = onward.clone().count();
            let jumps = odds(f, cfg, block) as u8 as f32 / 8.0;
            for &succ in onward {
                shares[succ] += match ways {
                    2 if succ == block + 1 => share * (1.0 - jumps),
                    2 => share * jumps,
                    _ => share / ways as f32,
                };
            }
            frequencies.push(share * ROUNDS.pow(loops.len().min(DEEPEST) as u32) as f32);
        }
        frequencies
    }

    /// Those of the branch that ends `block`.
    pub fn odds(f: &Function, cfg: &Cfg, block: usize) -> Odds {
        match f.insts[cfg.insts(block)].last() {
            Some(&Inst { op: Op::Branch { odds, .. }, .. }) => odds,
            _ => Odds::Even,
        }
    }

    const ROUNDS: u32 = 4;

    /// Beyond these, the guess is not worth trusting.
    const DEEPEST: usize = 6;

    const LEAST_SHARE: f32 = 1.0 / 1024.0;
}

/// Stage 4: gives each virtual register a home.
///
/// First `liveness` finds each value's life, from where it is born to its KILL. Then the values
/// choose: first those that live only for a moment, then the most used, so that it is the idle
/// ones that spill. Each books a register that is free for its whole life. A sum needs only two:
///
///     IMM v0, 1         mov rdi, 1
///     IMM v1, 2         mov rsi, 2
///     ADD v2, v0, v1    add rdi, rsi
///     KILL v1           (rsi is free again)
///     KILL v0           (v2 has taken over rdi)
///
/// A hint draws a value to a register that saves a move. A wish keeps others off a parameter's.
///
/// How much a value is used is a guess: the entry of a function runs once, each arm of a branch
/// half as often as the branch, and a loop's body four times as often as the code around it.
/// So in `fib`, all that follows `if (n < 2) return n;` counts half:
///
///     1, 2        short-lived, so they choose early; take rsi, since `n` wishes for rdi
///     n - 1       short-lived too; takes the hint of rdi, where the call wants it
///     n           finds rdi and rsi taken, and gets r10. That has to wait in the frame during
///                 the first call, but half a call is too rare to pay for saving r12
///     fib(n - 1)  is used no more than it would be saved and loaded, so it lives in the frame
pub mod alloc_regs {
    use crate::abi::{Place, R10, R11, R12, R13, R14, R15, RDI, RSI, Register, xmm};
    use crate::arith::Width;
    use crate::flow::{Cfg, Lists};
    use crate::frequency::frequencies;
    use crate::ir::{Function, Op, Operand, Reg};
    use crate::liveness::{Range, live_in, live_ranges, place_kills};
    use crate::timetable::{RegisterSet, Timetable};
    use std::cmp::Reverse;

    /// The registers that values may live in, best first. Arguments arrive in rdi, rsi, rdx, rcx,
    /// r8 and r9, and a result in rax. `gen_x86` keeps rax, rcx and rdx as scratch. r8, r9 and rbx
    /// are left out to keep the pool at eight, as 9cc has it.
    pub const POOL: [Register; 8] = [RDI, RSI, R10, R11, R12, R13, R14, R15];

    /// Floating-point values have registers of their own: all but the scratch, xmm0 and xmm1.
    #[rustfmt::skip]
    pub const FLOAT_POOL: [Register; 14] = [
        xmm(8), xmm(9), xmm(10), xmm(11), xmm(12), xmm(13), xmm(14), xmm(15),
        xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7),
    ];

    /// As a number of registers: all that each pool has.
    pub const WHOLE_POOL: usize = usize::MAX;

    pub fn pool(width: Width) -> &'static [Register] {
        match width {
            Width::F32 | Width::F64 => &FLOAT_POOL,
            // The x87's registers are a stack, which does not suit values that stay put.
            Width::F80 => &[],
            _ => &POOL,
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Home {
        Register(Register),
        /// The value lives in the frame. Its `Reason` says why.
        Spilled,
        /// No instruction mentions the value.
        Unused,
    }

    impl Home {
        pub fn register(self) -> Option<Register> {
            if let Home::Register(register) = self { Some(register) } else { None }
        }
    }

    /// Which of the allocator's rules decided a value's home.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Reason {
        /// A register was free throughout, and survives any calls that the value crosses.
        Free,
        /// The best free register has to be saved around calls, and that is worth it.
        SavedAroundCalls,
        /// The best free register has to be saved around calls, and a slot is cheaper.
        TooManyCalls,
        /// Values that chose earlier have every register, at one point or another.
        AllTaken,
    }

    /// What the allocator decided, and on what grounds. Each vector is indexed by virtual register.
    pub struct Allocation {
        pub homes: Vec<Home>,
        pub reasons: Vec<Reason>,
        pub ranges: Lists<Range>,
        /// How often the value is expected to be read or written.
        pub weights: Vec<f32>,
        pub calls: Vec<CallSite>,
        /// For each instruction, and for the end, how many of the `calls` come before it.
        calls_before: Vec<u32>,
    }

    pub struct CallSite {
        /// The index of the instruction.
        pub at: u32,
        /// How often this call and all those before it are expected to run.
        runs_so_far: f64,
    }

    impl Allocation {
        /// The calls that happen within `range`, as indices into `calls`.
        pub fn calls_within(&self, range: Range) -> std::ops::Range<usize> {
            let before = |position: u32| self.calls_before[position as usize / 2] as usize;
            before(range.start)..before(range.end)
        }

        /// How often a call is expected while the value is live.
        pub fn calls_crossed(&self, reg: usize) -> f32 {
            let runs_before =
                |call: usize| self.calls[..call].last().map_or(0.0, |it| it.runs_so_far);
            let mut runs = 0.0;
            for &range in &self.ranges[reg] {
                let calls = self.calls_within(range);
                runs += runs_before(calls.end) - runs_before(calls.start);
            }
            runs as f32
        }

        /// Whether the value is read almost as soon as it is made. It is in nobody's way for long,
        /// and in the frame it would be stored only to be loaded at once. One that crosses a call
        /// does not count, since it would take one of the few registers that survive calls.
        pub fn is_short_lived(&self, reg: usize) -> bool {
            let [range] = self.ranges[reg] else { return false };
            range.end - range.start <= SHORT_LIFE && self.calls_within(range).is_empty()
        }
    }

    /// The positions in eight instructions, KILLs included.
    const SHORT_LIFE: u32 = 16;

    /// Fewer calls than this, for each run of the function, are rare. One call under an `if` is.
    pub const RARELY: f32 = 0.6;

    /// Uses only the first so many `registers` of each pool.
    pub fn alloc_regs(f: &mut Function, registers: usize) -> Allocation {
        let all = survey(f);
        let wished = wishes(f, &all);
        let mut allocator = Allocator { f, all, hints: hints(f), taken: Timetable::new(f), wished };
        for reg in by_priority(&allocator.all) {
            let pool = pool(f.regs[reg].ty.width());
            allocator.house(reg, &pool[..pool.len().min(registers)]);
        }
        allocator.all
    }

    /// Each value's life and weight, with no homes yet.
    pub fn survey(f: &mut Function) -> Allocation {
        let mut cfg = Cfg::new(f);
        let frequencies = frequencies(f, &cfg);
        let live_in = live_in(f, &cfg);
        place_kills(f, &mut cfg, &live_in);
        let ranges = live_ranges(f, &cfg, &live_in);
        // This also lists the calls, and turns the KILLs into NOPs.
        weigh(f, &cfg, &frequencies, ranges)
    }

    struct Allocator<'a> {
        f: &'a Function,
        all: Allocation,
        hints: Lists<Hint>,
        /// When each register has been given away, and when a parameter would like to keep it.
        /// Each says which are booked anywhere `during` some ranges, and which `ever`.
        taken: Timetable,
        wished: Timetable,
    }

    impl Allocator<'_> {
        fn house(&mut self, reg: usize, pool: &[Register]) {
            let (home, reason) = self.decide(reg, pool);
            if let Home::Register(register) = home {
                self.taken.book(register, &self.all.ranges[reg]);
            }
            self.all.homes[reg] = home;
            self.all.reasons[reg] = reason;
        }

        /// A call may overwrite rdi, rsi, r10 and r11. It leaves r12 to r15 as they were.
        fn decide(&self, reg: usize, pool: &[Register]) -> (Home, Reason) {
            let busy = self.taken.during(&self.all.ranges[reg]);
            let Some(best) = self.best(reg, pool, busy) else {
                return (Home::Spilled, Reason::AllTaken);
            };
            let calls = self.all.calls_crossed(reg);
            if calls == 0.0 || best.survives_calls() {
                return (Home::Register(best), Reason::Free);
            }
            // The first use of r12 to r15 costs a save on every entry, even if the call never comes.
            // `longjmp` restores nothing else, so beside `setjmp` it is such a register or none.
            let must_survive = self.f.calls_setjmp;
            let mut choices = self.hinted(reg, pool).chain(pool.iter().copied());
            if let Some(safe) =
                choices.find(|&register| register.survives_calls() && !busy.has(register))
            {
                let is_saved_anyway = self.taken.ever.has(safe);
                if calls >= RARELY || is_saved_anyway || must_survive {
                    return (Home::Register(safe), Reason::Free);
                }
            }
            // Any other register costs a store and a load at each call; a slot, one at each use.
            let slot_is_no_dearer = self.all.weights[reg] <= 2.0 * calls;
            if slot_is_no_dearer || must_survive {
                return (Home::Spilled, Reason::TooManyCalls);
            }
            (Home::Register(best), Reason::SavedAroundCalls)
        }

        /// The best register that is not `busy`: one that would save a move, or else one that costs
        /// nothing and that no parameter wants, or else any.
        fn best(&self, reg: usize, pool: &[Register], busy: RegisterSet) -> Option<Register> {
            if let Some(hinted) = self.hinted(reg, pool).find(|&register| !busy.has(register)) {
                return Some(hinted);
            }
            let wished = self.wished.during(&self.all.ranges[reg]);
            let mut free = pool.iter().copied().filter(|&register| !busy.has(register));
            let spare =
                free.clone().find(|&register| !register.survives_calls() && !wished.has(register));
            spare.or(free.next())
        }

        /// The registers of the pool that would save a move.
        fn hinted(&self, reg: usize, pool: &[Register]) -> impl Iterator<Item = Register> {
            let registers = self.hints[reg].iter().filter_map(|hint| match *hint {
                Hint::Register(register) => Some(register),
                Hint::Value(other) => self.all.homes[other.index()].register(),
            });
            registers.filter(|register| pool.contains(register))
        }
    }

    /// A register that would save a move: a given one, or whichever another value has.
    #[derive(Clone, Copy)]
    enum Hint {
        Register(Register),
        Value(Reg),
    }

    fn hints(f: &Function) -> Lists<Hint> {
        let mut hints = Vec::with_capacity(f.insts.len());
        for inst in &f.insts {
            match inst.op {
                // x86 overwrites its left operand, so arithmetic starts with a move too.
                Op::Mov { dst, src }
                | Op::Unary { dst, src, .. }
                | Op::Binary { dst, lhs: src, .. } => {
                    hints.push((dst.index(), Hint::Value(src)));
                    hints.push((src.index(), Hint::Value(dst)));
                }
                Op::Param { dst: reg, place: Place::Register(register) }
                | Op::Arg { src: Operand::Reg(reg), place: Place::Register(register) } => {
                    hints.push((reg.index(), Hint::Register(register)));
                }
                _ => {}
            }
        }
        Lists::group(f.regs.len(), &hints)
    }

    /// A parameter would rather stay where it arrived, so others are to look elsewhere first. A hint
    /// overrides a wish.
    fn wishes(f: &Function, all: &Allocation) -> Timetable {
        let mut wished = Timetable::new(f);
        for inst in &f.insts {
            match inst.op {
                Op::Param { dst, place: Place::Register(register) } => {
                    wished.book(register, &all.ranges[dst.index()]);
                }
                Op::Param { .. } | Op::Nop => {}
                _ => break,
            }
        }
        wished
    }

    /// Counts each read and write of a value as often as its block is expected to run. The KILLs
    /// have done their job, and become NOPs.
    fn weigh(f: &mut Function, cfg: &Cfg, frequencies: &[f32], ranges: Lists<Range>) -> Allocation {
        let mut weights = vec![0.0; f.regs.len()];
        let mut calls = Vec::new();
        let mut calls_before = Vec::with_capacity(f.insts.len() + 1);
        let mut runs_so_far = 0.0;
        for (block, &frequency) in frequencies.iter().enumerate() {
            for at in cfg.insts(block) {
                calls_before.push(calls.len() as u32);
                let op = &mut f.insts[at].op;
                if let Op::Kill(_) = op {
                    *op = Op::Nop;
                    continue;
                }
                if let Op::Call { .. } = op {
                    runs_so_far += f64::from(frequency);
                    calls.push(CallSite { at: at as u32, runs_so_far });
                }
                op.uses(|reg| weights[reg.index()] += frequency);
                if let Some(reg) = op.def() {
                    weights[reg.index()] += frequency;
                }
            }
        }
        calls_before.push(calls.len() as u32);
        let homes = vec![Home::Unused; f.regs.len()];
        let reasons = vec![Reason::Free; f.regs.len()];
        Allocation { homes, reasons, ranges, weights, calls, calls_before }
    }

    /// The values in use: the short-lived first, then the heaviest, and among equals the earliest.
    pub fn by_priority(all: &Allocation) -> Vec<usize> {
        let mut order = Vec::with_capacity(all.homes.len());
        for reg in 0..all.homes.len() {
            if let Some(first) = all.ranges[reg].first() {
                // Positive floats sort as their bits do.
                let priority = (all.is_short_lived(reg), all.weights[reg].to_bits());
                order.push((Reverse(priority), first.start, reg as u32));
            }
        }
        order.sort_unstable();
        order.into_iter().map(|(_, _, reg)| reg as usize).collect()
    }
}

/// The frame: the part of the stack that belongs to one call of a function.
///
///     rbp+16 ...   arguments that found no register
///     rbp+8        the return address
///     rbp          the caller's rbp
///     rbp-8 ...    saved registers, values that wait out a call, spilled values, and slots
pub mod frame {
    use crate::abi::{Place, RBP, REGISTERS, Register};
    use crate::alloc_regs::{Allocation, Home, POOL};
    use crate::flow::Lists;
    use crate::gen_x86::AX;
    use crate::ir::{Function, Inst, Op};
    use crate::machine::Loc;
    use crate::slots::place_slots;
    use std::collections::BTreeSet;

    /// Where a function keeps things. Below rbp lie the registers that it saves, then its slots.
    pub struct Frame {
        /// The home of each virtual register, as an operand.
        pub homes: Vec<Loc>,
        pub slots: Vec<Loc>,
        /// The caller's registers that this function uses, and so must put back.
        pub saved: Vec<Register>,
        /// For each call, the registers that it would overwrite too soon, and where they wait.
        pub around_calls: Lists<(Loc, Loc)>,
        /// Bytes below rbp.
        pub size: i32,
        /// Whether the function keeps nothing on the stack.
        pub is_empty: bool,
        /// Whether rbp is set up at all. Even an empty frame aligns the stack for a call.
        pub is_needed: bool,
    }

    impl Frame {
        pub fn new(f: &Function, all: &Allocation) -> Frame {
            let is_used = |register: &Register| all.homes.contains(&Home::Register(*register));
            let saved: Vec<Register> =
                POOL.into_iter().filter(|it| it.survives_calls()).filter(is_used).collect();
            let mut size = 8 * saved.len() as i32;
            let around_calls = place_waiting(all, &mut size);
            // Spilled values get their place next. Until then, and for the unused, rax stands in.
            let mut homes: Vec<Loc> =
                all.homes.iter().map(|home| home.register().map_or(AX, Loc::Reg)).collect();
            place_spills(f, all, &mut homes, &mut size);
            // Slots come last, so that big arrays leave the spilled values close to rbp.
            let slots = place_slots(f, &mut size);
            let is_empty = size == 0 && f.slots.is_empty() && !f.insts.iter().any(uses_stack);
            let is_needed = !is_empty || !all.calls.is_empty();
            let size = aligned_for_calls(size);
            Frame { homes, slots, saved, around_calls, size, is_empty, is_needed }
        }
    }

    fn uses_stack(inst: &Inst) -> bool {
        matches!(inst.op, Op::Param { place: Place::Stack(_), .. } | Op::SetStack(_))
    }

    /// Gives each register that has to wait out a call a word below the first `size` bytes.
    pub fn place_waiting(all: &Allocation, size: &mut i32) -> Lists<(Loc, Loc)> {
        let mut word_of = [None; REGISTERS];
        let mut waiting = Vec::new();
        for (reg, home) in all.homes.iter().enumerate() {
            let Some(register) = home.register().filter(|it| !it.survives_calls()) else {
                continue;
            };
            for call in all.ranges[reg].iter().flat_map(|&range| all.calls_within(range)) {
                let word = word_of[register.0 as usize].get_or_insert_with(|| {
                    *size += 8;
                    Loc::at(RBP, -*size)
                });
                waiting.push((call, (Loc::Reg(register), *word)));
            }
        }
        Lists::group(all.calls.len(), &waiting)
    }

    /// Puts the spilled values below the first `size` bytes of the frame, and adds them to that.
    /// Each takes over the room of one whose life is over, if there is such a one.
    pub fn place_spills(f: &Function, all: &Allocation, homes: &mut [Loc], size: &mut i32) {
        let is_spilled = |&reg: &usize| all.homes[reg] == Home::Spilled;
        let mut spilled: Vec<usize> = (0..homes.len()).filter(is_spilled).collect();
        spilled.sort_by_key(|&reg| all.ranges[reg][0].start);
        // Each room's size, the position at which it falls free, and its offset from rbp.
        let mut rooms: BTreeSet<(i32, u32, i32)> = BTreeSet::new();
        for reg in spilled {
            let ranges = &all.ranges[reg];
            let bytes = f.regs[reg].ty.width().bytes().max(8) as i32;
            // A room of this size that falls free before this value starts.
            let free = rooms.range((bytes, 0, i32::MIN)..(bytes, ranges[0].start, 0)).next();
            // `longjmp` comes back to values that seem to be dead.
            let offset = if let Some(&room) = free.filter(|_| !f.calls_setjmp) {
                rooms.remove(&room);
                room.2
            } else {
                *size += bytes;
                -*size
            };
            rooms.insert((bytes, ranges[ranges.len() - 1].end, offset));
            homes[reg] = Loc::at(RBP, offset);
        }
    }

    /// A stack argument, as its receiver sees it: above the saved rbp and the return address.
    pub fn stacked(offset: i32) -> Loc {
        Loc::at(RBP, 16 + offset)
    }

    /// A call needs rsp to be a multiple of 16, as it is just after rbp is pushed.
    pub fn aligned_for_calls(bytes: i32) -> i32 {
        (bytes as u32).next_multiple_of(16) as i32
    }
}

/// Stage 5: turns each IR instruction into x86-64 instructions.
///
///     ADD v2, v0, v1        mov rax, [rbp-8]      v0 and v2 were spilled, so the sum is
///                           add rax, rsi          formed in a scratch register
///                           mov [rbp-16], rax
///
/// rax, rcx and rdx are the scratch registers. They hold nothing between two IR instructions.
///
/// An instruction is data, from `machine`: a mnemonic and its operands. Each operand is a `Loc`, which
/// is a register, a constant, or a place in memory. `asm` prints them afterwards.
pub mod gen_x86 {
    use crate::abi::{Place, RAX, RBP, RCX, RDX, RSP, XMM0, result_place};
    use crate::alloc_regs::Allocation;
    use crate::arith::Width::{F64, F80, I8, I32, I64};
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::frame::{Frame, aligned_for_calls, stacked};
    use crate::ir::{Callee, Function, Inst, Label, Op, Operand, Reg};
    use crate::machine::Mnemonic::*;
    use crate::machine::{Code, Flags, FrameEvent, Instruction, Item, Line, Loc, Mnemonic};
    use crate::parallel::{any_in_the_way, in_order};

    pub const AX: Loc = Loc::Reg(RAX);
    pub const CX: Loc = Loc::Reg(RCX);
    pub const DX: Loc = Loc::Reg(RDX);
    pub const SP: Loc = Loc::Reg(RSP);
    pub const BP: Loc = Loc::Reg(RBP);
    pub const R11: Loc = Loc::Reg(crate::abi::R11);
    pub const X0: Loc = Loc::Reg(XMM0);

    pub fn gen_x86(f: &Function, allocation: &Allocation) -> Code {
        let frame = Frame::new(f, allocation);
        let mut x86 = X86::new(f, &frame);
        x86.prologue();
        x86.body(|x86, at| {
            x86.inst(&f.insts[at]);
            at + 1
        });
        x86.code
    }

    pub struct X86<'a> {
        /// What has been made so far.
        pub code: Code,
        pub f: &'a Function,
        pub frame: &'a Frame,
        /// The index of the IR instruction that is being lowered.
        pub origin: Option<u32>,
        /// How many calls there have been.
        pub calls: usize,
        /// Moves, as (to, from), that are waiting to be made all at once.
        pub moves: Vec<(Loc, Loc)>,
        /// The arguments of the coming call.
        pub args: Vec<(Place, Loc, Width)>,
    }

    impl<'a> X86<'a> {
        /// Goes through the function. `lower` is given an index, and returns the next one to lower.
        pub fn body(&mut self, mut lower: impl FnMut(&mut X86, usize) -> usize) {
            let mut at = 0;
            while let Some(inst) = self.f.insts.get(at) {
                if matches!(inst.op, Op::Nop) {
                    at += 1;
                    continue;
                }
                // A PARAM only queues its move. The first instruction that is none makes them all.
                if !self.moves.is_empty() && !matches!(inst.op, Op::Param { .. }) {
                    self.parallel_move();
                }
                self.origin = Some(at as u32);
                at = lower(self, at);
            }
        }

        pub fn inst(&mut self, inst: &Inst) {
            let width = inst.width;
            match inst.op {
                Op::Select { .. } | Op::Unary { op: UnOp::Sqrt, .. } => {
                    unreachable!("only a pass makes these, and the toolbox prints them")
                }
                _ if inst.has_long_double() && self.x87(inst) => {}
                Op::Nop | Op::Kill(_) | Op::Undef(_) => {}
                Op::Imm { dst, value } => self.mov(self.home(dst), Loc::Imm(value)),
                Op::Mov { dst, src } => self.mov(self.home(dst), self.home(src)),
                Op::Unary { op, dst, src } => self.unary(op, width, self.home(dst), self.home(src)),
                Op::Binary { op, dst, lhs, rhs } => {
                    self.binary(op, width, self.home(dst), self.home(lhs), self.operand(rhs))
                }
                Op::Lea { .. } | Op::Load { .. } | Op::Store { .. } | Op::Copy { .. } => {
                    self.access(inst)
                }
                Op::GetStack(dst) => self.mov(self.home(dst), SP),
                Op::SetStack(src) => self.mov(SP, self.home(src)),
                Op::Label(label) => self.label(label),
                Op::Jump(label) => self.jump(label),
                Op::Branch { cond, when, lhs, rhs, target, .. } => {
                    self.branch(cond, when, width, [self.home(lhs), self.operand(rhs)], target)
                }
                Op::Switch { src, table } => self.switch(self.home(src), table),
                Op::Arg { src, place } => self.args.push((place, self.operand(src), width)),
                Op::Call { callee, stack, floats } => self.call(callee, stack, floats),
                Op::Param { dst, place } => self.param(self.home(dst), place, width),
                Op::Return(src) => {
                    if let Some(src) = src {
                        self.args.push((result_place(width), self.operand(src), width));
                    }
                    self.place_args();
                    self.leave_by(Instruction::new(Ret, I64, []));
                }
            }
        }

        pub fn new_label(&mut self) -> Label {
            self.code.new_label()
        }

        pub fn add(&mut self, item: Item) {
            self.code.lines.push(Line { item, origin: self.origin });
        }

        /// Adds an instruction whose operands all have one width.
        pub fn ins<const N: usize>(&mut self, mnemonic: Mnemonic, width: Width, locs: [Loc; N]) {
            self.add(Item::Instruction(Instruction::new(mnemonic, width, locs)));
        }

        /// Adds an instruction whose two operands differ in width.
        pub fn mixed(&mut self, mnemonic: Mnemonic, to: (Loc, Width), from: (Loc, Width)) {
            self.add(Item::Instruction(Instruction::mixed(mnemonic, to, from)));
        }

        pub fn label(&mut self, label: Label) {
            self.add(Item::Label(label));
        }

        pub fn jump(&mut self, target: Label) {
            self.ins(Jmp, I64, [Loc::Label(target)]);
        }

        pub fn jump_if(&mut self, flags: Flags, target: Label) {
            self.ins(JumpIf(flags), I64, [Loc::Label(target)]);
        }

        pub fn home(&self, reg: Reg) -> Loc {
            self.frame.homes[reg.0 as usize]
        }

        pub fn operand(&self, operand: Operand) -> Loc {
            match operand {
                Operand::Reg(reg) => self.home(reg),
                Operand::Imm(value) => Loc::Imm(value.into()),
            }
        }

        pub fn new(f: &'a Function, frame: &'a Frame) -> X86<'a> {
            let lines = Vec::with_capacity(f.insts.len());
            let code = Code { global: f.global, lines, tables: Vec::new(), labels: f.labels };
            X86 { code, f, frame, origin: None, calls: 0, moves: Vec::new(), args: Vec::new() }
        }
    }

    /// Moving values: between homes, and to and from memory.
    pub mod moves {
        use super::*;

        impl X86<'_> {
            /// Copies all 64 bits, by way of rax if x86 has no instruction for it.
            pub fn mov(&mut self, dst: Loc, src: Loc) {
                if dst == src {
                    return;
                }
                if dst.is_xmm() && src == Loc::Imm(0) {
                    return self.ins(Xorps, F64, [dst, dst]);
                }
                let mnemonic = match (dst.is_xmm(), src.is_xmm()) {
                    (false, false) => Mov,
                    (true, true) => Movaps,
                    _ => Movq,
                };
                let needs_rax = match src {
                    Loc::Imm(value) if dst.is_memory() => i32::try_from(value).is_err(),
                    Loc::Imm(_) => dst.is_xmm(),
                    _ => dst.is_memory() && src.is_memory(),
                };
                let src = if needs_rax { self.load(AX, src) } else { src };
                self.ins(mnemonic, I64, [dst, src]);
            }

            /// `loc` if it is a register; otherwise `scratch`, loaded from it.
            pub fn in_reg(&mut self, loc: Loc, scratch: Loc) -> Loc {
                self.load(loc.reg_or(scratch), loc)
            }

            /// The same as `mov`, and returns `dst`.
            pub fn load(&mut self, dst: Loc, src: Loc) -> Loc {
                self.mov(dst, src);
                dst
            }
        }
    }

    /// Integer arithmetic and branches.
    pub mod integers {
        use super::*;

        impl X86<'_> {
            pub fn binary(
                &mut self,
                op: BinOp,
                width: Width,
                dst: Loc,
                mut lhs: Loc,
                mut rhs: Loc,
            ) {
                // x86 overwrites its left operand, so it is best if that is the destination.
                if op.commutes() && dst == rhs {
                    std::mem::swap(&mut lhs, &mut rhs);
                }
                if width.is_float() {
                    return self.float_binary(op, width, dst, lhs, rhs);
                }
                match op {
                    BinOp::Add => self.two_address(Add, I64, dst, lhs, rhs),
                    BinOp::Sub => self.two_address(Sub, I64, dst, lhs, rhs),
                    BinOp::Mul => self.two_address(Imul, I64, dst, lhs, rhs),
                    BinOp::And => self.two_address(And, I64, dst, lhs, rhs),
                    BinOp::Or => self.two_address(Or, I64, dst, lhs, rhs),
                    BinOp::Xor => self.two_address(Xor, I64, dst, lhs, rhs),
                    BinOp::Shl => self.shift(Shl, width, dst, lhs, rhs),
                    BinOp::Shr => self.shift(Sar, width, dst, lhs, rhs),
                    BinOp::UShr => self.shift(Shr, width, dst, lhs, rhs),
                    BinOp::Rotate => self.shift(Rol, width, dst, lhs, rhs),
                    BinOp::Compare(cond) => {
                        self.compare(width, [lhs, rhs]);
                        self.ins(SetIf(Flags::of(cond)), I8, [AX]);
                        self.extend(dst, AX, I8, false);
                    }
                    BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem | BinOp::MulHigh => {
                        self.divide(op, width, dst, lhs, rhs);
                    }
                }
            }

            /// x86 has `a += b`, not `c = a + b`: copy `lhs` to where the result is formed first.
            pub fn two_address(
                &mut self,
                mnemonic: Mnemonic,
                width: Width,
                dst: Loc,
                lhs: Loc,
                rhs: Loc,
            ) {
                // Most instructions can also change a value that lies in memory.
                let works_in_memory = mnemonic != Imul && !width.is_float() && !rhs.is_memory();
                if dst == lhs && works_in_memory {
                    return self.ins(mnemonic, width, [dst, rhs]);
                }
                let would_lose_rhs = dst == rhs && dst != lhs;
                let scratch = if width.is_float() { X0 } else { AX };
                let work = if dst.is_reg() && !would_lose_rhs { dst } else { scratch };
                self.mov(work, lhs);
                self.ins(mnemonic, width, [work, rhs]);
                self.mov(dst, work);
            }

            pub fn branch(
                &mut self,
                cond: Cond,
                when: bool,
                width: Width,
                of: [Loc; 2],
                target: Label,
            ) {
                if width.is_float() {
                    return self.float_branch(cond, when, width, of, target);
                }
                let cond = if when { cond } else { cond.negated() };
                self.compare(width, of);
                self.jump_if(Flags::of(cond), target);
            }

            /// Sets the flags by comparing two integers.
            pub fn compare(&mut self, width: Width, [lhs, rhs]: [Loc; 2]) {
                let lhs = if rhs.is_memory() { self.in_reg(lhs, AX) } else { lhs };
                if lhs.is_reg() && rhs == Loc::Imm(0) {
                    self.ins(Mnemonic::Test, width, [lhs, lhs]);
                } else {
                    self.ins(Cmp, width, [lhs, rhs]);
                }
            }
        }
    }

    /// Calls, and the start and end of a function.
    pub mod calls {
        use super::*;

        impl X86<'_> {
            pub fn call(&mut self, callee: Callee, stack: i32, floats: Option<u8>) {
                let waiting = &self.frame.around_calls[self.calls];
                self.calls += 1;
                for &(register, slot) in waiting {
                    self.mov(slot, register);
                }
                let stack = aligned_for_calls(stack);
                self.move_stack(Sub, stack);
                let target = match callee {
                    Callee::Direct(id) => Loc::Function(id),
                    // The pointer's own register may be wanted for an argument. r11 never is.
                    Callee::Indirect(reg) => {
                        self.moves.push((R11, self.home(reg)));
                        R11
                    }
                };
                self.place_args();
                if let Some(count) = floats {
                    self.ins(Mov, I32, [AX, Loc::Imm(count.into())]);
                }
                self.ins(Call, I64, [target]);
                self.move_stack(Add, stack);
                for &(register, slot) in waiting {
                    self.mov(register, slot);
                }
            }

            pub fn place_args(&mut self) {
                let outgoing = |offset: i32| Loc::at(RSP, offset);
                let mut args = std::mem::take(&mut self.args);
                for (place, src, width) in args.drain(..) {
                    match place {
                        Place::Register(register) => self.moves.push((Loc::Reg(register), src)),
                        Place::Stack(offset) if width == F80 => {
                            self.x87_copy(outgoing(offset), src)
                        }
                        Place::Stack(offset) => self.mov(outgoing(offset), src),
                        Place::Block { offset, size } => {
                            self.copy(outgoing(offset), Some(src), size)
                        }
                        Place::X87 => self.ins(Fld, F80, [src]),
                    }
                }
                self.args = args;
                self.parallel_move();
            }

            pub fn param(&mut self, dst: Loc, place: Place, width: Width) {
                // A parameter that is never read may have the same register as a later one.
                self.moves.retain(|&(earlier, _)| earlier != dst);
                match place {
                    Place::Register(register) => self.moves.push((dst, Loc::Reg(register))),
                    Place::Stack(offset) if width == F80 => self.x87_copy(dst, stacked(offset)),
                    Place::Stack(offset) if dst.is_memory() => self.mov(dst, stacked(offset)),
                    Place::Stack(offset) => self.moves.push((dst, stacked(offset))),
                    Place::X87 => self.ins(Fstp, F80, [dst]),
                    Place::Block { .. } => unreachable!("such a struct is used where it lies"),
                }
            }

            /// Makes the waiting moves as if at once: none overwrites what another has yet to read.
            pub fn parallel_move(&mut self) {
                let mut moves = std::mem::take(&mut self.moves);
                moves.retain(|(to, from)| to != from);
                if any_in_the_way(&moves) {
                    moves = in_order(&moves, || AX);
                }
                for (to, from) in moves.drain(..) {
                    self.mov(to, from);
                }
                self.moves = moves;
            }

            /// A `FrameEvent` is a note for the toolbox's unwind tables, and is not printed.
            pub fn prologue(&mut self) {
                let frame = self.frame;
                if frame.is_needed {
                    self.ins(Push, I64, [BP]);
                    self.add(Item::Frame(FrameEvent::Opened));
                    self.ins(Mov, I64, [BP, SP]);
                    self.add(Item::Frame(FrameEvent::Anchored));
                }
                for (count, &register) in (1..).zip(&frame.saved) {
                    self.ins(Push, I64, [Loc::Reg(register)]);
                    self.add(Item::Frame(FrameEvent::Saved(register, 16 + 8 * count)));
                }
                self.move_stack(Sub, frame.size - 8 * frame.saved.len() as i32);
            }

            fn move_stack(&mut self, mnemonic: Mnemonic, bytes: i32) {
                if bytes > 0 {
                    self.ins(mnemonic, I64, [SP, Loc::Imm(bytes.into())]);
                }
            }

            /// Gives up the frame, and ends with `exit`.
            pub fn leave_by(&mut self, exit: Instruction) {
                if !self.frame.is_needed {
                    return self.add(Item::Instruction(exit));
                }
                for (count, &register) in (1..).zip(&self.frame.saved) {
                    self.mov(Loc::Reg(register), Loc::at(RBP, -8 * count));
                }
                self.ins(Leave, I64, []);
                self.add(Item::Frame(FrameEvent::Closed));
                self.add(Item::Instruction(exit));
                self.add(Item::Frame(FrameEvent::Resumed));
            }
        }
    }
}

/// Prints the machine instructions in Intel's syntax, without a `format!` for each.
pub mod asm {
    use crate::arith::Width;
    use crate::ast::GlobalId;
    use crate::globals::Global;
    pub use crate::headings::Section;
    use crate::headings::is_misread;
    use crate::ir::Label;
    use crate::machine::{Code, Instruction, Item, Loc, Mnemonic};

    /// Text that is being printed.
    pub struct Asm<'a> {
        pub out: Vec<u8>,
        pub globals: &'a [Global],
        /// The function that is being printed, whose number keeps its labels apart from others'.
        pub function: GlobalId,
        /// The other files' globals that the open definition names, and that have a visibility.
        pub restricted: Vec<GlobalId>,
    }

    impl<'a> Asm<'a> {
        pub fn new(globals: &'a [Global]) -> Self {
            Asm { out: Vec::new(), globals, function: GlobalId(0), restricted: Vec::new() }
        }

        pub fn code(&mut self, code: &Code) {
            self.start_function(code.global);
            self.entry(code.global);
            for line in &code.lines {
                self.item(code, &line.item);
            }
            self.ending(code.global);
        }

        pub fn start_function(&mut self, id: GlobalId) {
            self.function = id;
            self.section(Section::Code, id);
            if let align @ 2.. = self.globals[id.index()].code_align {
                // The gap is filled with `int3`, which stops a program that strays there.
                self.text(".balign ").number(align as i64).text(", 0xcc\n");
            }
            self.heading(id, "function");
        }

        /// Opens the definition of a function or an object.
        pub fn heading(&mut self, id: GlobalId, kind: &str) {
            let Global { symbol, is_static, is_weak, .. } = &self.globals[id.index()];
            if !is_static {
                let binding = if *is_weak { ".weak " } else { ".global " };
                self.text(binding).text(symbol).text("\n");
                self.visibility(id);
            }
            self.text(".type ").text(symbol).text(", @").text(kind).text("\n");
        }

        /// The label at which a definition starts.
        pub fn entry(&mut self, id: GlobalId) {
            let symbol = &self.globals[id.index()].symbol;
            self.text(symbol).text(":\n");
            if is_misread(symbol) {
                // For `ending`. The usual alias may mean another file's definition.
                self.text(".L.own.").text(symbol).text(":\n");
            }
        }

        /// Tells the linker and the debugger how long the definition was.
        pub fn ending(&mut self, id: GlobalId) {
            let symbol = &self.globals[id.index()].symbol;
            let start = if is_misread(symbol) { ", .-.L.own." } else { ", .-" };
            self.text(".size ").text(symbol).text(start).text(symbol).text("\n");
            // Only those that are named, for the linker wants a definition of each.
            while let Some(other) = self.restricted.pop() {
                self.visibility(other);
            }
        }

        pub fn item(&mut self, code: &Code, item: &Item) {
            match item {
                Item::Instruction(instruction) => self.instruction(instruction),
                Item::Label(label) => _ = self.label(*label).text(":\n"),
                Item::Table(index) => self.table(&code.tables[*index]),
                Item::Frame(_) => {}
            }
        }

        pub fn instruction(&mut self, instruction: &Instruction) {
            let Instruction { mnemonic, operands, widths } = *instruction;
            let [stem, ending] = mnemonic.spelling();
            self.text("  ").text(stem).text(ending);
            // A register of the same width shows how much memory is meant. Else it has to be said.
            let has_register = operands.iter().flatten().any(|loc| loc.is_reg());
            let is_size_shown = has_register && widths[0] == widths[1];
            for side in 0..2 {
                let Some(loc) = operands[side] else { break };
                self.text(if side == 0 { " " } else { ", " });
                if loc.is_memory() && !is_size_shown {
                    let sizes = ["byte", "word", "dword", "qword", "tbyte"];
                    self.text(sizes[widths[side].bytes().ilog2() as usize]).text(" ptr ");
                }
                self.operand(loc, widths[side]);
            }
            match mnemonic {
                Mnemonic::ImulBy(factor) => _ = self.text(", ").number(factor.into()),
                // As for a call, the linker is to say which definition is meant.
                Mnemonic::TailJmp | Mnemonic::PaddedCall => _ = self.text("@PLT"),
                _ => {}
            }
            self.text("\n");
        }

        pub fn operand(&mut self, loc: Loc, width: Width) -> &mut Self {
            match loc {
                Loc::Reg(reg) => self.text(reg.name(width)),
                Loc::Imm(value) => self.number(value),
                Loc::Mem { base, index, offset } => {
                    self.text("[").text(base.name(Width::I64));
                    if let Some((index, scale)) = index {
                        let scale = ["", "*2", "*4", "*8"][scale as usize];
                        self.text("+").text(index.name(Width::I64)).text(scale);
                    }
                    self.plus(offset).text("]")
                }
                // Counted from the instruction, so that the program can be loaded anywhere.
                Loc::Global { id, offset: at } => self.text("[rip+").symbol(id).plus(at).text("]"),
                Loc::Got(id) => self.text("[rip+").symbol(id).text("@GOTPCREL]"),
                Loc::ThreadEntry(id) => self.text("[rip+").symbol(id).text("@TLSGD]"),
                Loc::Table(label) => self.text("[rip+").label(label).text("]"),
                Loc::Thread(offset) => self.text("fs:").number(offset.into()),
                Loc::Label(label) => self.label(label),
                Loc::Function(id) => self.symbol(id),
            }
        }

        /// An offset with its sign, unless it is zero.
        pub fn plus(&mut self, offset: impl Into<i64>) -> &mut Self {
            match offset.into() {
                0 => self,
                offset => self.text(if offset > 0 { "+" } else { "" }).number(offset),
            }
        }

        pub fn label(&mut self, label: Label) -> &mut Self {
            let function = self.function.0.into();
            self.text(".L").number(function).text("_").number(label.0.into())
        }

        pub fn text(&mut self, text: &str) -> &mut Self {
            self.out.extend_from_slice(text.as_bytes());
            self
        }

        pub fn number(&mut self, value: i64) -> &mut Self {
            if value < 0 {
                self.out.push(b'-');
            }
            let start = self.out.len();
            let mut rest = value.unsigned_abs();
            loop {
                self.out.push(b'0' + (rest % 10) as u8);
                rest /= 10;
                if rest == 0 {
                    break;
                }
            }
            self.out[start..].reverse();
            self
        }
    }
}

// =================================================================================================
// Part two: the rest of C, and the supports
// =================================================================================================

/// The rest of C's types: arrays and records, sizes, when two types agree, and how one is spelt.
pub mod derived {
    use crate::names::{FastMap, Name};
    use crate::types::Length::{Fixed, Unknown, Variable};
    use crate::types::{BASIC, Shape, Signature, Type, Types};

    /// An integer type of each width.
    pub const INTEGERS: [Type; 4] = [Type::CHAR, Type::SHORT, Type::INT, Type::LONG];

    impl Type {
        pub fn qualifiers(self) -> u32 {
            self.0 & Type::QUALIFIERS
        }

        pub fn aligned(self, align: u64) -> Type {
            Type(self.0 & !Type::ALIGNMENT | (align.ilog2() + 1) << Type::ALIGNMENT_SHIFT)
        }

        fn asked_alignment(self) -> Option<u64> {
            let log = (self.0 >> Type::ALIGNMENT_SHIFT).checked_sub(1)?;
            Some(1 << log)
        }

        fn aligned_as(self, other: Type) -> Type {
            Type(self.0 | other.0 & Type::ALIGNMENT)
        }

        /// The unsigned twin of an integer type.
        pub const fn unsigned(self) -> Type {
            match Type::at(self.index()) {
                Type::CHAR => Type::SIGNED_CHAR.unsigned(),
                Type::SIGNED_CHAR | Type::SHORT | Type::INT | Type::LONG | Type::LONG_LONG => {
                    Type::at(self.index() + 1)
                }
                plain
                    if plain.index() > Type::CHAR.index()
                        && plain.index() < Type::FLOAT.index() =>
                {
                    plain
                }
                _ => self,
            }
        }

        /// The number that 64 bits stand for, in this integer type.
        pub fn exact(self, bits: i64) -> i128 {
            if self.is_signed() { bits.into() } else { (bits as u64).into() }
        }

        /// What an argument becomes when no prototype says.
        pub fn as_argument(self) -> Type {
            if self.plain() == Type::FLOAT { Type::DOUBLE } else { self.promoted() }
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Length {
        Fixed(u64),
        Unknown,
        /// Known only while the program runs, and kept in the local with this number.
        Variable(u32),
    }

    #[derive(Default)]
    pub struct Record {
        /// Such as "struct point".
        pub spelling: String,
        pub tag: Name,
        pub is_union: bool,
        pub members: Vec<Member>,
        /// Bit-fields without a name, which matter only to the calling convention.
        pub unnamed: Vec<Member>,
        /// The member that has each name, or that is an anonymous record which has it.
        pub by_name: FastMap<Name, usize>,
        /// `None` until the closing brace.
        pub size: Option<u64>,
        pub align: u64,
        /// The qualifiers that any member has, at any depth.
        pub qualifiers: u32,
        /// As in `Types::weights`, for going through the members of one that fits in registers.
        pub weight: u64,
    }

    #[derive(Clone, Copy)]
    pub struct Member {
        pub name: Name,
        pub ty: Type,
        pub offset: u64,
        pub bits: Option<Bits>,
    }

    /// Where a bit-field lies: `width` bits, from bit `shift` of its first byte on.
    #[derive(Clone, Copy, Debug)]
    pub struct Bits {
        pub shift: u8,
        pub width: u8,
    }

    impl Bits {
        pub fn bytes(self) -> u64 {
            u64::from(self.shift + self.width).div_ceil(8)
        }

        pub fn mask(self) -> u64 {
            u64::MAX >> (64 - self.width) << self.shift
        }
    }

    impl Types {
        pub fn weight(&self, ty: Type) -> u64 {
            ty.index().checked_sub(BASIC.len()).map_or(1, |index| self.weights[index])
        }

        pub fn array_of(&mut self, ty: Type, count: u64) -> Type {
            self.intern(Shape::Array(ty, Fixed(count)))
        }

        pub fn new_record(&mut self, spelling: String, tag: Name, is_union: bool) -> Type {
            self.records.push(Record { spelling, tag, is_union, align: 1, ..Record::default() });
            self.intern(Shape::Record(self.records.len() - 1))
        }

        /// An array of unknown length, given one.
        pub fn with_length(&mut self, array: Type, count: u64) -> Type {
            let Shape::Array(element, Unknown) = *self.shape(array) else { return array };
            self.array_of(element, count).aligned_as(array)
        }

        /// To qualify an array is to qualify its elements.
        pub fn qualify(&mut self, ty: Type, added: u32) -> Type {
            let Shape::Array(inner, length) = *self.shape(ty) else { return Type(ty.0 | added) };
            let shape = Shape::Array(self.qualify(inner, added), length);
            self.intern(shape).aligned_as(ty)
        }

        /// The reverse of `qualify`.
        pub fn unqualified(&mut self, ty: Type) -> Type {
            let Shape::Array(element, length) = *self.shape(ty) else { return ty.plain() };
            let element = self.unqualified(element);
            self.intern(Shape::Array(element, length))
        }

        pub fn element(&self, ty: Type) -> Option<Type> {
            if let Shape::Array(element, _) = *self.shape(ty) { Some(element) } else { None }
        }

        /// What is left when all array dimensions are taken off.
        pub fn innermost(&self, ty: Type) -> Type {
            self.element(ty).map_or(ty, |element| self.innermost(element))
        }

        pub fn is_union(&self, ty: Type) -> bool {
            self.record(ty).is_some_and(|record| record.is_union)
        }

        /// Whether this is an array whose size is worked out while the program runs.
        pub fn is_variable(&self, ty: Type) -> bool {
            let Shape::Array(of, length) = *self.shape(ty) else { return false };
            matches!(length, Variable(_)) || length != Unknown && self.is_variable(of)
        }

        /// Whether this is, holds or points to an array of variable length.
        pub fn is_variably_modified(&self, ty: Type) -> bool {
            match *self.shape(ty) {
                Shape::Array(_, Variable(_)) => true,
                Shape::Array(inner, _) | Shape::Pointer(inner) => self.is_variably_modified(inner),
                Shape::Function(ref signature) => self.is_variably_modified(signature.result),
                _ => false,
            }
        }

        /// The qualifiers of a type and of all its parts.
        pub fn all_qualifiers(&self, ty: Type) -> u32 {
            let ty = self.innermost(ty);
            ty.qualifiers() | self.record(ty).map_or(0, |record| record.qualifiers)
        }

        pub fn has_const(&self, ty: Type) -> bool {
            self.all_qualifiers(ty) & Type::CONST != 0
        }

        pub fn has_volatile(&self, ty: Type) -> bool {
            self.all_qualifiers(ty) & Type::WATCHED != 0
        }

        /// The size in bytes, if it is known while compiling.
        pub fn size(&self, ty: Type) -> Option<u64> {
            match *self.shape(ty) {
                Shape::Array(inner, Fixed(count)) => self.size(inner)?.checked_mul(count),
                Shape::Record(index) => self.records[index].size,
                _ => self.is_scalar(ty).then(|| ty.width().bytes()),
            }
        }

        pub fn align(&self, ty: Type) -> u64 {
            match *self.shape(ty) {
                _ if let Some(asked) = ty.asked_alignment() => asked,
                Shape::Array(element, _) => self.align(element),
                Shape::Record(index) => self.records[index].align,
                Shape::Function(_) => 1,
                _ => ty.width().bytes(),
            }
        }

        /// The ABI promises that an array variable of 16 bytes or more starts at a multiple of 16.
        pub fn variable_align(&self, ty: Type) -> u64 {
            let is_big_array = self.element(ty).is_some() && self.size(ty) >= Some(16);
            self.align(ty).max(if is_big_array { 16 } else { 1 })
        }

        /// Whether two types may describe the same thing, though one may say more than the other.
        pub fn compatible(&self, a: Type, b: Type) -> bool {
            use Shape::*;
            match (self.shape(a), self.shape(b)) {
                _ if a.qualifiers() != b.qualifiers() => false,
                _ if a.plain() == b.plain() => true,
                (Array(_, Fixed(m)), Array(_, Fixed(n))) if m != n => false,
                (&Pointer(a), &Pointer(b)) | (&Array(a, _), &Array(b, _)) => self.compatible(a, b),
                (Function(a), Function(b)) => self.agree(a, b),
                _ => false,
            }
        }

        fn agree(&self, a: &Signature, b: &Signature) -> bool {
            let is_same = |(&a, &b)| self.compatible(a, b);
            let params_agree = if a.is_prototype && b.is_prototype {
                a.params.len() == b.params.len() && a.params.iter().zip(&b.params).all(is_same)
            } else {
                a.params.iter().chain(&b.params).all(|&param| param == param.as_argument())
            };
            params_agree && a.is_variadic == b.is_variadic && self.compatible(a.result, b.result)
        }

        /// The type that says all that either of two compatible types says.
        pub fn composite(&mut self, a: Type, b: Type) -> Type {
            let shape = match (self.shape(a).clone(), self.shape(b).clone()) {
                _ if a.plain() == b.plain() => return a,
                (Shape::Pointer(a), Shape::Pointer(b)) => Shape::Pointer(self.composite(a, b)),
                (Shape::Array(a, of_a), Shape::Array(b, of_b)) => {
                    let b_says_more = of_a == Unknown || matches!(of_b, Fixed(_));
                    Shape::Array(self.composite(a, b), if b_says_more { of_b } else { of_a })
                }
                (Shape::Function(a), Shape::Function(b)) => {
                    Shape::Function(self.composite_signature(&a, &b).into())
                }
                _ => return a,
            };
            Type(self.intern(shape).0 | a.0 & Type::ALIGNMENT | a.qualifiers())
        }

        fn composite_signature(&mut self, a: &Signature, b: &Signature) -> Signature {
            let fuller = if a.is_prototype { a } else { b };
            let mut params = fuller.params.clone();
            for (param, &other) in params.iter_mut().zip(&b.params) {
                *param = self.composite(*param, other);
            }
            Signature { result: self.composite(a.result, b.result), params, ..*fuller }
        }

        /// As C spells it: from the missing name outwards.
        pub fn spell(&self, ty: Type) -> String {
            self.spell_around(ty, "").trim_end().into()
        }

        fn spell_around(&self, ty: Type, inner: &str) -> String {
            if inner.len() > LONGEST_SPELLING {
                return format!("... {inner}");
            }
            let all = [
                (Type::CONST, "const "),
                (Type::VOLATILE, "volatile "),
                (Type::ATOMIC, "_Atomic "),
            ];
            let words: String =
                all.iter().filter(|(it, _)| ty.has(*it)).map(|(_, word)| *word).collect();
            let (next, suffix) = match *self.shape(ty) {
                Shape::Basic => return format!("{words}{} {inner}", BASIC[ty.index()].0),
                Shape::Record(at) => {
                    return format!("{words}{} {inner}", self.records[at].spelling);
                }
                Shape::Pointer(to) => return self.spell_around(to, &format!("*{words}{inner}")),
                Shape::Array(element, Fixed(count)) => (element, format!("[{count}]")),
                Shape::Array(element, _) => (element, "[]".into()),
                Shape::Function(ref it) => (it.result, format!("({})", self.spell_params(it))),
            };
            // A suffix binds more tightly than a star.
            let inner = inner.trim_end();
            if inner.starts_with('*') {
                return self.spell_around(next, &format!("({inner}){suffix}"));
            }
            self.spell_around(next, &format!("{inner}{suffix}"))
        }

        fn spell_params(&self, signature: &Signature) -> String {
            let mut all = String::new();
            for &param in &signature.params {
                if all.len() <= LONGEST_SPELLING {
                    all += ", ";
                    all += &self.spell(param);
                }
            }
            let none = if signature.is_prototype { "void" } else { "" };
            let more = if signature.is_variadic { ", ..." } else { "" };
            format!("{}{more}", all.strip_prefix(", ").unwrap_or(none))
        }
    }

    /// Typedefs can double a spelling's length with each line.
    const LONGEST_SPELLING: usize = 1000;
}

/// The rest of a type's spelling: qualifiers, named types, and the lengths of arrays.
pub mod type_names {
    use crate::ast::NodeId;
    use crate::atomics::{atomic_type, starts_atomic_type};
    use crate::attributes::{Extras, attributes};
    use crate::fault::{Construct, Fault, Wanted};
    use crate::names::{
        ATOMIC, CONST, EMPTY, ENUM, INLINE, LPAREN, NORETURN, RBRACE, RBRACKET, RESTRICT, STAR,
        STATIC, STRUCT, THREAD, THREAD_LOCAL, TYPEOF, UNION, VOLATILE,
    };
    use crate::old_c::{assume_int, leaves_out_int};
    use crate::parse::declarator::{Declared, Step, declarator, specifiers, starts_type};
    use crate::parse::expr::{assignment, expr};
    use crate::parse::{Meaning, Parser};
    use crate::source::{Pos, Result, ensure, fail};
    use crate::tagged::{enumeration, record};
    use crate::types::{Length, Shape, Type};
    use crate::variable_arrays::type_of;

    /// Whether another declaration starts right after `struct s { ... }`.
    fn runs_into_a_declaration(p: &Parser) -> bool {
        let next = p.peek().name;
        p.tokens[p.at - 1].name == RBRACE
            && starts_type(p, next)
            && !next.is_qualifier()
            && !next.is_storage_class()
            && (next.is_keyword() || p.ahead().is_identifier())
    }

    /// named-type = record | enum | "typeof" "(" (type-name | expr) ")" | atomic-type | name
    pub fn named_type(p: &mut Parser, all: &mut Declared) -> Result<Type> {
        let token = p.peek();
        if leaves_out_int(p, all.name) {
            return Ok(assume_int(p, all));
        }
        if starts_atomic_type(p) {
            return atomic_type(p);
        }
        if p.eat(TYPEOF) {
            if starts_type(p, p.ahead().name) {
                return p.parenthesized(type_name);
            }
            return p.parenthesized(|p| type_of(p, expr));
        }
        match token.name {
            STRUCT | UNION | ENUM => {
                let ty = if token.name == ENUM { enumeration(p)? } else { record(p)? };
                if runs_into_a_declaration(p) {
                    return p.missing(Wanted::SemicolonAfter(Construct::Declaration));
                }
                Ok(ty)
            }
            name if let Some(Meaning::Type(ty)) = p.scopes.get(name) => {
                p.take();
                Ok(ty)
            }
            _ if !token.is_identifier() => p.expected(Wanted::Type),
            _ => {
                let types = p.scopes.visible().filter(|&name| starts_type(p, name));
                fail(token.pos, Fault::NotAType(p.unknown(token, types)))
            }
        }
    }

    pub fn qualifiers(p: &mut Parser, extras: &mut Extras) -> Result<u32> {
        let mut qualifiers = 0;
        loop {
            attributes(p, extras)?;
            match p.peek().name {
                CONST => qualifiers |= Type::CONST,
                VOLATILE => qualifiers |= Type::VOLATILE,
                ATOMIC if !starts_atomic_type(p) => {
                    p.ast.declare_primitives();
                    qualifiers |= Type::ATOMIC;
                }
                THREAD_LOCAL | THREAD => extras.is_thread_local = true,
                INLINE => extras.is_inline = true,
                NORETURN => extras.is_noreturn = true,
                RESTRICT => extras.is_restrict = true,
                _ => return Ok(qualifiers),
            }
            p.take();
        }
    }

    /// Reads `"(" type-name ")"`, if that is what follows.
    pub fn type_in_parentheses(p: &mut Parser) -> Result<Option<Type>> {
        if p.is(LPAREN) && starts_type(p, p.ahead().name) {
            return Ok(Some(p.parenthesized(type_name)?));
        }
        Ok(None)
    }

    /// type-name = specifiers declarator, with no name
    pub fn type_name(p: &mut Parser) -> Result<Type> {
        let all = specifiers(p)?;
        p.check(all.storage == EMPTY, all.name, "a storage class cannot stand here")?;
        let Declared { name, ty, .. } = declarator(p, all, false)?;
        p.check(name.name == EMPTY, name, "only a type can stand here, not the name {}")?;
        Ok(ty)
    }

    /// length = "[" ("static" | qualifier)* (assignment | "*")? "]"
    pub fn length(p: &mut Parser) -> Result<Step> {
        p.take();
        qualifiers(p, &mut Extras::default())?;
        while p.eat(STATIC) {
            qualifiers(p, &mut Extras::default())?;
        }
        let length = if p.is(RBRACKET) {
            Length::Unknown
        } else if p.now.prototypes > 0 && p.ahead().name == RBRACKET && p.eat(STAR) {
            // A prototype's way to say that the length is some variable.
            Length::Variable(0)
        } else {
            let count = p.nested(assignment)?;
            length_of(p, count)?
        };
        p.expect(RBRACKET)?;
        Ok(Step::Array(length))
    }

    /// A length that is no constant is assigned to a local without a name.
    fn length_of(p: &mut Parser, count: NodeId) -> Result<Length> {
        let pos = p.ast[count].pos;
        let message = "an array's length must be an integer, not {}";
        p.ast.require(p.ast.ty(count).is_integer(), count, message)?;
        if let Some(count) = p.ast.known(count) {
            ensure(count >= 0, pos, "an array's length cannot be negative")?;
            return Ok(Length::Fixed(count as u64));
        }
        let local = p.ast.new_local(EMPTY, Type::SIZE, pos);
        let target = p.ast.local(local, pos);
        p.now.lengths.push(p.ast.assign(target, count, pos)?);
        Ok(Length::Variable(local.0))
    }

    pub fn array_type(p: &mut Parser, element: Type, length: Length, pos: Pos) -> Result<Type> {
        let size = p.ast.types.size(element);
        let has_size = size.is_some() || p.ast.types.is_variable(element);
        let message = "an array cannot hold {}, whose size is not known";
        p.ast.allow(has_size, pos, message, &[element])?;
        let count = if let Length::Fixed(count) = length { count } else { 0 };
        let bytes = count.saturating_mul(size.unwrap_or(0));
        ensure(bytes <= i64::MAX as u64, pos, "this array is larger than any memory")?;
        Ok(p.ast.types.intern(Shape::Array(element, length)))
    }
}

/// `__attribute__((...))`, which the system's headers are full of.
pub mod attributes {
    use crate::arith::Width;
    use crate::globals::Visibility;
    use crate::names::{ALIGNAS, ATTRIBUTE, LPAREN, RPAREN, SEMICOLON, TYPEDEF};
    use crate::parse::Parser;
    use crate::parse::declarator::Declared;
    use crate::parse::expr::integer;
    use crate::source::{Pos, Result};
    use crate::type_names::type_in_parentheses;
    use crate::types::{INTEGERS, Type};

    /// The attributes that cannot matter, by reason. One that is neither here nor obeyed might
    /// change what the program means, and is refused.
    const HARMLESS: [&str; 4] = [
        // Promises that let a compiler optimise more, and hints about speed.
        "alloc_align alloc_size assume_aligned cold flatten hot leaf malloc \
             nothrow pure returns_nonnull",
        // These ask for a warning, or keep one away.
        "access deprecated fallthrough format format_arg nonnull nonstring sentinel unused \
             warn_unused_result warning",
        // These forbid what minic never does.
        "artificial may_alias no_instrument_function no_sanitize no_sanitize_address noclone",
        // x86-64 Linux has one calling convention.
        "cdecl stdcall sysv_abi",
    ];

    /// What a declaration asks for besides a type.
    #[derive(Clone, Copy, Default)]
    pub struct Extras {
        pub is_inline: bool,
        /// 0 if nothing was said.
        pub align: u64,
        pub is_packed: bool,
        /// Whether the pointer that is nearest to the name is `restrict`.
        pub is_restrict: bool,
        pub is_thread_local: bool,
        pub is_weak: bool,
        pub is_noreturn: bool,
        pub is_const: bool,
        pub is_noinline: bool,
        pub is_always_inline: bool,
        pub is_gnu_inline: bool,
        pub is_used: bool,
        /// Whether no type was given, so that `int` is assumed.
        pub is_assumed: bool,
        pub visibility: Option<Visibility>,
        /// The width that `mode` gives to an integer type.
        pub mode: Option<Width>,
    }

    /// attributes = ("__attribute__" "((" attribute ("," attribute)* "))"
    ///            | "_Alignas" alignment)*
    pub fn attributes(p: &mut Parser, extras: &mut Extras) -> Result<()> {
        while p.is(ALIGNAS) || p.is(ATTRIBUTE) {
            match p.take().name {
                ALIGNAS => alignment(p, extras)?,
                _ => p.parenthesized(|p| p.parenthesized(|p| attribute_list(p, extras)))?,
            }
        }
        Ok(())
    }

    /// Takes the attributes that are next if a ";" follows them, as it does `fallthrough`.
    pub fn stand_alone(p: &mut Parser) -> Result<bool> {
        let mut depth = 0;
        for token in &p.tokens[p.at..] {
            match token.name.standard() {
                LPAREN => depth += 1,
                RPAREN => depth -= 1,
                SEMICOLON if depth == 0 => {
                    attributes(p, &mut Extras::default())?;
                    return Ok(p.eat(SEMICOLON));
                }
                name if depth == 0 && name != ATTRIBUTE => break,
                _ => {}
            }
        }
        Ok(false)
    }

    /// alignment = "(" (type-name | conditional) ")"
    fn alignment(p: &mut Parser, extras: &mut Extras) -> Result<()> {
        let align = match type_in_parentheses(p)? {
            Some(ty) => p.ast.types.align(ty),
            None => p.parenthesized(integer)? as u64,
        };
        extras.align = extras.align.max(align);
        let message = "an alignment must be a power of two, up to 2^28";
        p.check(align.count_ones() <= 1 && align <= 1 << 28, p.tokens[p.at - 2], message)
    }

    /// attribute = word ("(" anything ")")?
    fn attribute_list(p: &mut Parser, extras: &mut Extras) -> Result<()> {
        while !p.is(RPAREN) {
            let token = p.take();
            match p.names.text(token.name).trim_matches('_') {
                "," => {}
                "weak" => extras.is_weak = true,
                "noreturn" => extras.is_noreturn = true,
                "const" => extras.is_const = true,
                "noinline" | "noipa" => extras.is_noinline = true,
                "always_inline" => extras.is_always_inline = true,
                "gnu_inline" => extras.is_gnu_inline = true,
                "used" => extras.is_used = true,
                "optimize" => p.parenthesized(level)?,
                "visibility" => extras.visibility = Some(p.parenthesized(visibility)?),
                "packed" => extras.is_packed = true,
                "mode" => extras.mode = Some(p.parenthesized(mode)?),
                "aligned" if p.is(LPAREN) => alignment(p, extras)?,
                "aligned" => extras.align = extras.align.max(16),
                word if is_harmless(word) => skip_arguments(p),
                _ => return p.about(token, "the attribute {} is not supported"),
            }
        }
        Ok(())
    }

    fn is_harmless(word: &str) -> bool {
        HARMLESS.iter().flat_map(|group| group.split(' ')).any(|it| it == word)
    }

    fn visibility(p: &mut Parser) -> Result<Visibility> {
        let token = p.take();
        match Visibility::named(p.names.text(token.name).trim_matches('"')) {
            Some(visibility) => Ok(visibility),
            None => p.about(token, "{} is not a visibility"),
        }
    }

    /// A level changes only how fast a function is. An option such as "trapv" changes more.
    fn level(p: &mut Parser) -> Result<()> {
        let token = p.take();
        let text = p.names.text(token.name);
        let level = text.trim_matches('"').trim_start_matches(['-', 'O']);
        let is_level = matches!(level, "" | "0" | "1" | "2" | "3" | "s" | "g" | "z" | "fast");
        p.check(is_level, token, "the attribute 'optimize' is supported only with a level")
    }

    /// gcc's names for the sizes of integers: quarter, half, single and double.
    fn mode(p: &mut Parser) -> Result<Width> {
        let token = p.take();
        match p.names.text(token.name).trim_matches('_') {
            "QI" | "byte" => Ok(Width::I8),
            "HI" => Ok(Width::I16),
            "SI" => Ok(Width::I32),
            "DI" | "word" | "pointer" => Ok(Width::I64),
            _ => p.about(token, "the mode {} is not supported"),
        }
    }

    /// The declared type, with the mode and the alignment that were asked for.
    pub fn as_attributes_ask(p: &mut Parser, it: Declared) -> Result<Type> {
        p.ast.check_atomic(it.ty, it.name.pos)?;
        crate::thread_locals::check_storage(p, it)?;
        let Extras { align, mode, .. } = it.extras;
        if align == 0 && mode.is_none() {
            return Ok(it.ty);
        }
        let ty = in_mode(p, it.ty, it.extras, it.name.pos)?;
        // Only a typedef can lower an alignment.
        let least = if it.storage == TYPEDEF { 0 } else { p.ast.types.align(ty) };
        Ok(if align > least { ty.aligned(align) } else { ty })
    }

    /// `ty` in the width that a `mode` asks for, if there was one.
    pub fn in_mode(p: &mut Parser, ty: Type, extras: Extras, pos: Pos) -> Result<Type> {
        let Some(width) = extras.mode else { return Ok(ty) };
        p.ast.allow(ty.is_integer(), pos, "a mode is not supported for {}", &[ty])?;
        let sized = if width == Width::I8 { Type::SIGNED_CHAR } else { INTEGERS[width as usize] };
        let sized = if ty.is_signed() { sized } else { sized.unsigned() };
        Ok(p.ast.types.qualify(sized, ty.qualifiers()))
    }

    fn skip_arguments(p: &mut Parser) {
        let mut depth = i32::from(p.eat(LPAREN));
        while depth > 0 && !p.is_at_end() {
            depth += i32::from(p.is(LPAREN)) - i32::from(p.is(RPAREN));
            p.take();
        }
    }
}

/// The types that have tags.
pub mod tagged {
    use crate::ast::NodeId;
    use crate::attributes::{Extras, attributes, in_mode};
    use crate::builtin::static_assertion;
    use crate::fault::Fault;
    use crate::names::{
        ARROW, ASSIGN, COLON, COMMA, DOT, EMPTY, ENUM, LBRACE, Name, RBRACE, SEMICOLON,
        STATIC_ASSERT, STRUCT, UNION,
    };
    use crate::parse::decl::bind;
    use crate::parse::declarator::{Declared, declarator, nameless, specifiers};
    use crate::parse::expr::{conditional, integer};
    use crate::parse::{Meaning, Parser, Tag};
    use crate::source::{Result, clash, ensure, fail};
    use crate::tokenize::Token;
    use crate::types::{Bits, Length, Member, Record, Shape, Type, Types};
    use crate::variable_arrays::no_lengths;

    /// A member that has not been given its place yet.
    #[derive(Clone, Copy)]
    struct Field {
        declared: Declared,
        /// For a bit-field.
        width: Option<u64>,
    }

    /// Reads a keyword and the tag, if any, and finds the type that it already has.
    fn tag(p: &mut Parser, extras: &mut Extras) -> Result<(Token, Option<Type>)> {
        let keyword = p.take().name;
        attributes(p, extras)?;
        if p.is(LBRACE) {
            return Ok((nameless(p.peek()), None));
        }
        let name = p.identifier()?;
        let here = p.tags.get_here(name.name);
        // `struct s;` and `struct s {` declare a new type, whatever outer scopes have.
        let declares = p.is(LBRACE) || p.is(SEMICOLON);
        let tag = if declares { here.map(|(tag, _)| tag) } else { p.tags.get(name.name) };
        if let Some(other) = tag
            && other.keyword != keyword
        {
            return p.about(name, &format!("{{}} was declared with {}", p.quote(other.keyword)));
        }
        if let Some((other, earlier)) = here
            && other.has_body
            && p.is(LBRACE)
        {
            return clash(name.pos, earlier, Fault::Redefined(p.quote(name.name)));
        }
        Ok((name, tag.map(|tag| tag.ty)))
    }

    /// record = ("struct" | "union") name? ("{" member-declaration* "}")?
    pub fn record(p: &mut Parser) -> Result<Type> {
        let _rule = crate::journal::rule("record");
        let keyword = p.peek().name;
        let mut extras = Extras::default();
        let (name, known) = tag(p, &mut extras)?;
        let has_body = p.is(LBRACE);
        let ty = known.unwrap_or_else(|| new_record(p, keyword, name.name));
        // The tag is known inside the braces, so that a list's node can point at its own kind.
        if known.is_none() || has_body {
            p.tags.bind(name.name, Tag { keyword, ty, has_body }, name.pos);
        }
        if has_body {
            let lengths = p.now.lengths.len();
            let mut fields = Vec::new();
            p.braced(|p| members(p, &mut fields))?;
            no_lengths(p, lengths, "the length of a member must be a constant")?;
            let pack = p.tokens[p.at - 1].pragmas.pack().into();
            attributes(p, &mut extras)?;
            lay_out(p, ty, &fields, Packing { extras, pack })?;
            crate::journal::note(crate::journal::Event::Record(name, ty));
        }
        Ok(ty)
    }

    fn new_record(p: &mut Parser, keyword: Name, tag: Name) -> Type {
        let word = if tag == EMPTY { "(anonymous)".into() } else { p.names.text(tag) };
        let spelling = format!("{} {word}", p.names.text(keyword));
        p.ast.types.new_record(spelling, tag, keyword == UNION)
    }

    /// member-declaration = specifiers (field ("," field)*)? ";" | static-assertion | ";"
    fn members(p: &mut Parser, fields: &mut Vec<Field>) -> Result<()> {
        p.skip_extension();
        let first = p.peek().name;
        match first {
            SEMICOLON => return p.expect(SEMICOLON),
            STATIC_ASSERT => return static_assertion(p),
            _ => {}
        }
        let all = specifiers(p)?;
        p.check(all.storage == EMPTY, all.name, "a member cannot have a storage class")?;
        if p.is(SEMICOLON) {
            let has_no_tag = p.ast.types.record(all.ty).is_some_and(|record| record.tag == EMPTY);
            if first.is_keyword() && has_no_tag {
                fields.push(Field { declared: all, width: None });
            } else if !matches!(first, STRUCT | UNION | ENUM) {
                p.ast.warn("", all.name.pos, "this declares no member; give it a name");
            }
        }
        fields.extend(p.list(SEMICOLON, |p: &mut Parser| field(p, all))?);
        Ok(())
    }

    /// field = declarator (":" conditional)?
    fn field(p: &mut Parser, all: Declared) -> Result<Field> {
        let mut declared = declarator(p, all, true)?;
        let width = if p.eat(COLON) { Some(integer(p)? as u64) } else { None };
        attributes(p, &mut declared.extras)?;
        match width {
            Some(width) => check_bit_field(declared, width)?,
            None if declared.name.name == EMPTY => return fail(declared.name.pos, Fault::NoName),
            None => {}
        }
        Ok(Field { declared, width })
    }

    fn check_bit_field(declared: Declared, width: u64) -> Result<()> {
        let Declared { name, ty, extras, .. } = declared;
        ensure(extras.mode.is_none(), name.pos, "a mode is not supported for a bit-field")?;
        ensure(ty.is_integer(), name.pos, "a bit-field must have an integer type")?;
        ensure(!ty.has(Type::ATOMIC), name.pos, "a bit-field cannot be '_Atomic'")?;
        ensure(
            width > 0 || name.name == EMPTY,
            name.pos,
            "a bit-field of width 0 cannot have a name",
        )?;
        let most = if ty.plain() == Type::BOOL { 1 } else { ty.width().bits().into() };
        ensure(width <= most, name.pos, "this width does not fit the bit-field's type")
    }

    /// What the record's own attributes say, and the `#pragma pack` in force, or 0.
    #[derive(Clone, Copy)]
    struct Packing {
        extras: Extras,
        pack: u64,
    }

    /// Each member goes at the next multiple of its alignment, and the whole is padded to a
    /// multiple of the largest, so that an array of it keeps them aligned. Counted in bits.
    fn lay_out(p: &mut Parser, ty: Type, fields: &[Field], packing: Packing) -> Result<()> {
        let Shape::Record(index) = *p.ast.types.shape(ty) else { return Ok(()) };
        let Record { tag, is_union, .. } = p.ast.types.records[index];
        let spelling = p.ast.types.spell(ty);
        let align = packing.extras.align.max(1);
        let mut record = Record { spelling, tag, is_union, align, ..Record::default() };
        let mut end = 0;
        for (at, &field) in fields.iter().enumerate() {
            let Declared { name, ty, .. } = field.declared;
            let may_be_flexible = at > 0 && at + 1 == fields.len() && !is_union;
            let size = size_in_bits(p, field, may_be_flexible)?;
            let (start, align) =
                place(&p.ast.types, field, packing, if is_union { 0 } else { end });
            end = end.max(start.saturating_add(size));
            p.check(end < 1 << 62, name, "this type is larger than any memory")?;
            add_weight(p, &mut record, field, end)?;
            let bits =
                field.width.map(|width| Bits { shift: (start % 8) as u8, width: width as u8 });
            let message = "a packed bit-field that spans nine bytes is not supported";
            p.check(bits.is_none_or(|bits| bits.bytes() <= 8), name, message)?;
            let member = Member { name: name.name, ty, offset: start / 8, bits };
            if name.name == EMPTY && bits.is_some() {
                record.unnamed.push(member);
                continue;
            }
            add_names(p, &mut record, &fields[..=at])?;
            record.align = record.align.max(align);
            record.qualifiers |= p.ast.types.all_qualifiers(ty);
            record.members.push(member);
        }
        record.size = Some(end.div_ceil(8).next_multiple_of(record.align));
        p.ast.types.records[index] = record;
        Ok(())
    }

    /// The last member of a struct may be an array with no length, which takes no room.
    fn size_in_bits(p: &Parser, field: Field, may_be_flexible: bool) -> Result<u64> {
        let Declared { name, ty, .. } = field.declared;
        if may_be_flexible && matches!(p.ast.types.shape(ty), Shape::Array(_, Length::Unknown)) {
            return Ok(0);
        }
        let message = "a member cannot be {}, whose size is not known";
        let bytes = p.ast.need(p.ast.types.size(ty), name.pos, message, ty)?;
        Ok(field.width.unwrap_or(bytes.saturating_mul(8)))
    }

    /// Only a record that fits in two registers is ever gone through member by member.
    fn add_weight(p: &Parser, record: &mut Record, field: Field, end: u64) -> Result<()> {
        let Declared { name, ty, .. } = field.declared;
        let inner = p.ast.types.record(p.ast.types.innermost(ty)).map_or(0, |inner| inner.weight);
        record.weight = if end <= 2 * 64 { record.weight + 1 + inner } else { 0 };
        p.check_weight(record.weight, name)
    }

    /// The bit, from `next` on, at which a field starts, and the alignment that it needs.
    fn place(types: &Types, field: Field, packing: Packing, next: u64) -> (u64, u64) {
        let Declared { ty, extras: own, .. } = field.declared;
        let Packing { extras: whole, pack } = packing;
        // For a bit-field, gcc lets `#pragma pack` overrule the attribute.
        let is_packed = (whole.is_packed || own.is_packed) && (pack == 0 || field.width.is_none());
        let align = own.align.max(if is_packed { 1 } else { types.align(ty) });
        let unit = 8 * if pack > 0 { align.min(pack) } else { align };
        let step = match field.width {
            Some(0) => 8 * types.align(ty),
            Some(_) if own.align > 0 => 8 * own.align,
            // A bit-field follows on directly, unless it would cross a unit of its type.
            Some(width) if is_packed || pack > 0 || next % unit + width <= unit => 1,
            _ => unit,
        };
        (next.next_multiple_of(step), unit / 8)
    }

    /// Makes the last of `fields` known by name. An anonymous record lends its members' names.
    fn add_names(p: &Parser, record: &mut Record, fields: &[Field]) -> Result<()> {
        let Declared { name: token, ty, .. } = fields[fields.len() - 1].declared;
        let mut names = match p.ast.types.record(ty) {
            Some(inner) if token.name == EMPTY => inner.by_name.keys().copied().collect(),
            _ => vec![token.name],
        };
        names.sort();
        for name in names {
            if record.by_name.insert(name, record.members.len()).is_some() {
                let first =
                    fields.iter().map(|field| field.declared.name).find(|it| it.name == name);
                let earlier = first.unwrap_or(token).pos;
                p.no_clash(
                    Some(earlier),
                    Token { name, ..token },
                    "there is already a member named {}",
                )?;
            }
        }
        Ok(())
    }

    /// enum = "enum" name? ("{" enumerator ("," enumerator)* ","? "}")?
    ///
    /// The type is just an integer type: as in gcc, unsigned unless a constant is negative.
    pub fn enumeration(p: &mut Parser) -> Result<Type> {
        let mut extras = Extras::default();
        let (tag, known) = tag(p, &mut extras)?;
        let has_body = p.is(LBRACE);
        let mut ty = known.unwrap_or(Type::INT.unsigned());
        let mut constants = Vec::new();
        if has_body {
            p.braced(|p| enumerator(p, &mut constants))?;
            p.check(!constants.is_empty(), tag, "an enum needs at least one constant")?;
            attributes(p, &mut extras)?;
            ty = in_mode(p, holding(&constants, extras.is_packed), extras, tag.pos)?;
        }
        let message = "{} must be defined before its first use, since it is not 'unsigned int'";
        p.check(known.is_none_or(|assumed| assumed == ty), tag, message)?;
        // A constant that is no `int` ends up with the type of the whole.
        for (name, value) in constants {
            if i32::try_from(value).is_err() {
                p.scopes.bind(name.name, Meaning::Constant(value as i64, ty), name.pos);
            }
        }
        if known.is_none() || has_body {
            p.tags.bind(tag.name, Tag { keyword: ENUM, ty, has_body }, tag.pos);
        }
        Ok(ty)
    }

    /// enumerator = name ("=" conditional)?
    fn enumerator(p: &mut Parser, all: &mut Vec<(Token, i128)>) -> Result<()> {
        let name = p.identifier()?;
        let mut value = all.last().map_or(0, |&(_, previous)| previous + 1);
        attributes(p, &mut Extras::default())?;
        if p.eat(ASSIGN) {
            let node = conditional(p)?;
            value = p.ast.ty(node).exact(p.ast.integer_constant(node)?);
        }
        let is_int = i32::try_from(value).is_ok();
        let ty = if is_int { Type::INT } else { holding(&[(name, value)], false) };
        bind(p, name, Meaning::Constant(value as i64, ty))?;
        all.push((name, value));
        if p.is(RBRACE) { Ok(()) } else { p.expect(COMMA) }
    }

    /// The type of an enum with these constants.
    fn holding(constants: &[(Token, i128)], is_packed: bool) -> Type {
        let is_signed = constants.iter().any(|&(_, value)| value < 0);
        let types = [Type::SIGNED_CHAR, Type::SHORT, Type::INT, Type::LONG];
        let [byte, short, int, long] = types.map(|ty| if is_signed { ty } else { ty.unsigned() });
        let choices = if is_packed { &[byte, short, int][..] } else { &[int] };
        let holds = |ty: &Type| {
            constants.iter().all(|&(_, value)| ty.exact(ty.wrap(value as i64)) == value)
        };
        choices.iter().copied().find(holds).unwrap_or(long)
    }

    /// `node.name` or `node->name`, once the `operator` has been taken.
    pub fn member(p: &mut Parser, node: NodeId, operator: Token) -> Result<NodeId> {
        let types = &p.ast.types;
        let ty = p.ast.ty(node);
        let is_record = types.record(ty).is_some();
        let points_to_record =
            types.pointee(ty).or(types.element(ty)).is_some_and(|to| types.record(to).is_some());
        let wrong = |message: &str| p.ast.wrong(operator.pos, message, &[ty]);
        let whole = match operator.name {
            DOT if is_record => node,
            ARROW if points_to_record => p.ast.deref(node, operator.pos)?,
            _ if points_to_record => return wrong("{} is a pointer; write '->' instead of '.'"),
            _ if is_record => return wrong("{} is not a pointer; write '.' instead of '->'"),
            _ => return wrong("{} has no members"),
        };
        let name = p.identifier()?;
        match p.ast.member(whole, name.name, name.pos) {
            Some(member) => Ok(member),
            None => no_member(p, p.ast.ty(whole), name),
        }
    }

    pub fn no_member<T>(p: &Parser, ty: Type, name: Token) -> Result<T> {
        let members = p.ast.types.record(ty).into_iter().flat_map(|it| it.by_name.keys());
        let member = p.unknown(name, members.copied());
        let whole = p.ast.quote(ty);
        if p.ast.types.size(ty).is_none() {
            return p
                .about(name, &format!("{whole} has not been defined, so it has no member {{}}"));
        }
        fail(name.pos, Fault::NoMember { whole, member })
    }
}

/// `+=` and its kin, `++` and `--`: the operators that read an object and write it back.
pub mod updates {
    use crate::arith::BinOp;
    use crate::ast::{Ast, Kind, NodeId};
    use crate::gen_ir::{Lower, Spot};
    use crate::ir::{Op, Reg};
    use crate::names::{
        AMP_ASSIGN, CARET_ASSIGN, INCREMENT, MINUS_ASSIGN, Name, PERCENT_ASSIGN, PIPE_ASSIGN,
        PLUS_ASSIGN, SHL_ASSIGN, SHR_ASSIGN, SLASH_ASSIGN, STAR_ASSIGN,
    };
    use crate::parse::Parser;
    use crate::source::{Pos, Result};
    use crate::tokenize::Token;
    use crate::types::Type;

    pub fn assigning_operator(name: Name) -> Option<BinOp> {
        Some(match name {
            PLUS_ASSIGN => BinOp::Add,
            MINUS_ASSIGN => BinOp::Sub,
            STAR_ASSIGN => BinOp::Mul,
            SLASH_ASSIGN => BinOp::Div,
            PERCENT_ASSIGN => BinOp::Rem,
            SHL_ASSIGN => BinOp::Shl,
            SHR_ASSIGN => BinOp::Shr,
            AMP_ASSIGN => BinOp::And,
            PIPE_ASSIGN => BinOp::Or,
            CARET_ASSIGN => BinOp::Xor,
            _ => return None,
        })
    }

    pub fn increment(p: &mut Parser, target: NodeId, token: Token, post: bool) -> Result<NodeId> {
        p.ast.steps_by_elements(target)?;
        let op = if token.name == INCREMENT { BinOp::Add } else { BinOp::Sub };
        let one = p.ast.number(1, Type::INT, token.pos);
        p.ast.update(op, target, one, post, token.pos)
    }

    impl Ast {
        /// `target op= operand`. `yields_old` is for `x++` and `x--`.
        pub fn update(
            &mut self,
            op: BinOp,
            target: NodeId,
            mut operand: NodeId,
            yields_old: bool,
            pos: Pos,
        ) -> Result<NodeId> {
            let ty = self.assignable(target, pos)?;
            let mut steps = Vec::new();
            // An atomic update may have to be tried again, but its operand runs only once.
            if self[target].ty.has(Type::ATOMIC) {
                operand = self.rvalue(operand)?;
                self.truth(operand)?;
                operand = self.saved(operand, &mut steps);
            }
            let old = self.add(Kind::Old, ty, pos);
            let old = self.convert(old, self.promoted(target));
            let new = self.binary(op, old, operand, pos)?;
            let value = self.coerce(new, ty)?;
            let update = self.add(Kind::Update { target, value, yields_old }, ty, pos);
            Ok(self.after_steps(&steps, update))
        }
    }

    impl Lower<'_> {
        pub fn update(&mut self, target: NodeId, value: NodeId, yields_old: bool) -> Reg {
            let ty = self.ast[target].ty;
            if ty.has(Type::ATOMIC) {
                return self.update_atomically(target, value, yields_old);
            }
            let spot = self.spot(target);
            let old = match spot {
                _ if !yields_old => None,
                Spot::Reg(src) => Some(self.temp(ty, |dst| Op::Mov { dst, src })),
                _ => Some(self.read(spot, ty)),
            };
            let outer = self.now.old.replace((old.map_or(spot, Spot::Reg), ty));
            let new = self.value(value);
            self.now.old = outer;
            let stored = self.write(spot, ty, new);
            old.unwrap_or(stored)
        }

        pub fn is_old(&self, node: NodeId) -> bool {
            match self.ast[node].kind {
                Kind::Cast(inner) => self.is_old(inner),
                kind => matches!(kind, Kind::Old),
            }
        }
    }
}

/// Pointers and memory: `&`, `*` and `[]`, from their types to their loads and stores.
pub mod memory {
    use crate::abi::{RCX, RDX, Register};
    use crate::arith::Width::{I8, I64};
    use crate::arith::{BinOp, Width};
    use crate::ast::{Ast, GlobalId, Kind, Node, NodeId};
    use crate::casts::MAX_OBJECT_SIZE;
    use crate::check::Pair;
    use crate::floats::by_precision;
    use crate::gen_ir::{Lower, Spot};
    use crate::gen_x86::{AX, CX, X86};
    use crate::globals::Global;
    use crate::ir::{Inst, Op, Operand, Reg};
    use crate::machine::Loc;
    use crate::machine::Mnemonic::{Lea, Mov, Movsd, Movss};
    use crate::names::{Name, RBRACKET};
    use crate::parse::Parser;
    use crate::parse::expr::expr;
    use crate::primitives::Primitive;
    use crate::real::Real;
    use crate::source::{Pos, Result};
    use crate::types::{Member, Type};

    /// What an address is counted from.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Base {
        Reg(Reg),
        /// One of `Function::slots`.
        Slot(u32),
        Global(GlobalId),
        /// The word in which the loader leaves the address of a global from another file.
        Got(GlobalId),
    }

    /// `base + index * scale + offset`, which x86 works out for free. The scale is a width's bytes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Address {
        pub base: Base,
        pub index: Option<(Reg, Width)>,
        pub offset: i32,
    }

    impl Address {
        pub fn of(base: Base) -> Address {
            Address { base, index: None, offset: 0 }
        }

        /// This address moved by `bytes`, if an instruction could still reach it.
        pub fn plus(self, bytes: i64) -> Option<Address> {
            let offset = bytes.checked_add(self.offset.into())?;
            let is_near = offset.unsigned_abs() < MAX_OBJECT_SIZE;
            is_near.then_some(Address { offset: offset as i32, ..self })
        }
    }

    /// `a[i]` is `*(a + i)`.
    pub fn subscript(p: &mut Parser, array: NodeId, pos: Pos) -> Result<NodeId> {
        let index = p.nested(expr)?;
        p.expect(RBRACKET)?;
        let sum = p.ast.binary(BinOp::Add, array, index, pos)?;
        p.ast.steps_by_elements(sum)?;
        p.ast.deref(sum, pos)
    }

    impl Ast {
        pub fn deref(&mut self, node: NodeId, pos: Pos) -> Result<NodeId> {
            let pointer = self.rvalue(node)?;
            let ty = self[pointer].ty;
            let Some(to) = self.types.pointee(ty) else {
                return self.wrong(self[pointer].pos, "a pointer is needed here, not {}", &[ty]);
            };
            Ok(self.add(Kind::Deref(pointer), to, pos))
        }

        /// `node.name`, through any anonymous members on the way, if there is such a member.
        pub fn member(&mut self, node: NodeId, name: Name, pos: Pos) -> Option<NodeId> {
            let record = self.types.record(self[node].ty)?;
            let member = record.members[*record.by_name.get(&name)?];
            let ty = self.types.qualify(member.ty, self[node].ty.qualifiers());
            let part = self.part(node, Member { ty, ..member }, pos);
            if member.name == name { Some(part) } else { self.member(part, name, pos) }
        }

        /// The type of `node`, which must not be a bit-field.
        pub fn whole_bytes(&self, node: NodeId) -> Result<Type> {
            let is_whole = !matches!(self[node].kind, Kind::BitField(..));
            self.require(is_whole, node, "a bit-field has no address or size of its own")?;
            Ok(self[node].ty)
        }

        /// What a scalar within a const global starts as. gcc lets other globals use that.
        pub fn first_value(&mut self, node: NodeId) -> Option<NodeId> {
            let pos = self[node].pos;
            let ty = self.ty(node);
            let (base, offset) = self.constant_address(node)?;
            let global = &self[base?];
            let offset = usize::try_from(offset).ok()?;
            let size = self.types.size(ty)?;
            let is_known =
                !global.is_weak && !global.data.bytes.is_empty() && self.is_read_only(global);
            if !is_known || offset as u64 + size > self.types.size(global.ty)? {
                return None;
            }
            let bytes = global.data.bytes.iter().skip(offset).take(size as usize);
            let bits = bytes.rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
            if let Some(&target) = global.data.pointers.get(&offset) {
                let target = self.global(target, pos);
                let part = self.add(Kind::Member(target, bits as u64), Type::CHAR, pos);
                Some(self.add(Kind::Address(part), ty, pos))
            } else if ty.is_float() {
                Some(self.real(Real::unpack(bits, ty.width()), ty, pos))
            } else {
                Some(self.number(bits as i64, ty, pos))
            }
        }

        pub fn is_read_only(&self, global: &Global) -> bool {
            global.is_literal || self.types.innermost(global.ty).qualifiers() == Type::CONST
        }

        pub fn part(&mut self, whole: NodeId, part: Member, pos: Pos) -> NodeId {
            let bytes = self.add(Kind::Member(whole, part.offset), part.ty, pos);
            match part.bits {
                Some(bits) => self.add(Kind::BitField(bytes, bits), part.ty, pos),
                None => bytes,
            }
        }
    }

    /// Pointers as operands.
    impl Ast {
        /// A binary operator whose operands are not both numbers that it takes.
        pub fn pointer_operation(
            &mut self,
            op: BinOp,
            [lhs, rhs]: Pair,
            pos: Pos,
        ) -> Result<NodeId> {
            use BinOp::*;
            let ty = match (op, self.types.pointee(self.ty(lhs)), self.types.pointee(self.ty(rhs)))
            {
                (Add | Sub, Some(to), _) => return self.pointer_sum(op, [lhs, rhs], to, pos),
                (Add, _, Some(to)) => return self.pointer_sum(op, [rhs, lhs], to, pos),
                (Compare(_), ..) if let Some(ty) = self.common_pointer(lhs, rhs) => ty,
                (Compare(_), ..) => self.odd_comparison(lhs, rhs, pos)?,
                _ => return self.mismatch(lhs, rhs, pos),
            };
            self.operate_in(ty, op, [lhs, rhs], pos)
        }

        /// C forbids comparing a pointer with an integer, or with a pointer to something else.
        /// gcc only warns, and compares them as addresses.
        fn odd_comparison(&mut self, lhs: NodeId, rhs: NodeId, pos: Pos) -> Result<Type> {
            let a = self.ty(lhs);
            let b = self.ty(rhs);
            let name = match (self.types.pointee(a), self.types.pointee(b)) {
                (Some(_), Some(_)) => "compare-distinct-pointer-types",
                (Some(_), None) if b.is_integer() => "",
                (None, Some(_)) if a.is_integer() => "",
                _ => return self.mismatch(lhs, rhs, pos),
            };
            self.warn(name, pos, format!("this compares {} with {}", self.quote(a), self.quote(b)));
            Ok(Type::SIZE)
        }

        /// `void *` may be added to, as in gcc, but has no next element.
        pub fn steps_by_elements(&self, pointer: NodeId) -> Result<()> {
            let to = self.types.pointee(self.ty(pointer)).map(Type::plain);
            let message = "{} has no elements; cast it to 'char *' to count in bytes";
            self.require(to != Some(Type::VOID), pointer, message)
        }

        /// Pointer arithmetic counts in elements of type `to`; the machine counts in bytes.
        fn pointer_sum(
            &mut self,
            op: BinOp,
            [lhs, rhs]: Pair,
            to: Type,
            pos: Pos,
        ) -> Result<NodeId> {
            let to = self.types.unqualified(to);
            let size = self.size_of(if to == Type::VOID { Type::CHAR } else { to }, pos)?;
            if self.ty(rhs).is_integer() {
                let count = self.convert(rhs, Type::LONG);
                let bytes = self.scale(BinOp::Mul, count, size);
                return Ok(self.add(Kind::Binary(op, lhs, bytes), self.ty(lhs), pos));
            }
            let other = self.types.pointee(self.ty(rhs)).map(|to| self.types.unqualified(to));
            if op != BinOp::Sub || !other.is_some_and(|other| self.types.compatible(other, to)) {
                return self.mismatch(lhs, rhs, pos);
            }
            let bytes = self.add(Kind::Binary(op, lhs, rhs), Type::LONG, pos);
            Ok(self.scale(BinOp::Div, bytes, size))
        }

        fn scale(&mut self, op: BinOp, value: NodeId, size: NodeId) -> NodeId {
            let Node { kind, ty, pos } = self[value];
            let kind = match (op, kind, self[size].kind) {
                (.., Kind::Number(1)) => return value,
                (BinOp::Mul, Kind::Number(a), Kind::Number(b)) => Kind::Number(a.wrapping_mul(b)),
                // A difference is a whole number of elements, so a shift loses nothing.
                (BinOp::Div, _, Kind::Number(size @ 2..)) if size.count_ones() == 1 => {
                    Kind::Binary(BinOp::Shr, value, self.number(size.ilog2().into(), ty, pos))
                }
                _ => Kind::Binary(op, value, size),
            };
            self.add(kind, ty, pos)
        }

        /// Whether pointers to these may be assigned without a cast. Like gcc, this lets qualifiers
        /// and signedness differ.
        pub fn may_mix(&mut self, a: Type, b: Type) -> bool {
            let [a, b] = [a, b].map(|ty| self.types.unqualified(ty).unsigned());
            a == Type::VOID || b == Type::VOID || self.types.compatible(a, b)
        }

        /// Whether `node` is one of the ways to write a null pointer: `0` or `(void *)0`.
        pub fn is_null(&self, node: NodeId) -> bool {
            let is_generic = self.types.pointee(self.ty(node)) == Some(Type::VOID);
            (is_generic || self.ty(node).is_integer()) && self.known(node) == Some(0)
        }

        /// The pointer type in which two operands meet, if there is one.
        pub fn common_pointer(&mut self, lhs: NodeId, rhs: NodeId) -> Option<Type> {
            let (a, b) = match (self.types.pointee(self.ty(lhs)), self.types.pointee(self.ty(rhs)))
            {
                (Some(_), _) if self.is_null(rhs) => return Some(self.ty(lhs)),
                (_, Some(_)) if self.is_null(lhs) => return Some(self.ty(rhs)),
                (Some(a), Some(b)) if self.may_mix(a, b) => (a, b),
                _ => return None,
            };
            let qualifiers =
                self.types.innermost(a).qualifiers() | self.types.innermost(b).qualifiers();
            let to = if b.plain() == Type::VOID { b } else { self.types.composite(a, b) };
            let to = self.types.qualify(to, qualifiers);
            Some(self.types.pointer_to(to))
        }
    }

    /// Where `reg` points, and `offset` bytes on.
    pub fn at(reg: Reg, offset: i32) -> Address {
        Address { offset, ..Address::of(Base::Reg(reg)) }
    }

    pub fn past(addr: Address, bytes: i32) -> Address {
        Address { offset: addr.offset + bytes, ..addr }
    }

    impl Lower<'_> {
        /// Where the object that `node` names is.
        pub fn address(&mut self, node: NodeId) -> Address {
            match self.ast[node].kind {
                Kind::Local(local) => match self.now.spots[local.index()] {
                    Spot::Reg(elements) => at(elements, 0),
                    Spot::Memory(addr) | Spot::Bits(addr, _) => addr,
                },
                Kind::Global(id) if let Some(finder) = self.ast[id].finder => self.own_copy(finder),
                Kind::Global(id) if self.ast.is_near(id) => Address::of(Base::Global(id)),
                Kind::Global(id) => at(self.load(Address::of(Base::Got(id)), Type::SIZE), 0),
                Kind::Deref(pointer) => self.pointer(pointer),
                Kind::Member(whole, offset) => {
                    let whole = self.address(whole);
                    self.beyond(whole, offset as i64)
                }
                // A struct that is the value of an expression. A call's has its own room.
                Kind::Call(..) => at(self.value(node), 0),
                _ => {
                    let value = self.value(node);
                    at(self.kept_safe(value, self.ast.ty(node)), 0)
                }
            }
        }

        /// The value of a pointer, left as an address, which may spare computing it.
        pub fn pointer(&mut self, node: NodeId) -> Address {
            let ast = self.ast;
            match ast[node].kind {
                Kind::Address(object) => self.address(object),
                Kind::Cast(inner) if ast.types.pointee(ast.ty(inner)).is_some() => {
                    self.pointer(inner)
                }
                Kind::Binary(BinOp::Add, base, bytes)
                    if let Kind::Number(bytes) = ast[bytes].kind =>
                {
                    let base = self.pointer(base);
                    self.beyond(base, bytes)
                }
                _ => at(self.value(node), 0),
            }
        }

        /// An offset that is too large for an instruction goes in a register.
        fn beyond(&mut self, addr: Address, bytes: i64) -> Address {
            if let Some(near) = addr.plus(bytes) {
                return near;
            }
            let index = self.constant(bytes, Type::LONG);
            let base = self.lea(addr);
            Address { index: Some((index, I8)), ..at(base, 0) }
        }

        pub fn lea(&mut self, addr: Address) -> Reg {
            match addr {
                Address { base: Base::Reg(reg), index: None, offset: 0 } => reg,
                _ => self.temp(Type::SIZE, |dst| Op::Lea { dst, addr }),
            }
        }

        /// What fits no register is represented by its address.
        pub fn load(&mut self, addr: Address, ty: Type) -> Reg {
            if !self.ast.types.is_scalar(ty) {
                return self.lea(addr);
            }
            let signed = ty.is_signed();
            let volatile = ty.has(Type::WATCHED);
            let value = self.temp(ty, |dst| Op::Load { dst, addr, signed, volatile });
            if ty.has(Type::ATOMIC) {
                self.primitive(Primitive::Barrier, &[]);
            }
            value
        }

        pub fn store(&mut self, addr: Address, ty: Type, src: Reg) -> Reg {
            if !self.ast.types.is_scalar(ty) {
                self.copy(addr, Some(src), ty);
                return self.lea(addr);
            }
            self.put(addr, ty.width(), Operand::Reg(src), ty);
            if ty.has(Type::ATOMIC) {
                self.primitive(Primitive::Fence, &[]);
            }
            src
        }

        /// Stores part of an object of type `whole`.
        pub fn put(&mut self, addr: Address, width: Width, src: Operand, whole: Type) {
            let volatile = self.ast.types.has_volatile(whole);
            self.emit(width, Op::Store { addr, src, volatile });
        }

        /// A load widens what it reads.
        pub fn was_just_loaded(&self, reg: Reg, ty: Type) -> bool {
            let Some(last) = self.f.insts.last() else { return false };
            let Op::Load { dst, signed, .. } = last.op else { return false };
            dst == reg && last.width == ty.width() && signed == ty.is_signed()
        }
    }

    impl X86<'_> {
        /// Lowers an instruction that has to do with memory.
        pub fn access(&mut self, inst: &Inst) {
            match inst.op {
                Op::Lea { dst, addr } => {
                    let dst = self.home(dst);
                    let addr = self.address(addr);
                    self.ins(Lea, I64, [dst.reg_or(AX), addr]);
                    self.mov(dst, dst.reg_or(AX));
                }
                Op::Load { dst, addr, signed, .. } => {
                    let addr = self.address(addr);
                    self.extend(self.home(dst), addr, inst.width, signed);
                }
                Op::Store { addr, src, .. } => {
                    let addr = self.address(addr);
                    self.store(inst.width, addr, self.operand(src));
                }
                Op::Copy { dst, src, size } => {
                    let dst = Loc::at(self.register(self.home(dst), RDX), 0);
                    self.copy(dst, src.map(|src| self.home(src)), size);
                }
                _ => unreachable!("no other instruction has an address"),
            }
        }

        /// An address as an operand. Its spilled parts are first loaded into rcx and rdx.
        pub fn address(&mut self, address: Address) -> Loc {
            let mut index = None;
            if let Some((reg, scale)) = address.index {
                index = Some((self.register(self.home(reg), RDX), scale));
            }
            let base = match address.base {
                Base::Reg(reg) => Loc::at(self.register(self.home(reg), RCX), 0),
                Base::Slot(slot) => self.frame.slots[slot as usize],
                // A global is found by its distance from rip, and that allows no index.
                Base::Global(id) if index.is_some() => {
                    self.ins(Lea, I64, [CX, Loc::Global { id, offset: 0 }]);
                    Loc::at(RCX, 0)
                }
                Base::Global(id) => Loc::Global { id, offset: 0 },
                Base::Got(id) => Loc::Got(id),
            };
            base.plus(address.offset).indexed(index)
        }

        /// As `in_reg`, for a register that is to be part of an address.
        pub fn register(&mut self, loc: Loc, scratch: Register) -> Register {
            if let Loc::Reg(register) = loc {
                return register;
            }
            self.mov(Loc::Reg(scratch), loc);
            scratch
        }

        /// Writes only the low `width` of `src` to memory.
        pub fn store(&mut self, width: Width, dst: Loc, src: Loc) {
            let src = match src {
                Loc::Imm(value) => Loc::Imm(width.extend(value, true)),
                _ => self.in_reg(src, AX),
            };
            let mnemonic = if src.is_xmm() { by_precision(width, Movss, Movsd) } else { Mov };
            self.ins(mnemonic, width, [dst, src]);
        }
    }
}

/// The rest of the typing rules: sizes, casts, `?:`, and conversions that are not between integers.
pub mod casts {
    use crate::arith::{BinOp, UnOp};
    use crate::ast::{Ast, Definition, Kind, LocalId, Node, NodeId};
    use crate::check::Pair;
    use crate::fault::Fault;
    use crate::names::{AMP, BANG, MINUS, PLUS, STAR, TILDE};
    use crate::parse::Parser;
    use crate::real::Real;
    use crate::source::{Pos, Result, ensure, fail};
    use crate::tokenize::Token;
    use crate::types::{Length, Shape, Type};
    use crate::updates::increment;

    /// Instructions reach no further than 2 GiB, and an offset within an object adds to that.
    pub const MAX_OBJECT_SIZE: u64 = 1 << 30;

    pub fn prefix(p: &mut Parser, operator: Token, operand: NodeId) -> Result<NodeId> {
        let pos = operator.pos;
        match operator.name {
            PLUS => p.ast.unary(None, operand, pos),
            MINUS => p.ast.unary(Some(UnOp::Neg), operand, pos),
            TILDE => p.ast.unary(Some(UnOp::Not), operand, pos),
            BANG => p.ast.not(operand),
            STAR => p.ast.deref(operand, pos),
            AMP => p.ast.address(operand, pos),
            _ => increment(p, operand, operator, false),
        }
    }

    /// Sizes, and their limits.
    impl Ast {
        pub fn known_size(&self, ty: Type, pos: Pos) -> Result<u64> {
            match self.types.size(ty) {
                Some(size) => Ok(size),
                None => fail(pos, Fault::SizeUnknown(self.describe(ty))),
            }
        }

        /// The size as an expression, since a variable-length array's is worked out as it runs.
        pub fn size_of(&mut self, ty: Type, pos: Pos) -> Result<NodeId> {
            let (element, count) = match *self.types.shape(ty) {
                Shape::Array(of, Length::Variable(local)) => (of, self.local(LocalId(local), pos)),
                Shape::Array(of, Length::Fixed(count)) if self.types.is_variable(of) => {
                    (of, self.number(count as i64, Type::SIZE, pos))
                }
                _ => return Ok(self.number(self.known_size(ty, pos)? as i64, Type::SIZE, pos)),
            };
            let size = self.size_of(element, pos)?;
            Ok(self.add(Kind::Binary(BinOp::Mul, count, size), Type::SIZE, pos))
        }

        /// Checks that there can be a variable of this type.
        pub fn require_object(&self, ty: Type, pos: Pos) -> Result<()> {
            let fits = self.known_size(ty, pos)? <= MAX_OBJECT_SIZE;
            self.allow(fits, pos, "{} is larger than the limit of 1 GiB", &[ty])
        }

        /// Checks that a call's result and its arguments have room on the stack.
        pub fn check_sizes(&self, result: Type, args: &[NodeId], pos: Pos) -> Result<()> {
            self.require_returnable(result, pos)?;
            self.fit_on_stack(args.iter().map(|&arg| self.ty(arg)), pos)
        }

        pub fn require_returnable(&self, ty: Type, pos: Pos) -> Result<()> {
            if ty == Type::VOID || self.types.is_scalar(ty) {
                Ok(())
            } else {
                self.require_object(ty, pos)
            }
        }

        pub fn require_passable(&self, ty: Type, pos: Pos) -> Result<()> {
            let message = "passing a value that is aligned to more than 16 bytes is not supported";
            ensure(self.types.align(ty) <= 16, pos, message)?;
            if self.types.is_scalar(ty) { Ok(()) } else { self.require_object(ty, pos) }
        }

        pub fn fit_on_stack(&self, types: impl Iterator<Item = Type>, pos: Pos) -> Result<()> {
            let sizes = types.map(|ty| self.types.size(ty).unwrap_or(0) + self.types.align(ty));
            let message = "this needs more than the limit of 1 GiB of stack";
            ensure(sizes.sum::<u64>() <= MAX_OBJECT_SIZE, pos, message)
        }

        /// A frame holds the locals, and the structs that are the values of expressions.
        pub fn frame_fits(&self, definition: &Definition, pos: Pos) -> Result<()> {
            let nodes = self.nodes[definition.first_node.index()..].iter();
            let values = nodes.filter_map(|node| match node.kind {
                Kind::Call(..) | Kind::VaArg(_) => Some(node.ty),
                Kind::Member(whole, _) if self.is_copied(whole) => Some(self.ty(whole)),
                _ => None,
            });
            let locals = definition.locals.iter().map(|local| local.ty);
            self.fit_on_stack(locals.chain(values), pos)
        }

        /// Whether the struct `node` has to be copied before a member of it is used.
        fn is_copied(&self, node: NodeId) -> bool {
            !matches!(self[node].kind, Kind::Member(..) | Kind::Call(..)) && !self.is_lvalue(node)
        }
    }

    /// Conversions.
    impl Ast {
        /// To or from a floating type. A constant is converted at once.
        pub fn convert_real(&mut self, node: NodeId, to: Type) -> NodeId {
            let pos = self[node].pos;
            if self.watches_floats() && self.may_round(node, to) {
                let operand = self.pinned(node);
                let result = self.add(Kind::Cast(operand), to, pos);
                return self.pinned(result);
            }
            self.converted_constant(node, to).unwrap_or_else(|| self.add(Kind::Cast(node), to, pos))
        }

        fn converted_constant(&mut self, node: NodeId, to: Type) -> Option<NodeId> {
            let Node { ty, pos, .. } = self[node];
            if to.is_float() {
                let real = match ty.is_float() {
                    true => self.known_real(node)?,
                    false => Real::from_integer(ty.exact(self.known(node)?)),
                };
                return Some(self.real(real, to, pos));
            }
            let real = self.known_real(node).filter(|_| to.is_integer())?;
            Some(self.number(real.to_integer(), to, pos))
        }

        /// A cast that is written out. Even if it changes nothing, it gives no lvalue or bit-field.
        pub fn cast(&mut self, node: NodeId, to: Type, pos: Pos) -> Result<NodeId> {
            let node = self.rvalue(node)?;
            let from = self.ty(node);
            let to = to.plain();
            let are_words = [from, to].iter().all(|&ty| self.types.is_scalar(ty) && !ty.is_float());
            let are_numbers = from.is_arithmetic() && to.is_arithmetic();
            let is_allowed = are_words || are_numbers || to == from || to == Type::VOID;
            self.allow(is_allowed, pos, "cannot cast {} to {}", &[from, to])?;
            if to.is_float() || to == Type::BOOL {
                self.require_whole(node)?;
            }
            let node = self.convert(node, to);
            let is_plain = !self.is_lvalue(node)
                && self.promoted(node) == to.promoted()
                && !self.is_oversized(node);
            Ok(if is_plain { node } else { self.add(Kind::Cast(node), to, pos) })
        }

        /// Whether `node` may become a `to` without a cast.
        pub fn check_conversion(&mut self, node: NodeId, to: Type) -> Result<()> {
            let from = self.ty(node);
            let may = match (self.types.pointee(from), self.types.pointee(to)) {
                _ if from == to => to != Type::VOID,
                (Some(from), Some(to)) => self.may_mix(from, to),
                (Some(_), None) => to == Type::BOOL,
                (None, Some(_)) => self.is_null(node),
                (None, None) => from.is_arithmetic() && to.is_arithmetic(),
            };
            if !may {
                let from = self.describe(self[node].ty);
                return fail(self[node].pos, Fault::CannotConvert { from, to: self.describe(to) });
            }
            self.warn_of_dropped_qualifier(from, to, self[node].pos);
            if to.is_float() || to == Type::BOOL {
                self.require_whole(node)?;
            }
            Ok(())
        }

        /// Through the new pointer, the program could write to what is read-only.
        fn warn_of_dropped_qualifier(&mut self, from: Type, to: Type, pos: Pos) {
            let Some(old) = self.types.pointee(from) else { return };
            let Some(new) = self.types.pointee(to) else { return };
            let kept = self.types.innermost(new).qualifiers() | Type::ATOMIC;
            let word = match self.types.innermost(old).qualifiers() & !kept {
                0 => return,
                Type::VOLATILE => "volatile",
                _ => "const",
            };
            let conversion = format!("{} to {}", self.quote(from), self.quote(to));
            self.warn(
                "discarded-qualifiers",
                pos,
                format!("converting {conversion} drops '{word}'"),
            );
        }
    }

    /// Operators.
    impl Ast {
        /// Floating constants are worked out here, each rounded just as the machine would.
        pub fn real_operation(
            &mut self,
            op: BinOp,
            [lhs, rhs]: Pair,
            ty: Type,
            pos: Pos,
        ) -> NodeId {
            if self.watches_floats() {
                let rhs = self.pinned(rhs);
                let result = self.add(Kind::Binary(op, lhs, rhs), ty, pos);
                return self.pinned(result);
            }
            match (op, self.known_real(lhs).zip(self.known_real(rhs))) {
                (BinOp::Compare(is), Some((a, b))) => self.number(a.compare(is, b).into(), ty, pos),
                (_, Some((a, b))) => self.real(a.eval(op, b), ty, pos),
                (_, None) => self.add(Kind::Binary(op, lhs, rhs), ty, pos),
            }
        }

        /// `-`, `~`, or with no operator, `+`.
        pub fn unary(&mut self, op: Option<UnOp>, node: NodeId, pos: Pos) -> Result<NodeId> {
            let node = self.rvalue(node)?;
            let ty = self.promoted(node);
            let fits = ty.is_integer() || ty.is_float() && op != Some(UnOp::Not);
            self.require(fits, node, "this operator does not take {}")?;
            let node = self.convert(node, ty);
            match (op, self.known_real(node)) {
                (None, _) => self.cast(node, ty, pos),
                (_, Some(value)) => Ok(self.real(value.negated(), ty, pos)),
                (Some(op), None) => {
                    let result = self.add(Kind::Unary(op, node), ty, pos);
                    let is_oversized = self.is_oversized(node);
                    Ok(if is_oversized { self.oversized_unary(op, node, result) } else { result })
                }
            }
        }

        pub fn assignable(&self, target: NodeId, pos: Pos) -> Result<Type> {
            let ty = self[target].ty;
            if !self.is_lvalue(target) {
                return fail(pos, "only a variable, an element or a member can be assigned to");
            }
            if self.types.element(ty).is_some() {
                return fail(pos, Fault::AssignsArray);
            }
            if self.types.size(ty).is_none() {
                return self.wrong(pos, "cannot assign to {}", &[ty]);
            }
            if self.types.has_const(ty) {
                return fail(pos, Fault::ReadOnly(format!("cannot assign to {}", self.quote(ty))));
            }
            Ok(ty.plain())
        }
    }
}

/// Constant expressions: the nodes whose value is known before the program runs.
pub mod constant {
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::ast::{Ast, GlobalId, Kind, NodeId};
    use crate::real::Real;
    use crate::source::{Error, Pos, Result};
    use crate::types::Type;

    /// A number, or a number of bytes past a global whose address only the linker knows.
    pub type Constant = (Option<GlobalId>, i64);

    impl Ast {
        /// The value of a constant that does not depend on an address.
        pub fn known(&self, node: NodeId) -> Option<i64> {
            let (None, value) = self.constant(node)? else { return None };
            Some(value)
        }

        /// Operations on floating constants are worked out as they are built, so each is one node.
        pub fn known_real(&self, node: NodeId) -> Option<Real> {
            let Kind::Real(low, high) = self[node].kind else { return None };
            Some(Real::unpack(u128::from(high) << 64 | u128::from(low), self.ty(node).width()))
        }

        /// Only a weak global can be at the null address.
        pub fn known_truth(&self, node: NodeId) -> Option<bool> {
            match self.constant(node)? {
                (None, value) => Some(value != 0),
                (Some(id), _) if self[id].is_weak => None,
                (Some(_), _) => Some(true),
            }
        }

        pub fn integer_constant(&self, node: NodeId) -> Result<i64> {
            let value = self.known(node).filter(|_| self.ty(node).is_integer());
            value.ok_or_else(|| Error::new(self[node].pos, crate::fault::Fault::NotConstant))
        }

        pub fn constant(&self, node: NodeId) -> Option<Constant> {
            let ty = self.ty(node);
            let truth = |node: NodeId| self.known_truth(node);
            let (base, value) = match self[node].kind {
                Kind::Number(value) => (None, value),
                Kind::Address(object) => self.constant_address(object)?,
                Kind::Cast(inner) if ty != Type::VOID && !ty.is_float() => self.constant(inner)?,
                Kind::Unary(op, operand) => (None, op.eval(self.known(operand)?)),
                _ if let Some((it, is)) = self.zero_test(node) => (None, (truth(it)? == is).into()),
                Kind::Binary(op, lhs, rhs) => self.combine(op, lhs, rhs)?,
                Kind::And(lhs, rhs) => (None, (truth(lhs)? && truth(rhs)?).into()),
                Kind::Or(lhs, rhs) => (None, (truth(lhs)? || truth(rhs)?).into()),
                Kind::If(cond, yes, no) => self.constant(if truth(cond)? { yes } else { no })?,
                _ => return None,
            };
            (base.is_none() || ty.width() == Width::I64).then_some((base, ty.wrap(value)))
        }

        /// For `x != 0` or `x == 0`: `x`, and the truth of it that makes the whole true.
        pub fn zero_test(&self, node: NodeId) -> Option<(NodeId, bool)> {
            let Kind::Binary(BinOp::Compare(cond), lhs, rhs) = self[node].kind else { return None };
            match (cond, self[rhs].kind) {
                (Cond::Ne, Kind::Number(0)) => Some((lhs, true)),
                (Cond::Eq, Kind::Number(0)) => Some((lhs, false)),
                _ => None,
            }
        }

        pub fn constant_address(&self, object: NodeId) -> Option<Constant> {
            let moved = |(base, at): Constant, by: u64| (base, at.wrapping_add_unsigned(by));
            match self[object].kind {
                Kind::Global(id) if self[id].finder.is_none() => Some((Some(id), 0)),
                Kind::Deref(pointer) => self.constant(pointer),
                Kind::Member(whole, offset) => Some(moved(self.constant_address(whole)?, offset)),
                _ => None,
            }
        }

        fn combine(&self, op: BinOp, lhs: NodeId, rhs: NodeId) -> Option<Constant> {
            let (base, left) = self.constant(lhs)?;
            let (other, right) = self.constant(rhs)?;
            let base = match (op, base, other) {
                (BinOp::Sub, a, b) if a == b => None,
                (BinOp::Add | BinOp::Sub, base, None) | (BinOp::Add, None, base) => base,
                (_, None, None) => None,
                _ => return None,
            };
            Some((base, op.eval(self.ty(lhs).width(), left, right)?))
        }
    }

    impl BinOp {
        /// The same C operator, for unsigned operands.
        pub fn unsigned(self) -> BinOp {
            use {BinOp::*, Cond::*};
            match self {
                Div => UDiv,
                Rem => URem,
                Shr => UShr,
                Compare(Lt) => Compare(ULt),
                Compare(Le) => Compare(ULe),
                Compare(Gt) => Compare(UGt),
                Compare(Ge) => Compare(UGe),
                other => other,
            }
        }
    }

    impl Cond {
        pub fn holds(self, order: std::cmp::Ordering) -> bool {
            match self {
                Cond::Eq => order.is_eq(),
                Cond::Ne => order.is_ne(),
                Cond::Lt | Cond::ULt => order.is_lt(),
                Cond::Le | Cond::ULe => order.is_le(),
                Cond::Gt | Cond::UGt => order.is_gt(),
                Cond::Ge | Cond::UGe => order.is_ge(),
            }
        }
    }

    impl UnOp {
        pub fn eval(self, value: i64) -> i64 {
            match self {
                UnOp::Neg => value.wrapping_neg(),
                UnOp::Not => !value,
                UnOp::Swap => value.swap_bytes(),
                UnOp::Log => (value as u64 | 1).ilog2().into(),
                UnOp::Bits => value,
                UnOp::Sqrt => value.max(0).isqrt(),
                UnOp::Convert { from, signed } => from.extend(value, signed),
            }
        }
    }

    impl BinOp {
        /// What the machine would compute, sign-extended; `None` where it would trap. Everything
        /// that works out integers ahead of time asks here.
        pub fn eval(self, width: Width, lhs: i64, rhs: i64) -> Option<i64> {
            use BinOp::*;
            let [a, b] = [lhs, rhs].map(|value| width.extend(value, true));
            let [ua, ub] = [lhs, rhs].map(|value| width.extend(value, false) as u64);
            let count = rhs as u32 % width.bits().max(32);
            let value = match self {
                Add => a.wrapping_add(b),
                Sub => a.wrapping_sub(b),
                Mul => a.wrapping_mul(b),
                MulHigh => ua.carrying_mul(ub, 0).1 as i64,
                Div | Rem if b == -1 && a == -1 << (width.bits() - 1) => return None,
                Div => a.checked_div(b)?,
                Rem => a.checked_rem(b)?,
                UDiv => ua.checked_div(ub)? as i64,
                URem => ua.checked_rem(ub)? as i64,
                And => a & b,
                Or => a | b,
                Xor => a ^ b,
                Shl => a << count,
                Shr => a >> count,
                UShr => (ua >> count) as i64,
                Rotate if width == Width::I64 => ua.rotate_left(count) as i64,
                Rotate => (ua as u32).rotate_left(count).into(),
                Compare(cond) if cond.is_unsigned() => cond.holds(ua.cmp(&ub)).into(),
                Compare(cond) => cond.holds(a.cmp(&b)).into(),
            };
            Some(width.extend(value, true))
        }
    }

    impl Ast {
        pub fn real(&mut self, value: Real, ty: Type, pos: Pos) -> NodeId {
            let bits = value.pack(ty.width());
            self.add(Kind::Real(bits as u64, (bits >> 64) as u16), ty, pos)
        }
    }
}

/// What the spelling of a constant is worth. The parser and `#if` both ask.
pub mod literal {
    use crate::fault::Fault;
    use crate::parse::primary::digits_value;
    use crate::real::Real;
    use crate::source::Result;
    use crate::tokenize::span;
    use crate::types::Type;

    pub fn count_digits(text: &[u8], radix: u32) -> usize {
        span(text, |byte| char::from(byte).is_digit(radix))
    }

    /// Whether a number is spelt as a floating-point one.
    pub fn is_real(text: &[u8]) -> bool {
        let marks = if matches!(text, [b'0', b'x' | b'X', ..]) { b".pP" } else { b".eE" };
        text.iter().any(|byte| marks.contains(byte))
    }

    /// A floating constant, and the type that its suffix asks for.
    pub fn real(text: &str) -> Option<(Real, Type)> {
        let text = text.to_ascii_lowercase();
        let ty = match text.chars().last()? {
            'f' => Type::FLOAT,
            'l' => Type::LONG_DOUBLE,
            _ => Type::DOUBLE,
        };
        let text = text.strip_suffix(['f', 'l']).unwrap_or(&text);
        let (radix, (number, exponent)) = match text.strip_prefix("0x") {
            Some(hex) => (16, hex.split_once('p')?),
            None => (10, text.split_once('e').unwrap_or((text, "0"))),
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.chars().chain(fraction.chars());
        let digits: Vec<u32> = digits.map(|digit| digit.to_digit(radix)).collect::<Option<_>>()?;
        if digits.is_empty() || digits.len() >= MOST_DIGITS {
            return None;
        }
        // Far enough out, every exponent gives zero or infinity.
        let limit = (4 * digits.len() + MOST_DIGITS) as i128;
        let power = exponent.parse::<i128>().ok()?.clamp(-limit, limit) as i32;
        let places = fraction.len() as i32;
        if radix == 16 {
            return Some((scaled(&digits, radix, power - 4 * places, 0), ty));
        }
        Some((scaled(&digits, radix, power - places, power - places), ty))
    }

    /// More than any `long double` has, in decimal or in binary.
    const MOST_DIGITS: usize = 20_000;

    /// `digits * 2^twos * 5^fives`, by schoolbook arithmetic on 32-bit limbs, the lowest first.
    fn scaled(digits: &[u32], radix: u32, twos: i32, fives: i32) -> Real {
        let mut limbs = Vec::new();
        for &digit in digits {
            multiply_and_add(&mut limbs, radix, digit);
        }
        for factor in factors_of_five(fives) {
            multiply_and_add(&mut limbs, factor, 0);
        }
        // Limbs for the fraction. Each division by five uses up less than three bits.
        let spare = 4 + (-3 * fives).max(0) / 32;
        limbs.splice(..0, vec![0; spare as usize]);
        let mut inexact = false;
        for divisor in factors_of_five(-fives) {
            inexact |= divide(&mut limbs, divisor.into()) != 0;
        }
        // The four highest limbs are kept.
        let dropped = limbs.iter().rposition(|&limb| limb != 0).unwrap_or(0).saturating_sub(3);
        inexact |= limbs[..dropped].iter().any(|&limb| limb != 0);
        let top = limbs[dropped..][..4].iter().rfold(0, |all, &limb| all << 32 | u128::from(limb));
        Real::new(false, top | u128::from(inexact), twos + 32 * (dropped as i32 - spare))
    }

    /// Numbers whose product is `5^count`. A limb holds up to thirteen fives.
    fn factors_of_five(count: i32) -> impl Iterator<Item = u32> {
        (1..=count).rev().step_by(13).map(|left| 5u32.pow(left.min(13) as u32))
    }

    fn multiply_and_add(limbs: &mut Vec<u32>, factor: u32, mut carry: u32) {
        for limb in limbs.iter_mut() {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        if carry > 0 {
            limbs.push(carry);
        }
    }

    /// Returns the remainder.
    fn divide(limbs: &mut [u32], divisor: u64) -> u64 {
        let mut rest = 0;
        for limb in limbs.iter_mut().rev() {
            let part = rest << 32 | u64::from(*limb);
            *limb = (part / divisor) as u32;
            rest = part % divisor;
        }
        rest
    }

    /// Cuts a quoted literal into its prefix (`L`, `u`, `U`, `u8` or none) and its contents.
    pub fn unquote(text: &[u8]) -> (&[u8], &[u8]) {
        let open = span(text, |byte| byte != b'"' && byte != b'\'');
        (&text[..open], &text[open + 1..text.len() - 1])
    }

    /// The type of each element of a literal with this prefix.
    pub fn unit(prefix: &[u8]) -> Type {
        match prefix {
            b"L" => Type::INT,
            b"U" => Type::INT.unsigned(),
            b"u" => Type::SHORT.unsigned(),
            _ => Type::CHAR,
        }
    }

    /// The value of a character constant, and its type.
    pub fn character(text: &[u8]) -> Result<(i64, Type), Fault> {
        let (prefix, contents) = unquote(text);
        let ty = unit(prefix);
        match units(contents, ty.width().bytes() as usize)?[..] {
            [] => Err("this character constant is empty".into()),
            [only] if ty == Type::CHAR => Ok((ty.wrap(only.into()), Type::INT)),
            [only] => Ok((ty.wrap(only.into()), ty)),
            // As in gcc, 'ab' is an `int` with a byte for each.
            ref all if all.len() <= 4 && prefix.is_empty() => {
                let value = all.iter().fold(0, |high, &byte| high << 8 | i64::from(byte));
                Ok((Type::INT.wrap(value), Type::INT))
            }
            _ => Err("this character constant is too long; a string takes double quotes".into()),
        }
    }

    /// The elements that a literal's contents stand for, each of `size` bytes.
    pub fn units(mut rest: &[u8], size: usize) -> Result<Vec<u32>, String> {
        let mut units = Vec::with_capacity(rest.len() + 1);
        while !rest.is_empty() {
            let (plain, after) = rest.split_at(span(rest, |byte| byte != b'\\'));
            match str::from_utf8(plain) {
                _ if size == 1 => units.extend(plain.iter().map(|&byte| u32::from(byte))),
                Ok(text) => {
                    for c in text.chars() {
                        encode(c, size, &mut units);
                    }
                }
                Err(_) => return Err("a wide literal must be saved as UTF-8".into()),
            }
            rest = if after.is_empty() { after } else { escape(&after[1..], size, &mut units)? };
        }
        Ok(units)
    }

    /// The letters that may follow a backslash, and what each stands for.
    const ESCAPES: &[u8] = b"abeEfnrtv\\'\"?";
    const ESCAPED: &[u8] = b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?";

    /// The first character in a literal that follows a backslash and makes no escape sequence.
    pub fn unknown_escape(text: &[u8]) -> Option<u8> {
        let mut bytes = text.iter();
        loop {
            bytes.find(|&&byte| byte == b'\\')?;
            let letter = bytes.next()?;
            if !ESCAPES.contains(letter) && !b"01234567xuU".contains(letter) {
                return Some(*letter);
            }
        }
    }

    /// Reads the escape sequence whose backslash stood before `text`, and returns what follows it.
    fn escape<'a>(text: &'a [u8], size: usize, units: &mut Vec<u32>) -> Result<&'a [u8], String> {
        if let Some(known) = ESCAPES.iter().position(|&letter| letter == text[0]) {
            units.push(ESCAPED[known].into());
            return Ok(&text[1..]);
        }
        let (rest, radix, most) = match text[0] {
            b'0'..=b'7' => (text, 8, 3),
            b'x' => (&text[1..], 16, text.len()),
            b'u' => (&text[1..], 16, 4),
            b'U' => (&text[1..], 16, 8),
            // As in gcc, an unknown escape stands for its character.
            _ => return Ok(text),
        };
        let (digits, rest) = rest.split_at(count_digits(rest, radix).min(most));
        let value =
            digits_value(digits, radix).ok().filter(|_| !digits.is_empty()).unwrap_or(u64::MAX);
        match (text[0], char::from_u32(value as u32)) {
            (b'u' | b'U', Some(c)) if digits.len() == most => encode(c, size, units),
            (b'x' | b'0'..=b'7', _) if value >> (8 * size) == 0 => units.push(value as u32),
            _ => return Err("this escape sequence is incomplete or out of range".into()),
        }
        Ok(rest)
    }

    fn encode(c: char, size: usize, units: &mut Vec<u32>) {
        match size {
            1 => units.extend(c.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            2 => units.extend(c.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
            _ => units.push(c.into()),
        }
    }
}

/// The leaves that take work to read: strings.
pub mod leaves {
    use crate::ast::NodeId;
    use crate::literal;
    use crate::parse::Parser;
    use crate::source::{Error, Pos, Result, ensure};
    use crate::tokenize::TokenKind::Str;
    use crate::types::Type;

    /// Literals side by side are one. It is a global array, named by nobody.
    pub fn string(p: &mut Parser) -> Result<NodeId> {
        let names = p.names;
        let start = p.peek().pos;
        let tokens = p.tokens[p.at..].iter().take_while(|token| token.kind == Str);
        let parts = tokens.map(|token| literal::unquote(names.bytes(token.name)));
        let prefix = parts.clone().map(|(prefix, _)| prefix).max().unwrap_or_default();
        let unit = literal::unit(prefix);
        let size = unit.width().bytes() as usize;
        let mut bytes = Vec::new();
        for (own_prefix, contents) in parts {
            let pos = p.take().pos;
            let fits = own_prefix.is_empty() || own_prefix == prefix;
            ensure(fits, pos, "literals with different prefixes cannot be joined")?;
            check_escapes(p, contents, pos);
            for value in literal::units(contents, size).map_err(|words| Error::new(pos, words))? {
                bytes.extend(&value.to_le_bytes()[..size]);
            }
        }
        Ok(literal(p, bytes, unit, start))
    }

    pub fn check_escapes(p: &mut Parser, text: &[u8], pos: Pos) {
        let Some(letter) = literal::unknown_escape(text) else { return };
        let letter = letter.escape_ascii();
        p.ast.warn("", pos, format!("'\\{letter}' is no escape sequence, and means '{letter}'"));
    }

    /// `__func__`. Each use within a function names the same array.
    pub fn function_name(p: &mut Parser) -> NodeId {
        let pos = p.take().pos;
        let name = p.names.bytes(p.now.name);
        let unit = p.ast.types.qualify(Type::CHAR, Type::CONST);
        let first = p.now.func.unwrap_or_else(|| literal(p, name.into(), unit, pos));
        p.now.func = Some(first);
        p.ast.add(p.ast[first].kind, p.ast[first].ty, pos)
    }

    fn literal(p: &mut Parser, mut bytes: Vec<u8>, unit: Type, pos: Pos) -> NodeId {
        let size = unit.width().bytes();
        bytes.resize(bytes.len() + size as usize, 0);
        let ty = p.ast.types.array_of(unit, bytes.len() as u64 / size);
        let id = p.ast.private_global(".L.str", ty, pos);
        p.ast[id].is_literal = true;
        p.ast[id].data.bytes = bytes;
        p.ast.global(id, pos)
    }
}

/// Floating-point numbers while compiling.
///
/// Rust has no 80-bit type, and going through `f64` would round too soon. So a number is kept as
/// an integer times a power of two, and rounded only when it is packed into one of the formats.
pub mod real {
    use crate::arith::{BinOp, Cond, Width};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Class {
        Finite,
        Infinite,
        NotANumber,
    }

    /// `digits * 2^exponent`. An inexact result has its lowest bit set, far below any that is kept.
    #[derive(Clone, Copy, Debug)]
    pub struct Real {
        pub class: Class,
        pub negative: bool,
        pub digits: u128,
        pub exponent: i32,
    }

    impl Real {
        pub fn new(negative: bool, digits: u128, exponent: i32) -> Real {
            Real { class: Class::Finite, negative, digits, exponent }
        }

        pub fn from_integer(value: i128) -> Real {
            Real::new(value < 0, value.unsigned_abs(), 0)
        }

        /// Without its fraction. What no integer type can hold gives any value.
        pub fn to_integer(self) -> i64 {
            let whole = shifted(self.digits, self.exponent) as i64;
            if self.negative { whole.wrapping_neg() } else { whole }
        }

        pub fn unpack(bits: u128, width: Width) -> Real {
            let format = Format::of(width);
            let top = (bits >> format.stored) as i32;
            let negative = top & (format.special() + 1) != 0;
            let biased = top & format.special();
            let fraction = bits & (format.first_digit() - 1);
            let class = match fraction {
                _ if biased < format.special() => Class::Finite,
                0 => Class::Infinite,
                _ => Class::NotANumber,
            };
            // The very smallest numbers have a zero for their first digit.
            let digits = if biased > 0 { fraction | format.first_digit() } else { fraction };
            let exponent = biased.max(1) - format.bias - (format.precision - 1);
            Real { class, negative, digits, exponent }
        }

        /// The nearest number that the format has; of two equally near, the even one.
        pub fn pack(self, width: Width) -> u128 {
            let format = Format::of(width);
            let first_digit = format.first_digit();
            let first_place = (self.top() - 1).max(1 - format.bias);
            // Two more bits decide: whether there is a half, and whether there is anything beyond.
            let quarters = self.digits_at(first_place - (format.precision - 1) - 2);
            let is_odd = quarters >> 2 & 1;
            let digits = (quarters + 1 + is_odd) >> 2;
            let carry = (digits >> format.precision) as i32;
            let biased = first_place + carry + format.bias;
            let (biased, digits) = match self.class {
                Class::Finite if digits < first_digit => (0, digits),
                Class::Finite if biased < format.special() => (biased, digits >> carry),
                Class::NotANumber => (format.special(), first_digit | first_digit >> 1),
                _ => (format.special(), first_digit),
            };
            let sign = if self.negative { format.special() + 1 } else { 0 };
            ((sign | biased) as u128) << format.stored | digits & ((1 << format.stored) - 1)
        }

        pub fn negated(self) -> Real {
            Real { negative: !self.negative, ..self }
        }

        /// One of the four operations, on numbers of at most 64 bits.
        pub fn eval(self, op: BinOp, other: Real) -> Real {
            let a = self.stand_in();
            let b = other.stand_in();
            if a.is_nan() || b.is_nan() {
                return if a.is_nan() { self } else { other };
            }
            let (rough, exact): (f64, fn(Real, Real) -> Real) = match op {
                BinOp::Add => (a + b, Real::plus),
                BinOp::Sub => return self.eval(BinOp::Add, other.negated()),
                BinOp::Mul => (a * b, Real::times),
                _ => (a / b, Real::over),
            };
            if rough.is_finite() && b.is_finite() {
                exact(self, other)
            } else if rough.is_nan() {
                // Processors differ in the sign that they give a new NaN.
                Real { class: Class::NotANumber, ..Real::from_integer(0) }
            } else {
                Real::unpack(rough.to_bits().into(), Width::F64)
            }
        }

        /// Nothing is less than, equal to or greater than a NaN.
        pub fn compare(self, cond: Cond, other: Real) -> bool {
            let [a, b, gap] = [self, other, self.eval(BinOp::Sub, other)].map(Real::stand_in);
            let order = if gap.is_nan() { a.partial_cmp(&b) } else { gap.partial_cmp(&0.0) };
            order.map_or(cond == Cond::Ne, |order| cond.holds(order))
        }

        /// Zero, one, infinity or NaN, with the right sign. Rust knows what those do to each other.
        fn stand_in(self) -> f64 {
            let size = [self.digits.min(1) as f64, f64::INFINITY, f64::NAN][self.class as usize];
            if self.negative { -size } else { size }
        }

        /// The power of two that lies just above the first digit.
        fn top(self) -> i32 {
            self.exponent + 128 - self.digits.leading_zeros() as i32
        }

        /// The digits when the last place is `2^exponent`.
        fn digits_at(self, exponent: i32) -> u128 {
            let kept = shifted(self.digits, self.exponent - exponent);
            kept | u128::from(shifted(kept, exponent - self.exponent) != self.digits)
        }

        fn plus(self, other: Real) -> Real {
            let last = self.top().max(other.top()) - 125;
            let signed = |it: Real| it.digits_at(last) as i128 * if it.negative { -1 } else { 1 };
            let sum = signed(self) + signed(other);
            Real::new(sum < 0 || self.negative && other.negative, sum.unsigned_abs(), last)
        }

        fn times(self, other: Real) -> Real {
            let exponent = self.exponent + other.exponent;
            Real::new(self.negative != other.negative, self.digits * other.digits, exponent)
        }

        /// Long division in two steps, since one would give too few digits to round by.
        fn over(self, other: Real) -> Real {
            let top = self.top() - 128;
            let bottom = other.top() - 64;
            let dividend = self.digits_at(top);
            let divisor = other.digits_at(bottom);
            let rest = (dividend % divisor) << 32;
            let low = (rest / divisor) | u128::from(!rest.is_multiple_of(divisor));
            let digits = (dividend / divisor) << 32 | low;
            Real::new(self.negative != other.negative, digits, top - bottom - 32)
        }
    }

    /// `digits * 2^places`, without whatever falls off either end.
    fn shifted(digits: u128, places: i32) -> u128 {
        digits.unbounded_shl(places.max(0) as u32).unbounded_shr(-places.min(0) as u32)
    }

    /// How a floating-point number is stored: a sign, a biased exponent, and the digits.
    struct Format {
        precision: i32,
        /// The first digit is always 1, and only the x87 stores it.
        stored: i32,
        bias: i32,
    }

    impl Format {
        fn of(width: Width) -> Format {
            match width {
                Width::F32 => Format { precision: 24, stored: 23, bias: 127 },
                Width::F64 => Format { precision: 53, stored: 52, bias: 1023 },
                _ => Format { precision: 64, stored: 64, bias: 16383 },
            }
        }

        fn first_digit(&self) -> u128 {
            1 << (self.precision - 1)
        }

        /// The exponent with all its bits set, which stands for infinity or NaN. The sign is above it.
        fn special(&self) -> i32 {
            2 * self.bias + 1
        }
    }
}

/// What the tree carries besides the program: the rules that it is read by, and notes on it.
pub mod margins {
    use crate::ast::{GlobalId, NodeId};
    use crate::names::FastMap;
    use crate::source::Error;

    /// All are off, unless an option or a pragma says otherwise.
    #[derive(Default)]
    pub struct Modes {
        /// Whether the code is for a shared library, whose globals the program may replace.
        pub is_shared: bool,
        /// Whether `inline` means what it did in GNU C before C99.
        pub has_gnu_inline: bool,
        /// Whether a function may be called that has not been declared, as in C89.
        pub is_before_c99: bool,
        /// Whether the initialiser of a global or a static variable is being parsed.
        pub in_static_initializer: bool,
        /// Whether the statement that is being parsed is under `#pragma STDC FENV_ACCESS ON`.
        pub has_fenv_access: bool,
    }

    #[derive(Default)]
    pub struct Notes {
        pub warnings: Vec<Error>,
        /// Only for warnings: the expressions that stand in parentheses.
        pub parenthesized: Vec<NodeId>,
        /// Only for warnings: the operands of `sizeof`, in order.
        pub measured: Vec<NodeId>,
        /// For C text that ends in an expression: that expression, before it is made an `int`.
        pub answer: Option<NodeId>,
        /// The nodes that have 128 bits in gcc, each with whether its 64 bits here say it all.
        pub oversized: FastMap<NodeId, bool>,
        /// The first of the primitives, once they have been declared.
        pub primitives: Option<GlobalId>,
        pub thread_helper: GlobalId,
    }
}

/// Decimal constants above `LONG_MAX`, which fit no type that their spelling allows.
///
/// gcc warns, and gives them 128 bits. minic computes the low 64, and refuses whatever would look
/// at the rest.
///
///     hash * 11400714819323198485          the low bits are right
///     hash * 11400714819323198485 >> 32    refused
pub mod oversized {
    use crate::arith::{BinOp, UnOp, Width};
    use crate::ast::{Ast, NodeId};
    use crate::source::{Pos, Result, ensure};
    use crate::types::Type;

    impl Ast {
        pub fn oversized_number(&mut self, value: i64, pos: Pos) -> NodeId {
            self.warn("", pos, "this constant is too large for 'long'; write a 'u' after it");
            let node = self.number(value, Type::SIZE, pos);
            self.notes.oversized.insert(node, true);
            node
        }

        pub fn is_oversized(&self, node: NodeId) -> bool {
            self.notes.oversized.contains_key(&node)
        }

        /// Checks that the 64 bits of `node` are its whole value.
        pub fn require_whole(&self, node: NodeId) -> Result<()> {
            match self.notes.oversized.get(&node) {
                Some(&says_all) => self.refuse_unless(says_all, node),
                None => Ok(()),
            }
        }

        /// For a node that has the value of `origin`.
        pub fn inherit_oversize(&mut self, node: NodeId, origin: NodeId) {
            if let Some(&says_all) = self.notes.oversized.get(&origin) {
                self.notes.oversized.insert(node, says_all);
            }
        }

        fn refuse_unless(&self, holds: bool, node: NodeId) -> Result<()> {
            let message = "this would need 128 bits; write a 'u' after the large constant";
            ensure(holds, self[node].pos, message)
        }

        /// Finishes `result`, which applies `op` to an oversized operand.
        pub fn oversized_unary(&mut self, op: UnOp, operand: NodeId, result: NodeId) -> NodeId {
            let is_least = op == UnOp::Neg
                && self.notes.oversized[&operand]
                && self.ty(operand) == Type::SIZE
                && self.known(operand) == Some(i64::MIN);
            let result = if is_least { self.convert(result, Type::LONG) } else { result };
            self.notes.oversized.insert(result, is_least);
            result
        }

        /// Checks `result`, which applies `op` to operands of which one or both are oversized.
        pub fn oversized_binary(
            &mut self,
            op: BinOp,
            sides: [NodeId; 2],
            result: NodeId,
        ) -> Result<()> {
            use BinOp::*;
            let is_whole = |side| self.notes.oversized.get(side) != Some(&false);
            let is_unsigned =
                |&side: &NodeId| !self.ty(side).is_signed() || self.known(side) >= Some(0);
            let is_natural = |side| is_whole(side) && is_unsigned(side);
            let is_signed = |side| is_whole(side) && self.ty(*side).promoted() != Type::SIZE;
            let says_all = match op {
                And if sides.iter().any(is_natural) => true,
                Add | Sub | Mul if self.ty(result).is_integer() => false,
                _ if sides.iter().any(|&side| self.ty(side).is_float()) => {
                    return sides.iter().try_for_each(|&side| self.require_whole(side));
                }
                And | Or | Xor => sides.iter().all(is_natural),
                _ => {
                    let fit = sides.iter().all(is_natural) || sides.iter().all(is_signed);
                    self.refuse_unless(fit && op != Shl, result)?;
                    true
                }
            };
            if self.ty(result).width() == Width::I64 {
                self.notes.oversized.insert(result, says_all);
            }
            Ok(())
        }
    }
}

/// `#pragma STDC FENV_ACCESS ON`: the program may change the rounding mode, or test for exceptions.
///
/// Floating arithmetic must then run just where it is written. No pass has to know that: an operand
/// and the result each go through a volatile variable, which nothing folds, moves or drops.
pub mod fenv {
    use crate::ast::{Ast, Kind, Node, NodeId};
    use crate::names::EMPTY;
    use crate::types::Type;

    impl Ast {
        pub fn watches_floats(&self) -> bool {
            self.modes.has_fenv_access && !self.modes.in_static_initializer
        }

        /// A call's floating argument or result, for a pass may do the work of `sqrt` in place.
        pub fn in_its_turn(&mut self, node: NodeId) -> NodeId {
            if self.watches_floats() { self.pinned(node) } else { node }
        }

        /// `node`, by way of a volatile variable.
        pub fn pinned(&mut self, node: NodeId) -> NodeId {
            let Node { ty, pos, .. } = self[node];
            let volatile = self.types.qualify(ty.plain(), Type::VOLATILE);
            let local = self.new_local(EMPTY, volatile, pos);
            let variable = self.local(local, pos);
            let store = self.stmt(Kind::Assign(variable, node), pos);
            self.sequence(store, variable)
        }

        /// Whether converting `node` may round, or raise an exception. `(int)2.5` stays a constant.
        pub fn may_round(&self, node: NodeId, to: Type) -> bool {
            let from = self.ty(node);
            if !to.is_float() {
                return from.is_float() && to.is_integer() && self.known_real(node).is_none();
            }
            if from.is_float() { to < from } else { from.width().bytes() >= to.width().bytes() }
        }
    }
}

/// Initialisers.
///
/// However an initialiser is written, it comes down to one flat list of "this value at that
/// offset". For a global the list is evaluated into bytes, and for a local it becomes
/// assignments.
///
///     int a[2][3] = { {1}, 2, 3 };        0: 1    12: 2    16: 3
pub mod init {
    use crate::ast::{GlobalId, Kind, Node, NodeId};
    use crate::casts::MAX_OBJECT_SIZE;
    use crate::labels::constant_range;
    use crate::names::{ASSIGN, COMMA, DOT, EMPTY, FastMap, LBRACE, LBRACKET, RBRACE, RBRACKET};
    use crate::parse::Parser;
    use crate::parse::expr::assignment;
    use crate::source::{Result, ensure};
    use crate::tagged::no_member;
    use crate::tokenize::Token;
    use crate::types::{Bits, Length, Member, Shape, Type};

    /// Some part of the object that is being initialised, with its offset from the very start.
    pub type Part = Member;

    /// A range of elements: how many lie before its last, and how far apart they are.
    #[derive(Clone, Copy)]
    struct Repeat {
        times: u64,
        stride: u64,
    }

    /// An index past any element.
    const FULL: u64 = u64::MAX;

    pub fn at(offset: u64, ty: Type) -> Part {
        Part { name: EMPTY, ty, offset, bits: None }
    }

    #[derive(Default)]
    pub struct Inits {
        /// In the order in which they take effect. A part with no value is reset to zero.
        pub list: Vec<(Part, Option<NodeId>)>,
        /// How far into the object anything has been put.
        pub end: u64,
        /// The way from the innermost braces to the next part.
        path: Vec<Level>,
        /// Whether a range has been used, whose elements may overlap anything.
        is_unordered: bool,
        /// The member that was last named of each union, by its offset and type.
        chosen: FastMap<(u64, Type), usize>,
    }

    impl Inits {
        fn level(&mut self) -> &mut Level {
            self.path.last_mut().expect("braces are open")
        }

        /// Forgets whatever was put there before. A bit-field's new value does that by itself.
        fn reset(&mut self, part: Part) {
            let is_touched = part.offset < self.end || self.is_unordered;
            if is_touched && part.bits.is_none() {
                self.list.push((part, None));
            }
        }
    }

    /// initializer = assignment | "{" (element ("," element)* ","?)? "}"
    ///
    /// Also returns the type, which now has a length if it was an array without one.
    pub fn initializer(p: &mut Parser, ty: Type) -> Result<(Inits, Type)> {
        let pos = p.peek().pos;
        p.ast.require_object(p.ast.types.element(ty).unwrap_or(ty), pos)?;
        let mut inits = Inits::default();
        let count = if p.is(LBRACE) {
            elements(p, at(0, ty), &mut inits)?
        } else {
            let value = assignment(p)?;
            put(p, at(0, ty), value, &mut inits)?
        };
        let ty = p.ast.types.with_length(ty, count);
        p.ast.require_object(ty, pos)?;
        Ok((inits, ty))
    }

    /// Reads a list in braces, and returns how many elements of `whole` it reached.
    fn elements(p: &mut Parser, whole: Part, inits: &mut Inits) -> Result<u64> {
        inits.reset(whole);
        let outer = std::mem::replace(&mut inits.path, vec![Level { whole, index: 0 }]);
        let mut count = 0;
        p.braced(|p| {
            count = count.max(element(p, inits)?);
            step_on(p, &mut inits.path);
            if p.is(RBRACE) { Ok(()) } else { p.expect(COMMA) }
        })?;
        inits.path = outer;
        Ok(count)
    }

    /// element = (designator+ "=")? initializer
    fn element(p: &mut Parser, inits: &mut Inits) -> Result<u64> {
        let repeats = designators(p, inits)?;
        let first = inits.list.len();
        let count = value(p, inits)?;
        for &range in repeats.iter().rev() {
            repeat(p, first, range, inits)?;
        }
        Ok(count)
    }

    /// designator = "." name | "[" constant-range "]"
    ///
    /// For a range, the path leads to its last element.
    fn designators(p: &mut Parser, inits: &mut Inits) -> Result<Vec<Repeat>> {
        let mut repeats = Vec::new();
        if !p.is(DOT) && !p.is(LBRACKET) {
            return Ok(repeats);
        }
        inits.path.truncate(1);
        loop {
            if p.eat(DOT) {
                let name = p.identifier()?;
                designate_member(p, name, inits)?;
            } else if let Some(range) = designate_elements(p, inits)? {
                inits.is_unordered = true;
                repeats.push(range);
            }
            if !p.is(DOT) && !p.is(LBRACKET) {
                p.expect(ASSIGN)?;
                return Ok(repeats);
            }
            descend(p, inits)?;
        }
    }

    /// Returns the range, if there is more than one.
    fn designate_elements(p: &mut Parser, inits: &mut Inits) -> Result<Option<Repeat>> {
        let pos = p.take().pos;
        let [low, high] = constant_range(p)?;
        p.expect(RBRACKET)?;
        let array = inits.level().whole.ty;
        let element = p.ast.types.element(array).filter(|_| (0..=high).contains(&low));
        let element = p.ast.need(element, pos, "{} has no such element", array)?;
        inits.level().index = high as u64;
        match p.ast.types.size(element) {
            Some(stride) if low < high => Ok(Some(Repeat { times: (high - low) as u64, stride })),
            _ => Ok(None),
        }
    }

    fn designate_member(p: &mut Parser, name: Token, inits: &mut Inits) -> Result<()> {
        let whole = inits.level().whole;
        let record = p.ast.types.record(whole.ty);
        let Some(&index) = record.and_then(|record| record.by_name.get(&name.name)) else {
            return no_member(p, whole.ty, name);
        };
        // A union holds one member, so choosing another wipes it.
        if p.ast.types.is_union(whole.ty) {
            let before = inits.chosen.insert((whole.offset, whole.ty), index);
            if before.unwrap_or(0) != index {
                inits.reset(whole);
            }
        }
        inits.level().index = index as u64;
        if part(p, inits)?.name == name.name {
            return Ok(());
        }
        // The name is within an anonymous member.
        descend(p, inits)?;
        designate_member(p, name, inits)
    }

    /// Copies the list from `first` on to the elements before. Each value is computed once.
    fn repeat(p: &mut Parser, first: usize, range: Repeat, inits: &mut Inits) -> Result<()> {
        let pos = p.peek().pos;
        let count = inits.list.len();
        let total = range.times.saturating_mul((count - first) as u64).saturating_add(count as u64);
        // For a local, each value is an instruction.
        let most = if p.ast.modes.in_static_initializer { 1 << 22 } else { 1 << 18 };
        let message = format!("with this range, the initialiser has over {most} values");
        ensure(total <= most, pos, &message)?;
        for index in first..count {
            let (part, mut value) = inits.list[index];
            if let Some(node) = value
                && varies(p, node)
            {
                let local = p.ast.new_local(EMPTY, part.ty.plain(), pos);
                let saved = p.ast.local(local, pos);
                inits.list[index].1 = Some(p.ast.add(Kind::Assign(saved, node), part.ty, pos));
                value = Some(saved);
            }
            for back in 1..=range.times {
                inits
                    .list
                    .push((Part { offset: part.offset - back * range.stride, ..part }, value));
            }
        }
        Ok(())
    }

    fn varies(p: &Parser, node: NodeId) -> bool {
        !matches!(p.ast[node].kind, Kind::Global(_) | Kind::Real(..))
            && p.ast.constant(node).is_none()
    }

    /// Reads the value for the part that the path leads to. Returns how many elements of the
    /// innermost braces that reaches.
    fn value(p: &mut Parser, inits: &mut Inits) -> Result<u64> {
        if p.is(LBRACE) {
            elements(p, part(p, inits)?, inits)?;
            return Ok(inits.path[0].index + 1);
        }
        let value = assignment(p)?;
        if let [Level { whole, index: 0 }] = inits.path[..]
            && string_for(p, whole, value).is_some()
        {
            // `{ "text" }` fills the array itself, and leaves no room for more.
            inits.path[0].index = FULL;
            return put(p, whole, value, inits);
        }
        // Where braces are left out, go down to the first part that takes the value.
        while !is_zero_for_nothing(p, *inits.level(), value) {
            let part = part(p, inits)?;
            if takes(p, part, value) {
                put(p, part, value, inits)?;
                break;
            }
            descend(p, inits)?;
        }
        Ok(inits.path[0].index + 1)
    }

    /// `= {0}` suits any type, even one that starts with an array of length 0 or an empty struct.
    /// As in gcc, that part uses the zero up.
    fn is_zero_for_nothing(p: &Parser, level: Level, value: NodeId) -> bool {
        level.index == 0 && child(p, level.whole, 0).is_none() && p.ast.known(value) == Some(0)
    }

    fn takes(p: &Parser, part: Part, value: NodeId) -> bool {
        match p.ast.types.shape(part.ty) {
            Shape::Array(..) => string_for(p, part, value).is_some(),
            Shape::Record(_) => p.ast.ty(value) == part.ty.plain(),
            _ => true,
        }
    }

    /// The literal that `value` is, if `part` is an array of its kind.
    fn string_for(p: &Parser, part: Part, value: NodeId) -> Option<GlobalId> {
        let unit = |ty: Type| p.ast.types.element(ty).map(|it| it.plain().unsigned());
        let Node { kind: Kind::Global(id), ty, .. } = p.ast[value] else { return None };
        (p.ast[id].is_literal && unit(part.ty) == unit(ty)).then_some(id)
    }

    fn descend(p: &Parser, inits: &mut Inits) -> Result<()> {
        let whole = part(p, inits)?;
        inits.path.push(Level { whole, index: 0 });
        Ok(())
    }

    /// The part that the path leads to.
    fn part(p: &Parser, inits: &mut Inits) -> Result<Part> {
        let Level { whole, index } = *inits.level();
        let part = child(p, whole, index).filter(|part| part.offset < MAX_OBJECT_SIZE);
        p.ast.need(part, p.tokens[p.at - 1].pos, "there is no room for this value in {}", whole.ty)
    }

    fn child(p: &Parser, parent: Part, index: u64) -> Option<Part> {
        let types = &p.ast.types;
        let child = match *types.shape(parent.ty) {
            Shape::Array(_, Length::Fixed(count)) if index >= count => return None,
            Shape::Array(inner, _) => at(types.size(inner)?.checked_mul(index)?, inner),
            Shape::Record(record) => *types.records[record].members.get(index as usize)?,
            // A scalar in braces is its own only element.
            _ => return (index == 0).then_some(parent),
        };
        Some(Part { offset: parent.offset.checked_add(child.offset)?, ..child })
    }

    /// Moves to the next part, leaving every level without braces that is full.
    fn step_on(p: &Parser, path: &mut Vec<Level>) {
        while let Some(Level { whole, index }) = path.pop() {
            let index = if p.ast.types.is_union(whole.ty) { FULL } else { index.saturating_add(1) };
            if path.is_empty() || child(p, whole, index).is_some() {
                return path.push(Level { whole, index });
            }
        }
    }

    /// Returns, for a string, how many elements it fills.
    fn put(p: &mut Parser, mut part: Part, mut value: NodeId, inits: &mut Inits) -> Result<u64> {
        let pos = p.ast[value].pos;
        let mut count = 1;
        if let Shape::Array(unit, room) = *p.ast.types.shape(part.ty) {
            let message = "an array takes a list in braces, or a string";
            let id = p.ast.need(string_for(p, part, value), pos, message, part.ty)?;
            // The closing zero is dropped if there is no room for it.
            let length = p.ast[id].data.bytes.len() as u64 / unit.width().bytes();
            count = if let Length::Fixed(room) = room { room.min(length) } else { length };
            p.ast.allow(length - count < 2, pos, "this string is too long for {}", &[part.ty])?;
            inits.reset(part);
            part.ty = p.ast.types.array_of(unit.plain(), count);
        } else {
            value = p.ast.coerce(value, part.ty)?;
        }
        inits.end = inits.end.max(part.offset + part_size(p, part));
        inits.list.push((part, Some(value)));
        Ok(count)
    }

    pub fn part_size(p: &Parser, part: Part) -> u64 {
        part.bits.map_or(p.ast.types.size(part.ty).unwrap_or(0), Bits::bytes)
    }

    /// One step on the way to a part: an aggregate, and an index into it.
    #[derive(Clone, Copy)]
    struct Level {
        whole: Part,
        index: u64,
    }
}

/// What becomes of an initialiser's list: assignments for a local, and bytes for a global.
pub mod fill {
    use crate::ast::{GlobalId, Kind, LocalId, Node, NodeId};
    use crate::globals::{Data, State};
    use crate::init::{at, initializer, part_size};
    use crate::names::EMPTY;
    use crate::parse::Parser;
    use crate::parse::expr::postfix;
    use crate::source::{Pos, Result, ensure, fail};
    use crate::types::Type;
    use crate::variable_arrays::after_lengths;

    /// Reads the initialiser of a local, and returns the statement that carries it out.
    pub fn initialize_local(p: &mut Parser, local: LocalId) -> Result<NodeId> {
        let (inits, ty) = initializer(p, p.ast[local].ty)?;
        let pos = p.ast[local].pos;
        let size = part_size(p, at(0, ty));
        ensure(
            inits.end <= size,
            pos,
            "a flexible array member of a local has no room for values",
        )?;
        p.ast[local].ty = ty;
        let whole = p.ast.local(local, pos);
        if p.ast.types.is_scalar(ty) {
            let value = match inits.list.last() {
                Some(&(_, Some(value))) => value,
                _ => p.ast.number(0, ty, pos),
            };
            return Ok(p.ast.stmt(Kind::Assign(whole, value), pos));
        }
        // Everything from the first gap on starts as zero.
        let mut filled = 0;
        for &(part, _) in &inits.list {
            if part.bits.is_none() && part.offset == filled {
                filled += part_size(p, part);
            }
        }
        let gap = at(filled, p.ast.types.array_of(Type::CHAR, size.saturating_sub(filled)));
        let mut items = Vec::new();
        for (part, value) in [(gap, None)].into_iter().chain(inits.list) {
            let target = p.ast.part(whole, part, pos);
            let kind = value.map_or(Kind::Clear(target), |value| Kind::Assign(target, value));
            items.push(p.ast.stmt(kind, pos));
        }
        Ok(p.ast.block(&items, pos))
    }

    /// Reads the initialiser of a global, and works out its bytes.
    pub fn initialize_global(p: &mut Parser, id: GlobalId) -> Result<()> {
        let outer = std::mem::replace(&mut p.ast.modes.in_static_initializer, true);
        let (inits, ty) = initializer(p, p.ast[id].ty)?;
        p.ast.modes.in_static_initializer = outer;
        let mut data = Data { bytes: vec![0; inits.end as usize], ..Data::default() };
        for (part, value) in inits.list {
            let from = part.offset.min(inits.end) as usize;
            let to = (part.offset + part_size(p, part)).min(inits.end) as usize;
            let mut new = match value {
                Some(value) => evaluate(p, value)?,
                None => Data::default(),
            };
            if let Some(bits) = part.bits
                && let Some(value) = value
            {
                let old =
                    data.bytes[from..to].iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
                let field = (p.ast.integer_constant(value)? as u64) << bits.shift;
                new.bytes = (old & !bits.mask() | field & bits.mask()).to_le_bytes().into();
            }
            new.bytes.resize(to - from, 0);
            overwrite(&mut data, from, &new);
        }
        p.ast[id].ty = ty;
        p.ast[id].data = data;
        Ok(())
    }

    fn overwrite(data: &mut Data, from: usize, new: &Data) {
        let to = from + new.bytes.len();
        data.bytes[from..to].copy_from_slice(&new.bytes);
        while let Some((&stale, _)) = data.pointers.range(from..to).next() {
            data.pointers.remove(&stale);
        }
        for (offset, &target) in &new.pointers {
            data.pointers.insert(from + offset, target);
        }
    }

    fn evaluate(p: &mut Parser, value: NodeId) -> Result<Data> {
        let Node { kind, ty, pos } = p.ast[value];
        // As in gcc, a literal or a const variable may be copied.
        if let Kind::Global(id) = kind
            && let Some(data) = copy_of(p, id)
        {
            return Ok(data);
        }
        let mut data = Data::default();
        if let Some(real) = p.ast.known_real(value) {
            data.bytes = real.pack(ty.width()).to_le_bytes().into();
            return Ok(data);
        }
        let Some((base, number)) = p.ast.constant(value) else {
            return fail(pos, "a global or static variable can only start with a constant");
        };
        data.bytes = number.to_le_bytes().into();
        if let Some(target) = base {
            data.pointers.insert(0, target);
        }
        Ok(data)
    }

    /// A string that has been copied is not needed itself, unless it is `__func__`.
    fn copy_of(p: &mut Parser, id: GlobalId) -> Option<Data> {
        let is_const = p.ast.types.has_const(p.ast[id].ty);
        let it = &mut p.ast[id];
        if it.is_literal && !is_const {
            it.state = State::Declared;
        }
        let is_fixed = it.ty.qualifiers() == Type::CONST && it.state == State::Defined;
        (is_fixed || it.symbol.starts_with(".L")).then(|| it.data.clone())
    }

    /// compound-literal = "(" type-name ")" "{" ... "}", and any postfix operators
    ///
    /// It is a variable with no name: a local where code runs, and otherwise a global.
    /// The lengths of its type come after the `earlier` ones.
    pub fn compound_literal(p: &mut Parser, ty: Type, earlier: usize, pos: Pos) -> Result<NodeId> {
        if p.now.result.is_none() || p.ast.modes.in_static_initializer {
            let id = p.ast.private_global(".L.literal", ty, pos);
            initialize_global(p, id)?;
            let object = p.ast.global(id, pos);
            return postfix(p, object);
        }
        let local = p.ast.new_local(EMPTY, ty, pos);
        if p.now.prototypes == 0 {
            p.now.literals.push(p.ast.stmt(Kind::Declare(local), pos));
        }
        // It is `*(fill, &local)`, which is filled each time and can still be assigned to.
        let fill = p.as_operand(|p| initialize_local(p, local))?;
        let variable = p.ast.local(local, pos);
        let address = p.ast.address(variable, pos)?;
        let filled = p.ast.sequence(fill, address);
        let filled = after_lengths(p, earlier, filled);
        let object = p.ast.deref(filled, pos)?;
        postfix(p, object)
    }
}

/// The loops other than `while`, and the statements that leave one.
pub mod loops {
    use crate::ast::{Kind, NodeId};
    use crate::fault::{Construct, Fault};
    use crate::label_values::computed_goto;
    use crate::labels::goto;
    use crate::names::{BREAK, CONTINUE, LPAREN, Name, RPAREN, SEMICOLON, STAR, WHILE};
    use crate::parse::Parser;
    use crate::parse::decl::declaration;
    use crate::parse::declarator::starts_type;
    use crate::parse::expr::expr;
    use crate::parse::stmt::{condition, loop_body};
    use crate::source::{Result, fail};
    use crate::types::Type;

    /// do-stmt = "do" stmt "while" "(" expr ")" ";"
    pub fn do_stmt(p: &mut Parser) -> Result<NodeId> {
        let _rule = crate::journal::rule("do_stmt");
        let pos = p.take().pos;
        let body = loop_body(p)?;
        let cond = p.after(WHILE, condition)?;
        p.semicolon(Construct::Statement)?;
        Ok(p.ast.stmt(Kind::DoWhile { body, cond }, pos))
    }

    /// for-stmt = "for" "(" (declaration | expr? ";") expr? ";" expr? ")" stmt
    pub fn for_stmt(p: &mut Parser) -> Result<NodeId> {
        let _rule = crate::journal::rule("for_stmt");
        let pos = p.take().pos;
        let mut items = Vec::new();
        p.expect(LPAREN)?;
        p.skip_extension();
        let first = p.peek();
        if starts_type(p, first.name) {
            declaration(p, &mut items)?;
            let message = "a 'for' can declare only ordinary local variables";
            p.check(!items.is_empty(), first, message)?;
        } else {
            items.extend(expr_before(p, SEMICOLON)?);
        }
        let cond = expr_before(p, SEMICOLON)?;
        let cond = cond.unwrap_or_else(|| p.ast.number(1, Type::INT, pos));
        let cond = p.ast.truth(cond)?;
        let step = expr_before(p, RPAREN)?.unwrap_or_else(|| p.ast.block(&[], pos));
        let body = loop_body(p)?;
        items.push(p.ast.stmt(Kind::Loop { cond, body, step }, pos));
        Ok(p.ast.block(&items, pos))
    }

    /// An expression that may be left out, and the token that ends it.
    fn expr_before(p: &mut Parser, end: Name) -> Result<Option<NodeId>> {
        let node = if p.is(end) { None } else { Some(expr(p)?) };
        match end {
            SEMICOLON => p.semicolon(Construct::Expression)?,
            _ => p.expect(end)?,
        }
        Ok(node)
    }

    /// jump-stmt = ("break" | "continue" | "goto" name | "goto" "*" expr) ";"
    pub fn jump_stmt(p: &mut Parser) -> Result<NodeId> {
        let token = p.take();
        let kind = match token.name {
            BREAK if p.now.loops > 0 || p.now.labels.switch.is_some() => Kind::Break,
            BREAK => return fail(token.pos, Fault::BreakOutsideLoop),
            CONTINUE if p.now.loops > 0 => Kind::Continue,
            CONTINUE => return p.about(token, "{} is not inside a loop"),
            _ if p.eat(STAR) => computed_goto(p, token.pos)?,
            _ => Kind::Goto(goto(p)?),
        };
        p.semicolon(Construct::Statement)?;
        Ok(p.ast.stmt(kind, token.pos))
    }
}

/// `&&`, `||`, `?:` and the comma, which say when an operand runs.
pub mod logic {
    use crate::arith::Width::I32;
    use crate::ast::{Ast, Kind, NodeId};
    use crate::gen_ir::Lower;
    use crate::ir::{Label, Op, Reg};
    use crate::names::{COLON, EMPTY, QUESTION};
    use crate::parse::Parser;
    use crate::parse::expr::{conditional, expr};
    use crate::source::{Pos, Result};
    use crate::types::Type;

    /// The rest of `cond ? a : b`.
    pub fn choice(p: &mut Parser, cond: NodeId) -> Result<NodeId> {
        let pos = p.peek().pos;
        if p.ahead().name == COLON {
            return first_that_is_true(p, cond);
        }
        let then = p.after(QUESTION, expr)?;
        let otherwise = p.after(COLON, conditional)?;
        p.ast.choice(cond, then, otherwise, pos)
    }

    /// GNU's `a ?: b` is `a ? a : b`, with `a` run only once.
    fn first_that_is_true(p: &mut Parser, first: NodeId) -> Result<NodeId> {
        let pos = p.take().pos;
        let otherwise = p.after(COLON, conditional)?;
        let first = p.ast.rvalue(first)?;
        p.ast.truth(first)?;
        let first = p.ast.convert(first, p.ast.promoted(first));
        let mut steps = Vec::new();
        let first = p.ast.saved(first, &mut steps);
        let chosen = p.ast.choice(first, first, otherwise, pos)?;
        Ok(p.ast.after_steps(&steps, chosen))
    }

    impl Ast {
        /// Adds a step that runs `node`. Returns its value, as a node that may be used many times.
        pub fn saved(&mut self, node: NodeId, steps: &mut Vec<NodeId>) -> NodeId {
            if self.constant(node).is_some() || self.known_real(node).is_some() {
                return node;
            }
            let pos = self[node].pos;
            let local = self.new_local(EMPTY, self.ty(node), pos);
            let target = self.local(local, pos);
            steps.push(self.stmt(Kind::Assign(target, node), pos));
            self.local(local, pos)
        }

        pub fn after_steps(&mut self, steps: &[NodeId], last: NodeId) -> NodeId {
            steps.iter().rfold(last, |rest, &step| self.sequence(step, rest))
        }

        /// Runs `first`, and then has the value of `last`.
        pub fn sequence(&mut self, first: NodeId, last: NodeId) -> NodeId {
            let both = self.add(Kind::Comma(first, last), self[last].ty.plain(), self[last].pos);
            self.inherit_oversize(both, last);
            both
        }

        /// `&&` or `||`, as `join` says.
        pub fn logical(
            &mut self,
            join: fn(NodeId, NodeId) -> Kind,
            lhs: NodeId,
            rhs: NodeId,
            pos: Pos,
        ) -> Result<NodeId> {
            let lhs = self.truth(lhs)?;
            let rhs = self.truth(rhs)?;
            Ok(self.add(join(lhs, rhs), Type::INT, pos))
        }

        pub fn choice(
            &mut self,
            cond: NodeId,
            lhs: NodeId,
            rhs: NodeId,
            pos: Pos,
        ) -> Result<NodeId> {
            let cond = self.truth(cond)?;
            let lhs = self.rvalue(lhs)?;
            let rhs = self.rvalue(rhs)?;
            let ty = match (self.promoted(lhs), self.promoted(rhs)) {
                (a, b) if a.is_arithmetic() && b.is_arithmetic() => a.common(b),
                (a, b) if a == b => a,
                (Type::VOID, _) | (_, Type::VOID) => Type::VOID,
                _ if let Some(ty) = self.common_pointer(lhs, rhs) => ty,
                _ => return self.mismatch(lhs, rhs, pos),
            };
            // A floating constant is always a single node.
            if ty.is_float()
                && let Some(truth) = self.known_truth(cond)
            {
                return self.cast(if truth { lhs } else { rhs }, ty, pos);
            }
            let kind = Kind::If(cond, self.convert(lhs, ty), self.convert(rhs, ty));
            let result = self.add(kind, ty, pos);
            if self.is_oversized(lhs) || self.is_oversized(rhs) {
                self.notes.oversized.insert(result, false);
            }
            Ok(result)
        }
    }

    impl Lower<'_> {
        /// If the truth of `lhs` is `settling`, that is the truth of the whole, and `rhs` is skipped.
        pub fn short_circuit(
            &mut self,
            lhs: NodeId,
            settling: bool,
            rhs: NodeId,
            when: bool,
            target: Label,
        ) {
            let skip = self.f.new_label();
            self.branch(lhs, settling, if when == settling { target } else { skip });
            self.branch(rhs, when, target);
            if when != settling {
                self.label(skip);
            }
        }

        pub fn one_or_zero(&mut self, cond: NodeId) -> Reg {
            let dst = self.constant(0, Type::INT);
            let end = self.f.new_label();
            self.branch(cond, false, end);
            self.emit(I32, Op::Imm { dst, value: 1 });
            self.label(end);
            dst
        }
    }
}

/// Labels, and what jumps to them.
pub mod labels {
    use crate::ast::{Kind, LocalId, NodeId};
    use crate::fault::Fault;
    use crate::label_values::{Dispatch, check_dispatch};
    use crate::names::{CASE, COLON, DEFAULT, ELLIPSIS, FastMap, Name};
    use crate::parse::Parser;
    use crate::parse::expr::integer;
    use crate::source::{Pos, Result, clash, ensure, fail};
    use crate::switches::OpenSwitch;
    use crate::tokenize::Token;

    const SKIPS_AN_ARRAY: &str = "this jump would skip the making of a variable-length array";

    #[derive(Default)]
    pub struct Labels {
        /// By number: once a label has been seen, its place and the variable-length arrays
        /// around it.
        seen: Vec<Option<(Pos, Vec<LocalId>)>>,
        named: FastMap<Name, u32>,
        gotos: Vec<(Token, Vec<LocalId>)>,
        pub switch: Option<OpenSwitch>,
        pub dispatch: Option<Dispatch>,
    }

    impl Labels {
        pub fn add(&mut self) -> u32 {
            self.seen.push(None);
            self.seen.len() as u32 - 1
        }

        /// A label gets its number at whichever mention comes first.
        fn find(&mut self, name: Name) -> u32 {
            if let Some(&label) = self.named.get(&name) {
                return label;
            }
            let label = self.add();
            self.named.insert(name, label);
            label
        }

        fn place(&self, label: u32) -> Option<Pos> {
            Some(self.seen[label as usize].as_ref()?.0)
        }
    }

    /// label = (name | "case" constant-range | "default") ":"
    ///
    /// Labels are statements of their own, so a long run of them does not nest. Every statement
    /// starts here, and so this is also where a pragma takes effect.
    pub fn labels(p: &mut Parser, items: &mut Vec<NodeId>) -> Result<()> {
        loop {
            let token = p.peek();
            p.ast.modes.has_fenv_access = token.pragmas.has_fenv_access();
            let label = if p.eat(CASE) || p.eat(DEFAULT) {
                case(p, token)?
            } else if token.is_identifier() && p.ahead().name == COLON {
                p.take();
                p.now.labels.find(token.name)
            } else {
                return Ok(());
            };
            p.no_clash(p.now.labels.place(label), token, "there is already a label {}")?;
            p.now.labels.seen[label as usize] = Some((token.pos, p.now.arrays.clone()));
            p.expect(COLON)?;
            items.push(p.ast.stmt(Kind::Label(label), token.pos));
        }
    }

    fn case(p: &mut Parser, token: Token) -> Result<u32> {
        let Some(switch) = p.now.labels.switch else {
            return p.about(token, "{} is not inside a switch");
        };
        p.check(switch.arrays == p.now.arrays.len(), token, SKIPS_AN_ARRAY)?;
        let label = p.now.labels.add();
        let rival = match token.name {
            CASE => add_case(p, switch, label, token.pos)?,
            _ => p.ast.switches[switch.cases].default.replace(label),
        };
        let Some(rival) = rival else { return Ok(label) };
        let earlier = p.now.labels.place(rival).unwrap_or(token.pos);
        match token.name {
            CASE => clash(token.pos, earlier, Fault::DuplicateCase),
            _ => clash(token.pos, earlier, "this switch already has this 'default'"),
        }
    }

    /// Reads the values of a case. Returns the label of an earlier case that has one of them.
    fn add_case(p: &mut Parser, switch: OpenSwitch, label: u32, pos: Pos) -> Result<Option<u32>> {
        let [low, high] = constant_range(p)?.map(|end| switch.ty.wrap(end));
        ensure(switch.ty.exact(low) <= switch.ty.exact(high), pos, "this range is empty")?;
        let cases = &mut p.ast.switches[switch.cases];
        if low <= high {
            return Ok(cases.add(low, high, label));
        }
        // Cases are kept in signed order, in which the values from 2^63 on come first.
        Ok(cases.add(low, i64::MAX, label).or_else(|| cases.add(i64::MIN, high, label)))
    }

    /// constant-range = conditional ("..." conditional)?
    pub fn constant_range(p: &mut Parser) -> Result<[i64; 2]> {
        let low = integer(p)?;
        Ok([low, if p.eat(ELLIPSIS) { integer(p)? } else { low }])
    }

    pub fn goto(p: &mut Parser) -> Result<u32> {
        let name = p.identifier()?;
        p.now.labels.gotos.push((name, p.now.arrays.clone()));
        Ok(p.now.labels.find(name.name))
    }

    /// Checks, at the end of a function, that each `goto` has its label. Returns how many
    /// labels there are.
    pub fn close_labels(p: &mut Parser) -> Result<u32> {
        p.ast.modes.has_fenv_access = false;
        check_dispatch(p)?;
        let Labels { seen, named, gotos, .. } = &p.now.labels;
        let find = |name: &Name| seen[named[name] as usize].as_ref();
        for (goto, around) in gotos {
            let Some((_, needed)) = find(&goto.name) else {
                let known = named.keys().copied().filter(|name| find(name).is_some());
                return fail(goto.pos, Fault::NoLabel(p.unknown(*goto, known)));
            };
            p.check(around.starts_with(needed), *goto, SKIPS_AN_ARRAY)?;
        }
        Ok(seen.len() as u32)
    }
}

/// GNU's `&&label` and `goto *`. A label's address is only a small number, and the jump a switch, so
/// no later stage knows of them.
///
///     p = &&a;  goto *p;  ...  goto *q;        p = 1;  t = p;  L: switch (t) ...  t = q;  goto L;
///
/// All the jumps of a function share one switch. Each with its own would make too many edges.
pub mod label_values {
    use crate::ast::{Kind, LocalId, NodeId};
    use crate::labels::goto;
    use crate::names::EMPTY;
    use crate::parse::Parser;
    use crate::parse::expr::expr;
    use crate::source::{Pos, Result, ensure};
    use crate::switches::Cases;
    use crate::types::Type;

    #[derive(Clone, Copy)]
    pub struct Dispatch {
        /// An index into `Ast::switches`.
        cases: usize,
        /// Once there has been a jump: its place, the switch's own label, and what that looks at.
        switch: Option<(Pos, u32, LocalId)>,
    }

    fn dispatch(p: &mut Parser) -> Dispatch {
        *p.now.labels.dispatch.get_or_insert_with(|| {
            p.ast.switches.push(Cases::default());
            Dispatch { cases: p.ast.switches.len() - 1, switch: None }
        })
    }

    /// label-address = "&&" name
    pub fn label_address(p: &mut Parser) -> Result<NodeId> {
        let pos = p.take().pos;
        ensure(p.now.result.is_some(), pos, "a label's address is known only in its function")?;
        let label = goto(p)?;
        let index = dispatch(p).cases;
        let cases = &mut p.ast.switches[index];
        // No label has the null address.
        let address = i64::from(label) + 1;
        cases.add(address, address, label);
        // No other value may come, so the switch needs no way out.
        cases.default = Some(label);
        let ty = p.ast.types.pointer_to(Type::VOID);
        Ok(p.ast.number(address, ty, pos))
    }

    /// The rest of `goto *expr`.
    pub fn computed_goto(p: &mut Parser, pos: Pos) -> Result<Kind> {
        let address = p.nested(expr)?;
        let address = p.ast.rvalue(address)?;
        let is_pointer = p.ast.types.pointee(p.ast.ty(address)).is_some();
        p.ast.require(is_pointer, address, "'goto *' needs a label's address, not {}")?;
        let Dispatch { cases, switch: earlier } = dispatch(p);
        let (first, label, local) = earlier
            .unwrap_or_else(|| (pos, p.now.labels.add(), p.ast.new_local(EMPTY, Type::LONG, pos)));
        p.now.labels.dispatch = Some(Dispatch { cases, switch: Some((first, label, local)) });
        let target = p.ast.local(local, pos);
        let number = p.ast.convert(address, Type::LONG);
        let mut items = vec![p.ast.stmt(Kind::Assign(target, number), pos)];
        if earlier.is_some() {
            items.push(p.ast.stmt(Kind::Goto(label), pos));
        } else {
            items.push(p.ast.stmt(Kind::Label(label), pos));
            let value = p.ast.local(local, pos);
            let body = p.ast.block(&[], pos);
            items.push(p.ast.stmt(Kind::Switch { value, body, cases: cases as u32 }, pos));
        }
        Ok(Kind::Block(p.ast.add_list(&items)))
    }

    /// At the end of a function. The shared switch would not know which arrays are still alive.
    pub fn check_dispatch(p: &Parser) -> Result<()> {
        let Some(Dispatch { cases, switch: Some((pos, ..)) }) = p.now.labels.dispatch else {
            return Ok(());
        };
        let message = "'goto *' is not supported in a function with a variable-length array";
        ensure(!p.now.definition.has_arrays, pos, message)?;
        let message = "'goto *' has nowhere to go, as this function takes no label's address";
        ensure(p.ast.switches[cases].default.is_some(), pos, message)
    }
}

/// `switch`, from its rule in the grammar to the search for the right case.
pub mod switches {
    use crate::arith::Cond;
    use crate::arith::Width::I64;
    use crate::ast::{Kind, NodeId};
    use crate::gen_ir::{Exits, Lower};
    use crate::gen_x86::{AX, CX, X86};
    use crate::ir::{Label, Op};
    use crate::machine::Loc;
    use crate::parse::Parser;
    use crate::parse::expr::expr;
    use crate::parse::stmt::body;
    use crate::source::Result;
    use crate::types::Type;

    /// switch-stmt = "switch" "(" expr ")" stmt
    pub fn switch_stmt(p: &mut Parser) -> Result<NodeId> {
        let _rule = crate::journal::rule("switch_stmt");
        let pos = p.take().pos;
        let value = p.parenthesized(expr)?;
        let ty = p.ast.promoted(value);
        p.ast.require(ty.is_integer(), value, "a switch needs an integer, not {}")?;
        let value = p.ast.convert(value, ty);
        let cases = p.ast.switches.len();
        p.ast.switches.push(Cases::default());
        let outer =
            p.now.labels.switch.replace(OpenSwitch { cases, ty, arrays: p.now.arrays.len() });
        let body = body(p)?;
        p.now.labels.switch = outer;
        Ok(p.ast.stmt(Kind::Switch { value, body, cases: cases as u32 }, pos))
    }

    #[derive(Clone, Copy)]
    pub struct OpenSwitch {
        /// An index into `Ast::switches`.
        pub cases: usize,
        pub ty: Type,
        /// How many variable-length arrays it is within.
        pub arrays: usize,
    }

    #[derive(Clone, Default)]
    pub struct Switch {
        /// The least and the greatest value of each case, in rising order.
        pub ranges: Vec<(i64, i64)>,
        /// Where each case goes, and then where everything else does.
        pub targets: Vec<Label>,
        /// The cases that lie so close together that a table is quicker than a search.
        pub dense: std::ops::Range<usize>,
    }

    /// The labels of a switch.
    #[derive(Default)]
    pub struct Cases {
        /// For the least value of each case: its greatest value, and its label.
        pub ranges: std::collections::BTreeMap<i64, (i64, u32)>,
        pub default: Option<u32>,
    }

    impl Cases {
        /// Returns the label of an earlier case that has one of these values, if there is one.
        pub fn add(&mut self, low: i64, high: i64, label: u32) -> Option<u32> {
            if let Some((_, &(end, rival))) = self.ranges.range(..=high).next_back()
                && end >= low
            {
                return Some(rival);
            }
            self.ranges.insert(low, (high, label));
            None
        }
    }

    impl Lower<'_> {
        pub fn switch(&mut self, value: NodeId, body: NodeId, cases: usize) {
            let src = self.value_as(value, Type::LONG);
            let end = self.f.new_label();
            let cases = &self.ast.switches[cases];
            let mut switch = Switch::default();
            for (&low, &(high, label)) in &cases.ranges {
                switch.ranges.push((low, high));
                switch.targets.push(Label(label));
            }
            switch.targets.push(cases.default.map_or(end, Label));
            self.f.switches.push(switch);
            self.emit(I64, Op::Switch { src, table: self.f.switches.len() as u32 - 1 });
            // `continue` still belongs to the loop around it.
            let next = self.now.exits.map_or(end, |outer| outer.next);
            self.body(body, Exits { end, next });
            self.place_exit_label(end);
        }
    }

    impl X86<'_> {
        pub fn switch(&mut self, src: Loc, table: u32) {
            let value = self.in_reg(src, AX);
            let switch = &self.f.switches[table as usize];
            self.search(value, switch, 0..switch.ranges.len());
        }

        /// Finds which of `cases` has the value, by halving.
        pub fn search(&mut self, value: Loc, switch: &Switch, cases: std::ops::Range<usize>) {
            if cases.len() > MOST_IN_TURN {
                let middle = cases.start.midpoint(cases.end);
                let upper = self.new_label();
                self.jump_on(value, Cond::Ge, switch.ranges[middle].0, upper);
                self.search(value, switch, cases.start..middle);
                self.label(upper);
                return self.search(value, switch, middle..cases.end);
            }
            let default = switch.targets[switch.ranges.len()];
            for case in cases {
                let (low, high) = switch.ranges[case];
                if low == high {
                    self.jump_on(value, Cond::Eq, low, switch.targets[case]);
                } else {
                    self.jump_on(value, Cond::Lt, low, default);
                    self.jump_on(value, Cond::Le, high, switch.targets[case]);
                }
            }
            self.jump(default);
        }

        fn jump_on(&mut self, value: Loc, cond: Cond, limit: i64, target: Label) {
            let fits = i32::try_from(limit).is_ok();
            let limit = if fits { Loc::Imm(limit) } else { self.load(CX, Loc::Imm(limit)) };
            self.branch(cond, true, I64, [value, limit], target);
        }
    }

    /// So few cases are simply tried one after another.
    const MOST_IN_TURN: usize = 4;
}

/// Variable-length arrays and `alloca`: room that is taken from the stack as the function runs.
pub mod variable_arrays {
    use crate::arith::BinOp::{And, Sub};
    use crate::arith::Cond;
    use crate::arith::Width::I64;
    use crate::ast::{Definition, Kind, Local, LocalId, NodeId};
    use crate::fill::compound_literal;
    use crate::gen_ir::Lower;
    use crate::ir::{Label, Op, Operand, Reg};
    use crate::names::{ALIGNOF, ASSIGN, LBRACE, SIZEOF};
    use crate::parse::expr::unary;
    use crate::parse::{Parser, Rule};
    use crate::source::{Result, ensure, fail};
    use crate::tokenize::Token;
    use crate::type_names::{type_in_parentheses, type_name};
    use crate::types::Type;

    /// cast = "(" type-name ")" unary | compound-literal
    pub fn cast(p: &mut Parser) -> Result<NodeId> {
        let pos = p.peek().pos;
        let earlier = p.now.lengths.len();
        let ty = p.parenthesized(type_name)?;
        let node = if p.is(LBRACE) {
            compound_literal(p, ty, earlier, pos)?
        } else {
            let operand = p.nested(unary)?;
            p.ast.cast(operand, ty, pos)?
        };
        Ok(after_lengths(p, earlier, node))
    }

    /// `node`, after the lengths that have come up since there were `earlier` of them.
    pub fn after_lengths(p: &mut Parser, earlier: usize, mut node: NodeId) -> NodeId {
        for length in p.now.lengths.drain(earlier..).rev() {
            node = p.ast.sequence(length, node);
        }
        node
    }

    /// size-of = ("sizeof" | "_Alignof") (unary | "(" type-name ")")
    pub fn size_or_alignment(p: &mut Parser) -> Result<NodeId> {
        let Token { name, pos, .. } = p.take();
        let earlier = p.now.lengths.len();
        let outer = std::mem::take(&mut p.ast.modes.in_static_initializer);
        let ty = match type_in_parentheses(p)? {
            Some(ty) if !p.is(LBRACE) => ty,
            Some(ty) => type_of(p, |p| compound_literal(p, ty, earlier, pos))?,
            None if name == ALIGNOF => type_of(p, unary)?,
            None => type_of(p, |p| unary(p).inspect(|&node| p.ast.notes.measured.push(node)))?,
        };
        p.ast.modes.in_static_initializer = outer;
        if name == ALIGNOF || !p.ast.types.is_variable(ty) {
            p.now.lengths.truncate(earlier);
        }
        let size = p.ast.size_of(ty, pos)?;
        if name == SIZEOF {
            return Ok(after_lengths(p, earlier, size));
        }
        let align = p.ast.types.align(ty);
        Ok(p.ast.number(align as i64, Type::SIZE, pos))
    }

    /// The type of an operand, which runs only if that type has a variable length in it.
    pub fn type_of(p: &mut Parser, operand: impl Rule<NodeId>) -> Result<Type> {
        let operand = p.nested(operand)?;
        let ty = p.ast.whole_bytes(operand)?;
        let is_variable = matches!(p.ast[operand].kind, Kind::Local(_));
        if p.ast.types.is_variably_modified(ty) && !is_variable {
            p.now.lengths.push(operand);
        }
        Ok(ty)
    }

    /// Refuses any array length, from the `first` on, that is not a constant.
    pub fn no_lengths(p: &Parser, first: usize, message: &str) -> Result<()> {
        match p.now.lengths.get(first) {
            Some(&length) => fail(p.ast[length].pos, message),
            None => Ok(()),
        }
    }

    /// The variable's register holds the address of the elements.
    pub fn variable_array(p: &mut Parser, local: LocalId) -> Result<NodeId> {
        let Local { ty, pos, .. } = p.ast[local];
        let message = "a variable-length array cannot have an initialiser";
        ensure(!p.is(ASSIGN), pos, message)?;
        let size = p.ast.size_of(ty, pos)?;
        let room = p.ast.add(Kind::Allocate(size), ty, pos);
        p.now.arrays.push(local);
        p.now.definition.has_arrays = true;
        let array = p.ast.local(local, pos);
        Ok(p.ast.stmt(Kind::Assign(array, room), pos))
    }

    /// What is taken from the stack where `gen_ir` stands, and for how long.
    #[derive(Default)]
    pub struct Stack {
        /// In a function with variable-length arrays: the lowest address that it keeps to its end.
        /// That is the bottom of the frame, or what `alloca` last returned.
        floor: Option<Reg>,
        /// Where each variable-length array in scope starts.
        arrays: Vec<Reg>,
        /// How many labels there were when the last such array was made.
        labels_at_last_array: u32,
        calls_alloca: bool,
        /// The scope of the innermost block, for its variables, and that of the statement within
        /// it, for temporaries.
        pub block: u32,
        pub statement: u32,
    }

    /// The `Stack` as it was outside a block.
    pub struct Outside {
        arrays: usize,
        block: u32,
        statement: u32,
    }

    impl Lower<'_> {
        pub fn open_block(&mut self) -> Outside {
            let Stack { block, statement, .. } = self.now.stack;
            self.now.stack.block = self.new_scope(statement);
            Outside { arrays: self.now.stack.arrays.len(), block, statement }
        }

        pub fn open_statement(&mut self) {
            self.now.stack.statement = self.new_scope(self.now.stack.block);
        }

        /// Gives back the room that the block has taken.
        pub fn close_block(&mut self, outside: Outside) {
            self.now.stack.block = outside.block;
            self.now.stack.statement = outside.statement;
            if self.now.stack.arrays.len() > outside.arrays {
                self.now.stack.arrays.truncate(outside.arrays);
                self.free_dead_arrays();
            }
        }

        pub fn new_scope(&mut self, parent: u32) -> u32 {
            // `longjmp` may come back into a block that has ended.
            if self.f.calls_setjmp {
                return 0;
            }
            self.f.scopes.push(Some(parent));
            self.f.scopes.len() as u32
        }

        /// Takes room just below rsp, for an array of type `ty` or else for `alloca`.
        pub fn allocate(&mut self, size: NodeId, ty: Type) -> Reg {
            let size = self.value(size);
            let top = self.temp(Type::SIZE, Op::GetStack);
            let start = self.operate(Sub, Type::SIZE, top, size);
            let start = self.adjust(start, And, -(self.ast.types.align(ty).max(16) as i32));
            self.emit(I64, Op::SetStack(start));
            if self.ast.types.is_variable(ty) {
                self.now.stack.arrays.push(start);
                self.now.stack.labels_at_last_array = self.f.labels;
            } else if let Some(floor) = self.now.stack.floor {
                self.emit(I64, Op::Mov { dst: floor, src: start });
            }
            start
        }

        /// Moves rsp back up to the lowest thing that is still alive. This runs wherever control
        /// may arrive from a block that has arrays, so no jump has to know what it leaves.
        pub fn free_dead_arrays(&mut self) {
            let Some(floor) = self.now.stack.floor else { return };
            let lowest = match self.now.stack.arrays.last() {
                None => floor,
                Some(&array) if !self.now.stack.calls_alloca => array,
                Some(&array) => self.lower_of(array, floor),
            };
            self.emit(I64, Op::SetStack(lowest));
        }

        fn lower_of(&mut self, a: Reg, b: Reg) -> Reg {
            let dst = self.temp(Type::SIZE, |dst| Op::Mov { dst, src: a });
            let done = self.skip_if(I64, a, Cond::ULe, Operand::Reg(b));
            self.emit(I64, Op::Mov { dst, src: b });
            self.label(done);
            dst
        }

        /// Places the label of a `break` or a `continue`, which may have left arrays behind.
        pub fn place_exit_label(&mut self, label: Label) {
            self.label(label);
            if label.0 < self.now.stack.labels_at_last_array {
                self.free_dead_arrays();
            }
        }

        /// At the start of a function, notes how far arrays may give their room back.
        pub fn note_floor(&mut self, definition: &Definition) {
            self.now.stack.calls_alloca = definition.calls_alloca;
            self.now.stack.floor = Some(self.temp(Type::SIZE, Op::GetStack));
        }
    }

    /// Reads a function's body, which starts by computing the lengths in its parameters.
    pub fn with_lengths_so_far(p: &mut Parser, body: impl Rule<NodeId>) -> Result<NodeId> {
        let lengths = std::mem::take(&mut p.now.lengths);
        let node = body(p)?;
        p.now.lengths = lengths;
        Ok(after_lengths(p, 0, node))
    }

    /// The lengths in a declaration are computed where it stands.
    pub fn place_lengths(p: &mut Parser, items: &mut Vec<NodeId>) -> Result<()> {
        if p.now.result.is_none() && !p.now.lengths.is_empty() {
            return no_lengths(p, 0, "outside a function, an array's length must be a constant");
        }
        items.append(&mut p.now.lengths);
        Ok(())
    }
}

/// Bit-fields: members that take only some of the bits of their bytes.
pub mod bit_fields {
    use crate::aggregates::pieces;
    use crate::arith::BinOp::{And, Or, Shl, Shr, UShr};
    use crate::gen_ir::Lower;
    use crate::ir::{Address, Operand, Reg};
    use crate::memory::past;
    use crate::types::{Bits, Type};

    impl Lower<'_> {
        /// Shifts the field up against the top and back down, which also extends it.
        pub fn extract(&mut self, word: Reg, Bits { shift, width }: Bits, ty: Type) -> Reg {
            let top = self.adjust(word, Shl, 64 - shift - width);
            self.adjust(top, if ty.is_signed() { Shr } else { UShr }, 64 - width)
        }

        /// Rewrites only the field's own bytes, for the others may be another thread's.
        pub fn insert(&mut self, addr: Address, bits: Bits, ty: Type, src: Reg) -> Reg {
            let old = self.load_bytes(addr, bits.bytes(), ty);
            let mask = self.constant(bits.mask() as i64, Type::LONG);
            let new = self.adjust(src, Shl, bits.shift);
            let field = self.operate(And, Type::LONG, new, mask);
            let others = self.constant(!bits.mask() as i64, Type::LONG);
            let rest = self.operate(And, Type::LONG, old, others);
            let word = self.operate(Or, Type::LONG, field, rest);
            for (offset, piece) in pieces(bits.bytes()) {
                let part = Operand::Reg(self.adjust(word, UShr, 8 * offset));
                self.put(past(addr, offset), piece.width(), part, ty);
            }
            self.extract(src, Bits { shift: 0, ..bits }, ty)
        }
    }
}

/// Structs and arrays as a whole. They fit no register, so their address stands for them.
pub mod aggregates {
    use crate::abi::{RAX, RCX};
    use crate::arith::BinOp::{Or, Shl};
    use crate::arith::Width::{I8, I64};
    use crate::ast::NodeId;
    use crate::gen_ir::Lower;
    use crate::gen_x86::{CX, X0, X86};
    use crate::ir::Operand::Imm;
    use crate::ir::{Address, Op, Operand, Reg};
    use crate::machine::Mnemonic::*;
    use crate::machine::{Flags, Loc};
    use crate::memory::{at, past};
    use crate::types::{INTEGERS, Type};

    /// Cuts `size` bytes into the widest pieces that fit a register: each one's offset and type.
    pub fn pieces(size: u64) -> impl Iterator<Item = (i32, Type)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let log = (size - done).min(8).checked_ilog2()?;
            let offset = done as i32;
            done += 1 << log;
            Some((offset, INTEGERS[log as usize].unsigned()))
        })
    }

    /// An object of up to so many bytes is copied through registers.
    const MOST_IN_PIECES: u64 = 32;
    /// A pass may split a `Copy` of up to so many, so a volatile object needs pieces from the start.
    pub const MOST_SPLIT: u64 = 128;

    impl Lower<'_> {
        /// A struct stands for its address, and whoever reads through that later does not know
        /// that it is volatile. A big one is safe, as no pass touches its `Copy`.
        pub fn needs_snapshot(&self, ty: Type) -> bool {
            let types = &self.ast.types;
            types.record(ty).is_some()
                && types.has_volatile(ty)
                && types.size(ty) <= Some(MOST_SPLIT)
        }

        /// Reads a volatile struct here and now, and returns the address of the copy.
        pub fn snapshot(&mut self, from: Address, ty: Type) -> Reg {
            let copy = self.slot(ty);
            for (offset, piece) in pieces(self.ast.types.size(ty).unwrap_or(0)) {
                let addr = past(from, offset);
                let load = |dst| Op::Load { dst, addr, signed: false, volatile: true };
                let value = self.temp(piece, load);
                self.store(past(copy, offset), piece, value);
            }
            self.lea(copy)
        }

        pub fn clear(&mut self, object: NodeId) {
            let addr = self.address(object);
            self.copy(addr, None, self.ast[object].ty);
        }

        /// Copies an object from where `src` points, or zeros. A few words go through
        /// registers, where the optimiser can follow them.
        pub fn copy(&mut self, to: Address, src: Option<Reg>, ty: Type) {
            let size = self.ast.types.size(ty).unwrap_or(0);
            let most = if self.ast.types.has_volatile(ty) { MOST_SPLIT } else { MOST_IN_PIECES };
            if size > most {
                let dst = self.lea(to);
                return self.emit(I64, Op::Copy { dst, src, size: size as u32 });
            }
            for (offset, piece) in pieces(size) {
                let part = src.map(|src| Operand::Reg(self.load(at(src, offset), piece)));
                self.put(past(to, offset), piece.width(), part.unwrap_or(Imm(0)), ty);
            }
        }

        /// Up to eight bytes of `whole` as one integer, without touching any byte beyond them.
        pub fn load_bytes(&mut self, from: Address, size: u64, whole: Type) -> Reg {
            let volatile = whole.has(Type::WATCHED);
            let mut so_far = None;
            for (offset, ty) in pieces(size) {
                let addr = past(from, offset);
                let mut word = self.temp(ty, |dst| Op::Load { dst, addr, signed: false, volatile });
                if let Some(low) = so_far {
                    let high = self.adjust(word, Shl, 8 * offset);
                    word = self.operate(Or, Type::LONG, low, high);
                }
                so_far = Some(word);
            }
            so_far.unwrap_or_else(|| self.constant(0, Type::LONG))
        }

        /// A struct stands for its address, so its value is copied before anything can change it.
        pub fn kept_safe(&mut self, value: Reg, ty: Type) -> Reg {
            if self.ast.types.record(ty).is_none() {
                return value;
            }
            let copy = self.slot(ty);
            self.store(copy, ty, value)
        }
    }

    /// A copy of more bytes than this is a loop.
    const MOST_UNROLLED: i32 = 128;

    impl X86<'_> {
        /// Copies from where `src` points, or zeros: sixteen bytes at a time, then the rest.
        pub fn copy(&mut self, dst: Loc, src: Option<Loc>, size: u32) {
            let src = match src {
                Some(pointer) => Some(Loc::at(self.register(pointer, RAX), 0)),
                None => {
                    self.mov(X0, Loc::Imm(0));
                    None
                }
            };
            let whole = (size - size % 16) as i32;
            if whole > MOST_UNROLLED {
                self.copy_in_loop(dst, src, whole);
            } else {
                for offset in (0..whole).step_by(16) {
                    self.copy_sixteen(dst.plus(offset), src.map(|src| src.plus(offset)));
                }
            }
            for (offset, ty) in pieces(u64::from(size) % 16) {
                let mut value = Loc::Imm(0);
                if let Some(src) = src {
                    self.ins(Mov, ty.width(), [CX, src.plus(whole + offset)]);
                    value = CX;
                }
                self.store(ty.width(), dst.plus(whole + offset), value);
            }
        }

        /// Counts down in rcx, so that the subtraction also tests for the end.
        fn copy_in_loop(&mut self, dst: Loc, src: Option<Loc>, size: i32) {
            let index = Some((RCX, I8));
            let again = self.new_label();
            self.mov(CX, Loc::Imm((size - 16).into()));
            self.label(again);
            self.copy_sixteen(dst.indexed(index), src.map(|src| src.indexed(index)));
            self.ins(Sub, I64, [CX, Loc::Imm(16)]);
            self.jump_if(Flags::NoSign, again);
        }

        /// With no `src`, xmm0 holds zeros.
        fn copy_sixteen(&mut self, dst: Loc, src: Option<Loc>) {
            if let Some(src) = src {
                self.ins(Movups, I64, [X0, src]);
            }
            self.ins(Movups, I64, [dst, X0]);
        }
    }
}

/// Globals: functions, variables and strings, which the assembler knows by name.
pub mod globals {
    use crate::ast::{Ast, GlobalId};
    use crate::primitives::Primitive;
    use crate::source::Pos;
    use crate::types::Type;

    /// Something that the assembler knows by name.
    #[derive(Default)]
    pub struct Global {
        pub symbol: String,
        pub ty: Type,
        pub pos: Pos,
        pub is_static: bool,
        /// Whether every declaration of it says `inline` and none `extern`.
        pub is_inline: bool,
        /// Whether it may be missing when the program is linked, or be replaced by another.
        pub is_weak: bool,
        /// Whether it is a function that was declared never to return.
        pub is_noreturn: bool,
        /// Whether it is a function that was declared to depend on nothing but its arguments.
        pub is_const: bool,
        /// Whether it is a function that must be inlined, must not be, and must not be dropped.
        pub is_always_inline: bool,
        pub is_noinline: bool,
        pub is_used: bool,
        /// Whether its latest declaration gave no type, so that `int` was assumed.
        pub is_assumed: bool,
        /// Whether it may be something else than the library function of its name.
        pub is_no_builtin: bool,
        /// Whether it has a section to itself, which the linker can drop if nothing uses it.
        pub has_own_section: bool,
        /// `None` if nothing has said.
        pub visibility: Option<Visibility>,
        /// What a function's address must be a multiple of; 0 if nothing was asked for.
        pub code_align: u64,
        pub state: State,
        /// Whether it is a string literal, which may not be written although it is not `const`.
        pub is_literal: bool,
        /// Whether this file makes a pointer to it, or to a part of it.
        pub is_address_taken: bool,
        /// For a function whose body was skipped: the word in it that minic does not have.
        pub lacks: Option<String>,
        /// For a thread-local variable: the primitive that finds the running thread's copy.
        pub finder: Option<GlobalId>,
        /// For such a primitive: what it does.
        pub finds: Option<Primitive>,
        pub data: Data,
    }

    #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub enum State {
        /// It lives in some other file.
        #[default]
        Declared,
        /// `int x;` holds zeros, unless another declaration gives it a value.
        Tentative,
        Defined,
    }

    /// What a shared library lets others do with one of its globals.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Visibility {
        /// Use it, or replace it by their own.
        Default,
        /// Only use it.
        Protected,
        /// Nothing.
        Hidden,
    }

    impl Visibility {
        pub fn named(word: &str) -> Option<Visibility> {
            match word {
                "default" => Some(Visibility::Default),
                "protected" => Some(Visibility::Protected),
                // On x86-64, "internal" promises nothing more.
                "hidden" | "internal" => Some(Visibility::Hidden),
                _ => None,
            }
        }

        pub fn word(self) -> &'static str {
            ["default", "protected", "hidden"][self as usize]
        }
    }

    /// What a global holds when the program starts. Whatever lies past `bytes` is zero.
    #[derive(Clone, Default)]
    pub struct Data {
        pub bytes: Vec<u8>,
        /// The offsets at which the linker adds another global's address to the eight bytes.
        pub pointers: std::collections::BTreeMap<usize, GlobalId>,
    }

    impl Ast {
        pub fn global_ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
            (0..self.globals.len() as u32).map(GlobalId)
        }

        /// Whether a global is sure to end up at a fixed distance from the code.
        pub fn is_near(&self, id: GlobalId) -> bool {
            let Global { state, is_static, visibility, .. } = self[id];
            let is_private = is_static || visibility == Some(Visibility::Hidden);
            state > State::Declared && (is_private || !self.modes.is_shared)
        }

        /// A global that no other file can name. Its number keeps it apart from its namesakes.
        pub fn private_global(&mut self, prefix: &str, ty: Type, pos: Pos) -> GlobalId {
            let symbol = format!("{prefix}.{}", self.globals.len());
            let state = State::Defined;
            self.new_global(Global { symbol, ty, pos, is_static: true, state, ..Global::default() })
        }
    }
}

/// Linkage: how all the declarations of one name come to mean one global.
pub mod linkage {
    use crate::ast::{Ast, GlobalId, Kind};
    use crate::fault::Fault;
    use crate::fill::initialize_global;
    use crate::globals::{Global, State};
    use crate::implicit::correct_assumption;
    use crate::names::{ASSIGN, EMPTY, EXTERN, STATIC};
    use crate::parse::decl::{bind, define, link};
    use crate::parse::declarator::Declared;
    use crate::parse::{Meaning, Parser};
    use crate::source::{Result, clash};
    use crate::unusable::refuse_uses;

    pub fn global(p: &mut Parser, it: Declared) -> Result<()> {
        let id = link(p, it)?;
        if p.now.result.is_none() && p.eat(ASSIGN) {
            define(p, id, it.name)?;
            return initialize_global(p, id);
        }
        let least = if it.storage == EXTERN { State::Declared } else { State::Tentative };
        p.ast[id].state = p.ast[id].state.max(least);
        Ok(())
    }

    pub fn static_local(p: &mut Parser, it: Declared) -> Result<()> {
        let id = p.ast.private_global(&p.names.text(it.name.name), it.ty, it.name.pos);
        if it.extras.is_thread_local {
            p.ast.make_thread_local(id);
        }
        bind(p, it.name, Meaning::Global(id))?;
        if p.eat(ASSIGN) {
            initialize_global(p, id)?;
        }
        p.ast.require_object(p.ast[id].ty, it.name.pos)
    }

    /// A later declaration may add to what the earlier ones said, but not contradict it.
    pub fn redeclare(p: &mut Parser, id: GlobalId, it: Declared) -> Result<GlobalId> {
        correct_assumption(p, id, it.ty);
        check_agreement(p, id, it)?;
        let align = p.ast.types.align(it.ty);
        let both = p.ast.types.composite(p.ast[id].ty, it.ty);
        p.ast[id].ty = if align > p.ast.types.align(both) { both.aligned(align) } else { both };
        Ok(id)
    }

    fn check_agreement(p: &Parser, id: GlobalId, it: Declared) -> Result<()> {
        let earlier = &p.ast[id];
        if !p.ast.types.compatible(earlier.ty, it.ty) {
            let new = p.ast.describe(it.ty);
            let old = p.ast.describe(earlier.ty);
            return clash(
                it.name.pos,
                earlier.pos,
                Fault::Conflicting { name: p.spell(it.name), new, old },
            );
        }
        if earlier.finder.is_some() != it.extras.is_thread_local {
            let message = "{} is thread-local in one declaration and not in another";
            return p.no_clash(Some(earlier.pos), it.name, message);
        }
        let is_function = p.ast.types.signature(it.ty).is_some();
        let inherits = it.storage == EXTERN || it.storage == EMPTY && is_function;
        if inherits || earlier.is_static == (it.storage == STATIC) {
            return Ok(());
        }
        p.no_clash(Some(earlier.pos), it.name, "{} is static in one declaration and not in another")
    }

    pub fn add_extras(p: &mut Parser, id: GlobalId, it: Declared) {
        let defines_symbol = it.storage == EXTERN || is_gnu_inline(p, it) && it.storage != STATIC;
        let global = &mut p.ast[id];
        global.is_inline &= it.extras.is_inline && !defines_symbol;
        global.visibility =
            global.visibility.or(it.extras.visibility).or(it.name.pragmas.visibility());
        global.is_weak |= it.extras.is_weak;
        global.is_noinline |= it.extras.is_noinline;
        global.is_always_inline |= it.extras.is_always_inline;
        global.is_used |= it.extras.is_used;
        global.is_assumed = it.extras.is_assumed;
        global.is_noreturn |= it.extras.is_noreturn;
        global.is_const |= it.extras.is_const;
        global.code_align = global.code_align.max(it.extras.align);
        if it.extras.is_thread_local && global.finder.is_none() {
            p.ast.make_thread_local(id);
        }
    }

    /// Before C99, GNU C had the two the other way round: plain `inline` defines a symbol, and
    /// `extern inline` does not.
    pub fn is_gnu_inline(p: &Parser, it: Declared) -> bool {
        it.extras.is_inline && (p.ast.modes.has_gnu_inline || it.extras.is_gnu_inline)
    }

    /// If the body that was just read is only offered for inlining, calls may as well go to the real
    /// definition. If it must be inlined there may be none, and this one stays.
    pub fn settle_gnu_inline(p: &mut Parser, it: Declared) {
        if it.storage != EXTERN || !is_gnu_inline(p, it) {
            return;
        }
        let id = p.linked[&it.name.name];
        if it.extras.is_always_inline {
            p.ast[id].is_inline = true;
        } else {
            p.ast.definitions.pop();
            p.ast[id].state = State::Declared;
        }
    }

    /// Settles what has to wait for the end of the file.
    pub fn finish_globals(mut ast: Ast) -> Result<Ast> {
        refuse_uses(&ast)?;
        settle_inline_definitions(&mut ast);
        for id in ast.global_ids() {
            let Global { ty, pos, state, .. } = ast[id];
            if state > State::Declared && ast.types.signature(ty).is_none() {
                // `int a[];` with no later word on it has one element.
                ast[id].ty = ast.types.with_length(ty, 1);
                ast.require_object(ast[id].ty, pos)?;
            }
        }
        Ok(ast)
    }

    /// An inline definition may serve this file's calls, but the function itself is another file's.
    /// So the definition becomes static; or it is dropped, if the function's address is wanted.
    fn settle_inline_definitions(ast: &mut Ast) {
        let is_offer = |global: &Global| global.is_inline && !global.is_static;
        if !ast.definitions.iter().any(|definition| is_offer(&ast[definition.global])) {
            return;
        }
        let addresses = count_addresses(ast);
        ast.definitions.retain(|definition| {
            let global = &mut ast.globals[definition.global.index()];
            if is_offer(global) && addresses[definition.global.index()] > 0 {
                global.state = State::Declared;
                return false;
            }
            global.is_static |= global.is_inline;
            true
        });
    }

    /// For each global, how often its address is taken for anything but a call.
    fn count_addresses(ast: &Ast) -> Vec<i32> {
        let mut counts = vec![0; ast.globals.len()];
        for node in &ast.nodes {
            let (pointer, step) = match node.kind {
                Kind::Call(callee, _) => (ast[callee].kind, -1),
                kind => (kind, 1),
            };
            if let Kind::Address(named) = pointer
                && let Kind::Global(id) = ast[named].kind
            {
                counts[id.index()] += step;
            }
        }
        counts
    }
}

/// What looks like a function but needs the compiler's help. The headers' macros expand to
/// these.
pub mod builtin {
    use crate::ast::{Kind, NodeId};
    use crate::names::{
        ALLOCA, ARROW, ASM, COLON, COMMA, DEFAULT, EMPTY, EXPECT, FRAME_ADDRESS, LPAREN, Name,
        Names, OFFSETOF, OLD_ASM, PLAIN_ALLOCA, PLAIN_ASM, RPAREN, SEMICOLON, VA_ARG, VA_COPY,
        VA_START, VOLATILE,
    };
    use crate::parse::expr::{assignment, integer, postfix, rvalue};
    use crate::parse::stmt::item;
    use crate::parse::{Meaning, Parser};
    use crate::primitives::Primitive;
    use crate::source::{Pos, Result, ensure, fail};
    use crate::tagged::member;
    use crate::tokenize::{Token, TokenKind};
    use crate::type_names::type_name;
    use crate::types::{Shape, Type};
    use crate::variable_arrays::after_lengths;
    use crate::{atomic_builtins, bit_builtins};

    pub fn builtin(p: &mut Parser) -> Result<NodeId> {
        if is_pause(&p.tokens[p.at..], p.names) {
            return pause(p);
        }
        let Token { name, pos, .. } = p.take();
        let earlier = p.now.lengths.len();
        let text = p.names.bytes(name);
        let node = p.parenthesized(|p| match name {
            OFFSETOF => offset_of(p, pos),
            EXPECT => expect_hint(p, pos),
            FRAME_ADDRESS => frame_address(p, pos),
            ALLOCA | PLAIN_ALLOCA => alloca(p, pos),
            _ if let Some(count) = bit_builtins::named(text) => bit_builtins::call(p, count, pos),
            _ if let Some(it) = atomic_builtins::named(text) => atomic_builtins::call(p, it, pos),
            _ => va_macro(p, name, pos),
        })?;
        Ok(after_lengths(p, earlier, node))
    }

    fn va_macro(p: &mut Parser, name: Name, pos: Pos) -> Result<NodeId> {
        let list = va_list(p)?;
        let kind = match name {
            VA_START => {
                let message = "'va_start' is only for a function whose parameters end in '...'";
                ensure(p.now.is_variadic, pos, message)?;
                p.after(COMMA, assignment)?;
                Kind::VaStart(list)
            }
            VA_COPY => {
                let from = p.after(COMMA, va_list)?;
                Kind::Assign(p.ast.deref(list, pos)?, p.ast.deref(from, pos)?)
            }
            VA_ARG => return va_arg(p, list, pos),
            // `va_end` has nothing to undo.
            _ => Kind::Cast(list),
        };
        Ok(p.ast.stmt(kind, pos))
    }

    fn va_arg(p: &mut Parser, list: NodeId, pos: Pos) -> Result<NodeId> {
        let ty = p.after(COMMA, type_name)?;
        let passed = ty.as_argument();
        p.ast.allow(
            ty.plain() == passed,
            pos,
            "{} is passed as {}; ask for that",
            &[ty, passed],
        )?;
        p.ast.require_passable(ty, pos)?;
        Ok(p.ast.add(Kind::VaArg(list), ty, pos))
    }

    fn va_list(p: &mut Parser) -> Result<NodeId> {
        let list = rvalue(p)?;
        let types = &p.ast.types;
        // Its struct is the first record of all.
        let shape = types.pointee(p.ast.ty(list)).map(|to| types.shape(to));
        p.ast.require(
            shape == Some(&Shape::Record(0)),
            list,
            "a 'va_list' is needed here, not {}",
        )?;
        Ok(list)
    }

    pub fn argument(p: &mut Parser, ty: Type) -> Result<NodeId> {
        let value = assignment(p)?;
        p.ast.coerce(value, ty)
    }

    fn alloca(p: &mut Parser, pos: Pos) -> Result<NodeId> {
        let size = argument(p, Type::SIZE)?;
        p.now.definition.calls_alloca = true;
        let ty = p.ast.types.pointer_to(Type::VOID);
        Ok(p.ast.add(Kind::Allocate(size), ty, pos))
    }

    /// Interpreters ask for it to see how much of the stack they have used.
    fn frame_address(p: &mut Parser, pos: Pos) -> Result<NodeId> {
        ensure(integer(p)? == 0, pos, "the frame of a caller is not supported")?;
        let call = p.ast.call_primitive(Primitive::Frame, pos)?;
        p.ast[call].ty = p.ast.types.pointer_to(Type::VOID);
        Ok(call)
    }

    fn expect_hint(p: &mut Parser, pos: Pos) -> Result<NodeId> {
        let value = argument(p, Type::LONG)?;
        match p.after(COMMA, assignment)? {
            hint if p.ast.known(hint).is_none() => Ok(p.ast.sequence(hint, value)),
            _ => p.ast.cast(value, Type::LONG, pos),
        }
    }

    /// The address that the member would have in an object at address 0.
    fn offset_of(p: &mut Parser, pos: Pos) -> Result<NodeId> {
        let whole = type_name(p)?;
        let pointer = p.ast.types.pointer_to(whole);
        let null = p.ast.number(0, pointer, pos);
        let arrow = Token { name: ARROW, ..p.peek() };
        let member = p.after(COMMA, |p| member(p, null, arrow))?;
        let part = postfix(p, member)?;
        let address = p.ast.address(part, pos)?;
        p.ast.cast(address, Type::SIZE, pos)
    }

    /// generic = "_Generic" "(" assignment
    ///           ("," (type-name | "default") ":" assignment)+ ")"
    pub fn generic(p: &mut Parser) -> Result<NodeId> {
        p.take();
        let subject = p.after(LPAREN, rvalue)?;
        p.expect(COMMA)?;
        let choices = p.list(RPAREN, |p: &mut Parser| {
            let ty = if p.eat(DEFAULT) { None } else { Some(type_name(p)?) };
            Ok((ty, p.after(COLON, assignment)?))
        })?;
        let fits = |ty: Type| p.ast.types.compatible(ty, p.ast.ty(subject));
        let mut fitting = choices.iter().filter(|(ty, _)| ty.is_some_and(fits));
        let chosen = fitting.next().or(choices.iter().find(|(ty, _)| ty.is_none()));
        if let Some(&(_, second)) = fitting.next() {
            let message = "a second choice fits; an enum counts as its integer type";
            return fail(p.ast[second].pos, message);
        }
        p.ast.require(chosen.is_some(), subject, "'_Generic' has no choice for {}")?;
        Ok(chosen.map_or(subject, |&(_, value)| value))
    }

    /// static-assertion = "_Static_assert" "(" conditional ("," string+)? ")" ";"
    pub fn static_assertion(p: &mut Parser) -> Result<()> {
        let pos = p.take().pos;
        let value = p.after(LPAREN, integer)?;
        let mut message = String::from("static assertion failed");
        if p.eat(COMMA) {
            while p.peek().kind == TokenKind::Str {
                message += " ";
                message += &p.names.text(p.take().name);
            }
        }
        p.expect(RPAREN)?;
        p.expect(SEMICOLON)?;
        ensure(value != 0, pos, &message)
    }

    /// Whether a name can still mean what the C library means by it.
    fn is_library(p: &Parser, name: Name) -> bool {
        match p.scopes.get(name) {
            Some(Meaning::Global(id)) => !p.ast[id].is_static,
            other => other.is_none(),
        }
    }

    pub fn starts_builtin(p: &Parser) -> bool {
        match p.peek().name {
            PLAIN_ALLOCA => p.ahead().name == LPAREN && is_library(p, PLAIN_ALLOCA),
            name if (VA_START..=EXPECT).contains(&name) => true,
            ASM | OLD_ASM | PLAIN_ASM => is_pause(&p.tokens[p.at..], p.names),
            name => p.ahead().name == LPAREN && is_in_a_family(p.names.bytes(name)),
        }
    }

    /// Whether the tokens start with `asm ("pause"`, which spin locks write without asking. It is the
    /// only assembly that is taken. Even `asm ("")` is not, since configure would take that for a yes.
    pub fn is_pause(tokens: &[Token], names: &Names) -> bool {
        let mut rest = tokens.iter().map(|token| token.name.standard());
        if !matches!(rest.next(), Some(ASM | OLD_ASM | PLAIN_ASM)) {
            return false;
        }
        let mut rest = rest.skip_while(|&name| name == VOLATILE);
        rest.next() == Some(LPAREN) && rest.next().is_some_and(|it| names.bytes(it) == b"\"pause\"")
    }

    /// pause = "asm" "volatile"? "(" "\"pause\"" (":" ":" ":" "\"memory\"")? ")"
    ///
    /// The instruction is only a hint, so all that remains is that memory may have changed.
    fn pause(p: &mut Parser) -> Result<NodeId> {
        let pos = p.take().pos;
        p.eat(VOLATILE);
        p.expect(LPAREN)?;
        p.take();
        while p.is(COLON) || p.names.bytes(p.peek().name) == b"\"memory\"" {
            p.take();
        }
        p.expect(RPAREN)?;
        p.ast.call_primitive(Primitive::Barrier, pos)
    }

    /// These are too many to have a constant each, and are known by their spelling.
    pub fn is_in_a_family(text: &[u8]) -> bool {
        let is_known =
            || bit_builtins::named(text).is_some() || atomic_builtins::named(text).is_some();
        text.starts_with(b"__") && is_known()
    }

    /// A block whose last statement, if it is an expression, is its value.
    pub fn block_value(p: &mut Parser) -> Result<NodeId> {
        let pos = p.peek().pos;
        let mut items = Vec::new();
        let message = "a statement expression must be inside a function";
        ensure(p.now.result.is_some(), pos, message)?;
        // The declarations inside place only their own lengths.
        let lengths = std::mem::take(&mut p.now.lengths);
        p.as_operand(|p| p.scoped(|p| p.braced(|p| item(p, &mut items))))?;
        p.now.lengths = lengths;
        let Some(last) = items.pop_if(|last| p.ast.ty(*last) != Type::VOID) else {
            return Ok(p.ast.block(&items, pos));
        };
        // The value is saved, for it may be that of a variable which then changes or dies.
        let saved = p.ast.new_local(EMPTY, p.ast.ty(last), pos);
        let target = p.ast.local(saved, pos);
        items.push(p.ast.stmt(Kind::Assign(target, last), pos));
        let block = p.ast.block(&items, pos);
        let value = p.ast.local(saved, pos);
        Ok(p.ast.sequence(block, value))
    }
}

/// gcc's builtins that count and swap bits. Each is built as a tree, so a constant's is a constant.
///
///     __builtin_ctz(x)        Log(x & -x)
pub mod bit_builtins {
    use crate::arith::BinOp::{self, Add, And, Mul, Sub, UShr};
    use crate::arith::{UnOp, Width::I64};
    use crate::ast::{Ast, Kind, NodeId};
    use crate::builtin::argument;
    use crate::gen_x86::{AX, X86};
    use crate::machine::{Loc, Mnemonic};
    use crate::parse::Parser;
    use crate::source::{Pos, Result};
    use crate::types::Type;

    /// The stem of a builtin's name, and the type of its argument.
    pub type Builtin = (&'static str, Type);

    pub fn named(text: &[u8]) -> Option<Builtin> {
        let name = text.strip_prefix(b"__builtin_")?;
        let stems = ["clz", "ctz", "ffs", "popcount", "parity", "bswap"];
        let stem = stems.into_iter().find(|stem| name.starts_with(stem.as_bytes()))?;
        let ty = match (stem == "bswap", &name[stem.len()..]) {
            (true, b"16") => Type::SHORT,
            (true, b"32") | (false, b"") => Type::INT,
            (true, b"64") | (false, b"l" | b"ll") => Type::LONG,
            _ => return None,
        };
        Some((stem, ty.unsigned()))
    }

    pub fn call(p: &mut Parser, (stem, ty): Builtin, pos: Pos) -> Result<NodeId> {
        let x = argument(p, ty)?;
        let x = p.ast.convert(x, Type::SIZE);
        let bits = u64::from(ty.width().bits());
        let mut tree = Tree { ast: &mut p.ast, steps: Vec::new(), pos };
        let result = match stem {
            "clz" => {
                let top = tree.number(bits - 1);
                let highest = tree.unary(UnOp::Log, x);
                tree.binary(Sub, top, highest)
            }
            "ctz" => tree.trailing_zeros(x),
            "ffs" => tree.first_set(x),
            "popcount" => tree.ones(x),
            "parity" => {
                let ones = tree.ones(x);
                tree.with(And, ones, 1)
            }
            _ => {
                let swapped = tree.unary(UnOp::Swap, x);
                tree.with(UShr, swapped, 64 - bits)
            }
        };
        let result = tree.ast.after_steps(&tree.steps, result);
        let ty = if stem == "bswap" { ty } else { Type::INT };
        Ok(match p.ast.known(result) {
            Some(value) => p.ast.number(value, ty, pos),
            None => p.ast.convert(result, ty),
        })
    }

    /// Makes nodes of 64 bits without a sign.
    struct Tree<'a> {
        ast: &'a mut Ast,
        steps: Vec<NodeId>,
        pos: Pos,
    }

    impl Tree<'_> {
        fn number(&mut self, value: u64) -> NodeId {
            self.ast.number(value as i64, Type::SIZE, self.pos)
        }

        fn unary(&mut self, op: UnOp, x: NodeId) -> NodeId {
            self.ast.add(Kind::Unary(op, x), Type::SIZE, self.pos)
        }

        fn binary(&mut self, op: BinOp, lhs: NodeId, rhs: NodeId) -> NodeId {
            self.ast.add(Kind::Binary(op, lhs, rhs), Type::SIZE, self.pos)
        }

        fn with(&mut self, op: BinOp, x: NodeId, value: u64) -> NodeId {
            let value = self.number(value);
            self.binary(op, x, value)
        }

        /// `x & -x` has only the lowest of the bits that are set.
        fn trailing_zeros(&mut self, x: NodeId) -> NodeId {
            let x = self.ast.saved(x, &mut self.steps);
            let negated = self.unary(UnOp::Neg, x);
            let lowest = self.binary(And, x, negated);
            self.unary(UnOp::Log, lowest)
        }

        fn first_set(&mut self, x: NodeId) -> NodeId {
            let x = self.ast.saved(x, &mut self.steps);
            let zeros = self.trailing_zeros(x);
            let place = self.with(Add, zeros, 1);
            self.ast.add(Kind::If(x, place, x), Type::SIZE, self.pos)
        }

        /// The first x86-64s have no instruction for it. So neighbouring counts are added, in fields
        /// of 2, 4 and 8 bits, and a product gathers the eight bytes in the top one.
        fn ones(&mut self, mut x: NodeId) -> NodeId {
            for (distance, mask) in [(1, u64::MAX / 3), (2, u64::MAX / 5), (4, u64::MAX / 17)] {
                x = self.ast.saved(x, &mut self.steps);
                let low = self.with(And, x, mask);
                let shifted = self.with(UShr, x, distance);
                let high = self.with(And, shifted, mask);
                x = self.binary(Add, low, high);
            }
            let gathered = self.with(Mul, x, u64::MAX / 255);
            self.with(UShr, gathered, 56)
        }
    }

    impl X86<'_> {
        /// For `Swap` and `Log`, which work only in a register.
        pub fn on_all_bits(&mut self, op: UnOp, dst: Loc, src: Loc) {
            let work = self.load(dst.reg_or(AX), src);
            if op == UnOp::Swap {
                self.ins(Mnemonic::Bswap, I64, [work]);
            } else {
                self.ins(Mnemonic::Bsr, I64, [work, work]);
            }
            self.mov(dst, work);
        }
    }
}

/// C text without a function, such as `1+2+3`. It is the body of `main`.
pub mod bare_text {
    use crate::ast::{Kind, NodeId};
    use crate::names::{ELSE, LBRACE, LPAREN, MAIN, RBRACE, RPAREN, SEMICOLON};
    use crate::parse::Parser;
    use crate::parse::decl::function_body;
    use crate::parse::declarator::Declared;
    use crate::parse::stmt::item;
    use crate::source::Result;
    use crate::tokenize::Token;
    use crate::types::{Shape, Signature, Type};

    /// Whether `name(...) {` stands outside all braces.
    pub fn defines_a_function(tokens: &[Token]) -> bool {
        // Where each parenthesis or brace that is still open stands.
        let mut open = Vec::new();
        for (at, pair) in tokens.windows(2).enumerate() {
            match pair[0].name {
                LPAREN | LBRACE => open.push(at),
                RBRACE => _ = open.pop(),
                RPAREN => {
                    let Some(start) = open.pop() else { continue };
                    if open.is_empty() && is_heading(&tokens[..start], pair[1]) {
                        return true;
                    }
                }
                _ => {}
            }
        }
        false
    }

    /// Whether the parentheses between `before` and `after` hold the parameters of a definition.
    /// Only `main` may do without a type, for `whlie (x) {` is no function.
    fn is_heading(before: &[Token], after: Token) -> bool {
        match before {
            [.., Token { name: MAIN, .. }] => after.name == LBRACE || after.name.is_type_word(),
            _ if after.name != LBRACE => false,
            [.., ty, last] if last.is_identifier() || last.name == RPAREN => {
                !matches!(ty.name, SEMICOLON | RBRACE | ELSE)
            }
            _ => false,
        }
    }

    pub fn implicit_main(p: &mut Parser) -> Result<()> {
        let _rule = crate::journal::rule("implicit_main");
        let signature = Signature {
            result: Type::INT,
            params: Vec::new(),
            is_variadic: false,
            is_prototype: true,
        };
        let ty = p.ast.types.intern(Shape::Function(signature.into()));
        let name = Token { name: MAIN, ..p.peek() };
        function_body(p, Declared::new(name, ty), main_body)
    }

    /// main-body = item* expr?
    ///
    /// The last expression is the result.
    pub fn main_body(p: &mut Parser) -> Result<NodeId> {
        let pos = p.peek().pos;
        let mut items = Vec::new();
        while !p.is_at_end() {
            p.side_by_side(|p| item(p, &mut items))?;
        }
        if let Some(last) = items.pop_if(|last| p.ast.ty(*last).is_arithmetic()) {
            p.ast.notes.answer = Some(last);
            let value = p.ast.convert(last, Type::INT);
            items.push(p.ast.stmt(Kind::Return(Some(value)), p.ast[value].pos));
        }
        Ok(p.ast.block(&items, pos))
    }
}

/// C as the first edition of K&R's book wrote it.
///
///     twice(n) { ... }              int twice(int n) { ... }
///     half(x) float x; { ... }      int half(double passed) { float x = passed; ... }
pub mod old_c {
    use crate::ast::{Kind, LocalId, NodeId};
    use crate::names::{
        ASSIGN, COLON, COMMA, EMPTY, LBRACE, LBRACKET, LPAREN, Name, RPAREN, SEMICOLON, STAR,
    };
    use crate::parse::decl::function_body;
    use crate::parse::declarator::{Declared, declarator, declare_param, specifiers, starts_type};
    use crate::parse::stmt::block;
    use crate::parse::{Meaning, Parser};
    use crate::source::{Result, ensure};
    use crate::tokenize::Token;
    use crate::tokenize::TokenKind::Word;
    use crate::types::Type;
    use crate::variable_arrays::with_lengths_so_far;
    use std::collections::HashSet;

    /// Whether a declarator is next, although the specifiers from `first` on have had no type.
    pub fn leaves_out_int(p: &Parser, first: Token) -> bool {
        let next = p.peek();
        let has_specifier = next.pos != first.pos;
        let is_outermost = p.now.result.is_none() && p.now.depth.nesting == 0;
        if !has_specifier && !is_outermost || starts_type(p, next.name) {
            return false;
        }
        if !next.is_identifier() {
            return has_specifier || matches!(next.name, STAR | LPAREN);
        }
        // `itn x` is a type that is not known, and `puts("hi")` a statement in the wrong place.
        match p.tokens[p.at + 1..] {
            [Token { name: LPAREN, .. }, inner, ..] => inner.kind == Word || inner.name == RPAREN,
            _ => matches!(p.ahead().name, ASSIGN | COMMA | SEMICOLON | COLON | LBRACKET | RPAREN),
        }
    }

    pub fn assume_int(p: &mut Parser, all: &mut Declared) -> Type {
        all.extras.is_assumed = true;
        let message = "this has no type, so 'int' is assumed; write 'int' here";
        p.ast.warn("implicit-int", p.peek().pos, message);
        Type::INT
    }

    /// old-params = "(" name ("," name)* ")", in a definition
    ///
    /// The names in the list that opens at token `open`, if it is such a list.
    fn old_params(p: &Parser, open: usize) -> Option<Vec<Token>> {
        let mut names = Vec::new();
        let mut rest = &p.tokens[open + 1..];
        while let [name, mark, after @ ..] = rest
            && name.is_identifier()
            && !starts_type(p, name.name)
        {
            names.push(*name);
            match (mark.name, after.first()?.name) {
                (COMMA, _) => rest = after,
                // In a declaration, `f(point);` is more likely a type that is not known.
                (RPAREN, SEMICOLON | COMMA) => return None,
                (RPAREN, _) => return Some(names),
                _ => return None,
            }
        }
        None
    }

    pub fn has_old_params(p: &Parser, open: usize) -> bool {
        p.tokens[open + 1].is_identifier() && old_params(p, open).is_some()
    }

    /// Such names say nothing of the function's type, which is that of `f()`.
    pub fn skip_old_params(p: &mut Parser) {
        if p.now.prototypes == 1
            && let Some(names) = old_params(p, p.at - 1)
        {
            p.go_to(p.at + 2 * names.len() - 1);
        }
    }

    /// old-function = specifiers declarator (specifiers declarator ("," declarator)* ";")* block
    pub fn old_function(p: &mut Parser, mut it: Declared, params_at: usize) -> Result<()> {
        let names = old_params(p, params_at).unwrap_or_default();
        let mut listed = HashSet::new();
        for &name in &names {
            p.check(listed.insert(name.name), name, "two parameters are named {}")?;
        }
        let prototype = earlier_prototype(p, it);
        if let Some(params) = &prototype {
            let message = "{} has other parameters here than in its prototype";
            p.check(params.len() == names.len(), it.name, message)?;
            it.ty = p.ast[p.linked[&it.name.name]].ty;
        }
        function_body(p, it, |p| {
            while !p.is(LBRACE) {
                param_declaration(p, &listed)?;
            }
            let mut arrivals = Vec::new();
            for (at, &name) in names.iter().enumerate() {
                let local = param_named(p, name)?;
                arrivals.extend(arrive(p, local, prototype.as_ref().map(|params| params[at]))?);
            }
            // Lengths may depend on the parameters.
            p.now.lengths.splice(..0, arrivals);
            with_lengths_so_far(p, block)
        })
    }

    /// The parameters' types, if the function has a prototype with the same result.
    fn earlier_prototype(p: &Parser, it: Declared) -> Option<Vec<Type>> {
        let types = &p.ast.types;
        let earlier = types.signature(p.ast[*p.linked.get(&it.name.name)?].ty)?;
        let is_same = types.compatible(earlier.result, types.signature(it.ty)?.result);
        (earlier.is_prototype && !earlier.is_variadic && is_same).then(|| earlier.params.clone())
    }

    fn param_declaration(p: &mut Parser, listed: &HashSet<Name>) -> Result<()> {
        if !starts_type(p, p.peek().name) {
            return p.expect(LBRACE);
        }
        let all = specifiers(p)?;
        p.list(SEMICOLON, |p: &mut Parser| {
            let it = declarator(p, all, true)?;
            let is_listed = listed.contains(&it.name.name);
            p.check(is_listed, it.name, "{} is not in the list of parameters")?;
            declare_param(p, it)
        })?;
        Ok(())
    }

    fn param_named(p: &mut Parser, name: Token) -> Result<LocalId> {
        if let Some((Meaning::Local(local), _)) = p.scopes.get_here(name.name) {
            return Ok(local);
        }
        let word = p.spell(name);
        let message = format!("'{word}' has no type, so 'int' is assumed; write 'int {word}'");
        p.ast.warn("implicit-int", name.pos, message);
        declare_param(p, Declared::new(name, Type::INT))
    }

    /// Makes `local` the next parameter. With no prototype it is passed as an `int` or a `double` at
    /// least, and then this returns the statement that narrows it.
    fn arrive(p: &mut Parser, local: LocalId, promised: Option<Type>) -> Result<Option<NodeId>> {
        let pos = p.ast[local].pos;
        let ty = p.ast[local].ty.plain();
        let passed = promised.unwrap_or(ty.as_argument());
        p.ast.require_passable(ty, pos)?;
        if p.ast.types.compatible(passed, ty) {
            p.now.definition.params.push(local);
            return Ok(None);
        }
        ensure(
            passed == ty.as_argument(),
            pos,
            "this parameter has another type in the prototype",
        )?;
        let param = p.ast.new_local(EMPTY, passed, pos);
        p.now.definition.params.push(param);
        let value = p.ast.local(param, pos);
        let value = p.ast.convert(value, ty);
        let target = p.ast.local(local, pos);
        Ok(Some(p.ast.stmt(Kind::Assign(target, value), pos)))
    }
}

/// In C89, a call declares its function as `int f()`.
pub mod implicit {
    use crate::ast::{GlobalId, NodeId};
    use crate::fault::Fault;
    use crate::globals::{Global, State};
    use crate::names::{EXTERN, LPAREN};
    use crate::parse::Parser;
    use crate::parse::decl::link;
    use crate::parse::declarator::Declared;
    use crate::source::{Result, fail};
    use crate::tokenize::Token;
    use crate::types::{Shape, Signature, Type, Types};
    use crate::unusable::is_lacking;

    /// gcc knows the library's functions, so that `sqrt(2)` and `malloc(n)` work undeclared. These
    /// are the ones for which `int f()` would not do, each with a letter for its result and for
    /// each parameter.
    #[rustfmt::skip]
    const LIBRARY: &[(&str, &str)] = &[
        ("dd", "acos asin atan cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 log log2 \
            log10 log1p logb sqrt cbrt fabs erf erfc lgamma tgamma ceil floor trunc rint round nearbyint"),
        ("ddd", "atan2 pow fmod hypot fmin fmax fdim copysign remainder nextafter"),
        ("ddi", "ldexp scalbn"), ("ddI", "frexp"), ("ddD", "modf"), ("ld", "lround lrint"),
        ("id", "isnan isinf finite"), ("ll", "labs"), ("vi", "exit _exit"), ("v", "abort"),
        ("pz", "malloc"), ("pzz", "calloc"), ("ppz", "realloc"), ("vp", "free"),
        ("ppqz", "memcpy memmove"), ("ppiz", "memset"), ("pqiz", "memchr"), ("iqqz", "memcmp bcmp"),
        ("vpz", "bzero"), ("vqpz", "bcopy"), ("zc", "strlen"), ("zcc", "strspn strcspn"),
        ("ssc", "strcpy strcat stpcpy"), ("sscz", "strncpy strncat"), ("sc", "strdup"),
        ("scz", "strndup"), ("sci", "strchr strrchr index rindex"), ("scc", "strstr strpbrk"),
        ("iccz", "strncmp strncasecmp"),
    ];

    /// A name that means nothing here.
    pub fn undeclared(p: &mut Parser, name: Token) -> Result<NodeId> {
        if !p.ast.modes.is_before_c99 || !p.is(LPAREN) || is_lacking(name, p.peek(), p.names) {
            return fail(name.pos, Fault::NotDeclared(p.unknown(name, p.scopes.visible())));
        }
        let ty = match p.linked.get(&name.name) {
            Some(&earlier) => p.ast[earlier].ty,
            None => assumed_type(&p.names.text(name.name), &mut p.ast.types),
        };
        let word = p.quote(name.name);
        let assumed = p.ast.quote(ty);
        let message = format!("{word} is not declared, so {assumed} is assumed; declare it first");
        p.ast.warn("implicit-function-declaration", name.pos, message);
        let mut it = Declared { storage: EXTERN, ..Declared::new(name, ty) };
        it.extras.is_assumed = true;
        let id = link(p, it)?;
        Ok(p.ast.global(id, name.pos))
    }

    fn assumed_type(name: &str, types: &mut Types) -> Type {
        // `sqrtf` and `sqrtl` are `sqrt` for the other floating types.
        let variants = [("", Type::DOUBLE), ("f", Type::FLOAT), ("l", Type::LONG_DOUBLE)];
        let known = variants.into_iter().find_map(|(suffix, real)| {
            let letters = letters_of(name.strip_suffix(suffix)?)?;
            (suffix.is_empty() || letters.contains('d')).then_some((letters, real))
        });
        let (letters, real) = known.unwrap_or(("i", Type::DOUBLE));
        let mut params: Vec<_> = letters.chars().map(|it| type_of(it, real, types)).collect();
        let result = params.remove(0);
        let signature =
            Signature { result, params, is_variadic: false, is_prototype: known.is_some() };
        types.intern(Shape::Function(signature.into()))
    }

    fn letters_of(name: &str) -> Option<&'static str> {
        let has_it = |names: &str| names.split(' ').any(|known| known == name);
        LIBRARY.iter().find(|(_, names)| has_it(names)).map(|&(letters, _)| letters)
    }

    fn type_of(letter: char, real: Type, types: &mut Types) -> Type {
        let pointee = match letter {
            'v' => return Type::VOID,
            'i' => return Type::INT,
            'l' => return Type::LONG,
            'z' => return Type::SIZE,
            'd' => return real,
            'I' => Type::INT,
            'D' => real,
            'p' => Type::VOID,
            's' => Type::CHAR,
            'q' => types.qualify(Type::VOID, Type::CONST),
            _ => types.qualify(Type::CHAR, Type::CONST),
        };
        types.pointer_to(pointee)
    }

    /// As in gcc, a function that was taken for `int f()` may turn out to be `void`.
    pub fn correct_assumption(p: &mut Parser, id: GlobalId, ty: Type) {
        let Global { is_assumed, state, ty: assumed, .. } = p.ast[id];
        let Some(old) = p.ast.types.signature(assumed) else { return };
        let Some(new) = p.ast.types.signature(ty) else { return };
        let is_guess = is_assumed && state == State::Declared && !old.is_prototype;
        let suits_the_calls = new.params.iter().all(|&param| param == param.as_argument());
        if is_guess && new.result == Type::VOID && suits_the_calls {
            p.ast[id].ty = ty;
        }
    }
}

/// What threads and a few builtins need of the machine, and the IR has no instruction for.
///
/// To the IR each is a call, and no pass moves an access to memory across a call. Only at the very
/// end does it become the instructions that it stands for:
///
///     call minic.swap4        mov rax, rsi;  lock cmpxchg [rdi], edx
pub mod primitives {
    use crate::abi::{Places, RDI, RSI};
    use crate::arith::Width::{self, I8, I16, I32, I64};
    use crate::ast::{Ast, GlobalId, NodeId};
    use crate::gen_ir::Lower;
    use crate::gen_x86::{AX, BP, DX};
    use crate::globals::Global;
    use crate::ir::{Callee, Op, Operand, Reg};
    use crate::machine::Mnemonic::{Call, Cmpxchg, Mfence, Mov, PaddedCall, PaddedLea};
    use crate::machine::{Code, Instruction, Item, Line, Loc};
    use crate::source::{Pos, Result};
    use crate::types::{Shape, Signature, Type};

    #[derive(Clone, Copy, PartialEq)]
    pub enum Primitive {
        /// Is no instruction. On x86, a load is never overtaken by what comes after it.
        Barrier,
        /// Waits until every processor sees the stores so far.
        Fence,
        /// Of an address, an expected value and a new one. Stores the new if it finds the expected,
        /// in one step, and returns what it has found.
        Swap(Width),
        /// Returns rbp. As it counts as a call, its function is sure to have a frame.
        Frame,
        /// Returns the address of the running thread's copy, by way of the library's `helper`.
        Find { variable: GlobalId, helper: GlobalId },
    }

    /// No name in C has a dot.
    const ALL: [(&str, Primitive); 7] = [
        ("minic.frame_address", Primitive::Frame),
        ("minic.barrier", Primitive::Barrier),
        ("minic.mfence", Primitive::Fence),
        ("minic.swap1", Primitive::Swap(I8)),
        ("minic.swap2", Primitive::Swap(I16)),
        ("minic.swap4", Primitive::Swap(I32)),
        ("minic.swap8", Primitive::Swap(I64)),
    ];

    impl Global {
        pub fn primitive(&self) -> Option<Primitive> {
            if !self.symbol.starts_with("minic.") {
                return None;
            }
            match ALL.iter().find(|(name, _)| *name == self.symbol) {
                Some(&(_, primitive)) => Some(primitive),
                None => self.finds,
            }
        }
    }

    impl Ast {
        /// This comes at their first mention, since `gen_ir` cannot add to the tree.
        pub fn declare_primitives(&mut self) {
            if self.notes.primitives.is_some() {
                return;
            }
            self.notes.primitives = Some(GlobalId(self.globals.len() as u32));
            for (name, _) in ALL {
                self.declare_helper(name.into());
            }
            self.notes.thread_helper = self.declare_helper("__tls_get_addr".into());
        }

        pub fn declare_helper(&mut self, symbol: String) -> GlobalId {
            let params = Vec::new();
            let it =
                Signature { result: Type::VOID, params, is_variadic: false, is_prototype: true };
            let ty = self.types.intern(Shape::Function(it.into()));
            self.new_global(Global { symbol, ty, ..Global::default() })
        }

        /// For one that takes no arguments.
        pub fn call_primitive(&mut self, primitive: Primitive, pos: Pos) -> Result<NodeId> {
            self.declare_primitives();
            let callee = self.global(self.id_of(primitive), pos);
            self.call(callee, Vec::new())
        }

        fn id_of(&self, primitive: Primitive) -> GlobalId {
            let first = self.notes.primitives.expect("whatever is atomic has declared them");
            GlobalId(first.0 + ALL.iter().take_while(|(_, it)| *it != primitive).count() as u32)
        }
    }

    impl Lower<'_> {
        pub fn primitive(&mut self, primitive: Primitive, args: &[Reg]) {
            let mut places = Places::default();
            for &arg in args {
                self.emit(I64, Op::Arg { src: Operand::Reg(arg), place: places.scalar(I64) });
            }
            let callee = Callee::Direct(self.ast.id_of(primitive));
            self.emit(I64, Op::Call { callee, stack: 0, floats: None });
        }
    }

    pub fn expand(code: &mut Code, globals: &[Global]) {
        let called = |line: &Line| match line.item {
            Item::Instruction(Instruction {
                mnemonic: Call,
                operands: [Some(Loc::Function(id)), _],
                ..
            }) => globals[id.index()].primitive(),
            _ => None,
        };
        if code.lines.iter().all(|line| called(line).is_none()) {
            return;
        }
        for line in std::mem::take(&mut code.lines) {
            let Some(primitive) = called(&line) else {
                code.lines.push(line);
                continue;
            };
            for instruction in instructions(primitive) {
                code.lines.push(Line { item: Item::Instruction(instruction), ..line });
            }
        }
    }

    fn instructions(primitive: Primitive) -> Vec<Instruction> {
        match primitive {
            Primitive::Barrier => Vec::new(),
            Primitive::Frame => vec![Instruction::new(Mov, I64, [AX, BP])],
            Primitive::Fence => vec![Instruction::new(Mfence, I64, [])],
            Primitive::Swap(width) => vec![
                Instruction::new(Mov, I64, [AX, Loc::Reg(RSI)]),
                Instruction::new(Cmpxchg, width, [Loc::at(RDI, 0), DX]),
            ],
            Primitive::Find { variable, helper } => vec![
                Instruction::new(PaddedLea, I64, [Loc::Reg(RDI), Loc::ThreadEntry(variable)]),
                Instruction::new(PaddedCall, I64, [Loc::Function(helper)]),
            ],
        }
    }
}

/// `_Atomic`. Every access is sequentially consistent, which serves for any weaker order too.
///
///     x        a load, and a barrier
///     x = 1    a store, and a fence
///     x += 1   L:  old = x;  new = old + 1;  if swap(&x, old, new) != old goto L
pub mod atomics {
    use crate::abi::result_place;
    use crate::arith::{Cond, UnOp, Width};
    use crate::ast::{Ast, NodeId};
    use crate::gen_ir::{Lower, Spot};
    use crate::ir::{Odds, Op, Operand, Reg};
    use crate::memory::at;
    use crate::names::{ATOMIC, LPAREN};
    use crate::parse::Parser;
    use crate::primitives::Primitive;
    use crate::source::{Pos, Result};
    use crate::type_names::type_name;
    use crate::types::Type;

    pub fn starts_atomic_type(p: &Parser) -> bool {
        p.is(ATOMIC) && p.ahead().name == LPAREN
    }

    /// atomic-type = "_Atomic" "(" type-name ")"
    pub fn atomic_type(p: &mut Parser) -> Result<Type> {
        let pos = p.take().pos;
        let ty = p.parenthesized(type_name)?;
        p.ast.atomic(ty, pos)
    }

    /// The integer type that has as many bits as a scalar.
    pub fn bits_of(ty: Type) -> Type {
        match ty.width() {
            Width::F32 => Type::INT,
            Width::F64 => Type::LONG,
            _ => ty.plain(),
        }
    }

    impl Ast {
        /// The machine can swap at most eight bytes in one step.
        pub fn atomic(&mut self, ty: Type, pos: Pos) -> Result<Type> {
            let fits = self.types.is_scalar(ty) && ty.width() != Width::F80;
            let message =
                "an atomic {} is not supported, only a number or a pointer of up to 8 bytes";
            self.allow(fits, pos, message, &[ty.plain()])?;
            self.declare_primitives();
            Ok(self.types.qualify(ty, Type::ATOMIC))
        }

        /// Looks at all that a declared type leads to.
        pub fn check_atomic(&mut self, ty: Type, pos: Pos) -> Result<()> {
            let mut next = self.notes.primitives.and(Some(ty));
            while let Some(ty) = next {
                if ty.has(Type::ATOMIC) {
                    self.atomic(ty, pos)?;
                }
                next = self.types.pointee(ty).or(self.types.element(ty));
            }
            Ok(())
        }
    }

    impl Lower<'_> {
        /// If another thread has changed the object meanwhile, the swap fails, and all starts again.
        pub fn update_atomically(
            &mut self,
            target: NodeId,
            value: NodeId,
            yields_old: bool,
        ) -> Reg {
            let ty = self.ast.ty(target);
            let width = bits_of(ty).width();
            let addr = self.address(target);
            let pointer = self.lea(addr);
            let again = self.f.new_label();
            self.label(again);
            let addr = at(pointer, 0);
            let old =
                self.temp(ty, |dst| Op::Load { dst, addr, signed: ty.is_signed(), volatile: true });
            let outer = self.now.old.replace((Spot::Reg(old), ty));
            let new = self.value(value);
            self.now.old = outer;
            let expected = self.bits(old, ty);
            let desired = self.bits(new, ty);
            self.primitive(Primitive::Swap(width), &[pointer, expected, desired]);
            let lhs = self.temp(Type::LONG, |dst| Op::Param { dst, place: result_place(width) });
            let rhs = Operand::Reg(expected);
            let odds = Odds::Even;
            self.emit(
                width,
                Op::Branch { cond: Cond::Ne, when: true, odds, lhs, rhs, target: again },
            );
            if yields_old { old } else { new }
        }

        fn bits(&mut self, src: Reg, ty: Type) -> Reg {
            if !ty.is_float() {
                return src;
            }
            self.temp(bits_of(ty), |dst| Op::Unary { op: UnOp::Bits, dst, src })
        }
    }
}

/// gcc's `__atomic_` and `__sync_` builtins. Each treats its object as `_Atomic`, and is a load, an
/// assignment or an update of that.
///
///     __atomic_exchange_n(p, v, order)        an update whose new value is v, and which yields the old
pub mod atomic_builtins {
    use crate::arith::{BinOp, Cond, UnOp};
    use crate::ast::{Ast, Kind, NodeId};
    use crate::atomics::bits_of;
    use crate::fault::Fault;
    use crate::names::{COMMA, RPAREN};
    use crate::parse::Parser;
    use crate::parse::expr::rvalue;
    use crate::primitives::Primitive;
    use crate::source::{Pos, Result, fail};
    use crate::types::Type;

    #[derive(Clone, Copy, PartialEq)]
    pub enum Action {
        Load,
        Store,
        Exchange,
        /// These two store only if they find what is expected. They yield whether, or what they found.
        TrySwap,
        Swap,
        /// As `Exchange` with 1 and `Store` with 0, on one byte.
        SetFlag,
        ClearFlag,
        /// With `nand`, the bits are flipped afterwards. Only C11's own functions count in elements.
        Change {
            op: BinOp,
            flips: bool,
            yields_old: bool,
            by_elements: bool,
        },
        Fence,
        IsLockFree,
    }

    /// What it does, and a letter for each argument: the `p`ointer to the object, a `v`alue, or a pointer
    /// to an `i`nput, to what is `e`xpected, or to room for the `r`esult. A `-` is only run.
    pub type Builtin = (Action, &'static str);

    pub fn named(text: &[u8]) -> Option<Builtin> {
        use Action::*;
        Some(match str::from_utf8(text).ok()? {
            "__atomic_load_n" => (Load, "p-"),
            "__atomic_load" => (Load, "pr-"),
            "__atomic_store_n" => (Store, "pv-"),
            "__atomic_store" => (Store, "pi-"),
            "__sync_lock_release" => (Store, "p"),
            "__atomic_exchange_n" => (Exchange, "pv-"),
            "__atomic_exchange" => (Exchange, "pir-"),
            "__sync_lock_test_and_set" => (Exchange, "pv"),
            "__atomic_compare_exchange_n" => (TrySwap, "pev---"),
            "__atomic_compare_exchange" => (TrySwap, "pei---"),
            "__sync_bool_compare_and_swap" => (TrySwap, "pvv"),
            "__sync_val_compare_and_swap" => (Swap, "pvv"),
            "__atomic_test_and_set" => (SetFlag, "p-"),
            "__atomic_clear" => (ClearFlag, "p-"),
            "__atomic_thread_fence" | "__atomic_signal_fence" => (Fence, "-"),
            "__sync_synchronize" => (Fence, ""),
            "__atomic_always_lock_free" | "__atomic_is_lock_free" => (IsLockFree, "v-"),
            name => return change(name),
        })
    }

    /// Such as `__atomic_fetch_add` and `__sync_or_and_fetch`.
    fn change(name: &str) -> Option<Builtin> {
        let families =
            [("__atomic_", "", "pv-"), ("__c11_atomic_", "", "pv-"), ("__sync_", "and_", "pv")];
        let (prefix, and, letters) = families.into_iter().find(|it| name.starts_with(it.0))?;
        let name = &name[prefix.len()..];
        let fetch_first = name.strip_prefix(&format!("fetch_{and}"));
        let word = fetch_first.or(name.strip_suffix(&format!("_{and}fetch")))?;
        let op = match word {
            "add" => BinOp::Add,
            "sub" => BinOp::Sub,
            "and" | "nand" => BinOp::And,
            "or" => BinOp::Or,
            "xor" => BinOp::Xor,
            _ => return None,
        };
        let yields_old = fetch_first.is_some();
        let by_elements = prefix == "__c11_atomic_";
        Some((Action::Change { op, flips: word == "nand", yields_old, by_elements }, letters))
    }

    pub fn call(p: &mut Parser, (action, letters): Builtin, pos: Pos) -> Result<NodeId> {
        let mut args = Vec::new();
        while !p.is(RPAREN) && (args.is_empty() || p.eat(COMMA)) {
            args.push(p.nested(rvalue)?);
        }
        if args.len() != letters.len() {
            return fail(pos, Fault::ArgumentCount { wanted: letters.len(), given: args.len() });
        }
        let mut call =
            Call { ast: &mut p.ast, pos, steps: Vec::new(), values: Vec::new(), out: None };
        let mut object = None;
        for (letter, arg) in letters.chars().zip(args) {
            match letter {
                'p' => object = Some(call.object(arg, action)?),
                _ => call.take(letter, arg, object, action)?,
            }
        }
        let result = match object {
            Some(object) => call.act(action, object)?,
            None => call.act_without_object(action)?,
        };
        Ok(call.ast.after_steps(&call.steps, result))
    }

    struct Call<'a> {
        ast: &'a mut Ast,
        pos: Pos,
        /// What has to run first. An update may be tried again, and so uses only saved values.
        steps: Vec<NodeId>,
        values: Vec<NodeId>,
        /// Where the value that is found is to be put.
        out: Option<NodeId>,
    }

    impl Call<'_> {
        fn object(&mut self, pointer: NodeId, action: Action) -> Result<NodeId> {
            let given = self.ast.deref(pointer, self.pos)?;
            let is_flag = matches!(action, Action::SetFlag | Action::ClearFlag);
            let ty = if is_flag { Type::CHAR } else { self.ast[given].ty };
            let ty = self.ast.atomic(ty, self.ast[pointer].pos)?;
            let object = self.ast.add(Kind::Deref(pointer), ty, self.pos);
            if action != Action::Load {
                self.ast.assignable(object, self.pos)?;
            }
            Ok(object)
        }

        fn take(
            &mut self,
            letter: char,
            mut arg: NodeId,
            object: Option<NodeId>,
            action: Action,
        ) -> Result<()> {
            let ty = match object {
                Some(object) if !matches!(action, Action::Change { .. }) => self.ast.ty(object),
                _ => Type::SIZE,
            };
            if letter == '-' {
                if self.ast.known(arg).is_none() {
                    self.steps.push(arg);
                }
                return Ok(());
            }
            if letter != 'v' {
                // What lies there is taken as bytes, whatever type it is given with.
                let given = self.ast.deref(arg, self.pos)?;
                let fits = self.ast.types.size(self.ast.ty(given)) == self.ast.types.size(ty);
                self.ast.require(
                    fits,
                    arg,
                    "{} does not point to something of the object's size",
                )?;
                let pointer = self.ast.saved(arg, &mut self.steps);
                arg = self.ast.add(Kind::Deref(pointer), ty, self.pos);
                if letter != 'i' && self.out.is_none() {
                    self.out = Some(arg);
                }
            }
            if letter != 'r' {
                let value = self.ast.cast(arg, ty, self.pos)?;
                self.values.push(self.ast.saved(value, &mut self.steps));
            }
            Ok(())
        }

        fn act_without_object(&mut self, action: Action) -> Result<NodeId> {
            let Some(&size) = self.values.first().filter(|_| action == Action::IsLockFree) else {
                return self.ast.call_primitive(Primitive::Fence, self.pos);
            };
            let fits = matches!(self.ast.integer_constant(size)?, 1 | 2 | 4 | 8);
            Ok(self.ast.number(fits.into(), Type::BOOL, self.pos))
        }

        fn act(&mut self, action: Action, object: NodeId) -> Result<NodeId> {
            let ty = self.ast.ty(object);
            let flag = self.ast.number((action == Action::SetFlag).into(), ty, self.pos);
            let value = self.values.last().copied().unwrap_or(flag);
            let found = match action {
                Action::Load => self.ast.cast(object, ty, self.pos)?,
                Action::Exchange | Action::SetFlag => self.update(object, value, true),
                Action::TrySwap => return self.try_swap(object),
                Action::Swap => self.swap(object),
                Action::Change { op, flips, yields_old, by_elements } => {
                    let new = self.changed(object, op, flips, by_elements)?;
                    self.update(object, new, yields_old)
                }
                _ => return Ok(self.ast.stmt(Kind::Assign(object, value), self.pos)),
            };
            Ok(match self.out {
                Some(room) => self.ast.stmt(Kind::Assign(room, found), self.pos),
                None if action == Action::SetFlag => self.ast.convert(found, Type::BOOL),
                None => found,
            })
        }

        fn update(&mut self, target: NodeId, value: NodeId, yields_old: bool) -> NodeId {
            self.ast.add(Kind::Update { target, value, yields_old }, self.ast.ty(target), self.pos)
        }

        fn old(&mut self, object: NodeId) -> NodeId {
            self.ast.add(Kind::Old, self.ast.ty(object), self.pos)
        }

        /// The arithmetic has no sign, since it is to wrap.
        fn changed(
            &mut self,
            object: NodeId,
            op: BinOp,
            flips: bool,
            by_elements: bool,
        ) -> Result<NodeId> {
            let ty = self.ast.ty(object);
            self.ast.require(!ty.is_float(), object, "this builtin does not take {}")?;
            let mut old = self.old(object);
            if ty.is_integer() || !by_elements {
                old = self.ast.convert(old, Type::SIZE);
            }
            let mut new = self.ast.binary(op, old, self.values[0], self.pos)?;
            if flips {
                new = self.ast.unary(Some(UnOp::Not), new, self.pos)?;
            }
            Ok(self.ast.convert(new, ty))
        }

        /// If it finds something else than is expected, it stores that again.
        fn swap(&mut self, object: NodeId) -> NodeId {
            let old = self.old(object);
            let is_expected = self.is_expected(old);
            let same = self.old(object);
            let new = self.ast.add(
                Kind::If(is_expected, self.values[1], same),
                self.ast.ty(object),
                self.pos,
            );
            self.update(object, new, true)
        }

        fn try_swap(&mut self, object: NodeId) -> Result<NodeId> {
            let found = self.swap(object);
            let found = self.ast.saved(found, &mut self.steps);
            if let Some(expected) = self.out {
                let has_swapped = self.is_expected(found);
                let nothing = self.ast.block(&[], self.pos);
                let tell = self.ast.stmt(Kind::Assign(expected, found), self.pos);
                let tell = self.ast.block(&[tell], self.pos);
                let choice = self.ast.stmt(Kind::If(has_swapped, nothing, tell), self.pos);
                self.steps.push(self.ast.block(&[choice], self.pos));
            }
            Ok(self.is_expected(found))
        }

        /// Floats are compared by their bits, so a NaN may be expected.
        fn is_expected(&mut self, found: NodeId) -> NodeId {
            let [lhs, rhs] = [found, self.values[0]].map(|node| match self.ast.ty(node) {
                ty if ty.is_float() => {
                    self.ast.add(Kind::Unary(UnOp::Bits, node), bits_of(ty), self.pos)
                }
                _ => node,
            });
            self.ast.add(Kind::Binary(BinOp::Compare(Cond::Eq), lhs, rhs), Type::BOOL, self.pos)
        }
    }
}

/// `_Thread_local`. Each use of such a variable asks the C library where this thread's copy is.
///
///     n        data16 lea rdi, [rip+n@TLSGD];  call __tls_get_addr;  [rax]
///
/// That is the ABI's most general way, and so is right in any library. In a program, the linker puts a
/// quicker way in its place. The padding gives it room for that.
pub mod thread_locals {
    use crate::abi::result_place;
    use crate::arith::Width::I64;
    use crate::ast::{Ast, GlobalId};
    use crate::gen_ir::Lower;
    use crate::ir::{Address, Callee, Op};
    use crate::memory::at;
    use crate::names::{EMPTY, EXTERN, STATIC};
    use crate::parse::Parser;
    use crate::parse::declarator::Declared;
    use crate::primitives::Primitive;
    use crate::source::Result;
    use crate::types::Type;

    pub fn check_storage(p: &Parser, it: Declared) -> Result<()> {
        if !it.extras.is_thread_local {
            return Ok(());
        }
        let is_outside = p.now.result.is_none() && p.now.prototypes == 0;
        let lasts = matches!(it.storage, STATIC | EXTERN) || it.storage == EMPTY && is_outside;
        let is_variable = p.ast.types.signature(it.ty).is_none() && it.name.name != EMPTY;
        p.check(
            lasts && is_variable,
            it.name,
            "only a global or a static variable can be thread-local",
        )
    }

    impl Ast {
        pub fn make_thread_local(&mut self, variable: GlobalId) {
            self.declare_primitives();
            let finder = self.declare_helper(format!("minic.find.{}", self[variable].symbol));
            self[finder].finds =
                Some(Primitive::Find { variable, helper: self.notes.thread_helper });
            // Within one call of a function it always gives the same, so it may leave a loop.
            self[finder].is_const = true;
            self[variable].finder = Some(finder);
        }
    }

    impl Lower<'_> {
        pub fn own_copy(&mut self, finder: GlobalId) -> Address {
            self.emit(I64, Op::Call { callee: Callee::Direct(finder), stack: 0, floats: None });
            at(self.temp(Type::SIZE, |dst| Op::Param { dst, place: result_place(I64) }), 0)
        }
    }
}

/// `static inline` functions that need something which minic lacks, such as inline assembly.
///
/// Headers define many that a program never calls. So such a body is skipped, and only a use of the
/// function is an error.
pub mod unusable {
    use crate::ast::{Ast, Kind};
    use crate::names::{EXPECT, GOTO, LBRACE, LPAREN, Names, RBRACE, STATIC, VA_LIST, VOLATILE};
    use crate::parse::decl::link;
    use crate::parse::declarator::Declared;
    use crate::parse::{Meaning, Parser};
    use crate::source::{Result, fail};
    use crate::tokenize::Token;

    /// Whether `word`, before `next`, is a keyword or a builtin of gcc's that minic does not have.
    pub fn is_lacking(word: Token, next: Token, names: &Names) -> bool {
        let text = names.bytes(word.name);
        if crate::builtin::is_in_a_family(text) {
            return false;
        }
        if text.starts_with(b"__builtin_") {
            return !(VA_LIST..=EXPECT).contains(&word.name);
        }
        // These may also be the names of a program's own variables.
        let is_gnu =
            text == b"asm" || text.starts_with(b"__sync_") || text.starts_with(b"__atomic_");
        let is_used_so = matches!(next.name.standard(), LPAREN | VOLATILE | GOTO);
        word.name.is_unsupported() || is_gnu && is_used_so
    }

    /// Returns whether it has skipped the body that is next.
    pub fn skip_if_unusable(p: &mut Parser, it: Declared) -> Result<bool> {
        if it.storage != STATIC || it.extras.is_used {
            return Ok(false);
        }
        let Some(end) = end_of_body(p) else { return Ok(false) };
        let body = &p.tokens[p.at..end];
        let Some(word) = (1..body.len()).find_map(|at| lacked(p, &body[at - 1..])) else {
            return Ok(false);
        };
        let id = link(p, it)?;
        p.ast[id].lacks = Some(word);
        p.go_to(end);
        Ok(true)
    }

    /// The index of the token after the brace that closes the next one.
    fn end_of_body(p: &Parser) -> Option<usize> {
        let mut depth = 0;
        for (at, token) in p.tokens.iter().enumerate().skip(p.at) {
            depth += i32::from(token.name == LBRACE) - i32::from(token.name == RBRACE);
            if depth == 0 {
                return Some(at + 1);
            }
        }
        None
    }

    /// What a body needs that minic lacks, if it has the first of these tokens.
    fn lacked(p: &Parser, tokens: &[Token]) -> Option<String> {
        let &[word, next, ..] = tokens else { return None };
        match p.scopes.get(word.name) {
            Some(Meaning::Global(id)) => p.ast[id].lacks.clone(),
            None if is_lacking(word, next, p.names)
                && !crate::builtin::is_pause(tokens, p.names) =>
            {
                Some(p.spell(word))
            }
            _ => None,
        }
    }

    pub fn refuse_uses(ast: &Ast) -> Result<()> {
        if ast.globals.iter().all(|global| global.lacks.is_none()) {
            return Ok(());
        }
        for node in &ast.nodes {
            if let Kind::Global(id) = node.kind
                && let Some(word) = &ast[id].lacks
            {
                let name = &ast[id].symbol;
                return fail(node.pos, format!("'{name}' needs '{word}', which is not supported"));
            }
        }
        Ok(())
    }
}

/// The calling convention for structs, which are sorted eight bytes at a time into classes.
pub mod classes {
    use crate::abi::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, Place, Places, RAX, RDX, Register, xmm};
    use crate::arith::Width;
    use crate::types::{Bits, INTEGERS, Record, Type, Types};

    /// The places of a value's first and second eight bytes. Padding has none, and what travels in
    /// one piece has only the first.
    pub type Route = [Option<Place>; 2];

    impl Places {
        /// A struct goes in registers only if there are enough for all of it.
        pub fn argument(&mut self, types: &Types, ty: Type) -> Route {
            if types.is_scalar(ty) {
                return [Some(self.scalar(ty.width())), None];
            }
            let classes = classify(types, ty);
            let count = |class: Class| classes.iter().filter(|&&other| other == class).count();
            let has_room = self.integers + count(Class::Integer) <= INTEGER_ARGUMENTS.len()
                && self.floats + count(Class::Float) <= FLOAT_ARGUMENTS;
            if classes[0] < Class::X87 && has_room {
                return classes.map(|class| self.register(class, &INTEGER_ARGUMENTS));
            }
            let size = types.size(ty).unwrap_or(0);
            let offset = self.on_stack(size, types.align(ty.plain()));
            [Some(Place::Block { offset, size: size as u32 }), None]
        }

        fn register(&mut self, class: Class, integers: &[Register]) -> Option<Place> {
            let (register, taken) = match class {
                Class::Integer => (integers[self.integers], &mut self.integers),
                Class::Float => (xmm(self.floats as u8), &mut self.floats),
                _ => return None,
            };
            *taken += 1;
            Some(Place::Register(register))
        }
    }

    /// Where a function leaves its result; `None` if the caller has to pass room for it.
    pub fn result_route(types: &Types, ty: Type) -> Option<Route> {
        let mut places = Places::default();
        match classify(types, ty) {
            [Class::Memory, _] => None,
            [Class::X87, _] => Some([Some(Place::X87), None]),
            classes => Some(classes.map(|class| places.register(class, &[RAX, RDX]))),
        }
    }

    /// What eight bytes hold. Where two kinds share them, mostly the later of these wins.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Class {
        Padding,
        Float,
        Integer,
        X87,
        Memory,
    }

    fn classify(types: &Types, ty: Type) -> [Class; 2] {
        let is_small = types.size(ty) <= Some(16);
        let [low, high] = if is_small { classes_at(types, ty, 0) } else { [Class::Memory; 2] };
        let is_torn = (low == Class::X87) != (high == Class::X87);
        if is_torn || low.max(high) == Class::Memory { [Class::Memory; 2] } else { [low, high] }
    }

    /// What something of type `ty`, at `offset` in the whole, puts into each half of the whole.
    fn classes_at(types: &Types, ty: Type, offset: u64) -> [Class; 2] {
        let mut own = [Class::Padding; 2];
        let Some(size @ 1..) = types.size(ty) else { return own };
        let class = match (types.record(ty), types.element(ty), ty.width()) {
            (Some(record), ..) => return of_record(types, record, offset),
            // gcc looks only at the first element, though packing may misalign the others.
            (_, Some(element), _) => match classes_at(types, element, offset) {
                [first, Class::Padding] => first,
                classes => return classes,
            },
            _ if !offset.is_multiple_of(size) => Class::Memory,
            (.., Width::F80) => Class::X87,
            (.., Width::F32 | Width::F64) => Class::Float,
            _ => Class::Integer,
        };
        own[offset as usize / 8..(offset + size).div_ceil(8).min(2) as usize].fill(class);
        own
    }

    fn of_record(types: &Types, record: &Record, offset: u64) -> [Class; 2] {
        let mut classes = [Class::Padding; 2];
        for member in record.members.iter().chain(&record.unnamed) {
            let start = offset + member.offset;
            let mut add = |ty: Type, at: u64| classes = merge(classes, classes_at(types, ty, at));
            match member.bits.map(Bits::bytes) {
                None => add(member.ty, start),
                // In a union, gcc takes a bit-field for the least integer that holds it.
                Some(bytes) if record.is_union => {
                    add(INTEGERS[bytes.next_power_of_two().ilog2() as usize], start)
                }
                Some(bytes) => {
                    for byte in 0..bytes {
                        add(Type::CHAR, start + byte);
                    }
                }
            }
        }
        classes
    }

    fn merge(old: [Class; 2], new: [Class; 2]) -> [Class; 2] {
        [0, 1].map(|half| match (old[half].min(new[half]), old[half].max(new[half])) {
            (Class::Integer, Class::X87) => Class::Integer,
            (Class::Float, Class::X87) => Class::Memory,
            (_, later) => later,
        })
    }
}

/// Values as they cross a call. A struct may be cut in two, and travel in two registers.
pub mod crossing {
    use crate::abi::{Place, Places};
    use crate::arith::Width::I64;
    use crate::ast::NodeId;
    use crate::classes::{Route, result_route};
    use crate::gen_ir::Lower;
    use crate::ir::{Address, Base, Op, Operand, Reg};
    use crate::memory::{at, past};
    use crate::types::{Type, Types};

    /// Part of a value on its way across a call.
    pub struct Part {
        pub place: Place,
        pub ty: Type,
        /// Where it lies in the whole.
        pub offset: i32,
        pub reg: Reg,
    }

    /// Where a call's struct result is to go. For a big one, how the address of that is passed.
    #[derive(Clone, Copy)]
    pub struct Room {
        addr: Address,
        hidden: Option<Route>,
    }

    /// The type of the part of `whole` that takes this place.
    fn part_type(types: &Types, whole: Type, place: Place) -> Type {
        match place {
            _ if types.is_scalar(whole) => whole,
            Place::X87 => Type::LONG_DOUBLE,
            _ => Type::LONG,
        }
    }

    impl Lower<'_> {
        /// Adds the parts of `value` to `parts`.
        pub fn take_apart(&mut self, route: Route, whole: Type, value: Reg, parts: &mut Vec<Part>) {
            let types = &self.ast.types;
            for (place, offset) in route.into_iter().zip([0, 8]) {
                let Some(place) = place else { continue };
                let ty = part_type(types, whole, place);
                let reg = match place {
                    _ if ty == whole => value,
                    Place::Block { .. } => value,
                    Place::X87 => self.load(at(value, 0), ty),
                    _ => {
                        let left = types.size(whole).unwrap_or(0) - offset as u64;
                        self.load_bytes(at(value, offset), left.min(8), whole)
                    }
                };
                parts.push(Part { place, ty, offset, reg });
            }
        }

        fn receive(&mut self, route: Route, whole: Type) -> Vec<Part> {
            let mut parts = Vec::new();
            for (place, offset) in route.into_iter().zip([0, 8]) {
                let Some(place) = place else { continue };
                let ty = part_type(&self.ast.types, whole, place);
                let reg = self.temp(ty, |dst| Op::Param { dst, place });
                parts.push(Part { place, ty, offset, reg });
            }
            parts
        }

        pub fn assemble(&mut self, addr: Address, parts: &[Part]) {
            for part in parts {
                self.store(past(addr, part.offset), part.ty, part.reg);
            }
        }

        /// A struct that the caller has put on the stack is used where it lies.
        pub fn receive_param(&mut self, addr: Address, route: Route, ty: Type) -> Vec<Part> {
            if let (Base::Slot(slot), Some(Place::Block { offset, .. })) = (addr.base, route[0]) {
                self.f.slots[slot as usize].argument = Some(offset);
                return Vec::new();
            }
            self.receive(route, ty)
        }

        /// A function that returns a big struct is told where to put it, by a hidden first argument.
        pub fn take_result_address(&mut self, places: &mut Places) {
            let types = &self.ast.types;
            if result_route(types, self.ast.result_of(self.f.global)).is_none() {
                let route = places.argument(types, Type::SIZE);
                self.now.result_at = Some(self.receive(route, Type::SIZE)[0].reg);
            }
        }

        pub fn return_struct(&mut self, value: NodeId) {
            let ty = self.ast.ty(value);
            let src = self.value(value);
            if let Some(room) = self.now.result_at {
                let address = self.store(at(room, 0), ty, src);
                return self.emit(I64, Op::Return(Some(Operand::Reg(address))));
            }
            let route = result_route(&self.ast.types, ty).unwrap_or_default();
            let mut parts = Vec::new();
            self.take_apart(route, ty, src, &mut parts);
            self.send(&parts);
            self.emit(I64, Op::Return(None));
        }

        /// Room for a call's result, which is a struct.
        pub fn room_for_struct(&mut self, ty: Type, places: &mut Places) -> Room {
            let types = &self.ast.types;
            let is_big = result_route(types, ty).is_none();
            let hidden = is_big.then(|| places.argument(types, Type::SIZE));
            Room { addr: self.slot(ty), hidden }
        }

        pub fn pass_room(&mut self, room: Room, parts: &mut Vec<Part>) {
            if let Some(route) = room.hidden {
                let address = self.lea(room.addr);
                self.take_apart(route, Type::SIZE, address, parts);
            }
        }

        pub fn receive_struct(&mut self, room: Room, ty: Type) -> Reg {
            let route = result_route(&self.ast.types, ty).unwrap_or_default();
            let parts = self.receive(route, ty);
            self.assemble(room.addr, &parts);
            self.lea(room.addr)
        }
    }
}

/// Variadic functions.
///
/// The function saves every argument register that no named parameter took. A `va_list` says
/// how far into that area the next integer and the next float are, and where the stack
/// arguments go on.
pub mod varargs {
    use crate::abi::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, Place, Places, XMM0, xmm};
    use crate::arith::BinOp::{Add, And};
    use crate::arith::Cond;
    use crate::arith::Width::{I8, I32, I64};
    use crate::ast::NodeId;
    use crate::classes::Route;
    use crate::gen_ir::Lower;
    use crate::ir::Operand::Imm;
    use crate::ir::{Address, Label, Op, Reg, Slot};
    use crate::memory::{at, past};
    use crate::names::{EMPTY, VA_LIST};
    use crate::parse::{Meaning, Parser};
    use crate::source::Pos;
    use crate::types::{Member, Type};

    /// The offsets of a `va_list`'s members.
    const NEXT_INTEGER: i32 = 0;
    const NEXT_FLOAT: i32 = 4;
    const NEXT_ON_STACK: i32 = 8;
    const SAVE_AREA: i32 = 16;

    /// The area has 8 bytes for each of six integers, then 16 for each of eight floats.
    fn integer_offset(index: usize) -> i32 {
        8 * index as i32
    }

    fn float_offset(index: usize) -> i32 {
        integer_offset(INTEGER_ARGUMENTS.len()) + 16 * index as i32
    }

    /// What `va_start` puts in the members of a list.
    #[derive(Clone, Copy)]
    pub struct Unnamed {
        next_integer: i32,
        next_float: i32,
        stack: Address,
        area: Address,
    }

    impl Lower<'_> {
        pub fn save_unnamed(&mut self, named: Places) {
            let integers = (named.integers..INTEGER_ARGUMENTS.len())
                .map(|n| (INTEGER_ARGUMENTS[n], integer_offset(n)));
            let floats = (named.floats..FLOAT_ARGUMENTS).map(|n| (xmm(n as u8), float_offset(n)));
            let mut arrivals = Vec::new();
            for (register, offset) in integers.chain(floats) {
                let place = Place::Register(register);
                arrivals.push((self.temp(Type::LONG, |dst| Op::Param { dst, place }), offset));
            }
            let blank = Slot { align: 16, ty: Type::CHAR, ..Slot::default() };
            let stack = self.add_slot(Slot { argument: Some(named.stack), ..blank });
            let area = self.add_slot(Slot { size: float_offset(FLOAT_ARGUMENTS) as u64, ..blank });
            for (src, offset) in arrivals {
                self.store(past(area, offset), Type::LONG, src);
            }
            let next_integer = integer_offset(named.integers);
            let next_float = float_offset(named.floats);
            self.now.unnamed = Some(Unnamed { next_integer, next_float, stack, area });
        }

        pub fn va_start(&mut self, list: NodeId) {
            let Some(Unnamed { next_integer, next_float, stack, area }) = self.now.unnamed else {
                return;
            };
            let list = self.pointer(list);
            let members = [
                (NEXT_INTEGER, next_integer, NEXT_ON_STACK, stack),
                (NEXT_FLOAT, next_float, SAVE_AREA, area),
            ];
            for (counter, count, pointer, place) in members {
                let count = self.constant(count.into(), Type::INT);
                let address = self.lea(place);
                self.store(past(list, counter), Type::INT, count);
                self.store(past(list, pointer), Type::SIZE, address);
            }
        }

        fn skip_if_beyond(&mut self, counter: Address, last: i32) -> Label {
            let next = self.load(counter, Type::INT);
            self.skip_if(I32, next, Cond::Gt, Imm(last))
        }

        pub fn va_arg(&mut self, list: NodeId, ty: Type) -> Reg {
            let list = self.pointer(list);
            let dst = self.f.new_reg(Type::SIZE);
            let types = &self.ast.types;
            let end = self.f.new_label();
            let mut needs = Places::default();
            let route = needs.argument(types, ty);
            if needs.stack == 0 {
                let last_integer = integer_offset(INTEGER_ARGUMENTS.len() - needs.integers);
                let no_integers = self.skip_if_beyond(past(list, NEXT_INTEGER), last_integer);
                let last_float = float_offset(FLOAT_ARGUMENTS - needs.floats);
                let no_floats = self.skip_if_beyond(past(list, NEXT_FLOAT), last_float);
                let addr = self.gather(list, route, ty);
                self.emit(I64, Op::Lea { dst, addr });
                self.jump(end);
                self.label(no_integers);
                self.label(no_floats);
            }
            let align = types.align(ty.plain()) as i32;
            let size = types.size(ty).unwrap_or(0);
            let next = self.load(past(list, NEXT_ON_STACK), Type::SIZE);
            let lhs = self.adjust(next, Add, align - 1);
            self.emit(I64, Op::Binary { op: And, dst, lhs, rhs: Imm(-align) });
            let next = self.adjust(dst, Add, size.next_multiple_of(8) as i32);
            self.store(past(list, NEXT_ON_STACK), Type::SIZE, next);
            self.label(end);
            self.load(at(dst, 0), ty)
        }

        /// Brings an argument's halves together, since they may lie apart in the save area.
        fn gather(&mut self, list: Address, route: Route, ty: Type) -> Address {
            let room = self.slot(if self.ast.types.is_scalar(ty) { Type::LONG } else { ty });
            for (place, offset) in route.into_iter().zip([0, 8]) {
                let (member, step) = match place {
                    Some(Place::Register(it)) if it.0 < XMM0.0 => (past(list, NEXT_INTEGER), 8),
                    Some(_) => (past(list, NEXT_FLOAT), 16),
                    None => continue,
                };
                let area = at(self.load(past(list, SAVE_AREA), Type::SIZE), 0);
                let next = self.load(member, Type::INT);
                let half = self.load(Address { index: Some((next, I8)), ..area }, Type::LONG);
                self.store(past(room, offset), Type::LONG, half);
                let next = self.adjust(next, Add, step);
                self.store(member, Type::INT, next);
            }
            room
        }
    }

    /// An array of one struct, so that passing it on passes its address.
    pub fn declare_va_list(p: &mut Parser) {
        let types = &mut p.ast.types;
        let state = types.new_record("struct __va_list_tag".into(), EMPTY, false);
        let record = &mut types.records[0];
        record.members.push(Member { name: EMPTY, ty: Type::LONG, offset: 0, bits: None });
        record.size = Some(24);
        record.align = 8;
        p.scopes.bind(VA_LIST, Meaning::Type(types.array_of(state, 1)), Pos(0));
    }
}

/// Floating-point constants and conversions, as IR.
pub mod conversions {
    use crate::arith::BinOp::{Add, Sub};
    use crate::arith::Width::{F80, I64};
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::gen_ir::Lower;
    use crate::ir::Operand::Imm;
    use crate::ir::{Label, Odds, Op, Operand, Reg};
    use crate::memory::past;
    use crate::real::Real;
    use crate::types::Type;

    /// Shorthands for writing out steps that the tree has no nodes for.
    impl Lower<'_> {
        pub fn operate(&mut self, op: BinOp, ty: Type, lhs: Reg, rhs: Reg) -> Reg {
            self.temp(ty, |dst| Op::Binary { op, dst, lhs, rhs: Operand::Reg(rhs) })
        }

        /// `lhs op constant`, in all 64 bits.
        pub fn adjust(&mut self, lhs: Reg, op: BinOp, constant: impl Into<i32>) -> Reg {
            self.temp(Type::LONG, |dst| Op::Binary { op, dst, lhs, rhs: Imm(constant.into()) })
        }

        /// Jumps, if `lhs cond rhs`, to a new label that the caller is to place.
        pub fn skip_if(&mut self, width: Width, lhs: Reg, cond: Cond, rhs: Operand) -> Label {
            let target = self.f.new_label();
            self.emit(width, Op::Branch { cond, when: true, lhs, rhs, target, odds: Odds::Even });
            target
        }
    }

    impl Lower<'_> {
        /// A `long double` is too wide for an IMM, so it is put together in memory.
        pub fn real(&mut self, value: Real, ty: Type) -> Reg {
            let bits = value.pack(ty.width());
            if ty.width() != F80 {
                return self.constant(bits as i64, ty);
            }
            let slot = self.slot(ty);
            for offset in [0, 8] {
                let half = self.constant((bits >> (8 * offset)) as i64, Type::LONG);
                self.store(past(slot, offset), Type::LONG, half);
            }
            self.load(slot, ty)
        }

        /// The processor converts only to and from signed integers, of 32 or 64 bits.
        pub fn convert_float(&mut self, src: Reg, from: Type, to: Type) -> Reg {
            if from == to {
                return src;
            }
            if is_huge(from) {
                return self.unsigned_to_float(src, to);
            }
            let src = if is_huge(to) {
                self.wrapped(src, from)
            } else {
                self.convert(src, from, direct(from))
            };
            let op = UnOp::Convert { from: direct(from).width(), signed: true };
            self.temp(direct(to), |dst| Op::Unary { op, dst, src })
        }

        /// What looks negative is halved, converted and doubled.
        fn unsigned_to_float(&mut self, src: Reg, to: Type) -> Reg {
            let dst = self.convert(src, Type::LONG, to);
            let done = self.skip_if(I64, src, Cond::Ge, Imm(0));
            let sum = if to.width() == F80 {
                // Its 64 bits hold any such number exactly: it is just 2^64 too small.
                let wrap = self.real(Real::from_integer(1 << 64), to);
                self.operate(Add, to, dst, wrap)
            } else {
                // The lowest bit is kept, for it may break a tie.
                let half = self.adjust(src, BinOp::UShr, 1);
                let odd = self.adjust(src, BinOp::And, 1);
                let half = self.operate(BinOp::Or, Type::LONG, half, odd);
                let half = self.convert(half, Type::LONG, to);
                self.operate(Add, to, half, half)
            };
            self.mov(to, dst, sum);
            self.label(done);
            dst
        }

        /// A number from 2^63 up has the same 64 bits as that number minus 2^64.
        fn wrapped(&mut self, src: Reg, ty: Type) -> Reg {
            let dst = self.temp(ty, |dst| Op::Mov { dst, src });
            let [limit, wrap] = [63, 64].map(|log| self.real(Real::from_integer(1 << log), ty));
            let small = self.skip_if(ty.width(), dst, Cond::Lt, Operand::Reg(limit));
            self.emit(ty.width(), Op::Binary { op: Sub, dst, lhs: dst, rhs: Operand::Reg(wrap) });
            self.label(small);
            dst
        }
    }

    /// The type that the processor can convert, and that holds the values of `ty`.
    fn direct(ty: Type) -> Type {
        let ty = ty.promoted();
        if ty.is_float() || ty == Type::INT { ty } else { Type::LONG }
    }

    /// Whether `ty` has values that no `long` holds.
    fn is_huge(ty: Type) -> bool {
        ty.width() == I64 && !ty.is_signed()
    }
}

/// The integer operators that x86 does not do in one plain step.
pub mod awkward {
    use crate::arith::Width::{F32, F64, I8, I32, I64};
    use crate::arith::{BinOp, UnOp, Width};
    use crate::gen_x86::{AX, CX, DX, X86};
    use crate::machine::Mnemonic::*;
    use crate::machine::{Loc, Mnemonic};

    impl X86<'_> {
        pub fn unary(&mut self, op: UnOp, width: Width, dst: Loc, src: Loc) {
            match op {
                UnOp::Bits => self.mov(dst, src),
                _ if width.is_float() => self.float_unary(op, width, dst, src),
                UnOp::Convert { from, .. } if from.is_float() => {
                    self.float_unary(op, width, dst, src);
                }
                UnOp::Convert { from, signed } => self.extend(dst, src, from, signed),
                UnOp::Swap | UnOp::Log => self.on_all_bits(op, dst, src),
                _ => {
                    self.mov(dst, src);
                    self.ins(if op == UnOp::Neg { Neg } else { Not }, I64, [dst]);
                }
            }
        }

        /// Reads only the width `from` of `src`, and fills the rest of `dst` with its sign or
        /// with zeros. Writing a 32-bit register clears its upper half: that is how x86 adds zeros.
        pub fn extend(&mut self, dst: Loc, src: Loc, from: Width, signed: bool) {
            let work = dst.reg_or(AX);
            match (from, signed) {
                (F32, _) if work.is_xmm() => self.ins(Movss, from, [work, src]),
                (I64 | F64, _) => self.mov(work, src),
                (I32, false) | (F32, _) => self.ins(Mov, from, [work, src]),
                (I32, true) => self.mixed(Movsxd, (work, I64), (src, from)),
                (_, true) => self.mixed(Movsx, (work, I64), (src, from)),
                (_, false) => self.mixed(Movzx, (work, I32), (src, from)),
            }
            self.mov(dst, work);
        }

        /// A count that is not a constant has to be in cl.
        pub fn shift(&mut self, mnemonic: Mnemonic, width: Width, dst: Loc, lhs: Loc, count: Loc) {
            let count = match count {
                Loc::Imm(count) => Loc::Imm(count.rem_euclid(width.bits().into())),
                _ => self.load(CX, count),
            };
            let work = dst.reg_or(AX);
            self.mov(work, lhs);
            self.mixed(mnemonic, (work, width), (count, I8));
            self.mov(dst, work);
        }

        /// x86 divides rdx:rax, and leaves the quotient in rax and the remainder in rdx. A
        /// whole product goes to rdx:rax.
        pub fn divide(&mut self, op: BinOp, width: Width, dst: Loc, lhs: Loc, rhs: Loc) {
            let rhs = if rhs.is_memory() { rhs } else { self.in_reg(rhs, CX) };
            self.mov(AX, lhs);
            match op {
                BinOp::MulHigh => self.ins(Mul, width, [rhs]),
                BinOp::UDiv | BinOp::URem => {
                    self.ins(Xor, I32, [DX, DX]);
                    self.ins(Div, width, [rhs]);
                }
                _ => {
                    // These fill rdx with the sign of rax.
                    self.ins(if width == I64 { Cqo } else { Cdq }, width, []);
                    self.ins(Idiv, width, [rhs]);
                }
            }
            let is_quotient = matches!(op, BinOp::Div | BinOp::UDiv);
            self.mov(dst, if is_quotient { AX } else { DX });
        }
    }
}

/// Floating-point arithmetic, with xmm0 and xmm1 as its scratch registers.
pub mod floats {
    use crate::abi::xmm;
    use crate::arith::Width::{F32, F80, I8};
    use crate::arith::{BinOp, Cond, UnOp, Width};
    use crate::gen_x86::{AX, CX, X0, X86};
    use crate::ir::Label;
    use crate::machine::Mnemonic::*;
    use crate::machine::{Flags, Loc, Mnemonic};

    impl X86<'_> {
        pub fn float_unary(&mut self, op: UnOp, width: Width, dst: Loc, src: Loc) {
            let UnOp::Convert { from, .. } = op else {
                // Flips the sign bit. Subtracting from zero would not do: -0.0 is not 0.0 - 0.0.
                let sign_bit = Loc::Imm(1 << (width.bits() - 1));
                return self.on_bits(Xorps, width, dst, src, sign_bit);
            };
            let work = dst.reg_or(if width.is_float() { X0 } else { AX });
            let mnemonic = match (from.is_float(), width.is_float()) {
                (true, true) => by_precision(from, Cvtss2sd, Cvtsd2ss),
                (true, false) => by_precision(from, Cvttss2si, Cvttsd2si),
                (false, _) => by_precision(width, Cvtsi2ss, Cvtsi2sd),
            };
            // These write only part of the register, and would wait for the rest.
            if work.is_xmm() && work != src {
                self.mov(work, Loc::Imm(0));
            }
            self.mixed(mnemonic, (work, width), (src, from));
            self.mov(dst, work);
        }

        pub fn float_binary(&mut self, op: BinOp, width: Width, dst: Loc, lhs: Loc, rhs: Loc) {
            let mnemonic = match op {
                BinOp::Add => by_precision(width, Addss, Addsd),
                BinOp::Sub => by_precision(width, Subss, Subsd),
                BinOp::Mul => by_precision(width, Mulss, Mulsd),
                BinOp::And => return self.on_bits(Andps, width, dst, lhs, rhs),
                BinOp::Compare(cond) => return self.float_truth(cond, width, dst, [lhs, rhs]),
                _ => by_precision(width, Divss, Divsd),
            };
            self.two_address(mnemonic, width, dst, lhs, rhs);
        }

        /// These instructions would read sixteen bytes of memory, so `mask` goes to a register.
        fn on_bits(&mut self, mnemonic: Mnemonic, width: Width, dst: Loc, src: Loc, mask: Loc) {
            let mask = self.in_reg(mask, Loc::Reg(xmm(1)));
            self.two_address(mnemonic, width, dst, src, mask);
        }

        /// Puts 1 in `dst` if the comparison holds, and else 0.
        fn float_truth(&mut self, cond: Cond, width: Width, dst: Loc, of: [Loc; 2]) {
            self.float_compare(cond, width, of);
            match cond {
                Cond::Eq => {
                    self.ins(SetIf(Flags::Equal), I8, [AX]);
                    self.ins(SetIf(Flags::NoParity), I8, [CX]);
                    self.ins(And, I8, [AX, CX]);
                }
                Cond::Ne => {
                    self.ins(SetIf(Flags::NotEqual), I8, [AX]);
                    self.ins(SetIf(Flags::Parity), I8, [CX]);
                    self.ins(Or, I8, [AX, CX]);
                }
                Cond::Lt | Cond::Gt => self.ins(SetIf(Flags::Above), I8, [AX]),
                _ => self.ins(SetIf(Flags::AboveOrEqual), I8, [AX]),
            }
            self.extend(dst, AX, I8, false);
        }

        pub fn float_branch(
            &mut self,
            cond: Cond,
            when: bool,
            width: Width,
            of: [Loc; 2],
            to: Label,
        ) {
            self.float_compare(cond, width, of);
            match (cond, when) {
                (Cond::Eq, true) | (Cond::Ne, false) => {
                    let unordered = self.new_label();
                    self.jump_if(Flags::Parity, unordered);
                    self.jump_if(Flags::Equal, to);
                    self.label(unordered);
                }
                (Cond::Eq | Cond::Ne, _) => {
                    self.jump_if(Flags::Parity, to);
                    self.jump_if(Flags::NotEqual, to);
                }
                (Cond::Lt | Cond::Gt, true) => self.jump_if(Flags::Above, to),
                (Cond::Lt | Cond::Gt, false) => self.jump_if(Flags::BelowOrEqual, to),
                (_, true) => self.jump_if(Flags::AboveOrEqual, to),
                (_, false) => self.jump_if(Flags::Below, to),
            }
        }

        /// A NaN sets the flags to "below", "equal" and "parity" at once. So the greater side
        /// goes first, which makes "above" the question, and equality also checks the parity.
        pub fn float_compare(&mut self, cond: Cond, width: Width, [mut lhs, mut rhs]: [Loc; 2]) {
            if matches!(cond, Cond::Lt | Cond::Le) {
                std::mem::swap(&mut lhs, &mut rhs);
            }
            if width == F80 {
                self.ins(Fld, F80, [rhs]);
                self.ins(Fld, F80, [lhs]);
                self.ins(Fucomip, F80, []);
                self.ins(Fdrop, F80, []);
            } else {
                let lhs = self.in_reg(lhs, X0);
                self.ins(by_precision(width, Ucomiss, Ucomisd), width, [lhs, rhs]);
            }
        }
    }

    /// One of two instructions: that for `float`, or that for `double`.
    pub fn by_precision(width: Width, single: Mnemonic, double: Mnemonic) -> Mnemonic {
        if width == F32 { single } else { double }
    }
}

/// `long double`. Values live in memory, and visit the x87's stack for one operation at a time.
pub mod x87 {
    use crate::abi::RSP;
    use crate::arith::Width::F80;
    use crate::arith::{BinOp, UnOp, Width};
    use crate::gen_x86::X86;
    use crate::ir::{Inst, Op};
    use crate::machine::Mnemonic::*;
    use crate::machine::{Loc, Mnemonic};

    /// The ABI leaves the 128 bytes below rsp to the running function.
    const SPARE: Loc = Loc::Mem { base: RSP, index: None, offset: -8 };

    impl Inst {
        pub fn has_long_double(&self) -> bool {
            self.width == F80
                || matches!(self.op, Op::Unary { op: UnOp::Convert { from: F80, .. }, .. })
        }
    }

    impl X86<'_> {
        /// Lowers `inst`, which has a `long double`, if it needs code of its own for that.
        pub fn x87(&mut self, inst: &Inst) -> bool {
            let from = match inst.op {
                Op::Unary { op: UnOp::Convert { from, .. }, .. } => from,
                _ => inst.width,
            };
            match inst.op {
                Op::Mov { dst, src } => self.x87_copy(self.home(dst), self.home(src)),
                Op::Load { dst, addr, .. } => {
                    let addr = self.address(addr);
                    self.x87_copy(self.home(dst), addr);
                }
                Op::Store { addr, src, .. } => {
                    let addr = self.address(addr);
                    self.x87_copy(addr, self.operand(src));
                }
                Op::Unary { op, dst, src } => {
                    self.x87_push(self.home(src), from);
                    if op == UnOp::Neg {
                        self.ins(Fchs, F80, []);
                    }
                    self.x87_pop(self.home(dst), inst.width);
                }
                Op::Binary { op, dst, lhs, rhs } if !matches!(op, BinOp::Compare(_)) => {
                    self.x87_push(self.home(lhs), F80);
                    self.x87_push(self.operand(rhs), F80);
                    self.ins(x87_mnemonic(op), F80, []);
                    self.x87_pop(self.home(dst), F80);
                }
                _ => return false,
            }
            true
        }

        pub fn x87_copy(&mut self, dst: Loc, src: Loc) {
            self.x87_push(src, F80);
            self.x87_pop(dst, F80);
        }

        /// The x87 reads and writes only memory, and converts on the way.
        fn x87_push(&mut self, src: Loc, width: Width) {
            let memory = if src.is_memory() { src } else { SPARE };
            self.mov(memory, src);
            self.ins(if width.is_float() { Fld } else { Fild }, width, [memory]);
        }

        fn x87_pop(&mut self, dst: Loc, width: Width) {
            let memory = if dst.is_memory() { dst } else { SPARE };
            self.ins(if width.is_float() { Fstp } else { Fisttp }, width, [memory]);
            self.mov(dst, memory);
        }
    }

    fn x87_mnemonic(op: BinOp) -> Mnemonic {
        match op {
            BinOp::Add => Faddp,
            BinOp::Sub => Fsubp,
            BinOp::Mul => Fmulp,
            _ => Fdivp,
        }
    }
}

/// Places in the source text, and errors that point at them.
///
/// A place is one number. Its line and column are worked out only when a message needs them.
pub mod source {
    use crate::fault::Fault;
    use std::sync::OnceLock;

    /// A byte offset into all the source files, as if they lay end to end.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Pos(pub u32);

    pub type Result<T, E = Box<Error>> = std::result::Result<T, E>;

    #[derive(Debug)]
    pub struct Error {
        pub pos: Pos,
        pub fault: Fault,
        /// For something that is missing: the length of the token at `pos`, which it should follow.
        pub after: u32,
        /// For a clash: where the first of the two is.
        pub earlier: Option<Pos>,
        /// For a warning: gcc's name for it, as in `-Wno-NAME`, if it has one.
        pub warning: &'static str,
    }

    impl Error {
        /// Boxed, so that the `Result` of every parser function stays small.
        #[cold]
        pub fn new(pos: Pos, fault: impl Into<Fault>) -> Box<Error> {
            let fault = fault.into();
            Box::new(Error { pos, fault, after: 0, earlier: None, warning: "" })
        }

        /// The message, then the source line with a caret under the place.
        pub fn render(&self, sources: &Sources) -> String {
            let pos = Pos(self.pos.0 + self.after);
            let Location { file, line, column, text } = sources.locate(pos);
            let heading = format!("{file}:{line}:{column}: error: {}", self.fault);
            let shown = String::from_utf8_lossy(text);
            format!("{heading}\n{line:5} | {shown}\n      | {}^", " ".repeat(column - 1))
        }
    }

    pub fn fail<T>(pos: Pos, fault: impl Into<Fault>) -> Result<T> {
        Err(Error::new(pos, fault))
    }

    pub fn ensure(holds: bool, pos: Pos, message: &str) -> Result<()> {
        if holds { Ok(()) } else { fail(pos, message) }
    }

    #[derive(Default)]
    pub struct Sources {
        pub files: Vec<File>,
    }

    #[derive(Default)]
    pub struct File {
        pub name: String,
        /// The position of the first byte.
        pub start: u32,
        /// Lines end in `\n` alone, and those continued with a backslash are joined.
        pub text: Vec<u8>,
        /// Where lines were joined, so that messages still count them.
        pub joins: Vec<u32>,
        /// Those of the joins that had blanks after their backslash, which gcc lets pass.
        pub loose_joins: Vec<u32>,
        /// Once so many lines have passed, the text claims to be at this line of this file.
        pub markers: Vec<(usize, u32, String)>,
        line_starts: OnceLock<Vec<u32>>,
    }

    pub struct Location<'a> {
        pub file: &'a str,
        pub line: usize,
        pub column: usize,
        /// The whole line.
        pub text: &'a [u8],
    }

    impl Sources {
        /// Takes in a file as it was saved, and returns its index.
        pub fn add(&mut self, name: &str, text: Vec<u8>) -> usize {
            let start = self.files.last().map_or(0, |last| last.start + last.text.len() as u32 + 1);
            let mut file = File { name: name.into(), start, text, ..File::default() };
            file.clean();
            self.files.push(file);
            self.files.len() - 1
        }

        /// Records that the line after the one with `pos` is line `line` of `name`.
        pub fn renumber(&mut self, pos: Pos, name: String, line: u32) {
            let file = self.file_at(pos);
            let passed = self.files[file].line_of(pos);
            self.files[file].markers.push((passed, line, name));
        }

        pub fn file_at(&self, pos: Pos) -> usize {
            self.files.partition_point(|file| file.start <= pos.0) - 1
        }

        pub fn locate(&self, pos: Pos) -> Location<'_> {
            let file = &self.files[self.file_at(pos)];
            let line = file.line_of(pos);
            let start = file.line_starts()[line - 1] as usize;
            let end = file.line_starts().get(line).map_or(file.text.len(), |&end| end as usize);
            let text = &file.text[start..end];
            let text = text.strip_suffix(b"\n").unwrap_or(text);
            let column = (pos.0 - file.start) as usize - start + 1;
            let markers_before = file.markers.partition_point(|&(passed, ..)| passed < line);
            match file.markers[..markers_before].last() {
                Some((passed, first, name)) => Location {
                    file: name,
                    line: *first as usize + (line - passed - 1),
                    column,
                    text,
                },
                None => Location { file: &file.name, line, column, text },
            }
        }
    }

    impl File {
        fn line_starts(&self) -> &[u32] {
            self.line_starts.get_or_init(|| {
                let mut starts = Vec::new();
                let mut at = 0;
                while at <= self.text.len() {
                    starts.push(at as u32);
                    at += find(&self.text[at..], |byte| byte == b'\n') + 1;
                }
                starts.extend(&self.joins);
                starts.sort();
                starts
            })
        }

        fn line_of(&self, pos: Pos) -> usize {
            self.line_starts().partition_point(|&start| start <= pos.0 - self.start)
        }

        /// Drops a byte-order mark, turns CR and CRLF into LF, and joins continued lines, in place.
        fn clean(&mut self) {
            let text = &mut self.text;
            let mut from = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
            let mut to = 0;
            while let [first, ref rest @ ..] = text[from..] {
                if first == b'\r' {
                    from += line_break_len(&text[from..]);
                    text[to] = b'\n';
                    to += 1;
                    continue;
                }
                let blanks = rest.iter().take_while(|byte| b" \t\x0b\x0c".contains(byte)).count();
                let line_break = line_break_len(&rest[blanks..]);
                if first == b'\\' && line_break > 0 {
                    self.joins.push(to as u32);
                    if blanks > 0 {
                        self.loose_joins.push(to as u32);
                    }
                    from += 1 + blanks + line_break;
                    continue;
                }
                let plain = 1 + find(rest, |byte| byte == b'\r' || byte == b'\\');
                text.copy_within(from..from + plain, to);
                from += plain;
                to += plain;
            }
            text.truncate(to);
        }

        pub fn pos(&self, offset: usize) -> Pos {
            Pos(self.start + offset as u32)
        }
    }

    /// The length of the line break at the front of `text`, or else 0.
    fn line_break_len(text: &[u8]) -> usize {
        match text {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => 0,
        }
    }

    /// Where the first byte that passes the test is, or else the length. Sixteen bytes are tested
    /// without stopping, which lets the processor take them at once.
    #[inline]
    pub fn find(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
        let mut at = 0;
        while let Some(chunk) = text[at..].first_chunk::<16>() {
            let mut marks = [0; 16];
            for (mark, &byte) in marks.iter_mut().zip(chunk) {
                *mark = if test(byte) { u8::MAX } else { 0 };
            }
            let marks = u128::from_le_bytes(marks);
            if marks != 0 {
                return at + marks.trailing_zeros() as usize / 8;
            }
            at += 16;
        }
        at + text[at..].iter().take_while(|&&byte| !test(byte)).count()
    }

    /// Refuses something that clashes with what is at `earlier`.
    pub fn clash<T>(pos: Pos, earlier: Pos, fault: impl Into<Fault>) -> Result<T> {
        let mut error = Error::new(pos, fault);
        error.earlier = Some(earlier);
        Err(error)
    }
}

/// The lines that preprocessing leaves for the compiler: line markers, and a few pragmas.
pub mod directives {
    use crate::globals::Visibility;
    use crate::source::{Pos, Result, Sources, ensure, find};
    use crate::tokenize::Lexer;

    /// What the pragmas before a token have set. It is one byte, for there are millions of tokens.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Pragmas(u8);

    impl Pragmas {
        const PACK: u8 = 0b0001_1111;
        const VISIBILITY: u8 = 0b0110_0000;
        const FENV_ACCESS: u8 = 0b1000_0000;

        fn get(self, field: u8) -> u8 {
            (self.0 & field) >> field.trailing_zeros()
        }

        fn set(&mut self, field: u8, value: u8) {
            self.0 = self.0 & !field | value << field.trailing_zeros();
        }

        /// The size of `#pragma pack`; 0 for none.
        pub fn pack(self) -> u8 {
            self.get(Pragmas::PACK)
        }

        pub fn set_pack(&mut self, size: u8) {
            self.set(Pragmas::PACK, size);
        }

        pub fn has_fenv_access(self) -> bool {
            self.get(Pragmas::FENV_ACCESS) != 0
        }

        /// It stays on to the end of the file, for turning it off would only allow faster code.
        pub fn allow_fenv_access(&mut self) {
            self.set(Pragmas::FENV_ACCESS, 1);
        }

        pub fn visibility(self) -> Option<Visibility> {
            use Visibility::*;
            [None, Some(Default), Some(Protected), Some(Hidden)]
                [self.get(Pragmas::VISIBILITY) as usize]
        }

        pub fn set_visibility(&mut self, visibility: Option<Visibility>) {
            self.set(Pragmas::VISIBILITY, visibility.map_or(0, |it| it as u8 + 1));
        }
    }

    /// Obeys `# 12 "file.c"`.
    fn line_marker(line: &str, pos: Pos, sources: &mut Sources) -> Option<()> {
        let (number, rest) = line.split_once(" \"")?;
        let (quoted, _flags) = rest.rsplit_once('"')?;
        let file = quoted.replace("\\\"", "\"").replace("\\\\", "\\");
        sources.renumber(pos, file, number.parse().ok()?);
        Some(())
    }

    #[derive(Default)]
    pub struct Directives {
        pub pragmas: Pragmas,
        /// What has been pushed and not yet popped.
        visibilities: Vec<Visibility>,
    }

    impl Directives {
        /// Takes the rest of the line whose `#` is at `pos`.
        pub fn obey(&mut self, lexer: &mut Lexer, pos: Pos, sources: &mut Sources) -> Result<()> {
            let rest = &sources.files[lexer.file].text[lexer.at..];
            let line = &rest[..find(rest, |byte| byte == b'\n')];
            lexer.at += line.len();
            let line = String::from_utf8_lossy(line).into_owned();
            let obeyed = match line.trim().strip_prefix("pragma ") {
                Some(rest) => self.pragma(rest),
                None => line_marker(line.trim(), pos, sources),
            };
            ensure(obeyed.is_some(), pos, "this directive needs the preprocessor")
        }

        fn pragma(&mut self, line: &str) -> Option<()> {
            match line.trim_end_matches(')').split_once('(').unwrap_or((line, "")) {
                ("pack", "") => self.pragmas.set_pack(0),
                ("pack", size @ ("0" | "1" | "2" | "4" | "8" | "16")) => {
                    self.pragmas.set_pack(size.parse().ok()?)
                }
                ("STDC FENV_ACCESS ON", "") => self.pragmas.allow_fenv_access(),
                ("GCC visibility push", word) => self.visibilities.push(Visibility::named(word)?),
                ("GCC visibility pop", "") => _ = self.visibilities.pop()?,
                _ => return None,
            }
            self.pragmas.set_visibility(self.visibilities.last().copied());
            Some(())
        }
    }
}

/// The parser's steps, for the views that show them. Nothing is written down unless one asks.
pub mod journal {
    use crate::ast::NodeId;
    use crate::parse::Meaning;
    use crate::tokenize::Token;
    use crate::types::Type;
    use std::cell::{Cell, RefCell};

    #[derive(Clone, Copy)]
    pub enum Event {
        Enter(&'static str),
        Leave,
        /// The least binding power that this `binary` takes.
        Least(u8),
        /// With the token's index.
        Take(usize),
        Make(NodeId),
        OpenScope,
        CloseScope,
        Bind(Token, Meaning),
        /// A struct or a union has been laid out. The token is its tag.
        Record(Token, Type),
    }

    thread_local! {
        static IS_KEPT: Cell<bool> = const { Cell::new(false) };
        static EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
    }

    /// Does `work`, and returns the steps that the parser took for it.
    pub fn keep<R>(work: impl FnOnce() -> R) -> (R, Vec<Event>) {
        IS_KEPT.set(true);
        let result = work();
        IS_KEPT.set(false);
        (result, EVENTS.take())
    }

    #[inline(always)]
    pub fn note(event: Event) {
        if IS_KEPT.get() {
            write(event);
        }
    }

    #[cold]
    fn write(event: Event) {
        EVENTS.with_borrow_mut(|events| events.push(event));
    }

    /// A rule of the grammar is open for as long as this lives.
    pub struct Open(Event);

    #[inline(always)]
    pub fn rule(name: &'static str) -> Open {
        note(Event::Enter(name));
        Open(Event::Leave)
    }

    impl Drop for Open {
        #[inline(always)]
        fn drop(&mut self) {
            note(self.0);
        }
    }
}

/// Where the harder tokens end: comments, quotes, and letters beyond ASCII in a name.
pub mod lexemes {
    use crate::source::find;
    use crate::tokenize::TokenKind;

    /// The length of the `/* */` comment at the front of `text`, if it is closed.
    pub fn comment_len(text: &[u8]) -> Option<usize> {
        // The star that opens it cannot also close it.
        let mut slash = 2;
        loop {
            slash += 1 + find(text.get(slash + 1..)?, |byte| byte == b'/');
            if text.get(slash - 1..=slash)? == b"*/" {
                return Some(slash + 1);
            }
        }
    }

    /// The literal whose quote is at `open`. If its line ends first, the quote is a stray.
    pub fn quoted(text: &[u8], open: usize) -> (TokenKind, usize) {
        let mut at = open + 1;
        loop {
            match text.get(at) {
                None | Some(b'\n') => return (TokenKind::Stray, open + 1),
                Some(b'\\') => at += 2,
                Some(b'"') if text[open] == b'"' => return (TokenKind::Str, at + 1),
                Some(b'\'') if text[open] == b'\'' => return (TokenKind::Char, at + 1),
                Some(_) => at += 1,
            }
        }
    }

    /// The length of a character beyond ASCII that may be part of a name, or else 0. Spaces and
    /// punctuation may not, so that one pasted from a document can be pointed out.
    #[inline(always)]
    pub fn letter_len(text: &[u8]) -> usize {
        if text.first().is_none_or(u8::is_ascii) {
            return 0;
        }
        match first_char(text) {
            Some(letter) if letter.is_alphanumeric() || is_mark(letter) => letter.len_utf8(),
            _ => 0,
        }
    }

    /// Accents, the scripts' own signs, and emoji. The Greek question mark looks like a semicolon.
    fn is_mark(c: char) -> bool {
        matches!(c, '\u{300}'..'\u{2000}' | '\u{3099}' | '\u{309a}' | '\u{10000}'..)
            && c != '\u{37e}'
    }

    pub fn first_char(text: &[u8]) -> Option<char> {
        text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }
}

/// Interned spellings. Each distinct spelling gets a number once, in the lexer, and from then on
/// names are compared, and index tables, as numbers.
pub mod names {
    use std::collections::HashMap;
    use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Name(pub u32);

    /// Makes a constant for each spelling that the compiler knows. They are interned first, in
    /// this order, so their numbers are known in advance and a `match` can use them.
    macro_rules! spellings {
        ($($name:ident $text:literal)*) => {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Order { $($name),* }
            $(pub const $name: Name = Name(Order::$name as u32);)*
            const KNOWN: &[&str] = &[$($text),*];
        };
    }

    spellings! {
        EMPTY ""
        LPAREN "("  RPAREN ")"  LBRACKET "["  RBRACKET "]"  LBRACE "{"  RBRACE "}"
        PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  PERCENT "%"  SHL "<<"  SHR ">>"
        AMP "&"  PIPE "|"  CARET "^"  TILDE "~"  BANG "!"  AND_AND "&&"  OR_OR "||"
        EQ "=="  NE "!="  LT "<"  LE "<="  GT ">"  GE ">="  INCREMENT "++"  DECREMENT "--"
        ASSIGN "="  PLUS_ASSIGN "+="  MINUS_ASSIGN "-="  STAR_ASSIGN "*="  SLASH_ASSIGN "/="
        PERCENT_ASSIGN "%="  SHL_ASSIGN "<<="  SHR_ASSIGN ">>="  AMP_ASSIGN "&="
        PIPE_ASSIGN "|="  CARET_ASSIGN "^="  QUESTION "?"  COLON ":"  SEMICOLON ";"  COMMA ","
        DOT "."  ARROW "->"  ELLIPSIS "..."  HASH "#"  HASH_HASH "##"

        IF "if"  ELSE "else"  WHILE "while"  DO "do"  FOR "for"  SWITCH "switch"  CASE "case"
        DEFAULT "default"  BREAK "break"  CONTINUE "continue"  GOTO "goto"  RETURN "return"
        SIZEOF "sizeof"  ALIGNOF "_Alignof"  GENERIC "_Generic"  STATIC_ASSERT "_Static_assert"

        TYPEDEF "typedef"  EXTERN "extern"  STATIC "static"  AUTO "auto"  REGISTER "register"
        ATTRIBUTE "__attribute__"  INLINE "inline"  NORETURN "_Noreturn"  ALIGNAS "_Alignas"
        CONST "const"  VOLATILE "volatile"  ATOMIC "_Atomic"  THREAD_LOCAL "_Thread_local"
        THREAD "__thread"  RESTRICT "restrict"  STRUCT "struct"
        UNION "union"  ENUM "enum"  TYPEOF "typeof"  SIGNED "signed"  UNSIGNED "unsigned"
        VOID "void"  BOOL "_Bool"  CHAR "char"  SHORT "short"  LONG "long"  INT "int"
        FLOAT "float"  DOUBLE "double"

        EXTENSION "__extension__"  GNU_ATTRIBUTE "__attribute"
        GNU_CONST "__const"  GNU_CONST_ "__const__"  GNU_INLINE "__inline"  GNU_INLINE_ "__inline__"
        GNU_SIGNED "__signed"  GNU_SIGNED_ "__signed__"  GNU_TYPEOF "__typeof"
        GNU_TYPEOF_ "__typeof__"  GNU_RESTRICT "__restrict"  GNU_RESTRICT_ "__restrict__"
        GNU_VOLATILE "__volatile"  GNU_VOLATILE_ "__volatile__"  GNU_ALIGNOF "__alignof"
        GNU_ALIGNOF_ "__alignof__"  GNU_FUNC "__FUNCTION__"  GNU_PRETTY_FUNC "__PRETTY_FUNCTION__"

        COMPLEX "_Complex"  IMAGINARY "_Imaginary"  ASM "__asm__"  OLD_ASM "__asm"  INT128 "__int128"  LABEL "__label__"
        AUTO_TYPE "__auto_type"  GNU_COMPLEX "__complex__"

        MAIN "main"  VA_LIST "__builtin_va_list"  VA_START "__builtin_va_start"
        VA_ARG "__builtin_va_arg"  VA_END "__builtin_va_end"  VA_COPY "__builtin_va_copy"
        OFFSETOF "__builtin_offsetof"  ALLOCA "__builtin_alloca"
        FRAME_ADDRESS "__builtin_frame_address"  EXPECT "__builtin_expect"
        PLAIN_ALLOCA "alloca"  PLAIN_ASM "asm"  FUNC "__func__"
        SETJMP "setjmp"  BSD_SETJMP "_setjmp"  SIGSETJMP "sigsetjmp"  GLIBC_SETJMP "__sigsetjmp"
        GETCONTEXT "getcontext"  VFORK "vfork"
    }

    impl Name {
        /// Whether it is a keyword of C or of gcc that minic does not have.
        pub fn is_unsupported(self) -> bool {
            (COMPLEX..=GNU_COMPLEX).contains(&self)
        }

        /// The keyword that one of GNU's other spellings stands for. These cannot be macros, for
        /// programs define the standard words in terms of them.
        pub fn standard(self) -> Name {
            match self {
                GNU_ATTRIBUTE => ATTRIBUTE,
                GNU_CONST | GNU_CONST_ => CONST,
                GNU_INLINE | GNU_INLINE_ => INLINE,
                GNU_SIGNED | GNU_SIGNED_ => SIGNED,
                GNU_TYPEOF | GNU_TYPEOF_ => TYPEOF,
                GNU_RESTRICT | GNU_RESTRICT_ => RESTRICT,
                GNU_VOLATILE | GNU_VOLATILE_ => VOLATILE,
                GNU_ALIGNOF | GNU_ALIGNOF_ => ALIGNOF,
                GNU_FUNC | GNU_PRETTY_FUNC => FUNC,
                _ => self,
            }
        }

        /// The spelling of one of the constants above.
        pub fn known_spelling(self) -> &'static str {
            KNOWN[self.0 as usize]
        }

        /// Whether it is `setjmp`, or a function like it.
        pub fn returns_twice(self) -> bool {
            (SETJMP..=VFORK).contains(&self)
        }
    }

    /// All the spellings end to end, and a table of their numbers.
    pub struct Names {
        text: Vec<u8>,
        /// Where each spelling starts, and then the end of the last.
        starts: Vec<u32>,
        by_key: FastMap<u64, Name>,
        /// Half of all tokens are one byte long.
        by_byte: [Name; 256],
    }

    impl Default for Names {
        fn default() -> Names {
            let by_key = FastMap::default();
            let mut names =
                Names { text: Vec::new(), starts: vec![0], by_key, by_byte: [EMPTY; 256] };
            for text in KNOWN {
                names.look_up(text.as_bytes());
            }
            for byte in 0..=u8::MAX {
                names.by_byte[usize::from(byte)] = names.look_up(&[byte]);
            }
            names
        }
    }

    impl Names {
        #[inline]
        pub fn intern(&mut self, text: &[u8]) -> Name {
            match *text {
                [byte] => self.by_byte[usize::from(byte)],
                _ => self.look_up(text),
            }
        }

        /// Most spellings are short enough to be their own key, and then no text is compared. A
        /// longer one's key is its hash, or the next number that is free.
        fn look_up(&mut self, text: &[u8]) -> Name {
            let mut key = match text.len() {
                ..8 => text.iter().fold(text.len() as u64, |key, &byte| key << 8 | u64::from(byte)),
                _ => self.by_key.hasher().hash_one(text) >> 2 | 1 << 63,
            };
            while let Some(&name) = self.by_key.get(&key) {
                if text.len() < 8 || self.bytes(name) == text {
                    return name;
                }
                key += 1;
            }
            let name = self.append(text);
            self.by_key.insert(key, name);
            name
        }

        /// Gives `text` the next number, without making it one that `intern` finds.
        pub fn append(&mut self, text: &[u8]) -> Name {
            self.text.extend(text);
            self.starts.push(self.text.len() as u32);
            Name(self.count() as u32 - 1)
        }

        pub fn count(&self) -> usize {
            self.starts.len() - 1
        }

        pub fn bytes(&self, Name(at): Name) -> &[u8] {
            &self.text[self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize]
        }

        pub fn text(&self, name: Name) -> std::borrow::Cow<'_, str> {
            String::from_utf8_lossy(self.bytes(name))
        }
    }

    /// A hash map for short keys, on which the standard hasher is several times slower.
    pub type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<FastHasher>>;

    #[derive(Default)]
    pub struct FastHasher(u64);

    impl Hasher for FastHasher {
        fn write(&mut self, bytes: &[u8]) {
            let (words, rest) = bytes.as_chunks();
            for &word in words {
                self.write_u64(u64::from_le_bytes(word));
            }
            // The last eight bytes take in whatever is left over, and it does no harm that they overlap.
            self.write_u64(match bytes.last_chunk() {
                Some(&last) => u64::from_le_bytes(last),
                None => rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            });
        }

        fn write_u32(&mut self, word: u32) {
            self.write_u64(word.into());
        }

        fn write_usize(&mut self, word: usize) {
            self.write_u64(word as u64);
        }

        /// Multiplying by 2^64 over the golden ratio spreads any difference over the top bits.
        fn write_u64(&mut self, word: u64) {
            self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }
}

/// What can be wrong with a program. The toolbox looks at the kind to choose a hint.
pub mod fault {
    use crate::names::Name;
    use crate::types::Type;
    use std::fmt::{self, Display, Formatter};

    /// A fault has a kind of its own if something wants to tell it from the others.
    #[derive(Clone, Debug, PartialEq)]
    pub enum Fault {
        Missing(Wanted),
        /// With the token that was found instead, unless the input ended.
        Unexpected(Wanted, Option<String>),
        /// A declaration that declares no name.
        NoName,
        UnclosedBrace,
        NestedFunction(String),
        NotDeclared(Unknown),
        NotAType(Unknown),
        NoLabel(Unknown),
        NoMember {
            whole: String,
            member: Unknown,
        },
        SizeUnknown(Described),
        CannotConvert {
            from: Described,
            to: Described,
        },
        BadOperands(Described, Described),
        AssignsArray,
        /// With the words for what is attempted, such as "cannot assign to 'const int'".
        ReadOnly(String),
        Redeclared(String),
        /// With the words for what is defined twice, such as "'main'".
        Redefined(String),
        Conflicting {
            name: String,
            new: Described,
            old: Described,
        },
        NotConstant,
        InvalidDigit {
            digit: char,
            radix: u32,
        },
        ArgumentCount {
            wanted: usize,
            given: usize,
        },
        ReturnsFromVoid,
        ReturnsNothing(Described),
        BreakOutsideLoop,
        DuplicateCase,
        /// A directive of the preprocessor that has the wrong form, with the words to say so.
        Malformed(String),
        UnknownDirective(String),
        HeaderNotFound(String),
        /// Any other, in words.
        Other(String),
    }

    impl Display for Fault {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            match self {
                Fault::Missing(wanted) => write!(f, "expected {wanted}"),
                Fault::Unexpected(wanted, Some(found)) => {
                    write!(f, "expected {wanted} before '{found}'")
                }
                Fault::Unexpected(wanted, None) => {
                    write!(f, "expected {wanted} at the end of the input")
                }
                Fault::NoName => write!(f, "expected a name here"),
                Fault::UnclosedBrace => write!(f, "this '{{' is never closed"),
                Fault::NestedFunction(name) => {
                    write!(f, "'{name}' cannot be defined here; nested functions are not supported")
                }
                Fault::NotDeclared(it) => write!(f, "'{}' is not declared", it.name),
                Fault::NotAType(it) => write!(f, "'{}' is not the name of a type", it.name),
                Fault::NoLabel(it) => write!(f, "there is no label '{}' in this function", it.name),
                Fault::NoMember { whole, member } => {
                    write!(f, "{whole} has no member named '{}'", member.name)
                }
                Fault::SizeUnknown(ty) => write!(f, "the size of {ty} is not known"),
                Fault::CannotConvert { from, to } => write!(f, "cannot convert {from} to {to}"),
                Fault::BadOperands(a, b) => write!(f, "this operator does not take {a} and {b}"),
                Fault::AssignsArray => {
                    write!(f, "an array cannot be assigned to; copy its elements")
                }
                Fault::ReadOnly(attempt) => write!(f, "{attempt}, which is read-only"),
                Fault::Redeclared(name) => write!(f, "'{name}' is already declared in this scope"),
                Fault::Redefined(what) => write!(f, "{what} is already defined"),
                Fault::Conflicting { name, new, old } => {
                    write!(f, "'{name}' is {new} here, but was {old} before")
                }
                Fault::NotConstant => write!(f, "an integer constant is needed here"),
                Fault::InvalidDigit { digit, radix } => {
                    write!(f, "invalid digit '{digit}' in a base-{radix} constant")
                }
                Fault::ArgumentCount { wanted, given } => {
                    let too = if given < wanted { "too few" } else { "too many" };
                    write!(f, "{too} arguments: the function takes {wanted}, and is given {given}")
                }
                Fault::ReturnsFromVoid => write!(f, "a 'void' function cannot return a value"),
                Fault::ReturnsNothing(ty) => {
                    write!(f, "this function must return a value of type {ty}")
                }
                Fault::BreakOutsideLoop => write!(f, "'break' is not inside a loop"),
                Fault::DuplicateCase => write!(f, "this switch already has this 'case'"),
                Fault::Malformed(words) | Fault::Other(words) => f.write_str(words),
                Fault::UnknownDirective(word) => write!(f, "'#{word}' is not a directive"),
                Fault::HeaderNotFound(name) => write!(f, "cannot find the header '{name}'"),
            }
        }
    }

    impl From<String> for Fault {
        fn from(words: String) -> Fault {
            Fault::Other(words)
        }
    }

    impl From<&str> for Fault {
        fn from(words: &str) -> Fault {
            Fault::Other(words.into())
        }
    }

    /// What the parser was looking for.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Wanted {
        Token(Name),
        SemicolonAfter(Construct),
        Expression,
        Name,
        Type,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Construct {
        Declaration,
        Statement,
        Expression,
    }

    impl Display for Wanted {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            f.write_str(match self {
                Wanted::Token(name) => return write!(f, "'{}'", name.known_spelling()),
                Wanted::SemicolonAfter(Construct::Declaration) => "';' after this declaration",
                Wanted::SemicolonAfter(Construct::Statement) => "';' after this statement",
                Wanted::SemicolonAfter(Construct::Expression) => "';' after this expression",
                Wanted::Expression => "an expression",
                Wanted::Name => "a name",
                Wanted::Type => "a type",
            })
        }
    }

    /// A name that means nothing here, and the names that do.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Unknown {
        pub name: String,
        pub known: Vec<Name>,
    }

    /// A type, with what a hint may want to know of it. An error outlives the table of types.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Described {
        pub ty: Type,
        pub spelling: String,
        pub pointee: Option<Type>,
        /// For a struct or a union: its keyword and its tag.
        pub record: Option<[Name; 2]>,
    }

    impl Display for Described {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            write!(f, "'{}'", self.spelling)
        }
    }
}

/// The parser's ways to refuse a program. In a message, `{}` stands for a token or a type.
pub mod complaints {
    use crate::ast::{Ast, NodeId};
    use crate::fault::{Described, Fault, Unknown, Wanted};
    use crate::names::{Name, STRUCT, UNION};
    use crate::parse::Parser;
    use crate::source::{Error, Pos, Result, fail};
    use crate::tokenize::{Token, TokenKind};
    use crate::types::Type;

    impl Parser<'_> {
        pub fn quote(&self, name: Name) -> String {
            format!("'{}'", self.names.text(name))
        }

        pub fn about<T>(&self, token: Token, message: &str) -> Result<T> {
            fail(token.pos, message.replace("{}", &self.quote(token.name)))
        }

        pub fn check(&self, holds: bool, token: Token, message: &str) -> Result<()> {
            if holds { Ok(()) } else { self.about(token, message) }
        }

        /// No rule takes a keyword that minic lacks. If one is next, that is why the parser stopped.
        pub fn blame(&self, error: Box<Error>) -> Box<Error> {
            let Token { name, pos, .. } = self.peek();
            if !name.is_unsupported() {
                return error;
            }
            Error::new(pos, format!("{} is not supported", self.quote(name)))
        }

        /// For something that clashes with what is at `earlier`, if anything is.
        pub fn no_clash(&self, earlier: Option<Pos>, token: Token, message: &str) -> Result<()> {
            let checked = self.check(earlier.is_none(), token, message);
            checked.map_err(|error| Error { earlier, ..*error }.into())
        }

        /// For a name that is none of the `known` ones.
        pub fn unknown(&self, token: Token, known: impl Iterator<Item = Name>) -> Unknown {
            Unknown { name: self.spell(token), known: known.collect() }
        }

        /// For a token that does not fit here.
        pub fn expected<T>(&self, wanted: Wanted) -> Result<T> {
            let token = self.peek();
            let text = self.names.text(token.name);
            let fault = match token.kind {
                TokenKind::End => Fault::Unexpected(wanted, None),
                TokenKind::Stray if text.ends_with(['"', '\'']) => {
                    "this quote is never closed".into()
                }
                TokenKind::Stray => {
                    format!("stray '{}' in the program", text.escape_debug()).into()
                }
                _ => Fault::Unexpected(wanted, Some(text.into())),
            };
            fail(token.pos, fault)
        }

        /// What is left out is shown where it belongs, which may be lines before the next token.
        pub fn missing<T>(&self, wanted: Wanted) -> Result<T> {
            if self.at == 0 || self.peek().kind == TokenKind::Stray {
                return self.expected(wanted);
            }
            let previous = self.tokens[self.at - 1];
            let mut error = Error::new(previous.pos, Fault::Missing(wanted));
            error.after = self.names.bytes(previous.name).len() as u32;
            Err(error)
        }

        pub fn spell(&self, token: Token) -> String {
            self.names.text(token.name).into()
        }
    }

    impl Ast {
        /// An error in which each `{}` stands for the next of `types`.
        pub fn wrong<T>(&self, pos: Pos, message: &str, types: &[Type]) -> Result<T> {
            let fill = |text: String, &ty| text.replacen("{}", &self.quote(ty), 1);
            fail(pos, types.iter().fold(String::from(message), fill))
        }

        /// Notes something that is allowed but suspect. `name` is gcc's name for the warning.
        pub fn warn(&mut self, name: &'static str, pos: Pos, message: impl Into<String>) {
            self.notes.warnings.push(Error { warning: name, ..*Error::new(pos, message.into()) });
        }

        pub fn allow(&self, holds: bool, pos: Pos, message: &str, types: &[Type]) -> Result<()> {
            if holds { Ok(()) } else { self.wrong(pos, message, types) }
        }

        /// Unless it `holds`, an error about the type of `node`.
        pub fn require(&self, holds: bool, node: NodeId, message: &str) -> Result<()> {
            self.allow(holds, self[node].pos, message, &[self[node].ty])
        }

        /// What was `found`, or else an error about `ty`.
        pub fn need<T>(&self, found: Option<T>, pos: Pos, message: &str, ty: Type) -> Result<T> {
            found.map_or_else(|| self.wrong(pos, message, &[ty]), Ok)
        }

        pub fn quote(&self, ty: Type) -> String {
            format!("'{}'", self.types.spell(ty))
        }

        pub fn mismatch<T>(&self, lhs: NodeId, rhs: NodeId, pos: Pos) -> Result<T> {
            let lhs = self.describe(self.ty(lhs));
            let rhs = self.describe(self.ty(rhs));
            fail(pos, Fault::BadOperands(lhs, rhs))
        }

        pub fn describe(&self, ty: Type) -> Described {
            let keyword = if self.types.is_union(ty) { UNION } else { STRUCT };
            Described {
                ty,
                spelling: self.types.spell(ty),
                pointee: self.types.pointee(ty),
                record: self.types.record(ty).map(|record| [keyword, record.tag]),
            }
        }
    }
}

/// How much the parser takes on. Later stages recurse as deep as the tree is, so it is settled
/// here.
pub mod limits {
    use crate::parse::{Parser, Rule};
    use crate::source::Result;
    use crate::tokenize::Token;
    use std::sync::LazyLock;

    /// Room to recurse up to the parser's limits. Only the part that is used costs memory, but a cap
    /// counts all of it. So it takes a quarter of any cap, and the parser allows less.
    pub static STACK_BYTES: LazyLock<usize> = LazyLock::new(|| {
        let share = if IN_BROWSER { 0 } else { memory_cap().unwrap_or(usize::MAX) / 4 };
        share.clamp(8 << 20, 512 << 20)
    });

    /// A browser has no threads, and its engine keeps a small stack of its own beside the program's.
    const IN_BROWSER: bool = cfg!(target_family = "wasm");

    /// The bytes that `ulimit -v` or `ulimit -d` allows, if either is set.
    pub fn memory_cap() -> Option<usize> {
        let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
        let names = ["Max address space", "Max data size"];
        names.into_iter().filter_map(|name| memory_cap_of(&limits, name)).min()
    }

    pub fn on_large_stack(run: fn() -> Result<(), String>) -> Result<(), String> {
        if IN_BROWSER {
            return run();
        }
        match std::thread::Builder::new().stack_size(*STACK_BYTES).spawn(run) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(format!("minic: error: there is no memory for a stack: {error}")),
        }
    }

    /// Later stages recurse as deep as the tree is, so how deep it may be is settled here.
    pub const MOST_NESTING: u32 = 5000;

    /// How many operators, or arms of an else-if chain, one statement may have.
    pub const MOST_LINKS: u32 = 250_000;

    /// Liveness takes time for each variable in each block. More than this at once live in memory.
    pub const MOST_IN_REGISTERS: u32 = 500;

    /// Typedefs and unions can double the size of a type with each line.
    pub const MOST_WEIGHT: u64 = 200_000;

    /// The stack that any stage may need for a level of nesting, and for a part of a chain or type.
    pub const LEVEL_BYTES: u64 = 16 << 10;

    pub const PART_BYTES: u64 = 2 << 10;

    pub const TOO_DEEP: &str = "this is nested more than 5000 levels deep";

    pub const TOO_LONG: &str = "this statement has more than 250000 parts; split it up";

    pub const TOO_COMPLEX: &str = "this type has too many parts";

    /// How deep the tree is where the parser stands.
    #[derive(Default)]
    pub struct Depth {
        /// How many rules are open.
        pub nesting: u32,
        /// How many operators the statement has had, and the most that any before it had.
        links: u32,
        most_links: u32,
    }

    impl Parser<'_> {
        /// Takes a token that adds to a chain such as `a + b + c`: a loop here, but a deep tree.
        pub fn take_and_deepen(&mut self) -> Result<Token> {
            self.now.depth.links += 1;
            self.check(self.now.depth.links <= MOST_LINKS, self.peek(), TOO_LONG)?;
            self.check_stack(u64::from(self.now.depth.links) * PART_BYTES, self.peek())?;
            Ok(self.take())
        }

        /// Reads one of several items, whose chains do not add up.
        pub fn side_by_side<T>(&mut self, item: impl Rule<T>) -> Result<T> {
            let links = self.now.depth.links;
            let result = item(self)?;
            self.now.depth.most_links = self.now.depth.most_links.max(self.now.depth.links);
            self.now.depth.links = links;
            Ok(result)
        }

        /// Reads braces within an expression. Their longest chain adds to the one around them.
        pub fn as_operand<T>(&mut self, braces: impl Rule<T>) -> Result<T> {
            let most_outside = std::mem::take(&mut self.now.depth.most_links);
            let result = braces(self)?;
            let depth = &mut self.now.depth;
            depth.links = depth.links.max(depth.most_links);
            depth.most_links = most_outside;
            Ok(result)
        }

        pub fn check_weight(&self, weight: u64, name: Token) -> Result<()> {
            self.check(weight <= MOST_WEIGHT, name, TOO_COMPLEX)?;
            self.check_stack(weight * PART_BYTES, name)
        }

        /// Only in a browser, or under a cap on memory, is the stack too small for what the other limits allow.
        pub fn check_stack(&self, bytes: u64, token: Token) -> Result<()> {
            let message = if IN_BROWSER {
                "this is too complex for a browser's stack"
            } else {
                "this is too complex for the memory that 'ulimit' allows"
            };
            self.check(bytes <= *STACK_BYTES as u64, token, message)
        }

        /// Every cycle in the grammar passes through here.
        pub fn nested<T>(&mut self, rule: impl Rule<T>) -> Result<T> {
            self.check(self.now.depth.nesting < MOST_NESTING, self.peek(), TOO_DEEP)?;
            self.check_stack(u64::from(self.now.depth.nesting) * LEVEL_BYTES, self.peek())?;
            self.now.depth.nesting += 1;
            let result = rule(self)?;
            self.now.depth.nesting -= 1;
            Ok(result)
        }
    }

    fn memory_cap_of(limits: &str, name: &str) -> Option<usize> {
        let (_, rest) = limits.split_once(name)?;
        rest.split_whitespace().next()?.parse().ok()
    }
}

/// Which registers an instruction reads and writes. Nothing else knows which operand is which.
pub mod operands {
    use crate::ir::{Address, Base, Callee, Op, Operand, Reg};

    impl Op {
        /// Shows `see` each register that is read.
        #[inline(always)]
        pub fn uses_mut(&mut self, mut see: impl FnMut(&mut Reg)) {
            match self {
                Op::Mov { src, .. }
                | Op::Unary { src, .. }
                | Op::SetStack(src)
                | Op::Switch { src, .. }
                | Op::Call { callee: Callee::Indirect(src), .. }
                | Op::Arg { src: Operand::Reg(src), .. }
                | Op::Return(Some(Operand::Reg(src))) => see(src),
                Op::Binary { lhs, rhs, .. } | Op::Branch { lhs, rhs, .. } => {
                    see(lhs);
                    if let Operand::Reg(rhs) = rhs {
                        see(rhs);
                    }
                }
                Op::Select { test, then, otherwise, .. } => {
                    see(test);
                    see(then);
                    see(otherwise);
                }
                Op::Lea { addr, .. } | Op::Load { addr, .. } => addr.uses_mut(see),
                Op::Store { addr, src, .. } => {
                    if let Operand::Reg(src) = src {
                        see(src);
                    }
                    addr.uses_mut(see);
                }
                Op::Copy { dst, src, .. } => {
                    see(dst);
                    if let Some(src) = src {
                        see(src);
                    }
                }
                _ => {}
            }
        }

        pub fn def_mut(&mut self) -> Option<&mut Reg> {
            use Op::*;
            match self {
                Imm { dst, .. } | Mov { dst, .. } | Undef(dst) | GetStack(dst) => Some(dst),
                Unary { dst, .. } | Binary { dst, .. } | Select { dst, .. } => Some(dst),
                Lea { dst, .. } | Load { dst, .. } | Param { dst, .. } => Some(dst),
                _ => None,
            }
        }

        pub fn def(mut self) -> Option<Reg> {
            self.def_mut().copied()
        }

        #[inline(always)]
        pub fn uses(mut self, mut see: impl FnMut(Reg)) {
            self.uses_mut(|reg| see(*reg));
        }
    }

    impl Address {
        #[inline]
        fn uses_mut(&mut self, mut see: impl FnMut(&mut Reg)) {
            if let Base::Reg(base) = &mut self.base {
                see(base);
            }
            if let Some((index, _)) = &mut self.index {
                see(index);
            }
        }
    }
}

/// When each machine register is taken.
pub mod timetable {
    use crate::abi::Register;
    use crate::ir::Function;
    use crate::liveness::Range;

    /// The registers that are taken at each position in the code.
    pub struct Timetable {
        at: Vec<RegisterSet>,
        /// Those that are taken anywhere.
        pub ever: RegisterSet,
    }

    impl Timetable {
        pub fn new(f: &Function) -> Timetable {
            Timetable {
                at: vec![RegisterSet::default(); 2 * f.insts.len() + 1],
                ever: RegisterSet::default(),
            }
        }

        /// The registers that are taken at any point of the `ranges`.
        pub fn during(&self, ranges: &[Range]) -> RegisterSet {
            let mut bits = 0;
            for range in ranges {
                for set in &self.at[range.start as usize..range.end as usize] {
                    bits |= set.0;
                }
            }
            RegisterSet(bits)
        }

        pub fn book(&mut self, register: Register, ranges: &[Range]) {
            self.ever.add(register);
            for range in ranges {
                for set in &mut self.at[range.start as usize..range.end as usize] {
                    set.add(register);
                }
            }
        }
    }

    /// One bit for each machine register.
    #[derive(Clone, Copy, Default)]
    pub struct RegisterSet(u32);

    impl RegisterSet {
        pub fn has(self, register: Register) -> bool {
            self.0 & 1 << register.0 != 0
        }

        pub fn add(&mut self, register: Register) {
            self.0 |= 1 << register.0;
        }
    }
}

/// Slots: room in the frame for what needs an address.
pub mod slots {
    use crate::abi::RBP;
    use crate::arith::BinOp::And;
    use crate::ast::Definition;
    use crate::flow::Lists;
    use crate::frame::stacked;
    use crate::gen_ir::{Lower, Spot};
    use crate::gen_x86::AX;
    use crate::ir::{Address, Base, Function};
    use crate::machine::Loc;
    use crate::memory::{at, past};
    use crate::names::{EMPTY, Name};
    use crate::types::Type;

    /// Room in the frame for something that needs an address.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Slot {
        pub size: u64,
        pub align: u64,
        pub ty: Type,
        pub name: Name,
        /// For one that the caller has filled: how far above the first stack argument it is.
        pub argument: Option<i32>,
        /// It is alive only while this one of `Function::scopes` runs. Scope 0 is the whole call.
        pub scope: u32,
    }

    impl Lower<'_> {
        pub fn slot(&mut self, ty: Type) -> Address {
            let slot = self.raw_slot(ty, EMPTY);
            self.aligned(slot, ty)
        }

        /// The frame is aligned to 16. For more, a slot has extra room to be rounded up into.
        pub fn raw_slot(&mut self, ty: Type, name: Name) -> Address {
            let types = &self.ast.types;
            let extra = types.align(ty).saturating_sub(16);
            // A struct that arrives in registers is stored eight bytes at a time.
            let unit = if types.record(ty).is_some() { 8 } else { 1 };
            let size = types.size(ty).unwrap_or(0).next_multiple_of(unit) + extra;
            let align = types.variable_align(ty) - extra;
            let scope = self.now.stack.statement;
            self.add_slot(Slot { size, align, ty, name, argument: None, scope })
        }

        pub fn add_slot(&mut self, slot: Slot) -> Address {
            self.f.slots.push(slot);
            Address::of(Base::Slot(self.f.slots.len() as u32 - 1))
        }

        pub fn aligned(&mut self, slot: Address, ty: Type) -> Address {
            let align = self.ast.types.align(ty) as i32;
            if align <= 16 {
                return slot;
            }
            let top = self.lea(past(slot, align - 16));
            at(self.adjust(top, And, -align), 0)
        }

        pub fn align_locals(&mut self, definition: &Definition) {
            for (index, local) in definition.locals.iter().enumerate() {
                if let Spot::Memory(slot) = self.now.spots[index] {
                    self.now.spots[index] = Spot::Memory(self.aligned(slot, local.ty));
                }
            }
        }
    }

    /// Puts the slots below the first `size` bytes of the frame, and adds them to that. A scope's
    /// slots start where its parent's end, so scopes that lie side by side share their room.
    pub fn place_slots(f: &Function, size: &mut i32) -> Vec<Loc> {
        if f.slots.is_empty() {
            return Vec::new();
        }
        let scope_of_slot =
            f.slots.iter().enumerate().map(|(index, it)| (it.scope as usize, index));
        let by_scope = Lists::group(f.scopes.len() + 1, &Vec::from_iter(scope_of_slot));
        let mut places = vec![AX; f.slots.len()];
        let mut ends: Vec<i32> = Vec::new();
        let mut end_of_tree = *size;
        for (scope, &parent) in [None].iter().chain(&f.scopes).enumerate() {
            let mut end = parent.map_or(end_of_tree, |parent| ends[parent as usize]);
            for &index in &by_scope[scope] {
                let slot = &f.slots[index];
                if let Some(offset) = slot.argument {
                    places[index] = stacked(offset);
                } else {
                    end = (end as u64 + slot.size).next_multiple_of(slot.align) as i32;
                    places[index] = Loc::at(RBP, -end);
                }
            }
            ends.push(end);
            *size = end.max(*size);
            if scope == 0 || parent.is_some() {
                end_of_tree = *size;
            }
        }
        places
    }
}

/// Moves that are to happen all at once, such as those of the arguments into their registers.
pub mod parallel {
    use crate::names::FastMap;
    use std::hash::Hash;

    /// Orders `moves`, each (to, from), so that none overwrites what another has yet to read.
    /// No two have the same `to`. A cycle, such as a swap, goes by way of a place from `spare`.
    ///
    ///     a = b, b = a, c = a        c = a, spare = a, a = b, b = spare
    pub fn in_order<T: Copy + Eq + Hash>(
        moves: &[(T, T)],
        mut spare: impl FnMut() -> T,
    ) -> Vec<(T, T)> {
        let writer_of: FastMap<T, usize> =
            moves.iter().enumerate().map(|(at, &(to, _))| (to, at)).collect();
        // For each move, the one that will overwrite its source.
        let blocks: Vec<_> = moves.iter().map(|(_, from)| writer_of.get(from).copied()).collect();
        let mut blockers = vec![0; moves.len()];
        for &blocked in blocks.iter().flatten() {
            blockers[blocked] += 1;
        }
        let mut ordered = Vec::with_capacity(moves.len());
        for first in 0..moves.len() {
            // Making a move may free one that was passed over.
            let mut at = first;
            while at <= first && blockers[at] == 0 {
                ordered.push(moves[at]);
                let Some(blocked) = blocks[at] else { break };
                blockers[blocked] -= 1;
                at = blocked;
            }
        }
        // Only cycles are left. Setting one value aside opens each.
        for first in 0..moves.len() {
            if blockers[first] == 0 {
                continue;
            }
            let aside = spare();
            ordered.push((aside, moves[first].0));
            let mut at = first;
            while blockers[at] > 0 {
                blockers[at] = 0;
                let (to, from) = moves[at];
                at = blocks[at].unwrap_or(first);
                ordered.push((to, if at == first { aside } else { from }));
            }
        }
        ordered
    }

    /// Whether a move overwrites what a later one reads. For a few moves, this is quicker to find out
    /// than the order.
    pub fn any_in_the_way<T: Eq>(moves: &[(T, T)]) -> bool {
        let is_read_later =
            |at: usize| moves[at + 1..].iter().any(|(_, from)| *from == moves[at].0);
        moves.len() > FEW || (0..moves.len()).any(is_read_later)
    }

    const FEW: usize = 16;
}

/// x86-64 instructions, as data.
pub mod machine {
    use crate::abi::{Register, XMM0};
    use crate::arith::{Cond, Width};
    use crate::ast::GlobalId;
    use crate::ir::Label;

    /// Declares the instructions' names, each with its spelling.
    macro_rules! mnemonics {
        ($($name:ident $text:literal)*) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum Mnemonic {
                $($name,)*
                /// Sets a byte to 1 if the flags say so, and else to 0.
                SetIf(Flags),
                MoveIf(Flags),
                JumpIf(Flags),
                /// The one instruction with a third operand: the first is the second times this.
                ImulBy(i32),
            }

            impl Mnemonic {
                /// Its spelling, in two parts.
                pub fn spelling(self) -> [&'static str; 2] {
                    match self {
                        $(Mnemonic::$name => [$text, ""],)*
                        Mnemonic::SetIf(flags) => ["set", flags.spelling()],
                        Mnemonic::MoveIf(flags) => ["cmov", flags.spelling()],
                        Mnemonic::JumpIf(flags) => ["j", flags.spelling()],
                        Mnemonic::ImulBy(_) => ["imul", ""],
                    }
                }
            }
        };
    }

    mnemonics! {
        Mov "mov"  Movsx "movsx"  Movsxd "movsxd"  Movzx "movzx"  Lea "lea"
        Add "add"  Sub "sub"  Imul "imul"  Mul "mul"  Idiv "idiv"  Div "div"  Cdq "cdq"  Cqo "cqo"
        And "and"  Or "or"  Xor "xor"  Neg "neg"  Not "not"  Bswap "bswap"  Bsr "bsr"
        Shl "shl"  Sar "sar"  Shr "shr"  Rol "rol"  Cmp "cmp"  Test "test"
        Jmp "jmp"  Call "call"  Ret "ret"  Push "push"  Leave "leave"
        Cmpxchg "lock cmpxchg"  Mfence "mfence"
        PaddedLea "data16 lea"  PaddedCall ".value 0x6666; rex64 call"
        Endbr64 "endbr64"  UncheckedJmp "notrack jmp"  TailJmp "{disp32} jmp"

        // For `float` (ss) and `double` (sd), in the xmm registers.
        Movq "movq"  Movss "movss"  Movsd "movsd"  Movaps "movaps"  Movups "movups"
        Xorps "xorps"  Andps "andps"
        Addss "addss"  Subss "subss"  Mulss "mulss"  Divss "divss"  Sqrtss "sqrtss"
        Addsd "addsd"  Subsd "subsd"  Mulsd "mulsd"  Divsd "divsd"  Sqrtsd "sqrtsd"
        Minss "minss"  Maxss "maxss"  Minsd "minsd"  Maxsd "maxsd"
        Ucomiss "ucomiss"  Cvtsi2ss "cvtsi2ss"  Cvttss2si "cvttss2si"  Cvtss2sd "cvtss2sd"
        Ucomisd "ucomisd"  Cvtsi2sd "cvtsi2sd"  Cvttsd2si "cvttsd2si"  Cvtsd2ss "cvtsd2ss"

        // For several numbers side by side in an xmm register.
        Addps "addps"  Subps "subps"  Mulps "mulps"  Divps "divps"
        Addpd "addpd"  Subpd "subpd"  Mulpd "mulpd"  Divpd "divpd"
        Paddb "paddb"  Paddw "paddw"  Paddd "paddd"  Paddq "paddq"  Pmullw "pmullw"
        Psubb "psubb"  Psubw "psubw"  Psubd "psubd"  Psubq "psubq"  Pmuludq "pmuludq"
        Pand "pand"  Por "por"  Pxor "pxor"  Pcmpeqd "pcmpeqd"  Pcmpgtd "pcmpgtd"
        Pcmpeqw "pcmpeqw"  Pcmpgtw "pcmpgtw"  Psraw "psraw"  Psrlw "psrlw"
        Psllw "psllw"  Pslld "pslld"  Psllq "psllq"
        Psrad "psrad"  Psrld "psrld"  Psrlq "psrlq"  Psrldq "psrldq"
        Punpcklbw "punpcklbw"  Punpcklwd "punpcklwd"  Punpckldq "punpckldq"  Punpcklqdq "punpcklqdq"
        Packsswb "packsswb"  Packssdw "packssdw"

        // For `long double`. Only the top two places of the x87's stack are ever used.
        Fld "fld"  Fild "fild"  Fstp "fstp"  Fisttp "fisttp"  Fchs "fchs"
        Faddp "faddp st(1), st"  Fsubp "fsubp st(1), st"
        Fmulp "fmulp st(1), st"  Fdivp "fdivp st(1), st"
        Fucomip "fucomip st, st(1)"  Fdrop "fstp st(0)"
    }

    impl Cond {
        /// The condition that holds of two integers exactly when this one does not.
        pub fn negated(self) -> Cond {
            use Cond::*;
            match self {
                Eq => Ne,
                Ne => Eq,
                Lt => Ge,
                Ge => Lt,
                Gt => Le,
                Le => Gt,
                ULt => UGe,
                UGe => ULt,
                UGt => ULe,
                ULe => UGt,
            }
        }

        pub fn is_unsigned(self) -> bool {
            matches!(self, Cond::ULt | Cond::ULe | Cond::UGt | Cond::UGe)
        }
    }

    /// What the flags can say after a comparison. "Below" and "above" are for unsigned numbers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Flags {
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Below,
        BelowOrEqual,
        Above,
        AboveOrEqual,
        /// After comparing floats: one of them is a NaN.
        Parity,
        NoParity,
        NoSign,
    }

    impl Flags {
        /// What the flags say after comparing two integers for which `cond` holds.
        pub fn of(cond: Cond) -> Flags {
            match cond {
                Cond::Eq => Flags::Equal,
                Cond::Ne => Flags::NotEqual,
                Cond::Lt => Flags::Less,
                Cond::Le => Flags::LessOrEqual,
                Cond::Gt => Flags::Greater,
                Cond::Ge => Flags::GreaterOrEqual,
                Cond::ULt => Flags::Below,
                Cond::ULe => Flags::BelowOrEqual,
                Cond::UGt => Flags::Above,
                Cond::UGe => Flags::AboveOrEqual,
            }
        }

        fn spelling(self) -> &'static str {
            ["e", "ne", "l", "le", "g", "ge", "b", "be", "a", "ae", "p", "np", "ns"][self as usize]
        }
    }

    #[rustfmt::skip]
    const NAMES: [[&str; 4]; 16] = [
        ["al", "ax", "eax", "rax"],      ["cl", "cx", "ecx", "rcx"],
        ["dl", "dx", "edx", "rdx"],      ["bl", "bx", "ebx", "rbx"],
        ["spl", "sp", "esp", "rsp"],     ["bpl", "bp", "ebp", "rbp"],
        ["sil", "si", "esi", "rsi"],     ["dil", "di", "edi", "rdi"],
        ["r8b", "r8w", "r8d", "r8"],     ["r9b", "r9w", "r9d", "r9"],
        ["r10b", "r10w", "r10d", "r10"], ["r11b", "r11w", "r11d", "r11"],
        ["r12b", "r12w", "r12d", "r12"], ["r13b", "r13w", "r13d", "r13"],
        ["r14b", "r14w", "r14d", "r14"], ["r15b", "r15w", "r15d", "r15"],
    ];

    const XMM: [&str; 16] = [
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
    ];

    impl Register {
        pub fn name(self, width: Width) -> &'static str {
            match NAMES.get(self.0 as usize) {
                Some(names) => names[width.bytes().min(8).ilog2() as usize],
                None => XMM[(self.0 - XMM0.0) as usize],
            }
        }
    }

    /// An operand of a machine instruction.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Loc {
        Reg(Register),
        Imm(i64),
        /// The memory at `base + index * scale + offset`. The scale is a width's bytes.
        Mem {
            base: Register,
            index: Option<(Register, Width)>,
            offset: i32,
        },
        /// The memory of a global, from `offset` on.
        Global {
            id: GlobalId,
            offset: i32,
        },
        /// The word in which the loader leaves the address of a global.
        Got(GlobalId),
        /// The two words by which the loader says where a thread-local variable is.
        ThreadEntry(GlobalId),
        /// The memory of one of `Code::tables`.
        Table(Label),
        /// The word at this offset in the running thread's own block.
        Thread(i32),
        /// Where a jump goes.
        Label(Label),
        /// Where a call goes.
        Function(GlobalId),
    }

    impl Loc {
        pub fn at(base: Register, offset: i32) -> Loc {
            Loc::Mem { base, index: None, offset }
        }

        /// The memory `bytes` further on.
        pub fn plus(mut self, bytes: i32) -> Loc {
            if let Loc::Mem { offset, .. } | Loc::Global { offset, .. } = &mut self {
                *offset += bytes;
            }
            self
        }

        pub fn indexed(self, index: Option<(Register, Width)>) -> Loc {
            let Loc::Mem { base, offset, .. } = self else { return self };
            Loc::Mem { base, index, offset }
        }

        pub fn is_reg(self) -> bool {
            matches!(self, Loc::Reg(_))
        }

        pub fn is_xmm(self) -> bool {
            matches!(self, Loc::Reg(register) if register.0 >= XMM0.0)
        }

        pub fn reg_or(self, scratch: Loc) -> Loc {
            if self.is_reg() { self } else { scratch }
        }

        pub fn is_memory(self) -> bool {
            !matches!(self, Loc::Reg(_) | Loc::Imm(_) | Loc::Label(_) | Loc::Function(_))
        }
    }

    /// A mnemonic and up to two operands, the destination first. Each has its own width.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Instruction {
        pub mnemonic: Mnemonic,
        pub operands: [Option<Loc>; 2],
        pub widths: [Width; 2],
    }

    impl Instruction {
        /// An instruction whose operands all have one width.
        pub fn new<const N: usize>(mnemonic: Mnemonic, width: Width, locs: [Loc; N]) -> Self {
            let operands = [locs.first().copied(), locs.get(1).copied()];
            Instruction { mnemonic, operands, widths: [width; 2] }
        }

        /// An instruction whose two operands differ in width.
        pub fn mixed(mnemonic: Mnemonic, to: (Loc, Width), from: (Loc, Width)) -> Self {
            Instruction { mnemonic, operands: [Some(to.0), Some(from.0)], widths: [to.1, from.1] }
        }
    }

    /// What the instruction before has done to the frame. Unwind tables are made of these.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum FrameEvent {
        /// The caller's rbp is on top of the stack.
        Opened,
        /// rbp points at the frame, whatever rsp does from now on.
        Anchored,
        /// The caller's value of this register lies so many bytes below the caller's rsp.
        Saved(Register, i32),
        /// The frame is gone, and only the return address is left.
        Closed,
        /// What follows a `ret` is reached by a jump, and has its frame still.
        Resumed,
    }

    /// What a function's machine code is made of.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Item {
        Instruction(Instruction),
        Label(Label),
        /// Where one of `Code::tables` is listed.
        Table(usize),
        Frame(FrameEvent),
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Line {
        pub item: Item,
        /// The index of the IR instruction that it came from. The prologue has none.
        pub origin: Option<u32>,
    }

    /// The addresses of some labels, for a jump to choose from.
    #[derive(Clone)]
    pub struct Table {
        pub label: Label,
        pub targets: Vec<Label>,
    }

    impl Code {
        pub fn new_label(&mut self) -> Label {
            self.labels += 1;
            Label(self.labels - 1)
        }
    }

    /// One function, as machine instructions.
    #[derive(Clone)]
    pub struct Code {
        pub global: GlobalId,
        pub lines: Vec<Line>,
        pub tables: Vec<Table>,
        /// How many labels there are.
        pub labels: u32,
    }
}

/// The assembler's directives: sections, the headings of definitions, and their names.
pub mod headings {
    use crate::asm::Asm;
    use crate::ast::GlobalId;
    use crate::globals::{Global, State, Visibility};
    use crate::machine::Table;

    /// The parts of an object file, by what may be done with them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Section {
        Code,
        Data,
        /// Data that starts as zeros, and so takes no room in the file.
        Zeros,
        Constants,
        /// The loader fills in the pointers, and only then makes it read-only.
        ConstantPointers,
        /// What each new thread's own variables start as.
        Threads,
    }

    /// Whether, in Intel syntax, the assembler might take a name for a register or an operator.
    pub fn is_misread(name: &str) -> bool {
        const WORDS: &str = "\
            al ah ax eax rax axl bl bh bx ebx rbx bxl cl ch cx ecx rcx cxl dl dh dx edx rdx dxl \
            si sil esi rsi di dil edi rdi bp bpl ebp rbp sp spl esp rsp eip rip eiz riz cs ds es \
            fs gs ss st byte word dword fword qword tbyte oword mmword xmmword ymmword zmmword \
            ptr bcst flat near far short offset and or xor not mod shl shr eq ne lt le gt ge \
            ip ssp flags eflags rflags dirflag mxcsr fpcr fpsr fpcw fpsw tmmcfg";
        const NUMBERED: &str = "r k mm xmm ymm zmm tmm bnd cr dr db tr fp st";
        if name.len() > 7 || name.contains(['_', '.']) {
            return name.starts_with('$');
        }
        let stem = name.split(|c: char| c.is_ascii_digit()).next().unwrap_or(name);
        let words = if stem == name { WORDS } else { NUMBERED };
        name.starts_with('$') || words.split(' ').any(|word| word.eq_ignore_ascii_case(stem))
    }

    impl Asm<'_> {
        /// Starts the section for a global, or for a table that belongs to one.
        pub fn section(&mut self, section: Section, owner: GlobalId) -> &mut Self {
            let Global { symbol, has_own_section, .. } = &self.globals[owner.index()];
            let (name, flags) = match section {
                Section::Code => (".text", "\"ax\",@progbits"),
                Section::Data => (".data", "\"aw\",@progbits"),
                Section::Zeros => (".bss", "\"aw\",@nobits"),
                Section::Constants => (".rodata", "\"a\",@progbits"),
                Section::ConstantPointers => (".data.rel.ro", "\"aw\",@progbits"),
                Section::Threads => (".tdata", "\"awT\",@progbits"),
            };
            if *has_own_section {
                self.text(".section \"").text(name).text(".").text(symbol).text("\",").text(flags);
            } else if section == Section::Constants || section == Section::Threads {
                self.text(".section ").text(name);
            } else if section == Section::ConstantPointers {
                self.text(".section ").text(name).text(",\"aw\"");
            } else {
                self.text(name);
            }
            self.text("\n")
        }

        pub fn visibility(&mut self, id: GlobalId) {
            let Global { symbol, visibility, .. } = &self.globals[id.index()];
            if let Some(visibility @ (Visibility::Protected | Visibility::Hidden)) = visibility {
                self.text(".").text(visibility.word()).text(" ").text(symbol).text("\n");
            }
        }

        /// Any bytes, as a string that the assembler reads back exactly.
        pub fn quoted(&mut self, bytes: &[u8]) -> &mut Self {
            self.out.push(b'"');
            for &byte in bytes {
                let octal = [6, 3, 0].map(|at| b'0' + (byte >> at & 7));
                match byte {
                    b' '..=b'~' if byte != b'"' && byte != b'\\' => self.out.push(byte),
                    _ => self.out.extend([b'\\'].into_iter().chain(octal)),
                }
            }
            self.text("\"")
        }

        /// A global's name as an operand: its alias, if it needs one.
        pub fn symbol(&mut self, id: GlobalId) -> &mut Self {
            let Global { symbol, state, visibility, .. } = &self.globals[id.index()];
            if *state == State::Declared && visibility.is_some() {
                self.restricted.push(id);
            }
            self.text(if is_misread(symbol) { ".L.sym." } else { "" }).text(symbol)
        }

        pub fn table(&mut self, table: &Table) {
            self.section(Section::ConstantPointers, self.function).text(".balign 8\n");
            self.label(table.label).text(":\n");
            for &target in &table.targets {
                self.text("  .quad ").label(target).text("\n");
            }
            self.section(Section::Code, self.function);
        }
    }
}

/// What goes before and after the functions in the assembly file: above all, the variables.
pub mod gen_data {
    use crate::asm::{Asm, Section};
    use crate::ast::{Ast, GlobalId};
    use crate::globals::{Data, Global, State};
    use crate::headings::is_misread;
    use crate::source::find;

    pub fn gen_header(asm: &mut Asm) {
        // Until the next line the syntax is AT&T's, in which any name is just a name.
        for global in asm.globals.iter().filter(|it| is_misread(&it.symbol)) {
            // `.set` would mean this file's definition, even where another one replaces it.
            let is_exported = global.state > State::Declared && !global.is_static;
            asm.text(if is_exported { ".weakref" } else { ".set" }).text(" .L.sym.");
            asm.text(&global.symbol).text(", \"").text(&global.symbol).text("\"\n");
        }
        asm.text(".intel_syntax noprefix\n");
    }

    pub fn gen_data(ast: &Ast, asm: &mut Asm) {
        for id in ast.global_ids() {
            if let Some(variable) = variable(ast, id) {
                print_variable(&variable, asm);
            } else if ast[id].state == State::Declared && ast[id].is_weak {
                asm.text(".weak ").text(&ast[id].symbol).text("\n");
            }
        }
        // Without this note the linker warns and makes the stack executable.
        asm.text(".section .note.GNU-stack,\"\",@progbits\n");
    }

    fn print_variable(variable: &Variable, asm: &mut Asm) {
        asm.section(variable.section, variable.id);
        asm.text(".balign ").number(variable.align as i64).text("\n");
        asm.heading(variable.id, "object");
        asm.entry(variable.id);
        contents(variable.data, variable.size, asm);
        asm.ending(variable.id);
    }

    fn section(ast: &Ast, global: &Global) -> Section {
        if global.finder.is_some() {
            return Section::Threads;
        }
        let has_pointers = !global.data.pointers.is_empty();
        if ast.is_read_only(global) {
            return if has_pointers { Section::ConstantPointers } else { Section::Constants };
        }
        let is_zero = !has_pointers && global.data.bytes.iter().all(|&byte| byte == 0);
        if is_zero { Section::Zeros } else { Section::Data }
    }

    fn contents(data: &Data, size: usize, asm: &mut Asm) {
        let mut done = 0;
        for (&at, &target) in &data.pointers {
            bytes(&data.bytes[done..at], asm);
            let offset = i64::from_le_bytes(std::array::from_fn(|byte| data.bytes[at + byte]));
            asm.text("  .quad ").symbol(target).plus(offset).text("\n");
            done = at + 8;
        }
        bytes(&data.bytes[done..], asm);
        zeros(size - data.bytes.len(), asm);
    }

    /// Long runs of zeros are counted, and the rest is spelt out a line at a time.
    fn bytes(mut rest: &[u8], asm: &mut Asm) {
        while !rest.is_empty() {
            let mut len = find(rest, |byte| byte != 0);
            if len >= 8 || len == rest.len() {
                zeros(len, asm);
            } else {
                len = rest.len().min(64);
                asm.text("  .ascii ").quoted(&rest[..len]).text("\n");
            }
            rest = &rest[len..];
        }
    }

    fn zeros(count: usize, asm: &mut Asm) {
        if count > 0 {
            asm.text("  .zero ").number(count as i64).text("\n");
        }
    }

    /// A variable, as it is to lie in the object file.
    pub struct Variable<'a> {
        pub id: GlobalId,
        pub section: Section,
        pub align: u64,
        pub size: usize,
        pub data: &'a Data,
    }

    /// The variables that live in this file.
    pub fn variables(ast: &Ast) -> impl Iterator<Item = Variable<'_>> {
        ast.global_ids().filter_map(|id| variable(ast, id))
    }

    fn variable(ast: &Ast, id: GlobalId) -> Option<Variable<'_>> {
        let global = &ast[id];
        if global.state == State::Declared {
            return None;
        }
        // A function has no size. A flexible array member may hold more than its type says.
        let size = ast.types.size(global.ty)? as usize;
        Some(Variable {
            id,
            section: section(ast, global),
            align: ast.types.variable_align(global.ty),
            size: size.max(global.data.bytes.len()),
            data: &global.data,
        })
    }
}
