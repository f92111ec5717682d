//! Judging a spell: its casting time, focus, components, range, sight and targets.

use std::{borrow::Cow, collections::BTreeSet};

use super::{PlanBuilder, house::plan_deed, readiness::fit_mind};
use crate::{
    engine::{
        judge::Aim,
        primitives::{AnyPosition, Code, Name, Refusal, Slot, refusal},
        rules::CustomAction,
    },
    rulesets::shattered_wilds::{
        Check, Combatant, Plan, State,
        action::{Action, Spell},
        catalog::{
            Against, BAD_POSITION, CASTING_TIMES, CONJURE_DEBRIS, FOCUS_BONUS, FREE_FORM,
            FURTHER_HEX, FURTHER_TARGET, GRASPING_VINES, Kind, KnownSpell, MAGIC_SHOVE,
            NO_LINE_OF_SIGHT, SPELLS, School,
            terms::{ADJUSTED, AUGMENTED, CHANNEL, CONCENTRATE, HELD, SIGNATURE, SPELL},
        },
        combatant::{AP, BLINDED, FP, SP},
        map::{Cover, Ground, Hex, Obstruction, are_connected, is_walled},
        resolve::{Casting, Detail, What, spell_range},
        sheet::ComponentKind,
    },
};

/// The least that a spell must beat, however poor the defense.
const SPELL_DC: i32 = 15;
const UNMET: Code = Code::REQUIREMENT_UNMET;

/// A house rule's spell takes the place of the game's with the same id.
pub fn spell_rule<'a>(
    state: &'a State,
    caster: &'a Combatant,
    id: &str,
) -> Option<&'a CustomAction> {
    let own = state
        .custom_action(caster, id)
        .filter(|rule| rule.trigger.is_none() && School::among(&rule.traits).is_some());
    own.or_else(|| Some(&KnownSpell::named(id)?.rule))
}

pub fn plan(check: &Check, action: &Action) -> Result<Plan, Refusal> {
    let Action::Cast { spell, target, targets, at, warned, .. } = action else {
        return Err(check.not_triggered(action.kind().id()));
    };
    let Some(mut rule) = spell_rule(check.state, check.actor, spell).map(Cow::Borrowed) else {
        return Err(Refusal::unknown("spell", spell, SPELLS.iter().map(|known| &*known.rule.id))
            .at("/action/spell"));
    };
    let targets = targets.as_deref().unwrap_or_default();
    if spell == FREE_FORM && target.is_none() && targets.is_empty() {
        rule.to_mut().target = None;
    }
    for id in warned.iter().flatten() {
        check.combatant(id)?;
    }
    let is_spared = |one: &Combatant| {
        let is_warned = warned
            .as_ref()
            .map_or(!one.is_enemy_of(check.actor), |warned| warned.contains(&one.id));
        let is_unaffected = one.has(BLINDED)
            && rule
                .all_effects()
                .iter()
                .all(|effect| effect.condition_given().is_some_and(|name| name == BLINDED));
        one.id == check.actor.id || is_warned || is_unaffected
    };
    let spared = if rule.area.is_some() { check.state.in_order(is_spared) } else { Vec::new() };
    let at = at.map(|hex| AnyPosition::of(&hex));
    let aim = Aim { target: target.as_ref(), targets, at: at.as_ref(), spared: &spared };
    check.plan_rule(&rule, aim, 1, &|check, deed| plan_deed(check, deed, Some(action)))
}

fn misplaced(field: &str, why: &str) -> Refusal {
    refusal!(Code::INVALID, "`{field}` {why}.", field = field, why = why)
        .at(format_args!("/action/{field}"))
}

