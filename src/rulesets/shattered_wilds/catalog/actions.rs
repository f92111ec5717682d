//! Every action's cost, traits and check. The resolver, the catalog and the manual read this table.

use Against::*;
use Test::*;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::{
    engine::{
        primitives::{Cost, Name, Refusal},
        ruleset::ActionInfo,
    },
    rulesets::shattered_wilds::{
        combatant::{AP, FP, HEROISM, SP, VP},
        sheet::Stat::{self, *},
    },
};

/// The game's six types of action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Movement,
    Attack,
    Defense,
    Support,
    Heroic,
    Meta,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Trait {
    BodyAttack,
    MindAttack,
    SoulAttack,
    SpecialAttack,
    Melee,
    Ranged,
    Concentrate,
    Channel,
    Reaction,
    /// Only a feat or a house rule's passive teaches it.
    Learned,
}

/// What the actor rolls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    NoRoll,
    /// An Active check with the weapon's attribute and bonus.
    Weapon(Against),
    Active(Stat, Against),
    /// A Resisted check against a DC, if there is one.
    Resisted(Stat, Option<i32>),
}

/// What an Active check must beat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// The defense that the target picks for an attack on this realm.
    Realm(Stat),
    Skill(Stat),
    /// The better of the target's Muscles and Finesse.
    Grip,
    Dc(i32),
    /// A DC that the GM sets; without one there is no roll.
    Ruled,
}

impl Against {
    /// A defense such as `body_defense`, or a skill.
    pub fn named(name: &str) -> Result<Self, Refusal> {
        let defenses = [
            ("body_defense", Stat::Body),
            ("mind_defense", Stat::Mind),
            ("soul_defense", Stat::Soul),
        ];
        let realm = defenses.into_iter().find(|(defense, _)| name == *defense);
        realm.map_or_else(
            || Stat::named(name, &defenses.map(|(name, _)| name)).map(Self::Skill),
            |(_, realm)| Ok(Self::Realm(realm)),
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub group: Group,
    pub cost: &'static [(&'static str, i32)],
    pub traits: &'static [Trait],
    pub test: Test,
    pub summary: &'static str,
}

macro_rules! table {
    ($($kind:ident $group:ident [$($amount:literal $pool:ident),*] [$($trait:ident)*] $test:expr, $summary:literal;)*) => {
        /// The type of an action.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[schema(as = WildsActionType)]
        pub enum Kind {
            $($kind),*
        }

        impl Kind {
            #[inline]
            pub fn row(self) -> &'static Row {
                match self {
                    $(Self::$kind => &Row {
                        group: Group::$group,
                        cost: &[$(($pool, $amount)),*],
                        traits: &[$(Trait::$trait),*],
                        test: $test,
                        summary: $summary,
                    }),*
                }
            }
        }
    };
}

