//! Walking a route hex by hex, with a pause wherever someone may react.

use serde::{Deserialize, Serialize};

use super::{
    act::Act,
    fallout::{break_holds, grappler_of},
    feats::note,
    gas::breathe,
    prepared::watchers,
    stages::Stage,
    windows::Opening,
};
use crate::{
    engine::primitives::Id,
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        catalog::{GRASPING_VINES, Kind, terms::DIFFICULT_GROUND},
        combatant::{IMMOBILIZED, INCAPACITATED, PRONE},
        event::Event,
        fighter::PreparedTrigger,
        map::{COVER_CONDITIONS, Hex, Obstruction, Walker, obstruction},
    },
};

const DRAGGED: &str = "dragged";
pub const STEPPED_BACK: &str = "stepped_back";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The hexes to enter. Without a map there are none, and the move is made in one step.
    pub path: Vec<Hex>,
    pub length: u16,
    pub entered: u16,
    /// Where the mover should be.
    pub at: Option<Hex>,
    /// The last free hex that it was in, while it is stepping over someone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_free: Option<Hex>,
    /// The movement to bank on arriving, for a Stride.
    pub spare: Option<u16>,
    /// Whether the next step's Opportunity Attacks have been offered.
    provoked: bool,
    /// What the mover set out with; gaining more stops it.
    was_prone: bool,
    holds: usize,
}

impl Route {
    pub fn new(mover: &Combatant, path: Vec<Hex>, length: i32) -> Self {
        let length = length.try_into().unwrap_or(u16::MAX);
        let (was_prone, holds) = (mover.has(PRONE), holds_on(mover));
        Self {
            path,
            length,
            entered: 0,
            at: mover.position,
            last_free: None,
            spare: None,
            provoked: false,
            was_prone,
            holds,
        }
    }

    fn hindrance(&self, mover: &Combatant, forced: bool) -> Option<&'static str> {
        let reasons = [
            (INCAPACITATED, !mover.is_conscious() && !forced),
            (PRONE, mover.has(PRONE) && !self.was_prone),
            (IMMOBILIZED, holds_on(mover) > self.holds),
            ("displaced", mover.position != self.at),
        ];
        reasons.into_iter().find_map(|(reason, holds)| holds.then_some(reason))
    }
}

fn holds_on(creature: &Combatant) -> usize {
    creature.conditions.iter().filter(|held| held.name == IMMOBILIZED).count()
}

/// How far a move has come.
pub enum Leg {
    Waiting(Box<Next>),
    Arrived,
    Stopped(&'static str),
}

impl Leg {
    pub fn waiting(self) -> Option<Next> {
        if let Self::Waiting(next) = self { Some(*next) } else { None }
    }
}

/// What ends an unbroken stretch of steps.
enum Pause {
    Window(Opening, Vec<Id>),
    /// The last step has set off a rule or a zone.
    Watched,
    Blocked,
    End,
}

impl Act {
    /// The move that comes before a Charge's attack or a Run's check.
    pub fn approach(&mut self, cx: &mut Cx) -> Option<Next> {
        match self.travel(Stage::Approach, cx) {
            Leg::Waiting(next) => return Some(*next),
            Leg::Stopped(reason) if self.is_charging() => {
                cx.lose(reason);
                return Some(Next::Done);
            }
            Leg::Stopped(INCAPACITATED) => return Some(Next::Done),
            _ if self.is_charging() => {
                (self.route, self.situation.distance) = (None, None);
                self.situation.threatened_by.clear();
                cx.set_trigger(&self.actor, &self.what.name(), self.targets.clone());
            }
            _ => self.set_dc(
                self.route
                    .as_ref()
                    .filter(|route| route.entered > 0)
                    .map(|route| 10 + i32::from(route.entered)),
            ),
        }
        None
    }

