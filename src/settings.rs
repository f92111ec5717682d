//! Everything that an operator can set. Each setting is a flag and an environment variable.

use std::{path::PathBuf, time::Duration};

use clap::{Args, FromArgMatches, ValueEnum, builder::RangedU64ValueParser};

use crate::{
    Error,
    engine::primitives::Limits,
    store::{Location, Tuning},
};

/// How a [`Server`](crate::Server) runs. `fray --help` lists the settings.
#[derive(Args, Clone)]
#[command(about = None, long_about = None, args_override_self = true)]
pub(crate) struct Settings {
    /// A Postgres URL. Without one, Fray uses its embedded store
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// The folder of the embedded store and the key [default: the platform's data folder]
    #[arg(long, env = "FRAY_DATA_DIR", global = true, value_name = "FOLDER")]
    data_dir: Option<std::ffi::OsString>,
    /// The address to serve on
    #[arg(long, env = "FRAY_LISTEN", global = true, default_value = DEFAULT_LISTEN)]
    pub(crate) listen: String,
    /// The server key [default: made once, and kept in the data folder]
    #[arg(long, env = "FRAY_KEY", global = true, hide_env_values = true)]
    pub(crate) key: Option<String>,
    /// The origins whose pages may call, separated by commas, or * for all
    #[arg(long, env = "FRAY_CORS_ORIGINS", value_delimiter = ',', value_name = "ORIGINS")]
    pub(crate) cors_origins: Vec<String>,
    /// The hosts that webhooks may call, as names or addresses separated by commas [default: none]
    #[arg(long, env = "FRAY_WEBHOOK_HOSTS", value_delimiter = ',', value_name = "HOSTS")]
    pub(crate) webhook_hosts: Vec<String>,

    /// What to log. `fray=debug` adds a line for each request
    #[arg(long, env = "FRAY_LOG", default_value = "warn,fray=info", value_name = "FILTER")]
    pub(crate) log: String,
    /// How to write log lines
    #[arg(long, env = "FRAY_LOG_FORMAT", value_enum, default_value = "text")]
    pub(crate) log_format: LogFormat,

    /// Bytes in a request's body
    #[arg(long, env = "FRAY_MAX_BODY_BYTES", default_value_t = 4 << 20, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_body_bytes: usize,
    /// Bytes in an import, and in one encounter's log with its snapshots
    #[arg(long, env = "FRAY_MAX_IMPORT_BYTES", default_value_t = 128 << 20, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_import_bytes: usize,
    /// Levels of nesting in a body
    #[arg(long, env = "FRAY_MAX_JSON_DEPTH", default_value_t = 64, value_parser = within(8, 100))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_json_depth: usize,
    /// Combatants in an encounter
    #[arg(long, env = "FRAY_MAX_COMBATANTS", default_value_t = Limits::default().combatants)]
    #[arg(help_heading = LIMITS, value_parser = from(1))]
    max_combatants: usize,
    /// Hexes along each side of a map
    #[arg(long, env = "FRAY_MAX_MAP_SIDE", default_value_t = Limits::default().map_side)]
    #[arg(help_heading = LIMITS, value_parser = within(1, 10_000))]
    max_map_side: usize,
    /// Characters in a name
    #[arg(long, env = "FRAY_MAX_NAME_LENGTH", default_value_t = Limits::default().name_length)]
    #[arg(help_heading = LIMITS, value_parser = from(1))]
    max_name_length: usize,
    /// Bytes in one metadata value, or in one note
    #[arg(long, env = "FRAY_MAX_METADATA_BYTES", default_value_t = Limits::default().metadata_bytes)]
    #[arg(help_heading = LIMITS, value_parser = from(1))]
    max_metadata_bytes: usize,
    /// Dice in one roll
    #[arg(long, env = "FRAY_MAX_DICE", default_value_t = Limits::default().dice)]
    #[arg(help_heading = LIMITS, value_parser = within(1, 1000))]
    max_dice: usize,
    /// Standing orders followed in one submission, and automatic moves or timeouts in a row
    #[arg(long, env = "FRAY_MAX_AUTOMATIC_STEPS")]
    #[arg(default_value_t = Limits::default().automatic_steps)]
    #[arg(help_heading = LIMITS, value_parser = from(1))]
    max_automatic_steps: usize,
    /// The work of one request, in units of about 10 ns
    #[arg(long, env = "FRAY_MAX_EFFORT", default_value_t = Limits::default().effort)]
    #[arg(help_heading = LIMITS, value_parser = from(1_000_000))]
    max_effort: usize,
    /// Bytes in an encounter's settings, map and combatants
    #[arg(long, env = "FRAY_MAX_ENCOUNTER_BYTES", default_value_t = Limits::default().encounter_bytes)]
    #[arg(help_heading = LIMITS, value_parser = from(1))]
    max_encounter_bytes: usize,
    /// Entries in an encounter, apart from the one that ends it
    #[arg(long, env = "FRAY_MAX_ENTRIES", default_value_t = 100_000, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_entries: usize,
    /// Tokens of one encounter
    #[arg(long, env = "FRAY_MAX_TOKENS", default_value_t = 1000, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_tokens: usize,
    /// Requests a second by one token, on each server
    #[arg(long, env = "FRAY_TOKEN_RATE", default_value_t = 50, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) token_rate: usize,
    /// Requests in one burst by one token
    #[arg(long, env = "FRAY_TOKEN_BURST", default_value_t = 200, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) token_burst: usize,
    /// Open streams and long polls of one token, on each server
    #[arg(long, env = "FRAY_TOKEN_STREAMS", default_value_t = 20, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) token_streams: usize,
    /// Characters in a campaign, apart from the default one
    #[arg(long, env = "FRAY_MAX_CAMPAIGN_CHARACTERS", default_value_t = 1000, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_campaign_characters: usize,

