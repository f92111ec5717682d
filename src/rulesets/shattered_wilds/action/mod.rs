//! The actions as they are submitted.

mod stated;

use serde::{Deserialize, Serialize};
pub use stated::{Form, Pick, Purse, Situation, Spell, Spend};
use utoipa::ToSchema;

use super::{
    catalog::Kind,
    fighter::PreparedTrigger,
    map::Hex,
    sheet::{ComponentKind, Mode, Stat},
};
use crate::{
    engine::primitives::{Id, Label, Name},
    rulesets::shattered_wilds::catalog::School,
};

/// Where a move is to go.
#[derive(Clone, Copy, Default)]
pub struct Way<'a> {
    pub to: Option<Hex>,
    pub path: Option<&'a [Hex]>,
}

/// What an attack is to be made with.
#[derive(Clone, Copy, Default)]
pub struct Wield<'a> {
    pub weapon: Option<&'a Name>,
    pub mode: Option<Mode>,
}

/// Declares the enum, in which each variant has `(required fields) {optional fields}`.
macro_rules! variants {
    ($($(#[$doc:meta])* $variant:ident
        ($($(#[$needed_doc:meta])* $needed:ident: $needed_type:ty,)*)
        {$($(#[$field_doc:meta])* $field:ident: $type:ty,)*}
    )*) => {
        /// An action of Shattered Wilds. The catalog gives each one's cost, traits and effect.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[schema(as = WildsAction)]
        #[expect(clippy::enum_variant_names, reason = "Prepare Action is the game's own name")]
        pub enum Action {$(
            $(#[$doc])*
            $variant {
                $($(#[$needed_doc])* $needed: $needed_type,)*
                $($(#[$field_doc])* #[serde(default, skip_serializing_if = "Option::is_none")] $field: Option<$type>,)*
            },
        )*}

        impl Action {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$variant { .. } => Kind::$variant),*
                }
            }

            /// An action of this kind with no optional field, aimed at `target` if it needs one.
            pub fn plain(kind: Kind, target: &Id) -> Self {
                match kind {
                    $(Kind::$variant => Self::$variant { $($needed: Placeholder::of(target),)* $($field: None,)* }),*
                }
            }
        }
    };
}

/// Adds the fields that all moves share, and those that all weapon attacks share.
macro_rules! actions {
    (
        moves {$($(#[$move_doc:meta])* $move:ident ($($move_needs:tt)*) {$($move_fields:tt)*})*}
        attacks {$($(#[$attack_doc:meta])* $attack:ident ($($attack_needs:tt)*) {$($attack_fields:tt)*})*}
        others {$($others:tt)*}
    ) => {
        variants! {
            $($(#[$move_doc])* $move ($($move_needs)*) {
                /// Where to end up, by the cheapest path and, among those, the one that provokes least.
                to: Hex,
                /// Each hex to enter, in order.
                #[schema(max_items = 250)]
                path: Vec<Hex>,
                situation: Situation,
                $($move_fields)*
            })*
            $($(#[$attack_doc])* $attack ($($attack_needs)*) {
                /// An item in hand, or `unarmed`. The default is the best that can make the attack;
                /// nothing is thrown by default at a target within reach.
                weapon: Name,
                mode: Mode,
                spend: Spend,
                situation: Situation,
                $($attack_fields)*
            })*
            $($others)*
        }

        impl Action {
            /// A move's `to`, `path` and `situation`.
            pub fn move_fields(&mut self) -> Option<(&mut Option<Hex>, &mut Option<Vec<Hex>>, &mut Option<Situation>)> {
                match self {
                    $(Self::$move { to, path, situation, .. })|* => Some((to, path, situation)),
                    _ => None,
                }
            }

            pub fn way(&self) -> Way<'_> {
                match self {
                    $(Self::$move { to, path, .. })|* | Self::Charge { to, path, .. } => Way { to: *to, path: path.as_deref() },
                    _ => Way::default(),
                }
            }

            pub fn wield(&self) -> Wield<'_> {
                match self {
                    $(Self::$attack { weapon, mode, .. })|* => Wield { weapon: weapon.as_ref(), mode: *mode },
                    _ => Wield::default(),
                }
            }

            pub fn spend(&self) -> Option<Spend> {
                match self {
                    $(Self::$attack { spend, .. })|* | Self::Climb { spend, .. } | Self::Sneak { spend, .. }
                    | Self::PassThrough { spend, .. } | Self::DragGrappler { spend, .. } | Self::Demoralize { spend, .. }
                    | Self::Escape { spend, .. } | Self::Hide { spend, .. } | Self::Inspire { spend, .. }
                    | Self::Taunt { spend, .. } | Self::SpellAttack { spend, .. } | Self::DivineAttack { spend, .. }
                    | Self::Cast { spend, .. } | Self::Channel { spend, .. } | Self::BlindSense { spend, .. }
                    | Self::WriteHistory { spend, .. } => *spend,
                    _ => None,
                }
            }

            pub fn situation(&self) -> Option<&Situation> {
                match self {
                    $(Self::$move { situation, .. })|* | $(Self::$attack { situation, .. })|* | Self::Aim { situation, .. }
                    | Self::PassThrough { situation, .. } | Self::SteelConviction { situation, .. }
                    | Self::Hide { situation, .. } | Self::Inspire { situation, .. } | Self::WriteHistory { situation, .. }
                    | Self::PrepareAction { situation, .. } | Self::SpellAttack { situation, .. } | Self::Cast { situation, .. }
                    | Self::Channel { situation, .. }
                    | Self::DivineAttack { situation, .. } => situation.as_ref(),
                    _ => None,
                }
            }
        }
    };
}

actions! {
    moves {
        /// Walks. It costs nothing if banked movement covers it.
        Stride () {}
        /// Steps 1 hex without provoking.
        SideStep () {}
        /// Runs, at the risk of 1 VP.
        Run () {
            /// False pays the VP without rolling.
            roll: bool,
        }
        /// Climbs 1 hex.
        Climb () {
            /// For the GM: the DC of its Lift check.
            #[schema(minimum = 0, maximum = 1000)]
            dc: u16,
            spend: Spend,
        }
        /// Swims.
        Swim () {
            /// For the GM: the DC of its Stamina check.
            #[schema(minimum = 0, maximum = 1000)]
            dc: u16,
        }
        /// Moves without giving up concealment.
        Sneak () { spend: Spend, }
        /// Moves while grappled, and pulls the grappler along.
        DragGrappler () { spend: Spend, }
    }
    attacks {
        /// Rushes in a straight line, and attacks.
        Charge (target: Id,) {
            /// A melee attack. The default is `strike`.
            attack: Kind,
            /// Where the rush ends. The default is the first hex from which the attack reaches.
            to: Hex,
            /// Each hex to enter, in order.
            #[schema(max_items = 250)]
            path: Vec<Hex>,
            /// As for `disarm`.
            item: Name,
            /// As for `shove`.
            prone: bool,
        }
        /// Attacks for damage.
        Strike (target: Id,) {}
        /// Strikes with concentration.
        FocusedStrike (target: Id,) {}
        /// Attacks to leave the target Off-Guard.
        Stun (target: Id,) {}
        /// Attacks to leave the target Distracted.
        Feint (target: Id,) {}
        /// Attacks to leave the target Prone.
        Trip (target: Id,) {}
        /// Takes hold of the target.
        Grapple (target: Id,) {}
        /// Pushes the target back.
        Shove (target: Id,) {
            /// False leaves the target standing even after a shift.
            prone: bool,
        }
        /// Knocks something from the target's hand.
        Disarm (target: Id,) {
            /// The default is the target's weapon.
            item: Name,
        }
        /// Attacks an enemy who concentrates nearby or moves away.
        OpportunityAttack () {
            /// The default is whoever provoked it.
            target: Id,
            /// A melee attack. The default is `strike`.
            attack: Kind,
            /// As for `disarm`.
            item: Name,
            /// As for `shove`.
            prone: bool,
        }
    }
    others {
        /// Slips past an adjacent enemy.
        PassThrough (target: Id,) {
            /// A free hex next to the enemy. The default is the one straight behind it.
            to: Hex,
            spend: Spend,
            situation: Situation,
        }
        /// Attacks with words.
        Demoralize (target: Id,) { spend: Spend, }
        /// Lines up a ranged attack.
        Aim (target: Id,) { situation: Situation, }
        /// Defends at no cost. `inspiration` spends the bonus from Inspire, as for every defense.
        BasicDefense () { inspiration: bool, }
        /// Defends by getting out of the way.
        Dodge () { inspiration: bool, }
        /// Defends with a shield.
        ShieldBlock () { inspiration: bool, }
        /// Defends by ducking behind cover.
        TakeCover () { inspiration: bool, }
        /// Defends the mind or the soul by force of will.
        SteelConviction () { inspiration: bool, situation: Situation, }
        /// Recovers from being Off-Guard.
        CatchBreath () {}
        /// Recovers from being Distracted.
        Focus () {}
        /// Recovers from being Distraught.
        Calm () {
            /// With Sacred Calm, an ally beside the actor.
            target: Id,
        }
        /// Stands up.
        GetUp () {}
        /// Breaks a hold. `target` is the grappler; the default is the first.
        Escape () { target: Id, spend: Spend, }
        /// Slips out of the enemies' sight.
        Hide () { spend: Spend, situation: Situation, }
        /// Gives others a bonus to one attack or defense.
        Inspire (target: Id,) {
            /// Further targets.
            #[schema(max_items = 200)]
            others: Vec<Id>,
            spend: Spend,
            situation: Situation,
        }
        /// Loads a weapon. The default is the first empty one in hand.
        Reload () { weapon: Name, }
        /// Changes what is in hand.
        SheatheUnsheathe () {
            /// The carried items to have in hand afterwards. The default is those in hand.
            #[schema(max_items = 10)]
            hold: Vec<Name>,
            /// Items on the ground to take in hand as well.
            #[schema(max_items = 2)]
            pick_up: Vec<Name>,
        }
        /// Helps an ally's melee attack from the far side.
        Flank () {}
        /// Draws a melee attack away from its target. `target` is the attacker, which is the default.
        Taunt () { target: Id, spend: Spend, }
        /// Lessens a blow.
        ShrugOff () {}
        /// Adds the Extra Die. The default `attribute` is the best one allowed.
        ExtraDie () { attribute: Stat, }
        /// Adds the Luck Die.
        LuckDie () { pay: Purse, }
        /// Resists again, with Karma.
        KarmicResistance () { pay: Purse, }
        /// Tries to rise from being Incapacitated.
        HeroicRelentlessness () {}
        /// Proposes a lucky turn to the story.
        WriteHistory (#[schema(max_length = 2000)] fact: Label,) {
            /// The Heroism to offer. The default is 1.
            #[schema(minimum = 1, maximum = 100)]
            heroism: u8,
            pay: Purse,
            /// Nothing can be spent on this check.
            spend: Spend,
            situation: Situation,
        }
        /// Moves down the order of turns, to the initiative `value`.
        DecreaseInitiative (value: i32,) {}
        /// Holds an action until its trigger. Its target and path are chosen then.
        PrepareAction (action: Kind, trigger: PreparedTrigger,) { situation: Situation, }
        /// Casts a harmful spell.
        SpellAttack (target: Id,) {
            spell: Spell,
            /// The default is all that cost nothing or, failing those, the focus in hand.
            #[schema(min_items = 1, max_items = 3)]
            components: Vec<ComponentKind>,
            spend: Spend,
            situation: Situation,
        }
        /// Calls a higher power down on the target's soul.
        DivineAttack (target: Id,) { spend: Spend, situation: Situation, }
        /// Tries to stop being Frightened.
        ShakeOffFear () {}
        /// Spends the bonus from Inspire on the attack about to be rolled.
        UseInspiration () {}
        /// Resists being inspired.
        ResistInspiration () {}
        /// Lets go of `target`. The default is the first creature held.
        Release () { target: Id, }
        /// Gives up a prepared action.
        AbandonPreparation () {}
        /// Ends the turn.
        EndTurn () {}
        /// Casts a spell: one from the catalog, a house rule's action that has a school, or `free_form`.
        Cast (spell: Name,) {
            target: Id,
            /// Several targets, at -12 for each after the first. With no map, those whom an area catches.
            #[schema(max_items = 200)]
            targets: Vec<Id>,
            /// Where to aim a spell that has an area.
            at: Hex,
            /// The connected hexes that a spell fills.
            #[schema(max_items = 50)]
            hexes: Vec<Hex>,
            /// The casting time. The default is 2.
            #[schema(minimum = 1, maximum = 4)]
            ap: u8,
            /// The focus, which is no more than `ap`. The default is 1.
            #[schema(minimum = 1, maximum = 4)]
            fp: u8,
            /// The default is all that cost nothing or, failing those, the focus in hand.
            #[schema(min_items = 1, max_items = 3)]
            components: Vec<ComponentKind>,
            /// For Magic Shove: what its shifts buy, in order.
            #[schema(max_items = 10)]
            picks: Vec<Pick>,
            /// Those whom an area spares, beside the caster. The default is the caster's side.
            #[schema(max_items = 200)]
            warned: Vec<Id>,
            /// What a free-form spell is to do.
            #[schema(max_length = 2000)]
            description: Label,
            school: School,
            /// Whether a free-form spell is held.
            held: bool,
            /// For the GM: a further modifier, such as a scroll's.
            #[schema(minimum = -100, maximum = 100)]
            modifier: i8,
            spend: Spend,
            situation: Situation,
        }
        /// Ends a held spell.
        LetGo () {}
        /// Works on conjured debris. The default `at` is the nearest.
        ClearDebris () { at: Hex, }
        /// Calls on a higher power, with a `plea` or a `form`.
        Channel () {
            /// What is asked for. The GM says what happens.
            #[schema(max_length = 2000)]
            plea: Label,
            form: Form,
            /// The default for a form is the actor.
            target: Id,
            /// For `heal`: `vp`, which is the default, or `fp`.
            pool: Name,
            /// For `cleanse`. The default is the first that the target has.
            condition: Name,
            /// For `bless`, with Personalized Blessing.
            skill: Stat,
            spend: Spend,
            situation: Situation,
        }
        /// Has `target` take an action of 1 AP at once.
        ExertAuthority (target: Id, action: Kind,) {}
        /// Draws a Light Melee weapon. The default is the first that is carried.
        QuickDraw () { item: Name, }
        /// Senses those who are near, without sight.
        BlindSense () { spend: Spend, }
        /// Shakes off Exhaustion for the tribe's sake.
        TribalEndurance () {}
        /// Steps into the way of a shot. The default `to` is the nearest hex on its way.
        GreaterCoverUp () { to: Hex, }
        /// Adds 1 to an ally's check.
        InspiringPerformance () {}
        /// Adds to the damage of a Strike.
        Leverage () {
            /// The SP to pay. The default is 1.
            #[schema(minimum = 1, maximum = 100)]
            amount: u8,
        }
        /// Moves damage to other enemies. `targets` names each once for every point that it is to take.
        DistributedShifts (#[schema(min_items = 1, max_items = 20)] targets: Vec<Id>,) {}
        /// Keeps concentrating.
        CognitiveResilience () {}
    }
}

/// A working value for a required field.
trait Placeholder {
    fn of(target: &Id) -> Self;
}

macro_rules! placeholders {
    ($($type:ty = |$target:pat_param| $value:expr;)*) => {$(
        impl Placeholder for $type {
            fn of($target: &Id) -> Self {
                $value
            }
        }
    )*};
}

placeholders! {
    Id = |target| target.clone();
    Label = |_| "Something lucky happened earlier".into();
    i32 = |_| 0;
    Name = |_| "evoke_light".into();
    Vec<Id> = |target| vec![target.clone()];
    Kind = |_| Kind::Strike;
    PreparedTrigger = |_| PreparedTrigger::Approach { who: None, within: 1 };
}
