//! An action's check: who rolls, and how the totals are judged.

use serde::{Deserialize, Serialize};

use super::{act::Act, echoes::Echo, feats::split_concealment, roller::Roller};
use crate::{
    engine::{
        model::{Input, Verdict},
        primitives::{Id, RollRequest, Term},
    },
    rulesets::shattered_wilds::{
        Cx,
        action::{Situation, Spend},
        catalog::{Against, FAILURE, Kind, SUCCESS, Test},
        dice::{self, ATTACK, CHECK, DEFENSE, RESISTANCE, Score},
        sheet::Stat,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub stat: Stat,
    /// `None` for a Resisted check.
    pub against: Option<Against>,
    /// With rivals too, the higher of it and each one's total must be beaten.
    pub dc: Option<i32>,
    pub bonuses: Vec<Term>,
    /// What was declared with the action, and what has been paid for.
    pub wanted: Option<Spend>,
    pub added: Spend,
    /// That of the present target.
    #[serde(flatten)]
    pub stance: Stance,
    /// Those of the targets that come after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later_stances: Vec<(Id, Stance)>,
    pub rivals: Vec<Rival>,
    pub score: Option<Score>,
}

/// How a target defends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    pub defense: Kind,
    pub inspired_defense: i32,
    /// A Steel Conviction that has been chosen, and has yet to survive its own window.
    pub conviction: Option<Situation>,
}

impl Default for Stance {
    fn default() -> Self {
        Self { defense: Kind::BasicDefense, inspired_defense: 0, conviction: None }
    }
}

/// Someone against whom the one Active roll is judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub id: Id,
    /// A willing target of Inspire does not.
    pub resists: bool,
    pub karmic: bool,
    pub total: Option<i32>,
    /// What range, cover and height would have taken off a roll against it alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shelter: Vec<Term>,
}

impl Contest {
    pub fn of(test: Test) -> Option<Self> {
        let (stat, against, dc) = match test {
            Test::NoRoll => return None,
            Test::Weapon(against) => (Stat::Str, Some(against), None),
            Test::Active(stat, Against::Dc(dc)) => (stat, Some(Against::Dc(dc)), Some(dc)),
            Test::Active(stat, against) => (stat, Some(against), None),
            Test::Resisted(stat, dc) => (stat, None, dc),
        };
        Some(Self {
            stat,
            against,
            dc,
            bonuses: Vec::new(),
            wanted: None,
            added: Spend::default(),
            stance: Stance::default(),
            later_stances: Vec::new(),
            rivals: Vec::new(),
            score: None,
        })
    }

    /// A check for which nobody has set a DC is not made.
    pub fn is_rolled(&self) -> bool {
        self.dc.is_some() || !matches!(self.against, None | Some(Against::Ruled))
    }

    pub fn stance_of(&mut self, who: &Id, is_later: bool) -> &mut Stance {
        if is_later && self.later_stances.iter().all(|(id, _)| id != who) {
            self.later_stances.push((who.clone(), Stance::default()));
        }
        let later = self.later_stances.iter_mut().find(|(id, _)| is_later && id == who);
        later.map_or(&mut self.stance, |(_, stance)| stance)
    }

    fn resisters(&self) -> impl Iterator<Item = &Rival> {
        self.rivals.iter().filter(|rival| rival.resists)
    }
}

impl Act {
    /// The realm that defends, if the target has a choice of defense.
    pub fn realm(&self) -> Option<Stat> {
        if let Against::Realm(realm) = self.contest.as_ref()?.against? { Some(realm) } else { None }
    }

    pub fn stance_of(&mut self, who: &Id) -> Option<&mut Stance> {
        let is_later = self.spread().is_some_and(|deed| deed.waiting().contains(who));
        Some(self.contest.as_mut()?.stance_of(who, is_later))
    }

