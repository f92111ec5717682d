//! A house rule's one roll against several targets. All may defend first, and then each is settled alone.

use super::{Act, Effect};
use crate::{
    engine::{model::HouseAction, primitives::Id},
    rulesets::scarterra::{State, dice::Test, names::DEAD},
};

impl Act {
    pub fn house(&self) -> Option<&HouseAction> {
        if let Effect::House(deed) = &self.effect { Some(deed) } else { None }
    }

    pub fn house_mut(&mut self) -> Option<&mut HouseAction> {
        if let Effect::House(deed) = &mut self.effect { Some(deed) } else { None }
    }

    pub fn is_spread(&self) -> bool {
        self.house().is_some_and(HouseAction::is_spread)
    }

    /// The targets that have yet to be settled.
    pub fn unsettled(&self) -> impl Iterator<Item = &Id> {
        self.target.iter().chain(self.house().into_iter().flat_map(HouseAction::waiting))
    }

    pub fn has_lost_target(&self, state: &State) -> bool {
        self.target.as_ref().is_some_and(|id| state.get(id).is_none_or(|target| target.has(DEAD)))
    }

    /// Turns to the next target that is still there, and says whether there was one.
    pub fn turn_to_next(&mut self, state: &State) -> bool {
        while let Some(target) =
            self.house_mut().and_then(|deed| deed.next_target().then(|| deed.target.clone()))
        {
            self.target = target;
            if !self.has_lost_target(state) {
                self.prepare_resistance(state);
                return true;
            }
        }
        false
    }

    /// Sets the roll with which the present target resists, if it has one.
    pub fn prepare_resistance(&mut self, state: &State) {
        let against = self.house().and_then(|deed| deed.check.as_ref()?.against.as_ref());
        let resists = self.target.as_ref().and_then(|id| state.get(id)).zip(against);
        self.resistance = resists
            .map(|(target, name)| Test::reflexive("resistance", vec![target.sheet.term(name)]));
    }
}
