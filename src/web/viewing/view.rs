//! One viewer's scene and camera.

use std::rc::Rc;

use glam::{DMat4, DVec2, DVec3};

use super::member::Member;
use super::{Host, stage};
use crate::mesh::{Bounds, Mark};
use crate::scene::camera::{Camera, Goal};
use crate::scene::ground::Ground;
use crate::scene::lens::{Lens, may_see, transform};
use crate::scene::look::Look;
use crate::scene::pick::{self, Hit};
use crate::web::model::{Data, Model, Shared};

/// A model that is shown while it loads, and what to go back to if it fails.
struct Preview {
    member: Member,
    /// The camera before, if the model replaces the others.
    earlier_goal: Option<Goal>,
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

/// How much of what was drawn is out of date. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The same things are seen from elsewhere.
    Camera,
    /// Other things are seen, or the same in another way.
    Scene,
}

pub struct View {
    pub host: Host,
    pub members: Vec<Member>,
    preview: Option<Preview>,
    /// From the coordinates that the models share to the scene's, in which +Y is up.
    pub orientation: DMat4,
    pub look: Look,
    pub wireframe: Option<Mark>,
    pub camera: Camera,
    /// Where the camera starts for each new scene.
    pub home: Goal,
    pub motion: Motion,
    /// In device pixels.
    pub size: [u32; 2],
    pub pixel_ratio: f64,
    pub is_visible: bool,
    has_had_model: bool,
    /// What the canvas has yet to hear of.
    pub(super) change: Option<Change>,
}

