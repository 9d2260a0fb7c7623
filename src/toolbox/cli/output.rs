//! Writes what a run has made, once all of it has been made.
//!
//! Each file is written beside its place under another name, and renamed only when all are whole.
//! So a failed run leaves every file as it was.

use super::tools::unique_name;
use crate::toolbox::base::message::{complaint, trouble};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

pub struct Product {
    /// The path `-` is standard output.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

/// Writes the products, unless one would replace a file in `inputs`.
pub fn save(products: &[Product], inputs: &[PathBuf]) -> Result<(), String> {
    for Product { path, .. } in products.iter().filter(|product| product.path != *"-") {
        if let Some(id) = identity(path)
            && let Some(input) = inputs.iter().find(|input| identity(input) == Some(id))
        {
            let (path, input) = (path.display(), input.display());
            return Err(complaint(format!(
                "the output '{path}' would overwrite the input '{input}'"
            )));
        }
    }
    let mut drafts = Vec::new();
    for product in products {
        drafts.extend(product.write().map_err(|error| trouble(product.name(), error))?);
    }
    let finish = |draft: &Draft| {
        fs::rename(&draft.path, &draft.place).map_err(|error| trouble(&draft.place, error))
    };
    drafts.iter().try_for_each(finish)
}

/// What tells one plain file from another, by whatever links it is reached.
fn identity(path: &Path) -> Option<(u64, u64)> {
    let about = path.metadata().ok().filter(|about| about.is_file())?;
    Some((about.dev(), about.ino()))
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

    fn write(&self) -> io::Result<Option<Draft>> {
        if self.path == *"-" {
            return self.stream(io::stdout());
        }
        let Some(place) = replaceable(&self.path) else {
            return self.stream(File::options().append(true).open(&self.path)?);
        };
        let path = place.with_file_name(format!(".{}", unique_name()));
        let mode = if self.executable { 0o777 } else { 0o666 };
        let mut file = File::options().write(true).create_new(true).mode(mode).open(&path)?;
        let draft = Draft { path, place };
        file.write_all(&self.bytes).map(|()| Some(draft))
    }

    fn stream(&self, mut out: impl Write) -> io::Result<Option<Draft>> {
        match out.write_all(&self.bytes).and_then(|()| out.flush()) {
            // A reader such as `head` has had all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(None),
            written => written.map(|()| None),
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
            return path.metadata().ok().is_none_or(|about| about.is_file()).then_some(path);
        };
        let folder = path.parent()?.canonicalize().ok()?;
        path = (!folder.starts_with("/proc")).then(|| folder.join(target))?;
    }
    None
}
