//! What the events of a fight add up to.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    combatant::Combatant,
    ground::Zone,
    rule_index::RuleIndex,
    scope::{Numbers, Scope},
    settings::{Config, TableSettings},
    standing_order::StandingOrder,
};
use crate::engine::{
    primitives::{
        Cached, Code, DiceMode, Id, Modifier, Name, Refusal, Side, Term, refusal, unknown_combatant,
    },
    rules::CustomCondition,
    ruleset::{Ruleset, TurnStyle},
};

/// Where an encounter stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Setup,
    Active,
    Paused,
    Ended,
}

/// Cheap to clone: whatever is large or seldom changes is shared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(bound = "")]
pub struct State<R: Ruleset> {
    pub config: Arc<Config<R>>,
    /// In the order of joining.
    pub roster: Arc<Vec<Arc<Combatant<R>>>>,
    pub used_ids: Arc<BTreeSet<Id>>,
    /// The definitions with which custom conditions have been given. The list only grows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Arc<Vec<Arc<CustomCondition>>>,
    pub progress: Arc<Progress>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Arc<Zone>>,
    /// Whatever else the game tracks for the fight as a whole.
    pub game: R::Scene,
    #[serde(skip)]
    pub rule_index: Cached<RuleIndex>,
}

/// How far the fight has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub status: Status,
    pub winner: Option<Side>,
    /// The sides that have had members since the start.
    pub sides: BTreeSet<Side>,
    /// 0 until the first round starts.
    pub round: u32,
    /// The game's name for this round, if its rounds differ.
    pub phase: Option<Name>,
    /// Everyone in the roster, in the order of turns.
    pub order: Vec<Id>,
    /// Those with a turn still to come in this round, the current one included.
    pub to_act: BTreeSet<Id>,
    /// Those of them who put their turn off. What starts a turn has happened to them already.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub deferred: BTreeSet<Id>,
    /// Whose turn is open.
    pub current: Option<Id>,
}

impl<R: Ruleset> Default for State<R> {
    fn default() -> Self {
        let (name, dice, settings) = ("".into(), DiceMode::Server, Default::default());
        Self {
            config: Arc::new(Config { name, dice, settings, map: None, metadata: None }),
            roster: Arc::default(),
            used_ids: Arc::default(),
            definitions: Arc::default(),
            progress: Arc::default(),
            zones: Vec::new(),
            game: R::Scene::default(),
            rule_index: Cached::default(),
        }
    }
}

impl<R: Ruleset> State<R> {
    pub fn get(&self, id: &Id) -> Option<&Combatant<R>> {
        let id: &str = id;
        self.combatants().find(|combatant| combatant.id == *id)
    }

    /// For applying an event, and nothing else.
    pub fn get_mut(&mut self, id: &Id) -> Result<&mut Combatant<R>, Refusal> {
        let found = self.roster_mut().iter_mut().find(|combatant| combatant.id == *id);
        found.map(Arc::make_mut).ok_or_else(|| unknown_combatant(id))
    }

    pub fn roster_mut(&mut self) -> &mut Vec<Arc<Combatant<R>>> {
        Arc::make_mut(&mut self.roster)
    }

    #[inline]
    pub fn combatants(&self) -> impl Iterator<Item = &Combatant<R>> + Clone {
        self.roster.iter().map(|combatant| &**combatant)
    }

    /// Has a newcomer share its sheet with the latest copy of the same character, if they are alike.
    pub fn share_sheet(&self, combatant: &mut Arc<Combatant<R>>) {
        let character = &combatant.profile.character;
        let copy = self.roster.iter().rfind(|other| other.profile.character == *character);
        if let Some(copy) = copy.filter(|copy| copy.sheet == combatant.sheet) {
            Arc::make_mut(combatant).sheet = copy.sheet.clone();
        }
    }

    /// Everyone who passes `test`, in the order of turns.
    pub fn in_order(&self, test: impl Fn(&Combatant<R>) -> bool) -> Vec<Id> {
        let mut ids: Vec<_> = self.combatants().filter(|c| test(c)).map(|c| c.id.clone()).collect();
        if ids.len() > 1 {
            ids.sort_by_cached_key(|id| {
                self.progress.order.iter().position(|other| *other == **id)
            });
        }
        ids
    }

