//! Judging a call on a higher power: a plea, or one of the fixed forms.

use super::{PlanBuilder, house::plan_deed, readiness::bar};
use crate::{
    engine::{
        judge::Aim,
        primitives::{Code, Name, Refusal, refusal},
        rules::CustomAction,
    },
    rulesets::shattered_wilds::{
        Check, Combatant, Plan,
        action::{Action, Form},
        catalog::{Kind, terms::DIVINE},
        combatant::{
            BLESSED, BLINDED, DISTRACTED, DISTRAUGHT, FP, FRIGHTENED, OFF_GUARD, SILENCED, VP,
        },
        resolve::Detail,
        sheet::{Tier, feat},
    },
};

/// What `cleanse` can end.
pub const CLEANSED: [&str; 6] = [OFF_GUARD, DISTRACTED, DISTRAUGHT, BLINDED, SILENCED, FRIGHTENED];

pub fn plan_form(check: &Check, form: Form, action: &Action) -> Result<Plan, Refusal> {
    let (Action::Channel { target, pool, condition, .. }, Some(rule)) = (action, form.rule())
    else {
        return Err(check.not_triggered(action.kind().id()));
    };
    refuse_strays(action)?;
    check.house_conditions_allow(&Kind::Channel.name())?;
    let target = check.combatant(target.as_ref().unwrap_or(&check.actor.id))?;
    let subject = match form {
        Form::Heal => Some(choice("pool", pool.as_ref(), &[VP, FP])?.unwrap_or(VP)),
        Form::Cleanse => {
            let named = choice("condition", condition.as_ref(), &CLEANSED)?;
            let held = CLEANSED
                .into_iter()
                .find(|name| named.is_none_or(|named| named == *name) && target.has(name));
            Some(held.ok_or_else(|| {
                refusal!(
                    Code::REQUIREMENT_UNMET,
                    "{target} has no such condition to cleanse.",
                    target = &target.id
                )
            })?)
        }
        _ => None,
    };
    let mut rule = CustomAction {
        range: Some(check.actor.influence_range(check.state)),
        cost: Kind::Channel.cost(),
        ..rule.clone()
    };
    for (effect, subject) in rule.effects.values_mut().flatten().zip(subject) {
        effect.turn_to(&subject.into());
    }
    let aim = Aim { target: Some(&target.id), targets: &[], at: None, spared: &[] };
    check.plan_rule(&rule, aim, 1, &|check, deed| plan_deed(check, deed, Some(action)))
}

fn choice(
    field: &str,
    given: Option<&Name>,
    known: &[&'static str],
) -> Result<Option<&'static str>, Refusal> {
    let find = |given: &Name| {
        known.iter().copied().find(|name| given == name).ok_or_else(|| {
            Refusal::unknown(field, given, known.iter().copied())
                .at(format_args!("/action/{field}"))
        })
    };
    given.map(find).transpose()
}

/// Refuses a field that belongs to another form.
fn refuse_strays(action: &Action) -> Result<(), Refusal> {
    let Action::Channel { form, plea, pool, condition, skill, .. } = action else { return Ok(()) };
    let fields = [
        ("plea", plea.is_some(), None),
        ("pool", pool.is_some(), Some(Form::Heal)),
        ("condition", condition.is_some(), Some(Form::Cleanse)),
        ("skill", skill.is_some(), Some(Form::Bless)),
    ];
    let stray = fields.into_iter().find(|(_, given, own)| *given && own != form);
    stray.map_or(Ok(()), |(field, ..)| {
        Err(refusal!(
            Code::INVALID,
            "`{field}` does not go with this form of channelling.",
            field = field
        )
        .at(format_args!("/action/{field}")))
    })
}

impl PlanBuilder<'_> {
    /// The GM says what a plea can reach, so it has no range.
    pub fn plead(&mut self, action: &Action) -> Result<(), Refusal> {
        let Action::Channel { plea: Some(plea), target, .. } = action else {
            return Err(refusal!(Code::INVALID, "Channelling needs a `plea` or a `form`.")
                .at("/action/plea"));
        };
        refuse_strays(action)?;
        self.act.targets.extend(
            target
                .as_ref()
                .map(|id| self.check.combatant(id))
                .transpose()?
                .map(|target| target.id.clone()),
        );
        self.act.detail = Detail::Plea(plea.clone());
        self.act.set_dc(None);
        self.act.mark_if(true, DIVINE);
        Ok(())
    }

    pub fn channel_form(
        &mut self,
        action: &Action,
        target: Option<&Combatant>,
    ) -> Result<(), Refusal> {
        let (Action::Channel { form, skill, .. }, Some(target)) = (action, target) else {
            return Ok(());
        };
        let (check, code) = (self.check, Code::REQUIREMENT_UNMET);
        let opposite = match form {
            Some(Form::Bless) => Some(FRIGHTENED),
            Some(Form::Frighten) => Some(BLESSED),
            _ => None,
        };
        if let Some(condition) = opposite.filter(|condition| target.has(condition)) {
            check.require(false, || {
                refusal!(
                    Code::INVALID_TARGET,
                    "That does nothing to {target}, who is {condition}.",
                    target = &target.id,
                    condition = &Name::from(condition)
                )
            })?;
        }
        self.act.mark_if(true, DIVINE);
        let Some(skill) = *skill else { return Ok(()) };
        if skill.tier() != Tier::Skill {
            return Err(refusal!(
                Code::INVALID,
                "A blessing names a skill, and not a realm or an attribute."
            )
            .at("/action/skill"));
        }
        check.require(check.actor.sheet.has_feat(feat::PERSONALIZED_BLESSING), || {
            refusal!(code, "It takes Personalized Blessing to name a skill.")
        })?;
        bar(check, &self.act.what, &[(SILENCED, true)])?;
        self.cost.add(FP, 1);
        self.act.detail = Detail::Skill(skill);
        Ok(())
    }
}
