//! Holds the source to what `docs/architecture.md` says of it.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

/// `src/web/io/` as `web`, `io`.
fn module(path: &str) -> Vec<String> {
    let path = path.trim_start_matches("src/").trim_end_matches(".rs").trim_end_matches("/mod");
    path.split_terminator('/').map(String::from).collect()
}

/// The modules in the first column of the doc's table, from the top.
fn layers() -> Vec<Vec<String>> {
    let doc = fs::read_to_string("docs/architecture.md").unwrap();
    let cells = doc.lines().filter_map(|line| line.strip_prefix("| `src/")?.split('`').next());
    cells.map(module).collect()
}

/// Every path in `code` that starts with `crate` or `super`, from the crate's root.
fn imports(code: &str, own: &[String]) -> Vec<Vec<String>> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let resolve = |word: &str| {
        let mut path = own.to_vec();
        for part in word.split("::") {
            match part {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                _ => path.push(part.into()),
            }
        }
        path
    };
    words
        .filter(|word| word.starts_with("crate::") || word.starts_with("super::"))
        .map(resolve)
        .collect()
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let layers = layers();
    let rank = |path: &[String]| layers.iter().position(|layer| path.starts_with(layer));
    for file in sources(Path::new("src")) {
        let own = module(file.to_str().unwrap());
        if own == ["lib"] || own == ["web"] {
            continue;
        }
        let own_rank = rank(&own).unwrap_or_else(|| panic!("the doc leaves out {file:?}"));
        // A path such as `crate::web::{a, b}` names no folder, and fails too.
        for import in imports(&fs::read_to_string(&file).unwrap(), &own) {
            let is_above = rank(&import).is_some_and(|rank| rank <= own_rank);
            assert!(is_above, "{file:?} imports {}", import.join("::"));
        }
    }
}

#[test]
fn a_feature_only_adds_modules() {
    for file in sources(Path::new("src")) {
        let code = fs::read_to_string(&file).unwrap();
        for banned in ["cfg!", "cfg_attr", "not(feature", "dead_code"] {
            assert!(!code.contains(banned), "{file:?} has {banned}");
        }
        for after in code.split("#[cfg(").skip(1) {
            let item = after.split_once("]\n").unwrap().1;
            // Where a module is private, its names are exported beside it.
            let is_module =
                ["mod ", "pub mod ", "pub use "].iter().any(|start| item.starts_with(start));
            assert!(is_module, "{file:?} has a cfg on {}", item.lines().next().unwrap());
        }
    }
}
