"""Complete the chain of a server that omits its intermediate certificates, from the issuer addresses in them.

Anyone can put anything at such an address, so nothing is returned that OpenSSL has not traced to a trusted root.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property

from cachetools import TTLCache
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

from feedspider.web.urls import absolute

MAX_BYTES = 64_000
_MAX_LEVELS = 3
_MAX_ADDRESSES = 2  # of one certificate
_MAX_CERTIFICATES = 20  # from one server or file
_CACHE_BYTES = 2_000_000
_MALFORMED = (
    ValueError,
    UnsupportedAlgorithm,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
    crypto.Error,
)

Download = Callable[[str], Awaitable[bytes]]


class Issuers:
    def __init__(self, roots_file: str, roots_folder: str | None) -> None:
        self._locations = roots_file, roots_folder
        self._files: TTLCache[str, bytes] = TTLCache(_CACHE_BYTES, 86400, getsizeof=len)

    @cached_property
    def _roots(self) -> crypto.X509Store:
        store = crypto.X509Store()
        store.load_locations(*self._locations)
        return store

    async def chain_for(self, presented: bytes, download: Download) -> bytes:
        """As PEM, the missing issuers and the trusted root that they lead to; or nothing.

        `presented` is what the server sent, as PEM. Its own certificate is left for libcurl to judge.
        """
        with suppress(*_MALFORMED):
            if known := certificates_in(presented):
                return await self._climb(known, download)
        return b""

    async def _climb(self, known: list[x509.Certificate], download: Download) -> bytes:
        leaf = known[0]
        for _ in range(_MAX_LEVELS):
            found = await self._issuers_of(_top_of_chain(leaf, known), download)
            if all(certificate in known for certificate in found):
                break
            known = found + known
            for issuer in known:
                if issuer.subject == leaf.issuer and (chain := self._verified(issuer, known)):
                    return chain
        return b""

    async def _issuers_of(self, certificate: x509.Certificate, download: Download) -> list[x509.Certificate]:
        for url in _issuer_addresses(certificate)[:_MAX_ADDRESSES]:
            cached = self._files.get(url)
            data = cached or await download(url)
            if found := certificates_in(data):
                if not cached:
                    self._files[url] = data
                return found
        return []

    def _verified(self, issuer: x509.Certificate, others: list[x509.Certificate]) -> bytes:
        untrusted = [crypto.X509.from_cryptography(each) for each in others]
        context = crypto.X509StoreContext(self._roots, crypto.X509.from_cryptography(issuer), untrusted)
        try:
            chain = context.get_verified_chain()
        except crypto.X509StoreContextError:
            return b""
        return b"".join(each.to_cryptography().public_bytes(Encoding.PEM) for each in chain)


def certificates_in(data: bytes) -> list[x509.Certificate]:
    """Authorities publish DER, PEM and PKCS#7, and label them carelessly."""
    with suppress(*_MALFORMED):
        return [x509.load_der_x509_certificate(data)]
    for load in (x509.load_pem_x509_certificates, pkcs7.load_der_pkcs7_certificates, pkcs7.load_pem_pkcs7_certificates):
        with suppress(*_MALFORMED):
            return load(data)[:_MAX_CERTIFICATES]
    return []


def _top_of_chain(leaf: x509.Certificate, known: list[x509.Certificate]) -> x509.Certificate:
    """The last certificate that the known ones lead to from `leaf`."""
    by_subject = {certificate.subject: certificate for certificate in known}
    top = leaf
    while top.issuer in by_subject:
        top = by_subject.pop(top.issuer)  # taken out, since they may go round in a circle
    return top


def _issuer_addresses(certificate: x509.Certificate) -> list[str]:
    try:
        access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except x509.ExtensionNotFound:
        return []
    urls = []
    for entry in access:
        is_issuer = entry.access_method == AuthorityInformationAccessOID.CA_ISSUERS
        location = entry.access_location
        if is_issuer and isinstance(location, x509.UniformResourceIdentifier) and (url := absolute(location.value)):
            urls.append(url)
    return urls
