//! The options that commands share. Each is one row: its family, its spellings, and what it does.
//!
//! `-Wall` and `-march=native` cannot change what a program means, so they are accepted.
//! `-funsigned-char` and `-m32` can, so they have no row, and are refused. `honour` says which
//! command takes which family.

use super::actions::{define, is_risc, method, register_limit, undefine};
use super::depend;
use super::input::{Input, language_named};
use super::options::{Options, Stage, VERSION};
use crate::toolbox::opt;
use crate::toolbox::x86::canary::Protect;
use crate::toolbox::x86::landings::Checks;
use Action::{Check, Keep, Link, Nothing, Read, Set};
use Family::{
    Allocators, Compiling, Debugging, Defences, Harmless, Level, Linkage, Linker, Listing,
    MachinePasses, Output, Passes, Preprocessor, Registers,
};
use std::ffi::{OsStr, OsString};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// About messages, or asking for what always holds. Every command takes these.
    Harmless,
    Preprocessor,
    /// What the preprocessor writes.
    Listing,
    Linkage,
    Level,
    Passes,
    MachinePasses,
    Registers,
    Allocators,
    Defences,
    Debugging,
    Risc,
    Output,
    Linker,
    /// About a lab. Every command that takes one takes these.
    Lab,
    /// Such as `a=3`.
    Values,
    /// What follows `--`.
    Arguments,
    /// All the others.
    Compiling,
}

#[derive(Clone, Copy)]
pub enum Action {
    Nothing,
    /// Goes to the linker as it is.
    Link,
    Set(fn(&mut Options)),
    /// Is given the whole argument. If it makes nothing of that, the next row is tried.
    Read(fn(&mut Options, &str) -> Option<()>),
    /// Is given a value, which is joined to the option or comes next.
    Keep(fn(&mut Options, OsString)),
    /// As `Keep`, for a value that may be wrong.
    Check(fn(&mut Options, &OsStr) -> Result<(), String>),
}

/// Blanks part the spellings, and a final `*` stands for any ending.
pub type Row = (Family, &'static str, Action);

/// The first row that fits counts.
pub fn rows() -> impl Iterator<Item = &'static Row> {
    [STAGES, TALK, PREPROCESSOR, OPTIMISER, TABLES, CODE, TOOLS, IDLE].into_iter().flatten()
}

/// Whether `-fNAME` switches a pass, or does nothing.
pub fn is_about_speed(name: &str) -> bool {
    let is_pass = opt::named(name.trim_start_matches("no-")).is_some();
    is_pass || IDLE.iter().any(|(_, spellings, _)| listed(spellings, &format!("-f{name}")))
}

pub fn listed(spellings: &str, arg: &str) -> bool {
    spellings.split(' ').any(|spelling| match spelling.strip_suffix('*') {
        Some(start) => arg.starts_with(start),
        None => arg == spelling,
    })
}

/// What to read, how far to go, and where to put it.
const STAGES: &[Row] = &[
    (Compiling, "-E", Set(|it| it.stop_at(Stage::Preprocessed))),
    (Compiling, "-fsyntax-only", Set(|it| it.stop_at(Stage::Checked))),
    (Compiling, "-S", Set(|it| it.stop_at(Stage::Assembly))),
    (Compiling, "-c", Set(|it| it.stop_at(Stage::Object))),
    (Family::Lab, "--results= --results", Keep(Options::name_results)),
    (Output, "-o", Keep(|it, path| it.output = Some(path.into()))),
    (Harmless, "-x", Check(|it, name| language_named(name).map(|found| it.language = found))),
    (Registers, "--target= --target", Check(|it, name| is_risc(name).map(|is| it.risc = is))),
];

/// What minic says to its user.
const TALK: &[Row] = &[
    (Harmless, "-v", Set(|it| it.verbose = true)),
    (Harmless, "-h --help", Set(|it| it.answer = Some(it.help().into()))),
    (Harmless, "--version", Set(|it| it.answer = Some(VERSION.into()))),
    (Harmless, "-dumpversion", Set(|it| it.answer = Some(env!("CARGO_PKG_VERSION").into()))),
    (Harmless, "-dumpmachine", Set(|it| it.answer = Some("x86_64-linux-gnu".into()))),
    // Overflow always wraps. These only keep `run` from warning of it.
    (Harmless, "-fwrapv -fno-strict-overflow", Set(|it| it.wraps = true)),
    (Compiling, "-fverbose-asm", Set(|it| it.build.verbose_asm = true)),
    (Compiling, "-fno-verbose-asm", Set(|it| it.build.verbose_asm = false)),
    (Harmless, "-fdiagnostics-color=auto", Set(|it| it.colour = None)),
    (Harmless, "-fdiagnostics-color -fdiagnostics-color=always", Set(|it| it.colour = Some(true))),
    (Harmless, NO_COLOUR, Set(|it| it.colour = Some(false))),
    (Harmless, WARNINGS, Read(|it, arg| it.build.warnings.obey(arg).then_some(()))),
];
const NO_COLOUR: &str =
    "-fno-diagnostics-color -fdiagnostics-plain-output -fdiagnostics-color=never";
