//! Removes the temporary files of a run that is killed.
//!
//! Safe Rust cannot catch Ctrl-C, and nothing can catch SIGKILL. So a second process is told the
//! name of each temporary file, through a pipe. However this one ends, the pipe then closes.

use super::os;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, io};

/// The name under which minic is started to sweep.
const ROLE: &str = "minic-sweeper";
/// A linker that outlives minic may add a file to a folder while it is being emptied.
const MOST_TRIES: usize = 5;

static SWEEPER: Mutex<Option<Child>> = Mutex::new(None);

/// Call this before the file or folder is made. If no process can be started, the run goes on.
pub fn watch(path: &Path) {
    watch_aside(path, Path::new(""));
}

/// As `watch`, for a file that is not to be removed but to go back to its `place`.
pub fn watch_aside(path: &Path, place: &Path) {
    let Ok(mut sweeper) = SWEEPER.lock() else { return };
    if sweeper.is_none() {
        *sweeper = start().ok();
    }
    if let Some(Child { stdin: Some(pipe), .. }) = &mut *sweeper {
        let [path, place] = [path, place].map(|it| it.as_os_str().as_encoded_bytes());
        _ = pipe.write_all(&[path, b"\0", place, b"\0"].concat());
    }
}

fn start() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    os::rename(&mut command, ROLE.as_ref());
    os::shelter(&mut command)?;
    command.stdin(Stdio::piped());
    command.spawn()
}

/// A run that comes to its end has tidied up by itself.
pub fn dismiss() {
    if let Ok(mut sweeper) = SWEEPER.lock()
        && let Some(mut child) = sweeper.take()
    {
        _ = child.kill();
        _ = child.wait();
    }
}

pub fn is_sweeper() -> bool {
    env::args_os().next().is_some_and(|name| name == ROLE)
}

/// The second process's work.
pub fn sweep() {
    let mut names = Vec::new();
    _ = io::stdin().read_to_end(&mut names);
    // Half a name might be the name of something else.
    let whole = names.split_inclusive(|&byte| byte == 0).filter_map(|it| it.strip_suffix(b"\0"));
    let paths: Vec<_> = whole.map(os::name).collect();
    for [path, place] in paths.as_chunks().0 {
        if !place.is_empty() {
            _ = fs::rename(path, place);
            continue;
        }
        _ = fs::remove_file(path);
        for _ in 0..MOST_TRIES {
            _ = fs::remove_dir_all(path);
        }
    }
}
