//! A rule that names something unknown, or could never work, is refused with a pointer.

use serde_json::{Value, json};

use super::{WILDS, damage};
use crate::support::{Fray, sparring};

#[tokio::test]
async fn each_mistake_is_pointed_at() {
    let fray = Fray::start().await;
    let doing = |effect: Value| json!({"actions": [{"id": "x", "target": "enemy", "effects": {"success": [effect]}}]});
    let action = |mut rule: Value| {
        rule["id"] = "x".into();
        json!({"actions": [rule]})
    };
    let passive = |mut rule: Value| {
        rule["id"] = "x".into();
        json!({"passives": [rule]})
    };
    let (effect, nested) = (
        "/actions/0/effects/success/0",
        json!({"type": "if", "formula": 1, "then": [{"type": "damage", "formula": 1, "knid": "fire"}]}),
    );
    let cases = [
        (WILDS, doing(damage("2d6 + + ")), format!("{effect}/formula"), "character 9"),
        (
            WILDS,
            doing(damage("2d6 + target.stamna")),
            format!("{effect}/formula"),
            "character 7. There is no stat, pool or condition `stamna`; did you mean `stamina`",
        ),
        (WILDS, doing(damage("rank")), format!("{effect}/formula"), "could never work"),
        (WILDS, doing(nested), format!("{effect}/then/0/knid"), "did you mean `kind`"),
        (
            WILDS,
            doing(json!({"type": "reduce_damage", "formula": 1})),
            effect.into(),
            "damage_pending",
        ),
        (
            WILDS,
            doing(json!({"type": "summon", "creature": "skeletn"})),
            format!("{effect}/creature"),
            "did you mean `skeleton`",
        ),
        (
            WILDS,
            doing(json!({"type": "save", "check": {"roll": ["weapon"]}, "effects": {}})),
            format!("{effect}/check/roll/0"),
            "no stat",
        ),
        (
            "scarterra",
            doing(json!({"type": "push", "formula": 1})),
            effect.into(),
            "no map or positions",
        ),
        (
            "skysea",
            doing(json!({"type": "damage", "formula": 1, "form": "guard"})),
            format!("{effect}/form"),
            "`grace`",
        ),
        (WILDS, action(json!({"forced": true})), "/actions/0/forced".into(), "needs a `trigger`"),
        (
            WILDS,
            action(json!({"max_targets": 2})),
            "/actions/0/max_targets".into(),
            "could never work",
        ),
        (
            WILDS,
            action(json!({"effects": {"failure": [damage(1)]}})),
            "/actions/0/effects/failure".into(),
            "always succeeds",
        ),
        (
            WILDS,
            action(
                json!({"trigger": {"type": "event", "event": "pool_lost", "name": "vp", "below": 0}}),
            ),
            "/actions/0/trigger/below".into(),
            "below 0",
        ),
        (
            WILDS,
            action(json!({"trigger": {"type": "event", "event": "entered", "zone": "pit"}})),
            "/actions/0/trigger/zone".into(),
            "no zone",
        ),
        (
            WILDS,
            action(json!({"trigger": {"type": "event", "event": "entered", "at": [{"span": 1}]}})),
            "/actions/0/trigger/at/0/span".into(),
            "no field",
        ),
        (
            WILDS,
            passive(json!({"adds": {"total": "1d4"}})),
            "/passives/0/adds/total".into(),
            "only an effect can roll dice",
        ),
        (
            WILDS,
            passive(json!({"adds": {"damgae": 1}})),
            "/passives/0/adds/damgae".into(),
            "did you mean `damage`",
        ),
        (
            WILDS,
            passive(json!({"optional": true, "adds": {"damage": 1}})),
            "/passives/0/when".into(),
            "what it is bought with",
        ),
        (
            WILDS,
            json!({"resistances": {"prone": "half"}}),
            "/resistances/prone".into(),
            "only by `immune`",
        ),
        (
            WILDS,
            json!({"creatures": [{"id": "wolf", "sheet": {"levle": 2}}]}),
            "/creatures/0/sheet/levle".into(),
            "did you mean `level`",
        ),
    ];
    for (ruleset, rules, pointer, words) in cases {
        let reply = fray
            .request("POST", &format!("/v1/{ruleset}/encounters"))
            .bytes(sparring::setup(ruleset, rules).to_string())
            .await;
        let problem = reply.refused("invalid");
        assert_eq!(
            problem["pointer"],
            format!("/combatants/0/sheet/house_rules{pointer}"),
            "{problem}"
        );
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}
