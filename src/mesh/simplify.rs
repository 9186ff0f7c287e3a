//! Coarse copies of pieces, by vertex clustering after Rossignac and Borrel, "Multi-resolution 3D
//! approximations for rendering complex scenes".
//!
//! All the vertices in a cell of a grid move to one place, which every piece shares, so no cracks
//! open. They stay separate vertices where their span, normal or UV differs, so colours, hard edges
//! and texture seams stay where they are.

use glam::{DVec3, Vec2, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{Indices, PackedNormal, Piece, Primitive, Span};

/// Normals that are further apart than this cosine do not merge.
const MERGE_COSINE: f32 = 0.25;
/// UVs that are further apart than this many cells are on different sides of a seam.
const SEAM_CELLS: f32 = 2.0;
const MOST_CLUSTERS_SEARCHED: usize = 16;
const NONE: u32 = u32::MAX;

struct Cell {
    /// The mean of the vertices that the first piece to reach it had there.
    position: DVec3,
    count: f64,
    /// Its newest cluster, numbered through all pieces.
    cluster: u32,
}

/// The sums over vertices that become one.
struct Cluster {
    cell: u32,
    older: u32,
    count: f32,
    normal: Vec3A,
    uv: Vec2,
    colour: Vec4,
}

/// Simplifies the pieces of one model on one grid.
pub struct Simplifier {
    cell_size: f32,
    /// The cells by their places in the grid.
    numbers: FxHashMap<[i32; 3], u32>,
    cells: Vec<Cell>,
    clusters_before: u32,
}

impl Simplifier {
    /// With cells of this size, in the model's units.
    pub fn new(cell_size: f32) -> Self {
        Self { cell_size, numbers: FxHashMap::default(), cells: Vec::new(), clusters_before: 0 }
    }

    /// A coarse copy of `piece`, with no position ids or edge flags.
    pub fn simplify(&mut self, piece: &Piece) -> Piece {
        let cells_before = self.cells.len() as u32;
        let cells = self.place(piece);
        let source = piece.indices.to_vec();
        let (mut clusters, mut indices, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        let mut merged = vec![0; piece.positions.len()];
        for span in &piece.spans {
            let corners = &source[span.indices[0] as usize..span.indices[1] as usize];
            let (first_cluster, first_index) = (clusters.len(), indices.len());
            let seam = SEAM_CELLS * self.cell_size * uv_density(piece, corners);
            for vertex in span.vertices[0] as usize..span.vertices[1] as usize {
                // One point for each cell is enough, whichever piece gives it.
                if piece.primitive != Primitive::Points || cells[vertex] >= cells_before {
                    let alone = single(piece, vertex, cells[vertex]);
                    merged[vertex] = self.merge(alone, &mut clusters, first_cluster, seam);
                }
            }
            if piece.primitive == Primitive::Points {
                indices.extend(first_cluster as u32..clusters.len() as u32);
            } else {
                for corners in corners.chunks_exact(piece.primitive as usize) {
                    let cell = |corner: usize| cells[corners[corner] as usize];
                    if cell(0) != cell(1)
                        && (corners.len() == 2 || (cell(0) != cell(2) && cell(1) != cell(2)))
                    {
                        indices.extend(corners.iter().map(|&corner| merged[corner as usize]));
                    }
                }
            }
            let (vertices, indices) =
                ([first_cluster, clusters.len()], [first_index, indices.len()]);
            spans.push(Span {
                vertices: vertices.map(|at| at as u32),
                indices: indices.map(|at| at as u32),
                ..*span
            });
        }
        self.clusters_before += clusters.len() as u32;

        let having = |attribute_count: usize| clusters.iter().take(attribute_count);
        let colour = |cluster: &Cluster| {
            (cluster.colour / cluster.count + 0.5).to_array().map(|value| value as u8)
        };
        let mut coarse = Piece {
            primitive: piece.primitive,
            origin: piece.origin,
            bounds: piece.bounds,
            normals: having(piece.normals.len())
                .map(|cluster| PackedNormal::new(cluster.normal))
                .collect(),
            uvs: having(piece.uvs.len())
                .map(|cluster| (cluster.uv / cluster.count).to_array())
                .collect(),
            colours: having(piece.colours.len()).map(colour).collect(),
            indices: Indices::pack(&indices, clusters.len()),
            spans,
            ..Piece::default()
        };
        coarse.set_positions(
            clusters.iter().map(|cluster| self.cells[cluster.cell as usize].position),
        );
        coarse
    }

    /// The cell of each position.
    fn place(&mut self, piece: &Piece) -> Vec<u32> {
        let cells_before = self.cells.len() as u32;
        let place = |position: DVec3| {
            let place = (position / f64::from(self.cell_size)).floor().to_array();
            let number =
                *self.numbers.entry(place.map(|index| index as i32)).or_insert_with(|| {
                    self.cells.push(Cell { position, count: 0.0, cluster: NONE });
                    self.cells.len() as u32 - 1
                });
            if number >= cells_before {
                let cell = &mut self.cells[number as usize];
                cell.count += 1.0;
                cell.position = cell.position.lerp(position, 1.0 / cell.count);
            }
            number
        };
        piece.exact_positions().map(place).collect()
    }

    /// Adds one vertex to a like cluster from `first` on, or as a new one, and gives the cluster's index.
    fn merge(
        &mut self,
        vertex: Cluster,
        clusters: &mut Vec<Cluster>,
        first: usize,
        seam: f32,
    ) -> u32 {
        let newest = &mut self.cells[vertex.cell as usize].cluster;
        let mut number = *newest;
        for _ in 0..MOST_CLUSTERS_SEARCHED {
            let index = number.wrapping_sub(self.clusters_before) as usize;
            let Some(cluster) = clusters.get_mut(index).filter(|_| index >= first) else {
                break;
            };
            if cluster.normal.dot(vertex.normal)
                >= MERGE_COSINE * cluster.normal.length() * vertex.normal.length()
                && (cluster.uv / cluster.count).distance(vertex.uv) <= seam
            {
                cluster.count += 1.0;
                cluster.normal += vertex.normal;
                cluster.uv += vertex.uv;
                cluster.colour += vertex.colour;
                return index as u32;
            }
            number = cluster.older;
        }
        clusters.push(Cluster { older: *newest, ..vertex });
        *newest = self.clusters_before + clusters.len() as u32 - 1;
        clusters.len() as u32 - 1
    }
}

fn single(piece: &Piece, vertex: usize, cell: u32) -> Cluster {
    Cluster {
        cell,
        older: NONE,
        count: 1.0,
        normal: piece.normals.get(vertex).map_or(Vec3A::ZERO, |normal| normal.unpack()),
        uv: piece.uvs.get(vertex).map_or(Vec2::ZERO, |&uv| uv.into()),
        colour: piece.colours.get(vertex).map_or(Vec4::ZERO, |colour| colour.map(f32::from).into()),
    }
}

/// How far UVs move for each unit along the surface, from a sample of the triangles' sides.
fn uv_density(piece: &Piece, corners: &[u32]) -> f32 {
    let (mut in_uv, mut in_space) = (0.0, f32::MIN_POSITIVE);
    if piece.uvs.is_empty() {
        return 0.0;
    }
    for triangle in corners.as_chunks::<3>().0.iter().step_by(corners.len() / 300 + 1) {
        for side in [[0, 1], [1, 2], [2, 0]] {
            let [from, to] = side.map(|corner| triangle[corner] as usize);
            in_uv += Vec2::from(piece.uvs[from]).distance(piece.uvs[to].into());
            in_space += piece.position(from as u32).distance(piece.position(to as u32)) as f32;
        }
    }
    in_uv / in_space
}
