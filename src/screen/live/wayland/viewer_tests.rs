//! The checks before a click, on a monitor whose frames come from a list.

use std::collections::VecDeque;

use image::Rgba;

use super::*;
use crate::pixels::Picture;
use crate::screen::Keystroke;

const MONITOR: Rect = Rect::new(0, 0, 300, 300);

/// The first frame shows, and each wait brings the next.
struct Film(VecDeque<Frame>);

impl Link for Film {
    fn source(&self) -> Source {
        Source::Monitor
    }

    fn views(&mut self) -> Result<Vec<Rect>> {
        Ok(vec![MONITOR])
    }

    fn frame(&mut self, _: usize) -> Result<Frame> {
        Ok(Arc::clone(&self.0[0]))
    }

    fn wait_for_frame(&mut self, _: Duration) -> Result<bool> {
        Ok(self.0.len() > 1 && self.0.pop_front().is_some())
    }

    fn pointer(&mut self) -> Result<Point> {
        Ok(Point::default())
    }

    fn move_pointer(&mut self, _: Point) -> Result<Reach> {
        Ok(Reach::Reached)
    }

    fn move_and_look(&mut self, _: Point, view: usize) -> Result<(Reach, Frame)> {
        Ok((Reach::Reached, self.frame(view)?))
    }

    fn is_uncovered(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn yield_mouse(&mut self) -> Result<()> {
        Ok(())
    }

    fn button(&mut self, _: u32, _: bool) -> Result<()> {
        Ok(())
    }

    fn type_key(&mut self, _: Keystroke) -> Result<()> {
        Ok(())
    }

    fn draw(&mut self, _: usize, _: Option<&Picture>) -> Result<bool> {
        Ok(false)
    }
}

fn board(pitch: u32, is_first_open: bool) -> Frame {
    let grey = |x: u32, y: u32| match (x % pitch < 2 || y % pitch < 2, is_first_open && x.max(y) < pitch) {
        (true, _) => 250,
        (false, true) => 40,
        (false, false) => 180,
    };
    Arc::new(Picture::from_fn(MONITOR.width, MONITOR.height, |x, y| Rgba([grey(x, y); 4])))
}

/// What stands in the way of the second of two clicks, if the game shows `next` one frame after the first.
fn obstacle_to_a_second_click(next: Frame) -> Option<Obstacle> {
    let first = board(30, false);
    let mut viewer = Viewer::new(Box::new(Film([Arc::clone(&first), next].into())));
    viewer.note_read(&first, MONITOR);
    viewer.saw_board(MONITOR).unwrap();
    let mut click = |at: Point| viewer.move_pointer(at).and_then(|()| viewer.check_target(at));
    click(Point { x: 15, y: 15 }).unwrap();
    click(Point { x: 105, y: 105 }).err().map(|error| error.downcast().unwrap())
}

#[test]
fn no_second_click_goes_into_a_layout_that_does_not_show_yet() {
    assert_eq!(obstacle_to_a_second_click(board(30, true)), None);
    assert_eq!(obstacle_to_a_second_click(board(45, false)), Some(Obstacle::Changed));
}
