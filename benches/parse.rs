//! Times the native reader beside `tobj`, from bytes in memory to welded triangles.
//!
//! Usage: `cargo bench --bench parse -- FILE.obj...`

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use std::time::Instant;

    /// The fastest of five runs in milliseconds, and the triangles that the last one found.
    fn time(mut read: impl FnMut() -> usize) -> (f64, usize) {
        let mut run = || {
            let start = Instant::now();
            let triangles = read();
            (start.elapsed().as_secs_f64() * 1000.0, triangles)
        };
        (0..5).map(|_| run()).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    let threads = std::thread::available_parallelism().unwrap();
    println!("| Native, ms | One thread | {threads} threads | tobj | Times faster |");
    println!("|---|--:|--:|--:|--:|");
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let bytes = std::fs::read(&path).unwrap();
        let (ours, our_triangles) =
            time(|| objview::mesh::Mesh::read(&bytes).unwrap().summary.triangles as usize);
        let (alone, _) = time(|| {
            let chunks = objview::format::obj::chunks(&bytes);
            objview::mesh::Mesh::from_statements(chunks, 1).unwrap().summary.triangles as usize
        });
        let (theirs, their_triangles) = time(|| {
            let no_library = |_: &_| Ok(Default::default());
            let (models, _) =
                tobj::load_obj_buf(&mut &bytes[..], &tobj::GPU_LOAD_OPTIONS, no_library).unwrap();
            models.iter().map(|model| model.mesh.indices.len() / 3).sum()
        });
        assert_eq!(our_triangles, their_triangles, "{path}");
        let name = std::path::Path::new(&path).file_stem().unwrap().display();
        println!("| {name} | {alone:.0} | {ours:.0} | {theirs:.0} | {:.1} |", theirs / ours);
    }
}
