//! The GM's `apply` order.

use crate::engine::{
    effects::Effect,
    model::{Combatant, HouseFrame, PendingEffects, State, Task},
    primitives::{
        AnyPosition, Area, AreaShape, Code, Id, Refusal, Region, refusal, unknown_combatant,
    },
    resolve::Cx,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary},
};
impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn apply(
        &mut self,
        actor: Option<Id>,
        mut targets: Vec<Id>,
        effects: Vec<Effect>,
        at: Option<AnyPosition>,
        area: Option<Area>,
    ) -> Result<(), Refusal> {
        let state = self.state();
        let find = |id: &Id| state.get(id).ok_or_else(|| unknown_combatant(id));
        let source =
            actor.as_ref().map(find).transpose().map_err(|refusal| refusal.at("/actor"))?;
        for (index, id) in targets.iter().enumerate() {
            let at = |refusal: Refusal| refusal.at(format_args!("/action/targets/{index}"));
            find(id).map_err(at)?;
            if targets.iter().take(index).any(|earlier| earlier == id) {
                return Err(at(refusal!(Code::INVALID, "{target} is named twice.", target = id)));
            }
        }
        let setting = Setting {
            has_target: true,
            has_area: at.is_some(),
            has_pending_damage: self.fight.pending.landing().is_some(),
            ..Setting::default()
        };
        Vocabulary::of(state)
            .validate_effects(&effects, setting)
            .map_err(|refusal| refusal.at("/action/effects"))?;

        let region = region(state, source, at, area)?;
        let mut rule = PendingEffects {
            region,
            ..PendingEffects::new(&"ruling".into(), actor.as_ref(), None, effects)
        };
        match region {
            _ if !targets.is_empty() => {}
            Some(region) => {
                targets = state.in_order(|one| {
                    let is_source =
                        actor.as_ref() == Some(&one.id) && region.area.shape != AreaShape::Burst;
                    !is_source
                        && one.out.is_none()
                        && state
                            .place_of(one)
                            .is_some_and(|place| state.covers(region, place, self.effort))
                })
            }
            None if actor.is_some()
                || setting.has_pending_damage && !rule.effects.iter().any(Effect::needs_target) => {
            }
            None => {
                return Err(refusal!(
                    Code::INVALID,
                    "Say whom the effects fall on, in `targets`, or where, in `at`."
                )
                .at("/action/targets"));
            }
        }
        if targets.is_empty() && region.is_some() {
            rule.effects.retain(|effect| !effect.needs_target());
        }
        self.begin(Task::House(HouseFrame::Each { effects: rule, waiting: targets }), None);
        Ok(())
    }
}

fn region<R: Ruleset>(
    state: &State<R>,
    source: Option<&Combatant<R>>,
    at: Option<AnyPosition>,
    area: Option<Area>,
) -> Result<Option<Region>, Refusal> {
    let at = at
        .map(|at| state.read_place(&at))
        .transpose()
        .map_err(|refusal| refusal.at("/action/at"))?;
    match (at, area, source.and_then(|source| state.place_of(source))) {
        (at, None, _) => Ok(at.map(Region::only)),
        (None, Some(_), _) => {
            Err(refusal!(Code::INVALID, "An `area` needs `at`, the place to aim it at.")
                .at("/action/at"))
        }
        (Some(at), Some(area), Some(from)) => Ok(Some(Region { area, from, at })),
        (Some(at), Some(area), None) if area.shape == AreaShape::Burst => {
            Ok(Some(Region { area, from: at, at }))
        }
        (Some(_), Some(_), None) => {
            Err(refusal!(Code::INVALID, "A cone or a line needs an `actor` to start from.")
                .at("/actor"))
        }
    }
}
