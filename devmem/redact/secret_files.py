"""Knows the files that hold nothing but secrets."""

_NAMES = (
    *(".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", "pgpass.conf", ".my.cnf", ".htpasswd"),
    *(".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".vault-token", ".dev.vars"),
    *("credentials.json", "kubeconfig", "secring.gpg", "credentials.tfrc.json"),
    *(".aws/credentials", ".docker/config.json", ".kube/config", ".gem/credentials"),
    *(".cargo/credentials", ".cargo/credentials.toml", ".streamlit/secrets.toml"),
)
_ENDINGS = tuple(f"/{name}" for name in _NAMES)
_EXTENSIONS = (
    *("pem", "key", "p8", "p12", "pfx", "pkcs12", "ppk", "jks", "jceks", "bks", "keystore"),
    *("kdbx", "keytab", "tfstate"),
)
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_TEMPLATES = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "schema"}
_SOURCE = {"c", "cjs", "go", "js", "md", "mjs", "php", "py", "rb", "rs", "ts"}


def is_secret_file(path: str) -> bool:
    """Whether the content of the file at `path` must never be read."""
    path = "/" + path.lower().removesuffix("~").removesuffix(".bak").removesuffix(".backup")
    name = path.rpartition("/")[2]
    extension = name.rpartition(".")[2] if "." in name else ""
    if path.endswith(_ENDINGS) or extension in _EXTENSIONS:
        return True
    if extension in _SOURCE or not ("env" in name or name.startswith(_SSH_KEYS)):
        return False
    parts = name.replace("-", ".").replace("_", ".").split(".")
    if _TEMPLATES.intersection(parts):
        return False
    if name.startswith(_SSH_KEYS):
        return extension != "pub"
    return extension == "env" or parts[:2] in (["", "env"], ["", "envrc"], ["", "flaskenv"])
