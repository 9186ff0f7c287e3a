//! A model in a viewer's scene, with the work that is being done for it. That work ends with it.

use super::{Host, stage};
use crate::mesh::Mark;
use crate::web::js::task::Task;
use crate::web::loading;
use crate::web::model::{Model, Shared, no_files};
use crate::web::render::Gl;
use crate::web::tools::{levels, marks};

pub struct Member {
    /// The number by which the element knows it.
    pub id: u32,
    pub model: Shared<Model>,
    /// The levels that it has or is getting, and whether they were begun with the whole model read.
    levels: Option<(bool, Task)>,
    /// The wireframe that it has or is getting.
    wireframe: Option<(Mark, Task)>,
    restoring: Option<Task>,
}

impl Member {
    pub fn new(id: u32, model: Shared<Model>) -> Self {
        Self { id, model, levels: None, wireframe: None, restoring: None }
    }

    /// Starts on the levels unless that is done. A frame can afford `budget` triangles.
    pub fn want_levels(&mut self, host: &Host, budget: f64) {
        let (model, is_read) = (self.model.clone(), self.model.borrow().data.is_read());
        if self.levels.as_ref().is_none_or(|(was_read, _)| *was_read != is_read) {
            // The earlier ones stop first, so that the worker that read the model can end.
            self.levels = None;
            // If this fails, the model is just slower.
            let work = async move { levels::build(&model, budget, stage::wake).await.or(Ok(())) };
            self.levels = Some((is_read, host.watch(work)));
        }
    }

    /// Starts on another wireframe, or none, unless that is the one that it has.
    pub fn want_wireframe(&mut self, host: &Host, mark: Option<Mark>) {
        if !self.model.borrow().is_loading && self.wireframe.as_ref().map(|(own, _)| *own) != mark {
            let model = self.model.clone();
            model.borrow_mut().gpu.wireframe.clear();
            self.wireframe = mark.map(|mark| {
                (mark, host.watch(async move { marks::wireframe(&model, mark).await }))
            });
        }
    }

    /// Makes again whatever went with a lost context.
    pub fn restore(&mut self, host: &Host, gl: &Gl) {
        let Model { gpu, sources, is_loading, .. } = &mut *self.model.borrow_mut();
        if gpu.is_lost() && !*is_loading {
            gpu.restore(gl);
            sources.forget_textures();
            let (model, claims) = (self.model.clone(), sources.claims.clone());
            let work = async move {
                loading::complete(&model, &no_files(), Some(&claims), &()).await.map(drop)
            };
            (self.levels, self.restoring) = (None, Some(host.watch(work)));
        }
    }

    /// Whether no wireframe or restored texture is still on its way.
    pub fn is_complete(&self) -> bool {
        let wireframe = self.wireframe.iter().map(|(_, task)| task);
        wireframe.chain(&self.restoring).all(|task| task.0.is_aborted())
    }
}
