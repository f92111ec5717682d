//! Proposing moves: each hex in reach, with its cost and whom the way there provokes.

use super::nearest;
use crate::{
    engine::{
        self,
        judge::Variant,
        primitives::{Cost, Id},
        rules::Passive,
    },
    rulesets::shattered_wilds::{
        Check, Menu,
        action::{Action, Situation},
        catalog::{Kind, terms::DIFFICULT_GROUND},
        combatant::AP,
        judge::{budget, prepaid},
        map::{Hex, Search, Walker},
    },
};

/// The most hexes that one option lists, nearest first. Farther ones can still be submitted.
const MOST_CHOICES: usize = 2000;

pub fn propose(check: &Check, kind: Kind, menu: &mut Menu) {
    match Walker::new(check.state, check.actor, Some(kind)) {
        _ if kind == Kind::PassThrough => pass_through(check, menu),
        Some(walker) => {
            let usual = on_map(check, kind, &walker, &[], menu);
            // An option that eases the ground has the hexes that only it reaches as its choices.
            let eases = |rule: &Passive| rule.optional && rule.adds.contains_key(DIFFICULT_GROUND);
            if !menu.is_brief() && !usual.is_empty() && check.state.passives(check.actor).any(eases)
            {
                on_map(check, kind, &walker.ignoring_difficulty(), &usual, menu);
            }
        }
        None => stated(check, kind, menu),
    }
}

/// Proposes the hexes in reach that are not `listed`, and returns them, sorted.
fn on_map(check: &Check, kind: Kind, walker: &Walker, listed: &[Hex], menu: &mut Menu) -> Vec<Hex> {
    let (actor, prepaid) = (check.actor, prepaid(check));
    let purse = prepaid.unwrap_or(actor.value(AP));
    let price = |used: i32| match kind {
        Kind::Stride if used <= actor.game.banked.into() => 0,
        Kind::DragGrappler => used,
        _ => kind.price(AP),
    };
    let mut search = Search::new(walker, budget(actor, kind), check.effort);
    let most = if menu.is_brief() { 1 } else { MOST_CHOICES };
    let mut reached: Vec<_> = search
        .by_ref()
        .take_while(|(_, used)| price(*used) <= purse)
        .take(most)
        .filter(|(hex, _)| listed.binary_search(hex).is_err())
        .collect();
    // The option itself is the move that closes in on the nearest enemy.
    if let Some(foe) = nearest(check, true).first().and_then(|enemy| enemy.position) {
        let closest = reached
            .iter()
            .enumerate()
            .min_by_key(|(_, (hex, _))| hex.distance(foe))
            .map(|(index, _)| index);
        closest
            .and_then(|index| reached.get_mut(..=index))
            .into_iter()
            .for_each(|ahead| ahead.rotate_right(1));
    }
    if reached.is_empty() {
        if listed.is_empty() {
            menu.vary(
                "to",
                walker.start.neighbors().map(|hex| Action::moving(kind, Some(hex), None, None)),
            );
        }
        return Vec::new();
    }
    let mut hexes: Vec<_> = reached.iter().map(|(hex, _)| *hex).collect();
    hexes.sort_unstable();
    check.effort.spend(reached.iter().map(|(_, used)| *used as usize * walker.effort() / 6).sum());
    let variant = |(hex, used): (Hex, i32)| Variant {
        action: engine::model::Action::plain(Action::moving(kind, Some(hex), None, None)),
        cost: Cost::of(AP, if prepaid.is_some() { 0 } else { price(used) }),
        movement: Some(used),
        caught: None,
        provokes: walker.provoked_along(&search.path_to(hex)),
    };
    menu.vouch("to", reached.into_iter().map(variant).collect());
    hexes
}

fn stated(check: &Check, kind: Kind, menu: &mut Menu) {
    let none = Situation::default;
    let enemies = nearest(check, true);
    let standing =
        || enemies.iter().filter(|enemy| enemy.is_conscious()).map(|enemy| vec![enemy.id.clone()]);
    let nearing = standing().map(|approaches| Situation { approaches, ..none() });
    let leaving = standing()
        .filter(|_| kind != Kind::SideStep)
        .map(|threatened_by| Situation { threatened_by, ..none() });
    let situations = std::iter::once(none()).chain(nearing).chain(leaving);
    menu.vary(
        "situation",
        situations.map(|situation| Action::moving(kind, None, None, Some(situation))),
    );
}

fn pass_through(check: &Check, menu: &mut Menu) {
    let enemies = nearest(check, true);
    let pass = |target: &Id, to| Action::PassThrough {
        target: target.clone(),
        to,
        spend: None,
        situation: None,
    };
    let adjacent: Vec<_> =
        enemies.iter().filter(|enemy| check.actor.hexes_to(enemy) == Some(1)).collect();
    if adjacent.is_empty() {
        return menu.vary("target", enemies.iter().map(|enemy| pass(&enemy.id, None)));
    }
    for enemy in adjacent {
        let mut beyond = enemy.position.unwrap_or_default().neighbors();
        beyond.sort_by_key(|hex| check.actor.position.map(|start| -start.distance(*hex)));
        menu.vary("to", beyond.map(|hex| pass(&enemy.id, Some(hex))));
    }
}

impl Action {
    pub fn moving(
        kind: Kind,
        to: Option<Hex>,
        path: Option<Vec<Hex>>,
        situation: Option<Situation>,
    ) -> Self {
        let mut action = Self::plain(kind, &"".into());
        if let Some(fields) = action.move_fields() {
            (*fields.0, *fields.1, *fields.2) = (to, path, situation);
        }
        action
    }
}
