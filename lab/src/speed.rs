//! Times the reader beside a floor measured in the same run: one pass that copies the picture.
//!
//! Each picture is laid on a cluttered desktop of 1920x1080, and at twice the size on one of 3840x2160.
//! The reader uses every core, so times are by the clock: the least of several runs.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use defuse::internals::grid::Pos;
use defuse::internals::pixels::{Picture, load};
use defuse::internals::vision::Skins;
use defuse::internals::vision::minesweeper::{Reading, Tracker, read};
use image::imageops::{self, FilterType};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const RUNS: usize = 9;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true)]
    pictures: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let skins = Skins::built_in();
    let first = on_desktop(&load::from_path(&args.pictures[0])?, 1);
    let start = Instant::now();
    black_box(read(&first, &skins).ok());
    println!(
        "the first reading of the process, templates included: {:.1} ms",
        start.elapsed().as_secs_f64() * 1e3
    );
    println!(
        "{:<28} {:>9} {:>7} {:>9} {:>7} {:>10} {:>10}",
        "picture", "1080p ms", "x floor", "4K ms", "x floor", "still us", "changed us"
    );
    for path in &args.pictures {
        let window = load::from_path(path)?;
        let [small, large] = [1, 2].map(|scale| on_desktop(&window, scale));
        let times = [&small, &large].map(|desktop| {
            let mut copy = desktop.clone();
            let floor = least_ms(|| copy.copy_from_slice(black_box(desktop)));
            let time = least_ms(|| _ = black_box(read(desktop, &skins)));
            format!("{time:>9.1} {:>7.1}", time / floor)
        });
        let tracking = match read(&small, &skins) {
            Ok(reading) => track(&small, &reading, &skins),
            Err(_) => "refused".into(),
        };
        let name = path.file_name().context("no file name")?.to_string_lossy();
        println!("{name:<28} {} {} {tracking}", times[0], times[1]);
    }
    Ok(())
}

/// The time for a frame in which nothing changed, and for one in which a whole row of cells did.
fn track(picture: &Picture, reading: &Reading, skins: &Skins) -> String {
    let mut tracker = Tracker::new(picture, reading, skins);
    let mut touched = picture.clone();
    for col in 0..reading.lattice.cols {
        let centre = reading.lattice.centre(Pos::new(1, col));
        touched.get_pixel_mut(centre.x as u32, centre.y as u32)[2] ^= 1;
    }
    let still = least_ms(|| _ = black_box(tracker.look(picture)));
    let mut frames = [&touched, picture].into_iter().cycle();
    let changed = least_ms(|| _ = black_box(frames.next().map(|frame| tracker.look(frame).width())));
    format!("{:>10.0} {:>10.0}", still * 1e3, changed * 1e3)
}

fn least_ms(mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..RUNS).map(time).fold(f64::MAX, f64::min)
}

/// The window in the middle of a desktop full of panels and of specks like lines of text.
fn on_desktop(window: &Picture, scale: u32) -> Picture {
    const SIZE: (u32, u32) = (1920, 1080);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut desktop =
        Picture::from_fn(SIZE.0, SIZE.1, |x, y| [(x / 16) as u8, (y / 8) as u8, 140, 255].into());
    for _ in 0..24 {
        let shade = random.random_range(170..=255);
        let (width, height) = (random.random_range(100..700), random.random_range(40..500));
        let panel = Picture::from_fn(width, height, |_, y| {
            let is_ink = y % 18 > 7 && random.random_ratio(1, 4);
            if is_ink { [20, 20, 20, 255] } else { [shade, shade, shade, 255] }.into()
        });
        imageops::replace(&mut desktop, &panel, random.random_range(0..1800), random.random_range(0..1000));
    }
    let margin = |outer: u32, inner: u32| (i64::from(outer) - i64::from(inner)) / 2;
    imageops::replace(&mut desktop, window, margin(SIZE.0, window.width()), margin(SIZE.1, window.height()));
    imageops::resize(&desktop, SIZE.0 * scale, SIZE.1 * scale, FilterType::Nearest)
}
