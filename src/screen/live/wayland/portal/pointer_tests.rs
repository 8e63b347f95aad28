//! The pointer against a model of each compositor's units, with echoes that come late.

use super::*;
use crate::pixels::Rect;

const SIZE: (u32, u32) = (1200, 800);
const LAG: Duration = Duration::from_millis(120);

/// Named for the desktop that counts so: whether a window is shared, its scale, and the portal's limit.
const DESKTOPS: [(&str, bool, Scale, u32); 8] = [
    ("GNOME, window", true, Scale { place: 1.0, step: 1.0, echo: 1.0 }, 1600),
    ("GNOME at 125%, window", true, Scale { place: 2.0, step: 2.0, echo: 1.0 }, 1280),
    ("GNOME at 200%, window", true, Scale { place: 2.0, step: 2.0, echo: 2.0 }, 1600),
    ("GNOME at 200%, Xwayland window", true, Scale { place: 1.0, step: 2.0, echo: 1.0 }, 1600),
    ("GNOME at 125%, monitor", false, Scale { place: 1.0, step: 1.25, echo: 1.0 }, 960),
    ("GNOME at 200%, monitor", false, Scale { place: 1.0, step: 2.0, echo: 1.0 }, 1200),
    ("Plasma", false, Scale { place: 1.0, step: 1.0, echo: 1.0 }, 1200),
    ("Plasma at 135%", false, Scale { place: 1.35, step: 1.35, echo: 1.0 }, 889),
];

struct Model {
    scale: Scale,
    limit: f64,
    /// In pixels.
    at: (f64, f64),
    cover: Rect,
    /// The pointer goes no further right.
    edge: f64,
    echoes: VecDeque<(Duration, Echo)>,
    now: Duration,
}

impl Model {
    fn of((_, is_window, scale, limit): (&str, bool, Scale, u32)) -> (Self, Pointer) {
        let limit = f64::from(limit);
        let scales = if scale.step > 1.0 { vec![1, 2] } else { vec![1] };
        let (cover, echoes, now) = Default::default();
        let model = Self { scale, limit, at: (-50.0, 9.0), cover, edge: f64::MAX, echoes, now };
        (model, Pointer::new(Surface { is_window, size: SIZE, limit: (limit, limit), scales }))
    }

    fn pixel(&self) -> Point {
        Point { x: self.at.0.round() as i32, y: self.at.1.round() as i32 }
    }

    fn is_on_the_window(&self) -> bool {
        Rect::new(0, 0, SIZE.0, SIZE.1).contains(self.pixel()) && !self.cover.contains(self.pixel())
    }

    /// An echo slips in between the move and the search for the window there.
    fn put(&mut self, at: (f64, f64)) {
        let was_on_the_window = self.is_on_the_window();
        self.at = (at.0.min(self.edge), at.1);
        let units = |pixels: f64| (pixels / self.scale.echo).round() as i32;
        let at = Point { x: units(self.at.0), y: units(self.at.1) };
        for is_on in [was_on_the_window, self.is_on_the_window()] {
            self.echoes.push_back((self.now + LAG, Echo { at: is_on.then_some(at) }));
        }
    }
}

impl Remote for Model {
    fn move_to(&mut self, (x, y): (f64, f64)) -> Result<()> {
        assert!([x, y].iter().all(|place| (0.0..self.limit).contains(place)), "the portal refuses {x},{y}");
        self.put((x * self.scale.place, y * self.scale.place));
        Ok(())
    }

    fn move_by(&mut self, (x, y): (f64, f64)) -> Result<()> {
        self.put((self.at.0 + x * self.scale.step, self.at.1 + y * self.scale.step));
        Ok(())
    }

    fn button(&mut self, _: u32, _: bool) -> Result<()> {
        assert!(self.is_on_the_window());
        Ok(())
    }

    fn echo(&mut self, limit: Duration) -> Result<Option<Echo>> {
        let due = self.echoes.pop_front_if(|(due, _)| *due <= self.now + limit);
        self.now = due.map_or(self.now + limit, |(due, _)| due.max(self.now));
        Ok(due.map(|(_, echo)| echo))
    }

