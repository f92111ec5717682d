//! Each event as one viewer may have it, with its sentence.

use serde::Serialize;

use super::Projection;
use crate::{
    engine::{
        model::{Agent, COST, CoreEvent, Event, Out, RecordEvent, RecordSummary},
        primitives::{Cost, Id, Name, Roll, Side, Term},
        ruleset::Ruleset,
    },
    wire::one_line,
};

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Told<R: Ruleset> {
    #[serde(flatten)]
    event: Shown<R>,
    pub text: String,
}

#[derive(Serialize)]
#[serde(untagged, bound = "")]
enum Shown<R: Ruleset> {
    Core(CoreEvent),
    RecordSummary(RecordSummary),
    Game(R::Event),
}

impl<R: Ruleset> Projection<'_, R> {
    pub fn events(&self) -> impl Iterator<Item = Told<R>> {
        self.version.entry.events.iter().filter_map(|event| {
            let (event, text) = match event {
                Event::Core(event) => {
                    let event = self.sight.core_event(event)?;
                    let text = self.sentence(&event);
                    (Shown::Core(event), text)
                }
                Event::Record(event) => {
                    self.notice(event).map(|(notice, text)| (Shown::RecordSummary(notice), text))?
                }
                Event::Game(event) => {
                    R::tell(event, &self.sight).map(|(event, text)| (Shown::Game(event), text))?
                }
            };
            let text = text
                .strip_prefix("someone unseen")
                .map(|rest| format!("Someone unseen{rest}"))
                .unwrap_or(text);
            Some(Told { event, text: one_line(text) })
        })
    }

    pub(super) fn notice(&self, event: &RecordEvent<R>) -> Option<(RecordSummary, String)> {
        Some(match event {
            RecordEvent::Configured(change) => {
                let text = match (&change.config, change.terrain.len()) {
                    (None, 1) => "The terrain changes in one place.".into(),
                    (None, places @ 2..) => format!("The terrain changes in {places} places."),
                    _ => format!("The scene is set: {}.", self.sight.state.config.name),
                };
                (RecordSummary::Configured {}, text)
            }
            RecordEvent::MeaningSet { .. }
            | RecordEvent::DurationsRetimed { .. }
            | RecordEvent::Numbered { .. } => {
                return None;
            }
            RecordEvent::ZoneLaid { zone } => {
                return self.zone_notice(
                    zone.hidden,
                    RecordSummary::ZoneLaid { zone: zone.id.clone() },
                    &zone.id,
                    "appears",
                );
            }
            RecordEvent::ZoneEnded { id, hidden, .. } => {
                return self.zone_notice(
                    *hidden,
                    RecordSummary::ZoneEnded { zone: id.clone() },
                    id,
                    "is gone",
                );
            }
            RecordEvent::Joined { combatant } => {
                let name = &self.sight.find(&combatant.id)?.name;
                let text = match (combatant.summoner(), combatant.side) {
                    (Some(by), _) => format!("{} summons {name}.", self.sight.name(by)),
                    (None, Side::Neutral) => format!("{name} joins, on neither side."),
                    (None, own) => format!("{name} joins the {}.", side(own)),
                };
                (RecordSummary::Joined { combatant: combatant.id.clone() }, text)
            }
            RecordEvent::Edited { combatant } => {
                let text = format!("{} is edited.", self.sight.find(&combatant.id)?.name);
                (RecordSummary::Edited { combatant: combatant.id.clone() }, text)
            }
            &RecordEvent::Undone { to, fresh_dice, .. } => {
                let dice = if fresh_dice { ", with fresh dice" } else { "" };
                (
                    RecordSummary::Undone { to, fresh_dice },
                    format!("The fight goes back to version {to}{dice}."),
                )
            }
        })
    }

    fn zone_notice(
        &self,
        hidden: bool,
        notice: RecordSummary,
        id: &Name,
        what: &str,
    ) -> Option<(RecordSummary, String)> {
        (!hidden || self.sight.seat.is_gm()).then(|| (notice, format!("{} {what}.", id.title())))
    }

    /// ` on Kira and Tam`, or nothing.
    pub fn on(&self, targets: &[Id]) -> String {
        if targets.is_empty() {
            String::new()
        } else {
            format!(" on {}", self.names(targets, " and "))
        }
    }

    pub(super) fn names(&self, ids: &[Id], joint: &str) -> String {
        ids.iter().map(|id| self.sight.name(id)).collect::<Vec<_>>().join(joint)
    }

    /// Words an event that has been projected already.
    pub(super) fn sentence(&self, event: &CoreEvent) -> String {
        use CoreEvent::*;
        let name = |id| self.sight.name(id);
        let answer = |kind| R::CATALOG.answer_noun(kind);
        match event {
            Said { combatant, words, by } => {
                let nameless = if *by == Agent::Gm { "The GM" } else { "A player" };
                format!("{} says: “{words}”", combatant.as_ref().map_or(nameless, name))
            }
            Started {} => "The fight begins.".into(),
            Paused {} => "The fight is paused.".into(),
            Resumed {} => "The fight goes on.".into(),
            Ended { winner: Some(winner) } => format!("The fight ends: the {} win.", side(*winner)),
            Ended { winner: None } => "The fight ends.".into(),
            Left { combatant } => format!("{} leaves the fight.", name(combatant)),
            Hidden { combatant } => format!("{} is hidden from the players.", name(combatant)),
            Revealed { combatant } => format!("{} is revealed.", name(combatant)),
            OutSet { combatant, out } => {
                let what = match out {
                    Some(Out::Surrendered) => "surrenders",
                    Some(Out::Fled) => "flees",
                    None => "is back in the fight",
                };
                format!("{} {what}.", name(combatant))
            }
            DamageChanged { combatant, from, to, cause } => {
                format!("The damage to {} goes from {from} to {to} ({}).", name(combatant), cause.words())
            }
            ConditionResisted { combatant, condition } => {
                format!("{} is immune to {}.", name(combatant), condition.title())
            }
            OrderSet { order } => format!("The order is {}.", self.names(order, ", ")),
            RoundStarted { round, phase: Some(phase), .. } => {
                format!("Round {round} begins ({}).", phase.words())
            }
            RoundStarted { round, phase: None, .. } => format!("Round {round} begins."),
            TurnGranted { combatant } => format!("{} has a turn in this round.", name(combatant)),
            TurnStarted { combatant } => format!("{}'s turn begins.", name(combatant)),
            TurnDeferred { combatant } => {
                format!("{} waits until later in the round.", name(combatant))
            }
            TurnEnded { combatant } => format!("{}'s turn ends.", name(combatant)),
            Declared { actor, action, .. } if action == "end_turn" => {
                format!("{} ends the turn.", self.sight.name_of(actor.as_ref()))
            }
            Declared { actor, action, targets, cost, kind: None, by: Agent::Rules, .. } => {
                format!(
                    "{}'s {} is set off{}{}.",
                    self.sight.name_of(actor.as_ref()),
                    action.title(),
                    self.on(targets),
                    price(cost)
                )
            }
            Declared { actor, action, targets, cost, using, kind, description, by } => {
                let with = using
                    .iter()
                    .enumerate()
                    .map(|(index, id)| format!(" {} {}", if index == 0 { "with" } else { "and" }, id.title()))
                    .collect::<String>();
                let words = description.iter().map(|words| format!(" (“{words}”)")).collect::<String>();
                let kind = kind.iter().filter(|kind| R::CATALOG.is_triggered(kind) || R::CATALOG.is_defense(kind));
                let kind = kind.map(|kind| format!(" as {}", an(answer(kind)))).collect::<String>();
                let (actor, on) = (self.sight.name_of(actor.as_ref()), self.on(targets));
                format!("{actor} uses {}{with}{words}{on}{kind}{}{}.", action.title(), price(cost), means(*by))
            }
            Rolled { combatant, roll } if !roll.pool.is_empty() => {
                format!("{} rolls {}.", name(combatant), pool_throw(roll))
            }
            Rolled { combatant, roll } => format!("{} rolls {}.", name(combatant), throw(roll)),
            Resolved { actor, action, target, outcome, total, against, degree } => {
                let total = total.iter().map(ToString::to_string);
                let against = against.iter().enumerate().map(|(index, term)| {
                    let joint = if index == 0 { "against" } else { "and" };
                    format!("{joint} {} {}", source(term), term.amount)
                });
                let mut figures = total.chain(against).collect::<Vec<_>>().join(" ");
                if let Some(Term { source, amount }) = degree {
                    figures += &format!("{}{source} {amount}", if figures.is_empty() { "" } else { "; " });
                }
                let figures = if figures.is_empty() { figures } else { format!(" ({figures})") };
                let (actor, on) = (self.sight.name_of(actor.as_ref()), self.on(target.as_slice()));
                format!("{actor}'s {}{on}: {}{figures}.", action.title(), outcome.words())
            }
            ActionLost { actor, action, cause } => {
                format!(
                    "{}'s {} comes to nothing ({}).",
                    self.sight.name_of(actor.as_ref()),
                    action.title(),
                    cause.words()
                )
            }
            PoolChanged { combatant, pool, change: 0, value, max, .. } => {
                format!("{} has {value} of {max} {}.", name(combatant), pool.words())
            }
            PoolChanged { combatant, pool, change, value, max, cause } => {
                let verb = if *change > 0 {
                    "gains"
                } else if cause == COST {
                    "spends"
                } else {
                    "loses"
                };
                format!("{} {verb} {} {} ({value} of {max}).", name(combatant), change.unsigned_abs(), pool.words())
            }
            ConditionSet { combatant, condition } => {
                let (bearer, title) = (name(combatant), condition.name.title());
                match condition.rank {
                    Some(rank) => format!("{bearer}'s {title} stands at {rank}."),
                    None => format!("{bearer} gains the condition {title}."),
                }
            }
            ConditionEnded { combatant, condition, .. } => {
                format!("{} loses the condition {}.", name(combatant), condition.title())
            }
            ModifierSet { combatant, modifier } => {
                format!("{} has {:+} from {}.", name(combatant), modifier.amount, modifier.source)
            }
            ModifierEnded { combatant, source } => {
                format!("{}'s modifier from {source} ends.", name(combatant))
            }
            Passed { combatant, kind, by } => {
                format!("{} passes on {}{}.", name(combatant), an(answer(kind)), means(*by))
            }
            AnswerHeld { combatant, kind } => {
                format!("{}'s {} waits for others to answer.", name(combatant), answer(kind))
            }
            OfferLapsed { combatant, kind, cause, .. } => {
                format!("{} loses the chance of {} ({}).", name(combatant), an(answer(kind)), cause.words())
            }
            FacesDropped { combatant } => {
                format!("The faces sent for {} go unused.", name(combatant))
            }
            AutomaticLimitReached { limit } => {
                format!("{limit} moves in a row have been made with nobody at the table, which is the limit.")
            }
            EffortLimitReached {} => {
                "So much has been set off at once that the remaining triggered actions and effects are dropped.".into()
            }
            ChainLimitReached { limit } => {
                format!("The chain has reached its limit of {limit} triggered actions.")
            }
            TimedOut { combatant: Some(combatant), kind } => {
                format!("Time runs out for {}'s {}.", name(combatant), answer(kind))
            }
            TimedOut { combatant: None, kind } => {
                format!("Time runs out for {}.", an(answer(kind)))
            }
            Ruling { topic, choice, amount, note } => {
                let amount = amount.map(|amount| format!(" {amount}")).unwrap_or_default();
                let note = note.iter().map(|note| format!(" (“{note}”)")).collect::<String>();
                match choice.as_ref().map(Name::words) {
                    Some(choice) => {
                        format!("The GM rules on the {}: {choice}{amount}{note}.", topic.words())
                    }
                    None if let Some(clause) = order_clause(topic) => format!("{clause}{note}."),
                    None => format!("The GM rules: {}{amount}{note}.", topic.words()),
                }
            }
        }
    }
}

