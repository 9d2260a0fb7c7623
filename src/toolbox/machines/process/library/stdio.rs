//! `stdio.h`, apart from formats: files, characters, lines and blocks.
//!
//! A `FILE *` is the address of an empty object, and the key to a `Stream`.
//!
//!     fputs("hi", stdout)        streams[stdout].write(b"hi")

use super::errno::{EBADF, EINVAL, EPIPE};
use super::{Family, descriptor::Descriptor, heap, signal, stream::Stream};
use crate::arith::Width;
use crate::toolbox::base::host::errors::Errno;
use crate::toolbox::base::host::files::{self, Access, File};
use crate::toolbox::base::host::os;
use crate::toolbox::machines::process::origin::Cause;
use crate::toolbox::machines::process::stop::{Finding, Result, Stop};
use crate::toolbox::machines::process::{Process, object::Kind};
use std::io::SeekFrom;
use std::path::PathBuf;

pub const EOF: i64 = -1;
/// The mode of `setvbuf` that C calls `_IOFBF`.
const FULLY_BUFFERED: i32 = 0;
/// The permissions of a file that `fopen` makes, before the umask takes some away.
const FOR_ALL: u32 = 0o666;

const NULL_HELP: &str = "fopen returns NULL if it cannot open the file; test for that first";
const CLOSED_HELP: &str = "a file can be used only between its fopen and its fclose";

pub const FUNCTIONS: Family = &[
    ("putchar putchar_unlocked", |m| put_byte(m, m.stdout())),
    ("fputc putc putc_unlocked", |m| put_byte(m, m.word(1))),
    ("puts", |m| m.print(m.stdout(), &[m.string(0)?, b"\n"].concat())),
    ("fputs", fputs),
    ("fwrite", fwrite),
    ("perror", perror),
    ("getchar getchar_unlocked", |m| get_byte(m, m.stdin())),
    ("fgetc getc getc_unlocked", |m| get_byte(m, m.word(0))),
    ("ungetc", ungetc),
    ("fgets", fgets),
    ("gets", gets),
    ("getline", |m| getdelim(m, b'\n', m.word(2))),
    ("getdelim", |m| getdelim(m, m.int(2) as u8, m.word(3))),
    ("fread", fread),
    ("fopen fopen64", |m| match open_named(m, None)? {
        Some(stream) => m.open(stream),
        None => Ok(0),
    }),
    ("freopen freopen64", freopen),
    ("tmpfile tmpfile64", tmpfile),
    ("fclose", fclose),
    ("fileno", fileno),
    ("fflush", fflush),
    ("setbuf", |m| set_buffering(m, m.word(1) == 0)),
    ("setvbuf", |m| set_buffering(m, m.int(2) != FULLY_BUFFERED)),
    ("feof", |m| Ok(m.stream(m.word(0))?.at_end.into())),
    ("ferror", |m| Ok(m.stream(m.word(0))?.error.is_some().into())),
    ("clearerr", clearerr),
    ("remove unlink", |m| m.status(files::remove(path(m, 0)?))),
    ("rename", |m| m.status(files::rename(path(m, 0)?, path(m, 1)?))),
];

