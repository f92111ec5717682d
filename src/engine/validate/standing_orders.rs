//! Checking standing orders: a combatant's, and the table's.

use super::vocabulary::{Vocabulary, each, field, one_of, texts};
use crate::engine::{
    model::{Combatant, StandingOrder, State},
    primitives::Refusal,
    ruleset::Ruleset,
};

impl<R: Ruleset> Vocabulary<R> {
    /// Players edit these, so the names on offer come from the owner's rules and no one else's.
    pub(super) fn validate_standing_orders(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
    ) -> Result<(), Refusal> {
        let passives =
            state.house_passives(owner).filter(|rule| rule.is_latent()).map(|rule| &*rule.id);
        let rules: Vec<_> =
            state.custom_actions(owner).map(|rule| &*rule.id).chain(passives).collect();
        let pools = || owner.pools.iter().map(|pool| &*pool.name);
        self.validate_orders(&owner.profile.standing_orders, &rules, |pool| {
            one_of("pool", pool, pools())
        })
    }

    /// Everyone can read these, so they name only the table's own rules.
    pub(in crate::engine) fn validate_table_orders(&self, state: &State<R>) -> Result<(), Refusal> {
        let settings = state.table_settings();
        let (actions, passives) = (&settings.house_rules.actions, &settings.house_rules.passives);
        let rules: Vec<_> = actions
            .iter()
            .map(|rule| &*rule.id)
            .chain(passives.iter().map(|rule| &*rule.id))
            .collect();
        field(
            "/settings/standing_orders",
            self.validate_orders(&settings.standing_orders, &rules, |pool| self.pool(pool)),
        )
    }

    fn validate_orders(
        &self,
        orders: &[StandingOrder],
        rules: &[&str],
        has_pool: impl Fn(&str) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let kinds = R::CATALOG.prompts.iter().map(|info| info.topic.name);
        let known = [StandingOrder::ANY]
            .into_iter()
            .chain(kinds)
            .chain(rules.iter().copied())
            .chain(texts(&self.built_in));
        each("", orders, |order| {
            field("/on", one_of("prompt or action", &order.on, known.clone()))?;
            field("/keep", order.keep.iter().try_for_each(|(pool, _)| has_pool(pool)))
        })
    }
}
