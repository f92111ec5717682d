//! What someone meant by a name that does not exist.

/// Words from other games, each with the names that one of these games has for it.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["attack", "hit", "melee", "strike", "meleeattack"], &["strike", "melee_attack", "attack"]),
    (&["shoot", "ranged", "rangedattack"], &["shoot", "ranged_attack", "strike"]),
    (&["move", "walk", "stride"], &["stride", "move", "run"]),
    (&["grab", "hold"], &["take_hold", "grapple"]),
    (&["push"], &["shove"]),
    (&["block"], &["shield_block"]),
    (&["defend"], &["basic_defense"]),
    (&["stand", "standup"], &["get_up"]),
    (&["done", "endturn"], &["end_turn", "forego"]),
    (&["talk", "speak", "chat"], &["say"]),
    (&["hp", "hitpoints", "health", "life", "vitality"], &["vp", "life", "health"]),
];

/// The known name that `given` is a synonym or a misspelling of, if there is one.
pub fn suggestion<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let given = letters(given);
    let synonyms = SYNONYMS.iter().filter(|(words, _)| words.contains(&&*given));
    let synonym = synonyms
        .flat_map(|(_, names)| *names)
        .find_map(|name| known.iter().find(|own| *own == name));
    // One slip in four letters, and none in a name so short that any slip makes another.
    let allowed = if given.len() < 3 { 0 } else { (given.len() / 4).max(1) };
    let misspelt =
        known.iter().filter(|name| strsim::damerau_levenshtein(&given, &letters(name)) <= allowed);
    synonym.copied().or_else(|| nearest(&given, misspelt.copied()))
}

/// The known name that is most like `given`, however little.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = letters(given);
    let likeness = |name: &str| likeness(&given, &letters(name));
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Being part of a name, as `sword` is of `longsword`, counts for less than a slip of the
/// finger and for more than a chance likeness.
fn likeness(given: &str, known: &str) -> f64 {
    let spelling = strsim::jaro_winkler(given, known);
    let is_part =
        given.len().min(known.len()) > 2 && (known.contains(given) || given.contains(known));
    if is_part { spelling.max(0.8 + spelling / 20.0) } else { spelling }
}

fn letters(name: &str) -> String {
    let mut plain = deunicode::deunicode(&name.chars().take(64).collect::<String>()).to_lowercase();
    plain.retain(|letter| letter.is_ascii_alphanumeric());
    plain
}
