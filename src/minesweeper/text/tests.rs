use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::minesweeper::{Field, FirstClick};
use crate::play::Action;

const CLEAN: &str = "+ + 1 . .\n@ 2 1 . .\n1 1 . . .";

fn read(text: &str) -> String {
    parse(text).map_or_else(|error| error.to_string(), |board| board.to_string())
}

#[test]
fn other_gaps_and_signs_give_the_same_board() {
    let swaps: [&[(&str, &str)]; 20] = [
        &[(" ", "")],
        &[(" ", "\t")],
        &[(" ", ",")],
        &[(" ", "; ")],
        &[(" ", " | ")],
        &[(" ", "\u{a0}  ")],
        &[(" ", "\",\"")],
        &[(" ", ","), ("\n", ",,\n,,,,\n")],
        &[("\n", "\r\n")],
        &[("\n", "\r")],
        &[("\n", "  \n\n")],
        &[(".", "0")],
        &[("+", "#"), ("@", "F")],
        &[("+", "-"), (".", "0"), (" ", "")],
        &[("+", "X"), ("@", "!")],
        &[("+", "#"), (".", "_")],
        &[("+", "■"), (".", "□"), ("@", "⚑")],
        &[("+", "⬜"), (".", "0\u{fe0f}\u{20e3}"), ("@", "🚩"), (" ", "")],
        &[("+", "⬜"), (".", "⬛")],
        &[(" ", ""), ("...", "…")],
    ];
    for swap in swaps {
        let typed = swap.iter().fold(CLEAN.to_owned(), |text, (from, to)| text.replace(from, to));
        assert_eq!(read(&typed), CLEAN, "{typed}");
    }
}

#[test]
fn what_surrounds_the_board_is_passed_over() {
    for typed in [
        "\u{feff}\n# My board, 5x3, 2 mines\n\n+ + 1 . .\n@ 2 1 . .\n1 1 . . .\n\nWhat now?",
        "Look:\n```text\n+ + 1 . .\n@ 2 1 . .\n1 1 . . .\n```\n",
        "30x16\n=====\n> + + 1 . .\n> @ 2 1 . .\n> 1 1 . . .",
        "  0 1 2 3 4\n0 + + 1 . .\n1 @ 2 1 . .\n2 1 1 . . .\n  0 1 2 3 4",
        "1 2 3 4 5\n+ + 1 . .\n@ 2 1 . .\n1 1 . . .",
        "  01234\n0 ++1..\n1 @21..\n2 11...",
        "0: + + 1 . .\n1: @ 2 1 . .\n2: 1 1 . . .",
        "1. ++1..\n2. @21..\n3. 11...",
        "  A B C D E\n1 + + 1 . .\n2 @ 2 1 . .\n3 1 1 . . .",
        ",0,1,2,3,4\n0,+,+,1,.,.\n1,@,2,1,.,.\n2,1,1,.,.,.",
        "| | 1 | 2 | 3 | 4 | 5 |\n|---|:-:|---|---|---|---|\n|1|+|+|1|.|.|\n|2|@|2|1|.|.|\n|3|1|1|.|.|.|",
        "|A|B|C|D|E|\n|-|-|-|-|-|\n|-|-|1|0|0|\n|@|2|1|0|0|\n|1|1|0|0|0|",
        "|My board|||||\n|A|B|C|D|E|\n|-|-|-|-|-|\n|-|-|1|0|0|\n|@|2|1|0|0|\n|1|1|0|0|0|",
        "|+|+|1|.|.|\n|-|-|-|-|-|\n|@|2|1|.|.|\n|1|1|.|.|.|",
        "+-----+\n|++1..|\n|@21..|\n|11...|\n+-----+",
        "┌─────┐\n│++1..│\n│@21..│\n│11...│\n└─────┘",
        "[[\"+\",\"+\",1,0,0],\n [\"@\",2,1,0,0],\n [1,1,0,0,0]]",
    ] {
        assert_eq!(read(typed), CLEAN, "{typed}");
    }
}

