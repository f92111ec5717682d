//! The actions that a game proposes, and the sifting that turns them into options.

use super::{
    check::{Check, Occasion, Plan},
    passives::USING,
};
use crate::engine::{
    model::{Action, IMPROVISE, Invitation},
    primitives::{Code, Cost, Effort, Id, Name, Refusal},
    ruleset::Ruleset,
};

/// Where a game proposes actions.
pub struct Menu<R: Ruleset> {
    groups: Vec<Group<R>>,
    brief: bool,
    /// The only types of action that can be options.
    only: Option<Vec<Name>>,
}

/// Actions that differ in one field.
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
    /// For an area: whom it catches, the hidden included.
    pub caught: Option<Vec<Id>>,
}

/// A legal action, with the other values that one of its fields can take.
#[derive(Clone, Debug)]
pub struct LegalAction<R: Ruleset> {
    pub action: Action<R>,
    pub cost: Cost,
    pub is_attack: bool,
    pub targets: Vec<Id>,
    /// For an area: whom it catches, the hidden included.
    pub caught: Option<Vec<Id>>,
    /// The passives that are bought with it, or offer it.
    pub using: Vec<Name>,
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

    /// Whether an action of this type could be an option, so that proposing others can be skipped.
    pub fn wants(&self, action: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(|name| name == action))
    }

    pub fn add(&mut self, action: R::Action) {
        self.propose(None, vec![Action::plain(action)]);
    }

    /// Proposes actions that differ only in `field`. The first legal one is the option, and all
    /// the legal ones are its choices.
    pub fn vary(&mut self, field: &'static str, actions: impl IntoIterator<Item = R::Action>) {
        self.propose(Some(field), actions.into_iter().map(Action::plain).collect());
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
    pub(in crate::engine) fn list(&self, invited: &Invitation, brief: bool) -> Listing<R> {
        let offered = self.asked.set_off.iter().flat_map(|rule| &rule.offers);
        let granted = || {
            invited
                .built_in
                .iter()
                .filter(|name| *name != IMPROVISE)
                .chain(offered)
                .cloned()
                .collect()
        };
        let only: Option<Vec<_>> = matches!(self.occasion, Occasion::Granted).then(granted);
        let mut menu = Menu { groups: Vec::new(), brief: brief || self.effort.is_low(), only };
        if menu.only.as_ref().is_none_or(|only| !only.is_empty()) {
            R::menu(self, &mut menu);
        }
        let mut listing = Listing::default();
        for Group { field, actions, vouched } in std::mem::take(&mut menu.groups) {
            if actions.first().is_some_and(|action| menu.wants(action.kind())) {
                self.sift_with_options(
                    field,
                    &mut actions.into_iter(),
                    &vouched,
                    brief,
                    &mut listing,
                );
            }
        }
        self.list_house_actions(invited, brief, &mut listing);
        listing
    }

    /// Lists a group as it is, and then with each option that can be bought with it.
    pub(super) fn sift_with_options(
        &self,
        field: Option<&'static str>,
        actions: &mut dyn Iterator<Item = Action<R>>,
        vouched: &[Variant<R>],
        brief: bool,
        listing: &mut Listing<R>,
    ) {
        let options: Vec<_> =
            self.state.passives(self.actor).filter(|rule| rule.optional).collect();
        if options.is_empty() {
            return self.sift(field, actions, vouched, brief, listing);
        }
        let (kept, refused): (Vec<_>, _) = (actions.collect(), listing.refused.len());
        self.sift(field, &mut kept.iter().cloned(), vouched, brief, listing);
        if listing
            .refused
            .get(refused)
            .is_some_and(|(_, refusal)| refusal.code == Code::NOT_YOUR_TURN)
        {
            return;
        }
        // Why an option cannot be bought is no reason why the action is grey.
        let refused = listing.refused.len();
        for option in options {
            let mut buying = kept.iter().filter_map(|action| action.clone().and_using(&option.id));
            self.sift(field, &mut buying, vouched, brief, listing);
        }
        listing.refused.truncate(refused);
    }

    /// Lists the first of `actions` that is legal, with the rest as the choices for `field`.
    pub(super) fn sift(
        &self,
        field: Option<&'static str>,
        actions: &mut dyn Iterator<Item = Action<R>>,
        vouched: &[Variant<R>],
        brief: bool,
        listing: &mut Listing<R>,
    ) {
        let brief = brief || self.effort.is_low();
        let (mut first, mut refused, mut variants) = (None, None, Vec::new());
        for action in actions {
            match self.plan(&action) {
                Ok(Plan { cost, targets, catch, using, attack, .. }) => {
                    let caught = catch.map(|catch| catch.ids);
                    first.get_or_insert_with(|| LegalAction {
                        action: action.clone(),
                        cost: cost.clone(),
                        is_attack: attack,
                        targets,
                        caught: caught.clone(),
                        using,
                        choices: None,
                    });
                    if brief || field.is_none() {
                        break;
                    }
                    self.effort.spend(Effort::DETAIL);
                    variants.push(Variant {
                        action,
                        cost,
                        movement: None,
                        provokes: Vec::new(),
                        caught,
                    });
                }
                Err(_) if self.effort.is_spent() => return,
                Err(refusal) if refusal.pointer.as_deref() == Some(USING) => break,
                // No other target would make it the actor's turn.
                Err(refusal)
                    if refusal.code == Code::NOT_YOUR_TURN
                        && matches!(field, Some("target" | "targets")) =>
                {
                    refused.get_or_insert((action, refusal));
                    break;
                }
                // The game proposed someone hidden, whom the refusal would name.
                Err(refusal) if refusal.code == Code::UNKNOWN_COMBATANT => {}
                // A want of points holds whatever the target, so it is the more useful reason.
                Err(refusal) if refused.is_none() || refusal.is_about_cost() => {
                    refused = Some((action, refusal))
                }
                Err(_) => {}
            }
        }
        let Some(mut listed) = first else { return listing.refused.extend(refused) };
        let choices = || {
            if vouched.is_empty() { variants } else { self.priced(vouched, listed.action.using()) }
        };
        listed.choices = field.filter(|_| !brief).map(|field| (field, choices()));
        listing.legal.push(listed);
    }

    /// The game vouches for its own costs, so where passives have a part one variant of each cost is judged after all.
    fn priced(&self, vouched: &[Variant<R>], using: &[Name]) -> Vec<Variant<R>> {
        self.effort.spend(vouched.len() * Effort::DETAIL);
        if using.is_empty()
            && self.asked.set_off.is_empty()
            && !self.state.has_changed_costs(self.actor)
        {
            return vouched.to_vec();
        }
        let mut prices: Vec<(Cost, Option<Cost>)> = Vec::new();
        let judged = |variant: &Variant<R>| {
            let action = using.iter().try_fold(variant.action.clone(), Action::and_using)?;
            if prices.iter().all(|(own, _)| *own != variant.cost) {
                prices.push((variant.cost.clone(), self.plan(&action).ok().map(|plan| plan.cost)));
            }
            let cost = prices.iter().find(|(own, _)| *own == variant.cost)?.1.clone()?;
            Some(Variant { cost, action, ..variant.clone() })
        };
        vouched.iter().take_while(|_| !self.effort.is_low()).filter_map(judged).collect()
    }
}

impl Refusal {
    fn is_about_cost(&self) -> bool {
        self.code.short_pool().is_some() || self.code == Code::CANNOT_PAY
    }
}
