//! Says what is wrong with an access that memory has refused.
//!
//!     free(p); *p        use after free: read of 4 bytes in a heap block that was freed

use super::address::without_generation;
use super::memory::Memory;
use super::object::{Kind, Object};
use super::stop::{Finding, Outside, Result, Stop};

/// An address below this is taken for a member or an element of a null pointer.
const NEAR_NULL: i64 = 1 << 20;

/// An address that is further than this from an object may as well have come from another.
const NEAR: i64 = 1 << 17;

const NULL_HELP: &str = "NULL points to nothing; give the pointer an address, or test it first";
const FREE_HELP: &str = "free takes only the very pointer that malloc, calloc or realloc returned";
const WILD_HELP: &str = "the pointer holds no address, or an index is far too great or too small";
const LITERAL_HELP: &str =
    "a string literal cannot be changed; make an array of it, as in 'char s[] = \"...\";'";
const SCOPE_HELP: &str = "a variable lives only between its braces; declare it further out";
const RETURN_HELP: &str = "a local dies with its function; use malloc, or the caller's own array";
const ARRAY_HELP: &str = "an index is negative, or the array's block has ended";
const CONSTANT_HELP: &str = "give it its value where it is declared, or drop the 'const'";

impl Memory<'_> {
    #[cold]
    pub fn refuse(&self, verb: &str, address: i64, size: usize) -> Box<Stop> {
        let access = format!("{verb} of {}", bytes(size as i64));
        if (0..NEAR_NULL).contains(&address) {
            return Stop::fault(format!("{access} through a null pointer")).help(NULL_HELP);
        }
        let Some(object) = self.object_near(address) else {
            return Stop::fault(wild(&access, address));
        };
        if !object.owns(address) {
            return Stop::fault(late(&access, object, address));
        }
        let name = name(object);
        let fits = self.rest(address).is_some_and(|rest| rest.len() >= size);
        let read_only = Finding::from(format!("{access} to {name}, which is read-only"));
        Stop::fault(match object.kind {
            Kind::Missing => format!("the variable {name} is declared, but defined nowhere").into(),
            Kind::Function(_) => format!("{access} in the function {name}").into(),
            Kind::Code => format!("{access} among the program's instructions").into(),
            Kind::Arrays => self.outside_arrays(&access, address),
            Kind::Literal if fits => read_only.help(LITERAL_HELP),
            Kind::Constant if fits => read_only.help(CONSTANT_HELP),
            _ => {
                let finding = outside(&access, &name, address - object.start, object.size as i64);
                with_history(finding, object, address)
            }
        })
    }

    /// The object that `address` has come from, or a later one with its number.
    pub fn object_near(&self, address: i64) -> Option<&Object<'_>> {
        let object = self.object(address).filter(|object| object.kind != Kind::Null)?;
        let offset = without_generation(address).wrapping_sub(without_generation(object.start));
        if (-NEAR..object.size as i64 + NEAR).contains(&offset) { Some(object) } else { None }
    }

    fn outside_arrays(&self, access: &str, address: i64) -> Finding {
        let Some(array) = self.array_at(address) else {
            let message =
                format!("out-of-bounds {access} outside every live variable-length array");
            return Finding::from(message).help(ARRAY_HELP);
        };
        let size = array.end - array.start;
        let finding = outside(access, "a variable-length array", address - array.start, size);
        if self.is_watched { finding.note(array.born, "it is declared here") } else { finding }
    }

    /// The size of a block that is about to be freed.
    pub fn heap_block(&self, address: i64) -> Result<usize> {
        let Some(block) = self.object_near(address).filter(|object| object.kind == Kind::Heap)
        else {
            return Err(Stop::fault("the pointer did not come from malloc").help(FREE_HELP));
        };
        let finding = match address - block.start {
            _ if !block.owns(address) => "double free: the block was freed before".into(),
            0 => return Ok(block.size),
            offset => Finding::from(format!("the pointer is at offset {offset} of its block"))
                .help(FREE_HELP),
        };
        Err(Stop::fault(with_history(finding, block, address)))
    }
}

pub fn name(object: &Object) -> String {
    match object.kind {
        Kind::Literal => "a string literal".into(),
        Kind::Heap => "a heap block".into(),
        Kind::Stack => "the stack".into(),
        _ if object.name.is_empty() => "an unnamed object".into(),
        _ => format!("'{}'", String::from_utf8_lossy(object.name)),
    }
}

fn wild(access: &str, address: i64) -> Finding {
    Finding::from(format!("{access} through an invalid pointer ({address:#x})")).help(WILD_HELP)
}

fn outside(access: &str, name: &str, offset: i64, size: i64) -> Finding {
    let message =
        format!("out-of-bounds {access} at offset {offset} of {name}, which has {}", bytes(size));
    let mut finding = Finding::from(message);
    finding.outside = Some(Outside {
        verb: access.split(' ').take(1).collect(),
        name: name.into(),
        offset,
        size,
    });
    finding
}

/// For an address whose object is dead. `object` is that, or else has taken its number.
fn late(access: &str, object: &Object, address: i64) -> Finding {
    let name = if object.was_at(address) { name(object) } else { "a local variable".into() };
    match object.kind {
        Kind::Heap => {
            let message = format!("use after free: {access} in a heap block that was freed");
            with_history(message.into(), object, address)
        }
        Kind::Local if object.is_suspended && object.was_at(address) => {
            let message = format!("use after scope: {access} in {name}, whose block has ended");
            Finding::from(message).help(SCOPE_HELP).note(object.born, "it is declared here")
        }
        Kind::Local => {
            let message =
                format!("use after return: {access} in {name}, whose function has returned");
            Finding::from(message).help(RETURN_HELP)
        }
        _ => wild(access, address),
    }
}

/// Adds where a heap block was allocated and freed, if that is still known.
fn with_history(mut finding: Finding, object: &Object, address: i64) -> Finding {
    if object.kind == Kind::Heap && object.was_at(address) {
        finding = finding.note(object.born, "the block was allocated here");
        if !object.is_live {
            finding = finding.note(object.died, "it was freed here");
        }
    }
    finding
}

pub fn bytes(count: i64) -> String {
    if count == 1 { "1 byte".into() } else { format!("{} bytes", count as u64) }
}
