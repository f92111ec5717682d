//! When prompts and turns run out. The engine knows only how long they may take.

use serde::{Deserialize, Serialize};

use crate::engine::{
    model::{CoreEvent, Deadlines, Event, Fight, PromptKey, RecordEvent, Status},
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

    /// The clocks once `events` have led to `fight`. One whose setting has changed from what it was
    /// `before` starts again.
    pub fn after<R: Ruleset>(
        &self,
        before: Deadlines,
        fight: &Fight<R>,
        events: &[Event<R>],
        now: Millis,
    ) -> Self {
        let (deadlines, status) =
            (fight.state.table_settings().deadlines, fight.state.progress.status);
        if deadlines == Deadlines::default() || matches!(status, Status::Setup | Status::Ended) {
            return Self::default();
        }
        let (open, active) = (fight.pending.prompts(), status == Status::Active);
        let prompts = open.iter().filter_map(|prompt| {
            let kept = self.clock(prompt.key).filter(|_| deadlines.prompt == before.prompt);
            Some((prompt.key, kept.or(deadlines.prompt.map(Clock::of))?.set(active, now)))
        });
        let is_new_turn = events.iter().any(|event| changes_turn(event, fight));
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

fn changes_turn<R: Ruleset>(event: &Event<R>, fight: &Fight<R>) -> bool {
    match event {
        Event::Core(CoreEvent::TurnStarted { .. } | CoreEvent::RoundStarted { .. })
        | Event::Record(RecordEvent::Undone { .. }) => true,
        // If a turn is still open, the one that ended was a later one, skipped.
        Event::Core(CoreEvent::TurnEnded { .. }) => fight.state.progress.current.is_none(),
        _ => false,
    }
}

/// Unix time in milliseconds.
pub type Millis = i64;