table! {
    Stride Movement [1 AP] [] NoRoll,
        "Moves up to Movement hexes. What is left is banked, and is free to use until an action that is not a move.";
    SideStep Movement [1 AP] [] NoRoll,
        "Moves 1 hex, whatever the ground costs, and provokes nobody.";
    Run Movement [3 AP] [] Resisted(Stamina, None),
        "Moves up to 4 times Movement, then passes Stamina against 10 plus the hexes run, or pays 1 VP.";
    Charge Movement [2 AP] [BodyAttack Melee] NoRoll,
        "Moves up to Movement plus 1 in a straight line, into a melee attack that is paid for too and rolls Muscles. A Shove gains 3.";
    Climb Movement [1 AP] [] Active(Lift, Ruled),
        "Moves 1 hex, to any height. A hard climb takes a Lift check.";
    Swim Movement [1 AP] [] Resisted(Stamina, None),
        "Moves up to half of Movement, rounded up, into, through or out of water. Rough water takes a Stamina check.";
    Sneak Movement [1 AP] [] Active(Finesse, Skill(Awareness)),
        "Moves up to Movement less 1, and stays concealed from each observer whose Awareness its Finesse beats.";
    PassThrough Movement [1 AP] [] Active(Finesse, Skill(Stance)),
        "Finesse against Stance, to slip past an adjacent enemy to a hex next to it.";
    DragGrappler Movement [1 AP] [] Active(Muscles, Skill(Stance)),
        "Muscles less 3 against Stance, to move with a grappler in tow. Each hex costs 1 AP.";

    Strike Attack [2 AP] [BodyAttack] Weapon(Realm(Body)),
        "Against Body Defense: 1 VP, and 1 more for each shift.";
    FocusedStrike Attack [3 AP, 1 FP] [BodyAttack Concentrate Melee] Weapon(Realm(Body)),
        "A Strike that gains 3.";
    Stun Attack [1 AP] [BodyAttack Melee] Weapon(Realm(Body)),
        "Against Body Defense: Off-Guard, and 1 VP for each shift.";
    Feint Attack [1 AP] [BodyAttack] Weapon(Skill(Tenacity)),
        "Against Tenacity: Distracted, and 1 FP for each shift.";
    Trip Attack [1 AP] [BodyAttack Melee] Weapon(Skill(Stance)),
        "Against Stance: Prone, and 1 VP for each shift.";
    Grapple Attack [1 AP] [BodyAttack Melee] Weapon(Skill(Evasiveness)),
        "Against an adjacent target's Evasiveness: Immobilized while the hold lasts.";
    Shove Attack [1 AP] [BodyAttack Melee] Weapon(Skill(Stance)),
        "Against an adjacent target's Stance: pushed back 1 hex, and with a shift Prone too.";
    Disarm Attack [2 AP] [BodyAttack Melee Concentrate] Weapon(Grip),
        "Against the better of Muscles and Finesse: with a shift, an item in hand falls to the ground.";
    Demoralize Attack [1 AP] [SpecialAttack] Active(Speechcraft, Skill(Resolve)),
        "Speechcraft against Resolve, at any distance: Distraught, and 1 SP for each shift.";
    Aim Attack [1 AP, 1 FP] [BodyAttack Concentrate Ranged] NoRoll,
        "If the next action is a ranged attack on the target, it may roll Finesse and ignores one range increment.";
    OpportunityAttack Attack [1 AP] [Reaction Melee] NoRoll,
        "A melee attack, at that attack's own cost, on an enemy who concentrates in the threat area or leaves it.";

    BasicDefense Defense [] [Reaction] NoRoll,
        "Defends with Body and armor, with Mind, or with Soul.";
    Dodge Defense [1 AP] [Reaction] NoRoll,
        "A Body Defense with Evasiveness plus 3 in place of Body.";
    ShieldBlock Defense [1 AP] [Reaction] NoRoll,
        "A Body Defense that adds the shield in hand.";
    TakeCover Defense [1 AP] [Reaction] NoRoll,
        "A Body Defense with Agility plus 6 in place of Body, against a ranged weapon and from behind cover.";
    SteelConviction Defense [1 AP] [Reaction Concentrate] NoRoll,
        "A Mind or Soul Defense with Resolve plus 3 in place of the realm.";

    CatchBreath Support [1 AP, 1 FP] [] Resisted(Stamina, Some(20)),
        "Ends Off-Guard. Passing Stamina against 20 restores 1 VP.";
    Focus Support [1 AP, 1 SP] [] Resisted(Tenacity, Some(20)),
        "Ends Distracted. Passing Tenacity against 20 restores 1 FP.";
    Calm Support [1 AP, 1 VP] [] Resisted(Resolve, Some(20)),
        "Ends Distraught. Passing Resolve against 20 restores 1 SP.";
    GetUp Support [1 AP] [] NoRoll,
        "Ends Prone.";
    Escape Support [1 AP] [] Active(Evasiveness, Skill(Muscles)),
        "Evasiveness against a grappler's Muscles, to break its hold.";
    Hide Support [1 AP] [Concentrate] Active(Finesse, Skill(Perception)),
        "Concealed from each enemy whose Perception its Finesse beats.";
    Inspire Support [2 AP, 1 SP] [Concentrate] Active(Empathy, Dc(20)),
        "Empathy against 20, less 6 for each further target: each may add 3, and 3 more for each shift, to one attack or defense.";
    Reload Support [1 AP] [] NoRoll,
        "Loads an empty weapon in hand.";
    SheatheUnsheathe Support [1 AP] [] NoRoll,
        "Changes what is in hand, from what is carried or lies within 1 hex.";
    Flank Support [1 AP] [Reaction] NoRoll,
        "Adds 3 to an ally's melee attack, from the opposite side of its target.";
    Taunt Support [1 AP, 1 SP] [Reaction] Active(Presence, Skill(Resolve)),
        "Presence against Resolve, to draw an enemy's melee attack onto oneself.";
    ShrugOff Support [1 AP] [Reaction] Resisted(Toughness, Some(20)),
        "Toughness against 20, to take 1 off a blow of 2 or more VP, and 1 more for each shift.";

    ExtraDie Heroic [1 HEROISM] [Channel] NoRoll,
        "Adds a die to an Active skill check. It can be kept if it shows no more than another attribute.";
    LuckDie Heroic [1 HEROISM] [Channel] NoRoll,
        "Adds a die to an Active check. It can be kept if it shows no more than Fortune.";
    KarmicResistance Heroic [1 HEROISM] [Reaction Channel] NoRoll,
        "Rolls Karma in place of a contest just lost as the one resisting.";
    HeroicRelentlessness Heroic [4 AP, 1 HEROISM] [Channel] Active(Fow, Dc(20)),
        "FOW against 20 while Incapacitated, to rise with at least 1 VP, FP and SP.";
    WriteHistory Heroic [1 HEROISM] [Channel Concentrate] Active(Serendipity, Ruled),
        "Offers the GM a lucky fact for 1 or more Heroism, and rolls Serendipity for it.";

    DecreaseInitiative Meta [] [] NoRoll,
        "Puts off a turn that has only just come, to a lower initiative that then lasts.";
    PrepareAction Meta [1 AP] [Concentrate] NoRoll,
        "Pays another action's AP too, and holds that action as a reaction to a trigger.";

    SpellAttack Attack [2 AP, 1 FP] [MindAttack Concentrate] Active(Int, Realm(Mind)),
        "A Caster's primary attribute and components against a defense of at least 15: 1 point of that realm, and 1 more for each shift.";
    DivineAttack Attack [2 AP, 1 SP] [SoulAttack Channel] Active(Div, Realm(Soul)),
        "DIV against Soul Defense within Influence Range, for a Cleric, Warlock or Paladin: 1 SP, and 1 more for each shift.";
    ShakeOffFear Support [1 AP, 1 FP] [] Resisted(Discipline, None),
        "Discipline against the fear's DC plus its rank, to end Frightened. It gains 3 if the fear is not active.";
    UseInspiration Meta [] [] NoRoll,
        "Adds the bonus from Inspire to the attack about to be rolled.";
    ResistInspiration Meta [] [] NoRoll,
        "Sets Resolve against an unwelcome Inspire.";
    Release Meta [] [] NoRoll,
        "Lets go of a grappled creature, in or out of turn.";
    AbandonPreparation Meta [] [] NoRoll,
        "Gives up a prepared action, in or out of turn.";
    EndTurn Meta [] [] NoRoll,
        "Ends the turn, which refills AP.";
    Cast Attack [2 AP, 1 FP] [Concentrate Learned] NoRoll, "Casts a spell, with 1 to 4 AP and no more FP than AP.";
    LetGo Meta [] [] NoRoll, "Ends a held spell, in or out of turn.";
    ClearDebris Support [1 AP] [] NoRoll, "Does a quarter of the work of clearing conjured debris, from its hex or the next.";
    Channel Support [2 AP, 1 SP] [Channel Learned] Active(Div, Dc(0)), "Rolls DIV for a plea that the GM answers, or for one of five fixed forms.";
    ExertAuthority Support [1 AP, 1 SP] [Learned] NoRoll, "Names a 1 AP action, which the target may take at once for no AP.";
    QuickDraw Support [1 FP] [Learned] NoRoll, "Takes a carried Light Melee weapon in a free hand. Aim and banked movement are kept.";
    BlindSense Support [1 AP, 2 SP] [Learned] Active(Perception, Skill(Finesse)), "Perception plus 6 against the Finesse of each concealed creature within 6 hexes, to find it.";
    TribalEndurance Heroic [1 HEROISM] [Learned] NoRoll, "Takes off 1 Exhaustion if the GM agrees, and otherwise costs nothing.";
    GreaterCoverUp Support [1 AP] [Reaction Learned] NoRoll, "Steps at most 1 hex into the way of a shot at someone else.";
    InspiringPerformance Support [1 SP] [Reaction Learned] NoRoll, "Adds 1 to an ally's Active check.";
    Leverage Attack [1 SP] [Reaction Learned] NoRoll, "Adds 1 VP for each SP to a Strike that has a shift.";
    DistributedShifts Attack [] [Reaction Learned] NoRoll, "Moves the damage of a melee Strike's shifts to enemies next to its target, who defend against the same total.";
    CognitiveResilience Support [1 FP] [Reaction Learned] NoRoll, "Keeps concentrating on becoming Distracted.";
}

