//! Setting up a [`Check`] for one actor: unprompted, or in a window. Submissions, options, standing
//! orders and the policy all come through here, which is what keeps them in agreement.

use std::borrow::Cow;

use super::{
    check::{Asked, Check, Occasion, Plan},
    menu::Listing,
};
use crate::engine::{
    model::{Action, Combatant, Fight, Invitation, State, Wait},
    primitives::{Code, Effort, Id, Refusal, refusal, unknown_combatant},
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Fight<R> {
    /// The fight as the caller knows it, when acting for `actor` on this occasion.
    fn known(&self, actor: &Id, caller: Caller, prompted: bool) -> Cow<'_, State<R>> {
        let owner = self.state.get(actor).filter(|owner| prompted && !owner.profile.hidden);
        // An offer that rested on a hidden enemy would give it away, whoever looks at it.
        let would_tell = |other: &Combatant<R>| owner.is_some_and(|owner| owner.is_enemy_of(other));
        let known = self
            .state
            .without_hidden(|other| caller.seat.controls(&other.id) && !would_tell(other));
        let size = self.state.roster.len();
        caller.effort.spend(if matches!(known, Cow::Owned(_)) { 2 * size } else { size / 8 });
        known
    }

    pub(super) fn with_check<T>(
        &self,
        state: &State<R>,
        actor: &Id,
        (occasion, asked): (Occasion<R>, &Asked<R>),
        (caller, forced): (Caller, bool),
        ask: impl FnOnce(&Check<R>) -> T,
    ) -> Result<T, Refusal> {
        let actor = state.get(actor).ok_or_else(|| unknown_combatant(actor))?;
        let (frames, by_gm, effort) = (&self.pending.frames(), caller.seat.is_gm(), caller.effort);
        let plan_effort = Effort::PLAN
            + 4 * state.lookup_effort()
            + state.combatant_effort(actor)
            + frames.len()
            + state.passives_effort();
        effort.charge(plan_effort)?;
        Ok(ask(&Check {
            state,
            actor,
            occasion,
            frames,
            by_gm,
            forced,
            though_down: false,
            effort,
            plan_effort,
            engaged: &[],
            offer: None,
            asked,
            whole: &self.state,
        }))
    }

    pub(super) fn plan_unprompted(
        &self,
        actor: &Id,
        action: &Action<R>,
        caller: Caller,
        forced: bool,
    ) -> Result<Plan<R>, Refusal> {
        let state = self.known(actor, caller, false);
        self.with_check(
            &state,
            actor,
            (Occasion::Unprompted, &Asked::default()),
            (caller, forced),
            |check| check.plan(action),
        )?
    }

    /// What `actor` could do if no prompt were open.
    pub fn list_unprompted(&self, actor: &Id, caller: Caller) -> Listing<R> {
        let state = self.known(actor, caller, false);
        let list = |check: &Check<R>| check.list(&Invitation::default(), false);
        self.with_check(
            &state,
            actor,
            (Occasion::Unprompted, &Asked::default()),
            (caller, false),
            list,
        )
        .unwrap_or_default()
    }

    /// The occasion on which the game itself offers `actor` answers in the window at `depth`.
    fn game_occasion(&self, depth: usize, actor: &Id) -> Option<Occasion<'_, R>> {
        let item = self.pending.stack.get(depth)?;
        let Wait::Answers { window, .. } = &item.wait else { return None };
        window
            .who
            .contains(actor)
            .then_some(Occasion::Answer { frame: item.frame()?, kind: &window.kind })
    }

    pub(in crate::engine) fn plan_answer(
        &self,
        depth: usize,
        actor: &Id,
        action: &Action<R>,
        caller: Caller,
        forced: bool,
    ) -> Result<Plan<R>, Refusal> {
        let state = self.known(actor, caller, !forced);
        let asked = self.asked(&state, depth, actor, caller.effort);
        let invited = asked.offering(action.kind()).next().is_some()
            || self.invitation(&state, depth, actor, caller.effort).offers(action);
        let Some(occasion) =
            (if invited { Some(Occasion::Granted) } else { self.game_occasion(depth, actor) })
        else {
            let (code, action) = (Code::NOT_TRIGGERED, &action.name());
            return Err(refusal!(code, "That prompt does not offer {action}.", action = action));
        };
        self.with_check(&state, actor, (occasion, &asked), (caller, forced), |check| {
            check.plan(action)
        })?
    }

    /// What a pass means in the window at `depth`, if not doing nothing.
    pub fn plan_default(
        &self,
        depth: usize,
        actor: &Id,
        effort: Effort,
    ) -> Option<(Action<R>, Plan<R>)> {
        let occasion @ Occasion::Answer { frame, .. } = self.game_occasion(depth, actor)? else {
            return None;
        };
        let action = Action::plain(R::default_answer(frame, actor)?);
        let plan = self.with_check(
            &self.state,
            actor,
            (occasion, &Asked::default()),
            (Caller::gm(effort), false),
            |check| check.plan(&action),
        );
        Some((action, plan.ok()?.ok()?))
    }

    /// The answers open to `actor` in the window at `depth`; `brief` leaves out their choices.
    pub fn list_answers(
        &self,
        depth: usize,
        actor: &Id,
        caller: Caller,
        brief: bool,
    ) -> Listing<R> {
        let state = self.known(actor, caller, true);
        let list = |occasion, asked: &Asked<R>, invited: &Invitation| {
            let list = |check: &Check<R>| check.list(invited, brief);
            self.with_check(&state, actor, (occasion, asked), (caller, false), list)
                .unwrap_or_default()
        };
        let (asked, invited) = (
            self.asked(&state, depth, actor, caller.effort),
            self.invitation(&state, depth, actor, caller.effort),
        );
        let own = self
            .game_occasion(depth, actor)
            .map(|occasion| list(occasion, &asked, &Invitation::default()));
        let mut listing = own.unwrap_or_default();
        if !invited.is_empty() || asked.offers_any() {
            let granted = list(Occasion::Granted, &asked, &invited);
            listing.legal.extend(granted.legal);
            listing.refused.extend(granted.refused);
        }
        listing
    }

    /// Asks what `actor` should do, in the window at `depth` or else unprompted. It plays fair: it knows of
    /// no hidden enemy.
    pub(in crate::engine) fn consult<T>(
        &self,
        actor: &Id,
        depth: Option<usize>,
        caller: Caller,
        advise: impl FnOnce(&Check<R>) -> Option<T>,
    ) -> Option<T> {
        let occasion =
            depth.map_or(Some(Occasion::Unprompted), |depth| self.game_occasion(depth, actor))?;
        let state = self.known(actor, caller, true);
        let asked =
            depth.map(|depth| self.asked(&state, depth, actor, caller.effort)).unwrap_or_default();
        self.with_check(&state, actor, (occasion, &asked), (caller, false), advise).ok()?
    }

    /// The same, of what house rules offer there.
    pub(in crate::engine) fn consult_house<T>(
        &self,
        actor: &Id,
        depth: usize,
        caller: Caller,
        advise: impl FnOnce(&Check<R>, &Invitation) -> Option<T>,
    ) -> Option<T> {
        let state = self.known(actor, caller, true);
        let (asked, invited) = (
            self.asked(&state, depth, actor, caller.effort),
            self.invitation(&state, depth, actor, caller.effort),
        );
        (!invited.is_empty() || asked.offers_any()).then_some(())?;
        self.with_check(&state, actor, (Occasion::Granted, &asked), (caller, false), |check| {
            advise(check, &invited)
        })
        .ok()?
    }
}
