//! The windows that an action opens: who is asked, and what their answers change.

use serde::{Deserialize, Serialize};

use super::{
    Frame,
    act::{Act, Detail, What},
    modifiers::{extra_attributes, take_inspiration},
    prepared::{lose_preparation, watchers},
    stages::Stage,
};
use crate::{
    engine::{
        model::{HouseAction, Window},
        primitives::Id,
        rules::{Relation, Timing},
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        action::{Action, Spend},
        catalog::Kind,
        combatant::{AP, INSPIRED},
        fighter::{Preparation, PreparedTrigger},
        sheet::Stat,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Prepared,
    Concentration,
    Leaving,
    Taunt,
    Flank,
    Defense,
    Resistance,
    AddedDice,
    Karma,
    Harm,
    CoverUp,
    Performance,
    Shifts,
    Lapse,
    Command,
    SecondShot,
}

impl Opening {
    /// The answers that it offers. Where that is a whole action, [`Frame::owed_action`] says which.
    pub fn answers(self) -> &'static [Kind] {
        match self {
            Self::Prepared | Self::Command | Self::SecondShot => &[],
            Self::CoverUp => &[Kind::GreaterCoverUp],
            Self::Performance => &[Kind::InspiringPerformance],
            Self::Shifts => &[Kind::Leverage, Kind::DistributedShifts],
            Self::Lapse => &[Kind::CognitiveResilience],
            Self::Concentration | Self::Leaving => &[Kind::OpportunityAttack],
            Self::Taunt => &[Kind::Taunt],
            Self::Flank => &[Kind::Flank],
            Self::Defense => &[
                Kind::BasicDefense,
                Kind::Dodge,
                Kind::ShieldBlock,
                Kind::TakeCover,
                Kind::SteelConviction,
            ],
            Self::Resistance => &[Kind::ResistInspiration],
            Self::AddedDice => &[Kind::UseInspiration, Kind::LuckDie, Kind::ExtraDie],
            Self::Karma => &[Kind::KarmicResistance],
            Self::Harm => &[Kind::ShrugOff],
        }
    }

    pub fn window(self, who: Vec<Id>) -> Window {
        let kind = match self {
            Self::Defense => "defense",
            Self::Resistance => "resistance",
            Self::AddedDice => "bonus",
            Self::Shifts | Self::SecondShot => "following",
            _ => "reaction",
        };
        Window::new(kind, who).in_order()
    }
}

impl Act {
    /// Opens a window, unless it is for nobody.
    pub fn open(&mut self, opening: Opening, state: &State) -> Option<Next> {
        let actor = state.get(&self.actor)?;
        let who = self.invited(opening, state, actor);
        let quiet = match opening {
            Opening::AddedDice => {
                let inspired = self.is_attack() && actor.has(INSPIRED);
                !(inspired || state.settings().ask_added_dice)
                    || self.contest.as_ref()?.wanted.is_some()
            }
            Opening::Resistance => {
                who.iter().filter_map(|id| state.get(id)).all(|target| !target.is_enemy_of(actor))
            }
            _ => false,
        };
        let has_orders = |id: &Id| {
            state.get(id).is_some_and(|asked| state.standing_orders(asked).next().is_some())
        };
        if !who.iter().any(|id| !quiet || has_orders(id)) {
            return None;
        }
        self.opening = Some(opening);
        Some(Next::Ask(Window { quiet, ..opening.window(who) }))
    }

