//! When Sky and Sea Were Not Named, the first edition. All that it shares with Skysea is in
//! [`sky`](super::sky).

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::sky::{
    Ability, AbilityBook, AbilityTrigger, Damage, Edition, Kind, Preemption, ReactionTiming,
    SharedSettings, Sky, Verb, bestiary, rulings,
};
use crate::engine::{
    rules::Creature,
    ruleset::{RulesetInfo, Topic},
};

pub type Wsswnn = Sky<FirstEdition>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FirstEdition;

/// The settings of When Sky and Sea Were Not Named.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = WsswnnSettings)]
pub struct Settings {
    pub damage: Damage,
    /// What Initiative must beat. The default is the foes' highest awareness, or 4 with no foes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub initiative_threshold: Option<i32>,
}

static BOOK: LazyLock<AbilityBook> = LazyLock::new(|| {
    AbilityBook::new::<FirstEdition>(
        Ability::new(
            "opening",
            Kind::Counter,
            &[Verb::MeleeAttack],
            "A failed Outflank gives its target a melee attack.",
        )
        .on(AbilityTrigger::new(&[Verb::Outflank]).failed()),
        Ability::new(
            "riposte",
            Kind::Counter,
            &[Verb::Riposte],
            "With a sword, strike back after a block or a miss.",
        )
        .on(AbilityTrigger::new(&[Verb::MeleeAttack]).blocked().failed())
        .weapon("sword"),
    )
});

impl Edition for FirstEdition {
    type Settings = Settings;

    const INFO: RulesetInfo = RulesetInfo {
        id: "wsswnn",
        name: "When Sky and Sea Were Not Named",
        summary: "One action a turn, rolls that must beat two thresholds, and chains of free actions.",
        credit: "When Sky and Sea Were Not Named is by Purple People Games (whenskyandsea.com). Fray is unofficial.",
        prefix: "Wsswnn",
    };
    const EXAMPLE: &'static str = include_str!("../../../examples/wsswnn/encounter.json");
    const RULINGS: &'static [Topic] = rulings! {
        "voided_actions": "A reaction that drops the actor, or makes the action illegal, voids it. A defense spent on a reaction is already lower when the kept roll meets it.",
        "counters": "A miss alone gives no counter: that takes Riposte, which needs a sword and is free. The Shove from Stand fast is a counter too, and Take hold sets off neither.",
    };

    const GUARD: &'static str = "guard";
    const OPENING_ROLL: &'static str = "initiative";
    const INVOLVED_PRICE: &'static [&'static str] = &["awareness", "guard"];
    const FOLLOWING: &'static str = "free_action";
    const FOLLOWING_NOUN: &'static str = "free action";
    const REACTIONS: ReactionTiming = ReactionTiming::Before;

    const SEIZE: Verb = Verb::TakeHold;
    const PIN: Verb = Verb::Grapple;
    const HELD: &'static str = "grappled";
    const HELD_BARS_COUNTERS: bool = false;

    const OWN_ACTIONS: &'static [Verb] = &[Verb::TakeHold, Verb::Grapple, Verb::Riposte];

    fn is_official(verb: Verb) -> bool {
        use Verb::{
            Hide, LeafOnTheWind, MeleeAttack, RangedAttack, Return, Shove, StandFast, Survive,
        };
        !matches!(
            verb,
            MeleeAttack
                | RangedAttack
                | Shove
                | StandFast
                | Hide
                | LeafOnTheWind
                | Survive
                | Return
        )
    }

    fn book() -> &'static AbilityBook {
        &BOOK
    }

    fn bestiary() -> &'static [Creature] {
        static BESTIARY: LazyLock<Vec<Creature>> = LazyLock::new(bestiary::<FirstEdition>);
        &BESTIARY
    }

    fn shared_settings(settings: &Settings) -> SharedSettings {
        let Settings { damage, initiative_threshold } = *settings;
        SharedSettings {
            damage,
            opening_threshold: initiative_threshold,
            preemption: Preemption::Recheck,
        }
    }
}
