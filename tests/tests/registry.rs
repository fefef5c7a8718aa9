//! The schema registry's client, against a scripted server on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use avro_runtime::message::{
    Decoder, Encoder, Reference, Registered, Registry, SchemaId, SchemaStore,
};
use avro_runtime::{AvroSchema, Result, Schema};
use avro_tests::{Tweet, assert_mentions, schema, tweets};
use serde_json::{Value, json};

/// Answers one request for each of the `answers`, and gives the address and then the requests.
fn serve(
    answers: Vec<(u16, Value)>,
    tls: Option<rustls::ServerConfig>,
) -> (String, JoinHandle<Vec<String>>) {
    let (listener, tls) = (TcpListener::bind("127.0.0.1:0").unwrap(), tls.map(Arc::new));
    let address = listener.local_addr().unwrap().to_string();
    let each = move |answer| {
        let socket = listener.accept().unwrap().0;
        match tls.clone().map(|config| rustls::ServerConnection::new(config).unwrap()) {
            Some(session) => exchange(rustls::StreamOwned::new(session, socket), answer),
            None => exchange(socket, answer),
        }
        .unwrap_or_default()
    };
    (address, thread::spawn(move || answers.into_iter().map(each).collect()))
}

fn exchange(stream: impl Read + Write, (status, body): (u16, Value)) -> std::io::Result<String> {
    let (mut stream, mut request, body) = (BufReader::new(stream), String::new(), body.to_string());
    while stream.read_line(&mut request)? > 2 {}
    let length =
        request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut request)?;
    let head = format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\nlocation: /moved\r\ncontent-length: {}",
        body.len()
    );
    stream.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    stream.get_mut().flush().map(|()| request)
}

fn fetch(registry: &Registry) -> Result<Option<Schema>> {
    registry.schema(SchemaId::Registry(7))
}

#[test]
fn a_producer_registers_and_a_consumer_fetches_once() {
    let answers =
        vec![(200, json!({"id": 7})), (200, json!({"schema": Tweet::schema().to_string()}))];
    let (address, server) = serve(answers, None);
    let registry = Registry::new(&format!("http://key:s%2Fecret@{address}/base/")).unwrap();
    let encoder = Encoder::confluent(registry.register("a/b ?", Tweet::schema(), &[]).unwrap());
    let mut decoder = Decoder::<Tweet>::new(registry);
    for tweet in tweets(3) {
        assert_eq!(decoder.decode(&encoder.encode(&tweet).unwrap()).unwrap(), tweet);
    }
    let requests = server.join().unwrap();
    let posted = json!({"schema": Tweet::schema().to_string()}).to_string();
    assert_mentions(
        &requests[0],
        &[
            "POST /base/subjects/a%2Fb%20%3F/versions ",
            "content-type: application/vnd.schemaregistry.v1+json",
            &posted,
        ],
    );
    assert_mentions(
        &requests[1],
        &["GET /base/schemas/ids/7 ", "authorization: Basic a2V5OnMvZWNyZXQ="],
    );
}

#[test]
fn references_are_sent_by_name_and_fetched_once_each() {
    let whole = schema("fixed Id(1); record Part { Id id; } record R { Part part; Id id; }");
    let to = |name: &str| json!({"name": name, "subject": name, "version": 2});
    let root = r#"{"type":"record","name":"R","fields":[{"name":"part","type":"Part"},{"name":"id","type":"Id"}]}"#;
    let part = r#"{"type":"record","name":"Part","fields":[{"name":"id","type":"Id"}]}"#;
    let (address, server) = serve(
        vec![
            (200, json!({"schema": root, "references": [to("Id"), to("Part")]})),
            (200, json!({"schema": part, "references": [to("Id")]})),
            (200, json!({"schema": r#"{"type":"fixed","name":"Id","size":1}"#})),
            (200, json!({"id": 7, "version": 3})),
            (404, json!({"error_code": 40401})),
        ],
        None,
    );
    let registry = Registry::new(&format!("http://{address}")).unwrap();
    assert_eq!(fetch(&registry).unwrap().unwrap(), whole);
    let references = [Reference { name: "Part", subject: "Part", version: 2 }];
    assert_eq!(
        registry.lookup("w", &whole, &references).unwrap(),
        Some(Registered { id: 7, version: 3 })
    );
    assert_eq!(registry.lookup("x", &whole, &[]).unwrap(), None);
    let requests = server.join().unwrap();
    assert_mentions(&requests[1], &["GET /subjects/Part/versions/2?deleted=true "]);
    assert_mentions(
        &requests[3],
        &["POST /subjects/w ", &json!({"schema": root, "references": [to("Part")]}).to_string()],
    );
}

#[test]
fn only_passing_faults_are_retried_and_no_error_shows_a_secret() {
    let fault =
        |status, code| (status, json!({"error_code": code, "message": "no entry for hunter2"}));
    let answers = vec![
        fault(503, 50003),
        fault(404, 40403),
        fault(429, 429),
        fault(500, 50001),
        fault(401, 401),
        fault(404, 404),
        fault(307, 0),
        fault(409, 409),
    ];
    let (address, server) =
        serve([answers, vec![(200, json!({"schemaType": "PROTOBUF"}))]].concat(), None);
    let registry =
        Registry::new(&format!("http://{address}")).unwrap().basic_auth("me", "hunter2").retries(1);
    assert_eq!(fetch(&registry).unwrap(), None);
    for status in [500, 401, 404, 307] {
        assert_mentions(
            fetch(&registry).unwrap_err(),
            &[&format!("status {status}: no entry for ***")],
        );
    }
    assert!(registry.register("s", i32::schema(), &[]).unwrap_err().is_mismatch());
    assert_mentions(fetch(&registry).unwrap_err(), &["PROTOBUF, not Avro"]);
    server.join().unwrap();
    for url in
        ["ftp://me:hunter2@h", "http://me:12/hunter2@h", "me:hunter2@h", "http://me:hunter2@h"]
    {
        assert!(!format!("{:?} {registry:?}", Registry::new(url)).contains("hunter2"), "{url}");
    }
}

#[test]
fn a_silent_server_times_out() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let registry = Registry::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
    assert_mentions(
        fetch(&registry.timeout(Duration::from_millis(50)).retries(1)).unwrap_err(),
        &["timeout"],
    );
}

#[test]
fn tls_trusts_only_the_given_authority() {
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(issued.signing_key.serialize_der());
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    )
    .with_safe_default_protocol_versions()
    .unwrap()
    .with_no_client_auth()
    .with_single_cert(vec![issued.cert.der().clone()], key.into());
    let (address, server) =
        serve(vec![(200, json!({"schema": r#""int""#})); 2], Some(config.unwrap()));
    let registry = Registry::new(&format!("https://{address}")).unwrap();
    assert_mentions(fetch(&registry).unwrap_err(), &["certificate"]);
    let trusting = registry.root_certificates(issued.cert.pem().as_bytes()).unwrap();
    assert_eq!(fetch(&trusting).unwrap().as_ref(), Some(i32::schema()));
    assert_eq!(server.join().unwrap()[0], "");
}
