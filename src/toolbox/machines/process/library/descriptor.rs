//! The numbers by which a program knows its open files. A stream reaches its file through one.
//!
//!     close(1); open("log", O_WRONLY)        1, so `stdout` now goes to the log

use crate::toolbox::base::host::files::File;
use crate::toolbox::machines::process::Process;
use std::cell::RefCell;
use std::rc::Rc;

/// The place for one number's file. It is empty while the number is free.
#[derive(Clone, Default)]
pub struct Descriptor(Rc<RefCell<Option<File>>>);

impl Descriptor {
    pub fn new(file: Option<File>) -> Descriptor {
        Descriptor(Rc::new(RefCell::new(file)))
    }

    /// Does something with the file, if there is one.
    pub fn with<T>(&self, act: impl FnOnce(&mut File) -> T) -> Option<T> {
        self.0.borrow_mut().as_mut().map(act)
    }

    pub fn is_open(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn is(&self, other: &Descriptor) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Closes the file that was here.
    pub fn set(&self, file: Option<File>) {
        self.0.replace(file);
    }
}

impl Process<'_> {
    /// Gives a file the lowest free number.
    pub(super) fn install(&mut self, file: File) -> usize {
        let all = &mut self.library.descriptors;
        let number = all.iter().take_while(|descriptor| descriptor.is_open()).count();
        if number == all.len() {
            all.push(Descriptor::default());
        }
        all[number].set(Some(file));
        number
    }

    /// The same, for a stream, which holds the place itself and not its number.
    pub(super) fn install_for_stream(&mut self, file: File) -> Descriptor {
        let number = self.install(file);
        self.library.descriptors[number].clone()
    }
}
