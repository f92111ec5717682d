//! A whole fight played in place, with nobody at the table and nothing stored.

use std::sync::Arc;

use chacha20::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::policy::AutomaticMove;
use crate::engine::{
    judge::{LegalAction, Submission},
    model::{
        Action, Agent, Asks, COST, CoreEvent, Event, Fight, OpenPrompt, Order, Status, damage,
    },
    primitives::{Code, DiceMode, Limits, Meter, Name, Refusal, Seed, Side, refusal},
    resolve::Cx,
    rules::HouseRules,
    ruleset::Ruleset,
    visibility::Caller,
};

/// A round with this many moves for each combatant is going nowhere.
const MOVES_IN_A_ROUND: usize = 500;

/// Who plays a side: the game's `policy` (the default), or a pick at `random` among the options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Policy,
    Random,
}

/// How every playout of one simulation is played.
#[derive(Clone, Copy, Debug)]
pub struct PlayoutSettings {
    pub heroes: Strategy,
    pub foes: Strategy,
    pub max_rounds: u32,
    pub limits: Limits,
}

/// How one fight went.
#[derive(Debug, Default)]
pub struct Playout {
    pub winner: Option<Side>,
    pub rounds: u32,
    pub moves: u64,
    /// Whether it was given up in a round that would not end, or at a move that took too much effort.
    pub stalled: bool,
    /// In the order of the roster.
    pub combatants: Vec<Losses>,
    /// The ids of the custom actions, options and offers that nobody used.
    pub unused_rules: Vec<Name>,
}

/// What a fight, or many, took from one combatant.
#[derive(Clone, Debug, Default)]
pub struct Losses {
    pub falls: u64,
    pub damage: u64,
    pub spent: Vec<(Name, u64)>,
}

