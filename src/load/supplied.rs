//! Files that can be listed: dropped, picked, or in a zip.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Claims, Wanted, path};

const IMAGES: &[&str] =
    &[".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".bmp", ".tga", ".dds", ".tif", ".tiff"];
const LIBRARIES: &[&str] = &[".mtl"];

/// Makes names that people take for the same equal, whatever their case or Unicode form.
pub type Fold = fn(&[u8]) -> Vec<u8>;

#[derive(Clone)]
struct Entry<F> {
    path: Vec<u8>,
    folded: Vec<u8>,
    /// Files that came later replace earlier ones of the same name.
    batch: u32,
    standing: Standing,
    file: F,
}

/// What an entry may be found as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// The file of its name, or a guess at a missing one.
    Free,
    /// Only the file of its name, since it may be meant for another model.
    Named,
    /// Another spelling of a file that has an entry of its own.
    Alias,
}

impl<F> Entry<F> {
    fn parts(&self) -> (&[u8], &F) {
        (&self.path, &self.file)
    }

    fn is_spare(&self, claims: &Claims) -> bool {
        self.standing == Standing::Free && !claims.names(&self.path)
    }
}

/// Files by their paths. `F` is whatever opens one.
#[derive(Clone)]
pub struct Supplied<F> {
    fold: Fold,
    entries: Vec<Entry<F>>,
    /// For each folded file name, the entries that have it.
    namesakes: FxHashMap<Vec<u8>, Vec<usize>>,
    /// The newest entry for each exact path, so that a thousand tiles may share a file name.
    exact: FxHashMap<Vec<u8>, usize>,
    batch: u32,
}

impl<F> Supplied<F> {
    /// No files yet.
    pub fn new(fold: Fold) -> Self {
        let (entries, namesakes, exact) = Default::default();
        Self { fold, entries, namesakes, exact, batch: 0 }
    }

    /// Marks the files that come from now on as newer.
    pub fn start_batch(&mut self) {
        self.batch += 1;
    }

    /// Adds a file, unless it is one of the shadows that macOS puts beside each.
    pub fn add(&mut self, path: &[u8], file: F) {
        self.insert(path, Standing::Free, file);
    }

    /// Lets a file be found by another spelling of its path as well.
    pub fn add_alias(&mut self, path: &[u8], file: F) {
        self.insert(path, Standing::Alias, file);
    }

    fn insert(&mut self, path: &[u8], standing: Standing, file: F) {
        let path = path::join(b"", path);
        if path::file_name(&path).starts_with(b"._") {
            return;
        }
        let (folded, index) = ((self.fold)(&path), self.entries.len());
        self.namesakes.entry(path::file_name(&folded).to_vec()).or_default().push(index);
        self.exact.insert(path.clone(), index);
        self.entries.push(Entry { path, folded, batch: self.batch, standing, file });
    }

