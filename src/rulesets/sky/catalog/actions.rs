//! The table of actions. The spec, the catalog and the menu are all read from it.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{MELEE, RANGED};
use crate::{
    engine::primitives::Name,
    rulesets::sky::{dice::ActionDie, edition::Edition},
};

/// What an action does, whatever it is called and however it is come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basic {
    Melee,
    Ranged,
    Seize,
    Pin,
    Shove,
    Outflank,
    Run,
    Move,
    Climb,
    StandFast,
    Evade,
    Hide,
    Sway,
    Bolster,
    Survive,
    Return,
    /// Becomes the target of the trigger.
    Intercept,
    /// Evades the trigger alone.
    Dodge,
    /// Something with no roll, that nothing can interrupt.
    Chore,
    /// The answer to a prompt of its own.
    Answer,
    /// A house rule that is no attack.
    Custom,
}

/// When an action can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    /// As a turn's action, or when something offers it.
    Turn,
    /// The same, but only with an ability that grants it.
    Learned,
    /// When something offers it, or as a turn's action within a hold.
    InHold,
    Triggered,
    BeforeActing,
    AnyTime,
}

macro_rules! verbs {
    ($($verb:ident $basic:ident $access:ident $fields:literal $summary:literal;)*) => {
        /// An action's `type`, in the order that options are listed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[derive(EnumString, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum Verb { $($verb),* }

        impl Verb {
            fn row(self) -> (Basic, Access, &'static str, &'static str) {
                match self { $(Self::$verb => (Basic::$basic, Access::$access, $fields, $summary)),* }
            }
        }
    };
}

// A field with `?` is optional. In a summary, the words in braces are the edition's.
verbs! {
    MeleeAttack Melee Turn "target weapon? ideal?"
        "Attack against Agility and {guard}, at arm's length. A hit takes life and {guard}; a block only {guard}.";
    RangedAttack Ranged Turn "target weapon? ideal?"
        "Attack at -2, or at -1 a span from 3 spans on. Only a shield can block it.";
    TakeHold Seize Turn "target ideal?"
        "Attack with a free hand, for no damage. Grapple or Shove follows, at -2 after a struggle.";
    Grab Seize Turn "target ideal?"
        "Attack with a free hand, for no damage. Restrain or Shove follows, at -2 after a struggle.";
    Tackle Seize Learned "target ideal?"
        "Seize with both hands. Only {pin} follows, with the margin of a success added.";
    Grapple Pin InHold "target? ideal?"
        "Brace against Strength and stamina to hold someone no larger, who loses 1 {guard}.";
    Restrain Pin InHold "target? ideal?"
        "Brace against Strength and stamina to hold someone no larger, who loses 1 {guard} and cannot counter.";
    Shove Shove InHold "target? ideal?"
        "Brace against Strength and stamina. The target loses 1 {guard}, its hold and its feature.";
    Counterattack Melee Triggered "target? weapon? pay? ideal?"
        "A melee attack on whoever missed you, grabbed at you or failed to outflank you.";
    Riposte Melee Triggered "target? weapon? pay? ideal?"
        "A melee attack with a sword, on whoever you have just blocked or dodged.";
    Reach Melee Triggered "target? weapon? pay? ideal?"
        "A spear thrust at whoever is attacking you, for 1 {guard} or 1 awareness. It cannot be countered.";
    Protect Intercept Triggered "pay?"
        "For 1 awareness, become the target of an attack on an ally in your span.";
    LeafOnTheWind Dodge Triggered "pay?"
        "For 1 awareness, evade one attack. You cannot counter it.";
    Outflank Outflank Turn "target ideal?"
        "Maneuver against Intellect and awareness. Success gives you a melee attack with Agility added; failure gives the target one.";
    Run Run Turn "to die? thresholds? ideal?"
        "Move to the next span or into a feature. On a success another action, or a second move, follows.";
    MoveOn Move Triggered "to"
        "The second move after a Run, with no roll.";
    Climb Climb Turn "die? thresholds? ideal?"
        "With both hands free, gain 1 height.";
    StandFast StandFast Turn "ideal?"
        "Gain your Brace roll in {guard}, up to Strength above its maximum. Until your next turn, blocking a melee attack offers a Shove.";
    Evade Evade Turn ""
        "Until your next turn, take a Maneuver roll off each attack on you, and make no counters.";
    Hide Hide Turn "ideal?"
        "In cover, Maneuver against the most aware enemy to become hidden.";
    Persuade Sway Turn "target description? ideal?"
        "Compel against Will and spirit, to win over an ally or a receptive enemy in your span.";
    Deceive Sway Turn "target description? ideal?"
        "Compel against Will and spirit, to make someone in your span believe you.";
    Bolster Bolster Turn "target ideal?"
        "An ally in your span may use your Compel roll for Stand fast in this round, or to Survive.";
    Survive Survive Turn "thresholds? ideal?"
        "A dying hero's only action: Brace to become stable. A failure is death.";
    Return Return Turn "thresholds? ideal?"
        "A stable hero Compels to get up with 1 life.";
    Forego Chore Turn "regain?"
        "Take no action, and regain 1 {guard} or 1 awareness.";
    InvokeIdeal Answer Triggered "ideal?"
        "After a hero's roll, pay 1 spirit for an advantage die that the GM awards.";
    Pay Answer Triggered ""
        "Pay 1 point of a defense so that a struggle goes your way.";
    Maintain Chore BeforeActing "effect"
        "Pay to keep up an effect for this turn. Unpaid, it ends when you act.";
    Wield Chore BeforeActing "item cost?"
        "Take a stowed armament in hand.";
    Stow Chore BeforeActing "item cost?"
        "Put a wielded armament away.";
    PickUp Chore BeforeActing "item pay? cost?"
        "Pick up a dropped armament and wield it, for 1 {price}.";
    Interact Chore BeforeActing "description? cost?"
        "Something simple, such as a few steps or opening a door.";
    InvolvedTask Chore BeforeActing "description? pay? cost?"
        "Something involved, such as barring a door or digging in a pack, for 1 {price}.";
    AskQuestion Chore BeforeActing "description?"
        "A question in the heat of battle, for which the Guide charges 1 awareness.";
    Release Chore AnyTime "target"
        "Let go of someone whom you hold. It needs no turn.";
}

