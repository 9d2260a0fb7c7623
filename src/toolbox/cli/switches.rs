//! The options that stand alone, such as `-c` and `-fPIC`.

use super::commands::SUBCOMMANDS;
use super::input::{Input, looks_like_option};
use super::options::{Command, Options, Stage, VERSION};
use super::{flags, help};
use crate::toolbox::opt;

impl Options {
    /// Obeys `arg` if it is an option that stands alone.
    pub fn switch(&mut self, arg: &str) -> bool {
        match arg {
            "-E" => self.stop_at(Stage::Preprocessed),
            "-P" => self.no_line_markers = true,
            "-S" => self.stop_at(Stage::Assembly),
            "-c" => self.stop_at(Stage::Object),
            "-O0" | "-O" | "-O1" | "-O2" | "-O3" | "-Os" | "-Oz" | "-Og" => {
                (self.build.optimize, self.has_level) = (arg != "-O0", true)
            }
            "-g0" => self.build.debug.is_wanted = false,
            "-g" | "-g1" | "-g2" | "-g3" | "-ggdb" | "-ggdb3" => self.build.debug.is_wanted = true,
            "-gdwarf" => self.build.debug.is_wanted = true,
            "-gdwarf-2" | "-gdwarf-3" | "-gdwarf-4" | "-gdwarf-5" => {
                self.build.debug.is_wanted = true;
                self.build.debug.dwarf_version = arg.chars().last();
            }
            "-fasynchronous-unwind-tables" => self.build.unwind.asynchronous = Some(true),
            "-fno-asynchronous-unwind-tables" => self.build.unwind.asynchronous = Some(false),
            "-funwind-tables" => self.build.unwind.plain = true,
            "-fno-unwind-tables" => self.build.unwind.plain = false,
            "-fexceptions" => self.build.unwind.exceptions = true,
            "-fno-exceptions" => self.build.unwind.exceptions = false,
            "-fverbose-asm" | "-fno-verbose-asm" => self.build.verbose_asm = arg == "-fverbose-asm",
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
                return self.build.pic || self.switch("-fPIC");
            }
            _ if let Some(asked) = crate::toolbox::report::colour::asked(arg) => {
                self.colour = asked
            }
            _ if let Some(protect) = crate::toolbox::x86::canary::Protect::named(arg) => {
                self.build.protect = protect
            }
            "-fstack-clash-protection" => self.build.has_probes = true,
            "-fno-stack-clash-protection" => self.build.has_probes = false,
            _ if let Some(checks) = crate::toolbox::x86::landings::Checks::named(arg) => {
                self.build.checks = checks
            }
            "-fsyntax-only" => self.stop_at(Stage::Checked),
            "-nostdinc" => self.preprocessor.no_system_folders = true,
            "-pthread" => {
                self.preprocessor.directives.push("#define _REENTRANT 1".into());
                self.inputs.push(Input::Linker(arg.into()));
            }
            "-MD" | "-MMD" => {
                (self.depend.wanted, self.depend.with_system_headers) = (true, arg == "-MD")
            }
            "-M" | "-MM" => {
                self.depend.alone = true;
                return self.switch("-E") && self.switch(&format!("{arg}D"));
            }
            "-MP" => self.depend.phony = true,
            "-ansi" => return self.switch("-std=c89"),
            "-v" => self.verbose = true,
            "-h" | "--help" => {
                self.answer = Some(String::from(match self.command {
                    Command::Compile => help::COMPILE,
                    Command::Cc => help::CC,
                    Command::Other(index) => SUBCOMMANDS[index].help,
                }))
            }
            "--version" => self.answer = Some(VERSION.into()),
            "-dumpversion" => self.answer = Some(env!("CARGO_PKG_VERSION").into()),
            "-dumpmachine" => self.answer = Some("x86_64-linux-gnu".into()),
            _ if let Some(pass) =
                arg.strip_prefix("-fno-").or(arg.strip_prefix("-f")).and_then(opt::named) =>
            {
                self.build.pass_switches.push((pass.name, !arg.starts_with("-fno-")))
            }
            _ if let Some(standard) = arg.strip_prefix("-std=").and_then(flags::standard) => {
                self.build.linkage.is_before_c99 = !standard.contains("#define __STDC_VERSION__");
                self.build.is_strict = standard.contains("__STRICT_ANSI__");
                self.standard = standard;
            }
            _ if let Some(pair) = arg.strip_prefix("-fdebug-prefix-map=") => {
                return self.build.debug.prefixes.add(pair);
            }
            _ if let Some(pair) = arg.strip_prefix("-fmacro-prefix-map=") => {
                return self.preprocessor.prefixes.add(pair);
            }
            _ if let Some(pair) = arg.strip_prefix("-ffile-prefix-map=") => {
                return self.build.debug.prefixes.add(pair) && self.preprocessor.prefixes.add(pair);
            }
            _ if let Some(list) = arg.strip_prefix("-Wa,") => {
                self.for_assembler.extend(list.split(',').map(String::from));
            }
            _ if !looks_like_option(arg.as_ref()) => return false,
            _ => {
                return self.build.warnings.obey(arg)
                    || self.build.linkage.obey(arg)
                    || flags::is_harmless(arg);
            }
        }
        true
    }

    fn stop_at(&mut self, stage: Stage) {
        self.stop = Some(self.stop.map_or(stage, |earlier| earlier.min(stage)));
    }
}
