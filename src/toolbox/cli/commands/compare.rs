//! `minic compare`.

use super::{Subcommand, deliver};
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::{complaint, say};
use crate::toolbox::cli::input::{Input, Language, is_three_address, path_of};
use crate::toolbox::cli::options::Options;
use crate::toolbox::cli::{driver, load};
use crate::toolbox::machines::compare::{Verdict, compare};
use crate::toolbox::reader::values::Values;

const STEPS: u64 = 100_000;

pub const COMMAND: Subcommand = Subcommand {
    name: "compare",
    flags: &["--steps=", "--table"],
    help: "check that two labs compute the same, on many inputs

  minic compare question.tac answer.tac
  minic compare question.tac answer.risc n=10
  minic compare question.tac answers/*.tac

  --table           print a row for each answer, as for several: with tabs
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
    let usage = || complaint("'compare' takes two files or more, each .tac or .risc");
    let read = |input: &Input| match input {
        Input::File(path, Language::ThreeAddress(syntax)) => {
            load::three_address(path, *syntax, options)
        }
        _ => Err(usage()),
    };
    let files = driver::files(options);
    let [question, answers @ ..] = &files[..] else { return Err(usage()) };
    if answers.is_empty() || !files.iter().all(|file| is_three_address(file)) {
        return Err(usage());
    }
    let question = read(question)?;
    load::check_results(&question, options)?;
    let steps = options.value("--steps").map_or(Ok(STEPS), str::parse);
    let steps = steps.map_err(|_| complaint("'--steps' takes a whole number"))?;
    let values = Values::parse(&options.values)?;
    let judge = |answer: &Input| compare([&question, &read(answer)?], &values, steps);
    let (text, agrees) = match answers {
        [answer] if !options.has("--table") => judge(answer).map(|it| (it.text, it.agrees))?,
        _ => table(answers, judge),
    };
    deliver(options, &question.unit, text)?;
    if !agrees {
        system::exit(1);
    }
    Ok(())
}

/// Says also whether all agree. An answer that cannot be read does not stop the others.
fn table(answers: &[&Input], judge: impl Fn(&Input) -> Result<Verdict, String>) -> (String, bool) {
    let mut text = String::from("file\tverdict\tinstructions\trun\tdetail\n");
    let mut all_agree = true;
    for answer in answers {
        let verdict = judge(answer);
        all_agree &= verdict.as_ref().is_ok_and(|verdict| verdict.agrees);
        let cells = match verdict {
            Ok(Verdict { agrees, text, instructions, steps }) => {
                let word = if agrees { "right" } else { "wrong" };
                let run = steps.map_or("-".into(), |steps| format!("{steps:.1}"));
                format!(
                    "{word}\t{instructions}\t{run}\t{}",
                    text.lines().next().unwrap_or_default()
                )
            }
            Err(message) => {
                say(message);
                "refused\t-\t-\t-".into()
            }
        };
        let name = path_of(answer).map_or("-".into(), |path| path.to_string_lossy());
        text += &format!("{}\t{cells}\n", name.replace(char::is_control, "?"));
    }
    (text, all_agree)
}
