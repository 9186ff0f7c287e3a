//! Vertex colours, whose range is known only once all have been read.

use super::paged::Paged;
use crate::format::obj::{Corner, ListedColour, Lists, NO_COLOUR};

#[derive(Default)]
pub struct Colours {
    values: Paged<[f32; 3]>,
    least: f32,
    greatest: f32,
    /// The vertex that the next colour on a line of its own belongs to.
    next_listed: u32,
    listed: u32,
    /// How many positions came before the last element.
    positions_at_element: u32,
}

/// Changes whenever [`Colours::pack`] might give another result for the same vertices.
#[derive(Clone, Copy, PartialEq)]
pub struct Version(Option<f32>, u32);

impl Colours {
    /// Adds those of a chunk that has `before` positions before it.
    pub fn append(&mut self, lists: &Lists, before: u32) {
        if !lists.colours.is_empty() {
            self.values.pad(before, NO_COLOUR);
            // A colour on a line of its own wins, even if it came before its vertex.
            let known = lists.colours.len().min((self.values.len() - before) as usize);
            for (position, &colour) in (before as usize..).zip(&lists.colours[..known]) {
                if self.values[position][0].is_nan() {
                    self.values[position] = colour;
                }
            }
            self.values.extend(&lists.colours[known..]);
            lists.colours.iter().for_each(|&colour| self.widen_range(colour));
        }
        for &ListedColour { colour, positions, positions_at_element } in &lists.listed_colours {
            if positions_at_element != Corner::ABSENT {
                self.positions_at_element = before + positions_at_element;
            }
            self.add_listed(colour, before + positions);
        }
        if let Some(positions) = lists.positions_at_element {
            self.positions_at_element = before + positions;
        }
    }

    /// Colours the next vertex since the last element, since earlier objects may have no colours.
    /// With no vertices since then, the colours are for all that came before.
    fn add_listed(&mut self, colour: [f32; 3], positions: u32) {
        if positions > self.positions_at_element {
            self.next_listed = self.next_listed.max(self.positions_at_element);
        }
        self.values.pad(self.next_listed + 1, NO_COLOUR);
        self.values[self.next_listed as usize] = colour;
        self.widen_range(colour);
        self.next_listed += 1;
        self.listed += 1;
    }

    fn widen_range(&mut self, colour: [f32; 3]) {
        for value in colour {
            if value < self.least {
                self.least = value;
            } else if value > self.greatest {
                self.greatest = value;
            }
        }
    }

    /// The value that stands for full brightness, if there are colours.
    fn full(&self) -> Option<f32> {
        // Some scanners put normals where colours go, and those are negative as often as not.
        let are_colours = self.values.len() > 0 && self.least > -0.1;
        are_colours.then_some(match self.greatest {
            ..2.0 => 1.0,
            2.0..=256.0 => 255.0,
            _ => 65_535.0,
        })
    }

    pub fn version(&self) -> Version {
        Version(self.full(), self.listed)
    }

    /// The colours of these positions, as [`Piece::colours`](crate::mesh::Piece::colours) holds them.
    pub fn pack(&self, positions: &[u32]) -> Vec<[u8; 4]> {
        let Some(full) = self.full() else {
            return Vec::new();
        };
        let scale = 255.0 / full;
        let colour = |&position: &u32| {
            let colour = self.values.get(position).unwrap_or(NO_COLOUR);
            let [red, green, blue] = colour.map(|value| (value * scale + 0.5) as u8);
            [red, green, blue, if colour[0].is_nan() { 0 } else { u8::MAX }]
        };
        positions.iter().map(colour).collect()
    }
}
