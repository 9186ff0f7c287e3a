//! A whole model in memory, for callers that do not stream.

use super::read::read_on_threads;
use super::{MaterialUse, Piece, Summary, Update};
use crate::format::error::Result;
use crate::format::{obj, sniff};

/// An OBJ file's geometry.
///
/// ```
/// use objview::mesh::Mesh;
///
/// let mesh = Mesh::read(b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")?;
/// assert_eq!(mesh.summary.triangles, 2);
/// assert_eq!(mesh.pieces[0].indices.to_vec(), [0, 1, 2, 2, 3, 0]);
/// # Ok::<(), objview::format::error::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The finished pieces.
    pub pieces: Vec<Piece>,
    /// The text of each different `mtllib` line.
    pub libraries: Vec<Vec<u8>>,
    /// The materials in use. A span's material 1 is the first.
    pub materials: Vec<MaterialUse>,
    /// Counts, bounds, parts and warnings.
    pub summary: Summary,
}

impl Mesh {
    /// Reads a whole file, on as many threads as it and the machine have use for.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        sniff::expect_obj(bytes)?;
        Self::from_statements(obj::chunks(bytes), cores().min(bytes.len() / obj::BLOCK_BYTES))
    }

    /// Reads a file that comes in chunks, which may be cut anywhere, on the machine's cores.
    pub fn from_chunks(
        chunks: impl IntoIterator<Item: AsRef<[u8]> + Send, IntoIter: Send>,
    ) -> Result<Self> {
        Self::build(obj::gather_chunks(chunks), cores())
    }

    /// Reads a file whose chunks each end where a statement does, on this many threads. No piece
    /// reaches across a cut, so chunks of a few megabytes are best.
    pub fn from_statements(
        chunks: impl IntoIterator<Item: AsRef<[u8]>, IntoIter: Send>,
        threads: usize,
    ) -> Result<Self> {
        Self::build(chunks.into_iter().map(Ok), threads)
    }

    fn build(
        chunks: impl Iterator<Item = Result<impl AsRef<[u8]>>> + Send,
        threads: usize,
    ) -> Result<Self> {
        let mut mesh = Self::default();
        mesh.summary = read_on_threads(chunks, threads, |update| mesh.apply(update))?;
        Ok(mesh)
    }

    /// Where some positions are far from the origin, moves that to where they lose least without
    /// their remainders: the middle, if that keeps all to a thousandth, and else that of the bulk.
    pub fn recentre(&mut self) {
        if self.pieces.iter().all(|piece| piece.remainders.is_empty()) {
            return;
        }
        let Summary { bounds, bulk, .. } = self.summary;
        let origin =
            if bounds.size().max_element() < 65_536.0 { bounds } else { bulk }.centre().round();
        for piece in &mut self.pieces {
            let moved = |position| position + (piece.origin - origin);
            let positions: Vec<_> = piece.exact_positions().map(moved).collect();
            piece.set_positions(positions.iter().copied());
            piece.origin = origin;
        }
    }

    /// Takes in what a builder hands out.
    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Libraries(names, _) => self.libraries.push(names),
            Update::Material(material) => self.materials.push(material),
            Update::Piece(piece) => self.pieces.push(*piece),
            Update::Normals(piece, normals) => self.pieces[piece].normals = normals,
            Update::Colours(piece, colours) => self.pieces[piece].colours = colours,
            Update::Uvs(piece, uvs, spans) => {
                (self.pieces[piece].uvs, self.pieces[piece].spans) = (uvs, spans)
            }
        }
    }
}

fn cores() -> usize {
    /// More would only wait for the builder.
    const MOST_THREADS: usize = 16;
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}
