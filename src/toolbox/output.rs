//! Writes what a run has made, once all of it has been made.

use super::trouble;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

pub struct Product {
    /// The path `-` is standard output.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl Product {
    pub fn save(&self) -> Result<(), String> {
        self.write().map_err(|error| trouble(&self.path, error))
    }

    fn write(&self) -> std::io::Result<()> {
        if self.path.as_os_str() == "-" {
            return std::io::stdout().write_all(&self.bytes);
        }
        let mode = if self.executable { 0o777 } else { 0o666 };
        let mut file = std::fs::File::options();
        file.write(true).create(true).truncate(true).mode(mode);
        file.open(&self.path)?.write_all(&self.bytes)
    }
}
