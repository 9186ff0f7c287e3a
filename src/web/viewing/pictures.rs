//! Describes a viewer's scene to the renderer, at its best or within a budget.

use super::stage;
use super::view::View;
use crate::prelude::*;
use crate::render::Picture;
use crate::scene::ground::Ground;
use crate::scene::pace::Sampling;

impl View {
    pub fn best_picture(&self, size: [u32; 2]) -> Picture {
        self.picture(0, size)
    }

    fn picture(&self, level: usize, size: [u32; 2]) -> Picture {
        let mut layers = Vec::new();
        self.shown()
            .for_each(|model| model.borrow().add_layers(level, &self.orientation, &mut layers));
        let mut picture = Picture {
            look: if layers.is_empty() { Default::default() } else { self.look },
            layers,
            lens: self.lens(size),
            ground: Ground::under(self.camera.scene),
            shadow: None,
            size,
            pixel_ratio: self.pixel_ratio * f64::from(size[1]) / f64::from(self.size[1]),
            sampling: Sampling::Single,
        };
        picture.sampling = Sampling::best(picture.primitives(), size, stage::longest_side());
        picture
    }

    /// The best picture that fits the budget, or else the cheapest; its level; and whether it fits.
    pub fn affordable_picture(&self, budget: f64) -> (Picture, usize, bool) {
        let coarsest = self.shown().map(|model| model.borrow().levels.count()).max().unwrap_or(0);
        let pixels = f64::from(self.size[0] * self.size[1]);
        let mut level = 0;
        loop {
            let mut picture = self.picture(level, self.size);
            let primitives = picture.primitives();
            let fits = |sampling: Sampling| sampling.cost(primitives, pixels) <= budget;
            if level > 0 || !fits(picture.sampling) {
                // Pixels may take half of the budget, or what the triangles leave.
                let is_sharp =
                    fits(Sampling::Single) || Sampling::Single.cost(0.0, pixels) < budget / 2.0;
                picture.sampling = if is_sharp { Sampling::Single } else { Sampling::Sparse };
            }
            // Fewer triangles do not help a frame that is slow for its pixels.
            let fits = fits(picture.sampling) || primitives < budget / 2.0;
            if fits || level == coarsest {
                return (picture, level, fits);
            }
            level += 1;
        }
    }
}
