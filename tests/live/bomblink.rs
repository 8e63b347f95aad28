//! BombLink against the practice game, in a process of its own.

use defuse::internals::draw::marks::Kind;

use crate::harness::bot::Bot;
use crate::harness::desktop::Desktop;
use crate::harness::until;

/// So slow that nothing moves but what the bot turns.
const STANDING: &str = "--speed 0.01";

fn practice(desktop: &Desktop, options: &str) -> (Bot, u32) {
    let game = Bot::start(desktop, &format!("practice bomblink --seed 5 {options}"));
    (game, desktop.await_window("BombLink"))
}

fn board_on(desktop: &Desktop) -> String {
    Bot::run(desktop, "play --dry-run --json").json()[0]["board"].as_str().unwrap().to_owned()
}

/// The game itself has to say that it was won. Left alone, it is lost by the third fire.
fn assert_lasts(input: &str) {
    let desktop = Desktop::start();
    let (mut game, _) = practice(&desktop, "--speed 4 --fires 6");
    let run = Bot::run(&desktop, &format!("play --input {input} --record frames --json"));
    assert!(game.so_far().out.starts_with("won after 16.5 s: 6 fires"), "{:#?} {run:#?}", game.so_far());
    assert!(run.status == Some(0) && run.json()[0]["result"] == "won", "{run:#?}");
    assert!(!desktop.is_button_down() && !desktop.is_key_down());
    assert_eq!(Bot::run(&desktop, "replay frames --json").status, Some(0));
}

#[test]
fn lasts_at_four_times_the_speed_by_mouse() {
    assert_lasts("mouse");
}

#[test]
fn lasts_at_four_times_the_speed_by_keys() {
    assert_lasts("keys");
}

#[test]
fn step_mode_marks_the_plan_and_makes_one_turn_for_each_enter() {
    let desktop = Desktop::start();
    let (_game, window) = practice(&desktop, STANDING);
    let before = board_on(&desktop);
    let mut bot = Bot::start(&desktop, "play --step --json");
    let shown = bot.await_output("a move", |run| !run.json().is_empty()).json().remove(0);
    assert_eq!(shown["board"], before);
    let is_marked =
        || desktop.picture(desktop.bounds(window)).pixels().any(|&pixel| pixel == Kind::Chain.colour());
    until("the chain's marks", || is_marked().then_some(()));
    desktop.snap("step-bomblink");

    bot.type_line("");
    bot.await_output("the next move", |run| run.json().last().is_some_and(|next| next["board"] != before));
    assert_eq!(bot.finish().json().last().unwrap()["clicks"], 1);
    let changes = before
        .lines()
        .zip(board_on(&desktop).lines())
        .enumerate()
        .filter(|(_, (old, new))| old != new)
        .map(|(line, _)| line)
        .collect::<Vec<_>>();
    // A ruler comes before the field's first row.
    assert_eq!(changes, [shown["moves"][0]["row"].as_u64().unwrap() as usize + 1]);
}

#[test]
fn the_coach_marks_a_turn_when_asked_and_makes_none() {
    let desktop = Desktop::start();
    let (_game, window) = practice(&desktop, STANDING);
    assert!(Bot::run(&desktop, "windows").out.contains("BombLink, 5x10"));
    let before = board_on(&desktop);
    let mut bot = Bot::start(&desktop, "coach --json");
    let advice = bot.await_output("advice", |run| !run.json().is_empty()).json().remove(0);
    assert_eq!(
        (&advice["board"], &advice["moves"][0]["action"]),
        (&before.as_str().into(), &"rotate".into())
    );
    let is_marked =
        || desktop.picture(desktop.bounds(window)).pixels().any(|&pixel| pixel == Kind::Chain.colour());
    assert!(!is_marked());
    desktop.key("F8");
    desktop.key("F8");
    until("the chain's marks", || is_marked().then_some(()));
    desktop.snap("coach-bomblink");
    drop(bot);
    assert_eq!(board_on(&desktop), before);
}