    /// Encounters in a campaign, apart from the default one
    #[arg(long, env = "FRAY_MAX_CAMPAIGN_ENCOUNTERS", default_value_t = 2000, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_campaign_encounters: usize,

    /// Bytes that a campaign stores, apart from the default one
    #[arg(long, env = "FRAY_MAX_CAMPAIGN_BYTES", default_value_t = 256 << 20, value_parser = within(1, 1 << 48))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_campaign_bytes: usize,

    /// Members of a campaign
    #[arg(long, env = "FRAY_MAX_CAMPAIGN_MEMBERS", default_value_t = 100, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_campaign_members: usize,

    /// Webhooks of a campaign
    #[arg(long, env = "FRAY_MAX_CAMPAIGN_WEBHOOKS", default_value_t = 10, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_campaign_webhooks: usize,

    /// Runs in one simulation
    #[arg(long, env = "FRAY_MAX_SIMULATION_RUNS", default_value_t = 100_000, value_parser = from(1))]
    #[arg(help_heading = LIMITS)]
    pub(crate) max_simulation_runs: usize,
    /// Seconds for which a simulation runs, and for which it waits for those before it
    #[arg(long, env = "FRAY_SIMULATION_TIME", default_value = "30", value_parser = seconds)]
    #[arg(help_heading = LIMITS)]
    pub(crate) simulation_time: Duration,

