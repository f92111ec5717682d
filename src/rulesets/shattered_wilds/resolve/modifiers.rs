//! What is added to each side of a check: modifiers, and the dice and bonuses that are paid for.

use std::cmp::Reverse;

use super::{
    act::{Act, Detail},
    contest::{Contest, Stance},
    marks::Defended,
    roller::Roller,
};
use crate::{
    engine::{
        model::Circumstances,
        primitives::{Code, Cost, Id, Refusal, Term, refusal},
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, State,
        action::{Purse, Spend},
        catalog::{Against, Kind, terms::COVER},
        combatant::{DISTRAUGHT, FRIGHTENED, HEROISM, IMMOBILIZED, INSPIRED, OFF_GUARD},
        dice::{DEFENSE, RESISTANCE, blindness, defense_terms, penalty},
        sheet::{Stat, Tier, feat},
    },
};

/// The attributes that an Extra Die on `skill` can name, best first.
pub fn extra_attributes(skill: Stat, roller: &Combatant) -> Vec<Stat> {
    let others =
        Stat::all().filter(|stat| stat.tier() == Tier::Attribute && Some(*stat) != skill.parent());
    let mut attributes: Vec<_> = others.collect();
    attributes.sort_by_key(|attribute| Reverse(roller.sheet.modifier(*attribute)));
    attributes
}

/// Uses up the bonus from Inspire, and returns it.
pub fn take_inspiration(cx: &mut Cx, id: &Id) -> i32 {
    let bonus = cx.get(id).map_or(0, |inspired| inspired.rank(INSPIRED));
    cx.end_condition(id, INSPIRED, "used");
    bonus
}

pub fn not_inspired(id: &Id) -> Refusal {
    refusal!(Code::REQUIREMENT_UNMET, "{actor} has no bonus from Inspire to spend.", actor = id)
}

/// Why luck cannot be paid for from this purse. `stat` is what a Luck Die would be added to.
pub fn refuses_purse(
    payer: &Combatant,
    purse: Option<Purse>,
    stat: Option<Stat>,
) -> Option<Refusal> {
    let (code, sheet) = (Code::REQUIREMENT_UNMET, &payer.sheet);
    let is_untrained =
        stat.is_some_and(|stat| stat.tier() == Tier::Skill && sheet.points.get(stat) == 0);
    match purse? {
        Purse::Sp if !sheet.has_feat(feat::BOUNTIFUL_LUCK) => {
            Some(refusal!(code, "It takes Bountiful Luck to pay for this in SP."))
        }
        Purse::Fp if !sheet.has_feat(feat::BEGINNERS_LUCK) || !is_untrained => Some(refusal!(
            code,
            "FP pay only for the Luck Die, with Beginner's Luck, on a skill that holds no points."
        )),
        _ => None,
    }
}

impl Spend {
    pub fn cost(self, spender: &Combatant) -> Cost {
        let extra = i32::from(self.extra_die.is_some()) * Kind::ExtraDie.price(HEROISM);
        Cost::of(HEROISM, extra).and(
            self.pay.unwrap_or_default().pool(),
            i32::from(self.luck_die) * spender.luck_die_price(),
        )
    }

    pub fn and(self, other: Self) -> Self {
        let (luck_die, inspiration) =
            (self.luck_die || other.luck_die, self.inspiration || other.inspiration);
        Self {
            extra_die: self.extra_die.or(other.extra_die),
            luck_die,
            inspiration,
            pay: self.pay.or(other.pay),
        }
    }
}

impl Act {
    pub fn takes_added_dice(&self) -> bool {
        let active = self.contest.as_ref().is_some_and(|contest| contest.against.is_some());
        active && !self.is(Kind::HeroicRelentlessness) && !self.is(Kind::WriteHistory)
    }

    /// Why `spend` cannot be added to its check, the price aside.
    pub fn refuses(&self, spender: &Combatant, spend: Spend) -> Option<Refusal> {
        let (code, action) = (Code::REQUIREMENT_UNMET, &self.what.name());
        let dice = spend.luck_die || spend.extra_die.is_some();
        let Some(Contest { stat, added, .. }) =
            self.contest.as_ref().filter(|_| self.takes_added_dice())
        else {
            return (spend != Spend::default())
                .then(|| refusal!(code, "Nothing can be added to {action}.", action = action));
        };
        Some(match spend.extra_die {
            _ if dice && spender.has(DISTRAUGHT) => {
                refusal!(
                    Code::CONDITION_FORBIDS,
                    "{actor} cannot add dice while distraught.",
                    actor = &spender.id
                )
            }
            _ if spend.luck_die && added.luck_die
                || spend.extra_die.and(added.extra_die).is_some() =>
            {
                refusal!(Code::ONE_AT_A_TIME, "That die has been added to this check already.")
            }
            Some(_) if stat.tier() != Tier::Skill => {
                refusal!(
                    code,
                    "The Extra Die is for skill checks, and this {action} rolls {stat}.",
                    action = action,
                    stat = &*stat.title()
                )
            }
            Some(named) if named.tier() != Tier::Attribute || Some(named) == stat.parent() => {
                refusal!(
                    code,
                    "The Extra Die needs an attribute other than that of {stat}.",
                    stat = &*stat.title()
                )
            }
            _ if spend.inspiration && !self.is_attack() => {
                refusal!(code, "The bonus from Inspire is for an attack or a defense.")
            }
            _ if spend.inspiration && !spender.has(INSPIRED) => not_inspired(&spender.id),
            _ if spend.pay.is_some() && !spend.luck_die => {
                refusal!(code, "`pay` says what pays for the Luck Die, and none is added.")
            }
            _ => return refuses_purse(spender, spend.pay, Some(*stat)),
        })
    }

