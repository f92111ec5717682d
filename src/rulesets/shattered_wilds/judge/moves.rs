//! Judging moves: how far each goes, and by which path.

use super::PlanBuilder;
use crate::{
    engine::primitives::{Code, Cost, Id, Refusal, refusal},
    rulesets::shattered_wilds::{
        Combatant,
        action::{Action, Way},
        catalog::{BAD_PATH, Kind},
        combatant::{AP, FRIGHTENED, IMMOBILIZED},
        map::{Hex, Obstruction, Search, Walker, obstruction},
        resolve::Route,
    },
};

/// The movement that one action of this kind can use.
pub fn budget(mover: &Combatant, kind: Kind) -> i32 {
    let movement = mover.sheet.movement();
    match kind {
        Kind::Stride => movement + i32::from(mover.game.banked),
        Kind::Run => 4 * movement,
        Kind::Charge => movement + 1,
        Kind::Swim => (movement + 1) / 2,
        Kind::Sneak => (movement - 1).max(1),
        Kind::PassThrough => movement,
        Kind::DragGrappler => mover.pool(AP).map_or(1, |ap| ap.max),
        _ => 1,
    }
}

impl<'a> PlanBuilder<'a> {
    /// The map as this move finds it, with the options that are bought for it.
    pub fn walker(&self, kind: Kind) -> Option<Walker<'a>> {
        let (state, actor) = (self.check.state, self.actor());
        Some(Walker::new(state, actor, Some(kind))?.eased(
            state,
            actor,
            &self.act.circumstances(state),
        ))
    }

    pub fn movement(&mut self, action: &Action) -> Result<(), Refusal> {
        let kind = action.kind();
        if let Action::PassThrough { target, to, .. } = action {
            return self.pass_through(target, *to);
        }
        if kind == Kind::DragGrappler {
            self.take_in_tow()?;
        }
        let used = match self.walker(kind) {
            Some(walker) => {
                let path = self.find_path(&walker, kind, action.way())?;
                self.follow(&walker, kind, path)?
            }
            None => self.state_move(kind, action.way())?,
        };
        match action {
            Action::Stride { .. } => self.draw_on_bank(used),
            Action::DragGrappler { .. } => self.cost.add(AP, used - 1),
            Action::Run { roll: Some(false), .. } => self.act.contest = None,
            Action::Climb { dc, .. } | Action::Swim { dc, .. } => {
                self.check.gm_only("dc", dc.is_some())?;
                let path = self.act.route.iter().flat_map(|route| &route.path);
                let rated = path.filter_map(|hex| self.check.state.map()?.at(*hex).dc).max();
                self.act.set_dc(dc.or(rated).map(i32::from));
            }
            _ => {}
        }
        Ok(())
    }

    fn draw_on_bank(&mut self, used: i32) {
        let banked = i32::from(self.actor().game.banked);
        let available = if used <= banked { banked } else { budget(self.actor(), Kind::Stride) };
        if used <= banked {
            self.cost = Cost::default();
        }
        self.act
            .route
            .iter_mut()
            .for_each(|route| route.spare = Some((available - used).try_into().unwrap_or(0)));
    }

    fn take_in_tow(&mut self) -> Result<(), Refusal> {
        let actor = self.actor();
        let holds = actor.conditions.iter().filter(|held| held.name == IMMOBILIZED).count();
        let Some(grappler) = actor.grapplers().next().filter(|id| {
            holds == 1 && !actor.is_entangled_by(id) && self.check.state.get(id).is_some()
        }) else {
            return Err(refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} must be held by exactly one grappler to drag it.",
                actor = &actor.id
            ));
        };
        let grappler = self.aim_at(grappler)?;
        self.act.add_bonus(Kind::DragGrappler.id(), -3);
        self.reach(grappler)
    }

    fn find_path(&self, walker: &Walker, kind: Kind, way: Way) -> Result<Vec<Hex>, Refusal> {
        let to = match (way.path, way.to) {
            (Some(path), _) => return given_path(walker, path, way.to),
            (None, Some(to)) if to != walker.start => to,
            (None, Some(_)) => return Err(goes_nowhere()),
            (None, None) => {
                return Err(
                    refusal!(Code::INVALID, "A move needs `to` or `path`.").at("/action/to")
                );
            }
        };
        if let Some(why) = obstruction(self.check.state, walker.map, &self.act.actor, to) {
            return Err(why.refusal(BAD_PATH, to));
        }
        let (budget, distance) = (budget(self.actor(), kind), walker.start.distance(to));
        self.check.require(distance <= budget, || self.too_far(kind, distance))?;
        let cheapest = |budget| {
            let mut search = Search::new(walker, budget, self.check.effort);
            search.any(|(hex, _)| hex == to).then(|| search.path_to(to))
        };
        // Failing that, the straight way shows what is in the way, and a longer one what it costs.
        let detour = || cheapest(budget.max(distance).saturating_add(8)).filter(|_| distance > 1);
        Ok(cheapest(budget).or_else(detour).unwrap_or_else(|| line(walker.start, to)))
    }

    /// Makes `path` the route if every step of it is allowed, and returns the movement that it uses.
    pub fn follow(&mut self, walker: &Walker, kind: Kind, path: Vec<Hex>) -> Result<i32, Refusal> {
        self.check.effort.spend(path.len() * walker.effort() / 6);
        let (mut used, mut behind) = (0, None);
        for (from, to) in walker.legs(&path) {
            let into_grappler = kind == Kind::DragGrappler && behind.replace(from) == Some(to);
            used += match if into_grappler {
                Err(Obstruction::Creature)
            } else {
                walker.step(from, to)
            } {
                Ok(cost) => cost,
                Err(why) if self.check.forced && why.can_be_waived() => 1,
                Err(why) => return Err(why.refusal(BAD_PATH, to)),
            };
        }
        if let Some(&end) = path.last().filter(|end| !walker.may_stop_at(**end)) {
            return Err(Obstruction::Creature.refusal(BAD_PATH, end));
        }
        self.check.require(used <= budget(self.actor(), kind) || path.len() == 1, || {
            self.too_far(kind, used)
        })?;
        let length = path.len().try_into().unwrap_or(i32::MAX);
        self.act.route = Some(Route::new(self.actor(), path, length));
        Ok(used)
    }

    /// Makes the route of a move without a map, and returns the movement that it uses.
    pub fn state_move(&mut self, kind: Kind, way: Way) -> Result<i32, Refusal> {
        if way.to.is_some() || way.path.is_some() {
            let refusal = refusal!(
                Code::INVALID,
                "This fight has no map, so a move states its `situation.distance`."
            );
            return Err(refusal.at(if way.to.is_some() { "/action/to" } else { "/action/path" }));
        }
        let (actor, situation) = (self.actor(), &self.act.situation);
        let usual = match kind {
            Kind::Stride if actor.game.banked > 0 => actor.game.banked.into(),
            Kind::DragGrappler => 1,
            Kind::PassThrough => 2,
            _ => budget(actor, kind),
        };
        let used = situation.distance.map_or(usual, i32::from);
        self.check.require(used <= budget(actor, kind), || self.too_far(kind, used))?;
        let fear = actor.condition(FRIGHTENED).and_then(|fear| fear.source.as_ref());
        let neared = |id: &&Id| {
            situation.approaches.contains(id)
                || kind == Kind::Charge && self.act.targets.contains(id)
        };
        if let Some(source) = fear.filter(neared) {
            self.check.require(false, || {
                refusal!(
                    Code::CONDITION_FORBIDS,
                    "{actor} is too frightened to go nearer {source}.",
                    actor = &actor.id,
                    source = source
                )
            })?;
        }
        self.act.route = Some(Route::new(actor, Vec::new(), used));
        Ok(used)
    }

    fn too_far(&self, kind: Kind, needed: i32) -> Refusal {
        let (actor, has) = (&self.act.actor, budget(self.actor(), kind));
        refusal!(
            Code::OUT_OF_RANGE,
            "That takes {needed} movement; {actor}'s {action} has {has}.",
            needed = needed,
            actor = actor,
            action = &kind.name(),
            has = has
        )
    }

    fn pass_through(&mut self, target: &Id, to: Option<Hex>) -> Result<(), Refusal> {
        let (kind, actor, enemy) = (Kind::PassThrough, self.actor(), self.aim_at_enemy(target)?);
        let Some((walker, middle)) = self.walker(kind).zip(enemy.position) else {
            self.state_move(kind, Way { to, path: None })?;
            return self.reach(enemy);
        };
        self.reach(enemy)?;
        let to = to.unwrap_or_else(|| middle.away_from(walker.start));
        if to == walker.start {
            return Err(goes_nowhere());
        }
        if !walker.may_stop_at(to) {
            return Err(Obstruction::Creature.refusal(BAD_PATH, to));
        }
        let mut used = 0;
        for (hex, step) in
            [(middle, walker.crossing(walker.start, middle)), (to, walker.step(middle, to))]
        {
            used += step.or_else(|why| {
                if self.check.forced && why.can_be_waived() {
                    Ok(1)
                } else {
                    Err(why.refusal(BAD_PATH, hex))
                }
            })?;
        }
        self.check.require(used <= budget(actor, kind), || self.too_far(kind, used))?;
        self.act.route = Some(Route::new(actor, vec![to], 1));
        Ok(())
    }
}

fn goes_nowhere() -> Refusal {
    refusal!(BAD_PATH, "A move must enter at least one other hex.")
}

/// The hexes entered on the straight way from one hex to another, as far as a path can go.
pub fn line(from: Hex, to: Hex) -> Vec<Hex> {
    from.axial().line_to(to.axial()).skip(1).take(1000).map(Hex::from).collect()
}

/// A path as submitted, less the hex that it starts on, which some map tools include.
pub fn given_path(walker: &Walker, path: &[Hex], to: Option<Hex>) -> Result<Vec<Hex>, Refusal> {
    let path = path.strip_prefix(&[walker.start]).unwrap_or(path);
    match path.last() {
        None => Err(goes_nowhere()),
        Some(end) if to.is_some_and(|to| to != *end) => {
            Err(refusal!(Code::INVALID, "`path` does not end at `to`.").at("/action/path"))
        }
        Some(_) => Ok(path.to_vec()),
    }
}
