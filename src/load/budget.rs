//! Fits a model's images to the GPU.

/// The memory that all of a model's textures may take, with their mipmaps.
pub const TEXTURE_BYTES: u64 = 1 << 30;

/// An image's size once neither side is longer than `side`. UVs do not mind a change of shape.
pub fn fit(size: [u32; 2], side: u32) -> [u32; 2] {
    size.map(|length| length.min(side))
}

/// The longest side, at most `gpu_side`, with which images of these sizes fit the budget.
/// The largest give way first.
pub fn longest_side(sizes: &[[u32; 2]], gpu_side: u32) -> u32 {
    let bytes = |side| -> u64 {
        sizes
            .iter()
            .map(|&size| fit(size, side))
            .map(|[width, height]| u64::from(width) * u64::from(height) * 16 / 3)
            .sum()
    };
    let mut side = gpu_side;
    while side > 1 && bytes(side) > TEXTURE_BYTES {
        side /= 2;
    }
    side
}

#[test]
fn large_images_shrink_until_all_fit_and_small_ones_stay() {
    assert_eq!(longest_side(&[[8192; 2]; 2], 16_384), 16_384);
    let side = longest_side(&[[[8192; 2]; 10], [[512; 2]; 10]].concat(), 16_384);
    assert_eq!(side, 4096);
    assert_eq!([fit([8192, 100], side), fit([512; 2], side)], [[4096, 100], [512; 2]]);
}