    /// Every file with its path, in the order in which they came.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &F)> {
        self.entries.iter().filter(|entry| entry.standing != Standing::Alias).map(Entry::parts)
    }

    /// The OBJ files.
    pub fn models(&self) -> impl Iterator<Item = (&[u8], &F)> {
        self.iter().filter(|(path, _)| path::is_model(path))
    }

    /// The files that are not named as a model, a library or an image is.
    pub fn unknown(&self) -> impl Iterator<Item = (&[u8], &F)> {
        let is_companion =
            |path| path::has_extension(path, IMAGES) || path::has_extension(path, LIBRARIES);
        self.iter().filter(move |(path, _)| !path::is_model(path) && !is_companion(path))
    }

    /// The model at `wanted`, else the least deep, else a lone file of any name that does not mark a
    /// library or an image. It comes with its path, and whether it was picked from several unasked.
    pub fn choose_model(&self, wanted: &[u8]) -> Option<(&[u8], &F, bool)> {
        if let Some((path, file)) = self.models().find(|(path, _)| *path == wanted) {
            return Some((path, file, false));
        }
        let depth = |path: &[u8]| memchr::memchr_iter(b'/', path).count();
        if let Some((path, file)) = self.models().min_by_key(|&(path, _)| (depth(path), path)) {
            return Some((path, file, self.models().nth(1).is_some()));
        }
        let mut others = self.unknown();
        let (path, file) = others.next()?;
        others.next().is_none().then_some((path, file, false))
    }

    /// These files, with `newer` ones to replace any of the same name. Unless `may_guess`, those
    /// are never taken for a file of another name.
    pub fn with(&self, newer: &Self, may_guess: bool) -> Self
    where
        F: Clone,
    {
        let mut all = self.clone();
        all.start_batch();
        for Entry { path, standing, file, .. } in &newer.entries {
            let is_held = *standing == Standing::Free && !may_guess;
            all.insert(path, if is_held { Standing::Named } else { *standing }, file.clone());
        }
        all
    }

    /// The file that best fits `wanted`, with its path.
    pub fn find(&self, wanted: &Wanted, claims: &Claims) -> Option<(&[u8], &F)> {
        let is_open = |entry: &Entry<F>| !claims.bars(&entry.path, wanted);
        let entry = if wanted.written.is_empty() {
            let own = wanted.paths.iter().find_map(|path| self.namesake(path, path, is_open));
            let is_neighbours = |entry: &Entry<F>| {
                self.models().any(|(model, _)| path::stem(model) == path::stem(&entry.path))
            };
            own.or_else(|| self.only(LIBRARIES, claims).filter(|entry| !is_neighbours(entry)))
        } else {
            let expected = &wanted.paths[0];
            let exact = self.exact.get(expected).map(|&index| &self.entries[index]);
            // A path on the author's disk is only a name here, but its last folders may tell which.
            let is_plain = !path::is_elsewhere(&wanted.written);
            exact
                .filter(|entry| is_plain && entry.batch == self.batch)
                .or_else(|| self.namesake(expected, &path::join(b"", &wanted.written), is_open))
        };
        entry.map(Entry::parts)
    }

    /// An image that is named as `wanted` is but for its extension, and that nothing names.
    pub fn find_converted(&self, wanted: &Wanted, claims: &Claims) -> Option<(&[u8], &F)> {
        let written = path::join(b"", &wanted.written);
        let converted = |extension: &&str| {
            let [expected, written] = [&wanted.paths[0], &written]
                .map(|path| [path::stem(path), extension.as_bytes()].concat());
            self.namesake(&expected, &written, |entry| entry.is_spare(claims))
        };
        IMAGES.iter().find_map(converted).map(Entry::parts)
    }

    /// The image that nothing names, if there is just one, and no other model that it may be for.
    pub fn find_spare(&self, claims: &Claims) -> Option<(&[u8], &F)> {
        self.only(IMAGES, claims).filter(|_| self.models().nth(1).is_none()).map(Entry::parts)
    }

    /// Of the files named as `expected` is: the newest, then the one whose folders end as those of
    /// `written` do, then the nearest, then one in the same case.
    fn namesake(
        &self,
        expected: &[u8],
        written: &[u8],
        is_open: impl Fn(&Entry<F>) -> bool,
    ) -> Option<&Entry<F>> {
        let [folded, written] = [expected, written].map(self.fold);
        let namesakes = self.namesakes.get(path::file_name(&folded))?;
        let is_slash = |byte: &u8| *byte == b'/';
        let namesakes = namesakes.iter().rev().map(|&index| &self.entries[index]);
        namesakes.filter(|entry| is_open(entry)).max_by_key(|entry| {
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
            (entry.batch, ending, start, same_case, Reverse(parts.count()))
        })
    }

    /// The spare file with one of these extensions, if it is the only one among the newest such.
    fn only(&self, extensions: &[&str], claims: &Claims) -> Option<&Entry<F>> {
        let newest_first = self.entries.iter().rev();
        let mut spare = newest_first
            .filter(|entry| path::has_extension(&entry.path, extensions) && entry.is_spare(claims));
        let newest = spare.next()?;
        spare.next().is_none_or(|next| next.batch < newest.batch).then_some(newest)
    }
}