    /// What the actor's own roll is for.
    pub fn purpose(&self) -> Option<&'static str> {
        Some(match self.contest.as_ref()?.against {
            None => RESISTANCE,
            Some(_) if self.is_attack() => ATTACK,
            Some(_) => CHECK,
        })
    }

    /// The actor's own roll, with these dice added.
    pub fn request(&self, added: Spend) -> Option<RollRequest> {
        Some(dice::request(&self.actor, self.purpose()?, added))
    }

    pub fn find_rivals(&mut self, cx: &mut Cx) {
        let Some(actor) = cx.get(&self.actor) else { return };
        let ids = match self.kind() {
            Some(Kind::Hide) => {
                cx.state().in_order(|enemy| enemy.is_enemy_of(actor) && enemy.is_conscious())
            }
            Some(Kind::Sneak) => {
                cx.state().in_order(|other| actor.is_concealed_from(other) && other.is_conscious())
            }
            Some(Kind::BlindSense) => cx.state().in_order(|other| {
                other.is_concealed_from(actor) && !other.profile.hidden && actor.senses(Some(other))
            }),
            _ => self.targets.clone(),
        };
        // An ally is a willing target of a spell that is aimed at it.
        let is_willing = |id: &Id| {
            self.casting.is_some()
                && !self.is_area()
                && cx.get(id).is_some_and(|target| !target.is_enemy_of(actor))
        };
        let is_willing = ids.first().is_some_and(is_willing);
        if self.is(Kind::Sneak) {
            split_concealment(cx, &self.actor, &ids);
        }
        let sheltered = self
            .target()
            .filter(|_| self.spread().is_some() && !self.is_area())
            .and_then(|id| cx.get(id));
        let penalties = cx
            .get(&self.actor)
            .zip(sheltered)
            .into_iter()
            .flat_map(|(actor, target)| self.distance_terms(cx.state(), actor, target));
        let shelter: Vec<_> = penalties
            .filter(|term| term.amount != 0)
            .map(|term| Term { amount: -term.amount, ..term })
            .collect();
        if let Some(contest) = &mut self.contest {
            let resists = !is_willing
                && matches!(
                    contest.against,
                    Some(Against::Realm(_) | Against::Skill(_) | Against::Grip)
                );
            contest.rivals = ids
                .into_iter()
                .map(|id| Rival {
                    id,
                    resists,
                    karmic: false,
                    total: None,
                    shelter: shelter.clone(),
                })
                .collect();
        }
    }

    pub fn requests(&self) -> Option<Vec<RollRequest>> {
        let contest = self.contest.as_ref().filter(|contest| contest.is_rolled())?;
        let purpose = if self.realm().is_some() { DEFENSE } else { RESISTANCE };
        let theirs =
            contest.resisters().map(|rival| dice::request(&rival.id, purpose, Spend::default()));
        Some(
            self.request(contest.added)
                .filter(|_| contest.score.is_none())
                .into_iter()
                .chain(theirs)
                .collect(),
        )
    }

    pub fn read_dice(&mut self, input: &Input, cx: &mut Cx) {
        let Input::Rolled(throws) = input else { return };
        let is_new_roll = self.contest.as_ref().is_some_and(|contest| contest.score.is_none());
        for thrown in throws {
            let Some((roller, contest)) = cx.get(&thrown.request.by).zip(self.contest.as_ref())
            else {
                continue;
            };
            let is_own = roller.id == self.actor && contest.score.is_none();
            let (added, terms) = match is_own {
                true => (contest.added, self.own_terms(contest, cx.state(), roller)),
                false => (Spend::default(), self.resisting_terms(contest, cx.state(), roller)),
            };
            let (score, Some(contest)) = (dice::score(cx, thrown, added, terms), &mut self.contest)
            else {
                continue;
            };
            if is_own {
                contest.score = score;
            } else if let Some(rival) =
                contest.rivals.iter_mut().find(|rival| rival.id == thrown.request.by)
            {
                rival.total = score.map(|score| score.total);
            }
        }
        self.after_swing(is_new_roll, cx);
    }

    /// Those who resisted and lost.
    pub fn beaten(&self) -> impl Iterator<Item = &Id> {
        let resisters = self.contest.iter().flat_map(Contest::resisters);
        resisters.filter(|rival| self.shifts_against(Some(rival)).is_some()).map(|rival| &rival.id)
    }

    pub fn karmic_requests(&self) -> Option<Vec<RollRequest>> {
        let karmic = self.rivals().filter(|rival| rival.karmic);
        let requests: Vec<_> =
            karmic.map(|rival| dice::request(&rival.id, RESISTANCE, Spend::default())).collect();
        (!requests.is_empty()).then_some(requests)
    }

    pub fn read_karmic_dice(&mut self, input: &Input, cx: &mut Cx) {
        for rival in self
            .contest
            .iter_mut()
            .flat_map(|contest| &mut contest.rivals)
            .filter(|rival| rival.karmic)
        {
            let (Some(thrown), Some(roller)) = (input.thrown_by(&rival.id), cx.get(&rival.id))
            else {
                continue;
            };
            let karma = Roller::alone(cx.state(), roller, RESISTANCE).terms(Stat::Karma);
            rival.total = dice::score(cx, thrown, Spend::default(), karma).map(|score| score.total);
        }
    }

    pub fn rivals(&self) -> impl Iterator<Item = &Rival> {
        self.contest.iter().flat_map(|contest| &contest.rivals)
    }

    /// The shifts of a success against one rival, or against the DC alone; `None` for a failure.
    /// An action that took no roll has succeeded.
    pub fn shifts_against(&self, rival: Option<&Rival>) -> Option<i32> {
        let Some(contest) = self.contest.as_ref().filter(|contest| contest.is_rolled()) else {
            return Some(0);
        };
        let score = contest.score?;
        let target = contest
            .dc
            .max(rival.and_then(|rival| rival.total))
            .unwrap_or(score.total.saturating_sub(1));
        let shelter = rival.map_or(0, |rival| Term::sum(&rival.shelter));
        score
            .beats(target.saturating_add(shelter), contest.against.is_some())
            .filter(|shifts| *shifts > 0 || !self.is(Kind::Disarm))
            .map(|shifts| if matches!(self.echo, Some(Echo::Points(_))) { 0 } else { shifts })
    }

    /// How it went against its first rival. A Sneak moves whoever spots it.
    pub fn shifts(&self) -> Option<i32> {
        if self.is(Kind::Sneak) { Some(0) } else { self.shifts_against(self.rivals().next()) }
    }

    pub fn outcome(&self) -> &'static str {
        if self.shifts().is_some() { SUCCESS } else { FAILURE }
    }

    /// Logs one verdict for each rival, or one in all if there is none.
    pub fn log_verdicts(&self, cx: &mut Cx) {
        let contest = self.contest.as_ref();
        let total = contest.and_then(|contest| contest.score).map(|score| score.total);
        if total.is_none() && self.kind().is_some() || self.is(Kind::Channel) {
            return;
        }
        let source = if self.realm().is_some() { DEFENSE } else { RESISTANCE };
        // A Hide or Sneak from hidden watchers alone must read like one from nobody.
        let is_hidden = |id: &Id| cx.get(id).is_some_and(|one| one.profile.hidden);
        let is_stealth = (self.is(Kind::Hide) || self.is(Kind::Sneak)) && !is_hidden(&self.actor);
        let alone = self.rivals().all(|rival| is_stealth && is_hidden(&rival.id)).then_some(None);
        for rival in self.rivals().map(Some).chain(alone) {
            let shifts = self.shifts_against(rival);
            let resisted =
                rival.and_then(|rival| rival.total).map(|total| Term::new(source, total));
            let dc = contest.and_then(|contest| contest.dc).map(|dc| Term::new("dc", dc));
            let verdict = Verdict {
                target: rival
                    .map(|rival| &rival.id)
                    .or(self.target())
                    .filter(|id| cx.get(id).is_some())
                    .cloned(),
                outcome: if shifts.is_some() { SUCCESS } else { FAILURE }.into(),
                total,
                against: resisted
                    .into_iter()
                    .chain(dc)
                    .chain(rival.into_iter().flat_map(|rival| rival.shelter.clone()))
                    .collect(),
                degree: total.and(shifts).map(|shifts| Term::new("shifts", shifts)),
            };
            cx.resolve(&self.actor, &self.what.name(), verdict);
        }
    }
}
