//! What a grid can be laid over that is no Minesweeper: other puzzles, text, and the panel beside a board.

use defuse::internals::draw::{Canvas, Colour, blank, centre_of, inset, rgb};
use defuse::internals::grid::Grid;
use defuse::internals::pixels::{self, Lattice, Picture, Rect};

use super::marks::{Icon, Lettering};
use super::sprites::Sprites;
use super::theme::{Finish, apart};
use crate::generator::dice::{BLACK, Dice, WHITE, lightness, mix, plain_ink, with_lightness};
use crate::generator::icons::{self, Place};
use crate::generator::style::raise;
use crate::generator::{Font, photo};

const WORDS: [&str; 14] = [
    "Game",
    "Help",
    "Time: 12",
    "010",
    "1 2 1",
    "Level 3",
    "the best",
    "Mines left",
    "00:41",
    "2024",
    "I l 1 |",
    "New",
    "99",
    "free games online",
];

/// A sudoku, a calendar, a table, a crossword, an empty table, a chessboard without pieces and with them,
/// tiles with pictures, a photo and a page.
const KINDS: [usize; 15] = [0, 1, 2, 3, 3, 4, 5, 6, 6, 6, 7, 8, 9, 9, 9];

/// Fills the cells of `lattice` with something else.
pub fn paint(dice: &mut Dice, picture: &mut Picture, lattice: &Lattice, fonts: &[Font], sprites: &Sprites) {
    let (area, pitch, kind) = (lattice.bounds(), lattice.pitch_y, *dice.pick(&KINDS));
    let (is_white, lettering) = (dice.chance(0.6), Lettering::roll(dice, fonts, pitch));
    let paper =
        if is_white || kind == 4 { dice.colour(0.965, 1.0, 0.02) } else { dice.colour(0.05, 1.0, 0.3) };
    picture.rectangle(area, paper);
    match kind {
        8 => return picture.stamp(&photo(dice, area.width, area.height), area.x, area.y),
        9 => return page(dice, picture, area, paper, fonts),
        _ => {}
    }
    let line = mix(paper, plain_ink(paper), *dice.pick(&[0.0, 0.15, 0.3, 0.8]));
    let (filled, dark) = (dice.between(0.2, 1.0), mix(paper, plain_ink(paper), dice.between(0.22, 0.8)));
    let dark = mix(dark, with_lightness(dice.colour(0.5, 0.5, 0.6), lightness(dark)), dice.between(0.0, 1.0));
    let (pieces, has_headings) = ([(); 3].map(|()| Icon::unknown(dice)), kind == 2 && dice.chance(0.7));
    let men = [(); 4].map(|()| {
        if dice.chance(0.6) { dice.pick(&sprites.pieces) } else { dice.pick(&sprites.mines) }.clone()
    });
    let (is_drawn, kinds_of_men) = (dice.chance(0.3), dice.int(1..=men.len()));
    for pos in Grid::filled(lattice.cols, lattice.rows, ()).positions() {
        let (cell, is_heading) = (lattice.cell(pos), has_headings && pos.row * pos.col == 0);
        let paper = match kind {
            3 if dice.chance(0.2) => BLACK,
            5 | 6 if (pos.row + pos.col) % 2 == 1 => dark,
            _ if is_heading => mix(paper, dark, 0.25),
            _ => paper,
        };
        let mut sprite = blank(cell.width, cell.height, line);
        let centre = centre_of(
            Finish::flat(paper, if matches!(kind, 5 | 6) { 0.0 } else { 0.02 }).paint(&mut sprite, false),
        );
        let text = match kind {
            _ if is_heading => (pos.row + pos.col).to_string(),
            1 => ((pos.row * lattice.cols + pos.col) % 31 + 1).to_string(),
            _ if !dice.chance(filled) => String::new(),
            0 | 2 => dice.int(1..=9).to_string(),
            3 if filled > 0.6 => char::from(b'A' + dice.int(0..=25) as u8).to_string(),
            _ => String::new(),
        };
        if !text.is_empty() && paper != BLACK {
            lettering.write(
                &mut sprite,
                &text,
                centre,
                pitch / if text.len() > 1 { 1.4 } else { 1.0 },
                plain_ink(paper),
            );
        } else if kind == 3 && dice.chance(0.3) {
            fonts[0].write(&mut sprite, &dice.int(1..=60).to_string(), (2.0, 3.0), 0.2 * pitch, BLACK);
        } else if kind == 7 && dice.chance(0.5 + filled / 2.0) || kind == 6 && dice.chance(filled * 0.6) {
            let side = if 2 * pos.row < lattice.rows { BLACK } else { WHITE };
            let man = Icon::Sprite(dice.pick(&men[..kinds_of_men]).clone(), side, false);
            let piece = if kind == 6 && !is_drawn { &man } else { dice.pick(&pieces) };
            piece.draw(&mut sprite, Place { centre, size: 0.75 * pitch, paper }, &lettering);
        }
        picture.stamp(&sprite, cell.x, cell.y);
    }
}

