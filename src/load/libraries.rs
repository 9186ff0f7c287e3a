//! A model's libraries, and which of them defines each material.

use super::{Miss, Wanted};
use crate::format::mtl::{self, Library, Material};
use crate::mesh::Numbering;

pub struct Record {
    pub wanted: Wanted,
    pub line: u32,
    /// Its path and contents, once it has come or failed.
    pub outcome: Option<Result<(Vec<u8>, Library), Miss>>,
}

impl Record {
    pub fn is_stand_in(&self) -> bool {
        self.wanted.written.is_empty()
    }
}

/// A material and where it is from.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub material: &'a Material,
    pub library: usize,
    pub path: &'a [u8],
}

#[derive(Default)]
pub struct Libraries {
    pub records: Vec<Record>,
    pub pending: usize,
    paths: Numbering,
    names: Numbering,
    /// For each name, its library and its place there.
    places: Vec<(usize, usize)>,
}

impl Libraries {
    /// Adds a library if it is new.
    pub fn add(&mut self, wanted: Wanted, line: u32) {
        let key = if wanted.written.is_empty() { &[][..] } else { &wanted.paths[0] };
        if self.paths.number(key).1 {
            self.pending += 1;
            self.records.push(Record { wanted, line, outcome: None });
        }
    }

    /// Adds the materials that the model at `path` itself defines.
    pub fn add_embedded(&mut self, path: &[u8], library: Library) {
        self.pending += 1;
        self.records.push(Record { wanted: Wanted::library(path, b""), line: 0, outcome: None });
        self.settle(self.records.len() - 1, Ok((path.to_vec(), library)));
    }

    /// The first library named wins, whichever came first. Within one, the last definition does.
    pub fn settle(&mut self, library: usize, outcome: Result<(Vec<u8>, Library), Miss>) {
        let rank = |library: usize| (self.records[library].is_stand_in(), library);
        let materials = outcome.as_ref().map_or(&[][..], |(_, library)| &library.materials);
        for (index, material) in materials.iter().enumerate() {
            let (name, is_new) = self.names.number(&material.name);
            if is_new {
                self.places.push((library, index));
            } else if rank(library) <= rank(self.places[name as usize].0) {
                self.places[name as usize] = (library, index);
            }
        }
        self.records[library].outcome = Some(outcome);
        self.pending -= 1;
    }

    pub fn find(&self, name: &[u8]) -> Option<Definition<'_>> {
        let number = self.names.find(name).or_else(|| self.names.find(mtl::bare_name(name)))?;
        self.definition(number as usize)
    }

    /// How many different materials are defined.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn definition(&self, number: usize) -> Option<Definition<'_>> {
        let &(library, index) = self.places.get(number)?;
        let (path, contents) = self.records[library].outcome.as_ref()?.as_ref().ok()?;
        Some(Definition { material: &contents.materials[index], library, path })
    }
}
