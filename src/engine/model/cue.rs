//! Whether an action sets off a trigger.

use super::{
    combatant::Combatant, frame::Window, passives::Deed, pending::StackItem, state::State,
};
use crate::engine::{
    primitives::{Id, Name},
    rules::{CustomAction, CustomTrigger, Passive, Relation, Timing},
    ruleset::Ruleset,
};
/// An action, at one of the moments when it can be answered.
pub struct Cue<'a> {
    pub timing: Timing,
    pub actor: &'a Id,
    pub action: &'a Name,
    pub targets: &'a [Id],
    pub deed: Option<&'a dyn Deed>,
    pub outcome: CueOutcome<'a>,
    /// Another of its targets has had this moment already, so only a trigger about the target is set off.
    pub is_repeat: bool,
}

/// How the action came out.
#[derive(Clone, Copy)]
pub enum CueOutcome<'a> {
    /// It could still come out any way.
    Open,
    /// None if it has no outcome.
    Known(Option<&'a str>),
}

impl CustomTrigger {
    /// `aims_at_enemy` says that the rule must be aimed at someone, which a hidden actor cannot be.
    #[inline]
    fn is_cued<R: Ruleset>(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
        cue: &Cue,
        aims_at_enemy: bool,
    ) -> bool {
        matches!(self, Self::Action { kind, .. } if *kind == cue.timing)
            && self.suits_action(state, owner, cue, aims_at_enemy)
    }

    fn suits_action<R: Ruleset>(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
        cue: &Cue,
        aims_at_enemy: bool,
    ) -> bool {
        let Self::Action { actions, by, against, outcomes, unless, within, .. } = self else {
            return false;
        };
        let is_named = |name: &Name| {
            // A custom action's id stands for that action, even if it is a mark too.
            let is_an_id = || {
                state.rule_index().has_actions
                    && state
                        .all_house_rules()
                        .flat_map(|rules| &rules.actions)
                        .any(|rule| rule.id == *name)
            };
            *name == **cue.action || cue.deed.is_some_and(|deed| deed.is(name)) && !is_an_id()
        };

        let by = by.unwrap_or(if cue.timing == Timing::Following {
            Relation::Owner
        } else {
            Relation::Enemy
        });
        let against = against.or((cue.timing == Timing::Counter).then_some(Relation::Owner));
        // Most triggers are about their owner, and most actions are not, which is the quickest thing to tell.
        let leaves_owner_out = by == Relation::Owner && owner.id != **cue.actor
            || against == Some(Relation::Owner) && !cue.targets.iter().any(|id| owner.id == **id);
        if leaves_owner_out || !(actions.is_empty() || actions.iter().any(is_named)) {
            return false;
        }
        let is_near =
            |other: &Combatant<R>| within.is_none_or(|range| state.is_within(owner, other, range));
        let targets = || cue.targets.iter().filter_map(|id| state.get(id));
        let suits_actor = match state.get(cue.actor) {
            Some(actor) => by.holds(owner, actor) && (against.is_some() || is_near(actor)),
            // What a hidden enemy does to one's own side can be answered, but not by aiming at it.
            None => {
                by.takes_enemies()
                    && !aims_at_enemy
                    && targets().any(|target| !owner.is_enemy_of(target))
            }
        };
        let came_out = |wanted: &Name| match cue.outcome {
            CueOutcome::Open => true,
            CueOutcome::Known(outcome) => outcome == Some(wanted),
        };
        suits_actor
            && against.map_or(!cue.is_repeat, |relation| {
                targets().any(|target| relation.holds(owner, target) && is_near(target))
            })
            && (outcomes.is_empty() || outcomes.iter().any(came_out))
            && !unless.iter().any(|mark| cue.deed.is_some_and(|deed| deed.bears(mark)))
    }
}

impl CustomAction {
    pub(in crate::engine) fn is_cued<R: Ruleset>(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
        cue: &Cue,
    ) -> bool {
        let aims_at_enemy = self.target.is_some_and(Relation::takes_enemies);
        self.trigger
            .as_ref()
            .is_some_and(|trigger| trigger.is_cued(state, owner, cue, aims_at_enemy))
    }
}

impl Passive {
    #[inline]
    pub fn is_cued<R: Ruleset>(&self, state: &State<R>, owner: &Combatant<R>, cue: &Cue) -> bool {
        self.triggers.iter().any(|trigger| trigger.is_cued(state, owner, cue, false))
            && self.is_ready(owner)
    }
}

impl<R: Ruleset> StackItem<R> {
    /// Its action at the moment of `window`, if house rules can answer that.
    pub(in crate::engine) fn cue<'a>(&'a self, window: &'a Window) -> Option<Cue<'a>> {
        let trigger = self.trigger.as_ref()?;
        Some(Cue {
            timing: window.timing?,
            actor: &trigger.actor,
            action: &trigger.action,
            targets: window.target.as_ref().map_or(&trigger.targets, std::slice::from_ref),
            deed: self.frame().and_then(R::deed),
            outcome: CueOutcome::Known(window.outcome.as_deref()),
            is_repeat: window.is_repeat,
        })
    }
}
