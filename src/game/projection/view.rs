//! Views and entries, as one viewer may have them. Each names what may be shown, field by field.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Projection, time};
use crate::{
    engine::{
        model::{Combatant, Config, ConfigChange, Event, FoeNumbers, State, Status, Zone},
        primitives::{Id, Name, Slot},
        ruleset::Ruleset,
        visibility::Sight,
    },
    game::{stated::configuration, version::Version, viewer::Viewer},
    wire::{
        CombatantView, ConfigurationChanges, Entry, Health, PoolView, Situation, View, You,
        ZoneView,
    },
};

pub fn pools<R: Ruleset>(combatant: &Combatant<R>) -> IndexMap<Name, PoolView> {
    combatant
        .pools
        .iter()
        .map(|pool| (pool.name.clone(), PoolView { value: pool.value, max: pool.max }))
        .collect()
}

impl<'a, R: Ruleset> Projection<'a, R> {
    fn you(&self) -> You {
        let Viewer { role, combatants, read_only, .. } = self.viewer;
        let present = combatants.iter().filter(|id| self.sight.state.get(id).is_some());
        You { role: *role, combatants: self.sight.filter(present), read_only: *read_only }
    }

    pub fn view(&self) -> View {
        View {
            id: self.version.origin().id.clone(),
            ruleset: R::CATALOG.info.id,
            version: self.version.fight.version,
            configuration: configuration(&self.sight.state.config),
            situation: self.situation(),
            combatants: shown(&self.sight)
                .map(|c| with_sheet(combatant(c, &self.sight), c, &self.sight))
                .collect(),
            you: self.you(),
        }
    }

    pub fn entry(&self) -> Entry {
        let Version { before, fight, entry, .. } = self.version;
        let previous = self.earlier_sight();
        // A player is not shown the earlier steps of the preparation, so each later one is whole.
        let starts_afresh = !self.sight.seat.is_gm()
            && before.progress.status == Status::Setup
            && !entry.events.is_empty();
        let nothing = starts_afresh.then(State::default);
        let before = nothing.as_ref().unwrap_or(before);
        let earlier = Sight { state: before, before, ..previous };
        let recast =
            starts_afresh || !shown(&earlier).map(|c| &c.id).eq(shown(&self.sight).map(|c| &c.id));
        let reconfigured = !Arc::ptr_eq(&before.config, &fight.state.config)
            && before.config != fight.state.config;
        let changes = self.viewer.wants_changes && !starts_afresh;
        let removed = shown(&previous)
            .filter(|old| recast && fight.state.get(&old.id).is_none_or(|c| !self.sight.shows(c)));
        Entry {
            version: fight.version,
            at: time(entry.at),
            by: entry.by.clone(),
            chain: entry.chain,
            events: self.events().map(|told| Slot::of(&told)).collect(),
            story: self.story(),
            changed: self.changed(&earlier, recast || reconfigured),
            removed: removed.map(|old| old.id.clone()).collect(),
            roster: recast.then(|| shown(&self.sight).map(|c| c.id.clone()).collect()),
            you: recast.then(|| self.you()),
            configuration: (reconfigured && !changes).then(|| configuration(&fight.state.config)),
            configuration_changes: (reconfigured && changes).then(|| self.configuration_changes()),
            situation: self.situation(),
        }
    }

    fn configuration_changes(&self) -> ConfigurationChanges {
        let changes = || self.version.entry.events.iter().filter_map(Event::config_change);
        let (now, replaces_map) =
            (&self.sight.state.config, changes().any(ConfigChange::replaces_map));
        let restated = || {
            configuration(&Config {
                map: now.map.clone().filter(|_| replaces_map),
                ..(**now).clone()
            })
        };
        let terrain = changes().flat_map(|change| &change.terrain).filter(|_| !replaces_map);
        ConfigurationChanges {
            configuration: changes().any(|change| change.config.is_some()).then(restated),
            replaces_map,
            terrain: terrain.map(Slot::of).collect(),
        }
    }

    /// Unless the cast or the settings have changed, only one that an event touched can look different.
    fn changed(&self, earlier: &Sight<R>, anyone: bool) -> Vec<CombatantView> {
        let roster = self.sight.state.roster.iter().enumerate();
        let touched = roster.filter(|(index, new)| {
            anyone || earlier.state.roster.get(*index).is_none_or(|old| !Arc::ptr_eq(old, new))
        });
        let changed = touched.filter(|(_, new)| self.sight.shows(new)).filter_map(|(_, new)| {
            let view = combatant(new, &self.sight);
            let same_sheet = |old: &Combatant<R>| {
                !self.sight.is_privy_to(new)
                    || Arc::ptr_eq(&old.sheet, &new.sheet)
                    || old.sheet == new.sheet
            };
            // Most changes are to a pool, which is quicker to tell than a second view is to make.
            let same_pools = |old: &Combatant<R>| {
                view.pools.values().zip(&old.pools).all(|(new, old)| new.value == old.value)
            };
            let same = earlier.find(&new.id).is_some_and(|old| {
                same_pools(old) && same_sheet(old) && combatant(old, earlier) == view
            });
            (!same).then(|| with_sheet(view, new, &self.sight))
        });
        changed.collect()
    }

