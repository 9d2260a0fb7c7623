//! The options that have a value, such as `-o prog` and `-DN=6`.

use super::depend;
use super::input::{Input, language_named, looks_like_option};
use super::options::{Options, Rest};
use crate::alloc_regs::POOL;
use crate::toolbox::base::message::complaint;
use crate::toolbox::x86::allocators::Method;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

/// The first that fits is taken, so `--regs=` stands before `--regs`.
const FLAGS: &str = "--target= --target --regs= --regs -o -x -l -L -D -U -I \
    --allocator= --allocator -iquote -isystem -idirafter -include -Xlinker -MF -MT -MQ";

impl Options {
    /// Obeys `arg` if it is an option with a value, which is joined to it or comes next.
    pub fn with_value(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        let starts_arg = |flag: &&str| arg.as_bytes().starts_with(flag.as_bytes());
        let Some(flag) = FLAGS.split(' ').find(starts_arg) else { return Ok(false) };
        let joined = OsStr::from_bytes(&arg.as_bytes()[flag.len()..]);
        let value = if joined.is_empty() { next_value(flag, rest)? } else { joined.into() };
        match flag {
            "--regs" | "--regs=" => self.build.register_limit = Some(register_limit(&value)?),
            "--allocator" | "--allocator=" => self.build.method = Some(method(&value)?),
            "--target" | "--target=" => self.risc = is_risc(&value)?,
            "-o" => self.output = Some(value.into()),
            "-D" => self.preprocessor.directives.push(define(value.as_bytes())),
            "-U" => self.preprocessor.directives.push(undefine(value.as_bytes())),
            "-I" => self.preprocessor.folders.push(value.into()),
            "-iquote" => self.preprocessor.quote_folders.push(value.into()),
            "-isystem" => self.preprocessor.system_folders.push(value.into()),
            "-idirafter" => self.preprocessor.last_folders.push(value.into()),
            "-include" => self.preprocessor.first_headers.push(value.into()),
            "-MF" => self.depend.file = Some(value.into()),
            "-MT" => self.depend.targets.push(value.into_encoded_bytes()),
            "-MQ" => self.depend.targets.push(depend::escape(value.as_ref())),
            // This is C text, such as `-x+1`.
            "-x" if !joined.is_empty() && !looks_like_option(arg) => return Ok(false),
            "-x" => self.language = language_named(&value)?,
            // Joined, so that the linker cannot take a name such as `@x` for something else.
            "-l" | "-L" if !value.is_empty() => {
                let mut option = OsString::from(flag);
                option.push(value);
                self.inputs.push(Input::Linker(option));
            }
            _ => {
                self.inputs.push(Input::Linker(flag.into()));
                self.inputs.push(Input::Linker(value));
            }
        }
        Ok(true)
    }
}

/// Takes the next argument as the value of `flag`.
pub fn next_value(flag: &str, rest: Rest) -> Result<OsString, String> {
    rest.next().ok_or_else(|| complaint(format!("'{flag}' needs a value")))
}

fn register_limit(count: &OsStr) -> Result<usize, String> {
    match count.to_string_lossy().parse::<usize>() {
        Ok(count) if count <= POOL.len() => Ok(count),
        _ => Err(complaint("'--regs' takes a number from 0 to 8")),
    }
}

fn method(name: &OsStr) -> Result<Method, String> {
    match name.as_bytes() {
        b"priority" => Ok(Method::Priority),
        b"colouring" | b"coloring" => Ok(Method::Colouring),
        b"linear-scan" => Ok(Method::LinearScan),
        _ => Err(complaint("'--allocator' takes priority, colouring or linear-scan")),
    }
}

fn is_risc(target: &OsStr) -> Result<bool, String> {
    match target.as_bytes() {
        b"risc" => Ok(true),
        b"x86-64" => Ok(false),
        _ => Err(complaint("'--target' takes x86-64 or risc")),
    }
}

/// `-DN=6` is `#define N 6`, and `-DN` is `#define N 1`.
fn define(value: &[u8]) -> Vec<u8> {
    let mut parts = first_line(value).splitn(2, |&byte| byte == b'=');
    let name = parts.next().unwrap_or_default();
    let body = parts.next().unwrap_or(b"1");
    [b"#define ", name, b" ", body].concat()
}

/// `-UN` is `#undef N`.
fn undefine(value: &[u8]) -> Vec<u8> {
    [b"#undef ", first_line(value)].concat()
}

fn first_line(text: &[u8]) -> &[u8] {
    text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default()
}
