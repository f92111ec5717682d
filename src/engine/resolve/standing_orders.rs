//! What standing orders make of the answers that are on offer.

use crate::engine::{
    judge::LegalAction,
    model::{Action, Combatant, StandingOrder, Willingness, Window},
    primitives::Name,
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
pub(super) fn instruction<R: Ruleset>(
    combatant: &Combatant<R>,
    window: &Window,
    answers: &[LegalAction<R>],
    default: Option<&Action<R>>,
) -> Instruction<R> {
    let orders = &combatant.profile.standing_orders;
    let governing = |answer: &LegalAction<R>| {
        let name = answer.action.name();
        orders.iter().enumerate().find(|(_, order)| {
            order.on == name || order.on == window.kind || answer.using.contains(&order.on)
        })
    };
    // The default is no reason to ask, but an order may prefer it by name.
    let counts = |answer: &&LegalAction<R>| {
        let named =
            |order: &StandingOrder| order.on != window.kind && order.answer == Willingness::Always;
        Some(&answer.action) != default || governing(answer).is_some_and(|(_, order)| named(order))
    };
    let wanted = answers.iter().filter(counts).filter_map(|answer| match governing(answer) {
        Some((rank, order)) => {
            let leaves = |(pool, kept): (&Name, i32)| {
                answer.cost.get(pool) == 0 || combatant.value(pool) - answer.cost.get(pool) >= kept
            };
            let open = order.answer != Willingness::Never && order.keep.iter().all(leaves);
            open.then_some((rank, order.answer, answer))
        }
        None => (!window.quiet).then_some((usize::MAX, Willingness::Ask, answer)),
    });
    match wanted.min_by_key(|(rank, ..)| *rank) {
        Some((_, Willingness::Always, answer)) => Instruction::Take(answer.action.clone()),
        Some(_) => Instruction::Ask,
        None => Instruction::Decline { ordered: answers.iter().any(|a| governing(a).is_some()) },
    }
}
