//! What a running program has, whichever machine runs it: its memory and its C library.
//!
//! The library sees a call as the ABI does, with the arguments in `places`. The few of its
//! functions that take control, such as `qsort` and `longjmp`, ask a `Processor` for the rest.

mod access;
pub mod address;
pub mod library;
pub mod memory;
pub mod misuse;
pub mod numbers;
pub mod object;
pub mod origin;
mod room;
mod shadow;
pub mod stop;
pub mod value;

use crate::ast::GlobalId;
use crate::names::FastMap;
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::{complaint, say};
use crate::toolbox::ir::program::Program;
use library::Library;
use memory::Memory;
use object::Kind;
use stop::{Finding, Result, Site, Stop, describe, fault};
use value::Value;

/// As many of the smallest frames as fit in Linux's usual stack of eight megabytes.
pub const MOST_CALLS: usize = 1 << 19;

/// The place after the real registers stands for the top of the x87's stack.
pub const X87: usize = 32;

/// A shell reports a death by a signal as this plus the signal's number.
const SIGNALLED: i32 = 128;

const LOOP_HELP: &str =
    "if this is in a loop that should have ended, look at what changes its condition";

pub type Places = [Value; X87 + 1];

pub struct Process<'a> {
    /// The program's files, for messages.
    pub programs: &'a [Program],
    pub memory: Memory<'a>,
    /// The machine registers, which matter only while values cross a call.
    pub places: Places,
    /// A bit for each of them that holds an argument of the latest call.
    pub sent: u64,
    /// The places that have had their warning.
    pub warned: FastMap<Site, ()>,
    /// Whether signed overflow is meant, and so gets no warning.
    pub wraps: bool,
    /// Under `--steps`: how many are left, of how many.
    pub steps: Option<[u64; 2]>,
    pub library: Library,
}

/// A machine that runs the program's own functions.
pub trait Processor<'a> {
    fn process(&mut self) -> &mut Process<'a>;

    /// Calls a function from outside the program, and runs it to its end.
    fn invoke(&mut self, callee: GlobalId, arguments: &[i64]) -> Result<i64>;

    /// Each running function and the place that it has reached, the innermost first.
    fn calls(&self) -> Vec<(&'a str, Site)>;

    /// What `setjmp` has to keep.
    fn bookmark(&self) -> Vec<i64>;

    /// Goes back to a bookmark, unless its function has returned.
    fn resume(&mut self, bookmark: &[i64]) -> Option<()>;
}

impl<'a> Process<'a> {
    pub fn new(programs: &'a [Program]) -> Process<'a> {
        Process {
            programs,
            memory: Memory::new(),
            places: [Value::default(); _],
            sent: 0,
            warned: FastMap::default(),
            wraps: false,
            steps: None,
            library: Library::default(),
        }
    }

    /// What the C library does before `main`. Returns `main`'s arguments.
    pub fn start(&mut self, arguments: &[Vec<u8>]) -> Result<[i64; 3]> {
        let mut words = vec![self.programs[0].unit.name().as_bytes()];
        words.extend(arguments.iter().map(Vec::as_slice));
        self.library.environment = self.environment()?;
        self.open_standard_streams()?;
        let argv = self.string_list(&words)?;
        Ok([words.len() as i64, argv, self.library.environment])
    }

    /// The exit status of a run that has stopped among these calls, or else its fault's message.
    pub fn verdict(&self, stop: Stop, calls: &[(&str, Site)]) -> Result<i32, String> {
        let describe = |finding| describe(self.programs, "error", finding, calls);
        match stop {
            Stop::Exit(_) if let Some(error) = self.lost_output() => {
                Err(complaint(format!("standard output: {} (os error {})", error.text(), error.0)))
            }
            Stop::Exit(status) => Ok(status),
            Stop::Fault(finding) => Err(describe(finding)),
            Stop::Signal(number, message) => {
                say(describe(message.into()));
                Ok(SIGNALLED + number)
            }
            Stop::Jumped => unreachable!("a jump ends in a function that is running"),
        }
    }

    /// Whether the program may take one more step.
    #[inline]
    pub fn count_step(&mut self) -> Result<()> {
        match &mut self.steps {
            Some([0, all]) => {
                Err(Stop::fault(format!("still running after {all} steps")).help(LOOP_HELP))
            }
            Some([left, _]) => {
                *left -= 1;
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// The function that a pointer points to.
    pub fn function_at(&self, address: i64) -> Result<GlobalId> {
        match self.memory.kind(address) {
            Some(Kind::Function(id)) => Ok(id),
            _ if let Some(code) = self.memory.object(address)
                && code.kind == Kind::Code
                && (1..code.size).contains(&code.offset(address)) =>
            {
                Ok(GlobalId(code.offset(address) as u32))
            }
            _ if address == 0 => fault("call through a null pointer"),
            _ => fault("call through a pointer that does not point to a function"),
        }
    }

    fn environment(&mut self) -> Result<i64> {
        let mut settings = Vec::new();
        for (name, value) in system::variables() {
            settings.push([name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat());
        }
        self.string_list(&settings)
    }

    /// An array of pointers to these strings, and then a null one.
    fn string_list(&mut self, strings: &[impl AsRef<[u8]>]) -> Result<i64> {
        let list = self.memory.allocate(Kind::Global, b"", 8 * strings.len() as u64 + 8)?;
        for (index, string) in strings.iter().enumerate() {
            let address = self.memory.allocate_string(Kind::Global, string.as_ref())?;
            self.memory.put(list + 8 * index as i64, &address.to_le_bytes())?;
        }
        Ok(list)
    }
}

/// What the C library does after `main`.
pub fn wind_up(cpu: &mut dyn Processor, status: Result<i64>) -> Stop {
    let stop = match status {
        Ok(status) => library::exit(cpu, status as i32),
        Err(stop) => stop,
    };
    _ = cpu.process().flush_all();
    *stop
}

/// Says what is wrong at `site`, unless that place has had a warning. Optimised code gets none.
pub fn warn(cpu: &mut dyn Processor, site: Site, finding: Finding) {
    let process = cpu.process();
    if !process.memory.is_watched || process.warned.insert(site, ()).is_some() {
        return;
    }
    _ = process.flush_all();
    say(describe(process.programs, "warning", finding, &cpu.calls()));
}

pub fn too_deep(depth: usize) -> Box<Stop> {
    Stop::fault(format!("stack overflow at a depth of {depth} calls"))
        .help("a recursion needs a case that ends it, and each call must come nearer to that")
}
