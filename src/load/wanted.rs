//! A file that a model names, and the places where it may be.

use super::path;

/// A file to find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// Its name as the model spells it. Empty for the library that stands in for a missing one.
    pub written: Vec<u8>,
    /// The paths to try in order, in the terms of the model's own path.
    pub paths: Vec<Vec<u8>>,
}

impl Wanted {
    /// A library that the model at `model` names.
    pub fn library(written: &[u8], model: &[u8]) -> Self {
        Self::named(written, path::folder(model))
    }

    /// The library with the model's own name.
    pub fn stand_in_library(model: &[u8]) -> Self {
        let obj = path::strip_ending(model, ".gz").unwrap_or(model);
        let stem = path::strip_ending(obj, ".obj").unwrap_or(obj);
        let mut wanted = Self { written: Vec::new(), paths: Vec::new() };
        wanted.add([stem, b".mtl"].concat());
        wanted.add([obj, b".mtl"].concat());
        wanted
    }

    /// A texture that the library at `library` names.
    pub fn texture(written: &[u8], library: &[u8], model: &[u8]) -> Self {
        let folder = path::folder(library);
        let mut wanted = Self::named(written, folder);
        wanted.add(path::join(folder, &[b"textures/", path::file_name(&wanted.paths[0])].concat()));
        // Some programs write textures' paths from the model's folder.
        let mut from_model = Self::named(written, path::folder(model)).paths;
        from_model.truncate((from_model.len() - 1).max(1));
        from_model.into_iter().for_each(|path| wanted.add(path));
        wanted
    }

    fn named(written: &[u8], folder: &[u8]) -> Self {
        let name = match written {
            [b'"', name @ .., b'"'] | [b'\'', name @ .., b'\''] => name,
            _ => written,
        };
        let mut wanted = Self { written: written.to_vec(), paths: Vec::new() };
        if path::is_url(name) {
            let without_query = name.split(|&byte| byte == b'?').next().unwrap_or(name);
            wanted.add(path::join(folder, path::file_name(&path::from_url(without_query))));
            return wanted;
        }
        if !path::is_elsewhere(name) {
            wanted.add(path::join(folder, name));
            // Daz Studio starts a relative path with a slash.
            wanted.add(path::join(folder, &[b"./", name].concat()));
        }
        wanted.add(path::join(folder, path::file_name(name)));
        wanted
    }

    fn add(&mut self, path: Vec<u8>) {
        if !self.paths.contains(&path) {
            self.paths.push(path);
        }
    }
}

/// The libraries on one `mtllib` line. Spaces may be part of a name, so only `.mtl` ends one.
pub fn library_names(line: &[u8]) -> Vec<Vec<u8>> {
    let mut names = vec![Vec::new()];
    for (at, &byte) in line.iter().enumerate() {
        let Some(name) = names.last_mut() else { break };
        match byte {
            // Some programs escape spaces as a shell does.
            b'\\' if line.get(at + 1) == Some(&b' ') => {}
            b' ' | b'\t' if name.is_empty() => {}
            b' ' | b'\t' if path::has_extension(name, &[".mtl", ".mtl\"", ".mtl'"]) => {
                names.push(Vec::new())
            }
            _ => name.push(byte),
        }
    }
    names.retain(|name| !name.is_empty());
    names
}
