use glam::{DVec2, DVec3, DVec4};
use objview::mesh::Bounds;
use objview::scene::camera::Camera;
use objview::scene::ground::Ground;
use objview::scene::lens::{Lens, may_see};
use objview::scene::pace::Pace;
use objview::scene::pick::{narrowing, pick};

use crate::{CUBE, read};

fn facing(scene: Bounds) -> Camera {
    let mut camera = Camera::default();
    (camera.scene, camera.goal.theta, camera.goal.phi) = (scene, 0.0, std::f64::consts::FRAC_PI_2);
    camera
}

fn cube(centre: f64, half: f64) -> Bounds {
    Bounds { min: DVec3::splat(centre - half), max: DVec3::splat(centre + half) }
}

fn on_screen(camera: &Camera, point: DVec3) -> DVec3 {
    Lens::new(camera, camera.scene).to_clip().project_point3(point)
}

#[test]
fn any_scene_is_framed_whole_and_large() {
    for scene in [cube(0.0, 1e-9), cube(5e6, 0.05), cube(0.0, 1e12)] {
        for (aspect, is_orthographic) in [(2.0, false), (0.3, false), (1.0, true)] {
            let mut camera = Camera::default();
            (camera.scene, camera.aspect, camera.goal.is_orthographic) =
                (scene, aspect, is_orthographic);
            let reach = scene
                .corners()
                .map(|corner| on_screen(&camera, corner).abs())
                .into_iter()
                .reduce(DVec3::max)
                .unwrap();
            assert!(reach.max_element() < 1.0 && reach.truncate().max_element() > 0.6, "{reach}");
        }
    }
}

#[test]
fn a_glide_takes_the_same_path_at_any_frame_rate() {
    let after = |frames: u32| {
        let mut camera = facing(cube(0.0, 1.0));
        camera.orbit(DVec2::X / 4.0);
        (0..frames).for_each(|_| camera.advance(100.0 / f64::from(frames)));
        camera.pose().theta
    };
    assert!((after(2) - after(24)).abs() < 1e-5 && after(2) < -0.5 && after(2) > -1.1);
}

#[test]
fn zooming_holds_its_point_still_and_closes_in_on_it() {
    let (mut camera, point) = (facing(cube(0.0, 5000.0)), DVec3::new(2000.0, -1000.0, 5000.0));
    let before = on_screen(&camera, point).truncate();
    for _ in 0..18 {
        camera.zoom(0.5, point);
        camera.advance(16.0);
        assert!(on_screen(&camera, point).truncate().distance(before) < 1e-6);
    }
    camera.settle();
    assert!(camera.pose().radius < 0.2 && on_screen(&camera, point).z.abs() < 1.0);
    assert!(Lens::new(&camera, camera.scene).is_deep());
}

#[test]
fn a_box_is_culled_only_when_it_is_out_of_view() {
    let to_clip = Lens::new(&facing(cube(0.0, 1.0)), cube(0.0, 1.0)).to_clip();
    assert_eq!(
        [cube(0.0, 0.1), cube(0.0, 100.0), cube(-9.0, 0.1)].map(|bounds| may_see(&to_clip, bounds)),
        [true, true, false]
    );
}

#[test]
fn a_pick_finds_the_nearest_face_that_is_not_cut_away() {
    let mesh = read(CUBE);
    let camera = facing(mesh.summary.bounds);
    let screen = on_screen(&camera, DVec3::new(0.5, 0.25, 1.0)).truncate();
    let to_clip =
        narrowing(screen, DVec2::splat(400.0)) * Lens::new(&camera, camera.scene).to_clip();
    let hit = pick(&mesh.pieces[0], &to_clip, &[], None).unwrap();
    assert!(hit.position.distance(DVec3::new(0.5, 0.25, 1.0)) < 1e-9);
    assert_eq!((hit.normal, hit.vertex, hit.span.material), (DVec3::Z, DVec3::ONE, 2));
    let inside = pick(&mesh.pieces[0], &to_clip, &[], Some(DVec4::Z)).unwrap();
    assert!((inside.position.z + 1.0).abs() < 1e-9 && inside.normal == DVec3::Z);
}

#[test]
fn the_pace_shrugs_off_one_slow_frame_and_follows_two() {
    let mut pace = Pace::default();
    (0..6).for_each(|_| pace.record(pace.budget(), 16.0));
    let fast = pace.budget();
    pace.record(fast, 330.0);
    assert!(fast > 1e9 && pace.budget() == fast);
    pace.record(fast, 330.0);
    assert!((pace.budget() / fast - 0.1).abs() < 1e-9);
}

#[test]
fn grid_lines_are_a_round_distance_apart() {
    assert_eq!(
        [1.0, 7.0, 2000.0].map(|half| Ground::under(cube(0.0, half)).grid_spacing()),
        [0.2, 2.0, 500.0]
    );
}

#[test]
fn work_that_seems_quick_behind_slow_work_does_not_raise_the_budget() {
    let mut pace = Pace::default();
    pace.record(600_000.0, 1800.0);
    pace.record_queued(600_000.0, 12.0);
    assert_eq!((pace.budget(), pace.wary_budget()), (600_000.0, 11_000.0));
    pace.record(600_000.0, 12.0);
    assert!(pace.wary_budget() > 600_000.0, "by itself it does");
}
