//! Takes each input as far as the command line asks.
//!
//!     a.c --compile--> object --+
//!     b.s --as-------> object --+
//!     c.o ----------------------+--link--> program

use super::input::{Input, Language, is_binary, is_c, is_source, is_three_address, path_of, stem};
use super::options::{Command, Options, Stage};
use super::{depend, load, together};
use crate::source;
use crate::tokenize::tokenize;
use crate::toolbox::base::host::output::{self, Product};
use crate::toolbox::base::host::parallel;
use crate::toolbox::base::host::read::{read, read_source};
use crate::toolbox::base::host::tools::{self, Tools};
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::pipeline::{self, Form};
use crate::toolbox::front::ahead::Ahead;
use crate::toolbox::front::preprocess::{preprocess, print::print};
use crate::toolbox::front::saved;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::program::Program;
use crate::toolbox::report;
use crate::toolbox::x86::debug;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub fn build(options: &Options) -> Result<(), String> {
    let (stage, output) = plan(options)?;
    let mut drivers = together::for_each(&files(options), |input| {
        let mut driver = Driver::new(options, stage, output);
        if stage == Stage::Program {
            driver.for_linker = Some(driver.object(input)?);
        } else {
            driver.translate(input)?;
        }
        Ok(driver)
    })?;
    let mut products = Vec::new();
    let for_linker = linker_arguments(options, &drivers);
    let mut read = input_paths(options);
    let mut rules: Vec<Product> = Vec::new();
    for driver in &mut drivers {
        read.append(&mut driver.headers);
        products.extend(driver.product.take());
        // Several rules for make may share a file.
        if let Some(rule) = driver.rule.take() {
            match rules.iter_mut().find(|earlier| earlier.path == rule.path) {
                Some(earlier) => earlier.bytes.extend(rule.bytes),
                None => rules.push(rule),
            }
        }
    }
    rules.extend(products);
    if stage != Stage::Program {
        return output::save(&rules, &read);
    }
    output::save_linked(&rules, output.unwrap_or(Path::new("a.out")), &for_linker, &read)
}

/// The options, and among them the objects that the `drivers` have made of the input files.
fn linker_arguments(options: &Options, drivers: &[Driver]) -> Vec<OsString> {
    let mut objects = drivers.iter().filter_map(|driver| driver.for_linker.clone());
    let mut args: Vec<OsString> = Vec::new();
    for input in &options.inputs {
        match input {
            Input::Linker(option) => args.push(option.clone()),
            _ => args.extend(objects.next().map(OsString::from)),
        }
    }
    // gcc works out `fabs` and its kin itself, so programs that use them forget `-lm`.
    let drops_libraries =
        |arg: &OsString| arg == "-r" || arg == "-nostdlib" || arg == "-nodefaultlibs";
    if !args.iter().any(drops_libraries) {
        args.push("-Wl,--as-needed".into());
        args.push("-lm".into());
    }
    args
}

/// Reads the one input that a subcommand works on.
pub fn load_only_input(options: &Options) -> Result<Unit, String> {
    let mut driver = Driver::new(options, Stage::Checked, None);
    match files(options)[..] {
        [input] if is_c(input) => driver.load(input),
        _ => Err(complaint("this command takes one input: C text, a C file, or -")),
    }
}

/// Reads the inputs of a subcommand that can take several.
pub fn load_inputs(options: &Options) -> Result<Vec<Unit>, String> {
    let mut driver = Driver::new(options, Stage::Checked, None);
    let inputs = files(options);
    if inputs.is_empty() || !inputs.iter().all(|input| is_c(input)) {
        return Err(complaint("this command takes C text, C files, or -"));
    }
    inputs.into_iter().map(|input| driver.load(input)).collect()
}

/// For a subcommand that works on the syntax tree.
pub fn need_tree(options: &Options) -> Result<(), String> {
    if options.inputs.iter().any(is_three_address) {
        return Err(complaint("this command needs C: three-address code has no syntax tree"));
    }
    Ok(())
}

/// The inputs, without the linker's options among them.
pub fn files(options: &Options) -> Vec<&Input> {
    options.inputs.iter().filter(|input| !matches!(input, Input::Linker(_))).collect()
}

