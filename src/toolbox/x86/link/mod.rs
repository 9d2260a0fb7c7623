//! A small linker, for `minic run --native`: minic's own objects in, and a program out.
//!
//! It has three jobs, `resolve`, `layout` and `fill`. What concerns the C library it leaves to the
//! system's loader, and `dynamic` says so in the program's file.

mod dynamic;
mod fill;
mod image;
mod layout;
mod resolve;

use super::object::Object;
use fill::Filler;
use image::{Image, PT_GNU_STACK, PT_LOAD, READ, WRITE};
pub use resolve::Name;

/// The program that starts other programs. The x86-64 ABI fixes its name.
const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";

/// Why there is no program.
#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    pub culprit: Option<Name>,
}

impl Refusal {
    fn new(message: impl Into<String>) -> Refusal {
        Refusal { message: message.into(), culprit: None }
    }

    fn at(culprit: Name, message: String) -> Refusal {
        Refusal { message, culprit: Some(culprit) }
    }

    fn too_large() -> Refusal {
        Refusal::new("the program is too large: its code must be within 2 GiB of its variables")
    }
}

/// The file of a program that starts at the function `entry`.
pub fn link(objects: &[Object], entry: &str) -> Result<Vec<u8>, Refusal> {
    let resolution = resolve::resolve(objects)?;
    let meanings = &resolution.meanings;
    let mut image = Image::new();
    let layout = &layout::lay_out(objects, meanings.len(), &mut image);

    let mut filler = Filler { objects, layout, meanings, image: &mut image, for_loader: vec![] };
    filler.fill_all()?;
    let entry = filler.address_of(resolution.definitions[entry]);
    let export = |&name: &Name| (name.symbol(objects), filler.address_of(name));
    let exports: Vec<_> = resolution.exports.iter().map(export).collect();
    let for_loader = filler.for_loader;

    dynamic::write(&mut image, &resolution.imports, &exports, &for_loader);
    image.load(READ | WRITE);
    if image.here() > layout.zeros.start {
        return Err(Refusal::too_large());
    }
    let zeros = layout.zeros.end - layout.zeros.start;
    image.blank_segment(PT_LOAD, layout.zeros.start, zeros.max(1));
    // Without this the stack would be executable.
    image.blank_segment(PT_GNU_STACK, 0, 0);
    Ok(image.finish(entry))
}