    /// Pays for each thing declared with the action that is still allowed.
    pub fn pay_for_wanted(&mut self, cx: &mut Cx) {
        let Some(wanted) = self
            .contest
            .as_ref()
            .filter(|contest| contest.is_rolled())
            .and_then(|contest| contest.wanted)
        else {
            return;
        };
        let none = Spend::default();
        let parts = [
            (Kind::ExtraDie, Spend { extra_die: wanted.extra_die, ..none }),
            (Kind::LuckDie, Spend { luck_die: wanted.luck_die, pay: wanted.pay, ..none }),
            (Kind::UseInspiration, Spend { inspiration: wanted.inspiration, ..none }),
        ];
        for (kind, part) in parts {
            let Some(actor) = cx.get(&self.actor) else { return };
            let price = part.cost(actor);
            let can_pay = price.iter().all(|(pool, amount)| {
                amount <= actor.value(pool) && cx.state().lock_on(actor, pool).is_none()
            });
            if self.forced || self.refuses(actor, part).is_none() && can_pay {
                for (pool, amount) in price.iter() {
                    cx.adjust(&self.actor, pool, -amount, kind.id());
                }
                self.add_to_roll(part, cx);
            }
        }
    }

    pub fn add_to_roll(&mut self, spend: Spend, cx: &mut Cx) {
        if spend.inspiration {
            let bonus = take_inspiration(cx, &self.actor);
            self.add_bonus(INSPIRED, bonus);
        }
        if let Some(contest) = &mut self.contest {
            contest.added = contest.added.and(spend);
        }
    }

    /// The modifiers of the actor's roll, as things stand when the dice fall.
    pub fn own_terms(&self, contest: &Contest, state: &State, actor: &Combatant) -> Vec<Term> {
        let now = self.circumstances(state);
        let mut terms =
            Roller { state, who: actor, now, purpose: self.purpose().unwrap_or_default() }
                .terms_of(contest.stat);
        terms.extend(contest.bonuses.iter().cloned());
        if let Some(target) = now.other {
            terms.extend(self.distance_terms(state, actor, target));
        }
        if let Detail::Components(kinds) = &self.detail {
            let usable = kinds.iter().filter_map(|kind| actor.usable_component(*kind));
            terms.extend(
                usable.map(|component| Term::new(component.kind.into(), component.bonus.into())),
            );
        }
        if self.is_attack() || self.is_spell() {
            terms.extend(
                penalty(actor, IMMOBILIZED, -3).filter(|_| {
                    !self.is_spell() || contest.rivals.iter().any(|rival| rival.resists)
                }),
            );
            terms.extend(
                blindness(actor, self.target().and_then(|id| state.get(id)), -6)
                    .filter(|blind| !terms.contains(blind)),
            );
        }
        terms.extend(penalty(actor, FRIGHTENED, -2).filter(|_| contest.against.is_some()));
        terms
    }

    pub fn distance_terms(
        &self,
        state: &State,
        actor: &Combatant,
        target: &Combatant,
    ) -> Vec<Term> {
        let distance = self.distance(actor, target);
        if self.is(Kind::SpellAttack) {
            return vec![Term::new("range", spell_range(state, actor, distance))];
        }
        if !self.is_ranged() {
            return Vec::new();
        }
        let increments =
            self.arms.as_ref().map_or(0, |arms| arms.increments(distance) - i32::from(self.aimed));
        let measured =
            || Some(state.map()?.at(actor.position?).above(&state.map()?.at(target.position?)));
        let height = measured().or(self.situation.height.map(i32::from)).unwrap_or(0);
        vec![
            Term::new("range", -3 * increments.max(0)),
            Term::new(
                "cover",
                self.cover(state, actor, target)
                    .shifted(state.adjustment(actor, &self.circumstances(state), COVER))
                    .penalty(),
            ),
            Term::new("height", height / 2),
        ]
    }
}

impl Act {
    pub fn resisting_terms(
        &self,
        contest: &Contest,
        state: &State,
        rival: &Combatant,
    ) -> Vec<Term> {
        let better = |a, b| if rival.sheet.modifier(b) > rival.sheet.modifier(a) { b } else { a };
        let (Stance { defense, inspired_defense, .. }, actor) =
            (&contest.stance, state.get(&self.actor));
        let roller = Roller {
            state,
            who: rival,
            now: Circumstances::defending(self, actor),
            purpose: RESISTANCE,
        };
        let realm = match contest.against {
            Some(Against::Realm(realm)) => realm,
            Some(Against::Skill(skill)) => return roller.terms(skill),
            Some(Against::Grip) => return roller.terms(better(Stat::Muscles, Stat::Finesse)),
            _ => return roller.terms(Stat::Resolve),
        };
        let attack = Defended(self, *defense);
        let roller =
            Roller { now: Circumstances::defending(&attack, actor), purpose: DEFENSE, ..roller };
        let own = defense_terms(&rival.sheet, *defense, realm, |stat| roller.best(stat));
        let passives = roller.passives(&[own[0].0]);
        let own = own.map(|(source, amount)| Term::new(source, amount));
        let exposed = penalty(rival, OFF_GUARD, -3).into_iter().chain(blindness(rival, actor, -3));
        let inspired = Term::new(INSPIRED, *inspired_defense);
        own.into_iter()
            .chain(exposed.filter(|_| realm == Stat::Body))
            .chain([inspired])
            .chain(passives)
            .collect()
    }
}

/// What distance takes from a spell.
pub fn spell_range(state: &State, caster: &Combatant, distance: i32) -> i32 {
    -3 * ((distance - 1).max(0) / caster.influence_range(state))
}
