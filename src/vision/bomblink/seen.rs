//! What one cell shows.

use crate::bomblink::Fuses;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Empty,
    Bomb(Fuses),
    /// A bomb that is going off, or has gone off and still stands there.
    Spent,
    Doubtful,
}

impl Seen {
    pub(super) fn is_unclear(self) -> bool {
        matches!(self, Self::Spent | Self::Doubtful)
    }
}
