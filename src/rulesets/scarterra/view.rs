//! What viewers are shown of a character, and what the buttons say.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Combatant, Sight,
    action::{Action, Angle, Defense, Guard, Part, Range},
    combatant::{Wounds, wound_penalty},
    gear::{Damage, weapons},
    judge::attack_test,
    settings::Settings,
    sheet::Sheet,
};
use crate::engine::primitives::{Name, Term};

/// What follows from a sheet under the default settings, before wounds and modifiers.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraDerived)]
pub struct Derived {
    /// Added to the initiative die.
    pub initiative: i32,
    /// Dice for an attack with the weapon in hand.
    pub attack: i32,
    /// Dice for a dodge.
    pub dodge: i32,
    /// Dice for a parry.
    pub parry: i32,
    /// Dice for a block.
    pub block: i32,
    /// Soak dice against bashing damage.
    pub bashing_soak: i32,
    /// Soak dice against lethal damage.
    pub lethal_soak: i32,
    /// Soak dice against aggravated damage.
    pub aggravated_soak: i32,
    /// The wound penalty of each box of the health track.
    pub boxes: Vec<i32>,
}

pub fn derive(sheet: &Sheet, settings: &Settings) -> Derived {
    let defense = |defense: Defense| defense.test(sheet, None, None).dice();
    let soak = |damage| Term::sum(&sheet.soak_dice(damage, settings.lethal_soak));
    Derived {
        initiative: sheet.reflexes(),
        attack: attack_test(sheet, &sheet.arms(sheet.wielded(), settings), false).dice(),
        dodge: defense(Defense::Dodge),
        parry: defense(Defense::Parry),
        block: defense(Defense::Block),
        bashing_soak: soak(Damage::Bashing),
        lethal_soak: soak(Damage::Lethal),
        aggravated_soak: soak(Damage::Aggravated),
        boxes: sheet.penalties().to_vec(),
    }
}

/// A combatant's Scarterra state. Numbers that the viewer may not know are left out.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraFighter)]
pub struct FighterView {
    /// The id of the weapon in hand, if there is one.
    pub holding: Vec<Name>,
    /// Whether an arrow is on the string.
    pub loaded: bool,
    /// The defense that it is locked into for this round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defense: Option<Defense>,
    /// The successes that are left of that defense.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wounds: Option<Wounds>,
    /// The dice that its wounds take from its rolls: 0 or less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wound_penalty: Option<i32>,
    /// Its initiative total.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initiative: Option<i32>,
}

pub fn fighter(combatant: &Combatant, sight: &Sight) -> FighterView {
    let (exact, held) = (sight.knows_numbers(&combatant.id), Defense::held_by(combatant));
    FighterView {
        holding: weapons::in_hand(combatant.sheet.wielded()),
        loaded: combatant.sheet.loaded,
        defense: held.map(|(defense, _)| defense),
        bank: exact.then(|| held.map_or(0, |(_, bank)| bank)),
        wounds: exact.then(|| Wounds::of(combatant)),
        wound_penalty: exact.then(|| wound_penalty(combatant)),
        initiative: combatant.game.initiative.filter(|_| exact),
    }
}

/// Scarterra tracks nothing for the fight as a whole.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraScene)]
pub struct SceneView {}

pub fn label(action: &Action) -> Option<String> {
    let joined = |parts: &[Part]| parts.iter().map(part_label).collect::<Vec<_>>().join(" + ");
    match action {
        Action::Split { parts, between, .. } if between.is_empty() => Some(joined(parts)),
        Action::Split { parts, between, .. } => {
            Some(format!("{}, with {} between", joined(parts), joined(between)))
        }
        Action::Forego { parts } if parts.is_empty() => Some("Forgo A for a second B".into()),
        Action::Forego { parts } => Some(format!("Forgo A to {}", joined(parts))),
        Action::FullDefense { defense, .. } => Some(format!("Full Defense ({})", defense.name())),
        _ => action.single().map(|(part, _)| part_label(&part)),
    }
}

/// The parts of a slot as a choice, each with its target.
pub fn parts_label(action: &Action, sight: &Sight) -> Option<String> {
    let (Action::Split { parts, .. } | Action::Forego { parts }) = action else { return None };
    let aimed = |part: &Part| match part {
        Part::Attack { target, .. } | Part::Shoot { target, .. } | Part::Throw { target, .. } => {
            format!("{} on {}", part_label(part), sight.name(target))
        }
        _ => part_label(part),
    };
    Some(parts.iter().map(aimed).collect::<Vec<_>>().join(" + "))
}

fn part_label(part: &Part) -> String {
    let mut notes = Vec::new();
    match part {
        Part::Attack { weapon, damage, .. } => {
            notes.extend(weapon.as_ref().map(Name::words));
            notes.extend(damage.map(|damage| <&str>::from(damage).to_owned()));
        }
        Part::Shoot { range: Some(Range::Short), .. } => notes.push("point blank".into()),
        Part::Shoot { range: Some(Range::Long), .. } => notes.push("long range".into()),
        Part::Parry { with: Some(Guard::Shield), .. } => notes.push("shield".into()),
        Part::Parry { with: Some(Guard::Weapon), .. } => notes.push("weapon".into()),
        Part::Ready { weapon: name } | Part::Attempt { attribute: name, .. } => {
            notes.push(name.words())
        }
        _ => {}
    }
    if let Part::Attack { angle, .. } | Part::Shoot { angle, .. } | Part::Throw { angle, .. } = part
    {
        notes.extend(angle.map(|angle| if angle == Angle::Rear { "rear" } else { "flank" }.into()));
    }
    notes.extend(part.spends_willpower().then(|| "spending Willpower".into()));
    let name = Name::from(<&str>::from(part)).title();
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}