const WARNINGS: &str = "-w -W* -pedantic-errors -fmax-errors=*";

const PREPROCESSOR: &[Row] = &[
    (Preprocessor, "-DPIC", Set(Options::obey_libtool)),
    (Preprocessor, "-D", Keep(|it, text| it.preprocessor.directives.push(define(&text)))),
    (Preprocessor, "-U", Keep(|it, name| it.preprocessor.directives.push(undefine(&name)))),
    (Preprocessor, "-I", Keep(|it, path| it.preprocessor.folders.push(path.into()))),
    (Preprocessor, "-iquote", Keep(|it, path| it.preprocessor.quote_folders.push(path.into()))),
    (Preprocessor, "-isystem", Keep(|it, path| it.preprocessor.system_folders.push(path.into()))),
    (Preprocessor, "-idirafter", Keep(|it, path| it.preprocessor.last_folders.push(path.into()))),
    (Preprocessor, "-include", Keep(|it, path| it.preprocessor.first_headers.push(path.into()))),
    (Preprocessor, "-nostdinc", Set(|it| it.preprocessor.no_system_folders = true)),
    (Preprocessor, "--own-headers", Set(|it| it.preprocessor.own_headers = true)),
    (Preprocessor, "-pthread", Set(Options::allow_threads)),
    (Preprocessor, "-ansi", Read(|it, _| it.choose_standard("-std=c89"))),
    (Preprocessor, "-std=*", Read(Options::choose_standard)),
    (Preprocessor, "-fmacro-prefix-map=*", Read(|it, arg| it.preprocessor.prefixes.add(arg))),
    (Preprocessor, "-ffile-prefix-map=*", Read(Options::map_all_prefixes)),
    (Listing, "-P", Set(|it| it.no_line_markers = true)),
    (Listing, "-MD", Set(|it| it.depend.want(true))),
    (Listing, "-MMD", Set(|it| it.depend.want(false))),
    (Compiling, "-M", Set(|it| it.list_headers(true))),
    (Compiling, "-MM", Set(|it| it.list_headers(false))),
    (Listing, "-MP", Set(|it| it.depend.phony = true)),
    (Listing, "-MF", Keep(|it, path| it.depend.file = Some(path.into()))),
    (Listing, "-MT", Keep(|it, name| it.depend.targets.push(name.into_encoded_bytes()))),
    (Listing, "-MQ", Keep(|it, name| it.depend.targets.push(depend::escape(name.as_ref())))),
];

const OPTIMISER: &[Row] = &[
    (Level, "-O0", Set(|it| it.choose_level(false))),
    (Level, "-O -O1 -O2 -O3 -Os -Oz -Og", Set(|it| it.choose_level(true))),
    (MachinePasses, "-foptimize-sibling-calls", Read(|it, _| it.switch_pass("tailcall", true))),
    (Passes, "-fno-optimize-sibling-calls", Read(|it, _| it.switch_pass("tailcall", false))),
    (Passes, "-fno-*", Read(|it, arg| it.switch_pass(arg.strip_prefix("-fno-")?, false))),
    (MachinePasses, "-f*", Read(|it, arg| it.switch_pass(machine_pass(arg)?, true))),
    (Passes, "-f*", Read(|it, arg| it.switch_pass(arg.strip_prefix("-f")?, true))),
    (Registers, "--regs= --regs", Check(register_limit)),
    (Allocators, "--allocator= --allocator", Check(method)),
];

fn machine_pass(arg: &str) -> Option<&str> {
    let pass = opt::named(arg.strip_prefix("-f")?)?;
    pass.works_on_assembly().then_some(pass.name)
}

/// The tables for debuggers and for unwinding the stack.
const TABLES: &[Row] = &[
    (Debugging, "-g0", Set(|it| it.build.debug.is_wanted = false)),
    (Debugging, "-g -g1 -g2 -g3 -ggdb -ggdb3 -gdwarf", Set(|it| it.build.debug.is_wanted = true)),
    (Debugging, "-gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5", Read(Options::choose_dwarf)),
    (Compiling, "-fdebug-prefix-map=*", Read(|it, arg| it.build.debug.prefixes.add(arg))),
    (Compiling, "-fasynchronous-unwind-tables", Set(|it| it.unwind_anywhere(true))),
    (Compiling, "-fno-asynchronous-unwind-tables", Set(|it| it.unwind_anywhere(false))),
    (Compiling, "-funwind-tables", Set(|it| it.build.unwind.plain = true)),
    (Compiling, "-fno-unwind-tables", Set(|it| it.build.unwind.plain = false)),
    (Compiling, "-fexceptions", Set(|it| it.build.unwind.exceptions = true)),
    (Compiling, "-fno-exceptions", Set(|it| it.build.unwind.exceptions = false)),
];

