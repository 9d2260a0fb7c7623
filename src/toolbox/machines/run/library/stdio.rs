//! `stdio.h`, apart from formats: files, characters, lines and blocks.
//!
//! A `FILE *` is the address of an empty object, and the key to a `Stream`.
//!
//!     fputs("hi", stdout)        streams[stdout].write(b"hi")

use super::errno::{EINVAL, error_text};
use super::{stream::Stream, *};
use crate::arith::Width;
use std::io::{self, SeekFrom};
use std::os::{fd::AsFd, unix::ffi::OsStrExt};
use std::{ffi::OsStr, fs};

pub const EOF: i64 = -1;
/// What a shell reports for a native program whose reader has gone.
const BROKEN_PIPE: i32 = 141;

pub const FUNCTIONS: Family = &[
    ("putchar putchar_unlocked", |m| put_byte(m, m.stdout())),
    ("fputc putc putc_unlocked", |m| put_byte(m, m.word(1))),
    ("puts", |m| m.print(m.stdout(), &[m.string(0)?, b"\n"].concat())),
    ("fputs", |m| Ok(if m.print(m.word(1), &Vec::from(m.string(0)?))? < 0 { EOF } else { 1 })),
    ("fwrite", |m| {
        let bytes = m.memory.read(m.word(0), m.size(1).saturating_mul(m.size(2)))?.to_vec();
        Ok(if m.print(m.word(3), &bytes)? > 0 { m.word(2) } else { 0 })
    }),
    ("perror", perror),
    ("getchar getchar_unlocked", |m| get_byte(m, m.stdin())),
    ("fgetc getc getc_unlocked", |m| get_byte(m, m.word(0))),
    ("ungetc", |m| {
        let (byte, stream) = (m.int(0), m.stream(m.word(1))?);
        if byte == EOF as i32 {
            return Ok(EOF);
        }
        stream.unread.push_front(byte as u8);
        stream.at_end = false;
        Ok((byte as u8).into())
    }),
    ("fgets", fgets),
    ("getline", |m| getdelim(m, b'\n', m.word(2))),
    ("getdelim", |m| getdelim(m, m.int(2) as u8, m.word(3))),
    ("fread", |m| {
        let size = m.size(1).saturating_mul(m.size(2));
        let bytes = m.reader(m.word(3))?.take(size, None);
        m.memory.put(m.word(0), &bytes).map(|()| (bytes.len() / m.size(1).max(1)) as i64)
    }),
    ("fopen fopen64", fopen),
    ("fclose", |m| {
        let result = m.attempt(m.word(0), Stream::flush);
        m.library.streams.remove(&m.word(0));
        result
    }),
    (
        "fflush",
        |m| if m.word(0) == 0 { m.flush_all() } else { m.attempt(m.word(0), Stream::flush) },
    ),
    ("setbuf", |m| set_buffering(m, m.word(1) == 0)),
    ("setvbuf", |m| set_buffering(m, m.int(2) != 0)),
    ("feof", |m| Ok(m.stream(m.word(0))?.at_end.into())),
    ("ferror", |m| Ok(m.stream(m.word(0))?.error.is_some().into())),
    ("clearerr", |m| {
        let stream = m.stream(m.word(0))?;
        (stream.at_end, stream.error) = (false, None);
        Ok(0)
    }),
    ("fseek fseeko", |m| {
        let ways = [
            SeekFrom::Start(m.word(1) as u64),
            SeekFrom::Current(m.word(1)),
            SeekFrom::End(m.word(1)),
        ];
        let Some(&to) = ways.get(m.int(2) as usize) else { return m.fail(EINVAL, EOF) };
        m.attempt(m.word(0), |stream| stream.seek(to))
    }),
    ("rewind", |m| {
        m.stream(m.word(0))?.error = None;
        m.attempt(m.word(0), |stream| stream.seek(SeekFrom::Start(0)))
    }),
    ("ftell ftello", |m| {
        let position = m.stream(m.word(0))?.position();
        m.outcome(position.map(|position| position as i64), EOF)
    }),
    ("remove unlink", |m| m.outcome(fs::remove_file(path(m, 0)?).map(|()| 0), EOF)),
    ("rename", |m| m.outcome(fs::rename(path(m, 0)?, path(m, 1)?).map(|()| 0), EOF)),
];

