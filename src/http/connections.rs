//! Accepts connections, drops the idle and the stalled, and lets the rest finish at shutdown.

use std::{
    io::{self, IoSlice},
    pin::{Pin, pin},
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{Sleep, sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::settings::Settings;

/// How long requests in flight are given at shutdown.
const GRACE: Duration = Duration::from_secs(10);
/// The most that one connection buffers, and so the most that a request's headers may take.
const BUFFER: usize = 64 * 1024;

/// Serves until `stopping` is cancelled and the open connections are done.
pub(crate) async fn serve(
    listener: TcpListener,
    router: Router,
    settings: &Settings,
    stopping: &CancellationToken,
) {
    let room = Arc::new(Semaphore::new(settings.max_connections));
    let open = TaskTracker::new();
    let accepting = async {
        while let Ok(place) = room.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((socket, _)) => {
                    let (router, stopping) = (router.clone(), stopping.child_token());
                    let idle_timeout = settings.idle_timeout;
                    open.spawn(async move {
                        serve_connection(socket, router, idle_timeout, stopping).await;
                        drop(place);
                    });
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    };
    stopping.run_until_cancelled(accepting).await;
    drop(listener);
    open.close();
    if timeout(GRACE, open.wait()).await.is_err() {
        tracing::warn!(connections = open.len(), "stopping with connections still open");
    }
}

async fn serve_connection(
    mut socket: TcpStream,
    router: Router,
    idle_timeout: Duration,
    stopping: CancellationToken,
) {
    let _ = socket.set_nodelay(true);
    {
        let io = TokioIo::new(WriteTimeout { socket: &mut socket, idle_timeout, stalled: None });
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(idle_timeout)
                .max_buf_size(BUFFER)
                .serve_connection(io, TowerToHyperService::new(router))
        );
        if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    let _ = timeout(Duration::from_secs(5), drain(&mut socket)).await;
}

/// Reads off what the caller is still sending. Closing on unread data resets the connection, and
/// a caller that is refused in mid-upload would then never see why.
async fn drain(socket: &mut TcpStream) {
    let mut discarded = vec![0; BUFFER];
    while let Ok(Ok(1..)) = timeout(Duration::from_millis(200), socket.read(&mut discarded)).await {
    }
}

/// A socket whose writes fail once the other end has taken nothing for too long.
struct WriteTimeout<'a> {
    socket: &'a mut TcpStream,
    idle_timeout: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for WriteTimeout<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket).poll_read(cx, buffer)
    }
}

impl AsyncWrite for WriteTimeout<'_> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut *self.socket).poll_write_vectored(cx, slices);
        if written.is_ready() {
            self.stalled = None;
            return written;
        }
        let idle_timeout = self.idle_timeout;
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(idle_timeout))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket).poll_shutdown(cx)
    }
}
