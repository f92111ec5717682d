//! Every operation in the spec, tried from every seat, against a table of who may use it.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;
use crate::support::{Fray, rulesets};

// Seats at one encounter go by their role, and a campaign's members by `…-member`.
const ALL: &str = "anyone";
const KNOWN: &str = "key gm-member player-member spectator-member gm read-only-gm player read-only-player spectator stranger";
const SEATED: &str = "key gm-member player-member spectator-member gm read-only-gm player read-only-player spectator";
const PLAYING: &str = "key gm-member player-member gm player";
const OVERSEEING: &str = "key gm-member gm read-only-gm";
const DIRECTING: &str = "key gm-member gm";
const MEMBERS: &str = "key gm-member player-member spectator-member";
const KEEPERS: &str = "key gm-member player-member";
const OWNERS: &str = "key gm-member";
const KEY: &str = "key";

/// `{rs}` is `/v1/{ruleset}`, `{e}` an encounter, and `{c}` a campaign.
const WHO_MAY: &[(&str, &str)] = &[
    ("GET /healthz", ALL),
    ("GET /readyz", ALL),
    ("GET /openapi.json", ALL),
    ("GET /docs", ALL),
    ("GET /metrics", KEY),
    ("GET /v1/rulesets", ALL),
    ("GET /v1/encounters", MEMBERS),
    ("GET {rs}/catalog", ALL),
    ("GET {rs}/openapi.json", ALL),
    ("GET {rs}/characters", KEEPERS),
    ("POST {rs}/characters", OWNERS),
    ("POST {rs}/sheets/preview", KEEPERS),
    ("GET {rs}/characters/{id}", KEEPERS),
    ("PUT {rs}/characters/{id}", KEEPERS),
    ("PATCH {rs}/characters/{id}", KEEPERS),
    ("DELETE {rs}/characters/{id}", OWNERS),
    ("POST {rs}/characters/import", KEEPERS),
    ("POST {rs}/characters/{id}/rest", KEEPERS),
    ("POST {rs}/encounters", OWNERS),
    ("POST {rs}/imports", OWNERS),
    ("POST {rs}/simulations", OWNERS),
    ("GET {e}", SEATED),
    ("PATCH {e}", DIRECTING),
    ("DELETE {e}", OWNERS),
    ("GET {e}/options", SEATED),
    ("POST {e}/actions", PLAYING),
    ("POST {e}/preview", PLAYING),
    ("POST {e}/undo", DIRECTING),
    ("POST {e}/combatants", DIRECTING),
    ("PATCH {e}/combatants/{cid}", PLAYING),
    ("DELETE {e}/combatants/{cid}", DIRECTING),
    ("POST {e}/combatants/{cid}/save", DIRECTING),
    ("GET {e}/events", SEATED),
    ("GET {e}/transcript", SEATED),
    ("GET {e}/stream", SEATED),
    ("GET {e}/export", OVERSEEING),
    ("GET {e}/tokens", OVERSEEING),
    ("POST {e}/tokens", DIRECTING),
    ("PATCH {e}/tokens/{tid}", DIRECTING),
    ("DELETE {e}/tokens/{tid}", DIRECTING),
    ("POST {e}/save", DIRECTING),
    ("GET /v1/me", KNOWN),
    ("GET /v1/campaigns", MEMBERS),
    ("POST {rs}/campaigns", KEY),
    ("POST {rs}/campaigns/import", KEY),
    ("GET {c}", MEMBERS),
    ("GET {c}/feed", MEMBERS),
    ("GET {c}/feed/stream", MEMBERS),
    ("PATCH {c}", OWNERS),
    ("DELETE {c}", OWNERS),
    ("GET {c}/usage", OWNERS),
    ("GET {c}/export", OWNERS),
    ("GET {c}/members", OWNERS),
    ("POST {c}/members", OWNERS),
    ("PATCH {c}/members/{mid}", OWNERS),
    ("DELETE {c}/members/{mid}", OWNERS),
    ("POST {c}/members/{mid}/token", OWNERS),
    ("GET {c}/webhooks", OWNERS),
    ("POST {c}/webhooks", OWNERS),
    ("DELETE {c}/webhooks/{wid}", OWNERS),
    ("GET {c}/webhooks/{wid}/deliveries", OWNERS),
    ("POST {c}/webhooks/{wid}/test", OWNERS),
];

