//! A run on a real window: choosing it, playing, stepping, coaching, restarting and waiting.
//!
//! The only way back from a click is the next picture. All input goes through a `GameWindow`, which
//! holds back what the window has not earned.

mod bomblink;
#[cfg(feature = "live")]
pub mod choose;
#[cfg(feature = "live")]
pub mod coach;
mod minesweeper;
#[cfg(feature = "live")]
mod overlay;
#[cfg(feature = "live")]
mod player;
mod program;
mod restart;
#[cfg(feature = "live")]
pub mod run;
#[cfg(feature = "live")]
pub mod step;
mod table;
mod wait;
mod window;

pub use self::restart::Restart;
#[cfg(feature = "live")]
pub use self::window::Spent;
