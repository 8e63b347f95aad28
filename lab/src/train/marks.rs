//! The digits, flags and mines of a theme, with the oddities that real games have.

use std::f32::consts::TAU;

use defuse::internals::draw::{Canvas, Colour, Spot, blank, rgb};
use defuse::internals::pixels::{Picture, Rect};
use image::imageops;

use super::sprites::{Sprite, Sprites};
use crate::generator::Font;
use crate::generator::dice::{BLACK, Dice, WHITE, legible, mix, plain_ink};
use crate::generator::icons::{Flag, Mine, Place};

/// A font, made less like the templates by stretching, slanting, thickening or coarse pixels.
pub struct Lettering<'a> {
    font: &'a Font,
    /// Lengths are shares of the cell's size.
    pub height: f32,
    offset: Spot,
    stretch: f32,
    slant: f32,
    boldness: f32,
    /// How many pixels tall a pixel font is.
    dots: Option<f32>,
    /// An outline or a shadow: its colour, and how far it is moved.
    halo: Option<(Colour, f32)>,
}

impl<'a> Lettering<'a> {
    pub fn roll(dice: &mut Dice, fonts: &'a [Font], pitch: f32) -> Self {
        let height = if dice.chance(0.25) { dice.between(0.22, 0.86) } else { dice.between(0.38, 0.7) };
        let height = if pitch > 40.0 && dice.chance(0.3) { dice.between(7.0, 14.0) / pitch } else { height };
        let stray = if dice.chance(0.1) { 0.5 * (0.95 - height).min(0.5) } else { 0.05 };
        Self {
            font: dice.pick(fonts),
            height: height.max(6.5 / pitch),
            offset: (dice.between(-stray, stray), dice.between(-stray, stray)),
            stretch: if dice.chance(0.45) { dice.between(0.8, (0.95 / height).min(1.5)) } else { 1.0 },
            slant: if dice.chance(0.08) { dice.between(0.0, 0.25) } else { 0.0 },
            boldness: if dice.chance(0.25) { dice.between(0.01, 0.07) } else { 0.0 },
            dots: dice.chance(0.2).then(|| dice.int(7..=12) as f32),
            halo: (pitch > 17.0 && dice.chance(0.14))
                .then(|| (*dice.pick(&[BLACK, WHITE, rgb(0x606060)]), *dice.pick(&[0.0, 0.04]))),
        }
    }

    /// Wide, heavy and without oddities, as in the best known games.
    pub fn make_bold(&mut self, dice: &mut Dice) {
        (self.height, self.stretch) = (dice.between(0.5, 0.7), dice.between(1.0, 1.4));
        (self.offset, self.slant, self.boldness) = ((0.0, 0.0), 0.0, dice.between(0.02, 0.08));
    }

