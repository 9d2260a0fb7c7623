//! The processor's registers, and how an operand is read and written.

use super::calls::{Frame, SAVED};
use super::flags::{ALL, Flags};
use super::guards::Way;
use super::instruction::{Kind, Operand, UPPER};
use super::load::OUTSIDE;
use super::load::{Image, Note};
use super::sight::Watcher;
use super::stack::Stack;
use super::word::{Word, mask};
use crate::abi::{REGISTERS, RSP, Register, XMM0};
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use crate::toolbox::machines::process::stop::{Result, Site, Stop};
use std::convert::Infallible;
use std::hint::cold_path;

pub struct Cpu<'a> {
    pub process: Process<'a>,
    pub image: &'a Image<'a>,
    /// The index of the step after the one that is running.
    pub next: usize,
    /// The index of the last step that jumped.
    pub came_from: usize,
    pub frames: Vec<Frame>,
    pub calls_made: i64,
    pub stack: Stack,
    /// The halves of each register's `Word`. Side by side they would be stored singly and loaded
    /// together, which makes a real processor wait.
    bits: [u64; 64],
    unset: [u64; 64],
    /// Why each register has unset bits, if it has.
    pub origins: [Origin; 64],
    /// For each register, the index of the step after the one that last wrote it.
    pub writers: [u32; 64],
    pub flags: Flags,
    pub flags_origin: Origin,
    /// The origin of the last unset value that was read. An unset result takes it over.
    pub blame: Origin,
    /// Under `--trace` or a watcher, the address and the size of each store of the running step.
    pub stores: Option<Vec<(i64, u8)>>,
    pub watcher: Option<Watcher<'a>>,
}

impl<'a> Cpu<'a> {
    pub fn new(process: Process<'a>, image: &'a Image<'a>, stack: Stack) -> Cpu<'a> {
        let mut cpu = Cpu {
            process,
            image,
            next: OUTSIDE + 1,
            came_from: image.main,
            frames: Vec::new(),
            calls_made: 0,
            stack,
            bits: [0; _],
            unset: [0; _],
            origins: [Origin::default(); _],
            writers: [0; _],
            flags: Flags::default(),
            flags_origin: Origin::default(),
            blame: Origin::default(),
            stores: None,
            watcher: None,
        };
        for register in SAVED {
            cpu.spoil(register.0, Origin::new(Cause::Register(register), Site::default()));
        }
        cpu.set(RSP.0, 8, cpu.stack.top().into());
        cpu
    }

    /// Makes all unset that a function need not keep.
    pub fn spoil_scratch(&mut self, origin: impl Fn(Register) -> Origin) {
        for register in (0..REGISTERS as u8).map(Register).filter(|it| !it.survives_calls()) {
            let origin = origin(register);
            self.spoil(register.0, origin);
            if register.0 >= XMM0.0 {
                self.spoil(register.0 + UPPER, origin);
            }
        }
        self.flags = Flags { undefined: ALL, writer: self.here() + 1, ..Flags::default() };
    }

    /// Makes a register unset.
    /// Its bits still differ from each other's, so that a swap shows.
    fn spoil(&mut self, register: u8, origin: Origin) {
        self.bits[usize::from(register)] = register.into();
        self.unset[usize::from(register)] = u64::MAX;
        self.origins[usize::from(register)] = origin;
    }

    /// The bits of what has just been read, for a `user` whose effect would show them.
    #[inline(always)]
    pub fn require(&self, word: Word, user: &str) -> Result<u64> {
        if word.unset == 0 { Ok(word.bits) } else { Err(Stop::unset(user, self.blame)) }
    }

    /// Goes on until a step breaks off.
    pub fn run(&mut self) -> Box<Stop> {
        let is_watched = self.stores.is_some() || self.process.steps.is_some();
        let Err(stop) = if is_watched { self.run_watched() } else { self.run_freely() };
        stop
    }

    #[inline(never)]
    fn run_freely(&mut self) -> Result<Infallible> {
        let steps = &self.image.steps[..];
        loop {
            // Written out, each call has a place of its own in the real processor's branch history.
            for _ in 0..8 {
                let step = &steps[self.next];
                self.next += 1;
                (step.run)(self, step)?;
            }
        }
    }

    fn run_watched(&mut self) -> Result<Infallible> {
        loop {
            self.watched_step()?;
        }
    }

    fn watched_step(&mut self) -> Result<()> {
        if self.next != OUTSIDE
            && let Err(stop) = self.process.count_step()
        {
            // A report names the step before `next`.
            self.next += 1;
            return Err(stop);
        }
        self.show_to_watcher()?;
        let is_traced = self.stores.is_some() && self.watcher.is_none();
        if is_traced { self.step_and_tell() } else { self.step() }
    }

    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        let step = &self.image.steps[self.next];
        self.next += 1;
        (step.run)(self, step)
    }

