//! What the catalog says of the game.

mod actions;
mod wording;

use std::sync::LazyLock;

use self::actions::actions;
use super::{
    names::{
        A, A_FORGONE, AGGRAVATED, AIMING, B, BASHED, BLINDED, BLOCKING, BOTCHED_DEFENSE, CODES,
        DEAD, DEFENSE, DODGING, FULL_DEFENSE, HEALTH, INCAPACITATED, PARRYING, SPELL_DAMAGE,
        WAIVER, WILLPOWER, WILLPOWER_SPENT,
    },
    sheet::ATTRIBUTES,
};
use crate::{
    engine::{
        rules::{Creature, DAMAGE, Recipe},
        ruleset::{ConditionInfo, GameCatalog, PromptInfo, RulesetInfo, Topic},
    },
    rulesets::recipes::translated,
};

pub const CATALOG: GameCatalog = GameCatalog {
    info: INFO,
    example: include_str!("../../../../examples/scarterra/encounter.json"),
    pools: POOLS,
    turn_pools: &[A, B],
    gear: &["weapons", "wielding", "armor", "shield"],
    conditions: CONDITIONS,
    prompts: PROMPTS,
    questions: QUESTIONS,
    rulings: RULINGS,
    traits: TRAITS,
    rolls: ROLLS,
    outcomes: &["success", "failure", "botch"],
    modifier_targets: &["dice", "difficulty", "successes"],
    lower_is_better: &["difficulty"],
    values: &[Topic::new(DAMAGE, "The damage dice of a weapon, or the levels of a rule's damage.")],
    marks: &[Topic::new(
        "shield",
        "As a need, a shield. An attack bears the id of its weapon, and that is a need too.",
    )],
    stats: || {
        ATTRIBUTES
            .into_iter()
            .chain([WILLPOWER, "melee", "brawl", "archery", "athletics", "dodge"])
            .map(Into::into)
            .collect()
    },
    damage_forms: &["lethal", "bashing", "aggravated"],
    terrains: &[],
    bestiary: || &BESTIARY,
    recipes,
    codes: CODES,
    tracks: &[HEALTH],
    secret_targets: &[],
    vitals: &[HEALTH],
    usual_attack: "attack",
    story: wording::WORDING,
    evident_answers: &["dodge", "parry", "block"],
    untold_events: &[],
    actions,
};

static BESTIARY: LazyLock<Vec<Creature>> =
    LazyLock::new(|| Creature::read_all(include_str!("bestiary.json")));

const INFO: RulesetInfo = RulesetInfo {
    id: "scarterra",
    name: "Scarterra",
    summary: "Pools of d10s, an A action on your turn and a B action at any time, and defenses that wear down.",
    credit: "The Scarterra d10 system is the work of the author of scarterra.com. Fray is unofficial.",
    prefix: "Scarterra",
};

const ROLLS: &[&str] = &[
    "initiative",
    "attack",
    "dodge",
    "parry",
    "block",
    "run",
    "spell",
    "social",
    "attempt",
    "resistance",
    "damage",
    "soak",
];

const POOLS: &[Topic] = &[
    Topic::new(HEALTH, "The empty boxes of the health track."),
    Topic::new(WILLPOWER, "Temporary Willpower points."),
    Topic::new(A, "The round's A action, for one's own turn."),
    Topic::new(B, "The round's B action, for any time. Forgoing the A action gives a second."),
];

pub const CONDITIONS: &[ConditionInfo] = &[
    ConditionInfo::new(
        DODGING,
        "Locked into a dodge for the round. The rank is the successes left.",
    )
    .helps()
    .private(),
    ConditionInfo::new(
        PARRYING,
        "Locked into a parry for the round. The rank is the successes left.",
    )
    .helps()
    .private(),
    ConditionInfo::new(
        BLOCKING,
        "Locked into a block for the round. The rank is the successes left.",
    )
    .helps()
    .private(),
    ConditionInfo::new(FULL_DEFENSE, "Has made both defense rolls of the round."),
    ConditionInfo::new(
        BOTCHED_DEFENSE,
        "Botched a defense roll, so a second one this round adds nothing.",
    ),
    ConditionInfo::new(A_FORGONE, "Traded this round's A action for a second B action."),
    ConditionInfo::new(WILLPOWER_SPENT, "Has spent this round's one Willpower point."),
    ConditionInfo::new(
        AIMING,
        "The rank is added in dice to the next attack, if it is a missile at the source.",
    )
    .helps()
    .toward_source()
    .bound(),
    ConditionInfo::new(
        BLINDED,
        "Cannot see: close attacks are at +2 difficulty, and missiles are ruled out.",
    ),
    ConditionInfo::new(BASHED, "The rank is how many of the marked health boxes are bashing.")
        .lasting()
        .private(),
    ConditionInfo::new(
        AGGRAVATED,
        "The rank is how many of the marked health boxes are aggravated.",
    )
    .lasting()
    .private(),
    ConditionInfo::new(
        INCAPACITATED,
        "Cannot act or defend, but may pay a Willpower point to speak.",
    )
    .disables(),
    ConditionInfo::new(DEAD, "Cannot act or be a target.").disables().lasting(),
];

