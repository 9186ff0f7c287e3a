//! Decides what a viewer draws next: nothing, a draft while it moves, or its best picture at rest.

/// How often a slow picture shows what it has so far, when there is no draft to show.
const GLIMPSE_EVERY_MS: f64 = 400.0;

/// What a viewer is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It shows a model that is still coming.
    Loading,
    /// Its camera is moving.
    Moving,
    /// Its camera has only just stopped, as it does within a drag.
    Pausing,
    /// Its camera has been still for a while.
    Resting,
}

/// The best picture that one frame's budget allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affordable {
    /// The best picture itself.
    Best,
    /// The whole scene, with less anti-aliasing or no occlusion.
    Plain,
    /// A level of detail.
    Coarse,
    /// None, and there are no levels of detail to fall back on.
    Nothing,
}

impl Affordable {
    /// Whether the whole scene is too much for a frame.
    pub fn needs_levels(self) -> bool {
        matches!(self, Self::Coarse | Self::Nothing)
    }
}

/// How a frame's steps are spread over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// A budget's worth at a time.
    Sliced,
    /// In one go, once its shaders are ready.
    Whole,
    /// Now. In a hidden tab timers may be a minute apart, and nobody minds a wait.
    Blocking,
}

/// A frame to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    /// The affordable picture. It is finished whatever changes, or none would ever show.
    Draft(Schedule),
    /// The best picture. It is dropped when anything changes.
    Best(Schedule),
}

/// A frame that is under way.
#[derive(Debug, PartialEq)]
pub struct Work<F> {
    /// The frame.
    pub frame: F,
    /// How to run it.
    pub schedule: Schedule,
    /// When to show it unfinished, unless the canvas has something better.
    glimpse_ms: Option<f64>,
}

impl<F> Work<F> {
    /// Has `show` show the unfinished frame if that is due, and tells whether it did.
    pub fn glimpse(&mut self, now_ms: f64, show: impl FnOnce(&F) -> bool) -> bool {
        let is_shown = self.glimpse_ms.is_some_and(|due_ms| now_ms > due_ms) && show(&self.frame);
        if is_shown {
            self.glimpse_ms = Some(now_ms + GLIMPSE_EVERY_MS);
        }
        is_shown
    }
}

/// How far a canvas has got with the scene as it is now. `F` is a frame, and `P` a finished picture.
#[derive(Debug, Default, PartialEq)]
pub enum Drawing<F, P> {
    /// It shows something else.
    #[default]
    Stale,
    /// A draft is under way.
    Drafting(Work<F>),
    /// A draft of the scene as it was is under way.
    DraftingStale(Work<F>),
    /// It shows a draft.
    Drafted,
    /// The best picture is under way.
    Refining(Work<F>),
    /// It shows the best picture.
    Finished(P),
    /// The scene cannot be drawn.
    Failed,
}

impl<F, P> Drawing<F, P> {
    /// Hears that the view has changed.
    pub fn outdate(&mut self) {
        if let Self::Drafting(work) | Self::DraftingStale(work) = std::mem::take(self) {
            *self = Self::DraftingStale(work);
        }
    }

    /// Whether it needs no more frames, unless the view changes.
    pub fn is_settled(&self, activity: Activity) -> bool {
        match self {
            Self::Finished(_) | Self::Failed => true,
            Self::Drafted => activity == Activity::Loading,
            _ => false,
        }
    }

    /// The frame to start now, if any.
    pub fn plan(&self, activity: Activity, affordable: Affordable) -> Option<Plan> {
        match (self, affordable, activity) {
            (Self::Stale, Affordable::Best, _) => Some(Plan::Best(Schedule::Whole)),
            (Self::Stale, Affordable::Plain | Affordable::Coarse, _) => {
                Some(Plan::Draft(Schedule::Whole))
            }
            // A frame this slow would hold up the load, and a level is on its way.
            (Self::Stale, Affordable::Nothing, Activity::Loading) => None,
            (Self::Stale, Affordable::Nothing, Activity::Moving) => {
                Some(Plan::Draft(Schedule::Sliced))
            }
            (Self::Stale, Affordable::Nothing, _) | (Self::Drafted, _, Activity::Resting) => {
                Some(Plan::Best(Schedule::Sliced))
            }
            _ => None,
        }
    }

    /// Starts on a frame, in place of any other.
    pub fn start(&mut self, plan: Plan, frame: F, now_ms: f64) {
        let is_showing = matches!(self, Self::Drafted | Self::Finished(_));
        let glimpse_ms = (!is_showing).then_some(now_ms + GLIMPSE_EVERY_MS);
        *self = match plan {
            Plan::Draft(schedule) => Self::Drafting(Work { frame, schedule, glimpse_ms }),
            Plan::Best(schedule) => Self::Refining(Work { frame, schedule, glimpse_ms }),
        };
    }

    /// The frame that is under way.
    pub fn work(&mut self) -> Option<&mut Work<F>> {
        match self {
            Self::Drafting(work) | Self::DraftingStale(work) | Self::Refining(work) => Some(work),
            _ => None,
        }
    }

    /// Hears that the frame is done. `picture` is kept if it was the best.
    pub fn finish(&mut self, picture: P) {
        *self = match self {
            Self::Drafting(_) => Self::Drafted,
            Self::Refining(_) => Self::Finished(picture),
            _ => Self::Stale,
        };
    }
}
