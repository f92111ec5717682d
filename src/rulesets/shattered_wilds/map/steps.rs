//! What one step costs a creature, what stops it, and whom it provokes.

use super::{Ground, Map, Terrain, hex::Hex};
use crate::{
    engine::{
        model::Circumstances,
        primitives::{Code, Id, Refusal, refusal},
    },
    rulesets::shattered_wilds::{
        Combatant, ShatteredWilds, State,
        catalog::{
            Kind,
            terms::{DIFFICULT_GROUND, OVERGROWN_GROUND},
        },
        combatant::FRIGHTENED,
        fighter::Debris,
    },
};

/// What a leg of swimming or climbing counts as, when planning a route for several actions.
const SLOW_LEG: i32 = 3;
/// What difficult ground costs, and so the hex of someone who has fallen.
const DIFFICULT: i32 = 2;

/// Why a hex cannot be entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstruction {
    Edge,
    Wall,
    Creature,
    NotAdjacent,
    Water,
    DryLand,
    Ledge,
    Fear,
}

impl Obstruction {
    /// Whether the GM can force a move past it.
    pub fn can_be_waived(self) -> bool {
        !matches!(self, Self::Edge | Self::Wall | Self::Creature)
    }

    pub fn refusal(self, code: Code, hex: Hex) -> Refusal {
        match self {
            Self::Edge => refusal!(code, "{hex} is off the map.", hex = hex),
            Self::Wall => refusal!(code, "{hex} is blocked.", hex = hex),
            Self::Creature => refusal!(code, "{hex} is occupied.", hex = hex),
            Self::NotAdjacent => {
                refusal!(code, "{hex} is not next to the hex before it.", hex = hex)
            }
            Self::Water => refusal!(code, "{hex} is water, which takes a Swim.", hex = hex),
            Self::DryLand => {
                refusal!(code, "The step to {hex} neither enters nor leaves water.", hex = hex)
            }
            Self::Ledge => {
                refusal!(code, "{hex} is more than 1 up or down, which takes a Climb.", hex = hex)
            }
            Self::Fear => refusal!(
                Code::CONDITION_FORBIDS,
                "A frightened creature will not step nearer its fear, to {hex}.",
                hex = hex
            ),
        }
    }
}

/// An enemy's threat area.
pub struct Threat<'a> {
    pub id: &'a Id,
    at: Hex,
    reach: i32,
}

/// The map as one creature finds it, for one way of moving.
pub struct Walker<'a> {
    pub map: &'a Map,
    pub start: Hex,
    /// `None` walks, swims and climbs as the ground requires.
    gait: Option<Kind>,
    /// Where others stand, sorted.
    occupied: Vec<Hex>,
    /// Where others lie who can be stepped over, sorted.
    fallen: Vec<Hex>,
    threats: Vec<Threat<'a>>,
    fear: Option<Hex>,
    ignores_difficulty: bool,
    ignores_vegetation: bool,
    debris: &'a [Debris],
}

impl<'a> Walker<'a> {
    /// `None` without a map.
    pub fn new(state: &'a State, mover: &'a Combatant, gait: Option<Kind>) -> Option<Self> {
        let (map, start) = (state.map()?, mover.position?);
        let others = state.combatants().filter(|other| other.id != mover.id);
        let hexes = |lying: bool| {
            // Nobody is dragged over a body.
            let lies = |other: &&Combatant| {
                (!other.is_conscious() && gait != Some(Kind::DragGrappler)) == lying
            };
            let mut hexes: Vec<_> =
                others.clone().filter(lies).filter_map(|other| other.position).collect();
            hexes.sort_unstable();
            hexes
        };
        let (occupied, fallen) = (hexes(false), hexes(true));
        let exempt = |other: &Combatant| match gait {
            Some(Kind::SideStep) => true,
            Some(Kind::Sneak) => mover.is_concealed_from(other),
            Some(Kind::DragGrappler) => mover.is_held_by(&other.id),
            _ => false,
        };
        let enemies = others.filter(|other| {
            other.is_enemy_of(mover)
                && other.is_conscious()
                && !exempt(other)
                && !mover.game.notes.outstepped.contains(&other.id)
        });
        let threats = enemies.filter_map(|enemy| {
            Some(Threat { id: &enemy.id, at: enemy.position?, reach: enemy.sheet.reach() })
        });
        let fear =
            mover.condition(FRIGHTENED).and_then(|fear| state.get(fear.source.as_ref()?)?.position);
        let ignores_difficulty = gait == Some(Kind::Stride) && mover.game.notes.favored_bank;
        let walker = Self {
            map,
            start,
            gait,
            occupied,
            fallen,
            threats: threats.collect(),
            fear,
            ignores_difficulty,
            ignores_vegetation: false,
            debris: &state.game.debris,
        };
        Some(walker.eased(state, mover, &Circumstances::NONE))
    }

