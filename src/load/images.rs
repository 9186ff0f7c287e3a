//! A model's images, each fetched and decoded once however many materials name it.

use super::{Miss, Wanted, budget};
use crate::format::image::{Header, Traits};
use crate::mesh::Numbering;
use crate::prelude::*;
use crate::scene::texturing::{Image, Usage};

/// How an image is to be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoding {
    /// The size to scale it to.
    pub size: [u32; 2],
    /// What it is for.
    pub usage: Usage,
}

pub enum State {
    Named,
    Found(Header, Option<(Decoding, Traits)>),
    /// Another spelling of a file that is already known.
    SameAs(usize),
    Missed(Miss),
}

pub struct Slot {
    pub wanted: Wanted,
    pub state: State,
    /// `None` where no material that matters names it.
    pub usage: Option<Usage>,
    pub is_busy: bool,
}

#[derive(Default)]
pub struct Images {
    pub slots: Vec<Slot>,
    spellings: Numbering,
    paths: Numbering,
    first_at_path: Vec<usize>,
}

impl Images {
    /// The slot for a name in a library, which is made by `wanted` if it is new.
    pub fn add(&mut self, name: &[u8], library: &[u8], wanted: impl FnOnce() -> Wanted) -> usize {
        let (number, is_new) = self.spellings.number(&key(name, library));
        if is_new {
            self.slots.push(Slot {
                wanted: wanted(),
                state: State::Named,
                usage: None,
                is_busy: false,
            });
        }
        self.original(number as usize)
    }

    pub fn find(&self, name: &[u8], library: &[u8]) -> Option<usize> {
        Some(self.original(self.spellings.find(&key(name, library))? as usize))
    }

    fn original(&self, id: usize) -> usize {
        if let State::SameAs(original) = self.slots[id].state { original } else { id }
    }

    pub fn found(&mut self, id: usize, path: &[u8], header: Header) {
        let (number, is_new) = self.paths.number(path);
        self.first_at_path.extend(is_new.then_some(id));
        self.slots[id].state = if is_new {
            State::Found(header, None)
        } else {
            State::SameAs(self.first_at_path[number as usize])
        };
    }

    /// The images that matter and are not yet decoded as they should be, all within the budget.
    pub fn to_decode(&self, gpu_side: u32) -> Vec<(usize, Option<Decoding>)> {
        let mut sizes = Vec::new();
        for slot in &self.slots {
            if let (State::Found(header, _), Some(_)) = (&slot.state, slot.usage) {
                sizes.push(header.size);
            }
        }
        let (side, mut to_decode) = (budget::longest_side(&sizes, gpu_side), Vec::new());
        for (id, slot) in self.slots.iter().enumerate() {
            let (State::Found(header, done), Some(usage)) = (&slot.state, slot.usage) else {
                continue;
            };
            let decoding = Decoding { size: budget::fit(header.size, side), usage };
            let serves = |(done, traits): (Decoding, Traits)| {
                done.size == decoding.size
                    && done.usage.storage(traits) == usage.storage(traits)
                    && done.usage.as_relief >= usage.as_relief
            };
            if !done.is_some_and(serves) {
                to_decode.push((id, Some(decoding)));
            }
        }
        to_decode
    }

    pub fn decoded(&self, id: usize) -> Option<Image> {
        let State::Found(_, Some((decoding, traits))) = self.slots[id].state else {
            return None;
        };
        Some(Image { id: id as u32, traits, storage: decoding.usage.storage(traits) })
    }
}

fn key(name: &[u8], library: &[u8]) -> Vec<u8> {
    [super::path::folder(library), name].join(&b'\n')
}