/// How the code is defended, where it may be loaded, and what the linker sees of it.
const CODE: &[Row] = &[
    (Defences, "-fstack-clash-protection", Set(|it| it.build.has_probes = true)),
    (Defences, "-fno-stack-clash-protection", Set(|it| it.build.has_probes = false)),
    (Defences, "-fno-stack-protector", Set(|it| it.build.protect = Protect::None)),
    (Defences, "-fstack-protector", Set(|it| it.build.protect = Protect::Exposed)),
    (Defences, "-fstack-protector-strong", Set(|it| it.build.protect = Protect::Exposed)),
    (Defences, "-fstack-protector-all", Set(|it| it.build.protect = Protect::All)),
    (Defences, "-fcf-*", Read(|it, arg| Checks::named(arg).map(|found| it.build.checks = found))),
    (Linkage, "-fPIC -fpic -fPIE -fpie", Read(Options::choose_position)),
    (Linkage, "-fno-PIE -fno-pie", Set(|it| it.fix_position(it.build.pic))),
    (Linkage, "-fno-PIC -fno-pic", Set(|it| it.fix_position(false))),
    (Linkage, "-fvisibility=*", Read(|it, arg| it.build.linkage.choose_visibility(arg))),
    (Linkage, "-fgnu89-inline", Set(|it| it.build.linkage.gnu_inline = true)),
    (Linkage, "-fno-gnu89-inline", Set(|it| it.build.linkage.gnu_inline = false)),
    (Linkage, "-fbuiltin", Set(|it| it.build.linkage.has_no_builtins = false)),
    (Linkage, "-fno-builtin", Set(|it| it.build.linkage.has_no_builtins = true)),
    (Linkage, "-fno-builtin-*", Read(|it, arg| it.build.linkage.forget_builtin(arg))),
    (Compiling, "-ffunction-sections", Set(|it| it.build.linkage.function_sections = true)),
    (Compiling, "-fno-function-sections", Set(|it| it.build.linkage.function_sections = false)),
    (Compiling, "-fdata-sections", Set(|it| it.build.linkage.data_sections = true)),
    (Compiling, "-fno-data-sections", Set(|it| it.build.linkage.data_sections = false)),
    (Compiling, "-fno-align-functions", Set(|it| it.build.linkage.function_align = Some(0))),
    (Compiling, "-falign-functions*", Read(|it, arg| it.build.linkage.align_functions(arg))),
];

/// What is passed on to the assembler and the linker.
const TOOLS: &[Row] = &[
    (Compiling, "-Wa,*", Read(Options::pass_to_assembler)),
    (Linker, "-Wl,*", Link),
    (Compiling, "-shared -static -static-pie -static-libgcc -rdynamic -pie -no-pie -s -r", Link),
    (Compiling, "-nostdlib -nostartfiles -nodefaultlibs -fuse-ld=*", Link),
    (Compiling, "-Xlinker", Keep(|it, word| it.inputs.extend(Input::for_linker_itself(word)))),
    (Linker, "-l", Keep(|it, name| it.inputs.extend(Input::joined("-l", name)))),
    (Linker, "-L", Keep(|it, path| it.inputs.extend(Input::joined("-L", path)))),
];

const IDLE: &[Row] = &[
    // These ask for what minic does anyway. Like gcc, it keeps no frame for a leaf that needs none.
    (Harmless, "-m64 -mfpmath=sse -fexcess-precision=* -fno-fast-math -fsigned-char", Nothing),
    (Harmless, "-fno-common -fno-strict-aliasing -fno-delete-null-pointer-checks", Nothing),
    (Harmless, "-gdwarf32 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-lto", Nothing),
    // These allow what minic never does: newer instructions, looser arithmetic, bolder guesses.
    // It defines no macro, such as `__AVX2__` or `__FAST_MATH__`, that would claim otherwise.
    (Harmless, "-march=* -msse -msse2 -msse3 -msse4* -mavx*", Nothing),
    (Harmless, "-ffast-math -fno-math-errno -ffp-contract=*", Nothing),
    (Harmless, "-fstrict-aliasing -fomit-frame-pointer -fno-semantic-interposition", Nothing),
    // These change only speed and size. A linker takes plain objects beside those of `-flto`.
    (Harmless, "-pipe -mtune=* -funroll-* -fno-unroll-* -ftree-* -fno-tree-* -flto*", Nothing),
    (Harmless, "-falign-loops* -falign-jumps* -falign-labels*", Nothing),
    (Harmless, "-finline-* -fno-inline-* -fno-plt", Nothing),
    // These change only how many warnings there are, or how they look to a person.
    (Harmless, "-pedantic -fmessage-length=* -fdiagnostics-show-*", Nothing),
    (Harmless, "-fno-diagnostics-show-* -fdiagnostics-urls=* -fdiagnostics-format=text", Nothing),
];

/// The linker's own options, which take one dash or two: those that stand alone, and the others.
pub const BARE_SWITCHES: &str = "\
    export-dynamic whole-archive no-whole-archive as-needed no-as-needed no-undefined \
    allow-shlib-undefined start-group end-group gc-sections enable-new-dtags disable-new-dtags \
    default-symver sort-common build-id Bstatic Bdynamic Bsymbolic Bsymbolic-functions";
pub const BARE_WITH_VALUE: &str = "\
    soname rpath rpath-link version-script retain-symbols-file dynamic-list exclude-libs \
    hash-style wrap z";
