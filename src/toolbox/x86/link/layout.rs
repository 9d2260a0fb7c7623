//! A linker's second job: to give each section an address. Those with the same rights lie together.
//!
//!     headers, constants    code, stubs    words, constant pointers    data, loader's tables    zeros

use super::LOADER;
use super::image::WRITE;
use super::image::{Image, PAGE, PT_GNU_EH_FRAME, PT_GNU_RELRO, PT_INTERP, READ, RUN};
use crate::toolbox::x86::frames::PCREL_SDATA4;
use crate::toolbox::x86::object::{Access, Object, Section};
use crate::toolbox::x86::put::Put;
use std::ops::Range;

/// The loader's tables are written last, but lie before the zeros.
const ROOM_FOR_TABLES: u64 = 64 << 20;

#[derive(Default)]
pub struct Layout {
    /// For each object, the address of each of its sections that is loaded.
    pub sections: Vec<Vec<Option<u64>>>,
    /// The global offset table: for each name that is mentioned, a word for its address.
    pub words: u64,
    /// For each word, eight bytes for code that jumps to where it points.
    pub stubs: u64,
    pub zeros: Range<u64>,
    /// A thread's copies of its variables end where its own block starts. This is where these end.
    pub threads_end: u64,
}

/// Copies the sections into `image`, and leaves room for so many words.
pub fn lay_out(objects: &[Object], words: usize, image: &mut Image) -> Layout {
    let sections = objects.iter().map(|object| vec![None; object.sections.len()]).collect();
    let mut layout = Layout { sections, ..Layout::default() };

    let loader = image.here();
    image.bytes.put_text(LOADER);
    image.segment(PT_INTERP, READ, loader);
    let is_frames = |section: &Section| section.name == ".eh_frame";
    layout.copy(objects, image, |it| it.access == Access::ReadOnly && !is_frames(it));
    announce_frames(image);
    layout.copy(objects, image, is_frames);
    image.bytes.put_u32(0); // An empty record ends the unwind table.
    image.load(READ);

    layout.copy(objects, image, |section| section.access == Access::Code);
    layout.stubs = image.append(&vec![0; 8 * words]);
    image.load(READ | RUN);

    layout.words = image.append(&vec![0; 8 * words.max(1)]);
    layout.copy(objects, image, |section| section.access == Access::Relocated);
    image.load(READ | WRITE);
    image.segment(PT_GNU_RELRO, READ, layout.words);

    layout.copy_thread_locals(objects, image);
    layout.copy(objects, image, |section| section.access == Access::Writable);
    layout.count_zeros(objects, image.here().next_multiple_of(PAGE) + ROOM_FOR_TABLES);
    layout
}

/// Tells an unwinder that the table comes next, and that there is no index to it.
fn announce_frames(image: &mut Image) {
    const VERSION: u8 = 1;
    const OMITTED: u8 = 0xff;
    let start = image.append(&[VERSION, PCREL_SDATA4, OMITTED, OMITTED]);
    image.bytes.put_u32(4);
    image.segment(PT_GNU_EH_FRAME, READ, start);
}

impl Layout {
    fn copy(&mut self, objects: &[Object], image: &mut Image, belongs: impl Fn(&Section) -> bool) {
        for (section, address) in self.each(objects) {
            if belongs(section) {
                *address = Some(image.align(section.align));
                section.write(&mut image.bytes);
            }
        }
    }

    fn copy_thread_locals(&mut self, objects: &[Object], image: &mut Image) {
        let belongs = |section: &Section| section.access == Access::Threads;
        let sections = objects.iter().flat_map(|object| &object.sections);
        let Some(align) = sections.filter(|it| belongs(it)).map(|it| it.align).max() else {
            return;
        };
        let start = image.align(align);
        self.copy(objects, image, belongs);
        self.threads_end = image.align(align);
        image.thread_segment(start, align);
    }

    fn count_zeros(&mut self, objects: &[Object], start: u64) {
        let mut end = start;
        for (section, address) in self.each(objects) {
            if section.access == Access::Zeros {
                end = end.next_multiple_of(section.align);
                *address = Some(end);
                end += section.size;
            }
        }
        self.zeros = start..end;
    }

    fn each<'a>(
        &'a mut self,
        objects: &'a [Object],
    ) -> impl Iterator<Item = (&'a Section<'a>, &'a mut Option<u64>)> {
        let sections = objects.iter().flat_map(|object| &object.sections);
        sections.zip(self.sections.iter_mut().flatten())
    }
}