/// Lines of text, stripes or nothing at all.
fn page(dice: &mut Dice, picture: &mut Picture, area: Rect, paper: Colour, fonts: &[Font]) {
    let (font, size, kind) = (dice.pick(fonts), dice.between(7.0, 18.0), dice.int(0..=5));
    for y in (area.y..area.bottom()).step_by((size * dice.between(1.6, 4.0)) as usize) {
        let words: Vec<&str> = (0..dice.int(0..=8)).map(|_| *dice.pick(&WORDS)).collect();
        match kind {
            0 => picture.rectangle(Rect { y, height: 2, ..area }, plain_ink(paper)),
            1 => picture.rectangle(Rect { x: area.x + y - area.y, width: 2, ..area }, plain_ink(paper)),
            2 if size < 11.0 => {}
            _ => {
                font.write(picture, &words.join(" "), (area.x as f32 + 4.0, y as f32), size, plain_ink(paper))
            }
        }
    }
}

/// Paints the cells of one outer line as what lies beside a board: numbers, buttons, a header or a frame.
pub fn border(dice: &mut Dice, picture: &mut Picture, cells: &[Rect], colours: [Colour; 2], fonts: &[Font]) {
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    let area = Rect::new(first.x, first.y, last.right().abs_diff(first.x), last.bottom().abs_diff(first.y));
    let (pitch, kind, any) = (first.height as f32, dice.int(0..=8), dice.colour(0.0, 1.0, 0.3));
    let paper = if (4..8).contains(&kind) {
        apart(dice, |dice| dice.colour(0.0, 1.0, 0.3), &colours)
    } else {
        *dice.pick(&[any, any, colours[0], colours[1], WHITE])
    };
    picture.rectangle(area, paper);
    let (lettering, start, is_lettered) =
        (Lettering::roll(dice, fonts, pitch), dice.int(0..=1), dice.chance(0.3));
    let button = dice.colour(0.2, 0.9, 0.7);
    for (index, &cell) in cells.iter().enumerate() {
        let place = Place { centre: centre_of(cell), size: 0.7 * pitch, paper };
        match kind {
            0 | 1 => {
                let text = if is_lettered {
                    char::from(b'A' + (index % 26) as u8).to_string()
                } else {
                    (index + start).to_string()
                };
                lettering.write(
                    picture,
                    &text,
                    place.centre,
                    pitch / if text.len() > 1 { 1.4 } else { 1.0 },
                    plain_ink(paper),
                );
            }
            2 | 3 if index % 4 == start || dice.chance(0.3) => {
                raise(picture, inset(cell, 1), 2, button);
                if dice.chance(0.3) {
                    icons::face(picture, place)
                } else {
                    Icon::unknown(dice).draw(picture, place, &lettering)
                }
            }
            2..=5 if area.width > area.height && index % 5 == 2 => {
                let (ink, size) =
                    (*dice.pick(&[plain_ink(paper), rgb(0xff0000)]), dice.between(0.3, 0.7) * pitch);
                dice.pick(fonts).write_centred(picture, WORDS[dice.int(0..=12)], place.centre, size, ink);
            }
            _ => {}
        }
    }
    // The foot of a header, whose numbers and buttons take no notice of the grid.
    for _ in 0..dice.int(2..=4) * usize::from(kind == 8) {
        let (mut strip, size) = (blank(area.width, area.height, paper), dice.between(0.5, 1.3) * pitch);
        strip.stamp(&pixels::cut(picture, area), 0, 0);
        let spot = (dice.between(0.0, 1.0) * area.width as f32, dice.between(-0.1, 0.5) * area.height as f32);
        match dice.chance(0.5) {
            true => dice.pick(fonts).write_centred(
                &mut strip,
                &dice.int(0..=99).to_string(),
                spot,
                size,
                plain_ink(paper),
            ),
            false => strip.rectangle(
                Rect::new(spot.0 as i32, (spot.1 - size / 2.0) as i32, size as u32, size as u32),
                button,
            ),
        }
        picture.stamp(&strip, area.x, area.y);
    }
    if kind >= 4 && dice.chance(0.6) {
        picture.frame(area, dice.pixels(1..=4), dice.colour(0.0, 1.0, 0.2));
    }
}
