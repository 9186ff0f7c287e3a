//! The names that models have for files, so that a file which one name means is not taken for another.

use rustc_hash::FxHashSet;

use super::{Wanted, path};

/// Paths are compared by at most this many of their last parts.
const MOST_PARTS: usize = 8;

/// Every ending of every path that is named.
#[derive(Clone, Default)]
pub struct Claims(FxHashSet<Vec<u8>>);

/// A path's file name, then that with its folder, and so on, in lower case.
fn endings(path: &[u8]) -> Vec<Vec<u8>> {
    let path = path::join(b"", path).to_ascii_lowercase();
    let parts = path.rsplit(|&byte| byte == b'/').take_while(|part| !matches!(*part, b"" | b".."));
    let mut start = path.len() + 1;
    let ending = |part: &[u8]| {
        start -= part.len() + 1;
        path[start..].to_vec()
    };
    parts.take(MOST_PARTS).map(ending).collect()
}

/// Whether two paths put a file in different folders. One that only has more folders does not.
fn contradict(a: &[u8], b: &[u8]) -> bool {
    endings(a).iter().zip(&endings(b)).any(|(a, b)| a != b)
}

impl Claims {
    /// Hears that a model names a file.
    pub fn add(&mut self, wanted: &Wanted) {
        self.0
            .extend([&wanted.written, &wanted.paths[0]].into_iter().flat_map(|path| endings(path)));
    }

    /// Adds another model's.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Whether anything is named as the file at `path` is.
    pub(super) fn names(&self, path: &[u8]) -> bool {
        self.0.contains(&path::file_name(path).to_ascii_lowercase())
    }

    /// Whether some name fits the file at `path` better than `wanted`, which means another folder.
    pub(super) fn bars(&self, path: &[u8], wanted: &Wanted) -> bool {
        let Some(best) = endings(path).into_iter().rfind(|ending| self.0.contains(ending)) else {
            return false;
        };
        let (written, expected) = (&wanted.written, &wanted.paths[0]);
        let is_bare = path::folder(written).is_empty();
        let places = &wanted.paths[..if is_bare { wanted.paths.len() } else { 1 }];
        let fits_as_well = places.iter().chain([written]).any(|own| endings(own).contains(&best));
        // A name with no folder may mean any folder under its library's.
        let is_under = is_bare && path.starts_with(path::folder(expected));
        // Of a path on the author's disk, only the last folder may have come along.
        let elsewhere = endings(written).into_iter().nth(1).filter(|_| path::is_elsewhere(written));
        let is_other = match elsewhere {
            Some(last) => !endings(path).contains(&last),
            None => contradict(path, expected),
        };
        !fits_as_well && !is_under && is_other
    }
}

/// Whether two names that led to one file put it in different folders, and so may mean two.
pub(super) fn disagree(a: &Wanted, b: &Wanted) -> bool {
    ![a, b].iter().any(|wanted| path::is_elsewhere(&wanted.written))
        && contradict(&a.written, &b.written)
}