/// Decides where to stop, and the name of the output if there is only one.
fn plan(options: &Options) -> Result<(Stage, Option<&Path>), String> {
    let inputs = files(options);
    if inputs.is_empty() {
        return Err(complaint("no input files"));
    }
    let output = options.output.as_deref();
    let ending = output.and_then(Path::extension).unwrap_or_default();
    let is_one_source = inputs.len() == 1 && is_source(inputs[0]);
    let stage = if let Some(stage) = options.stop {
        stage
    } else if options.command == Command::Cc {
        Stage::Program
    } else if is_one_source && output.is_none_or(|path| path == "-") {
        return Ok((Stage::Assembly, Some(Path::new("-"))));
    } else if ending == "s" {
        Stage::Assembly
    } else if ending == "o" && !options.inputs.iter().any(is_binary) {
        Stage::Object
    } else {
        Stage::Program
    };
    if stage != Stage::Program && output.is_some() && inputs.len() > 1 {
        return Err(complaint("'-o' names one file, but each of these inputs makes its own"));
    }
    Ok((stage, output))
}

/// Takes care of one input.
struct Driver<'a> {
    options: &'a Options,
    stage: Stage,
    output: Option<&'a Path>,
    tools: Tools,
    /// What it has made: a file to save or one for the linker, and perhaps a rule for make.
    product: Option<Product>,
    for_linker: Option<PathBuf>,
    rule: Option<Product>,
    /// No product may replace one of these.
    headers: Vec<PathBuf>,
}

impl<'a> Driver<'a> {
    fn new(options: &'a Options, stage: Stage, output: Option<&'a Path>) -> Self {
        let mut tools = Tools::default();
        tools.for_assembler.clone_from(&options.for_assembler);
        tools.for_assembler.extend(debug::assembler_options(&options.build.debug));
        Driver {
            options,
            stage,
            output,
            tools,
            product: None,
            for_linker: None,
            rule: None,
            headers: Vec::new(),
        }
    }

    /// Makes one output from one input.
    fn translate(&mut self, input: &Input) -> Result<(), String> {
        // The rule for make is all that `-M` wants, and loading writes it.
        if is_c(input) && self.options.depend.alone {
            self.load(input)?;
            return Ok(());
        }
        let bytes = match self.stage {
            Stage::Preprocessed if is_c(input) => {
                let unit = self.load(input)?;
                print(&unit, !self.options.no_line_markers)
            }
            Stage::Checked if is_source(input) => {
                self.compile(input, Form::Object)?;
                return Ok(());
            }
            Stage::Assembly if is_source(input) => {
                let is_for_build = self.options.command == Command::Cc;
                self.compile(input, if is_for_build { Form::Assembly } else { Form::Listing })?
            }
            Stage::Object if self.encodes(input) => self.compile(input, Form::Object)?,
            Stage::Object if !is_binary(input) => {
                let object = self.object(input)?;
                read(&object)?
            }
            _ => {
                let Input::File(path, _) = input else { return Ok(()) };
                return Err(complaint(format!("{}: already past that stage", path.display())));
            }
        };
        self.product = Some(Product { path: self.output_for(input), bytes });
        Ok(())
    }

    /// Without `-o`, `src/a.c` becomes `a.s` or `a.o` in the current folder.
    fn output_for(&self, input: &Input) -> PathBuf {
        if let Some(path) = self.output {
            return path.into();
        }
        match self.stage {
            Stage::Assembly if let Some(stem) = stem(input) => stem.with_added_extension("s"),
            Stage::Object => object_name(input),
            _ => "-".into(),
        }
    }

    /// Whether minic makes the object itself. Options for the assembler need an assembler.
    fn encodes(&self, input: &Input) -> bool {
        is_source(input) && self.options.for_assembler.is_empty()
    }

    /// The path of a file that gives `input` to the linker.
    fn object(&mut self, input: &Input) -> Result<PathBuf, String> {
        let name = stem(input).unwrap_or(Path::new("text"));
        if self.encodes(input) {
            let object = self.compile(input, Form::Object)?;
            return self.tools.store(name, "o", &object);
        }
        let assembly = match input {
            Input::File(path, Language::Binary) => return tools::existing(path),
            Input::File(path, Language::Assembly) if path != "-" => {
                return self.tools.assemble_file(path);
            }
            Input::File(path, Language::Assembly) => read(path)?,
            _ => self.compile(input, Form::Assembly)?,
        };
        let source = self.tools.store(name, "s", &assembly)?;
        self.tools.assemble_file(&source)
    }

