//! Coaching BombLink: what the fire could take, then the next turn, then the whole plan.

use anyhow::Result;

use super::adviser::{Adviser, Coaching, HINT_KEY, Hints, Scene};
use crate::bomblink::{Board, Planner, Position};
use crate::draw::marks::Drawing;
use crate::games::Report;
use crate::minesweeper::words::counted;
use crate::play::{Move, Player, State};
use crate::screen::Gesture;
use crate::session::bomblink::BombLinkTable;
use crate::session::overlay::Overlay;
use crate::session::window::Say;

/// The steps of the hints.
const PROMISE: usize = 1;
const NEXT_TURN: usize = 2;
const WHOLE_PLAN: usize = 3;

pub struct BombLinkAdviser<'a> {
    coaching: &'a Coaching<'a>,
    say: Say,
    hears_keys: bool,
    /// How many hints were asked for since the last fire went out, and how many of those were given.
    asked: usize,
    given: usize,
    board: Option<Board>,
    /// The last plan, and the part of it that was last printed for the person.
    planned: Option<Vec<Move>>,
    printed: Vec<Move>,
}

impl<'a> BombLinkAdviser<'a> {
    pub fn new(coaching: &'a Coaching<'a>, say: Say, hears_keys: bool) -> Self {
        Self {
            coaching,
            say,
            hears_keys,
            asked: 0,
            given: 0,
            board: None,
            planned: None,
            printed: Vec::new(),
        }
    }

    fn overlay(&mut self, mut report: Report, is_just_asked: bool) -> Result<Overlay> {
        let step = match self.coaching.hints {
            Hints::Ask => self.asked.min(WHOLE_PLAN),
            Hints::Next => NEXT_TURN + self.asked.min(1),
            Hints::All => WHOLE_PLAN,
        };
        let more = if step < WHOLE_PLAN && self.hears_keys { "F8 tells more." } else { "" };
        let Some((first, reason)) = report.moves.first().cloned() else {
            return Ok(self.caption(
                if self.asked > 0 { "No turn would help now." } else { "" },
                "",
                is_just_asked,
            ));
        };
        match step {
            0 => return Ok(Overlay::default()),
            PROMISE => {
                let (bombs, turns) = (reason.evidence.len(), report.moves.len());
                let text =
                    format!("The fire can take {}, for {}.", counted(bombs, "bomb"), counted(turns, "turn"));
                return Ok(self.caption(&text, more, is_just_asked));
            }
            NEXT_TURN => report.moves.retain(|(turn, _)| turn.pos == first.pos),
            _ => {}
        }
        let moves: Vec<_> = report.moves.iter().map(|&(turn, _)| turn).collect();
        if std::mem::replace(&mut self.printed, moves) != self.printed || is_just_asked {
            self.coaching.shown.map_or(Ok(()), |show| show(&report))?;
        }
        Ok(Overlay::of_move(&report, more))
    }

    /// A hint that is only words. The terminal gets it too, once.
    fn caption(&self, text: &str, more: &str, is_just_asked: bool) -> Overlay {
        if is_just_asked && self.coaching.shown.is_some() {
            (self.say)(text);
        }
        Overlay::new(Drawing::default(), format!("{text} {more}").trim().to_owned())
    }
}

impl Adviser for BombLinkAdviser<'_> {
    type Position = Position;
    type Table<'w> = BombLinkTable<'w>;

    fn greeting(&self) -> &'static str {
        match (self.coaching.hints, self.hears_keys) {
            (Hints::Ask, true) => "Play on. In the game, F8 gives a hint, and more each time.",
            (Hints::Ask, false) => "Play on. Enter here gives a hint, and more each time.",
            _ => {
                "Play on. A green badge says how often to turn a bomb, and blue dots show the chain that this makes."
            }
        }
    }

    fn state(position: &Position) -> State {
        position.state
    }

    fn advise(&mut self, position: Position, _: Scene<'_>) -> Result<Option<Overlay>> {
        let last = self.board.replace(position.board.clone());
        let is_just_asked = self.asked != self.given;
        if (last.as_ref() == Some(&position.board) && !is_just_asked) || position.state != State::Playing {
            return Ok(None);
        }
        let has_gone_out = last.and_then(|last| last.fire).is_some_and(|last| {
            position.board.fire.is_none_or(|fire| fire.side != last.side || fire.row + 1 < last.row)
        });
        if has_gone_out {
            self.asked = usize::from(is_just_asked);
        }
        self.given = self.asked;
        let mut planner = Planner::new(position.chain.unwrap_or_default());
        let decision = planner.decide(&position)?;
        let report = Report::new(&mut planner, &position, &decision)?;
        if self.planned.replace(decision.moves) != self.planned {
            self.coaching.decision.map_or(Ok(()), |show| show(&report))?;
        }
        self.overlay(report, is_just_asked).map(Some)
    }

    fn hear(&mut self, gesture: Gesture, _: Scene<'_>) {
        self.asked += usize::from(gesture == HINT_KEY);
    }
}
