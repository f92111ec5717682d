//! Events and options in words.

use crate::{
    engine::primitives::{Id, Name},
    rulesets::shattered_wilds::{
        Sight,
        action::Action,
        catalog::{Group, Kind},
        event::Event,
        fighter::PreparedTrigger,
        sheet::Mode,
    },
};

fn subject(event: &Event) -> &Id {
    use Event::*;
    let (InitiativeSet { combatant, .. }
    | Acted { combatant, .. }
    | Moved { combatant, .. }
    | MoveStopped { combatant, .. }
    | MovementBanked { combatant, .. }
    | Retargeted { combatant, .. }
    | DamagePending { combatant, .. }
    | Fell { combatant }
    | Recovered { combatant }
    | Prepared { combatant, .. }
    | PreparationEnded { combatant, .. }
    | HandsChanged { combatant, .. }
    | LoadChanged { combatant, .. }
    | ItemDropped { combatant, .. }
    | ItemTaken { combatant, .. }
    | SpellHeld { combatant, .. }
    | SpellEnded { combatant, .. }
    | DebrisSet { combatant, .. }
    | Noted { combatant, .. }) = event;
    combatant
}

fn hexes(count: u16) -> String {
    format!("{count} {}", if count == 1 { "hex" } else { "hexes" })
}

fn listed(items: &[Name]) -> String {
    if items.is_empty() {
        "nothing".into()
    } else {
        items.iter().map(Name::title).collect::<Vec<_>>().join(" and ")
    }
}

pub fn tell(event: &Event, sight: &Sight) -> Option<(Event, String)> {
    let creature = sight.find(subject(event))?;
    let (name, numbers) = (&creature.name, sight.knows_numbers(&creature.id));
    let text = match event {
        Event::Acted { .. } | Event::Noted { .. } => return None,
        Event::SpellHeld { spell, .. } => format!("{name} keeps {} going.", spell.title()),
        Event::SpellEnded { spell, cause, .. } => {
            format!("{name}'s {} ends ({}).", spell.title(), cause.words())
        }
        Event::DebrisSet { at, work: 0, .. } => format!("{name} clears the debris at {at}."),
        Event::DebrisSet { at, work, .. } => {
            format!("{name} leaves debris at {at}, which takes {work} AP to clear.")
        }
        Event::InitiativeSet { .. }
        | Event::MovementBanked { .. }
        | Event::DamagePending { .. }
            if !numbers =>
        {
            return None;
        }
        Event::InitiativeSet { value, .. } => format!("{name}'s initiative is {value}."),
        Event::Moved { path, hexes: count, cause, .. } => {
            let verb = match &**cause {
                "shove" | "pushed" => "is pushed",
                "pulled" => "is pulled",
                "dragged" => "is dragged",
                "stepped_back" => "falls back",
                _ => "moves",
            };
            let end = path.last().map(|end| format!(" to {end}")).unwrap_or_default();
            format!("{name} {verb} {}{end}.", hexes(*count))
        }
        Event::MoveStopped { cause, .. } => {
            format!("{name} is {}, and stops short.", cause.words())
        }
        Event::MovementBanked { hexes: 0, .. } => format!("{name} has no movement left."),
        Event::MovementBanked { hexes: count, .. } => {
            format!("{name} has {} of movement left.", hexes(*count))
        }
        Event::Retargeted { .. } => format!("The attack turns on {name}."),
        Event::DamagePending { pool, amount, .. } => {
            format!("{name} is about to lose {amount} {}.", pool.words())
        }
        Event::Fell { .. } => format!("{name} collapses."),
        Event::Recovered { .. } => format!("{name} comes round."),
        Event::Prepared { preparation: Some(held), .. } if held.is_known_to(creature, sight) => {
            let who = held.trigger.who().map_or("an enemy", |who| sight.name(who));
            format!("{name} holds {} {}.", held.action.name().title(), awaiting(&held.trigger, who))
        }
        Event::Prepared { combatant, .. } => {
            let secret = Event::Prepared { combatant: combatant.clone(), preparation: None };
            return Some((secret, format!("{name} holds an action ready.")));
        }
        Event::PreparationEnded { cause, .. } if cause == "fired" => {
            format!("{name} lets the prepared action go off.")
        }
        Event::PreparationEnded { cause, .. } => {
            format!("{name}'s prepared action is lost ({}).", cause.words())
        }
        Event::HandsChanged { holding, .. } => format!("{name} has {} in hand.", listed(holding)),
        Event::LoadChanged { item, empty, .. } => {
            format!("{name}'s {} is {}.", item.title(), if *empty { "empty" } else { "loaded" })
        }
        Event::ItemDropped { item, at, .. } => {
            let place = at.map(|at| format!(" at {at}")).unwrap_or_default();
            format!("{name}'s {} lands on the ground{place}.", item.title())
        }
        Event::ItemTaken { item, .. } => format!("{name} picks up the {}.", item.title()),
    };
    Some((event.clone(), text))
}

