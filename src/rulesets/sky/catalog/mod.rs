//! What an edition says about itself: its actions, gear, and the rulings that both editions rest on.

mod abilities;
mod actions;
mod wording;

pub use abilities::{AbilityBook, UNCOUNTERABLE};
pub use actions::{Access, Basic, Verb};

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    combatant::{
        BOLSTERED, DEAD, DEFEATED, DYING, EVADING, HIDDEN, RECEPTIVE, STABLE, STANDING_FAST,
    },
    dice::{AWARENESS, ActionDie, LIFE, SPIRIT, STAMINA},
    edition::Edition,
    resolve::{IDEAL, RESULT, STRUGGLE},
    sheet::{ARMORY, Ability, Armament},
};
use crate::{
    engine::{
        primitives::{Cost, Name},
        rules::{Creature, DAMAGE, RANGE, Recipe},
        ruleset::{ActionInfo, ConditionInfo, GameCatalog, PromptInfo, Topic},
    },
    rulesets::recipes::translated,
};

pub const fn catalog<E: Edition>() -> GameCatalog {
    GameCatalog {
        info: E::INFO,
        example: E::EXAMPLE,
        pools: const {
            &[
                Topic::new(LIFE, "At 0 a foe is defeated, and a hero is dying."),
                Topic::new(
                    E::GUARD,
                    "What an attack must beat to hit. Hits and blocks wear it down.",
                ),
                Topic::new(STAMINA, "What a brace must beat."),
                Topic::new(SPIRIT, "What a compel must beat. It pays for ideals."),
                Topic::new(AWARENESS, "What a maneuver must beat."),
            ]
        },
        turn_pools: &[],
        gear: &["arms"],
        conditions: const {
            &[
        ConditionInfo::new(E::HELD, "Held by its source, and locked: no movement, maneuvers, shots or long weapons. The holder attacks it with brace advantage, and it attacks the holder with brace disadvantage.").per_source(),
        ConditionInfo::new(HIDDEN, "Enemies cannot target it, and it attacks with maneuver advantage. It needs cover.").helps(),
        ConditionInfo::new(STANDING_FAST, "Its defense against attacks can pass the maximum by its Strength, and blocking a melee attack offers a Shove. The rank is the roll.").helps().private(),
        ConditionInfo::new(EVADING, "A Maneuver roll comes off each attack on it. It makes no counters.").helps(),
        ConditionInfo::new(BOLSTERED, "Its next Stand fast or Survive comes to at least the rank.").helps().private(),
        ConditionInfo::new(RECEPTIVE, "Not hostile, so an enemy can Persuade it. The GM sets this."),
        ConditionInfo::new(DYING, "A hero at 0 life, who can only try to Survive.").disables().lasting(),
        ConditionInfo::new(STABLE, "A hero at 0 life, who can try to Return, or forego.").disables().lasting(),
        ConditionInfo::new(DEAD, "Takes no more part, until the GM clears this.").disables().lasting(),
        ConditionInfo::new(DEFEATED, "A foe at 0 life.").disables(),
    ]
        },
        prompts: const {
            &[
                PromptInfo::new("reaction", "One reaction to an action whose dice have fallen.")
                    .triggered(),
                PromptInfo::new(E::FOLLOWING, "One action that follows from your own.")
                    .triggered()
                    .answered_by(E::FOLLOWING_NOUN),
                PromptInfo::new("counter", "One action aimed back at whoever has just acted.")
                    .triggered(),
                PromptInfo::new(IDEAL, "The last chance to invoke an ideal on a roll."),
                PromptInfo::new(
                    STRUGGLE,
                    "Pay 1 point of a defense to win the struggle, or pass to lose it.",
                ),
            ]
        },
        questions: const {
            &[
                Topic::new("ideal_die", "Which die does {actor}'s invocation earn?"),
                Topic::new("damage", "How much life does {actor}'s hit take from {target}?"),
            ]
        },
        rulings: E::RULINGS,
        traits: TRAITS,
        rolls: &["attack", "brace", "compel", "maneuver", "evade", E::OPENING_ROLL, IDEAL],
        outcomes: &["success", "struggle", "failure"],
        modifier_targets: const {
            &[
                RESULT,
                ActionDie::Attack.advantage(),
                ActionDie::Brace.advantage(),
                ActionDie::Compel.advantage(),
                ActionDie::Maneuver.advantage(),
            ]
        },
        lower_is_better: &[],
        values: VALUES,
        marks: MARKS,
        stats: || {
            ActionDie::ALL
                .iter()
                .flat_map(|die| [die.attribute(), die.name()])
                .chain(["armor"])
                .map(Into::into)
                .collect()
        },
        damage_forms: const { &[LIFE, PIERCING, E::GUARD, STAMINA, SPIRIT, AWARENESS] },
        terrains: &["open", "cover", "threshold", "on_high"],
        bestiary: E::bestiary,
        recipes,
        codes: &[],
        untold_events: &["acted"],
        tracks: &[],
        secret_targets: &[E::OPENING_ROLL],
        vitals: &[LIFE],
        usual_attack: "melee_attack",
        story: wording::WORDING,
        evident_answers: &["pay"],
        actions: actions::<E>,
    }
}

