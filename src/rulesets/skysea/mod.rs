//! Skysea, the later edition. All that it shares with the first is in [`sky`](super::sky).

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

pub type Skysea = Sky<LaterEdition>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LaterEdition;

/// Skysea's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = SkyseaSettings)]
pub struct Settings {
    pub preemption: Preemption,
    pub damage: Damage,
    /// What Act First must beat. The default is the foes' highest awareness, or 4 with no foes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub act_first_threshold: Option<i32>,
}

static BOOK: LazyLock<AbilityBook> = LazyLock::new(|| {
    let counter = |id, summary| Ability::new(id, Kind::Counter, &[Verb::Counterattack], summary);
    AbilityBook::new::<LaterEdition>(
        counter("opening", "Anyone can Counterattack after a miss, a failed Outflank or any Grab.")
            .on(AbilityTrigger::new(&[Verb::MeleeAttack, Verb::Outflank]).failed())
            .on(AbilityTrigger::new(&[Verb::Grab, Verb::Tackle])),
        counter("riposte", "With a sword, Counterattack after a block too.")
            .on(AbilityTrigger::new(&[Verb::MeleeAttack]).blocked())
            .weapon("sword"),
    )
});

impl Edition for LaterEdition {
    type Settings = Settings;

    const INFO: RulesetInfo = RulesetInfo {
        id: "skysea",
        name: "Skysea",
        summary: "Hero and foe rounds, and triggered actions in a strict order: reactions, following actions, counters.",
        credit: "Skysea is the later edition of When Sky and Sea Were Not Named, by Purple People Games. Fray is unofficial.",
        prefix: "Skysea",
    };
    const EXAMPLE: &'static str = include_str!("../../../examples/skysea/encounter.json");
    const RULINGS: &'static [Topic] = rulings! {
        "borrowed_rules": "Not official. Only turn order, what comes before an action, and the order of triggered actions are Skysea's own. Dice, basic actions, places and abilities are the first edition's, with grace for guard.",
        "preemption": "An earlier kind of triggered action resolves first, and a later one is lost only if it has become illegal. With the setting `preemption: cancel`, taking one kind strikes the next.",
        "simultaneous_reactions": "A reaction never voids its trigger, which meets the defenses as they were when it was rolled.",
        "counterattack": "Anyone can Counterattack after being missed in melee, after a failed Outflank, and after any Grab, unless restrained or evading.",
    };

    const GUARD: &'static str = "grace";
    const OPENING_ROLL: &'static str = "act_first";
    const INVOLVED_PRICE: &'static [&'static str] = &["grace"];
    const FOLLOWING: &'static str = "following";
    const FOLLOWING_NOUN: &'static str = "following action";
    const REACTIONS: ReactionTiming = ReactionTiming::Simultaneous;

    const SEIZE: Verb = Verb::Grab;
    const PIN: Verb = Verb::Restrain;
    const HELD: &'static str = "restrained";
    const HELD_BARS_COUNTERS: bool = true;

    const OWN_ACTIONS: &'static [Verb] =
        &[Verb::Grab, Verb::Restrain, Verb::Counterattack, Verb::AskQuestion];

    fn is_official(verb: Verb) -> bool {
        use Verb::{AskQuestion, Forego, Interact, InvolvedTask, PickUp, Stow, Wield};
        matches!(verb, Forego | Wield | Stow | PickUp | Interact | InvolvedTask | AskQuestion)
    }

    fn book() -> &'static AbilityBook {
        &BOOK
    }

    fn bestiary() -> &'static [Creature] {
        static BESTIARY: LazyLock<Vec<Creature>> = LazyLock::new(bestiary::<LaterEdition>);
        &BESTIARY
    }

    fn shared_settings(settings: &Settings) -> SharedSettings {
        let Settings { preemption, damage, act_first_threshold } = *settings;
        SharedSettings { damage, opening_threshold: act_first_threshold, preemption }
    }
}
