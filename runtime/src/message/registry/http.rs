//! One call to a registry, with its credentials, timeout and retries.

use std::time::Duration;
use std::{fmt, io};

use base64::Engine;
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;
use ureq::Agent;
use ureq::http::{Request, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::{Error, Result};

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";
const LARGEST_ANSWER: u64 = 16 << 20;

#[derive(Clone)]
pub(super) struct Http {
    agent: Agent,
    /// Without credentials.
    base: String,
    /// The token of basic authentication, and the password in it.
    secrets: Option<[String; 2]>,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
}

/// It follows no redirect and uses no proxy, so credentials go only to the host that was named.
fn agent(roots: RootCerts) -> Agent {
    let tls = TlsConfig::builder().root_certs(roots);
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    config.tls_config(tls.build()).build().into()
}

impl Http {
    pub(super) fn new(url: &str) -> Result<Self> {
        // The URL is not shown, since one that does not parse may hold a password anywhere.
        let invalid = || {
            Error::invalid(
                "a registry's URL is http(s)://[user:password@]host[:port][/path], with its password percent-encoded",
            )
        };
        let uri: Uri = url.trim().parse().map_err(|_| invalid())?;
        let scheme = uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"));
        let is_plain = uri.query().is_none() && !uri.path().contains('@') && !url.contains('#');
        let (scheme, authority) =
            scheme.zip(uri.authority()).filter(|_| is_plain).ok_or_else(invalid)?;
        let (credentials, host) =
            authority.as_str().rsplit_once('@').unwrap_or(("", authority.as_str()));
        let base = format!("{scheme}://{host}{}", uri.path().trim_end_matches('/'));
        let http = Self {
            agent: agent(RootCerts::WebPki),
            base,
            secrets: None,
            timeout: Duration::from_secs(10),
            retries: 3,
        };
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        let [user, password] =
            [user, password].map(|text| percent_decode_str(text).decode_utf8_lossy());
        Ok(if credentials.is_empty() { http } else { http.basic_auth(&user, &password) })
    }

    pub(super) fn basic_auth(self, user: &str, password: &str) -> Self {
        let token = base64::prelude::BASE64_STANDARD.encode(format!("{user}:{password}"));
        Self { secrets: Some([token, password.into()]), ..self }
    }

    pub(super) fn root_certificates(self, pem: &[u8]) -> Result<Self> {
        let mut roots = Vec::new();
        for item in ureq::tls::parse_pem(pem) {
            if let PemItem::Certificate(root) =
                item.map_err(|_| Error::invalid("the PEM text is damaged"))?
            {
                roots.push(root);
            }
        }
        match roots.is_empty() {
            true => Err(Error::invalid("the PEM text has no certificate")),
            false => Ok(Self { agent: agent(RootCerts::new_with_certs(&roots)), ..self }),
        }
    }

    /// A GET, or a POST of `body`. Gives none if the registry says that it has no such thing.
    /// Registering is idempotent, so every call may be repeated.
    pub(super) fn call(&self, path: &str, body: Option<&Json>) -> Result<Option<Json>> {
        let mut outcome = self.attempt(path, body);
        for retry in 0..self.retries {
            let is_passing = match &outcome {
                Ok((status, _)) => matches!(status, 408 | 429 | 500..),
                Err(ureq::Error::Io(error)) => error.kind() != io::ErrorKind::InvalidData,
                Err(error) => matches!(
                    error,
                    ureq::Error::Timeout(_)
                        | ureq::Error::HostNotFound
                        | ureq::Error::ConnectionFailed
                ),
            };
            if !is_passing {
                break;
            }
            let longest = 200 << retry.min(5);
            std::thread::sleep(Duration::from_millis(fastrand::u64(longest / 2..longest)));
            outcome = self.attempt(path, body);
        }
        let place = format!("{}{path}", self.base);
        let (status, text) =
            outcome.map_err(|error| io::Error::other(format!("{place}: {error}")))?;
        let answer: Json = serde_json::from_slice(&text).unwrap_or_default();
        match (status, answer["error_code"].as_u64()) {
            (200..300, _) if answer.is_object() => Ok(Some(answer)),
            (404, Some(40401..=40403)) => Ok(None),
            _ => {
                let said =
                    answer["message"].as_str().unwrap_or("this is not a schema registry's answer");
                let secrets = self.secrets.iter().flatten().filter(|secret| !secret.is_empty());
                let said =
                    secrets.fold(said.to_owned(), |said, secret| said.replace(secret, "***"));
                let text = format!("{place}: status {status}: {said:.2000}");
                Err(if status == 409 {
                    Error::mismatch(text)
                } else {
                    io::Error::other(text).into()
                })
            }
        }
    }

    fn attempt(&self, path: &str, body: Option<&Json>) -> Result<(u16, Vec<u8>), ureq::Error> {
        let mut request =
            Request::builder().uri(format!("{}{path}", self.base)).header("Accept", MEDIA_TYPE);
        if let Some([token, _]) = &self.secrets {
            request = request.header("Authorization", format!("Basic {token}"));
        }
        let mut response = match body {
            Some(body) => self.run(
                request.method("POST").header("Content-Type", MEDIA_TYPE).body(body.to_string())?,
            ),
            None => self.run(request.body(())?),
        }?;
        Ok((
            response.status().as_u16(),
            response.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec()?,
        ))
    }

    fn run(
        &self,
        request: Request<impl ureq::AsSendBody>,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        self.agent
            .run(self.agent.configure_request(request).timeout_global(Some(self.timeout)).build())
    }
}

impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.base.fmt(f)
    }
}
