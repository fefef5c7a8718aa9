//! Answers one HTTP request, as a tower service.

use std::net::SocketAddr;
use std::pin::pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use http_body_util::Full;
use hyper::body::Body;

use super::CONTENT_TYPE;
use super::body::{self, BoxError};
use crate::rpc::context::Origin;
use crate::rpc::net::admission::{Room, SMALL_MESSAGE};
use crate::rpc::net::handshake::{Greeting, greet};
use crate::rpc::net::server::start;
use crate::rpc::net::{timed_out, too_large, within};
use crate::rpc::{BoxFuture, Server, responder};

/// A request that gets no Avro reply.
struct Refusal(StatusCode, String);

fn with_status<E: ToString>(status: StatusCode) -> impl Fn(E) -> Refusal {
    move |cause| Refusal(status, cause.to_string())
}

/// It answers a POST to any path. The limits on connections are then the host's to set.
impl<B> tower_service::Service<Request<B>> for Server
where
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<Full<Bytes>>;
    type Error = !;
    type Future = BoxFuture<'static, Result<Self::Response, !>>;

    /// Always ready: a call waits for its turn in its own future.
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), !>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let server = self.clone();
        Box::pin(async move {
            if *server.0.is_stopping.borrow() {
                return Ok(refuse(stopped(), None));
            }
            Ok(server.answer(request, None).await)
        })
    }
}

fn stopped() -> Refusal {
    Refusal(StatusCode::SERVICE_UNAVAILABLE, "the server is shutting down".into())
}

fn refuse(Refusal(status, cause): Refusal, peer: Option<SocketAddr>) -> Response<Full<Bytes>> {
    let peer = peer.map(tracing::field::display);
    tracing::warn!(peer, status = status.as_u16(), cause, "a request was refused");
    let mut response = Response::new(Full::from(cause + "\n"));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    headers.insert(header::ALLOW, HeaderValue::from_static("POST"));
    response
}

impl Server {
    pub(super) async fn answer<B: Body<Error: Into<BoxError>>>(
        &self,
        request: Request<B>,
        peer: Option<SocketAddr>,
    ) -> Response<Full<Bytes>> {
        let reply = self.reply_to(request, peer).await.and_then(|reply| {
            body::finish(reply).map_err(with_status(StatusCode::INTERNAL_SERVER_ERROR))
        });
        reply.map_or_else(
            |refusal| refuse(refusal, peer),
            |body| {
                let mut response = Response::new(body);
                response.headers_mut().insert(header::CONTENT_TYPE, CONTENT_TYPE);
                response
            },
        )
    }

    async fn reply_to<B: Body<Error: Into<BoxError>>>(
        &self,
        request: Request<B>,
        peer: Option<SocketAddr>,
    ) -> Result<Vec<u8>, Refusal> {
        let (head, body) = request.into_parts();
        check(&head)?;
        let (mut message, room) = self.receive(body).await?;
        let mut reply = body::begin(64);
        let greeting = body::unframe(&mut message)
            .and_then(|()| greet(&message, &self.0.known, &mut reply))
            .map_err(with_status(StatusCode::BAD_REQUEST))?;
        let request = match greeting {
            Greeting::Known(pairing, start) => {
                let origin = Origin { peer, http: Some(head.into()) };
                responder::Request::parse(message, start, pairing, origin)
            }
            Greeting::Unknown => return Ok(reply),
            Greeting::Refused(cause) => {
                responder::refuse(&cause, peer, &mut reply);
                return Ok(reply);
            }
        };
        let (server, permit) = (self.clone(), self.0.admission.call().await.ok_or_else(stopped)?);
        let responding = start(async move {
            server.respond(&request, &mut reply).await;
            drop((permit, room));
            reply
        });
        match responding {
            Ok(reply) => Ok(reply),
            Err(task) => task.await.map_err(|_| {
                Refusal(StatusCode::INTERNAL_SERVER_ERROR, "the call did not finish".into())
            }),
        }
    }

    async fn receive<B: Body<Error: Into<BoxError>>>(
        &self,
        body: B,
    ) -> Result<(Vec<u8>, Room), Refusal> {
        let (options, size) = (&self.0.options, body.size_hint());
        let largest = options.max_message_bytes;
        let oversized = || with_status(StatusCode::PAYLOAD_TOO_LARGE)(too_large(largest));
        if size.lower() > largest as u64 {
            return Err(oversized());
        }
        let (mut body, mut message, mut room) = (pin!(body), Vec::new(), Room::default());
        for (most, needs_room) in [(largest.min(SMALL_MESSAGE), false), (largest, true)] {
            if needs_room && message.len() <= largest {
                let expected = size.exact().map_or(largest, |exact| exact as usize);
                room = self.0.admission.room(expected).await;
            }
            let reading = body::read(body.as_mut(), &mut message, most);
            let has_ended = within(options.transfer_timeout, reading).await.map_err(|_| {
                with_status(StatusCode::REQUEST_TIMEOUT)(timed_out("reading the request"))
            })?;
            if has_ended.map_err(with_status(StatusCode::BAD_REQUEST))? {
                room.shrink_to(message.len());
                return Ok((message, room));
            }
        }
        Err(oversized())
    }
}

fn check(head: &http::request::Parts) -> Result<(), Refusal> {
    if head.method != Method::POST {
        return Err(Refusal(StatusCode::METHOD_NOT_ALLOWED, "Avro calls are POST requests".into()));
    }
    // A browser lets any site post a form here, but asks before it sends Avro's content type.
    if head.headers.contains_key(header::ORIGIN)
        && head.headers.get(header::CONTENT_TYPE) != Some(&CONTENT_TYPE)
    {
        let cause = "a call from a web page needs the content type avro/binary";
        return Err(Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause.into()));
    }
    Ok(())
}
