//! What the catalog says of the game, apart from its actions and equipment.

mod actions;
mod feats;
mod spells;
pub mod terms;
mod wording;

use std::sync::LazyLock;

pub use actions::{Against, Group, Kind, Test, Trait};
pub use feats::{FEATS, Feat, FeatSlot, Handling};
pub use spells::{
    CASTING_TIMES, CONJURE_DEBRIS, FOCUS_BONUS, FORMS, FREE_FORM, FURTHER_HEX, FURTHER_TARGET,
    GRASPING_VINES, KnownSpell, MAGIC_SHOVE, NOXIOUS_GAS, SPELLS, School,
};

use super::{
    combatant::{
        AIMING, AP, BLESSED, BLINDED, CONCEALED, DEAD, DISTRACTED, DISTRAUGHT, EXHAUSTION,
        FEAR_INACTIVE, FP, FRIGHTENED, HEROISM, IMMOBILIZED, INCAPACITATED, INSPIRED, OFF_GUARD,
        POISONED, PRONE, SILENCED, SP, SURPRISED, UNCONSCIOUS, VITALS, VP,
    },
    dice,
    sheet::{NUMBERS, Stat},
};
use crate::{
    engine::{
        primitives::Code,
        rules::Creature,
        ruleset::{ConditionInfo, GameCatalog, PromptInfo, RulesetInfo, Topic},
    },
    rulesets::recipes::translated,
};

pub const CATALOG: GameCatalog = GameCatalog {
    info: INFO,
    example: include_str!("../../../../examples/shattered-wilds/encounter.json"),
    pools: POOLS,
    turn_pools: &[AP],
    gear: &["equipment"],
    conditions: CONDITIONS,
    prompts: PROMPTS,
    questions: QUESTIONS,
    rulings: RULINGS,
    traits: terms::TRAITS,
    rolls: &[
        dice::INITIATIVE,
        dice::ATTACK,
        dice::DEFENSE,
        dice::CHECK,
        dice::RESISTANCE,
        dice::ATTUNEMENT,
    ],
    outcomes: &[SUCCESS, FAILURE],
    modifier_targets: &[dice::MODIFIER_TARGET],
    lower_is_better: &[],
    values: terms::VALUES,
    marks: terms::MARKS,
    stats: || Stat::all().map(Stat::id).chain(NUMBERS).map(Into::into).collect(),
    damage_forms: &VITALS,
    terrains: &["open", "difficult", "obstacle", "water", "blocked"],
    bestiary: || &BESTIARY,
    recipes: || translated(&[]),
    codes: CODES,
    untold_events: &["acted", "noted"],
    tracks: &[],
    secret_targets: &[],
    vitals: &VITALS,
    usual_attack: "strike",
    story: wording::WORDING,
    evident_answers: &[
        "basic_defense",
        "dodge",
        "shield_block",
        "take_cover",
        "steel_conviction",
        "shrug_off",
        "karmic_resistance",
        "resist_inspiration",
        "opportunity_attack",
        "flank",
        "taunt",
    ],
    actions: || Kind::all().map(Kind::info).collect(),
};

static BESTIARY: LazyLock<Vec<Creature>> =
    LazyLock::new(|| Creature::read_all(include_str!("bestiary.json")));

const INFO: RulesetInfo = RulesetInfo {
    id: "shattered-wilds",
    name: "Shattered Wilds",
    summary: "2d12 checks on a hex map, with one pool of action points for actions and reactions.",
    credit: "Shattered Wilds and its D12 System are by luanpotter, at https://d12.nexus. Fray is unofficial.",
    prefix: "Wilds",
};

pub const SUCCESS: &str = "success";
pub const FAILURE: &str = "failure";

pub const BAD_PATH: Code = Code::rule("bad_path", "The move cannot go that way.");
pub const BAD_POSITION: Code =
    Code::rule("bad_position", "The hex is off the map, blocked or occupied.");
pub const NO_LINE_OF_SIGHT: Code = Code::rule(
    "no_line_of_sight",
    "The target is concealed from the actor, or behind total cover.",
);
pub const NOT_IN_HAND: Code =
    Code::rule("not_in_hand", "The action needs an item that is not in hand.");
pub const CONCENTRATING: Code = Code::rule(
    "concentrating",
    "The actor is holding a prepared action or a spell, or is in the middle of a Concentrate action.",
);
pub const CODES: &[Code] = &[BAD_PATH, BAD_POSITION, NO_LINE_OF_SIGHT, NOT_IN_HAND, CONCENTRATING];

const POOLS: &[Topic] = &[
    Topic::new(AP, "Action Points, for actions and reactions alike. They refill as a turn ends."),
    Topic::new(VP, "Vitality Points: 4 plus Body."),
    Topic::new(FP, "Focus Points: 4 plus Mind."),
    Topic::new(SP, "Spirit Points: 4 plus Soul."),
    Topic::new(HEROISM, "Heroism Points, which pay for Heroic actions: as many as the level."),
];

