//! The ways that one roll can fall, as far as the rules can tell them apart.

use indexmap::IndexMap;

use crate::engine::primitives::{Die, Effort};

/// One member of a class of faces, and the chance of the whole class.
pub(super) struct Class {
    pub faces: Vec<u8>,
    pub chance: f64,
}

/// Adds one die at a time and joins the runs that `class_of` says are alike, so that the work
/// grows with the number of classes and not with that of the faces.
pub(super) fn classes(
    dice: &[Die],
    class_of: impl Fn(&[u8]) -> Vec<i32>,
    effort: Effort,
) -> Option<Vec<Class>> {
    let mut found = vec![Class { faces: Vec::new(), chance: 1.0 }];
    for (index, die) in dice.iter().enumerate() {
        effort.charge(found.len() * usize::from(die.sides) * (8 + index / 2)).ok()?;
        let mut longer: IndexMap<Vec<i32>, Class> = IndexMap::new();
        for Class { mut faces, chance } in found {
            for face in 1..=die.sides {
                faces.push(face);
                let class = longer.entry(class_of(&faces));
                class.or_insert_with(|| Class { faces: faces.clone(), chance: 0.0 }).chance +=
                    chance / f64::from(die.sides);
                faces.pop();
            }
        }
        found = longer.into_values().collect();
    }
    Some(found)
}