impl View {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            members: Vec::new(),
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
            change: None,
        }
    }

    /// How many of the members a preview hides.
    fn replaced(&self) -> usize {
        let replaces = self.preview.as_ref().is_some_and(|preview| preview.earlier_goal.is_some());
        if replaces { self.members.len() } else { 0 }
    }

    /// The models that are drawn.
    pub fn shown(&self) -> impl Iterator<Item = &Member> {
        let preview = self.preview.iter().map(|preview| &preview.member);
        self.members[self.replaced()..].iter().chain(preview)
    }

    pub fn shown_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        let replaced = self.replaced();
        let preview = self.preview.iter_mut().map(|preview| &mut preview.member);
        self.members[replaced..].iter_mut().chain(preview)
    }

    pub fn model(&self, id: u32) -> Option<&Shared<Model>> {
        self.members.iter().find(|member| member.id == id).map(|member| &member.model)
    }

    /// From a model's file coordinates.
    pub fn to_scene(&self, model: &Model) -> DMat4 {
        self.orientation * model.data.placement
    }

    pub fn is_previewing(&self) -> bool {
        self.preview.is_some()
    }

    pub fn is_moving(&self) -> bool {
        self.camera.is_gliding()
            || (self.motion.radians_per_second != 0.0 && self.shown().next().is_some())
    }

    /// A viewer that has never had a model has nothing to draw or to wipe.
    pub fn has_audience(&self) -> bool {
        self.is_visible && self.has_had_model
    }

    /// The box in the scene around a box of each model that is drawn.
    pub fn bounds(&self, own: fn(&Data) -> Bounds) -> Bounds {
        let placed = |model: &Model| transform(own(&model.data), &self.to_scene(model));
        self.shown().map(|member| placed(&member.model.borrow())).fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn ground(&self) -> Ground {
        Ground::under(self.camera.scene).oriented(self.orientation)
    }

    pub fn changed(&mut self, change: Change) {
        if change == Change::Scene {
            self.has_had_model |= !self.members.is_empty() || self.is_previewing();
            self.camera.scene = self.bounds(|data| data.bulk);
            self.camera.all = self.bounds(|data| data.bounds);
        }
        self.change = self.change.max(Some(change));
        stage::wake();
    }

    /// Ends any glide.
    pub fn settle(&mut self) {
        if self.camera.is_gliding() {
            self.camera.settle();
            self.host.camera_moved();
            self.changed(Change::Camera);
        }
    }

    /// Moves on by itself.
    pub fn animate(&mut self, elapsed_ms: f64) {
        let Motion { radians_per_second, tumbles, is_calm } = self.motion;
        if self.camera.is_gliding() {
            self.camera.advance(if is_calm { f64::INFINITY } else { elapsed_ms });
            self.host.camera_moved();
        }
        let angle = radians_per_second * elapsed_ms / 1000.0;
        if tumbles {
            self.camera.tumble += angle;
        } else {
            self.camera.turn(angle);
        }
        self.changed(Change::Camera);
    }

    /// Shows a model that is still loading.
    pub fn show_preview(&mut self, id: u32, model: &Shared<Model>, replaces: bool) {
        if self.preview.is_none() {
            let earlier_goal = replaces.then_some(self.camera.goal);
            self.preview = Some(Preview { member: Member::new(id, model.clone()), earlier_goal });
            if replaces {
                self.go_home();
            }
        }
        if std::mem::take(&mut model.borrow_mut().is_changed) {
            self.changed(Change::Scene);
        }
    }

    /// Goes back to what was showing before a load that has failed or was cancelled.
    pub fn drop_preview(&mut self) {
        if let Some(preview) = self.preview.take() {
            self.camera.goal = preview.earlier_goal.unwrap_or(self.camera.goal);
            self.camera.settle();
            self.changed(Change::Scene);
        }
    }

    /// Takes a model that has loaded. The camera stays where the user has turned its preview.
    pub fn admit(&mut self, id: u32, model: Shared<Model>, replaces: bool) {
        let preview =
            self.preview.take().filter(|preview| Rc::ptr_eq(&preview.member.model, &model));
        if replaces {
            self.members.clear();
            if preview.is_none() {
                self.go_home();
            }
        }
        self.members.push(preview.map_or_else(|| Member::new(id, model), |preview| preview.member));
        self.changed(Change::Scene);
    }

    fn go_home(&mut self) {
        (self.camera.goal, self.camera.tumble) = (self.home, 0.0);
        self.camera.settle();
    }

    /// The view through a viewport of `size`.
    pub fn lens(&self, size: [u32; 2]) -> Lens {
        let mut camera = self.camera;
        camera.aspect = f64::from(size[0]) / f64::from(size[1]);
        let has_ground = self.look.has_grid || self.look.has_axes || self.look.shadow > 0.0;
        let ground = if has_ground { self.ground().extent() } else { Bounds::EMPTY };
        Lens::new(&camera, camera.reach().union(ground))
    }

    /// The nearest thing at `screen` (-1 to 1, y up), with its model.
    pub fn pick(&self, screen: DVec2) -> Option<(&Member, Hit)> {
        let size_px = DVec2::from(self.size.map(f64::from)) / self.pixel_ratio;
        let narrowed = pick::narrowing(screen, size_px) * self.lens(self.size).to_clip();
        let mut hits = Vec::new();
        for member in self.members.iter().filter(|_| !self.is_previewing()) {
            let model = member.model.borrow();
            let to_scene = self.to_scene(&model);
            let section = self.look.section.map(|plane| to_scene.transpose() * plane);
            let to_clip = narrowed * to_scene;
            for piece in model.data.pieces.iter().filter(|piece| may_see(&to_clip, piece.bounds)) {
                let hit = pick::pick(&piece.shape(), &to_clip, &model.data.parts, section);
                hits.extend(hit.map(|hit| (member, hit)));
            }
        }
        hits.into_iter().min_by(|(_, a), (_, b)| a.depth.total_cmp(&b.depth))
    }

    /// The point of the scene at `screen`, if there is one.
    pub fn point_at(&self, screen: DVec2) -> Option<DVec3> {
        let (member, hit) = self.pick(screen)?;
        Some(self.to_scene(&member.model.borrow()).transform_point3(hit.position))
    }
}
