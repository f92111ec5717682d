//! Gathering events into beats, and the beats of one exchange into a line.

use super::beat::{Beat, Conditions, Consequence, Deed, Ending, Lead};
use crate::{
    engine::{
        model::{Agent, CoreEvent, Event, RecordEvent, Status},
        primitives::{Id, Name},
        ruleset::Ruleset,
    },
    game::projection::{
        Projection,
        sentences::{CORRECTION, order_clause},
    },
};

/// The most sentences in a line.
const LINE_BEATS: usize = 8;
/// How far back to look for the deed that an event belongs to, so that a huge chain is told in linear time.
const LOOK_BACK: usize = 32;

pub struct Teller<'p, R: Ruleset> {
    projection: &'p Projection<'p, R>,
    lines: Vec<String>,
    /// Those of the exchange that is being heard.
    beats: Vec<Beat>,
}

impl<'p, R: Ruleset> Teller<'p, R> {
    pub fn new(projection: &'p Projection<'p, R>) -> Self {
        Self { projection, lines: Vec::new(), beats: Vec::new() }
    }

    pub fn into_lines(mut self) -> Vec<String> {
        self.end_line();
        self.lines
    }

    pub fn hear(&mut self, event: &Event<R>) {
        let sight = &self.projection.sight;
        match event {
            Event::Core(event) => {
                sight.core_event(event).into_iter().for_each(|event| self.hear_core(event))
            }
            Event::Record(event) => self.hear_record(event),
            Event::Game(event) => {
                if let Some((_, text)) = R::tell(event, sight).filter(|(told, _)| R::is_story(told))
                {
                    self.add_sentence(&text);
                }
            }
        }
    }

    fn hear_record(&mut self, event: &RecordEvent<R>) {
        let projection = self.projection;
        let notice = || projection.notice(event).map(|(_, text)| text);
        match event {
            _ if projection.version.before.progress.status == Status::Setup => {}
            RecordEvent::Undone { .. } => {
                let consequences = projection
                    .differences(projection.version.before.combatants().map(|one| &one.id));
                self.start_line(Beat {
                    lead: Lead::Order("The GM turns the fight back"),
                    consequences,
                });
            }
            RecordEvent::Edited { combatant } => {
                let consequences = projection.differences([&combatant.id]);
                if self.is_correction() {
                    consequences.into_iter().for_each(|consequence| self.attach(consequence));
                } else if !consequences.is_empty() {
                    self.start_line(Beat { lead: Lead::Order(CORRECTION), consequences });
                }
            }
            RecordEvent::Configured(change)
                if change.terrain.is_empty() || change.config.is_some() => {}
            _ => notice().iter().for_each(|text| self.add_sentence(text)),
        }
    }

    fn hear_core(&mut self, event: CoreEvent) {
        use CoreEvent::*;
        let is_bookkeeping = |name: &Name| R::CATALOG.story.bookkeeping.contains(&&**name);
        match event {
            Declared { action, .. } | Resolved { action, .. } if is_bookkeeping(&action) => {}
            Declared { actor, action, targets, using, kind, description, by, .. } => {
                if kind.is_none() && by != Agent::Rules {
                    self.end_line();
                }
                self.add_deed(Deed {
                    targets,
                    using,
                    kind,
                    description,
                    ..Deed::new(actor, action)
                });
            }
            Resolved { actor, action, target, outcome, total, against, .. } => self.resolve(
                Deed::new(actor, action),
                target,
                Ending::Resolved { outcome, total, against },
            ),
            ActionLost { actor, action, cause } => {
                let declared =
                    self.take_declared(&actor, &action).filter(|deed| deed.action == action);
                let deed = declared.unwrap_or_else(|| Deed::new(actor, action));
                self.add_deed(Deed { ending: Some(Ending::Lost { cause }), ..deed });
            }
            PoolChanged { pool, .. }
                if R::CATALOG.turn_pools.contains(&&*pool) && !self.is_correction() => {}
            PoolChanged { combatant, pool, change, value, .. } => {
                let (amount, pool) = (change.unsigned_abs(), pool.words());
                let predicate = match change < 0 {
                    true => format!("loses {amount} {pool} ({value} left)"),
                    false => format!("gains {amount} {pool} (now {value})"),
                };
                self.add(&combatant, predicate);
            }
            ConditionSet { combatant, condition } if !is_bookkeeping(&condition.name) => {
                self.add(&combatant, Conditions::<R>::gained(&condition))
            }
            ConditionEnded { combatant, condition, .. } if !is_bookkeeping(&condition) => {
                self.add(&combatant, Conditions::<R>::lost(&condition))
            }
            Ruling { topic, choice: None, .. } => {
                let Some(lead) = order_clause(&topic) else { return };
                self.start_line(Beat { lead: Lead::Order(lead), consequences: Vec::new() });
            }
            Ruling { ref topic, .. } if !is_bookkeeping(topic) => self.add_aside(&event),
            ModifierSet { .. } if self.is_correction() => {
                self.add_sentence(&self.projection.sentence(&event))
            }
            ConditionResisted { .. }
            | Left { .. }
            | Hidden { .. }
            | Revealed { .. }
            | OutSet { .. } => self.add_sentence(&self.projection.sentence(&event)),
            ChainLimitReached { .. } | EffortLimitReached {} => self.add_aside(&event),
            RoundStarted { round, phase, .. } => {
                let phase = phase.map(|phase| format!(" ({})", phase.words())).unwrap_or_default();
                self.say(format!("Round {round}{phase}."));
            }
            TimedOut { ref kind, .. } if kind == "turn" => {
                self.say(self.projection.sentence(&event))
            }
            Started {}
            | Paused {}
            | Resumed {}
            | Ended { .. }
            | Said { .. }
            | AutomaticLimitReached { .. } => self.say(self.projection.sentence(&event)),
            TurnStarted { .. } => self.end_line(),
            _ => {}
        }
    }

