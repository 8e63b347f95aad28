//! Won expert games beside blind clicks.

use std::thread::{sleep, yield_now};
use std::time::{Duration, Instant};

use defuse::internals::grid::Pos;
use defuse::internals::minesweeper::{Field, FirstClick, Level, Solver};
use defuse::internals::pixels::{Lattice, Picture, Rect, differs_within};
use defuse::internals::play::{Action, Player, State};
use serde_json::Value;

use crate::harness::bot::Bot;
use crate::harness::desktop::Desktop;
use crate::harness::games::{Real, lattice_of};
use crate::harness::{MS, count_from_env, until};

/// How a blind sender paces its clicks. The floor is the quickest of these that loses none.
#[derive(Clone, Copy, Debug)]
enum Pacing {
    None,
    UntilTaken,
    Gap(u32),
}

const PACINGS: [Pacing; 4] = [Pacing::None, Pacing::UntilTaken, Pacing::Gap(1), Pacing::Gap(3)];

pub fn run(chosen: impl Fn(&str) -> bool) {
    for (name, game) in [("winemine", Real::Winemine), ("gnome-mines", Real::Gnome), ("kmines", Real::KMines)]
    {
        if chosen(name) {
            time(name, game);
        }
    }
}

fn time(name: &str, game: Real) {
    let mut desktop = Desktop::start();
    let window = game.start(&mut desktop, Level::Expert);
    let lattice = lattice_of(&desktop, window);
    let words = std::env::var("DEFUSE_BENCH_OPTIONS").unwrap_or_default();
    let wins = count_from_env("DEFUSE_BENCH_WINS", 15);
    let mut games = Bot::run(&desktop, &format!("play --json --wins {wins} {words}")).sound_games();
    games.retain(|game| game["result"] == "won");
    let (seconds, clicks) = (median_of(&games, "/seconds"), median_of(&games, "/clicks"));
    println!("{name}: median of {wins} wins {seconds:.3} s with {clicks} clicks; {}", split(&games));
    let floor_at = |pacing: Pacing, rounds: usize| {
        let times = (0..3).map(|_| {
            restart(&desktop, game, &lattice);
            blind(&desktop, &lattice, clicks as usize, rounds, pacing)
        });
        times.collect::<Option<Vec<f64>>>().map(|times| (median(times), pacing))
    };
    for rounds in [1, rounds_of_deduction()] {
        let floors = PACINGS.into_iter().filter_map(|pacing| floor_at(pacing, rounds));
        let (floor, pacing) = floors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some pacing loses no click");
        println!(
            "{name}: floor with {rounds} pictures {floor:.3} s ({pacing:?}); ratio {:.2}",
            seconds / floor
        );
    }
}

/// The median of won expert games in a simulator, where each round opens all that is proved or else guesses.
fn rounds_of_deduction() -> usize {
    let ((width, height), mines) = (Level::Expert.size(), Level::Expert.mines());
    let mut solver = Solver::default();
    let rounds_to_win = |seed| {
        let (mut field, mut rounds) = (Field::new(width, height, mines, FirstClick::Safe, seed), 0.0);
        while field.state() == State::Playing {
            let position = field.position();
            let mut cells = solver.proved(&position).unwrap().safe;
            cells.extend(solver.decide(&position).unwrap().moves.iter().map(|mv| mv.pos));
            cells.into_iter().for_each(|pos| field.apply(Action::Open, pos));
            rounds += 1.0;
        }
        (field.state() == State::Won).then_some(rounds)
    };
    median((0..).filter_map(rounds_to_win).take(201).collect()) as usize
}

/// `field` is a JSON pointer.
pub fn median_of(games: &[Value], field: &str) -> f64 {
    median(games.iter().map(|game| game.pointer(field).and_then(Value::as_f64).unwrap()).collect())
}

pub fn split(games: &[Value]) -> String {
    let part = |name| format!("{name} {:.3} s", median_of(games, &format!("/split/{name}")));
    ["waiting", "clicking", "looking", "thinking"].map(part).join(", ")
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn restart(desktop: &Desktop, game: Real, lattice: &Lattice) {
    until("the dialogs to go", || {
        sleep(400 * MS);
        let windows = desktop.windows();
        windows
            .get(1)
            .map(|(id, _)| desktop.run("wmctrl", &["-i", "-c", &id.to_string()]))
            .is_none()
            .then_some(())
    });
    desktop.run("xdotool", &["mousemove", "0", "0"]);
    desktop.key(match game {
        Real::Gnome => "ctrl+r",
        Real::KMines => "ctrl+n",
        _ => "F2",
    });
    desktop.await_calm(|| lattice.bounds());
}

/// Right clicks, since no blind sender knows where a left one is safe. `None` if one is lost.
fn blind(desktop: &Desktop, lattice: &Lattice, clicks: usize, rounds: usize, pacing: Pacing) -> Option<f64> {
    let cells: Vec<Pos> =
        (0..clicks).map(|index| Pos::new(index / lattice.cols, index % lattice.cols)).collect();
    let board = lattice.bounds();
    let (fresh, bare) = (desktop.picture(board), contrast(&desktop.picture(lattice.cell(cells[0]))));
    let start = Instant::now();
    for round in 0..rounds {
        let cells = &cells[round * clicks / rounds..(round + 1) * clicks / rounds];
        for &pos in cells {
            desktop.send_click(lattice.centre(pos), 3);
            match pacing {
                Pacing::None => {}
                Pacing::UntilTaken => {
                    while desktop.is_button_down() {
                        yield_now();
                    }
                }
                Pacing::Gap(gap) => sleep(gap * MS),
            }
        }
        // The pointer lights up the cell under it in some games, so a flag is told by its contrast.
        let (last, sent) = (lattice.cell(cells[cells.len() - 1]), Instant::now());
        while contrast(&desktop.picture(last)).abs_diff(bare) < 20 {
            if sent.elapsed() > Duration::from_secs(3) {
                return None;
            }
            sleep(MS / 2);
        }
    }
    let seconds = start.elapsed().as_secs_f64();
    desktop.await_calm(|| board);
    let flagged = desktop.picture(board);
    let within =
        |cell: Rect| Rect::new(cell.x - board.x + 3, cell.y - board.y + 3, cell.width - 6, cell.height - 6);
    cells.iter().all(|&pos| differs_within(&fresh, &flagged, within(lattice.cell(pos)))).then_some(seconds)
}

/// The spread of red in the middle of a cell.
fn contrast(cell: &Picture) -> u8 {
    let middle = image::imageops::crop_imm(
        cell,
        cell.width() / 4,
        cell.height() / 4,
        cell.width() / 2,
        cell.height() / 2,
    );
    let reds: Vec<u8> = middle.to_image().pixels().map(|pixel| pixel[0]).collect();
    reds.iter().max().unwrap() - reds.iter().min().unwrap()
}