impl Kind {
    /// The attacks that a Charge or an Opportunity Attack can be.
    pub const MELEE: [Self; 8] = [
        Self::Strike,
        Self::FocusedStrike,
        Self::Stun,
        Self::Feint,
        Self::Trip,
        Self::Grapple,
        Self::Shove,
        Self::Disarm,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn name(self) -> Name {
        self.id().into()
    }

    #[inline]
    pub fn has(self, wanted: Trait) -> bool {
        self.row().traits.contains(&wanted)
    }

    pub fn cost(self) -> Cost {
        self.row().cost.iter().fold(Cost::default(), |cost, (pool, amount)| cost.and(pool, *amount))
    }

    /// What it takes from one pool.
    pub fn price(self, pool: &str) -> i32 {
        self.row().cost.iter().find(|(name, _)| *name == pool).map_or(0, |(_, amount)| *amount)
    }

    /// Whether it is only ever the answer to a prompt.
    pub fn is_answer(self) -> bool {
        self.has(Trait::Reaction)
            || matches!(
                self,
                Self::ExtraDie | Self::LuckDie | Self::UseInspiration | Self::ResistInspiration
            )
    }

    /// Whether Prepare Action can hold it.
    pub fn can_be_prepared(self) -> bool {
        matches!(self.row().group, Group::Movement | Group::Attack | Group::Support)
            && !self.is_answer()
            && (!self.came_with_feats() || matches!(self, Self::Cast | Self::Channel))
    }

    /// Whether Exert Authority can name it.
    pub fn can_be_commanded(self) -> bool {
        self.price(AP) == 1
            && !self.is_answer()
            && !matches!(self, Self::PrepareAction | Self::ExertAuthority)
    }

    /// Whether a fight with no feats has no use for it.
    pub fn came_with_feats(self) -> bool {
        self.has(Trait::Learned) || matches!(self, Self::LetGo | Self::ClearDebris)
    }

    pub fn needs_adjacency(self) -> bool {
        matches!(self, Self::Grapple | Self::Shove)
    }

    pub fn info(self) -> ActionInfo {
        ActionInfo {
            kind: self.name(),
            name: match self {
                Self::SheatheUnsheathe => "Sheathe/Unsheathe".into(),
                Self::GreaterCoverUp => "Greater Cover-Up".into(),
                _ => self.name().title(),
            },
            cost: self.cost(),
            traits: self.row().traits.iter().map(|&own| <&str>::from(own).into()).collect(),
            summary: self.row().summary.into(),
            official: !matches!(self, Self::DivineAttack | Self::Release),
        }
    }
}
