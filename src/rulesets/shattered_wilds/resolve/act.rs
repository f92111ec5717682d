//! An action that has been declared: who does what, to whom, and with what.

use serde::{Deserialize, Serialize};

use super::{
    Frame, contest::Contest, echoes::Echo, magic::Casting, stages::Stage, travel::Route,
    windows::Opening,
};
use crate::{
    engine::{
        model::{Circumstances, Engaged, HouseAction},
        primitives::{Id, Label, Name, Term},
    },
    rulesets::shattered_wilds::{
        ShatteredWilds, State,
        action::{Purse, Situation},
        catalog::{
            Group, Kind, Trait,
            terms::{CONCENTRATE, SWEEP},
        },
        combatant::VP,
        fighter::Preparation,
        map::Hex,
        sheet::{Arms, ComponentKind, Stat},
    },
};

/// The trait that makes a house rule's action a move.
const MOVEMENT: &str = "movement";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub actor: Id,
    pub what: What,
    pub stage: Stage,
    pub opening: Option<Opening>,
    /// Whether it is taken as part of the actor's turn, and not in answer to something.
    pub on_turn: bool,
    /// The GM let it through, so it is not checked again.
    pub forced: bool,
    pub targets: Vec<Id>,
    #[serde(default, skip_serializing_if = "Situation::is_unstated")]
    pub situation: Situation,
    pub arms: Option<Arms>,
    pub aimed: bool,
    pub taunted: bool,
    pub flanked: bool,
    /// Where it moves. An attack has one while it is charging.
    pub route: Option<Route>,
    pub contest: Option<Contest>,
    pub detail: Detail,
    /// The Charge or the Opportunity Attack that it is made as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engaged: Vec<Engaged>,
    /// What its weapon, its spell and passives have marked it with. A trait's name gives it that trait.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Name>,
    /// A passive has taken Concentrate from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_relaxed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub costs_ap: bool,
    /// It is a command obeyed or a second shot, and so neither a part of a turn nor a reaction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extra: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub casting: Option<Box<Casting>>,
    /// The SP paid for items, which Effortless Attuning may give back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imbued_sp: Option<i32>,
    /// The answers that feats have given to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boosts_taken: Vec<Kind>,
    /// What those have added to the damage of the present target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub added_damage: Option<i32>,
    /// Who has stepped into the way of its shot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guard: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub echo: Option<Echo>,
    /// Its echoes, which come once the present target is settled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequels: Vec<Act>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    /// For a Charge or an Opportunity Attack, the attack that it makes.
    Rule(Kind),
    House(Box<HouseAction>),
}

/// The choices that only some actions have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Nothing,
    /// What to disarm or reload.
    Item(Name),
    /// Whether a Shove with a shift knocks its target down.
    Topple(bool),
    Components(Vec<ComponentKind>),
    Hands {
        hold: Vec<Name>,
        pick_up: Vec<Name>,
    },
    Prepare(Preparation),
    History {
        fact: Label,
        heroism: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pay: Option<Purse>,
    },
    Initiative(i32),
    Plea(Label),
    /// The skill that a blessing names.
    Skill(Stat),
    Command(Kind),
    Debris(Hex),
}

impl What {
    pub fn name(&self) -> Name {
        match self {
            Self::Rule(kind) => kind.name(),
            Self::House(deed) => deed.name.clone(),
        }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        match self {
            Self::Rule(kind) => kind.has(wanted),
            Self::House(deed) => deed.has_trait(wanted.into()),
        }
    }

    pub fn is_move(&self) -> bool {
        match self {
            Self::Rule(kind) => kind.row().group == Group::Movement,
            Self::House(deed) => deed.has_trait(MOVEMENT),
        }
    }

    fn is_attack(&self) -> bool {
        let marks = [Trait::BodyAttack, Trait::MindAttack, Trait::SoulAttack, Trait::SpecialAttack];
        *self != Self::Rule(Kind::Aim) && marks.into_iter().any(|mark| self.has(mark))
    }
}

