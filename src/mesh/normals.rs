//! Normals as the GPU takes them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3A;

/// A unit vector in ten unsigned bits a side, with the top bits set. Every GPU reads this natively.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedNormal(u32);

impl PackedNormal {
    /// No normal.
    pub const NONE: Self = Self(0);

    /// Packs the direction of `vector`, if it has one.
    pub fn new(vector: Vec3A) -> Self {
        let Some(unit) = vector.try_normalize() else { return Self::NONE };
        // Adding 2^23 leaves the nearest whole number in the low bits.
        let biased = unit * 511.0 + (512.0 + 8_388_608.0);
        let bits = |value: f32| value.to_bits() & 1023;
        Self(bits(biased.x) | bits(biased.y) << 10 | bits(biased.z) << 20 | 3 << 30)
    }

    /// The vector, which is zero for [`PackedNormal::NONE`].
    pub fn unpack(self) -> Vec3A {
        let biased = Vec3A::from([0, 10, 20].map(|shift| (self.0 >> shift & 1023) as f32));
        if self == Self::NONE { Vec3A::ZERO } else { (biased - 512.0) / 511.0 }
    }
}
