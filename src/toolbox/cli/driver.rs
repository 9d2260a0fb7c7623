//! Takes each input as far as the command line asks.
//!
//!     a.c --compile--> assembly --as--> object --+
//!     b.o ---------------------------------------+--link--> program

use super::input::{Input, Language, is_binary, is_c, is_source, is_three_address, path_of, stem};
use super::options::{Command, Options, Stage};
use super::read::{read, read_source};
use super::{
    depend,
    output::{self, Product},
    tools::Tools,
};
use crate::tokenize::tokenize;
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::pipeline;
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
    let mut driver = Driver::new(options, stage, output);
    driver.tools.for_assembler.clone_from(&options.for_assembler);
    driver.tools.for_assembler.extend(debug::assembler_options(&options.build.debug));
    if stage == Stage::Program {
        driver.link()?;
    } else {
        files(options).try_for_each(|input| driver.translate(input))?;
    }
    output::save(&driver.products, &driver.read)
}

/// Reads the one input that a subcommand works on.
pub fn load_only_input(options: &Options) -> Result<Unit, String> {
    let mut driver = Driver::new(options, Stage::Checked, None);
    match files(options).collect::<Vec<_>>()[..] {
        [input] if is_c(input) => driver.load(input),
        _ => Err(complaint("this command takes one input: C text, a C file, or -")),
    }
}

/// The name and the text of the one input, if it is three-address code.
pub fn load_three_address(options: &Options) -> Result<Option<(String, Vec<u8>)>, String> {
    match files(options).collect::<Vec<_>>()[..] {
        [Input::File(path, Language::ThreeAddress)] => {
            let name = if path == "-" { "<stdin>".into() } else { path.to_string_lossy().into() };
            Ok(Some((name, read_source(path)?)))
        }
        ref inputs if inputs.iter().any(|input| is_three_address(input)) => {
            Err(complaint("a .tac file must be the only input"))
        }
        _ => Ok(None),
    }
}

/// For a subcommand that works on the syntax tree.
pub fn need_tree(options: &Options) -> Result<(), String> {
    if options.inputs.iter().any(is_three_address) {
        return Err(complaint("this command needs C: three-address code has no syntax tree"));
    }
    Ok(())
}

fn files(options: &Options) -> impl Iterator<Item = &Input> {
    options.inputs.iter().filter(|input| !matches!(input, Input::Linker(_)))
}

/// Decides where to stop, and the name of the output if there is only one.
fn plan(options: &Options) -> Result<(Stage, Option<&Path>), String> {
    let inputs: Vec<&Input> = files(options).collect();
    let output = options.output.as_deref();
    let ending = output.and_then(Path::extension).unwrap_or_default();
    let stage = match (options.stop, &inputs[..]) {
        (_, []) => return Err(complaint("no input files")),
        (Some(stage), _) => stage,
        _ if options.command == Command::Cc => Stage::Program,
        (_, [input]) if is_source(input) && output.is_none_or(|path| path == "-") => {
            return Ok((Stage::Assembly, Some(Path::new("-"))));
        }
        _ if ending == "s" => Stage::Assembly,
        _ if ending == "o" && !options.inputs.iter().any(is_binary) => Stage::Object,
        _ => Stage::Program,
    };
    if stage != Stage::Program && output.is_some() && inputs.len() > 1 {
        return Err(complaint("'-o' names one file, but each of these inputs makes its own"));
    }
    Ok((stage, output))
}

struct Driver<'a> {
    options: &'a Options,
    stage: Stage,
    output: Option<&'a Path>,
    tools: Tools,
    products: Vec<Product>,
    /// The inputs and their headers, which no product may replace.
    read: Vec<PathBuf>,
}

impl<'a> Driver<'a> {
    fn new(options: &'a Options, stage: Stage, output: Option<&'a Path>) -> Self {
        let read = input_paths(options);
        Driver { options, stage, output, tools: Tools::default(), products: vec![], read }
    }

    /// Makes one output from one input.
    fn translate(&mut self, input: &Input) -> Result<(), String> {
        let bytes = match (self.stage, input) {
            _ if is_c(input) && self.options.depend.alone => return self.load(input).map(drop),
            (Stage::Preprocessed, _) if is_c(input) => {
                print(&self.load(input)?, !self.options.no_line_markers)
            }
            (Stage::Checked, _) if is_source(input) => return self.compile(input).map(drop),
            (Stage::Assembly, _) if is_source(input) => self.compile(input)?,
            (Stage::Object, _) if !is_binary(input) => read(&self.object(input)?)?,
            (_, Input::File(path, _)) => {
                return Err(complaint(format!("{}: already past that stage", path.display())));
            }
            _ => return Ok(()),
        };
        self.products.push(Product { path: self.output_for(input), bytes, executable: false });
        Ok(())
    }

    fn link(&mut self) -> Result<(), String> {
        let mut args: Vec<OsString> = Vec::new();
        for input in &self.options.inputs {
            args.push(match input {
                Input::Linker(option) => option.clone(),
                _ => self.object(input)?.into(),
            });
        }
        // gcc works out `fabs` and its kin itself, so programs that use them forget `-lm`.
        if !args.iter().any(|arg| arg == "-r" || arg == "-nostdlib" || arg == "-nodefaultlibs") {
            args.extend(["-Wl,--as-needed", "-lm"].map(OsString::from));
        }
        let bytes = read(&self.tools.link(&args)?)?;
        self.products.push(Product { path: self.program().into(), bytes, executable: true });
        Ok(())
    }

