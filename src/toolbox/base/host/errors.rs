//! Why a call on the host failed, as a C program expects to hear it: in Linux's numbers and words.
//!
//!     ErrorKind::NotFound        2, "No such file or directory"

use std::io::{self, ErrorKind};

#[derive(Clone, Copy, PartialEq)]
pub struct Errno(pub i32);

const IS_LINUX: bool = cfg!(target_os = "linux");

/// For the hosts that have numbers of their own. The first stands for any that is not listed.
const COMMON: &[(i32, Option<ErrorKind>, &str)] = &[
    (22, Some(ErrorKind::InvalidInput), "Invalid argument"),
    (0, None, "Success"),
    (2, Some(ErrorKind::NotFound), "No such file or directory"),
    (9, None, "Bad file descriptor"),
    (12, Some(ErrorKind::OutOfMemory), "Cannot allocate memory"),
    (13, Some(ErrorKind::PermissionDenied), "Permission denied"),
    (17, Some(ErrorKind::AlreadyExists), "File exists"),
    (20, Some(ErrorKind::NotADirectory), "Not a directory"),
    (21, Some(ErrorKind::IsADirectory), "Is a directory"),
    (28, Some(ErrorKind::StorageFull), "No space left on device"),
    (29, Some(ErrorKind::NotSeekable), "Illegal seek"),
    (32, Some(ErrorKind::BrokenPipe), "Broken pipe"),
    (33, None, "Numerical argument out of domain"),
    (34, None, "Numerical result out of range"),
    (39, Some(ErrorKind::DirectoryNotEmpty), "Directory not empty"),
    (75, None, "Value too large for defined data type"),
];

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Errno {
        if let Some(number) = error.raw_os_error().filter(|_| IS_LINUX) {
            return Errno(number);
        }
        let known = COMMON.iter().find(|(_, kind, _)| *kind == Some(error.kind()));
        Errno(known.unwrap_or(&COMMON[0]).0)
    }
}

impl Errno {
    pub fn text(self) -> String {
        if IS_LINUX {
            // Rust adds the number to the system's words.
            let text = io::Error::from_raw_os_error(self.0).to_string();
            return text.split(" (os error").next().unwrap_or_default().into();
        }
        let known = COMMON.iter().find(|(number, ..)| *number == self.0);
        known.map_or_else(|| format!("Unknown error {}", self.0), |(.., text)| text.to_string())
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_table_has_the_numbers_and_words_of_linux() {
    for &(number, kind, text) in COMMON {
        assert_eq!(Errno(number).text(), text);
        assert!(kind.is_none_or(|kind| kind == io::Error::from_raw_os_error(number).kind()));
    }
}