    fn now(&self) -> Duration {
        self.now
    }
}

const TARGETS: [Point; 5] = [
    Point { x: 1150, y: 770 },
    Point { x: 33, y: 41 },
    Point { x: 33, y: 41 },
    Point { x: 49, y: 41 },
    Point { x: 1001, y: 300 },
];

#[test]
fn it_reaches_each_pixel_at_every_scale() {
    for desktop in DESKTOPS {
        let (mut model, mut pointer) = Model::of(desktop);
        for (index, to) in TARGETS.into_iter().cycle().take(15).enumerate() {
            if index == 5 {
                pointer.yield_mouse();
                model.put((300.0, 300.0));
            }
            assert_eq!(pointer.move_to(&mut model, to).unwrap(), Reach::Reached, "{desktop:?} {index}");
            assert!(distance(model.pixel(), to) <= 3.0, "{desktop:?}: {:?} for {to:?}", model.at);
            assert_eq!(pointer.position(&mut model).unwrap(), to, "{desktop:?}");
        }
    }
}

#[test]
fn a_cover_is_never_reached_and_its_going_is_seen() {
    for desktop in DESKTOPS.into_iter().filter(|desktop| desktop.1) {
        let (mut model, mut pointer) = Model::of(desktop);
        pointer.move_to(&mut model, TARGETS[0]).unwrap();
        model.cover = Rect::new(0, 0, 100, 100);
        assert_eq!(pointer.move_to(&mut model, TARGETS[1]).unwrap(), Reach::Covered, "{desktop:?}");
        assert!(!pointer.is_on_the_window(&mut model).unwrap());
        model.cover = Rect::default();
        pointer.is_on_the_window(&mut model).unwrap();
        model.now += LAG;
        assert!(pointer.is_on_the_window(&mut model).unwrap(), "{desktop:?}");
        assert_eq!(pointer.move_to(&mut model, TARGETS[1]).unwrap(), Reach::Reached, "{desktop:?}");
    }
}

#[test]
fn a_hand_is_noticed_although_its_echo_has_not_come_yet() {
    for desktop in DESKTOPS {
        for hand in [(1120.0, 790.0), (-400.0, 100.0)] {
            let (mut model, mut pointer) = Model::of(desktop);
            pointer.move_to(&mut model, TARGETS[0]).unwrap();
            model.put(hand);
            let halt = pointer.move_to(&mut model, Point { x: 1100, y: 700 }).unwrap_err();
            assert_eq!(halt.downcast_ref(), Some(&Stop::Hand), "{desktop:?} {hand:?}");
        }
    }
}

#[test]
fn the_edge_of_the_screen_is_no_hand() {
    let (mut model, mut pointer) = Model::of(DESKTOPS[0]);
    model.edge = 1000.0;
    pointer.move_to(&mut model, TARGETS[1]).unwrap();
    assert_eq!(pointer.move_to(&mut model, TARGETS[0]).unwrap(), Reach::OffScreen);
    assert_eq!(pointer.move_to(&mut model, TARGETS[1]).unwrap(), Reach::Reached);
}

#[test]
fn a_window_that_ends_with_the_screen_is_measured_without_a_long_wait() {
    let (mut model, mut pointer) = Model::of(DESKTOPS[2]);
    model.edge = f64::from(SIZE.0 - 2);
    assert_eq!(pointer.move_to(&mut model, TARGETS[0]).unwrap(), Reach::Reached);
    assert!(distance(model.pixel(), TARGETS[0]) <= 3.0 && model.now < SILENCE, "{:?}", model.now);
}

#[test]
fn a_window_that_never_has_the_pointer_is_given_up_on() {
    let (mut model, mut pointer) = Model::of(DESKTOPS[0]);
    model.cover = Rect::new(0, 0, SIZE.0, SIZE.1);
    let moves: Vec<_> = (0..MOST_MEASURES).map(|_| pointer.move_to(&mut model, TARGETS[0]).ok()).collect();
    assert_eq!(moves, [Some(Reach::Covered), Some(Reach::Covered), Some(Reach::Covered), None]);
}