pub const MELEE: &str = "melee";
pub const RANGED: &str = "ranged";
pub const MOVEMENT: &str = "movement";
pub const FREE: &str = "free";

const TRAITS: &[Topic] = &[
    Topic::new(
        MELEE,
        "A melee attack: it needs an enemy at arm's length, and can be evaded and answered as one.",
    ),
    Topic::new(
        RANGED,
        "A ranged attack: it can be evaded and answered as one, and not made while locked.",
    ),
    Topic::new(MOVEMENT, "It cannot be taken while locked in a hold."),
    Topic::new(FREE, "It is done before acting, and leaves the turn's action to come."),
];

/// The form of damage that takes life whatever the armor.
pub const PIERCING: &str = "piercing";

pub const DAMAGE_MULTIPLES: &str = "damage_multiples";
pub const EXTRA_LETHAL: &str = "extra_lethal";
pub const DEFENSE_DAMAGE: &str = "defense_damage";

const VALUES: &[Topic] = &[
    Topic::new(DAMAGE, "A hit's lethal damage, or a rule's damage, before armor."),
    Topic::new(RANGE, "A custom action's range."),
    Topic::new(
        DAMAGE_MULTIPLES,
        "How many times more a weapon's lethal damage counts, before armor: 1 doubles it.",
    ),
    Topic::new(EXTRA_LETHAL, "Life that a weapon's hit takes whatever the armor."),
    Topic::new(DEFENSE_DAMAGE, "What a weapon's hit or block takes from the defense that it met."),
    Topic::new(UNCOUNTERABLE, "Above 0, the action sets off no counters."),
];

/// The needs for one free hand, and for two.
pub const FREE_HANDS: [&str; 2] = ["free_hand", "free_hands"];

pub fn hands_needed(need: &str) -> Option<i32> {
    FREE_HANDS.into_iter().zip(1..).find_map(|(own, hands)| (own == need).then_some(hands))
}

const MARKS: &[Topic] = &[
    Topic::new(
        "attack",
        "Any attack. One with a weapon also bears its tags, and a tag is a need too.",
    ),
    Topic::new(HIDDEN, "An action of someone who is hidden."),
    Topic::new(UNCOUNTERABLE, "An action that sets off no counters."),
    Topic::new("reaction", "An action that an ability offered as a reaction."),
    Topic::new("following", "One that follows from its actor's own."),
    Topic::new("counter", "One that is a counter."),
    Topic::new("shield", "As a need, a shield in hand."),
    Topic::new(FREE_HANDS[0], "As a need, a hand that holds nothing."),
    Topic::new(FREE_HANDS[1], "As a need, two such hands."),
];

/// The ready foes, which are written once, with the first edition's name for the defense against attacks.
pub fn bestiary<E: Edition>() -> Vec<Creature> {
    Creature::read_all(&include_str!("bestiary.json").replace("guard", E::GUARD))
}

/// The gear and abilities that a sheet can name.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SkyEquipment)]
pub struct Equipment {
    pub arms: Vec<Armament>,
    pub abilities: Vec<Ability>,
    /// What sets off what for everyone, written as abilities. A sheet's `custom_abilities` can
    /// replace one by using its id.
    pub triggers: Vec<Ability>,
    /// False, since the arms' numbers and parts of the abilities are Fray's stand-ins. A sheet
    /// can replace any of them.
    pub official: bool,
}

