//! Turning requests into the engine's commands.

use std::{any::Any, collections::HashSet, sync::Arc};

use serde_json::{Value, json};

use super::{
    clocks::Millis,
    interface::WriteRequest,
    stated::{config, configuration, json, merge, newcomer, restate},
    version::Version,
};
use crate::{
    engine::{
        decide::Command,
        effects::Effect,
        model::{Combatant, Config, Event, Profile, RecordEvent},
        primitives::{Code, GameTerrain, Id, Refusal, Slot, no_such_combatant, refusal},
        rules::{CustomCondition, HouseRules},
        ruleset::Ruleset,
        validate::StatedCombatant,
        visibility::Caller,
    },
    wire::{CombatantPatch, Configuration, EncounterPatch, NewCombatant, Setup},
};

impl<R: Ruleset> Version<R> {
    pub fn translate<'a>(
        &self,
        command: &'a WriteRequest,
        caller: Caller,
        now: Millis,
    ) -> Result<Command<'a, R>, Refusal> {
        Ok(match command {
            WriteRequest::Create(setup) => create(setup)?,
            WriteRequest::Submit(submission) => {
                Command::Submit(self.read_submission(submission, caller)?)
            }
            WriteRequest::Join(combatant) => Command::Join(Box::new(newcomer(
                combatant,
                &self.fight.state.table_settings().house_rules,
            )?)),
            WriteRequest::Edit(id, patch) => {
                let id = self.meant_by(id, caller);
                Command::Edit(id.clone(), Box::new(self.patched_combatant(id, patch, caller)?))
            }
            WriteRequest::Leave(id) => Command::Leave(self.meant_by(id, caller).clone()),
            WriteRequest::Configure(patch) => Command::Configure(self.patched_config(patch)?),
            WriteRequest::Undo { past, fresh_dice } => {
                let past = (&**past as &dyn Any).downcast_ref::<Self>();
                let past = past
                    .ok_or_else(|| refusal!(Code::INTERNAL, "That version is of another game."))?;
                Command::Undo { past: &past.fight, fresh_dice: *fresh_dice }
            }
            WriteRequest::Due if self.fight.next_automatic_move(false).is_some() => {
                Command::Play { everyone: false }
            }
            WriteRequest::Due => match self.entry.clocks.earliest() {
                Some((due, prompt)) if due <= now => Command::TimeOut(prompt),
                _ => return Err(refusal!(Code::STALE_VERSION, "Nothing is due.")),
            },
        })
    }

    fn patched_config(&self, patch: &Value) -> Result<Config<R>, Refusal> {
        let old = &self.fight.state.config;
        // A map may be large, so it is restated only for a patch that touches it.
        let kept_map = old.map.clone().filter(|_| patch.get("map").is_none());
        let map = old.map.clone().filter(|_| kept_map.is_none());
        let current = configuration(&Config { map, ..(**old).clone() });
        let mut document = merge::<EncounterPatch>(self.schemas(), &current, patch)?;
        for (field, default) in [("settings", json!({})), ("dice", json!("server"))] {
            document[field] = document.get(field).cloned().unwrap_or(default);
        }
        let new = config::<R>(self.schemas().read(document)?)?;
        Ok(Config { map: kept_map.or(new.map.clone()), ..new })
    }

    fn patched_combatant(
        &self,
        id: &Id,
        patch: &Value,
        caller: Caller,
    ) -> Result<StatedCombatant<R>, Refusal> {
        caller.must_control(id)?;
        if patch
            .as_object()
            .is_some_and(|fields| fields.keys().any(|field| field != "standing_orders"))
        {
            caller.must_be_gm("change more than `standing_orders`")?;
        }
        let combatant = self.fight.state.get(id).ok_or_else(|| no_such_combatant(id))?;
        let document = merge::<CombatantPatch>(self.schemas(), &restate(combatant), patch)?;
        let mut stated =
            newcomer::<R>(&self.schemas().read(document)?, &HouseRules::default())?.stated;
        let old = &combatant.profile;
        stated.profile = Profile {
            character: old.character.clone(),
            character_key: old.character_key.clone(),
            original: old.original.clone(),
            alias: old.alias.clone(),
            creature: old.creature.clone(),
            awaits_number: old.awaits_number && stated.name == combatant.name,
            ..stated.profile
        };
        if patch.get("conditions").is_none() {
            stated.conditions.clone_from(&combatant.conditions);
        }
        Ok(stated)
    }

    /// Holds whatever an imported entry brought in to the bounds that a request must keep.
    pub fn keeps_to_schemas(&self) -> Result<(), Refusal> {
        let state = &self.fight.state;
        for change in self.entry.events.iter().filter_map(Event::config_change) {
            if let Some(config) = &change.config {
                self.schemas().read::<Configuration>(json(&configuration(config))?)?;
            }
            for place in &change.terrain {
                self.schemas().read::<GameTerrain>(json(place)?)?;
            }
        }
        for definition in state.definitions.iter().skip(self.before.definitions.len()) {
            self.schemas().read::<CustomCondition>(json(definition)?)?;
        }
        for event in &self.entry.events {
            if let Event::Record(RecordEvent::ZoneLaid { zone }) = event {
                zone.on_enter.iter().chain(&zone.on_turn_end).try_for_each(|effect| {
                    self.schemas().read::<Effect>(json(effect)?).map(drop)
                })?;
            }
        }
        let is_new = |combatant: &&Combatant<R>| {
            self.before.get(&combatant.id).is_none_or(|old| {
                !Arc::ptr_eq(&old.sheet, &combatant.sheet)
                    || !Arc::ptr_eq(&old.profile, &combatant.profile)
                    || old.position != combatant.position
            })
        };
        let mut sheets = HashSet::new();
        state.combatants().filter(is_new).try_for_each(|combatant| {
            let mut stated = restate(combatant);
            // A sheet that copies share is checked once.
            stated.sheet.take_if(|_| !sheets.insert(Arc::as_ptr(&combatant.sheet)));
            self.schemas().read::<NewCombatant>(json(&stated)?).map(drop)
        })
    }
}

pub(super) fn create<R: Ruleset>(setup: &Setup) -> Result<Command<'static, R>, Refusal> {
    let config = config::<R>(Configuration {
        name: setup.name.clone(),
        dice: setup.dice.unwrap_or_default(),
        settings: setup.settings.clone().unwrap_or_else(|| Slot::of(&serde_json::Map::new())),
        map: setup.map.clone(),
        metadata: setup.metadata.clone(),
    })?;
    let newcomer = |(index, stated)| {
        newcomer(stated, &config.settings.table.house_rules)
            .map_err(|refusal| refusal.at(format_args!("/combatants/{index}")))
    };
    let newcomers = setup.combatants.iter().enumerate().map(newcomer).collect::<Result<_, _>>()?;
    Ok(Command::Create { config, newcomers, start: setup.start != Some(false) })
}
