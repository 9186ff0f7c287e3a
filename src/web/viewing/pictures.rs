//! Describes a viewer's scene to the renderer, at its best or within a budget.

use super::View;
use crate::scene::drawing::Affordable;
use crate::scene::pace::Antialiasing;
use crate::web::render::{Picture, context};

pub fn best(view: &View, size: [u32; 2]) -> Picture {
    at_level(view, 0, size)
}

fn at_level(view: &View, level: usize, size: [u32; 2]) -> Picture {
    let mut layers = Vec::new();
    for model in view.shown().map(|member| member.model.borrow()) {
        layers.extend(model.gpu.layers(level, view.to_scene(&model), model.data.point_spacing()));
    }
    let mut picture = Picture {
        look: if layers.is_empty() { Default::default() } else { view.look },
        layers,
        lens: view.lens(size),
        ground: view.ground(),
        shadow: None,
        size,
        pixel_ratio: view.pixel_ratio * f64::from(size[1]) / f64::from(view.size[1]),
        antialiasing: Antialiasing::Single,
    };
    picture.antialiasing = Antialiasing::best(picture.primitives(), size, context::longest_side());
    picture
}

/// The best picture that fits the budget, or else the cheapest.
pub fn affordable(view: &View, budget: f64) -> (Picture, Affordable) {
    let coarsest = view.shown().map(|member| member.model.borrow().gpu.levels.len()).max();
    let pixels = f64::from(view.size[0] * view.size[1]);
    let mut level = 0;
    loop {
        let mut picture = at_level(view, level, view.size);
        let primitives = picture.primitives();
        let fits = |antialiasing: Antialiasing| antialiasing.cost(primitives, pixels) <= budget;
        let is_smooth = level == 0 && fits(picture.antialiasing);
        if !is_smooth {
            // Pixels may take half of the budget, or what the triangles leave.
            let is_sharp =
                fits(Antialiasing::Single) || Antialiasing::Single.cost(0.0, pixels) < budget / 2.0;
            picture.antialiasing =
                if is_sharp { Antialiasing::Single } else { Antialiasing::Sparse };
        }
        // Fewer triangles do not help a frame that is slow for its pixels.
        let fits = fits(picture.antialiasing) || primitives < budget / 2.0;
        if fits || level == coarsest.unwrap_or(0) {
            picture.look.has_occlusion = false;
            let affordable = match level {
                1.. => Affordable::Coarse,
                0 if !fits => Affordable::Nothing,
                0 if is_smooth && !view.look.has_occlusion => Affordable::Best,
                0 => Affordable::Plain,
            };
            return (picture, affordable);
        }
        level += 1;
    }
}
