//! One game's part of the document, with the routes that all games share, tagged by resource.

use serde_json::{Value, json};

use crate::{
    engine::ruleset::RulesetInfo,
    spec::{
        components::Components,
        schema::{entries, referents},
    },
};

/// Each tag, the steps of a path that lead to it, and its description. A path's last such step counts.
const RESOURCES: &[(&str, &[&str], &str)] = &[
    ("Encounters", &["encounters", "imports"], "Creating, reading and changing fights."),
    (
        "Play",
        &["options", "actions", "preview", "undo"],
        "What may be done, trying it, doing it and taking it back.",
    ),
    ("Log", &["events", "transcript", "stream"], "What has happened in a fight."),
    ("Combatants", &["combatants", "save"], "Who is in a fight."),
    ("Seats", &["tokens"], "Tokens for one fight."),
    ("Characters", &["characters", "sheets"], "Sheets that last from fight to fight."),
    ("Campaigns", &["campaigns"], "One group's characters, fights and settings."),
    ("Members", &["members"], "Who takes part in a campaign."),
    ("Notices", &["feed", "webhooks"], "Learning who is awaited, across a campaign's fights."),
    ("Simulations", &["simulations"], "Playing a setup out many times."),
    ("Server", &[], "The game's catalog, and the server itself."),
];

/// `others` are the ids of the games to leave out.
pub fn of_one_game(whole: &Value, game: RulesetInfo, others: &[&str]) -> Value {
    let is_kept = |path: &str| path.split('/').nth(2).is_none_or(|id| !others.contains(&id));
    let paths = entries(whole, "paths").filter(|(path, _)| is_kept(path));
    let paths = Value::from_iter(paths.map(|(path, item)| (path.clone(), tagged(path, item))));
    let schemas = entries(&whole["components"], "schemas")
        .map(|(name, schema)| (name.clone(), schema.clone()));
    let mut components = Components { schemas: schemas.collect(), ..Components::default() };
    let needed = components
        .reached(referents(&paths).into_iter().chain(["Problem", "ProblemCode"]), |_| false);
    components.schemas.retain(|name, _| needed.contains(name));

    let mut document = whole.clone();
    document["info"]["title"] = format!("Fray: {}", game.name).into();
    document["info"]["summary"] = format!("{} {}", game.summary, game.credit).into();
    document["tags"] = RESOURCES
        .iter()
        .map(|(name, _, description)| json!({"name": name, "description": description}))
        .collect();
    document["paths"] = paths;
    document["components"]["schemas"] = json!(components.schemas);
    document
}

fn tagged(path: &str, item: &Value) -> Value {
    let path = path.replace("feed/stream", "feed").replace("sheets/preview", "sheets");
    let resource = path
        .rsplit('/')
        .find_map(|step| RESOURCES.iter().find(|(_, steps, _)| steps.contains(&step)));
    let mut item = item.clone();
    for operation in item
        .as_object_mut()
        .into_iter()
        .flat_map(|item| item.values_mut())
        .filter(|operation| operation.is_object())
    {
        operation["tags"] = json!([resource.map_or("Server", |(name, ..)| name)]);
    }
    item
}
