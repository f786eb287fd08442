"""A throwaway certificate, for a world on loopback."""

import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path

from loadtest.errors import LoadError

_REQUEST = (
    "openssl req -x509 -days 2 -nodes -subj /CN=throwaway "
    "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve"
)


@dataclass(frozen=True)
class ThrowawayCertificate:
    chain: Path
    key: Path

    def client_context(self) -> ssl.SSLContext:
        """Trusts this certificate alone, and checks the host's name."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(self.chain)
        return context


def make_certificate(folder: Path, address: str = "127.0.0.1") -> ThrowawayCertificate:
    made = ThrowawayCertificate(folder / "certificate.pem", folder / "key.pem")
    try:
        subprocess.run(
            [
                *_REQUEST.split(),
                "-addext",
                f"subjectAltName=IP:{address}",
                "-out",
                made.chain,
                "-keyout",
                made.key,
            ],
            check=True,
            capture_output=True,
        )
    except FileNotFoundError:
        raise LoadError("a run over TLS needs the openssl program, to make a certificate") from None
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise LoadError(f"openssl made no certificate: {reason}") from None
    return made
