//! How a story speaks of the game.

use crate::engine::ruleset::Wording;

pub const WORDING: Wording = Wording {
    verbs: &[
        ("attack", "attacks {target}"),
        ("shoot", "shoots at {target}"),
        ("throw", "throws a weapon at {target}"),
        ("dodge", "dodges"),
        ("parry", "parries"),
        ("block", "blocks"),
        ("load", "nocks an arrow"),
        ("aim", "takes aim"),
        ("full_defense", "goes on the defensive"),
        ("forego", "holds back"),
        ("move", "moves"),
        ("save", "tries to resist"),
    ],
    adjectives: &["dead"],
    wrappers: &["split", "forego"],
    bookkeeping: &["end_turn", "dodging", "parrying", "blocking", "a_forgone", "willpower_spent"],
};
