"""The proxy is on loopback and answers for the fictitious host itself. No name reaches a resolver."""

import os
import socket
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import trustme

from mockplatform.client.http import Client, ClientError

HOST = "platform.invalid"


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        self.accept()

    def do_CONNECT(self):
        self.accept()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Proxy(tunnel, self.client_address, self.server)

    def accept(self):
        self.server.received.append((self.path, self.headers["Proxy-Authorization"], self.headers["Authorization"]))
        self.send_response_only(200)
        self.end_headers()


@pytest.fixture
def proxy(monkeypatch):
    resolve = socket.getaddrinfo

    def resolve_loopback_only(host, *args):
        if host != "127.0.0.1":
            raise socket.gaierror("no such host")
        return resolve(host, *args)

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback_only)
        server.received, server.address = [], f"127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http://"), ("http_proxy", "")])
def test_http_goes_through_its_proxy(proxy, monkeypatch, variable, scheme):
    monkeypatch.setenv(variable, scheme + proxy.address)
    Client(f"http://{HOST}:8700").request("GET", "/x")
    assert proxy.received == [("http://platform.invalid:8700/x", None, None)]


def test_https_is_tunnelled_and_every_side_gets_only_its_own_credentials(proxy, monkeypatch, tmp_path):
    authority, proxy.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(HOST).configure_cert(proxy.tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("HTTPS_PROXY", f"http://ada:p%40ss@{proxy.address}")
    Client(f"https://{HOST}", "t0ken").request("GET", "/x")
    assert proxy.received == [("platform.invalid:443", "Basic YWRhOnBAc3M=", None), ("/x", None, "Bearer t0ken")]


@pytest.mark.parametrize("no_proxy", [HOST, "other.test, .invalid", f"{HOST}:8700", "*"])
def test_no_proxy_exempts_a_host(proxy, monkeypatch, no_proxy):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    with pytest.raises(ClientError, match="no such host"):
        Client(f"http://{HOST}:8700", retries=0).request("GET", "/x")
    assert proxy.received == []


def test_loopback_is_reached_directly(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    Client(f"http://{proxy.address}").request("GET", "/x")
    assert proxy.received == [("/x", None, None)]  # a proxy would be sent the whole URL


@pytest.mark.parametrize("address", ["http://ada:horse@gone.invalid", "socks5://ada:horse@a", "http://ada:horse@a:b"])
def test_an_invalid_proxy_is_reported_without_its_password(proxy, monkeypatch, address):
    monkeypatch.setenv("HTTP_PROXY", address)
    with pytest.raises(ClientError, match="HTTP_PROXY") as raised:
        Client(f"http://{HOST}", retries=0).request("GET", "/x")
    assert "horse" not in str(raised.value)
