//! The server's own HTTP connections.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::ToSocketAddrs;

use super::watchdog::{Phase, Watchdog, Watched};
use crate::rpc::Server;
use crate::rpc::net::busy_poll::{BusyPoll, Polled};
use crate::rpc::net::relay::Relay;
use crate::rpc::net::server::{Accepted, Stop};
use crate::rpc::net::socket::close_gently;

impl Server {
    /// Starts to serve HTTP at `address` in the background, and gives the address that it bound.
    pub async fn listen_http(&self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        let plain = |Accepted { server, stream, peer, stop }| {
            let stream = Polled(stream, BusyPoll::new(server.0.options.busy_poll));
            serve(server, stream, peer, stop)
        };
        self.listen(address, plain).await
    }

    /// Starts to serve HTTPS at `address` in the background, and gives the address that it bound.
    #[cfg(feature = "https")]
    pub async fn listen_https(
        &self,
        address: impl ToSocketAddrs,
        tls: crate::rpc::ServerTls,
    ) -> io::Result<SocketAddr> {
        let acceptor = tokio_rustls::TlsAcceptor::from(tls.0);
        let secure = move |Accepted { server, stream, peer, mut stop }| {
            let stream = Polled(stream, BusyPoll::new(server.0.options.busy_poll));
            let (limit, accepting) = (server.0.options.transfer_timeout, acceptor.accept(stream));
            async move {
                let accepted = tokio::select! {
                    accepted = tokio::time::timeout(limit, accepting) => accepted,
                    () = stop.requested() => return,
                };
                match accepted.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                    Ok(stream) => serve(server, stream, peer, stop).await,
                    Err(error) => tracing::debug!(%peer, %error, "a TLS handshake failed"),
                }
            }
        };
        self.listen(address, secure).await
    }
}

async fn serve(
    server: Server,
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    peer: SocketAddr,
    mut stop: Stop,
) {
    let watchdog = Watchdog::new(&server.0.options);
    let service = service_fn(|request| async {
        watchdog.enter(Phase::Answering);
        let response = server.answer(request, Some(peer)).await;
        watchdog.enter(Phase::Writing);
        Ok::<_, !>(response)
    });
    let mut builder = http1::Builder::new();
    builder
        .half_close(true)
        .max_buf_size(64 << 10)
        .header_read_timeout(None)
        .auto_date_header(false);
    let serving = async {
        let watched = TokioIo::new(Watched(&mut stream, &watchdog));
        let mut connection = pin!(builder.serve_connection(watched, service));
        let relay = Relay::new();
        tokio::select! {
            biased;
            ended = relay.run(connection.as_mut()) => return ended,
            () = stop.requested() => connection.as_mut().graceful_shutdown(),
        }
        connection.await
    };
    tokio::select! {
        biased;
        ended = serving => {
            _ = ended.inspect_err(|error| tracing::debug!(%peer, %error, "a connection failed"));
        }
        phase = watchdog.overdue() => tracing::debug!(%peer, ?phase, "a connection timed out"),
    }
    close_gently(stream).await;
}
