"""Issues the stand-in's certificate, from an authority that only the race's own processes trust."""

import os
import shutil
import subprocess
import sys

STORE_PASSWORD = "standin"


def run(program, home, *arguments):
    """Prefers the program under `home` to the one on the PATH."""
    path = shutil.which(program, path=f"{home}/bin") if home else None
    result = subprocess.run([path or program, *arguments], capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{program} failed: {result.stdout}{result.stderr}")


def certify(stem, subject, extensions, *signer):
    key, certificate = stem.with_suffix(".key"), stem.with_suffix(".crt")
    request = "req -x509 -days 30 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()
    request += [word for extension in extensions for word in ("-addext", extension)]
    run("openssl", sys.prefix, *request, "-subj", f"/CN={subject}", "-keyout", key, "-out", certificate, *signer)
    return key, certificate


def issue(folder):
    """Returns the server's PEM file, and the environment variables that make a client trust it."""
    # Two certificates, because Polars refuses a server that is its own authority.
    authority_key, authority = certify(folder / "authority", "stand-in authority", ["keyUsage=keyCertSign"])
    extensions = ["basicConstraints=CA:FALSE", "subjectAltName=IP:127.0.0.1"]
    server = certify(folder / "server", "127.0.0.1", extensions, "-CA", authority, "-CAkey", authority_key)
    pem = folder / "server.pem"
    pem.write_text("".join(file.read_text() for file in server))

    # SSL_CERT_FILE replaces the peers' authorities but adds to Java's. With this store, all load just the one.
    store = folder / "authority.p12"
    importing = ["-importcert", "-noprompt", "-keystore", store, "-storepass", STORE_PASSWORD, "-file", authority]
    run("keytool", os.environ.get("JAVA_HOME"), *importing)
    options = f"-Djavax.net.ssl.trustStore={store} -Djavax.net.ssl.trustStorePassword={STORE_PASSWORD}"
    return pem, {"SSL_CERT_FILE": str(authority), "WINNOW_OPTS": f"{os.environ.get('WINNOW_OPTS', '')} {options}"}