    /// Open connections. More wait to be accepted
    #[arg(long, env = "FRAY_MAX_CONNECTIONS", default_value_t = 10_000, value_parser = from(1))]
    #[arg(help_heading = RESOURCES)]
    pub(crate) max_connections: usize,
    /// Open streams and long polls
    #[arg(long, env = "FRAY_MAX_STREAMS", default_value_t = 8000, value_parser = from(1))]
    #[arg(help_heading = RESOURCES)]
    pub(crate) max_streams: usize,
    /// Encounters kept in memory, apart from those in use
    #[arg(long, env = "FRAY_CACHE_ENCOUNTERS", default_value_t = 2000, value_parser = from(1))]
    #[arg(help_heading = RESOURCES)]
    pub(crate) cache_encounters: usize,
    /// Bytes of memory that those encounters may hold
    #[arg(long, env = "FRAY_CACHE_BYTES", default_value_t = 256 << 20, value_parser = within(1, 1 << 48))]
    #[arg(help_heading = RESOURCES)]
    pub(crate) cache_bytes: usize,
    /// Seconds after which an unused encounter leaves memory
    #[arg(long, env = "FRAY_CACHE_IDLE", default_value = "600", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) cache_idle: Duration,
    /// Entries that may wait to commit
    #[arg(long, env = "FRAY_WRITE_QUEUE", default_value_t = 4096, value_parser = from(1))]
    #[arg(help_heading = RESOURCES)]
    write_queue: usize,
    /// Threads of a simulation [default: half of the cores]
    #[arg(long, env = "FRAY_SIMULATION_THREADS", value_parser = within(1, 1024))]
    #[arg(help_heading = RESOURCES)]
    pub(crate) simulation_threads: Option<usize>,
    /// Connections to Postgres
    #[arg(long, env = "FRAY_DATABASE_CONNECTIONS", default_value_t = 16)]
    #[arg(help_heading = RESOURCES, value_parser = clap::value_parser!(u32).range(3..=1000))]
    database_connections: u32,
    /// Seconds to wait for the database, or for a turn at a busy encounter
    #[arg(long, env = "FRAY_DATABASE_TIMEOUT", default_value = "5", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) database_timeout: Duration,
    /// Seconds for a body to arrive, and one more for each MiB of it
    #[arg(long, env = "FRAY_BODY_TIMEOUT", default_value = "30", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) body_timeout: Duration,
    /// Seconds after which a connection that sends no request, or reads nothing, is closed
    #[arg(long, env = "FRAY_IDLE_TIMEOUT", default_value = "30", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) idle_timeout: Duration,
    /// Seconds between keep-alives on a quiet stream
    #[arg(long, env = "FRAY_KEEP_ALIVE", default_value = "15", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) keep_alive: Duration,
    /// Seconds for which a webhook's receiver is waited for
    #[arg(long, env = "FRAY_WEBHOOK_TIMEOUT", default_value = "10", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) webhook_timeout: Duration,

    /// Seconds for which a write outside the log can be retried. Entries always can
    #[arg(long, env = "FRAY_RETRY_WINDOW", default_value = "604800", value_parser = seconds)]
    #[arg(help_heading = RESOURCES)]
    pub(crate) retry_window: Duration,
}

pub(crate) const DEFAULT_LISTEN: &str = "127.0.0.1:8080";
const LIMITS: &str = "Limits";
const RESOURCES: &str = "Resources";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

fn within(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

fn from(least: u64) -> RangedU64ValueParser<usize> {
    within(least, u32::MAX.into())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.001..=1e9).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds, from 0.001 up")
}

impl Settings {
    /// Reads flags as the command line takes them, and leaves the environment out of it.
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        let command = Self::augment_args(clap::Command::new("fray").no_binary_name(true));
        let command = command.mut_args(|arg| arg.env(None));
        let matches = command.try_get_matches_from(flags.into_iter().map(Into::<String>::into));
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(Error::new)
    }

    pub(crate) fn data_dir(&self) -> Result<PathBuf, Error> {
        let given = self.data_dir.as_ref().filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = given.or_else(|| Some(dirs::data_local_dir()?.join("fray")));
        folder.ok_or_else(|| Error::new("this user has no data folder; set FRAY_DATA_DIR"))
    }

    pub(crate) fn location(&self) -> Result<Location, Error> {
        Ok(match self.database_url.as_deref().map(str::trim) {
            None | Some("") => Location::Embedded(self.data_dir()?),
            Some(url) => Location::Postgres(url.to_owned()),
        })
    }

    pub(crate) fn tuning(&self) -> Tuning {
        Tuning {
            connections: self.database_connections,
            timeout: self.database_timeout,
            queue: self.write_queue,
        }
    }

    /// The most keys and values in a body. Its tree takes memory by these, and not by its bytes.
    pub(crate) fn body_values(&self) -> usize {
        (self.max_body_bytes / 8).max(1 << 19)
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits {
            combatants: self.max_combatants,
            map_side: self.max_map_side,
            name_length: self.max_name_length,
            metadata_bytes: self.max_metadata_bytes,
            dice: self.max_dice,
            automatic_steps: self.max_automatic_steps,
            effort: self.max_effort,
            encounter_bytes: self.max_encounter_bytes,
        }
    }
}
