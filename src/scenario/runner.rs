//! One encounter, driven step by step.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Outcome,
    client::Client,
    expect::{Observed, needs_options},
    file::{Scenario, Step},
    matching::{items, matches},
};
use crate::Server;

/// How many prompts one step may answer before it is taken to be going round in circles.
const MOST_ANSWERS: usize = 1000;
/// Seconds to wait for one automatic move.
const PATIENCE: u32 = 30;

pub struct Runner {
    gm: Client,
    /// The GM's view, and every event so far.
    view: Value,
    events: Vec<Value>,
    /// The last version before the present step.
    told: u64,
    /// The latest prompt of each actor, and under no name the GM's.
    prompts: BTreeMap<Option<String>, Value>,
}

impl Runner {
    pub async fn set(server: &Server, scenario: &Scenario) -> Outcome<Self> {
        let url = format!("/v1/{}/encounters", scenario.ruleset);
        let gm = Client { router: server.router(), token: server.key().into(), url };
        let (view, events, told, prompts) = Default::default();
        let mut table = Self { gm, view, events, told, prompts };
        let mut setup = scenario.setup.clone();
        // Each branch needs an encounter of its own.
        setup.as_object_mut().map(|fields| fields.shift_remove("id"));
        let view = table
            .gm
            .must("POST", "", Some(&setup))
            .await
            .map_err(|fault| format!("setup: {fault}"))?;
        table.gm.url = format!("{}/{}", table.gm.url, view["id"].as_str().unwrap_or_default());
        table.catch_up().await?;
        Ok(table)
    }

    pub async fn take(&mut self, step: &Step) -> Outcome {
        let seat = self.seat(step).await?;
        let body = self.request(step, &seat).await?;
        self.answer_prompts(step).await?;
        let options = match needs_options(&step.expect) {
            true => seat.must("GET", "/options", None).await?,
            false => Value::Null,
        };
        let (view, events) = (seat.must("GET", "", None).await?, seat.events(self.told).await?);
        Observed { view: &view, events: &events, options: &options, body: &body }
            .meets(&step.expect)?;
        self.told = self.version();
        Ok(())
    }

    async fn seat(&self, step: &Step) -> Outcome<Client> {
        let Some(combatants) = &step.seat else { return Ok(self.gm.clone()) };
        let player = json!({ "role": "player", "combatants": combatants });
        let issued = self.gm.must("POST", "/tokens", Some(&player)).await?;
        Ok(Client { token: issued["token"].as_str().unwrap_or_default().into(), ..self.gm.clone() })
    }

    fn version(&self) -> u64 {
        self.view["version"].as_u64().unwrap_or_default()
    }

    /// The end of the log, to show beside a failure.
    pub fn story(&self) -> String {
        let latest = self.events.iter().skip(self.events.len().saturating_sub(40));
        let lines =
            latest.chain(items(&self.view["prompts"])).filter_map(|line| line["text"].as_str());
        lines.map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
    }

    async fn request(&mut self, step: &Step, seat: &Client) -> Outcome<Value> {
        let (method, path, body) = match (&step.request, &step.action) {
            (Some(request), None) => (&*request.method, &*request.path, request.body.clone()),
            (None, Some(_)) => ("POST", "/actions", Some(self.submission(step)?)),
            (Some(_), Some(_)) => return Err("give an `action` or a `request`, not both".into()),
            (None, None) if step.refused.is_some() => {
                return Err("there is no request to be `refused`".into());
            }
            (None, None) => return Ok(Value::Null),
        };
        self.told = self.version();
        let Some(refused) = &step.refused else {
            let answer = seat.must(method, path, body.as_ref()).await?;
            return self.catch_up().await.map(|()| answer);
        };
        let problem = match seat.send(method, path, body.as_ref()).await? {
            Ok(_) => {
                return self
                    .catch_up()
                    .await
                    .and(Err(format!("it was accepted, not refused as {refused}")));
            }
            Err(problem) => problem,
        };
        let expected =
            if refused.is_string() { json!({ "code": refused }) } else { refused.clone() };
        matches(&expected, &problem, "problem")
            .map_err(|fault| format!("{fault} ({})", problem["detail"]))?;
        match self.gm.must("GET", "", None).await? == self.view {
            true => Ok(problem),
            false => Err("the refusal changed the encounter".into()),
        }
    }

    fn submission(&self, step: &Step) -> Outcome<Value> {
        // Merging into nothing drops the fields that the step leaves out.
        let mut submission = json!({});
        let fields = serde_json::to_value(step).map_err(|error| error.to_string())?;
        json_patch::merge(&mut submission, &fields);
        if step.prompt.as_deref() == Some("last") {
            submission["prompt"] =
                self.prompts.get(&step.actor).ok_or("the actor has had no prompt")?.clone();
        }
        Ok(submission)
    }

    /// Answers open prompts from the step's `rolls` and `decline`, until they cover none.
    async fn answer_prompts(&mut self, step: &Step) -> Outcome {
        let mut rolls: BTreeMap<_, _> =
            step.rolls.iter().map(|(id, rolls)| (id.as_str(), rolls.each().iter())).collect();
        for _ in 0..MOST_ANSWERS {
            let prompts = items(&self.view["prompts"]);
            let roll = prompts.iter().filter(|prompt| prompt["kind"] == "roll").find_map(|prompt| {
                let faces = rolls.get_mut(prompt["actor"].as_str()?)?.next()?;
                Some(json!({ "action": { "type": "roll" }, "prompt": prompt["id"], "faces": faces }))
            });
            // A roll that is still due keeps the prompts behind it waiting too.
            let mut before_rolls = prompts.iter().take_while(|prompt| prompt["kind"] != "roll");
            let declined = before_rolls
                .find(|prompt| step.decline.covers(prompt["kind"].as_str().unwrap_or_default()));
            let pass = declined
                .map(|prompt| json!({ "action": { "type": "pass" }, "prompt": prompt["id"] }));
            let Some(answer) = roll.or(pass) else {
                let unused = rolls.iter().find(|(_, left)| left.len() > 0);
                return unused.map_or(Ok(()), |(id, left)| {
                    Err(format!("no prompt asked {id} for {:?}", left.as_slice()))
                });
            };
            self.gm.must("POST", "/actions", Some(&answer)).await?;
            self.catch_up().await?;
        }
        Err("prompts go on opening".into())
    }

    /// Reads what has happened, and waits for the moves of automatic combatants.
    async fn catch_up(&mut self) -> Outcome {
        let known = self.version();
        self.view = self.gm.must("GET", "", None).await?;
        while self.awaits_automatic_move() {
            let next = format!("/events?after={}&limit=1&wait={PATIENCE}", self.version());
            if items(&self.gm.must("GET", &next, None).await?["entries"]).is_empty() {
                return Err("an automatic combatant does not move".into());
            }
            self.view = self.gm.must("GET", "", None).await?;
        }
        self.events.extend(self.gm.events(known).await?);
        for prompt in items(&self.view["prompts"]).iter().rev() {
            self.prompts.insert(prompt["actor"].as_str().map(Into::into), prompt["id"].clone());
        }
        Ok(())
    }

    fn awaits_automatic_move(&self) -> bool {
        let is_due = |combatant: &Value| match items(&self.view["prompts"]) {
            [] => items(&self.view["turn"]).contains(&combatant["id"]),
            prompts => prompts.iter().any(|prompt| prompt["actor"] == combatant["id"]),
        };
        let mut cast = items(&self.view["combatants"]).iter();
        self.view["status"] == "active" && cast.any(|one| one["automatic"] == true && is_due(one))
    }
}
