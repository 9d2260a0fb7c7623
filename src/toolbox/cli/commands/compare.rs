//! `minic compare`.

use super::{Subcommand, deliver};
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::input::{Input, Language};
use crate::toolbox::cli::options::Options;
use crate::toolbox::cli::{driver, load};
use crate::toolbox::machines::compare::compare;
use crate::toolbox::reader::values::Values;

const STEPS: u64 = 100_000;

pub const COMMAND: Subcommand = Subcommand {
    name: "compare",
    flags: &["--steps="],
    help: "check that two labs compute the same, on many inputs

  minic compare question.tac answer.tac
  minic compare question.tac answer.risc n=10

  --results A,B     compare only these variables
  --steps N         let the first run N instructions, and not 100000;
                    the second may run ten times as many

The inputs are the same each time; n=10 fixes one. What is compared is the first
program's variables, the arrays, the result, and the calls of other functions.
An input on which the first program faults or does not end is left out.

The status is 0 if they agree, and else 1, with an input that tells them apart.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let usage = || complaint("'compare' takes two files, each .tac or .risc");
    let read = |input: &Input| match input {
        Input::File(path, Language::ThreeAddress(syntax)) => {
            load::three_address(path, *syntax, options)
        }
        _ => Err(usage()),
    };
    let [question, answer] = driver::files(options)[..] else { return Err(usage()) };
    let question = read(question)?;
    load::check_results(&question, options)?;
    let answer = read(answer)?;
    let steps = options.value("--steps").map_or(Ok(STEPS), str::parse);
    let steps = steps.map_err(|_| complaint("'--steps' takes a whole number"))?;
    let verdict = compare([&question, &answer], &Values::parse(&options.values)?, steps)?;
    deliver(options, &question.unit, verdict.text)?;
    if !verdict.agrees {
        system::exit(1);
    }
    Ok(())
}
