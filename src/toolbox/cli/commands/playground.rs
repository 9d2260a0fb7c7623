//! `minic playground`.

use super::Subcommand;
use crate::toolbox::base::host::output::{self, Product};
use crate::toolbox::base::host::read::read;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::driver;
use crate::toolbox::cli::input::{Input, path_of};
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::explain::playground;
use std::path::{Path, PathBuf};

pub const COMMAND: Subcommand = Subcommand {
    name: "playground",
    flags: &["--compiler="],
    help: "write a web page in which to edit, run and step programs

  minic playground --compiler minic.wasm.gz EXAMPLE... -o playground.html

  --compiler FILE   minic itself, built for wasm32-unknown-unknown and gzipped

`make playground` builds that file, and then runs this command.
Each example is a .c, .tac or .s file, and gets a place in the page's menu.
The page is one file, and works offline.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let missing = || complaint("'playground' needs '--compiler'; 'make playground' builds that");
    let compiler_path = PathBuf::from(options.value("--compiler").ok_or_else(missing)?);
    let compiler = read(&compiler_path)?;
    if !compiler.starts_with(b"\x1f\x8b") {
        return Err(complaint(format!("{}: this is not gzipped", compiler_path.display())));
    }
    let examples = options.inputs.iter().map(example).collect::<Result<_, _>>()?;
    let bytes = playground::page(&compiler, examples).into();
    let path = options.output.clone().unwrap_or("-".into());
    let inputs = [driver::input_paths(options), vec![compiler_path]].concat();
    output::save(&[Product { path, bytes }], &inputs)
}

/// Its name and its text.
fn example(input: &Input) -> Result<[String; 2], String> {
    let is_known =
        |path: &&Path| path.extension().is_some_and(|it| it == "c" || it == "tac" || it == "s");
    let path = path_of(input).filter(is_known);
    let path = path.ok_or_else(|| complaint("an example must be a .c, .tac or .s file"))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let text = String::from_utf8_lossy(&read(path)?).trim_start_matches('\u{feff}').into();
    Ok([name.into(), text])
}
