//! How much the GPU can draw in one frame, learnt from how long it took over the last ones.

/// What a frame aims for when the GPU cannot keep up with the display.
const FRAME_MS: f64 = 33.0;
/// Frames up to this long are left alone, since the measure includes waiting for the display.
const SLOW_MS: f64 = 45.0;
/// What any GPU is trusted with before it has been timed.
const FIRST_BUDGET: f64 = 1_000_000.0;
const LEAST_BUDGET: f64 = 20_000.0;

/// So few that no GPU is slow because of them.
pub const FEW_PRIMITIVES: f64 = 10_000.0;

/// The cost of drawing, in units of about one plain triangle.
pub fn cost(primitives: f64, pixels: f64, is_smooth: bool) -> f64 {
    (primitives + pixels / 16.0) * if is_smooth { 3.0 } else { 1.0 }
}

/// Keeps the budget for a frame.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    budget: f64,
    slow_in_a_row: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { budget: FIRST_BUDGET, slow_in_a_row: 0 }
    }
}

impl Pace {
    /// The [`cost`] that one frame may have.
    pub fn budget(&self) -> f64 {
        self.budget
    }

    /// Learns that work of `cost` took `elapsed_ms`.
    pub fn record(&mut self, cost: f64, elapsed_ms: f64) {
        let affordable = cost * FRAME_MS / elapsed_ms.max(FRAME_MS / 4.0);
        if elapsed_ms < SLOW_MS {
            self.slow_in_a_row = 0;
            self.budget = self.budget.max(affordable);
            return;
        }
        // One slow frame may be a shader being compiled, or another program.
        self.slow_in_a_row += 1;
        if self.slow_in_a_row > 1 {
            self.budget = self.budget.min(affordable.max(self.budget / 4.0)).max(LEAST_BUDGET);
        }
    }
}
