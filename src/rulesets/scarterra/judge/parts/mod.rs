//! Judging the actions in a slot one after another, each as those before it leave the actor.

mod weapons;

pub use weapons::attack_test;

use crate::{
    engine::{
        judge::Occasion,
        primitives::{Code, Id, Refusal, Term, refusal},
    },
    rulesets::scarterra::{
        Check,
        action::{Defense, Guard, Part},
        combatant::wound_penalty,
        dice::{Test, USUAL_DIFFICULTY},
        gear::{Arms, Trait},
        names::{A_FORGONE, CANNOT_RUN, DEAD, DEFENSE, DEFENSE_LOCKED, FULL_DEFENSE, WILLPOWER},
        resolve::{Act, Effect, Frame, Threat},
        sheet::Sheet,
    },
};

/// The actor, as the parts judged so far will leave it.
pub struct Judge<'a> {
    check: &'a Check<'a>,
    sheet: &'a Sheet,
    in_hand: Arms<'a>,
    loaded: bool,
    locked: Option<Defense>,
    /// Whether a second roll of the locked defense is allowed.
    pub may_repeat: bool,
}

/// The attack that the actor is answering, if it is.
pub fn threat(check: &Check) -> Option<Threat> {
    match check.occasion {
        Occasion::Answer { frame: Frame::Act(act), kind } if kind == DEFENSE => {
            act.threat_to(&check.actor.id)
        }
        _ => None,
    }
}

/// Refuses the dead as a target, and the actor itself unless that `may_be_self`.
pub fn living_target(check: &Check, target: &Id, may_be_self: bool) -> Result<(), Refusal> {
    if check.combatant(target)?.has(DEAD) {
        return Err(refusal!(Code::INVALID_TARGET, "{target} is dead.", target = target));
    }
    check.require(may_be_self || *target != check.actor.id, || {
        refusal!(Code::INVALID_TARGET, "{target} must pick someone else.", target = target)
    })
}

/// A pool that the caller names. A roll of the Willpower rating is spared the wound penalty.
pub fn named_test(sheet: &Sheet, purpose: &str, names: &[&str], difficulty: Option<i32>) -> Test {
    let pool = names.iter().map(|name| sheet.term(name)).collect();
    let difficulty = Term::new("base", difficulty.unwrap_or(USUAL_DIFFICULTY));
    Test { reflexive: names == [WILLPOWER], ..Test::new(purpose, pool, difficulty) }
}

impl<'a> Judge<'a> {
    pub fn new(check: &'a Check<'a>) -> Self {
        let (actor, sheet) = (check.actor, &*check.actor.sheet);
        Self {
            check,
            sheet,
            in_hand: sheet.arms(sheet.wielded(), check.state.settings()),
            loaded: sheet.loaded,
            locked: Defense::held_by(actor).map(|(defense, _)| defense),
            may_repeat: actor.has(A_FORGONE) && !actor.has(FULL_DEFENSE),
        }
    }

    pub fn act(&mut self, part: &Part) -> Result<Act, Refusal> {
        let act = Act::new(self.check, part.into());
        match part {
            Part::Attack { target, weapon, damage, angle, .. } => {
                let arms = self.close_weapon(weapon.as_ref())?;
                let threat = if arms.is(Trait::Unarmed) { Threat::Unarmed } else { Threat::Weapon };
                self.strike(act.aimed(target, Some(threat)), &arms, *damage, *angle)
            }
            Part::Shoot { target, range, angle, .. } => {
                self.shoot(act.aimed(target, Some(Threat::Missile)), *range, *angle)
            }
            Part::Throw { target, range, damage, angle, .. } => {
                self.throw(act.aimed(target, Some(Threat::Missile)), *range, *damage, *angle)
            }
            Part::Cast { target, attribute, ability, difficulty, description, .. } => {
                target.iter().try_for_each(|target| living_target(self.check, target, true))?;
                let (attribute, ability) = (
                    attribute.as_deref().unwrap_or("stamina"),
                    ability.as_deref().unwrap_or("invocation"),
                );
                let test = self.stated_test("spell", attribute, Some(ability), *difficulty)?;
                let mut spell = act.rolling(test).doing(Effect::Spell(description.clone()));
                spell.target.clone_from(target);
                Ok(spell)
            }
            Part::Influence { target, attribute, ability, difficulty, .. } => {
                living_target(self.check, target, false)?;
                let (attribute, ability) = (
                    attribute.as_deref().unwrap_or("charisma"),
                    ability.as_deref().unwrap_or("intimidation"),
                );
                Ok(act.aimed(target, None).rolling(self.stated_test(
                    "social",
                    attribute,
                    Some(ability),
                    *difficulty,
                )?))
            }
            Part::Attempt { attribute, ability, difficulty, .. } => Ok(act.rolling(
                self.stated_test("attempt", attribute, ability.as_deref(), *difficulty)?,
            )),
            Part::Dodge { .. } => self.defend(act, Defense::Dodge, None),
            Part::Parry { with, .. } => self.defend(act, Defense::Parry, *with),
            Part::Block { .. } => self.defend(act, Defense::Block, None),
            Part::Load {} => self.load(act),
            Part::Ready { weapon } => self.ready(act, weapon),
            Part::Run { difficulty, .. } => self.run(act, *difficulty),
            Part::Move { .. } | Part::UseItem { .. } => Ok(act),
        }
    }

