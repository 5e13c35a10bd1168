"""Builds the image with buildah and runs it as an engine would: as PID 1, with its user, environment and command.

The image is built from a checkout with core.autocrlf=true. Each test runs with the defaults, and again on a read-only
root file system with the host `::`.
"""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from itertools import takewhile
from pathlib import Path

import pytest
import trustme

from tests.packaging.checkout import create_autocrlf_checkout
from tests.packaging.support import assert_serves_the_demo, run_command, skip_unless_ci
from tests.support import FIRST_SEED, Api

skip_unless_ci()
pytestmark = pytest.mark.timeout(1800)  # the first test builds the image


class Container:
    def __init__(self, root, config, *, is_read_only=False, host=None):
        self.root, self.config, self.is_read_only = root, config, is_read_only
        self.url_host = f"[{host}]" if host else "0.0.0.0"
        self._host_env = {"MOCKPLATFORM_HOST": host} if host else {}
        self._chroot = [shutil.which("chroot"), f"--userspec={config['User']}", root]

    @contextmanager
    def start(self, *command, entrypoint=None, own_network=False, **env):
        """Like `docker run`. It shares the machine's network, so that a test can reach it, unless `own_network`."""
        self._env = dict(pair.split("=", 1) for pair in self.config["Env"]) | self._host_env | env
        unshare = [shutil.which("unshare"), "--pid", "--kill-child", f"--mount-proc={self.root}/proc"]
        if own_network:
            unshare += ["--net", "sh", "-c", f'{shutil.which("ip")} link set lo up && exec "$@"', "-"]
        if self.is_read_only:
            unshare += ["sh", "-c", f'{shutil.which("mount")} --rbind -o ro "$0" "$0" && exec "$@"', self.root]
        whole = [*unshare, *self._chroot, *(entrypoint or self.config["Entrypoint"]), *(command or self.config["Cmd"])]
        with subprocess.Popen(
            whole, env=self._env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
        ) as self.process:
            try:
                self.first_line = self.process.stdout.readline().strip()
                yield self
            finally:
                with suppress(ProcessLookupError):  # the whole group, since changing user undoes --kill-child
                    os.killpg(self.process.pid, signal.SIGKILL)

    @property
    def url(self):
        assert f"://{self.url_host}:" in self.first_line
        return self.first_line.split()[-1].replace(self.url_host, "127.0.0.1")

    @property
    def pid(self):
        return int(Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text())

    def get_process_status(self, field):
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(line.split()[1:] for line in lines if line.startswith(f"{field}:"))

    def is_healthy(self):
        enter = [shutil.which("nsenter"), f"--target={self.pid}", "--pid", "--mount", "--net"]
        _, *check = self.config["Healthcheck"]["Test"]
        return subprocess.run([*enter, *self._chroot, *check], env=self._env, timeout=60).returncode == 0


@pytest.fixture(scope="module")
def image(program, tmp_path_factory):
    """The root directory and the configuration of the image."""
    buildah = partial(run_command, program("buildah"), "--storage-driver=vfs")
    run_command(create_autocrlf_checkout(tmp_path_factory.mktemp("image")) / ".ci" / "build-image")
    config = json.loads(buildah("inspect", "--type=image", "localhost/mockplatform"))["Docker"]["config"]
    name = buildah("from", "--pull-never", "localhost/mockplatform").strip()
    yield Path(buildah("mount", name).strip()), config
    buildah("rm", name)


@pytest.fixture(params=[{}, {"is_read_only": True, "host": "::"}], ids=["defaults", "read-only-ipv6"])
def container(image, request):
    return Container(*image, **request.param)


@pytest.fixture
def seeds(container):
    """An empty /seeds, which is what a mount of a mistyped path gives."""
    (directory := container.root / "seeds").mkdir()
    directory.chmod(0o755)
    yield directory
    shutil.rmtree(directory)


def get_run_names(url):
    return set(Api(url).call("GET", "/_mock/catalog").json()["runs"])


def test_the_image_serves_the_demo(container):
    with container.start(MOCKPLATFORM_PORT="0"):
        assert_serves_the_demo(container.url)


def test_only_a_writable_root_has_a_temporary_directory(container):
    with container.start("import tempfile; print(tempfile.gettempdir())", entrypoint=["python", "-c"]):
        output = container.first_line + container.process.stdout.read()
    assert ("No usable temporary directory" in output) == container.is_read_only


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_upload_of_the_maximum_size_is_stored(container, version):
    with container.start(MOCKPLATFORM_PORT="0"):
        api = Api(container.url, version)
        examples = f"datasets/{api.send('POST', 'datasets', {'name': 'uploads'})['id']}/examples"
        artifact = f"examples/{api.send('POST', examples, {'prompt': 'Read it.'})['id']}/inputArtifact"
        assert api.upload(artifact, "large.txt", b"x" * 10_000_000, "text/plain").status_code == 200
        assert len(api.call("GET", f"{artifact}/large.txt").content) == 10_000_000


