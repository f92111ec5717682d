//! The names of the game's pools, conditions, prompts and refusals.

use crate::engine::primitives::Code;

pub const HEALTH: &str = "health";
pub const WILLPOWER: &str = "willpower";
pub const A: &str = "a";
pub const B: &str = "b";

pub const A_FORGONE: &str = "a_forgone";
pub const AGGRAVATED: &str = "aggravated";
pub const AIMING: &str = "aiming";
pub const BASHED: &str = "bashed";
pub const BLINDED: &str = "blinded";
pub const BLOCKING: &str = "blocking";
pub const BOTCHED_DEFENSE: &str = "botched_defense";
pub const DEAD: &str = "dead";
pub const DODGING: &str = "dodging";
pub const FULL_DEFENSE: &str = "full_defense";
pub const INCAPACITATED: &str = "incapacitated";
pub const PARRYING: &str = "parrying";
pub const WILLPOWER_SPENT: &str = "willpower_spent";

pub const DEFENSE: &str = "defense";
pub const WAIVER: &str = "waiver";
pub const SPELL_DAMAGE: &str = "spell_damage";

pub const SLOT_SPENT: Code =
    Code::rule("slot_spent", "The A or B action has been used this round.");
pub const A_WAS_FORGONE: Code =
    Code::rule("a_forgone", "The A action was traded for a second B action this round.");
pub const NOT_A_B_ACTION: Code =
    Code::rule("not_a_b_action", "Attacks and spells need the A action.");
pub const DEFENSE_LOCKED: Code = Code::rule(
    "defense_locked",
    "This round's defense is declared, and cannot be changed or added to in this way.",
);
pub const TOO_MANY_ACTIONS: Code =
    Code::rule("too_many_actions", "A slot holds two actions at most.");
pub const EMPTY_POOL: Code = Code::rule("empty_pool", "Penalties leave no dice to roll.");
pub const WILLPOWER_LIMIT: Code =
    Code::rule("willpower_limit", "Only one Willpower point may be spent in a round.");
pub const TOO_WEAK: Code = Code::rule("too_weak", "The weapon needs more Strength.");
pub const CANNOT_RUN: Code = Code::rule("cannot_run", "The actor is too badly wounded to run.");

pub const CODES: &[Code] = &[
    SLOT_SPENT,
    A_WAS_FORGONE,
    NOT_A_B_ACTION,
    DEFENSE_LOCKED,
    TOO_MANY_ACTIONS,
    EMPTY_POOL,
    WILLPOWER_LIMIT,
    TOO_WEAK,
    CANNOT_RUN,
];
