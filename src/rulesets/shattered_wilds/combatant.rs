//! The names of pools and conditions, and what they say about a combatant.

use super::{
    Combatant, State,
    catalog::{GRASPING_VINES, Kind, Trait, terms::INFLUENCE_RANGE},
    fighter::Composure,
    sheet::{Component, ComponentKind, Stat},
};
use crate::engine::{model::Circumstances, primitives::Id};

pub const AP: &str = "ap";
pub const VP: &str = "vp";
pub const FP: &str = "fp";
pub const SP: &str = "sp";
pub const HEROISM: &str = "heroism";
/// The pools that a creature cannot do without.
pub const VITALS: [&str; 3] = [VP, FP, SP];

pub const OFF_GUARD: &str = "off_guard";
pub const DISTRACTED: &str = "distracted";
pub const DISTRAUGHT: &str = "distraught";
pub const PRONE: &str = "prone";
pub const IMMOBILIZED: &str = "immobilized";
pub const BLINDED: &str = "blinded";
pub const SILENCED: &str = "silenced";
pub const UNCONSCIOUS: &str = "unconscious";
pub const BLESSED: &str = "blessed";
pub const FRIGHTENED: &str = "frightened";
pub const FEAR_INACTIVE: &str = "fear_inactive";
pub const INCAPACITATED: &str = "incapacitated";
pub const EXHAUSTION: &str = "exhaustion";
pub const POISONED: &str = "poisoned";
pub const DEAD: &str = "dead";
pub const SURPRISED: &str = "surprised";
pub const CONCEALED: &str = "concealed";
pub const AIMING: &str = "aiming";
pub const INSPIRED: &str = "inspired";
/// The conditions that feats define, and that the code has a part in.
pub const ENRAGED: &str = "enraged";
pub const BLIND_SENSE: &str = "blind_sense";

/// How far Blind Sense reaches.
pub const SENSING_RANGE: i32 = 6;

/// The rank of Exhaustion that kills.
pub const FATAL_EXHAUSTION: i32 = 10;

/// The pool that an attack on a realm harms.
pub fn pool_of(realm: Stat) -> &'static str {
    match realm {
        Stat::Mind => FP,
        Stat::Soul => SP,
        _ => VP,
    }
}

impl Combatant {
    #[inline]
    pub fn is_down(&self) -> bool {
        self.conditions.iter().any(|held| held.name == INCAPACITATED || held.name == DEAD)
    }

    #[inline]
    pub fn is_conscious(&self) -> bool {
        self.out.is_none() && !self.is_down() && !self.has(UNCONSCIOUS)
    }

    /// Those who are grappling it.
    pub fn grapplers(&self) -> impl Iterator<Item = &Id> {
        self.conditions
            .iter()
            .filter(|held| held.name == IMMOBILIZED)
            .filter_map(|held| held.source.as_ref())
    }

    pub fn is_held_by(&self, grappler: &Id) -> bool {
        self.grapplers().any(|id| id == grappler)
    }

    /// Concealment with no source holds against every enemy.
    pub fn is_concealed_from(&self, observer: &Self) -> bool {
        let mut concealments = self.conditions.iter().filter(|held| held.name == CONCEALED);
        concealments.any(|held| {
            held.source.as_ref().map_or(self.is_enemy_of(observer), |id| *id == observer.id)
        })
    }

    /// Whether it is in a state to take a command from `commander`.
    pub fn can_heed(&self, commander: &Self) -> bool {
        self.is_conscious()
            && !self.has(BLINDED)
            && self.game.prepared.is_none()
            && !commander.is_concealed_from(self)
    }

    /// `None` without a map.
    pub fn hexes_to(&self, other: &Self) -> Option<i32> {
        Some(self.position?.distance(other.position?))
    }

    /// The reach that it takes to touch `other`; `None` without a map.
    pub fn reach_to(&self, other: &Self, state: &State) -> Option<i32> {
        Some(state.map()?.reach_between(self.position?, other.position?))
    }

    pub fn has_active_fear(&self, state: &State) -> bool {
        let source = self.condition(FRIGHTENED).and_then(|fear| state.get(fear.source.as_ref()?));
        source.is_some() && !self.has(FEAR_INACTIVE)
    }

    /// Its best spell component of one kind, unless a condition rules that kind out.
    pub fn usable_component(&self, kind: ComponentKind) -> Option<Component> {
        let hindrance = match kind {
            ComponentKind::Verbal => SILENCED,
            ComponentKind::Somatic => IMMOBILIZED,
            ComponentKind::Focal => DISTRAUGHT,
        };
        self.sheet.component(kind).filter(|_| !self.has(hindrance))
    }

    pub fn luck_die_price(&self) -> i32 {
        if self.has(BLESSED) { 0 } else { Kind::LuckDie.price(HEROISM) }
    }

    /// What the Luck Die must not exceed.
    pub fn luck(&self) -> i32 {
        let fortune = self.sheet.modifier(Stat::Fortune);
        self.game
            .notes
            .blessed_skill
            .map_or(fortune, |skill| fortune.max(self.sheet.modifier(skill)))
    }

    /// Whether anyone can take this kind of action, or a passive has taught it.
    pub fn knows(&self, state: &State, kind: Kind) -> bool {
        !kind.has(Trait::Learned)
            || state.house_passives(self).any(|rule| {
                rule.triggers.is_empty() && rule.offers.iter().any(|name| name == kind.id())
            })
    }

    /// Whether it can make a divine attack, which a Disciple can even at a table with no feats.
    pub fn is_divine(&self, state: &State) -> bool {
        self.sheet.class().is_divine() || self.knows(state, Kind::Channel)
    }

    pub fn influence_range(&self, state: &State) -> i32 {
        self.sheet
            .influence_range()
            .saturating_add(state.adjustment(self, &Circumstances::NONE, INFLUENCE_RANGE))
            .max(1)
    }

    /// A table's own condition of the same name has no lock, and is only what it says.
    pub fn is_enraged(&self, state: &State) -> bool {
        self.has(ENRAGED) && state.lock_on(self, FP).is_some_and(|lock| lock == ENRAGED)
    }

    /// Whether being Distracted has ended its concentration.
    pub fn has_lost_focus(&self) -> bool {
        self.has(DISTRACTED)
            && !matches!(self.game.notes.composure, Composure::Wavering | Composure::Kept)
    }

    /// Whether Blind Sense finds `other` or, given nobody, is at work.
    pub fn senses(&self, other: Option<&Self>) -> bool {
        self.has(BLIND_SENSE)
            && self.sheet.training().is_on
            && other
                .and_then(|other| self.hexes_to(other))
                .is_none_or(|hexes| hexes <= SENSING_RANGE)
    }

    /// Whether Grasping Vines of `caster`'s are what hold it.
    pub fn is_entangled_by(&self, caster: &Id) -> bool {
        self.conditions.iter().any(|held| held.is_from(GRASPING_VINES, caster))
    }
}
