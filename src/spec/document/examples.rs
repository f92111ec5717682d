//! Request bodies that can be sent as they are, cut from a game's example setup.

use serde_json::{Value, json};

use crate::spec::{
    GameSchemas,
    components::Components,
    schema::{list, referent},
};

/// Gives an operation's body an example, unless the route has one of its own.
pub fn add(operation: &mut Value, game: &GameSchemas, components: &Components) {
    let content = operation.pointer_mut("/requestBody/content").and_then(Value::as_object_mut);
    let mut json = None;
    for media in content.into_iter().flat_map(|content| content.values_mut()) {
        // A body of plain text stands for the one field of the JSON form before it.
        let as_text =
            json.take().and_then(|json: Value| json.as_object()?.values().next().cloned());
        json = example(&media["schema"], game, components);
        if let Some(example) = json.clone().or(as_text)
            && media["example"].is_null()
            && media["examples"].is_null()
        {
            media["example"] = example;
        }
    }
}

fn example(schema: &Value, game: &GameSchemas, components: &Components) -> Option<Value> {
    let setup = &game.example;
    let first = &setup["combatants"][0];
    let holds_setup =
        referent(&components.resolve(schema)["properties"]["encounter"]) == Some("Setup");
    Some(match referent(schema)? {
        "Setup" => setup.clone(),
        "NewCharacter" => json!({"name": first["name"], "sheet": first["sheet"]}),
        "NewCombatant" => {
            json!({"name": "Latecomer", "side": first["side"], "sheet": first["sheet"]})
        }
        "CharacterPatch" | "CombatantPatch" => json!({"name": "Kira the Bold"}),
        "EncounterPatch" => json!({"settings": {"deadlines": {"prompt": 60}}}),
        "Submission" => {
            let foe = list(setup, "combatants").iter().find(|one| one["side"] != first["side"])?;
            // Forced, since the dice decide whose turn comes first.
            json!({"actor": first["id"], "action": {"type": game.usual_attack, "target": foe["id"]}, "force": true})
        }
        "Undo" => json!({"fresh_dice": true}),
        _ if holds_setup => json!({"encounter": setup, "runs": 100}),
        name => game.examples.get(name).or(components.resolve(schema)["examples"].get(0))?.clone(),
    })
}
