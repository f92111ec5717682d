//! What must hold in any game, tried on seeded random fights. A failure prints its seed.
//!
//! `FRAY_SEEDS=100..200` runs those seeds in place of the usual few.

mod drawn_sheets;
mod house_rules;
mod invented_rules;
mod legality;
mod mirror;
pub mod run;
mod secrets;
mod twins;
pub mod upheaval;
mod veil;

macro_rules! games {
    ($($module:ident $ruleset:literal)*) => {$(
        mod $module {
            #[tokio::test]
            async fn what_is_listed_is_what_is_accepted() {
                super::legality::holds($ruleset).await;
            }

            #[tokio::test]
            async fn no_upheaval_breaks_a_fight_or_its_log() {
                super::upheaval::holds($ruleset).await;
            }

            #[tokio::test]
            async fn no_secret_reaches_a_player() {
                super::secrets::holds($ruleset).await;
            }

            #[tokio::test]
            async fn whoever_is_hidden_in_mid_fight_leaves_no_trace() {
                super::veil::holds($ruleset).await;
            }

            #[tokio::test]
            async fn idle_hidden_foes_change_nothing_that_a_player_reads() {
                super::twins::holds($ruleset).await;
            }

            #[tokio::test]
            async fn no_house_rules_break_stall_or_overwork_a_fight() {
                super::house_rules::holds($ruleset).await;
            }
        }
    )*};
}

games! {
    shattered_wilds "shattered-wilds"
    wsswnn "wsswnn"
    skysea "skysea"
    scarterra "scarterra"
}
