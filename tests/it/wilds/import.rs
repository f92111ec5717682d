//! Importing a share string.

use serde_json::{Value, json};

use super::{CHARACTERS, IMPORT, assert_warns, import, list, share};
use crate::support::{Fray, on_both_stores};

/// Its share string has both `+` and `/` in it, and ends in padding.
const ZOE: &str =
    "name: Zoë ~~~???\nrace: Elf\nclass: Rogue\nLevel: 5\nBody: 4\nDEX: 3\nFocusPoint: 2\n";

fn without_id(mut character: Value) -> Value {
    character["id"].take();
    character
}

#[tokio::test]
async fn an_import_is_stored_once_and_can_be_replaced() {
    on_both_stores(async |fray| {
        let first = fray.request("POST", IMPORT).bytes(share(ZOE)).retry_key("k").await;
        assert_eq!(first.status, 201);
        let (path, mut zoe) = (first.header("location").to_owned(), first.ok());
        let again = fray.post(IMPORT, json!({"share": share(ZOE)})).retry_key("k").await;
        assert_eq!((again.status, &again.json), (201, &zoe));
        assert_eq!(zoe.as_object_mut().unwrap().shift_remove("warnings"), Some(json!([])));
        assert_eq!(fray.get(&path).await.ok(), zoe);
        assert_eq!(zoe["pools"]["fp"], json!({"value": 2, "max": 6}));

        let rules = json!({"pools": [{"id": "arrows", "max": 20}]});
        let own = json!({"metadata": {"token": 7}, "sheet": {"house_rules": rules}});
        fray.patch(&path, own).await.ok();
        let replace = format!("{IMPORT}?id={}", zoe["id"].as_str().unwrap());
        let older = json!({"share": share(ZOE.replace("Level: 5", "Level: 6"))});
        assert_eq!(fray.post(&replace, older).await.status, 200);
        let stored = fray.get(CHARACTERS).await.ok()["characters"].take();
        let [zoe] = list(&stored) else { panic!("not one character: {stored}") };
        assert_eq!(zoe["pools"]["heroism"]["max"], 6);
        assert_eq!(
            (&zoe["metadata"]["token"], &zoe["pools"]["arrows"]["max"]),
            (&json!(7), &json!(20))
        );
    })
    .await;
}

#[tokio::test]
async fn an_id_that_is_free_is_taken_and_a_bad_one_refused() {
    let (fray, body) = (Fray::start().await, json!({"share": share(ZOE)}));
    assert_eq!(fray.post(&format!("{IMPORT}?id=zoe"), body.clone()).await.ok()["id"], "zoe");
    fray.get(&format!("{CHARACTERS}/zoe")).await.ok();
    for id in ["import", "a%20b", ""] {
        fray.post(&format!("{IMPORT}?id={id}"), body.clone()).await.refused("invalid");
    }
    fray.anonymous().post(IMPORT, body).await.refused("unauthorized");
}

#[tokio::test]
async fn a_string_is_read_however_it_was_pasted() {
    let (fray, clean) = (Fray::start().await, share(ZOE));
    assert!(['+', '/', '='].iter().all(|symbol| clean.contains(*symbol)), "{clean}");
    let expected = without_id(import(&fray, ZOE).await);
    assert_eq!(expected["name"], "Zoë ~~~???");
    let pieces: Vec<_> = clean.as_bytes().chunks(30).map(String::from_utf8_lossy).collect();
    let utf16 = format!("\u{feff}{clean}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("  {}\r\n", pieces.join("\r\n")),
        format!("\u{feff}{}", pieces.join("\u{a0} \u{200b}")),
        format!("```\n{clean}\n```"),
        format!("\"{clean}\""),
        format!("{{\"share\": \"{}\"}}", pieces.join("\n")),
        json!({"share": pieces.join("\n")}).to_string(),
        clean.replace('+', "-").replace('/', "_").replace('=', ""),
        share(ZOE.chars().map(|letter| u8::try_from(letter).unwrap()).collect::<Vec<_>>()),
        share(format!("\u{feff}{}", ZOE.replace('\n', "\r\n"))),
        share(format!("Level: 1\nno colon\nrace:\n{ZOE}class:  ")),
    ];
    for body in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let imported = fray.request("POST", IMPORT).bytes(body.clone()).await.ok();
        assert_eq!(without_id(imported), expected, "{}", String::from_utf8_lossy(&body));
    }
}

