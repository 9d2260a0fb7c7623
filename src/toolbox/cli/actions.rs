//! What those rows of the table of options do that take more than a line.

use super::commands::SUBCOMMANDS;
use super::help;
use super::input::Input;
use super::options::{Command, Options, Stage};
use crate::alloc_regs::POOL;
use crate::toolbox::base::message::complaint;
use crate::toolbox::opt;
use crate::toolbox::x86::allocators::Method;
use std::ffi::{OsStr, OsString};

impl Options {
    /// Of several stages, the earliest counts.
    pub fn stop_at(&mut self, stage: Stage) {
        if self.stop.is_none_or(|other| stage < other) {
            self.stop = Some(stage);
        }
    }

    pub fn help(&self) -> &'static str {
        match self.command {
            Command::Compile => help::COMPILE,
            Command::Cc => help::CC,
            Command::Other(index) => SUBCOMMANDS[index].help,
        }
    }

    pub fn allow_threads(&mut self) {
        self.preprocessor.directives.push("#define _REENTRANT 1".into());
        self.inputs.push(Input::Linker("-pthread".into()));
    }

    pub fn list_headers(&mut self, with_system_headers: bool) {
        self.depend.want(with_system_headers);
        self.depend.alone = true;
        self.stop_at(Stage::Preprocessed);
    }

    /// Tells the headers which standard `-std=NAME` chose. The language stays C11.
    pub fn choose_standard(&mut self, arg: &str) -> Option<()> {
        let name = arg.strip_prefix("-std=")?;
        let year = ["gnu", "c", "iso9899:"].iter().find_map(|family| name.strip_prefix(family))?;
        let version = match year {
            "89" | "90" | "1990" => "",
            "99" | "9x" | "1999" => "#define __STDC_VERSION__ 199901L",
            "11" | "1x" | "2011" => "#define __STDC_VERSION__ 201112L",
            "17" | "18" | "2017" | "2018" => "#define __STDC_VERSION__ 201710L",
            _ => return None,
        };
        self.build.linkage.is_before_c99 = version.is_empty();
        self.build.is_strict = !name.starts_with("gnu");
        let strict = if self.build.is_strict { "#define __STRICT_ANSI__ 1" } else { "" };
        self.standard = format!("#undef __STDC_VERSION__\n{version}\n{strict}");
        Some(())
    }

    pub fn map_all_prefixes(&mut self, arg: &str) -> Option<()> {
        self.build.debug.prefixes.add(arg)?;
        self.preprocessor.prefixes.add(arg)
    }

    pub fn choose_level(&mut self, optimize: bool) {
        self.build.optimize = optimize;
        self.has_level = true;
    }

    pub fn switch_pass(&mut self, name: &str, is_on: bool) -> Option<()> {
        self.build.pass_switches.push((opt::named(name)?.name, is_on));
        Some(())
    }

    pub fn choose_dwarf(&mut self, arg: &str) -> Option<()> {
        self.build.debug.is_wanted = true;
        self.build.debug.dwarf_version = arg.chars().last();
        Some(())
    }

    pub fn unwind_anywhere(&mut self, is_wanted: bool) {
        self.build.unwind.asynchronous = Some(is_wanted);
    }

    /// All of minic's code can be loaded anywhere, so `-fPIE` only has macros say that it can.
    pub fn choose_position(&mut self, arg: &str) -> Option<()> {
        let value = if arg.starts_with("-fP") { 2 } else { 1 };
        self.position_macros = format!("#define __PIC__ {value}\n#define __pic__ {value}\n");
        if arg.ends_with(['e', 'E']) {
            self.position_macros += &format!("#define __PIE__ {value}\n#define __pie__ {value}\n");
        } else {
            self.build.pic = true;
        }
        Some(())
    }

    /// `-fno-PIE` does not undo `-fPIC`.
    pub fn fix_position(&mut self, stays_shared: bool) {
        if !stays_shared {
            self.build.pic = false;
            self.position_macros.clear();
        }
    }

    /// `-DPIC` is all that libtool says to an unknown compiler about code for a shared library.
    pub fn obey_libtool(&mut self) {
        self.preprocessor.directives.push("#define PIC 1".into());
        if !self.build.pic {
            self.choose_position("-fPIC");
        }
    }

    pub fn name_results(&mut self, list: OsString) {
        self.results =
            Some(list.to_string_lossy().split_terminator(',').map(|it| it.trim().into()).collect());
    }

    pub fn pass_to_assembler(&mut self, arg: &str) -> Option<()> {
        self.for_assembler.extend(arg.split(',').skip(1).map(String::from));
        Some(())
    }
}

pub fn register_limit(options: &mut Options, count: &OsStr) -> Result<(), String> {
    let count = count.to_string_lossy().parse().ok().filter(|&count| count <= POOL.len());
    let count = count.ok_or_else(|| complaint("'--regs' takes a number from 0 to 8"))?;
    options.build.register_limit = Some(count);
    Ok(())
}

pub fn method(options: &mut Options, name: &OsStr) -> Result<(), String> {
    options.build.method = Some(match name.as_encoded_bytes() {
        b"priority" => Method::Priority,
        b"colouring" | b"coloring" => Method::Colouring,
        b"linear-scan" => Method::LinearScan,
        _ => return Err(complaint("'--allocator' takes priority, colouring or linear-scan")),
    });
    Ok(())
}

pub fn is_risc(target: &OsStr) -> Result<bool, String> {
    match target.as_encoded_bytes() {
        b"risc" => Ok(true),
        b"x86-64" => Ok(false),
        _ => Err(complaint("'--target' takes x86-64 or risc")),
    }
}

/// `-DN=6` is `#define N 6`, and `-DN` is `#define N 1`.
pub fn define(value: &OsStr) -> Vec<u8> {
    let mut parts = first_line(value).splitn(2, |&byte| byte == b'=');
    let name = parts.next().unwrap_or_default();
    let body = parts.next().unwrap_or(b"1");
    [b"#define ", name, b" ", body].concat()
}

/// `-UN` is `#undef N`.
pub fn undefine(value: &OsStr) -> Vec<u8> {
    [b"#undef ", first_line(value)].concat()
}

fn first_line(text: &OsStr) -> &[u8] {
    text.as_encoded_bytes().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default()
}