    pub fn write(&self, picture: &mut Picture, text: &str, centre: Spot, size: f32, ink: Colour) {
        let drawn = self.dots.unwrap_or(self.height * size * 1.5).round();
        let side = (drawn * (1.0 + 0.8 * text.len() as f32)) as u32 & !1;
        let (mut sheet, middle) = (blank(side, side, BLACK), side as f32 / 2.0);
        for turn in 0..if self.boldness > 0.0 { 6 } else { 1 } {
            let (sin, cos) = (TAU * turn as f32 / 6.0).sin_cos();
            let at = (
                middle + self.boldness * drawn * cos,
                middle + (drawn % 2.0) / 2.0 + 0.5 * self.boldness * drawn * sin,
            );
            self.font.write_centred(&mut sheet, text, at, drawn, WHITE);
        }
        let scale = drawn / (self.height * size);
        let inked = |x: f32, y: f32| {
            let (x, y) = (x - centre.0 - self.offset.0 * size, y - centre.1 - self.offset.1 * size);
            let (x, y) = (middle + (x + self.slant * y) * scale / self.stretch, middle + y * scale);
            let value =
                sheet.get_pixel_checked(x as u32, y as u32).map_or(0.0, |pixel| f32::from(pixel[0]) / 255.0);
            if self.dots.is_some() { f32::from(value > 0.38) } else { value }
        };
        let cover = |(x, y): Spot, reach: f32| {
            [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
                .map(|(dx, dy)| inked(x + dx * reach, y + dy * reach))
        };
        let half = (0.5 * size * text.len() as f32) as i32 + 1;
        let area =
            Rect::new(centre.0 as i32 - half, centre.1 as i32 - half, 2 * half as u32, 2 * half as u32);
        if let Some((colour, shift)) = self.halo {
            let reach = if shift > 0.0 { 0.2 } else { 0.035 * size };
            picture.shade(area, colour, |(x, y)| {
                0.8 * cover((x - shift * size, y - shift * size), reach).into_iter().fold(0.0, f32::max)
            });
        }
        picture.shade(area, ink, |spot| cover(spot, 0.25).iter().sum::<f32>() / 4.0);
    }
}

/// What is drawn on a tile for a flag or a mine.
pub enum Icon {
    Nothing,
    Flag(Flag, f32),
    /// The mine, and a colour to tint it with.
    Mine(Mine, Option<Colour>),
    Letter(&'static str, Colour),
    /// The sprite, the ink for a stencil, and whether it is mirrored.
    Sprite(Sprite, Colour, bool),
    /// Shapes in shares of the icon's size, each with its colour.
    Shapes(Vec<(Vec<Spot>, Colour)>),
    /// The same as lines.
    Outlines(Vec<(Vec<Spot>, Colour)>),
}

impl Icon {
    pub fn flag(dice: &mut Dice, sprites: &Sprites) -> Self {
        let red = mix(rgb(0xf01010), dice.colour(0.3, 0.7, 1.0), dice.between(0.0, 0.35));
        match dice.int(0..=139) {
            100..=131 => Self::sprite(dice, &sprites.flags, red),
            132..=139 => Self::Nothing,
            0..=41 => {
                Self::Flag(Flag::roll(dice), if dice.chance(0.25) { dice.between(-0.35, 0.35) } else { 0.0 })
            }
            42..=80 => Self::pennant(dice, red),
            81..=83 => Self::Nothing,
            84..=90 => Self::Letter(
                dice.pick::<&str>(&["F", "F", "F", "F", "P", "!", "M", "X", "FLAG", "Flag", "|>"]),
                *dice.pick(&[red, red, BLACK]),
            ),
            91..=93 => Self::Shapes(vec![(star(dice, 16, 1.0), *dice.pick(&[red, red, BLACK]))]),
            _ => Self::unknown(dice),
        }
    }

    pub fn mine(dice: &mut Dice, sprites: &Sprites) -> Self {
        match dice.int(0..=139) {
            100..=133 => Self::sprite(dice, &sprites.mines, BLACK),
            134..=139 => {
                Self::Shapes(vec![(star(dice, 16, 1.0), *dice.pick(&[BLACK, BLACK, rgb(0xf01010)]))])
            }
            0..=21 => Self::bomb(dice),
            22..=72 => Self::Mine(Mine::roll(dice), dice.chance(0.25).then(|| dice.colour(0.15, 0.7, 1.0))),
            73..=78 => Self::Letter(
                dice.pick::<&str>(&["*", "*", "B", "M", "X", "@"]),
                *dice.pick(&[BLACK, rgb(0xd00000)]),
            ),
            79..=80 => Self::Nothing,
            81..=88 => Self::blast(dice),
            _ => Self::unknown(dice),
        }
    }

    pub fn sprite(dice: &mut Dice, sprites: &[Sprite], usual_ink: Colour) -> Self {
        let any = dice.colour(0.0, 1.0, 1.0);
        Self::Sprite(dice.pick(sprites).clone(), *dice.pick(&[usual_ink, BLACK, any]), dice.chance(0.2))
    }

    /// A picture that says nothing, as some skins have on their hidden or their empty cells.
    pub fn ornament(dice: &mut Dice, sprites: &Sprites) -> Self {
        match dice.int(0..=3) {
            0 => Self::unknown(dice),
            1 => Self::Shapes(vec![(star(dice, 16, 1.0), dice.colour(0.2, 0.9, 0.5))]),
            _ => Self::sprite(dice, &sprites.others, BLACK),
        }
    }