#[test]
fn a_row_that_looks_like_something_else_is_kept() {
    assert_eq!(read("---\n-1-\n---"), "+ + +\n+ 1 +\n+ + +");
    assert_eq!(read("A,B,C\n-,-,-\n-,1,-"), "+ + +\n+ 1 +");
    assert_eq!(read("###\n#1#"), "+ + +\n+ 1 +");
    assert_eq!(read("1 2 3\n+ + +"), "1 2 3\n+ + +");
    assert_eq!(read("1 + +\n2 + +"), "1 + +\n2 + +");
    assert_eq!(read("1 2\n1 +\n2 +"), "1 2\n1 +\n2 +");
    assert_eq!(read("(1)[+]\n(2)[+]"), "1 +\n2 +");
    assert_eq!(read("~~~\n+~~\n1++"), "~ ~ ~\n+ ~ ~\n1 + +");
    assert_eq!(read("~~~\n+++\n1++\n~~~"), "+ + +\n1 + +");
    assert_eq!(read("1x1\n1*1"), "1 x 1\n1 * 1");
}

#[test]
fn what_could_be_misread_is_refused_by_line() {
    for (typed, message) in [
        ("", "there is no board"),
        ("Only words", "there is no board"),
        ("+ +\n+ + 1\n+ + 1", "line 1: the row has 2 cells, but line 2 has 3"),
        ("\n+ + 1\n+ 9 1", "line 3: `9` is no Minesweeper cell"),
        ("+ + q\n+ + 1", "line 1: `q` is no"),
        ("+ 1.0 +\n+ 1.0 +", "line 1: `1.0` is not one cell"),
        ("+,,1\n+,,1", "line 1: field 2 is empty"),
        (". 1 0\n. 1 0", "line 1: `.` could be a hidden cell or a zero"),
        ("+ 1 .\n- 1 .", "line 2: `-` could be"),
        ("+ 1 .\nX 1 .", "line 2: `X` could be"),
        ("+++\n+1+\n---", "line 3: the dashes could be a ruler or a row"),
        (&format!("A,B,C,D,E,F,G,H,I{}", "\n-,-,-,-,-,-,-,-,-".repeat(10)), "line 2: the dashes could be"),
        ("Board: + + 1\n+ + 1", "line 1: there are words among the cells"),
        ("++1..\n++1.. here", "line 2: there are words among the cells"),
        ("+ + 1 .\n+ flag 1 .", "line 2: there are words among the cells"),
        ("++ab1..\n++++1..", "line 1: there are words among the cells"),
        ("=+ + +\n+ + +", "line 1: `=+` is not one cell"),
        ("+++AA+++\n+++", "line 1: there are words among the cells"),
        ("MM111\n11111", "line 1: there are words among the cells"),
        ("+ + 1 one\n+ + 1 two", "line 1: there are words among the cells"),
        ("+ 1\nand\n+ 1", "line 2: there are words between the rows"),
        ("+ 1\n+ 1\n\n+ 2\n+ 2", "line 4: a second board"),
        (&"+".repeat(MAX_SIDE + 1), "line 1: the row has 301 cells"),
        (&"+\n".repeat(MAX_SIDE + 1), "line 301: the board has more than 300 rows"),
    ] {
        assert!(read(typed).starts_with(message), "{typed:?} gave: {}", read(typed));
    }
}

const BOARD_FILE: &str = "# MINESWEEPER-BOARD v0.1\n# Render: ascii\n\ncomment: mines: 7\nrows: 3\ncolumns: 5\nmines: 2\n\
    game_mode: classic\n\n[real]\n2*100\n*2100\n11000\n\n[view]\nUU100\nF2100\n11000\n";

