//! Reading a character from the share string of the game's own sheet app.

mod feats;
mod gear;
mod text;

use std::str::FromStr;

use indexmap::IndexMap;
use strum::VariantNames;

use self::text::Lines;
use super::{
    catalog::CONDITIONS,
    combatant::{AP, DEAD, EXHAUSTION, FP, HEROISM, POISONED, SP, VP},
    sheet::{Class, Points, Race, Sheet, Stat, Upbringing, complete_sheet, specialized_skill},
};
use crate::{
    engine::primitives::{Code, Condition, Name, Refusal, Slot, refusal},
    game::{Imported, ShareHook},
    rulesets::shattered_wilds::catalog::KnownSpell,
    wire::{NewCharacter, PoolLevel, Problem},
};

/// Sentences about what is stored but not enforced, or was not taken over.
type Warnings = Vec<String>;

/// The key that stands for the string as a whole.
const SHARE: &str = "share";
const SIGNATURE_SPELL: &str = "core.SignatureSpell";
const POOLS: [(&str, &str); 5] = [
    ("VitalityPoint", VP),
    ("FocusPoint", FP),
    ("SpiritPoint", SP),
    ("HeroismPoint", HEROISM),
    ("ActionPoint", AP),
];

pub const HOOK: ShareHook = ShareHook {
    example: "bmFtZTogS2lyYQpMZXZlbDogMwpCb2R5OiAy",
    read: import,
    replace: succeed,
    blame: trace,
};

fn import(share: &str) -> Result<Imported, Problem> {
    let lines = Lines::of(share).map_err(|refusal| blame(SHARE, refusal))?;
    if ["name", "race", "class", "Level"].iter().all(|key| lines.get(key).is_none()) {
        let refusal =
            refusal!(Code::INVALID, "It holds no character: no name, race, class or Level.");
        return Err(blame(SHARE, refusal));
    }
    let mut reader = Reader { lines, warnings: Vec::new() };
    let (sheet, conditions) = (reader.sheet()?, reader.conditions()?);
    let character = NewCharacter {
        id: None,
        name: reader.lines.get("name").unwrap_or("Imported Character").into(),
        pools: reader.pools(&sheet, &conditions)?,
        sheet: Slot::of(&sheet),
        conditions,
        metadata: None,
        derived: None,
        key: None,
        saved_by: None,
        standing_orders: Vec::new(),
        cut_off: Vec::new(),
    };
    reader.own_up_to_the_rest();
    Ok(Imported { character, warnings: reader.warnings })
}

/// The imported character in the place of an `old` one, with what no share string carries.
fn succeed(old: NewCharacter, new: NewCharacter) -> Result<NewCharacter, Problem> {
    let Sheet { house_rules, overrides, class_feats, size, equipment, .. } = old.sheet.parse()?;
    let mut sheet = Sheet { house_rules, overrides, class_feats, size, ..new.sheet.parse()? };
    for item in sheet.equipment.iter_mut().filter(|item| item.house_rules.is_none()) {
        item.house_rules =
            equipment.iter().find(|old| old.id == item.id).and_then(|old| old.house_rules.clone());
    }
    let sheet = Slot::of(&sheet);
    Ok(NewCharacter { sheet, metadata: old.metadata, standing_orders: old.standing_orders, ..new })
}

/// A problem with an imported character's field, as one with the key that the field came from.
fn trace(problem: Problem) -> Problem {
    let pointer = problem.pointer.as_deref().unwrap_or_default();
    let key = match pointer.split('/').skip(1).collect::<Vec<_>>().as_slice() {
        ["name"] => "name".into(),
        ["sheet", "level"] => "Level".into(),
        ["sheet", "points", stat] => stat.parse().map_or_else(|_| SHARE.into(), Stat::title),
        ["sheet", "upbringing", "name"] => "upbringing".into(),
        ["sheet", "upbringing", field] => format!("upbringing.{field}"),
        ["sheet", "equipment", ..] => "equipment".into(),
        ["sheet", ..] => "feat".into(),
        _ => return problem,
    };
    name_key(&key, problem)
}

