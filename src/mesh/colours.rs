//! Vertex colours, whose range is known only once all have been read.

use super::paged::Paged;

const NO_COLOUR: [f32; 3] = [f32::NAN; 3];

#[derive(Default)]
pub struct Colours {
    values: Paged<[f32; 3]>,
    least: f32,
    greatest: f32,
    /// The vertex that the next colour on a line of its own belongs to.
    next_listed: u32,
    listed: u32,
}

/// Changes whenever [`Colours::pack`] might give another result for the same vertices.
#[derive(Clone, Copy, PartialEq)]
pub struct Version(Option<f32>, u32);

impl Colours {
    pub fn set(&mut self, position: u32, colour: [f32; 3]) {
        while self.values.len() <= position {
            self.values.push(NO_COLOUR);
        }
        self.values[position] = colour;
        for value in colour {
            if value < self.least {
                self.least = value;
            } else if value > self.greatest {
                self.greatest = value;
            }
        }
    }

    /// Colours the next vertex, which is not before `block_start`: earlier objects may have none.
    pub fn append(&mut self, colour: [f32; 3], block_start: u32) {
        let position = self.next_listed.max(block_start);
        self.set(position, colour);
        self.next_listed = position + 1;
        self.listed += 1;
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

    /// The colours of these positions, as [`Piece::colours`](super::Piece::colours) holds them.
    pub fn pack(&self, positions: &[u32]) -> Vec<[u8; 4]> {
        let Some(full) = self.full() else {
            return Vec::new();
        };
        let scale = 255.0 / full;
        let colour = |&position: &u32| {
            let colour =
                if position < self.values.len() { self.values[position] } else { NO_COLOUR };
            let [red, green, blue] = colour.map(|value| (value * scale + 0.5) as u8);
            [red, green, blue, if colour[0].is_nan() { 0 } else { u8::MAX }]
        };
        positions.iter().map(colour).collect()
    }
}
