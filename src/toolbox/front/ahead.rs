//! Parses a long file on a second thread while the first is still preprocessing it.
//!
//! Outside all braces, a `;` ends a declaration, so the parser can take everything up to there.
//! Its errors are not reported from here. The file is then parsed again in one piece, and so the
//! messages do not depend on the threads.

use crate::ast::{Ast, GlobalId};
use crate::limits::STACK_BYTES;
use crate::linkage::finish_globals;
use crate::names::{EMPTY, FastMap, LBRACE, Name, Names, RBRACE, SEMICOLON};
use crate::parse::{self, Meaning, Tag};
use crate::scope::Scopes;
use crate::tokenize::{Token, TokenKind};
use crate::toolbox::base::host::parallel::Task;
use std::sync::mpsc::{Receiver, Sender, channel};

/// How many tokens are handed over at a time. A shorter file is not worth a thread.
pub const BATCH: usize = 8192;

/// Tokens, and the spellings that have been interned since the last batch.
struct Batch {
    tokens: Vec<Token>,
    spellings: Vec<Box<[u8]>>,
}

struct Parser {
    sender: Sender<Batch>,
    task: Task<Option<Ast>>,
}

#[derive(Default)]
pub struct Ahead {
    parser: Option<Parser>,
    /// How many of each have been handed over.
    tokens: usize,
    names: usize,
}

impl Ahead {
    /// Hands over what is new among all the `tokens` so far.
    pub fn feed(&mut self, tokens: &[Token], names: &Names) {
        if self.tokens == 0 {
            self.names = Names::default().count();
            let (sender, batches) = channel();
            let started = Task::start(*STACK_BYTES, || parse(batches));
            self.parser = started.map(|task| Parser { sender, task });
        }
        if let Some(parser) = &self.parser {
            let spell = |index: usize| Box::from(names.bytes(Name(index as u32)));
            let spellings = (self.names..names.count()).map(spell).collect();
            let batch = Batch { tokens: tokens[self.tokens..].to_vec(), spellings };
            // A parser that has met an error no longer listens.
            _ = parser.sender.send(batch);
        }
        self.tokens = tokens.len();
        self.names = names.count();
    }

    /// The tree, if the file was long enough to be started on, and has no error.
    pub fn finish(mut self, tokens: &[Token], names: &Names) -> Option<Ast> {
        let is_started = self.parser.is_some();
        if is_started {
            self.feed(tokens, names);
        }
        let Parser { sender, task } = self.parser?;
        drop(sender);
        task.finish()
    }
}

fn parse(batches: Receiver<Batch>) -> Option<Ast> {
    let mut known = None;
    let mut names = Names::default();
    // The tokens of a declaration whose end has not come yet.
    let mut waiting = Vec::new();
    let mut depth = 0;
    for Batch { tokens, spellings } in batches {
        // In the same order, they get the same numbers. The parser never interns.
        for text in &spellings {
            names.append(text);
        }
        let last = *tokens.last()?;
        if last.kind == TokenKind::End {
            waiting.extend(tokens);
            return finish_globals(advance(known, &waiting, &names)?.ast).ok();
        }
        let (whole, rest) = tokens.split_at(whole_items(&tokens, &mut depth));
        if !whole.is_empty() {
            waiting.extend(whole);
            waiting.push(Token { kind: TokenKind::End, name: EMPTY, ..last });
            known = Some(advance(known, &waiting, &names)?);
            waiting.clear();
        }
        waiting.extend(rest);
    }
    None
}

/// What a parser knows between two declarations.
struct Known {
    ast: Ast,
    scopes: Scopes<Meaning>,
    tags: Scopes<Tag>,
    linked: FastMap<Name, GlobalId>,
}

/// Reads whole declarations, up to the `End` token, with a parser that takes over from the last.
fn advance(known: Option<Known>, tokens: &[Token], names: &Names) -> Option<Known> {
    let mut p = parse::Parser::new(tokens, names, Ast::default());
    if let Some(Known { ast, scopes, tags, linked }) = known {
        p = parse::Parser { ast, scopes, tags, linked, ..p };
    }
    parse::file(&mut p, None).ok()?;
    Some(Known { ast: p.ast, scopes: p.scopes, tags: p.tags, linked: p.linked })
}

/// How many of the tokens there are up to the last `;` outside all braces.
fn whole_items(tokens: &[Token], depth: &mut i32) -> usize {
    let mut count = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.name {
            LBRACE => *depth += 1,
            RBRACE => *depth -= 1,
            SEMICOLON if *depth == 0 => count = at + 1,
            _ => {}
        }
    }
    count
}
