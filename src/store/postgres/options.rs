//! Reads `DATABASE_URL` and the `PG*` variables. The driver alone would pass over a value that it
//! cannot read, and log the value of a parameter that it does not know.

use sqlx::{ConnectOptions, postgres::PgConnectOptions};

use super::tls;

/// The parameters that the driver reads, besides `options[…]`.
const KNOWN: [&str; 18] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "ssl-ca",
    "ssl-cert",
    "ssl-key",
    "ssl-mode",
    "ssl-root-cert",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "statement-cache-capacity",
    "user",
];

/// Variables that make libpq stricter, and that the driver does not read.
const UNREAD_VARIABLES: [&str; 9] = [
    "PGCHANNELBINDING",
    "PGGSSENCMODE",
    "PGREQUIREAUTH",
    "PGREQUIREPEER",
    "PGSERVICE",
    "PGSSLCRL",
    "PGSSLCRLDIR",
    "PGSSLMINPROTOCOLVERSION",
    "PGTARGETSESSIONATTRS",
];

/// The parameters of a URL.
pub(super) struct Parameters(Vec<(String, String)>);

/// A setting's value, and the name under which it was given.
pub(super) struct Given {
    pub name: String,
    pub value: String,
}

impl Parameters {
    /// The last parameter that has one of these names, or else the variable.
    pub fn get(&self, names: &[&str], variable: &str) -> Option<Given> {
        let given = match self.0.iter().rfind(|(name, _)| names.contains(&name.as_str())) {
            Some((name, value)) => {
                Given { name: format!("`{name}` in DATABASE_URL"), value: value.clone() }
            }
            None => Given { name: variable.to_owned(), value: std::env::var(variable).ok()? },
        };
        Some(given).filter(|given| !given.value.is_empty())
    }
}

pub(super) fn read(url: &str) -> Result<PgConnectOptions, String> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err("DATABASE_URL must begin with postgres:// or postgresql://".into());
    }
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let parameters = Parameters(form_urlencoded::parse(query.as_bytes()).into_owned().collect());
    let is_known = |name: &str| KNOWN.contains(&name) || name.starts_with("options[");
    let (known, unknown): (Vec<_>, Vec<_>) =
        parameters.0.iter().partition(|(name, _)| is_known(name));

    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(known).finish();
    let mode = tls::mode(&parameters)?;
    let options = format!("{address}?{query}").parse::<PgConnectOptions>().map_err(|error| {
        let hint = "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host, and \
                    percent-encode the password or give it as PGPASSWORD";
        format!("DATABASE_URL is wrong: {error}. {hint}")
    })?;
    let port = parameters.get(&["port"], "PGPORT").filter(|_| options.get_port() == 5432);
    if let Some(Given { name, value }) = port.filter(|port| port.value.parse::<u16>().is_err()) {
        return Err(format!("{name} is `{value}`, and must be the number of one port"));
    }
    for (name, _) in unknown {
        pass_over(name)?;
    }
    for name in UNREAD_VARIABLES.into_iter().filter(|name| std::env::var_os(name).is_some()) {
        tracing::warn!("{name} has no effect on Fray");
    }
    // Fray stores no floats, and PgBouncer refuses a client that sets their digits.
    let options = options.extra_float_digits(None).disable_statement_logging();
    tls::apply(options, mode, &parameters)
}

/// Hosts put parameters for other drivers in their URLs, so only a slip that would weaken TLS is
/// refused.
fn pass_over(name: &str) -> Result<(), String> {
    if tls::OLD_SWITCHES.contains(&name) {
        return Ok(());
    }
    let is_near = |meant: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), meant) <= 2;
    if let Some(meant) = ["sslmode", "sslrootcert"].into_iter().find(is_near) {
        return Err(format!("DATABASE_URL has the parameter `{name}`; write `{meant}`"));
    }
    tracing::warn!("`{name}` in DATABASE_URL has no effect on Fray");
    Ok(())
}