    /// Goes as far as it can. If it has to wait, it is stepped again at `stage`.
    pub fn travel(&mut self, stage: Stage, cx: &mut Cx) -> Leg {
        let Some(mut route) = self.route.take() else { return Leg::Arrived };
        let hindrance = cx.get(&self.actor).and_then(|mover| route.hindrance(mover, self.forced));
        let leg = match hindrance.ok_or_else(|| self.walk(&mut route, cx)) {
            Ok(reason) => Leg::Stopped(reason),
            Err(Pause::Blocked) => Leg::Stopped("blocked"),
            Err(Pause::End) => Leg::Arrived,
            Err(Pause::Watched) => {
                self.stage = stage;
                Leg::Waiting(Box::new(Next::Go))
            }
            Err(Pause::Window(opening, who)) => {
                (self.stage, self.opening) = (stage, Some(opening));
                Leg::Waiting(Box::new(Next::Ask(opening.window(who))))
            }
        };
        match leg {
            Leg::Stopped(reason) => {
                if route.entered < route.length {
                    cx.emit(Event::MoveStopped {
                        combatant: self.actor.clone(),
                        cause: reason.into(),
                    });
                }
                bank(cx, &self.actor, 0);
                let is_astride =
                    cx.get(&self.actor).is_some_and(|mover| mover.position == route.at);
                let is_free =
                    |hex: &Hex| cx.state().combatants().all(|one| one.position != Some(*hex));
                if let Some(hex) = route.last_free.take().filter(|hex| is_astride && is_free(hex)) {
                    relocate(cx, &self.actor, vec![hex], 1, STEPPED_BACK);
                }
            }
            Leg::Arrived if self.on_turn => {
                route.spare.into_iter().for_each(|spare| self.bank_the_rest(spare, cx))
            }
            _ => {}
        }
        self.route = Some(route);
        leg
    }

    /// Movement that was bought with Favorable Movement keeps it, until a Stride is paid for without.
    fn bank_the_rest(&self, spare: u16, cx: &mut Cx) {
        let is_favored = cx.get(&self.actor).is_some_and(|mover| {
            !self.costs_ap && mover.game.notes.favored_bank
                || cx.state().adjustment(mover, &self.circumstances(cx.state()), DIFFICULT_GROUND)
                    < 0
        });
        note(cx, &self.actor, |notes| notes.favored_bank = is_favored && spare > 0);
        bank(cx, &self.actor, spare);
    }

    /// Takes the steps that nobody can interrupt, as one event.
    fn walk(&self, route: &mut Route, cx: &mut Cx) -> Pause {
        let (start, before) = (route.at, route.entered);
        let Some(mover) = cx.get(&self.actor) else { return Pause::End };
        let pause = match Walker::new(cx.state(), mover, self.kind()) {
            Some(walker) => self.stretch(route, &walker, cx, mover),
            None => self.stated_stretch(route, cx.state(), mover),
        };
        let hexes = route.entered - before;
        if hexes > 0 {
            let path: Vec<_> =
                route.path.iter().skip(before.into()).take(hexes.into()).copied().collect();
            let towed = self.target().filter(|id| {
                self.is(Kind::DragGrappler) && mover.is_held_by(id) && cx.get(id).is_some()
            });
            let trail: Vec<_> =
                start.into_iter().chain(path.iter().copied()).take(path.len()).collect();
            let cause = if self.arms.is_some() { Kind::Charge.name() } else { self.what.name() };
            relocate(cx, &self.actor, path, hexes, &cause);
            towed
                .into_iter()
                .for_each(|grappler| relocate(cx, grappler, trail.clone(), hexes, DRAGGED));
            break_holds(cx);
        }
        pause
    }

    fn stretch(&self, route: &mut Route, walker: &Walker, cx: &Cx, mover: &Combatant) -> Pause {
        let state = cx.state();
        while let Some((from, &to)) = route
            .at
            .zip(route.path.get(usize::from(route.entered)))
            .filter(|_| route.entered < u16::MAX)
        {
            let steps_over = !walker.may_stop_at(to) && route.entered + 1 < route.length;
            let in_the_way = obstruction(state, walker.map, &mover.id, to);
            if in_the_way.is_some_and(|why| !(steps_over && why == Obstruction::Creature)) {
                return Pause::Blocked;
            }
            let left: Vec<_> = walker.provoked(from, to).collect();
            if !left.is_empty() && !std::mem::replace(&mut route.provoked, true) {
                return Pause::Window(
                    Opening::Leaving,
                    state.in_order(|enemy| left.contains(&&enemy.id)),
                );
            }
            route.last_free = steps_over.then(|| route.last_free.unwrap_or(from));
            (route.at, route.entered, route.provoked) = (Some(to), route.entered + 1, false);
            let near = |trigger: &PreparedTrigger, holder: &Combatant| match trigger {
                PreparedTrigger::Approach { within, .. } => {
                    holder.position.is_some_and(|hex| hex.distance(to) <= (*within).into())
                }
                _ => false,
            };
            let holders = watchers(state, mover, near);
            if !holders.is_empty() {
                return Pause::Window(Opening::Prepared, holders);
            }
            if cx.is_watched(&mover.id, from.into(), to.into()) {
                return Pause::Watched;
            }
        }
        Pause::End
    }

