//! An ability is a short way to write a passive of the rule language. This writes it out.

use indexmap::IndexMap;
use strum::VariantArray;

use super::ability::{Ability, AbilityTrigger, Addend, Boost, Kind};
use crate::{
    engine::{
        primitives::{Formula, Name},
        rules::{CustomTrigger, Passive, Relation, Timing},
    },
    rulesets::sky::{
        catalog::{
            Access, DAMAGE_MULTIPLES, DEFENSE_DAMAGE, EXTRA_LETHAL, FREE_HANDS, UNCOUNTERABLE, Verb,
        },
        dice::ActionDie,
        resolve::RESULT,
    },
};

impl Ability {
    #[inline]
    pub fn passive(&self) -> &Passive {
        self.translation.get_or_init(|| Box::new(self.translate()))
    }

    fn translate(&self) -> Passive {
        let hands =
            self.free_hands.and_then(|count| FREE_HANDS.get(usize::try_from(count - 1).ok()?));
        let mut rule = Passive {
            description: self.summary.clone(),
            requires: self.requires.clone(),
            needs: self.weapon.iter().cloned().chain(hands.map(|need| Name::from(*need))).collect(),
            adds: self.boost.map(Boost::adds).unwrap_or_default(),
            triggers: self.triggers.iter().map(|trigger| trigger.translate(self.kind)).collect(),
            cost: self.costs.first().cloned().unwrap_or_default(),
            other_costs: self.costs.iter().skip(1).cloned().collect(),
            ..Passive::new(&self.id)
        };
        let named = |verb: &&Verb| self.actions.iter().any(|name| name == verb.name());
        let covered = |verb: &&Verb| {
            named(verb) || verb.basic().family().is_some_and(|(_, head)| named(&&head))
        };
        let verbs = |test: &dyn Fn(&&Verb) -> bool| {
            Verb::VARIANTS.iter().filter(test).map(|verb| Name::from(*verb)).collect::<Vec<_>>()
        };
        match self.kind {
            Kind::Reaction | Kind::Following | Kind::Counter => rule.offers = self.actions.clone(),
            Kind::Action => {
                rule.offers = verbs(&|verb| named(verb) && verb.access() == Access::Learned)
            }
            Kind::Declared => (rule.optional, rule.when.actions) = (true, verbs(&covered)),
            Kind::Passive => {
                (rule.when.with, rule.when.actions) =
                    (self.weapon.iter().cloned().collect(), verbs(&covered))
            }
        }
        // It teaches only what anyone can do, and so is never used.
        if self.kind == Kind::Action && rule.offers.is_empty() {
            (rule.adds, rule.when.formula) = (IndexMap::new(), Some(0.into()));
        }
        rule
    }
}

impl AbilityTrigger {
    fn translate(&self, kind: Kind) -> CustomTrigger {
        let kind = match kind {
            Kind::Reaction => Timing::Reaction,
            Kind::Counter => Timing::Counter,
            _ => Timing::Following,
        };
        let widened = |name: &Name| {
            let family = name
                .parse::<Verb>()
                .ok()
                .and_then(|verb| verb.basic().family().filter(|(_, head)| *head == verb));
            family.map(|(mark, _)| Name::from(mark))
        };
        CustomTrigger::Action {
            kind,
            actions: self
                .actions
                .iter()
                .cloned()
                .chain(self.actions.iter().filter_map(widened))
                .collect(),
            by: None,
            against: if self.on_ally {
                Some(Relation::Ally)
            } else {
                (kind != Timing::Following).then_some(Relation::Owner)
            },
            outcomes: self.outcomes.iter().map(|outcome| outcome.name().into()).collect(),
            unless: self.unless.clone(),
            within: self.on_ally.then_some(0),
        }
    }
}

impl Boost {
    fn adds(self) -> IndexMap<Name, Formula> {
        let result = match self.add {
            Some(addend) => {
                let addend = if addend == Addend::Agility { "agility" } else { "amount" };
                Some(format!("{addend} + {}", self.bonus.unwrap_or(0)).as_str().into())
            }
            None => self.bonus.map(Formula::from),
        };
        let numbers = [
            (self.advantage.map_or("", ActionDie::advantage), self.advantage.map(|_| 1)),
            (DAMAGE_MULTIPLES, self.lethal_multiplier.map(|factor| factor - 1)),
            (EXTRA_LETHAL, self.extra_lethal),
            (DEFENSE_DAMAGE, self.defense_damage),
            (UNCOUNTERABLE, self.uncounterable.then_some(1)),
        ];
        let all = numbers
            .into_iter()
            .map(|(value, number)| (value, number.map(Formula::from)))
            .chain([(RESULT, result)]);
        all.filter_map(|(value, formula)| Some((value.into(), formula?))).collect()
    }
}

impl Kind {
    /// The kind of ability that a passive would be.
    pub fn of(rule: &Passive) -> Self {
        match rule.triggers.first() {
            _ if rule.optional => Self::Declared,
            _ if rule.offers.is_empty() => Self::Passive,
            Some(CustomTrigger::Action { kind, .. }) => (*kind).into(),
            _ => Self::Action,
        }
    }
}

impl From<Timing> for Kind {
    fn from(timing: Timing) -> Self {
        match timing {
            Timing::Reaction => Self::Reaction,
            Timing::Following => Self::Following,
            Timing::Counter => Self::Counter,
        }
    }
}
