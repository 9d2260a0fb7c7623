//! The lines that start with a dot, and speak to the assembler itself.

use super::Reader;
use super::sections::Contents;
use super::words::unescape;
use crate::arith::Width;
use crate::literal;
use crate::real::Real;
use crate::source::{Pos, Result, ensure, fail};
use crate::toolbox::machines::cpu::listing::{Fix, Meaning, Symbol};
use crate::toolbox::machines::cpu::word::width;

/// These are for debuggers and linkers, or say what holds anyway. So is each `.cfi_` directive.
const IDLE: &str = ".file .ident .loc .size .extern .hidden .protected .internal .addrsig \
    .addrsig_sym .cfi_sections .code64 .build_version .macosx_version_min \
    .subsections_via_symbols .data_region .end_data_region";

/// Those that may change the section, and so count even where all else is ignored.
const SWITCHES: [&str; 5] = [".text", ".data", ".bss", ".section", ".cstring"];
const MOST_ALIGN_BITS: u64 = 28;

impl Reader<'_> {
    pub fn directive(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let name = String::from_utf8_lossy(self.words.take()).to_lowercase();
        let is_idle = name.starts_with(".cfi_") || IDLE.split(' ').any(|idle| idle == name);
        if is_idle || self.sections.contents == Contents::Ignored && !SWITCHES.contains(&&*name) {
            self.words.skip_statement();
            return Ok(());
        }
        match &*name {
            ".intel_syntax" | ".att_syntax" => {
                self.is_att = name == ".att_syntax";
                if self.is_att { Ok(()) } else { self.words.expect("noprefix") }
            }
            ".text" | ".data" | ".bss" => self.enter_section(&name, pos),
            ".cstring" | ".const" | ".literal4" | ".literal8" | ".literal16" => {
                self.enter_section(".rodata", pos)
            }
            ".section" => {
                let name = self.words.text_until(|_| false);
                self.enter_section(name.trim_start_matches('"'), pos)
            }
            ".global" | ".globl" | ".private_extern" => self.mark(|it| it.is_global = true),
            ".weak" | ".weak_definition" => {
                self.mark(|it| (it.is_global, it.is_weak) = (true, true))
            }
            ".local" => self.mark(|it| it.is_start = true),
            ".type" => {
                let id = self.symbol()?;
                self.listing.symbols[id].is_start = true;
                self.words.skip_statement();
                Ok(())
            }
            ".set" | ".equ" | ".weakref" => self.equate(","),
            ".comm" | ".lcomm" | ".zerofill" => self.common(&name, pos),
            ".align" | ".balign" | ".p2align" => self.align(&name),
            ".byte" => self.each(|reader| reader.integer(1)),
            ".short" | ".word" | ".value" | ".2byte" => self.each(|reader| reader.integer(2)),
            ".long" | ".int" | ".4byte" => self.each(|reader| reader.integer(4)),
            ".quad" | ".8byte" => self.each(|reader| reader.integer(8)),
            ".float" | ".single" => self.each(|reader| reader.real(Width::F32)),
            ".double" => self.each(|reader| reader.real(Width::F64)),
            ".ascii" => self.each(|reader| reader.string(b"")),
            ".string" | ".asciz" => self.each(|reader| reader.string(b"\0")),
            ".zero" | ".skip" | ".space" => {
                let count = self.count()?;
                let byte = if self.words.eat(",") { self.count()? as u8 } else { 0 };
                self.put(&[byte], count, pos).map(|_| ())
            }
            _ => fail(pos, format!("the directive '{name}' is not supported")),
        }
    }

    /// `name = sum`, or `name, sum`.
    pub fn equate(&mut self, between: &str) -> Result<()> {
        let id = self.symbol()?;
        self.words.expect(between)?;
        self.listing.symbols[id].meaning = Meaning::Equal(self.sum()?);
        Ok(())
    }

    /// Reads a list with commas.
    fn each(&mut self, item: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        item(self)?;
        while self.words.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    fn mark(&mut self, change: fn(&mut Symbol)) -> Result<()> {
        self.each(|reader| reader.symbol().map(|id| change(&mut reader.listing.symbols[id])))
    }

    fn count(&mut self) -> Result<u64> {
        let pos = self.words.pos();
        let count = self.sum()?.number().and_then(|number| number.try_into().ok());
        count.map_or_else(|| fail(pos, "this must be a number, and not negative"), Ok)
    }

    /// Several files may have the same `.comm`, unless it is `.local`.
    fn common(&mut self, directive: &str, pos: Pos) -> Result<()> {
        if directive == ".zerofill" {
            for _ in ["segment", "section"] {
                self.words.take();
                self.words.expect(",")?;
            }
        }
        let id = self.symbol()?;
        self.words.expect(",")?;
        let size = self.count()?;
        let symbol = &mut self.listing.symbols[id];
        if directive == ".comm" && !symbol.is_start {
            (symbol.is_global, symbol.is_weak) = (true, true);
        }
        let align = if self.words.eat(",") { self.alignment(false)? } else { 1 };
        self.put_apart(id, size, align, pos)
    }

    fn align(&mut self, directive: &str) -> Result<()> {
        let align = self.alignment(directive == ".p2align")?;
        self.sections.align = self.sections.align.max(align);
        self.words.skip_statement();
        Ok(())
    }

    /// A Mac gives every alignment as an exponent, so what is no power of two is taken for one.
    fn alignment(&mut self, is_exponent: bool) -> Result<u64> {
        let pos = self.words.pos();
        let number = self.count()?;
        let bits =
            if is_exponent || !number.is_power_of_two() { number } else { number.ilog2().into() };
        ensure(bits <= MOST_ALIGN_BITS, pos, "this alignment is too great, or no power of two")?;
        Ok(1 << bits)
    }

    fn integer(&mut self, size: u8) -> Result<()> {
        let pos = self.words.pos();
        let sum = self.sum()?;
        let piece = self.put(&sum.constant.to_le_bytes()[..size.into()], 1, pos)?;
        if sum.number().is_none() {
            piece.fixes.push(Fix { at: piece.size - u64::from(size), width: width(size), sum });
        }
        Ok(())
    }

    fn real(&mut self, width: Width) -> Result<()> {
        let pos = self.words.pos();
        let negative = self.words.eat("-");
        let text = self.words.text_until(|word| word == b",");
        let infinity =
            || text.parse().ok().map(|it: f64| Real::unpack(it.to_bits().into(), Width::F64));
        let Some(real) = literal::real(&text).map(|(real, _)| real).or_else(infinity) else {
            return fail(pos, "expected a floating-point number");
        };
        let bits = Real { negative, ..real }.pack(width).to_le_bytes();
        self.put(&bits[..width.bytes() as usize], 1, pos).map(|_| ())
    }

    fn string(&mut self, ending: &[u8]) -> Result<()> {
        let [b'"', text @ .., b'"'] = self.words.peek() else {
            return self.words.expected("a string in quotes");
        };
        self.put(&[&unescape(text), ending].concat(), 1, self.words.pos())?;
        self.words.take();
        Ok(())
    }
}