impl Losses {
    pub fn spend(&mut self, pool: &Name, amount: u64) {
        match self.spent.iter_mut().find(|(name, _)| name == pool) {
            Some((_, spent)) => *spent += amount,
            None => self.spent.push((pool.clone(), amount)),
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// Turns off whatever would keep a fight from playing itself out.
    pub fn unattended(mut self) -> Self {
        let config = Arc::make_mut(&mut self.state.config);
        config.dice = DiceMode::Server;
        config.settings.table.end_when_side_falls = true;
        config.settings.table.reveal_on_attack = true;
        for combatant in self.state.roster_mut() {
            Arc::make_mut(&mut Arc::make_mut(combatant).profile).dice = None;
        }
        self
    }

    /// Starts the fight and plays it out. It gives `None` as soon as `goes_on` says no.
    pub fn play_out(
        mut self,
        seed: Seed,
        settings: &PlayoutSettings,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Playout>, Refusal> {
        let (meter, count) = (Meter::new(&settings.limits), self.state.roster.len());
        let mut playout = Playout {
            combatants: vec![Losses::default(); count],
            unused_rules: self.usable_rules(),
            ..Playout::default()
        };
        let (mut luck, mut events) = (ChaCha8Rng::from_seed(seed.branch(0).0), Vec::new());
        let mut moves_this_round = 0;
        while self.state.progress.status != Status::Ended && !playout.stalled {
            if !goes_on() {
                return Ok(None);
            }
            let (round, caller) = (self.state.progress.round, Caller::gm(meter.for_command()));
            events = match self.make_move(seed, settings, &mut luck, caller, events) {
                Err(_) if caller.effort.is_spent() => {
                    playout.stalled = true;
                    break;
                }
                made => made?,
            };
            self.count(&events, &mut playout);
            events.clear();
            if self.state.progress.round > settings.max_rounds {
                break;
            }
            moves_this_round =
                if self.state.progress.round == round { moves_this_round + 1 } else { 0 };
            playout.stalled = moves_this_round > MOVES_IN_A_ROUND * count;
        }
        playout.winner = self.state.progress.winner;
        playout.rounds = self.state.progress.round.min(settings.max_rounds);
        Ok(Some(playout))
    }

    /// Makes one move, and adds its events to `events`.
    fn make_move(
        &mut self,
        seed: Seed,
        settings: &PlayoutSettings,
        luck: &mut ChaCha8Rng,
        caller: Caller,
        events: Vec<Event<R>>,
    ) -> Result<Vec<Event<R>>, Refusal> {
        let chosen = self.choose(settings, luck, caller)?;
        self.version += 1;
        let mut cx = Cx::new(self, seed, caller.effort, Agent::Automatic);
        cx.events = events;
        match chosen {
            Some(chosen) => cx.accept(cx.fight.judge(&chosen, caller)?, chosen)?,
            None => cx.play(true, caller)?,
        }
        cx.run()?;
        Ok(cx.events)
    }

    /// The next submission, unless that is for the policy to make.
    fn choose(
        &self,
        settings: &PlayoutSettings,
        luck: &mut ChaCha8Rng,
        caller: Caller,
    ) -> Result<Option<Submission<R>>, Refusal> {
        if self.state.progress.status == Status::Setup {
            return Ok(Some(Submission::new(None, Action::Order(Order::Start {}), None)));
        }
        if settings.heroes == Strategy::Policy && settings.foes == Strategy::Policy {
            return Ok(None);
        }
        let (actor, prompt) = match self.next_automatic_move(true) {
            Some(AutomaticMove::Turn(actor)) => (actor, None),
            Some(AutomaticMove::Prompt(OpenPrompt {
                key,
                depth,
                asks: Asks::Answer(actor, _),
            })) => (actor.clone(), Some((key, depth))),
            Some(AutomaticMove::Prompt(_)) | None => return Ok(None),
        };
        let is_hero = self.state.get(&actor).is_some_and(|found| found.side == Side::Heroes);
        if (if is_hero { settings.heroes } else { settings.foes }) == Strategy::Policy {
            return Ok(None);
        }

        let (legal, pass) = match prompt {
            Some((_, depth)) => (self.list_answers(depth, &actor, caller, false).legal, true),
            None => (self.list_unprompted(&actor, caller).legal, false),
        };
        let action = any_of(legal, pass, luck).ok_or_else(|| {
            refusal!(Code::INTERNAL, "{actor} has the turn, and no option.", actor = &actor)
        })?;
        Ok(Some(Submission::new(Some(&actor), action, prompt.map(|(key, _)| key))))
    }

    fn usable_rules(&self) -> Vec<Name> {
        let of = |rules: &HouseRules| {
            let latent =
                rules.passives.iter().filter(|rule| rule.is_latent()).map(|rule| rule.id.clone());
            rules.actions.iter().map(|rule| rule.id.clone()).chain(latent).collect::<Vec<_>>()
        };
        let sheets = self.state.combatants().map(|one| &*one.sheet).flat_map(|sheet| {
            R::gear_rules(sheet).into_iter().map(|(_, rules)| rules).chain([R::house_rules(sheet)])
        });
        std::iter::once(&self.state.table_settings().house_rules)
            .chain(sheets)
            .flat_map(of)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }

    fn count(&self, events: &[Event<R>], playout: &mut Playout) {
        playout.moves += 1;
        for event in events {
            if let Event::Core(CoreEvent::Declared { action, using, .. }) = event {
                playout.unused_rules.retain(|id| id != action && !using.contains(id));
            }
            if let Event::Core(CoreEvent::PoolChanged { combatant, pool, change, cause, .. }) =
                event
                && *change < 0
                && !R::CATALOG.turn_pools.contains(&&**pool)
                && let Some(index) = self.state.combatants().position(|c| c.id == *combatant)
                && let Some(losses) = playout.combatants.get_mut(index)
            {
                losses.damage += u64::from(damage::<R>(pool, *change, cause).unsigned_abs());
                if cause == COST {
                    losses.spend(pool, change.unsigned_abs().into());
                }
            }
        }
        for (combatant, losses) in self.state.combatants().zip(&mut playout.combatants) {
            if losses.falls == 0 && !R::is_standing(combatant) {
                losses.falls = 1;
            }
        }
    }
}

/// An option with one of its choices, or else a pass. Each option is as likely as any other.
fn any_of<R: Ruleset>(
    legal: Vec<LegalAction<R>>,
    or_pass: bool,
    luck: &mut ChaCha8Rng,
) -> Option<Action<R>> {
    let mut below = |count: usize| (luck.next_u32() as usize).checked_rem(count);
    let index = below(legal.len() + usize::from(or_pass))?;
    let Some(LegalAction { action, choices, .. }) = legal.into_iter().nth(index) else {
        return Some(Action::PASS);
    };
    let mut variants = choices.map(|(_, variants)| variants).unwrap_or_default();
    Some(below(variants.len()).map_or(action, |index| variants.swap_remove(index).action))
}
