use objview::scene::drawing::{Activity, Affordable, Drawing, Plan, Schedule};

type Canvas = Drawing<(), &'static str>;

/// Starts and finishes whatever is planned.
fn step(canvas: &mut Canvas, activity: Activity, affordable: Affordable) -> Option<Plan> {
    let plan = canvas.plan(activity, affordable)?;
    canvas.start(plan, (), 0.0);
    canvas.finish("picture");
    Some(plan)
}

fn started(plan: Plan) -> Canvas {
    let mut canvas = Canvas::default();
    canvas.start(plan, (), 0.0);
    canvas
}

#[test]
fn a_quick_gpu_draws_the_best_picture_once() {
    let mut canvas = Canvas::default();
    let plans = [(); 2].map(|()| step(&mut canvas, Activity::Resting, Affordable::Best));
    assert_eq!(plans, [Some(Plan::Best(Schedule::Whole)), None]);
    assert_eq!(canvas, Drawing::Finished("picture"));
}

#[test]
fn a_draft_is_refined_at_rest_and_not_in_a_pause() {
    let mut canvas = Canvas::default();
    let plans = [Activity::Moving, Activity::Pausing, Activity::Resting].map(|activity| {
        (step(&mut canvas, activity, Affordable::Coarse), canvas.is_settled(activity))
    });
    let (draft, best) = (Plan::Draft(Schedule::Whole), Plan::Best(Schedule::Sliced));
    assert_eq!(plans, [(Some(draft), false), (None, false), (Some(best), true)]);
}

#[test]
fn a_change_drops_the_best_picture_but_lets_a_draft_finish() {
    let mut refining = started(Plan::Best(Schedule::Sliced));
    refining.outdate();
    assert_eq!(refining, Drawing::Stale);

    let mut drafting = started(Plan::Draft(Schedule::Sliced));
    (0..2).for_each(|_| drafting.outdate());
    assert!(drafting.work().is_some());
    assert_eq!(drafting.plan(Activity::Resting, Affordable::Best), None);
    drafting.finish("draft");
    assert_eq!(drafting, Drawing::Stale, "it showed the view as it was");
}

#[test]
fn a_model_that_is_coming_gets_only_quick_drafts() {
    let mut canvas = Canvas::default();
    assert_eq!(step(&mut canvas, Activity::Loading, Affordable::Nothing), None);
    assert!(!canvas.is_settled(Activity::Loading));
    let plans = [(); 2].map(|()| step(&mut canvas, Activity::Loading, Affordable::Coarse));
    assert_eq!(plans, [Some(Plan::Draft(Schedule::Whole)), None]);
    assert!(canvas.is_settled(Activity::Loading));
}

#[test]
fn a_slow_picture_is_glimpsed_now_and_then_unless_a_draft_is_showing() {
    let glimpses = |mut canvas: Canvas| {
        canvas.start(Plan::Best(Schedule::Sliced), (), 0.0);
        [100.0, 500.0, 600.0, 1000.0]
            .map(|now_ms| canvas.work().unwrap().glimpse(now_ms, |()| true))
    };
    assert_eq!(glimpses(Drawing::Stale), [false, true, false, true]);
    assert_eq!(glimpses(Drawing::Drafted), [false; 4]);
}

#[test]
fn a_scene_that_cannot_be_drawn_is_tried_again_only_when_it_changes() {
    let mut canvas = Canvas::Failed;
    assert_eq!(canvas.plan(Activity::Resting, Affordable::Best), None);
    canvas.outdate();
    assert!(canvas.plan(Activity::Resting, Affordable::Best).is_some());
}
