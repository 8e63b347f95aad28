//! The words and the evidence given for moves.

use defuse::internals::grid::Pos;
use defuse::internals::minesweeper::{Options, Position, Series, Solver, Total, hints};
use defuse::internals::play::{Action, Difficulty, Player, Reason};
use proptest::prelude::*;

use crate::{brute, position};

/// The first move that step mode would show.
fn first(rows: &str, total: Total) -> (Pos, Reason) {
    let (position, mut solver) = (position(rows, total), Solver::default());
    let decision = solver.simplest(&position).unwrap();
    (decision.moves[0].pos, solver.explain(&position, &decision).remove(0))
}

fn assert_says(reason: &Reason, words: &str) {
    assert!(reason.text.contains(words), "`{words}` is not in: {}", reason.text);
}

#[test]
fn one_number_names_its_mine_and_what_proves_that() {
    let (pos, reason) = first("1 + 1 + +", Total::Assumed(2));
    assert_eq!((pos, &reason.evidence[..]), (Pos::new(0, 3), &[Pos::new(0, 2), Pos::new(0, 0)][..]));
    assert_says(
        &reason,
        "The 1 at row 0 col 2 already touches its mine, at row 0 col 1, so this cell is safe.",
    );
    let lesson = reason.lesson.unwrap();
    assert_eq!(
        lesson.text,
        "The 1 at B touches only 1 covered cell, so C is a mine. \
         The 1 at D already touches its mine, at C, so A is safe."
    );
    assert_eq!(
        lesson.letters,
        [('A', 3), ('B', 0), ('C', 1), ('D', 2)].map(|(letter, col)| (letter, Pos::new(0, col)))
    );
    assert_eq!((lesson.mines, lesson.pattern.unwrap().difficulty), (vec![Pos::new(0, 1)], Difficulty::Easy));
}

#[test]
fn a_mine_that_is_flagged_needs_no_proof() {
    let (_, reason) = first("1 @ 1 + +", Total::Assumed(2));
    assert_eq!(reason.lettered(), "The 1 at B already touches its mine, at C, so A is safe.");
}

#[test]
fn hints_give_the_cell_away_only_at_the_end() {
    let rows = "+ + + + + + + + + + + +/+ 1 2 1 + + + + + + + +";
    let ladder = hints(&mut Solver::default(), &position(rows, Total::Assumed(5))).unwrap();
    let [exists, look, pattern, answer] = &ladder[..] else { panic!("{ladder:?}") };
    let safe = answer.answer.as_ref().unwrap().0;
    assert!(exists.text.contains("need not guess") && exists.area.is_none() && !safe.is_guess());
    let [first, last] = look.area.unwrap();
    assert!((first.col..=last.col).contains(&safe.pos.col) && last.col < 8 && look.numbers.is_empty());
    assert!(pattern.text.contains("1-2-1 pattern (medium)") && pattern.numbers.len() == 3);
    assert!(ladder[..3].iter().all(|hint| hint.answer.is_none()));
    let flagged = hints(&mut Solver::default(), &position("1 + 1 + @", Total::Known(1))).unwrap();
    assert!(flagged[0].text.ends_with("You have 1 flag on a safe cell.") && !exists.text.contains("flag"));
    let stuck = hints(&mut Solver::default(), &position("+ 1 +", Total::Known(1))).unwrap();
    assert!(stuck[0].text.contains("have to guess") && stuck[2].answer.as_ref().unwrap().0.risk == 0.5);
}

#[test]
fn any_covered_cell_says_what_it_is() {
    let position = position("1 + 1 + + +", Total::Known(2));
    let why = |col| Solver::default().why(&position, Pos::new(0, col)).unwrap();
    assert_eq!(
        [1, 3, 5].map(|col| (why(col).0.action, why(col).0.risk)),
        [(Action::Flag, 0.0), (Action::Open, 0.0), (Action::Open, 0.5)]
    );
    assert_says(&why(1).1, "is a mine");
    assert_says(&why(5).1, "its risk is 50%. Another cell is certain");
}

