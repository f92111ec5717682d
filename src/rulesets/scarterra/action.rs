//! What a combatant can submit.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{gear::Damage, names};
use crate::engine::primitives::{Id, Label, Name};

/// Whatever fills half a slot can also fill a whole one, so each is written once, as
/// `Name(required fields) { optional fields }`, and is a variant of both `Part` and `Action`.
macro_rules! actions {
    (
        parts {$(
            $(#[$doc:meta])*
            $part:ident($($needed:ident: $needed_type:ident),*) { $($(#[$attribute:meta])* $field:ident: $type:ident,)* }
        )*}
        others { $($others:tt)* }
    ) => {
        /// One of the actions in a split slot.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[schema(as = ScarterraPart)]
        pub enum Part {$(
            $(#[$doc])*
            $part {
                $($needed: $needed_type,)*
                $(
                    $(#[$attribute])*
                    #[serde(default, skip_serializing_if = "Option::is_none")]
                    $field: Option<$type>,
                )*
            },
        )*}

        /// A Scarterra action.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[schema(as = ScarterraAction)]
        pub enum Action {
            $(
                $(#[$doc])*
                $part {
                    $($needed: $needed_type,)*
                    $(
                        $(#[$attribute])*
                        #[serde(default, skip_serializing_if = "Option::is_none")]
                        $field: Option<$type>,
                    )*
                    #[serde(default, skip_serializing_if = "Option::is_none")]
                    slot: Option<ActionSlot>,
                },
            )*
            $($others)*
        }

        impl Part {
            /// This as the only action in its slot.
            pub fn alone(self, slot: Option<ActionSlot>) -> Action {
                match self {
                    $(Self::$part { $($needed,)* $($field,)* } => Action::$part { $($needed,)* $($field,)* slot },)*
                }
            }
        }

        impl Action {
            /// The one part that this is, and the slot that it names.
            pub fn single(&self) -> Option<(Part, Option<ActionSlot>)> {
                match self {
                    $(Self::$part { $($needed,)* $($field,)* slot } => {
                        Some((Part::$part { $($needed: $needed.clone(),)* $($field: Clone::clone($field),)* }, *slot))
                    })*
                    _ => None,
                }
            }
        }
    };
}

actions! {
    parts {
        /// Attacks in close combat: Dexterity + Melee, or + Brawl with an `unarmed` weapon.
        Attack(target: Id) {
            /// The one in hand (the default), or any `unarmed` one.
            weapon: Name,
            damage: Damage,
            angle: Angle,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Shoots the loaded bow in hand: Dexterity + Archery.
        Shoot(target: Id) {
            range: Range,
            angle: Angle,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Throws the weapon in hand: Dexterity + Athletics.
        Throw(target: Id) {
            range: Range,
            damage: Damage,
            angle: Angle,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Casts a spell. If it succeeds on a target, the GM is asked what it does.
        Cast() {
            target: Id,
            /// The default is `stamina`.
            attribute: Name,
            /// The default is `invocation`.
            ability: Name,
            /// The default is 6.
            #[schema(minimum = 2, maximum = 10)]
            difficulty: i32,
            #[schema(max_length = 2000)]
            description: Label,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Banks Dexterity + Dodge successes against any attack this round.
        Dodge() {
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Banks Dexterity + Melee successes against close attacks this round.
        Parry() {
            with: Guard,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Banks Dexterity + Brawl successes against unarmed attacks this round, and in heavy
        /// armor against any close attack.
        Block() {
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Puts an arrow to the bow in hand. No roll.
        Load() {}
        /// Takes another carried weapon in hand, or `unarmed` for none. No roll.
        Ready(weapon: Name) {}
        /// Makes a short, deliberate move. No roll.
        Move() {
            #[schema(max_length = 2000)]
            description: Label,
        }
        /// Runs 20 yards for each success on Dexterity + Athletics.
        Run() {
            /// 5 with next to no load, 6 (the default) with arms and a pack, 8 with a heavy load.
            #[schema(minimum = 2, maximum = 10)]
            difficulty: i32,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Drinks a potion or handles some other item. No roll; the GM applies any effect.
        UseItem() {
            #[schema(max_length = 2000)]
            description: Label,
        }
        /// Frightens, fools or bribes someone. The GM reads the successes.
        Influence(target: Id) {
            /// The default is `charisma`.
            attribute: Name,
            /// The default is `intimidation`.
            ability: Name,
            /// The default is 6.
            #[schema(minimum = 2, maximum = 10)]
            difficulty: i32,
            #[schema(max_length = 2000)]
            description: Label,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
        /// Makes any other roll. The GM reads the successes.
        Attempt(attribute: Name) {
            /// Leave it out to roll the attribute, or `willpower`, alone.
            ability: Name,
            /// The default is 6.
            #[schema(minimum = 2, maximum = 10)]
            difficulty: i32,
            #[schema(max_length = 2000)]
            description: Label,
            /// Spends a Willpower point for one more success.
            willpower: bool,
        }
    }
    others {
        /// Takes two actions in one slot, at -2 and -3 dice; if only one of them rolls, at -2.
        Split {
            /// The two actions, in order.
            #[schema(min_items = 2, max_items = 10)]
            parts: Vec<Part>,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            slot: Option<ActionSlot>,
            /// A B action to take between the halves of a split A, such as the `load` between two shots.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            #[schema(max_items = 10)]
            between: Vec<Part>,
        },
        /// Trades the A action for a second B action.
        Forego {
            /// One or two actions to take with it at once. With none, it is kept for later in the round.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            #[schema(max_items = 10)]
            parts: Vec<Part>,
        },
        /// Forgoes the A action to roll one defense twice and add the successes. After one roll
        /// this round, it makes the second.
        FullDefense {
            defense: Defense,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            with: Option<Guard>,
            /// Spends a Willpower point on the first of its rolls.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            willpower: Option<bool>,
        },
        /// Spends the A action for one more die, up to Perception, on the next shot or throw at `target`.
        Aim { target: Id },
        /// Gives up the second attack of a split, in answer to a `waiver` prompt.
        Waive {},
        /// Lets someone who is incapacitated say a few words, for a Willpower point.
        Speak {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[schema(max_length = 2000)]
            words: Option<Label>,
        },
        /// Deals the actor damage from a fall, a trap or the like. Only the GM submits it, with `force`.
        Suffer {
            damage: Damage,
            /// Damage dice, which are rolled and soaked as usual.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[schema(minimum = 0, maximum = 100)]
            dice: Option<i32>,
            /// Health levels that are lost outright.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[schema(minimum = 0, maximum = 1000)]
            levels: Option<i32>,
        },
        /// Ends the turn. An unused A action becomes a second B action.
        EndTurn {},
    }
}

/// Which of the round's two actions pays. The default is `a` for an attack or spell, and otherwise
/// `b`, or `a` on one's own turn once B is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraSlot)]
pub enum ActionSlot {
    A,
    B,
}

/// What to parry with. The default is whichever is easier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraGuard)]
pub enum Guard {
    Weapon,
    Shield,
}

/// How far off the target is. `short` is -1 difficulty: point blank for a bow, under half its
/// reach for a throw. `long` is past a bow's effective range, at +1. The default is `normal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraRange)]
pub enum Range {
    Short,
    Normal,
    Long,
}

/// An attack from the `flank` has one more die, and from the `rear` two. Only the GM states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraAngle)]
pub enum Angle {
    Flank,
    Rear,
}

impl ActionSlot {
    pub fn pool(self) -> &'static str {
        match self {
            Self::A => names::A,
            Self::B => names::B,
        }
    }
}

impl Part {
    pub fn needs_a(&self) -> bool {
        matches!(
            self,
            Self::Attack { .. } | Self::Shoot { .. } | Self::Throw { .. } | Self::Cast { .. }
        )
    }

    pub fn rolls(&self) -> bool {
        !matches!(
            self,
            Self::Load {} | Self::Ready { .. } | Self::Move { .. } | Self::UseItem { .. }
        )
    }

    pub fn defends(&self) -> bool {
        matches!(self, Self::Dodge { .. } | Self::Parry { .. } | Self::Block { .. })
    }

    pub fn spends_willpower(&self) -> bool {
        match self {
            Self::Attack { willpower, .. }
            | Self::Shoot { willpower, .. }
            | Self::Throw { willpower, .. }
            | Self::Cast { willpower, .. }
            | Self::Dodge { willpower }
            | Self::Parry { willpower, .. }
            | Self::Block { willpower }
            | Self::Run { willpower, .. }
            | Self::Influence { willpower, .. }
            | Self::Attempt { willpower, .. } => *willpower == Some(true),
            Self::Load {} | Self::Ready { .. } | Self::Move { .. } | Self::UseItem { .. } => false,
        }
    }

    pub fn description(&self) -> Option<&Label> {
        match self {
            Self::Cast { description, .. }
            | Self::Move { description }
            | Self::UseItem { description }
            | Self::Influence { description, .. }
            | Self::Attempt { description, .. } => description.as_ref(),
            _ => None,
        }
    }

    pub fn attack(target: &Id, weapon: &str, willpower: Option<bool>) -> Self {
        Self::Attack {
            target: target.clone(),
            weapon: Some(weapon.into()),
            damage: None,
            angle: None,
            willpower,
        }
    }

    pub fn shoot(target: &Id, willpower: Option<bool>) -> Self {
        Self::Shoot { target: target.clone(), range: None, angle: None, willpower }
    }
}

impl Action {
    pub fn split(first: Part, second: Part) -> Self {
        Self::Split { parts: vec![first, second], slot: None, between: Vec::new() }
    }

    /// Whether it holds a defense, and so can answer an attack.
    pub fn defends(&self) -> bool {
        match self {
            Self::Split { parts, .. } | Self::Forego { parts } => parts.iter().any(Part::defends),
            Self::Dodge { .. }
            | Self::Parry { .. }
            | Self::Block { .. }
            | Self::FullDefense { .. } => true,
            _ => false,
        }
    }
}

/// A kind of defense.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ScarterraDefense)]
pub enum Defense {
    Dodge,
    Parry,
    Block,
}

impl Defense {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn part(self, with: Option<Guard>, willpower: Option<bool>) -> Part {
        match self {
            Self::Dodge => Part::Dodge { willpower },
            Self::Parry => Part::Parry { with, willpower },
            Self::Block => Part::Block { willpower },
        }
    }
}
