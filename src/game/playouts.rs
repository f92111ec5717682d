//! A setup that has been checked once, to be played out many times.

use super::{commands, interface::Playouts};
use crate::{
    engine::{
        autoplay::{Playout, PlayoutSettings},
        model::Fight,
        primitives::{Code, Id, Label, Limits, Meter, Refusal, Seed, Side, refusal},
        ruleset::Ruleset,
        visibility::Caller,
    },
    wire::{Problem, Setup},
};

pub(super) fn prepare<R: Ruleset>(setup: &Setup, limits: &Limits) -> Result<Fight<R>, Refusal> {
    let unstarted = Setup { start: Some(false), ..setup.clone() };
    let meter = Meter::new(limits);
    let (command, gm) = (commands::create(&unstarted)?, Caller::gm(meter.for_command()));
    let fight = Fight::<R>::default().decide(command, gm, Seed::from(0))?.fight;
    let has = |side| fight.state.combatants().any(|combatant| combatant.side == side);
    if !has(Side::Heroes) || !has(Side::Foes) {
        let refusal = refusal!(Code::INVALID, "A simulation needs both heroes and foes.");
        return Err(refusal.at("/combatants"));
    }
    Ok(fight.unattended())
}

impl<R: Ruleset> Playouts for Fight<R> {
    fn cast(&self) -> Vec<(Id, Label, Side)> {
        self.state.combatants().map(|c| (c.id.clone(), c.name.clone(), c.side)).collect()
    }

    fn play(
        &self,
        seed: Seed,
        settings: &PlayoutSettings,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Playout>, Problem> {
        let playout = self.clone().play_out(seed, settings, goes_on);
        playout.map_err(|refusal| Problem::of(&refusal, |id| Some(&**id)))
    }
}