    /// Those whose place in the action lets them answer, highest initiative first.
    pub fn invited(&self, opening: Opening, state: &State, actor: &Combatant) -> Vec<Id> {
        let contest = self.contest.as_ref();
        let target = self.target().and_then(|id| state.get(id));
        match opening {
            Opening::Prepared if self.is_attack() => watchers(state, actor, |trigger, _| {
                matches!(trigger, PreparedTrigger::Attack { .. })
            }),
            Opening::Concentration if self.concentrates() => state.in_order(|enemy| {
                enemy.is_enemy_of(actor) && self.is_threatened_by(state, actor, enemy)
            }),
            Opening::Taunt | Opening::Flank if self.spread().is_some() || self.is_sweep() => {
                Vec::new()
            }
            Opening::Taunt if self.is_melee_attack() => {
                state.in_order(|enemy| self.can_be_drawn_by(state, actor, enemy))
            }
            Opening::Flank if self.is_melee_attack() => state.in_order(|ally| {
                target.is_some_and(|target| self.is_flanked_by(state, actor, target, ally))
            }),
            Opening::Defense if self.realm().is_some() => {
                self.unsettled().filter(|id| state.get(id).is_some()).cloned().collect()
            }
            Opening::Resistance if self.is(Kind::Inspire) => {
                state.in_order(|target| self.targets.contains(&target.id))
            }
            Opening::AddedDice
                if self.takes_added_dice()
                    && contest.is_some_and(|contest| contest.is_rolled()) =>
            {
                vec![self.actor.clone()]
            }
            Opening::Karma => self.beaten().cloned().collect(),
            Opening::CoverUp
                if self.arms.is_some() && self.is_ranged() && self.kind().is_some() =>
            {
                state.in_order(|guard| {
                    guard.is_enemy_of(actor)
                        && !self.targets.contains(&guard.id)
                        && guard.knows(state, Kind::GreaterCoverUp)
                })
            }
            Opening::Performance
                if (self.on_turn || self.is_extra)
                    && contest.is_some_and(|contest| {
                        contest.against.is_some() && contest.is_rolled()
                    }) =>
            {
                state.in_order(|ally| {
                    Relation::Ally.holds(actor, ally)
                        && ally.knows(state, Kind::InspiringPerformance)
                })
            }
            Opening::Shifts
                if opening
                    .answers()
                    .iter()
                    .any(|kind| self.may_spend_shifts(*kind) && actor.knows(state, *kind)) =>
            {
                vec![self.actor.clone()]
            }
            Opening::Command if self.is(Kind::ExertAuthority) => self.targets.clone(),
            Opening::SecondShot if self.has_second_shot(state, actor) => vec![self.actor.clone()],
            _ => Vec::new(),
        }
    }

    /// A window for house rules alone, at tables that have any with a trigger.
    pub fn house_window(&self, timing: Timing, state: &State) -> Option<Next> {
        let best = self
            .spread()
            .and_then(HouseAction::best_outcome)
            .map(|settled| settled.outcome.clone());
        let outcome =
            (timing != Timing::Reaction).then(|| best.unwrap_or_else(|| self.outcome().into()));
        let window = Window::new(timing.into(), Vec::new()).in_order().timing(timing, outcome);
        has_listeners(state).then_some(Next::Ask(window))
    }

    /// Of several targets, each has its own chance to counter.
    pub fn counter_window(&mut self, state: &State) -> Option<Next> {
        match &mut self.what {
            What::House(deed) if deed.is_spread() && has_listeners(state) => {
                let window = deed.next_counter_window()?;
                self.stage = Stage::Counter;
                Some(Next::Ask(window.in_order()))
            }
            _ => self.house_window(Timing::Counter, state),
        }
    }

    /// Steel Conviction as an action of its own, which stands only if it reaches its effect.
    pub fn conviction(&mut self) -> Option<Frame> {
        let contest = self.contest.as_mut()?;
        let present = self.targets.first().map(|id| (id, &mut contest.stance));
        let mut stances = present
            .into_iter()
            .chain(contest.later_stances.iter_mut().map(|(id, stance)| (&*id, stance)));
        let (who, situation) =
            stances.find_map(|(id, stance)| Some((id, stance.conviction.take()?)))?;
        self.stage = Stage::Conviction;
        Some(Self { situation, ..Self::new(who, What::Rule(Kind::SteelConviction)) }.into_frame())
    }

    fn hear(&mut self, who: &Id, action: &Action, cx: &mut Cx) -> Option<()> {
        if self.hear_feat(who, action, cx) {
            return None;
        }
        if action.is_inspired_defense() {
            self.stance_of(who)?.inspired_defense = take_inspiration(cx, who);
        }
        let contest = self.contest.as_mut()?;
        let added = match action {
            Action::Flank {} => {
                self.flanked = true;
                self.add_bonus(Kind::Flank.id(), 3);
                return None;
            }
            Action::SteelConviction { situation, .. } => {
                self.stance_of(who)?.conviction = Some(situation.clone().unwrap_or_default());
                return None;
            }
            Action::KarmicResistance { .. } | Action::ResistInspiration {} => {
                let rival = contest.rivals.iter_mut().find(|rival| rival.id == *who)?;
                (rival.resists, rival.karmic) = (true, action.kind() == Kind::KarmicResistance);
                return None;
            }
            _ if Opening::Defense.answers().contains(&action.kind()) => {
                self.stance_of(who)?.defense = action.kind();
                return None;
            }
            _ => action.added(contest.stat, cx.get(who)?)?,
        };
        self.add_to_roll(added, cx);
        // The window opens again, for whatever can still be added.
        self.stage = Stage::AddedDice;
        Some(())
    }

