//! Parses a long file on a second thread while the first is still preprocessing it.
//!
//! Outside all braces, a `;` ends a declaration, so the parser can take everything up to there.
//! Its errors are not reported from here. The file is then parsed again in one piece, and so the
//! messages do not depend on the threads.

use crate::parse::Progress;
use crate::{ast::Ast, names::*, tokenize::*};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, JoinHandle};

/// How many tokens are handed over at a time. A shorter file is not worth a thread.
pub const BATCH: usize = 8192;

/// Tokens, and the spellings that have been interned since the last batch.
type Batch = (Vec<Token>, Vec<Box<[u8]>>);

#[derive(Default)]
pub struct Ahead {
    parser: Option<(Sender<Batch>, JoinHandle<Option<Ast>>)>,
    /// How many of each have been handed over.
    tokens: usize,
    names: usize,
}

impl Ahead {
    /// Hands over what is new among all the `tokens` so far.
    pub fn feed(&mut self, tokens: &[Token], names: &Names) {
        if self.tokens == 0 {
            let (sender, batches) = channel();
            let thread =
                Builder::new().stack_size(*crate::limits::STACK_BYTES).spawn(|| parse(batches));
            self.parser = thread.ok().map(|thread| (sender, thread));
        }
        if let Some((sender, _)) = &self.parser {
            let spellings = (self.names..names.count()).map(|at| names.bytes(Name(at as u32)));
            // A parser that has met an error no longer listens.
            _ = sender.send((tokens[self.tokens..].to_vec(), spellings.map(Box::from).collect()));
        }
        (self.tokens, self.names) = (tokens.len(), names.count());
    }

    /// The tree, if the file was long enough to be started on, and has no error.
    pub fn finish(mut self, tokens: &[Token], names: &Names) -> Option<Ast> {
        self.parser.as_ref()?;
        self.feed(tokens, names);
        self.parser?.1.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn parse(batches: Receiver<Batch>) -> Option<Ast> {
    let (mut progress, mut names) = (Progress::start(Ast::default()), Names::default());
    let (mut waiting, mut depth) = (Vec::new(), 0);
    for (tokens, spellings) in batches {
        // Interned in the same order, they get the same numbers.
        spellings.iter().for_each(|text| _ = names.intern(text));
        let last = *tokens.last()?;
        if last.kind == TokenKind::End {
            waiting.extend(tokens);
            return progress.advance(&waiting, &names, None).and_then(Progress::finish).ok();
        }
        let (whole, rest) = tokens.split_at(whole_items(&tokens, &mut depth));
        if !whole.is_empty() {
            waiting.extend(whole);
            waiting.push(Token { kind: TokenKind::End, name: EMPTY, ..last });
            progress = progress.advance(&waiting, &names, None).ok()?;
            waiting.clear();
        }
        waiting.extend(rest);
    }
    None
}

/// How many of the tokens there are up to the last `;` outside all braces.
fn whole_items(tokens: &[Token], depth: &mut i32) -> usize {
    let mut count = 0;
    for (at, token) in tokens.iter().enumerate() {
        *depth += i32::from(token.name == LBRACE) - i32::from(token.name == RBRACE);
        count = if token.name == SEMICOLON && *depth == 0 { at + 1 } else { count };
    }
    count
}