/// A campaign and one of its fights, with every kind of caller.
struct Room {
    callers: Vec<(&'static str, Client)>,
    campaign: String,
    encounter: String,
    hero: String,
}

impl Room {
    async fn new(fray: &Fray, ruleset: &str) -> Self {
        let (group, foreign) =
            (fray.found(ruleset, json!({})).await, fray.found(ruleset, json!({})).await);
        let setup = group.store_party().await;
        let hero = setup["combatants"][0]["character"].as_str().unwrap().to_owned();
        let (table, other) = (group.fight(setup.clone()).await, group.fight(setup).await);
        let revoked = table.seat("gm", &[]).await;
        table.delete(&format!("/tokens/{}", revoked.token_id)).await.ok();
        let read_only = |role| json!({"role": role, "combatants": [hero], "read_only": true});
        let seats = [
            ("revoked", revoked),
            ("stranger", other.seat("gm", &[]).await),
            ("spectator", table.seat("spectator", &[]).await),
            ("read-only-player", table.seat_with(read_only("player")).await),
            ("read-only-gm", table.seat_with(read_only("gm")).await),
            ("player", table.seat("player", &[&hero]).await),
            ("gm", table.seat("gm", &[]).await),
        ];
        let removed = group.invite("gm", &[]).await;
        group.delete(&group.at(&format!("/members/{}", removed.id))).await.ok();
        let members = [
            ("removed", removed),
            ("foreign-spectator-member", foreign.invite("spectator", &[]).await),
            ("foreign-player-member", foreign.invite("player", &[]).await),
            ("foreign-gm-member", foreign.gm),
            ("spectator-member", group.invite("spectator", &[]).await),
            ("player-member", group.invite("player", &[&hero]).await),
            ("gm-member", group.gm),
        ];
        let seats = seats.map(|(who, seat)| (who, fray.with_secret(seat.secret.as_ref().unwrap())));
        let members = members.map(|(who, member)| (who, Client::clone(&member)));
        // Those who may delete something come last.
        let callers = [("nobody", fray.anonymous())]
            .into_iter()
            .chain(seats)
            .chain(members)
            .chain([("key", Client::clone(fray))])
            .collect();
        Self { callers, campaign: group.id, encounter: table.id, hero }
    }