    /// A ball with a highlight and a burning fuse, as the emoji has it.
    fn bomb(dice: &mut Dice) -> Self {
        let (size, side, ball) =
            (dice.between(0.65, 0.9), *dice.pick(&[1.0, 1.0, -1.0]), dice.colour(0.05, 0.3, 0.3));
        let (tip, spark) = (
            (side * dice.between(0.2, 0.42), -0.42),
            *dice.pick(&[rgb(0xff2020), rgb(0xffa020), rgb(0xffe060)]),
        );
        let mut disc = |size: f32, (x, y): Spot| {
            star(dice, 14, 1.0).into_iter().map(|spot| (x + size * spot.0, y + size * spot.1)).collect()
        };
        Self::Shapes(vec![
            (vec![(-0.12, 0.0), tip, (0.12, 0.05)], ball),
            (disc(size, (-0.06 * side, 0.1)), ball),
            (disc(0.3 * size, (-0.18, -0.02)), mix(ball, WHITE, 0.35)),
            (disc(0.22, tip), spark),
        ])
    }

    pub fn blast(dice: &mut Dice) -> Self {
        let points = 2 * dice.int(5..=9);
        let inner = star(dice, points, 0.55).into_iter().map(|(x, y)| (0.55 * x, 0.55 * y)).collect();
        Self::Shapes(vec![
            (star(dice, points, 0.55), *dice.pick(&[rgb(0xe03010), rgb(0xff8000), BLACK])),
            (inner, rgb(0xffd030)),
        ])
    }

    /// A flag as emoji and hand-drawn art have it: a cloth of any shape on a pole that may hardly show.
    pub fn pennant(dice: &mut Dice, red: Colour) -> Self {
        let (side, lean, width) = (
            *dice.pick(&[1.0, 1.0, -1.0]),
            dice.between(-0.1, 0.25) * f32::from(dice.chance(0.4)),
            dice.between(0.03, 0.08),
        );
        let (x, drop, tip) = (dice.between(-0.4, -0.05), dice.between(-0.05, 0.3), dice.between(0.3, 0.5));
        let cloth = if dice.chance(0.72) { red } else { dice.colour(0.1, 0.95, 1.0) };
        let pole = *dice.pick(&[cloth, BLACK, WHITE, rgb(0x909090), rgb(0x805020), rgb(0xd0d0e0)]);
        let (middle, foot) =
            (dice.between(-0.35, drop), dice.between(0.0, 0.3) * f32::from(dice.chance(0.5)) + width);
        let edge = if dice.chance(0.65) {
            vec![(tip, middle)]
        } else {
            vec![
                (0.1, -0.4),
                (tip, -0.48),
                (tip - dice.between(0.0, 0.2), -0.2),
                (tip, drop),
                (0.1, drop + 0.08),
            ]
        };
        let mut shapes = vec![
            (
                vec![
                    (x - width, -0.5),
                    (x + width, -0.5),
                    (x + width, 0.4),
                    (x + foot, 0.5),
                    (x - foot, 0.5),
                    (x - width, 0.4),
                ],
                pole,
            ),
            ([vec![(x, -0.5)], edge, vec![(x, drop)]].concat(), cloth),
        ];
        if dice.chance(0.1) {
            shapes.remove(0);
        }
        if dice.chance(0.25) {
            let outline = |(corners, _): &(Vec<Spot>, Colour)| {
                (corners.iter().map(|&(x, y)| (1.12 * x + 0.02, 1.1 * y + 0.03)).collect(), rgb(0x202020))
            };
            shapes = shapes.iter().map(outline).chain(shapes.clone()).collect();
        }
        shapes
            .iter_mut()
            .flat_map(|shape| &mut shape.0)
            .for_each(|spot| spot.0 = side * (spot.0 + lean * spot.1));
        if dice.chance(0.12) { Self::Outlines(shapes) } else { Self::Shapes(shapes) }
    }

