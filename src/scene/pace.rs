//! How much the GPU can draw in one frame, learnt from how long it took over the last ones.

/// What a frame aims for when the GPU cannot keep up with the display.
const FRAME_MS: f64 = 33.0;
/// Frames up to this long are left alone, since the measure includes waiting for the display.
const SLOW_MS: f64 = 45.0;
const KEPT_UP_MS: f64 = 22.0;
/// More than any step between two qualities of picture.
const MOST_GROWTH: f64 = 4.0;
/// What any GPU is trusted with before it has been timed.
const FIRST_BUDGET: f64 = 600_000.0;
const LEAST_BUDGET: f64 = 10_000.0;

/// How many samples stand behind each pixel of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antialiasing {
    /// One for four pixels, for drafts on a GPU that is slow to fill them.
    Sparse,
    /// One.
    Single,
    /// Four at edges, by multisampling.
    Multi,
    /// Four, by drawing at twice the size. Where triangles are as small as pixels, multisampling
    /// shades as much as this does and smooths only the outline.
    Super,
}

impl Antialiasing {
    /// The best for a picture of `size`, on a GPU whose pictures may be `longest_side` long.
    pub fn best(primitives: f64, size: [u32; 2], longest_side: u32) -> Self {
        let is_dense = primitives > f64::from(size[0] * size[1]) / 2.0;
        if is_dense && 2 * size[0].max(size[1]) <= longest_side { Self::Super } else { Self::Multi }
    }

    /// How much larger than it is shown a picture is drawn.
    pub fn scale(self) -> f64 {
        match self {
            Self::Sparse => 0.5,
            Self::Single | Self::Multi => 1.0,
            Self::Super => 2.0,
        }
    }

    /// The size at which a picture is drawn.
    pub fn drawn_size(self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| (f64::from(side) * self.scale()).ceil() as u32)
    }

    /// The cost of drawing a picture that is shown in `pixels`, in units of about one plain triangle.
    pub fn cost(self, primitives: f64, pixels: f64) -> f64 {
        let (per_primitive, per_pixel) = match self {
            Self::Sparse => (1.0, 0.3),
            Self::Single => (1.0, 1.0),
            Self::Multi => (3.0, 3.0),
            Self::Super => (1.5, 4.0),
        };
        primitives * per_primitive + pixels * per_pixel / 20.0
    }
}

/// Keeps the budget for a frame.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    budget: f64,
    /// What the last frame showed to be affordable, if it was slow.
    doubt: Option<f64>,
    has_been_slow: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { budget: FIRST_BUDGET, doubt: None, has_been_slow: false }
    }
}

impl Pace {
    /// The [`Antialiasing::cost`] that one frame may have.
    pub fn budget(&self) -> f64 {
        self.budget
    }

    /// Learns that work of `cost` took `elapsed_ms`.
    pub fn record(&mut self, cost: f64, elapsed_ms: f64) {
        // A frame that kept up with the display may have had any amount of room, so try the next step up.
        let is_hopeful = elapsed_ms < KEPT_UP_MS && !self.has_been_slow;
        let room = if is_hopeful { MOST_GROWTH } else { (FRAME_MS / elapsed_ms).min(MOST_GROWTH) };
        let affordable = (cost * room).max(LEAST_BUDGET);
        if elapsed_ms < SLOW_MS {
            (self.budget, self.doubt) = (self.budget.max(affordable), None);
        } else if let Some(earlier) = self.doubt.replace(affordable) {
            // One slow frame may be a shader being compiled, or another program. Two are the GPU.
            (self.budget, self.has_been_slow) = (self.budget.min(affordable.max(earlier)), true);
        }
    }

    /// Like [`Pace::record`], for work that waited for the work before it. If that was slow, its end
    /// may have been seen late, when most of this was done too, so a quick time proves nothing.
    pub fn record_queued(&mut self, cost: f64, elapsed_ms: f64) {
        if self.doubt.is_none() || elapsed_ms >= SLOW_MS {
            self.record(cost, elapsed_ms);
        }
    }

    /// The budget if the last frame, should it have been slow, turns out to be no accident.
    pub fn wary_budget(&self) -> f64 {
        self.budget.min(self.doubt.unwrap_or(self.budget))
    }
}
