//! Where a webhook may call. These are pure functions, and the tests include this file as it is.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

/// What IANA sets aside: private, loopback, link-local, shared, documentation, multicast and reserved. Of IPv6,
/// only those within global unicast need listing, the tunnels that carry an IPv4 address among them.
const SET_ASIDE: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];
const GLOBAL_UNICAST: &str = "2000::/3";

pub fn is_public(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let is_in = |range: &str| range.parse::<IpNet>().is_ok_and(|range| range.contains(&address));
    (address.is_ipv4() || is_in(GLOBAL_UNICAST)) && !SET_ASIDE.into_iter().any(is_in)
}

/// The hosts that the operator has listed.
pub struct Hosts(Vec<Host>);

impl Hosts {
    pub fn new(listed: &[String]) -> Result<Self, String> {
        let host = |given: &str| match given.parse() {
            Ok(address) => Ok(Host::Ipv6(address)),
            Err(_) => Host::parse(given).ok().filter(|_| !given.contains('*')).ok_or_else(|| {
                format!("`{given}` is not a name or an address, such as discord.com or 10.0.0.5")
            }),
        };
        listed
            .iter()
            .flat_map(|hosts| hosts.split_whitespace())
            .map(host)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The URL in its normal form, or why it may not be called. The reason never holds the URL, which may be a secret.
    pub fn admit(&self, url: &str) -> Result<Url, String> {
        if self.is_empty() {
            return Err(
                "Webhooks are off until the server's operator lists hosts in FRAY_WEBHOOK_HOSTS."
                    .into(),
            );
        }
        let mut url = Url::parse(url).map_err(|error| format!("That is not a URL: {error}."))?;
        let Some(host) = url.host().filter(|_| matches!(url.scheme(), "http" | "https")) else {
            return Err("A webhook's URL starts with https:// or http://.".into());
        };
        if !url.username().is_empty() || url.password().is_some() {
            return Err("A webhook's URL cannot hold a user or a password.".into());
        }
        if !self.0.contains(&host.to_owned()) {
            return Err(format!(
                "The server's operator has not listed `{host}` in FRAY_WEBHOOK_HOSTS."
            ));
        }
        url.set_fragment(None);
        Ok(url)
    }
}
