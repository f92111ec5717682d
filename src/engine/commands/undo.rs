//! Going back to an earlier version, as one more entry.

use crate::engine::{
    model::{ConfigChange, Event, Fight, Pending, RecordEvent, Reply, Throw, Wait},
    primitives::DiceCursor,
    resolve::Cx,
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn undo(&mut self, past: &Fight<R>, fresh_dice: bool) {
        let (then, now) = (&past.state, self.state());
        let changed = then.roster.iter().filter(|old| {
            now.get(&old.id).is_none_or(|new| !std::ptr::eq(new, &***old) && *new != ***old)
        });
        self.record(Event::Record(RecordEvent::Undone {
            to: past.version,
            fresh_dice,
            config: ConfigChange::between(&now.config, &then.config),
            roster: then.combatants().map(|combatant| combatant.id.clone()).collect(),
            changed: changed.cloned().collect(),
            progress: (*then.progress).clone(),
            zones: then.zones.clone(),
            game: then.game.clone(),
        }));
        let mut pending = past.pending.clone();
        if fresh_dice {
            // No other entry has this version, so no earlier epoch has it either.
            pending.dice = DiceCursor { epoch: self.fight.version, count: 0 };
        }
        self.renew_prompts(&mut pending);
        self.fight.pending = pending;
    }

    /// An answer sent before the undo must not land on the prompt that it reopens.
    fn renew_prompts(&mut self, pending: &mut Pending<R>) {
        for item in &mut pending.stack {
            match &mut item.wait {
                Wait::Ruling { key, .. } => *key = self.new_prompt(),
                Wait::Dice(throws) => {
                    for throw in throws {
                        if let Throw::Asked(key, _) = throw {
                            *key = self.new_prompt();
                        }
                    }
                }
                Wait::Answers { offers, .. } => {
                    for offer in offers {
                        if let Reply::Awaited(key) = &mut offer.reply {
                            *key = self.new_prompt();
                        }
                    }
                }
                Wait::Nothing | Wait::Ruled { .. } | Wait::Opening(_) | Wait::Landing(_) => {}
            }
        }
    }
}
