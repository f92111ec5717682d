//! A game's hold on the fight while a command runs: read the state, and emit events.

use crate::engine::{
    model::{
        Agent, Closed, Combatant, CoreEvent, Event, Fight, HowClosed, Moment, Pending, Pool,
        PromptKey, StackItem, State, Task, Trigger, Verdict, Wait,
    },
    primitives::{Condition, Effort, Id, Limits, Modifier, Name, Refusal, Roll, Seed, json_length},
    rules::Happening,
    ruleset::Ruleset,
};

pub struct Cx<'a, R: Ruleset> {
    pub(in crate::engine) fight: &'a mut Fight<R>,
    pub(in crate::engine) events: Vec<Event<R>>,
    pub(in crate::engine) seed: Seed,
    pub(in crate::engine) limits: &'a Limits,
    pub(in crate::engine) effort: Effort<'a>,
    /// Whether its events are stored, and so are charged for their size.
    pub(in crate::engine) is_stored: bool,
    /// Whether the log has said that effort ran low.
    is_cut_short: bool,
    /// The stack item whose frame is lent to the game, while one is.
    pub(super) running: Option<usize>,
    pub(super) prompts_opened: u32,
    /// Who gave the command.
    pub(in crate::engine) by: Agent,
    /// The version of the action that the command belongs to.
    pub(in crate::engine) chain: u64,
    /// How many actions standing orders have taken.
    pub(super) standing_orders_followed: usize,
    /// The latest window's depth, and the number of events when it opened. Its offers need no
    /// second look until more happens.
    pub(super) offers_fresh: Option<(usize, usize)>,
    /// The first event that could not be applied: a fault in the rules, which fails the command.
    pub(in crate::engine) fault: Option<Refusal>,
}

impl<'a, R: Ruleset> Cx<'a, R> {
    pub(in crate::engine) fn new(
        fight: &'a mut Fight<R>,
        seed: Seed,
        effort: Effort<'a>,
        by: Agent,
    ) -> Self {
        let (running, prompts_opened, standing_orders_followed, offers_fresh, fault) =
            Default::default();
        let chain = fight.pending.chain;
        Self {
            fight,
            events: Vec::with_capacity(8),
            seed,
            limits: effort.limits(),
            effort,
            is_stored: true,
            is_cut_short: false,
            running,
            prompts_opened,
            by,
            chain,
            standing_orders_followed,
            offers_fresh,
            fault,
        }
    }