    #[inline]
    pub fn settings(&self) -> &R::Settings {
        &self.config.settings.game
    }

    #[inline]
    pub fn table_settings(&self) -> &TableSettings {
        &self.config.settings.table
    }

    #[inline]
    pub fn map(&self) -> Option<&R::Map> {
        self.config.map.as_deref()
    }

    pub fn dice_mode(&self, id: &Id) -> DiceMode {
        self.get(id).and_then(|combatant| combatant.profile.dice).unwrap_or(self.config.dice)
    }

    /// Whether `combatant` may take a turn now, or is taking one.
    pub fn has_turn(&self, combatant: &Combatant<R>) -> bool {
        match &self.progress.current {
            Some(current) => *current == combatant.id,
            None => R::TURNS == TurnStyle::AnyOrder && self.is_waiting(combatant),
        }
    }

    /// A combatant's own standing orders, and then the table's. What the table's would make of secret rules is
    /// secret too.
    pub fn standing_orders<'s>(
        &'s self,
        combatant: &'s Combatant<R>,
    ) -> impl Iterator<Item = &'s StandingOrder> + Clone {
        let tables = self.table_settings().standing_orders.iter();
        combatant
            .profile
            .standing_orders
            .iter()
            .chain(tables.filter(|_| !combatant.profile.has_secret_rules))
    }

    /// Whether `combatant` has a turn to come in this round.
    pub fn is_waiting(&self, combatant: &Combatant<R>) -> bool {
        self.progress.to_act.contains(&combatant.id) && combatant.takes_turns()
    }

    /// Whether `id` has a turn in this round that has yet to start, able to take it or not.
    pub fn has_turn_to_come(&self, id: &Id) -> bool {
        self.progress.to_act.contains(id) && self.progress.current.as_ref() != Some(id)
    }

    /// The ids that may take a turn now.
    pub fn turn(&self) -> Vec<Id> {
        match self.progress.status {
            Status::Active | Status::Paused => self.in_order(|combatant| self.has_turn(combatant)),
            Status::Setup | Status::Ended => Vec::new(),
        }
    }

    /// What the GM and house rules add to `target` (one of the game's
    /// `modifier_targets`) on `combatant`'s roll for `purpose`.
    pub fn modifiers(&self, combatant: &Combatant<R>, purpose: &str, target: &str) -> Vec<Term> {
        if combatant.modifiers.is_empty() && self.house_conditions(combatant).next().is_none() {
            return Vec::new();
        }
        let default = R::CATALOG.modifier_targets.first().copied();
        let from_conditions = self
            .house_conditions(combatant)
            .flat_map(|rule| rule.modifiers.iter().map(|modifier| (modifier, Some(&rule.id))));
        let term = |(modifier, condition): (&Modifier, Option<&Name>)| {
            let numbers = Numbers {
                rank: condition.map_or(0, |name| combatant.rank(name)),
                ..Numbers::default()
            };
            let scope = Scope { numbers, ..Scope::of(self, combatant) };
            let more = modifier.formula.as_ref().map_or(0, |formula| scope.value(formula));
            Term { source: modifier.source.clone(), amount: modifier.amount.saturating_add(more) }
        };
        let all =
            combatant.modifiers.iter().map(|modifier| (modifier, None)).chain(from_conditions);
        all.filter(|(m, _)| m.applies_to(purpose) && m.to.as_deref().or(default) == Some(target))
            .map(term)
            .collect()
    }
}

impl Status {
    pub(in crate::engine) fn must_be_active(self) -> Result<(), Refusal> {
        match self {
            Self::Active => Ok(()),
            Self::Setup => Err(refusal!(Code::NOT_STARTED, "The fight has not started.")),
            Self::Paused => Err(refusal!(Code::PAUSED, "The fight is paused.")),
            Self::Ended => Err(refusal!(Code::ENCOUNTER_ENDED, "The fight has ended.")),
        }
    }
}
