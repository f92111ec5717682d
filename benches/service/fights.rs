//! Plays seeded fights once to learn their submissions, which the same seed then accepts again.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    time::Instant,
};

use serde_json::{Value, json};

use crate::{
    client::{Connection, Times, request},
    server::{KEY, Server},
};

const FIGHTS_OF_A_GAME: u64 = 8;
const LONGEST: usize = 300;

pub struct Script {
    pub game: &'static str,
    pub setup: Value,
    pub moves: Vec<Move>,
}

pub struct Move {
    pub by_player: bool,
    pub body: String,
}

/// A new encounter, with a token for the GM and one for all the heroes.
pub struct Table {
    pub path: String,
    pub gm: String,
    pub player: String,
    heroes: Vec<Value>,
    view: Value,
}

impl Table {
    pub async fn open(connection: &mut Connection, game: &str, setup: &Value) -> Self {
        let view = connection.post(&format!("/v1/{game}/encounters"), setup).await;
        let path = format!("/v1/{game}/encounters/{}", view["id"].as_str().unwrap());
        let heroes = items(&view["combatants"]).iter().filter(|one| one["side"] == "heroes");
        let heroes: Vec<_> = heroes.map(|hero| hero["id"].clone()).collect();
        let mut token = async |seat: Value| {
            let issued = connection.post(&format!("{path}/tokens"), &seat).await;
            issued["token"].as_str().unwrap().to_owned()
        };
        let gm = token(json!({"role": "gm"})).await;
        let player = token(json!({"role": "player", "combatants": heroes})).await;
        Self { path, gm, player, heroes, view }
    }

    pub fn submit(&self, played: &Move) -> Vec<u8> {
        let token = if played.by_player { &self.player } else { &self.gm };
        request("POST", &format!("{}/actions", self.path), token, &played.body)
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn example(game: &str, seed: u64) -> Value {
    example_in(Path::new("."), game, seed)
}

fn example_in(checkout: &Path, game: &str, seed: u64) -> Value {
    let text = std::fs::read(checkout.join(format!("examples/{game}/encounter.json"))).unwrap();
    let mut setup: Value = serde_json::from_slice(&text).unwrap();
    setup["seed"] = seed.into();
    setup
}

/// The example with `size` combatants, the sides alternating in rows of ten.
pub fn example_of_size(game: &str, seed: u64, size: usize) -> Value {
    let mut setup = example(game, seed);
    let cast = setup["combatants"].take();
    let copy = |index: usize| {
        let side = items(&cast).iter().filter(|one| one["side"] == ["heroes", "foes"][index % 2]);
        let mut combatant = side.cycle().nth(index / 2).unwrap().clone();
        combatant["id"] = format!("c{index}").into();
        if combatant["position"]["q"].is_number() {
            combatant["position"] = json!({"q": index % 10, "r": index / 10 * 2});
        }
        combatant
    };
    setup["combatants"] = (0..size).map(copy).collect();
    if setup["map"]["radius"].is_number() {
        setup["map"] = json!({"radius": 30});
    }
    setup
}

/// A number that looks random, and is the same in every run.
pub fn scramble(value: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as usize
}

/// How long the requests of a recording took.
#[derive(Default)]
pub struct Timings {
    pub options: Times,
    pub submissions: Times,
}

/// Plays the example in `checkout`. The longest comes first.
pub async fn record_some(server: &Server, checkout: &Path, game: &'static str) -> Vec<Script> {
    let mut scripts = Vec::new();
    for seed in 0..FIGHTS_OF_A_GAME {
        let setup = example_in(checkout, game, seed);
        scripts.push(record(server, game, setup, &mut Timings::default()).await);
    }
    scripts.sort_by_key(|script| usize::MAX - script.moves.len());
    scripts
}

/// Plays to the end or for `LONGEST` moves, at random but with a liking for actions with a target.
pub async fn record(
    server: &Server,
    game: &'static str,
    setup: Value,
    timings: &mut Timings,
) -> Script {
    let mut connection = Connection::to(server).await;
    let table = Table::open(&mut connection, game, &setup).await;
    let (mut latest, mut moves) = (table.view.clone(), Vec::new());
    while latest["status"] == "active" && moves.len() < LONGEST {
        let prompt = items(&latest["prompts"]).first();
        let actor = prompt.map_or(&latest["turn"][0], |prompt| &prompt["actor"]);
        let only = actor.as_str().map(|id| format!("?actor={id}")).unwrap_or_default();
        let ask = request("GET", &format!("{}/options{only}", table.path), KEY, "");
        timings.options.0.push(connection.send(&ask).await);

        let listed = connection.json();
        let mut ranked: Vec<_> = items(&listed["options"]).iter().enumerate().collect();
        ranked.sort_by_key(|(index, option)| {
            let weight = if option["submission"]["action"]["target"].is_null() { 1 } else { 3 };
            scramble((setup["seed"].as_u64(), moves.len(), index)) % 1000 * weight
        });
        loop {
            let mut submission = ranked.pop().unwrap().1["submission"].clone();
            // A prompt's id means nothing in another encounter.
            submission.as_object_mut().unwrap().remove("prompt");
            let by_player = table.heroes.contains(&submission["actor"]);
            let played = Move { by_player, body: submission.to_string() };
            let (submit, started) = (table.submit(&played), Instant::now());
            if connection.try_send(&submit).await {
                timings.submissions.0.push(started.elapsed());
                moves.push(played);
                break;
            }
        }
        latest = connection.json();
    }
    Script { game, setup, moves }
}
