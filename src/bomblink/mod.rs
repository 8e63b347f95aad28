//! BombLink: its rules, its text format, a simulator and the planner.

mod board;
mod greedy;
mod planner;
mod position;
mod rule_finder;
mod rules;
mod sim;
pub mod text;

pub use board::{Board, Cell, Dir, Fire, Fuses, MAX_SIDE, Side};
pub use greedy::Greedy;
pub use planner::Planner;
pub use position::{Clearing, Pace, Position, Rises, Steps};
pub use rule_finder::RuleFinder;
pub use rules::{Blast, Chain};
pub use sim::{Field, Setup, Sim};
