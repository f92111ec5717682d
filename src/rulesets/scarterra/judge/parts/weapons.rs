//! The parts that use what is in hand: attacks, loading and changing weapons.

use super::{Judge, living_target};
use crate::{
    engine::primitives::{Code, Name, Refusal, Term, refusal},
    rulesets::scarterra::{
        action::{Angle, Range},
        dice::{Test, add},
        gear::{Arms, Damage, Trait, UNARMED},
        names::TOO_WEAK,
        resolve::{Act, Blow, Effect},
        sheet::Sheet,
    },
};

/// The roll of an attack with `arms`, before anything that the moment adds.
pub fn attack_test(sheet: &Sheet, arms: &Arms, thrown: bool) -> Test {
    let ability = match (thrown, arms.is(Trait::Bow), arms.is(Trait::Unarmed)) {
        (true, ..) => "athletics",
        (_, true, _) => "archery",
        (.., true) => "brawl",
        _ => "melee",
    };
    Test::new(
        "attack",
        vec![sheet.term("dexterity"), sheet.term(ability)],
        Term::new(arms.id, arms.difficulty.into()),
    )
}

impl<'a> Judge<'a> {
    fn carried(&self, id: &Name) -> Result<Arms<'a>, Refusal> {
        let found = self.sheet.carried().find(|carried| id == *carried);
        let found = found.ok_or_else(|| {
            let carried = self.sheet.carried().collect::<Vec<_>>().join("`, `");
            refusal!(
                Code::INVALID,
                "{actor} has no `{given}`, only `{carried}`.",
                actor = self.actor(),
                given = &**id,
                carried = &*carried
            )
        })?;
        Ok(self.sheet.arms(found, self.check.state.settings()))
    }

    pub fn close_weapon(&self, named: Option<&Name>) -> Result<Arms<'a>, Refusal> {
        let arms = match named {
            Some(id) => self.carried(id)?,
            None if self.in_hand.is(Trait::Bow) => self.carried(&UNARMED.into())?,
            None => self.in_hand,
        };
        let weapon = &Name::from(arms.id);
        if arms.is(Trait::Bow) {
            return Err(refusal!(
                Code::REQUIREMENT_UNMET,
                "The {weapon} is for `shoot`, not `attack`.",
                weapon = weapon
            ));
        }
        self.check.require(arms.is(Trait::Unarmed) || arms.id == self.in_hand.id, || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} must ready the {weapon} first.",
                actor = self.actor(),
                weapon = weapon
            )
        })?;
        Ok(arms)
    }

    fn has_hands_for(&self, arms: &Arms) -> Result<(), Refusal> {
        self.check.require(!self.sheet.lacks_a_hand_for(arms), || {
            let weapon = &Name::from(arms.id);
            refusal!(
                Code::HANDS_FULL,
                "The {weapon} needs both hands, and {actor} holds a shield.",
                weapon = weapon,
                actor = self.actor()
            )
        })
    }

    pub fn can_use(&self, arms: &Arms) -> Result<(), Refusal> {
        let has = self.sheet.attributes.strength;
        self.check.require(has >= arms.min_strength.into(), || {
            let (weapon, needed) = (&Name::from(arms.id), arms.min_strength);
            refusal!(
                TOO_WEAK,
                "The {weapon} needs Strength {needed}; {actor} has {has}.",
                weapon = weapon,
                needed = needed,
                actor = self.actor(),
                has = has
            )
        })?;
        self.has_hands_for(arms)
    }

    /// Requires that what is in hand is `wanted`, which is `what` in the table's words.
    fn holds(&self, wanted: Trait, what: &str) -> Result<(), Refusal> {
        self.check.require(self.in_hand.is(wanted), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} has no {what} in hand.",
                actor = self.actor(),
                what = what
            )
        })
    }

    pub fn strike(
        &self,
        act: Act,
        arms: &Arms,
        damage: Option<Damage>,
        angle: Option<Angle>,
    ) -> Result<Act, Refusal> {
        act.target.iter().try_for_each(|target| living_target(self.check, target, false))?;
        self.can_use(arms)?;
        self.check.gm_only("angle", angle.is_some())?;
        let damage = damage.unwrap_or(arms.damage);
        self.check.require(
            damage == arms.damage || damage == Damage::Bashing && arms.is(Trait::Convertible),
            || {
                let (usual, damage): (&str, &str) = (arms.damage.into(), damage.into());
                refusal!(
                    Code::REQUIREMENT_UNMET,
                    "That attack deals {usual} damage, and cannot be made {damage}.",
                    usual = usual,
                    damage = damage
                )
            },
        )?;
        let mut test = attack_test(self.sheet, arms, act.name == "throw");
        test.pool.extend(angle.map(|angle| match angle {
            Angle::Flank => Term::new("flank", 1),
            Angle::Rear => Term::new("rear", 2),
        }));
        let blow = Blow { weapon: arms.id.into(), soft: arms.soft, hard: arms.hard, damage };
        Ok(act.rolling(test).doing(Effect::Strike(blow)))
    }

    pub fn shoot(
        &mut self,
        act: Act,
        range: Option<Range>,
        angle: Option<Angle>,
    ) -> Result<Act, Refusal> {
        self.holds(Trait::Bow, "bow")?;
        let act = self.strike(act, &self.in_hand, None, angle)?;
        self.check.require(self.loaded, || {
            refusal!(Code::NOT_LOADED, "{actor}'s bow is not loaded.", actor = self.actor())
        })?;
        self.loaded = false;
        Ok(at_range(act, range))
    }

    pub fn throw(
        &mut self,
        act: Act,
        range: Option<Range>,
        damage: Option<Damage>,
        angle: Option<Angle>,
    ) -> Result<Act, Refusal> {
        self.holds(Trait::Throwable, "throwable weapon")?;
        let act = self.strike(act, &self.in_hand, damage, angle)?;
        (self.in_hand, self.loaded) = (self.carried(&UNARMED.into())?, false);
        Ok(at_range(act, range.filter(|range| *range != Range::Long)))
    }

    pub fn can_aim(&self) -> Result<(), Refusal> {
        if self.in_hand.is(Trait::Throwable) {
            Ok(())
        } else {
            self.holds(Trait::Bow, "bow or throwable weapon")
        }
    }

    pub fn load(&mut self, act: Act) -> Result<Act, Refusal> {
        self.holds(Trait::Bow, "bow")?;
        self.has_hands_for(&self.in_hand)?;
        self.check.require(!self.loaded, || {
            refusal!(Code::ALREADY_LOADED, "{actor}'s bow is already loaded.", actor = self.actor())
        })?;
        self.loaded = true;
        Ok(act.doing(Effect::Load))
    }

    pub fn ready(&mut self, act: Act, weapon: &Name) -> Result<Act, Refusal> {
        let arms = self.carried(weapon)?;
        self.check.require(arms.id != self.in_hand.id, || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "That is what {actor} fights with already.",
                actor = self.actor()
            )
        })?;
        self.has_hands_for(&arms)?;
        (self.in_hand, self.loaded) = (arms, false);
        Ok(act.doing(Effect::Ready(weapon.clone())))
    }
}

fn at_range(mut act: Act, range: Option<Range>) -> Act {
    if let Some(test) = &mut act.test {
        add(&mut test.difficulty, "short range", -i32::from(range == Some(Range::Short)));
        add(&mut test.difficulty, "long range", (range == Some(Range::Long)).into());
    }
    act
}