    /// With what passives take off the cost of the ground.
    pub fn eased(
        mut self,
        state: &State,
        mover: &Combatant,
        now: &Circumstances<ShatteredWilds>,
    ) -> Self {
        self.ignores_difficulty |= state.adjustment(mover, now, DIFFICULT_GROUND) < 0;
        self.ignores_vegetation |= state.adjustment(mover, now, OVERGROWN_GROUND) < 0;
        self
    }

    pub fn ignoring_difficulty(self) -> Self {
        Self { ignores_difficulty: true, ..self }
    }

    fn passes_easily(&self, hex: &Terrain) -> bool {
        let is_growth =
            || hex.vegetation && self.debris.iter().all(|debris| debris.at != hex.hex());
        hex.terrain == Ground::Difficult
            && (self.ignores_difficulty || self.ignores_vegetation && is_growth())
    }

    /// The movement that a step uses, whether or not a creature stands in the way.
    pub fn crossing(&self, from: Hex, to: Hex) -> Result<i32, Obstruction> {
        let (left, entered) = (self.map.at(from), self.map.at(to));
        let (wet, steep) = (entered.terrain == Ground::Water, entered.above(&left).abs() > 1);
        match self.gait {
            _ if !self.map.contains(to) => Err(Obstruction::Edge),
            _ if entered.terrain == Ground::Blocked => Err(Obstruction::Wall),
            _ if from.distance(to) != 1 => Err(Obstruction::NotAdjacent),
            _ if self.fear.is_some_and(|fear| to.distance(fear) < from.distance(fear)) => {
                Err(Obstruction::Fear)
            }
            None if wet && steep => Err(Obstruction::Ledge),
            None if wet || steep => Ok(SLOW_LEG),
            Some(Kind::Swim) if !wet && left.terrain != Ground::Water => Err(Obstruction::DryLand),
            Some(gait) if wet && gait != Kind::Swim => Err(Obstruction::Water),
            Some(gait) if steep && gait != Kind::Climb => Err(Obstruction::Ledge),
            Some(Kind::SideStep | Kind::Climb | Kind::DragGrappler) => Ok(1),
            _ if self.passes_easily(&entered) => Ok(1),
            _ => Ok(entered.cost()),
        }
    }

    pub fn step(&self, from: Hex, to: Hex) -> Result<i32, Obstruction> {
        if self.occupied.binary_search(&to).is_ok() {
            return Err(Obstruction::Creature);
        }
        let least = if self.may_stop_at(to) { 1 } else { DIFFICULT };
        self.crossing(from, to).map(|cost| cost.max(least))
    }

    /// Whether nobody lies there.
    pub fn may_stop_at(&self, hex: Hex) -> bool {
        self.fallen.binary_search(&hex).is_err()
    }

    /// The effort of looking at the steps out of one hex.
    pub fn effort(&self) -> usize {
        40 + 2 * self.threats.len() + 4 * self.map.listed().max(1).ilog2() as usize
    }

    /// The enemies whose threat area a step leaves.
    pub fn provoked(&self, from: Hex, to: Hex) -> impl Iterator<Item = &'a Id> {
        let leaves = move |threat: &&Threat| {
            let covers = |hex: Hex| {
                hex.distance(threat.at) <= threat.reach
                    && self.map.reach_between(hex, threat.at) <= threat.reach
            };
            covers(from) && !covers(to)
        };
        self.threats.iter().filter(leaves).map(|threat| threat.id)
    }

    /// Each step of `path`, as the hex left and the hex entered.
    pub fn legs(&self, path: &[Hex]) -> impl Iterator<Item = (Hex, Hex)> {
        std::iter::once(self.start).chain(path.iter().copied()).zip(path.iter().copied())
    }

    /// Everyone whom `path` provokes, once each.
    pub fn provoked_along(&self, path: &[Hex]) -> Vec<Id> {
        let mut ids: Vec<Id> = Vec::new();
        for id in self.legs(path).flat_map(|(from, to)| self.provoked(from, to)) {
            if !ids.contains(id) {
                ids.push(id.clone());
            }
        }
        ids
    }
}
