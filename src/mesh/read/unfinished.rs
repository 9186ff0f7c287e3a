//! What only the end of the file tells of a piece that has been handed out.

use super::attributes::Attributes;
use super::colours;
use super::fans::Fans;
use crate::format::obj::Corner;
use crate::mesh::{Primitive, Span, Update};

pub struct Unfinished {
    pub primitive: Primitive,
    /// Among a sample of its triangles or segments.
    pub longest_side: f64,
    pub position_ids: Vec<u32>,
    pub colour_version: colours::Version,
    /// Each vertex's normal index, where any is made.
    pub normal_ids: Vec<u32>,
    /// Each vertex's UV index, and the spans, where some UV may have yet to come.
    pub awaited_uvs: Option<(Vec<u32>, Vec<Span>)>,
}

impl Unfinished {
    /// Hands out what has changed for piece number `index`. Tells whether all its UVs have come.
    pub fn finish(
        self,
        index: usize,
        attributes: &Attributes,
        fans: &Fans,
        hand_out: &mut dyn FnMut(Update),
    ) -> bool {
        if !self.normal_ids.is_empty() {
            hand_out(Update::Normals(index, fans.resolve(&self.normal_ids, &attributes.normals)));
        }
        if self.colour_version != attributes.colours.version() {
            hand_out(Update::Colours(index, attributes.colours.pack(&self.position_ids)));
        }
        let Some((ids, mut spans)) = self.awaited_uvs else { return true };
        for span in &mut spans {
            span.has_uvs |= u32::from(attributes.has_uv(ids[span.vertices[0] as usize]));
        }
        if spans.iter().any(|span| span.has_uvs != 0) {
            hand_out(Update::Uvs(index, attributes.gather_uvs(&ids), spans));
        }
        ids.iter().all(|&id| id == Corner::ABSENT || attributes.has_uv(id))
    }
}