    fn actor(&self) -> &Id {
        &self.check.actor.id
    }

    fn run(&self, act: Act, difficulty: Option<i32>) -> Result<Act, Refusal> {
        self.check.require(wound_penalty(self.check.actor) > -3, || {
            refusal!(CANNOT_RUN, "{actor} is too badly wounded to run.", actor = self.actor())
        })?;
        Ok(act
            .rolling(named_test(self.sheet, "run", &["dexterity", "athletics"], difficulty))
            .doing(Effect::Run))
    }

    fn stated_test(
        &self,
        purpose: &str,
        attribute: &str,
        ability: Option<&str>,
        difficulty: Option<i32>,
    ) -> Result<Test, Refusal> {
        if !self.sheet.is_attribute(attribute) {
            let known = self.sheet.attributes.iter().map(|(name, _)| name);
            return Err(Refusal::unknown("attribute", attribute, known.chain([WILLPOWER])));
        }
        match ability {
            Some(name) if self.sheet.is_attribute(name) => {
                Err(refusal!(Code::INVALID, "`{name}` is not an ability.", name = name))
            }
            Some(name) => Ok(named_test(self.sheet, purpose, &[attribute, name], difficulty)),
            None => Ok(named_test(self.sheet, purpose, &[attribute], difficulty)),
        }
    }

    fn defend(&mut self, act: Act, defense: Defense, with: Option<Guard>) -> Result<Act, Refusal> {
        if let Some(locked) = self.locked {
            self.check.require(locked == defense && self.may_repeat, || {
                locked_into(self.actor(), locked)
            })?;
            self.may_repeat = false;
        }
        self.locked = Some(defense);
        let threat = threat(self.check);
        self.check.require(
            threat.is_none_or(|threat| defense.meets(threat, self.sheet)),
            || {
                refusal!(
                    Code::DEFENSE_NOT_APPLICABLE,
                    "A {defense} cannot meet this attack.",
                    defense = defense.name()
                )
            },
        )?;
        let test = match defense {
            Defense::Parry => self.parry(with, threat)?,
            Defense::Dodge | Defense::Block => defense.test(self.sheet, None, threat),
        };
        Ok(act.rolling(test).doing(Effect::Defend(defense)))
    }

    fn parry(&self, with: Option<Guard>, threat: Option<Threat>) -> Result<Test, Refusal> {
        let lacks = |what: &str| {
            refusal!(
                Code::DEFENSE_NOT_APPLICABLE,
                "{actor} has no {what} to parry with.",
                actor = self.actor(),
                what = what
            )
        };
        let weapon = || {
            self.check.require(self.in_hand.is_melee(), || lacks("weapon"))?;
            self.can_use(&self.in_hand)?;
            Ok(Defense::Parry.test(self.sheet, Some(&self.in_hand), threat))
        };
        let shield = || Defense::Parry.test(self.sheet, None, threat);
        match (with, self.sheet.shield) {
            (Some(Guard::Weapon), _) | (None, None) => weapon(),
            (Some(Guard::Shield), held) => {
                self.check.require(held.is_some(), || lacks("shield")).map(|()| shield())
            }
            (None, Some(_)) => {
                let shield = shield();
                let easier =
                    |test: &Test| self.in_hand.is_melee() && test.promise() > shield.promise();
                Ok(weapon().ok().filter(easier).unwrap_or(shield))
            }
        }
    }
}

pub fn locked_into(actor: &Id, defense: Defense) -> Refusal {
    refusal!(
        DEFENSE_LOCKED,
        "{actor} is held to the {defense} declared this round.",
        actor = actor,
        defense = defense.name()
    )
}
