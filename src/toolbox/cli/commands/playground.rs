//! `minic playground`.

use super::Subcommand;
use crate::toolbox::base::host::output::{self, Product};
use crate::toolbox::base::host::read::read;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::driver;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::explain::playground;
use std::path::PathBuf;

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
    let bytes = playground::page(&compiler).into();
    let path = options.output.clone().unwrap_or("-".into());
    let inputs = [driver::input_paths(options), vec![compiler_path]].concat();
    output::save(&[Product { path, bytes }], &inputs)
}