    pub fn effort(&self) -> Effort<'a> {
        self.effort
    }

    #[inline]
    pub fn state(&self) -> &State<R> {
        &self.fight.state
    }

    #[inline]
    pub fn get(&self, id: &Id) -> Option<&Combatant<R>> {
        self.effort.spend(self.fight.state.lookup_effort());
        self.fight.state.get(id)
    }

    pub fn emit(&mut self, event: R::Event) {
        self.record(Event::Game(event));
    }

    pub(in crate::engine) fn core(&mut self, event: CoreEvent) {
        self.note_event(&event);
        let is_standing = |cx: &Self, id: &Id| cx.state().get(id).is_some_and(R::is_standing);
        let may_fall = match &event {
            CoreEvent::PoolChanged { combatant, value: 0, .. }
            | CoreEvent::ConditionSet { combatant, .. } => Some(combatant),
            _ => None,
        };
        let may_fall = may_fall.filter(|id| is_standing(self, id)).cloned();
        self.record(Event::Core(event));
        if let Some(fallen) = may_fall.filter(|id| !is_standing(self, id)) {
            self.note(Moment::new(Happening::Fell, Some(&fallen), None));
        }
    }

    pub(in crate::engine) fn record(&mut self, event: Event<R>) {
        let (base, detail) =
            if self.is_stored { (Effort::EVENT, Effort::DETAIL) } else { (Effort::STEP, 4) };
        self.effort.spend(base + event.details() * detail + self.state().lookup_effort());
        match self.fight.state.apply(&event) {
            Ok(()) => self.events.push(event),
            Err(fault) => drop(self.fault.get_or_insert(fault)),
        }
    }

    pub(in crate::engine) fn pending(&mut self) -> &mut Pending<R> {
        &mut self.fight.pending
    }

    pub(in crate::engine) fn new_prompt(&mut self) -> PromptKey {
        self.prompts_opened += 1;
        PromptKey(self.fight.version, self.prompts_opened)
    }

    /// Whether so much work has been done that triggered actions and house effects are now dropped.
    /// The first time, the log says so.
    pub(super) fn must_cut_short(&mut self) -> bool {
        let is_low = self.effort.is_low();
        if is_low && !std::mem::replace(&mut self.is_cut_short, true) {
            self.core(CoreEvent::EffortLimitReached {});
        }
        is_low
    }

    // Pools, conditions and modifiers. Each does nothing to someone who has left.

    /// Moves a pool by `change`, as far as its range and any lock allow, and returns how far that was.
    pub fn adjust(&mut self, id: &Id, pool: &str, change: i32, cause: &str) -> i32 {
        let is_locked =
            |one: &&Combatant<R>| change < 0 && self.state().lock_on(one, pool).is_some();
        let Some(pool) =
            self.get(id).filter(|one| !is_locked(one)).and_then(|one| one.pool(pool)).cloned()
        else {
            return 0;
        };
        let (value, max) = (pool.value.saturating_add(change), pool.max);
        self.put_pool(id, pool, value, max, cause)
    }

    /// Sets a pool to `value`, or as near as its range allows.
    pub fn set_pool(&mut self, id: &Id, pool: &str, value: i32, cause: &str) {
        if let Some(pool) = self.get(id).and_then(|one| one.pool(pool)).cloned() {
            let max = pool.max;
            self.put_pool(id, pool, value, max, cause);
        }
    }

    fn put_pool(&mut self, id: &Id, old: Pool, value: i32, max: i32, cause: &str) -> i32 {
        let value = value.min(max).max(0);
        let change = value.saturating_sub(old.value);
        if change != 0 || max != old.max {
            let (combatant, pool, cause) = (id.clone(), old.name, cause.into());
            self.core(CoreEvent::PoolChanged { combatant, pool, change, value, max, cause });
        }
        change
    }

    /// Brings the maximums of `id`'s pools into line with its sheet and conditions.
    pub fn refit(&mut self, id: &Id, cause: &str) {
        let Some(combatant) = self.get(id) else { return };
        self.effort.spend(Effort::STEP + 4 * combatant.conditions.len());
        let fitted = R::pools(&combatant.sheet, &combatant.conditions).into_iter();
        let changed = fitted.filter_map(|fit| {
            let old = combatant.pool(&fit.name).filter(|old| old.max != fit.max)?;
            Some((old.clone(), fit.max))
        });
        for (old, max) in changed.collect::<Vec<_>>() {
            let value = old.value;
            self.put_pool(id, old, value, max, cause);
        }
    }

    pub fn end_condition(&mut self, id: &Id, name: &str, cause: &str) {
        self.end_conditions(id, cause, |condition| condition.name == name);
    }

    pub fn end_conditions(&mut self, id: &Id, cause: &str, test: impl Fn(&Condition) -> bool) {
        self.effort.spend(self.get(id).map_or(0, |bearer| bearer.conditions.len()));
        let held = self.get(id).into_iter().flat_map(|combatant| &combatant.conditions);
        for Condition { name, source, .. } in held.filter(|c| test(c)).cloned().collect::<Vec<_>>()
        {
            let (combatant, condition, cause) = (id.clone(), name.clone(), cause.into());
            self.core(CoreEvent::ConditionEnded { combatant, condition, source, cause });
            self.refit(id, &name);
        }
    }

    pub(in crate::engine) fn end_modifiers(&mut self, id: &Id, test: impl Fn(&Modifier) -> bool) {
        let held = self.get(id).into_iter().flat_map(|combatant| &combatant.modifiers);
        for source in held.filter(|m| test(m)).map(|m| m.source.clone()).collect::<Vec<_>>() {
            self.core(CoreEvent::ModifierEnded { combatant: id.clone(), source });
        }
    }

    // The log of an action.

    /// Logs a roll, and uses up the modifiers that were waiting for it.
    pub fn rolled(&mut self, id: &Id, roll: Roll) {
        let held = self.get(id).into_iter().flat_map(|combatant| &combatant.modifiers);
        let used = held.filter(|m| m.uses.is_some() && m.applies_to(&roll.purpose));
        let used: Vec<_> = used.cloned().collect();
        self.core(CoreEvent::Rolled { combatant: id.clone(), roll });
        for modifier in used {
            self.effort.spend(self.get(id).map_or(0, |bearer| bearer.modifiers.len()));
            let combatant = id.clone();
            self.core(match modifier.uses.filter(|uses| *uses > 1) {
                Some(uses) => CoreEvent::ModifierSet {
                    combatant,
                    modifier: Modifier { uses: Some(uses - 1), ..modifier },
                },
                None => CoreEvent::ModifierEnded { combatant, source: modifier.source },
            });
        }
    }

    /// Logs a roll again, with dice that were added to it. Its modifiers are not used up twice.
    pub fn amend_roll(&mut self, id: &Id, roll: Roll) {
        self.core(CoreEvent::Rolled { combatant: id.clone(), roll });
    }

    /// Logs how an action came out. Call it once the result is final, before the effects.
    pub fn resolve(&mut self, actor: &Id, action: &str, verdict: Verdict) {
        let Verdict { target, outcome, total, against, degree } = verdict;
        let (actor, action) = (Some(actor.clone()), action.into());
        self.core(CoreEvent::Resolved { actor, action, target, outcome, total, against, degree });
    }

    /// Logs that the running action comes to nothing, since its actor is now `reason`
    /// ("distracted", "out_of_reach").
    pub fn lose(&mut self, cause: &str) {
        if let Some(Trigger { actor, action, .. }) = self.trigger().cloned() {
            self.core(CoreEvent::ActionLost { actor: Some(actor), action, cause: cause.into() });
        }
    }

    /// Logs that `cause` took away actions that `actor` would have been offered, so that asking
    /// for one is `preempted`.
    pub fn strike_offer(&mut self, actor: &Id, kind: &str, actions: Vec<Name>, cause: &str) {
        self.lapse(None, actor, kind.into(), actions, cause.into());
    }

    pub(super) fn lapse(
        &mut self,
        key: Option<PromptKey>,
        actor: &Id,
        kind: Name,
        actions: Vec<Name>,
        cause: Name,
    ) {
        let how = HowClosed::Struck(cause.clone());
        self.pending().remember(Closed {
            key,
            actor: Some(actor.clone()),
            actions: actions.clone(),
            how,
        });
        self.core(CoreEvent::OfferLapsed { combatant: actor.clone(), kind, actions, cause });
    }

    // The stack.

    /// The action that the running frame resolves.
    pub fn trigger(&self) -> Option<&Trigger> {
        self.fight.pending.stack.get(self.running?)?.trigger.as_ref()
    }

    /// Says that the running frame now resolves this: a new target, or the next part of an action.
    pub fn set_trigger(&mut self, actor: &Id, action: &str, targets: Vec<Id>) {
        if let Some(item) = self.running.and_then(|depth| self.fight.pending.stack.get_mut(depth)) {
            item.trigger = Some(Trigger { actor: actor.clone(), action: action.into(), targets });
        }
    }

    /// The frame that called the running one, or whose window it answers.
    pub fn parent(&mut self) -> Option<&mut R::Frame> {
        let depth = self.running?.checked_sub(1)?;
        match &mut self.fight.pending.stack.get_mut(depth)?.task {
            Task::Game(frame) => Some(frame),
            Task::House(_) | Task::Void => None,
        }
    }

    /// The game's frames that are resolving, outermost first, less the running one.
    pub fn frames(&self) -> Vec<&R::Frame> {
        self.fight.pending.frames()
    }

    /// Starts a chore of the rules, which is nobody's action. It runs once the present step is over.
    pub fn push(&mut self, frame: R::Frame) {
        self.begin(Task::Game(frame), None);
    }

    pub(in crate::engine) fn begin(&mut self, task: Task<R>, trigger: Option<Trigger>) {
        let root = self.fight.pending.stack.len();
        // A shallow stack is small whatever it holds.
        if root >= Effort::SHALLOW_STACK && self.is_stored {
            self.effort.spend(json_length(&task) * Effort::PENDING_BYTE);
        }
        self.pending().stack.push(StackItem { task, root, trigger, wait: Wait::Nothing });
    }
}

impl<R: Ruleset> Cx<'_, R> {
    /// Notes that this command stands by itself, answering no prompt: an undo takes it back whole.
    pub(in crate::engine) fn begin_undo_step(&mut self) -> &mut Self {
        let (version, automatic) = (self.fight.version, self.by == Agent::Automatic);
        let pending = self.pending();
        // Undoing an automatic move alone would only have it made again.
        if !automatic {
            pending.undo_to = Some(version - 1);
        }
        if pending.stack.is_empty() {
            (pending.chain, pending.triggered) = (version, 0);
        }
        self.chain = version;
        self
    }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn set_hidden(&mut self, id: &Id, hidden: bool) {
        if self.get(id).is_some_and(|combatant| combatant.profile.hidden != hidden) {
            let combatant = id.clone();
            if !hidden {
                self.number_revealed(id);
            }
            self.core(if hidden {
                CoreEvent::Hidden { combatant }
            } else {
                CoreEvent::Revealed { combatant }
            });
        }
    }
}
