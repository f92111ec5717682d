//! Getting the dice that a frame asked for: sent ahead, entered at the table, or the server's.

use super::context::Cx;
use crate::engine::{
    model::{Closed, CoreEvent, HowClosed, PromptKey, Throw, Wait},
    primitives::{DiceMode, RollRequest, Thrown},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn ask_dice(&mut self, depth: usize, requests: Vec<RollRequest>) {
        let root = self.fight.pending.stack.get(depth).map_or(depth, |item| item.root);
        let throws =
            requests.into_iter().filter_map(|request| self.arrange_throw(root, request)).collect();
        self.set_wait(depth, Wait::Dice(throws));
    }

    fn arrange_throw(&mut self, root: usize, mut request: RollRequest) -> Option<Throw> {
        self.get(&request.by)?;
        request.dice.truncate(self.limits.dice);
        let waiting = self.fight.pending.faces.iter().position(|waiting| {
            let sent_for = &waiting.thrown.request;
            waiting.root == root && sent_for.by == request.by && sent_for.purpose == request.purpose
        });
        if let Some(index) = waiting {
            let thrown = self.pending().faces.remove(index).thrown;
            if thrown.request == request {
                return Some(Throw::Made(thrown));
            }
            self.core(CoreEvent::FacesDropped { combatant: request.by.clone() });
        }
        Some(match self.state().dice_mode(&request.by) {
            DiceMode::Table if !request.dice.is_empty() => Throw::Asked(self.new_prompt(), request),
            _ => Throw::Server(request),
        })
    }

    pub(in crate::engine) fn answer_roll(&mut self, key: PromptKey, faces: Option<Vec<u8>>) {
        let mut throws =
            self.fight.pending.stack.iter_mut().flat_map(|item| match &mut item.wait {
                Wait::Dice(throws) => throws.as_mut_slice(),
                _ => &mut [],
            });
        let Some(throw) = throws.find(|throw| matches!(throw, Throw::Asked(own, _) if *own == key))
        else {
            return;
        };
        let request = throw.request().clone();
        let actor = Some(request.by.clone());
        *throw = match faces {
            Some(faces) => Throw::Made(Thrown { request, faces, entered: true }),
            None => Throw::Server(request),
        };
        let how = HowClosed::Settled(self.by);
        self.pending().remember(Closed { key: Some(key), actor, actions: Vec::new(), how });
    }

    /// The server rolls last, so that nobody at the table enters faces knowing its own.
    pub(super) fn finish_throws(&mut self, throws: Vec<Throw>) -> Vec<Thrown> {
        let finish = |throw| match throw {
            Throw::Made(thrown) => thrown,
            Throw::Server(request) | Throw::Asked(_, request) => {
                let faces = self.fight.pending.dice.draw(self.seed, &request.dice);
                Thrown { request, faces, entered: false }
            }
        };
        throws.into_iter().map(finish).collect()
    }

    /// Drops the faces that were sent for actions which have left the stack.
    pub(in crate::engine) fn drop_faces(&mut self) {
        let pending = self.pending();
        let depth = pending.stack.len();
        for unused in
            pending.faces.extract_if(.., |waiting| waiting.root >= depth).collect::<Vec<_>>()
        {
            self.core(CoreEvent::FacesDropped { combatant: unused.thrown.request.by });
        }
    }
}
