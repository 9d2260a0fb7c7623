//! The options that stand alone, such as `-c` and `-fPIC`.
//!
//! Each function here knows one family of them, and returns whether `arg` belongs to it.

use super::commands::SUBCOMMANDS;
use super::input::{Input, looks_like_option};
use super::options::{Command, Options, Stage, VERSION};
use super::{flags, help};
use crate::toolbox::opt;
use crate::toolbox::report::colour;
use crate::toolbox::x86::canary::Protect;
use crate::toolbox::x86::landings::Checks;

impl Options {
    /// Obeys `arg` if it is an option that stands alone.
    pub fn switch(&mut self, arg: &str) -> bool {
        self.stage_switch(arg)
            || self.talk_switch(arg)
            || self.preprocessor_switch(arg)
            || self.optimizer_switch(arg)
            || self.table_switch(arg)
            || self.defence_switch(arg)
            || self.position_switch(arg)
            || self.prefix_switch(arg)
            || self.other_switch(arg)
    }

    /// How far to go.
    fn stage_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-E" => self.stop_at(Stage::Preprocessed),
            "-fsyntax-only" => self.stop_at(Stage::Checked),
            "-S" => self.stop_at(Stage::Assembly),
            "-c" => self.stop_at(Stage::Object),
            _ => return false,
        }
        true
    }

    /// What minic says to its user.
    fn talk_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-v" => self.verbose = true,
            // Overflow always wraps. These only keep `run` from warning of it.
            "-fwrapv" | "-fno-strict-overflow" => self.wraps = true,
            "-fverbose-asm" => self.build.verbose_asm = true,
            "-fno-verbose-asm" => self.build.verbose_asm = false,
            "-h" | "--help" => self.answer = Some(self.help().into()),
            "--version" => self.answer = Some(VERSION.into()),
            "-dumpversion" => self.answer = Some(env!("CARGO_PKG_VERSION").into()),
            "-dumpmachine" => self.answer = Some("x86_64-linux-gnu".into()),
            _ if let Some(asked) = colour::asked(arg) => self.colour = asked,
            _ => return false,
        }
        true
    }

    fn help(&self) -> &'static str {
        match self.command {
            Command::Compile => help::COMPILE,
            Command::Cc => help::CC,
            Command::Other(index) => SUBCOMMANDS[index].help,
        }
    }

    fn preprocessor_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-P" => self.no_line_markers = true,
            "-nostdinc" => self.preprocessor.no_system_folders = true,
            "-pthread" => {
                self.preprocessor.directives.push("#define _REENTRANT 1".into());
                self.inputs.push(Input::Linker(arg.into()));
            }
            "-MD" | "-MMD" => {
                self.depend.wanted = true;
                self.depend.with_system_headers = arg == "-MD";
            }
            "-M" | "-MM" => {
                self.depend.wanted = true;
                self.depend.with_system_headers = arg == "-M";
                self.depend.alone = true;
                self.stop_at(Stage::Preprocessed);
            }
            "-MP" => self.depend.phony = true,
            "-ansi" => return self.choose_standard("c89"),
            _ if let Some(name) = arg.strip_prefix("-std=") => return self.choose_standard(name),
            _ => return false,
        }
        true
    }

    fn choose_standard(&mut self, name: &str) -> bool {
        let Some(directives) = flags::standard(name) else { return false };
        self.build.linkage.is_before_c99 = !directives.contains("#define __STDC_VERSION__");
        self.build.is_strict = directives.contains("__STRICT_ANSI__");
        self.standard = directives;
        true
    }

    fn optimizer_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-O0" | "-O" | "-O1" | "-O2" | "-O3" | "-Os" | "-Oz" | "-Og" => {
                self.build.optimize = arg != "-O0";
                self.has_level = true;
            }
            "-foptimize-sibling-calls" => return self.optimizer_switch("-ftailcall"),
            "-fno-optimize-sibling-calls" => return self.optimizer_switch("-fno-tailcall"),
            _ if let Some(pass) = arg.strip_prefix("-fno-").and_then(opt::named) => {
                self.build.pass_switches.push((pass.name, false));
            }
            _ if let Some(pass) = arg.strip_prefix("-f").and_then(opt::named) => {
                self.build.pass_switches.push((pass.name, true));
            }
            _ => return false,
        }
        true
    }

    /// The tables for debuggers and for unwinding the stack.
    fn table_switch(&mut self, arg: &str) -> bool {
        let debug = &mut self.build.debug;
        let unwind = &mut self.build.unwind;
        match arg {
            "-g0" => debug.is_wanted = false,
            "-g" | "-g1" | "-g2" | "-g3" | "-ggdb" | "-ggdb3" | "-gdwarf" => debug.is_wanted = true,
            "-gdwarf-2" | "-gdwarf-3" | "-gdwarf-4" | "-gdwarf-5" => {
                debug.is_wanted = true;
                debug.dwarf_version = arg.chars().last();
            }
            "-fasynchronous-unwind-tables" => unwind.asynchronous = Some(true),
            "-fno-asynchronous-unwind-tables" => unwind.asynchronous = Some(false),
            "-funwind-tables" => unwind.plain = true,
            "-fno-unwind-tables" => unwind.plain = false,
            "-fexceptions" => unwind.exceptions = true,
            "-fno-exceptions" => unwind.exceptions = false,
            _ => return false,
        }
        true
    }

    /// Code that makes a program's bugs harder to exploit.
    fn defence_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-fstack-clash-protection" => self.build.has_probes = true,
            "-fno-stack-clash-protection" => self.build.has_probes = false,
            _ if let Some(protect) = Protect::named(arg) => self.build.protect = protect,
            _ if let Some(checks) = Checks::named(arg) => self.build.checks = checks,
            _ => return false,
        }
        true
    }

    /// Where the code may be loaded.
    fn position_switch(&mut self, arg: &str) -> bool {
        match arg {
            "-fPIC" | "-fpic" => {
                self.build.pic = true;
                self.position_macros = flags::position_macros(arg);
            }
            // All of minic's code can be loaded anywhere, so these only say that it can.
            "-fPIE" | "-fpie" => self.position_macros = flags::position_macros(arg),
            "-fno-PIE" | "-fno-pie" if self.build.pic => {}
            "-fno-PIC" | "-fno-pic" | "-fno-PIE" | "-fno-pie" => {
                self.build.pic = false;
                self.position_macros.clear();
            }
            // This is all that libtool says to an unknown compiler about code for a shared library.
            "-DPIC" => {
                self.preprocessor.directives.push("#define PIC 1".into());
                if !self.build.pic {
                    self.position_switch("-fPIC");
                }
            }
            _ => return false,
        }
        true
    }

    /// How paths are recorded in what is built.
    fn prefix_switch(&mut self, arg: &str) -> bool {
        let Some((flag, pair)) = arg.split_once('=') else { return false };
        let for_debugger = &mut self.build.debug.prefixes;
        let for_macros = &mut self.preprocessor.prefixes;
        match flag {
            "-fdebug-prefix-map" => for_debugger.add(pair),
            "-fmacro-prefix-map" => for_macros.add(pair),
            "-ffile-prefix-map" => for_debugger.add(pair) && for_macros.add(pair),
            _ => false,
        }
    }

    /// What is passed on to those who know it, or may be ignored.
    fn other_switch(&mut self, arg: &str) -> bool {
        if let Some(list) = arg.strip_prefix("-Wa,") {
            self.for_assembler.extend(list.split(',').map(String::from));
            return true;
        }
        if !looks_like_option(arg.as_ref()) {
            return false;
        }
        self.build.warnings.obey(arg) || self.build.linkage.obey(arg) || flags::is_harmless(arg)
    }

    /// Of several stages, the earliest counts.
    fn stop_at(&mut self, stage: Stage) {
        if self.stop.is_none_or(|other| stage < other) {
            self.stop = Some(stage);
        }
    }
}