impl Machine<'_> {
    pub fn open_standard_streams(&mut self) -> Result<()> {
        let handles = [
            io::stdin().as_fd().try_clone_to_owned(),
            io::stdout().as_fd().try_clone_to_owned(),
            io::stderr().as_fd().try_clone_to_owned(),
        ];
        for (number, handle) in handles.into_iter().enumerate() {
            let mut stream = Stream::new(handle.ok().map(Into::into), number > 0);
            stream.is_unbuffered |= number == 2;
            self.library.standard[number] = self.open(stream)?;
        }
        Ok(())
    }

    pub(super) fn stdin(&self) -> i64 {
        self.library.standard[0]
    }

    pub fn stdout(&self) -> i64 {
        self.library.standard[1]
    }

    fn open(&mut self, stream: Stream) -> Result<i64> {
        let file = self.memory.allocate(Kind::Global, b"FILE", 0)?;
        self.library.streams.insert(file, stream);
        Ok(file)
    }

    fn stream(&mut self, file: i64) -> Result<&mut Stream> {
        let problem = if file == 0 { "the file is a null pointer" } else { "the file is not open" };
        self.library.streams.get_mut(&file).ok_or_else(|| Stop::fault(problem))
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
        if file == self.library.standard[2] {
            self.flush_all()?;
        }
        Ok(if self.attempt(file, |stream| stream.write(bytes))? == 0 {
            bytes.len() as i64
        } else {
            EOF
        })
    }

    /// Puts a line of the interpreter's own among the program's output.
    pub fn print_line(&mut self, line: &str) -> Result<i64> {
        let start = if self.stream(self.stdout())?.is_mid_line { "\n" } else { "" };
        self.print(self.stdout(), format!("{start}{line}\n").as_bytes())
    }

    pub fn flush_all(&mut self) -> Result<i64> {
        let streams = self.library.streams.values_mut();
        let results: Vec<_> = streams.map(Stream::flush).collect();
        self.outcome(results.into_iter().collect::<io::Result<()>>().map(|()| 0), EOF)
    }

    /// Why some of standard output was not written, unless because its reader had had enough.
    pub fn lost_output(&self) -> Option<io::Error> {
        let error = self.library.streams.get(&self.stdout())?.error?;
        Some(io::Error::from_raw_os_error(error))
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
    }

    /// Returns 0 or `EOF`.
    fn attempt(
        &mut self,
        file: i64,
        act: impl FnOnce(&mut Stream) -> io::Result<()>,
    ) -> Result<i64> {
        let result = act(self.stream(file)?);
        self.outcome(result.map(|()| 0), EOF)
    }

    /// C's way to fail: a special result, and the cause in `errno`.
    fn outcome(&mut self, result: io::Result<i64>, failure: i64) -> Result<i64> {
        result.or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Err(Stop::Exit(BROKEN_PIPE).into()),
            _ => self.fail(error.raw_os_error().unwrap_or(EINVAL), failure),
        })
    }
}

fn path<'m>(m: &'m Machine, index: usize) -> Result<&'m OsStr> {
    m.string(index).map(OsStr::from_bytes)
}

fn fopen(m: &mut Machine) -> Result<i64> {
    let (mode, mut options) = (m.string(1)?, fs::File::options());
    let (both, is_writable) =
        (mode.contains(&b'+'), mode.contains(&b'+') || !mode.starts_with(b"r"));
    match mode.first() {
        Some(b'r') => options.read(true).write(both),
        Some(b'w') => options
            .read(both)
            .write(true)
            .create(true)
            .truncate(true)
            .create_new(mode.contains(&b'x')),
        Some(b'a') => options.read(both).append(true).create(true),
        _ => return m.fail(EINVAL, 0),
    };
    let only_appends = mode.starts_with(b"a") && !both;
    match options.open(path(m, 0)?) {
        Ok(file) => {
            let mut stream = Stream::new(Some(file), is_writable);
            if only_appends {
                _ = stream.seek(SeekFrom::End(0));
            }
            m.open(stream)
        }
        Err(error) => m.outcome(Err(error), 0),
    }
}

fn set_buffering(m: &mut Machine, is_unbuffered: bool) -> Result<i64> {
    m.stream(m.word(0))?.is_unbuffered |= is_unbuffered;
    Ok(0)
}

fn put_byte(m: &mut Machine, file: i64) -> Result<i64> {
    let byte = m.int(0) as u8;
    Ok(if m.print(file, &[byte])? == EOF { EOF } else { byte.into() })
}

fn get_byte(m: &mut Machine, file: i64) -> Result<i64> {
    Ok(m.reader(file)?.take_if(|_| true).map_or(EOF, i64::from))
}

fn fgets(m: &mut Machine) -> Result<i64> {
    let Ok(room) = usize::try_from(i64::from(m.int(1)) - 1) else { return Ok(0) };
    let line = m.reader(m.word(2))?.take(room, Some(b'\n'));
    if line.is_empty() && room > 0 {
        return Ok(0);
    }
    m.memory.put(m.word(0), &[&line[..], &[0]].concat()).map(|()| m.word(0))
}

fn getdelim(m: &mut Machine, last: u8, file: i64) -> Result<i64> {
    let line = m.reader(file)?.take(usize::MAX, Some(last));
    let mut block = m.memory.load(m.word(0), Width::I64)? as i64;
    if block == 0 || m.memory.load(m.word(1), Width::I64)? <= line.len() as u128 {
        heap::free(m, block)?;
        block = m.malloc(line.len() + 1)?;
        m.memory.store(m.word(0), Width::I64, block as u128)?;
        m.memory.store(m.word(1), Width::I64, line.len() as u128 + 1)?;
    }
    if line.is_empty() {
        return Ok(EOF);
    }
    m.memory.put(block, &[&line[..], &[0]].concat()).map(|()| line.len() as i64)
}

fn perror(m: &mut Machine) -> Result<i64> {
    let errno = m.errno()?;
    let cause = error_text(m.memory.load(errno, Width::I32)? as i32);
    let subject = if m.word(0) == 0 { b"" } else { m.string(0)? };
    let colon: &[u8] = if subject.is_empty() { b"" } else { b": " };
    m.print(m.library.standard[2], &[subject, colon, cause.as_bytes(), b"\n"].concat())
}