fn blame(key: &str, refusal: Refusal) -> Problem {
    name_key(key, refusal.into())
}

fn name_key(key: &str, problem: Problem) -> Problem {
    let mut facts = problem.facts.unwrap_or_default();
    facts.insert("key", key.into());
    let detail = format!("`{key}` cannot be imported. {}", problem.detail).into();
    Problem { detail, pointer: Some("/share".into()), facts: Some(facts), ..problem }
}

/// As much of a value as is worth quoting.
fn excerpt(value: &str) -> String {
    value.chars().take(60).collect()
}

fn whole_number(key: &str, value: &str, least: i32, most: i32) -> Result<i32, Problem> {
    value.parse().ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let refusal = refusal!(
            Code::INVALID,
            "`{given}` is not a whole number from {min} to {max}.",
            given = &*excerpt(value),
            min = least,
            max = most
        );
        blame(key, refusal)
    })
}

struct Reader {
    lines: Lines,
    warnings: Warnings,
}

impl Reader {
    fn sheet(&mut self) -> Result<Sheet, Problem> {
        let (level, mut points) = (self.points("Level")?, Points::default());
        for stat in Stat::all() {
            points.set(stat, self.points(&stat.title())?);
        }
        let (race, class) = (self.choice::<Race>("race")?, self.choice::<Class>("class")?);
        if let Some(half) = self.lines.get("race.half").map(excerpt) {
            self.warnings.push(format!("The second race, {half}, changes no stat, as in the app."));
        }
        let class = class.unwrap_or(Class::Fighter);
        self.warnings.extend(
            self.lines.under("feat.").filter_map(|(key, feat)| feats::misfit(key, feat, class)),
        );
        let (specializations, feats): (Vec<_>, Vec<_>) = self
            .lines
            .under("feat.")
            .map(|(_, feat)| feat)
            .partition(|feat| specialized_skill(feat).is_some());
        let signature_spell = self.lines.get(SIGNATURE_SPELL).map(excerpt);
        if let Some(spell) = signature_spell
            .as_ref()
            .filter(|spell| KnownSpell::named(&Name::from(&***spell)).is_none())
        {
            self.warnings.push(format!("The signature spell, {spell}, is not one of the game's."));
        }
        let equipment = self.lines.get("equipment").unwrap_or("[]");
        let mut sheet = Sheet {
            level,
            race: race.unwrap_or_default(),
            class: Some(class),
            class_feats: None,
            size: None,
            signature_spell: signature_spell.as_deref().map(Into::into),
            upbringing: self.upbringing()?,
            points,
            specializations: specializations.into_iter().filter_map(specialized_skill).collect(),
            feats: feats.into_iter().map(Into::into).collect(),
            equipment: gear::read(equipment, &mut self.warnings)
                .map_err(|refusal| blame("equipment", refusal))?,
            overrides: Default::default(),
            house_rules: Default::default(),
            training: Default::default(),
        };
        complete_sheet(&mut sheet, &[]).map_err(|refusal| trace(refusal.at("/sheet").into()))?;
        Ok(sheet)
    }

    /// Names the lines that nothing has read.
    fn own_up_to_the_rest(&mut self) {
        let is_read = |key: &str| {
            let own = [
                "name",
                "level",
                "race",
                "class",
                "upbringing",
                "feat",
                "equipment",
                "conditions",
                "consequences",
                "otherCircumstances",
            ];
            let head = key.split('.').next().unwrap_or_default();
            let mut known =
                own.into_iter().chain(POOLS.map(|(key, _)| key)).chain(Stat::all().map(Stat::id));
            known.any(|known| known.eq_ignore_ascii_case(head))
                || key.eq_ignore_ascii_case(SIGNATURE_SPELL)
        };
        let rest: Vec<_> = self
            .lines
            .under("")
            .filter(|(key, _)| !is_read(key))
            .map(|(key, _)| excerpt(key))
            .take(20)
            .collect();
        if !rest.is_empty() {
            self.warnings.push(format!(
                "These have no part in a fight, and are not kept: {}.",
                rest.join(", ")
            ));
        }
    }

