"""A loopback HTTP server that answers as it is told and records what it is asked.

    with Origin() as origin:
        url = origin.serve("/a.png", png, headers={"ETag": '"1"'})
        origin.routes["/hook"] = lambda request: Reply(status=500)
        ...
        assert origin.wait_for(1)[0].headers["User-Agent"]
"""

import contextlib
import errno
import socket
import ssl
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes
    client_port: int  # the same for requests that shared a connection

    @property
    def path(self):
        return self.target.partition("?")[0]


@dataclass
class Reply:
    body: object = b""  # bytes, or an iterable of them: sent in chunks unless there is a Content-Length
    status: int = 200
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, self.client_address[1])
        reply = self.server.origin._answer(request)
        if isinstance(reply.body, bytes):
            self._send(reply, {"Content-Length": len(reply.body)}, [reply.body])
        elif "Content-Length" in reply.headers:
            self._send(reply, {}, reply.body)
            self.close_connection = True
        else:
            chunks = (b"%x\r\n%b\r\n" % (len(piece), piece) for piece in reply.body)
            self._send(reply, {"Transfer-Encoding": "chunked"}, chunks)
            self.wfile.write(b"0\r\n\r\n")

    do_POST = do_GET

    def _send(self, reply, framing, pieces):
        self.send_response_only(reply.status)
        for name, value in {"Date": self.date_time_string(), **framing, **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in pieces:
            self.wfile.write(piece)

    def handle(self):
        try:
            super().handle()
        except (ConnectionError, ssl.SSLError):
            self.server.origin.hung_up.set()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, origin, family, address):
        self.origin, self.address_family = origin, family
        super().__init__(address, _Handler)

    def server_bind(self):
        # The inherited one also looks the address's name up.
        self.socket.bind(self.server_address)

    def verify_request(self, request, client_address):
        self.origin.connections.append(request)
        return True


class Origin:
    """Listens on one port of both 127.0.0.1 and ::1, so that `localhost` can reach nothing else."""

    def __init__(self, tls=None):
        """`tls` is an ssl.SSLContext, for https."""
        self.routes = {}  # path: a Reply, or a function from Request to Reply; other paths get 404
        self.requests = []
        self.connections = []
        self.hung_up = threading.Event()  # a client left in the middle of a reply
        self.closing = threading.Event()  # for a route that stalls to wait on
        self._arrival = threading.Condition()
        self._listeners = self._listen()
        self.port = self._listeners[0].socket.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        for listener in self._listeners:
            if tls:
                listener.socket = tls.wrap_socket(
                    listener.socket, server_side=True, do_handshake_on_connect=False)
            threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()

    def _listen(self):
        ipv4 = _Listener(self, socket.AF_INET, ("127.0.0.1", 0))
        try:
            return [ipv4, _Listener(self, socket.AF_INET6, ("::1", ipv4.socket.getsockname()[1]))]
        except OSError as failure:
            if failure.errno != errno.EADDRINUSE:
                return [ipv4]  # this machine has no IPv6
            ipv4.server_close()
            return self._listen()

    def _answer(self, request):
        with self._arrival:
            self.requests.append(request)
            self._arrival.notify_all()
        route = self.routes.get(request.path, Reply(status=404))
        return route(request) if callable(route) else route

    def serve(self, path, body=b"", status=200, headers=None):
        """Gives the path a fixed reply, and returns its URL."""
        return self.route(path, Reply(body, status, headers or {}))

    def route(self, path, route):
        self.routes[path] = route
        return self.url + path

    def wait_for(self, count, timeout=20):
        """The requests so far, once there are `count` of them."""
        with self._arrival:
            assert self._arrival.wait_for(lambda: len(self.requests) >= count, timeout), self.requests
            return list(self.requests)

    def close(self):
        self.closing.set()
        for listener in self._listeners:
            listener.shutdown()
            listener.server_close()
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
