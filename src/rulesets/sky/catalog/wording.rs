//! How a story speaks of the game.

use crate::engine::ruleset::Wording;

pub const WORDING: Wording = Wording {
    verbs: &[
        ("melee_attack", "attacks {target}"),
        ("ranged_attack", "shoots at {target}"),
        ("take_hold", "grabs at {target}"),
        ("tackle", "tackles {target}"),
        ("grapple", "grapples {target}"),
        ("shove", "shoves {target}"),
        ("riposte", "ripostes at {target}"),
        ("counterattack", "counterattacks {target}"),
        ("reach", "strikes first at {target}"),
        ("protect", "steps in"),
        ("stand_fast", "stands fast"),
        ("evade", "evades"),
        ("hide", "tries to hide"),
        ("persuade", "tries to persuade {target}"),
        ("deceive", "tries to deceive {target}"),
        ("bolster", "bolsters {target}"),
        ("survive", "fights to stay alive"),
        ("forego", "holds back"),
        ("pay", "pays for the struggle"),
        ("save", "tries to resist"),
    ],
    adjectives: &["hidden", "standing_fast", "receptive", "stable", "dead"],
    wrappers: &[],
    bookkeeping: &["initiative", "act_first", "ideal_die"],
};
