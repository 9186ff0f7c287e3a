//! Repairs elements that name something broken, and holds back those that name something to come.

use super::attributes::Attributes;
use super::exchange::Batch;
use crate::format::obj::{Corner, Counts, Elements, Run};
use crate::format::warning::{self, Warnings};
use crate::mesh::polygon::has_area;

/// Past this many elements that wait, a face is drawn at once if its positions have come. Files that
/// name UVs or normals which they never give are common, and would wait whole.
const MOST_WAITING: u32 = 20_000;

#[derive(Default)]
pub struct Mender {
    /// For the end of the file.
    pub waiting: Vec<Batch>,
    waiting_count: u32,
    /// Whether any face has been drawn ahead of its UVs.
    pub awaits_uvs: bool,
    /// The first line and the count of those of them that have had no warning.
    pub unwarned: Option<(u32, u32)>,
}

/// What mending an element's corners took.
#[derive(PartialEq, Eq)]
enum Mended {
    Nothing,
    DroppedAttribute,
    /// A position is missing or broken.
    Hopeless,
}

impl Mender {
    /// Gives the elements that can be drawn now. Once the file `has_ended`, nothing more will come.
    pub fn mend(
        &mut self,
        mut batch: Batch,
        attributes: &Attributes,
        has_ended: bool,
        warnings: &mut Warnings,
    ) -> Batch {
        let (mut elements, mut waiting) = (Elements::default(), Elements::default());
        for (run, corners) in batch.elements.iter_mut() {
            if has_ended {
                run.before = attributes.counts();
            }
            let Run { before, size, .. } = *run;
            for (number, corners) in (0..).zip(corners.chunks_exact_mut(size as usize)) {
                let line = run.line.wrapping_add(number);
                let is_early = !has_ended && !before.hold(corners);
                let lacks_position = |corner: &Corner| corner.position >= before.positions;
                if is_early
                    && (self.waiting_count < MOST_WAITING || corners.iter().any(lacks_position))
                {
                    self.waiting_count += 1;
                    waiting.push(run, line, corners);
                    continue;
                }
                self.awaits_uvs |= is_early;
                match repair(corners, attributes, before, is_early) {
                    Mended::Hopeless => {
                        warnings.add(warning::BAD_VERTEX, line);
                        if corners.iter().any(|corner| corner.position == Corner::ABSENT) {
                            warnings.add(warning::COUNTS_FROM_ZERO, line);
                        }
                        continue;
                    }
                    Mended::DroppedAttribute => {
                        if has_area(
                            corners
                                .iter()
                                .map(|corner| attributes.positions[corner.position as usize]),
                        ) {
                            warnings.add(warning::BAD_ATTRIBUTE, line);
                        }
                    }
                    Mended::Nothing if is_early => self.unwarned.get_or_insert((line, 0)).1 += 1,
                    Mended::Nothing => {}
                }
                elements.push(run, line, corners);
            }
        }
        if !waiting.runs.is_empty() {
            self.waiting.push(Batch { elements: waiting, sections: batch.sections.clone() });
        }
        Batch { elements, ..batch }
    }
}

/// Takes out the UVs and normals that are broken or not among those `before`, but for awaited UVs.
fn repair(
    corners: &mut [Corner],
    attributes: &Attributes,
    before: Counts,
    awaits_uvs: bool,
) -> Mended {
    let mut mended = Mended::Nothing;
    for Corner { position, uv, normal } in corners {
        if !attributes.has_position(*position) {
            return Mended::Hopeless;
        }
        let uv_is_good = if *uv < before.uvs {
            attributes.has_uv(*uv)
        } else {
            awaits_uvs && *uv < Corner::DANGLING
        };
        let normal_is_good = *normal < before.normals && attributes.has_normal(*normal);
        for (index, is_good) in [(uv, uv_is_good), (normal, normal_is_good)] {
            if !is_good && *index != Corner::ABSENT {
                (*index, mended) = (Corner::ABSENT, Mended::DroppedAttribute);
            }
        }
    }
    mended
}