pub const CONDITIONS: &[ConditionInfo] = &[
    ConditionInfo::new(OFF_GUARD, "-3 on Body Defense, until Catch Breath.").lasting(),
    ConditionInfo::new(DISTRACTED, "No Concentrate actions, until Focus. A prepared action is lost.").lasting(),
    ConditionInfo::new(DISTRAUGHT, "No Channel actions or focal components, until Calm.").lasting(),
    ConditionInfo::new(PRONE, "No moves, until Get Up."),
    ConditionInfo::new(IMMOBILIZED, "No moves but Drag Grappler, no Dodge, Take Cover or somatic components, and -3 on attacks. Its source is the grappler.").per_source(),
    ConditionInfo::new(BLINDED, "-6 on attacks, Perception and Awareness, -3 on Body Defense, and no Aim.").lasting(),
    ConditionInfo::new(SILENCED, "No Demoralize or verbal components.").lasting(),
    ConditionInfo::new(UNCONSCIOUS, "No actions and no threat area. It still makes its free rolls to defend and resist.").disables().lasting(),
    ConditionInfo::new(BLESSED, "The Luck Die is free, and it cannot become Frightened. The rank falls as each of its turns ends.").lasting().helps(),
    ConditionInfo::new(FRIGHTENED, "-2 on Active checks, no step toward the source, and it cannot become Blessed. The rank falls as each of its turns ends, unless the fear is active.").lasting(),
    ConditionInfo::new(FEAR_INACTIVE, "The GM's mark that a Frightened creature neither sees its source nor thinks itself seen."),
    ConditionInfo::new(INCAPACITATED, "Out of VP, FP or SP: it cannot be attacked, and its one action is Heroic Relentlessness. Recovering adds 1 Exhaustion.").disables(),
    ConditionInfo::new(EXHAUSTION, "-1 on every check at rank 3, doubling with each further rank. Rank 10 kills.").lasting().private(),
    ConditionInfo::new(POISONED, "The maximum of VP is lower by the rank. A maximum of 0 kills.").lasting().private(),
    ConditionInfo::new(DEAD, "It takes no more turns.").disables().lasting(),
    ConditionInfo::new(SURPRISED, "No AP until its first turn ends."),
    ConditionInfo::new(CONCEALED, "Its source cannot target it; with no source, no enemy can. It ends with an attack, or any move but Sneak.").helps().toward_source().per_source(),
    ConditionInfo::new(AIMING, "Its next action gains from Aim, if that is a ranged attack on the source.").helps().toward_source().bound(),
    ConditionInfo::new(INSPIRED, "It may add the rank to one attack or defense.").helps(),
    ConditionInfo::new("no_cover", "The GM's word that it has no cover, from the source or else from anyone, until it moves.").toward_source().per_source(),
    ConditionInfo::new("lesser_cover", "Likewise: ranged attacks on it take -1.").helps().toward_source().per_source(),
    ConditionInfo::new("standard_cover", "Likewise: ranged attacks on it take -3.").helps().toward_source().per_source(),
    ConditionInfo::new("greater_cover", "Likewise: ranged attacks on it take -6.").helps().toward_source().per_source(),
    ConditionInfo::new("total_cover", "Likewise: no shot, spell or thrust across a hex can be aimed at it.").helps().toward_source().per_source(),
];

const PROMPTS: &[PromptInfo] = &[
    PromptInfo::new(
        "reaction",
        "A prepared action, Opportunity Attack, Taunt, Flank, Karmic Resistance or Shrug Off, or what a feat offers.",
    )
    .triggered(),
    PromptInfo::new(
        "defense",
        "The one defense against an attack, chosen before any die is rolled.",
    )
    .defense(),
    PromptInfo::new(
        "bonus",
        "The Extra Die, the Luck Die or the bonus from Inspire. It is asked of an inspired attacker, by standing order, or with the setting `ask_added_dice`.",
    ),
    PromptInfo::new(
        "resistance",
        "Whether to resist being inspired. Allies are asked only by standing order.",
    ),
    PromptInfo::new("following", "What a feat or a house rule adds, straight after one's own action.")
        .triggered()
        .answered_by("following action"),
    PromptInfo::new("counter", "What a feat or a house rule offers after another's action.").triggered(),
];

const QUESTIONS: &[Topic] = &[
    Topic::new(
        "hard_climb",
        "{actor} tries a hard climb. Does it take a Lift check, and against what DC?",
    ),
    Topic::new(
        "write_history",
        "{actor} would write history. Is the fact possible, and against what DC?",
    ),
    Topic::new("history_written", "How much of what {actor} proposed comes true?"),
    Topic::new(
        "described_trigger",
        "{actor} prepares for something that only the GM can set off, with `fire`. Will reacting take a check, and against what DC?",
    ),
    Topic::new(
        "fear",
        "{actor} tries to shake off a fear. What was its DC, before adding its rank?",
    ),
    Topic::new(
        "free_form_spell",
        "{actor} casts a spell of its own making. What resists it, and what is its modifier?",
    ),
    Topic::new("plea", "{actor} calls on a higher power, and rolls {total}. What comes of it?"),
    Topic::new("ruled_bonus", "{actor} claims a bonus. Does it apply to this check?"),
    Topic::new(
        "tribal_endurance",
        "{actor} would shake off Exhaustion. Does the task at hand serve its tribe?",
    ),
];

