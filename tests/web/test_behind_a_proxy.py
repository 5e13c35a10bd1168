"""The pages behind nginx, with a path prefix, TLS and a token."""

import socket
import subprocess
import time
from contextlib import suppress

import pytest
import trustme
from playwright.sync_api import expect

from mockplatform import app
from mockplatform.server import async_server
from tests.web.browsing import click_control, execute_operation, locate_run_status, sign_in

NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate {folder}/tls.pem; ssl_certificate_key {folder}/tls.pem;
    location /team/mock/ {{ proxy_pass {upstream}/; }}
  }}
}}
"""


@pytest.fixture
def public_url(program, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://demo-box:{port}/team/mock"
    trustme.CA().issue_cert("demo-box").private_key_and_cert_chain_pem.write_to_path(tmp_path / "tls.pem")
    with async_server.serve_in_thread(app.get_gateway(app.create_app(public_url=url, tokens=["s3cret"]))) as upstream:
        (tmp_path / "nginx.conf").write_text(NGINX.format(folder=tmp_path, port=port, upstream=upstream))
        with subprocess.Popen([program("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
            while nginx.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield url
            nginx.kill()


def test_from_a_blocked_run_to_a_clean_one_and_the_explorer_in_a_private_copy(page, public_url):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{public_url}/")
    sign_in(page, "s3cret")
    click_control(page, "Private copy")
    page.wait_for_url("**/_sandbox/*/")
    copy = page.url
    click_control(page, "peer-blocked")
    click_control(page, "Connect")
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()
    click_control(page, "Run again")
    expect(locate_run_status(page)).to_have_text("Completed")
    page.get_by_text("Please send the invoice").click()
    page.get_by_role("link", name="Open example 4").click()
    click_control(page, "Show Activity")
    expect(page.locator(".lane-peer")).to_contain_text("BillingAgent")
    page.goto(f"{copy}docs?api=control")
    expect(page.locator(".session .pill")).to_have_text("Private copy")
    expect(execute_operation(page, "addFault").locator(".response-col_status")).to_have_text("201")
    expect(page.locator(".curl")).to_contain_text("Bearer YOUR_TOKEN")
    assert [url for url in fetched if not url.startswith((public_url, "data:"))] == []
    assert f"{copy}_mock/faults" in fetched
    (cookie,) = page.context.cookies()
    assert cookie["path"] == "/team/mock"
    assert cookie["httpOnly"]
    assert cookie["secure"]
