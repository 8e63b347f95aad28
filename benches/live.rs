//! Times won expert games on real Minesweepers, each beside two floors. One is as many clicks sent blind, as
//! fast as the game takes them without losing one, until it has drawn the last. The other sends them in as
//! many rounds as a game needs, and waits for the picture of each.
//!
//! `cargo bench --features internals --bench live`; `DEFUSE_BENCH_WINS` sets the games to time.

#[cfg(target_os = "linux")]
#[path = "live/games.rs"]
mod games;
#[cfg(target_os = "linux")]
#[path = "../tests/live/harness/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod harness;
#[cfg(target_os = "linux")]
#[path = "live/thrift.rs"]
mod thrift;
#[cfg(target_os = "linux")]
#[path = "live/wayland.rs"]
mod wayland;

fn main() {
    #[cfg(target_os = "linux")]
    {
        let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        let chosen = |part: &str| words.is_empty() || words.iter().any(|word| part.contains(word));
        games::run(chosen);
        thrift::run(chosen);
        wayland::run(chosen);
    }
}