    /// The index of the step that is running, or that has led to one which no file holds.
    #[inline(always)]
    pub fn here(&self) -> usize {
        if self.is_outside() { self.came_from } else { self.next - 1 }
    }

    /// Whether the running step is one of the library's.
    #[inline(always)]
    pub fn is_outside(&self) -> bool {
        self.next - 1 <= self.image.builtins.len()
    }

    pub fn note(&self) -> Note<'a> {
        self.image.notes[self.here()]
    }

    pub fn site(&self) -> Site {
        self.note().site
    }

    /// What a register holds. Unlike `get`, this is no use of it.
    #[inline(always)]
    pub fn word(&self, register: u8) -> Word {
        let register = usize::from(register % 64);
        Word { bits: self.bits[register], unset: self.unset[register] }
    }

    #[inline(always)]
    pub fn get(&mut self, register: u8, size: u8) -> Word {
        self.get_bits(register, mask(size))
    }

    #[inline(always)]
    fn get_bits(&mut self, register: u8, mask: u64) -> Word {
        let word = self.word(register).map(|bits| bits & mask);
        if word.unset != 0 {
            cold_path();
            self.blame = self.origins[usize::from(register % 64)];
        }
        word
    }

    /// Writing four bytes clears the upper four. Writing fewer leaves the rest as it is.
    #[inline(always)]
    pub fn set(&mut self, register: u8, size: u8, value: Word) {
        let kept = if size < 4 { !mask(size) } else { 0 };
        self.set_bits(register, !kept, value.cut(size));
    }

    #[inline(always)]
    fn set_bits(&mut self, register: u8, mask: u64, value: Word) {
        let word = value.over(mask, self.word(register));
        let register = usize::from(register % 64);
        self.bits[register] = word.bits;
        self.unset[register] = word.unset;
        self.writers[register] = self.next as u32;
        if value.unset & mask != 0 {
            cold_path();
            self.origins[register] = self.blame;
        }
    }

    /// Where an operand in memory is.
    #[inline(always)]
    pub fn address(&mut self, operand: Operand) -> Word {
        let index = self.get(operand.index, 8).map(|bits| bits << (operand.shift % 4));
        let base = self.get(operand.register, 8);
        let bits = base.bits.wrapping_add(index.bits).wrapping_add_signed(operand.value);
        Word::carried(bits, base, index)
    }

    #[inline(always)]
    pub fn read(&mut self, from: Operand) -> Result<Word> {
        Ok(match from.kind {
            Kind::Register | Kind::Vector => self.get(from.register, from.size),
            Kind::High => self.get_bits(from.register, 0xff00).map(|bits| bits >> 8),
            Kind::Memory => {
                let address = self.pointer(from)?;
                self.load(address, from.size, Way::of(from))?
            }
            _ => Word::from(from.value).cut(from.size),
        })
    }

    /// Reads an operand for a `user` that needs all its bits.
    #[inline(always)]
    pub fn read_set(&mut self, from: Operand, user: &str) -> Result<u64> {
        let word = self.read(from)?;
        self.require(word, user)
    }

    #[inline(always)]
    pub fn write(&mut self, to: Operand, value: Word) -> Result<()> {
        match to.kind {
            Kind::Vector => self.set_bits(to.register, mask(to.size), value),
            Kind::High => self.set_bits(to.register, 0xff00, value.map(|bits| bits << 8)),
            Kind::Memory => {
                let address = self.pointer(to)?;
                self.store(address, to.size, value, Way::of(to))?;
            }
            _ => self.set(to.register, to.size, value),
        }
        Ok(())
    }
}
