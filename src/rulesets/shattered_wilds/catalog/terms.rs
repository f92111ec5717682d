//! The game's words in the rule language: traits, marks, and the values that a passive can add to.

use crate::engine::{
    rules::{ATTACKS, DAMAGE, PAID, RANGE, TARGETS},
    ruleset::Topic,
};

pub const HELD: &str = "held";
pub const SWEEP: &str = "sweep";

pub const SPELL: &str = "spell";
pub const AUGMENTED: &str = "augmented";
pub const ADJUSTED: &str = "adjusted";
pub const SIGNATURE: &str = "signature";
pub const DIVINE: &str = "divine";
pub const HONED: &str = "honed";
pub const RELOADABLE: &str = "reloadable";
pub const SECOND_SHOT: &str = "second_shot";

pub const CONCENTRATE: &str = "concentrate";
pub const CHANNEL: &str = "channel";
pub const MELEE: &str = "melee";
pub const COVER: &str = "cover";
pub const DC: &str = "dc";
pub const INFLUENCE_RANGE: &str = "influence_range";
pub const DIFFICULT_GROUND: &str = "difficult_ground";
pub const OVERGROWN_GROUND: &str = "overgrown_ground";
pub const RULED_BONUS: &str = "ruled_bonus";

pub const TRAITS: &[Topic] = &[
    Topic::new(
        "body_attack",
        "An attack: it takes the penalties of attacks, and ends concealment.",
    ),
    Topic::new("mind_attack", "An attack, likewise."),
    Topic::new("soul_attack", "An attack, likewise."),
    Topic::new("special_attack", "An attack, likewise."),
    Topic::new("melee", "The target must be within reach. An attack can be taunted and flanked."),
    Topic::new("ranged", "Cover and height count, and the target can Take Cover."),
    Topic::new(
        "concentrate",
        "It provokes Opportunity Attacks, and is lost on becoming Distracted.",
    ),
    Topic::new("channel", "It cannot be taken while Distraught."),
    Topic::new(
        "movement",
        "It cannot be taken while Prone or Immobilized, and keeps banked movement.",
    ),
    Topic::new(
        SWEEP,
        "Its targets must stand next to each other, and it cannot be taunted or flanked.",
    ),
    Topic::new(
        "conjuration",
        "A spell of that school. Only a Caster can use it, and casting adds to its cost.",
    ),
    Topic::new("evocation", "A spell, likewise."),
    Topic::new("transmutation", "A spell, likewise."),
    Topic::new("transfiguration", "A spell, likewise."),
    Topic::new("telekinesis", "A spell, likewise."),
    Topic::new("command", "A spell, likewise."),
    Topic::new(HELD, "The conditions that the spell gives last while its caster concentrates."),
];

pub const VALUES: &[Topic] = &[
    Topic::new(DAMAGE, "The points that a hit takes."),
    Topic::new(RANGE, "A custom action's range, and a weapon's reach or base range."),
    Topic::new(TARGETS, "A custom action's `max_targets`."),
    Topic::new(PAID, "What a custom action's formulas read as `paid`."),
    Topic::new(ATTACKS, "Above 0, a shot is followed by a second."),
    Topic::new(DC, "The DC of the action's check."),
    Topic::new(
        COVER,
        "The grade of the cover that its ranged attacks meet. Total cover stays total.",
    ),
    Topic::new(INFLUENCE_RANGE, "Its Influence Range."),
    Topic::new(DIFFICULT_GROUND, "Below 0, difficult ground costs 1."),
    Topic::new(OVERGROWN_GROUND, "Below 0, difficult ground with `vegetation` costs 1."),
    Topic::new(CONCENTRATE, "Above 0 the action gains that trait, and below 0 it loses it."),
    Topic::new(CHANNEL, "Above 0 the action gains that trait."),
    Topic::new(MELEE, "Below 0, a melee attack can be shot or thrown."),
    Topic::new(RULED_BONUS, "A bonus to the check, which the GM is asked to allow."),
];

pub const MARKS: &[Topic] = &[
    Topic::new("attack", "Any attack."),
    Topic::new(
        "weapon_attack",
        "One made with a weapon, a shield or bare hands. It also bears the id of the item.",
    ),
    Topic::new("unarmed", "One made with bare hands, or any other `unarmed` mode but a shield's."),
    Topic::new("light_melee", "One made in that mode."),
    Topic::new("heavy_melee", "One made in that mode."),
    Topic::new("thrown", "One made in that mode. It is `ranged` too."),
    Topic::new("aimed", "A shot that gains from Aim."),
    Topic::new("shield", "A Shield Bash. As a need, a shield in hand."),
    Topic::new("armor", "As a need, armor that is worn."),
    Topic::new("free_hand", "As a need, a hand that holds nothing."),
    Topic::new(HONED, "An attack with a weapon that is marked `honed`."),
    Topic::new(RELOADABLE, "An attack with a weapon that has that trait."),
    Topic::new(SECOND_SHOT, "The second shot of two."),
    Topic::new("on_turn", "An action on its actor's own turn that costs AP."),
    Topic::new("checked", "An action with a check of its own."),
    Topic::new("obscured", "An action whose `situation` is `obscured`."),
    Topic::new(
        SPELL,
        "Any spell. It also bears its id, its school and the kinds of its components.",
    ),
    Topic::new("verbal", "A spell with that component."),
    Topic::new("somatic", "A spell with that component."),
    Topic::new("focal", "A spell with that component."),
    Topic::new(ADJUSTED, "A spell cast with other than 2 AP and 1 FP."),
    Topic::new(
        AUGMENTED,
        "A spell that is `adjusted`, or has several targets or hexes. Any other is a plain cast.",
    ),
    Topic::new(SIGNATURE, "The caster's signature spell."),
    Topic::new(DIVINE, "Any channelling of a higher power. A form also bears its id."),
];
