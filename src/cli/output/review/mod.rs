//! A review, for the terminal, as JSON, and as a page.

mod page;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::board::{self, Numbered};
use super::printable_path;
use crate::games::Game;
use crate::minesweeper::words::counted;
use crate::minesweeper::{Judged, Review, Verdict, text};
use crate::play::{Action, State};

/// The version of `review.json`.
const FORMAT: u32 = 1;

/// The mistakes in a line each, and a fatal move on its board. A game with no move has no review.
pub fn print(review: &Review, offers_page: bool) -> Result<()> {
    if review.moves().is_empty() {
        return Ok(());
    }
    super::result(format_args!("{} {}", page::summary(review), review.figures()))?;
    let is_told = |judged: &Judged| judged.is_fatal || judged.verdict.is_mistake();
    for (number, judged) in (1..).zip(review.moves()).filter(|(_, judged)| is_told(judged)) {
        let place = judged.pos.map(|pos| format!(", {} {pos}", judged.action)).unwrap_or_default();
        let mut line = format!("Move {number}{place}: {}", judged.remark);
        if judged.is_fatal {
            let (board, marks) = (judged.position.to_string(), page::marks(judged));
            let numbered = Numbered { board: &board, marks: &marks, risks: None, room: board::room() };
            let proof = judged.shown.as_ref().map(|(_, reason)| format!(" {}", reason.lettered()));
            line = format!("\n{numbered}{line}{}", proof.unwrap_or_default());
        } else if let Some(best) = judged.best {
            line += &format!(" The easiest safe cell was {}.", best.pos);
        }
        super::result(line)?;
    }
    if offers_page && review.moves().iter().any(is_told) {
        super::status("With `coach --review DIR` you also get a page that shows each move on its board.");
    }
    Ok(())
}

/// The line that `coach --json` ends a game with.
pub fn print_json(review: &Review) -> Result<()> {
    #[derive(Serialize)]
    struct Line {
        game: Game,
        state: State,
        needless_guesses: Vec<Guess>,
    }

    #[derive(Serialize)]
    struct Guess {
        r#move: usize,
        cell: Option<[usize; 2]>,
        risk: Option<f64>,
        safe: [usize; 2],
    }

    let guess = |(number, judged): (usize, &Judged)| {
        let safe = judged.best.filter(|best| judged.verdict.is_mistake() && !best.is_guess())?.pos;
        let cell = judged.pos.map(|pos| [pos.row, pos.col]);
        Some(Guess { r#move: number, cell, risk: judged.risk, safe: [safe.row, safe.col] })
    };
    let needless_guesses = (1..).zip(review.moves()).filter_map(guess).collect();
    super::json(&Line { game: Game::Minesweeper, state: review.state(), needless_guesses })
}

/// Writes `review.html` and `review.json` into `folder`, and the position before each mistake.
pub fn write(review: &Review, folder: &Path) -> Result<()> {
    let save = |name: &str, content: &str| {
        let path = folder.join(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", printable_path(&path)))?;
        anyhow::Ok(std::path::absolute(path)?)
    };
    let mut retries = Vec::new();
    for judged in review.moves() {
        let is_kept = judged.verdict.is_mistake() || judged.is_fatal;
        let saved = is_kept.then(|| {
            // Named by its content, so that a later review never writes over a position that is being practised.
            let (position, mut hasher) = (text::to_mine_file(&judged.position), DefaultHasher::new());
            position.hash(&mut hasher);
            save(&format!("position-{:08x}.mine", hasher.finish() as u32), &position)
        });
        retries.push(
            saved.transpose()?.map(|path| format!("defuse practice minesweeper --from {}", quoted(&path))),
        );
    }
    save("review.json", &(serde_json::to_string(&Stored::of(review))? + "\n"))?;
    let page = save("review.html", &page::render(review, &retries)?)?;
    super::status(format_args!(
        "The review of {} is in {}",
        counted(review.moves().len(), "move"),
        printable_path(&page)
    ));
    Ok(())
}

/// The path as one word for this system's shell.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) { format!("\"{path}\"") } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

#[derive(Serialize)]
struct Stored {
    format: u32,
    result: &'static str,
    seconds: f64,
    clicks: usize,
    three_bv: Option<usize>,
    three_bv_solved: Option<usize>,
    three_bv_per_second: Option<f64>,
    efficiency: Option<f64>,
    moves: Vec<StoredMove>,
}

#[derive(Serialize)]
struct StoredMove {
    row: Option<usize>,
    col: Option<usize>,
    verdict: Verdict,
    risk: Option<f64>,
    action: Action,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fatal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<StoredBest>,
}

#[derive(Serialize)]
struct StoredBest {
    row: usize,
    col: usize,
    risk: f64,
}

impl Stored {
    fn of(review: &Review) -> Self {
        let figures = review.figures();
        let stored = |judged: &Judged| StoredMove {
            row: judged.pos.map(|pos| pos.row),
            col: judged.pos.map(|pos| pos.col),
            verdict: judged.verdict,
            risk: judged.risk,
            action: judged.action,
            fatal: judged.is_fatal,
            best: judged.best.map(|best| StoredBest {
                row: best.pos.row,
                col: best.pos.col,
                risk: best.risk,
            }),
        };
        Self {
            format: FORMAT,
            result: match review.state() {
                State::Won => "won",
                State::Lost => "lost",
                State::Playing => "stopped",
            },
            seconds: figures.seconds,
            clicks: figures.clicks,
            three_bv: figures.three_bv.map(|three_bv| three_bv.total),
            three_bv_solved: figures.three_bv.map(|three_bv| three_bv.solved),
            three_bv_per_second: figures.three_bv_per_second(),
            efficiency: figures.efficiency(),
            moves: review.moves().iter().map(stored).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::grid::Pos;
    use crate::minesweeper::{Position, Sighting, Total};

    #[test]
    fn the_files_hold_the_verdicts_and_text_stays_text() {
        let mut review = Review::default();
        for (seconds, rows) in (0..).zip(["1 + 1 + + + + +", "1 + 1 1 + + + +", "1 * 1 1 * + * +"]) {
            let position = &Position::new(text::parse(rows).unwrap(), Total::Known(3)).unwrap();
            let (time, exploded) = (Duration::from_secs(seconds), Some(Pos::new(0, 1)));
            review.see(Sighting { position, time, pointer: None, exploded }).unwrap();
        }
        let folder = tempfile::Builder::new().prefix("a&b'").tempdir().unwrap();
        write(&review, folder.path()).unwrap();
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(read("review.json"), include_str!("../../../../tests/fixtures/review-format-1.json"));
        let page = read("review.html");
        assert!(page.contains("a&amp;b") && !page.contains("a&b") && page.contains("so A is a mine"));
        assert!(!page.contains("<script") && !page.contains("http"));
        let saved = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let positions: Vec<String> = saved
            .filter(|name| page.contains(name) && name.ends_with(".mine"))
            .map(|name| read(&name))
            .collect();
        assert_eq!(positions, ["8x1x3\n1H11HHHH\n"]);
    }
}
