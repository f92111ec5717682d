//! Why a command is refused, as data. The sentence is only put together for a viewer.

use super::{
    names::{Id, Label, Name},
    suggestions::{nearest, suggestion},
};

/// A stable error code, with its HTTP status and its meaning for the manual.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub name: &'static str,
    pub status: u16,
    pub meaning: &'static str,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Code {
    /// The code for having too little of a pool: `insufficient_<pool>` where there is one.
    pub fn for_shortage(pool: &str) -> Self {
        let own = Self::COMMON.iter().find(|code| code.short_pool() == Some(pool));
        own.copied().unwrap_or(Self::CANNOT_PAY)
    }

    /// The pool of which this code says that there is too little.
    pub fn short_pool(self) -> Option<&'static str> {
        self.name.strip_prefix("insufficient_")
    }

    /// The code for breaking one of a game's own rules.
    pub const fn rule(name: &'static str, meaning: &'static str) -> Self {
        Self { name, status: 422, meaning }
    }
}

macro_rules! codes {
    ($($constant:ident $name:literal $status:literal $meaning:literal;)*) => {
        impl Code {
            $(
                #[doc = $meaning]
                pub const $constant: Self = Self { name: $name, status: $status, meaning: $meaning };
            )*
            /// The codes that mean the same in every game.
            pub const COMMON: &[Self] = &[$(Self::$constant),*];
        }
    };
}

codes! {
    MALFORMED "malformed" 400 "The request cannot be read: its body is not JSON, or a header is broken.";
    UNAUTHORIZED "unauthorized" 401 "The key or token is missing, unknown, revoked or expired.";
    FORBIDDEN "forbidden" 403 "The caller's seat may not do this.";
    NOT_FOUND "not_found" 404 "No such route, ruleset, campaign, member, webhook, character, encounter, combatant, token, version or prompt.";
    METHOD_NOT_ALLOWED "method_not_allowed" 405 "The route does not take this method.";
    TIMEOUT "timeout" 408 "The request's body did not arrive in time.";
    ID_TAKEN "id_taken" 409 "The chosen id is in use, or was used in this encounter.";
    STALE_VERSION "stale_version" 409 "The encounter is not at the `version` that the request names, or a character or campaign has changed.";
    NOT_STARTED "not_started" 409 "The fight has not started.";
    ALREADY_STARTED "already_started" 409 "The fight is already running.";
    PAUSED "paused" 409 "The fight is paused.";
    ENCOUNTER_ENDED "encounter_ended" 409 "The fight has ended.";
    ONE_AT_A_TIME "one_at_a_time" 409 "The one choice that this trigger allows has been made.";
    PREEMPTED "preempted" 409 "Something that resolved earlier took the offer away.";
    OUT_OF_ORDER "out_of_order" 409 "An earlier kind of triggered action is still open.";
    PROMPT_CLOSED "prompt_closed" 409 "The prompt is closed; `detail` says by whom and how.";
    AWAITING_PROMPT "awaiting_prompt" 409 "The table is waiting for the answer to a prompt.";
    NOT_YOUR_TURN "not_your_turn" 409 "The actor may not take a turn now.";
    NOTHING_TO_UNDO "nothing_to_undo" 409 "No action or order is left to undo.";
    NOTHING_TO_CANCEL "nothing_to_cancel" 409 "No action is in progress.";
    TOO_LARGE "too_large" 413 "The body is larger than the limit.";
    INVALID "invalid" 422 "A field is missing, unknown or of the wrong shape; `pointer` names it.";
    INSUFFICIENT_AP "insufficient_ap" 422 "The actor has too few action points.";
    CANNOT_PAY "cannot_pay" 422 "The actor cannot pay some other cost.";
    BAD_DICE "bad_dice" 422 "The faces do not fit the dice of the roll.";
    NOT_TRIGGERED "not_triggered" 422 "The action needs a trigger, and nothing offers it.";
    TOO_LATE "too_late" 422 "The moment for this has passed.";
    UNKNOWN_COMBATANT "unknown_combatant" 422 "No combatant has that id.";
    INVALID_TARGET "invalid_target" 422 "That combatant cannot be the target of this action.";
    OUT_OF_RANGE "out_of_range" 422 "The target or destination is too far away.";
    INCAPACITATED "incapacitated" 422 "The actor is down and cannot do this.";
    CONDITION_FORBIDS "condition_forbids" 422 "A condition on the actor rules the action out.";
    HANDS_FULL "hands_full" 422 "The actor has too few free hands.";
    NOT_LOADED "not_loaded" 422 "The weapon must be loaded first.";
    ALREADY_LOADED "already_loaded" 422 "The weapon is already loaded.";
    DEFENSE_NOT_APPLICABLE "defense_not_applicable" 422 "That defense cannot meet this attack.";
    REQUIREMENT_UNMET "requirement_unmet" 422 "The actor lacks something else that the action needs.";
    NOBODY_TO_ACT "nobody_to_act" 422 "Nobody in the encounter can take a turn.";
    LIMIT_REACHED "limit_reached" 422 "One of the server's limits would be passed; `detail` names it.";
    KEY_REUSED "idempotency_key_reused" 422 "The `Idempotency-Key` was used with another request.";
    RATE_LIMITED "rate_limited" 429 "The token has made too many requests, or holds too many streams.";
    INTERNAL "internal" 500 "Fray failed. Nothing was changed.";
    UNAVAILABLE "unavailable" 503 "The store is away or the server is overloaded. Retry with the same `Idempotency-Key`.";
}