impl Process<'_> {
    pub fn open_standard_streams(&mut self) -> Result<()> {
        let descriptors = os::standard_files().map(Descriptor::new);
        self.library.descriptors = descriptors.to_vec();
        let [input, output, errors] = descriptors;
        self.library.stdin = self.open(Stream::new(input, false))?;
        self.library.stdout = self.open(Stream::new(output, true))?;
        let mut errors = Stream::new(errors, true);
        errors.is_unbuffered = true;
        self.library.stderr = self.open(errors)?;
        Ok(())
    }

    pub(super) fn stdin(&self) -> i64 {
        self.library.stdin
    }

    pub fn stdout(&self) -> i64 {
        self.library.stdout
    }

    pub(super) fn stderr(&self) -> i64 {
        self.library.stderr
    }

    /// The file that one of the standard streams has now, for a child process to use.
    pub(super) fn inherited(&self, file: i64) -> Option<File> {
        self.library.streams.get(&file)?.copy_of_file()
    }

    fn open(&mut self, stream: Stream) -> Result<i64> {
        let file = self.memory.allocate(Kind::Global, b"FILE", 0)?;
        self.library.streams.insert(file, stream);
        Ok(file)
    }

    pub(super) fn stream(&mut self, file: i64) -> Result<&mut Stream> {
        let finding = || match file {
            0 => Finding::from("the file is a null pointer").help(NULL_HELP),
            _ => Finding::from("the file is not open").help(CLOSED_HELP),
        };
        self.library.streams.get_mut(&file).ok_or_else(|| Stop::fault(finding()))
    }

    /// A prompt has to be out before the program waits for the answer.
    pub(super) fn reader(&mut self, file: i64) -> Result<&mut Stream> {
        if file == self.stdin() && self.stream(file)?.unread.len() < 2 {
            self.flush_all()?;
        }
        self.stream(file)
    }

    /// Returns how many bytes were written, or `EOF`.
    pub fn print(&mut self, file: i64, bytes: &[u8]) -> Result<i64> {
        if file == self.stderr() {
            self.flush_all()?;
        }
        let status = self.attempt(file, |stream| stream.write(bytes))?;
        Ok(if status == EOF { EOF } else { bytes.len() as i64 })
    }

    /// Puts a line of the interpreter's own among the program's output.
    pub fn print_line(&mut self, line: &str) -> Result<i64> {
        let start = if self.stream(self.stdout())?.is_mid_line { "\n" } else { "" };
        self.print(self.stdout(), format!("{start}{line}\n").as_bytes())
    }

    pub fn flush_all(&mut self) -> Result<i64> {
        let mut result = Ok(());
        for stream in self.library.streams.values_mut() {
            let flushed = stream.flush();
            if result.is_ok() {
                result = flushed;
            }
        }
        self.status(result)
    }

    /// Why some of standard output was not written, unless because its reader had had enough.
    pub fn lost_output(&self) -> Option<Errno> {
        self.library.streams.get(&self.stdout())?.error.filter(|error| error.0 != EPIPE)
    }

    /// Returns 0 or `EOF`.
    pub(super) fn attempt(
        &mut self,
        file: i64,
        act: impl FnOnce(&mut Stream) -> Result<(), Errno>,
    ) -> Result<i64> {
        let result = act(self.stream(file)?);
        self.status(result)
    }

    /// Returns 0 or `EOF`.
    fn status(&mut self, result: Result<(), impl Into<Errno>>) -> Result<i64> {
        match result {
            Ok(()) => Ok(0),
            Err(error) => self.fail_with(error, EOF),
        }
    }

    /// C's way to fail: a special result, and the cause in `errno`.
    pub(super) fn fail_with(&mut self, error: impl Into<Errno>, result: i64) -> Result<i64> {
        let Errno(error) = error.into();
        if error == EPIPE {
            signal::broken_pipe(self)?;
        }
        self.fail(error, result)
    }
}

fn path(m: &Process, index: usize) -> Result<PathBuf> {
    Ok(os::name(m.string(index)?).into())
}

/// Opens the file that the first argument names, or else sets `errno`.
pub fn open_path(m: &mut Process, access: Access) -> Result<Option<File>> {
    match files::open(&path(m, 0)?, access) {
        Ok(file) => Ok(Some(file)),
        Err(error) => m.fail_with(error, 0).map(|_| None),
    }
}

/// Opens the first argument in the mode of the second, or else sets `errno`. The file takes the
/// descriptor that is `wanted`, or else a free one.
fn open_named(m: &mut Process, wanted: Option<Descriptor>) -> Result<Option<Stream>> {
    let mode = m.string(1)?;
    let is_update = mode.contains(&b'+');
    let Some(&letter @ (b'r' | b'w' | b'a')) = mode.first() else {
        return m.fail(EINVAL, 0).map(|_| None);
    };
    let access = Access {
        reads: is_update || letter == b'r',
        writes: is_update || letter != b'r',
        appends: letter == b'a',
        truncates: letter == b'w',
        creates: (letter != b'r').then_some(FOR_ALL),
        must_be_new: letter == b'w' && mode.contains(&b'x'),
    };
    let Some(file) = open_path(m, access)? else { return Ok(None) };
    let descriptor = match wanted {
        Some(descriptor) => {
            descriptor.set(Some(file));
            descriptor
        }
        None => m.install_for_stream(file),
    };
    let mut stream = Stream::new(descriptor, access.writes);
    if access.appends && !is_update {
        // This is for `ftell` alone, so it is no matter that a pipe refuses.
        _ = stream.seek(SeekFrom::End(0));
    }
    Ok(Some(stream))
}

/// If the new file cannot be opened, the old one is closed all the same.
fn freopen(m: &mut Process) -> Result<i64> {
    let file = m.word(2);
    m.attempt(file, Stream::flush)?;
    // With no name, only the mode would change, and text is the same as binary.
    if m.word(0) == 0 {
        return Ok(file);
    }
    let descriptor = m.stream(file)?.descriptor.clone();
    descriptor.set(None);
    let stream = open_named(m, Some(descriptor))?;
    let result = if stream.is_some() { file } else { 0 };
    *m.stream(file)? = stream.unwrap_or_default();
    Ok(result)
}

fn tmpfile(m: &mut Process) -> Result<i64> {
    let file = match files::nameless(&files::temporary_folder()) {
        Ok(file) => file,
        Err(error) => return m.fail_with(error, 0),
    };
    let descriptor = m.install_for_stream(file);
    m.open(Stream::new(descriptor, true))
}

fn fclose(m: &mut Process) -> Result<i64> {
    let file = m.word(0);
    let status = m.attempt(file, Stream::flush);
    if let Some(stream) = m.library.streams.remove(&file) {
        stream.descriptor.set(None);
    }
    status
}