    fn points(&self, key: &str) -> Result<u8, Problem> {
        let points = self.lines.get(key).map_or(Ok(0), |value| whole_number(key, value, 0, 100))?;
        Ok(points.try_into().unwrap_or_default())
    }

    fn choice<T: FromStr + VariantNames>(&self, key: &str) -> Result<Option<T>, Problem> {
        let unknown =
            |value| blame(key, Refusal::unknown(key, &excerpt(value), T::VARIANTS.iter().copied()));
        self.lines.get(key).map(|value| value.parse().map_err(|_| unknown(value))).transpose()
    }

    fn upbringing(&self) -> Result<Upbringing, Problem> {
        let attribute = |key, usual| {
            let named = self.lines.get(key).map(|value| Stat::named(&excerpt(value), &[]));
            named.unwrap_or(Ok(usual)).map_err(|refusal| blame(key, refusal))
        };
        let usual = Upbringing::default();
        Ok(Upbringing {
            name: Some(self.lines.get("upbringing").unwrap_or("Urban").into()),
            plus: attribute("upbringing.plus", usual.plus)?,
            minus: attribute("upbringing.minus", usual.minus)?,
        })
    }

    fn conditions(&mut self) -> Result<Vec<Condition>, Problem> {
        let mut held: IndexMap<Name, Condition> = IndexMap::new();
        for key in ["conditions", "consequences"] {
            let entries = self.lines.get(key).unwrap_or_default().split(',').map(str::trim);
            for entry in entries.filter(|entry| !entry.is_empty()).take(100) {
                let (name, rank) = entry.split_once(':').unwrap_or((entry, ""));
                let rank = Some(rank.trim()).filter(|rank| !rank.is_empty());
                let rank = rank.map(|rank| whole_number(key, rank, 0, 1000)).transpose()?;
                let name = Some(Name::from(name)).filter(|name| name != "death");
                let name = name.unwrap_or_else(|| DEAD.into());
                // The app writes a consequence that is over, and one without ranks such as Death, as 0.
                let is_over = rank == Some(0) && [EXHAUSTION, POISONED].contains(&&*name);
                if !CONDITIONS.iter().any(|known| name == known.name) {
                    self.warnings.push(format!("The condition {} is unknown.", excerpt(entry)));
                } else if !is_over {
                    let rank = rank.filter(|rank| *rank > 0);
                    held.insert(name.clone(), Condition { rank, ..Condition::new(&name) });
                }
            }
        }
        if let Some(other) = self.lines.get("otherCircumstances").map(excerpt) {
            self.warnings.push(format!("The other circumstances are not enforced: {other}"));
        }
        Ok(held.into_values().collect())
    }

    fn pools(
        &mut self,
        sheet: &Sheet,
        conditions: &[Condition],
    ) -> Result<IndexMap<Name, PoolLevel>, Problem> {
        const FULL: i32 = -1;
        let (full, mut left) = (sheet.pools(conditions), IndexMap::new());
        for (key, pool) in POOLS {
            let max = full.iter().find(|own| own.name == pool).map_or(0, |own| own.max);
            let stated = self.lines.get(key).map(|value| whole_number(key, value, FULL, 1000));
            match stated.transpose()?.filter(|value| *value != FULL && *value != max) {
                None => {}
                Some(_) if pool == AP => {
                    self.warnings.push(format!("{key} is ignored: a fight starts with {max} AP."))
                }
                Some(value) if value > max => {
                    self.warnings.push(format!("{key} is {value}, above its maximum of {max}."))
                }
                Some(value) => drop(left.insert(pool.into(), PoolLevel::Value(value))),
            }
        }
        Ok(left)
    }
}