def test_the_server_is_pid_1_and_not_root(container):
    with container.start(MOCKPLATFORM_PORT="0"):
        assert "/opt/mockplatform/bin/mockplatform\0serve" in Path(f"/proc/{container.pid}/cmdline").read_text()
        assert container.get_process_status("NSpid")[-1] == "1"
        assert container.get_process_status("Uid")[0] == "10001"


def test_it_answers_on_every_address_and_to_a_service_name(container):
    with container.start(MOCKPLATFORM_PORT="0"):
        api = Api(container.url.replace("127.0.0.1", "127.0.0.2"))
        assert api.get_status("GET", "experiments", headers={"Host": "mockplatform:8700"}) == 200


def test_a_start_finds_bytecode_for_every_module(container):
    with container.start(MOCKPLATFORM_PORT="0", PYTHONVERBOSE="1", PYTHONUNBUFFERED="1"):
        lines = iter(container.process.stdout.readline, "")
        loaded = [line for line in takewhile(lambda line: "Listening on" not in line, lines) if "code object" in line]
    assert len(loaded) > 100
    assert [line for line in loaded if ".pyc" not in line] == []


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_while_a_request_hangs(container, stop):
    with container.start(MOCKPLATFORM_PORT="0"):
        api = Api(container.url)
        assert api.get_status("POST", "/_mock/faults", json={"operation": "listExperiments", "drop": "hang"}) == 201
        with closing(HTTPConnection(container.url.removeprefix("http://"))) as hanging:
            hanging.request("GET", "/api/v1/platform/evaluations/experiments")
            deadline = time.monotonic() + 30
            while not api.call("GET", "/_mock/faults").json()["faults"][0]["fired"]:
                assert time.monotonic() < deadline
                time.sleep(0.01)
            os.kill(container.pid, stop)
            assert container.process.wait(timeout=10) == 0  # after which `docker stop` would kill it


def test_mounted_seeds_replace_the_demo(container, seeds):
    shutil.copytree(FIRST_SEED, seeds, dirs_exist_ok=True)
    with container.start(MOCKPLATFORM_PORT="0"):
        assert get_run_names(container.url) == {"monday", "locked-out", "last-month"}


@pytest.mark.parametrize(("command", "env"), [(["serve", "empty"], {}), ([], {"MOCKPLATFORM_SEED": "empty"})])
def test_a_named_seed_wins_over_the_mount(container, seeds, command, env):
    with container.start(*command, MOCKPLATFORM_PORT="0", **env):
        assert get_run_names(container.url) == set()


@pytest.mark.parametrize("mode", [0o755, 0o700], ids=["empty", "unreadable"])
def test_a_bad_mount_names_the_directory_and_the_user(container, seeds, mode):
    seeds.chmod(mode)
    with container.start(MOCKPLATFORM_PORT="0"):
        assert container.process.wait(timeout=60) == 2
        message = container.first_line + container.process.stdout.read()
    assert "/seeds" in message
    assert "user id 10001" in message
    assert "Traceback" not in message


def test_it_is_unhealthy_until_the_server_answers(container):
    with container.start("echo; sleep 60", entrypoint=["sh", "-c"], own_network=True):
        assert not container.is_healthy()


@pytest.mark.parametrize(
    ("command", "env", "port"),
    [
        ([], {}, 8700),
        ([], {"MOCKPLATFORM_PORT": "9001"}, 9001),
        (["serve", "--port", "9002"], {"MOCKPLATFORM_PORT": "9001"}, 9002),
        (["serve", "--port=9003"], {}, 9003),
        ([], {"MOCKPLATFORM_PORT": "tcp://127.0.0.9:9004"}, 8700),
        ([], {"MOCKPLATFORM_TOKEN": "secret", "http_proxy": "http://127.0.0.1:9"}, 8700),
    ],
    ids=["default", "environment", "option", "option-with-equals", "kubernetes", "token-and-proxy"],
)
def test_the_health_check_follows_the_port(container, command, env, port):
    with container.start(*command, own_network=True, **env):
        assert container.first_line == f"Listening on http://{container.url_host}:{port}"
        assert container.is_healthy()


@pytest.mark.parametrize("host", ["::1", "127.0.0.2"])
def test_the_health_check_follows_the_host(container, host):
    with container.start("serve", "empty", "--host", host, own_network=True):
        assert container.is_healthy()


def test_the_health_check_follows_tls(container):
    trustme.CA().issue_cert("mock.example").private_key_and_cert_chain_pem.write_to_path(container.root / "tls.pem")
    with container.start(own_network=True, MOCKPLATFORM_TLS_CERT="/tls.pem", MOCKPLATFORM_TLS_KEY="/tls.pem"):
        assert container.first_line == f"Listening on https://{container.url_host}:8700"
        assert container.is_healthy()