    /// Moves a deed to where it resolves, with its target's defense folded in.
    fn resolve(&mut self, resolved: Deed, target: Option<Id>, ending: Ending) {
        let is_defense =
            |deed: &Deed| deed.kind.as_ref().is_some_and(|kind| R::CATALOG.is_defense(kind));
        // A defense's own roll shows in what the attack had to beat.
        if self
            .find(|deed| {
                is_defense(deed) && deed.actor == resolved.actor && deed.action == resolved.action
            })
            .is_some()
        {
            return;
        }
        let declared = self.take_declared(&resolved.actor, &resolved.action);
        let defense =
            self.find(|deed| is_defense(deed) && target.is_some() && deed.actor == target);
        let defense = defense.and_then(|index| self.take_deed(index)).map(|deed| deed.action);
        let action = resolved.action.clone();
        let deed = declared.unwrap_or(resolved);
        let targets = target.map_or(deed.targets.clone(), |target| vec![target]);
        self.add_deed(Deed { action, targets, defense, ending: Some(ending), ..deed });
    }

    /// An action may resolve under another name than it was declared by, as an Opportunity Attack does.
    fn take_declared(&mut self, actor: &Option<Id>, action: &Name) -> Option<Deed> {
        let is_open = |deed: &Deed| deed.actor == *actor && deed.ending.is_none();
        let named = self.find(|deed| is_open(deed) && deed.action == *action);
        let holder = || {
            self.find(|deed| is_open(deed) && R::CATALOG.story.wrappers.contains(&&*deed.action))
        };
        self.take_deed(named.or_else(holder)?)
    }

    fn take_deed(&mut self, index: usize) -> Option<Deed> {
        match std::mem::take(&mut self.beats.get_mut(index)?.lead) {
            Lead::Deed(deed) => Some(*deed),
            _ => None,
        }
    }

    fn find(&self, test: impl Fn(&Deed) -> bool) -> Option<usize> {
        let mut latest = self.beats.iter().enumerate().rev().take(LOOK_BACK);
        latest.find(|(_, beat)| beat.deed().is_some_and(&test)).map(|(index, _)| index)
    }

    fn is_correction(&self) -> bool {
        self.beats.last().is_some_and(|beat| matches!(beat.lead, Lead::Order(_)))
    }

    fn add_deed(&mut self, deed: Deed) {
        self.beats.push(Beat { lead: Lead::Deed(Box::new(deed)), consequences: Vec::new() });
    }

    fn add(&mut self, subject: &Id, predicate: String) {
        let subject = self.projection.sight.name(subject).into();
        self.attach(Consequence { subject, predicate, is_deed: false });
    }

    /// Adds an event's own sentence as a consequence.
    fn add_sentence(&mut self, text: &str) {
        let (text, latest) = (text.strip_suffix('.').unwrap_or(text), self.beats.last());
        let subject = latest.and_then(|beat| match beat.consequences.last() {
            Some(last) => Some(&*last.subject),
            None => Some(self.projection.sight.name_of(beat.deed()?.actor.as_ref())),
        });
        let split = subject
            .and_then(|subject| Some((subject, text.strip_prefix(subject)?.strip_prefix(' ')?)));
        let (subject, predicate) = split.unwrap_or(("", text));
        let consequence =
            Consequence { subject: subject.into(), predicate: predicate.into(), is_deed: true };
        self.attach(consequence);
    }

    /// Adds an event's own sentence as a beat.
    fn add_aside(&mut self, event: &CoreEvent) {
        self.beats.push(Beat::default());
        self.add_sentence(&self.projection.sentence(event));
    }

    fn attach(&mut self, consequence: Consequence) {
        match self.beats.last_mut() {
            Some(beat) => beat.consequences.push(consequence),
            None => self.beats.push(Beat { lead: Lead::Nothing, consequences: vec![consequence] }),
        }
    }

    fn start_line(&mut self, beat: Beat) {
        self.end_line();
        self.beats.push(beat);
    }

    fn say(&mut self, line: String) {
        self.end_line();
        self.lines.push(line);
    }

    fn end_line(&mut self) {
        let sentences: Vec<_> =
            self.beats.drain(..).filter_map(|beat| self.projection.beat_sentence(&beat)).collect();
        self.lines.extend(sentences.chunks(LINE_BEATS).map(|line| line.join(" ")));
    }
}
