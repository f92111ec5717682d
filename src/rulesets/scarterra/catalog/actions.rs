//! The table of actions.

use crate::{
    engine::{
        primitives::{Cost, Name},
        ruleset::ActionInfo,
    },
    rulesets::scarterra::names::{A, B, WILLPOWER},
};

/// Each action's type, usual slots, whether it is official, and its summary.
const ACTIONS: &[(&str, &[&str], bool, &str)] = &[
    ("attack", &[A], true, "Dexterity + Melee or Brawl, against the target's bank."),
    ("shoot", &[A], true, "Dexterity + Archery, with a loaded bow."),
    ("throw", &[A], false, "Dexterity + Athletics, with a throwable weapon."),
    ("cast", &[A], true, "Any pool. The GM decides what the spell does."),
    ("dodge", &[B], true, "Banks Dexterity + Dodge against any attack."),
    (
        "parry",
        &[B],
        true,
        "Banks Dexterity + Melee against close attacks, with a weapon or shield.",
    ),
    (
        "block",
        &[B],
        true,
        "Banks Dexterity + Brawl against unarmed attacks, and in heavy armor against weapons.",
    ),
    ("load", &[B], true, "Loads the bow in hand."),
    ("ready", &[B], false, "Changes the weapon in hand."),
    ("move", &[B], true, "A short, deliberate move. Footwork is free and needs no action."),
    ("run", &[B], true, "20 yards for each success on Dexterity + Athletics."),
    ("use_item", &[B], true, "Drinks a potion or handles an item."),
    (
        "influence",
        &[B],
        true,
        "A social roll to frighten, fool or bribe. Other talk is free and needs no action.",
    ),
    ("attempt", &[B], true, "Any other roll."),
    ("split", &[], true, "Two actions in one slot, at -2 and -3 dice."),
    ("forego", &[A], true, "Trades the A action for a second B action."),
    ("full_defense", &[A, B], true, "Rolls one defense twice. A botch on either roll loses both."),
    ("aim", &[A], true, "One more die for each turn of aiming, up to Perception."),
    ("waive", &[], false, "Gives up the second attack of a split."),
    ("speak", &[WILLPOWER], true, "A few words from someone who is incapacitated."),
    ("suffer", &[], false, "Damage that the GM deals to the actor, with `force`."),
    ("end_turn", &[], true, "Ends the turn. An unused A action becomes a second B action."),
];

pub fn actions() -> Vec<ActionInfo> {
    let info = |&(kind, pools, official, summary): &(&str, &[&str], bool, &str)| {
        let traits: &[&str] = match kind {
            "attack" => &["weapon_attack", "unarmed_attack"],
            "shoot" | "throw" => &["missile_attack"],
            "cast" => &["spell"],
            _ => &[],
        };
        ActionInfo {
            kind: kind.into(),
            name: Name::from(kind).title(),
            cost: pools.iter().fold(Cost::default(), |cost, pool| cost.and(pool, 1)),
            traits: traits.iter().map(|&name| name.into()).collect(),
            summary: summary.into(),
            official,
        }
    };
    ACTIONS.iter().map(info).collect()
}