impl PlanBuilder<'_> {
    /// The first release's three spells, which are always plain casts.
    pub fn spell_attack(
        &mut self,
        spell: Spell,
        named: Option<&[ComponentKind]>,
    ) -> Result<(), Refusal> {
        let (actor, id) = (self.actor(), <&str>::from(spell));
        self.check.require(actor.sheet.is_caster(), || {
            refusal!(UNMET, "{actor} is not a Caster.", actor = &actor.id)
        })?;
        self.use_components(id, named)?;
        if let Some(contest) = &mut self.act.contest {
            (contest.stat, contest.against, contest.dc) =
                (actor.sheet.casting_stat(), Some(Against::Realm(spell.realm())), Some(SPELL_DC));
        }
        if let Some(rule) = KnownSpell::named(id).map(|known| &known.rule) {
            self.act.add_bonus(id, rule.check.as_ref().and_then(|check| check.bonus).unwrap_or(0));
            self.act.marks.push(rule.id.clone());
            self.act
                .marks
                .extend(School::among(&rule.traits).map(|school| <&str>::from(school).into()));
        }
        self.act.add_bonus("obscured", if self.act.situation.obscured { -6 } else { 0 });
        Ok(())
    }

    /// Makes a rule a spell. One that is taken as a custom action, with no `cast`, is a plain one.
    pub fn cast(&mut self, cast: Option<&Action>) -> Result<(), Refusal> {
        let (check, spell) = (self.check, self.act.what.name());
        let plain = Action::plain(Kind::Cast, &check.actor.id);
        let Action::Cast {
            ap,
            fp,
            components,
            picks,
            description,
            school,
            held,
            modifier,
            hexes,
            ..
        } = cast.unwrap_or(&plain)
        else {
            return Ok(());
        };
        check.require(
            check.actor.sheet.is_caster() || check.actor.knows(check.state, Kind::Cast),
            || refusal!(UNMET, "{actor} is not a Caster.", actor = &check.actor.id),
        )?;
        fit_mind(check, &self.act.what, true, false)?;
        check.house_conditions_allow(&Kind::Cast.name())?;
        check.gm_only("modifier", modifier.is_some())?;
        let is_free_form = spell == FREE_FORM;
        let free_form_fields = [
            ("description", description.is_some()),
            ("school", school.is_some()),
            ("held", held.is_some()),
        ];
        if let Some((field, _)) =
            free_form_fields.into_iter().find(|(_, given)| *given && !is_free_form)
        {
            return Err(misplaced(field, "is only for a free-form spell"));
        }
        if is_free_form && description.is_none() {
            return Err(misplaced("description", "must say what a free-form spell is to do"));
        }
        if picks.is_some() && spell != MAGIC_SHOVE {
            return Err(misplaced("picks", "is only for Magic Shove"));
        }
        let hexes = hexes.clone().unwrap_or_default();
        self.take_time(ap.unwrap_or(2), fp.unwrap_or(1))?;
        self.use_components(&spell, components.as_deref())?;
        self.fill(&spell, &hexes)?;
        self.aim_spell(&hexes)?;
        self.act.add_bonus("ruling", modifier.map_or(0, i32::from));
        self.act.marks.extend(
            [CONCENTRATE, Kind::Cast.id()]
                .into_iter()
                .chain(school.map(<&str>::from))
                .map(Name::from),
        );
        let is_held = *held == Some(true)
            || matches!(&self.act.what, What::House(deed) if deed.has_trait(HELD));
        self.act.casting = Some(Box::new(Casting {
            is_held,
            hexes,
            picks: picks.clone().unwrap_or_default(),
            description: description.clone(),
        }));
        Ok(())
    }

    fn take_time(&mut self, ap: u8, fp: u8) -> Result<(), Refusal> {
        let time = CASTING_TIMES
            .get(usize::from(ap).wrapping_sub(1))
            .ok_or_else(|| misplaced("ap", "is from 1 to 4"))?;
        self.check.require((1..=ap).contains(&fp), || {
            refusal!(UNMET, "A spell takes no more FP than AP.").at("/action/fp")
        })?;
        self.cost.add(AP, ap.into());
        self.cost.add(FP, fp.into());
        self.act.add_bonus("casting_time", *time);
        self.act.add_bonus("focus", FOCUS_BONUS * (i32::from(fp) - 1));
        self.act.mark_if((ap, fp) != (2, 1), ADJUSTED);
        self.act.mark_if((ap, fp) != (2, 1), AUGMENTED);
        Ok(())
    }

    fn use_components(
        &mut self,
        spell: &str,
        named: Option<&[ComponentKind]>,
    ) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.actor());
        let usable =
            actor.sheet.component_kinds().iter().filter_map(|kind| actor.usable_component(*kind));
        if let Some(missing) =
            named.into_iter().flatten().find(|kind| actor.usable_component(**kind).is_none())
        {
            check.require(false, || {
                refusal!(
                    UNMET,
                    "{actor} cannot use a {kind} component now.",
                    actor = &actor.id,
                    kind = <&str>::from(missing)
                )
            })?;
        }
        let any_free = usable.clone().any(|component| component.sp_cost == 0);
        let chosen: Vec<_> = usable
            .filter(|component| {
                named.map_or(component.sp_cost == 0 || !any_free, |kinds| {
                    kinds.contains(&component.kind)
                })
            })
            .collect();
        check.require(!chosen.is_empty(), || {
            refusal!(UNMET, "{actor} has no spell component to use.", actor = &actor.id)
        })?;
        self.cost.add(SP, chosen.iter().map(|component| i32::from(component.sp_cost)).sum());
        self.act.mark_if(true, SPELL);
        self.act.mark_if(
            chosen.iter().any(|component| component.kind == ComponentKind::Focal),
            CHANNEL,
        );
        self.act.mark_if(
            actor.sheet.signature_spell.as_deref().map(Name::from).is_some_and(|own| own == spell),
            SIGNATURE,
        );
        self.act.detail =
            Detail::Components(chosen.iter().map(|component| component.kind).collect());
        Ok(())
    }

    /// Holds `hexes` to the spell, and prices them.
    fn fill(&mut self, spell: &Name, hexes: &[Hex]) -> Result<(), Refusal> {
        let count = hexes.len() as i32;
        let price = match KnownSpell::named(spell).and_then(|known| known.per_hex) {
            Some(_) if count == 0 => {
                return Err(misplaced("hexes", "must say which hexes of the map the spell fills"));
            }
            Some(each) => each * count,
            None if count == 0 => return Ok(()),
            None if spell == FREE_FORM => FURTHER_HEX * (count - 1),
            None => return Err(misplaced("hexes", "is only for a spell that fills hexes")),
        };
        let map = self.check.state.map().ok_or_else(|| misplaced("hexes", "needs a map"))?;
        if hexes.iter().collect::<BTreeSet<_>>().len() < hexes.len() {
            return Err(misplaced("hexes", "names a hex twice"));
        }
        for &hex in hexes {
            let ground = map.at(hex).terrain;
            if !map.contains(hex) {
                return Err(Obstruction::Edge.refusal(BAD_POSITION, hex));
            }
            if ground == Ground::Blocked {
                return Err(Obstruction::Wall.refusal(BAD_POSITION, hex));
            }
            self.check.require(spell != CONJURE_DEBRIS || ground == Ground::Open, || {
                refusal!(
                    BAD_POSITION,
                    "Debris is conjured on open ground, and {hex} is not.",
                    hex = hex
                )
            })?;
        }
        self.check.require(are_connected(hexes), || {
            refusal!(BAD_POSITION, "A spell's hexes must be connected.")
        })?;
        self.act.add_bonus("hexes", price);
        self.act.mark_if(count > 1, AUGMENTED);
        Ok(())
    }

    /// Prices range, sight and further targets. An area is aimed at a hex, whoever it catches.
    fn aim_spell(&mut self, hexes: &[Hex]) -> Result<(), Refusal> {
        let (check, state, actor) = (self.check, self.check.state, self.actor());
        let What::House(deed) = &self.act.what else { return Ok(()) };
        let ids = self.act.unsettled().filter(|_| !deed.is_area());
        let targets: Vec<_> = ids.filter_map(|id| state.get(id)).collect();
        let mut farthest = if deed.is_area() && state.map().is_none() {
            self.act.situation.distance.map_or(1, i32::from)
        } else {
            0
        };
        let mut is_unseen = false;
        for target in targets.iter().filter(|target| target.id != actor.id) {
            farthest = farthest.max(self.act.distance(actor, target));
            is_unseen |= check.forced
                && (target.is_concealed_from(actor)
                    || self.act.cover(state, actor, target) == Cover::Total);
        }
        for (hex, (map, from)) in hexes
            .iter()
            .copied()
            .chain(deed.aimed_at().map(Hex::from))
            .zip(state.map().zip(actor.position).into_iter().cycle())
        {
            check
                .effort
                .spend(3 * map.listed().min(12 * from.distance(hex).unsigned_abs() as usize));
            farthest = farthest.max(from.distance(hex));
            is_unseen |= is_walled(map, from, hex);
        }
        check.require(!is_unseen, || {
            refusal!(
                NO_LINE_OF_SIGHT,
                "{actor} cannot see where the spell is to fall.",
                actor = &actor.id
            )
        })?;
        if deed.name == GRASPING_VINES {
            targets.iter().try_for_each(|target| require_vegetation(check, target))?;
        }
        let further = targets.len().saturating_sub(1) as i32;
        self.act.add_bonus("range", spell_range(state, actor, farthest));
        self.act.add_bonus("further_targets", FURTHER_TARGET * further);
        self.act.add_bonus("unseen", if is_unseen { -12 } else { 0 });
        self.act
            .add_bonus("obscured", if self.act.situation.obscured && !is_unseen { -6 } else { 0 });
        self.act.mark_if(further > 0, AUGMENTED);
        Ok(())
    }
}

/// With no map, the caster is taken at its word.
fn require_vegetation(check: &Check, target: &Combatant) -> Result<(), Refusal> {
    let is_near = check.state.map().zip(target.position).is_none_or(|(map, at)| {
        at.neighbors().into_iter().chain([at]).any(|hex| map.at(hex).vegetation)
    });
    check.require(is_near, || {
        refusal!(UNMET, "There is no vegetation in or next to {target}'s hex.", target = &target.id)
    })
}
