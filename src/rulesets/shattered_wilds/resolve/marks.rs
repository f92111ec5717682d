//! An action, as passives and triggers see it.

use super::{
    act::{Act, Detail, What},
    stages::Stage,
};
use crate::{
    engine::model::{Deed, Engaged},
    rulesets::shattered_wilds::{
        catalog::{Kind, Trait},
        sheet::Mode,
    },
};

impl Deed for Act {
    fn is(&self, name: &str) -> bool {
        match name {
            "attack" => self.is_attack(),
            "on_turn" => self.on_turn && self.costs_ap,
            "concentrate" if self.is_relaxed => false,
            _ if self.has_mark(name) => true,
            "weapon_attack" => self.arms.is_some(),
            "melee" => self.is_melee_attack() || self.what.has(Trait::Melee) && self.arms.is_none(),
            "ranged" => self.is_ranged(),
            "movement" => self.what.is_move() || self.via == Some(Kind::Charge),
            _ if self.via.is_some_and(|via| via.id() == name) => true,
            // While a Charge is on its way, its attack has yet to be made.
            _ if self.is_charging() && self.stage > Stage::Begin => false,
            _ => match &self.what {
                What::Rule(kind) => {
                    kind.id() == name
                        || kind.row().traits.iter().any(|own| <&str>::from(own) == name)
                }
                What::House(deed) => deed.name == name || deed.has_trait(name),
            },
        }
    }

    fn is_marked(&self, mark: &str) -> bool {
        match (mark, &self.arms, &self.detail) {
            ("checked", ..) => self.contest.is_some(),
            ("obscured", ..) => self.situation.obscured,
            (_, _, Detail::Components(kinds)) => {
                kinds.iter().any(|kind| <&str>::from(kind) == mark)
            }
            (_, None, _) => false,
            ("aimed", ..) => self.aimed,
            ("shield", Some(arms), _) => arms.is_bash,
            ("unarmed", Some(arms), _) => arms.mode == Mode::Unarmed && !arms.is_bash,
            (_, Some(arms), _) => arms.weapon == mark || <&str>::from(arms.mode) == mark,
        }
    }

    fn engaged(&self) -> &[Engaged] {
        &self.engaged
    }

    fn degree(&self) -> i32 {
        self.shifts().unwrap_or(0)
    }
}

/// An attack, which also bears the mark of the defense that meets it.
pub struct Defended<'a>(pub &'a Act, pub Kind);

impl Deed for Defended<'_> {
    fn is(&self, name: &str) -> bool {
        Deed::is(self.0, name)
    }

    fn is_marked(&self, mark: &str) -> bool {
        self.1.id() == mark || self.0.bears(mark)
    }
}