fn awaiting(trigger: &PreparedTrigger, who: &str) -> String {
    match trigger {
        PreparedTrigger::Approach { within, .. } => {
            format!("until {who} comes within {}", hexes(*within))
        }
        PreparedTrigger::Attack { .. } => format!("until {who} attacks"),
        PreparedTrigger::Described { description } => format!("for this: {description}"),
    }
}

pub fn label(action: &Action) -> Option<String> {
    let title = |kind: Kind| kind.name().title();
    let own = title(action.kind());
    let wield = action.wield();
    Some(match action {
        Action::Charge { attack: Some(attack), .. }
        | Action::OpportunityAttack { attack: Some(attack), .. } => {
            format!("{own}: {}", title(*attack))
        }
        Action::Strike { situation: Some(_), .. } => format!("{own} (stating who is near)"),
        Action::SpellAttack { spell: Some(spell), components, .. } => {
            let spell = Name::from(<&str>::from(spell)).title();
            if components.is_some() { format!("{spell} (with a focus)") } else { spell }
        }
        Action::PrepareAction { action, trigger: PreparedTrigger::Described { .. }, .. } => {
            format!("Prepare {} for the GM's word", title(*action))
        }
        Action::PrepareAction { action, trigger, .. } => {
            format!("Prepare {} {}", title(*action), awaiting(trigger, "an enemy"))
        }
        Action::SheatheUnsheathe { pick_up: Some(items), .. } => {
            format!("Pick up {}", listed(items))
        }
        Action::SheatheUnsheathe { hold: Some(items), .. } => format!("Hold {}", listed(items)),
        Action::ExtraDie { attribute: Some(attribute) } => {
            format!("{own} on {}", attribute.title())
        }
        Action::Cast { spell, ap: Some(ap), .. } => format!("{} (in {ap} AP)", spell.title()),
        Action::Cast { spell, .. } => spell.title(),
        Action::Channel { form: Some(form), pool, condition, .. } => {
            let subject =
                pool.as_ref().or(condition.as_ref()).map(|name| format!(" ({})", name.words()));
            format!("{}{}", Name::from(<&str>::from(form)).title(), subject.unwrap_or_default())
        }
        Action::Channel { .. } => format!("{own} a plea"),
        Action::ExertAuthority { action, .. } => format!("{own}: {}", title(*action)),
        Action::QuickDraw { item: Some(item) } => format!("{own} ({})", item.title()),
        Action::GreaterCoverUp { .. } => action.kind().info().name,
        Action::LuckDie { pay: Some(purse) }
        | Action::KarmicResistance { pay: Some(purse) }
        | Action::WriteHistory { pay: Some(purse), .. } => {
            format!("{own} (paid in {})", Name::from(purse.pool()).words())
        }
        Action::DecreaseInitiative { value } => format!("{own} to {value}"),
        _ if action.is_inspired_defense() => format!("{own}, inspired"),
        _ if wield.mode == Some(Mode::Thrown) => {
            format!("{own} (thrown {})", wield.weapon?.title())
        }
        _ => format!("{own} ({})", wield.weapon?.title()),
    })
}

/// A stated situation or a set of items to hold, as one choice among others.
pub fn choice_label(action: &Action, sight: &Sight) -> Option<String> {
    if let Action::SheatheUnsheathe { hold: Some(items), .. } = action {
        return Some(format!("Hold {}", listed(items)));
    }
    match action {
        Action::DistributedShifts { targets } => {
            return Some(format!("{} VP to {}", targets.len(), sight.name(targets.first()?)));
        }
        Action::Cast { hexes: Some(hexes), .. } => return Some(hexes.first()?.to_string()),
        _ => {}
    }
    let situation = action.situation()?;
    let is_move = action.kind().row().group == Group::Movement;
    let named = [
        ("Toward", &situation.approaches),
        (if is_move { "Away from" } else { "Within reach of" }, &situation.threatened_by),
        ("Flanking with", &situation.flankers),
    ];
    let near = named.into_iter().find_map(|(how, ids)| Some((how, ids.first()?)));
    Some(match (near, situation.distance) {
        (Some((how, id)), _) => format!("{how} {}", sight.name(id)),
        (None, Some(distance)) => format!("At {}, behind cover", hexes(distance)),
        (None, None) => "Near nobody".into(),
    })
}