impl Act {
    pub fn new(actor: &Id, what: What) -> Self {
        Self {
            actor: actor.clone(),
            contest: if let What::Rule(kind) = what { Contest::of(kind.row().test) } else { None },
            what,
            stage: Stage::Begin,
            opening: None,
            on_turn: false,
            forced: false,
            targets: Vec::new(),
            situation: Situation::default(),
            arms: None,
            aimed: false,
            taunted: false,
            flanked: false,
            route: None,
            detail: Detail::Nothing,
            via: None,
            engaged: Vec::new(),
            marks: Vec::new(),
            is_relaxed: false,
            costs_ap: false,
            is_extra: false,
            casting: None,
            imbued_sp: None,
            boosts_taken: Vec::new(),
            added_damage: None,
            guard: None,
            echo: None,
            sequels: Vec::new(),
        }
    }

    pub fn into_frame(self) -> Frame {
        Frame::Act(Box::new(self))
    }

    pub fn kind(&self) -> Option<Kind> {
        if let What::Rule(kind) = self.what { Some(kind) } else { None }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind() == Some(kind)
    }

    pub fn has_mark(&self, mark: &str) -> bool {
        self.marks.iter().any(|own| own == mark)
    }

    pub fn mark_if(&mut self, holds: bool, mark: &str) {
        if holds {
            self.marks.push(mark.into());
        }
    }

    pub fn concentrates(&self) -> bool {
        self.what.has(Trait::Concentrate) && !self.is_relaxed || self.has_mark(CONCENTRATE)
    }

    pub fn is_spell(&self) -> bool {
        self.is(Kind::SpellAttack) || self.casting.is_some()
    }

    pub fn is_sweep(&self) -> bool {
        matches!(&self.what, What::House(deed) if deed.has_trait(SWEEP))
    }

    pub fn is_strike(&self) -> bool {
        self.is(Kind::Strike) || self.is(Kind::FocusedStrike) || self.is_sweep()
    }

    pub fn target(&self) -> Option<&Id> {
        self.targets.first()
    }

    pub fn is_attack(&self) -> bool {
        self.what.is_attack()
    }

    pub fn is_charging(&self) -> bool {
        self.route.is_some() && self.arms.is_some()
    }

    pub fn is_melee_attack(&self) -> bool {
        self.is_attack()
            && self.arms.as_ref().map_or(self.what.has(Trait::Melee), |arms| arms.mode.is_melee())
    }

    /// Whether cover and height count.
    pub fn is_ranged(&self) -> bool {
        self.arms.as_ref().map_or(self.what.has(Trait::Ranged), |arms| !arms.mode.is_melee())
    }

    /// How the actor's passives see it. Of several targets, none is the other party.
    pub fn circumstances<'a>(&'a self, state: &'a State) -> Circumstances<'a, ShatteredWilds> {
        Circumstances::acting(
            self,
            self.target().filter(|_| self.spread().is_none()).and_then(|id| state.get(id)),
        )
    }

    /// Whether its actor is concentrating on it.
    pub fn holds_attention(&self) -> bool {
        self.stage <= Stage::Effect && self.concentrates()
    }

    /// Whether its cost may have emptied this pool.
    pub fn draws_on(&self, pool: &str) -> bool {
        match &self.what {
            _ if pool != VP && !(self.engaged.is_empty() && self.marks.is_empty()) => true,
            What::Rule(Kind::Run) => pool == VP,
            What::Rule(kind) => kind.price(pool) > 0,
            What::House(deed) => deed.cost.get(pool) > 0,
        }
    }

    /// Adds a fixed modifier to its check.
    pub fn add_bonus(&mut self, source: &str, amount: i32) {
        if let Some(contest) = &mut self.contest {
            contest.bonuses.push(Term::new(source, amount));
        }
    }

    pub fn set_dc(&mut self, dc: Option<i32>) {
        if let Some(contest) = &mut self.contest {
            contest.dc = dc;
        }
    }
}