    /// Turns the attack on the one who taunted.
    pub fn redirect(&mut self, taunter: &Id) {
        (self.targets, self.taunted) = (vec![taunter.clone()], true);
        if matches!(self.detail, Detail::Item(_)) {
            self.detail = Detail::Nothing;
        }
        if let What::House(deed) = &mut self.what {
            deed.target = Some(taunter.clone());
        }
    }
}

fn has_listeners(state: &State) -> bool {
    state.rule_index().has_action_triggers
}

impl Action {
    pub fn is_inspired_defense(&self) -> bool {
        matches!(
            self,
            Self::BasicDefense { inspiration } | Self::Dodge { inspiration } | Self::ShieldBlock { inspiration }
            | Self::TakeCover { inspiration } | Self::SteelConviction { inspiration, .. } if *inspiration == Some(true)
        )
    }

    /// What this answer adds to a check of `stat`, if it is one that adds anything.
    pub fn added(&self, stat: Stat, roller: &Combatant) -> Option<Spend> {
        let best = || extra_attributes(stat, roller).into_iter().next();
        match self {
            Self::ExtraDie { attribute } => {
                Some(Spend { extra_die: attribute.or_else(best), ..Spend::default() })
            }
            Self::LuckDie { pay } => Some(Spend { luck_die: true, pay: *pay, ..Spend::default() }),
            Self::UseInspiration {} => Some(Spend { inspiration: true, ..Spend::default() }),
            _ => None,
        }
    }
}

impl Frame {
    /// The action that its window lets `who` take, with the AP of its cost that are not asked again.
    pub fn owed_action(&self, who: &Combatant) -> Option<(Kind, i32)> {
        match (self.opening()?, self.act().map(|act| &act.detail)) {
            (Opening::Prepared, _) => who
                .game
                .prepared
                .as_ref()
                .map(|held| (held.action, Preparation::prepaid(held.action))),
            (Opening::Command, Some(Detail::Command(kind))) => Some((*kind, kind.price(AP))),
            (Opening::SecondShot, _) => Some((Kind::Strike, Kind::Strike.price(AP))),
            _ => None,
        }
    }

    pub fn answered(&mut self, who: &Id, action: &Action, cx: &mut Cx) {
        if self.opening() == Some(Opening::Prepared) {
            lose_preparation(cx, who, "fired");
        } else if let Self::Lapse(lapse) = self {
            lapse.keep(cx);
        } else if let Some(act) = self.act_mut() {
            act.hear(who, action, cx);
        }
    }

    /// Whether a window that it has yet to open would offer `who` this action.
    pub fn may_offer(&self, state: &State, who: &Id, kind: Kind) -> bool {
        let Some((act, actor)) = self.act().and_then(|act| Some((act, state.get(&act.actor)?)))
        else {
            return false;
        };
        let windows = [
            (Stage::Concentration, Opening::Concentration),
            (Stage::Taunt, Opening::Taunt),
            (Stage::CoverUp, Opening::CoverUp),
            (Stage::Performance, Opening::Performance),
            (Stage::Flank, Opening::Flank),
            (Stage::Defense, Opening::Defense),
            (Stage::AddedDice, Opening::AddedDice),
            (Stage::Karma, Opening::Karma),
            (Stage::Settle, Opening::Harm),
        ];
        let mut later = windows
            .into_iter()
            .filter(|(stage, opening)| *stage >= act.stage && opening.answers().contains(&kind));
        later.any(|(_, opening)| match opening {
            Opening::Karma | Opening::Harm => {
                act.is_attack() && act.unsettled().any(|id| id == who)
            }
            _ => act.invited(opening, state, actor).contains(who),
        })
    }
}
