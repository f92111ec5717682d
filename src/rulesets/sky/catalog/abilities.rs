//! The abilities and triggers that both editions have.

use super::actions::{Access, Basic, Verb};
use crate::{
    engine::primitives::{Cost, Name},
    rulesets::sky::{
        combatant::{HIDDEN, STANDING_FAST},
        dice::{AWARENESS, ActionDie, Outcome, STAMINA},
        edition::Edition,
        sheet::{Ability, AbilityTrigger, Addend, Boost, Kind, LONG},
    },
};
use Outcome::{Failure, Struggle, Success};

/// The mark of an action that sets off no counters.
pub const UNCOUNTERABLE: &str = "uncounterable";
const OUTFLANKING: &str = "outflanking";

/// An edition's rules for what sets off what.
#[derive(Debug)]
pub struct AbilityBook {
    /// Everyone has these.
    pub basic: Vec<Ability>,
    /// A sheet names these.
    pub learned: Vec<Ability>,
}

impl AbilityBook {
    /// The shared rules, with the edition's own ways of striking back.
    pub fn new<E: Edition>(basic: Ability, learned: Ability) -> Self {
        let mut book = Self { basic: triggers::<E>(), learned: abilities::<E>() };
        book.basic.push(basic);
        book.learned.push(learned);
        book
    }

    pub fn is_basic(&self, id: &Name) -> bool {
        self.basic.iter().any(|basic| basic.id == *id)
    }
}

fn triggers<E: Edition>() -> Vec<Ability> {
    let following =
        |id, actions: &[Verb], summary| Ability::new(id, Kind::Following, actions, summary);
    let open = |verb: &Verb| {
        matches!(verb.access(), Access::Turn | Access::Learned) || *verb == Verb::MoveOn
    };
    let apt = |verb: &Verb| {
        !matches!(verb.basic(), Basic::Run | Basic::Chore | Basic::Survive | Basic::Return)
    };
    let after_run: Vec<_> = Verb::all::<E>().filter(open).filter(apt).collect();
    vec![
        following("running", &after_run, "A good Run leads into another action, or a second move.")
            .on(AbilityTrigger::new(&[Verb::Run]).when(&[Success])),
        following(
            OUTFLANKING,
            &[Verb::MeleeAttack],
            "Outflanking leads into a melee attack, with Agility added.",
        )
        .on(AbilityTrigger::new(&[Verb::Outflank]).when(&[Success]))
        .boost(Boost { add: Some(Addend::Agility), ..Boost::default() }),
        following(
            "firm_grip",
            &[E::PIN, Verb::Shove],
            "Laying hands on someone leads into a brace.",
        )
        .on(AbilityTrigger::new(&[E::SEIZE]).when(&[Success])),
        following("weak_grip", &[E::PIN, Verb::Shove], "After a struggle, that brace is at -2.")
            .on(AbilityTrigger::new(&[E::SEIZE]).when(&[Struggle]))
            .boost(Boost { bonus: Some(-2), ..Boost::default() }),
        following("clean_tackle", &[E::PIN], "A Tackle leads into a hold, with its margin added.")
            .on(AbilityTrigger::new(&[Verb::Tackle]).when(&[Success]))
            .boost(Boost { add: Some(Addend::Margin), ..Boost::default() }),
        following(
            "rough_tackle",
            &[E::PIN],
            "After a struggle, it adds nothing and loses nothing.",
        )
        .on(AbilityTrigger::new(&[Verb::Tackle]).when(&[Struggle])),
        Ability {
            requires: Some(STANDING_FAST.into()),
            ..Ability::new(
                STANDING_FAST,
                Kind::Counter,
                &[Verb::Shove],
                "Blocking while standing fast offers a Shove.",
            )
            .on(AbilityTrigger::new(&[Verb::MeleeAttack]).when(&[Struggle]))
        },
    ]
}

fn abilities<E: Edition>() -> Vec<Ability> {
    let named = |verb: Verb, kind| Ability::new(verb.name(), kind, &[verb], &verb.summary::<E>());
    let melee = |id, kind, summary| Ability::new(id, kind, &[Verb::MeleeAttack], summary);
    let close = [Verb::MeleeAttack, E::SEIZE, Verb::Tackle];
    let attacks = [Verb::MeleeAttack, Verb::RangedAttack, E::SEIZE, Verb::Tackle];
    let wearing = Boost { defense_damage: Some(1), ..Boost::default() };
    vec![
        named(Verb::Reach, Kind::Reaction)
            .on(AbilityTrigger::new(&close).unless(&[
                LONG,
                OUTFLANKING,
                Kind::Counter.name(),
                UNCOUNTERABLE,
            ]))
            .paid_from(&[AWARENESS, E::GUARD])
            .weapon("spear")
            .boost(Boost { uncounterable: true, ..Boost::default() }),
        named(Verb::Protect, Kind::Reaction)
            .on(AbilityTrigger { on_ally: true, ..AbilityTrigger::new(&attacks).unless(&[HIDDEN]) })
            .paid_from(&[AWARENESS]),
        named(Verb::LeafOnTheWind, Kind::Reaction)
            .on(AbilityTrigger::new(&attacks))
            .paid_from(&[AWARENESS]),
        Ability { free_hands: Some(2), ..named(Verb::Tackle, Kind::Action) },
        melee(
            "mighty_blow",
            Kind::Declared,
            "For 1 stamina, a melee attack has brace advantage and hits twice as hard.",
        )
        .paid_from(&[STAMINA])
        .boost(Boost {
            advantage: Some(ActionDie::Brace),
            lethal_multiplier: Some(2),
            ..wearing
        }),
        melee(
            "charge",
            Kind::Passive,
            "The melee attack after a Run does 1 more of each kind of damage.",
        )
        .on(AbilityTrigger::new(&[Verb::Run]))
        .boost(Boost { extra_lethal: Some(1), ..wearing }),
    ]
}

fn names(verbs: &[Verb]) -> Vec<Name> {
    verbs.iter().map(|&verb| verb.into()).collect()
}

impl Ability {
    pub fn new(id: &str, kind: Kind, actions: &[Verb], summary: &str) -> Self {
        Self {
            id: id.into(),
            kind,
            summary: Some(summary.into()),
            triggers: Vec::new(),
            actions: names(actions),
            costs: Vec::new(),
            requires: None,
            weapon: None,
            free_hands: None,
            boost: None,
            translation: Default::default(),
        }
    }

    pub fn on(mut self, cue: AbilityTrigger) -> Self {
        self.triggers.push(cue);
        self
    }

    pub fn weapon(self, tag: &str) -> Self {
        Self { weapon: Some(tag.into()), ..self }
    }

    fn paid_from(self, pools: &[&str]) -> Self {
        Self { costs: pools.iter().map(|pool| Cost::of(pool, 1)).collect(), ..self }
    }

    fn boost(self, boost: Boost) -> Self {
        Self { boost: Some(boost), ..self }
    }
}

impl AbilityTrigger {
    pub fn new(actions: &[Verb]) -> Self {
        Self { actions: names(actions), outcomes: Vec::new(), on_ally: false, unless: Vec::new() }
    }

    pub fn failed(self) -> Self {
        self.when(&[Failure])
    }

    pub fn blocked(self) -> Self {
        self.when(&[Struggle])
    }

    fn when(mut self, outcomes: &[Outcome]) -> Self {
        self.outcomes.extend(outcomes);
        self
    }

    fn unless(self, marks: &[&str]) -> Self {
        Self { unless: marks.iter().map(|&mark| mark.into()).collect(), ..self }
    }
}
