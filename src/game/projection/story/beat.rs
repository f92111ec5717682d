//! One sentence of a story: who did what, how it went, and what came of it.

use std::marker::PhantomData;

use crate::{
    engine::{
        primitives::{Condition, Id, Label, Name, Term},
        ruleset::Ruleset,
    },
    game::projection::{Projection, sentences::an},
};

#[derive(Default)]
pub struct Beat {
    pub lead: Lead,
    pub consequences: Vec<Consequence>,
}

#[derive(Default)]
pub enum Lead {
    /// The consequences speak for themselves.
    #[default]
    Nothing,
    /// What the GM did.
    Order(&'static str),
    Deed(Box<Deed>),
}

pub struct Deed {
    pub actor: Option<Id>,
    pub action: Name,
    pub targets: Vec<Id>,
    pub using: Vec<Name>,
    pub description: Option<Label>,
    /// The kind of prompt that it answers.
    pub kind: Option<Name>,
    /// What its target met it with.
    pub defense: Option<Name>,
    pub ending: Option<Ending>,
}

pub enum Ending {
    Resolved { outcome: Name, total: Option<i32>, against: Vec<Term> },
    Lost { cause: Name },
}

/// A clause such as "Kira | loses 2 VP (3 left)". One that is worded whole has no subject.
pub struct Consequence {
    pub subject: String,
    pub predicate: String,
    /// Whether it says by itself what its subject did, as "moves 3 hexes" does.
    pub is_deed: bool,
}

impl Deed {
    pub fn new(actor: Option<Id>, action: Name) -> Self {
        let (targets, using, description, kind, defense, ending) = Default::default();
        Self { actor, action, targets, using, description, kind, defense, ending }
    }

    /// Whether it only says that something was done, and neither to whom nor how well.
    fn is_bare(&self) -> bool {
        let went_plainly = match &self.ending {
            Some(Ending::Resolved { outcome, against, .. }) => {
                outcome == "success" && against.is_empty()
            }
            ending => ending.is_none(),
        };
        went_plainly && self.targets.is_empty() && self.description.is_none()
    }
}

impl Beat {
    pub fn deed(&self) -> Option<&Deed> {
        match &self.lead {
            Lead::Deed(deed) => Some(deed),
            _ => None,
        }
    }
}

/// A game's words for its conditions.
pub struct Conditions<R>(PhantomData<R>);

impl<R: Ruleset> Conditions<R> {
    fn is_adjective(name: &Name) -> bool {
        name.ends_with("ed")
            || name.ends_with("ing")
            || R::CATALOG.story.adjectives.contains(&&**name)
    }

    pub fn gained(Condition { name, rank, .. }: &Condition) -> String {
        let verb = if Self::is_adjective(name) { "is" } else { "has" };
        let rank = rank.map(|rank| format!(" {rank}")).unwrap_or_default();
        format!("{verb} {}{rank}", name.title())
    }

    pub fn lost(name: &Name) -> String {
        let verb = if Self::is_adjective(name) { "is no longer" } else { "no longer has" };
        format!("{verb} {}", name.title())
    }
}

impl<R: Ruleset> Projection<'_, R> {
    /// Nothing, for a beat with nothing in it.
    pub(super) fn beat_sentence(&self, Beat { lead, consequences }: &Beat) -> Option<String> {
        let lead = match lead {
            Lead::Nothing => None,
            Lead::Order(words) => Some((*words).to_owned()),
            Lead::Deed(deed) => {
                let actor = self.sight.name_of(deed.actor.as_ref());
                let first = consequences.first();
                let is_implied = deed.is_bare()
                    && first.is_some_and(|first| first.is_deed && first.subject == actor);
                (!is_implied).then(|| self.deed_clause(deed))
            }
        };
        let clauses: Vec<_> = consequences
            .chunk_by(|a, b| a.subject == b.subject && !a.subject.is_empty())
            .map(clause)
            .collect();
        let text = match (lead, clauses.join("; ")) {
            (None, rest) => Some(rest).filter(|rest| !rest.is_empty())?,
            (Some(lead), rest) if rest.is_empty() => lead,
            (Some(lead), rest) => format!("{lead}: {rest}"),
        };
        Some(
            text.strip_prefix("someone unseen")
                .map_or_else(|| format!("{text}."), |rest| format!("Someone unseen{rest}.")),
        )
    }

