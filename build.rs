//! Strips the shaders of comments and spaces, which every visitor would otherwise download.

use std::{env, fs, io, path::Path};

const SHADERS: &str = "src/web/render/shaders";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={SHADERS}");
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    for entry in fs::read_dir(SHADERS)? {
        let entry = entry?;
        let source = fs::read_to_string(entry.path())?;
        let lines = source.lines().filter_map(|line| line.split("//").next());
        let code = lines.fold(String::new(), |code, line| append(code, line.trim()));
        fs::write(Path::new(&out).join(entry.file_name()), code)?;
    }
    Ok(())
}

/// Adds a line with only the spaces that part words. A directive keeps its own, and its line.
fn append(mut code: String, line: &str) -> String {
    if line.starts_with('#') {
        let start = if code.ends_with('\n') { "" } else { "\n" };
        return code + start + line + "\n";
    }
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_sign = |letter: char| letter == '+' || letter == '-';
    for word in line.split_whitespace() {
        let would_join = |kind: fn(char) -> bool| code.ends_with(kind) && word.starts_with(kind);
        if would_join(is_word) || would_join(is_sign) {
            code.push(' ');
        }
        code += word;
    }
    code
}
