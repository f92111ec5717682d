//! What passives make of one creature's roll: the stat that it uses, and what is added.

use crate::{
    engine::{model::Circumstances, primitives::Term},
    rulesets::shattered_wilds::{
        Combatant, ShatteredWilds, State,
        dice::{MODIFIER_TARGET, blindness, stat_term},
        sheet::{PRIMARY, Stat},
    },
};
pub struct Roller<'a> {
    pub state: &'a State,
    pub who: &'a Combatant,
    pub now: Circumstances<'a, ShatteredWilds>,
    pub purpose: &'a str,
}

impl<'a> Roller<'a> {
    /// For a roll that belongs to no action.
    pub fn alone(state: &'a State, who: &'a Combatant, purpose: &'a str) -> Self {
        Self { state, who, now: Circumstances::NONE, purpose }
    }

    /// `stat`, or a better one that may stand in for it.
    pub fn best(&self, stat: Stat) -> Stat {
        let stats = [stat.id()];
        let other =
            self.state.stand_in(self.who, &self.now.rolling(self.purpose, &stats), stat.id());
        other
            .and_then(|other| {
                if other == PRIMARY { Some(self.who.sheet.primary()) } else { other.parse().ok() }
            })
            .unwrap_or(stat)
    }

    pub fn passives(&self, stats: &[&str]) -> Vec<Term> {
        self.state.adjustments(self.who, &self.now.rolling(self.purpose, stats), MODIFIER_TARGET)
    }

    /// This very stat, less what being Blinded takes from it, and what passives add.
    pub fn terms_of(&self, stat: Stat) -> Vec<Term> {
        let blind = blindness(self.who, self.now.other, -6)
            .filter(|_| matches!(stat, Stat::Perception | Stat::Awareness));
        std::iter::once(stat_term(self.who, stat))
            .chain(blind)
            .chain(self.passives(&[stat.id()]))
            .collect()
    }

    pub fn terms(&self, stat: Stat) -> Vec<Term> {
        self.terms_of(self.best(stat))
    }
}
