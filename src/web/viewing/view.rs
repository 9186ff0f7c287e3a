//! One viewer's scene and camera.

use alloc::rc::Rc;

use glam::{DMat4, DVec2, DVec3};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::drawing::Drawing;
use super::stage;
use crate::format::error::Result;
use crate::mesh::Bounds;
use crate::prelude::*;
use crate::scene::camera::{Camera, Goal};
use crate::scene::ground::Ground;
use crate::scene::lens::{Lens, may_see, transform};
use crate::scene::look::Look;
use crate::scene::pick::{self, Hit};
use crate::web::model::{Model, Shared};
use crate::web::task::{Task, Work};
use crate::web::worker::protocol::Marking;

#[wasm_bindgen]
extern "C" {
    /// `Host` in `www/element/engine.ts`. It must not call back before it returns.
    #[derive(Clone)]
    pub type Host;
    #[wasm_bindgen(method)]
    pub fn show(this: &Host, canvas: &HtmlCanvasElement, is_own: bool, width: u32, height: u32);
    #[wasm_bindgen(method)]
    pub fn progress(this: &Host, share: f64, stage: &str);
    #[wasm_bindgen(method, js_name = cameraMoved)]
    pub fn camera_moved(this: &Host);
    #[wasm_bindgen(method)]
    pub fn fail(this: &Host, error: JsValue);
}

impl Host {
    /// Runs work that nobody waits for, and reports its failure.
    pub fn watch(&self, work: Work<Result<JsValue>>) -> Task {
        let host = self.clone();
        Task::spawn(Box::pin(async move {
            if let Err(error) = work.await {
                host.fail(error.into());
            }
            stage::wake();
        }))
    }
}

/// A model that is shown while it loads, and what to go back to if it fails.
pub struct Preview {
    pub model: Shared<Model>,
    /// The camera before, if the model replaces the others.
    pub earlier_goal: Option<Goal>,
}

/// How the viewer moves by itself.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub radians_per_second: f64,
    /// About all three axes, and not just the up axis.
    pub tumbles: bool,
    /// The user has asked for less motion, so the camera jumps and does not glide.
    pub is_calm: bool,
}

pub struct View {
    pub host: Host,
    /// Each with the number by which the element knows it.
    pub models: Vec<(u32, Shared<Model>)>,
    pub preview: Option<Preview>,
    /// From the coordinates that the models share to the scene's, in which +Y is up.
    pub orientation: DMat4,
    pub look: Look,
    pub wireframe: Option<Marking>,
    pub camera: Camera,
    /// Where the camera starts for each new scene.
    pub home: Goal,
    pub motion: Motion,
    /// In device pixels.
    pub size: [u32; 2],
    pub pixel_ratio: f64,
    pub is_visible: bool,
    pub has_had_model: bool,
    pub drawing: Drawing,
    has_own_canvas: bool,
}