pub fn equipment<E: Edition>() -> Equipment {
    let book = E::book();
    Equipment {
        arms: ARMORY.to_vec(),
        abilities: book.learned.clone(),
        triggers: book.basic.clone(),
        official: false,
    }
}

pub fn actions<E: Edition>() -> Vec<ActionInfo> {
    let info = |verb: Verb| {
        let (kind, access): (Name, &str) = (verb.into(), verb.access().into());
        let die = verb.basic().die().map(|die| die.name().into());
        ActionInfo {
            name: kind.title(),
            kind,
            cost: fixed_cost::<E>(verb),
            traits: [access.into()].into_iter().chain(die).collect(),
            summary: verb.summary::<E>(),
            official: E::is_official(verb),
        }
    };
    Verb::all::<E>().map(info).collect()
}

fn fixed_cost<E: Edition>(verb: Verb) -> Cost {
    let ability = E::book().learned.iter().find(|rule| rule.id == verb.name());
    match (verb, E::INVOLVED_PRICE, ability.map(|rule| &rule.costs[..])) {
        (Verb::Outflank | Verb::AskQuestion, ..) => Cost::of(AWARENESS, 1),
        (Verb::InvokeIdeal, ..) => Cost::of(SPIRIT, 1),
        (Verb::PickUp | Verb::InvolvedTask, [pool], _) => Cost::of(pool, 1),
        (.., Some([only])) => only.clone(),
        _ => Cost::default(),
    }
}

/// An edition's own rulings, as pairs of a name and a sentence, and then those that both share.
macro_rules! rulings {
    ($($name:literal: $summary:literal,)*) => {
        $crate::rulesets::sky::rulings! { @list $($name: $summary,)*
            "damage": "Not official. A hit takes its margin in life, up to the weapon's cap and less armor, and a hit or a block takes 1 from the defense that it met. An armament's own fields replace the numbers, and the setting `damage: manual` asks the GM.",
            "defeat": "Not official. At 0 life a foe is defeated and a hero is dying. Survive makes a dying hero stable, or dead on a failure; Return brings a stable hero back with 1 life.",
            "stand_fast": "Not official. Stand fast adds its whole result to the defense, up to Strength above the maximum. The excess goes when the next turn opens.",
            "shove": "Not official. A Shove takes 1 from the defense that attacks meet, ends the target's holds, and pushes it out of its feature within the span.",
            "picking_a_die": "The faces are sorted from high to low, and each disadvantage die skips one. An ideal's die joins them as advantage, and the pick is made again.",
            "asking_about_ideals": "A hero is asked about an ideal unless the roll already does all that it needs to, or is the opening roll. A standing order of `ask` on `ideal` asks every time.",
            "movement": "Run and Climb may use any of the four dice, and that die's defense pays for a struggle. A new span is entered on open ground at height 0.",
            "reach": "Melee attacks, braces and Outflank need the same span and at most 1 of height between. Being higher than the target counts as on high.",
            "hiding": "Enemies cannot target, counter or Protect against someone hidden. It ends after an opposed action, out of cover, or when an enemy shares the cover.",
            "holds": "A hold also ends when either party drops or they are parted. Someone locked in one rolls no Evade, and damage that armor stops does not break it.",
            "unblockable_shots": "A ranged struggle against someone with no shield is a hit with margin 1.",
            "reaction_and_counter": "Reacting to an action does not use up the counter to it.",
            "bolster": "The higher of the two results counts. A Bolster lasts for the round, or on a dying hero until the next Survive.",
            "persuasion": "Persuade and Deceive change no number beyond the struggle. An enemy can be Persuaded only once the GM has made it `receptive`.",
            "opening_roll": "It must beat the highest awareness among the foes who are not hidden, or 4 if there are none, and has no struggle. Those who win it act again in the first hero round.",
        }
    };
    (@list $($name:literal: $summary:literal,)*) => {
        &[$($crate::engine::ruleset::Topic::new($name, $summary)),*]
    };
}

pub(in crate::rulesets) use rulings;

fn recipes() -> Vec<Recipe> {
    translated(&[
        (r#""ap": 2"#, r#""stamina": 1"#),
        ("evasiveness", "maneuver"),
        ("resilience", "brace"),
        ("strike", "melee_attack"),
        ("total", "result"),
        ("vp", "life"),
    ])
}
