//! What standing orders make of the answers that are on offer.

use crate::engine::{
    judge::LegalAction,
    model::{Action, Combatant, StandingOrder, State, Willingness, Window},
    primitives::{Cost, Name},
    ruleset::Ruleset,
};

pub(super) enum Instruction<R: Ruleset> {
    Ask,
    Take(Action<R>),
    /// Take the default; `ordered` says whether a standing order had a part in that.
    Decline {
        ordered: bool,
    },
}

/// What `combatant`'s standing orders make of these legal answers.
/// `advise` gives the policy's answer and its cost.
pub(super) fn instruction<R: Ruleset>(
    state: &State<R>,
    combatant: &Combatant<R>,
    window: &Window,
    answers: &[LegalAction<R>],
    default: Option<&Action<R>>,
    advise: impl FnOnce() -> Option<(Action<R>, Cost)>,
) -> Instruction<R> {
    let orders = state.standing_orders(combatant);
    // The first release let a custom action be called `any`.
    let covers_all =
        |on: &Name| on == StandingOrder::ANY && state.custom_action(combatant, on).is_none();
    let governing = |answer: &LegalAction<R>| {
        let name = answer.action.name();
        orders.clone().enumerate().find(|(_, order)| {
            order.on == name
                || order.on == window.kind
                || answer.using.contains(&order.on)
                || covers_all(&order.on)
        })
    };
    // The default is no reason to ask, but an order may prefer it by name.
    let counts = |answer: &&LegalAction<R>| {
        let named = |order: &StandingOrder| {
            order.on != window.kind && !covers_all(&order.on) && order.answer == Willingness::Always
        };
        Some(&answer.action) != default || governing(answer).is_some_and(|(_, order)| named(order))
    };
    let is_auto =
        |answer| governing(answer).is_some_and(|(_, order)| order.answer == Willingness::Auto);
    let advice = answers.iter().any(is_auto).then(advise).flatten();
    let wanted = answers.iter().filter(counts).filter_map(|answer| {
        let Some((rank, order)) = governing(answer) else {
            return (!window.quiet).then_some((usize::MAX, None));
        };
        let (action, cost) = match order.answer {
            Willingness::Never => return None,
            Willingness::Ask | Willingness::Always => (&answer.action, &answer.cost),
            Willingness::Auto => advice
                .as_ref()
                .map(|(action, cost)| (action, cost))
                .filter(|(action, _)| action.name() == answer.action.name())?,
        };
        let leaves = |(pool, kept): (&Name, i32)| {
            cost.get(pool) == 0 || combatant.value(pool) - cost.get(pool) >= kept
        };
        order
            .keep
            .iter()
            .all(leaves)
            .then_some((rank, (order.answer != Willingness::Ask).then_some(action)))
    });
    match wanted.min_by_key(|(rank, _)| *rank) {
        Some((_, Some(action))) => Instruction::Take(action.clone()),
        Some((_, None)) => Instruction::Ask,
        None => Instruction::Decline { ordered: answers.iter().any(|a| governing(a).is_some()) },
    }
}