impl Verb {
    /// The actions that only some editions have.
    const UNSHARED: [Self; 7] = [
        Self::TakeHold,
        Self::Grab,
        Self::Grapple,
        Self::Restrain,
        Self::Counterattack,
        Self::Riposte,
        Self::AskQuestion,
    ];

    pub fn all<E: Edition>() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied().filter(|verb| verb.is_in::<E>())
    }

    pub fn is_in<E: Edition>(self) -> bool {
        !Self::UNSHARED.contains(&self) || E::OWN_ACTIONS.contains(&self)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn basic(self) -> Basic {
        self.row().0
    }

    pub fn access(self) -> Access {
        self.row().1
    }

    /// Its fields, and whether each is required.
    pub fn fields(self) -> impl Iterator<Item = (&'static str, bool)> {
        let fields = self.row().2.split_ascii_whitespace();
        fields.map(|field| (field.trim_end_matches('?'), !field.ends_with('?')))
    }

    pub fn takes(self, field: &str) -> bool {
        self.fields().any(|(own, _)| own == field)
    }

    pub fn summary<E: Edition>(self) -> String {
        (self.row().3)
            .replace("{guard}", E::GUARD)
            .replace("{pin}", &Name::from(E::PIN).title())
            .replace("{price}", &E::INVOLVED_PRICE.join(" or 1 "))
    }
}

impl From<Verb> for Name {
    fn from(verb: Verb) -> Self {
        verb.name().into()
    }
}

impl Basic {
    /// The die that it rolls, unless the actor chooses one or there is no roll.
    pub fn die(self) -> Option<ActionDie> {
        match self {
            Self::Melee | Self::Ranged | Self::Seize => Some(ActionDie::Attack),
            Self::Pin | Self::Shove | Self::StandFast | Self::Survive => Some(ActionDie::Brace),
            Self::Sway | Self::Bolster | Self::Return => Some(ActionDie::Compel),
            Self::Outflank | Self::Hide => Some(ActionDie::Maneuver),
            _ => None,
        }
    }

    pub fn is_attack(self) -> bool {
        matches!(self, Self::Melee | Self::Ranged | Self::Seize)
    }

    /// Whether its target must be within arm's length.
    pub fn is_close(self) -> bool {
        matches!(self, Self::Melee | Self::Seize | Self::Pin | Self::Shove | Self::Outflank)
    }

    /// Whether it is done to an enemy.
    pub fn is_hostile(self) -> bool {
        self.is_close() || self == Self::Ranged
    }

    pub fn is_aimed(self) -> bool {
        self.is_hostile() || matches!(self, Self::Sway | Self::Bolster)
    }

    /// Whether being locked in a hold rules it out.
    pub fn needs_freedom(self) -> bool {
        let moves = matches!(self, Self::Run | Self::Move | Self::Climb);
        let maneuvers = matches!(self, Self::Outflank | Self::Evade | Self::Hide | Self::Dodge);
        moves || maneuvers || matches!(self, Self::Ranged | Self::Seize)
    }

    /// The mark of every action of this sort, and the action that an ability names to mean them all: a Riposte is
    /// a melee attack too.
    pub fn family(self) -> Option<(&'static str, Verb)> {
        match self {
            Self::Melee => Some((MELEE, Verb::MeleeAttack)),
            Self::Ranged => Some((RANGED, Verb::RangedAttack)),
            _ => None,
        }
    }
}