    fn zone(&self, zone: &Zone) -> Option<ZoneView> {
        (!zone.hidden || self.sight.seat.is_gm()).then(|| ZoneView {
            id: zone.id.clone(),
            places: zone
                .places
                .iter()
                .filter_map(|place| Some(Slot::of(&R::position_at(*place)?)))
                .collect(),
            source: self.sight.mask(zone.source.as_ref()),
            until: self.sight.until(zone.until.as_ref()),
            hidden: zone.hidden,
        })
    }

    fn situation(&self) -> Situation {
        let (state, pending) = (self.sight.state, &self.version.fight.pending);
        let progress = &state.progress;
        let unseen: Vec<_> =
            state.combatants().filter(|c| !self.sight.shows(c)).map(|c| &c.id).collect();
        let order = progress.order.iter().filter(|id| !unseen.contains(id));
        let running = matches!(progress.status, Status::Active | Status::Paused);
        let (open, turn) = (pending.prompts(), self.sight.filter(&state.turn()));
        let prompts: Vec<_> = open.iter().filter_map(|prompt| self.prompt(prompt)).collect();
        let someone_can_act = if open.is_empty() {
            !turn.is_empty()
        } else {
            prompts.iter().any(|prompt| prompt.actor.is_some())
        };
        Situation {
            status: progress.status,
            winner: progress.winner,
            round: progress.round,
            phase: progress.phase.clone(),
            turn_deadline: self.version.entry.clocks.turn().map(time),
            turn,
            to_act: order.clone().filter(|id| running && is_to_act(state, id)).cloned().collect(),
            order: order.cloned().collect(),
            resolving: pending.actions().filter_map(|trigger| self.trigger(trigger)).collect(),
            prompts,
            waiting_for_gm: running && !someone_can_act,
            zones: state.zones.iter().filter_map(|zone| self.zone(zone)).collect(),
            game: Slot::of(&R::scene_view(state, &self.sight)),
        }
    }
}

fn is_to_act<R: Ruleset>(state: &State<R>, id: &Id) -> bool {
    state.progress.to_act.contains(id) && state.get(id).is_some_and(Combatant::takes_turns)
}

fn shown<'a, R: Ruleset>(sight: &'a Sight<R>) -> impl Iterator<Item = &'a Combatant<R>> {
    sight.state.combatants().filter(|combatant| sight.shows(combatant))
}

/// All but the sheet, which is long and seldom changes.
fn combatant<R: Ruleset>(combatant: &Combatant<R>, sight: &Sight<R>) -> CombatantView {
    let Combatant { id, name, side, profile, .. } = combatant;
    let (numbers, gm) = (sight.knows_numbers(id), sight.seat.is_gm());
    let rough = numbers || sight.state.table_settings().foe_numbers == FoeNumbers::Rough;
    CombatantView {
        id: id.clone(),
        name: name.clone(),
        side: *side,
        pools: if numbers { pools(combatant) } else { IndexMap::new() },
        health: rough.then(|| health(combatant)),
        conditions: combatant
            .conditions
            .iter()
            .filter_map(|condition| sight.condition(id, condition))
            .collect(),
        modifiers: combatant
            .modifiers
            .iter()
            .filter_map(|modifier| sight.modifier(id, modifier))
            .collect(),
        position: combatant.position.as_ref().map(Slot::of),
        game: Slot::of(&R::fighter_view(combatant, sight)),
        hidden: profile.hidden,
        dice: profile.dice.unwrap_or(sight.state.config.dice),
        automatic: profile.automatic,
        out: combatant.out,
        summoner: sight.mask(combatant.summoner()),
        sheet: None,
        standing_orders: sight.seat.controls(id).then(|| profile.standing_orders.clone()),
        character: profile.character.clone().filter(|_| gm),
        notes: profile.notes.clone().filter(|_| gm),
        metadata: profile.metadata.clone(),
    }
}

fn with_sheet<R: Ruleset>(
    view: CombatantView,
    combatant: &Combatant<R>,
    sight: &Sight<R>,
) -> CombatantView {
    CombatantView {
        sheet: sight.is_privy_to(combatant).then(|| Slot::of(&combatant.sheet)),
        ..view
    }
}

fn health<R: Ruleset>(combatant: &Combatant<R>) -> Health {
    // Where any of several pools can fell it, the emptiest counts.
    let vitals = R::CATALOG.vitals.iter().filter_map(|name| combatant.pool(name));
    let emptiest =
        vitals.min_by_key(|pool| i64::from(pool.value) * 1000 / i64::from(pool.max.max(1)));
    match emptiest.map_or((0, 0), |pool| (pool.value, pool.max)) {
        _ if !R::is_standing(combatant) => Health::Down,
        (value, max) if value >= max => Health::Unhurt,
        (value, max) if value > max / 2 => Health::Hurt,
        _ => Health::BadlyHurt,
    }
}