fn fileno(m: &mut Process) -> Result<i64> {
    let own = m.stream(m.word(0))?.descriptor.clone();
    match m.library.descriptors.iter().position(|descriptor| descriptor.is(&own)) {
        Some(number) => Ok(number as i64),
        None => m.fail(EBADF, -1),
    }
}

fn fflush(m: &mut Process) -> Result<i64> {
    let file = m.word(0);
    if file == 0 { m.flush_all() } else { m.attempt(file, Stream::flush) }
}

fn clearerr(m: &mut Process) -> Result<i64> {
    let stream = m.stream(m.word(0))?;
    stream.at_end = false;
    stream.error = None;
    Ok(0)
}

fn set_buffering(m: &mut Process, is_unbuffered: bool) -> Result<i64> {
    m.stream(m.word(0))?.is_unbuffered |= is_unbuffered;
    Ok(0)
}

fn put_byte(m: &mut Process, file: i64) -> Result<i64> {
    let byte = m.int(0) as u8;
    let written = m.print(file, &[byte])?;
    Ok(if written == EOF { EOF } else { byte.into() })
}

fn fputs(m: &mut Process) -> Result<i64> {
    let text = m.string(0)?.to_vec();
    let written = m.print(m.word(1), &text)?;
    Ok(if written == EOF { EOF } else { 1 })
}

fn fwrite(m: &mut Process) -> Result<i64> {
    let item_size = m.size(1);
    let count = m.size(2);
    let size = item_size.saturating_mul(count);
    // Saving a struct only copies its padding, and the unused ends of its arrays. Text is printed.
    let bytes = m.memory.raw(m.word(0), size)?.to_vec();
    if item_size == 1 && m.word(3) == m.stdout() {
        m.memory.read(m.word(0), size)?;
    }
    let written = m.print(m.word(3), &bytes)?;
    Ok(if written > 0 { count as i64 } else { 0 })
}

fn get_byte(m: &mut Process, file: i64) -> Result<i64> {
    let byte = m.reader(file)?.take_if(|_| true);
    Ok(byte.map_or(EOF, i64::from))
}

fn ungetc(m: &mut Process) -> Result<i64> {
    let character = m.int(0);
    let stream = m.stream(m.word(1))?;
    if character == EOF as i32 {
        return Ok(EOF);
    }
    let byte = character as u8;
    stream.unread.push_front(byte);
    stream.at_end = false;
    Ok(byte.into())
}

fn fread(m: &mut Process) -> Result<i64> {
    let item_size = m.size(1);
    let count = m.size(2);
    let bytes = m.reader(m.word(3))?.take(item_size.saturating_mul(count), None);
    m.memory.put(m.word(0), &bytes)?;
    let missing = item_size.saturating_mul(count) - bytes.len();
    m.memory.note_cause(m.word(0).wrapping_add(bytes.len() as i64), missing, Cause::NotRead);
    Ok((bytes.len() / item_size.max(1)) as i64)
}

fn fgets(m: &mut Process) -> Result<i64> {
    let buffer = m.word(0);
    let size = m.int(1);
    if size < 1 {
        return Ok(0);
    }
    let room = size as usize - 1;
    let line = m.reader(m.word(2))?.take(room, Some(b'\n'));
    if line.is_empty() && room > 0 {
        return Ok(0);
    }
    m.put_text(buffer, &line)?;
    m.watch_room(buffer, size as usize);
    Ok(buffer)
}

/// C11 has dropped it, since it cannot know how much room there is, but old courses have not.
fn gets(m: &mut Process) -> Result<i64> {
    let line = m.reader(m.stdin())?.take(usize::MAX, Some(b'\n'));
    if line.is_empty() {
        return Ok(0);
    }
    m.put_text(m.word(0), line.strip_suffix(b"\n").unwrap_or(&line))?;
    Ok(m.word(0))
}

/// The first two arguments point to a block and to its size, which are replaced if it is too small.
fn getdelim(m: &mut Process, last: u8, file: i64) -> Result<i64> {
    let block_at = m.word(0);
    let size_at = m.word(1);
    let line = m.reader(file)?.take(usize::MAX, Some(last));
    let needed = line.len() + 1;
    let mut block = m.memory.load_word(block_at)?;
    if block == 0 || m.memory.load(size_at, Width::I64)? < needed as u128 {
        heap::free(m, block)?;
        block = m.malloc(needed)?;
        m.memory.store_word(block_at, block)?;
        m.memory.store_word(size_at, needed as i64)?;
    }
    if line.is_empty() {
        return Ok(EOF);
    }
    m.put_text(block, &line)?;
    Ok(line.len() as i64)
}

fn perror(m: &mut Process) -> Result<i64> {
    let errno = m.errno()?;
    let cause = Errno(m.memory.load(errno, Width::I32)? as i32).text();
    let subject = if m.word(0) == 0 { b"" } else { m.string(0)? };
    let colon: &[u8] = if subject.is_empty() { b"" } else { b": " };
    m.print(m.stderr(), &[subject, colon, cause.as_bytes(), b"\n"].concat())
}
