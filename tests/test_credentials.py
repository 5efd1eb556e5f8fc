"""Which address gets which key. Every server here is on the loopback interface."""

import base64
import json

import huggingface_hub.constants
import pytest

from support.server import serving
from token_almanac import UserError
from token_almanac.config.base import Entry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.endpoints import Endpoint
from token_almanac.download.fetch import fetch

OPENAI_ACCOUNT = {
    "OPENAI_API_KEY": "secret-key",
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_ORG_ID": "secret-org",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: secret-gateway\nUser-Agent: secret-agent",
}


@pytest.fixture(autouse=True)
def environment(here, empty_cache, monkeypatch):
    secrets = OPENAI_ACCOUNT | {"ANTHROPIC_API_KEY": "secret-anthropic", "HF_TOKEN": "secret-hub"}
    for name, value in (secrets | {"OTHER": "other-key", "NETRC": str(here / "netrc")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture
def server():
    def answer(request):
        request.reply(b"{}", running.status, Content_Type="application/json")

    with serving(answer) as running:
        running.status = 200
        yield running


def redirecting_to(server):
    return serving(lambda request: request.reply(b"", 307, Location=server.url + request.path))


def chat(url, key_from=None):
    endpoint = Endpoint("openai", url, key_from)
    try:
        endpoint.client(5).chat.completions.with_raw_response.create(model="m", messages=[])
    except endpoint.sdk.APIStatusError as error:
        endpoint.raise_if_fatal(error)


def authorizations(server):
    return [request.headers["Authorization"] for request in server.seen]


@pytest.mark.parametrize(("key_from", "sent"), [(None, None), ("OTHER", "Bearer other-key")])
@pytest.mark.parametrize("configured", ["", "{url}/another-service/v1", "http://127.0.0.1:1/v1"])
def test_another_server_gets_only_the_named_key(server, monkeypatch, configured, key_from, sent):
    monkeypatch.setenv("OPENAI_BASE_URL", configured.format(url=server.url))
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "Authorization: secret\nUser-Agent: secret\nX: secret"
    )
    chat(server.url + "/v1", key_from)
    assert authorizations(server) == [sent]
    assert "secret" not in str(server.seen[0].headers)


def test_openai_base_url_gets_the_key_and_the_account_headers(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/v1/")
    chat(server.url + "/v1")
    names = ("Authorization", "OpenAI-Organization", "OpenAI-Project", "X-Gateway")
    sent = [server.seen[0].headers[name] for name in names]
    assert sent == ["Bearer secret-key", "secret-org", "secret-project", "secret-gateway"]


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "secret-key"),
        ("https://EU.api.openai.com:443/v1", "secret-key"),
        ("http://api.openai.com/v1", "none"),
        ("https://api.openai.com.example/v1", "none"),
        ("https://example.invalid/api.openai.com/v1", "none"),
    ],
)
def test_which_addresses_are_openais(url, key):
    assert Endpoint("openai", url).client(5).api_key == key  # nothing is sent


def test_a_401_without_a_key_names_the_flag(server):
    server.status = 401
    with pytest.raises(UserError, match="--key-from"):
        chat(server.url)
    with pytest.raises(UserError, match="refuses the key. Check OTHER"):
        chat(server.url, "OTHER")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_counting_endpoint_cannot_redirect_the_key(server, monkeypatch, refusal, provider):
    with redirecting_to(server) as first:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", first.url)
        assert "a redirect" in refusal("count", "-", "-t", f"{provider}:m", stdin=b"text")
    assert len(first.seen) == 1 and server.seen == []


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_malformed_base_url_is_named(monkeypatch, refusal, provider):
    variable = f"{provider.upper()}_BASE_URL"
    monkeypatch.setenv(variable, "127.0.0.1:1/v1")
    assert variable in refusal("count", "-", "-t", f"{provider}:m", stdin=b"text")


def test_the_hub_token_is_dropped_on_a_redirect_and_netrc_does_not_replace_it(here, monkeypatch):
    (here / "netrc").write_text("default login me password secret-netrc")
    info = {"id": "o/r", "sha": "a" * 40, "siblings": [{"rfilename": "tokenizer.json"}]}
    with (
        serving(lambda request: request.reply(json.dumps(info).encode())) as storage,
        redirecting_to(storage) as hub,
    ):
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        # With telemetry on, the library makes a request of its own once a day.
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        fetch("x", TokenizerEntry(hub="o/r"))
    assert authorizations(hub) == ["Bearer secret-hub"] * 2  # the listing, and the file
    assert authorizations(storage) == [None] * 2


@pytest.mark.parametrize(
    ("netrc", "in_url", "login"),
    [
        ("default login me password secret", "", None),
        ("machine example.invalid login me password secret", "", None),
        ("machine 127.0.0.1 login me password mine", "", b"me:mine"),
        ("default login me password secret", "you:yours@", b"you:yours"),
    ],
)
def test_a_url_source_gets_only_a_login_meant_for_its_host(server, here, netrc, in_url, login):
    (here / "netrc").write_text(netrc)
    fetch("x", Entry(url=server.url.replace("//", f"//{in_url}") + "/file"))
    assert authorizations(server) == [login and "Basic " + base64.b64encode(login).decode()]
    assert "secret" not in str(server.seen[0].headers)


def test_a_login_in_a_url_does_not_follow_a_redirect(server):
    with redirecting_to(server) as first:
        fetch("x", Entry(url=first.url.replace("//", "//me:secret@") + "/file"))
    assert authorizations(first) != [None] and authorizations(server) == [None]
