//! Reading a scenario, with the cast and the setup that it points at.

use std::{fs, path::Path};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value, json};

use super::Outcome;
use crate::{engine::primitives::Refusal, spec, wire::Problem};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(rename = "about")]
    _about: Option<String>,
    pub ruleset: String,
    #[serde(default)]
    cast: Value,
    pub setup: Value,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    branches: Vec<Branch>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Branch {
    about: String,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    branches: Vec<Branch>,
}

/// Serialises as the submission that it makes.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub actor: Option<String>,
    pub action: Option<Value>,
    pub prompt: Option<String>,
    faces: Option<Value>,
    force: Option<Value>,
    note: Option<Value>,
    version: Option<Value>,
    #[serde(skip_serializing)]
    about: Option<String>,
    /// The combatants of the player who takes the step, if it is not the GM.
    #[serde(rename = "as", skip_serializing)]
    pub seat: Option<Vec<String>>,
    #[serde(skip_serializing)]
    pub request: Option<Request>,
    #[serde(skip_serializing)]
    pub refused: Option<Value>,
    #[serde(default, skip_serializing)]
    pub rolls: IndexMap<String, Rolls>,
    #[serde(default, skip_serializing)]
    pub decline: Decline,
    #[serde(default, skip_serializing)]
    pub expect: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub body: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of faces, or a list of such lists")]
pub enum Rolls {
    One(Vec<Number>),
    Several(Vec<Vec<Number>>),
}

impl Rolls {
    pub fn each(&self) -> &[Vec<Number>] {
        match self {
            Self::One(faces) => std::slice::from_ref(faces),
            Self::Several(rolls) => rolls,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "true, false or a list of prompt kinds")]
pub enum Decline {
    All(bool),
    Kinds(Vec<String>),
}

impl Default for Decline {
    fn default() -> Self {
        Self::All(false)
    }
}

impl Decline {
    pub fn covers(&self, kind: &str) -> bool {
        match self {
            Self::All(all) => *all && kind != "roll",
            Self::Kinds(kinds) => kinds.iter().any(|own| own == kind),
        }
    }
}

impl Scenario {
    pub fn read(path: &Path) -> Outcome<Self> {
        let mut scenario: Self = serde_path_to_error::deserialize(read_json(path)?)
            .map_err(|error| error.to_string())?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for part in [&mut scenario.cast, &mut scenario.setup] {
            if let Value::String(file) = part {
                *part = read_json(&folder.join(file))?;
            }
        }
        let setup =
            scenario.setup.as_object_mut().ok_or("`setup` must be an object, or a file's path")?;
        setup.entry("name").or_insert_with(|| "Scenario".into());
        setup.entry("dice").or_insert_with(|| "table".into());
        for combatant in
            setup.get_mut("combatants").and_then(Value::as_array_mut).into_iter().flatten()
        {
            cast_role(combatant, &scenario.cast)?;
        }
        match scenario.paths().iter().any(|steps| steps.is_empty()) {
            true => Err("there are no steps, so nothing would be tested".into()),
            false => Ok(scenario),
        }
    }

    /// Each way through the branches, as steps with the words that say where they are.
    pub fn paths(&self) -> Vec<Vec<(String, &Step)>> {
        let mut paths = Vec::new();
        let mut forks = vec![(Vec::new(), String::new(), &self.steps, &self.branches)];
        while let Some((mut path, branch, steps, branches)) = forks.pop() {
            path.extend(steps.iter().zip(1..).map(|(step, number)| {
                let about =
                    step.about.iter().map(|about| format!(" ({about})")).collect::<String>();
                (format!("{branch}step {number}{about}"), step)
            }));
            let fork = |next: &Branch| format!("{branch}branch “{}”, ", next.about);
            forks.extend(
                branches
                    .iter()
                    .rev()
                    .map(|next| (path.clone(), fork(next), &next.steps, &next.branches)),
            );
            if branches.is_empty() {
                paths.push(path);
            }
        }
        paths
    }
}

/// A scenario can have such a name too, but it states its `ruleset`.
pub fn holds_a_cast(path: &Path) -> bool {
    path.to_string_lossy().ends_with("cast.json")
        && read_json(path).is_ok_and(|file| file.get("ruleset").is_none())
}

fn read_json(path: &Path) -> Outcome<Value> {
    let bytes =
        fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    spec::parse(&bytes, 64, usize::MAX).map_err(|refusal| {
        let detail = Problem::from(refusal).detail.replacen("The body", "The file", 1);
        format!("{}: {detail}", path.display())
    })
}

/// Fills in a combatant that is given as a member of the cast, or as `like` one.
fn cast_role(combatant: &mut Value, cast: &Value) -> Outcome {
    if combatant.is_string() {
        *combatant = json!({ "like": combatant });
    }
    let Some(Value::String(like)) =
        combatant.as_object_mut().and_then(|fields| fields.shift_remove("like"))
    else {
        return Ok(());
    };
    let Some(Value::Object(member)) = cast.get(&like) else {
        let known = cast.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
        return Err(Problem::from(Refusal::unknown("member of the cast", &like, known))
            .detail
            .into());
    };
    let mut member = member.clone();
    member.entry("id").or_insert(like.into());
    let patch = std::mem::replace(combatant, member.into());
    json_patch::merge(combatant, &patch);
    Ok(())
}
