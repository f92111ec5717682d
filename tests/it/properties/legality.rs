//! Legality has one source, a refusal changes nothing, and the log folds to the live state.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::run::{
    Luck, anonymous, assert_log_folds, assert_sound, chosen_seeds, fights, list, server, text,
};
use crate::support::{Fray, Table};

const STEPS: usize = 100;

/// What has come up so far, in all the fights of a game.
#[derive(Default)]
struct Seen {
    played: BTreeSet<String>,
    /// The latest listed form of each type of action.
    forms: BTreeMap<String, Value>,
}

pub async fn holds(ruleset: &str) {
    let fray = server().await;
    let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
    let kinds: Vec<_> =
        list(&catalog["actions"]).iter().map(|action| text(&action["type"]).to_owned()).collect();
    let mut seen = Seen {
        forms: kinds.iter().map(|kind| (kind.clone(), json!({"type": kind}))).collect(),
        ..Seen::default()
    };
    let covers_all = ruleset == "shattered-wilds" && chosen_seeds().is_none();
    let own = |action: &&Value| covers_all && action["traits"] != json!(["common"]);
    let unplayed = |seen: &Seen| -> Vec<String> {
        let wanted = list(&catalog["actions"]).iter().filter(own);
        let wanted = wanted.map(|action| text(&action["type"]).to_owned());
        wanted.filter(|kind| !seen.played.contains(kind)).collect()
    };
    let usual = fights(ruleset, 2).len();
    // More seeds follow the usual ones for as long as a rare action has yet to come up.
    for (index, (seed, mut setup)) in fights(ruleset, 6).into_iter().enumerate() {
        if index >= usual && unplayed(&seen).is_empty() {
            break;
        }
        let mut luck = Luck::new(seed);
        if luck.one_in(4) {
            setup["dice"] = "table".into();
        }
        let gm = fray.create(ruleset, setup.clone()).await;
        // An opening makes way for an action that chance would seldom lead to.
        let mut submissions = list(&setup["metadata"]["opening"]).to_vec();
        for submission in &submissions {
            gm.submit(submission.clone()).await.ok();
        }
        submissions.extend(play(&gm, &mut luck, &mut seen).await);
        assert_log_folds(&fray, ruleset, &gm).await;
        assert_replays(&fray, ruleset, setup, &submissions, &gm).await;
    }
    assert!(
        seen.played.iter().all(|kind| kinds.contains(kind)),
        "played, but not in the catalog: {:?}",
        seen.played
    );
    assert_eq!(unplayed(&seen), [""; 0], "never played");
}

async fn play(gm: &Table, luck: &mut Luck, seen: &mut Seen) -> Vec<Value> {
    let mut submissions = Vec::new();
    for step in 0..STEPS {
        let (view, mut menu) = (gm.view().await, gm.get("/options").await.ok());
        let options = list(&menu["options"].take()).to_vec();
        assert_sound(&view, &options);
        if options.is_empty() {
            break;
        }
        for action in options.iter().map(|option| &option["submission"]["action"]) {
            seen.forms.insert(text(&action["type"]).into(), action.clone());
        }
        for grey in list(&menu["unavailable"]).iter().filter(|grey| grey["type"] != "custom") {
            assert!(
                !is_listed(&options, &grey["actor"], text(&grey["type"])),
                "both listed and unavailable: {grey}"
            );
        }
        try_listed(gm, &options, step % 25 == 0, luck).await;
        try_unlisted(gm, &view, &options, seen, luck).await;
        assert_eq!(gm.view().await, view, "a preview or a refusal changed the fight");
        let mut submission = luck.choose(&options, &seen.played);
        luck.throw(&view, &mut submission);
        let entry = gm.submit(submission.clone()).await.ok();
        assert_eq!(entry["version"], view["version"].as_u64().unwrap() + 1);
        seen.played.insert(text(&submission["action"]["type"]).into());
        submissions.push(submission);
    }
    submissions
}

fn is_listed(options: &[Value], actor: &Value, kind: &str) -> bool {
    options.iter().any(|option| {
        option["submission"]["actor"] == *actor && option["submission"]["action"]["type"] == kind
    })
}

/// A preview makes the submission in earnest, on a copy of the fight.
async fn try_listed(gm: &Table, options: &[Value], all: bool, luck: &mut Luck) {
    let tried = if all { options } else { std::slice::from_ref(luck.pick(options).unwrap()) };
    for option in tried {
        let (submission, cost) = luck.vary(option);
        let preview = gm.post("/preview?odds=false", submission.clone()).await.ok();
        assert_eq!(preview["legal"], true, "{submission} is listed, but {preview}");
        if submission["action"]["type"] != "pass" {
            assert_eq!(preview["cost"], cost, "{submission}");
        }
    }
}

async fn try_unlisted(gm: &Table, view: &Value, options: &[Value], seen: &Seen, luck: &mut Luck) {
    let combatants = list(&view["combatants"]);
    let likeliest = &options[0]["submission"]["actor"];
    for actor in [likeliest, likeliest, &luck.pick(combatants).unwrap()["id"]]
        .into_iter()
        .filter(|actor| actor.is_string())
    {
        let unlisted: Vec<_> =
            seen.forms.iter().filter(|(kind, _)| !is_listed(options, actor, kind)).collect();
        let mut action = luck.pick(&unlisted).unwrap().1.clone();
        if let Some(target) = action.get_mut("target") {
            *target = luck.pick(combatants).unwrap()["id"].clone();
        }
        let submission = json!({"actor": actor, "action": action});
        let reply = gm.submit(submission.clone()).await;
        assert!(
            matches!(reply.status, 409 | 422),
            "{submission} is not listed, but got {}",
            reply.text
        );
    }
}

/// The accepted submissions alone give the same log, so nothing else has used up a die.
async fn assert_replays(
    fray: &Fray,
    ruleset: &str,
    setup: Value,
    submissions: &[Value],
    original: &Table,
) {
    let twin = fray.create(ruleset, setup).await;
    let mut prompts = twin.view().await["prompts"].take();
    for submission in submissions {
        let mut submission = submission.clone();
        if let Some(id) = submission.get_mut("prompt") {
            let tagless =
                |id: &Value| text(id).rsplitn(3, '-').take(2).collect::<Vec<_>>().join("-");
            *id =
                list(&prompts).iter().find(|prompt| tagless(&prompt["id"]) == tagless(id)).unwrap()
                    ["id"]
                    .clone();
        }
        prompts = twin.submit(submission).await.ok()["prompts"].take();
    }
    assert_eq!(
        anonymous(&twin.entries().await.into()),
        anonymous(&original.entries().await.into())
    );
}
