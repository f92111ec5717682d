//! An action, as passives and triggers see it.

use super::{
    act::{Act, What},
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
        self.arms.as_ref().is_some_and(|arms| match mark {
            "aimed" => self.aimed,
            "shield" => arms.is_bash,
            "unarmed" => arms.mode == Mode::Unarmed && !arms.is_bash,
            _ => arms.weapon == mark || <&str>::from(arms.mode) == mark,
        })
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
