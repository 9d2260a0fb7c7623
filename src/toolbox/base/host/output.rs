//! Writes what a run has made, once all of it has been made.
//!
//! Each file is written beside its place under another name, and renamed only when all are whole.
//! Only the linker writes in place, while the old file waits aside. So a failed run leaves every
//! file as it was.

use super::files::{self, Access, OWNER_ONLY, unique_name};
use super::read::read;
use super::tools::{self, Tools};
use super::{sweep, system};
use crate::toolbox::base::message::{complaint, trouble};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct Product {
    /// The path `-` is standard output.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Writes the products, unless one would replace a file in `inputs`.
pub fn save(products: &[Product], inputs: &[PathBuf]) -> Result<(), String> {
    refuse_overwriting(products.iter().map(|product| &*product.path), inputs)?;
    publish(&write_drafts(products)?)
}

/// As `save`, with a program that the linker makes of `args`.
pub fn save_linked(
    products: &[Product],
    program: &Path,
    args: &[OsString],
    inputs: &[PathBuf],
) -> Result<(), String> {
    refuse_overwriting(products.iter().map(|product| &*product.path).chain([program]), inputs)?;
    let drafts = write_drafts(products)?;
    match replaceable(program).filter(|_| program != "-") {
        Some(place) if program.is_symlink() => link_in_place(args, &place)?,
        Some(_) => link_in_place(args, program)?,
        None => link_to_stream(args, program)?,
    }
    publish(&drafts)
}

/// The linker puts its output's name into symbol versions, maps and rules for make, so it has to be
/// given the real one.
fn link_in_place(args: &[OsString], place: &Path) -> Result<(), String> {
    let aside = place.with_file_name(format!(".{}", unique_name()));
    let has_old = place.exists();
    if has_old {
        sweep::watch_aside(&aside, place);
        fs::rename(place, &aside).map_err(|error| trouble(place, error))?;
    } else {
        sweep::watch(place);
    }
    let linked = tools::link(args, place);
    _ = match linked {
        Ok(()) => fs::remove_file(&aside),
        Err(_) if has_old => fs::rename(&aside, place),
        Err(_) => fs::remove_file(place),
    };
    linked
}

/// A linker has to seek in its output, which a pipe does not allow.
fn link_to_stream(args: &[OsString], stream: &Path) -> Result<(), String> {
    let mut tools = Tools::default();
    let program = tools.temporary(Path::new("program"))?;
    tools::link(args, &program)?;
    save(&[Product { path: stream.into(), bytes: read(&program)? }], &[])
}

fn write_drafts(products: &[Product]) -> Result<Vec<Draft>, String> {
    let mut drafts = Vec::new();
    for product in products {
        drafts.extend(product.write().map_err(|error| trouble(product.name(), error))?);
    }
    Ok(drafts)
}

fn publish(drafts: &[Draft]) -> Result<(), String> {
    for draft in drafts {
        fs::rename(&draft.path, &draft.place).map_err(|error| trouble(&draft.place, error))?;
    }
    Ok(())
}

fn refuse_overwriting<'a>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: &[PathBuf],
) -> Result<(), String> {
    let files = outputs.filter(|path| *path != "-");
    let existing: HashMap<_, _> = files.filter_map(|path| Some((identity(path)?, path))).collect();
    if existing.is_empty() {
        return Ok(());
    }
    // The same headers come up again for each source file.
    let mut seen = HashSet::new();
    for input in inputs.iter().filter(|input| seen.insert(input.as_os_str())) {
        if let Some(output) = identity(input).and_then(|id| existing.get(&id)) {
            let output = output.display();
            let input = input.display();
            return Err(complaint(format!(
                "the output '{output}' would overwrite the input '{input}'"
            )));
        }
    }
    Ok(())
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    files::about(path).filter(|about| about.is_file).map(|about| about.identity)
}

/// A file that is removed unless it is renamed to `place` first.
struct Draft {
    path: PathBuf,
    place: PathBuf,
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Product {
    fn name(&self) -> &Path {
        if self.path == *"-" { Path::new("standard output") } else { &self.path }
    }

    /// Returns the draft, unless the bytes have gone straight to their place.
    fn write(&self) -> io::Result<Option<Draft>> {
        if self.path == *"-" {
            self.stream(system::stdout())?;
            return Ok(None);
        }
        // In a browser, each command has files of its own, so there are none to harm.
        if cfg!(target_family = "wasm") {
            let creates = Some(OWNER_ONLY);
            let access = Access { writes: true, truncates: true, creates, ..Access::default() };
            self.stream(files::open(&self.path, access)?)?;
            return Ok(None);
        }
        let Some(place) = replaceable(&self.path) else {
            let device = File::options().append(true).open(&self.path)?;
            self.stream(device)?;
            return Ok(None);
        };
        let path = place.with_file_name(format!(".{}", unique_name()));
        sweep::watch(&path);
        let mut file = File::create_new(&path)?;
        let draft = Draft { path, place };
        file.write_all(&self.bytes)?;
        Ok(Some(draft))
    }

    fn stream(&self, mut out: impl Write) -> io::Result<()> {
        let written = out.write_all(&self.bytes).and_then(|()| out.flush());
        match written {
            // A reader such as `head` has had all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => written,
        }
    }
}

/// Where the links from `path` end, unless at something that has to be written to as it is: a
/// device, a pipe, or an open stream such as `/dev/stdout`.
fn replaceable(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else {
            let is_special = path.metadata().is_ok_and(|about| !about.is_file());
            return if is_special { None } else { Some(path) };
        };
        let folder = path.parent()?.canonicalize().ok()?;
        if folder.starts_with("/proc") {
            return None;
        }
        path = folder.join(target);
    }
    None
}
