//! The ground under a scene, for its shadow, grid and axes.

use glam::{DMat4, DVec3, DVec4};

use super::lens::{Lens, transform};
use crate::mesh::Bounds;

/// A square just under a box, with room around it.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    centre: DVec3,
    half_width: f64,
    scene: Bounds,
    /// The models' X, Y and Z, as unit vectors.
    axes: [DVec3; 3],
}

impl Ground {
    /// The ground under `scene`.
    pub fn under(scene: Bounds) -> Self {
        let scene =
            if scene.is_empty() { Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE } } else { scene };
        let size = scene.size();
        let half_width = (size.x.max(size.z).max(size.y / 2.0) * 1.1).max(1e-30);
        Self {
            centre: scene.centre().with_y(scene.min.y - half_width * 1e-3),
            half_width,
            scene,
            axes: DVec3::AXES,
        }
    }

    /// With the axes of models that `orientation` stands up.
    pub fn oriented(self, orientation: DMat4) -> Self {
        Self {
            axes: DVec3::AXES.map(|axis| orientation.transform_vector3(axis).normalize_or(axis)),
            ..self
        }
    }

    /// Places the square from -1 to 1 in x and z.
    pub fn to_scene(&self) -> DMat4 {
        DMat4::from_translation(self.centre) * DMat4::from_scale(DVec3::splat(self.half_width))
    }

    /// Places unit axes at the origin, or at the scene's corner where the origin is out of sight.
    pub fn axes_to_scene(&self) -> DMat4 {
        let is_near = self.scene.centre().abs().max_element() < self.half_width;
        let [x, y, z] = self.axes.map(|axis| axis * self.half_width);
        let corner = DVec3::select((x + y + z).cmpge(DVec3::ZERO), self.scene.min, self.scene.max);
        let start = if is_near { DVec3::ZERO } else { corner };
        DMat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), start.extend(1.0))
    }

    /// The box around the scene, the ground and the axes.
    pub fn extent(&self) -> Bounds {
        let square = Bounds { min: DVec3::new(-1.0, 0.0, -1.0), max: DVec3::new(1.0, 0.0, 1.0) };
        let axes = transform(Bounds { min: DVec3::ZERO, max: DVec3::ONE }, &self.axes_to_scene());
        transform(square, &self.to_scene()).union(axes).union(self.scene)
    }

    /// The distance between grid lines: 1, 2 or 5 times a power of ten.
    pub fn grid_spacing(&self) -> f64 {
        let rough = self.half_width / 6.0;
        let decade = 10_f64.powf(rough.log10().floor());
        decade * [5.0, 2.0].into_iter().find(|step| step * decade <= rough).unwrap_or(1.0)
    }

    /// Where in its cell the square's middle is along x and z, and how many cells there are to its edge.
    pub fn grid(&self) -> [f64; 3] {
        let spacing = self.grid_spacing();
        let within = (self.centre / spacing).fract_gl();
        [within.x, within.z, self.half_width / spacing]
    }

    /// Looks straight up from the ground, with depth running to a little over the scene's top.
    pub fn lens_from_below(&self) -> Lens {
        let height = (self.scene.size().y / self.half_width * 1.5).max(0.2);
        let projection =
            DMat4::from_cols(DVec4::X, DVec4::Z * 2.0 / height, DVec4::Y, DVec4::W - DVec4::Z);
        Lens { view: self.to_scene().inverse(), projection, perspective: 0.0, w_range: [1.0; 2] }
    }
}
