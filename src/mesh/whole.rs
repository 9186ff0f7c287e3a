//! A whole model in memory, for callers that do not stream.

use super::{Builder, MaterialUse, Piece, Summary, Update};
use crate::format::error::Result;
use crate::format::obj::Parser;
use crate::format::sniff;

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
    /// Reads a whole file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        sniff::expect_obj(bytes)?;
        Self::from_chunks(bytes.chunks(Parser::BEST_CHUNK_BYTES))
    }

    /// Reads a file that comes in chunks, which may be cut anywhere.
    pub fn from_chunks(chunks: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Self> {
        let mut mesh = Self::default();
        let mut builder = Builder::new(|update| mesh.apply(update));
        let mut parser = Parser::default();
        for chunk in chunks {
            let chunk = chunk.as_ref();
            parser.feed(chunk.len(), |spare| spare.copy_from_slice(chunk), &mut builder)?;
        }
        let warnings = parser.finish(&mut builder)?;
        mesh.summary = builder.finish(warnings)?;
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

    /// Takes in what a [`Builder`] hands out.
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