const PROMPTS: &[PromptInfo] = &[
    PromptInfo::new(DEFENSE, "Defend before the attack is rolled, or pass.").defense(),
    PromptInfo::new(WAIVER, "Waive the second attack, or pass to make it."),
    PromptInfo::new("reaction", "Use a house rule before the action resolves, or pass.")
        .triggered(),
    PromptInfo::new("following", "Follow the action up with a house rule, or pass.")
        .triggered()
        .answered_by("following action"),
    PromptInfo::new("counter", "Answer the action with a house rule, or pass.").triggered(),
];

const QUESTIONS: &[Topic] = &[Topic::new(
    SPELL_DAMAGE,
    "{actor}'s spell works on {target}. What kind of damage does it deal, and how many dice?",
)];

const TRAITS: &[Topic] = &[
    Topic::new(
        "weapon_attack",
        "A close attack with a weapon: the target may defend, and it is no B action.",
    ),
    Topic::new("unarmed_attack", "A close attack that any defense can meet, and no B action."),
    Topic::new("missile_attack", "An attack that only a dodge can meet, and no B action."),
    Topic::new("spell", "A spell, and so no B action."),
];

const RULINGS: &[Topic] = &[
    Topic::new(
        "bank",
        "A defense is rolled once. Each attack that it can meet takes its successes out of that bank, until the round ends.",
    ),
    Topic::new(
        "defense_timing",
        "A defense can be rolled ahead of any attack, or in answer to one whose dice are still to fall.",
    ),
    Topic::new(
        "defense_pools",
        "A parry rolls Dexterity + Melee. A dodge meets missiles too, and full plate blocks as heavy armor does.",
    ),
    Topic::new(
        "one_defense",
        "A round has one defense roll, or two of one kind by Full Defense. The second may come later in the round.",
    ),
    Topic::new(
        "splits",
        "A slot is declared whole, and holds two actions at most. A second attack may be waived but not redirected.",
    ),
    Topic::new(
        "forgoing",
        "The A action can be forgone while it is unspent, and is when a turn ends without it.",
    ),
    Topic::new("empty_pool", "A slot with a roll of no dice is refused whole."),
    Topic::new("difficulty", "Difficulty is held between 3 and 9, and a 10 is one hit."),
    Topic::new(
        "botch",
        "A botch scores 0 and is the GM's to narrate. Only Full Defense gives it a further effect.",
    ),
    Topic::new(
        "willpower",
        "One point a round adds one success to an action's roll, which then cannot botch.",
    ),
    Topic::new(
        "initiative",
        "Ties go to the higher Dexterity + Wits, then to who joined first. A latecomer gets its actions with the next round.",
    ),
    Topic::new(
        "positions",
        "None are tracked. The request states the range, and the GM the angle.",
    ),
    Topic::new(
        "bows",
        "Loading needs no roll, arrows are not counted, and changing weapons empties the bow.",
    ),
    Topic::new(
        "throwing",
        "A throw rolls Dexterity + Athletics and leaves the hand empty. `ready` stands for drawing another or picking it up.",
    ),
    Topic::new("aiming", "A turn of aiming takes the A action, and helps only a shot or throw."),
    Topic::new(
        "shields",
        "A shield's passive bonus adds to the attacker's difficulty while its bearer stands.",
    ),
    Topic::new(
        "soak",
        "Damage and soak roll at difficulty 6, spared by wounds and splits. Lethal soak is a stand-in: see `lethal_soak`.",
    ),
    Topic::new("armor", "Medium armor counts as hard, and no armor costs dice."),
    Topic::new(
        "overflow",
        "The last box incapacitates. Past it, bashing turns bashing boxes lethal and kills once none is left. Any other damage kills at once.",
    ),
    Topic::new(
        "healing",
        "Raising `health` clears lethal boxes first, then bashing, then aggravated.",
    ),
    Topic::new("spells", "Fray rolls spells and social pools, and the GM decides what they do."),
];

fn recipes() -> Vec<Recipe> {
    let mut recipes = translated(&[
        (r#""ap": 2"#, r#""a": 1"#),
        ("evasiveness", r#"dexterity", "dodge"#),
        ("resilience", "stamina"),
        ("strike", "attack"),
        ("total", "dice"),
        ("vp", "health"),
    ]);
    // There is nowhere to lay one.
    recipes.retain(|recipe| recipe.name != "A trap");
    recipes
}