    async fn check(&self, method: &str, template: &str, allowed: &str) {
        let id = match template.split('/').nth(3) {
            Some("campaigns") => &self.campaign,
            Some("characters") => &self.hero,
            _ => &self.encounter,
        };
        let mut path = template.replace("{id}", id).replace("{cid}", &self.hero);
        for unknown in ["{tid}", "{mid}", "{wid}"] {
            path = path.replace(unknown, "none");
        }
        for (who, client) in &self.callers {
            let role = who.trim_start_matches("foreign-");
            let may = allowed == ALL || allowed.split(' ').any(|name| name == role);
            // Another campaign's member is in that one, where these things do not exist.
            let is_elsewhere = role != *who && template.contains("{id}");
            let mut request = client.request(method, &path);
            if *who == "key" {
                request = request.header("Fray-Campaign", &self.campaign);
            }
            if may && !is_elsewhere && path.ends_with("/stream") {
                request.stream().await;
                continue;
            }
            if path.ends_with("/rest") {
                request = request.json(&json!({"kind": "long"}));
            } else if template.ends_with("/characters/{id}") && !matches!(method, "GET" | "DELETE")
            {
                request = request.bytes(
                    json!({"name": "Someone", "sheet": example(template.split('/').nth(2).unwrap())["combatants"][0]["sheet"]})
                        .to_string(),
                );
            } else if !matches!(method, "GET" | "DELETE") && !path.ends_with("/save") {
                // A body that the route refuses shows as well as any that the caller was let in.
                request = request.bytes("[");
            }
            let status = request.await.status;
            let is_right = match *who {
                _ if is_elsewhere && (may || !template.contains("/characters/")) => status == 404,
                _ if may => {
                    !matches!(status, 401 | 403)
                        && (status != 404 || method == "DELETE" || path.contains("/none"))
                }
                "nobody" | "revoked" | "removed" => status == 401,
                _ => status == 403,
            };
            assert!(is_right, "{method} {template} by {who} got {status}");
        }
    }
}

#[tokio::test]
async fn every_operation_admits_exactly_those_in_the_table() {
    let fray = Fray::with(&["--token-rate=100000"]).await;
    let document = fray.get("/openapi.json").await.ok();
    let mut seen = BTreeSet::new();
    for ruleset in rulesets() {
        let prefix = format!("/v1/{ruleset}/");
        let of_no_game = |path: &str| path.matches('/').count() < 3 && ruleset == GAME;
        let paths = document["paths"].as_object().unwrap().iter();
        let mut operations: Vec<_> = paths
            .filter(|(path, _)| path.starts_with(&prefix) || of_no_game(path))
            .flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |op| (path, op)))
            .collect();
        // Deleting the encounter takes the seats with it.
        operations.sort_by_key(|(path, (method, _))| {
            (
                *method == "delete",
                path.ends_with("/campaigns/{id}"),
                path.ends_with("/encounters/{id}"),
            )
        });
        let mut room = Room::new(&fray, &ruleset).await;
        for (path, (method, operation)) in operations {
            let method = method.to_uppercase();
            let short = path
                .replace(&prefix, "{rs}/")
                .replace("{rs}/encounters/{id}", "{e}")
                .replace("{rs}/campaigns/{id}", "{c}");
            let name = format!("{method} {short}");
            let row = WHO_MAY.iter().find(|(route, _)| *route == name);
            let (route, allowed) = row.unwrap_or_else(|| panic!("say in WHO_MAY who may {name}"));
            assert_eq!(operation["security"] == json!([]), *allowed == ALL, "{name}");
            if name == "DELETE {c}" {
                room = Room::new(&fray, &ruleset).await;
            }
            room.check(&method, path, allowed).await;
            seen.insert((*route, path.clone()));
        }
    }
    let items = document["paths"].as_object().unwrap().values();
    assert_eq!(seen.len(), items.map(|item| item.as_object().unwrap().len()).sum::<usize>());
    for (route, _) in WHO_MAY {
        assert!(seen.iter().any(|(used, _)| used == route), "{route} is not in the spec");
    }
}

#[tokio::test]
async fn a_stranger_cannot_tell_which_encounters_exist() {
    let fray = Fray::start().await;
    let (own, other) = (fight(&fray).await, fight(&fray).await);
    let stranger = fray.with_secret(&own.seat("gm", &[]).await.secret.clone().unwrap());
    for caller in [stranger, fray.with_secret("fray_AAAAAAAAAAAAAAAA"), fray.anonymous()] {
        let real = caller.get(&other.base).await;
        assert_eq!(real.json, caller.get(&format!("{ENCOUNTERS}/none")).await.json);
        assert_eq!(real.header("www-authenticate") == "Bearer", real.status == 401);
    }
}

#[tokio::test]
async fn only_a_stream_takes_a_token_in_the_url_and_never_the_key() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let token = gm.seat("spectator", &[]).await.secret.clone().unwrap();
    let browser = gm.anonymous();
    let mut stream = browser.get(&format!("/stream?token={token}&after=0")).stream().await;
    assert_eq!(stream.next().await.unwrap()["version"], 1);
    browser.get(&format!("/events?token={token}")).await.refused("unauthorized");
    let key = gm.secret.as_ref().unwrap();
    browser.get(&format!("/stream?token={key}")).await.refused("unauthorized");
}
