"""Omitted certificates are fetched, and nothing is trusted that was not trusted before."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from typing import NamedTuple

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from feedspider.model.failures import Failure
from feedspider.net import handles
from tests.net.servers import FEED, answer, fetch, fetch_each, with_client


class Holder(NamedTuple):
    certificate: x509.Certificate
    key: object

    @property
    def der(self):
        return self.certificate.public_bytes(Encoding.DER)

    @property
    def pem(self):
        return self.certificate.public_bytes(Encoding.PEM)


def issue(name, issuer=None, issuer_url=None, *, address=None, days=1, issuer_name=None):
    """An authority's certificate or, with an address, a server's. With no issuer it is self-signed."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    signer = issuer.certificate.subject if issuer else x509.Name.from_rfc4514_string(f"CN={issuer_name or name}")
    builder = x509.CertificateBuilder(
        signer, subject, key.public_key(), x509.random_serial_number(), now - timedelta(9), now + timedelta(days)
    ).add_extension(x509.BasicConstraints(ca=not address, path_length=None), critical=True)
    if address:
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
    if issuer_url:
        access = x509.AccessDescription(
            x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_url)
        )
        builder = builder.add_extension(x509.AuthorityInformationAccess([access]), False)
    return Holder(builder.sign(issuer.key if issuer else key, hashes.SHA256()), key)


@pytest.fixture
def trusted(tmp_path, monkeypatch):
    root = issue("Root")
    (tmp_path / "roots.pem").write_bytes(root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))
    return root


@pytest.fixture
def site(serve, tmp_path):
    def start(issuer, issuer_url=None, also_sends=b"", says=None, **options):
        leaf = issue("Site", issuer, issuer_url, **{"address": "127.0.0.1"} | options)
        key = leaf.key.private_bytes(Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (tmp_path / "site.pem").write_bytes(key + leaf.pem + also_sends)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "site.pem")
        return serve(says or answer(), context)

    return start


FORMATS = {
    "DER": lambda holder: holder.der,
    "PEM": lambda holder: holder.pem,
    "PKCS#7": lambda holder: pkcs7.serialize_certificates([issue("Other").certificate, holder[0]], Encoding.DER),
    "PKCS#7 as PEM": lambda holder: pkcs7.serialize_certificates([holder.certificate], Encoding.PEM),
}


@pytest.mark.parametrize("form", FORMATS)
def test_an_omitted_intermediate_is_fetched_once(serve, site, trusted, form):
    middle = issue("Middle", trusted)
    published = serve(answer(FORMATS[form](middle)))
    first, second = site(middle, published.url), site(middle, published.url)
    assert [reply.body for reply in fetch_each(first.url, first.url, second.url)] == [FEED] * 3
    assert (len(published.requests), len(first.requests), first.connections) == (1, 2, 4)


@pytest.mark.parametrize("sends_the_lower", [False, True])
def test_several_levels_and_a_redirect(serve, site, trusted, sends_the_lower):
    upper = issue("Upper", trusted)
    moved = serve(answer(b"", b"Location: " + serve(answer(upper.der)).url.encode(), status=301))
    lower = issue("Lower", upper, moved.url)
    server = site(lower, serve(answer(lower.der)).url, lower.pem if sends_the_lower else b"")
    assert fetch(server.url, "POST", body=b"a").body == FEED and len(server.requests) == 1


def test_two_faults_at_once(serve, site, trusted):
    middle = issue("Middle", trusted)
    assert fetch(site(middle, serve(answer(middle.der)).url, says=answer(FEED, b"no colon")).url).body == FEED


@pytest.mark.parametrize(
    "kind", ["self-signed", "self-signed in disguise", "untrusted root", "forged", "no authority", "expired"]
)
def test_an_intermediate_that_does_not_chain_to_a_trusted_root_is_refused(serve, site, trusted, kind):
    stranger = issue("Stranger")
    middle = {
        "self-signed": issue("Middle"),
        "self-signed in disguise": issue("Middle", issuer_name="MIDDLE"),  # to OpenSSL, the same name
        "untrusted root": issue("Middle", stranger, serve(answer(stranger.der)).url),
        "forged": issue("Middle", issue("Root")),
        "no authority": issue("Middle", trusted, address="127.0.0.1"),
        "expired": issue("Middle", trusted, days=-1),
    }[kind]
    published = serve(answer(middle.pem + trusted.pem))
    server = site(middle, published.url)
    assert {reply.failure for reply in fetch_each(server.url, server.url)} == {Failure.UNTRUSTED}
    assert published.requests and not server.requests


