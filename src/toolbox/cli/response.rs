//! Response files, in which build systems put a command line that is too long to pass.
//!
//!     minic cc @args        with `-c 'my file.c'` in args, is        minic cc -c 'my file.c'

use crate::toolbox::base::host::{files, os};
use crate::toolbox::base::message::{MIB, complaint, trouble};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// A response file may name others, and even itself.
const MOST_FILES: usize = 2000;
const MOST_BYTES: usize = 16 * MIB;

/// Puts the words of each `@FILE` in its place. What follows `--` is another program's.
pub fn expand(args: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    // The next argument is the last.
    let mut pending: Vec<OsString> = args.collect();
    pending.reverse();
    let mut expanded = Vec::new();
    let mut files = 0;
    let mut bytes = 0;
    while let Some(arg) = pending.pop_if(|arg| arg != "--") {
        let Some(path) = file_named_by(&arg) else {
            expanded.push(arg);
            continue;
        };
        let text = files::read_at_most(&path, MOST_BYTES as u64 + 1);
        let text = text.map_err(|error| trouble(&path, error))?;
        files += 1;
        bytes += text.len();
        if files > MOST_FILES || bytes > MOST_BYTES {
            let limits = format!("{MOST_FILES} files or {} MiB", MOST_BYTES / MIB);
            return Err(complaint(format!("the response files come to more than {limits}")));
        }
        pending.extend(words(&text).into_iter().rev());
    }
    expanded.extend(pending.into_iter().rev());
    Ok(expanded)
}

/// `@x` is an ordinary argument if there is no file `x`, or if there is a file `@x`.
fn file_named_by(arg: &OsStr) -> Option<PathBuf> {
    let path = PathBuf::from(os::name(arg.as_encoded_bytes().strip_prefix(b"@")?));
    (files::about(&path).is_some() && files::about(arg.as_ref()).is_none()).then_some(path)
}

/// Blanks part the words, except in quotes. A backslash makes any next character a plain one.
fn words(text: &[u8]) -> Vec<OsString> {
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut open_quote = None;
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_whitespace() && open_quote.is_none() {
            if let Some(finished) = word.take() {
                words.push(finished);
            }
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => {
                if let Some(escaped) = bytes.next() {
                    word.push(escaped);
                }
            }
            _ if open_quote == Some(byte) => open_quote = None,
            b'"' | b'\'' if open_quote.is_none() => open_quote = Some(byte),
            _ => word.push(byte),
        }
    }
    if let Some(last) = word {
        words.push(last);
    }
    words.iter().map(|word| os::name(word)).collect()
}
