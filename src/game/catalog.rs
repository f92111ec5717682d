//! A game's catalog. The words for common actions, orders and settings are their schemas' own.

use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    engine::{
        model::{CommonAction, Order, Settings, TableSettings},
        primitives::{Code, Cost, Name, Slot},
        ruleset::{ActionInfo, Ruleset},
    },
    wire::{Catalog, CodeInfo, SettingInfo},
};

pub(super) fn of<R: Ruleset>() -> Catalog {
    let mut actions = (R::CATALOG.actions)();
    actions.extend(variants::<CommonAction>("common"));
    let defaults = serde_json::to_value(Settings::<R>::default()).unwrap_or_default();
    let code =
        |code: &Code| CodeInfo { code: code.name, status: code.status, summary: code.meaning };
    Catalog {
        ruleset: R::CATALOG.info,
        actions,
        usual_attack: R::CATALOG.usual_attack,
        orders: variants::<Order>("order"),
        pools: R::CATALOG.pools,
        conditions: R::CATALOG.conditions,
        equipment: Slot::of(&R::equipment()),
        settings: [settings::<R::Settings>(&defaults), settings::<TableSettings>(&defaults)]
            .concat(),
        prompts: R::CATALOG.prompts.iter().map(|info| info.topic).collect(),
        questions: R::CATALOG.questions,
        rulings: R::CATALOG.rulings,
        traits: R::CATALOG.traits,
        rolls: R::CATALOG.rolls,
        outcomes: R::CATALOG.outcomes,
        modifier_targets: R::CATALOG.modifier_targets,
        stats: (R::CATALOG.stats)(),
        marks: R::CATALOG.marks,
        values: R::CATALOG.values,
        damage_forms: R::CATALOG.damage_forms,
        terrains: R::CATALOG.terrains,
        bestiary: (R::CATALOG.bestiary)(),
        recipes: (R::CATALOG.recipes)(),
        codes: Code::COMMON.iter().chain(R::CATALOG.codes).map(code).collect(),
        example: serde_json::from_str(R::CATALOG.example).unwrap_or_default(),
    }
}

fn schema<T: ToSchema>() -> Value {
    serde_json::to_value(T::schema()).unwrap_or_default()
}

fn description(schema: &Value) -> Option<String> {
    Some(schema["description"].as_str()?.replace('\n', " "))
}

fn variants<T: ToSchema>(group: &str) -> Vec<ActionInfo> {
    let info = |variant: &Value| {
        let kind = Name::from(variant["properties"]["type"]["enum"][0].as_str()?);
        let summary = description(variant)?;
        Some(ActionInfo {
            name: kind.title(),
            kind,
            cost: Cost::default(),
            traits: vec![group.into()],
            summary,
            official: false,
        })
    };
    schema::<T>()["oneOf"].as_array().into_iter().flatten().filter_map(info).collect()
}

fn settings<T: ToSchema>(defaults: &Value) -> Vec<SettingInfo> {
    let mut components = Vec::new();
    T::schemas(&mut components);
    // A field with no words of its own has its type's.
    let summary = |field: &Value| {
        let forms = field["oneOf"].as_array().into_iter().flatten().chain([field]);
        forms.clone().find_map(description).or_else(|| {
            let name = forms.clone().find_map(|form| form["$ref"].as_str()?.rsplit('/').next())?;
            let (_, component) = components.iter().find(|(own, _)| own == name)?;
            description(&serde_json::to_value(component).ok()?)
        })
    };
    let info = |(name, field): (&String, &Value)| SettingInfo {
        name: name.clone(),
        summary: summary(field).unwrap_or_default(),
        default: defaults[name].clone(),
    };
    schema::<T>()["properties"].as_object().into_iter().flatten().map(info).collect()
}
