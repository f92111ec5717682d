//! When prompts and turns run out. The engine knows only how long they may take.

use serde::{Deserialize, Serialize};

use crate::engine::{
    model::{CoreEvent, Deadlines, Event, Fight, PromptKey, RecordEvent, State, Status},
    primitives::Id,
    ruleset::Ruleset,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Clocks {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    prompts: Vec<(PromptKey, Clock)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<Clock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Clock {
    Due(Millis),
    /// Stopped, with this long left.
    Left(Millis),
}

impl Clock {
    fn of(seconds: f64) -> Self {
        Self::Left((seconds * 1000.0).ceil() as Millis)
    }

    fn set(self, running: bool, now: Millis) -> Self {
        match (self, running) {
            (Self::Left(left), true) => Self::Due(now.saturating_add(left)),
            (Self::Due(due), false) => Self::Left(due.saturating_sub(now).max(0)),
            _ => self,
        }
    }

    fn due(self) -> Option<Millis> {
        match self {
            Self::Due(due) => Some(due),
            Self::Left(_) => None,
        }
    }
}

impl Clocks {
    pub fn is_empty(&self) -> bool {
        self.prompts.is_empty() && self.turn.is_none()
    }

    /// The clocks once `events` have led to `fight`. One whose setting has changed since the
    /// `earlier` state starts again.
    pub fn after<R: Ruleset>(
        &self,
        earlier: &State<R>,
        fight: &Fight<R>,
        events: &[Event<R>],
        now: Millis,
    ) -> Self {
        let (deadlines, status) =
            (fight.state.table_settings().deadlines, fight.state.progress.status);
        if deadlines == Deadlines::default() || matches!(status, Status::Setup | Status::Ended) {
            return Self::default();
        }
        let before = earlier.table_settings().deadlines;
        let (open, active) = (fight.pending.prompts(), status == Status::Active);
        let prompts = open.iter().filter_map(|prompt| {
            let kept = self.clock(prompt.key).filter(|_| deadlines.prompt == before.prompt);
            Some((prompt.key, kept.or(deadlines.prompt.map(Clock::of))?.set(active, now)))
        });
        let is_new_turn = is_new_turn(earlier, &fight.state, events);
        let kept = self.turn.filter(|_| deadlines.turn == before.turn && !is_new_turn);
        let turn = kept
            .or(deadlines.turn.map(Clock::of))
            .map(|clock| clock.set(active && open.is_empty(), now));
        Self { prompts: prompts.collect(), turn }
    }

    fn clock(&self, key: PromptKey) -> Option<Clock> {
        self.prompts.iter().find(|(own, _)| *own == key).map(|(_, clock)| *clock)
    }

    pub fn prompt(&self, key: PromptKey) -> Option<Millis> {
        self.clock(key)?.due()
    }

    pub fn turn(&self) -> Option<Millis> {
        self.turn?.due()
    }

    /// The first to run out, and whose it is: a prompt's, or else the turn's.
    pub fn earliest(&self) -> Option<(Millis, Option<PromptKey>)> {
        let prompts =
            self.prompts.iter().filter_map(|(key, clock)| Some((clock.due()?, Some(*key))));
        prompts.chain(self.turn().map(|due| (due, None))).min_by_key(|(due, _)| *due)
    }

    /// Whether every running clock has something to time out.
    pub fn fit<R: Ruleset>(&self, fight: &Fight<R>) -> bool {
        let open = fight.pending.prompts();
        let running = fight.state.progress.status == Status::Active || self.earliest().is_none();
        let known =
            self.prompts.iter().all(|(key, _)| open.iter().any(|prompt| prompt.key == *key));
        running && known && (open.is_empty() || self.turn().is_none())
    }
}

/// Whether the turn that the clock was running for is over. Where a side acts in any order, that is the
/// turn of whoever takes one, or else of the first who may.
fn is_new_turn<R: Ruleset>(before: &State<R>, after: &State<R>, events: &[Event<R>]) -> bool {
    let (then, now) = (&before.progress, &after.progress);
    let acted = |id: &Id| {
        events.iter().any(|event| match event {
            Event::Core(CoreEvent::Declared { actor: Some(actor), .. }) => actor == id,
            _ => false,
        })
    };
    let moves_on = |event: &Event<R>| match event {
        Event::Core(CoreEvent::TurnEnded { combatant } | CoreEvent::TurnDeferred { combatant }) => {
            then.current.as_ref().map_or_else(|| acted(combatant), |current| current == combatant)
        }
        Event::Record(RecordEvent::Undone { .. }) => {
            then.current.is_none()
                && now.to_act.iter().any(|id| before.get(id).is_some() && !then.to_act.contains(id))
        }
        _ => false,
    };
    let is_still_up = |id: &Id| after.get(id).is_some_and(|one| after.is_waiting(one));
    let has_passed = match &then.current {
        Some(current) => {
            now.current.as_ref().map_or_else(|| !is_still_up(current), |next| next != current)
        }
        None => !before.turn().first().is_some_and(is_still_up),
    };
    then.round != now.round || has_passed || events.iter().any(moves_on)
}

/// Unix time in milliseconds.
pub type Millis = i64;