    fn deed_clause(&self, deed: &Deed) -> String {
        let Deed { actor, action, targets, using, description, kind, defense, ending } = deed;
        let actor = self.sight.name_of(actor.as_ref());
        if let Some(Ending::Lost { cause }) = ending {
            return format!(
                "{actor}'s {}{} comes to nothing ({})",
                action.title(),
                self.on(targets),
                cause.words()
            );
        }
        let mut text = format!("{actor} ");
        if kind.as_ref().is_some_and(|kind| R::CATALOG.is_triggered(kind)) && !targets.is_empty() {
            text += "answers and ";
        }
        text += &self.verb(action, targets);
        let (success, figures) = match ending {
            Some(Ending::Resolved { outcome, total, against }) => {
                (Some(outcome), figures(*total, against))
            }
            _ => (None, String::new()),
        };
        if let Some(description) = description {
            text += &format!(" (“{description}”)");
        }
        if !using.is_empty() {
            text += &format!(
                " with {}",
                using.iter().map(Name::title).collect::<Vec<_>>().join(" and ")
            );
        }
        let defense = defense.as_ref().map(|defense| self.verb(defense, &[]));
        text += &match (success.map(|outcome| (&**outcome, outcome)), defense) {
            (Some(("success", _)), Some(defense)) => format!(", who {defense} in vain"),
            (Some(("failure", _)) | None, Some(defense)) => format!(", who {defense}"),
            (Some(("success", _)) | None, None) => String::new(),
            (Some(("failure", _)), None) => ", but fails".into(),
            (Some((_, other)), _) => format!(", with {}", an(other.words())),
        };
        text + &figures
    }

    fn verb(&self, action: &Name, targets: &[Id]) -> String {
        let own = R::CATALOG.story.verbs.iter().find(|(name, _)| action == name);
        match own.map(|(_, verb)| (verb, verb.contains("{target}"))) {
            Some((verb, takes_target)) if takes_target != targets.is_empty() => {
                verb.replace("{target}", &self.names(targets, " and "))
            }
            _ => format!("uses {}{}", action.title(), self.on(targets)),
        }
    }
}

/// ` (19 against 10)`, less whatever the viewer may not know.
fn figures(total: Option<i32>, against: &[Term]) -> String {
    let against: Vec<_> = against.iter().map(|term| term.amount.to_string()).collect();
    match (total, against.join(" and ")) {
        (None, against) if against.is_empty() => String::new(),
        (None, against) => format!(" (against {against})"),
        (Some(total), against) if against.is_empty() => format!(" ({total})"),
        (Some(total), against) => format!(" ({total} against {against})"),
    }
}

/// "Kira loses 2 VP (0 left), is Prone and collapses", from consequences with one subject.
fn clause(consequences: &[Consequence]) -> String {
    let mut text = consequences.first().map(|first| first.subject.clone()).unwrap_or_default();
    for (index, Consequence { predicate, .. }) in consequences.iter().enumerate() {
        text += match index {
            0 if text.is_empty() => "",
            0 => " ",
            _ if index + 1 == consequences.len() => " and ",
            _ => ", ",
        };
        // "is Prone and Blinded", but not "is no longer Prone and Blinded".
        let earlier = index
            .checked_sub(1)
            .map(|index| &consequences[index].predicate)
            .filter(|earlier| !earlier.contains("no longer"));
        let shared = ["is ", "loses ", "gains "]
            .into_iter()
            .find(|verb| earlier.is_some_and(|earlier| earlier.starts_with(verb)));
        text += shared.and_then(|verb| predicate.strip_prefix(verb)).unwrap_or(predicate);
    }
    text
}
