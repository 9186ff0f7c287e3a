//! Files that can be listed: dropped, picked, or in a zip.

use super::{Wanted, path};
use crate::mesh::Numbering;
use crate::prelude::*;

/// Makes names that people take for the same equal, whatever their case or Unicode form.
pub type Fold = fn(&[u8]) -> Vec<u8>;

#[derive(Clone)]
struct Entry<F> {
    path: Vec<u8>,
    folded: Vec<u8>,
    /// Files that came later replace earlier ones of the same name.
    batch: u32,
    file: F,
}

/// Files by their paths. `F` is whatever opens one.
#[derive(Clone)]
pub struct Supplied<F> {
    fold: Fold,
    entries: Vec<Entry<F>>,
    names: Numbering,
    /// For each folded file name, the entries that have it.
    namesakes: Vec<Vec<usize>>,
    /// The newest entry for each exact path, so that a thousand tiles may share a file name.
    paths: Numbering,
    exact: Vec<usize>,
    batch: u32,
}

impl<F> Supplied<F> {
    /// No files yet.
    pub fn new(fold: Fold) -> Self {
        let (entries, names, namesakes, paths, exact) = Default::default();
        Self { fold, entries, names, namesakes, paths, exact, batch: 0 }
    }

    /// Marks the files that come from now on as newer.
    pub fn start_batch(&mut self) {
        self.batch += 1;
    }

    /// Adds a file, unless it is one of the shadows that macOS puts beside each.
    pub fn add(&mut self, path: &[u8], file: F) {
        let path = path::join(b"", path);
        if path::file_name(&path).starts_with(b"._") {
            return;
        }
        let (folded, index) = ((self.fold)(&path), self.entries.len());
        let (name, _) = self.names.number(path::file_name(&folded));
        self.namesakes.resize(self.names.count() as usize, Vec::new());
        self.namesakes[name as usize].push(index);
        let (exact, _) = self.paths.number(&path);
        self.exact.resize(self.paths.count() as usize, index);
        self.exact[exact as usize] = index;
        self.entries.push(Entry { path, folded, batch: self.batch, file });
    }

    /// Every file with its path, in the order in which they came.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &F)> {
        self.entries.iter().map(|entry| (&entry.path[..], &entry.file))
    }

    /// The OBJ files.
    pub fn models(&self) -> impl Iterator<Item = (&[u8], &F)> {
        self.iter().filter(|(path, _)| path::is_model(path))
    }

    /// The model at `wanted`, else the least deep, else a lone file of any name that does not mark a
    /// library or an image. It comes with its path, and whether it was picked from several unasked.
    pub fn choose_model(&self, wanted: &[u8]) -> Option<(&[u8], &F, bool)> {
        const COMPANIONS: &str = ".mtl .png .jpg .jpeg .webp .avif .gif .bmp .tga .dds .tif .tiff";
        let depth = |path: &[u8]| path.iter().filter(|&&byte| byte == b'/').count();
        let (mut best, mut models, mut others) = (None::<&Entry<F>>, 0, 0);
        for entry @ Entry { path, .. } in &self.entries {
            if path::is_model(path) {
                if path == wanted {
                    return Some((path, &entry.file, false));
                }
                models += 1;
                if best.is_none_or(|best| {
                    models == 1 || (depth(path), path) < (depth(&best.path), &best.path)
                }) {
                    best = Some(entry);
                }
            } else if models == 0 && !path::has_extension(path, COMPANIONS) {
                (best, others) = (Some(entry), others + 1);
            }
        }
        best.filter(|_| models > 0 || others == 1)
            .map(|best| (&best.path[..], &best.file, models > 1))
    }

    /// These files, with `newer` ones to replace any of the same name.
    pub fn with(&self, newer: &Self) -> Self
    where
        F: Clone,
    {
        let mut all = Self::new(self.fold);
        for entry in &self.entries {
            all.batch = entry.batch;
            all.add(&entry.path, entry.file.clone());
        }
        all.start_batch();
        newer.iter().for_each(|(path, file)| all.add(path, file.clone()));
        all
    }

    /// The file that best fits `wanted`, with its path.
    pub fn find(&self, wanted: &Wanted) -> Option<(&[u8], &F)> {
        let entry = if wanted.written.is_empty() {
            wanted
                .paths
                .iter()
                .find_map(|path| self.namesake(path, path))
                .or_else(|| self.only_library())
        } else {
            let exact = self
                .paths
                .find(&wanted.paths[0])
                .map(|path| &self.entries[self.exact[path as usize]]);
            // A path on the author's disk is only a name here, but its last folders may tell which.
            let is_plain = !path::is_elsewhere(&wanted.written);
            let written = path::join(b"", &wanted.written);
            exact
                .filter(|entry| is_plain && entry.batch == self.batch)
                .or_else(|| self.namesake(&wanted.paths[0], &written))
        }?;
        Some((&entry.path, &entry.file))
    }

    /// Of the files named as `expected` is: the newest, then the one whose folders end as those of
    /// `written` do, then the nearest, then one in the same case.
    fn namesake(&self, expected: &[u8], written: &[u8]) -> Option<&Entry<F>> {
        let [folded, written] = [expected, written].map(self.fold);
        let namesakes = &self.namesakes[self.names.find(path::file_name(&folded))? as usize];
        let is_slash = |byte: &u8| *byte == b'/';
        namesakes.iter().rev().map(|&index| &self.entries[index]).max_by_key(|entry| {
            let parts = entry.folded.split(is_slash);
            let ending = parts
                .clone()
                .rev()
                .zip(written.rsplit(is_slash))
                .take_while(|(a, b)| a == b)
                .count();
            let start =
                parts.clone().zip(folded.split(is_slash)).take_while(|(a, b)| a == b).count();
            let same_case = path::file_name(&entry.path) == path::file_name(expected);
            [
                entry.batch as usize,
                ending,
                start,
                usize::from(same_case),
                usize::MAX - parts.count(),
            ]
        })
    }

    fn only_library(&self) -> Option<&Entry<F>> {
        let libraries =
            self.entries.iter().filter(|entry| path::has_extension(&entry.path, ".mtl"));
        let newest = libraries.clone().next_back()?;
        (libraries.filter(|entry| entry.batch == newest.batch).count() == 1).then_some(newest)
    }
}
