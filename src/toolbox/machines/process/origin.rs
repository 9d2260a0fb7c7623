//! Where an unset value came from, and the words for it.
//!
//!     int sum; sum += 2; if (sum) ...
//!
//!     error: unset value: this condition depends on 'sum', which was never given a value
//!     note: 'sum' is declared here
//!     note: the unset value was first used here

use super::library::bounds::{accessed, member_name};
use super::stop::{Finding, Site};
use crate::abi::Register;
use crate::arith::Width;
use crate::toolbox::ir::program::Program;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cause {
    #[default]
    Unknown,
    Variable,
    Allocation,
    /// A function has reached its closing brace.
    NoReturn,
    /// A call of a variadic function has left a register empty.
    NoArgument,
    /// It was to be filled by `scanf` or its kin, or by `fread`.
    NotScanned,
    NotRead,
    /// Nothing has written this register since the library called the program.
    Register(Register),
    /// It was loaded from a part of the stack that holds nothing.
    Stack,
    /// The processor's manual leaves this flag undefined after an instruction.
    Flag,
    /// A function of the library's was free to use this register.
    Destroyed(Register),
    /// Such a function has returned an `int`, and this is the rest of rax.
    UpperHalf,
    /// At a variadic call, al has said that this register holds no argument.
    Uncounted(Register),
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    cause: Cause,
    born: Site,
    /// The first load or arithmetic that was done on it, or else `born`.
    used: Site,
}

const VARIABLE_HELP: &str = "a local variable holds garbage until something is assigned to it";
const ALLOCATION_HELP: &str = "new memory holds garbage until it is written; calloc gives zeros";
const RETURN_HELP: &str = "every path through the function needs a 'return' with a value";
const ARGUMENT_HELP: &str = "each argument must be there, and have the type that it is read as";

const STACK_HELP: &str = "compare the offset and the size of this load with those of the store";
const DESTROYED_HELP: &str =
    "a call keeps only rbx, rbp and r12 to r15; push any other value that waits for it";
const UPPER_HELP: &str =
    "an int is in eax alone; compare eax, or widen it first with 'movsxd rax, eax'";
pub const AL_HELP: &str =
    "before a variadic call, set al to the number of floating-point arguments, 0 to 8";
const INPUT_HELP: &str = "it returns how many items it has read; test that before using them";
const FLAG_HELP: &str = "put a 'cmp' or a 'test' just before each conditional jump, set or move";
const REGISTER_HELP: &str = "a function starts with garbage in every register but its arguments";

impl Origin {
    #[inline]
    pub fn new(cause: Cause, born: Site) -> Origin {
        Origin { cause, born, used: born }
    }

    pub fn is_known(self) -> bool {
        self.cause != Cause::Unknown
    }

    pub fn note_use(&mut self, site: Site) {
        if self.used == self.born {
            self.used = site;
        }
    }

    /// Completes a finding at `here` that ends in "depends on".
    pub fn explain(self, programs: &[Program], mut finding: Finding, here: Site) -> Finding {
        let program = &programs[self.born.file as usize];
        let variable = self.variable(program);
        let user = &programs[self.used.file as usize];
        let member = accessed(user, self.used.pos).and_then(|node| member_name(user, node));
        let (source, note, help) = match (self.cause, variable) {
            (Cause::Unknown, _) => {
                finding.message += " a copy of something that was never given a value";
                return finding;
            }
            (Cause::Register(register), _) => {
                finding.message +=
                    &format!(" {}, which nothing has set", register.name(Width::I64));
                return finding.help(REGISTER_HELP);
            }
            (Cause::Destroyed(register), _) => {
                let source =
                    format!("{}, which a call may have destroyed", register.name(Width::I64));
                (source, "this is the call".into(), DESTROYED_HELP)
            }
            (Cause::UpperHalf, _) => {
                let source = "the upper half of rax, after a call that returned an int";
                (source.into(), "this is the call".into(), UPPER_HELP)
            }
            (Cause::Uncounted(register), _) => {
                finding.message +=
                    &format!(" {}, which al does not count", register.name(Width::I64));
                return finding.help(AL_HELP);
            }
            (Cause::Flag, _) => {
                let source = "a flag that no comparison has set";
                (source.into(), "the flag is undefined after this".into(), FLAG_HELP)
            }
            (Cause::Stack, _) => {
                let source = "a part of the stack that was never written, or is out of use";
                (source.into(), "it was loaded here".into(), STACK_HELP)
            }
            (Cause::NotScanned | Cause::NotRead, _) => {
                let name = if self.cause == Cause::NotRead { "fread" } else { "scanf" };
                let source = format!("something that {name} failed to fill");
                (
                    source,
                    format!("this {name} found nothing that fits, and left it as it was"),
                    INPUT_HELP,
                )
            }
            (Cause::NoReturn, _) => {
                let name = self.function(program);
                let source = format!("the result of '{name}', which returned none");
                (source, format!("'{name}' ended here, without a 'return'"), RETURN_HELP)
            }
            (Cause::NoArgument, _) => {
                let source = "an argument that is missing, or is of the wrong kind";
                (source.into(), "the arguments were given here".into(), ARGUMENT_HELP)
            }
            (Cause::Variable, Some((name, is_scalar))) => {
                let source = match is_scalar {
                    false if let Some(member) = member => {
                        format!("{member} of '{name}', which was never given a value")
                    }
                    true => format!("'{name}', which was never given a value"),
                    false => format!("a part of '{name}' that was never given a value"),
                };
                (source, format!("'{name}' is declared here"), VARIABLE_HELP)
            }
            _ => {
                let source = match member {
                    Some(member) => format!("{member} of a block, which was never given a value"),
                    None => "a part of a block that was never given a value".into(),
                };
                (source, "the block was allocated here".into(), ALLOCATION_HELP)
            }
        };
        finding.message += &format!(" {source}");
        finding = finding.help(help);
        if self.cause != Cause::Stack || self.born != here {
            finding = finding.note(self.born, note);
        }
        if self.used != self.born && self.used.line(programs) != here.line(programs) {
            finding = finding.note(self.used, "the unset value was first used here");
        }
        finding
    }

    /// The name of the variable that is declared at `born`, and whether it is a scalar.
    fn variable(self, program: &Program) -> Option<(String, bool)> {
        let mut locals = program.ast.definitions.iter().flat_map(|definition| &definition.locals);
        let local = locals.find(|local| local.pos == self.born.pos)?;
        Some((program.unit.names.text(local.name).into(), program.ast.types.is_scalar(local.ty)))
    }

    /// The name of the function that ends at `born`.
    fn function(self, program: &Program) -> &str {
        let found = program.ast.definitions.iter().find(|it| it.end == self.born.pos);
        found.map_or("", |definition| program.symbol(definition.global))
    }
}