pub(super) const CORRECTION: &str = "The GM makes a change";

/// What the GM does by an order that changes the fight.
pub(super) fn order_clause(order: &str) -> Option<&'static str> {
    Some(match order {
        "set" => CORRECTION,
        "apply" => "The GM rules",
        "skip_turn" => "The GM skips a turn",
        "reorder" => "The GM changes the order of turns",
        _ => return None,
    })
}

pub(super) fn an(noun: String) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// The rules' own names are told as words, and people's labels as they wrote them.
fn source(term: &Term) -> String {
    let is_name = term.source.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    if is_name { term.source.replace('_', " ") } else { term.source.to_string() }
}

fn side(side: Side) -> &'static str {
    match side {
        Side::Heroes => "heroes",
        Side::Foes => "foes",
        Side::Neutral => "neutrals",
    }
}

fn price(cost: &Cost) -> String {
    let parts: Vec<_> =
        cost.iter().map(|(pool, amount)| format!("{amount} {}", pool.words())).collect();
    if parts.is_empty() { String::new() } else { format!(" for {}", parts.join(" and ")) }
}

fn means(by: Agent) -> &'static str {
    match by {
        Agent::StandingOrder => ", by a standing order",
        Agent::Deadline => ", by default",
        Agent::Gm | Agent::Player | Agent::Automatic | Agent::Rules => "",
    }
}

