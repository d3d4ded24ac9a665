"""Usage: PORT TLS_PORT CERTIFICATE. Prints current_user() over each transport of PyHive and impyla."""
import sys

import impala.dbapi
from pyhive import hive

port, tls_port, certificate = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]


def with_pyhive(user, port, **options):
    return hive.connect("127.0.0.1", port, username=user, **options)


def with_impyla(user, port, auth="PLAIN", **options):
    return impala.dbapi.connect("127.0.0.1", port, auth_mechanism=auth, user=user, password="x", **options)


HTTP = {"use_http_transport": True, "http_path": "cliservice"}
for cursor in [
    with_pyhive("pyhive-sasl", port).cursor(),
    with_pyhive("pyhive-nosasl", port, auth="NOSASL").cursor(),
    with_pyhive("pyhive-http", port, scheme="http", auth="BASIC", password="x").cursor(),
    with_pyhive("pyhive-https", tls_port, scheme="https", auth="BASIC", password="x", ssl_cert="none").cursor(),
    with_impyla("impyla-sasl", port).cursor(),
    with_impyla(None, port, auth="NOSASL").cursor(user="impyla-nosasl"),
    with_impyla("impyla-http", port, **HTTP).cursor(),
    with_impyla("impyla-tls", tls_port, use_ssl=True, ca_cert=certificate).cursor(),
    with_impyla("impyla-https", tls_port, use_ssl=True, **HTTP).cursor(),
]:
    cursor.execute("SELECT current_user()")
    print(cursor.fetchone()[0])