#[tokio::test]
async fn missing_keys_take_the_games_defaults() {
    let fray = Fray::start().await;
    let plain = import(&fray, "Level: 1\nVitalityPoint: -1").await;
    assert_eq!(plain["name"], "Imported Character");
    assert_eq!(
        (&plain["sheet"]["race"], &plain["sheet"]["class"]),
        (&json!("human"), &json!("fighter"))
    );
    assert_eq!(
        plain["sheet"]["upbringing"],
        json!({"name": "Urban", "plus": "int", "minus": "wis"})
    );
    assert_eq!(plain["pools"]["vp"], json!({"value": 5, "max": 5}));
    let raised = import(&fray, "Level: 1\nupbringing.plus: LCK\nupbringing.minus: CHA").await;
    let modifiers = ["int", "lck", "cha"].map(|stat| &raised["derived"]["modifiers"][stat]);
    assert_eq!(modifiers, [1, 2, 0]);
}

#[tokio::test]
async fn what_is_not_enforced_is_warned_about() {
    let text = "Level: 2\nrace: Orc\nrace.half: Elf\nrace.half.combined-stats: true\n\
        feat.1.Minor.0: Sweep\nfeat.2.Major.0: SkillSpecialization#Lift\ncore.ki: 3\n\
        conditions: Off Guard, Blessed:2, Prone:0, Soggy\nconsequences: Poisoned:1,Exhaustion:0\n\
        VitalityPoint: 5\nActionPoint: 1\nHeroismPoint: 0";
    let fray = Fray::start().await;
    let orc = import(&fray, text).await;
    assert_warns(
        &orc,
        &["Elf", "Sweep", "does not fit", "core.ki", "Soggy", "VitalityPoint", "ActionPoint"],
    );
    assert_eq!(orc["sheet"]["feats"], json!(["Sweep"]));
    assert_eq!(["dex", "lift", "stance"].map(|stat| &orc["derived"]["modifiers"][stat]), [0, 4, 2]);
    assert_eq!(["vp", "ap", "heroism"].map(|pool| &orc["pools"][pool]["value"]), [4, 4, 0]);
    let conditions = json!([
        {"name": "off_guard"}, {"name": "blessed", "rank": 2}, {"name": "prone"},
        {"name": "poisoned", "rank": 1},
    ]);
    assert_eq!(orc["conditions"], conditions);
}

#[tokio::test]
async fn a_bad_string_names_its_key_and_stores_nothing() {
    let fray = Fray::start().await;
    let bad_lines = [
        "race: Elff",
        "class: Plumber",
        "Level: five",
        "Level: 4",
        "DEX: -1",
        "Body: 3",
        "Agility: 1.5",
        "upbringing.plus: STR",
        "upbringing.minus: Charm",
        "VitalityPoint: lots",
        "consequences: Exhaustion:much",
        "equipment: [{",
        "equipment: [\"{\\\"name\\\"\"]",
        r#"equipment: [{"name": "Mail", "itemType": "armor", "bonus": "high"}]"#,
        r#"equipment: [{"name": "Mail", "itemType": "armor", "bonus": 1, "dexPenalty": 2}]"#,
    ];
    let keyed =
        bad_lines.map(|line| (share(format!("{ZOE}{line}")), line.split(':').next().unwrap()));
    let whole =
        ["", "not base64!", "AAAAA", "aGVsbG8gdGhlcmU="].map(|text| (text.to_owned(), "share"));
    for (string, key) in keyed.into_iter().chain(whole) {
        let reply = fray.request("POST", IMPORT).bytes(string).await;
        let problem = reply.refused("invalid");
        assert_eq!((&problem["status"], &problem["facts"]["key"]), (&json!(422), &json!(key)));
        assert!(problem["detail"].as_str().unwrap().contains(key), "{problem}");
    }
    assert_eq!(
        fray.post(IMPORT, json!({"shar": "x"})).await.refused("invalid")["pointer"],
        "/shar"
    );
    assert_eq!(fray.get(CHARACTERS).await.ok()["characters"], json!([]));
}

#[tokio::test]
async fn the_sheet_apps_way_of_writing_death_is_read() {
    let fray = Fray::start().await;
    let dead = import(&fray, &format!("{ZOE}consequences: Death:0\n")).await;
    assert_eq!(dead["conditions"][0]["name"], "dead");
}

#[tokio::test]
async fn prose_that_looks_like_a_key_does_not_outrank_the_key() {
    let fray = Fray::start().await;
    let prose = "backstory: She was entered in the rolls as\nClass: Fighter\nRace: half-elf\n";
    for text in [format!("{ZOE}{prose}"), format!("{prose}{ZOE}")] {
        let sheet = import(&fray, &text).await["sheet"].take();
        assert_eq!((&sheet["class"], &sheet["race"]), (&json!("rogue"), &json!("elf")));
    }
    assert_warns(
        &import(&fray, &format!("{ZOE}otherCircumstances: Cursed by a hag\n")).await,
        &["Cursed by a hag"],
    );
}