/// `for dodge (4 dexterity, 2 dodge, -2 split) at difficulty 6: [9, 6, 3, 2] = 2 successes`
fn pool_throw(roll: &Roll) -> String {
    let term = |term: &Term| format!("{} {}", term.amount, term.source.replace('_', " "));
    let pool: Vec<_> = roll.pool.iter().map(term).collect();
    let faces: Vec<_> = roll.dice.iter().map(|die| die.face).collect();
    let extras = roll.modifiers.iter().filter(|_| roll.total > 0);
    format!(
        "for {}{} ({}) at difficulty {}: {faces:?}{} = {} {}",
        roll.purpose.words(),
        if roll.entered { " at the table" } else { "" },
        pool.join(", "),
        Term::sum(&roll.difficulty),
        extras.map(|term| format!(" {:+} {}", term.amount, term.source)).collect::<String>(),
        roll.total,
        if roll.total == 1 { "success" } else { "successes" },
    )
}

/// `for attack: [7, 11, (2)] +3 str = 21`, where the die in parentheses is dropped.
fn throw(roll: &Roll) -> String {
    let faces = roll
        .dice
        .iter()
        .map(|die| if die.kept { die.face.to_string() } else { format!("({})", die.face) });
    let modifiers: String =
        roll.modifiers.iter().map(|term| format!(" {:+} {}", term.amount, source(term))).collect();
    let entered = if roll.entered { " at the table" } else { "" };
    format!(
        "for {}{entered}: [{}]{modifiers} = {}",
        roll.purpose.words(),
        faces.collect::<Vec<_>>().join(", "),
        roll.total
    )
}