    fn compile(&mut self, input: &Input, form: Form) -> Result<Vec<u8>, String> {
        let settings = &self.options.build;
        if is_three_address(input) {
            let Program { unit, ast, functions, .. } = load::runnable(self.options)?;
            return Ok(pipeline::assemble(&unit, &ast, functions, settings, form));
        }
        let mut unit = self.load(input)?;
        let outcome = pipeline::compile(&mut unit, settings, form);
        report::conclude(&mut unit, &settings.warnings, outcome)
    }

    /// Reads a C input as far as its tokens.
    fn load(&mut self, input: &Input) -> Result<Unit, String> {
        let (name, text) = match input {
            Input::File(path, _) if path == "-" => (Path::new("<stdin>"), read_source(path)?),
            Input::File(path, _) => (path.as_path(), read_source(path)?),
            Input::Text(text) => (Path::new("<text>"), text.clone()),
            Input::Linker(_) => unreachable!("only the linker is given its options"),
        };
        let is_text = self.is_text(input);
        let colour = self.options.colour.unwrap_or_else(report::colour::is_welcome);
        let mut unit = Unit { colour, ..Unit::default() };
        let is_parsed = self.stage != Stage::Preprocessed && !self.options.depend.alone;
        if is_parsed && !is_text && parallel::threads() > 1 {
            unit.ahead = Some(Ahead::default());
        }
        let outcome = match input {
            Input::File(_, Language::Preprocessed) => only_tokenize(&mut unit, name, text),
            _ => preprocess(&mut unit, name, text, &self.options.preprocessor),
        };
        unit.main_file = report::conclude(&mut unit, &self.options.build.warnings, outcome)?;
        if is_text {
            let is_own = |pos| unit.sources.file_at(unit.origins.site(pos)) == unit.main_file;
            unit.text_from = unit.tokens.iter().position(|token| is_own(token.pos));
        }
        self.headers.extend(unit.headers.iter().map(|(path, _)| path.clone()));
        if self.options.depend.wanted {
            self.add_rule(input, &unit);
        }
        Ok(unit)
    }

    /// Whether the input may be the body of `main`. Standard input may, unless minic is used as cc.
    fn is_text(&self, input: &Input) -> bool {
        let Options { command, language, stop, .. } = *self.options;
        let is_like_cc = command == Command::Cc || language.is_some() || stop.is_some();
        match input {
            Input::File(path, _) => path == "-" && !is_like_cc,
            _ => true,
        }
    }

    /// Makes the input's rule for make.
    fn add_rule(&mut self, input: &Input, unit: &Unit) {
        let settings = &self.options.depend;
        let object = object_name(input);
        let named = self.output.filter(|&path| path != "-");
        let target = match named {
            Some(path) if self.stage != Stage::Preprocessed => path,
            _ => &object,
        };
        let bytes = depend::rule(unit, path_of(input), target, settings);
        let path = match &settings.file {
            Some(file) => file.clone(),
            None if settings.alone => self.output_for(input),
            None => named.unwrap_or(&object).with_extension("d"),
        };
        self.rule = Some(Product { path, bytes });
    }
}

/// As `preprocess`, for a file that has been through it already.
fn only_tokenize(unit: &mut Unit, name: &Path, text: Vec<u8>) -> source::Result<usize> {
    let file = unit.sources.add(&name.to_string_lossy(), text);
    saved::check(&unit.sources.files[file])?;
    unit.tokens = tokenize(&mut unit.sources, file, &mut unit.names)?;
    Ok(file)
}

fn object_name(input: &Input) -> PathBuf {
    stem(input).unwrap_or(Path::new("a")).with_added_extension("o")
}

/// The files that the command line names as inputs. Standard input may be a file too.
pub fn input_paths(options: &Options) -> Vec<PathBuf> {
    let path = |input: &Input| match input {
        Input::File(path, _) if path == "-" => Some("/dev/stdin".into()),
        _ => path_of(input).map(PathBuf::from),
    };
    options.inputs.iter().filter_map(path).collect()
}
