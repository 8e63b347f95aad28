//! Private desktops with real games on them, shared by the live tests and the live benchmark.

pub mod bot;
pub mod desktop;
pub mod games;
pub mod stage;
pub mod wayland;

use std::time::{Duration, Instant};

pub const MS: Duration = Duration::from_millis(1);

/// Waits for something that must happen. The limit is only there to end a hang.
pub fn until<T>(what: &str, mut happened: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = happened() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(count_from_env("DEFUSE_PATIENCE", 120) as u64),
            "gave up waiting for {what}"
        );
        std::thread::sleep(10 * MS);
    }
}

/// A count that a longer run raises through the environment.
pub fn count_from_env(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.parse().expect("a whole number"))
}

/// Those of `all` that the environment's variable `name` lists, if it is set.
pub fn chosen<T: Copy + std::fmt::Debug>(name: &str, all: &[T]) -> Vec<T> {
    let wanted = std::env::var(name).ok();
    let is_wanted =
        |one: &T| wanted.as_ref().is_none_or(|list| list.split(',').any(|word| word == format!("{one:?}")));
    all.iter().copied().filter(is_wanted).collect()
}
