//! The names that models have for files, so that a file which one name means is not taken for another.

use rustc_hash::FxHashSet;

use super::{Wanted, path};

/// File names, alone and with their last folder, in lower case.
#[derive(Clone, Default)]
pub struct Claims(FxHashSet<Vec<u8>>);

/// The last folder and the file name, if there is a folder.
fn tail(path: &[u8]) -> Option<Vec<u8>> {
    let path = path::join(b"", path).to_ascii_lowercase();
    let folder = path::file_name(path::folder(&path).strip_suffix(b"/")?);
    (!matches!(folder, b"" | b"..")).then(|| [folder, path::file_name(&path)].join(&b'/'))
}

fn tails(wanted: &Wanted) -> impl Iterator<Item = Vec<u8>> {
    [&wanted.written, &wanted.paths[0]].into_iter().filter_map(|path| tail(path))
}

impl Claims {
    /// Hears that a model names a file.
    pub fn add(&mut self, wanted: &Wanted) {
        self.0.insert(path::file_name(&wanted.paths[0]).to_ascii_lowercase());
        self.0.extend(tails(wanted));
    }

    /// Adds another model's.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Whether anything is named as the file at `path` is.
    pub(super) fn names(&self, path: &[u8]) -> bool {
        self.0.contains(&path::file_name(path).to_ascii_lowercase())
    }

    /// Whether the file at `path` is named with its folder, while `wanted` names another folder.
    pub(super) fn bars(&self, path: &[u8], wanted: &Wanted) -> bool {
        let Some(claimed) = tail(path).filter(|tail| self.0.contains(tail)) else { return false };
        tails(wanted).next().is_some() && tails(wanted).all(|own| own != claimed)
    }
}

/// Whether two names that led to one file put it in different folders, and so may mean two.
pub(super) fn disagree(a: &Wanted, b: &Wanted) -> bool {
    let folders =
        [a, b].map(|wanted| tail(&wanted.written).filter(|_| !path::is_elsewhere(&wanted.written)));
    matches!(folders, [Some(a), Some(b)] if a != b)
}