def test_a_true_intermediate_does_not_vouch_for_a_forged_certificate(serve, site, trusted):
    server = site(issue("Middle"), serve(answer(issue("Middle", trusted).der)).url)
    assert fetch(server.url).failure is Failure.UNTRUSTED and not server.requests


def test_libcurl_takes_no_intermediate_as_an_anchor(site, trusted):
    middle = issue("Middle", issue("Stranger"))
    handle = handles.new_handle(handles.system_roots())
    handles.allow_for(handle, handles.Quirks(chain=middle.pem))
    handle.setopt(handle.URL, site(middle).url)
    with pytest.raises(Exception, match="issuer"):
        handle.perform()


@pytest.mark.parametrize("omits", [False, True])
@pytest.mark.parametrize(
    ("fault", "failure"), [({"days": -1}, Failure.EXPIRED), ({"address": "127.0.0.2"}, Failure.WRONG_NAME)]
)
def test_a_wrong_name_or_expiry_is_still_refused(serve, site, trusted, omits, fault, failure):
    middle = issue("Middle", trusted)
    server = site(middle, serve(answer(middle.der)).url, b"" if omits else middle.pem, **fault)
    assert fetch(server.url).failure is failure and not server.requests


@pytest.mark.parametrize("redirected", [False, True])
def test_the_issuers_address_passes_the_guard(serve, site, trusted, redirected):
    middle = issue("Middle", trusted)
    try:
        barred = serve(answer(middle.der), address="127.0.0.2")
    except OSError:
        pytest.skip("there is only one loopback address")
    url = serve(answer(b"", b"Location: " + barred.url.encode(), status=302)).url if redirected else barred.url
    assert fetch(site(middle, url).url).failure is Failure.UNTRUSTED and not barred.connections


@pytest.mark.parametrize("kind", ["too large", "junk", "missing", "a file"])
def test_an_issuers_address_that_gives_nothing_of_use(serve, site, trusted, tmp_path, kind):
    middle = issue("Middle", trusted)
    (tmp_path / "middle.der").write_bytes(middle.der)
    url = {
        "too large": serve(answer(middle.pem + b"\n" * 70_000)).url,
        "junk": serve(answer(middle.der[:-9])).url,
        "missing": serve(answer(middle.der, status=404)).url,
        "a file": (tmp_path / "middle.der").as_uri(),
    }[kind]
    assert fetch(site(middle, url).url).failure is Failure.UNTRUSTED


def test_a_server_may_move_to_another_authority(serve, site, trusted, tmp_path):
    second_root = issue("Second")
    (tmp_path / "roots.pem").write_bytes(trusted.pem + second_root.pem)
    middle = issue("Middle", trusted)
    server = site(middle, serve(answer(middle.der)).url)

    async def before_and_after(curl):
        before = await curl.fetch(server.url)
        server.tls = site(second_root).tls
        return before.body, (await curl.fetch(server.url)).body

    assert with_client(before_and_after) == (FEED, FEED)


def test_a_self_signed_server_is_not_asked_twice(site, trusted):
    server = site(None)
    assert fetch(server.url).failure is Failure.UNTRUSTED and server.connections == 1


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_an_old_version_is_told_from_a_failed_handshake(serve, tls):
    tls.set_ciphers("ALL:@SECLEVEL=0")
    tls.minimum_version = tls.maximum_version = ssl.TLSVersion.TLSv1
    assert fetch(serve(answer(), tls).url).failure is Failure.OLD_TLS
    plain = serve(b"")
    plain.finish_request = lambda peer, address: (peer.recv(9999), peer.sendall(answer(status=400)))
    assert fetch(plain.url.replace("http", "https")).failure is Failure.HANDSHAKE
