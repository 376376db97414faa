"""TLS, without which a browser gives a page on another machine neither hands, nor a camera, nor motion sensors."""

from __future__ import annotations

import datetime
import ipaddress
import ssl
import tempfile
from collections.abc import Sequence
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from ...support.errors import InputError

_DAYS = 30


def from_file(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(path, password="")
    except OSError as error:
        cause = "it is not a certificate with its key" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(f"cannot use it: {cause}. Put both, with no password, into one PEM file.", path) from None
    return context


def self_signed(hosts: Sequence[str]) -> tuple[ssl.SSLContext, str]:
    """For this run only, with its SHA-256 fingerprint."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.timezone.utc)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "vhuman stage")])
    start, end = now - datetime.timedelta(1), now + datetime.timedelta(_DAYS)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, end)
        .add_extension(x509.SubjectAlternativeName([_alternative(host) for host in hosts]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    with tempfile.TemporaryDirectory() as folder:  # ssl reads keys from files alone
        (path := Path(folder) / "stage.pem").write_bytes(secret + certificate.public_bytes(pem))
        return from_file(path), certificate.fingerprint(hashes.SHA256()).hex(":").upper()


def _alternative(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
