//! Axis-aligned boxes.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The box around some points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: DVec3,
    /// The greatest x, y and z.
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box around nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Grows the box to hold `point`.
    pub fn include(&mut self, point: DVec3) {
        *self = self.union(Self { min: point, max: point });
    }

    /// The box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether all of `other` is inside.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The box that is in both.
    pub fn intersection(self, other: Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        if min.cmple(max).all() { Self { min, max } } else { Self::EMPTY }
    }

    /// The middle of the box.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Its width, height and depth.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The distance between opposite corners.
    pub fn diagonal(&self) -> f64 {
        self.size().length()
    }

    /// Its eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        let corner = |bits: usize| glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        std::array::from_fn(|bits| DVec3::select(corner(bits), self.max, self.min))
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        let mut bounds = Self::EMPTY;
        points.into_iter().for_each(|point| bounds.include(point));
        bounds
    }
}