#[test]
fn other_tools_files_give_their_view_and_their_total() {
    let emoji = BOARD_FILE.replace("UU", "⬜⬜").replace("\nF", "\n🚩");
    for file in
        ["5x3x2\nHH100\nF2100\n11000\n", "Stuck!\n5x3x2\r\nI?100\r\nO2100\r\n11000", BOARD_FILE, &emoji]
    {
        let typed = super::read(file).unwrap();
        assert_eq!((typed.board.to_string().as_str(), typed.mines), (CLEAN, Some(2)), "{file}");
    }
    assert_eq!(read(&BOARD_FILE.replace("UU100\nF", "#X100\n@")), "x * 1 . .\n* 2 1 . .\n1 1 . . .");
    assert_eq!(read("1x2x1\n1*2*1"), "1 x 2 x 1\n1 * 2 * 1");
}

#[test]
fn a_position_is_saved_with_its_total() {
    let position =
        crate::minesweeper::Position::new(parse(CLEAN).unwrap(), crate::minesweeper::Total::Known(2));
    assert_eq!(to_mine_file(&position.unwrap()), "5x3x2\nHH100\nF2100\n11000\n");
}

#[test]
fn other_tools_files_that_cannot_be_used_say_why() {
    for (file, message) in [
        ("RawVF_Version: Rev5\nBoard:\n0*0\n000", "this is a RawVF replay file"),
        ("5x3x2\nHH100\nF2100", "the header says 3 rows, but the board has 2"),
        (&BOARD_FILE.replace("[view]", "[other]"), "this .board file has no [view]"),
        (&BOARD_FILE.replace("mines: 2", "mines: two"), "line 7: `mines` must be"),
        (&BOARD_FILE.replace("F2100", "F2900"), "line 17: `9` is no"),
    ] {
        assert!(read(file).starts_with(message), "{file:?} gave: {}", read(file));
    }
}

/// A game after a few clicks, lost or not.
fn played() -> impl Strategy<Value = Board> {
    (1..14_usize, 1..14_usize, any::<u64>(), prop::collection::vec((0..196_usize, any::<bool>()), 0..9))
        .prop_map(|(width, height, seed, clicks)| {
            let mut field = Field::new(width, height, width * height / 5, FirstClick::Safe, seed);
            for (cell, flags) in clicks {
                let pos = crate::grid::Pos::new(cell / width % height, cell % width);
                field.apply(if flags { Action::Flag } else { Action::Open }, pos);
            }
            field.board().clone()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, max_local_rejects: u32::MAX, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_real_board_reads_back(board in played(), gap in prop::sample::select(vec![" ", "", ",", "\t"])) {
        prop_assert_eq!(parse(&board.to_string().replace(' ', gap)).map_err(|e| e.to_string()), Ok(board));
    }

    #[test]
    fn a_numbered_board_reads_back(board in played(), first in 0..2_usize) {
        let header: String = (first..).take(board.width()).map(|col| format!(" {col}")).collect();
        let text = board.to_string();
        let rows = (first..).zip(text.lines()).map(|(row, cells)| format!("\n{row} {cells}"));
        prop_assert_eq!(parse(&(header + &rows.collect::<String>())).map_err(|e| e.to_string()), Ok(board));
    }

    #[test]
    fn a_slip_of_the_finger_never_changes_the_size(
        board in played().prop_filter("too small to tell", |board| board.width().min(board.height()) > 4),
        gap in prop::sample::select(vec![" ", "", ","]),
        (at, cut, put) in (any::<prop::sample::Index>(), 0..2_usize, "[ -~\\t]{0,2}"),
    ) {
        let mut text = board.to_string().replace(' ', gap);
        let at = at.index(text.len());
        text.replace_range(at..at + cut, &put);
        if let Ok(read) = parse(&text) {
            prop_assert_eq!((read.width(), read.height()), (board.width(), board.height()), "{}", text);
        }
    }

    #[test]
    fn noise_is_a_board_or_a_message(text in "[-+.0-3@x#aF|,:\\t\\n `é(\\u{1b}─]{0,40}") {
        if let Err(error) = parse(&text) {
            let message = error.to_string();
            prop_assert!(message.starts_with("line ") || message == NO_BOARD, "{}", message);
        }
    }
}