impl View {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            models: Vec::new(),
            preview: None,
            orientation: DMat4::IDENTITY,
            look: Look::default(),
            wireframe: None,
            camera: Camera::default(),
            home: Camera::default().goal,
            motion: Motion::default(),
            size: [1; 2],
            pixel_ratio: 1.0,
            is_visible: false,
            has_had_model: false,
            drawing: Drawing::default(),
            has_own_canvas: false,
        }
    }

    /// Hears whether this viewer is the only one, and so has the context's canvas.
    pub fn set_lone(&mut self, is_lone: bool) {
        if core::mem::replace(&mut self.has_own_canvas, is_lone) && !is_lone {
            self.drawing.outdate();
        }
    }

    /// The models that are drawn.
    pub fn shown(&self) -> impl Iterator<Item = &Shared<Model>> {
        let is_replaced =
            self.preview.as_ref().is_some_and(|preview| preview.earlier_goal.is_some());
        let loaded = if is_replaced { &[] } else { &self.models[..] };
        loaded
            .iter()
            .map(|(_, model)| model)
            .chain(self.preview.iter().map(|preview| &preview.model))
    }

    pub fn model(&self, id: u32) -> Option<&Shared<Model>> {
        self.models.iter().find(|(own, _)| *own == id).map(|(_, model)| model)
    }

    /// Hears that a model has come, gone, moved or changed.
    pub fn scene_changed(&mut self) {
        self.measure_scene();
        self.drawing.forget_scene();
        self.changed();
    }

    pub fn measure_scene(&mut self) {
        self.has_had_model |= !self.models.is_empty() || self.preview.is_some();
        let bounds = |model: &Model| transform(model.bounds, &(self.orientation * model.placement));
        self.camera.scene =
            self.shown().fold(Bounds::EMPTY, |all, model| all.union(bounds(&model.borrow())));
    }

    pub fn changed(&mut self) {
        self.drawing.outdate();
        stage::wake();
    }

    /// Shows a model that is still loading.
    pub fn show_preview(&mut self, model: &Shared<Model>, replaces: bool) {
        if self.preview.is_none() {
            self.preview = Some(Preview {
                model: model.clone(),
                earlier_goal: replaces.then_some(self.camera.goal),
            });
            if replaces {
                self.go_home();
            }
        }
        self.measure_scene();
        stage::wake();
    }

    /// Goes back to what was showing before a load that has failed or was cancelled.
    pub fn drop_preview(&mut self) {
        if let Some(preview) = self.preview.take() {
            self.camera.goal = preview.earlier_goal.unwrap_or(self.camera.goal);
            self.camera.settle();
            self.scene_changed();
        }
    }

    /// Takes a model that has loaded. The camera stays where the user has turned its preview.
    pub fn admit(&mut self, id: u32, model: Shared<Model>, replaces: bool) {
        let was_previewed =
            self.preview.take().is_some_and(|preview| Rc::ptr_eq(&preview.model, &model));
        if replaces {
            self.models.clear();
            if !was_previewed {
                self.go_home();
            }
        }
        self.models.push((id, model));
        self.scene_changed();
    }

    fn go_home(&mut self) {
        (self.camera.goal, self.camera.tumble) = (self.home, 0.0);
        self.camera.settle();
        self.drawing.reset();
    }

    /// The view through a viewport of `size`.
    pub fn lens(&self, size: [u32; 2]) -> Lens {
        let mut camera = self.camera;
        camera.aspect = f64::from(size[0]) / f64::from(size[1]);
        let has_ground = self.look.has_grid || self.look.has_axes || self.look.shadow > 0.0;
        Lens::new(
            &camera,
            if has_ground { Ground::under(camera.scene).extent() } else { camera.scene },
        )
    }

    /// The nearest thing at `screen` (-1 to 1, y up), with its model's number and its transform.
    pub fn pick(&self, screen: DVec2) -> Option<(u32, DMat4, Hit)> {
        let size_px = DVec2::from(self.size.map(f64::from)) / self.pixel_ratio;
        let narrowed = pick::narrowing(screen, size_px) * self.lens(self.size).to_clip();
        let mut best: Option<(u32, DMat4, Hit)> = None;
        for (id, model) in self.models.iter().filter(|_| self.preview.is_none()) {
            let model = model.borrow();
            let to_scene = self.orientation * model.placement;
            let (to_clip, section) =
                (narrowed * to_scene, self.look.section.map(|plane| to_scene.transpose() * plane));
            for piece in model
                .pieces
                .iter()
                .map(|piece| piece.borrow())
                .filter(|piece| may_see(&to_clip, piece.stored.bounds))
            {
                let hit = pick::pick(&piece.stored.shape(), &to_clip, &model.parts, section);
                if let Some(hit) =
                    hit.filter(|hit| best.is_none_or(|(.., best)| hit.depth < best.depth))
                {
                    best = Some((*id, to_scene, hit));
                }
            }
        }
        best
    }

    /// The point of the scene at `screen`, if there is one.
    pub fn point_at(&self, screen: DVec2) -> Option<DVec3> {
        self.pick(screen).map(|(_, to_scene, hit)| to_scene.transform_point3(hit.position))
    }
}