#[test]
fn patterns_go_by_their_usual_names() {
    for (rows, name, numbers) in [
        ("+ + + + +/1 1 + + +", "1-1 pattern", 2),
        ("+ + + + +/+ 1 2 1 +", "1-2-1 pattern", 3),
        ("+ + + + + +/+ 1 2 2 1 +", "1-2-2-1 pattern", 4),
        ("+ +/+ 1/+ 2/+ 1/+ +", "1-2-1 pattern", 3),
        ("+ + + + + +/+ 1 2 2 + +", "1-2 pattern", 2),
    ] {
        let (_, reason) = first(rows, Total::Assumed(3));
        assert_says(&reason, name);
        assert_eq!(reason.evidence.len(), numbers, "{rows}");
    }
}

#[test]
fn the_simplest_proof_comes_first() {
    let (pos, reason) = first("+ + + + + + + +/1 1 + + + + + ./+ + + + + + + +", Total::Assumed(3));
    assert!(pos.col >= 6);
    assert_says(&reason, "touches no mine");
}

#[test]
fn the_mine_count_is_the_last_resort() {
    assert_says(&first("1 + + +", Total::Known(1)).1, "every mine is accounted for");
    assert_says(&first("1 + +/+ + +", Total::Known(1)).1, "Mine count: 1 mine is still to be found");
    assert_says(&first("1 + +/+ + +", Total::Assumed(1)).1, "only assumed");
}

#[test]
fn an_endgame_gives_the_exact_chance() {
    assert_says(
        &first("+ 1 +", Total::Known(1)).1,
        "wins in 1 of the 2 possible layouts: a 50% chance to win",
    );
}

#[test]
fn a_guess_that_is_not_the_safest_says_why() {
    let (series, mut solver) = (Series { width: 30, height: 16, mines: 99, seed: 2 }, Solver::default());
    let (mut riskier, mut coin_flips) = (0, 0);
    for game in 0..150 {
        let played = series.play(&mut solver, game, |turn| {
            let Some(guess) = turn.decision.moves.last().filter(|last| last.is_guess()) else {
                return Ok(());
            };
            let chances = turn.player.probabilities(turn.position)?;
            let safer = chances.cells().iter().flatten().any(|&chance| chance < guess.risk - 0.0005);
            let reason = turn.player.explain(turn.position, turn.decision).remove(0);
            assert_says(&reason, if safer { "%), but " } else { "No cell is safer" });
            riskier += usize::from(safer);
            if reason.text.contains("It is in a 50/50") {
                assert!((guess.risk - 0.5).abs() < 1e-9);
                coin_flips += 1;
            }
            Ok(())
        });
        played.unwrap();
    }
    assert!(riskier > 10 && coin_flips > 0, "{riskier} and {coin_flips}");
}

proptest! {
    #![proptest_config(brute::config(2000))]

    #[test]
    fn rivals_have_their_true_chances((board, total) in brute::small_board(8)) {
        let layouts = brute::layouts(&board, Some(total));
        let position = Position::new(board.clone(), Total::Known(total)).unwrap();
        for rival in Solver::default().rivals(&position).unwrap() {
            let pos = Pos::new(rival.row, rival.col);
            let wins = brute::wins_by_opening(&board, &layouts, pos) as f64 / layouts.len() as f64;
            prop_assert!((rival.risk - brute::chance(&board, &layouts, pos)).abs() < 1e-9);
            prop_assert!((rival.wins.unwrap() - wins).abs() < 1e-9, "{rival:?} against {wins}");
        }
    }

    #[test]
    fn a_proof_from_numbers_needs_no_total_and_the_first_needs_only_its_evidence(
        (board, total) in brute::small_board(12),
    ) {
        let position = Position::new(board.clone(), Total::Known(total)).unwrap();
        let mut solver = Solver::new(Options { flags: true, ..Options::default() });
        let decision = solver.simplest(&position).unwrap();
        let any_total = brute::layouts(&board, None);
        let proved = |layouts: &[u32], pos| [0.0, 1.0].contains(&brute::chance(&board, layouts, pos));
        let unmarked = !board.to_string().contains('@');
        for (index, (step, reason)) in decision.moves.iter().zip(solver.explain(&position, &decision)).enumerate() {
            if reason.text.contains(", so this cell is") {
                prop_assert_eq!(proved(&any_total, step.pos), !reason.text.contains("Mine count"));
                if index == 0 && unmarked && !reason.evidence.is_empty() {
                    prop_assert!(proved(&brute::layouts_fitting(&board, &reason.evidence, None), step.pos));
                }
            }
        }
    }
}