/// A value that a refusal's sentence mentions.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// Told by the combatant's name.
    Combatant(Id),
    Number(i64),
    /// Told as words: `off_guard` is "off guard".
    Name(Name),
    Text(Label),
}

macro_rules! facts {
    ($($from:ty => |$value:ident| $fact:expr;)*) => {$(
        impl From<$from> for Fact {
            fn from($value: $from) -> Self {
                $fact
            }
        }
    )*};
}

facts! {
    &Id => |id| Self::Combatant(id.clone());
    &Name => |name| Self::Name(name.clone());
    &Label => |text| Self::Text(text.clone());
    &str => |text| Self::Text(text.into());
    u8 => |number| Self::Number(number.into());
    i32 => |number| Self::Number(number.into());
    u32 => |number| Self::Number(number.into());
    u64 => |number| Self::Number(i64::try_from(number).unwrap_or(i64::MAX));
    usize => |number| Self::Number(i64::try_from(number).unwrap_or(i64::MAX));
}

/// A broken rule. Build one with [`refusal!`](crate::engine::primitives::refusal).
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub code: Code,
    /// A sentence in which `{name}` stands for the fact of that name.
    pub template: &'static str,
    pub facts: Vec<(&'static str, Fact)>,
    /// The JSON pointer of the field at fault, if one is.
    pub pointer: Option<String>,
}

/// `refusal!(Code::OUT_OF_RANGE, "{target} is {distance} away.", target = &id, distance = 4)`
macro_rules! refusal {
    ($code:expr, $template:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::engine::primitives::Refusal {
            code: $code,
            template: $template,
            facts: vec![$((stringify!($name), $crate::engine::primitives::Fact::from($value))),*],
            pointer: None,
        }
    };
}
pub(crate) use refusal;

impl Refusal {
    /// Puts `path` in front of the pointer, so that each caller adds only the part it knows.
    pub fn at(mut self, path: impl std::fmt::Display) -> Self {
        self.pointer = Some(format!("{path}{}", self.pointer.unwrap_or_default()));
        self
    }

    /// Says where in a formula the fault is, counting characters from 1.
    pub fn in_formula(self, position: usize) -> Self {
        let words =
            self.facts.iter().fold(self.template.to_owned(), |text, (name, fact)| match fact {
                Fact::Text(value) => text.replace(&format!("{{{name}}}"), value),
                _ => text,
            });
        refusal!(
            self.code,
            "The formula goes wrong at character {position}. {what}",
            position = position,
            what = &*words
        )
    }

    /// An `invalid` refusal for a name that is not one of `known`. It suggests what `given` is a misspelling or a
    /// synonym of, and otherwise lists the choices.
    pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LONGEST_LIST: usize = 100;
        let known = Vec::from_iter(known);
        let mut refusal =
            refusal!(Code::INVALID, "There is no {what} `{given}`.", what = what, given = given);
        let suggested = suggestion(given, &known);
        let Some(nearest) = suggested.or_else(|| nearest(given, known.iter().copied())) else {
            return refusal;
        };
        refusal.facts.push(("nearest", nearest.into()));
        if suggested.is_some() {
            refusal.template = "There is no {what} `{given}`; did you mean `{nearest}`?";
            return refusal;
        }
        let (listed, rest) = known.split_at(known.len().min(LONGEST_LIST));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        refusal.template = "There is no {what} `{given}`; the choices are {known}.";
        refusal.facts.push(("known", Fact::from(&*format!("`{}`{more}", listed.join("`, `")))));
        refusal
    }

    /// The id that no combatant has, if that is what is refused.
    pub fn unknown_id(&self) -> Option<&str> {
        match self.facts.as_slice() {
            [("id", Fact::Text(id))] if self.template == unknown_combatant(&"".into()).template => {
                Some(id)
            }
            _ => None,
        }
    }

    /// The same refusal, saying whose name the unknown id is.
    pub fn meaning(mut self, id: &Id) -> Self {
        self.template = "No combatant has the id `{id}`. That is a name; its id is `{nearest}`.";
        self.facts.push(("nearest", Fact::from(&**id)));
        self
    }

    /// Refuses the list at `field` if two of its items have one id.
    pub fn distinct<'a>(field: &str, ids: impl Iterator<Item = &'a Name>) -> Result<(), Self> {
        let mut seen = std::collections::BTreeSet::new();
        let Some((index, id)) = ids.enumerate().find(|(_, id)| !seen.insert(*id)) else {
            return Ok(());
        };
        Err(refusal!(Code::INVALID, "`{id}` is listed twice; give each its own id.", id = &**id)
            .at(format_args!("/{field}/{index}/id")))
    }

    /// A `limit_reached` refusal unless `size` is within `limit`.
    pub fn within(what: &str, size: usize, limit: usize) -> Result<(), Self> {
        if size <= limit {
            return Ok(());
        }
        let code = Code::LIMIT_REACHED;
        Err(refusal!(
            code,
            "The limit on {what} is {limit}; this needs {size}.",
            what = what,
            limit = limit,
            size = size
        ))
    }
}

pub fn unknown_combatant(id: &Id) -> Refusal {
    refusal!(Code::UNKNOWN_COMBATANT, "No combatant has the id `{id}`.", id = &**id)
}

pub fn no_such_combatant(id: &Id) -> Refusal {
    Refusal { code: Code::NOT_FOUND, ..unknown_combatant(id) }
}