    /// Without a map, the submission has said whom the move leaves and whom it nears.
    fn stated_stretch(&self, route: &mut Route, state: &State, mover: &Combatant) -> Pause {
        if route.entered >= route.length {
            return Pause::End;
        }
        let towed = |enemy: &Combatant| self.is(Kind::DragGrappler) && mover.is_held_by(&enemy.id);
        let left = state
            .in_order(|enemy| self.situation.threatened_by.contains(&enemy.id) && !towed(enemy));
        if !left.is_empty()
            && !self.is(Kind::SideStep)
            && !std::mem::replace(&mut route.provoked, true)
        {
            return Pause::Window(Opening::Leaving, left);
        }
        route.entered = route.length;
        let neared = |id: &Id| {
            self.situation.approaches.contains(id)
                || self.arms.is_some() && self.targets.contains(id)
        };
        let holders = watchers(state, mover, |trigger, holder| {
            matches!(trigger, PreparedTrigger::Approach { .. }) && neared(&holder.id)
        });
        if holders.is_empty() { Pause::End } else { Pause::Window(Opening::Prepared, holders) }
    }
}

/// Moves a creature away from `origin` or, by a negative `distance`, toward it. A wall, a creature, a ledge above
/// or the map's edge stops it.
pub fn push(cx: &mut Cx, id: &Id, origin: Option<Hex>, distance: i32, cause: &str) -> Option<()> {
    let (state, mut hexes, mut path) = (cx.state(), distance.unsigned_abs() as u16, Vec::new());
    if let Some(map) = state.map() {
        let (start, origin) = (cx.get(id)?.position?, origin?);
        let step = |from: &Hex| {
            let to = from.along(origin, start, distance.signum())?;
            cx.effort().spend(4 * state.lookup_effort());
            (obstruction(state, map, id, to).is_none() && map.at(to).above(&map.at(*from)) <= 1)
                .then_some(to)
        };
        path = std::iter::successors(Some(start), step).skip(1).take(hexes.into()).collect();
        hexes = path.len() as u16;
    }
    (hexes > 0).then(|| relocate(cx, id, path, hexes, cause))
}

pub fn bank(cx: &mut Cx, id: &Id, hexes: u16) {
    if cx.get(id).is_some_and(|mover| mover.game.banked != hexes) {
        cx.emit(Event::MovementBanked { combatant: id.clone(), hexes });
        note(cx, id, |notes| notes.favored_bank &= hexes > 0);
    }
}

/// Moves a creature, which leaves its stated cover behind. Without a map to measure by, any move
/// but a drag also parts it from those it holds or is held by.
pub fn relocate(cx: &mut Cx, id: &Id, path: Vec<Hex>, hexes: u16, cause: &str) {
    let start = cx.get(id).and_then(|mover| mover.position);
    for (from, to) in start.iter().chain(&path).zip(&path) {
        cx.entered(id, (*from).into(), (*to).into());
    }
    breathe(cx, id, start.into_iter().chain(path.iter().copied()));
    cx.emit(Event::Moved { combatant: id.clone(), path, hexes, cause: cause.into() });
    cx.end_conditions(id, "moved", |held| {
        COVER_CONDITIONS.iter().any(|(name, _)| held.name == *name)
    });
    if cx.state().map().is_none() && cause != DRAGGED && cause != Kind::DragGrappler.id() {
        for bearer in cx.state().in_order(|other| other.id == *id || other.is_held_by(id)) {
            let vines =
                cx.get(&bearer).and_then(|bearer| bearer.condition(GRASPING_VINES)?.source.clone());
            let parted =
                |source: &Id| (bearer == *id || source == id) && vines.as_ref() != Some(source);
            cx.end_conditions(&bearer, "parted", |hold| grappler_of(hold).is_some_and(parted));
        }
    }
}
