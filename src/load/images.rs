//! A model's images, each fetched and decoded once however many materials name it.

use serde::{Deserialize, Serialize};

use super::{Miss, Wanted, budget, claims};
use crate::format::image::{Header, Traits};
use crate::mesh::Numbering;
use crate::scene::texturing::{Image, Usage};

/// How an image is to be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decoding {
    /// The size to scale it to.
    pub size: [u32; 2],
    /// What it is for.
    pub usage: Usage,
}

/// An image that has been found.
pub struct Opened {
    /// Where.
    pub path: Vec<u8>,
    /// What its header says.
    pub header: Header,
    /// Whether it has another name than the one that was asked for.
    pub is_guess: bool,
}

pub enum State {
    Named,
    Found(Header, Option<(Decoding, Traits)>),
    /// Another spelling of a file that is already known.
    SameAs(usize),
    Missed(Miss),
}

pub struct Record {
    pub wanted: Wanted,
    pub state: State,
    /// `None` where no material that matters names it.
    pub usage: Option<Usage>,
    pub is_busy: bool,
    /// Whether it has come to be the spare image that is asked for.
    pub wants_spare: bool,
    /// The path of the file that it got, if that is not known to be the one that it means.
    pub guess: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Images {
    pub records: Vec<Record>,
    spellings: Numbering,
    paths: Numbering,
    first_at_path: Vec<usize>,
}

impl Images {
    /// The record for a name in a library, which is made by `wanted` if it is new.
    pub fn add(&mut self, name: &[u8], library: &[u8], wanted: impl FnOnce() -> Wanted) -> usize {
        let (number, is_new) = self.spellings.number(&key(name, library));
        if is_new {
            let (wanted, state) = (wanted(), State::Named);
            self.records.push(Record {
                wanted,
                state,
                usage: None,
                is_busy: false,
                wants_spare: false,
                guess: None,
            });
        }
        self.original(number as usize)
    }

    pub fn find(&self, name: &[u8], library: &[u8]) -> Option<usize> {
        Some(self.original(self.spellings.find(&key(name, library))? as usize))
    }

    fn original(&self, id: usize) -> usize {
        if let State::SameAs(original) = self.records[id].state { original } else { id }
    }

    pub fn found(&mut self, id: usize, Opened { path, header, is_guess }: Opened) {
        let (number, is_new) = self.paths.number(&path);
        self.first_at_path.extend(is_new.then_some(id));
        let first = self.first_at_path[number as usize];
        self.records[id].state =
            if is_new { State::Found(header, None) } else { State::SameAs(first) };
        if is_guess || claims::disagree(&self.records[id].wanted, &self.records[first].wanted) {
            self.records[first].guess = Some(path);
        }
    }

    /// Has a missing image ask for the spare one, if no other is missing.
    pub fn try_spare(&mut self) -> Option<usize> {
        let is_absent = |record: &Record| {
            record.usage.is_some() && matches!(record.state, State::Missed(Miss::Absent))
        };
        let mut absent =
            self.records.iter_mut().enumerate().filter(|(_, record)| is_absent(record));
        let (id, record) =
            absent.next().filter(|(_, record)| !record.wants_spare && absent.next().is_none())?;
        (record.wants_spare, record.state) = (true, State::Named);
        Some(id)
    }

    /// The images that matter and are not yet decoded as they should be, all within the budget.
    pub fn to_decode(&self, gpu_side: u32) -> Vec<(usize, Decoding)> {
        let found = self.records.iter().enumerate().filter_map(|(id, record)| match record.state {
            State::Found(header, done) => Some((id, header.size, record.usage?, done)),
            _ => None,
        });
        let sizes: Vec<_> = found.clone().map(|(_, size, ..)| size).collect();
        let side = budget::longest_side(&sizes, gpu_side);
        let to_decode = found.filter_map(|(id, size, usage, done)| {
            let decoding = Decoding { size: budget::fit(size, side), usage };
            let serves = |(done, traits): (Decoding, Traits)| {
                done.size == decoding.size
                    && done.usage.storage(traits) == usage.storage(traits)
                    && done.usage.needs_mean >= usage.needs_mean
            };
            (!done.is_some_and(serves) && !self.records[id].is_busy).then_some((id, decoding))
        });
        to_decode.collect()
    }

    pub fn decoded(&self, id: usize) -> Option<Image> {
        let State::Found(_, Some((decoding, traits))) = self.records[id].state else {
            return None;
        };
        Some(Image { id: id as u32, traits, storage: decoding.usage.storage(traits) })
    }
}

fn key(name: &[u8], library: &[u8]) -> Vec<u8> {
    [super::path::folder(library), name].join(&b'\n')
}
