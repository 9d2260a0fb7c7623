//! The options that have a value, such as `-o prog` and `-DN=6`.

use super::depend;
use super::input::{Input, language_named, looks_like_option};
use super::options::{Options, Rest};
use crate::alloc_regs::POOL;
use crate::toolbox::base::message::complaint;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

impl Options {
    /// Obeys `arg` if it is an option with a value, which is joined to it or comes next.
    pub fn with_value(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        const FLAGS: &str = "--target= --target --regs= --regs -o -x -l -L -D -U -I \
            -iquote -isystem -idirafter -include -Xlinker -MF -MT -MQ";
        let split =
            |flag: &'static str| Some((flag, arg.as_bytes().strip_prefix(flag.as_bytes())?));
        let Some((flag, joined)) = FLAGS.split(' ').find_map(split) else { return Ok(false) };
        let value = match joined {
            [] => rest.next().ok_or_else(|| complaint(format!("'{flag}' needs a value")))?,
            _ => OsStr::from_bytes(joined).into(),
        };
        match flag {
            "--regs" | "--regs=" => {
                let count = value
                    .to_str()
                    .and_then(|count| count.parse().ok())
                    .and_then(|count| POOL.len().checked_sub(count));
                self.build.withheld_registers =
                    count.ok_or_else(|| complaint("'--regs' takes a number from 0 to 8"))?;
            }
            "--target" | "--target=" if value == "risc" || value == "x86-64" => {
                self.risc = value == "risc"
            }
            "--target" | "--target=" => return Err(complaint("'--target' takes x86-64 or risc")),
            "-o" => self.output = Some(value.into()),
            "-D" | "-U" => self.preprocessor.directives.push(directive(flag, value.as_bytes())),
            "-I" => self.preprocessor.folders.push(value.into()),
            "-iquote" => self.preprocessor.quote_folders.push(value.into()),
            "-isystem" => self.preprocessor.system_folders.push(value.into()),
            "-idirafter" => self.preprocessor.last_folders.push(value.into()),
            "-include" => self.preprocessor.first_headers.push(value.into()),
            "-MF" => self.depend.file = Some(value.into()),
            "-MT" => self.depend.targets.push(value.into_encoded_bytes()),
            "-MQ" => self.depend.targets.push(depend::escape(value.as_ref())),
            "-x" if !joined.is_empty() && !looks_like_option(arg) => return Ok(false),
            "-x" => self.language = language_named(&value)?,
            // Joined, so that the linker cannot take a name such as `@x` for something else.
            "-l" | "-L" if !value.is_empty() => {
                self.inputs.push(Input::Linker([flag.as_ref(), &*value].into_iter().collect()));
            }
            _ => self.inputs.extend([flag.into(), value].map(Input::Linker)),
        }
        Ok(true)
    }
}

/// `-DN=6` is `#define N 6`, `-DN` is `#define N 1`, and `-UN` is `#undef N`.
fn directive(flag: &str, value: &[u8]) -> Vec<u8> {
    let line = value.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let mut parts = line.splitn(2, |&byte| byte == b'=');
    let (name, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or(b"1"));
    if flag == "-D" {
        [b"#define ", name, b" ", body].concat()
    } else {
        [b"#undef ", line].concat()
    }
}