    fn program(&self) -> &Path {
        self.output.unwrap_or(Path::new("a.out"))
    }

    /// Without `-o`, `src/a.c` becomes `a.s` or `a.o` in the current folder.
    fn output_for(&self, input: &Input) -> PathBuf {
        match (self.output, self.stage, stem(input)) {
            (Some(path), ..) => path.into(),
            (_, Stage::Assembly, Some(stem)) => stem.with_added_extension("s"),
            (_, Stage::Object, stem) => stem.unwrap_or(Path::new("a")).with_added_extension("o"),
            _ => "-".into(),
        }
    }

    /// The path of a file that gives `input` to the linker.
    fn object(&mut self, input: &Input) -> Result<PathBuf, String> {
        let assembly = match input {
            Input::File(path, Language::Binary) => return super::tools::existing(path),
            Input::File(path, Language::Assembly) if path != "-" => {
                return self.tools.assemble_file(path);
            }
            Input::File(path, Language::Assembly) => read(path)?,
            _ => self.compile(input)?,
        };
        self.tools.assemble(stem(input).unwrap_or(Path::new("text")), &assembly)
    }

    fn compile(&mut self, input: &Input) -> Result<Vec<u8>, String> {
        let is_listing = self.stage < Stage::Object && self.options.command != Command::Cc;
        if is_three_address(input) {
            let Program { unit, ast, functions, .. } = super::load::runnable(self.options)?;
            return Ok(pipeline::assemble(&unit, &ast, functions, &self.options.build, is_listing));
        }
        let mut unit = self.load(input)?;
        let assembly = pipeline::compile(&mut unit, &self.options.build, is_listing);
        let warned = report::warnings(&mut unit, &self.options.build.warnings);
        let assembly = assembly.map_err(|error| report::error(&unit, &error))?;
        warned.map(|()| assembly)
    }

    /// Reads a C input as far as its tokens.
    fn load(&mut self, input: &Input) -> Result<Unit, String> {
        let Options { command, language, stop, .. } = *self.options;
        let plain = command != Command::Cc && language.is_none() && stop.is_none();
        let (name, text, is_text) = match input {
            Input::File(path, _) if path == "-" => {
                (Path::new("<stdin>"), read_source(path)?, plain)
            }
            Input::File(path, _) => (path.as_path(), read_source(path)?, false),
            Input::Text(text) => (Path::new("<text>"), text.clone(), true),
            Input::Linker(_) => unreachable!("only the linker is given its options"),
        };
        let colour = self.options.colour.unwrap_or_else(report::colour::is_welcome);
        let is_parsed = self.stage != Stage::Preprocessed && !self.options.depend.alone;
        let ahead = (is_parsed && !is_text && crate::toolbox::base::parallel::threads() > 1)
            .then(Ahead::default);
        let mut unit = Unit { colour, ahead, ..Unit::default() };
        let file = if let Input::File(_, Language::Preprocessed) = input {
            let file = unit.sources.add(&name.to_string_lossy(), text);
            let tokens = saved::check(&unit.sources.files[file])
                .and_then(|()| tokenize(&mut unit.sources, file, &mut unit.names));
            tokens.map(|tokens| unit.tokens = tokens).map(|()| file)
        } else {
            preprocess(&mut unit, name, text, &self.options.preprocessor)
        };
        let warned = report::warnings(&mut unit, &self.options.build.warnings);
        unit.main_file = file.map_err(|error| report::error(&unit, &error))?;
        if is_text {
            let is_own = |pos| unit.sources.file_at(unit.origins.site(pos)) == unit.main_file;
            unit.text_from = unit.tokens.iter().position(|token| is_own(token.pos));
        }
        self.read.extend(unit.headers.iter().map(|(path, _)| path.clone()));
        if self.options.depend.wanted {
            self.add_rule(input, &unit);
        }
        warned.map(|()| unit)
    }

    fn add_rule(&mut self, input: &Input, unit: &Unit) {
        let settings = &self.options.depend;
        let object = stem(input).unwrap_or(Path::new("a")).with_added_extension("o");
        let named = self.output.filter(|&path| path != "-");
        let target = named.filter(|_| self.stage != Stage::Preprocessed).unwrap_or(&object);
        let bytes = depend::rule(unit, path_of(input), target, settings);
        let path = match &settings.file {
            Some(file) => file.clone(),
            None if settings.alone => self.output_for(input),
            None => named.unwrap_or(&object).with_extension("d"),
        };
        match self.products.iter_mut().find(|product| product.path == path) {
            Some(rules) => rules.bytes.extend(bytes),
            None => self.products.push(Product { path, bytes, executable: false }),
        }
    }
}

/// The files that the command line names as inputs. Standard input may be a file too.
pub fn input_paths(options: &Options) -> Vec<PathBuf> {
    let path = |input: &Input| match input {
        Input::File(path, _) if path == "-" => Some("/dev/stdin".into()),
        _ => path_of(input).map(PathBuf::from),
    };
    options.inputs.iter().filter_map(path).collect()
}
