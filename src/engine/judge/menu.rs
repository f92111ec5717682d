//! The actions that a game proposes, and the sifting that turns them into options.

use super::check::{Check, Occasion};
use crate::engine::{
    model::{Action, Invitation},
    primitives::{Code, Cost, Effort, Id, Refusal},
    ruleset::Ruleset,
};

/// Where a game proposes actions.
pub struct Menu<R: Ruleset> {
    groups: Vec<Group<R>>,
    brief: bool,
}

struct Group<R: Ruleset> {
    field: Option<&'static str>,
    actions: Vec<Action<R>>,
    vouched: Vec<Variant<R>>,
}

/// An action that differs from an option's own in one field.
#[derive(Clone, Debug)]
pub struct Variant<R: Ruleset> {
    pub action: Action<R>,
    pub cost: Cost,
    /// For a move: how much movement it uses.
    pub movement: Option<i32>,
    /// For a move: who could interrupt it.
    pub provokes: Vec<Id>,
}

/// A legal action, with the other values that one of its fields can take.
#[derive(Clone, Debug)]
pub struct LegalAction<R: Ruleset> {
    pub action: Action<R>,
    pub cost: Cost,
    pub targets: Vec<Id>,
    pub choices: Option<(&'static str, Vec<Variant<R>>)>,
}

/// What one actor can do on one occasion, and why not the rest.
#[derive(Clone, Debug, Default)]
pub struct Listing<R: Ruleset> {
    pub legal: Vec<LegalAction<R>>,
    pub refused: Vec<(Action<R>, Refusal)>,
}

impl<R: Ruleset> Menu<R> {
    /// Whether only the first legal action of each proposal is wanted, so a long search can stop.
    pub fn is_brief(&self) -> bool {
        self.brief
    }

    pub fn add(&mut self, action: R::Action) {
        self.propose(None, vec![Action::Game(action)]);
    }

    /// Proposes actions that differ only in `field`. The first legal one is the option, and all
    /// the legal ones are its choices.
    pub fn vary(&mut self, field: &'static str, actions: impl IntoIterator<Item = R::Action>) {
        self.propose(Some(field), actions.into_iter().map(Action::Game).collect());
    }

    /// As [`vary`](Self::vary), where checking each would repeat a search: the game vouches that
    /// if the first variant is legal, all are.
    pub fn vouch(&mut self, field: &'static str, variants: Vec<Variant<R>>) {
        let actions = variants.iter().take(1).map(|variant| variant.action.clone()).collect();
        self.groups.push(Group { field: Some(field), actions, vouched: variants });
    }

    fn propose(&mut self, field: Option<&'static str>, actions: Vec<Action<R>>) {
        self.groups.push(Group { field, actions, vouched: Vec::new() });
    }
}

impl<R: Ruleset> Check<'_, R> {
    /// Everything that the game and the house rules allow. `invited` says what the latter offer
    /// in answer to a window; `brief` leaves out the choices, and so does running low on effort.
    pub(super) fn list(&self, invited: &Invitation, brief: bool) -> Listing<R> {
        let mut menu = Menu { groups: Vec::new(), brief: brief || self.effort.is_low() };
        let granted = matches!(self.occasion, Occasion::Granted);
        if !granted || !invited.built_in.is_empty() {
            R::menu(self, &mut menu);
        }
        if granted {
            let is_granted = |action: &Action<R>| invited.built_in.contains(&action.name());
            menu.groups.retain(|group| group.actions.first().is_some_and(is_granted));
        }

        let mut listing = Listing::default();
        for group in menu.groups {
            self.sift(group.field, group.actions, group.vouched, brief, &mut listing);
        }
        self.list_house_actions(invited, brief, &mut listing);
        listing
    }

    /// Lists the first of `actions` that is legal, with the rest as the choices for `field`.
    pub(super) fn sift(
        &self,
        field: Option<&'static str>,
        actions: impl IntoIterator<Item = Action<R>>,
        vouched: Vec<Variant<R>>,
        brief: bool,
        listing: &mut Listing<R>,
    ) {
        let brief = brief || self.effort.is_low();
        self.effort.spend(vouched.len() * Effort::DETAIL);
        let (mut first, mut refused, mut variants) = (None, None, Vec::new());
        for action in actions {
            match self.plan(&action) {
                Ok(plan) => {
                    let (cost, targets) = (plan.cost, plan.targets);
                    first.get_or_insert_with(|| (action.clone(), cost.clone(), targets));
                    if brief || field.is_none() {
                        break;
                    }
                    self.effort.spend(Effort::DETAIL);
                    variants.push(Variant { action, cost, movement: None, provokes: Vec::new() });
                }
                Err(_) if self.effort.is_spent() => return,
                // No other target would make it the actor's turn.
                Err(refusal) if refusal.code == Code::NOT_YOUR_TURN && field == Some("target") => {
                    refused.get_or_insert((action, refusal));
                    break;
                }
                // The game proposed someone hidden, whom the refusal would name.
                Err(refusal) if refusal.code == Code::UNKNOWN_COMBATANT => {}
                // A want of points holds whatever the target, so it is the more useful reason.
                Err(refusal) if refused.is_none() || refusal.is_about_cost() => {
                    refused = Some((action, refusal));
                }
                Err(_) => {}
            }
        }
        let Some((action, cost, targets)) = first else { return listing.refused.extend(refused) };
        let variants = if vouched.is_empty() { variants } else { vouched };
        let choices = field.filter(|_| !brief).map(|field| (field, variants));
        listing.legal.push(LegalAction { action, cost, targets, choices });
    }
}

impl Refusal {
    fn is_about_cost(&self) -> bool {
        self.code.short_pool().is_some() || self.code == Code::CANNOT_PAY
    }
}