    /// A gem, a skull or a flower, as far as a template can tell.
    pub fn unknown(dice: &mut Dice) -> Self {
        let shape = |layer: usize, dice: &mut Dice| {
            let (points, dent, size) =
                (dice.int(3..=12), dice.between(0.45, 1.0), 1.0 / (1.0 + layer as f32));
            let (dx, dy) = (dice.between(-0.4, 0.4) * (1.0 - size), dice.between(-0.4, 0.4) * (1.0 - size));
            (
                star(dice, points, dent).into_iter().map(|(x, y)| (x * size + dx, y * size + dy)).collect(),
                dice.colour(0.05, 0.95, 1.0),
            )
        };
        Self::Shapes((0..dice.int(1..=4)).map(|layer| shape(layer, dice)).collect())
    }

    pub fn draw(&self, picture: &mut Picture, place: Place, lettering: &Lettering) {
        let (paper, (x, y)) = (place.paper, place.centre);
        match self {
            Self::Nothing => {}
            Self::Flag(flag, slant) => {
                let mut sheet = Picture::from_pixel(picture.width(), picture.height(), paper);
                flag.draw(&mut sheet, place);
                for (px, py, pixel) in sheet.enumerate_pixels().filter(|pixel| *pixel.2 != paper) {
                    let shifted = px as f32 + slant * (py as f32 - y);
                    picture.rectangle(Rect::new(shifted.round() as i32, py as i32, 1, 1), *pixel);
                }
            }
            Self::Mine(mine, None) => mine.draw(picture, place),
            Self::Mine(mine, Some(tint)) => {
                let mut sheet = Picture::from_pixel(picture.width(), picture.height(), WHITE);
                mine.draw(&mut sheet, Place { paper: WHITE, ..place });
                let whole = Rect::new(0, 0, sheet.width(), sheet.height());
                picture.shade(whole, legible(*tint, paper), |(x, y)| {
                    1.0 - f32::from(sheet[(x as u32, y as u32)][2]) / 255.0
                });
            }
            Self::Letter(text, ink) => {
                let ink = if *ink == BLACK { plain_ink(paper) } else { legible(*ink, paper) };
                let size = picture.height() as f32 / (0.6 * text.len() as f32).max(1.0);
                lettering.write(picture, text, place.centre, size, ink);
            }
            Self::Sprite(Sprite { picture: art, is_stencil }, ink, is_mirrored) => {
                let side = (place.size.round() as u32).max(2);
                let mut art = imageops::resize(&**art, side, side, imageops::FilterType::Triangle);
                if *is_mirrored {
                    imageops::flip_horizontal_in_place(&mut art);
                }
                let (left, top) = ((x - side as f32 / 2.0) as i32, (y - side as f32 / 2.0) as i32);
                for (dx, dy, &pixel) in art.enumerate_pixels() {
                    let [red, green, blue, _] = if *is_stencil { legible(*ink, paper) } else { pixel }.0;
                    let spot = Rect::new(left + dx as i32, top + dy as i32, 1, 1);
                    picture.shade(spot, [red, green, blue, u8::MAX].into(), |_| f32::from(pixel[3]) / 255.0);
                }
            }
            Self::Shapes(shapes) | Self::Outlines(shapes) => {
                for (index, (corners, colour)) in shapes.iter().enumerate() {
                    let corners: Vec<Spot> =
                        corners.iter().map(|&(dx, dy)| (x + dx * place.size, y + dy * place.size)).collect();
                    let shows = index != usize::from(shapes.len() == 2)
                        || (0..3).any(|i| colour[i].abs_diff(paper[i]) > 90);
                    let colour = if shows { *colour } else { legible(*colour, paper) };
                    match self {
                        Self::Shapes(_) => picture.polygon(&corners, colour),
                        _ => picture.path(
                            &[&corners[..], &corners[..1]].concat(),
                            (0.08 * place.size).max(1.0),
                            colour,
                        ),
                    }
                }
            }
        }
    }
}

/// A polygon whose every other corner lies at `dent` of the radius.
fn star(dice: &mut Dice, points: usize, dent: f32) -> Vec<Spot> {
    let (turn, radius) = (dice.between(0.0, 1.0), dice.between(0.35, 0.52));
    let corner = |i: usize| {
        let (sin, cos) = (TAU * (turn + i as f32 / points as f32)).sin_cos();
        let reach = if i.is_multiple_of(2) { radius } else { radius * dent };
        (reach * cos, reach * sin)
    };
    (0..points).map(corner).collect()
}