const RULINGS: &[Topic] = &[
    Topic::new(
        "windows",
        "A reaction is taken only in a window. Everyone in one is asked at once, and the answers resolve in the order of turns.",
    ),
    Topic::new(
        "costs",
        "They are paid on declaring, and are not returned after a miss or an interruption.",
    ),
    Topic::new("one_roll", "One Active roll is judged against each of those who resist it."),
    Topic::new(
        "damage",
        "Only Strike, Focused Strike, spells and divine attacks deal a point beyond their shifts. None spills into another pool.",
    ),
    Topic::new(
        "added_dice",
        "The Extra Die needs an Active skill check, so a plain Strike takes only the Luck Die. Heroic Relentlessness and Write History take neither.",
    ),
    Topic::new(
        "range_increment",
        "An increment is half the base range, rounded down and at least 1. A part of one counts as a whole.",
    ),
    Topic::new(
        "cover_and_height",
        "Both go on the ranged attacker's roll. Neither touches a spell or a polearm's thrust across a hex, though total cover stops both.",
    ),
    Topic::new(
        "threat_area",
        "It is every hex within the longest melee reach in hand. Reach covers one more of height than of distance. Only a willing step out of it provokes.",
    ),
    Topic::new(
        "flanking",
        "The flanker must threaten the target from exactly the opposite side. One Flank counts for an attack.",
    ),
    Topic::new(
        "melee_attacks",
        "A Charge or an Opportunity Attack can be any of the eight weapon attacks, made in melee.",
    ),
    Topic::new(
        "targets",
        "Attacks are made on enemies who are not Incapacitated. The GM can force any other.",
    ),
    Topic::new(
        "aim",
        "The shot rolls Finesse unless the weapon's attribute is higher, and ignores one range increment.",
    ),
    Topic::new(
        "banked_movement",
        "What a Stride leaves over lasts through other moves and reactions. A Charge, any other action or the turn's end empties it.",
    ),
    Topic::new(
        "terrain",
        "Water is entered only by Swim, and a change of height above 1 takes a Climb. A paid move always manages one hex. Every creature fills one hex. The fallen can be stepped over as difficult ground, but no move ends on one.",
    ),
    Topic::new(
        "run",
        "The runner may pay without rolling. The DC counts the hexes entered, and one who enters none owes nothing.",
    ),
    Topic::new(
        "failed_moves",
        "A failed Climb, Swim, Pass Through or Drag Grappler moves nobody. A Sneak rolls first, and moves whoever spots it.",
    ),
    Topic::new(
        "charge",
        "It covers at least 1 hex in one of the six directions, and keeps the weapon's bonus.",
    ),
    Topic::new(
        "disarm",
        "The target resists with the better skill, and the item falls in its hex.",
    ),
    Topic::new(
        "shove",
        "Nobody is pushed into a wall, a creature or a ledge above, or off the map. Prone is still possible.",
    ),
    Topic::new(
        "holds",
        "A hold ends when the grappler lets go, falls or is not adjacent. One with a duration, such as a net's, ignores distance.",
    ),
    Topic::new(
        "skill_resistance",
        "An attack resisted by a skill meets no armor, no choice of defense and no Off-Guard penalty.",
    ),
    Topic::new(
        "resisted_ties",
        "A Resisted check that equals its DC succeeds, and it earns shifts.",
    ),
    Topic::new(
        "karmic_resistance",
        "The new roll is bare Karma against the same total, and stands even if it is worse.",
    ),
    Topic::new(
        "last_point",
        "Paying the last VP, FP or SP is allowed. The payer falls once the whole action is over.",
    ),
    Topic::new(
        "concentration",
        "Becoming Distracted cancels a Concentrate action, and damage alone does not. A cancelled Steel Conviction is a Basic Defense.",
    ),
    Topic::new(
        "prepared_actions",
        "AP are paid at once and other costs on firing. The holder may pass and wait on, until its next turn comes.",
    ),
    Topic::new(
        "concealment",
        "It is kept for each observer, who cannot target the creature. It gives no bonus.",
    ),
    Topic::new("inspire", "The bonus does not stack, and lapses when the target's next turn ends."),
    Topic::new("write_history", "A fact that the GM declines costs nothing."),
    Topic::new(
        "initiative",
        "Ties go to heroes, then to the higher modifier, then to whoever joined first. A lowered initiative comes after its equals.",
    ),
    Topic::new(
        "incapacitated",
        "It still has its turn and its AP. Prone outlasts it, and a failed Heroic Relentlessness changes nothing.",
    ),
    Topic::new(
        "feats",
        "A feat that does not fit its sheet is enforced all the same. A second race changes no stat.",
    ),
    Topic::new("surprise", "A surprised creature has no AP until its first turn ends."),
    Topic::new(
        "equipment",
        "Ammunition is not counted. A thrown weapon lands in its target's hex.",
    ),
    Topic::new(
        "divine_attack",
        "It is the `harm` form of channelling. The game has only the plea, so all five forms are Fray's own.",
    ),
];
