//! Strips the shaders of comments and indents, which every visitor would otherwise download.

use std::{env, fs, io, path::Path};

const SHADERS: &str = "src/render/shaders";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={SHADERS}");
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    for entry in fs::read_dir(SHADERS)? {
        let entry = entry?;
        let source = fs::read_to_string(entry.path())?;
        let lines = source.lines().filter_map(|line| line.split("//").next()).map(str::trim);
        let code: String =
            lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
        fs::write(Path::new(&out).join(entry.file_name()), code)?;
    }
    Ok(())
}
